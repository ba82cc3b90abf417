//! The table's columns: which to predict, and which to predict them from.

use egui::{Align2, Checkbox, RichText, ScrollArea, Ui, vec2};
use fuzzyforge::internal::data::Cells;
use fuzzyforge::internal::learn::{Options, Unsuitable};
use fuzzyforge::internal::model::name;

use crate::editor::session::learning::{Attempt, LearningAction};
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{dropdown, layout, one_of};

const MORE_WIDTH: f32 = 72.0;
const SETS_WIDTH: f32 = 78.0;

/// Draws the columns, with `notes` above their list. Returns the change that was asked for.
pub fn show(
    ui: &mut Ui,
    attempt: &Attempt,
    options: &Options,
    notes: impl FnOnce(&mut Ui) -> Option<LearningAction>,
) -> Option<LearningAction> {
    let of_outputs = outputs(ui, attempt);
    let mut action = notes(ui).or(of_outputs);
    let others = Vec::from_iter((0..attempt.sheet.columns.len()).filter(|it| !attempt.columns.outputs.contains(it)));
    layout::card(ui, ui.available_rect_before_wrap());
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            ROW,
            others.len(),
            |ui, shown| {
                for &column in &others[shown] {
                    action = row(ui, attempt, options, column).or(action.take());
                }
            },
        );
    });
    action
}

/// The columns to predict, and what kind of thing they are.
fn outputs(ui: &mut Ui, attempt: &Attempt) -> Option<LearningAction> {
    let (sheet, chosen) = (&attempt.sheet, &attempt.columns.outputs);
    let mut new = chosen.clone();
    layout::wide_row(ui, "Predict", 52.0, |ui| {
        let shown =
            RichText::new(name::list(chosen.iter().map(|&it| sheet.caption(it)), "and")).color(colors(ui).strong);
        let width = ui.available_width() - MORE_WIDTH - ui.spacing().item_spacing.x;
        dropdown(ui, "Column to predict", shown, Some(width), |ui| {
            (0..sheet.columns.len()).for_each(|it| drop(ui.selectable_value(&mut new, vec![it], sheet.caption(it))));
        });
        dropdown(ui, "Further columns to predict", "Also", Some(MORE_WIDTH), |ui| {
            for column in (0..sheet.columns.len()).filter(|&column| column != chosen[0]) {
                if ui.selectable_label(chosen.contains(&column), sheet.caption(column)).clicked() {
                    new.retain(|&output| output != column);
                    new.extend((!chosen.contains(&column)).then_some(column));
                }
            }
        });
    });
    let mut action = (new != *chosen).then_some(LearningAction::Outputs(new));
    for &column in chosen.iter().filter(|&&column| attempt.may_be_codes[column]) {
        let mut is_coded = attempt.columns.coded.contains(&column);
        let response = ui.checkbox(&mut is_coded, format!("{} has codes for classes", sheet.caption(column)));
        let response = response
            .on_hover_text("It has only a few whole numbers. Clear this if they are a quantity, such as a count");
        action = action.or(response.changed().then_some(LearningAction::Coded(column, is_coded)));
    }
    let kind = match &sheet.columns[chosen[0]].cells {
        _ if chosen.len() > 1 => "All in one system".into(),
        Cells::Classes(labels) => format!("One of {}", name::list(&labels.classes, "or")),
        _ if attempt.columns.coded.is_empty() => "A number".into(),
        _ => "A class".into(),
    };
    layout::short_hint(ui, kind);
    action
}

/// The number of sets on an input, which can be changed for it alone.
fn sets(ui: &mut Ui, attempt: &Attempt, options: &Options, input: usize) -> Option<LearningAction> {
    let inputs = &attempt.columns.inputs;
    let mut sets: Vec<usize> = options.sets.iter().copied().cycle().take(inputs.len()).collect();
    let name = format!("Sets on {}", attempt.sheet.caption(inputs[input]));
    sets[input] = one_of(ui, &name, sets[input], super::SET_COUNTS, SETS_WIDTH, |count| format!("{count} sets"))?;
    Some(LearningAction::Options(Options { sets, ..options.clone() }))
}

/// A column's heading, and its first cells, its number of sets or why it is no input.
fn row(ui: &mut Ui, attempt: &Attempt, options: &Options, column: usize) -> Option<LearningAction> {
    let (why, caption) = (attempt.unsuitable[column].as_ref(), attempt.sheet.caption(column));
    let ((_, rect), cells) = (ui.allocate_space(vec2(ui.available_width(), ROW)), &attempt.sheet.columns[column].cells);
    let (left, right) = layout::split(rect, rect.width() * 0.48);
    let (detail, color) = match why {
        Some(why) if why.needs_decimal_mark() => (why.to_string(), colors(ui).warning),
        Some(Unsuitable::Faulty(_)) => ("has text among numbers".into(), colors(ui).warning),
        Some(Unsuitable::Text) => ("has names, dates or remarks".into(), colors(ui).weak),
        Some(why) => (why.to_string(), colors(ui).weak),
        None if let Cells::Classes(labels) = cells => (labels.classes.join(", "), colors(ui).weak),
        None => (attempt.sheet.columns[column].sample.join("  ") + " …", colors(ui).weak),
    };
    let has_sets = !options.sets.is_empty() && matches!(cells, Cells::Numbers(_));
    let mut action = None;
    match attempt.columns.inputs.iter().position(|&input| input == column).filter(|_| has_sets) {
        Some(input) => action = sets(&mut layout::child(ui, right, ("sets", column)), attempt, options, input),
        None => drop(layout::text_in(ui.painter(), right, Align2::LEFT_CENTER, &detail, theme::SMALL, color)),
    }

    let ui = &mut layout::child(ui, left, column);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let mut is_input = attempt.columns.inputs.contains(&column);
    let response = ui.add_enabled(why.is_none_or(Unsuitable::is_usable), Checkbox::new(&mut is_input, &caption));
    let response = response.on_disabled_hover_text(why.map(|why| format!("{caption} {why}")).unwrap_or_default());
    response.changed().then_some(LearningAction::Input(column, is_input)).or(action)
}
