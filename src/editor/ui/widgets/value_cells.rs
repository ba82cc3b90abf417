//! The values of a yes/no or category input as named cells, where another variable has its curves.

use egui::{Align2, Rect, Ui, vec2};
use fuzzyforge::internal::model::Variable;

use super::layout;
use crate::editor::ui::theme::{self, RADIUS, colors};

const GAP: f32 = 4.0;
const LEAST_SIZE: egui::Vec2 = vec2(44.0, 16.0);
const MAX_HEIGHT: f32 = 32.0;

/// Paints as many of the values as fit in `rect`, with the one at `lit` filled. Returns each one's index and cell.
pub fn paint(ui: &Ui, rect: Rect, variable: &Variable, lit: Option<usize>) -> Vec<(usize, Rect)> {
    let (colors, count) = (colors(ui), variable.sets.len());
    let widths =
        variable.sets.iter().take(32).map(|set| layout::short_name(ui.painter(), set.title(), theme::SMALL).size().x);
    let wanted = widths.fold(0.0, f32::max) + 12.0;
    let fitting = |room: f32, size: f32| (((room + GAP) / (size + GAP)) as usize).max(1);
    let (most_columns, most_rows) =
        (fitting(rect.width(), LEAST_SIZE.x.min(wanted)), fitting(rect.height(), LEAST_SIZE.y));
    let rows = count.div_ceil(fitting(rect.width(), wanted)).clamp(1, most_rows);
    let columns = count.div_ceil(rows).clamp(1, most_columns);
    let step = (rect.size() + vec2(GAP, GAP)) / vec2(columns as f32, rows as f32);
    let step = vec2(step.x, step.y.min(MAX_HEIGHT + GAP));
    let corner = rect.left_center() - vec2(0.0, (step.y * rows as f32 - GAP) / 2.0);
    let cell = |at: usize| {
        Rect::from_min_size(corner + step * vec2((at % columns) as f32, (at / columns) as f32), step - vec2(GAP, GAP))
    };

    let shown = if count > rows * columns { rows * columns - 1 } else { count };
    if shown < count {
        let more = format!("{} more", count - shown);
        layout::text_in(ui.painter(), cell(shown), Align2::CENTER_CENTER, &more, theme::TINY, colors.weak);
    }
    // The lit value is always among those on show.
    let index_at = |at: usize| lit.filter(|&lit| lit >= shown && at + 1 == shown).unwrap_or(at);
    let cells: Vec<(usize, Rect)> = (0..shown).map(|at| (index_at(at), cell(at))).collect();
    for &(index, cell) in &cells {
        let (own, is_lit) = (colors.set(variable, index), lit == Some(index));
        let (fill, edge) = if is_lit { (0.3, (1.5, own)) } else { (0.07, (1.0, colors.border)) };
        ui.painter().rect(cell, RADIUS, colors.faint(own, fill), edge, egui::StrokeKind::Inside);
        let (name, color) = (variable.sets[index].title(), if is_lit { colors.strong } else { own });
        layout::text_in(ui.painter(), cell.shrink2(vec2(3.0, 0.0)), Align2::CENTER_CENTER, name, theme::SMALL, color);
    }
    cells
}
