//! A field for a condition on its own, and the completion that it shares with a rule's text.

use egui::{CompletionPopup, CompletionQuery, Key, Suggestion, Ui};
use fuzzyforge::internal::model::rule::{Keyword, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Diagnostic, Rule, System, name};

use super::formula::{leave_on_enter, typed, wrapping};
use super::{Change, rule_text};
use crate::editor::authoring::completion::{complete, parts_words};
use crate::editor::authoring::labels;
use crate::editor::ui::theme::colors;

/// What the user did in a condition's field.
pub enum Typed {
    /// The condition has this new text, with names in the place of labels. It is empty if there is to be none.
    Changed(Change<String>),
    /// The typing is to be taken back.
    Cancelled,
}

/// A condition, which takes effect as it is typed. It has a rule's colours and completion, and marks its `faults`.
pub fn field(
    ui: &mut Ui,
    label: &str,
    system: &System,
    current: Option<&Rule>,
    faults: &[Diagnostic],
    focus: bool,
) -> Option<Typed> {
    let (id, stored) = (ui.scope_id().with(label), current.map_or("", Rule::text));
    let as_stored = |text: &str| labels::to_names(system, text.trim());
    // A draft is dropped once the condition has changed in any other way, as by an undo.
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id.with("draft")));
    let was_touched = draft.is_some();
    let with_labels = Some(system.message_as_typed(stored)).filter(|it| faults.is_empty() && as_stored(it) == stored);
    let before = draft.filter(|draft| as_stored(draft) == stored).or(with_labels).unwrap_or_else(|| stored.to_owned());

    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
        let mut job = match current.filter(|rule| rule.text() == text.as_str()) {
            Some(rule) => rule_text::full(rule, system, faults, colors(ui)),
            None => rule_text::typed(text.as_str(), system, colors(ui)),
        };
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let mut text = before.clone();
    let field = wrapping(&mut text, "Never", ui.available_width()).layouter(&mut layouter);
    let popup = CompletionPopup::new(id).word_boundary(parts_words).align(egui::RectAlign::BOTTOM_START);
    let output = popup.show(ui, field, |query| suggestions(system, query, Keyword::Then));
    let response = output.text_edit.response.response.clone().accessible_name(label);
    if focus {
        response.request_focus();
        response.scroll_to_me(None);
    }
    if output.accepted.is_none() {
        leave_on_enter(ui, &response);
    }
    if was_touched && response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        return Some(Typed::Cancelled);
    }
    let change = (text != before).then(|| Typed::Changed(typed(as_stored(&text), id)));
    if response.has_focus() && (was_touched || change.is_some()) {
        ui.data_mut(|data| data.insert_temp(id.with("draft"), text));
    }
    change
}

/// The words that may come at the cursor, in text that is finished where the keyword `last` could follow: a rule before
/// `WITH`, or a condition before `THEN`.
pub fn suggestions(system: &System, query: &CompletionQuery<'_>, last: Keyword) -> Vec<Suggestion> {
    let cursor = query.text.char_indices().nth(query.word_range.end.0).map_or(query.text.len(), |(at, _)| at);
    let is_condition = last == Keyword::Then;
    let has_if = tokens(query.text).next().is_some_and(|token| token.kind == TokenKind::Keyword(Keyword::If));
    let lead = if is_condition && !has_if { "IF " } else { "" };
    let (offers, after) =
        (complete(system, &format!("{lead}{}", query.text), lead.len() + cursor), &query.text[cursor..]);
    let is_inside_word = after.starts_with(|c| !parts_words(c));
    // After a whole word or a whole rule, Enter must end the typing rather than take an offer.
    let is_whole = offers.first().is_some_and(|offer| name::same(&offer.ending, query.word));
    let is_finished = (query.word.is_empty() && offers.iter().any(|offer| offer.words == last.caption()))
        || (is_condition && query.text.trim().is_empty());
    let space = if after.starts_with(' ') { "" } else { " " };
    let fitting = offers.into_iter().filter(|offer| !(is_condition && offer.words == last.caption()));
    let shown = fitting.filter(|_| !is_inside_word && !is_whole && !is_finished).take(50);
    shown.map(|offer| Suggestion::new(format!("{}{space}", offer.ending)).content(offer.words)).collect()
}
