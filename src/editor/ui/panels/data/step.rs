//! The line that says whether a design with memory takes the rows as consecutive updates, and how far apart.

use egui::Ui;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::Range;

use crate::editor::session::document::TableEdit;
use crate::editor::ui::widgets::{Number, layout};

/// The time between rows that is offered for a design with no controller.
const USUAL_STEP: f64 = 0.1;
const STEPS: Range = Range::new(1e-9, 1e9);

/// Draws the line, and returns the change that was asked for. `given` is the time that the user has given.
pub fn show(ui: &mut Ui, design: &Design, given: Option<f64>) -> Option<TableEdit> {
    let mut step = given;
    ui.horizontal(|ui| {
        if design.has_controller() {
            ui.label("The rows are consecutive updates");
        } else if ui.checkbox(&mut given.is_some(), "The rows are consecutive updates").changed() {
            step = given.is_none().then_some(USUAL_STEP);
        }
        let Some(shown) = given.or(design.step()) else {
            return layout::short_hint(ui, "Each stands alone now, so nothing is remembered");
        };
        let field = Number::new("Time between rows", shown, Range::new(0.0, 2.0 * shown)).within(STEPS).width(60.0);
        if let Some(change) = field.show(ui) {
            step = Some(change.value).filter(|&step| Some(step) != design.step());
        }
        ui.label("s apart");
    });
    (step != given).then_some(TableEdit::SetStep(step))
}
