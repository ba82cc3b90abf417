//! Questions that stand between the user and losing something.

use egui::{ScrollArea, Ui};

use super::{buttons, title};
use crate::app::action::{Action, Outbox};
use crate::app::document::{Document, DocumentId};
use crate::app::editing::Subject;
use crate::app::storage::Next;
use crate::app::storage::Purpose;
use crate::app::theme::colors;
use crate::app::widgets::rule_text;
use crate::app::workspace::Workspace;
use crate::model::{Edit, name};

pub fn unsaved(ui: &mut Ui, workspace: &Workspace, documents: &[DocumentId], next: Next, out: &mut Outbox) {
    let names = name::list(documents.iter().filter_map(|&id| workspace.get(id)).map(Document::name), "and");
    let others: &[&str] = if matches!(next, Next::SaveScenario(_)) {
        title(ui, "Save the systems first");
        ui.label(format!("A scenario only names its systems' files, so {names} must be saved before it."));
        &["Cancel"]
    } else {
        title(ui, "Save your changes?");
        ui.label(format!("The changes to {names} will be lost unless you save them."));
        &["Don't save", "Cancel"]
    };
    match buttons(ui, if documents.len() > 1 { "Save all" } else { "Save" }, others) {
        Some("Don't save") => out.push(Action::Discard(next)),
        Some("Cancel") | None => {}
        Some(_) => out.push(Action::Save(documents[0], next)),
    }
}

pub fn save_failed(ui: &mut Ui, document: DocumentId, message: &str, next: Next, out: &mut Outbox) {
    title(ui, "The system was not saved");
    ui.add(egui::Label::new(message).selectable(true));
    ui.weak("The old file is as it was, and your changes are still open.");
    if buttons(ui, "Save elsewhere…", &["Cancel"]).is_some_and(|pressed| pressed != "Cancel") {
        out.push(Action::Pick(Purpose::SaveAs(document, next)));
    }
}

/// The main button is the safe one, since Enter presses it.
pub fn overwrite(ui: &mut Ui, document: &Document, next: Next, out: &mut Outbox) {
    let Some(path) = document.path() else { return ui.close() };
    title(ui, &format!("{} has changed on disk", document.name()));
    ui.label(format!("Another program has written {} since you opened or saved it.", path.display()));
    ui.weak("Overwriting it loses that change.");
    let purpose = Purpose::SaveAs(document.id, next);
    match buttons(ui, "Save elsewhere…", &["Overwrite", "Cancel"]) {
        Some("Overwrite") => out.push(Action::UseFile(purpose, path.to_owned())),
        Some("Cancel") | None => {}
        Some(_) => out.push(Action::Pick(purpose)),
    }
}

pub fn delete(ui: &mut Ui, document: &Document, subject: Subject, rules: &[usize], out: &mut Outbox) {
    let (system, count) = (document.system(), name::count(rules.len(), "rule"));
    title(ui, &format!("Delete {}?", subject.name(system)));
    ui.label(format!("It is used by {count}. A rule that you keep shows as an error until you fix it."));
    ScrollArea::vertical().max_height(220.0).auto_shrink([false, true]).show_rows(
        ui,
        16.0,
        rules.len(),
        |ui, shown| {
            for (index, rule) in rules[shown].iter().filter_map(|&index| Some((index, system.rules.get(index)?))) {
                ui.spacing_mut().interact_size.y = 16.0;
                ui.horizontal(|ui| {
                    ui.weak(format!("Rule {}", index + 1));
                    ui.add(egui::Label::new(rule_text::full(rule, system, &[], colors(ui))).truncate());
                });
            }
        },
    );
    let (step, edit) = subject.delete(system);
    out.document = document.id;
    match buttons(ui, &format!("Delete with {count}"), &["Delete, keep the rules", "Cancel"]) {
        Some("Delete, keep the rules") => out.edit(step, edit),
        Some("Cancel") | None => {}
        Some(_) => out.edit(step, Edit::All(vec![edit, Edit::RemoveRules(rules.to_vec())])),
    }
}
