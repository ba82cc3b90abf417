//! The textbook formulas of the shapes, operators and hedges.

use std::f64::consts::PI;

use super::Function;

/// The degree before inversion and height.
pub fn shape(function: &Function, x: f64) -> f64 {
    let gaussian = |c: f64, s: f64| (-(x - c).powi(2) / (2.0 * s * s)).exp();
    let sigmoid = |c: f64, s: f64| 1.0 / (1.0 + (-s * (x - c)).exp());
    let rise = |a: f64, b: f64| if x >= b { 1.0 } else { ((x - a) / (b - a)).max(0.0) };
    let fall = |c: f64, d: f64| if x <= c { 1.0 } else { ((d - x) / (d - c)).max(0.0) };
    let smooth = |line| hedge("EXTREMELY", line);
    match (function.shape, &function.numbers[..]) {
        ("Triangle", &[a, b, c]) => rise(a, b).min(fall(b, c)),
        ("Trapezoid", &[a, b, c, d]) => rise(a, b).min(fall(c, d)),
        ("Ramp", &[foot, shoulder]) if foot < shoulder => rise(foot, shoulder),
        ("Ramp", &[foot, shoulder]) => fall(shoulder, foot),
        ("Gaussian", &[c, s]) => gaussian(c, s),
        ("Bell", &[c, w, s]) => 1.0 / (1.0 + ((x - c) / w).abs().powf(2.0 * s)),
        ("Sigmoid", &[c, s]) => sigmoid(c, s),
        ("JShape", &[t, k]) => 1.0 - (-k * (x - t).max(0.0).powi(2)).exp(),
        ("Singleton", &[value, tolerance]) => f64::from((x - value).abs() <= tolerance),
        ("Constant", &[level]) => level,
        ("SShape", &[a, b]) => smooth(rise(a, b)),
        ("ZShape", &[a, b]) => smooth(fall(a, b)),
        ("PiShape", &[a, b, c, d]) => smooth(rise(a, b)) * smooth(fall(c, d)),
        ("Rectangle", &[a, b]) => f64::from(a <= x && x <= b),
        ("StepUp", &[edge]) => f64::from(x >= edge),
        ("StepDown", &[edge]) => f64::from(x <= edge),
        ("Cosine", &[c, w]) if (x - c).abs() <= w / 2.0 => (1.0 + (2.0 * PI * (x - c) / w).cos()) / 2.0,
        ("Cosine", _) => 0.0,
        ("Spike", &[c, w]) => (-(10.0 * (x - c) / w).abs()).exp(),
        ("Concave", &[i, e]) if (x - e) * (i - e) > 0.0 => (e - i) / (2.0 * e - i - x),
        ("Concave", _) => 1.0,
        ("GaussianProduct", &[a, s, b, t]) => {
            (if x < a { gaussian(a, s) } else { 1.0 }) * (if x > b { gaussian(b, t) } else { 1.0 })
        }
        ("SigmoidDifference", &[a, s, b, t]) => (sigmoid(a, s) - sigmoid(b, t)).abs(),
        ("SigmoidProduct", &[a, s, b, t]) => sigmoid(a, s) * sigmoid(b, t),
        ("FlooredSigmoidDifference", &[a, s, b, t]) => (sigmoid(a, s) - sigmoid(b, t)).max(0.0),
        ("Arc", &[foot, shoulder]) => {
            let line = if foot < shoulder { rise(foot, shoulder) } else { fall(shoulder, foot) };
            (1.0 - (1.0 - line).powi(2)).sqrt()
        }
        ("SemiEllipse", &[a, b]) => 2.0 * ((x - a) * (b - x)).max(0.0).sqrt() / (b - a).abs(),
        ("Points", numbers) => points(numbers, x),
        other => panic!("no curve for {other:?}"),
    }
}

fn points(numbers: &[f64], x: f64) -> f64 {
    let on_a_point = numbers.chunks(2).filter(|point| point[0] == x).map(|point| point[1]).reduce(f64::max);
    let between = numbers.windows(4).step_by(2).find(|two| two[0] < x && x < two[2]);
    let between = between.map(|two| two[1] + (two[3] - two[1]) * (x - two[0]) / (two[2] - two[0]));
    on_a_point.or(between).unwrap_or(if x < numbers[0] { numbers[1] } else { numbers[numbers.len() - 1] })
}

/// Where the curve may jump or have a corner.
pub fn corners(function: &Function) -> Vec<f64> {
    match (function.shape, &function.numbers[..]) {
        ("Singleton", &[value, tolerance]) => vec![value - tolerance, value + tolerance],
        ("Cosine", &[c, w]) => vec![c - w / 2.0, c, c + w / 2.0],
        ("SemiEllipse", &[a, b]) => vec![a, (a + b) / 2.0, b],
        // A cut at a number that is no position does no harm.
        (_, numbers) => numbers.to_vec(),
    }
}

/// What a set stands for in a weighted average, unless that is its centroid.
pub fn value(function: &Function) -> Option<f64> {
    let numbers = &function.numbers;
    match function.shape {
        "Triangle" | "Ramp" | "SShape" | "Concave" | "Arc" => Some(numbers[1]),
        "Trapezoid" | "PiShape" => Some((numbers[1] + numbers[2]) / 2.0),
        "Rectangle" | "SemiEllipse" => Some((numbers[0] + numbers[1]) / 2.0),
        "GaussianProduct" => Some((numbers[0] + numbers[2]) / 2.0),
        "Gaussian" | "Bell" | "Singleton" | "ZShape" | "StepUp" | "StepDown" | "Cosine" | "Spike" => Some(numbers[0]),
        _ => None,
    }
}

/// The x at which a monotonic shape has the degree `y`.
pub fn inverse(function: &Function, y: f64) -> Option<f64> {
    Some(match (function.shape, &function.numbers[..]) {
        ("Ramp", &[foot, shoulder]) => foot + y * (shoulder - foot),
        ("SShape", &[foot, shoulder]) | ("ZShape", &[shoulder, foot]) => foot + hedge("SELDOM", y) * (shoulder - foot),
        ("Sigmoid", &[c, s]) => c + (y / (1.0 - y)).ln() / s,
        ("JShape", &[t, k]) => t + (-(-y).ln_1p() / k).sqrt(),
        ("Arc", &[foot, shoulder]) => shoulder - (shoulder - foot) * ((1.0 - y) * (1.0 + y)).sqrt(),
        ("Concave", &[i, e]) => 2.0 * e - i - (e - i) / y,
        _ => return None,
    })
}

pub fn and(operator: &str, a: f64, b: f64) -> f64 {
    match operator {
        // These hold for every AND, and the formulas below would blur them by rounding.
        _ if a.min(b) == 0.0 || a.max(b) == 1.0 => a.min(b),
        "Minimum" | "Clip" => a.min(b),
        "Product" | "Scale" => a * b,
        "BoundedDifference" => (a + b - 1.0).max(0.0),
        "EinsteinProduct" => a * b / (2.0 - a - b + a * b),
        "HamacherProduct" => a * b / (a + b - a * b),
        "NilpotentMinimum" if a + b > 1.0 => a.min(b),
        "NilpotentMinimum" | "DrasticProduct" => 0.0,
        other => panic!("no AND {other}"),
    }
}

pub fn or(operator: &str, a: f64, b: f64) -> f64 {
    match operator {
        "Sum" => a + b,
        _ if a.min(b) == 0.0 || a.max(b) == 1.0 => a.max(b),
        "Maximum" => a.max(b),
        "ProbabilisticSum" => a + b - a * b,
        "BoundedSum" => (a + b).min(1.0),
        "EinsteinSum" => (a + b) / (1.0 + a * b),
        "HamacherSum" => (a + b - 2.0 * a * b) / (1.0 - a * b),
        "NilpotentMaximum" if a + b < 1.0 => a.max(b),
        "NilpotentMaximum" | "DrasticSum" => 1.0,
        other => panic!("no OR {other}"),
    }
}

pub fn hedge(word: &str, degree: f64) -> f64 {
    match word {
        "NOT" => 1.0 - degree,
        "VERY" => degree * degree,
        "SOMEWHAT" => degree.sqrt(),
        "EXTREMELY" if degree <= 0.5 => 2.0 * degree * degree,
        "EXTREMELY" => 1.0 - 2.0 * (1.0 - degree).powi(2),
        "SELDOM" if degree <= 0.5 => (degree / 2.0).sqrt(),
        "SELDOM" => 1.0 - ((1.0 - degree) / 2.0).sqrt(),
        "ANY" => 1.0,
        other => panic!("no hedge {other}"),
    }
}
