//! Many rules at once, one on each line.

use egui::{ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::{Place, Severity, name};

use super::{buttons, title};
use crate::editor::authoring::clipboard::Clip;
use crate::editor::authoring::vocabulary::Vocabulary;
use crate::editor::session::document::Document;
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::widgets::layout;

pub fn show(ui: &mut Ui, document: &Document, text: &mut String, out: &mut Outbox) {
    title(ui, "Paste rules");
    ui.weak("One rule on each line. [Name] starts a group, and # starts a note.");
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        let field = TextEdit::multiline(text)
            .desired_rows(12)
            .desired_width(f32::INFINITY)
            .hint_text("IF input IS set THEN output IS set");
        let response = ui.add(field).accessible_name("Rules to add");
        if ui.memory(|memory| memory.focused().is_none()) && text.is_empty() {
            response.request_focus();
        }
    });
    let copied = if let Ok(Clip::Rules(copied)) = Clip::from_text(text) { copied } else { Box::default() };
    let vocabulary = Vocabulary::of(document.system(), &copied);
    if let Some(faults) = vocabulary.faults(document.system()) {
        layout::banner(ui, Severity::Warning, &faults, |_| {});
    }
    match vocabulary.added {
        Some(added) => layout::banner(ui, Severity::Note, &format!("This also adds {added}."), |_| {}),
        None => drop(layout::hint(ui, "Variables that the system lacks are made, with even sets.")),
    }
    let reason = copied.rules.is_empty().then_some("Type or paste some rules first");
    if buttons::confirm_unless(ui, reason, &format!("Add {}", name::count(copied.rules.len(), "rule"))) {
        out.push(Action::Select(document.id, Place::System));
        out.push(UiAction::Paste(text.clone()));
    }
}
