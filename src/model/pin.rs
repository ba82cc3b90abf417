//! Pinned points: tests that are saved with the system.

use super::{Extras, Range};

/// Inputs, and what the outputs and decisions are expected to come to there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pin {
    /// Values by input name. An input that is not listed takes its default.
    pub inputs: Vec<(String, f64)>,
    pub expectations: Vec<Expectation>,
    pub winners: Vec<ExpectedWinner>,
    pub note: String,
    pub extras: Extras,
}

/// The range in which one output is expected to lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub output: String,
    pub range: Range,
    pub extras: Extras,
}

/// The output that is expected to win one decision.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedWinner {
    pub decision: String,
    /// The output's name or label.
    pub output: String,
}
