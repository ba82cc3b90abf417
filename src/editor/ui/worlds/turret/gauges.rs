//! The heat and authorization gauges, in the arena's bottom corners.

use egui::{Align2, Color32, Rect, Ui, pos2, vec2};
use fuzzyforge::internal::model::number;
use fuzzyforge::internal::sim::worlds::turret::Turret;

use crate::editor::ui::theme::{self, colors};

pub fn paint(ui: &Ui, arena: Rect, turret: &Turret, gate: f64) {
    let (colors, gun) = (colors(ui), &turret.gun);
    let inner = arena.shrink2(vec2(10.0, 7.0));
    let (caption, color) = if gun.jammed { ("Jammed", colors.error) } else { ("Heat", colors.series(5)) };
    let unjam = gun.jammed.then_some((turret.params.unjam_heat, ""));
    gauge(ui, inner, Align2::LEFT_BOTTOM, caption, Some(gun.heat), color, unjam);
    let color = if turret.authorization > gate { colors.good } else { colors.weak };
    let caption = if arena.width() > 280.0 { "Authorization" } else { "Auth." };
    // Fire control is not asked without a target.
    let authorization = turret.target.map(|_| turret.authorization);
    gauge(ui, inner, Align2::RIGHT_BOTTOM, caption, authorization, color, Some((gate, "gate")));
}

fn gauge(
    ui: &Ui,
    inner: Rect,
    corner: Align2,
    caption: &str,
    value: Option<f64>,
    color: Color32,
    mark: Option<(f64, &str)>,
) {
    let (colors, painter, foot) = (colors(ui), ui.painter(), corner.pos_in_rect(&inner));
    painter.text(foot, corner, caption, theme::TINY, colors.weak);
    let reading = value.map_or("–".into(), |value| number::fixed(value, 2));
    painter.text(foot - vec2(0.0, 13.0), corner, reading, theme::SMALL_NUMBER, colors.text);
    let tube = corner.anchor_size(foot - vec2(0.0, 31.0), vec2(7.0, (inner.height() * 0.36).min(140.0)));
    let level = |value: f64| tube.bottom() - tube.height() * value.clamp(0.0, 1.0) as f32;
    painter.rect_filled(tube, 2, colors.control);
    painter.rect_filled(tube.with_min_y(level(value.unwrap_or(0.0))), 2, color);
    if let Some((at, label)) = mark {
        painter.hline(tube.expand(3.0).x_range(), level(at), (1.5, colors.strong));
        painter.text(pos2(tube.left() - 5.0, level(at)), Align2::RIGHT_CENTER, label, theme::TINY, colors.weak);
    }
}
