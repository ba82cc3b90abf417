//! The curve that an output's fired rules add up to.

use super::rule_base::Term;
use crate::runtime::model::{Bound, Function, Hedge, Implication, Range, SNorm, System, lesser};

#[cfg(test)]
thread_local! {
    /// How often this thread has evaluated a term, so that tests can measure work without a clock.
    pub static EVALUATIONS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// One rule's conclusion on one output, or several on the same term merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Firing {
    /// An index into the output's terms.
    pub term: usize,
    /// The firing's strength, which is above zero.
    pub strength: f64,
}

/// A concluded set with its hedges.
#[derive(Clone, Debug)]
pub struct TermCurve {
    /// The set's own curve.
    pub function: Function,
    /// The upper curve that a band's lower curve is cut to.
    pub ceiling: Option<Box<Function>>,
    /// The hedges as written, so the last acts first.
    pub hedges: Vec<Hedge>,
    /// How a rule's strength shapes the curve.
    pub implication: Implication,
}

impl TermCurve {
    /// One bound of each term of the output at `output`.
    pub fn all_of(system: &System, output: usize, terms: &[Term], bound: Bound) -> Vec<Self> {
        let variable = &system.outputs[output];
        let uses_curve = system.inference(variable).defuzzifier.uses_curve();
        let curve = |term: &Term| {
            let (set, hedges) = (&variable.sets[term.set].function, &term.hedges);
            Self {
                function: set.concluded(bound, hedges, uses_curve).clone(),
                ceiling: set.ceiling(bound, hedges, uses_curve).cloned().map(Box::new),
                hedges: hedges.clone(),
                implication: term.implication,
            }
        };
        terms.iter().map(curve).collect()
    }

    /// The degree before the rule's strength shapes it.
    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        #[cfg(test)]
        EVALUATIONS.set(EVALUATIONS.get() + 1);
        let degree = self.function.degree(x);
        Hedge::apply_all(&self.hedges, self.ceiling.as_ref().map_or(degree, |upper| lesser(degree, upper.degree(x))))
    }

    /// The positions of the term's shape within `range`, such as its feet and its peak.
    pub fn corners(&self, range: Range) -> impl Iterator<Item = f64> + use<> {
        self.function.positions().into_iter().filter(move |&x| range.contains(x))
    }

    /// Whether the curve is made of straight lines between its knots.
    pub fn is_straight(&self) -> bool {
        self.ceiling.is_none()
            && self.function.is_straight()
            && self.hedges.iter().all(|hedge| matches!(hedge, Hedge::Not | Hedge::Any))
    }
}

/// The aggregated curve.
#[derive(Clone, Copy)]
pub struct Aggregate<'a> {
    /// The terms that the firings' indices refer to.
    pub terms: &'a [TermCurve],
    /// The terms that fired, with their strengths.
    pub firings: &'a [Firing],
    /// How the firings' curves are combined.
    pub aggregation: SNorm,
}

impl Aggregate<'_> {
    /// The curve's height at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.firings.iter().fold(0.0, |sum, firing| self.aggregation.apply(sum, self.shaped(firing, x)))
    }

    /// What one firing contributes at `x`.
    pub fn shaped(&self, firing: &Firing, x: f64) -> f64 {
        let term = &self.terms[firing.term];
        term.implication.norm().apply(firing.strength, term.degree(x))
    }
}
