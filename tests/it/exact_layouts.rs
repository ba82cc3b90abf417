//! Continuous results for many output sets that overlap in awkward ways, against the naive evaluator.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::agreement::agree;
use crate::generate::Case;
use crate::naive::{Clause, Condition, Description, Function, GENERAL, Method, Rule, Variable};

/// The shape of the set that lies a fraction `t` of the way along, when the sets are `step` apart.
type Layout = fn(f64, f64) -> (&'static str, Vec<f64>);

const LAYOUTS: &[Layout] = &[
    |t, step| ("Gaussian", vec![t, step / 2.355]),
    |t, _| ("Gaussian", vec![t, 0.3]),
    |t, _| ("Gaussian", vec![0.4, 0.02 + 0.3 * t]),
    |_, _| ("Gaussian", vec![0.4, 0.1]),
    |t, _| ("Gaussian", vec![0.4 + 1e-4 * t, 0.1]),
    |t, step| ("Bell", vec![t, step / 2.0, 1.0]),
    |t, _| ("Sigmoid", vec![1.0 - t, 20.0 * t - 10.3]),
    |t, step| ("Cosine", vec![t, 3.3 * step]),
    |t, _| ("SigmoidProduct", vec![t - 0.02, 30.0, t + 0.05, -17.0]),
    |t, _| ("Triangle", vec![t - 0.77, t, t + 0.61]),
    |t, _| ("Ramp", vec![t * t - 0.3, 2.0 - t]),
];

const AGGREGATIONS: &str =
    "Maximum Sum BoundedSum ProbabilisticSum EinsteinSum HamacherSum DrasticSum NilpotentMaximum";
const DEFUZZIFIERS: &str = "Centroid Bisector MeanOfMaxima SmallestOfMaxima LargestOfMaxima";

/// Each set is concluded by one rule that always holds, so the weights are the strengths.
fn case(layout: Layout, method: Method, weights: &[f64]) -> Case {
    let function = |(shape, numbers)| Function { shape, numbers, inverted: false, height: 1.0 };
    let variable = |sets| Variable { min: 0.0, max: 1.0, sets, clamp: None, method: None, fallback: None };
    let clause = |set| Clause { variable: 0, hedges: Vec::new(), set };
    let rule = |(set, &weight)| Rule {
        condition: Condition::Input(clause(0)),
        conclusions: vec![clause(set)],
        weight,
        operators: None,
        group: None,
    };
    let step = 1.0 / (weights.len() - 1) as f64;
    let system = Description {
        and: "Minimum",
        or: "Maximum",
        activation: GENERAL,
        method,
        inputs: vec![variable(vec![function(("Constant", vec![1.0]))])],
        outputs: vec![variable((0..weights.len()).map(|set| function(layout(set as f64 * step, step))).collect())],
        rules: weights.iter().enumerate().map(rule).collect(),
    };
    Case { system, rows: vec![vec![0.5]] }
}

#[test]
fn many_overlapping_sets() {
    let word = |words: &'static str| select(words.split(' ').collect::<Vec<_>>());
    let method = (word("Clip Scale"), word(AGGREGATIONS), word(DEFUZZIFIERS)).prop_map(
        |(implication, aggregation, defuzzifier)| Method {
            implication,
            aggregation,
            defuzzifier,
            sampling: "Exact",
            samples: 201,
        },
    );
    let weights = prop_oneof![vec(0.01..0.9, 12..30), vec(0.001..0.08, 12..30), vec(Just(0.23), 12..30)];
    agree(80, (select(LAYOUTS), method, weights).prop_map(|(layout, method, weights)| case(layout, method, &weights)));
}
