//! Painting membership functions and aggregated curves.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Shape, Stroke, Ui, pos2, vec2};
use fuzzyforge::internal::engine::{Engine, Trace};
use fuzzyforge::internal::model::{Function, Interval, Range, Variable, name};

use super::Axes;
use crate::editor::ui::theme::{self, colors};

/// The screen points of a function. A vertical side has a point at each end.
pub fn points(function: &Function, axes: &Axes) -> Vec<Pos2> {
    trace_curve(axes, function.knots(axes.x), !function.is_straight(), |x| function.degree(x))
}

/// The screen points of any curve that is smooth between `knots`.
pub fn trace_curve(axes: &Axes, knots: Vec<f64>, smooth: bool, height: impl Fn(f64) -> f64) -> Vec<Pos2> {
    let xs = places(axes, knots, smooth).into_iter();
    let mut points: Vec<Pos2> = xs.map(|x| axes.screen(x, height(x).min(axes.y.max))).collect();
    points.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
    points
}

/// The x values at which to sample a curve that is smooth between `knots`.
fn places(axes: &Axes, knots: Vec<f64>, smooth: bool) -> Vec<f64> {
    let beside = axes.per_point() * 1e-4;
    let mut xs: Vec<f64> =
        knots.into_iter().flat_map(|x| [x - beside, x, x + beside]).filter(|&x| axes.x.contains(x)).collect();
    if smooth {
        xs.extend(axes.x.steps((axes.rect.width() / 2.0).max(8.0) as u32));
        xs.sort_by(f64::total_cmp);
    }
    xs
}

/// Fills between a curve and the baseline. Unlike a polygon, this is right for any outline.
pub fn fill(painter: &Painter, points: &[Pos2], baseline: f32, color: Color32) {
    let mut mesh = Mesh::default();
    for pair in points.windows(2).filter(|pair| pair[0].y < baseline || pair[1].y < baseline) {
        add_quad(&mut mesh, [pair[0], pair[1], pos2(pair[1].x, baseline), pos2(pair[0].x, baseline)], color);
    }
    painter.add(mesh);
}

/// Adds a patch of one colour to a mesh. Its four corners are given in order around it.
pub fn add_quad(mesh: &mut Mesh, corners: [Pos2; 4], color: Color32) {
    let first = mesh.vertices.len() as u32;
    for corner in corners {
        mesh.colored_vertex(corner, color);
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

/// Strokes a curve, leaving out the stretches on the baseline, where all sets would pile up.
pub fn stroke(painter: &Painter, points: &[Pos2], baseline: f32, stroke: Stroke) {
    let mut run: Vec<Pos2> = Vec::new();
    let flush = |run: &mut Vec<Pos2>| {
        if run.len() > 1 {
            painter.add(Shape::line(std::mem::take(run), stroke));
        }
    };
    for pair in points.windows(2) {
        let resting = pair.iter().all(|point| point.y >= baseline - 0.05);
        let vertical = pair[1].x - pair[0].x < 0.01;
        if resting || vertical {
            flush(&mut run);
            if !resting {
                painter.line_segment([pair[0], pair[1]], stroke);
            }
        } else {
            run.extend(&pair[usize::from(!run.is_empty())..]);
        }
    }
    flush(&mut run);
}

/// Paints a line through the points, with a gap wherever one is `None`.
pub fn broken_line(painter: &Painter, points: &[Option<Pos2>], stroke: Stroke) {
    for stretch in points.split(Option::is_none).filter(|stretch| stretch.len() > 1) {
        painter.line(stretch.iter().flatten().copied().collect(), stroke);
    }
}

/// Paints one function, filled with `opacity` of its colour.
pub fn paint_function(painter: &Painter, axes: &Axes, function: &Function, line: Stroke, opacity: f32) {
    if let Some(x) = function.as_constant().filter(|&x| function.is_drawable() && axes.x.contains(x)) {
        // A singleton has no area to see it by, so its stem has a head.
        painter.circle_filled(axes.screen(x, function.height), (axes.rect.height() / 20.0).clamp(1.5, 5.5), line.color);
    }
    if function.is_drawable() && function.lower.is_some() {
        let (knots, color) =
            (function.band_knots(axes.x), theme::colors_of(painter.ctx()).faint(line.color, 0.1 + opacity));
        paint_band(painter, axes, knots, !function.has_straight_band(), |x| function.degrees(x), line, color);
        if let Some(lower) = function.lower.as_ref().filter(|_| function.is_interval_of_values()) {
            paint_function(painter, axes, lower, line, opacity);
        }
    } else if function.is_drawable() {
        let points = points(function, axes);
        if opacity > 0.0 {
            fill(painter, &points, axes.rect.bottom(), theme::colors_of(painter.ctx()).faint(line.color, opacity));
        }
        stroke(painter, &points, axes.rect.bottom(), line);
    }
}

/// Paints two curves that are smooth between `knots`, and fills what lies between them.
fn paint_band(
    painter: &Painter,
    axes: &Axes,
    knots: Vec<f64>,
    smooth: bool,
    heights: impl Fn(f64) -> Interval,
    line: Stroke,
    color: Color32,
) {
    let (mut mesh, mut curves) = (Mesh::default(), [Vec::new(), Vec::new()]);
    for (index, x) in (0..).zip(places(axes, knots, smooth)) {
        let Interval { lower, upper } = heights(x);
        for (curve, height) in curves.iter_mut().zip([lower, upper]) {
            curve.push(axes.screen(x, height.min(axes.y.max)));
            mesh.colored_vertex(curve[curve.len() - 1], color);
        }
        mesh.indices.extend([0, 1, 2, 1, 2, 3].into_iter().filter(|_| index > 0).map(|corner| 2 * index + corner - 2));
    }
    painter.add(mesh);
    for (mut curve, width) in curves.into_iter().zip([0.7 * line.width, line.width]) {
        curve.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
        stroke(painter, &curve, axes.rect.bottom(), Stroke { width, ..line });
    }
}

/// Marks the interval that a type-2 result is the middle of.
pub fn paint_interval(ui: &Ui, axes: &Axes, interval: Interval) {
    let (accent, [left, right]) =
        (colors(ui).accent, [interval.lower, interval.upper].map(|x| axes.screen_x(axes.x.clamp(x))));
    if left < right {
        ui.painter().rect_filled(axes.rect.with_min_x(left).with_max_x(right), 0, accent.gamma_multiply(0.12));
        ui.painter().hline(left..=right, axes.rect.bottom(), Stroke::new(3.0, accent));
    }
}

/// Paints all of a variable's sets, small. `strength` fades them behind something else.
pub fn paint_sets(ui: &Ui, axes: &Axes, variable: &Variable, strength: f32) {
    let colors = colors(ui);
    ui.painter().hline(axes.rect.x_range(), axes.rect.bottom(), Stroke::new(1.0, colors.hover));
    // More curves than pixels show nothing more.
    let stride = (variable.sets.len() as f32 * 3.0 / axes.rect.width()).ceil().max(1.0) as usize;
    let width = if axes.rect.height() < 24.0 { 1.0 } else { 1.4 };
    for (index, set) in variable.sets.iter().enumerate().step_by(stride) {
        let line = Stroke::new(width, colors.faint(colors.set(variable, index), strength));
        // Nothing lies between the values of a yes/no or category input, so each is a stem.
        let stem = variable.is_discrete().then(|| Function::constant(index as f64));
        paint_function(ui.painter(), axes, stem.as_ref().unwrap_or(&set.function), line, 0.14);
    }
}

/// Paints a variable's sets small, or words if they are all formulas and have no curve.
pub fn paint_thumbnail(ui: &Ui, axes: &Axes, variable: &Variable) {
    paint_sets(ui, axes, variable, 1.0);
    if !variable.sets.is_empty() && variable.sets.iter().all(|set| !set.function.has_curve()) {
        let words = if axes.rect.width() > 100.0 { name::count(variable.sets.len(), "formula") } else { "f(x)".into() };
        ui.painter().text(axes.rect.center_top(), Align2::CENTER_TOP, words, theme::TINY, colors(ui).weak);
    }
}

/// Paints what the rules conclude for an output: the aggregated curve, or a stem for each value.
pub fn paint_conclusion(ui: &Ui, axes: &Axes, output: (usize, &Variable), engine: &Engine, trace: &Trace) {
    let (colors, painter, (index, variable)) = (colors(ui), ui.painter(), output);
    trace.outputs[index].interval.into_iter().for_each(|interval| paint_interval(ui, axes, interval));
    if let Some(stems) = engine.weighted_values(trace, index) {
        for (set, value, strength) in stems.into_iter().filter(|stem| !stem.1.is_nan()) {
            let [foot, top] = [0.0, strength.min(1.0)].map(|y| axes.screen(axes.x.clamp(value), y));
            if axes.x.contains(value) {
                // Wider than a singleton's own stem, and capped like the aggregated curve.
                let half = vec2((axes.rect.width() / 70.0).clamp(2.0, 5.0), 0.0);
                painter.line_segment([foot, top], Stroke::new(2.0 * half.x, colors.set(variable, set)));
                painter.line_segment([top - half * 1.4, top + half * 1.4], Stroke::new(2.0, colors.strong));
            } else {
                // A value beyond the axis is dashed at its end, and points the way.
                painter.extend(Shape::dashed_line(&[foot, top], (1.5, colors.set(variable, set)), 3.0, 3.0));
                let out = vec2(if value < axes.x.min { -4.0 } else { 4.0 }, 0.0);
                let head = vec![top + out, top - out + out.rot90(), top - out - out.rot90()];
                painter.add(Shape::convex_polygon(head, colors.set(variable, set), Stroke::NONE));
            }
        }
        return;
    }
    let shown = Range::new(axes.x.min.max(variable.range.min), axes.x.max.min(variable.range.max));
    if !shown.is_sound() || !trace.outputs[index].any_rule_fired() {
        return;
    }
    let rect = axes.rect.with_min_x(axes.screen_x(shown.min)).with_max_x(axes.screen_x(shown.max));
    let knots =
        variable.sets.iter().filter(|set| set.function.is_drawable()).flat_map(|set| set.function.band_knots(shown));
    let mut knots: Vec<f64> = knots.collect();
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    let axes = &Axes { rect, x: shown, y: axes.y };
    if engine.lower_aggregated(trace, index, shown.min).is_some() {
        let lower = |x| engine.lower_aggregated(trace, index, x).unwrap_or_default();
        let heights = |x| Interval { lower: lower(x), upper: engine.aggregated(trace, index, x) };
        return paint_band(
            painter,
            axes,
            knots,
            true,
            heights,
            Stroke::new(1.5, colors.strong),
            colors.strong.gamma_multiply(0.25),
        );
    }
    let points = trace_curve(axes, knots, true, |x| engine.aggregated(trace, index, x));
    fill(painter, &points, rect.bottom(), colors.strong.gamma_multiply(0.2));
    stroke(painter, &points, rect.bottom(), Stroke::new(1.5, colors.strong));
}

/// Paints a line at `x`, with a pointer on the axis.
pub fn paint_marker(painter: &Painter, axes: &Axes, x: f64, color: Color32) {
    if x.is_nan() {
        return;
    }
    let foot = axes.screen(axes.x.clamp(x), 0.0);
    if axes.x.contains(x) {
        painter.vline(foot.x, axes.rect.y_range(), Stroke::new(1.3, color));
    }
    painter.add(Shape::convex_polygon(vec![foot, foot + vec2(4.0, 6.0), foot + vec2(-4.0, 6.0)], color, Stroke::NONE));
}

/// Paints a dot where each of an input's sets has its degree at `x`.
pub fn paint_degrees(ui: &Ui, axes: &Axes, variable: &Variable, x: f64, radius: f32) {
    for (index, set) in variable.sets.iter().enumerate() {
        let degrees = set.function.degrees(x);
        if degrees.upper > 0.004 && axes.x.contains(x) && set.function.is_drawable() {
            for degree in set.function.lower.iter().map(|_| degrees.lower).chain([degrees.upper]) {
                ui.painter().circle(
                    axes.screen(x, degree),
                    radius,
                    colors(ui).set(variable, index),
                    (1.0, colors(ui).card),
                );
            }
        }
    }
}
