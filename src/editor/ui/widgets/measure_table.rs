//! A table with a row for each measure, and a column for each run that is compared.

use egui::{Align2, Color32, Response, Role, Sense, Ui, pos2, vec2};

use super::{Named, layout};
use crate::editor::ui::theme::{self, colors};

/// The least room that the captions get.
const CAPTION_WIDTH: f32 = 74.0;
/// The most room that a column with a share of 1 takes.
const MAX_COLUMN_WIDTH: f32 = 130.0;

/// A cell's text and its colour.
pub type Figure = (String, Color32);

/// The columns of a table of measures, each as its share of the width that the captions leave.
pub struct MeasureTable(pub Vec<f32>);

impl MeasureTable {
    pub const ROW: f32 = 15.0;

    /// A table whose columns each hold one short figure, which leaves the rest of the room to the captions.
    pub fn narrow(columns: usize) -> Self {
        Self(vec![if columns > 2 { 0.46 } else { 0.62 }; columns])
    }

    pub fn heading(&self, ui: &mut Ui, caption: &str, titles: &[Figure]) {
        self.line(ui, caption, titles, true);
    }

    pub fn row(&self, ui: &mut Ui, caption: &str, figures: &[Figure]) -> Response {
        self.line(ui, caption, figures, false)
    }

    /// Draws a caption, and cells that are aligned at their right ends.
    fn line(&self, ui: &mut Ui, caption: &str, cells: &[Figure], is_heading: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), Self::ROW), Sense::hover());
        let unit = ((rect.width() - CAPTION_WIDTH) / self.0.iter().sum::<f32>()).min(MAX_COLUMN_WIDTH);
        let (mut right, mut first_cell) = (rect.right(), rect.right());
        for ((text, color), share) in cells.iter().zip(&self.0).rev() {
            let at = pos2(right, rect.center().y);
            // A title may be the name of a design, which can have any length.
            let (font, room) =
                if is_heading { (theme::SMALL, share * unit - 4.0) } else { (theme::SMALL_NUMBER, f32::INFINITY) };
            first_cell = layout::text(ui.painter(), at, Align2::RIGHT_CENTER, text, font, *color, room).left();
            right -= share * unit;
        }
        // The caption may take the room that the first cell leaves.
        let room = rect.with_max_x((first_cell - 6.0).max(rect.left() + CAPTION_WIDTH));
        layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, caption, theme::SMALL, colors(ui).text);
        let is_cut = layout::short_name(ui.painter(), caption, theme::SMALL).size().x > room.width();
        let response = if is_cut { response.on_hover_text(caption) } else { response };
        let words: Vec<&str> = cells.iter().map(|(text, _)| text.as_str()).collect();
        response.named(Role::Label, &format!("{caption}: {}", words.join(", ")))
    }
}
