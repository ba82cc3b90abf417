//! A requirement's region on the plot: showing one, and drawing one with the pointer.

use egui::{Color32, Rect, Response, Shape, StrokeKind, Ui};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::{Edit, Interval, System};
use fuzzyforge::internal::proof::Statement;
use fuzzyforge::internal::proof::space::whole_extent;

use super::Picture;
use crate::editor::authoring::requirement::{drawn_extent, proposal};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::Axes;

/// For each input, the stretches of it that lie in a region. Only a category can have several.
pub struct Region(Vec<Vec<Interval>>);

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
            let mut middle = scene.document.probe.shown().to_vec();
            own.sides.iter().for_each(|&(input, [from, to])| middle[input] = from.midpoint(to));
            let requirement = proposal(
                chain,
                quantity,
                own.sides.iter().filter_map(extent).collect(),
                &system.nearest_point(&middle),
            );
            scene.out.edit("Add a requirement", Edit::AddRequirement(requirement));
            scene.out.request(ViewRequest::ShowRequirement { index: system.requirements.len(), is_edited: true });
        }
        if !response.is_pointer_button_down_on() {
            *drawing = None;
        }
    }

    /// The region so far.
    pub fn region(&self, system: &System) -> Region {
        let side = |(index, input)| {
            let own = self.sides.iter().find(|(own, _)| *own == index);
            vec![own.map_or_else(|| whole_extent(input), |&(_, [from, to])| Interval::between(from, to))]
        };
        Region(system.inputs.iter().enumerate().map(side).collect())
    }
}

impl Region {
    pub fn of(statement: &Statement) -> Self {
        let stretches = |(input, &whole): (usize, &Interval)| {
            let skipped = statement.skipped.iter().filter(|(own, _)| *own == input).map(|&(_, value)| value);
            let starts = [whole.lower].into_iter().chain(skipped.clone().map(|value| value + 1.0));
            let each = starts.zip(skipped.map(|value| value - 1.0).chain([whole.upper]));
            each.filter(|(start, end)| start <= end).map(|(start, end)| Interval::new(start, end)).collect()
        };
        Self(statement.region.iter().enumerate().map(stretches).collect())
    }
}

impl Picture<'_> {
    /// Outlines the region on show, if there is one, in two tones that show on any colour. The outline is dashed if an
    /// input that is not plotted lies outside the region, since the plot then shows none of it.
    pub fn paint_region(&self, ui: &Ui, axes: &Axes) {
        let Some(Region(region)) = &self.region else { return };
        let (across, up) = (self.slice.across.0, self.slice.up.map(|(input, _)| input));
        let mut others = (0..region.len()).filter(|&input| input != across && Some(input) != up);
        let is_shown = others.all(|input| region[input].iter().any(|it| it.contains(self.probe.0[input])));
        let ends = |input: usize| {
            let room = if self.system.inputs[input].is_discrete() { 0.5 } else { 0.0 };
            region[input].iter().map(move |it| [it.lower - room, it.upper + room])
        };
        let rows = match up {
            Some(input) => Vec::from_iter(ends(input).map(|row| row.map(|y| axes.screen_y(axes.y.clamp(y))))),
            None => vec![[axes.rect.bottom(), axes.rect.top()]],
        };
        for [left, right] in ends(across).map(|column| column.map(|x| axes.screen_x(axes.x.clamp(x)))) {
            for rect in rows.iter().map(|&[bottom, top]| Rect::from_x_y_ranges(left..=right, top..=bottom)) {
                outline(ui, rect, is_shown);
            }
        }
    }
}

fn outline(ui: &Ui, rect: Rect, is_solid: bool) {
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    if is_solid {
        ui.painter().rect_filled(rect, 0, Color32::from_white_alpha(22));
    }
    for stroke in [(3.5, Color32::from_black_alpha(170)), (1.5, Color32::WHITE)] {
        match is_solid {
            true => drop(ui.painter().rect_stroke(rect, 0, stroke, StrokeKind::Middle)),
            false => ui.painter().extend(Shape::dashed_line(&corners, stroke, 5.0, 5.0)),
        }
    }
}
