//! The small functions that generated code calls, each in the model's own order of operations.
//!
//! A shape, operator or hedge is named after its key. The tests compile every one and compare it
//! with the engine.

use super::source::{Parameter, Source};

/// A function of numbers.
pub struct Helper {
    pub name: &'static str,
    parameters: &'static str,
    /// Each is `name := value`, or `condition => result`; the last is the result otherwise.
    steps: &'static [&'static str],
}

pub fn find(name: &str) -> Option<&'static Helper> {
    HELPERS.iter().find(|helper| helper.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    HELPERS.iter().map(|helper| helper.name)
}

impl Helper {
    pub fn define(&self, source: &mut Source) {
        let parameters: Vec<_> = self.parameters.split(' ').map(Parameter::Number).collect();
        source.function(&source.function_name(self.name), &parameters, |source| {
            for unused in self.parameters.split(' ').filter(|parameter| !self.mentions(parameter)) {
                source.ignore(unused);
            }
            let mut otherwise = String::new();
            for step in self.steps {
                if let Some((name, value)) = step.split_once(" := ") {
                    source.constant(name, value);
                } else if let Some((condition, result)) = step.split_once(" => ") {
                    source.when(condition, |source| source.statement(&format!("return {result}")));
                } else {
                    otherwise = (*step).to_owned();
                }
            }
            otherwise
        });
    }

    fn mentions(&self, name: &str) -> bool {
        self.steps
            .iter()
            .flat_map(|step| step.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .any(|word| word == name)
    }
}

macro_rules! helpers {
    ($($name:ident($parameters:literal): $($step:literal),+;)+) => {
        &[$(Helper { name: stringify!($name), parameters: $parameters, steps: &[$($step),+] }),+]
    };
}

const HELPERS: &[Helper] = helpers! {
    clamp("x low high"): "x < low => low", "x > high => high", "x";
    clamp_infinite("x low high"): "@isfinite(x) => x", "@clamp(x, low, high)";
    held("last fallback"): "@isnan(last) => fallback", "last";
    only_if("condition value"): "condition > 0.0 => value", "0.0";
    left_end_sample("i count low high"): "low + (high - low) * i / count";
    even_sample("i count low high"): "i + 1.0 == count => high", "low + (high - low) * i / (count - 1.0)";
    midpoint_sample("i count low high"): "low + (high - low) * (i + 0.5) / count";

    // AND. The engine stops at a first degree of 0, which shows if the second is a sum above 1.
    minimum("a b"): "a < b => a", "b";
    product("a b"): "a * b";
    bounded_difference("a b"): "a == 0.0 => 0.0", "@maximum(0.0, @maximum(a, b) - 1.0 + @minimum(a, b))";
    einstein_product("a b"): "a == 0.0 => 0.0", "a * b / (1.0 + (1.0 - a) * (1.0 - b))";
    hamacher_product("a b"): "a * b == 0.0 => 0.0", "a * b / (a + b * (1.0 - a))";
    drastic_product("a b"): "@maximum(a, b) == 1.0 => @minimum(a, b)", "0.0";
    nilpotent_minimum("a b"): "a + b > 1.0 || @maximum(a, b) == 1.0 => @minimum(a, b)", "0.0";

    // OR.
    maximum("a b"): "a > b => a", "b";
    probabilistic_sum("a b"): "@maximum(a, b) + @minimum(a, b) * (1.0 - @maximum(a, b))";
    bounded_sum("a b"): "@minimum(1.0, a + b)";
    sum("a b"): "a + b";
    einstein_sum("a b"): "@minimum(1.0, (a + b) / (1.0 + a * b))";
    hamacher_sum("a b"):
        "@maximum(a, b) < 1.0 => @minimum(1.0, (a * (1.0 - b) + b * (1.0 - a)) / (1.0 - a * b))", "1.0";
    drastic_sum("a b"): "@minimum(a, b) == 0.0 => @maximum(a, b)", "1.0";
    nilpotent_maximum("a b"): "a + b < 1.0 => @maximum(a, b)", "1.0";

    // Comparisons.
    gt("a b"): "a > b => 1.0", "0.0";
    ge("a b"): "a >= b => 1.0", "0.0";
    lt("a b"): "a < b => 1.0", "0.0";
    le("a b"): "a <= b => 1.0", "0.0";
    eq("a b"): "a == b => 1.0", "0.0";
    neq("a b"): "a != b => 1.0", "0.0";

    // Hedges.
    not("degree"): "1.0 - @minimum(degree, 1.0)";
    very("degree"): "d := @minimum(degree, 1.0)", "d * d";
    somewhat("degree"): "@sqrt(@minimum(degree, 1.0))";
    extremely("degree"): "d := @minimum(degree, 1.0)", "d <= 0.5 => 2.0 * d * d", "1.0 - 2.0 * (1.0 - d) * (1.0 - d)";
    seldom("degree"): "d := @minimum(degree, 1.0)", "d <= 0.5 => @sqrt(d / 2.0)", "1.0 - @sqrt((1.0 - d) / 2.0)";
    any("degree"): "1.0";

    // Shapes.
    triangle("x left peak right"): "@trapezoid(x, left, peak, peak, right)";
    trapezoid("x a b c d"):
        "b <= x && x <= c => 1.0", "x <= a || d <= x => 0.0", "x < b => (x - a) / (b - a)", "(d - x) / (d - c)";
    ramp("x foot shoulder"): "@clamp((x - foot) / (shoulder - foot), 0.0, 1.0) + 0.0";
    gaussian("x center sigma"): "z := (x - center) / sigma", "@exp(-0.5 * z * z)";
    bell("x center width slope"): "1.0 / (1.0 + @pow(@fabs((x - center) / width), 2.0 * slope))";
    sigmoid("x center slope"): "1.0 / (1.0 + @exp(-slope * (x - center)))";
    j_shape("x threshold steepness"):
        "x > threshold => -@expm1(-steepness * (x - threshold) * (x - threshold))", "0.0";
    singleton("x value tolerance"): "@fabs(x - value) <= tolerance => 1.0", "0.0";
    constant("x level"): "level";
    s_shape("x foot shoulder"):
        "x >= shoulder => 1.0", "x <= foot => 0.0", "t := (x - foot) / (shoulder - foot)",
        "t <= 0.5 => 2.0 * t * t", "1.0 - 2.0 * (1.0 - t) * (1.0 - t)";
    z_shape("x shoulder foot"): "@s_shape(-x, -foot, -shoulder)";
    pi_shape("x a b c d"): "@s_shape(x, a, b) * @z_shape(x, c, d)";
    rectangle("x left right"): "left <= x && x <= right => 1.0", "0.0";
    step_up("x edge"): "x >= edge => 1.0", "0.0";
    step_down("x edge"): "x <= edge => 1.0", "0.0";
    cosine("x center width"):
        "@fabs(x - center) < width / 2.0 => (1.0 + @cos(6.283185307179586 * (x - center) / width)) / 2.0", "0.0";
    spike("x center width"): "@exp(-@fabs(10.0 * (x - center) / width))";
    concave("x inflection end"):
        "(x < end) == (inflection < end) => (end - inflection) / ((end - inflection) + (end - x))", "1.0";
    gaussian_product("x left left_sigma right right_sigma"):
        "@gaussian(@minimum(x, left), left, left_sigma) * @gaussian(@maximum(x, right), right, right_sigma)";
    sigmoid_difference("x left left_slope right right_slope"):
        "@fabs(@sigmoid(x, left, left_slope) - @sigmoid(x, right, right_slope))";
    sigmoid_product("x left left_slope right right_slope"):
        "@sigmoid(x, left, left_slope) * @sigmoid(x, right, right_slope)";
    floored_sigmoid_difference("x left left_slope right right_slope"):
        "@maximum(@sigmoid(x, left, left_slope) - @sigmoid(x, right, right_slope), 0.0)";
    quarter_circle("along"): "t := @clamp(along, 0.0, 1.0) + 0.0", "@sqrt(t * (2.0 - t))";
    arc("x foot shoulder"): "@quarter_circle((x - foot) / (shoulder - foot))";
    semi_ellipse("x left right"):
        "@quarter_circle(2.0 * @minimum((x - left) / (right - left), (right - x) / (right - left)))";
    line("x from_x from_y to_x to_y"): "from_y + (to_y - from_y) * ((x - from_x) / (to_x - from_x))";

    // Where a monotonic shape has a degree.
    ramp_inverse("y foot shoulder"): "foot + y * (shoulder - foot)";
    sigmoid_inverse("y center slope"): "center - @log(1.0 / y - 1.0) / slope";
    j_shape_inverse("y threshold steepness"): "threshold + @sqrt(-@log1p(-y) / steepness)";
    s_shape_inverse("y foot shoulder"): "foot + @seldom(y) * (shoulder - foot)";
    z_shape_inverse("y shoulder foot"): "@s_shape_inverse(y, foot, shoulder)";
    concave_inverse("y inflection end"): "2.0 * end - inflection - (end - inflection) / y";
    arc_inverse("y foot shoulder"): "shoulder + @sqrt(1.0 - y * y) * (foot - shoulder)";
};

#[cfg(test)]
mod tests {
    use super::super::words::snake;
    use super::*;
    use crate::model::{Choice, Hedge, Kind, SNorm, TNorm};

    #[test]
    fn every_shape_operator_and_hedge_has_one() {
        let arity = |name: String| find(&name).map(|helper| helper.parameters.split(' ').count());
        for (keys, count) in [(TNorm::keys(), 2), (SNorm::keys(), 2), (Hedge::keys(), 1)] {
            for key in keys {
                assert_eq!(arity(snake(key)), Some(count), "{key}");
            }
        }
        for kind in Kind::ALL {
            let (name, count) = (snake(kind.key()), kind.spec().params.len() + 1);
            assert_eq!(arity(format!("{name}_inverse")), kind.spec().inverse.map(|_| count), "{name}");
            assert_eq!(arity(name), Some(count), "{kind:?}");
        }
    }
}
