//! A requirement's region on the plot: showing one, and drawing one with the pointer.

use egui::{Color32, Rect, Response, StrokeKind, Ui};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::{Edit, Interval, System};
use fuzzyforge::internal::proof::space::whole_extent;

use super::Picture;
use crate::editor::authoring::requirement::{drawn_extent, proposal};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::Axes;

/// A region that the pointer is drawing.
#[derive(Clone)]
pub struct Drawing {
    /// Each plotted input's index, with its value where the pointer was pressed and where it is now.
    sides: Vec<(usize, [f64; 2])>,
}

impl Drawing {
    /// Follows the pointer, which is at these values of the plotted inputs. When it is let go after a drag, the region
    /// becomes a requirement on `quantity`.
    pub fn follow(
        drawing: &mut Option<Self>,
        response: &Response,
        pointed: &[(usize, f64)],
        quantity: Quantity,
        scene: &mut Scene<'_>,
    ) {
        let own = drawing.get_or_insert_with(|| Self { sides: Vec::new() });
        if own.sides.is_empty() {
            own.sides.extend(pointed.iter().map(|&(input, value)| (input, [value; 2])));
        }
        own.sides.iter_mut().zip(pointed).for_each(|((_, [_, to]), &(_, value))| *to = value);
        if response.drag_stopped() && own.sides.iter().any(|(_, [from, to])| from != to) {
            let (chain, system) = (scene.document.chain(), scene.document.system());
            let extent = |&(input, [from, to]): &(usize, [f64; 2])| {
                let input = system.inputs.get(input)?;
                Some((input.name.clone(), drawn_extent(input, from, to)?))
            };
            let requirement = proposal(chain, quantity, own.sides.iter().filter_map(extent).collect());
            scene.out.edit("Add a requirement", Edit::AddRequirement(requirement));
            scene.out.request(ViewRequest::ShowRequirement { index: system.requirements.len(), is_edited: true });
        }
        if !response.is_pointer_button_down_on() {
            *drawing = None;
        }
    }

    /// An interval for each of a system's inputs.
    pub fn region(&self, system: &System) -> Vec<Interval> {
        let side = |(index, input)| {
            let own = self.sides.iter().find(|(own, _)| *own == index);
            own.map_or_else(|| whole_extent(input), |&(_, [from, to])| Interval::between(from, to))
        };
        system.inputs.iter().enumerate().map(side).collect()
    }
}

impl Picture<'_> {
    /// Outlines the region on show, if there is one, in two tones that show on any colour.
    pub fn paint_region(&self, ui: &Ui, axes: &Axes) {
        let Some(region) = &self.region else { return };
        let ends = |input: usize| {
            let room = if self.system.inputs[input].is_discrete() { 0.5 } else { 0.0 };
            [region[input].lower - room, region[input].upper + room]
        };
        let [left, right] = ends(self.slice.across.0).map(|x| axes.screen_x(axes.x.clamp(x)));
        let up = self.slice.up.map(|(input, _)| ends(input).map(|y| axes.screen_y(axes.y.clamp(y))));
        let [bottom, top] = up.unwrap_or([axes.rect.bottom(), axes.rect.top()]);
        let rect = Rect::from_x_y_ranges(left..=right, top..=bottom);
        ui.painter().rect_filled(rect, 0, Color32::from_white_alpha(22));
        ui.painter().rect_stroke(rect, 0, (3.5, Color32::from_black_alpha(170)), StrokeKind::Middle);
        ui.painter().rect_stroke(rect, 0, (1.5, Color32::WHITE), StrokeKind::Middle);
    }
}
