//! What a tuning moved and by how much, to read before applying it.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::{Range, number};

use crate::editor::session::tuning::movement::{Movement, Size};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};

const HEIGHT: f32 = 20.0;

pub fn show(ui: &mut Ui, movements: &[Movement]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let largest = movements.iter().filter_map(|movement| movement.share()).map(f64::abs).fold(0.0, f64::max);
    ScrollArea::vertical().id_salt("moved").auto_shrink(false).min_scrolled_height(HEIGHT).show_rows(
        ui,
        HEIGHT,
        movements.len(),
        |ui, shown| movements[shown].iter().for_each(|movement| row(ui, movement, largest)),
    );
}

/// Draws one movement's row. `largest` is the share that fills half of its bar.
fn row(ui: &mut Ui, movement: &Movement, largest: f64) {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 6.0, HEIGHT), Sense::hover());
    let Movement { what, from, to, .. } = movement;
    let (figures, size, meaning) = match movement.size() {
        Size::Share(share) => {
            let [from, to] = [from, to].map(|value| Range::new(0.0, (to - from) / share).format(*value));
            let percent = format!("{}{}%", if share > 0.0 { "+" } else { "−" }, number::fixed(share.abs() * 100.0, 1));
            (format!("{from} → {to}"), percent.clone(), format!(", by {percent} of its range"))
        }
        size => {
            let factor = if let Size::Factor(factor) = size { Some(number::significant(factor, 3)) } else { None };
            let factor = factor.map(|factor| format!("×{}", number::brief(factor))).unwrap_or_default();
            (format!("{} → {}", number::brief(*from), number::brief(*to)), factor, String::new())
        }
    };

    let painter = ui.painter();
    painter.text(rect.right_center(), Align2::RIGHT_CENTER, &size, theme::SMALL_NUMBER, colors.text);
    // In a narrow list the names need the bar's room.
    let (has_bar, middle) = (rect.width() > 420.0, pos2(rect.right() - 72.0, rect.center().y));
    if let Some(share) = movement.share().filter(|_| has_bar) {
        let length = (share / largest) as f32 * 20.0;
        painter.rect_filled(Rect::from_two_pos(middle - vec2(0.0, 3.0), middle + vec2(length, 3.0)), 1, colors.accent);
        painter.vline(middle.x, rect.shrink(4.0).y_range(), (1.0, colors.weak));
    }
    let end = middle + vec2(if has_bar { -28.0 } else { 24.0 }, 0.0);
    let left = painter.text(end, Align2::RIGHT_CENTER, &figures, theme::SMALL_NUMBER, colors.weak).left();
    layout::text_in(painter, rect.with_max_x(left - 6.0), Align2::LEFT_CENTER, what, theme::SMALL, colors.text);
    let words = format!("{what} moved from {} to {}{meaning}", number::short(*from), number::short(*to));
    response.named(Role::Label, &words).on_hover_text(&words);
}
