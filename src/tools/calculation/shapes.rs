//! Each shape's formula, in the piece that holds at one point.

use std::f64::consts::PI;

use super::{Math, given_number};
use crate::runtime::model::formula::Builtin::{Abs, Cos, Exp, Log, Max, Sqrt};
use crate::runtime::model::shape::Curve;
use crate::runtime::model::{Choice, Function, Kind, Shape};

/// A set's degree at `x` as a formula, and a remark that says what its letters stand for.
pub fn degree(function: &Function, x: f64) -> (Math, String) {
    let (formula, mut remark) = match &function.shape {
        Shape::Curve(curve) => {
            let (formula, piece) = piece(curve, x);
            (formula, if piece.is_empty() { described(curve) } else { format!("{}; {piece}", described(curve)) })
        }
        Shape::Points(points) => between_points(points, x),
        _ => (0.0.into(), "no curve".into()),
    };
    if function.inverted {
        remark += "; inverted";
    }
    let formula = if function.inverted { 1.0 - formula } else { formula };
    match function.height {
        1.0 => (formula, remark),
        height => (Math::letter("h").worth(height) * formula, format!("{remark}; height h = {}", given_number(height))),
    }
}

/// The point at which a rising or falling set has the degree `w`, as a formula with a remark.
pub fn inverse(function: &Function, w: Math) -> Option<(Math, String)> {
    let (curve, height) = (function.curve()?, function.height);
    if w.value()? > height {
        return None;
    }
    let w = if height == 1.0 { w } else { w / Math::letter("h").worth(height) };
    let (w, [a, b, ..]) = (&if function.inverted { 1.0 - w } else { w }, &parameters(curve));
    let is_low = w.value()? <= 0.5;
    let along_parabolas = if is_low { (w / 2.0).then(Sqrt) } else { 1.0 - ((1.0 - w) / 2.0).then(Sqrt) };
    let formula = match curve.kind {
        Kind::Ramp => a + w * (b - a),
        Kind::Sigmoid => a - (1.0 / w - 1.0).then(Log) / b,
        Kind::JShape => a + (-(1.0 - w).then(Log) / b).then(Sqrt),
        Kind::SShape => a + along_parabolas * (b - a),
        Kind::ZShape => b - along_parabolas * (b - a),
        Kind::Concave => 2.0 * b - a - (b - a) / w,
        Kind::Arc => b + (1.0 - w.clone().pow(2.0)).then(Sqrt) * (a - b),
        _ => return None,
    };
    formula.value()?.is_finite().then(|| (formula, described(curve)))
}

/// The letters of a shape's parameters, in their order.
fn letters(kind: Kind) -> [&'static str; 4] {
    match kind {
        Kind::Gaussian => ["c", "σ", "", ""],
        Kind::Bell | Kind::Cosine | Kind::Spike => ["c", "a", "b", ""],
        Kind::Sigmoid | Kind::JShape => ["c", "k", "", ""],
        Kind::Singleton => ["c", "t", "", ""],
        Kind::GaussianProduct => ["a", "σ", "b", "τ"],
        Kind::SigmoidDifference | Kind::SigmoidProduct | Kind::FlooredSigmoidDifference => ["a", "k", "b", "m"],
        _ => ["a", "b", "c", "d"],
    }
}

fn parameters(curve: &Curve) -> [Math; 4] {
    [0, 1, 2, 3].map(|at| Math::letter(letters(curve.kind)[at]).worth(curve.params[at]))
}

fn described(curve: &Curve) -> String {
    let each = letters(curve.kind)
        .into_iter()
        .zip(curve.values())
        .map(|(letter, &value)| format!("{letter} = {}", given_number(value)));
    format!("{}: {}", curve.kind.caption(), each.collect::<Vec<_>>().join(", "))
}

/// The formula that holds at `at`, and the condition under which it does.
fn piece(curve: &Curve, at: f64) -> (Math, &'static str) {
    let (x, [a, b, c, d], [p, q, r, s]) = (&Math::letter("x").worth(at), &parameters(curve), curve.params);
    let level = |degree: f64, condition| (Math::Number(degree), condition);
    let gaussian = |centre: &Math, sigma: &Math| (-((x - centre).pow(2.0) / (2.0 * sigma.clone().pow(2.0)))).then(Exp);
    let sigmoid = |centre: &Math, slope: &Math| 1.0 / (1.0 + (-(slope * (x - centre))).then(Exp));
    let parabolas = |from_foot: Math, from_shoulder: Math| match from_foot.value() <= Some(0.5) {
        true => 2.0 * from_foot.pow(2.0),
        false => 1.0 - 2.0 * from_shoulder.pow(2.0),
    };
    let rise =
        |foot: &Math, shoulder: &Math| parabolas((x - foot) / (shoulder - foot), (shoulder - x) / (shoulder - foot));
    let fall =
        |shoulder: &Math, foot: &Math| parabolas((foot - x) / (foot - shoulder), (x - shoulder) / (foot - shoulder));
    let along = (at - p) / (q - p);
    match curve.kind {
        Kind::Triangle if at == q => level(1.0, "x = b"),
        Kind::Trapezoid | Kind::PiShape if q <= at && at <= r => level(1.0, "b ≤ x ≤ c"),
        Kind::Triangle | Kind::Trapezoid | Kind::PiShape if at <= p => level(0.0, "x ≤ a"),
        Kind::Triangle | Kind::Trapezoid if at < q => ((x - a) / (b - a), "a < x < b"),
        Kind::Triangle if at < r => ((c - x) / (c - b), "b < x < c"),
        Kind::Triangle => level(0.0, "x ≥ c"),
        Kind::Trapezoid | Kind::PiShape if at >= s => level(0.0, "x ≥ d"),
        Kind::Trapezoid => ((d - x) / (d - c), "c < x < d"),
        Kind::PiShape if at < q => (rise(a, b), "a < x < b"),
        Kind::PiShape => (fall(c, d), "c < x < d"),
        Kind::Ramp | Kind::Arc if along <= 0.0 => level(0.0, if p < q { "x ≤ a" } else { "x ≥ a" }),
        Kind::Ramp | Kind::Arc if along >= 1.0 => level(1.0, if p < q { "x ≥ b" } else { "x ≤ b" }),
        Kind::Ramp if p < q => ((x - a) / (b - a), "a < x < b"),
        Kind::Ramp => ((a - x) / (a - b), "b < x < a"),
        Kind::Arc => ((1.0 - ((b - x) / (b - a)).pow(2.0)).then(Sqrt), "x between a and b"),
        Kind::SemiEllipse if along <= 0.0 || along >= 1.0 => level(0.0, "x not between a and b"),
        Kind::SemiEllipse => (2.0 * ((x - a) * (b - x)).then(Sqrt) / (b - a).then(Abs), "x between a and b"),
        Kind::Gaussian => (gaussian(a, b), ""),
        Kind::Bell => (1.0 / (1.0 + ((x - a) / b).then(Abs).pow(2.0 * c)), ""),
        Kind::Sigmoid => (sigmoid(a, b), ""),
        Kind::JShape if at > p => (1.0 - (-(b * (x - a).pow(2.0))).then(Exp), "x > c"),
        Kind::JShape => level(0.0, "x ≤ c"),
        Kind::Singleton if (at - p).abs() <= q => level(1.0, "|x − c| ≤ t"),
        Kind::Singleton => level(0.0, "|x − c| > t"),
        Kind::Constant => (a.clone(), ""),
        Kind::SShape if at >= q => level(1.0, "x ≥ b"),
        Kind::SShape if at <= p => level(0.0, "x ≤ a"),
        Kind::SShape => (rise(a, b), "a < x < b"),
        Kind::ZShape | Kind::StepDown if at <= p => level(1.0, "x ≤ a"),
        Kind::ZShape if at >= q => level(0.0, "x ≥ b"),
        Kind::ZShape => (fall(a, b), "a < x < b"),
        Kind::Rectangle if p <= at && at <= q => level(1.0, "a ≤ x ≤ b"),
        Kind::StepUp if at >= p => level(1.0, "x ≥ a"),
        Kind::Rectangle | Kind::StepUp if at < p => level(0.0, "x < a"),
        Kind::Rectangle => level(0.0, "x > b"),
        Kind::StepUp | Kind::StepDown => level(0.0, "x > a"),
        Kind::Cosine if (at - p).abs() < q / 2.0 => {
            ((1.0 + (2.0 * Math::letter("π").worth(PI) * (x - a) / b).then(Cos)) / 2.0, "|x − c| < a / 2, in radians")
        }
        Kind::Cosine => level(0.0, "|x − c| ≥ a / 2"),
        Kind::Spike => ((-(10.0 * (x - a) / b).then(Abs)).then(Exp), ""),
        Kind::Concave if (at < q) == (p < q) => ((b - a) / (2.0 * b - a - x), "x on the same side of b as a"),
        Kind::Concave => level(1.0, "x at or beyond b"),
        Kind::GaussianProduct => match (at < p, at > r) {
            (true, true) => (gaussian(a, b) * gaussian(c, d), "b < x < a"),
            (true, false) => (gaussian(a, b), "x < a"),
            (false, true) => (gaussian(c, d), "x > b"),
            (false, false) => level(1.0, "a ≤ x ≤ b"),
        },
        Kind::SigmoidDifference => ((sigmoid(a, b) - sigmoid(c, d)).then(Abs), ""),
        Kind::SigmoidProduct => (sigmoid(a, b) * sigmoid(c, d), ""),
        Kind::FlooredSigmoidDifference => (Math::joined(Max, [0.0.into(), sigmoid(a, b) - sigmoid(c, d)]), ""),
    }
}

fn between_points(points: &[[f64; 2]], at: f64) -> (Math, String) {
    let (before, after) = points.split_at(points.partition_point(|point| point[0] < at));
    let own = after.iter().take_while(|point| point[0] == at).map(|point| point[1]).reduce(f64::max);
    let level = |degree: f64, remark: &str| (Math::letter("y").worth(degree), format!("Points: {remark}"));
    match (own, before.last(), after.first()) {
        (Some(degree), ..) => level(degree, "x is at a point of height y"),
        (None, Some(left), Some(right)) => {
            let [x1, y1, x2, y2] = &[("x", 1, left[0]), ("y", 1, left[1]), ("x", 2, right[0]), ("y", 2, right[1])]
                .map(|(letter, index, value)| Math::indexed(letter, index).worth(value));
            let [left, right] = [left, right].map(|point| point.map(given_number).join(", "));
            (
                y1 + (y2 - y1) * ((Math::letter("x").worth(at) - x1) / (x2 - x1)),
                format!("Points: between ({left}) and ({right})"),
            )
        }
        (None, last, first) => {
            level(last.or(first).map_or(0.0, |end| end[1]), "x is beyond the end, whose height is y")
        }
    }
}
