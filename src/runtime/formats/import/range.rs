//! A range for a variable whose file gives none that can be used.

use std::collections::HashMap;

use crate::runtime::model::formula::{CONSTANTS, Expression, Formula};
use crate::runtime::model::shape::{Curve, Linear};
use crate::runtime::model::{Function, Kind, Range, Set, Shape, Variable, math, number};

/// The range that spans the sets, and whichever ends of `written` are finite.
pub fn derived(written: Option<Range>, sets: &[Set], inputs: &[Variable]) -> Range {
    let ranges = inputs.iter().map(|input| (input.name.as_str(), input.range));
    let ranges: Ranges<'_> =
        CONSTANTS.map(|(name, value)| (name, Range::new(value, value))).into_iter().chain(ranges).collect();
    let extents = sets.iter().flat_map(|set| match &set.function.shape {
        Shape::Curve(curve) => extent(curve),
        Shape::Linear(linear) => linear_reach(linear, &ranges),
        Shape::Formula(formula) => formula_reach(formula, &ranges),
        _ => set.function.positions(),
    });
    let ends = written.into_iter().flat_map(|range| [range.min, range.max]);
    Range::spanning(ends.chain(extents)).map_or(Range::UNIT, Range::or_drawable)
}

/// The ranges of the inputs and constants, by name.
type Ranges<'a> = HashMap<&'a str, Range>;

/// The points that jFuzzyLogic stretches a range over.
fn extent(curve: &Curve) -> Vec<f64> {
    let [a, b, c, d] = curve.params;
    let around = |centre: f64, reach: f64| vec![centre - reach, centre + reach];
    match curve.kind {
        Kind::Gaussian => around(a, 4.0 * b),
        Kind::GaussianProduct => vec![a - 4.0 * b, c + 4.0 * d],
        Kind::Bell => around(a, b * math::pow(999.0, 0.5 / c)),
        Kind::Sigmoid => around(a, 9.0 / b),
        Kind::SigmoidDifference | Kind::FlooredSigmoidDifference | Kind::SigmoidProduct => {
            [around(a, 9.0 / b), around(c, 9.0 / d)].concat()
        }
        _ => Function::from(Shape::Curve(*curve)).outline().map_or(Vec::new(), |outline| outline.0.to_vec()),
    }
}

/// Roughly the least and the greatest value of a linear conclusion.
fn linear_reach(linear: &Linear, ranges: &Ranges<'_>) -> Vec<f64> {
    let ends = linear.coefficients.iter().fold([linear.constant; 2], |[least, greatest], (input, factor)| {
        let range = ranges.get(input.as_str()).unwrap_or(&Range::UNIT);
        let (a, b) = (factor * range.min, factor * range.max);
        [least + a.min(b), greatest + a.max(b)]
    });
    ends.map(rough).to_vec()
}

/// A formula's values as the inputs rise together.
fn formula_reach(formula: &Formula, ranges: &Ranges<'_>) -> Vec<f64> {
    let at = |fraction: f64| {
        let value = |word: &str| ranges.get(word).map(|range| Expression::Number(range.at(fraction))).ok_or(());
        Some(rough(formula.expression().ok()?.bind(&|word| value(&word.text)).ok()?.evaluate(&[])))
    };
    [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().filter_map(at).collect()
}

fn rough(value: f64) -> f64 {
    number::significant(value, 3)
}
