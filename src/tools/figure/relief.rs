//! An output against two inputs, as a landscape seen from above the corner where both are least.

use super::axes::{AXIS, LABEL_GAP, TICK, UprightAxis};
use super::canvas::{Anchor, COLUMN, Canvas, GRID, INK, LINE, MARGIN, Pen, Point, SMALL, TITLE, WHITE};
use super::font;
use super::legend::{self, Sample};
use super::palette::viridis;
use super::scale::{self, Scale};
use super::surface::Sampled;
use crate::runtime::model::{Variable, math};

const HEIGHT: f64 = 84.0;
/// How far each edge of the floor climbs from the near corner: that of the first input, and of the second.
const CLIMBS: [f64; 2] = [36.0, 44.0];
/// The first input's share of the floor's width.
const RIGHT_SHARE: f64 = 0.55;

/// The box that holds the surface. Each of its three coordinates runs from 0 to 1.
struct Space {
    near: Point,
    /// How far to the side the far end of each input lies.
    reaches: [f64; 2],
}

impl Space {
    fn at(&self, first: f64, second: f64, height: f64) -> Point {
        let [x, y] = self.near;
        [
            x + first * self.reaches[0] + second * self.reaches[1],
            y - first * CLIMBS[0] - second * CLIMBS[1] - height * HEIGHT,
        ]
    }

    /// The point of the floor's near edge that lies `fraction` along the input at `axis`.
    fn on_edge(&self, axis: usize, fraction: f64) -> Point {
        if axis == 0 { self.at(fraction, 0.0, 0.0) } else { self.at(0.0, fraction, 0.0) }
    }
}

/// Draws the surface, and returns the bottom of the drawing.
pub fn draw(canvas: &mut Canvas, sampled: &Sampled<'_>, second: &Variable) -> f64 {
    let surface = &sampled.surface;
    let upright = UprightAxis::new(scale::around(surface.values.iter().copied()), &sampled.quantity, HEIGHT);
    // The labels of a sloping edge are one below another as well as side by side, so half the length is enough.
    let scales =
        [(sampled.across, CLIMBS[0]), (second, CLIMBS[1])].map(|(input, climb)| Scale::upright(input, 2.1 * climb));
    let left = MARGIN + upright.width().max(scales[1].label_width() + LABEL_GAP + 2.0 * LINE);
    let width = COLUMN - MARGIN - scales[0].label_width() - LABEL_GAP - LINE - left;
    let reaches = [width * RIGHT_SHARE, -width * (1.0 - RIGHT_SHARE)];
    let space = Space { near: [left - reaches[1], MARGIN + HEIGHT + CLIMBS[0] + CLIMBS[1]], reaches };

    walls(canvas, &space, &scales, &upright);
    let (side, mut has_gaps) = (surface.columns, false);
    for (row, column) in (0..side - 1).rev().flat_map(|row| (0..side - 1).rev().map(move |column| (row, column))) {
        let corners = [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)];
        let points = corners.map(|(column, row)| row * side + column);
        if points.iter().all(|&point| surface.values[point].is_finite()) && !surface.is_on_seam(points[0], 0) {
            let heights = points.map(|point| upright.scale.fraction(surface.values[point]));
            let along = |index: usize| index as f64 / (side - 1) as f64;
            let outline = [0, 1, 2, 3].map(|at| space.at(along(corners[at].0), along(corners[at].1), heights[at]));
            let has_fired = points.iter().all(|&point| surface.fired[point]);
            has_gaps |= !has_fired;
            let color = if has_fired { viridis(heights.iter().sum::<f64>() / 4.0) } else { WHITE };
            canvas.region(&[outline], color, Pen::solid(INK, 0.15));
        }
    }
    let feet = [(0, sampled.across), (1, second)].map(|(axis, input)| edge(canvas, &space, axis, &scales[axis], input));
    let entries = Vec::from_iter(has_gaps.then(|| (Sample::Area(WHITE), "No rule fires".to_owned())));
    legend::draw(canvas, [MARGIN, COLUMN - MARGIN], feet[0].max(feet[1]), &entries)
}

/// Draws the grids of the floor and the two far walls, and the upright axis.
fn walls(canvas: &mut Canvas, space: &Space, scales: &[Scale; 2], upright: &UprightAxis) {
    let pen = Pen::solid(GRID, 0.5);
    let fractions = |scale: &Scale| Vec::from_iter(scale.ticks.iter().map(|tick| scale.fraction(tick.0)).chain([1.0]));
    for at in fractions(&scales[0]) {
        canvas.line(&[space.at(at, 0.0, 0.0), space.at(at, 1.0, 0.0), space.at(at, 1.0, 1.0)], pen);
    }
    for at in fractions(&scales[1]).into_iter().chain([0.0]) {
        canvas.line(&[space.at(0.0, at, 0.0), space.at(1.0, at, 0.0), space.at(1.0, at, 1.0)], pen);
    }
    for at in fractions(&upright.scale) {
        canvas.line(&[space.at(0.0, 1.0, at), space.at(1.0, 1.0, at), space.at(1.0, 0.0, at)], pen);
    }
    let top = space.at(0.0, 1.0, 1.0);
    canvas.line(&[top, space.at(0.0, 1.0, 0.0), space.near, space.at(1.0, 0.0, 0.0)], AXIS);
    for (value, label) in &upright.scale.ticks {
        let [x, y] = space.at(0.0, 1.0, upright.scale.fraction(*value));
        canvas.line(&[[x - TICK, y], [x, y]], AXIS);
        canvas.text([x - LABEL_GAP, y], Anchor::End, SMALL, INK, label);
    }
    upright.write_title(canvas, top[0] - upright.width(), top[1]);
}

/// Draws the ticks and the title of one near edge of the floor, and returns their bottom.
fn edge(canvas: &mut Canvas, space: &Space, axis: usize, scale: &Scale, input: &Variable) -> f64 {
    let (outward, anchor) = if axis == 0 { (1.0, Anchor::Start) } else { (-1.0, Anchor::End) };
    for (value, label) in &scale.ticks {
        let [x, y] = space.on_edge(axis, scale.fraction(*value));
        canvas.line(&[[x, y], [x + outward * TICK, y + TICK * 0.7]], AXIS);
        canvas.text([x + outward * TICK, y + 7.0], anchor, SMALL, INK, label);
    }
    let (reach, [x, y]) = (space.reaches[axis], space.on_edge(axis, 0.5));
    let slope = -CLIMBS[axis] / reach;
    let mut below = y + 18.0 + (scale.label_width() + TICK + 4.0) * slope.abs();
    for line in font::wrapped(&input.caption(), TITLE, reach.abs(), 2) {
        canvas.turned_text(
            [x + outward * 4.0, below],
            math::atan(slope).to_degrees(),
            Anchor::Middle,
            (TITLE, INK),
            &line,
        );
        below += 1.15 * LINE;
    }
    let overhang = font::width(&input.caption(), TITLE).min(reach.abs()) / 2.0 * math::sin(math::atan(slope)).abs();
    (below - LINE / 2.0 + overhang).max(space.near[1] + 12.0)
}
