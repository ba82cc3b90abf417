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
    axes.paint_y_scale(ui, true);
    picture.paint_across_scale(ui, &axes, true);
    if surface.fired.contains(&false) {
        heat_map::hatch(ui, axes.rect, |at| !surface.fired[surface.column_at(axes.x.fraction(axes.value(at)[0]))]);
    }
    picture.paint_rows(ui, |[across, _], height| Some(axes.rect.lerp_inside([across, 1.0 - height.unwrap_or(0.0)])));
    let point = |(column, value): (usize, &f64)| {
        value.is_finite().then(|| axes.screen(axes.x.at(column as f64 / last), *value))
    };
    if picture.across().is_discrete() {
        paint_levels(ui, &axes, picture);
    } else {
        let points: Vec<Option<Pos2>> = surface.values.iter().enumerate().map(point).collect();
        curves::broken_line(ui.painter(), &points, Stroke::new(2.0, colors.accent));
    }
    picture.paint_region(ui, &axes);
    picture.paint_path(ui, |[across, _]| axes.rect.left_bottom() + vec2(across * axes.rect.width(), -5.0));
    picture.paint_captions(ui, &axes, &picture.caption());
    let (x, value) = (axes.x.clamp(picture.probe.0[slice.across.0]), picture.probe.1);
    ui.painter().vline(axes.screen_x(x), axes.rect.y_range(), (1.0, colors.weak));
    if value.is_finite() {
        heat_map::paint_probe(ui, axes.screen(x, value));
    }
    let pointed = primary_pointer(response).map(|at| picture.across().nearest_value(axes.pointed_x(at)));
    pointed.map(|value| (slice.across.0, value)).into_iter().collect()
}

/// Paints a level line for each value of a yes/no or category input, since nothing lies between two.
fn paint_levels(ui: &Ui, axes: &Axes, picture: &Picture<'_>) {
    for x in (0..picture.across().sets.len()).map(|index| index as f64) {
        let y = picture.surface.values[picture.surface.column_at(axes.x.fraction(x))];
        if y.is_finite() {
            ui.painter().line_segment([axes.screen(x - 0.35, y), axes.screen(x + 0.35, y)], (3.0, colors(ui).accent));
        }
    }
}
