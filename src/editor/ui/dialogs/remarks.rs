//! What an import assumed, or what an export or a rewrite would cost.

use egui::{ScrollArea, Ui};
use fuzzyforge::internal::model::Diagnostic;

use super::{buttons, title};
use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::problems;

const MAX_LISTED: usize = 200;

pub fn of_import(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    title(ui, &format!("How {} was imported", document.name()));
    ui.allocate_ui(egui::vec2(ui.available_width(), 340.0), |ui| list(ui, document, &document.remarks, out));
    buttons::close(ui, "Close");
}

/// Lists diagnostics. A click on one leads to its place, and so closes the dialog.
pub fn list(ui: &mut Ui, document: &Document, diagnostics: &[Diagnostic], out: &mut Outbox) {
    out.document = document.id;
    let shown = ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
        let diagnostics: Vec<&Diagnostic> = diagnostics.iter().collect();
        problems::list(ui, document, &diagnostics, MAX_LISTED, out)
    });
    if shown.inner {
        ui.close();
    }
}
