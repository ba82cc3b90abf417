//! Defuzzifying without a curve: each rule stands for one value, weighted by its strength.

use super::output::{Output, Target, TermValue};
use super::{Builder, sets};
use crate::runtime::engine::inspect::{TINY_WEIGHT, TINY_WEIGHT_SCALE};
use crate::runtime::model::{Comparison, Defuzzifier};
use crate::tools::codegen::program::{Local, Precision, Real, Test, compare, is_positive};

pub const TINY_WEIGHTS: &str = "A power of two keeps the products of tiny weights from underflowing.";

/// Writes a weighted method. `values` are the inputs and the earlier outputs.
pub fn write(builder: &mut Builder, output: &Output<'_>, target: Target, values: &[Local]) {
    let value_of = |builder: &mut Builder, term: usize, strength: &Real| {
        let function = &output.variable.sets[output.terms[term].set].function;
        match &output.values[term] {
            TermValue::Formula(formula) => Some(sets::formula(builder, formula, values)),
            TermValue::Inverse => {
                Some(sets::inverse(builder, function, function.curve()?, strength.clone(), output.variable.range))
            }
            TermValue::Nothing => None,
        }
    };
    let merged = (output.inference.defuzzifier == Defuzzifier::ValueAverage).then(|| {
        let with_value =
            |(term, strength): &(usize, Real)| Some((strength.clone(), value_of(builder, *term, strength)?));
        let mut terms: Vec<(Real, Real)> = output.firings.iter().filter_map(with_value).collect();
        merge_equal_values(builder, output, &mut terms);
        terms
    });
    let each_with_value = |builder: &mut Builder, body: &dyn Fn(&mut Builder, Real, Real)| match &merged {
        Some(terms) => terms.iter().cloned().for_each(|(strength, value)| body(builder, strength, value)),
        None => output.each_firing(builder, |builder, term, strength| {
            if let Some(value) = value_of(builder, term, &strength) {
                body(builder, strength, value);
            }
        }),
    };

    let stem = output.stem();
    let weight = builder.declare(&format!("{stem}_weight"), 0.0);
    each_with_value(builder, &|builder, strength, _| builder.increase(weight, strength));
    let is_average = !output.inference.defuzzifier.is_sum();
    let scale = (is_average && builder.precision == Precision::Double).then(|| {
        builder.comment(TINY_WEIGHTS);
        let scale = builder.declare(&format!("{stem}_scale"), 1.0);
        builder.when(compare(weight, Comparison::Below, TINY_WEIGHT), |builder| builder.set(scale, TINY_WEIGHT_SCALE));
        scale
    });
    let scaled = |value: Real| scale.map_or(value.clone(), |scale| value * scale);
    let total = builder.declare(&format!("{stem}_total"), 0.0);
    each_with_value(builder, &|builder, strength, value| {
        // A rule that does not fire adds nothing, even if its value is not finite.
        let (is_plain, part) =
            (matches!(value, Real::Number(number) if number.is_finite()), scaled(strength.clone()) * value);
        if is_plain {
            builder.increase(total, part);
        } else {
            builder.when(is_positive(strength), |builder| builder.increase(total, part));
        }
    });
    let value = if is_average { total / scaled(weight.into()) } else { total.into() };
    target.when_fired(builder, is_positive(weight), |builder| builder.set(target.result, value));
}

/// Moves the strength of each term to the first that fires with the same value.
fn merge_equal_values(builder: &mut Builder, output: &Output<'_>, terms: &mut [(Real, Real)]) {
    let may_be_equal = |a: &Real, b: &Real| !matches!((a, b), (Real::Number(a), Real::Number(b)) if a != b);
    let pairs = (0..terms.len()).flat_map(|first| (first + 1..terms.len()).map(move |later| (first, later)));
    let pairs: Vec<(usize, usize)> =
        pairs.filter(|&(first, later)| may_be_equal(&terms[first].1, &terms[later].1)).collect();
    let (stem, mut strengths) = (output.stem(), vec![None; terms.len()]);
    for (first, later) in pairs {
        let [own, other] = [first, later].map(|at| {
            *strengths[at].get_or_insert_with(|| {
                let (strength, value) = &mut terms[at];
                if !matches!(value, Real::Number(_)) {
                    *value = builder.declare(&format!("{stem}_value"), value.clone()).into();
                }
                let local = builder.declare(&format!("{stem}_strength"), strength.clone());
                *strength = local.into();
                local
            })
        });
        let mut tests = vec![is_positive(own), is_positive(other)];
        if !matches!((&terms[first].1, &terms[later].1), (Real::Number(_), Real::Number(_))) {
            tests.push(compare(terms[first].1.clone(), Comparison::Equal, terms[later].1.clone()));
        }
        let merged = builder.apply(output.inference.aggregation, own, other);
        builder.when(Test::All(tests), |builder| {
            builder.set(own, merged);
            builder.set(other, 0.0);
        });
    }
}
