//! Systems made to reach each of the engine's fast paths, and to strain it.

use fuzzyforge::{EvalError, Scratch};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::agreement::{agree, same_every_way};
use crate::generate::{Case, for_all, schema_102};
use crate::naive::{Clause, Condition, Description, Function, GENERAL, Method, Rule, Variable};
use crate::support;

const CURVE_METHODS: &[&str] = &["Centroid", "Bisector", "MeanOfMaxima", "SmallestOfMaxima", "LargestOfMaxima"];

fn function(shape: &'static str, numbers: &[f64]) -> Function {
    Function { shape, numbers: numbers.to_vec(), inverted: false, height: 1.0 }
}

fn variable(min: f64, sets: Vec<Function>) -> Variable {
    Variable { min, max: min + 1.0, sets, clamp: None, method: None, fallback: None }
}

fn is(variable: usize, set: usize) -> Clause {
    Clause { variable, hedges: Vec::new(), set }
}

fn rule(condition: Condition, set: usize, weight: f64) -> Rule {
    Rule { condition, conclusions: vec![is(0, set)], weight, operators: None, group: None }
}

fn triangles(count: usize) -> Variable {
    let set =
        |peak: usize| function("Triangle", &[-1.0, 0.0, 1.0].map(|side| (peak as f64 + side) / (count - 1) as f64));
    variable(0.0, (0..count).map(set).collect())
}

/// Up to six output sets on one short range, so that three or more often overlap. Corners that
/// coincide make vertical edges, and eighths make a strength equal to a degree. The last row fires
/// nothing.
fn overlapping(
    implication: &'static str,
    aggregation: &'static str,
    methods: &'static [&str],
) -> impl Strategy<Value = Case> {
    let eighth = || prop_oneof![3 => (0..=8).prop_map(|eighths| f64::from(eighths) / 8.0), 1 => 0.0..1.0];
    let weight = prop_oneof![3 => eighth(), 1 => select(vec![1e-9, 1e-30, 1e-200])];
    let set = ([eighth(), eighth(), eighth(), eighth()], prop::bool::weighted(0.15));
    let (sets, rules) = (vec(set, 1..=6), vec((0..2usize, 0..60usize, weight), 1..=9));
    let setting = (select(methods), select(vec![2, 9, 33, 201]), select(vec![0.0, -0.5, 1000.0]), 0.0..1.0);
    (sets, rules, setting).prop_map(move |(sets, rules, (defuzzifier, samples, min, x))| {
        let sets: Vec<Function> = Vec::from_iter(sets.into_iter().map(|(mut corners, is_smooth)| {
            corners.sort_by(f64::total_cmp);
            match is_smooth {
                true => function("Gaussian", &[min + corners[1], 0.03 + corners[0]]),
                false => function("Trapezoid", &corners.map(|corner| min + corner)),
            }
        }));
        let rules =
            rules.into_iter().map(|(from, to, weight)| rule(Condition::Input(is(0, from)), to % sets.len(), weight));
        let system = Description {
            and: "Minimum",
            or: "Maximum",
            activation: GENERAL,
            method: Method { implication, aggregation, defuzzifier, sampling: "Ends", samples },
            inputs: vec![variable(0.0, vec![function("Ramp", &[0.0, 1.0]), function("Triangle", &[0.0, 0.5, 1.0])])],
            rules: rules.collect(),
            outputs: vec![variable(min, sets)],
        };
        Case { system, rows: [x, 1.0, 0.5, 0.25, 1e-12, 0.0].map(|x| vec![x]).into() }
    })
}

#[test]
fn clip_and_maximum_by_prefix_sums() {
    agree(600, overlapping("Clip", "Maximum", &["Centroid"]));
}

#[test]
fn uncapped_sums_in_closed_form() {
    agree(200, overlapping("Clip", "Sum", &["Centroid"]));
    agree(200, overlapping("Scale", "Sum", &["Centroid"]));
}

#[test]
fn tables_under_each_defuzzifier() {
    for (implication, aggregation) in
        [("Clip", "Maximum"), ("Scale", "Maximum"), ("Scale", "Sum"), ("Clip", "ProbabilisticSum")]
    {
        agree(100, overlapping(implication, aggregation, CURVE_METHODS));
    }
}

/// Enough rules of every kind for the engine to index them.
fn many_rules() -> impl Strategy<Value = Case> {
    schema_102().prop_map(|mut case| {
        let rules = &case.system.rules;
        case.system.rules = rules.iter().chain(rules.iter().rev()).cycle().take(24).cloned().collect();
        case
    })
}

#[test]
fn the_index_skips_no_rule_of_any_kind() {
    agree(200, many_rules());
}

#[test]
fn the_index_finds_the_cells_of_a_shuffled_grid() {
    // 70 sets are more than one word of bits holds.
    let grid = select(vec![vec![70], vec![5, 70], vec![24, 24], vec![4, 3, 5, 4]]).prop_flat_map(|counts| {
        let cells = Just(Vec::from_iter(0..counts.iter().product::<usize>())).prop_shuffle();
        let rows = vec(vec(prop_oneof![4 => 0.0..1.0, 1 => select(vec![0.0, 0.5, 1.0])], counts.len()), 6);
        (Just(counts), cells, rows, select(&["Centroid", "WeightedAverage"][..]))
    });
    let grid = grid.prop_map(|(counts, cells, rows, defuzzifier)| {
        let rules = cells.iter().skip(cells.len() / 10).map(|&cell| {
            let set = |input: usize| cell / counts[..input].iter().product::<usize>() % counts[input];
            let clauses = (0..counts.len()).rev().map(|input| Condition::Input(is(input, set(input))));
            rule(Condition::And(clauses.collect()), cell % 5, 1.0)
        });
        let system = Description {
            and: "Product",
            or: "Maximum",
            activation: GENERAL,
            method: Method { implication: "Clip", aggregation: "Maximum", defuzzifier, sampling: "Ends", samples: 21 },
            inputs: counts.iter().map(|&count| triangles(count)).collect(),
            outputs: vec![triangles(5)],
            rules: rules.collect(),
        };
        Case { system, rows }
    });
    agree(16, grid);
}

/// This covers what the naive evaluator leaves out: degrees above 1, and hedged strengths.
#[test]
fn a_long_batch_gives_the_very_numbers_of_single_rows() {
    let twists = (any::<bool>(), select(vec!["", "NOT ", "VERY "]));
    for_all(150, (prop_oneof![schema_102(), many_rules()], twists), |(Case { mut system, rows }, (sums, hedge))| {
        system.or = if sums { "Sum" } else { system.or };
        system.method.samples = 11;
        system.method.aggregation = if system.method.uses_curve() { "Maximum" } else { system.method.aggregation };
        let mut preset = system.to_json(102);
        for rule in preset["Rules"].as_array_mut().unwrap().iter_mut().filter(|_| !hedge.is_empty()) {
            let parts = rule.as_str().and_then(|text| text.split_once(" THEN "));
            if let Some((condition, then)) = parts.filter(|(_, then)| !then.contains("AND") && !then.contains("WITH")) {
                *rule = format!("{condition} THEN {hedge}({then})").into();
            }
        }
        // More than a block, on the way from each row to the next.
        let between = |step: usize| {
            let (from, to) = (&rows[step / 35], &rows[(step / 35 + 1) % rows.len()]);
            from.iter().zip(to).map(|(a, b)| a + (b - a) * (step % 35) as f64 / 35.0).collect()
        };
        same_every_way(&support::engine(&preset), &Vec::from_iter((0..140).map(between)), &mut Scratch::default())
    });
}

#[test]
fn a_refused_row_is_named_and_those_before_it_are_done() {
    let engine = support::engine(&support::fan());
    let (mut inputs, mut outputs) = (vec![4.0; 400], vec![0.0; 400]);
    inputs[300] = f64::NAN;
    let refusal = engine.evaluate_batch(&inputs, &mut outputs, &mut engine.scratch());
    assert!(matches!(refusal, Err(EvalError::NotFinite { row: 300, input: 0, .. })), "{refusal:?}");
    assert_eq!(outputs[..300], [40.0; 300]);
}

/// Far out on a Gaussian a strength keeps only a few bits, and a product with it keeps fewer.
#[test]
fn a_subnormal_strength_gives_the_result_of_a_merely_small_one() {
    for (defuzzifier, sampling, implication, aggregation) in [
        ("WeightedAverage", "Ends", "Clip", "Maximum"),
        ("ValueAverage", "Ends", "Clip", "Maximum"),
        ("Centroid", "Ends", "Clip", "Maximum"),
        ("Centroid", "Ends", "Clip", "Sum"),
        ("Centroid", "Midpoints", "Clip", "ProbabilisticSum"),
        ("Centroid", "Exact", "Clip", "Maximum"),
    ] {
        let engine =
            support::engine(&far_tail(Method { implication, aggregation, defuzzifier, sampling, samples: 11 }));
        let [small, subnormal] = [10.0, 38.55].map(|x| engine.trace(&[x]).unwrap());
        assert!(subnormal.strengths()[0].is_subnormal());
        support::assert_near(subnormal.outputs()[0], small.outputs()[0], 1e-12);
        same_every_way(&engine, &[vec![1.0], vec![38.55], vec![50.0]], &mut Scratch::default()).unwrap();
    }
}

/// One rule, whose strength is subnormal at 38.55.
pub fn far_tail(method: Method) -> serde_json::Value {
    let system = Description {
        and: "Minimum",
        or: "Maximum",
        activation: GENERAL,
        method,
        inputs: vec![Variable { max: 100.0, ..variable(0.0, vec![function("Gaussian", &[0.0, 1.0])]) }],
        outputs: vec![variable(0.0, vec![function("Triangle", &[0.02, 0.2, 0.47])])],
        rules: vec![rule(Condition::Input(is(0, 0)), 0, 1.0)],
    };
    system.to_json(103)
}
