//! The table's columns: which one to predict, and which to predict it from.

use egui::{Align2, Checkbox, RichText, ScrollArea, Ui, vec2};
use fuzzyforge::internal::data::Cells;
use fuzzyforge::internal::learn::Unsuitable;
use fuzzyforge::internal::model::name;

use crate::editor::session::learning::{Attempt, LearningAction};
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{dropdown, layout};

/// Draws the columns, with `notes` above their list. Returns the change that was asked for.
pub fn show(
    ui: &mut Ui,
    attempt: &Attempt,
    notes: impl FnOnce(&mut Ui) -> Option<LearningAction>,
) -> Option<LearningAction> {
    let (sheet, chosen) = (&attempt.sheet, attempt.columns.output);
    let mut output = chosen;
    layout::wide_row(ui, "Predict", 52.0, |ui| {
        let shown = RichText::new(sheet.caption(chosen)).color(colors(ui).strong);
        dropdown(ui, "Column to predict", shown, Some(ui.available_width()), |ui| {
            (0..sheet.columns.len()).for_each(|it| drop(ui.selectable_value(&mut output, it, sheet.caption(it))));
        });
    });
    let kind = match &sheet.columns[chosen].cells {
        Cells::Classes(labels) => format!("One of {}, from", name::list(&labels.classes, "or")),
        _ => "A number, from".into(),
    };
    layout::short_hint(ui, kind);
    let mut action = notes(ui).or((output != chosen).then_some(LearningAction::Output(output)));
    let others: Vec<usize> = (0..sheet.columns.len()).filter(|&column| column != chosen).collect();
    layout::card(ui, ui.available_rect_before_wrap());
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            ROW,
            others.len(),
            |ui, shown| {
                for &column in &others[shown] {
                    action = row(ui, attempt, column).or(action.take());
                }
            },
        );
    });
    action
}

/// A column's heading, and its first cells or why it is no input.
fn row(ui: &mut Ui, attempt: &Attempt, column: usize) -> Option<LearningAction> {
    let (why, caption) = (attempt.unsuitable[column].as_ref(), attempt.sheet.caption(column));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (left, right) = layout::split(rect, rect.width() * 0.48);
    let (detail, color) = match why {
        Some(why) if why.needs_decimal_mark() => (why.to_string(), colors(ui).warning),
        Some(Unsuitable::Faulty(_)) => ("has text among numbers".into(), colors(ui).warning),
        Some(why) => (why.to_string(), colors(ui).weak),
        None => (attempt.sheet.columns[column].sample.join("  ") + " …", colors(ui).weak),
    };
    layout::text_in(ui.painter(), right, Align2::LEFT_CENTER, &detail, theme::SMALL, color);

    let ui = &mut layout::child(ui, left, column);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let mut is_input = attempt.columns.inputs.contains(&column);
    let response = ui.add_enabled(why.is_none_or(Unsuitable::is_usable), Checkbox::new(&mut is_input, &caption));
    let response = response.on_disabled_hover_text(why.map(|why| format!("{caption} {why}")).unwrap_or_default());
    response.changed().then_some(LearningAction::Input(column, is_input))
}
