//! What a run came to: its figures, and how it ended.

use std::fmt;

use super::{Measure, Spec};
use crate::runtime::model::Range;

/// The figures of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunSummary {
    /// The run's seed.
    pub seed: u64,
    /// A value for each of the world's measures. It is `None` where it has no meaning, as the hit rate of no shots.
    pub values: Vec<Option<f64>>,
    /// How the run ended. A run that failed has no values.
    pub outcome: Outcome,
    /// Whether the run came near its target, or had none to go to.
    pub has_arrived: bool,
    /// A measure that was worse before the target's last step, which a limit must hold for too.
    pub worse_earlier: Option<EarlierFigure>,
    /// The systems' inputs that were clamped.
    pub clamped: Vec<Clamping>,
    /// In a world whose agents choose among actions, each action's name with its share of their time.
    pub shares: Vec<(String, f64)>,
}

/// What a measure of the target's last step came to at an earlier step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlierFigure {
    /// The measure's key.
    pub key: &'static str,
    /// The measure's value at the earlier step.
    pub value: f64,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Whole,
    /// The world ended the run after this share of its length.
    Stopped(f64),
    /// The run could not start, or could not go on.
    Failed(Vec<Fault>),
}

/// Why a run failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where in the scenario the cause is, such as `Systems`. It is empty for a cause that lies elsewhere.
    pub path: String,
    /// The cause and the fix.
    pub message: String,
}

/// An input that a run took outside its range, so that its system saw the nearest end.
#[derive(Clone, Debug, PartialEq)]
pub struct Clamping {
    /// The input's name, after its system's if the run has several.
    pub input: String,
    /// The input's range.
    pub range: Range,
    /// At how many samples the input was outside.
    pub samples: usize,
}

impl RunSummary {
    /// The summary of a whole run that has nothing to tell but its measures.
    pub fn new(seed: u64, values: Vec<Option<f64>>) -> Self {
        let (clamped, shares) = Default::default();
        Self { seed, values, outcome: Outcome::Whole, has_arrived: true, worse_earlier: None, clamped, shares }
    }

    /// Each of a world's measures and then each action's share of the time, with its value in each of some runs.
    pub fn columns(spec: &Spec, runs: &[Self]) -> Vec<(Measure, Vec<Option<f64>>)> {
        let measures = spec.measures.iter().enumerate();
        let mut columns: Vec<_> =
            measures.map(|(at, measure)| (measure.clone(), runs.iter().map(|run| run.values[at]).collect())).collect();
        for (action, _) in runs.iter().flat_map(|run| &run.shares) {
            if columns[spec.measures.len()..].iter().all(|(known, _)| known.key != *action) {
                columns.push((Measure::share_of(action), runs.iter().map(|run| run.share(action)).collect()));
            }
        }
        columns
    }

    /// The share of the time that the action with this name had.
    pub fn share(&self, action: &str) -> Option<f64> {
        self.shares.iter().find(|(own, _)| own == action).map(|(_, share)| *share)
    }

    /// The value of a measure at an earlier step, if it was worse there than at the last.
    pub fn earlier(&self, key: &str) -> Option<f64> {
        self.worse_earlier.filter(|earlier| earlier.key == key).map(|earlier| earlier.value)
    }

    /// The measure with this key, in the world that `spec` describes.
    pub fn get(&self, spec: &Spec, key: &str) -> Option<f64> {
        self.values[spec.measures.iter().position(|measure| measure.key == key)?]
    }
}

impl Fault {
    /// The path of a fault that lies in the scenario's systems.
    pub const SYSTEMS: &str = "Systems";

    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() { f.write_str(&self.message) } else { write!(f, "{}: {}", self.path, self.message) }
    }
}

impl Outcome {
    pub fn faults(&self) -> &[Fault] {
        if let Self::Failed(faults) = self { faults } else { &[] }
    }
}
