//! The systems that learning has found, and their figures.

use std::sync::Arc;

use super::{LearningMethod, Size};
use crate::runtime::model::{Range, System, number};

/// What an output's figures are.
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

    /// What an interval promises, as the object of "expect".
    pub fn expectation(self, interval: Range) -> String {
        let ends = self.format_interval(interval);
        if self == Self::Rms { format!("an RMS error of {ends}") } else { format!("{ends} right") }
    }

    /// An interval, with no more digits than it deserves.
    pub fn format_interval(self, interval: Range) -> String {
        let ends = |end: &dyn Fn(f64) -> String| format!("{} to {}", end(interval.min), end(interval.max));
        let digits = if interval.span() < 0.2 * interval.max { 3 } else { 2 };
        match self {
            Self::Rms => ends(&|end| number::exact(number::significant(end, digits))),
            Self::Accuracy => ends(&|end| format!("{:.*}%", usize::from(interval.span() < 0.05), 100.0 * end)),
        }
    }
}

/// How a system does on one output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    /// The system's figure on the rows that it was trained on.
    pub training: f64,
    /// The figure that the system's recipe reached in cross-validation, where the candidates were compared.
    pub validation: f64,
    /// The system's figure on the rows that had no part in training or choosing it.
    pub held_back: f64,
    /// The 95% confidence interval for the figure on new rows. It is from the held-back rows, but a number's reaches at
    /// least to its validation figure.
    pub interval: Range,
    /// The line of a row that the system misses by more than all others together, which is often a slip.
    pub stray_line: Option<usize>,
}

/// One learned system.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The system, as it reads back from its JSON.
    pub system: Arc<System>,
    /// The method that made the system, which is never `Auto`.
    pub method: LearningMethod,
    pub size: Size,
    /// The figures for each of the outcome's outputs.
    pub figures: Vec<Figures>,
}

/// A column that is predicted.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicted {
    /// The column's heading.
    pub caption: String,
    pub measure: Measure,
    /// The held-back figure of a linear fit, or of always naming the commonest class.
    pub baseline: f64,
    /// The held-back figure of always giving the mean, or naming the commonest class.
    pub guess: f64,
}

/// What learning has found so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// At least one candidate, from the simplest to the one that does best in validation.
    pub candidates: Vec<Candidate>,
    /// The index of the simplest candidate that is about as good as the best in validation. Where short rules were
    /// asked for, only those count.
    pub chosen: usize,
    pub outputs: Vec<Predicted>,
    /// How many rows the held-back figures are for.
    pub held_back_rows: usize,
}

impl Outcome {
    /// Why there is no outcome, if learning was not stopped.
    pub const NO_TRUE_RULE: &str = "no rule on these inputs is borne out by the rows; add rows, or choose other inputs";

    /// What is doubtful about a candidate's results. Each text is the rest of a sentence about the system.
    pub fn weaknesses(&self, candidate: &Candidate) -> Vec<String> {
        let weakness = |(output, figures): (&Predicted, &Figures)| {
            let subject = if self.outputs.len() > 1 { format!(" on {}", output.caption) } else { String::new() };
            if let Some(line) = figures.stray_line {
                return Some(format!(
                    "misses line {line}{subject} by more than all other rows together; check that row"
                ));
            }
            let rival = match output.measure {
                Measure::Accuracy if figures.held_back <= output.guess => "the commonest class",
                Measure::Rms if figures.held_back >= 0.99 * output.guess => "the mean",
                Measure::Rms if figures.held_back > 1.1 * output.baseline => "the linear fit",
                _ => return None,
            };
            Some(format!("does no better than {rival}{subject}"))
        };
        self.outputs.iter().zip(&candidate.figures).filter_map(weakness).collect()
    }

    /// The most accurate candidate, if it was passed over only because its rules are not short.
    pub fn longer_rival(&self) -> Option<&Candidate> {
        self.candidates.last().filter(|last| !last.method.is_short() && self.candidates[self.chosen].method.is_short())
    }
}
