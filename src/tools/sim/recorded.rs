//! The kind of world that a user writes in a scenario, and that is run from start to end at once.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Columns, Constants, Setup, World};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::model::Range;

/// A world that has no roles: all of a scenario's systems take part, and meet it by their names.
/// A setup with no systems runs its baseline.
pub trait RecordedWorld: World {
    /// The scenario's key under which it is written.
    fn section(&self) -> &'static str;

    /// Another world of this kind, from a scenario's section.
    fn read(&self, section: Node) -> Read<Arc<dyn World>>;

    /// Its section, with these values for its constants.
    fn write(&self, constants: &Constants) -> Value;

    /// Whether another world differs from it in no more than its constants' defaults.
    fn is_same(&self, other: &dyn World) -> bool;

    /// Whether it uses an output of this name.
    fn reads(&self, output: &str) -> bool;

    /// These constants in a world that has followed the renaming of a system's variable.
    fn renamed(&self, constants: &Constants, old: &str, new: &str) -> Constants;

    fn has_baseline(&self) -> bool;

    /// Whether the seed makes a difference.
    fn is_random(&self) -> bool;

    /// Whether the measure with this key grows for a run that never arrives at its target.
    fn counts_the_error(&self, key: &str) -> bool;

    /// The constants that the tuner may move to improve one side of a setup.
    fn gains(&self, setup: &Setup, contender: Contender) -> Vec<Gain>;

    /// The keys of the constants that have bounds and no lock, and that stay put as part of the world itself.
    fn own_constants(&self) -> Vec<String>;

    /// A run at its first sample.
    ///
    /// # Errors
    /// With all that keeps it from starting.
    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn Stepper>, Vec<Fault>>;
}

/// One run of a [`RecordedWorld`], at one sample.
pub trait Stepper {
    /// Goes on to the next sample. The run must have no outcome yet.
    fn step(&mut self);

    /// How many steps a whole run has.
    fn length(&self) -> usize;

    /// How it has ended, if it has.
    fn outcome(&self) -> Option<&Outcome>;

    fn columns(&self) -> &Arc<Columns>;

    /// Appends this sample's value for each column.
    fn push_row(&self, cells: &mut Vec<f64>);

    /// Whether it has come near its target, or has none to go to.
    fn has_arrived(&self) -> bool;

    /// A measure of the target's last step that was worse at an earlier one.
    fn worse_earlier(&self) -> Option<EarlierFigure>;

    /// The systems' inputs that have been clamped so far.
    fn clamped(&self) -> Vec<Clamping>;

    /// The figures so far, in the order of the world's measures.
    fn measures(&self) -> Vec<Option<f64>>;
}

/// Who controls a recorded world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Systems,
    Baseline,
}

/// What a measure of the target's last step came to at an earlier step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlierFigure {
    /// The measure's key.
    pub key: &'static str,
    /// Its value at that step.
    pub value: f64,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Whole,
    /// The world ended it after this share of its length.
    Stopped(f64),
    /// It could not start, or could not go on.
    Failed(Vec<Fault>),
}

/// Why a run failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where in the scenario the cause is, such as `Systems`. It is empty if it is nowhere there.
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
    /// At how many samples it was outside.
    pub samples: usize,
}

/// A constant that is part of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct Gain {
    /// The constant's key.
    pub key: String,
    /// Its present value.
    pub value: f64,
    /// The values that the tuner may give it, which include the present one.
    pub bounds: Range,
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
