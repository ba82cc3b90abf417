//! Copying a figure to the desktop's clipboard.

use fuzzyforge::internal::figure::{FigureError, Pixels};

use super::App;
use super::dialogs::{self, Dialog};
use crate::editor::session::Job;
use crate::editor::session::figures::FigureChoice;

/// Pixels to a printer's point, which makes 300 dpi.
const SCALE: f64 = 300.0 / 72.0;

pub type Copying = Job<Result<Pixels, FigureError>>;

impl App {
    pub(super) fn copy_figure(&mut self, choice: FigureChoice, marks_probe: Option<bool>) {
        let Some(document) = self.session.workspace().active() else { return };
        let draw = choice.drawing(&self.session, document, marks_probe.unwrap_or(choice.follows_probe(document)));
        self.copying = Some(self.session.jobs().spawn(move |progress| Ok(draw(progress)?.pixels(SCALE))));
    }

    pub(super) fn finish_copying(&mut self) {
        let message = match Job::take(&mut self.copying) {
            None => return,
            Some(Ok(Ok(pixels))) => {
                self.ctx.copy_image(dialogs::image(&pixels));
                return self.toasts.add("Copied the figure");
            }
            Some(Ok(Err(error))) => error.to_string(),
            Some(Err(crash)) => crash.to_string(),
        };
        self.dialogs.push(Dialog::Failure { title: "There is no figure to copy", message });
    }
}
