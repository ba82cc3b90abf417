//! Many rules at once, one on each line.

use egui::{ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::name;

use super::{buttons, title};
use crate::editor::authoring::clipboard;
use crate::editor::session::document::Document;
use crate::editor::session::editing;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::view::RulesView;

pub fn show(ui: &mut Ui, document: &Document, text: &mut String, out: &mut Outbox) {
    title(ui, "Paste rules");
    ui.weak("One rule on each line. [Name] starts a group, and # starts a note. A rule with a fault is added too, and marked.");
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
    let rules = clipboard::read_lines(text);
    if buttons::confirm(ui, &format!("Add {}", name::count(rules.len(), "rule")))
        && let Some(step) = editing::paste_rules(document, rules)
    {
        out.document = document.id;
        out.take(step);
        out.push(UiAction::ShowRules(RulesView::List));
    }
}
