//! The values that a formula or a linear conclusion takes over a box, and its slope there.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::slope::{Sloped, after_rounding};
use crate::runtime::model::Interval;
use crate::runtime::model::formula::{Builtin, Expression};

/// Past this size, an angle is too coarse to tell where its sine turns.
const LARGEST_ANGLE: f64 = 1e6;

/// The formula's bounds, given each variable's. There are none if it may be undefined or infinite.
pub fn bounds(expression: &Expression<usize>, variables: &[Interval]) -> Option<Interval> {
    let found = match expression {
        Expression::Number(value) => Interval::exactly(*value),
        Expression::Variable(index) => variables[*index],
        Expression::Call(builtin, arguments) => {
            let argument = |index: usize| arguments.get(index).map_or(Some(Interval::ZERO), |it| bounds(it, variables));
            apply(*builtin, argument(0)?, argument(1)?)?
        }
    };
    found.is_finite().then_some(found)
}

/// The bounds of one operator or function. `b` is ignored where there is one argument.
pub fn apply(builtin: Builtin, a: Interval, b: Interval) -> Option<Interval> {
    use Builtin::*;
    // These hold the results wherever the function only rises or only falls with each argument.
    let corners = |a: Interval| {
        let each = [a.lower, a.upper].map(|a| [b.lower, b.upper].map(|b| builtin.apply(a, b)));
        let [first, rest @ ..] = each.as_flattened() else { return None };
        let hull = rest.iter().fold(Interval::exactly(*first), |all, &corner| all.including(corner));
        each.as_flattened().iter().all(|corner| corner.is_finite()).then_some(hull)
    };
    match builtin {
        _ if a.is_point() && b.is_point() => corners(a),
        Add => Some(a + b),
        Subtract => Some(a - b),
        Multiply => Some(a * b),
        Divide => Some(a / b),
        Abs | Cosh => corners(a.abs()),
        Equal | NotEqual if a.lower <= b.upper && b.lower <= a.upper => Some(Interval::new(0.0, 1.0)),
        Remainder if b.contains(0.0) => None,
        Remainder if b.is_point() && a.width() < b.lower.abs() / 2.0 && a.lower % b.lower < a.upper % b.lower => {
            corners(a)
        }
        Remainder => Some(a.including(0.0).intersection(b.hull(-b))),
        Power if a.lower > 0.0 || (a.lower == 0.0 && b.lower > 0.0) => corners(a),
        Power if b.is_point() && b.lower.fract() == 0.0 => {
            Some(corners(a)?.hull(corners(Interval::exactly(a.clamp(0.0)))?))
        }
        Power => None,
        Atan2 if b.lower <= 0.0 && a.contains(0.0) => Some(Interval::new(-PI, PI)),
        Sin | Cos => {
            let top = if builtin == Sin { FRAC_PI_2 } else { 0.0 };
            let turns = [(top, 1.0), (top + PI, -1.0)].into_iter().filter(|&(at, _)| meets(a, at, TAU));
            Some(turns.fold(corners(a)?, |all, (_, value)| all.including(value)))
        }
        Tan if meets(a, FRAC_PI_2, PI) => None,
        Equal | NotEqual | Atan2 | Tan | Min | Max | Above | AtLeast | Below | AtMost | Negate => corners(a),
        Sqrt | Exp | Log | Log10 | Log1p | Asin | Acos | Atan | Sinh | Tanh | Asinh | Acosh | Atanh => corners(a),
        Floor | Ceil | Round => corners(a),
    }
}

/// Whether an interval may hold `at` plus a whole number of periods.
fn meets(angle: Interval, at: f64, period: f64) -> bool {
    let turns = angle.map(|end| (end - at) / period);
    angle.abs().upper > LARGEST_ANGLE || (turns.lower - 1e-9).ceil() <= turns.upper + 1e-9
}

/// The slope of a formula that has bounds, given each variable's bounds and slope.
pub fn slope(expression: &Expression<usize>, variables: &[Interval], slopes: &[Interval]) -> Interval {
    use Builtin::*;
    let (builtin, arguments) = match expression {
        Expression::Number(_) => return Interval::ZERO,
        Expression::Variable(index) => return slopes[*index],
        Expression::Call(builtin, arguments) => (*builtin, arguments),
    };
    let [of_a, of_b] =
        [0, 1].map(|index| arguments.get(index).map_or(Interval::ZERO, |it| slope(it, variables, slopes)));
    let sloped =
        |index: usize, slope| Sloped { bounds: bounds(&arguments[index], variables).unwrap_or(Interval::ANY), slope };
    let (a, b) = (|| sloped(0, of_a), || sloped(1, of_b));
    let slope = match builtin {
        _ if of_a == Interval::ZERO && of_b == Interval::ZERO => Interval::ZERO,
        Add => of_a + of_b,
        Subtract => of_a - of_b,
        Negate => -of_a,
        Multiply => a().slope_times(b()),
        Divide => (of_a - of_b * (a().bounds / b().bounds)) / b().bounds,
        Min => a().slope_of_lesser(b()),
        Max => a().slope_of_greater(b()),
        Abs => a().slope_of_greater(a().negated()),
        Power if matches!(arguments[1], Expression::Number(_)) => {
            let exponent = b().bounds;
            let lesser_power = apply(Power, a().bounds, exponent - Interval::ONE);
            lesser_power.map_or(Interval::ANY, |power| of_a * exponent * power)
        }
        Sqrt | Exp | Log | Log10 | Log1p | Asin | Atan | Sinh | Tanh | Asinh | Acosh | Atanh | Floor | Ceil | Round => {
            of_a * Interval::NOT_NEGATIVE
        }
        _ => Interval::ANY,
    };
    after_rounding(slope, [of_a, of_b])
}
