//! The points by which a shape is dragged. No drag makes a sound shape unsound.

use fuzzyforge::internal::model::shape::{Curve, Role};
use fuzzyforge::internal::model::{Bound, Function, Range, Shape, number};

/// A point on a curve that stands for one parameter, or for one point of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    /// The curve that the handle is on.
    pub bound: Bound,
    /// The index of the parameter or point.
    pub index: usize,
    /// The handle's place on the variable's axis.
    pub x: f64,
    /// The degree at which the handle is drawn.
    pub y: f64,
    /// Whether dragging sideways does anything.
    pub slides: bool,
    /// Whether dragging up and down does anything.
    pub lifts: bool,
}

/// An imported lower curve can have thousands of points, whose handles would hide it.
const MAX_LOWER_HANDLES: usize = 24;
/// A handle that would cross the upper curve is taken back toward its start in so many steps.
const STEPS_BACK: u32 = 64;
/// A slope's handle lies this many times one over the slope from the centre, at a degree of 0.88.
const SLOPE_REACH: f64 = 2.0;
/// A bell's exponent is dragged where its degree is one over one plus this, which is 0.1.
const BELL_ODDS: f64 = 9.0;

/// Every handle of a function's upper curve. One that has no place of its own along the axis is put at `middle`.
pub fn handles(function: &Function, middle: f64) -> Vec<Handle> {
    match &function.shape {
        Shape::Curve(curve) => (curve.roles().enumerate())
            .map(|(index, (role, _))| {
                let x = handle_x(curve, index).unwrap_or(middle);
                let y = function.shown(handle_degree(curve, index, x));
                Handle { bound: Bound::Upper, index, x, y, slides: role != Role::Level, lifts: role == Role::Level }
            })
            .collect(),
        Shape::Points(points) => (points.iter().enumerate())
            .map(|(index, &[x, y])| Handle {
                bound: Bound::Upper,
                index,
                x,
                y: function.shown(y),
                slides: true,
                lifts: true,
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// The handles of a type-2 set's lower curve, and then those of [`handles`]. Lifting the
/// top of a lower curve changes its height.
pub fn band_handles(function: &Function, middle: f64) -> Vec<Handle> {
    let lower = function.lower.iter().filter(|lower| lower.is_drawable()).flat_map(|lower| {
        let is_top = |handle: &Handle| lower.curve().is_some() && handle.y == lower.height;
        let own =
            handles(lower, middle).into_iter().step_by(lower.positions().len().div_ceil(MAX_LOWER_HANDLES).max(1));
        own.map(move |it| Handle { bound: Bound::Lower, lifts: it.lifts || is_top(&it), ..it })
    });
    lower.chain(handles(function, middle)).collect()
}

/// The function with one of its [`band_handles`] brought as near to `to` as it may go. The lower curve follows a drag
/// of the upper, and a drag of the lower stops where the two meet.
pub fn band_dragged(function: &Function, handle: Handle, to: [f64; 2], least_width: f64, range: Range) -> Function {
    let Some(lower) = function.lower.as_deref().filter(|_| handle.bound == Bound::Lower) else {
        return function.with_upper(&dragged(function, handle.index, to, least_width), range);
    };
    let raises = handle.lifts && handle.slides && lower.curve().is_some() && !function.is_interval_of_values();
    let moved = |x: f64, y: f64| {
        let height = if raises { number::round_to(y.clamp(0.01, 1.0), 0.001) } else { lower.height };
        function.with_lower(Some(Function { height, ..dragged(lower, handle.index, [x, y], least_width) }))
    };
    let fits = |it: &Function| function.is_interval_of_values() || it.crossing(range).is_none();
    // Each way is tried in turn, so that the handle slides along what stops it.
    let farthest = |from: f64, to: f64, is_allowed: &dyn Fn(f64) -> bool| {
        let nearer =
            (1..STEPS_BACK).map(|back| range.round(to + (from - to) * f64::from(back) / f64::from(STEPS_BACK)));
        std::iter::once(to).chain(nearer).find(|&value| is_allowed(value)).unwrap_or(from)
    };
    let x = farthest(handle.x, to[0], &|x| fits(&moved(x, to[1].min(handle.y))));
    moved(x, farthest(handle.y, to[1], &|y| fits(&moved(x, y))))
}

/// The function with one handle brought as near to `[x, y]` as it may go.
///
/// A vertex pushes its neighbours along rather than crossing them. A width stays at least
/// `least_width`.
pub fn dragged(function: &Function, index: usize, [x, y]: [f64; 2], least_width: f64) -> Function {
    let level = (y / function.height).clamp(0.0, 1.0);
    let level = number::round_to(if function.inverted { 1.0 - level } else { level }, 0.001);
    let shape = match &function.shape {
        Shape::Curve(curve) => Shape::Curve(drag_curve(*curve, index, x, level, least_width)),
        Shape::Points(points) => {
            let moved = |(i, &[old_x, old_y]): (usize, &[f64; 2])| {
                [pushed(old_x, i, index, x), if i == index { level } else { old_y }]
            };
            Shape::Points(points.iter().enumerate().map(moved).collect())
        }
        other => other.clone(),
    };
    function.with_sound_shape(shape)
}

/// The function with one parameter brought as near to `value` as it may go.
pub fn with_param(function: &Function, index: usize, value: f64) -> Function {
    match function.curve() {
        Some(curve) => function.with_sound_shape(Shape::Curve(set_param(*curve, index, value))),
        None => function.clone(),
    }
}

fn handle_x(curve: &Curve, index: usize) -> Option<f64> {
    let (p, value) = (curve.params, curve.params[index]);
    let x = match curve.kind.spec().params[index].role {
        Role::Vertex | Role::Position | Role::End => value,
        Role::Width { from, reach } => p[from] + reach * value,
        Role::Tolerance { from } => p[from] + value,
        Role::Slope { from } => p[from] + SLOPE_REACH / value,
        Role::Steepness { from } => p[from] + 1.0 / value.sqrt(),
        Role::Exponent => p[0] - p[1] * BELL_ODDS.powf(0.5 / value),
        Role::Level => return None,
    };
    Some(x).filter(|x| x.is_finite())
}

/// The degree at which a handle is drawn. A vertical side has two degrees at one x, and each handle needs its own.
fn handle_degree(curve: &Curve, index: usize, x: f64) -> f64 {
    match curve.kind.spec().params[index].role {
        Role::Tolerance { .. } => 0.5,
        Role::Vertex => {
            let spread = Curve::new(curve.kind, &[0.0, 1.0, 2.0, 3.0]);
            spread.degree(index as f64)
        }
        _ => Some(curve.degree(x)).filter(|degree| degree.is_finite()).unwrap_or(0.5),
    }
}

fn drag_curve(curve: Curve, index: usize, x: f64, level: f64, least: f64) -> Curve {
    let p = curve.params;
    let Some(param) = curve.kind.spec().params.get(index) else {
        return curve;
    };
    let rounded = |value| number::significant(value, 4);
    let value = match param.role {
        Role::Vertex | Role::Position => x,
        Role::End if x == p[1 - index] => number::tidy(x + least.copysign(p[index] - x)),
        Role::End => x,
        Role::Width { from, reach } => rounded(((x - p[from]) / reach).max(least)),
        Role::Tolerance { from } => rounded((x - p[from]).max(0.0)),
        Role::Slope { from } => rounded(SLOPE_REACH / (x - p[from]).abs().max(least).copysign(x - p[from])),
        Role::Steepness { from } => rounded((x - p[from]).max(least).powi(-2)),
        Role::Exponent => rounded(0.5 * BELL_ODDS.ln() / ((p[0] - x) / p[1]).max(1.02).ln()),
        Role::Level => level,
    };
    set_param(curve, index, value)
}

fn set_param(mut curve: Curve, index: usize, value: f64) -> Curve {
    match curve.kind.spec().params.get(index).map(|param| param.role) {
        Some(Role::Vertex) => {
            for (i, (_, old)) in curve.roles().enumerate() {
                curve.params[i] = pushed(old, i, index, value);
            }
        }
        Some(Role::Tolerance { .. }) => curve.params[index] = value.max(0.0),
        Some(Role::Level) => curve.params[index] = value.clamp(0.0, 1.0),
        Some(_) => curve.params[index] = value,
        None => {}
    }
    curve
}

/// Where the vertex at `index` ends up when the one at `moved` goes to `to`.
fn pushed(position: f64, index: usize, moved: usize, to: f64) -> f64 {
    match index.cmp(&moved) {
        std::cmp::Ordering::Less => position.min(to),
        std::cmp::Ordering::Equal => to,
        std::cmp::Ordering::Greater => position.max(to),
    }
}
