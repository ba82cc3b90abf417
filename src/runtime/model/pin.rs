//! Pinned points: tests that are saved with the system.

use super::{Extras, Range};

/// Inputs, and what the outputs and decisions are expected to come to there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pin {
    /// Values by input name. An input that is not listed takes its default.
    pub inputs: Vec<(String, f64)>,
    /// The ranges that outputs must lie in.
    pub expectations: Vec<Expectation>,
    /// The outputs that must win decisions.
    pub winners: Vec<ExpectedWinner>,
    /// The author's reason for the expectations.
    pub note: String,
    /// The unknown keys of the pin's entry in a preset.
    pub extras: Extras,
}

/// The range in which one output is expected to lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// The output's name.
    pub output: String,
    /// The values that pass.
    pub range: Range,
    /// The unknown keys of the expectation's entry in a preset.
    pub extras: Extras,
}

/// The output that is expected to win one decision.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedWinner {
    /// The decision's name.
    pub decision: String,
    /// The output's name or label.
    pub output: String,
}
