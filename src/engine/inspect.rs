//! What exports and generated code must know of the engine to give the same numbers.

use super::aggregate::TermCurve;
pub use super::quotient::{TINY_WEIGHT, TINY_WEIGHT_SCALE};
pub use super::rule_base::Term;
pub use super::sampled::{HALF_TOLERANCE, MAXIMUM_TOLERANCE};
use super::weighted;
use crate::model::{Function, Hedge, Implication, Range};

/// The number that a hedged set stands for in a weighted average; none if it is zero over the
/// whole range.
pub fn fixed_value(function: &Function, hedges: &[Hedge], range: Range) -> Option<f64> {
    let term = TermCurve { function: function.clone(), hedges: hedges.to_vec(), implication: Implication::Scale };
    weighted::fixed_value(&term, range)
}
