//! What the rules conclude of one output, and how that is combined.

use std::collections::BTreeMap;

use super::degrees::membership;
use super::equation::Equation;
use super::math::abridged;
use super::operators::{Degree, Working};
use super::strengths::strength_symbol;
use super::{Evaluation, MAX_TERMS, Math, Step, end, ends};
use crate::runtime::engine::{Conclusion, Term};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{
    Bound, Choice, Defuzzifier, Implication, Inference, Interval, Place, SNorm, Side, Variable, name,
};

/// One output of an evaluation.
pub struct Outcome<'a> {
    pub evaluation: Evaluation<'a>,
    pub index: usize,
    pub output: &'a Variable,
    pub inference: Inference,
    /// What the defuzzifier works on.
    pub levels: Vec<Level<'a>>,
    /// How the rules of one level are merged, if a level can have several.
    merge: Option<SNorm>,
}

/// A concluded term with its strength, from one rule or from several merged.
pub struct Level<'a> {
    /// The term's index in its output.
    pub term: usize,
    /// The level's subscript: its rule's number, or its set's name if rules are merged.
    pub label: String,
    pub strength: Interval,
    /// Each rule's index, with its conclusion.
    rules: Vec<(usize, &'a Conclusion)>,
    /// Whether the strength is not just one rule's, and so has a symbol and a line of its own.
    is_derived: bool,
}

impl Level<'_> {
    /// One end of the strength, as a symbol with its value.
    pub fn weight(&self, bound: Bound) -> Math {
        let (suffix, value) = end(self.strength, bound);
        Math::indexed(if self.is_derived { "α" } else { "w" }, format!("{}{suffix}", self.label)).worth(value)
    }
}

impl<'a> Outcome<'a> {
    pub fn new(evaluation: Evaluation<'a>, index: usize) -> Self {
        let output = &evaluation.system.outputs[index];
        let inference = evaluation.system.inference(output);
        // A textbook's weighted average has a term for each rule, although merging them would give the same.
        let merge = inference.merge().filter(|_| inference.defuzzifier.uses_aggregation());
        let mut outcome = Self { evaluation, index, output, inference, levels: Vec::new(), merge };
        let mut places = BTreeMap::new();
        let fired =
            evaluation.engine.rules().rules.iter().filter(|rule| evaluation.trace.strengths()[rule.index] > 0.0);
        let conclusions = fired.flat_map(|rule| rule.conclusions.iter().map(|conclusion| (rule.index, conclusion)));
        for (rule, conclusion) in conclusions.filter(|(_, conclusion)| conclusion.output == index) {
            let strength = evaluation.strength(rule).hedged(&conclusion.strength_hedges);
            if strength.upper <= 0.0 {
                continue;
            }
            let next = outcome.levels.len();
            let place = merge.map_or(next, |_| *places.entry(outcome.merging_key(conclusion.term)).or_insert(next));
            if let Some((level, merge)) = outcome.levels.get_mut(place).zip(merge) {
                level.strength = level.strength.join(strength, |a, b| merge.apply(a, b));
                level.rules.push((rule, conclusion));
            } else {
                let label = if merge.is_some() { outcome.term_name(conclusion.term) } else { (rule + 1).to_string() };
                let is_derived = merge.is_some() || !conclusion.strength_hedges.is_empty();
                outcome.levels.push(Level {
                    term: conclusion.term,
                    label,
                    strength,
                    rules: vec![(rule, conclusion)],
                    is_derived,
                });
            }
        }
        outcome
    }

    /// What the terms that are merged have in common: their value when averaging by value, and otherwise their index.
    fn merging_key(&self, term: usize) -> Result<u64, usize> {
        let Evaluation { engine, trace, .. } = self.evaluation;
        let is_by_value = self.inference.defuzzifier == Defuzzifier::ValueAverage;
        let value = is_by_value.then(|| engine.term_value(trace, self.index, term, 1.0, Bound::Upper)).flatten();
        value.map(|value| (value + 0.0).to_bits()).ok_or(term)
    }

    pub fn term(&self, term: usize) -> &'a Term {
        &self.evaluation.engine.rules().terms[self.index][term]
    }

    /// A term's set with its hedges.
    pub fn term_name(&self, term: usize) -> String {
        let Term { set, hedges, .. } = self.term(term);
        let words: Vec<&str> = hedges.iter().map(|it| it.caption()).chain([self.output.sets[*set].title()]).collect();
        abridged(&words.join(" "))
    }

    fn step(&self, detail: &str) -> Step {
        Step::new(
            format!("{}{detail}", name::excerpt(self.output.title())),
            Place::Variable(Side::Output.at(self.index)),
        )
    }

    /// The step from the rules' strengths to the aggregate, unless the rules count as they are.
    pub fn aggregation(&self) -> Option<Step> {
        let mut step = self.step("");
        let derived = || self.levels.iter().take(MAX_TERMS).filter(|level| level.is_derived);
        if let Some(merge) = self.merge.filter(|_| !self.levels.is_empty()) {
            let subject = if self.inference.defuzzifier == Defuzzifier::ValueAverage { "value" } else { "set" };
            step.say(format!("The level α of each {subject} is the {} of its rules' strengths.", in_sentence(merge)));
        }
        let mut working = Working::new(&mut step);
        derived().for_each(|level| self.write_level(&mut working, level));
        if self.inference.defuzzifier.uses_curve() && !self.levels.is_empty() {
            self.write_curves(&mut step);
        }
        if self.levels.len() > MAX_TERMS && !step.lines.is_empty() {
            step.say(format!("These are the first {MAX_TERMS} of {} conclusions. All count below.", self.levels.len()));
        }
        Some(step).filter(|step| !step.lines.is_empty())
    }

    fn write_level(&self, working: &mut Working<'_>, level: &Level<'_>) {
        for (bound, _, result) in ends(level.strength) {
            let symbol = level.weight(bound).with_symbols();
            if level.rules.len() > MAX_TERMS {
                working.state(symbol, result, format!("from {} rules", level.rules.len()));
                continue;
            }
            let parts = level.rules.iter().map(|(rule, conclusion)| {
                let (suffix, value) = end(self.evaluation.strength(*rule), bound.before(&conclusion.strength_hedges));
                working.hedged(&conclusion.strength_hedges, Degree::known(strength_symbol(*rule, suffix), value))
            });
            let parts = parts.collect();
            let merged = working.or(self.merge.unwrap_or(SNorm::Maximum), parts);
            working.conclude(symbol, Degree { value: result, ..merged });
        }
    }

    /// Writes each concluded set as its rule shapes it, and then their aggregate.
    fn write_curves(&self, step: &mut Step) {
        let (y, aggregation) = (Math::letter("y"), self.inference.aggregation);
        let is_band = self.evaluation.engine.reduces(self.index);
        let bounds: &[_] =
            if is_band { &[(Bound::Lower, "lower"), (Bound::Upper, "upper")] } else { &[(Bound::Upper, "")] };
        step.say(format!(
            "Each concluded set is shaped by its strength, at every value y of {}.",
            name::excerpt(self.output.title())
        ));
        for &(bound, end_name) in bounds {
            let (suffix, mut shaped) = (if is_band { format!(", {end_name}") } else { String::new() }, Vec::new());
            for level in self.levels.iter().take(MAX_TERMS) {
                let (term, weight) = (self.term(level.term), level.weight(bound));
                let set = &self.output.sets[term.set];
                let own_suffix = if set.function.lower.is_some() { &suffix } else { "" };
                let degree = match term.hedges.is_empty() {
                    true => membership(set, own_suffix),
                    false => Math::indexed("μ", self.term_name(level.term) + own_suffix),
                };
                let (operands, implication) = (vec![weight, degree.of(y.clone())], term.implication);
                let (formula, remark) = match implication {
                    Implication::Clip => (Math::Call(Builtin::Min, operands), "clipped".into()),
                    Implication::Scale => (Math::Call(Builtin::Multiply, operands), "scaled".into()),
                    _ => (
                        Math::Applied(Math::letter("T").into(), operands),
                        format!("T is the {}", in_sentence(implication)),
                    ),
                };
                let hedges = term.hedges.iter().map(|hedge| format!("; {}: {}", hedge.caption(), hedge.help()));
                let symbol = Math::indexed("μ′", format!("{}{suffix}", level.label)).of(y.clone());
                step.write(
                    Equation::defining(symbol.clone(), &formula)
                        .remarking(hedges.take(3).fold(remark, |all, it| all + &it)),
                );
                shaped.push(symbol);
            }
            shaped.extend((self.levels.len() > MAX_TERMS).then(|| Math::name("…")));
            let (formula, remark) = match aggregation {
                SNorm::Maximum => (Math::joined(Builtin::Max, shaped), "the aggregate".into()),
                _ if aggregation == SNorm::Sum || shaped.len() == 1 => {
                    (Math::joined(Builtin::Add, shaped), "the aggregate".into())
                }
                _ => {
                    let remark =
                        format!("the aggregate; S is the {}: {}", in_sentence(aggregation), aggregation.help());
                    (Math::Applied(Math::letter("S").into(), shaped), remark)
                }
            };
            step.write(Equation::defining(Math::indexed("μ", end_name).of(y.clone()), &formula).remarking(remark));
        }
    }

    /// The step from the aggregate or the rules' values to the result.
    pub fn defuzzification(&self) -> Step {
        let (outcome, method) = (&self.evaluation.trace.outputs[self.index], self.inference.defuzzifier);
        let mut step = self.step(&format!(": {}", method.caption()));
        match outcome.unclamped {
            None => {
                step.say(format!("Here {}.", outcome.fallback_reason(self.output)));
                self.state(&mut step, outcome.value, "");
            }
            Some(result) => {
                match (method.uses_curve(), self.evaluation.engine.reduces(self.index)) {
                    (true, false) => self.of_curve(&mut step, result),
                    (true, true) => self.of_band(&mut step, result),
                    (false, false) => self.of_values(&mut step, result),
                    (false, true) => self.of_intervals(&mut step, result),
                }
                if result != outcome.value && !result.is_nan() {
                    self.state(&mut step, outcome.value, &format!("clamped to the range of {}", self.output.range));
                }
            }
        }
        step
    }

    /// Writes the line that gives the output its value by a formula.
    pub fn conclude(&self, step: &mut Step, formula: &Math, result: f64) {
        let equation =
            Equation::working_within(Math::name(self.output.title()), formula, result, Some(self.output.range));
        step.write(equation.in_unit(if result.is_finite() { &self.output.unit } else { "" }));
    }

    /// Writes the line that gives the output a value for which there is no formula.
    pub fn state(&self, step: &mut Step, result: f64, remark: &str) {
        let result = if result.abs() < self.output.range.span().abs() * 1e-12 { 0.0 } else { result };
        let equation = Equation::stating(Math::name(self.output.title()), result, Some(self.output.range));
        step.write(equation.in_unit(if result.is_finite() { &self.output.unit } else { "" }).remarking(remark));
    }
}

/// An operator's name within a sentence. Two are named after people.
fn in_sentence(operator: impl Choice) -> String {
    let caption = operator.caption();
    if caption.starts_with("Einstein") || caption.starts_with("Hamacher") {
        caption.into()
    } else {
        caption.to_lowercase()
    }
}
