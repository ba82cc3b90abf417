//! The field for a transfer function.

use egui::Ui;
use fuzzyforge::internal::sim::worlds::plant::definition::TransferFunction;
use fuzzyforge::internal::sim::worlds::plant::rational;

use crate::editor::ui::widgets::Change;
use crate::editor::ui::widgets::formula::{leave_on_enter, typed, wrapping};

/// A transfer function as one line. It takes effect whenever it can be read, and until then the
/// field keeps the text and gives the reason.
pub fn transfer_function(
    ui: &mut Ui,
    label: &str,
    current: &TransferFunction,
    width: f32,
) -> Result<Option<Change<TransferFunction>>, String> {
    let id = ui.scope_id().with(label);
    // A draft is dropped once the function has changed in any other way, as by an undo.
    let draft = ui.data_mut(|data| data.remove_temp::<(String, String)>(id.with("draft")));
    let printed = rational::print(current);
    let draft = draft.filter(|(_, meant)| *meant == printed).map(|(text, _)| text);
    let mut text = draft.clone().unwrap_or_else(|| printed.clone());
    let response = ui.add(wrapping(&mut text, "1 / (s^2 + 2s + 1)", width).id(id)).accessible_name(label);
    leave_on_enter(ui, &response);
    if draft.is_none() && !response.changed() {
        return Ok(None);
    }
    let parsed = rational::parse(&text, current.input.clone());
    if response.has_focus() || parsed.is_err() {
        let meant = parsed.as_ref().ok().filter(|_| response.changed()).map_or(printed, rational::print);
        ui.data_mut(|data| data.insert_temp(id.with("draft"), (text, meant)));
    }
    parsed.map(|block| response.changed().then(|| typed(block, id)))
}
