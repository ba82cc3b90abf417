//! An output against two inputs, as a shaded surface that can be turned.
//!
//! The surface fills a unit cube. Its patches are painted from back to front, which is all the
//! hiding that a height field needs.

use std::f32::consts::FRAC_PI_2;

use egui::{Align2, Color32, Mesh, Pos2, Rect, Response, Ui, vec2};
use fuzzyforge::internal::model::{Range, number};

use super::{Picture, heat_map};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{arrow_steps, curves, layout};

/// How tall the cube is drawn, against its sides.
const HEIGHT: f32 = 0.62;
/// The most values of a category that are named along an edge.
const MAX_NAMES: usize = 5;

#[derive(Clone, Copy)]
pub struct Camera {
    yaw: f32,
    pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: -0.6, pitch: 0.5 }
    }
}

struct Projection {
    /// The sine and cosine of the yaw, and of the pitch.
    turn: (f32, f32),
    tilt: (f32, f32),
    centre: Pos2,
    scale: f32,
}

impl Projection {
    fn new(camera: Camera, rect: Rect) -> Self {
        let (turn, tilt) = (camera.yaw.sin_cos(), camera.pitch.sin_cos());
        let tallest = 1.42 * tilt.0 + HEIGHT * tilt.1;
        Self { turn, tilt, centre: rect.center(), scale: (rect.width() / 1.42).min(rect.height() / tallest) }
    }

    /// How far away a point of the floor is.
    fn depth(&self, [x, y]: [f32; 2]) -> f32 {
        (x - 0.5) * self.turn.0 + (y - 0.5) * self.turn.1
    }

    fn screen(&self, [x, y]: [f32; 2], z: f32) -> Pos2 {
        let across = (x - 0.5) * self.turn.1 - (y - 0.5) * self.turn.0;
        self.centre + vec2(across, -self.depth([x, y]) * self.tilt.0 - (z - 0.5) * HEIGHT * self.tilt.1) * self.scale
    }
}

/// Draws the shaded surface, and returns the inputs that a click moved.
pub fn show(ui: &Ui, response: &Response, picture: &Picture<'_>, camera: &mut Camera) -> Vec<(usize, f64)> {
    let Picture { slice, surface, palette, .. } = picture;
    let Some(up) = slice.up else { return Vec::new() };
    let (colors, card) = (colors(ui), response.rect);
    let turn = response.drag_delta() * 0.01 + vec2(arrow_steps(ui, response) as f32 * 0.1, 0.0);
    *camera = Camera { yaw: camera.yaw + turn.x, pitch: (camera.pitch + turn.y).clamp(0.05, FRAC_PI_2) };
    let view = Projection::new(*camera, Rect::from_min_max(card.min + vec2(44.0, 12.0), card.max - vec2(90.0, 22.0)));

    let side = surface.columns;
    let floor = |index: usize| [index % side, index / side].map(|along| along as f32 / (side - 1) as f32);
    let height =
        |value: f64| if value.is_finite() { palette.range.fraction(value).clamp(0.0, 1.0) as f32 } else { 0.0 };
    let heights: Vec<f32> = surface.values.iter().map(|&value| height(value)).collect();
    let points: Vec<Pos2> = heights.iter().enumerate().map(|(index, &z)| view.screen(floor(index), z)).collect();

    frame(ui, &view);
    let mut mesh = Mesh::default();
    let from_the_back = |sign: f32| (0..side - 1).map(move |step| if sign > 0.0 { side - 2 - step } else { step });
    for corner in
        from_the_back(view.turn.1).flat_map(|row| from_the_back(view.turn.0).map(move |column| row * side + column))
    {
        if surface.is_on_seam(corner, 0) {
            continue;
        }
        let patch = [corner, corner + 1, corner + side + 1, corner + side];
        let [a, b, c, d] = patch.map(|index| heights[index] * HEIGHT * (side - 1) as f32);
        let slope = vec2(b + c - a - d, c + d - a - b) / 2.0;
        // The light stays over the viewer's left shoulder as the surface turns.
        let toward_light = vec2(-0.5 * view.turn.1 - 0.4 * view.turn.0, 0.5 * view.turn.0 - 0.4 * view.turn.1);
        let lit = ((0.77 - slope.dot(toward_light)) / (1.0 + slope.length_sq()).sqrt()).max(0.0);
        let stripe = (corner % side + corner / side) * 28 / side % 2 == 0;
        let color = match patch.iter().all(|&index| surface.fired[index]) {
            true => palette.color(patch.iter().map(|&index| surface.values[index]).sum::<f64>() / 4.0),
            false => {
                if stripe {
                    colors.warning
                } else {
                    colors.control
                }
            }
        };
        let color = Color32::BLACK.lerp_to_gamma(color, (0.5 + 0.6 * lit).min(1.0));
        curves::add_quad(&mut mesh, patch.map(|index| points[index]), color);
    }
    ui.painter().add(mesh);
    picture.paint_rows(ui, |at, height| Some(view.screen(at, height?)));
    labels(ui, &view, picture, [slice.across, up]);
    palette.paint_bar(
        ui,
        Rect::from_min_max(card.right_top() + vec2(-52.0, 26.0), card.right_bottom() - vec2(42.0, 38.0)),
    );
    picture.paint_title(ui, card, &picture.caption());
    picture.paint_path(ui, |at| {
        // The height between the four points around it.
        let [x, y] = at.map(|along| (along * (side - 1) as f32).min(side as f32 - 1.001));
        let on_row =
            |row: usize| egui::lerp(heights[row * side + x as usize]..=heights[row * side + x as usize + 1], x.fract());
        view.screen(at, egui::lerp(on_row(y as usize)..=on_row(y as usize + 1), y.fract()))
    });
    let under = [slice.across, up].map(|(input, range)| range.fraction(range.clamp(picture.probe.0[input])) as f32);
    heat_map::paint_probe(ui, view.screen(under, height(picture.probe.1)));

    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return Vec::new() };
    let near = (0..points.len()).filter(|&index| points[index].distance(pointer) < 3.0 + view.scale / side as f32);
    let Some(index) = near.min_by(|&a, &b| view.depth(floor(a)).total_cmp(&view.depth(floor(b)))) else {
        return Vec::new();
    };
    [slice.across, up]
        .into_iter()
        .zip(floor(index))
        .map(|((input, range), along)| {
            (input, picture.system.inputs[input].nearest_value(range.round(range.at(along.into()))))
        })
        .collect()
}

/// The floor, and the two walls that stand behind the surface.
fn frame(ui: &Ui, view: &Projection) {
    let (far_x, far_y) = (f32::from(view.turn.0 > 0.0), f32::from(view.turn.1 > 0.0));
    let line = |from: Pos2, to: Pos2| ui.painter().line_segment([from, to], (1.0, colors(ui).hover));
    for step in [0.0, 0.25, 0.5, 0.75, 1.0] {
        line(view.screen([step, 0.0], 0.0), view.screen([step, 1.0], 0.0));
        line(view.screen([0.0, step], 0.0), view.screen([1.0, step], 0.0));
        line(view.screen([0.0, far_y], step), view.screen([1.0, far_y], step));
        line(view.screen([far_x, 0.0], step), view.screen([far_x, 1.0], step));
    }
}

/// Each input's name, and its ends or the names of its values, along the near edge of the floor.
fn labels(ui: &Ui, view: &Projection, picture: &Picture<'_>, axes: [(usize, Range); 2]) {
    let colors = colors(ui);
    for (axis, (input, range)) in axes.into_iter().enumerate() {
        let is_far = [view.turn.1, view.turn.0][axis] < 0.0;
        let outside = |by: f32| if is_far { 1.0 + by } else { -by };
        let at =
            |along: f32, by: f32| view.screen(if axis == 0 { [along, outside(by)] } else { [outside(by), along] }, 0.0);
        let anchor = if at(0.5, 0.1).x < at(0.5, 0.0).x { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
        let input = &picture.system.inputs[input];
        let write = |at, text: &str, color| {
            layout::text(ui.painter(), at, anchor, text, theme::TINY, color, layout::NAME_WIDTH)
        };
        if input.is_discrete() {
            write(
                at(0.5, 0.02) + vec2(if anchor == Align2::RIGHT_TOP { -30.0 } else { 30.0 }, 15.0),
                input.title(),
                colors.text,
            );
            for (index, set) in input.sets.iter().enumerate().step_by(input.sets.len().div_ceil(MAX_NAMES).max(1)) {
                write(at(range.fraction(index as f64) as f32, 0.02), set.title(), colors.weak);
            }
        } else {
            write(at(0.5, 0.05), &input.caption(), colors.text);
            for (along, value) in [(0.04, range.min), (0.96, range.max)] {
                write(at(along, 0.02), &number::short(value), colors.weak);
            }
        }
    }
}
