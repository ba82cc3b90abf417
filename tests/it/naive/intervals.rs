//! Type-2 inference by brute force, on two descriptions that differ only in their sets' curves.

use super::formulas::{self, and, hedge, or};
use super::{Clause, Condition, Description, Function, Variable};

type Ends = [f64; 2];

/// Each output's interval, or `None` where no rule fires. Weighted outputs must conclude singletons.
pub fn intervals(systems: [&Description; 2], row: &[f64]) -> Vec<Option<Ends>> {
    let system = systems[1];
    let limited =
        |(input, &x): (&Variable, &f64)| if input.clamp == Some(false) { x } else { x.clamp(input.min, input.max) };
    let inputs: Vec<f64> = system.inputs.iter().zip(row).map(limited).collect();
    let mut fired: Vec<(&Clause, Ends)> = Vec::new();
    for rule in &system.rules {
        let strength = truth(systems, &rule.condition, &inputs, &fired).map(|end| end * rule.weight);
        fired.extend(rule.conclusions.iter().filter(|_| strength[1] > 0.0).map(|clause| (clause, strength)));
    }
    let of_output = |index: usize| {
        let (method, output) = (system.method_of(index), &system.outputs[index]);
        let own = || fired.iter().filter(|(clause, _)| clause.variable == index);
        if !method.uses_curve() {
            let points =
                own().map(|(clause, ends)| (systems.map(|it| it.outputs[index].sets[clause.set].numbers[0]), *ends));
            return over_every_corner(&points.collect::<Vec<_>>());
        }
        let sample = |step: usize| {
            let x = output.min + (output.max - output.min) * step as f64 / (method.samples - 1) as f64;
            let add = |sum: Ends, (clause, strength): &(&Clause, Ends)| {
                let degree = hedged(clause, systems.map(|it| degree(&it.outputs[index].sets[clause.set], x)));
                [0, 1].map(|end| or(method.aggregation, sum[end], and(method.implication, strength[end], degree[end])))
            };
            (x, own().fold([0.0; 2], add))
        };
        over_every_switch_point(&(0..method.samples).map(sample).collect::<Vec<_>>())
    };
    (0..system.outputs.len()).map(of_output).collect()
}

fn degree(function: &Function, x: f64) -> f64 {
    function.height * if function.inverted { 1.0 - formulas::shape(function, x) } else { formulas::shape(function, x) }
}

fn hedged(clause: &Clause, ends: Ends) -> Ends {
    let [a, b] = ends.map(|end| clause.hedges.iter().rev().fold(end, |degree, word| hedge(word, degree)));
    [a.min(b), a.max(b)]
}

fn truth(systems: [&Description; 2], condition: &Condition, inputs: &[f64], fired: &[(&Clause, Ends)]) -> Ends {
    let joined = |parts: &[Condition], operator: &dyn Fn(f64, f64) -> f64| {
        let each = parts.iter().map(|part| truth(systems, part, inputs, fired));
        each.reduce(|a, b| [0, 1].map(|end| operator(a[end], b[end]))).unwrap()
    };
    match condition {
        Condition::Input(it) => {
            hedged(it, systems.map(|own| degree(&own.inputs[it.variable].sets[it.set], inputs[it.variable])))
        }
        Condition::Output(it) => {
            let same = fired.iter().filter(|(clause, _)| (clause.variable, clause.set) == (it.variable, it.set));
            let aggregation = systems[1].method_of(it.variable).aggregation;
            hedged(it, same.fold([0.0; 2], |sum, (_, ends)| [0, 1].map(|end| or(aggregation, sum[end], ends[end]))))
        }
        Condition::Not(inner) => {
            let [lower, upper] = truth(systems, inner, inputs, fired);
            [1.0 - upper, 1.0 - lower]
        }
        Condition::And(parts) => joined(parts, &|a, b| and(systems[1].and, a, b)),
        Condition::Or(parts) => joined(parts, &|a, b| or(systems[1].or, a, b)),
    }
}

fn mean(points: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (sum, weight) = points.fold((0.0, 0.0), |(sum, total), (x, weight)| (sum + x * weight, total + weight));
    (weight > 0.0).then(|| sum / weight)
}

fn extremes(means: impl Iterator<Item = f64>) -> Option<Ends> {
    means.map(|mean| [mean; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Tries every choice of one end of each weight.
fn over_every_corner(points: &[(Ends, Ends)]) -> Option<Ends> {
    let at = |corner: usize, value: fn(f64, f64) -> f64| {
        mean(points.iter().enumerate().map(|(index, ([a, b], weights))| (value(*a, *b), weights[corner >> index & 1])))
    };
    extremes((0..1 << points.len()).flat_map(|corner| [at(corner, f64::min), at(corner, f64::max)]).flatten())
}

/// Tries upper weights on each side of every point, with lower ones on the other.
fn over_every_switch_point(points: &[(f64, Ends)]) -> Option<Ends> {
    let at = |switch: usize, is_left: bool| {
        mean(
            points
                .iter()
                .enumerate()
                .map(|(index, (x, weights))| (*x, weights[usize::from((index < switch) == is_left)])),
        )
    };
    extremes((0..=points.len()).flat_map(|switch| [at(switch, true), at(switch, false)]).flatten())
}
