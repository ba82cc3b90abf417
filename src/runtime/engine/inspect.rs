//! What exports, generated code and proofs must know of the engine to give the same numbers.

use std::collections::BTreeSet;

use super::Engine;
pub use super::aggregate::TermCurve;
pub use super::interval::{Weight, least_mean};
use super::output::Defuzzification;
pub use super::quotient::{TINY_WEIGHT, TINY_WEIGHT_SCALE};
pub use super::rule_base::Term;
pub use super::sampled::{Fitted, HALF_TOLERANCE, MAXIMUM_TOLERANCE};
use super::weighted;
use crate::runtime::model::{Function, Hedge, Implication, Range, SNorm, SetId, Side};

/// The number that a hedged set stands for in a weighted average; none if it is zero over the
/// whole range.
pub fn fixed_value(function: &Function, hedges: &[Hedge], range: Range) -> Option<f64> {
    let term = TermCurve {
        function: function.clone(),
        ceiling: None,
        hedges: hedges.to_vec(),
        implication: Implication::Scale,
    };
    weighted::fixed_value(&term, range)
}

#[doc(hidden)]
impl Engine {
    /// How the rules on one term of an output are merged before defuzzifying, if they are.
    pub fn merge(&self, output: usize) -> Option<SNorm> {
        self.outputs[output].merge
    }

    /// Whether an output has an error of its own, so that it always falls back.
    pub fn is_faulty(&self, output: usize) -> bool {
        matches!(self.outputs[output].method, Defuzzification::Faulty)
    }

    /// The samples of an output whose sets are too narrow for even samples.
    pub fn fitted_samples(&self, output: usize) -> Option<&Fitted> {
        self.outputs[output].fitted.as_ref()
    }

    /// The concluded sets for whose sake automatic sampling has left its even samples. If there are
    /// none, [`Sampling::plain`](crate::runtime::model::Sampling::plain) gives the very same results.
    pub fn sets_between_samples(&self) -> impl Iterator<Item = SetId> {
        self.outputs.iter().zip(&self.rules.terms).enumerate().flat_map(|(index, (output, terms))| {
            // The terms with the lower curves follow those with the upper.
            let missed = output.fitted.iter().flat_map(|fitted| &fitted.missed);
            let sets: BTreeSet<usize> = missed.map(|term| terms[term % terms.len()].set).collect();
            sets.into_iter().map(move |set| Side::Output.at(index).set(set))
        })
    }

    /// Whether an output's result is the middle of an interval.
    pub fn reduces(&self, output: usize) -> bool {
        self.type_2.as_ref().is_some_and(|type_2| type_2.outputs[output].is_some())
    }

    /// Each term of an output and each group of terms that share a sample, if its centroid is found from those.
    pub fn overlaps(&self, output: usize) -> Option<Vec<&[usize]>> {
        match &self.outputs[output].method {
            Defuzzification::Overlaps(overlaps) => Some(overlaps.groups().collect()),
            _ => None,
        }
    }
}
