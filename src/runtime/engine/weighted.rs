//! Defuzzifying without a curve: each rule stands for one value, weighted by its strength.

use multiversion::multiversion;

use super::aggregate::{Firing, TermCurve};
use super::columns::{self, Column};
use super::exact::Exact;
use super::output::{Levels, Quotients};
use super::quotient::Quotient;
use super::{formulas, shapes};
use crate::runtime::model::formula::Expression;
use crate::runtime::model::{Defuzzifier, Range, SNorm, Shape, System, validate};

#[derive(Debug)]
pub struct Weighted {
    values: Vec<Value>,
    range: Range,
}

/// What a term stands for.
#[derive(Debug)]
enum Value {
    Fixed(f64),
    /// Factors by input index, and a constant.
    Linear(Vec<(usize, f64)>, f64),
    Formula(Expression<usize>),
    /// The point at which the set equals the rule's strength (Tsukamoto).
    Inverse,
    /// The set is zero over the whole range, so its rules say nothing.
    Nothing,
}

impl Weighted {
    pub fn new(system: &System, output: usize, terms: &[TermCurve]) -> Self {
        let variable = &system.outputs[output];
        let (range, tsukamoto) = (variable.range, system.inference(variable).defuzzifier.is_tsukamoto());
        let value = |term: &TermCurve| match &term.function.shape {
            Shape::Linear(linear) => {
                let factor =
                    |(input, factor): &(String, f64)| Some((validate::input_index(system, input).ok()?, *factor));
                Some(Value::Linear(linear.coefficients.iter().map(factor).collect::<Option<_>>()?, linear.constant))
            }
            shape @ Shape::Formula(_) => validate::expression(system, output, shape).map(Value::Formula),
            _ if tsukamoto && term.hedges.is_empty() && term.function.inverse(0.5).is_some() => Some(Value::Inverse),
            _ => fixed_value(term, range).map(Value::Fixed),
        };
        Self { values: terms.iter().map(|term| value(term).unwrap_or(Value::Nothing)).collect(), range }
    }

    #[inline(always)]
    pub fn defuzzify(
        &self,
        terms: &[TermCurve],
        firings: impl Iterator<Item = Firing>,
        defuzzifier: Defuzzifier,
        values: &[f64],
    ) -> Quotient {
        let mut total = Quotient::default();
        for firing in firings {
            if let Some(value) = self.value(terms, &firing, values) {
                total.add(value, firing.strength);
            }
        }
        if defuzzifier.is_sum() { Quotient { weight: f64::from(total.weight > 0.0), ..total } } else { total }
    }

    /// Fills `found` with the value and the strength of each firing that has a value.
    pub fn list_values(&self, terms: &[TermCurve], firings: &[Firing], values: &[f64], found: &mut Vec<[f64; 2]>) {
        found.clear();
        found.extend(firings.iter().filter_map(|firing| Some([self.value(terms, firing, values)?, firing.strength])));
    }

    /// Adds the sums and weights of each row of a block.
    pub fn add_columns(
        &self,
        rows: usize,
        terms: &[TermCurve],
        levels: Levels<'_>,
        values: &[Column],
        quotients: &mut Quotients,
    ) {
        let Quotients { sums, weights, spare, .. } = quotients;
        let stood_for = &mut spare[..rows];
        for (&term, levels) in levels.terms.iter().zip(levels.strengths) {
            match &self.values[term] {
                Value::Fixed(value) => stood_for.fill(*value),
                Value::Linear(factors, constant) => {
                    stood_for.fill(*constant);
                    factors.iter().for_each(|&(input, factor)| add_multiple(stood_for, factor, &values[input]));
                }
                Value::Formula(expression) => formulas::evaluate(stood_for, expression, values),
                Value::Inverse => {
                    shapes::inverses(stood_for, &terms[term].function, &levels[..rows]);
                    stood_for.iter_mut().for_each(|x| *x = columns::unmasked(self.finite(*x)));
                }
                Value::Nothing => continue,
            }
            weigh(sums, weights, levels, stood_for);
        }
    }

    /// The value that one firing stands for.
    #[inline(always)]
    pub fn value(&self, terms: &[TermCurve], firing: &Firing, values: &[f64]) -> Option<f64> {
        match self.values[firing.term] {
            // One test for the commonest kind is quicker than a jump among all.
            Value::Fixed(value) => Some(value),
            _ => self.any_value(terms, firing, values),
        }
    }

    #[inline(never)]
    fn any_value(&self, terms: &[TermCurve], firing: &Firing, values: &[f64]) -> Option<f64> {
        match &self.values[firing.term] {
            Value::Fixed(value) => Some(*value),
            Value::Linear(factors, constant) => {
                Some(factors.iter().fold(*constant, |sum, &(input, factor)| sum + factor * values[input]))
            }
            Value::Formula(expression) => Some(expression.evaluate(values)),
            Value::Inverse => Some(self.inverse(&terms[firing.term], firing.strength)),
            Value::Nothing => None,
        }
    }

    fn inverse(&self, term: &TermCurve, strength: f64) -> f64 {
        self.finite(term.function.inverse(strength).expect("a shape that has an inverse has it for every degree"))
    }

    /// `x`, or the end of the range if `x` is infinite, as a sigmoid's inverse is at 1.
    #[inline(always)]
    fn finite(&self, x: f64) -> f64 {
        if x.is_finite() { x } else { self.range.clamp(x) }
    }
}

/// Merges the strengths of equal values into the first of them, and leaves the others at zero.
pub fn merge_equal_values(weighted_values: &mut [[f64; 2]], aggregation: SNorm) {
    let mut rest = weighted_values;
    while let Some(([value, strength], later)) = rest.split_first_mut() {
        for [_, other] in later.iter_mut().filter(|[other, strength]| other == value && *strength > 0.0) {
            *strength = aggregation.apply(*strength, std::mem::take(other));
        }
        rest = later;
    }
}

/// The shape's own value if it has one, and else its centroid.
pub fn fixed_value(term: &TermCurve, range: Range) -> Option<f64> {
    term.function.value().filter(|_| term.hedges.is_empty()).or_else(|| Exact::centroid_of(term, range))
}

#[multiversion(targets = "simd")]
fn add_multiple(sums: &mut [f64], factor: f64, xs: &[f64]) {
    for (sum, x) in sums.iter_mut().zip(xs) {
        *sum += factor * x;
    }
}

/// Adds each value, weighted by its level. Where the level is zero, the value may be anything.
#[multiversion(targets = "simd")]
fn weigh(sums: &mut [f64], weights: &mut [f64], levels: &[f64], values: &[f64]) {
    for ((sum, weight), (&level, value)) in sums.iter_mut().zip(weights).zip(levels.iter().zip(values)) {
        let (new_sum, new_weight) = (*sum + level * value, *weight + level);
        *sum = columns::unmasked(if level > 0.0 { new_sum } else { *sum });
        *weight = columns::unmasked(if level > 0.0 { new_weight } else { *weight });
    }
}
