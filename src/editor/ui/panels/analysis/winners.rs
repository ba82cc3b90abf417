//! Who wins a decision where, against one or two inputs.

use egui::{Response, Ui};
use fuzzyforge::internal::engine::Decision;
use fuzzyforge::internal::model::number;

use super::{Picture, heat_map};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::map;

/// Draws the map of winners, and returns the inputs that the pointer moved.
pub fn show(ui: &Ui, response: &Response, picture: &Picture<'_>, decision: &Decision) -> Vec<(usize, f64)> {
    let Picture { system, slice, surface, .. } = picture;
    let axes = picture.map_axes(ui, response.rect, 22.0);
    let rect = axes.rect;
    map::paint(ui, rect, surface, |point| map::winner_color(ui, surface, point));
    if surface.fired.contains(&false) {
        heat_map::hatch(ui, rect, |at| !surface.fired[map::point_at(rect, surface, at)]);
    }
    picture.paint_across_scale(ui, &axes, false);
    picture.paint_upward_scale(ui, &axes);
    heat_map::dots(ui, picture, &axes);
    map::name_regions(ui, rect, surface, decision);
    let taken = picture.paint_captions(ui, &axes, &slice.up.map_or(String::new(), |up| system.inputs[up.0].caption()));
    picture.paint_title(
        ui,
        response.rect.with_min_x(taken.right()),
        &format!("{}: stronger where it wins by more", decision.name),
    );
    if slice.up.is_none() {
        ui.painter().vline(
            axes.screen_x(axes.x.clamp(picture.probe.0[slice.across.0])),
            rect.y_range(),
            (1.5, colors(ui).strong),
        );
    }
    heat_map::interact(ui, response, picture, &axes, |point| match surface.winners[point] {
        Some(winner) => {
            let contender = &decision.contenders[winner];
            let margin = surface.values[point] * system.outputs[contender.output].range.or_drawable().span();
            let lead = if margin.is_finite() {
                format!(", by {}", number::short(number::significant(margin, 2)))
            } else {
                String::new()
            };
            format!("{}{lead}", contender.label)
        }
        None => "no rule fires".into(),
    })
}
