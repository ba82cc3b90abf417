//! A whole design as a flat list of instructions.
//!
//! Every number, name and operation has a *slot* in one array of values, and each instruction fills one slot from
//! earlier ones. The library runs this list, and generated code is lowered from it.

use super::ControllerPart;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::signal::{Sampled, Slot, range_between};
use crate::runtime::model::{Diagnostic, Variable};

/// The slot that holds the time since the last update.
pub const DT: Slot = 0;

/// The formulas and the fuzzy systems of a design, in dependency order.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Every slot's value before an update. Numbers, parameters and what `constants` give already have theirs.
    pub values: Vec<f64>,
    /// The instructions that read only numbers and parameters. They come before the others.
    pub constants: Vec<(Slot, Instruction)>,
    /// What is worked out at each update, in order.
    pub instructions: Vec<(Slot, Instruction)>,
    /// The design's inputs, each with the slot that the caller's value goes in.
    pub inputs: Vec<(Variable, Slot)>,
    /// The design's outputs, each with the slot that it is read from.
    pub outputs: Vec<(Variable, Slot)>,
    /// Where each member of the chain reads and writes.
    pub systems: Vec<SystemSlots>,
    /// The calls that have a memory, which is updated once all the instructions have run.
    pub cells: Vec<Cell>,
    /// The controllers' inputs, parameters and signals. Each comes after those that it needs.
    pub labels: Vec<Label>,
    /// The slots that must stay within [`MAGNITUDE`](crate::runtime::model::limits::MAGNITUDE) for an update to be
    /// accepted, each with the index of the label to blame, in the order in which they are worked out.
    pub checked: Vec<(Slot, usize)>,
    /// What is wrong with the controllers, each with its [`Label::owner`]. With an error there are no instructions.
    pub faults: Vec<(Option<usize>, Diagnostic)>,
}

/// How a slot gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    /// A built-in function of two slots. A function of one argument has the same slot twice.
    Apply(Builtin, Slot, Slot),
    Clamp {
        value: Slot,
        bounds: [Slot; 2],
    },
    /// A call with a memory, and the index of its [`Cell`].
    Sampled(Sampled, usize),
    /// Evaluates the member at this index, which fills its outputs' slots. The instruction's own slot is not used.
    System(usize),
}

/// The slots of one fuzzy system.
#[derive(Clone, Debug, PartialEq)]
pub struct SystemSlots {
    pub inputs: Vec<Slot>,
    pub outputs: std::ops::Range<Slot>,
}

/// One call that has a memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub call: Sampled,
    /// The slot of the call's result.
    pub result: Slot,
    /// The index of the label of the signal that the call is written in.
    pub label: usize,
}

/// A name that a controller declares. Several may share a slot, as when one signal is just another.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    pub slot: Slot,
    /// The index of the member whose controller declares the name. There is none for a project's own controller.
    pub owner: Option<usize>,
    pub part: ControllerPart,
    /// A signal's formula as it was written. It is empty for an input or a parameter.
    pub formula: String,
}

impl Program {
    pub fn is_sound(&self) -> bool {
        !self.faults.iter().any(|(_, fault)| fault.is_error())
    }
}

impl Instruction {
    /// The value of an instruction that has no memory and is no system.
    #[inline(always)]
    pub fn evaluate(self, values: &[f64]) -> Option<f64> {
        match self {
            Self::Apply(builtin, a, b) => Some(builtin.apply_inline(values[a], values[b])),
            Self::Clamp { value, bounds } => Some(range_between(bounds, values).clamp(values[value])),
            Self::Sampled(..) | Self::System(_) => None,
        }
    }
}
