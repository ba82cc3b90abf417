//! An output against one input.

use egui::{Pos2, Rect, Response, Stroke, Ui, vec2};

use super::{Picture, heat_map};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Axes, curves, primary_pointer};

/// Draws the curve, and returns the input if the pointer moved it.
pub fn show(ui: &Ui, response: &Response, picture: &Picture<'_>) -> Vec<(usize, f64)> {
    let Picture { slice, surface, palette, .. } = picture;
    let (colors, card) = (colors(ui), response.rect);
    let axes = Axes {
        rect: Rect::from_min_max(card.min + vec2(44.0, 26.0), card.max - vec2(22.0, 38.0)),
        x: slice.across.1,
        y: palette.range,
    };
    let last = (surface.columns - 1) as f64;
    axes.paint_scales(ui, true);
    if surface.fired.contains(&false) {
        heat_map::hatch(ui, axes.rect, |at| {
            !surface.fired[(axes.x.fraction(axes.value(at)[0]).clamp(0.0, 1.0) * last).round() as usize]
        });
    }
    picture.paint_rows(ui, |[across, _], height| Some(axes.rect.lerp_inside([across, 1.0 - height.unwrap_or(0.0)])));
    let point = |(column, value): (usize, &f64)| {
        value.is_finite().then(|| axes.screen(axes.x.at(column as f64 / last), *value))
    };
    let points: Vec<Option<Pos2>> = surface.values.iter().enumerate().map(point).collect();
    curves::broken_line(ui.painter(), &points, Stroke::new(2.0, colors.accent));
    picture.paint_path(ui, |[across, _]| axes.rect.left_bottom() + vec2(across * axes.rect.width(), -5.0));
    picture.paint_captions(ui, &axes, &picture.caption());
    let (x, value) = (axes.x.clamp(picture.probe.0[slice.across.0]), picture.probe.1);
    ui.painter().vline(axes.screen_x(x), axes.rect.y_range(), (1.0, colors.weak));
    if value.is_finite() {
        heat_map::paint_probe(ui, axes.screen(x, value));
    }
    primary_pointer(response).map(|at| (slice.across.0, axes.pointed_x(at))).into_iter().collect()
}
