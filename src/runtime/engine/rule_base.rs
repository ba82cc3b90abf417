//! The rules with every name turned into an index. They do not depend on the sets' numbers, so
//! one rule base serves all the engines that a drag or the tuner makes.

use std::sync::Arc;

use super::aggregate::Firing;
use super::index::Index;
use super::plain::Plain;
use super::program::{Joint, Program};
use super::resolve::Vocabulary;
use crate::runtime::model::{
    ActivationMethod, Diagnostic, Hedge, Implication, Interval, RuleBlock, Rules, SNorm, SetId, TNorm,
};

/// The sound, switched-on rules of a system.
///
/// Degrees are kept in slots: one for each set of each input, then each set of each output.
#[derive(Debug)]
pub struct RuleBase {
    /// The compiled rules, in the system's order.
    pub rules: Vec<Rule>,
    /// For each output, the distinct things that rules conclude.
    pub terms: Vec<Vec<Term>>,
    /// The set in each slot.
    pub slots: Vec<SetId>,
    /// How many of the slots belong to inputs.
    pub input_slots: usize,
    /// Whether some rule has an output in its condition, which makes the order of rules matter.
    pub chained: bool,
    /// How `rules` are chosen to fire; empty if they all fire, as they mostly do.
    pub blocks: Vec<RuleBlock>,
    /// For each decision, the condition of each of its vetoes, unless that is faulty.
    pub(super) vetoes: Vec<Vec<Option<Node>>>,
    /// The rules as a flat list of steps.
    pub(super) program: Program,
    /// Each rule in its short form, where it has one.
    pub(super) plain: Vec<Option<Plain>>,
    /// Finds the rules that may fire, where there are enough for that to pay.
    pub(super) index: Option<Index>,
    /// For each output, how many conclusions name it.
    pub(super) conclusion_counts: Vec<usize>,
    /// What is wrong with the system's rules.
    pub(super) diagnostics: Arc<[Diagnostic]>,
    /// What the rule base was made from, to tell when it can be used again.
    pub(super) source: (Rules, Vocabulary),
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// The rule's place among all the system's rules.
    pub index: usize,
    /// What follows IF, with each clause as a slot.
    pub condition: Node,
    /// What the condition's degree is multiplied by.
    pub weight: f64,
    /// What follows THEN.
    pub conclusions: Vec<Conclusion>,
}

/// A condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// The degree in a slot.
    Is(usize),
    Hedged(Hedge, Box<Node>),
    All(TNorm, Vec<Node>),
    Any(SNorm, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// The output's index.
    pub output: usize,
    /// An index into the output's terms.
    pub term: usize,
    /// The hedges that act on the rule's strength, and not on the set.
    pub strength_hedges: Vec<Hedge>,
    /// The slot of the concluded set, which later rules may read, and how it accumulates.
    pub slot: (usize, SNorm),
}

/// A set of an output as some rule concludes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    /// The set's index in its output.
    pub set: usize,
    /// The hedges that act on the set.
    pub hedges: Vec<Hedge>,
    /// How a rule's strength shapes the set.
    pub implication: Implication,
}

impl RuleBase {
    /// The compiled form of the system's rule at `index`, if it is sound and switched on.
    pub fn get(&self, index: usize) -> Option<&Rule> {
        self.rules.binary_search_by_key(&index, |rule| rule.index).ok().map(|found| &self.rules[found])
    }

    /// Whether an activation method can leave an output with no rule, though one for it is above zero.
    pub fn activation_may_leave_gaps(&self) -> bool {
        self.blocks.iter().any(|RuleBlock { activation, .. }| match activation.method {
            ActivationMethod::General | ActivationMethod::Proportional => false,
            ActivationMethod::Threshold => true,
            method => {
                activation.count == 0 || self.terms.len() > 1 || (method.has_threshold() && activation.threshold > 0.0)
            }
        })
    }

    /// The slot of a set.
    pub fn slot(&self, set: SetId) -> Option<usize> {
        self.slots.binary_search(&set).ok()
    }
}

impl Conclusion {
    /// A rule's `strength` after this conclusion's hedges.
    #[inline(always)]
    pub(super) fn hedged(&self, strength: f64) -> f64 {
        if self.strength_hedges.is_empty() { strength } else { Hedge::apply_all(&self.strength_hedges, strength) }
    }

    /// What a rule of this strength gives its output, unless a hedge makes that zero.
    #[inline(always)]
    pub(super) fn firing(&self, strength: f64) -> Option<Firing> {
        Some(Firing { term: self.term, strength: self.hedged(strength) }).filter(|firing| firing.strength > 0.0)
    }

    /// Adds a rule's strength to the concluded set's degree.
    pub(super) fn activate(&self, strength: f64, degrees: &mut [f64]) {
        let ((slot, accumulation), strength) = (self.slot, self.hedged(strength));
        if strength > 0.0 {
            degrees[slot] = accumulation.apply(degrees[slot], strength);
        }
    }
}

impl Node {
    /// How far the condition holds.
    pub fn degree(&self, degrees: &[f64]) -> f64 {
        match self {
            Self::Is(slot) => degrees[*slot],
            Self::Hedged(hedge, inner) => hedge.apply(inner.degree(degrees)),
            Self::All(and, parts) => {
                let each = parts.iter().map(|part| part.degree(degrees));
                each.reduce(|degree, next| Joint::And(*and).apply(degree, next)).unwrap_or(1.0)
            }
            Self::Any(or, parts) => parts.iter().fold(0.0, |degree, part| or.apply(degree, part.degree(degrees))),
        }
    }

    /// How far the condition holds in a type-2 system, given the lower and the upper degrees.
    pub fn interval(&self, ends: [&[f64]; 2]) -> Interval {
        let joined = |parts: &[Self], join: &dyn Fn(f64, f64) -> f64| {
            let each = parts.iter().map(|part| part.interval(ends));
            each.reduce(|a, b| Interval { lower: join(a.lower, b.lower), upper: join(a.upper, b.upper) })
        };
        match self {
            Self::Is(slot) => Interval { lower: ends[0][*slot], upper: ends[1][*slot] },
            Self::Hedged(hedge, inner) => inner.interval(ends).hedged(&[*hedge]),
            Self::All(and, parts) => {
                joined(parts, &|a, b| Joint::And(*and).apply(a, b)).unwrap_or(Interval::exactly(1.0))
            }
            Self::Any(or, parts) => joined(parts, &|a, b| or.apply(a, b)).unwrap_or(Interval::exactly(0.0)),
        }
    }

    /// Whether an uncapped sum can take the condition's degree above 1. Slots from `input_slots` on
    /// belong to outputs, which may aggregate that way.
    pub fn may_pass_one(&self, input_slots: usize) -> bool {
        match self {
            Self::Is(slot) => *slot >= input_slots,
            Self::Hedged(..) => false,
            Self::Any(SNorm::Sum, _) => true,
            Self::All(_, parts) | Self::Any(_, parts) => parts.iter().any(|part| part.may_pass_one(input_slots)),
        }
    }

    /// The slots that the condition reads, in the order of the text.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::Is(slot) => vec![*slot],
            Self::Hedged(_, inner) => inner.slots(),
            Self::All(_, parts) | Self::Any(_, parts) => parts.iter().flat_map(Self::slots).collect(),
        }
    }

    /// Which clause, counted in the order of the text, decides the degree: the weakest under AND
    /// and the strongest under OR.
    pub(super) fn deciding_clause(&self, degrees: &[f64]) -> usize {
        let (parts, sign) = match self {
            Self::Is(_) => return 0,
            Self::Hedged(_, inner) => return inner.deciding_clause(degrees),
            Self::All(_, parts) => (parts, 1.0),
            Self::Any(_, parts) => (parts, -1.0),
        };
        let key = |index: &usize| sign * parts[*index].degree(degrees);
        let chosen = (0..parts.len()).min_by(|a, b| key(a).total_cmp(&key(b))).unwrap_or(0);
        let before: usize = parts[..chosen].iter().map(|part| part.slots().len()).sum();
        before + parts[chosen].deciding_clause(degrees)
    }
}
