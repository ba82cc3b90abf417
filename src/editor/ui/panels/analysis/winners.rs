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
    // Where the winners are compared, those that have stayed are only a faint ground for those that have changed.
    let color = |point: usize| match (surface.replaced.get(point), surface.winners[point]) {
        (Some(None), _) => colors(ui).card.lerp_to_gamma(map::winner_color(ui, surface, point), 0.22),
        (Some(Some(_)), winner) => winner.map_or(colors(ui).weak, |winner| colors(ui).series(winner)),
        (None, _) => map::winner_color(ui, surface, point),
    };
    map::paint(ui, rect, surface, color);
    if surface.fired.contains(&false) {
        heat_map::hatch(ui, rect, |at| !surface.fired[map::point_at(rect, surface, at)]);
    }
    picture.paint_across_scale(ui, &axes, false);
    picture.paint_upward_scale(ui, &axes);
    heat_map::dots(ui, picture, &axes);
    map::name_regions(ui, rect, surface, decision);
    let taken = picture.paint_captions(ui, &axes, &slice.up.map_or(String::new(), |up| system.inputs[up.0].caption()));
    let key =
        if surface.replaced.is_empty() { "stronger where it wins by more" } else { "bright where the winner changed" };
    picture.paint_title(ui, response.rect.with_min_x(taken.right()), &format!("{}: {key}", decision.name));
    if slice.up.is_none() {
        ui.painter().vline(
            axes.screen_x(axes.x.clamp(picture.probe.0[slice.across.0])),
            rect.y_range(),
            (1.5, colors(ui).strong),
        );
    }
    heat_map::interact(ui, response, picture, &axes, |point| match surface.winners[point] {
        winner if let Some(Some(old)) = surface.replaced.get(point) => {
            format!("{}, in place of {old}", winner.map_or("nothing", |winner| &decision.contenders[winner].label))
        }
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
