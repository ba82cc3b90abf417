//! What an import assumed, or what an export or a rewrite would cost.

use egui::{ScrollArea, Ui};
use fuzzyforge::internal::export::ExportReport;
use fuzzyforge::internal::model::{Diagnostic, Severity};

use super::{buttons, title};
use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::problems;
use crate::editor::ui::widgets::layout;

/// The height of a verdict and its list, which is fixed so that the buttons stay where they are.
const HEIGHT: f32 = 180.0;
const MAX_LISTED: usize = 200;

pub fn of_import(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    title(ui, &format!("How {} was imported", document.name()));
    ui.allocate_ui(egui::vec2(ui.available_width(), 340.0), |ui| list(ui, document, &document.remarks, out));
    buttons::close(ui, "Close");
}

/// Shows `contents` in a box of the fixed height.
pub fn area(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEIGHT));
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
}

pub fn show(ui: &mut Ui, document: &Document, report: &ExportReport, out: &mut Outbox) {
    let severity = if report.warnings() > 0 { Severity::Warning } else { Severity::Note };
    layout::banner(ui, severity, &report.summary(), |_| {});
    list(ui, document, &report.losses, out);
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
