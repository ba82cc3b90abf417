//! A loaded table's rows, drawn over a plot of the system.

use egui::{Color32, Pos2, Ui, vec2};
use fuzzyforge::internal::model::{Side, VariableId};

use super::Axes;
use crate::editor::session::document::Results;
use crate::editor::ui::theme::colors;

/// The most rows that are drawn. A longer table is sampled evenly.
const MAX_ROWS: usize = 1500;

/// The rows to draw.
pub fn sample(results: &Results) -> impl Iterator<Item = usize> + Clone + use<> {
    (0..results.data.rows()).step_by(results.data.rows().div_ceil(MAX_ROWS))
}

/// The colour of the class that a row expects of a decision.
pub fn class_color(ui: &Ui, results: &Results, decision: usize, row: usize) -> Option<Color32> {
    let decided = results.decisions.get(decision)?;
    let class = decided.confusion.as_ref()?.expected[row]?;
    (class < decided.decision.contenders.len()).then(|| colors(ui).series(class))
}

/// A dot that shows on any colour.
pub fn paint_dot(ui: &Ui, at: Pos2, color: Color32) {
    ui.painter().circle(at, 2.6, color, (0.9, Color32::from_black_alpha(190)));
}

/// Paints a short line on the axis for each row's value of a variable.
pub fn paint_rug(ui: &Ui, axes: &Axes, results: &Results, variable: VariableId) {
    let (data, rows) = (&results.data, sample(results));
    let opacity = (60.0 / rows.clone().count() as f32).clamp(0.25, 0.8);
    for row in rows {
        let value = match variable.side {
            Side::Input => Some(data.row(row)[variable.index]),
            Side::Output => data.expected[variable.index].as_ref().map(|column| column[row]),
        };
        if let Some(foot) = value.filter(|&value| axes.x.contains(value)).map(|value| axes.screen(value, 0.0)) {
            let color = colors(ui).text.gamma_multiply(opacity);
            ui.painter().line_segment([foot, foot - vec2(0.0, 9.0)], (1.2, color));
        }
    }
}
