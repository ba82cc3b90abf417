//! A rule as text in its row, with colour and completion. What is typed takes effect at once.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::{CompletionPopup, Event, Frame, Galley, Id, Key, Rect, TextEdit, Ui, UiBuilder};
use fuzzyforge::internal::model::rule::{Keyword, Span};
use fuzzyforge::internal::model::{Rule, System, name};

use super::sentence::{self, Sentence};
use crate::editor::authoring::clipboard::Clip;
use crate::editor::authoring::completion::parts_words;
use crate::editor::authoring::labels;
use crate::editor::authoring::vocabulary::{self, Vocabulary};
use crate::editor::session::document::Gesture;
use crate::editor::ui::action::UiAction;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{condition, rule_text};

/// A rule that is being typed.
pub struct Typing {
    /// The rule's index.
    pub rule: usize,
    /// The text in the field, which may have labels where the rule has names.
    draft: String,
    /// Whether the draft has been changed.
    pub is_touched: bool,
    /// The bytes of the draft to select, until the field has taken the keyboard.
    to_select: Option<Span>,
}

/// How the typing stands after a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Idle,
    Changed,
    Finished,
    Cancelled,
}

/// The id of the one field for a rule's text, whichever rule it is for.
fn field_id() -> Id {
    Id::unique("rule text")
}

/// The gesture that makes all of one rule's typing one undo step.
pub fn gesture() -> Gesture {
    Gesture::Focus(field_id().value())
}

impl Typing {
    /// Starts on a rule's sentence with all of it selected, or on its stored text with a `span` of that selected.
    pub fn new(ui: &Ui, system: &System, index: usize, span: Option<Span>) -> Self {
        let rule = &system.rules[index];
        let shown = Sentence::new(ui, system, rule, &[], f32::INFINITY, 0.0).text();
        let reads_back = || name::same(&labels::to_names(system, &shown), &rule.syntax().to_string());
        let draft =
            if span.is_none() && rule.errors().is_empty() && reads_back() { shown } else { rule.text().to_owned() };
        Self { rule: index, to_select: span.or(Some(Span { start: 0, end: draft.len() })), draft, is_touched: false }
    }

    /// The rule with what has been typed.
    pub fn typed(&self, system: &System) -> Rule {
        let rule = system.rules[self.rule].with_text(labels::to_names(system, self.draft.trim()));
        if rule.errors().is_empty() { rule } else { vocabulary::reworded(system, &rule).unwrap_or(rule) }
    }

    pub fn galley(&self, ui: &Ui, system: &System, width: f32) -> Arc<Galley> {
        lay_out(ui, system, &self.draft, width)
    }

    /// Shows the field with its text in `rect`.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>) -> Outcome {
        let (system, id, before) = (scene.document.system(), field_id(), self.draft.clone());
        if let Some(span) = self.to_select.take() {
            let at = |byte: usize| CCursor::new(before.get(..byte).map_or(0, |start| start.chars().count()));
            let mut state = egui::text_edit::TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::two(at(span.start), at(span.end))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        divert_pasted_rules(ui, scene);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| lay_out(ui, system, text.as_str(), rect.width());
        // Several lines so that a long rule wraps, but Enter finishes it.
        let field = TextEdit::multiline(&mut self.draft).desired_rows(1).desired_width(rect.width()).return_key(None);
        let field = field.frame(Frame::NONE).hint_text("IF input IS set THEN output IS set").layouter(&mut layouter);
        let popup = CompletionPopup::new(id).word_boundary(parts_words).align(egui::RectAlign::BOTTOM_START);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        let output = popup.show(ui, field, |query| condition::suggestions(system, query, Keyword::With));
        let response = output.text_edit.response.response.clone().accessible_name("Rule text");
        if output.accepted.is_none() && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter)) {
            response.surrender_focus();
        }
        self.is_touched |= self.draft != before;
        match ui.memory(|memory| memory.has_focus(id)) {
            true if self.draft == before => Outcome::Idle,
            true => Outcome::Changed,
            false if ui.input(|input| input.key_pressed(Key::Escape)) => Outcome::Cancelled,
            false => Outcome::Finished,
        }
    }
}

fn lay_out(ui: &Ui, system: &System, text: &str, width: f32) -> Arc<Galley> {
    sentence::wrapped(ui, rule_text::typed(text, system, colors(ui)), width)
}

/// Has several pasted lines become new rules, unless they are one rule that brings nothing with it.
fn divert_pasted_rules(ui: &Ui, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    ui.input_mut(|input| {
        input.events.retain_mut(|event| {
            let Event::Paste(text) = event else { return true };
            match Clip::from_text(text) {
                _ if !text.trim().contains('\n') => {}
                Ok(Clip::Rules(copied))
                    if copied.rules.len() == 1 && Vocabulary::of(system, &copied).added.is_none() =>
                {
                    *text = copied.rules[0].text().to_owned();
                }
                _ => {
                    scene.out.push(UiAction::Paste(std::mem::take(text)));
                    return false;
                }
            }
            true
        });
    });
}
