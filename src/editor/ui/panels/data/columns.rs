//! The form that says how a table is read: each variable's column, and the decimal mark.

use egui::{RichText, ScrollArea, Ui};
use fuzzyforge::internal::data::{Column, ReadOptions, VariableName};
use fuzzyforge::internal::model::{Side, name};

use crate::editor::session::document::{MatchedColumns, TableEdit};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{decimal_mark, dropdown, layout};

pub const WIDTH: f32 = 300.0;
const LABEL_WIDTH: f32 = 116.0;
const MAX_HEIGHT: f32 = 320.0;

/// Draws the form for a table's columns, and returns the change that was asked for.
pub fn show(ui: &mut Ui, columns: &MatchedColumns, options: &ReadOptions) -> Option<TableEdit> {
    let mut edit = None;
    ScrollArea::vertical().max_height(MAX_HEIGHT).show(ui, |ui| {
        for (index, (VariableName { name, .. }, &matched)) in columns.variables.all().zip(&columns.matched).enumerate()
        {
            let side = if index < columns.variables.required.len() { Side::Input } else { Side::Output };
            let chosen = options.columns.contains_key(name);
            layout::wide_row(ui, name, LABEL_WIDTH, |ui| {
                edit = column(ui, name, side, &columns.headings, matched, chosen).or(edit.take());
            });
        }
    });
    ui.separator();
    layout::wide_row(ui, "Decimal mark", LABEL_WIDTH, |ui| decimal_mark(ui, options.decimal_mark))
        .map(TableEdit::SetDecimalMark)
        .or(edit)
}

/// The list of columns for one variable. `matched` is the one in use, whether or not the user chose it.
fn column(
    ui: &mut Ui,
    variable: &str,
    side: Side,
    headings: &[String],
    matched: Option<usize>,
    is_chosen: bool,
) -> Option<TableEdit> {
    let shown = match (matched, side) {
        (Some(index), _) => RichText::new(caption(headings, index)),
        (None, Side::Input) => RichText::new("Choose a column").color(colors(ui).error),
        (None, Side::Output) => RichText::new("None").weak(),
    };
    let mut edit = None;
    dropdown(ui, &format!("Column for {variable}"), shown, Some(ui.available_width()), |ui| {
        if ui.selectable_label(!is_chosen, "Match by name").clicked() {
            edit = Some(TableEdit::MatchColumn(variable.into()));
        }
        if side == Side::Output && ui.selectable_label(is_chosen && matched.is_none(), "None").clicked() {
            edit = Some(TableEdit::ChooseColumn(variable.into(), None));
        }
        ui.separator();
        for (index, heading) in headings.iter().enumerate() {
            if ui.selectable_label(is_chosen && matched == Some(index), caption(headings, index)).clicked() {
                edit = Some(TableEdit::ChooseColumn(variable.into(), Some(Column { index, heading: heading.clone() })));
            }
        }
    });
    edit
}

/// A column's heading, with its number where the heading alone does not tell which it is.
fn caption(headings: &[String], index: usize) -> String {
    let heading = &headings[index];
    if heading.is_empty() {
        format!("Column {}", index + 1)
    } else if headings[..index].contains(heading) {
        format!("{} (column {})", name::excerpt(heading), index + 1)
    } else {
        name::excerpt(heading)
    }
}
