//! Learns a readable system from a table.
//!
//! [`Examples`] are the columns to learn from. [`learn`] holds some rows back, tries systems of several
//! sizes on the others, and chooses by cross-validation the smallest that is about as good as the best.
//! The held-back rows train nothing and choose nothing. They only measure each finished system.

mod clusters;
mod columns;
mod discriminant;
mod examples;
mod grids;
mod model;
mod plan;
mod rows;
mod search;
mod simplify;
mod system;
#[cfg(test)]
mod tests;
mod training;
mod trial;
mod written;

use std::sync::Arc;

pub use columns::{ChosenColumns, Unsuitable, guess_output};
pub use examples::Examples;
pub use plan::check;
pub use search::learn;

use crate::runtime::model::{System, choices, number};

choices! {
    /// How rules are laid over the rows.
    LearningMethod {
        Auto: "Automatic", "Tries clusters and small grids, and keeps what does best in validation";
        Grid: "Grid", "Bells on each input, and a Takagi-Sugeno rule for each combination (ANFIS)";
        Clusters: "Clusters", "A Takagi-Sugeno rule with Gaussian sets for each cluster of rows";
        Rules: "Plain rules", "Even triangles, and a Mamdani rule for each combination that the rows visit";
    }
}

/// What the user may choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// How rules are laid over the rows.
    pub method: LearningMethod,
    /// How many sets each input has in a grid or under plain rules. With `None`, several are tried.
    pub sets: Option<usize>,
    /// The most rules that a candidate may have.
    pub max_rules: Option<usize>,
    /// The seed that decides which rows are held back.
    pub seed: u64,
}

impl Options {
    pub const SETS: std::ops::RangeInclusive<usize> = 2..=15;
    pub const MAX_RULES: std::ops::RangeInclusive<usize> = 2..=1000;
}

impl Default for Options {
    fn default() -> Self {
        Self { method: LearningMethod::Auto, sets: None, max_rules: None, seed: 1 }
    }
}

/// What the figures of an [`Outcome`] are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// The root of the mean square miss, in the output's units.
    Rms,
    /// The share of rows that get the right class.
    Accuracy,
}

impl Measure {
    pub fn caption(self) -> &'static str {
        if self == Self::Rms { "RMS error" } else { "Rows right" }
    }

    /// What a system has to beat to be worth having.
    pub fn baseline(self) -> &'static str {
        if self == Self::Rms { "linear fit" } else { "commonest class" }
    }

    pub fn format(self, figure: f64) -> String {
        match self {
            Self::Rms => number::exact(number::significant(figure, 3)),
            Self::Accuracy => format!("{:.1}%", 100.0 * figure),
        }
    }
}

/// One learned system.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The system, as it reads back from its JSON.
    pub system: Arc<System>,
    /// The method that made the system, which is never `Auto`.
    pub method: LearningMethod,
    /// The system's figure on the rows that it was trained on.
    pub training: f64,
    /// The figure that the system's recipe reached in cross-validation, where the candidates were compared.
    pub validation: f64,
    /// The system's figure on the rows that had no part in training or choosing it.
    pub held_back: f64,
}

/// What learning has found so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// At least one candidate, from few rules to many.
    pub candidates: Vec<Candidate>,
    /// The index of the smallest candidate that is about as good as the best in validation.
    pub chosen: usize,
    /// What the figures are.
    pub measure: Measure,
    /// The held-back figure of a linear fit, or of always naming the commonest class.
    pub baseline: f64,
    /// How many rows the held-back figures are for.
    pub held_back_rows: usize,
}

impl Outcome {
    /// Whether a candidate does better on held-back rows than the baseline.
    pub fn beats_baseline(&self, candidate: &Candidate) -> bool {
        match self.measure {
            Measure::Rms => candidate.held_back < self.baseline,
            Measure::Accuracy => candidate.held_back > self.baseline,
        }
    }
}
