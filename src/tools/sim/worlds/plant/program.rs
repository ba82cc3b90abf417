//! A plant and its systems, compiled for one run.
//!
//! Every number, name and operation has a *slot* in one array of values. A run works through
//! lists of instructions, each of which fills one slot from earlier ones.

use std::sync::Arc;

use super::delay::Delay;
use super::linear::LinearRates;
use super::tap::Tap;
use crate::runtime::design::Design;
use crate::runtime::model::Range;
use crate::runtime::model::formula::Builtin;
pub use crate::runtime::model::signal::Slot;
use crate::runtime::model::signal::{Sampled, range_between};
use crate::runtime::project::Member;
use crate::tools::sim::Channels;

pub const TIME_SLOT: Slot = 0;

/// All that a run needs. It is made for one seed and one set of parameters.
#[derive(Debug)]
pub struct Program {
    pub step: f64,
    /// The index of the last sample.
    pub steps: usize,
    /// Every slot's value before the first sample. Those that never change already have theirs.
    pub values: Vec<f64>,
    /// What is worked out at each sample, in order.
    pub at_sample: Vec<(Slot, Node)>,
    /// The part of `at_sample` that can change between samples, and is worked out wherever a delay stops the run.
    pub at_stop: Vec<(Slot, Node)>,
    /// The part of `at_sample` that moves all the time and that the solver needs, for the rates or for a delay.
    pub between_samples: Vec<(Slot, Node)>,
    pub states: Vec<CompiledState>,
    /// How the rates depend on the states, if their course can be worked out exactly.
    pub linear: Option<LinearRates>,
    pub systems: Vec<CompiledSystem>,
    /// What every member of every chain is given.
    pub fuzzy_inputs: Vec<FuzzyInputs>,
    pub delays: Vec<Delay>,
    /// The random stream of each place where `noise` is written.
    pub noise_streams: Vec<u64>,
    /// The slots that must have finite values, each before those that depend on it.
    pub labels: Vec<Label>,
    pub stop: Option<Slot>,
    pub track: Option<TrackSlots>,
    /// The slots that switch a load, if the run measures the response to loads.
    pub loads: Option<Vec<Slot>>,
    /// Where the loop can be altered. A run that has taps goes on past its last sample.
    pub taps: Vec<Tap>,
    /// The knob that is added to the target, in a run that has taps.
    pub target_shift: Option<Slot>,
    /// Whether the recovery from a load is timed on a second run, which has no noise.
    pub has_quiet_twin: bool,
    /// What a run's samples hold, and the slot of each channel.
    pub channels: (Arc<Channels>, Vec<Slot>),
}

/// How a slot gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    /// The slot has its value from the start.
    Number,
    /// The run fills the slot with the time or a state.
    Given,
    /// The slot is 0 until it is set from outside the run, between two samples.
    Knob,
    Copy(Slot),
    /// A copy that is taken at each sample and held until the next.
    Hold(Slot),
    /// A built-in function of two slots. A function of one argument ignores the second.
    Apply(Builtin, Slot, Slot),
    Clamp {
        value: Slot,
        bounds: [Slot; 2],
    },
    Uniform {
        bounds: [Slot; 2],
        stream: u64,
    },
    Step {
        time: Slot,
    },
    /// A call of a function that remembers the last sample.
    Sampled(Sampled),
    /// The run fills the slot from one of [`Program::delays`].
    Delay {
        value: Slot,
        time: Slot,
    },
    /// A normal draw at each sample. `stream` is an index into [`Program::noise_streams`].
    Noise {
        sigma: Slot,
        stream: usize,
    },
    /// Evaluates the system at this index, which fills its outputs' slots.
    System(usize),
    /// An output of the system that the node in this slot evaluates.
    Output(Slot),
}

#[derive(Debug)]
pub struct CompiledState {
    pub slot: Slot,
    pub rate: Slot,
    pub bounds: Range,
    /// The slot that has the state's name. A transfer function's inner states go by its output's.
    pub named: Slot,
}

/// A fuzzy system, or a whole design with its controller, that runs at each sample.
#[derive(Debug)]
pub struct CompiledSystem {
    pub runner: Runner,
    pub inputs: Vec<Slot>,
    /// The slots that the runner fills.
    pub results: std::ops::Range<Slot>,
}

#[derive(Debug)]
pub enum Runner {
    /// The members of a chain with no controller run apart, so that one can feed another through the plant.
    Member(Member),
    /// A design fills its outputs, and then a copy of each of these slots of its own program.
    Design(Design, Vec<Slot>),
}

/// A fuzzy system of the run, with the slot of each of its inputs.
pub type FuzzyInputs = (Member, Vec<Slot>);

/// What to call a slot in a fault.
#[derive(Clone, Debug)]
pub struct Label {
    pub slot: Slot,
    pub name: String,
    /// Where the slot's formula or entry is in the scenario file.
    pub path: String,
    pub is_output: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TrackSlots {
    pub actual: Slot,
    pub target: Slot,
    pub effort: Option<Slot>,
}

impl Node {
    /// The value of a node that has no memory.
    #[inline(always)]
    pub fn evaluate(self, values: &[f64]) -> Option<f64> {
        Some(match self {
            Self::Apply(builtin, a, b) => builtin.apply_inline(values[a], values[b]),
            Self::Copy(from) | Self::Hold(from) => values[from],
            Self::Clamp { value, bounds } => range_between(bounds, values).clamp(values[value]),
            _ => return None,
        })
    }

    /// This node with each slot that its formula reads replaced.
    pub fn map(self, mut new: impl FnMut(Slot) -> Slot) -> Self {
        match self {
            Self::Number | Self::Given | Self::Knob | Self::System(_) | Self::Output(_) => self,
            Self::Copy(from) => Self::Copy(new(from)),
            Self::Hold(from) => Self::Hold(new(from)),
            Self::Apply(builtin, a, b) => Self::Apply(builtin, new(a), new(b)),
            Self::Clamp { value, bounds } => Self::Clamp { value: new(value), bounds: bounds.map(new) },
            Self::Uniform { bounds, stream } => Self::Uniform { bounds: bounds.map(new), stream },
            Self::Step { time } => Self::Step { time: new(time) },
            Self::Sampled(call) => Self::Sampled(call.map(new)),
            Self::Delay { value, time } => Self::Delay { value: new(value), time: new(time) },
            Self::Noise { sigma, stream } => Self::Noise { sigma: new(sigma), stream },
        }
    }

    /// Whether the node is an output of a system or of the baseline.
    pub fn is_output(self) -> bool {
        matches!(self, Self::Output(_) | Self::Hold(_))
    }

    /// Whether the node's value jumps, so that the solver must find the instant at which it does.
    pub fn is_switch(self) -> bool {
        use Builtin::{Ceil, Floor, Round};
        matches!(self, Self::Apply(builtin, ..) if builtin.is_comparison() || matches!(builtin, Floor | Ceil | Round))
    }
}

impl Program {
    pub fn label(&self, slot: Slot) -> Option<&Label> {
        self.labels.iter().find(|label| label.slot == slot)
    }
}
