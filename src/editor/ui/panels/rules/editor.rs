//! The selected rule: its text, with colour and completion, and the same rule as drop-downs.

use egui::text::{CCursor, CCursorRange};
use egui::{CompletionPopup, Id, Key, Margin, Suggestion, TextEdit, Ui};
use fuzzyforge::internal::model::rule::Keyword;
use fuzzyforge::internal::model::{Choice, Edit, Range, Rule, RuleOperators, name};

use super::builder;
use crate::editor::authoring::completion::complete;
use crate::editor::session::document::Gesture;
use crate::editor::ui::panels::{Scene, activation};
use crate::editor::ui::problems;
use crate::editor::ui::theme::colors;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{
    Icon, Number, icon_toggle, layout, optional_choice, rule_text, select_all, text_field,
};

/// The id of the one field for a rule's text, whichever rule is selected.
fn text_id() -> Id {
    Id::unique("rule text")
}

pub fn has_keyboard(ui: &Ui) -> bool {
    ui.memory(|memory| memory.has_focus(text_id()))
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, index: usize) {
    let document = scene.document;
    let rule = &document.system().rules[index];
    let step = |what: &str| format!("{what} rule {}", index + 1);
    layout::heading(ui, &format!("Rule {}", index + 1), |ui| {
        scene.selection_buttons(ui);
        details(ui, scene, index, rule);
        ui.add_space(10.0);
        if let Some(weight) =
            Number::new("Weight", rule.syntax().weight, Range::UNIT).within(Range::UNIT).width(52.0).show(ui)
        {
            scene.out.edit_during(
                weight.gesture,
                step("Weight"),
                Edit::ReplaceRule(index, rule.with_weight(weight.value)),
            );
        }
        ui.add_space(6.0);
        ui.weak("Weight");
        ui.add_space(8.0);
        super::group::field(ui, scene, false);
    });
    text(ui, scene, index, rule);

    let faults = document.rule_faults(index);
    for fault in faults.iter().take(2) {
        let color = colors(ui).severity(fault.severity);
        let message = |ui: &mut Ui| {
            Icon::of(fault.severity).show(ui, egui::vec2(14.0, 14.0), color);
            ui.add(egui::Label::new(egui::RichText::new(layout::sentence(&fault.message)).color(color)).truncate());
        };
        layout::sides(ui, message, |ui| problems::fixes(ui, document, fault, scene.out));
    }
    if rule.errors().is_empty()
        && let Some(statement) = builder::show(ui, document.system(), rule.syntax())
    {
        scene.out.edit(step("Edit"), Edit::ReplaceRule(index, rule.with_text(statement.to_string())));
    }
}

fn text(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, rule: &Rule) {
    let (document, id) = (scene.document, text_id());
    let (system, colors) = (document.system(), colors(ui));
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
        let mut job = match text.as_str() {
            same if same == rule.text() => rule_text::full(rule, system, document.rule_faults(index), colors),
            typed => rule_text::full(&Rule::new(typed), system, &[], colors),
        };
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let mut text = rule.text().to_owned();
    // Several lines so that a long rule wraps, but Enter finishes it.
    let field = TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY).return_key(None);
    let field =
        field.margin(Margin::symmetric(7, 5)).hint_text("IF input IS set THEN output IS set").layouter(&mut layouter);
    let popup = CompletionPopup::new(id).word_boundary(|c| !name::continues(c)).align(egui::RectAlign::BOTTOM_START);
    let output = popup.show(ui, field, |query| {
        let cursor = query.text.char_indices().nth(query.word_range.end.0).map_or(query.text.len(), |(at, _)| at);
        let completion = complete(system, query.text, cursor);
        // Nothing is offered inside a word, or for one that is already whole.
        let whole =
            completion.span.end > cursor || completion.words.first().is_some_and(|word| name::same(word, query.word));
        let spaced = query.text[cursor..].starts_with(' ');
        let suggest =
            |word: String| Suggestion::new(if spaced { word.clone() } else { format!("{word} ") }).content(word);
        let between_words = query.word.is_empty() && !spaced && cursor < query.text.len();
        // After a finished rule, Enter must end it rather than take an offer.
        let finished = query.word.is_empty() && completion.words.iter().any(|word| word == Keyword::With.caption());
        completion.words.into_iter().filter(|_| !whole && !between_words && !finished).take(50).map(suggest).collect()
    });
    let response = output.text_edit.response.response.clone().accessible_name("Rule text");
    if response.has_focus() && output.accepted.is_none() && ui.input(|input| input.key_pressed(Key::Enter)) {
        response.surrender_focus();
    }
    if response.lost_focus() && text.ends_with(' ') && document.gesture() == Some(Gesture::Focus(id.value())) {
        text.truncate(text.trim_end().len());
    }
    if text != rule.text() {
        scene.out.edit_during(
            Some(Gesture::Focus(id.value())),
            format!("Edit rule {}", index + 1),
            Edit::ReplaceRule(index, rule.with_text(text)),
        );
    }

    for request in scene.requests {
        match request {
            ViewRequest::Rename => select_all(ui, id),
            ViewRequest::EditRule(span) => {
                let at = |byte: usize| CCursor::new(rule.text().get(..byte).map_or(0, |before| before.chars().count()));
                let mut state = output.text_edit.state.clone();
                state.cursor.set_char_range(Some(CCursorRange::two(at(span.start), at(span.end))));
                state.store(ui.ctx(), id);
            }
            _ => continue,
        }
        response.request_focus();
    }
}

/// The note and the rule's own operators, behind a button.
fn details(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, rule: &Rule) {
    let system = scene.document.system();
    let settings = &system.settings;
    let concluded = rule.syntax().conclusions.first().and_then(|first| system.find(&first.clause.variable.text));
    let output = concluded.and_then(|id| system.variable(id));
    let implication = output.map_or(settings.implication, |output| system.inference(output).implication);
    let in_use =
        !rule.about.note.is_empty() || rule.operators != RuleOperators::default() || rule.activation_group.is_some();
    let button = icon_toggle(ui, Icon::More, "Note and operators", in_use);
    layout::flyout(&button, 280.0, |ui| {
        let mut changed = rule.clone();
        let note = text_field(ui, "Rule note", &rule.about.note, "Note", 3);
        let gesture = note.and_then(|note| note.store(&mut changed.about.note));
        layout::hint(ui, "Operators of its own, which Unreal's plugin lacks");
        let own = &mut changed.operators;
        layout::row(ui, "AND", |ui| optional_choice(ui, "Own AND", &mut own.and, settings.and));
        layout::row(ui, "OR", |ui| optional_choice(ui, "Own OR", &mut own.or, settings.or));
        layout::row(ui, "Implication", |ui| optional_choice(ui, "Own implication", &mut own.implication, implication));
        activation::block_of_rule(ui, system, &mut changed);
        if changed != *rule {
            scene.out.edit_during(gesture, format!("Change rule {}", index + 1), Edit::ReplaceRule(index, changed));
        }
    });
}
