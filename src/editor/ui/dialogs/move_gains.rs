//! Moves a scenario's gains into the design that it runs, once a trial has shown that the run stays the same.

use std::sync::Arc;

use egui::{RichText, ScrollArea, Ui};
use fuzzyforge::internal::model::{Edit, Severity, name};
use fuzzyforge::internal::sim::{MovedGains, Setup};

use super::{buttons, title};
use crate::editor::session::document::ScenarioEdit;
use crate::editor::session::{Derived, Session};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::widgets::layout;

/// The height of the verdict and the list, which is fixed so that the buttons stay where they are.
const HEIGHT: f32 = 230.0;

/// The trial, for the setup and the seed on show.
#[derive(Default)]
pub struct MoveGainsDialog(Derived<(Arc<Setup>, u64), Result<MovedGains, String>>);

impl MoveGainsDialog {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Outbox) {
        let preview = session.preview();
        let Some((design, outside)) = preview.taker_of_gains(session.workspace()).zip(preview.outside_gains.as_ref())
        else {
            return ui.close();
        };
        title(ui, &format!("Move the gains into {}", design.name()));
        ui.weak(match design.chain().has_controller() {
            true => "These replace the design's controller, in generated code and in other scenarios too.",
            false => "These become the design's controller, so generated code and other scenarios get them too.",
        });
        let question = (preview.setup.clone(), preview.seed);
        self.0.update(session.jobs(), question.clone(), |(setup, seed), progress| setup.move_gains(seed, progress));
        let trial = self.0.answer(&question);

        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEIGHT));
        let area = &mut layout::child(ui, rect, "trial");
        match (self.0.crash(), trial) {
            (Some(crash), _) => layout::crash_banner(area, crash),
            (_, None) => drop(area.weak("Running it both ways…")),
            (_, Some(Err(why))) => layout::banner(area, Severity::Error, &format!("They cannot move: {why}"), |_| {}),
            (_, Some(Ok(MovedGains { controller, .. }))) => {
                let takes = name::list(controller.inputs.iter().map(|input| &input.name), "and");
                let gives = name::list(controller.outputs.iter().flatten(), "and");
                let verdict = format!("The run stays the same. The controller takes {takes}, and gives {gives}.");
                layout::banner(area, Severity::Note, &verdict, |_| {});
            }
        }
        ScrollArea::vertical().show(area, |ui| {
            outside.lines().into_iter().for_each(|line| _ = ui.label(RichText::new(line).monospace()));
        });

        let disabled_reason = match trial {
            None => Some("The trial has not finished"),
            Some(Err(_)) => Some("The run would not be the same"),
            Some(Ok(_)) => None,
        };
        if buttons::confirm_unless(ui, disabled_reason, "Move")
            && let Some(Ok(MovedGains { controller, constants })) = trial.cloned()
        {
            let changes = vec![
                (design.id, Edit::SetController(Some(controller)).into()),
                (preview.scenario, ScenarioEdit::Constants(constants).into()),
            ];
            out.push(Action::EditTogether("Move the gains".into(), changes));
        }
    }
}
