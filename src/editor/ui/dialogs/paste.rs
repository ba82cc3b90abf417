//! Many rules at once, one on each line.

use egui::{ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::{Place, Severity, name};

use super::{buttons, title};
use crate::editor::authoring::clipboard::Clip;
use crate::editor::authoring::vocabulary::Vocabulary;
use crate::editor::session::document::{Document, Version};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::widgets::layout;

/// What adding the text would do. It is kept between frames, since finding the faults compiles the rules.
#[derive(Clone)]
struct Outlook {
    /// The text, and the state of the document.
    question: (String, Version),
    rules: usize,
    faults: Option<String>,
    added: Option<String>,
}

impl Outlook {
    fn of(document: &Document, question: (String, Version)) -> Self {
        let copied = if let Ok(Clip::Rules(copied)) = Clip::from_text(&question.0) { copied } else { Box::default() };
        let vocabulary = Vocabulary::of(document.system(), &copied);
        let faults = vocabulary.faults(document.system());
        Self { question, rules: copied.rules.len(), faults, added: vocabulary.added }
    }
}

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
    let (id, question) = (ui.scope_id().with("outlook"), (text.clone(), document.version()));
    let known = ui.data_mut(|data| data.remove_temp::<Option<Outlook>>(id)).flatten();
    let outlook = known.filter(|it| it.question == question).unwrap_or_else(|| Outlook::of(document, question));
    if let Some(faults) = &outlook.faults {
        layout::banner(ui, Severity::Warning, faults, |_| {});
    }
    match &outlook.added {
        Some(added) => layout::banner(ui, Severity::Note, &format!("This also adds {added}."), |_| {}),
        None => drop(layout::hint(ui, "Variables that the system lacks are made, with even sets.")),
    }
    let (rules, reason) = (outlook.rules, (outlook.rules == 0).then_some("Type or paste some rules first"));
    ui.data_mut(|data| data.insert_temp(id, Some(outlook)));
    if buttons::confirm_unless(ui, reason, &format!("Add {}", name::count(rules, "rule"))) {
        out.push(Action::Select(document.id, Place::System));
        out.push(UiAction::Paste(text.clone()));
    }
}
