//! The right end of a row: how strongly its rule fires, or why it does not.

use egui::{Align2, Color32, Rect, Ui, vec2};
use fuzzyforge::internal::model::number;

use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, layout};

/// The room that [`firing`] takes.
pub const FIRING_WIDTH: f32 = 84.0;

/// A share as a percentage. Only a rule that never fires has 0%.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.01 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// Shows how often the game fires a rule, to the left of `status`.
pub fn firing(ui: &Ui, status: Rect, share: f64) {
    let (colors, right) = (colors(ui), status.left_center() - vec2(8.0, 0.0));
    let color = if share > 0.0 { colors.weak } else { colors.warning };
    ui.painter().text(right, Align2::RIGHT_CENTER, format!("{} in game", percent(share)), theme::SMALL, color);
}

/// Says that a rule is faulty, or else that it is off.
pub fn left_out(ui: &Ui, rect: Rect, is_faulty: bool) {
    let (word, color) = if is_faulty { ("Faulty", colors(ui).error) } else { ("Off", colors(ui).weak) };
    let text = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, word, theme::SMALL, color);
    if is_faulty {
        Icon::Error.paint(ui.painter(), text.left_center() - vec2(10.0, 0.0), color);
    }
}

/// Paints a strength as a number, and with a `bar` of this colour in the rest of `rect`.
pub fn strength(ui: &Ui, rect: Rect, strength: f64, bar: Option<Color32>) {
    let ink = if strength > 0.0 { colors(ui).strong } else { colors(ui).weak };
    let text = ui.painter().text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        number::fixed(strength, 2),
        theme::SMALL_NUMBER,
        ink,
    );
    let rail = rect.with_max_x(text.left() - 6.0).shrink2(vec2(0.0, (rect.height() - 6.0) / 2.0));
    bar.into_iter().for_each(|color| layout::bar(ui, rail, strength, color));
}
