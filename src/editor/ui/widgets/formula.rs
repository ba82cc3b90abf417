//! A field for a formula, with colour and completion.

use egui::text::LayoutJob;
use egui::{AtomExt, CompletionPopup, Id, Key, Margin, Response, Suggestion, TextEdit, TextFormat, Ui};
use fuzzyforge::internal::model::formula::{Builtin, CONSTANTS, variable_spans};
use fuzzyforge::internal::model::{Choice, limits, name};

use super::Change;
use crate::editor::session::document::Gesture;
use crate::editor::ui::theme::{self, colors};

/// What a formula may read and call, besides the constants and functions that every formula has.
pub struct Names {
    /// The names that the user has declared, which are offered for completion.
    pub declared: Vec<String>,
    /// The names that need no declaring, such as the time.
    pub built_in: &'static [&'static str],
    /// Each function's spelling and its help.
    pub functions: Vec<(&'static str, &'static str)>,
}

impl Names {
    pub fn has(&self, wanted: &str) -> bool {
        let constants = CONSTANTS.iter().map(|(name, _)| *name);
        self.variables().chain(constants).any(|own| name::same(own, wanted))
    }

    fn variables(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().map(String::as_str).chain(self.built_in.iter().copied())
    }

    /// The names and functions that begin with `word`, unless it is a whole name already.
    fn completions(&self, word: &str) -> Vec<Suggestion> {
        if !word.starts_with(name::starts) || self.variables().any(|own| own == word) {
            return Vec::new();
        }
        let start = name::fold(word);
        let fits = |own: &str| name::fold(own).starts_with(&start);
        let functions = self.functions.iter().copied().chain(Builtin::ALL.iter().map(|it| (it.caption(), it.help())));
        let functions = functions.filter(|(name, _)| fits(name)).map(|(name, help)| {
            let help = egui::RichText::new(help).small().weak();
            Suggestion::new(format!("{name}(")).content((name, help.atom_shrink(true)))
        });
        self.declared.iter().filter(|own| fits(own)).map(Suggestion::new).chain(functions).take(30).collect()
    }
}

/// A field that wraps long text, and that Enter leaves.
pub fn wrapping<'a>(text: &'a mut String, hint: &str, width: f32) -> TextEdit<'a> {
    let field = TextEdit::multiline(text).desired_rows(1).desired_width(width).return_key(None);
    field.char_limit(limits::TEXT_BYTES / 4).margin(Margin::symmetric(6, 4)).hint_text(hint.to_owned())
}

/// Takes the keyboard from a field when Enter is pressed in it.
pub fn leave_on_enter(ui: &Ui, field: &Response) {
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        field.surrender_focus();
    }
}

/// A change that belongs to the typing in the field with this id.
pub fn typed<T>(value: T, id: Id) -> Change<T> {
    Change { value, gesture: Some(Gesture::Focus(id.value())) }
}

/// Gives the keyboard to the [`field`] with this label, with its text selected if that is to be typed over.
pub fn focus(ui: &Ui, label: &str, selects: bool) {
    let id = ui.scope_id().with(label);
    ui.memory_mut(|memory| memory.request_focus(id));
    if selects {
        super::field::select_all(ui, id);
    }
}

/// A formula's text, which takes effect as it is typed.
pub fn field(ui: &mut Ui, label: &str, current: &str, hint: &str, width: f32, names: &Names) -> Option<Change<String>> {
    let (id, colors, mut text) = (ui.scope_id().with(label), colors(ui), current.to_owned());
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
        let (text, mut job, mut done) = (text.as_str(), LayoutJob::default(), 0);
        let format = |color| TextFormat::simple(theme::BODY, color);
        for span in variable_spans(text) {
            job.append(&text[done..span.start], 0.0, format(colors.text));
            let unknown = TextFormat { underline: (1.0, colors.error).into(), ..format(colors.error) };
            job.append(span.of(text), 0.0, if names.has(span.of(text)) { format(colors.series(0)) } else { unknown });
            done = span.end;
        }
        job.append(&text[done..], 0.0, format(colors.text));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let popup = CompletionPopup::new(id).word_boundary(|c| !name::continues(c)).align(egui::RectAlign::BOTTOM_START);
    let output = popup.show(ui, wrapping(&mut text, hint, width).layouter(&mut layouter), |query| {
        let is_inside_word =
            query.text.chars().nth(query.word_range.end.0).is_some_and(|c| name::continues(c) || c == '(');
        if is_inside_word { Vec::new() } else { names.completions(query.word) }
    });
    let response = output.text_edit.response.response.clone().accessible_name(label);
    if output.accepted.is_none() {
        leave_on_enter(ui, &response);
    }
    (text != current).then(|| typed(text, id))
}
