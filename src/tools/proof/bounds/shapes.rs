//! The degrees that a set takes over an interval, and its slope there.
//!
//! Every parametric curve rises to one top and then falls, or is made of two curves that do. So its extremes lie at the
//! interval's ends and at the curve's own positions.

use std::f64::consts::TAU;

use super::slope::Sloped;
use crate::runtime::model::shape::Curve;
use crate::runtime::model::{Function, Interval, Kind, Shape, greater, lesser, math};

pub fn degrees(function: &Function, x: Interval) -> Interval {
    let of_shape = match &function.shape {
        _ if x.is_point() => return Interval::exactly(function.degree(x.lower)),
        Shape::Curve(curve) => of_curve(curve, x),
        Shape::Points(points) => {
            let beside = points_within(points, x).iter().flat_map(|&[at, _]| [at.next_down(), at, at.next_up()]);
            let ends = Interval::between(function.degree(x.lower), function.degree(x.upper));
            return beside.filter(|&at| x.contains(at)).fold(ends, |all, at| all.including(function.degree(at)));
        }
        _ => return Interval::ZERO,
    };
    let is_exact = function.is_straight() || of_shape == Interval::ZERO || of_shape == Interval::ONE;
    let of_shape = if is_exact { of_shape } else { of_shape.padded() };
    Interval::between(function.shown(of_shape.lower), function.shown(of_shape.upper))
}

pub fn slope(function: &Function, x: Interval) -> Interval {
    let of_shape = match &function.shape {
        _ if x.is_point() => Interval::ZERO,
        Shape::Curve(curve) => slope_of_curve(curve, x),
        Shape::Points(points) => slope_of_points(points, x),
        _ => Interval::ZERO,
    };
    of_shape * if function.inverted { -function.height } else { function.height }
}

/// Roughly the least degree above zero that a set has, at any input but one that is all but zero itself.
pub fn least_above_zero(function: &Function) -> f64 {
    use Kind::*;
    match function.curve().filter(|_| !function.inverted).map(|curve| curve.kind) {
        Some(Gaussian | GaussianProduct | Bell | Spike | Sigmoid) => 0.0,
        Some(SigmoidProduct | SigmoidDifference | FlooredSigmoidDifference) => 0.0,
        _ if function.is_straight() => 1e-18 * function.height,
        _ => 1e-36 * function.height,
    }
}

/// The two curves that a curve is made of, each with the interval that it is read over.
fn parts(curve: &Curve, x: Interval) -> Option<[(Curve, Interval); 2]> {
    let [a, s, b, t] = curve.params;
    let (kind, left, right) = match curve.kind {
        Kind::GaussianProduct => (Kind::Gaussian, x.map(|x| x.min(a)), x.map(|x| x.max(b))),
        Kind::SigmoidProduct | Kind::SigmoidDifference | Kind::FlooredSigmoidDifference => (Kind::Sigmoid, x, x),
        _ => return None,
    };
    Some([(Curve::new(kind, &[a, s]), left), (Curve::new(kind, &[b, t]), right)])
}

fn of_curve(curve: &Curve, x: Interval) -> Interval {
    if let Some(parts) = parts(curve, x) {
        let [left, right] = parts.map(|(part, x)| of_curve(&part, x));
        return match curve.kind {
            Kind::SigmoidDifference => (left - right).abs(),
            Kind::FlooredSigmoidDifference => (left - right).map(|end| greater(end, 0.0)),
            _ => left * right,
        };
    }
    let positions = curve.roles().filter(|(role, _)| role.is_position()).map(|(_, at)| at);
    let top = (curve.kind == Kind::SemiEllipse).then(|| curve.params[0].midpoint(curve.params[1]));
    let ends = Interval::between(curve.degree(x.lower), curve.degree(x.upper));
    let all = positions.chain(top).filter(|&at| x.contains(at)).fold(ends, |all, at| all.including(curve.degree(at)));
    // Near its top, a circle rounds now to 1 and now to just below.
    let [foot, shoulder, ..] = curve.params;
    let is_past_shoulder =
        curve.kind == Kind::Arc && (if foot < shoulder { x.lower >= shoulder } else { x.upper <= shoulder });
    let flickers = matches!(curve.kind, Kind::Arc | Kind::SemiEllipse) && all == Interval::ONE && !is_past_shoulder;
    if flickers { all.padded() } else { all }
}

fn slope_of_curve(curve: &Curve, x: Interval) -> Interval {
    let y = of_curve(curve, x);
    if y.is_point() {
        return Interval::ZERO;
    }
    if let Some(parts) = parts(curve, x) {
        let [left, right] = parts.map(|(part, x)| Sloped::new(of_curve(&part, x), slope_of_curve(&part, x)));
        let (difference, slope) = (left.bounds - right.bounds, left.slope - right.slope);
        return match curve.kind {
            Kind::GaussianProduct | Kind::SigmoidProduct => left.slope_times(right),
            _ if difference.lower >= 0.0 => slope,
            Kind::FlooredSigmoidDifference => slope.including(0.0),
            _ if difference.upper <= 0.0 => -slope,
            _ => slope.hull(-slope),
        };
    }
    if matches!(curve.kind, Kind::Arc | Kind::SemiEllipse) && y.lower > 1.0 - 1e-9 {
        return Interval::ANY;
    }
    let (rising, falling) = (steepness(curve, x, y, true), -steepness(curve, x, y, false));
    match (curve.degree(x.upper) == y.upper, curve.degree(x.lower) == y.upper) {
        (true, false) => rising,
        (false, true) => falling,
        _ => rising.hull(falling),
    }
}

/// The size of a curve's slope on its rising side, or else on its falling one. Over `x` it has the degrees `y`.
fn steepness(curve: &Curve, x: Interval, y: Interval, is_rising: bool) -> Interval {
    let [a, b, c, d] = curve.params;
    let side = |rising: [f64; 2], falling: [f64; 2]| {
        let [from, to] = if is_rising { rising } else { falling };
        Interval::between(from, to)
    };
    let line = |side: Interval| {
        let most = 1.0 / side.width();
        Interval::new(if side.contains(x.lower) && side.contains(x.upper) { most } else { 0.0 }, most)
    };
    let parabolas = |side: Interval| match side.is_point() {
        true => Interval::NOT_NEGATIVE,
        false => y.join(Interval::ONE - y, lesser).map(|end| 2.0 * (2.0 * end).sqrt() / side.width()),
    };
    let from_centre = (x - Interval::exactly(a)).abs();
    match curve.kind {
        Kind::Triangle => line(side([a, b], [b, c])),
        Kind::Trapezoid => line(side([a, b], [c, d])),
        Kind::Ramp => line(Interval::between(a, b)),
        Kind::SShape | Kind::ZShape => parabolas(Interval::between(a, b)),
        Kind::PiShape => parabolas(side([a, b], [c, d])),
        Kind::Gaussian => from_centre * y * (1.0 / (b * b)),
        Kind::Sigmoid => y * (Interval::ONE - y) * b.abs(),
        Kind::Bell if c >= 0.5 => from_centre.map(|end| math::pow(end / b, 2.0 * c - 1.0)) * y * y * (2.0 * c / b),
        Kind::Cosine => (y * (Interval::ONE - y)).map(f64::sqrt) * (TAU / b),
        Kind::Spike => y * (10.0 / b),
        _ => Interval::NOT_NEGATIVE,
    }
}

fn points_within(points: &[[f64; 2]], x: Interval) -> &[[f64; 2]] {
    &points[points.partition_point(|point| point[0] < x.lower)..points.partition_point(|point| point[0] <= x.upper)]
}

fn slope_of_points(points: &[[f64; 2]], x: Interval) -> Interval {
    let first = points.partition_point(|point| point[0] < x.lower).saturating_sub(1);
    let pairs = points[first..].windows(2).take_while(|pair| pair[0][0] <= x.upper);
    let of_pair = |pair: &[[f64; 2]]| {
        let (run, rise) = (pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        match run > 0.0 {
            true => (pair[0][0] < x.upper && x.lower < pair[1][0]).then(|| Interval::exactly(rise / run)),
            false => x.contains(pair[0][0]).then(|| Interval::NOT_NEGATIVE * rise),
        }
    };
    let is_beyond_ends = x.lower < points[0][0] || x.upper > points[points.len() - 1][0];
    let level = is_beyond_ends.then_some(Interval::ZERO);
    pairs.filter_map(of_pair).chain(level).reduce(Interval::hull).unwrap_or(Interval::ZERO)
}
