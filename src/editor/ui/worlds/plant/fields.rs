//! The fields of the plant's form: formulas with colour and completion, and transfer functions.

use egui::text::LayoutJob;
use egui::{CompletionPopup, Id, Key, Margin, Response, Suggestion, TextEdit, TextFormat, Ui};
use fuzzyforge::internal::model::formula::{Builtin, CONSTANTS, variable_spans};
use fuzzyforge::internal::model::{Choice, limits, name};
use fuzzyforge::internal::sim::worlds::plant::definition::TransferFunction;
use fuzzyforge::internal::sim::worlds::plant::formula::{Formula, Function, TIME};
use fuzzyforge::internal::sim::worlds::plant::rational;

use crate::editor::session::document::Gesture;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::Change;

/// The names that a formula may read.
pub struct Names(pub Vec<String>);

impl Names {
    pub fn has(&self, wanted: &str) -> bool {
        let built_in = CONSTANTS.iter().map(|(name, _)| *name).chain([TIME]);
        self.0.iter().map(String::as_str).chain(built_in).any(|own| name::same(own, wanted))
    }

    /// The names and functions that begin with `word`, unless it is a whole name already.
    fn completions(&self, word: &str) -> Vec<Suggestion> {
        if !word.starts_with(name::starts) || self.0.iter().any(|own| own == word) || word == TIME {
            return Vec::new();
        }
        let start = name::fold(word);
        let fits = |own: &str| name::fold(own).starts_with(&start);
        let own = Function::ALL.iter().map(|it| (it.caption(), it.help()));
        let functions =
            own.chain(Builtin::ALL.iter().map(|it| (it.caption(), it.help()))).filter(|(name, _)| fits(name));
        let functions = functions.map(|(name, help)| {
            let help = egui::RichText::new(help).small().weak();
            Suggestion::new(format!("{name}(")).content((name, help))
        });
        self.0.iter().filter(|own| fits(own)).map(Suggestion::new).chain(functions).take(30).collect()
    }
}

/// A field that wraps long text, and that Enter leaves.
fn wrapping<'a>(text: &'a mut String, hint: &str, width: f32) -> TextEdit<'a> {
    let field = TextEdit::multiline(text).desired_rows(1).desired_width(width).return_key(None);
    field.char_limit(limits::TEXT_BYTES / 4).margin(Margin::symmetric(6, 4)).hint_text(hint.to_owned())
}

fn leave_on_enter(ui: &Ui, field: &Response) {
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        field.surrender_focus();
    }
}

fn typed<T>(value: T, id: Id) -> Change<T> {
    Change { value, gesture: Some(Gesture::Focus(id.value())) }
}

/// A formula, which takes effect as it is typed.
pub fn formula(
    ui: &mut Ui,
    label: &str,
    current: &str,
    hint: &str,
    width: f32,
    names: &Names,
) -> Option<Change<Formula>> {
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
    (text != current).then(|| typed(Formula::new(text), id))
}

/// A transfer function as one line. It takes effect whenever it can be read, and until then the
/// field keeps the text and gives the reason.
pub fn transfer_function(
    ui: &mut Ui,
    label: &str,
    current: &TransferFunction,
    width: f32,
) -> Result<Option<Change<TransferFunction>>, String> {
    let id = ui.scope_id().with(label);
    // A draft is dropped once the function has changed in any other way, as by an undo.
    let draft = ui.data_mut(|data| data.remove_temp::<(String, String)>(id.with("draft")));
    let printed = rational::print(current);
    let draft = draft.filter(|(_, meant)| *meant == printed).map(|(text, _)| text);
    let mut text = draft.clone().unwrap_or_else(|| printed.clone());
    let response = ui.add(wrapping(&mut text, "1 / (s^2 + 2s + 1)", width).id(id)).accessible_name(label);
    leave_on_enter(ui, &response);
    if draft.is_none() && !response.changed() {
        return Ok(None);
    }
    let parsed = rational::parse(&text, current.input.clone());
    if response.has_focus() || parsed.is_err() {
        let meant = parsed.as_ref().ok().filter(|_| response.changed()).map_or(printed, rational::print);
        ui.data_mut(|data| data.insert_temp(id.with("draft"), (text, meant)));
    }
    parsed.map(|block| response.changed().then(|| typed(block, id)))
}
