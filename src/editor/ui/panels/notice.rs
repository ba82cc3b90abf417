//! Bars above the tabs, for news of the document's file and of the recovery files.

use egui::{Frame, Label, Margin, Panel, RichText, Ui, vec2};
use fuzzyforge::internal::model::{Severity, name};

use crate::editor::session::document::{Document, DocumentId, FileConflict, Origin, Revision};
use crate::editor::session::storage::{Keep, SavePlan};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{MARGIN, colors};
use crate::editor::ui::widgets::{Icon, icon_button, layout};

/// Draws a document's bars. `fresh_imports` are the documents whose import has yet to be acknowledged.
pub fn show(ui: &mut Ui, document: &Document, fresh_imports: &mut Vec<DocumentId>, out: &mut Outbox) {
    let noun = document.content(Revision::Present).noun();
    match (&document.conflict, document.origin()) {
        (Some(FileConflict::Changed), _) => {
            let file = if document.is_system() { "The file".into() } else { format!("The {noun}'s file") };
            bar(
                ui,
                noun,
                Severity::Warning,
                &format!("{file} has changed on disk, and you have unsaved changes"),
                |ui| {
                    let choices = [
                        ("Keep mine", "The next Save replaces what is on disk", Keep::Mine),
                        ("Reload", "Undo brings your changes back", Keep::TheFile),
                    ];
                    for (caption, advice, choice) in choices {
                        if ui.button(caption).on_hover_text(advice).clicked() {
                            out.push(Action::Resolve(document.id, choice));
                        }
                    }
                },
            )
        }
        (Some(FileConflict::Unreadable(cause)), _) => {
            bar(ui, noun, Severity::Warning, &format!("The file no longer holds this {noun}. {cause}"), |ui| {
                if ui.button(Command::Save.caption()).clicked() {
                    out.push(Action::Save(SavePlan::one(document.id)));
                }
            })
        }
        (None, Origin::Imported(_, format)) if fresh_imports.contains(&document.id) => {
            let warnings = document.remarks.iter().filter(|remark| remark.severity != Severity::Note).count();
            let (severity, with) = match warnings {
                0 => (Severity::Note, String::new()),
                count => (Severity::Warning, format!(" with {}", name::count(count, "warning"))),
            };
            bar(
                ui,
                noun,
                severity,
                &format!("Imported from {}{with}. Save writes a new JSON file.", format.caption()),
                |ui| {
                    if icon_button(ui, Icon::Close, "Dismiss").clicked() {
                        fresh_imports.retain(|id| *id != document.id);
                    }
                    if ui.button(Command::ImportReport.caption()).clicked() {
                        out.command(Command::ImportReport);
                    }
                },
            )
        }
        _ => {}
    }
}

/// The bar that stays up for as long as unsaved work cannot be written to a recovery file.
pub fn recovery_failure(ui: &mut Ui, cause: &str, out: &mut Outbox) {
    bar(ui, "recovery", Severity::Error, &format!("Unsaved work is not safe from a crash. {cause}"), |ui| {
        if ui.button(Command::SaveAll.caption()).clicked() {
            out.command(Command::SaveAll);
        }
    });
}

/// Draws one bar. Bars that differ in `about` can be up together.
fn bar(ui: &mut Ui, about: &str, severity: Severity, message: &str, buttons: impl FnOnce(&mut Ui)) {
    let (color, fill) = colors(ui).tint(severity);
    let frame = Frame::NONE.fill(fill).inner_margin(Margin::symmetric(MARGIN, 4));
    Panel::top(format!("{about} notice")).frame(frame).show(ui, |ui| {
        let words = |ui: &mut Ui| {
            Icon::of(severity).show(ui, vec2(14.0, 14.0), color);
            ui.add(Label::new(RichText::new(message).small()).truncate());
        };
        layout::sides(ui, words, buttons);
    });
}
