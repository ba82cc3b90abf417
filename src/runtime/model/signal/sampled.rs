//! The functions that remember the last update. Controllers and plants both run this one definition.

use super::Function;
use crate::runtime::model::Range;

/// An index into the array that holds every number, name and operation of some compiled formulas.
pub type Slot = usize;

/// A call of a function that has a memory, with its arguments in slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampled {
    Rate { value: Slot },
    Integral { value: Slot, bounds: Option<[Slot; 2]> },
    Previous { value: Slot, start: Slot },
    Lowpass { value: Slot, time: Slot },
}

/// What a call keeps from one update for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Last {
    /// The call's first argument.
    pub argument: f64,
    /// The call's result.
    pub result: f64,
}

impl Sampled {
    /// The call of `function`, if that has a memory and takes so many arguments.
    pub fn of(function: Function, arguments: &[Slot]) -> Option<Self> {
        Some(match (function, arguments) {
            (Function::Rate, &[value]) => Self::Rate { value },
            (Function::Integral, &[value]) => Self::Integral { value, bounds: None },
            (Function::Integral, &[value, low, high]) => Self::Integral { value, bounds: Some([low, high]) },
            (Function::Previous, &[value, start]) => Self::Previous { value, start },
            (Function::Lowpass, &[value, time]) => Self::Lowpass { value, time },
            _ => return None,
        })
    }

    pub fn function(self) -> Function {
        match self {
            Self::Rate { .. } => Function::Rate,
            Self::Integral { .. } => Function::Integral,
            Self::Previous { .. } => Function::Previous,
            Self::Lowpass { .. } => Function::Lowpass,
        }
    }

    /// The slot of the first argument, which is remembered once the whole update is worked out.
    #[inline(always)]
    pub fn argument(self) -> Slot {
        let (Self::Rate { value }
        | Self::Integral { value, .. }
        | Self::Previous { value, .. }
        | Self::Lowpass { value, .. }) = self;
        value
    }

    /// The slots that the result needs from the same update. `integral` and `previous` do not need their first
    /// argument, so they can close a loop.
    pub fn needs(self) -> impl Iterator<Item = Slot> {
        let slots = match self {
            Self::Rate { value } => [Some(value), None],
            Self::Integral { bounds, .. } => bounds.map_or([None; 2], |bounds| bounds.map(Some)),
            Self::Previous { start, .. } => [Some(start), None],
            Self::Lowpass { value, time } => [Some(value), Some(time)],
        };
        slots.into_iter().flatten()
    }

    /// This call with each slot replaced.
    pub fn map(self, mut new: impl FnMut(Slot) -> Slot) -> Self {
        match self {
            Self::Rate { value } => Self::Rate { value: new(value) },
            Self::Integral { value, bounds } => {
                Self::Integral { value: new(value), bounds: bounds.map(|it| it.map(new)) }
            }
            Self::Previous { value, start } => Self::Previous { value: new(value), start: new(start) },
            Self::Lowpass { value, time } => Self::Lowpass { value: new(value), time: new(time) },
        }
    }

    /// Why the call can never work, judging by the slots for which `constant` has a value.
    pub fn fault(self, constant: impl Fn(Slot) -> Option<f64>) -> Option<&'static str> {
        match self {
            Self::Integral { bounds: Some([low, high]), .. } => {
                (constant(low)? > constant(high)?).then_some(Function::CROSSED_BOUNDS)
            }
            Self::Lowpass { time, .. } => (constant(time)? < 0.0).then_some("the time of lowpass must be 0 or more"),
            _ => None,
        }
    }

    /// The result of an update that comes `dt` after the `last`, or of the first.
    #[inline(always)]
    pub fn result(self, values: &[f64], last: Option<Last>, dt: f64) -> f64 {
        match self {
            Self::Rate { value } => last.map_or(0.0, |last| (values[value] - last.argument) / dt),
            Self::Integral { bounds, .. } => {
                let sum = last.map_or(0.0, |last| last.result + dt * last.argument);
                bounds.map_or(sum, |bounds| range_between(bounds, values).clamp(sum))
            }
            Self::Previous { start, .. } => last.map_or(values[start], |last| last.argument),
            // The share does not depend on the argument, so a processor can divide before that is known.
            Self::Lowpass { value, time } => last
                .map_or(values[value], |last| last.result + (values[value] - last.result) * (dt / (values[time] + dt))),
        }
    }
}

/// The range between the values in two slots.
#[inline(always)]
pub fn range_between([low, high]: [Slot; 2], values: &[f64]) -> Range {
    Range::new(values[low], values[high])
}
