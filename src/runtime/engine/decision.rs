//! Picks the winner of each decision from the results of an evaluation.

use std::collections::{HashMap, HashSet};

use super::{Engine, Node, RuleBase, Scratch};
use crate::runtime::model::{System, TNorm, Variable, name};

/// A veto holds from this strength on. In a type-2 system the strength is the middle of its interval.
pub const VETO_STRENGTH: f64 = 0.5;

/// Scores that differ by less than this share of their size are a tie, since rounding alone can part them so far.
pub const TIE_SHARE: f64 = 1e-12;

/// A decision with its outputs' names resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The decision's name, as its author wrote it.
    pub name: String,
    /// The outputs that compete, in the order in which they win a tie. Unknown names are left out.
    pub contenders: Vec<Contender>,
    /// How far the last winner may fall behind the best contender, and still stay.
    pub margin: f64,
    /// The time for which a new winner stays, as long as it contends.
    pub min_time: f64,
    /// How far below 0 the terms of a score reach. Terms of that size can cancel, and leave their rounding behind.
    pub negative_reach: f64,
}

/// One of a decision's outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Contender {
    /// The output's index among the results.
    pub output: usize,
    /// The output's name in its own system.
    pub name: String,
    /// The output's label, or its name if it has none.
    pub label: String,
    /// The time after the output stops winning during which it cannot win again.
    pub cooldown: f64,
    pub veto: Option<Veto>,
}

/// A condition that keeps a contender from winning.
#[derive(Clone, Debug, PartialEq)]
pub struct Veto {
    /// The condition over the slots of the contender's own system.
    pub condition: Node,
    /// The condition as words in a sentence.
    pub words: String,
}

impl Contender {
    /// Whether the contender's veto holds at these degrees. `lower` has their lower ends, in a type-2 system.
    #[inline]
    pub(super) fn is_vetoed(&self, degrees: &[f64], lower: Option<&[f64]>) -> bool {
        self.veto.as_ref().is_some_and(|Veto { condition, .. }| {
            let of_interval = |lower| Some(condition.interval([lower, degrees])).map(|it| (it.lower + it.upper) / 2.0);
            lower.and_then(of_interval).unwrap_or_else(|| condition.degree(degrees)) >= VETO_STRENGTH
        })
    }
}

/// The output that wins a decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Winner<'a> {
    /// The output's index among the results.
    pub output: usize,
    /// The output's label, or its name if it has none.
    pub label: &'a str,
    /// The lead over the runner-up: 0 in a tie, and infinite if no rule fired for any other output.
    pub margin: f64,
}

/// The least number that can enter an output's average: the start of its range, or the least of its sets' values.
fn least_term(system: &System, output: &Variable) -> f64 {
    if system.inference(output).defuzzifier.uses_curve() {
        return output.range.min;
    }
    output.sets.iter().filter_map(|set| set.function.value()).fold(0.0, f64::min)
}

impl Decision {
    pub(super) fn all_of(system: &System, rules: &RuleBase) -> Vec<Self> {
        if system.decisions.is_empty() {
            return Vec::new();
        }
        // In reverse, so that the first of two outputs with one name is the one meant.
        let outputs = system.outputs.iter().enumerate().rev();
        let indices: HashMap<String, usize> =
            outputs.map(|(index, output)| (name::fold(&output.name), index)).collect();
        let resolved = system.decisions.iter().zip(&rules.vetoes).map(|(decision, conditions)| {
            let cooldowns: HashMap<String, f64> =
                decision.cooldowns.iter().map(|(output, time)| (name::fold(output), time.max(0.0))).collect();
            let vetoes = decision.vetoes.iter().zip(conditions).map(|(veto, condition)| {
                // An action that must sometimes not be taken is safer never taken than always allowed.
                let faulty = || Veto {
                    condition: Node::All(TNorm::Minimum, Vec::new()),
                    words: "its condition has an error".into(),
                };
                let sound = |condition| Veto { condition, words: system.condition_in_words(&veto.rule) };
                (name::fold(&veto.output), condition.clone().map_or_else(faulty, sound))
            });
            let mut vetoes: HashMap<String, Veto> = vetoes.collect();
            let contender = |output: usize| {
                let (variable, key) = (&system.outputs[output], name::fold(&system.outputs[output].name));
                let label =
                    Some(variable.about.label.trim()).filter(|label| !label.is_empty()).unwrap_or(&variable.name);
                let (cooldown, veto) = (cooldowns.get(&key).copied().unwrap_or(0.0), vetoes.remove(&key));
                Contender { output, name: variable.name.clone(), label: label.to_owned(), cooldown, veto }
            };
            let mut seen = HashSet::new();
            let outputs = decision.outputs.iter().filter_map(|output| indices.get(&name::fold(output)).copied());
            let contenders: Vec<_> = outputs.filter(|&output| seen.insert(output)).map(contender).collect();
            let least = contenders.iter().map(|it| least_term(system, &system.outputs[it.output])).fold(0.0, f64::min);
            let (margin, min_time) = (decision.margin.max(0.0), decision.min_time.max(0.0));
            Self { name: decision.name.clone(), contenders, margin, min_time, negative_reach: least.abs() }
        });
        resolved.collect()
    }

    /// The contender with this name or label.
    pub fn find(&self, wanted: &str) -> Option<&Contender> {
        let by = |text: fn(&Contender) -> &str| self.contenders.iter().find(|it| name::same(text(it), wanted));
        by(|it| &it.name).or_else(|| by(|it| &it.label))
    }

    /// Whether the decision has a margin, a least time or a cooldown.
    pub fn has_memory(&self) -> bool {
        self.margin > 0.0 || self.min_time > 0.0 || self.contenders.iter().any(|contender| contender.cooldown > 0.0)
    }

    /// How far `score` is above `other`, or 0 if they tie.
    #[inline]
    pub fn lead(&self, score: f64, other: f64) -> f64 {
        if (score - other).abs() < TIE_SHARE * (other.abs() + self.negative_reach) { 0.0 } else { score - other }
    }

    /// The first of the highest entrants, with its score and its lead over the rest. An undefined score never wins.
    #[inline]
    pub(super) fn best<T>(&self, entrants: impl Iterator<Item = (T, f64)>) -> Option<(T, f64, f64)> {
        let (mut best, mut second) = (None::<(T, f64)>, f64::NEG_INFINITY);
        for (entrant, score) in entrants.filter(|(_, score)| !score.is_nan()) {
            if best.as_ref().is_none_or(|&(_, top)| self.lead(score, top) > 0.0) {
                second = best.replace((entrant, score)).map_or(second, |(_, top)| second.max(top));
            } else {
                second = second.max(score);
            }
        }
        best.map(|(entrant, top)| (entrant, top, self.lead(top, second).max(0.0)))
    }

    /// The highest of those that `contends` holds for, with no memory.
    pub fn winner(&self, outputs: &[f64], contends: impl Fn(&Contender) -> bool) -> Option<Winner<'_>> {
        let entrants = self.contenders.iter().filter(|contender| contends(contender));
        let (won, _, margin) = self.best(entrants.filter_map(|it| Some((it, *outputs.get(it.output)?))))?;
        Some(Winner { output: won.output, label: &won.label, margin })
    }
}

impl Engine {
    /// The names of the system's decisions, in the order that [`Self::winner`] counts them in.
    pub fn decision_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.decisions.iter().map(|decision| decision.name.as_str())
    }

    /// The winner of the decision at this index: the highest of its outputs, and the first in a tie.
    ///
    /// Pass `outputs` and `scratch` as [`Self::evaluate`] or [`Self::step`] has just left them; a
    /// batch does not keep what is needed. An output for which no rule fired cannot win, whatever
    /// its fallback, and nor can one whose veto holds. So there may be no winner. A margin, a least time and
    /// cooldowns need a memory, which a [`Design`](crate::Design) has.
    pub fn winner(&self, decision: usize, outputs: &[f64], scratch: &Scratch) -> Option<Winner<'_>> {
        self.decisions.get(decision)?.winner(outputs, |it| scratch.fired(it.output) && !scratch.is_vetoed(it))
    }

    #[doc(hidden)]
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }
}
