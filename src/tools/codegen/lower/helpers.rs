//! The small functions that generated code calls, each in the model's own order of operations.
//!
//! A shape, operator, hedge or function is named after its key. The tests compile every one and
//! compare it with the engine.

use super::Builder;
use super::notation::Reader;
use crate::tools::codegen::program::{FunctionId, Local, Real};

/// A function of numbers.
pub struct Helper {
    pub name: &'static str,
    parameters: &'static str,
    /// The helper's steps. Each is `name := value`, or `condition => result`; the last is the result otherwise.
    steps: &'static [&'static str],
}

pub fn find(name: &str) -> Option<&'static Helper> {
    HELPERS.iter().find(|helper| helper.name == name)
}

impl Helper {
    pub fn define(&self, builder: &mut Builder) -> FunctionId {
        let names: Vec<&str> = self.used(self.parameters.split(' ')).collect();
        let about = ABOUT.iter().find(|(name, _)| *name == self.name).map_or("", |(_, about)| about);
        builder.function([self.name, about], &names, |builder, given| {
            let mut locals: Vec<(&str, Local)> = names.iter().copied().zip(given.iter().copied()).collect();
            let real = |builder: &mut Builder, locals: &[_], rest| -> Real { Reader { builder, locals, rest }.sum() };
            let (otherwise, steps) = self.steps.split_last().expect("the macro wants a step");
            for step in steps {
                if let Some((name, value)) = step.split_once(" := ") {
                    let value = real(builder, &locals, value);
                    locals.push((name, builder.declare(name, value)));
                } else if let Some((rest, result)) = step.split_once(" => ") {
                    let (test, result) =
                        (Reader { builder, locals: &locals, rest }.test(), real(builder, &locals, result));
                    builder.when(test, |builder| builder.give(result));
                }
            }
            real(builder, &locals, otherwise)
        })
    }

    /// The parameters, or arguments, that the helper reads. Compilers would warn of the rest.
    pub fn used<T>(&self, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let words = || self.steps.iter().flat_map(|step| step.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let is_used = move |name: &str| words().any(|word| word == name);
        all.into_iter().zip(self.parameters.split(' ')).filter(move |(_, name)| is_used(name)).map(|(item, _)| item)
    }
}

macro_rules! helpers {
    ($($name:ident($parameters:literal): $($step:literal),+;)+) => {
        &[$(Helper { name: stringify!($name), parameters: $parameters, steps: &[$($step),+] }),+]
    };
}

/// The comments of the helpers whose names and parameters do not say enough.
const ABOUT: [(&str, &str); 2] = [
    (
        "clipped",
        "Sums a clipped set over the samples first to last: its area for order 0, and its moment for order 1.\n\
         At k samples from an end, a side has the degree (lead + k) / width.",
    ),
    ("shortfall", "What one side of a clipped set leaves out of the rectangle under its level."),
];

const HELPERS: &[Helper] = helpers! {
    clamp("x low high"): "x < low => low", "x > high => high", "x";
    clamp_infinite("x low high"): "is_not_finite(x) => clamp(x, low, high)", "x";
    held("is_held last fallback"): "is_held > 0 => last", "fallback";
    is_choice("x count"): "x >= 0 && x < count && floor(x) == x => 1", "0";
    has_value("x"): "is_nan(x) => 0", "1";
    has_finite_value("x"): "is_not_finite(x) => 0", "1";
    score_lead("score other share reach"): "abs(score - other) < share * (abs(other) + reach) => 0", "score - other";
    only_if("condition value"): "condition > 0 => value", "0";
    left_end_sample("i count low high"): "low + (high - low) * i / count";
    even_sample("i count low high"): "i + 1 == count => high", "low + (high - low) * i / (count - 1)";
    midpoint_sample("i count low high"): "low + (high - low) * (i + 0.5) / count";

    // A centroid's sums. A level is multiplied only by whole numbers, so a subnormal one loses nothing.
    clipped("order strength first last top left_lead left_width right_lead right_width"):
        "strength <= 0 => 0", "level := minimum(strength, top)",
        "left := shortfall(order, level * left_width - left_lead, left_width, first, 1)",
        "right := shortfall(order, level * right_width - right_lead, right_width, last, -1)",
        "order == 0 => level * (last - first + 1) - left - right",
        "level * ((last - first + 1) * (first + last) * 0.5) - left - right";
    shortfall("order reach width end inwards"):
        "reach <= 0 => 0", "n := whole(reach)", "area := reach - n * 0.5", "order == 0 => (n + 1) / width * area",
        "(n + 1) / width * (end * area + inwards * n * (reach * 0.5 - (n + 0.5) * 0.3333333333333333))";

    // Controllers and timers. Where its bounds are crossed, `bounded` gives the high one.
    bounded("x low high"): "minimum(high, maximum(low, x))";
    runs_away("x limit"): "is_not_finite(x) || abs(x) > limit => 1", "0";
    rate("has_run last x dt"): "has_run > 0 => (x - last) / dt", "0";
    integral("last_argument last dt"): "last + dt * last_argument";
    previous("has_run last start"): "has_run > 0 => last", "start";
    lowpass("has_run last x time_constant dt"):
        "has_run > 0 => last + (x - last) * divide(dt, time_constant + dt)", "x";
    time_left("before dt allowance"): "before - dt > allowance => before - dt", "0";

    // AND. The engine stops at a first degree of 0, which shows if the second is a sum above 1.
    minimum("a b"): "a < b => a", "b";
    product("a b"): "a * b";
    bounded_difference("a b"): "a == 0 => 0", "maximum(0, maximum(a, b) - 1 + minimum(a, b))";
    einstein_product("a b"): "a == 0 => 0", "divide(a * b, 1 + (1 - a) * (1 - b))";
    hamacher_product("a b"): "a * b == 0 => 0", "divide(a * b, a + b * (1 - a))";
    drastic_product("a b"): "maximum(a, b) == 1 => minimum(a, b)", "0";
    nilpotent_minimum("a b"): "a + b > 1 || maximum(a, b) == 1 => minimum(a, b)", "0";

    // OR.
    maximum("a b"): "a > b => a", "b";
    probabilistic_sum("a b"): "maximum(a, b) + minimum(a, b) * (1 - maximum(a, b))";
    bounded_sum("a b"): "minimum(1, a + b)";
    sum("a b"): "a + b";
    einstein_sum("a b"): "minimum(1, (a + b) / (1 + a * b))";
    hamacher_sum("a b"):
        "maximum(a, b) < 1 => minimum(1, (a * (1 - b) + b * (1 - a)) / (1 - a + a * (1 - b)))", "1";
    drastic_sum("a b"): "minimum(a, b) == 0 => maximum(a, b)", "1";
    nilpotent_maximum("a b"): "a + b < 1 => maximum(a, b)", "1";

    // Comparisons.
    math_above("a b"): "a > b => 1", "0";
    math_at_least("a b"): "a >= b => 1", "0";
    math_below("a b"): "a < b => 1", "0";
    math_at_most("a b"): "a <= b => 1", "0";
    math_equal("a b"): "a == b => 1", "0";
    math_not_equal("a b"): "a != b => 1", "0";

    // Functions of formulas, for the languages that lack them.
    math_min("a b"): "is_nan(a) || b < a => b", "a";
    math_max("a b"): "is_nan(a) || b > a => b", "a";
    math_log10("x"): "log(x) / 2.302585092994046";
    math_log1p("x"): "u := 1 + x", "u == 1 => x", "u > 2 => log(u)", "log(u) * x / (u - 1)";
    math_sinh("x"): "abs(x) < 1 => (expm1(x) - expm1(-x)) / 2", "(exp(x) - exp(-x)) / 2";
    math_cosh("x"): "(exp(x) + exp(-x)) / 2";
    math_tanh("x"): "x > 20 => 1", "x < -20 => -1", "e := expm1(2 * x)", "e / (e + 2)";
    math_asinh("x"):
        "a := abs(x)", "a > 1e9 => x / a * (log(a) + 0.6931471805599453)",
        "size := log1p(a + a * a / (1 + sqrt(1 + a * a)))", "x < 0 => -size", "size";
    math_acosh("x"): "log(x + sqrt(x - 1) * sqrt(x + 1))";
    math_atanh("x"): "(log1p(x) - log1p(-x)) / 2";
    math_ceil("x"): "-floor(-x)";
    math_round("x"):
        "whole := floor(abs(x))", "size := whole + math_at_least(abs(x) - whole, 0.5)", "x < 0 => -size", "size";
    math_remainder("a b"): "rest := abs(a) - abs(b) * floor(divide(abs(a), abs(b)))", "a < 0 => -rest", "rest";
    math_atan2("y x"):
        "x > 0 => atan(y / x)", "x < 0 && y >= 0 => atan(y / x) + 3.141592653589793",
        "x < 0 => atan(y / x) - 3.141592653589793", "y > 0 => 1.5707963267948966", "y < 0 => -1.5707963267948966", "0";
    expm1("x"): "u := exp(x)", "u == 1 => x", "u < 0.5 || u > 2 => u - 1", "(u - 1) * x / log(u)";

    // Hedges.
    hedge_not("degree"): "1 - minimum(degree, 1)";
    hedge_very("degree"): "d := minimum(degree, 1)", "d * d";
    hedge_somewhat("degree"): "sqrt(minimum(degree, 1))";
    hedge_extremely("degree"): "d := minimum(degree, 1)", "d <= 0.5 => 2 * d * d", "1 - 2 * (1 - d) * (1 - d)";
    hedge_seldom("degree"): "d := minimum(degree, 1)", "d <= 0.5 => sqrt(d / 2)", "1 - sqrt((1 - d) / 2)";
    hedge_any("degree"): "maximum(1, minimum(degree, 1))";

    // Shapes.
    triangle("x left peak right"): "trapezoid(x, left, peak, peak, right)";
    trapezoid("x a b c d"):
        "b <= x && x <= c => 1", "x <= a || d <= x => 0", "x < b => (x - a) / (b - a)", "(d - x) / (d - c)";
    ramp("x foot shoulder"): "clamp((x - foot) / (shoulder - foot), 0, 1) + 0";
    gaussian("x center sigma"): "z := (x - center) / sigma", "exp(-0.5 * z * z)";
    bell("x center width slope"): "1 / (1 + pow(abs((x - center) / width), 2 * slope))";
    sigmoid("x center slope"): "1 / (1 + exp(-slope * (x - center)))";
    j_shape("x threshold steepness"):
        "x > threshold => -expm1(-steepness * (x - threshold) * (x - threshold))", "0";
    singleton("x value tolerance"): "abs(x - value) <= tolerance => 1", "0";
    constant("x level"): "level";
    s_shape("x foot shoulder"):
        "x >= shoulder => 1", "x <= foot => 0", "t := (x - foot) / (shoulder - foot)",
        "t <= 0.5 => 2 * t * t", "1 - 2 * (1 - t) * (1 - t)";
    z_shape("x shoulder foot"): "s_shape(-x, -foot, -shoulder)";
    pi_shape("x a b c d"): "s_shape(x, a, b) * z_shape(x, c, d)";
    rectangle("x left right"): "left <= x && x <= right => 1", "0";
    step_up("x edge"): "x >= edge => 1", "0";
    step_down("x edge"): "x <= edge => 1", "0";
    cosine("x center width"):
        "abs(x - center) < width / 2 => (1 + cos(6.283185307179586 * (x - center) / width)) / 2", "0";
    spike("x center width"): "exp(-abs(10 * (x - center) / width))";
    concave("x inflection end"):
        "x < end && inflection < end || x >= end && inflection > end => (end - inflection) / ((end - inflection) + (end - x))", "1";
    gaussian_product("x left left_sigma right right_sigma"):
        "gaussian(minimum(x, left), left, left_sigma) * gaussian(maximum(x, right), right, right_sigma)";
    sigmoid_difference("x left left_slope right right_slope"):
        "abs(sigmoid(x, left, left_slope) - sigmoid(x, right, right_slope))";
    sigmoid_product("x left left_slope right right_slope"):
        "sigmoid(x, left, left_slope) * sigmoid(x, right, right_slope)";
    floored_sigmoid_difference("x left left_slope right right_slope"):
        "maximum(sigmoid(x, left, left_slope) - sigmoid(x, right, right_slope), 0)";
    quarter_circle("along"): "t := clamp(along, 0, 1) + 0", "sqrt(t * (2 - t))";
    arc("x foot shoulder"): "quarter_circle((x - foot) / (shoulder - foot))";
    semi_ellipse("x left right"):
        "quarter_circle(2 * minimum((x - left) / (right - left), (right - x) / (right - left)))";
    mix("start end share"): "start + (end - start) * share";
    line("x from_x from_y to_x to_y"): "from_y + (to_y - from_y) * ((x - from_x) / (to_x - from_x))";

    // Where a monotonic shape has a degree.
    ramp_inverse("y foot shoulder"): "foot + y * (shoulder - foot)";
    sigmoid_inverse("y center slope"): "center - divide(log(divide(1, y) - 1), slope)";
    j_shape_inverse("y threshold steepness"): "threshold + sqrt(-log1p(-y) / steepness)";
    s_shape_inverse("y foot shoulder"): "foot + hedge_seldom(y) * (shoulder - foot)";
    z_shape_inverse("y shoulder foot"): "s_shape_inverse(y, foot, shoulder)";
    concave_inverse("y inflection end"): "2 * end - inflection - divide(end - inflection, y)";
    arc_inverse("y foot shoulder"): "shoulder + sqrt(1 - y * y) * (foot - shoulder)";
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::model::{Choice, Hedge, Kind, SNorm, TNorm};
    use crate::tools::codegen::program::Precision;
    use crate::tools::codegen::words::snake;

    #[test]
    fn every_shape_operator_and_hedge_has_one() {
        let arity = |name: String| find(&name).map(|helper| helper.parameters.split(' ').count());
        for (prefix, keys, count) in [("", TNorm::keys(), 2), ("", SNorm::keys(), 2), ("hedge_", Hedge::keys(), 1)] {
            for key in keys {
                assert_eq!(arity(format!("{prefix}{}", snake(key))), Some(count), "{key}");
            }
        }
        for kind in Kind::ALL {
            let (name, count) = (snake(kind.key()), kind.spec().params.len() + 1);
            assert_eq!(arity(format!("{name}_inverse")), kind.spec().inverse.map(|_| count), "{name}");
            assert_eq!(arity(name), Some(count), "{kind:?}");
        }
    }

    #[test]
    fn every_one_can_be_read() {
        let mut builder = Builder::new(Precision::Double, &|_| true);
        HELPERS.iter().for_each(|helper| _ = builder.call(helper.name, []));
        assert_eq!(builder.functions.len(), HELPERS.len());
    }
}
