//! Many rules at once, one on each line.

use egui::{ScrollArea, TextEdit, Ui};

use super::{buttons, title};
use crate::app::action::Outbox;
use crate::model::{Place, name};
use crate::session::document::Document;
use crate::session::editing;

pub fn show(ui: &mut Ui, document: &Document, text: &mut String, out: &mut Outbox) {
    title(ui, "Paste rules");
    ui.weak("One rule on each line. A line with a fault is added too, and marked for fixing.");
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
    let add = format!("Add {}", name::count(editing::rule_lines(text).count(), "rule"));
    if buttons::confirm(ui, &add)
        && let Some((name, edit)) = editing::paste_rules(document, text)
    {
        out.document = document.id;
        out.edit(name, edit);
        out.reveal(Place::Rule(document.selection.rule.map_or(0, |index| index + 1), None));
    }
}
