//! Inference, one rule and one sample at a time.

use super::formulas::{self, and, hedge, or};
use super::{Activation, Clause, Condition, Description, Function, Rule, dense};

#[derive(Debug)]
pub struct Answer {
    pub inputs: Vec<f64>,
    pub strengths: Vec<f64>,
    pub outputs: Vec<f64>,
    pub fell_back: usize,
}

/// The answer, or `None` where the last digits of a degree decide it, as they can on the jump of
/// a drastic operator or for the maxima of a curve that only nears its top. Two correct
/// evaluators may differ there. `tolerance` is a fraction of each output's range.
pub fn evaluate(system: &Description, row: &[f64], tolerance: f64) -> Option<Answer> {
    let run = |nudge, tie| Run { system, nudge, tie }.answer(row);
    let answer = run(0.0, 1e-14);
    let is_firm = [run(4e-15, 2e-15), run(-4e-15, 1e-13)].iter().all(|other| {
        other.fell_back == answer.fell_back
            && answer.strengths.iter().zip(&other.strengths).all(|(a, b)| (a - b).abs() < 1e-10)
            && (0..answer.outputs.len()).all(|at| answer.agrees(system, at, other.outputs[at], tolerance / 4.0))
    });
    is_firm.then_some(answer)
}

impl Answer {
    /// A formula may leave the range far behind, and then its own size sets the scale.
    pub fn agrees(&self, system: &Description, output: usize, value: f64, tolerance: f64) -> bool {
        let (expected, variable) = (self.outputs[output], &system.outputs[output]);
        let size = if system.method_of(output).uses_curve() { 0.0 } else { expected.abs() };
        (expected.is_nan() && value.is_nan())
            || (expected - value).abs() <= tolerance * size.max(variable.max - variable.min)
    }
}

struct Run<'a> {
    system: &'a Description,
    /// The relative error put on each degree, to stand in for another way of rounding.
    nudge: f64,
    tie: f64,
}

struct Fired<'a> {
    clause: &'a Clause,
    strength: f64,
    implication: &'static str,
}

impl Run<'_> {
    fn answer(&self, row: &[f64]) -> Answer {
        let system = self.system;
        let inputs = system.inputs.iter().zip(row);
        let inputs =
            inputs.map(|(input, &x)| if input.clamp == Some(false) { x } else { x.clamp(input.min, input.max) });
        let mut answer = Answer { inputs: inputs.collect(), strengths: Vec::new(), outputs: Vec::new(), fell_back: 0 };
        let mut fired = Vec::new();
        answer.strengths = vec![0.0; system.rules.len()];
        for (activation, mut block) in blocks(system) {
            if activation.method == "Last" {
                block.reverse();
            }
            let strength = |index: usize, fired: &[Fired]| {
                let rule = &system.rules[index];
                self.truth(&rule.condition, rule, &answer.inputs, fired) * rule.weight
            };
            let at_start: Vec<f64> = block.iter().map(|&index| strength(index, &fired)).collect();
            let mut count = 0;
            for (place, &index) in block.iter().enumerate() {
                let strength = match activation.method {
                    "Highest" | "Lowest" | "Proportional" => self.compared(activation, &at_start, place),
                    _ => Some(strength(index, &fired)).filter(|&it| passes(activation, it, count)).unwrap_or(0.0),
                };
                (answer.strengths[index], count) = (strength, count + usize::from(strength > 0.0));
                let rule = &system.rules[index];
                for clause in rule.conclusions.iter().filter(|_| strength > 0.0) {
                    let shared = system.method_of(clause.variable).implication;
                    fired.push(Fired { clause, strength, implication: rule.operators.map_or(shared, |own| own[2]) });
                }
            }
        }
        for (index, output) in system.outputs.iter().enumerate() {
            let fired: Vec<&Fired> = fired.iter().filter(|each| each.clause.variable == index).collect();
            let value = match system.method_of(index).uses_curve() {
                true => self.by_curve(index, &fired),
                false => self.by_weights(index, &fired, &answer),
            };
            answer.fell_back += usize::from(value.is_none());
            let value = value.or(output.fallback).unwrap_or((output.min + output.max) / 2.0);
            answer.outputs.push(if output.clamp == Some(true) { value.clamp(output.min, output.max) } else { value });
        }
        answer
    }

    /// What is left of the strength at `place`, once it is compared with the block's others.
    fn compared(&self, activation: Activation, strengths: &[f64], place: usize) -> f64 {
        // Round strengths tie exactly in any evaluator. Others may tie only by rounding.
        let key = |at: usize| {
            let error = if (strengths[at] * 64.0).fract() == 0.0 { 0.0 } else { self.nudge * at as f64 };
            strengths[at] * (1.0 + error) * if activation.method == "Highest" { -1.0 } else { 1.0 }
        };
        let ahead = (0..strengths.len()).filter(|&at| strengths[at] > 0.0 && (key(at), at) < (key(place), place));
        match activation.method {
            "Proportional" if strengths[place] > 0.0 => strengths[place] / strengths.iter().sum::<f64>(),
            _ if ahead.count() < activation.count => strengths[place],
            _ => 0.0,
        }
    }

    fn nudged(&self, degree: f64) -> f64 {
        if degree < 1.0 { (degree * (1.0 + self.nudge)).min(1.0) } else { degree }
    }

    fn hedged(&self, clause: &Clause, degree: f64) -> f64 {
        clause.hedges.iter().rev().fold(degree, |degree, word| hedge(word, degree))
    }

    fn degree(&self, function: &Function, clause: &Clause, x: f64) -> f64 {
        let degree = self.nudged(formulas::shape(function, x));
        self.hedged(clause, function.height * if function.inverted { 1.0 - degree } else { degree })
    }

    fn truth(&self, condition: &Condition, rule: &Rule, inputs: &[f64], fired: &[Fired]) -> f64 {
        let [all, any, _] = rule.operators.unwrap_or([self.system.and, self.system.or, ""]);
        let truth = |part| self.truth(part, rule, inputs, fired);
        self.nudged(match condition {
            Condition::Input(clause) => {
                self.degree(&self.system.inputs[clause.variable].sets[clause.set], clause, inputs[clause.variable])
            }
            Condition::Output(clause) => {
                let aggregation = self.system.method_of(clause.variable).aggregation;
                let same = fired.iter().filter(|f| (f.clause.variable, f.clause.set) == (clause.variable, clause.set));
                self.hedged(clause, self.nudged(same.fold(0.0, |sum, each| or(aggregation, sum, each.strength))))
            }
            Condition::Not(inner) => 1.0 - truth(inner),
            Condition::And(parts) => parts.iter().fold(1.0, |degree, part| and(all, degree, truth(part))),
            Condition::Or(parts) => parts.iter().fold(0.0, |degree, part| or(any, degree, truth(part))),
        })
    }

    fn by_curve(&self, index: usize, fired: &[&Fired]) -> Option<f64> {
        let (output, method) = (&self.system.outputs[index], self.system.method_of(index));
        let curve = |x| {
            fired.iter().fold(0.0, |sum, each| {
                let degree = self.degree(&output.sets[each.clause.set], each.clause, x);
                or(method.aggregation, sum, and(each.implication, each.strength, degree))
            })
        };
        if method.sampling == "Exact" {
            let corners = fired.iter().flat_map(|each| formulas::corners(&output.sets[each.clause.set])).collect();
            return dense::Curve::new(&curve, output.min, output.max, corners, 307)
                .defuzzify(method.defuzzifier, self.tie);
        }
        let (span, count) = (output.max - output.min, method.samples as f64);
        let xs = (0..method.samples).map(|i| match method.sampling {
            "Midpoints" => output.min + span * (i as f64 + 0.5) / count,
            "LeftEnds" => output.min + span * i as f64 / count,
            _ => output.min + span * i as f64 / (count - 1.0),
        });
        on_samples(method.defuzzifier, &xs.map(|x| (x, curve(x))).collect::<Vec<_>>())
    }

    fn by_weights(&self, index: usize, fired: &[&Fired], so_far: &Answer) -> Option<f64> {
        let method = self.system.method_of(index);
        let mut terms: Vec<(&Fired, f64)> = Vec::new();
        for each in fired {
            let same = |other: &Fired| {
                if method.defuzzifier == "ValueAverage" {
                    return self.value(other, so_far) == self.value(each, so_far);
                }
                (other.clause.set, &other.clause.hedges, other.implication)
                    == (each.clause.set, &each.clause.hedges, each.implication)
            };
            match terms
                .iter_mut()
                .find(|(other, _)| matches!(method.defuzzifier, "SetAverage" | "ValueAverage") && same(other))
            {
                Some((_, strength)) => *strength = or(method.aggregation, *strength, each.strength),
                None => terms.push((each, each.strength)),
            }
        }
        let (mut sum, mut total) = (0.0, 0.0);
        for (each, strength) in terms {
            if let Some(value) = self.value(each, so_far) {
                sum += strength * value;
                total += strength;
            }
        }
        (total > 0.0).then(|| if method.defuzzifier.ends_with("Sum") { sum } else { sum / total })
    }

    fn value(&self, fired: &Fired, so_far: &Answer) -> Option<f64> {
        let (clause, x) = (fired.clause, so_far.inputs[0]);
        let output = &self.system.outputs[clause.variable];
        let function = &output.sets[clause.set];
        let numbers = &function.numbers;
        if function.shape == "Linear" {
            return Some(numbers[0] + numbers[1..].iter().zip(&so_far.inputs).map(|(a, x)| a * x).sum::<f64>());
        } else if function.shape == "Formula" {
            let last = so_far.outputs.last().unwrap_or(&std::f64::consts::PI);
            return Some(numbers[0] * x.sin() - x * x / numbers[1] + last);
        }
        if self.system.method_of(clause.variable).defuzzifier.starts_with("Tsukamoto") && clause.hedges.is_empty() {
            let degree = (fired.strength / function.height).min(1.0);
            if let Some(x) = formulas::inverse(function, if function.inverted { 1.0 - degree } else { degree }) {
                return Some(if x.is_finite() { x } else { x.clamp(output.min, output.max) });
            }
        }
        formulas::value(function).filter(|_| !function.inverted && clause.hedges.is_empty()).or_else(|| {
            let curve = |x| self.degree(function, clause, x);
            dense::Curve::new(&curve, output.min, output.max, formulas::corners(function), 31)
                .defuzzify("Centroid", 0.0)
        })
    }
}

/// The rules' indices, with those of one group together at the place of the first.
fn blocks(system: &Description) -> Vec<(Activation, Vec<usize>)> {
    let mut blocks: Vec<(Activation, Vec<usize>)> = Vec::new();
    for (index, rule) in system.rules.iter().enumerate() {
        let activation = rule.group.map_or(system.activation, |(_, own)| own);
        match blocks.iter_mut().find(|(_, block)| system.rules[block[0]].group == rule.group) {
            Some((_, block)) if activation.method != "General" => block.push(index),
            _ => blocks.push((activation, vec![index])),
        }
    }
    blocks
}

fn passes(Activation { method, count, comparison, threshold }: Activation, strength: f64, fired: usize) -> bool {
    match (method, comparison) {
        ("General", _) => true,
        ("First" | "Last", _) => fired < count && strength >= threshold,
        (_, "AtLeast") => strength >= threshold,
        (_, "Above") => strength > threshold,
        (_, "AtMost") => strength <= threshold,
        (_, "Below") => strength < threshold,
        (_, "Equal") => strength == threshold,
        _ => strength != threshold,
    }
}

/// Defuzzifies `(x, degree)` samples.
pub fn on_samples(method: &str, samples: &[(f64, f64)]) -> Option<f64> {
    let total = Some(samples.iter().map(|(_, y)| y).sum::<f64>()).filter(|&total| total > 0.0)?;
    let height = samples.iter().fold(0.0, |top, (_, y)| y.max(top));
    let tops: Vec<f64> = samples.iter().filter(|(_, y)| height - y <= 1e-9 * height).map(|(x, _)| *x).collect();
    let mut running = 0.0;
    match method {
        "Centroid" => Some(samples.iter().map(|(x, y)| x * y).sum::<f64>() / total),
        "Bisector" => samples.iter().find_map(|&(x, y)| {
            running += y;
            (running / total >= 0.5 - 1e-12).then_some(x)
        }),
        "SmallestOfMaxima" => tops.first().copied(),
        "LargestOfMaxima" => tops.last().copied(),
        "MeanOfMaxima" => Some(tops.iter().sum::<f64>() / tops.len() as f64),
        other => panic!("no defuzzifier {other}"),
    }
}
