//! Seeded strategies for whole systems, each with rows to evaluate.

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::naive::{Activation, Clause, Condition, Description, Function, GENERAL, Method, Rule, Variable};

/// Words to choose from: those of schema 2, and those that 102 adds.
type Words = [&'static str; 2];

const SHAPES: Words = [
    "Triangle Trapezoid Ramp Gaussian Bell Sigmoid JShape Singleton Constant",
    "SShape ZShape PiShape Rectangle StepUp StepDown Cosine Spike Concave GaussianProduct SigmoidDifference \
     SigmoidProduct Points",
];
const MORE_ANDS: &str = "BoundedDifference EinsteinProduct HamacherProduct DrasticProduct NilpotentMinimum";
const ANDS: Words = ["Minimum Product", MORE_ANDS];
const IMPLICATIONS: Words = ["Clip Scale", MORE_ANDS];
const ORS: Words = ["Maximum ProbabilisticSum", "BoundedSum EinsteinSum HamacherSum DrasticSum NilpotentMaximum"];
const AGGREGATIONS: Words =
    ["Maximum ProbabilisticSum BoundedSum", "Sum EinsteinSum HamacherSum DrasticSum NilpotentMaximum"];
const DEFUZZIFIERS: Words = [
    "Centroid Bisector MeanOfMaxima SmallestOfMaxima LargestOfMaxima WeightedAverage",
    "WeightedSum SetAverage Tsukamoto TsukamotoSum",
];
const HEDGES: Words = ["NOT", "VERY SOMEWHAT EXTREMELY SELDOM ANY"];

#[derive(Clone, Debug)]
pub struct Case {
    pub system: Description,
    /// Some lie outside the inputs' ranges.
    pub rows: Vec<Vec<f64>>,
}

/// Runs `test` on so many values, the same ones each time.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() };
    let config = Config { max_shrink_iters: 500, ..config };
    if let Err(failure) = TestRunner::new(config).run(&strategy, test) {
        panic!("{failure}");
    }
}

/// Systems that schema 2 can express.
pub fn schema_2() -> impl Strategy<Value = Case> {
    case(false)
}

/// Systems with all that schema 102 adds.
pub fn schema_102() -> impl Strategy<Value = Case> {
    case(true)
}

/// Systems with all that schema 103 adds.
pub fn schema_103() -> impl Strategy<Value = Case> {
    let groups = ([activation(), activation()], vec(weighted(0.3, 0..2usize), 9));
    (schema_102(), activation(), groups, any::<bool>()).prop_map(|(mut case, shared, (own, groups), by_value)| {
        let system = &mut case.system;
        system.activation = shared;
        for (rule, group) in system.rules.iter_mut().zip(groups) {
            rule.group = group.map(|number| (number, own[number]));
        }
        for set in system.inputs.iter_mut().chain(&mut system.outputs).flat_map(|variable| &mut variable.sets) {
            set.shape = match set.shape {
                "Concave" => "Arc",
                "Ramp" => "SemiEllipse",
                "SigmoidDifference" | "SigmoidProduct" => "FlooredSigmoidDifference",
                other => other,
            };
        }
        system.method.sampling = "LeftEnds";
        if by_value && !system.method.uses_curve() {
            share_values(system);
        }
        case
    })
}

/// Makes the outputs average by value, over constants of which every other one is equal.
fn share_values(system: &mut Description) {
    system.method.defuzzifier = "ValueAverage";
    for output in &mut system.outputs {
        output.method = output.method.map(|own| Method { defuzzifier: "ValueAverage", ..own });
        let curves = output.sets.iter_mut().filter(|set| !matches!(set.shape, "Linear" | "Formula"));
        for (set, value) in curves.zip([output.min, output.max].into_iter().cycle()) {
            *set = Function { shape: "Singleton", numbers: vec![value, 0.0], inverted: false, height: 1.0 };
        }
    }
    system.rules.iter_mut().flat_map(|rule| &mut rule.conclusions).for_each(|clause| clause.hedges.clear());
}

fn activation() -> impl Strategy<Value = Activation> {
    let methods = select(&["General", "Highest", "Lowest", "First", "Last", "Threshold", "Proportional"][..]);
    let comparisons = select(&["AtLeast", "Above", "AtMost", "Below", "Equal", "NotEqual"][..]);
    (methods, 1..=3usize, comparisons, prop_oneof![Just(0.5), 0.01..0.6])
        .prop_map(|(method, count, comparison, threshold)| Activation { method, count, comparison, threshold })
}

fn case(extended: bool) -> impl Strategy<Value = Case> {
    let settings = (word(ANDS, extended), word(ORS, extended), method(extended));
    let variables = (vec(variable(extended), 1..=3), vec(variable(extended), 1..=3));
    let sugeno = vec(beyond(extended, (any::<bool>(), vec(-2.0..2.0, 4))), 3);
    let rows = vec(vec(fraction(), 3), 4);
    (settings, variables, vec(rule(extended), 0..=9), sugeno, rows).prop_map(
        |((and, or, method), (mut inputs, outputs), rules, sugeno, rows)| {
            inputs.iter_mut().for_each(|input| (input.method, input.fallback) = (None, None));
            let mut system = Description { and, or, activation: GENERAL, method, inputs, outputs, rules: Vec::new() };
            for (index, sugeno) in sugeno.into_iter().enumerate().take(system.outputs.len()) {
                if let Some((linear, numbers)) = sugeno.filter(|_| !system.method_of(index).uses_curve()) {
                    let (shape, numbers) = match linear {
                        true => ("Linear", numbers[..=system.inputs.len()].to_vec()),
                        false => ("Formula", vec![numbers[0], numbers[1] + 3.0]),
                    };
                    system.outputs[index].sets[0] = Function { shape, numbers, inverted: false, height: 1.0 };
                }
            }
            system.rules = rules.into_iter().map(|rule| fitted(rule, &system)).collect();
            let row =
                |row: &Vec<f64>| system.inputs.iter().zip(row).map(|(v, t)| v.min + (v.max - v.min) * t).collect();
            Case { rows: rows.iter().map(row).collect(), system }
        },
    )
}

fn word([plain, more]: Words, extended: bool) -> impl Strategy<Value = &'static str> {
    select(plain.split_whitespace().chain(more.split_whitespace().filter(|_| extended)).collect::<Vec<_>>())
}

/// Sometimes a value, if schema 102 is allowed.
fn beyond<S: Strategy>(extended: bool, strategy: S) -> impl Strategy<Value = Option<S::Value>> {
    weighted(0.35, strategy).prop_map(move |value| value.filter(|_| extended))
}

/// A place along a range or just outside it. Eighths often coincide, which makes vertical edges,
/// ties and inputs that lie right on a vertex.
fn fraction() -> impl Strategy<Value = f64> {
    prop_oneof![2 => (-1..=9).prop_map(|eighths| f64::from(eighths) / 8.0), 1 => -0.2..1.2]
}

fn method(extended: bool) -> impl Strategy<Value = Method> {
    let words = [IMPLICATIONS, AGGREGATIONS, DEFUZZIFIERS, ["Ends", "Midpoints"]].map(|words| word(words, extended));
    (words, prop_oneof![select(vec![11, 17, 65, 201]), 11..150usize]).prop_map(
        |([implication, aggregation, defuzzifier, sampling], samples)| Method {
            implication,
            aggregation,
            defuzzifier,
            sampling,
            samples,
        },
    )
}

fn variable(extended: bool) -> impl Strategy<Value = Variable> {
    let range = select(vec![(0.0, 1.0), (-8.0, 8.0), (-30.0, -10.0), (100.0, 3300.0), (0.0, 0.0625)]);
    let places = [(); 4].map(|()| fraction());
    let set = (word(SHAPES, extended), places, [0.0..1.0, 0.0..1.0], prop::bool::weighted(0.2));
    let sets = vec((set, beyond(extended, 0.2..1.0)), 1..=5);
    let fallback = beyond(extended, prop_oneof![Just(f64::NAN), -50.0..50.0]);
    let own = (beyond(extended, any::<bool>()), beyond(extended, method(true)), fallback);
    (range, sets, own).prop_map(|((min, max), sets, (clamp, method, fallback))| {
        let sets = sets.into_iter().map(|((shape, places, free, inverted), height)| {
            let numbers = numbers(shape, places.map(|t| min + (max - min) * t), free, max - min);
            Function { shape, numbers, inverted, height: height.unwrap_or(1.0) }
        });
        Variable { min, max, sets: sets.collect(), clamp, method, fallback }
    })
}

/// Legal parameters for a shape, from four positions and two numbers from 0 to 1.
fn numbers(shape: &str, mut places: [f64; 4], [u, v]: [f64; 2], span: f64) -> Vec<f64> {
    let [first, second, ..] = places;
    places.sort_by(f64::total_cmp);
    let [a, b, c, d] = places;
    let (width, other_width) = (span * (0.08 + 0.4 * u), span * (0.08 + 0.4 * v));
    let slope = if v < 0.5 { -2.0 / width } else { 2.0 / width };
    match shape {
        "Triangle" => vec![a, b, d],
        "Trapezoid" | "PiShape" => vec![a, b, c, d],
        "Ramp" | "Concave" => vec![first, if first == second { first + width } else { second }],
        "Gaussian" | "Cosine" => vec![first, width],
        "Spike" => vec![first, 4.0 * width],
        "Bell" => vec![first, width, (1.0 + 7.0 * v).floor() / 2.0],
        "Sigmoid" => vec![first, slope],
        "JShape" => vec![first, 0.25 / (width * width)],
        "Singleton" => vec![first, span * (u * 3.0).floor() / 16.0],
        "Constant" => vec![(u * 5.0).floor() / 4.0],
        "SShape" | "ZShape" | "Rectangle" => vec![a, c],
        "StepUp" | "StepDown" => vec![first],
        "GaussianProduct" => vec![first, width, second, other_width],
        "SigmoidDifference" | "SigmoidProduct" => vec![a, 2.0 / other_width, d, slope],
        "Points" => vec![a, u, b, 1.0, c, v, d, 0.0],
        other => panic!("no shape {other}"),
    }
}

fn clause(extended: bool) -> impl Strategy<Value = Clause> {
    let hedges = weighted(0.25, vec(word(HEDGES, extended), 1..=1 + usize::from(extended)));
    (0..6usize, hedges, 0..60usize).prop_map(|(variable, hedges, set)| Clause {
        variable,
        hedges: hedges.unwrap_or_default(),
        set,
    })
}

fn rule(extended: bool) -> impl Strategy<Value = Rule> {
    let leaf = (clause(extended), beyond(extended, Just(()))).prop_map(|(clause, output)| match output {
        Some(()) => Condition::Output(clause),
        None => Condition::Input(clause),
    });
    let condition = leaf.prop_recursive(if extended { 3 } else { 1 }, 8, 3, move |part| {
        (vec(part, 2..=3), any::<bool>(), beyond(extended, Just(()))).prop_map(|(parts, all, not)| {
            let joined = if all { Condition::And(parts) } else { Condition::Or(parts) };
            if not.is_some() { Condition::Not(joined.into()) } else { joined }
        })
    });
    let conclusions = vec(clause(extended), 1..=1 + usize::from(extended));
    let weight = prop_oneof![4 => Just(1.0), 3 => 0.0..1.0, 2 => select(vec![0.0, 0.5, 1e-9, 1e-30])];
    let operators = beyond(extended, [ANDS, ORS, IMPLICATIONS].map(|words| word(words, true)));
    (condition, conclusions, weight, operators).prop_map(|(condition, conclusions, weight, operators)| Rule {
        condition,
        conclusions,
        weight,
        operators,
        group: None,
    })
}

/// The rule with its indices brought within the system's variables and sets.
fn fitted(mut rule: Rule, system: &Description) -> Rule {
    fn fit(clause: &mut Clause, variables: &[Variable]) {
        clause.variable %= variables.len();
        clause.set %= variables[clause.variable].sets.len();
        if matches!(variables[clause.variable].sets[clause.set].shape, "Linear" | "Formula") {
            clause.hedges.clear();
        }
    }
    fn walk(condition: &mut Condition, system: &Description) {
        match condition {
            // An uncapped sum is no degree, so the operators' formulas do not hold for it.
            Condition::Output(clause)
                if system.method_of(clause.variable % system.outputs.len()).aggregation == "Sum" =>
            {
                fit(clause, &system.inputs);
                *condition = Condition::Input(clause.clone());
            }
            Condition::Input(clause) => fit(clause, &system.inputs),
            Condition::Output(clause) => fit(clause, &system.outputs),
            Condition::Not(inner) => walk(inner, system),
            Condition::And(parts) | Condition::Or(parts) => parts.iter_mut().for_each(|part| walk(part, system)),
        }
    }
    walk(&mut rule.condition, system);
    rule.conclusions.iter_mut().for_each(|clause| fit(clause, &system.outputs));
    rule
}
