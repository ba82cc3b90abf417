//! The choice of a workbook's sheet.

use egui::{RichText, Ui};
use fuzzyforge::internal::data::{Problem, TableFile, Worksheet};
use fuzzyforge::internal::model::Severity;

use super::{dropdown, layout};

/// Offers the sheets, if there are several. Returns another than the one that is `read`, if that is picked.
pub fn sheet_choice(ui: &mut Ui, file: &TableFile, read: Option<&str>) -> Option<String> {
    if file.sheets().count() < 2 && (read.is_some() || !file.is_workbook()) {
        return None;
    }
    let mut picked = None;
    let shown = read.map_or(RichText::new("Choose a sheet").weak(), RichText::new);
    dropdown(ui, "Sheet", shown, None, |ui| {
        for sheet in file.sheets() {
            if ui.selectable_label(sheet.name.as_deref() == read, caption(sheet)).clicked() {
                picked.clone_from(&sheet.name);
            }
        }
    });
    picked.filter(|picked| Some(picked.as_str()) != read)
}

/// Says why the sheet is unclear and asks for it, with a button for each of the first few. Returns the answer.
pub fn sheet_question(ui: &mut Ui, problem: &Problem) -> Option<String> {
    const MAX_BUTTONS: usize = 12;
    let mut picked = None;
    layout::banner(ui, Severity::Note, &format!("{problem}. Which is to be read?"), |ui| {
        ui.horizontal_wrapped(|ui| {
            for sheet in problem.sheets().into_iter().flatten().take(MAX_BUTTONS) {
                picked = ui.button(sheet).clicked().then(|| sheet.clone()).or(picked.take());
            }
        });
    });
    picked
}

/// A table's notes as lines of text. The drop-down already says which sheet is read.
pub fn table_notes<'a>(notes: impl Iterator<Item = &'a Problem>) -> String {
    let notes = notes.filter(|note| note.sheets().is_none());
    Vec::from_iter(notes.map(|note| layout::sentence(&note.to_string()))).join("\n")
}

fn caption(sheet: &Worksheet) -> String {
    format!("{}{}", sheet.name.as_deref().unwrap_or(""), if sheet.is_hidden { " (hidden)" } else { "" })
}
