//! A decision's winners against the table's classes, as a confusion matrix.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::data::Confusion;
use fuzzyforge::internal::engine::Decision;

use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};

const HEADING_HEIGHT: f32 = 18.0;
const CELL_HEIGHT: f32 = 30.0;
const MIN_CELL_WIDTH: f32 = 30.0;

/// Draws the confusion matrix, and returns the table's first row that falls in a clicked cell.
pub fn show(ui: &mut Ui, decision: &Decision, confusion: &Confusion, winners: &[Option<usize>]) -> Option<usize> {
    let (colors, counts, extra) = (colors(ui), &confusion.counts, decision.contenders.len());
    // The last row and column are shown only if something falls there.
    let rows = extra + usize::from(counts[extra].iter().any(|&count| count > 0));
    let columns = extra + usize::from(counts.iter().any(|row| row[extra] > 0));
    let label = |index: usize, otherwise| decision.contenders.get(index).map_or(otherwise, |it| it.label.as_str());
    layout::hint(ui, "Rows: the class in your table\nColumns: the class that the system chose");
    let margin = (ui.available_width() * 0.3).min(90.0);
    let cell = vec2(((ui.available_width() - margin - 2.0) / columns as f32).clamp(MIN_CELL_WIDTH, 80.0), CELL_HEIGHT);
    let size = vec2(margin + cell.x * columns as f32, HEADING_HEIGHT + cell.y * rows as f32);
    let mut clicked = None;
    ScrollArea::both().id_salt("confusion").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let (_, whole) = ui.allocate_space(size);
        let place = |row: usize, column: usize| {
            Rect::from_min_size(
                whole.min + vec2(margin + cell.x * column as f32, HEADING_HEIGHT + cell.y * row as f32),
                cell,
            )
        };
        let write = |ui: &Ui, at, anchor, text: &str, width| {
            layout::text(ui.painter(), at, anchor, text, theme::TINY, colors.text, width);
        };
        for column in 0..columns {
            write(ui, place(0, column).center_top(), Align2::CENTER_BOTTOM, label(column, "None"), cell.x - 2.0);
        }
        for (row, counts) in counts.iter().enumerate().take(rows) {
            write(
                ui,
                pos2(whole.left(), place(row, 0).center().y),
                Align2::LEFT_CENTER,
                label(row, "Other"),
                margin - 4.0,
            );
            let total = counts.iter().sum::<usize>().max(1) as f32;
            for (column, &count) in
                counts.iter().enumerate().take(columns).filter(|it| ui.is_rect_visible(place(row, it.0)))
            {
                let (rect, tint) = (
                    place(row, column).shrink(1.0),
                    if row == column && row < extra { colors.good } else { colors.error },
                );
                let strength = if count == 0 { 0.0 } else { 0.2 + 0.35 * count as f32 / total };
                ui.painter().rect_filled(rect, 3, colors.card.lerp_to_gamma(tint, strength));
                let color = if count == 0 { colors.weak } else { colors.strong };
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, count, theme::SMALL_NUMBER, color);
                let name = format!("{count} of {} taken for {}", label(row, "other classes"), label(column, "nothing"));
                let response = ui.interact(rect, ui.scope_id().with((row, column)), Sense::click());
                if response.named(Role::Button, &name).on_hover_text(name).clicked() {
                    let is_here =
                        |&it: &usize| confusion.expected[it] == Some(row) && winners[it].unwrap_or(extra) == column;
                    clicked = (0..winners.len()).find(is_here);
                }
            }
        }
    });
    clicked
}
