//! One update of a design.

use super::tape::Step;
use super::{Design, State};
use crate::runtime::engine::{EvalError, Scratch};
use crate::runtime::model::controller::program::{DT, Instruction};
use crate::runtime::model::limits;
use crate::runtime::model::signal::Last;
use crate::runtime::project::Port;

/// The memory that a [`Design`] updates in, which keeps nothing that a later update needs. Any scratch works with any
/// design, and is made anew when it meets another.
#[derive(Clone, Debug, Default)]
pub struct DesignScratch {
    /// The design whose constants are in `values`.
    design: Option<Design>,
    /// The value in each of the program's slots.
    pub(super) values: Vec<f64>,
    /// For each member, its engine's memory and whether it ran in the last update.
    pub(super) members: Vec<(Scratch, bool)>,
    /// One member's inputs.
    given: Vec<f64>,
}

impl Design {
    /// Working memory of the right size.
    pub fn scratch(&self) -> DesignScratch {
        let widest = self.0.program.systems.iter().map(|system| system.inputs.len()).max().unwrap_or(0);
        DesignScratch {
            design: Some(self.clone()),
            values: self.0.tape.values.clone(),
            members: self.0.chain.engines().map(|(_, engine)| (engine.scratch(), false)).collect(),
            given: vec![0.0; widest],
        }
    }

    /// Works out the outputs and the winners for an agent, `dt` after its last update, without allocating.
    ///
    /// # Errors
    /// Fails if `dt` is not finite and above 0, an input is NaN or none of a category's values, a signal has no finite
    /// value, or the controller is faulty. `state` and `outputs` are then as they were. [`Self::explain`] has the words.
    pub fn update(
        &self,
        state: &mut State,
        dt: f64,
        inputs: &[f64],
        outputs: &mut [f64],
        scratch: &mut DesignScratch,
    ) -> Result<(), EvalError> {
        let (own, tape) = (&*self.0, &self.0.tape);
        if !scratch.design.as_ref().is_some_and(|design| design.is(self)) {
            *scratch = self.scratch();
        }
        let DesignScratch { values, members, given, .. } = scratch;
        let values = &mut values[..];
        // While the sum of all sizes is sound, so is each. Otherwise a closer look says whether that matters.
        let mut sizes = dt.abs();
        values[DT] = dt;
        for (&slot, &value) in tape.inputs.iter().zip(inputs) {
            values[slot] = value;
            sizes += value.abs();
        }
        let has_room = (inputs.len(), outputs.len(), state.cells.len())
            == (tape.inputs.len(), tape.outputs.len(), tape.cells.len());
        if !(dt > 0.0 && is_sound(sizes) && has_room && own.is_sound && own.is_plain) {
            self.check(state, dt, inputs, outputs.len())?;
            own.held.iter().zip(&state.held).for_each(|(&port, &value)| values[self.slot(port)] = value);
        }

        for (slot, step) in &tape.steps {
            let value = match *step {
                Step::Affine(ref affine) => affine.evaluate(values),
                Step::Other(Instruction::Sampled(call, cell)) => call.result(values, state.cells[cell], dt),
                Step::Other(Instruction::System(member)) => {
                    let (slots, (memory, ran)) = (&own.program.systems[member], &mut members[member]);
                    let given = &mut given[..slots.inputs.len()];
                    given.iter_mut().zip(&slots.inputs).for_each(|(value, &slot)| *value = values[slot]);
                    let results = &mut values[slots.outputs.clone()];
                    *ran = own.chain.members()[member].engine.step(given, results, memory).is_ok();
                    if !*ran {
                        results.fill(f64::NAN);
                    }
                    sizes = results.iter().fold(sizes, |sizes, result| sizes + result.abs());
                    continue;
                }
                Step::Other(plain) => plain.evaluate(values).unwrap_or(f64::NAN),
            };
            values[*slot] = value;
            sizes += value.abs();
        }
        if !is_sound(sizes)
            && let Some(&(slot, signal)) = own.program.checked.iter().find(|(slot, _)| !is_sound(values[*slot]))
        {
            return Err(EvalError::Runaway { signal, is_undefined: values[slot].is_nan() });
        }

        for (last, &[argument, result]) in state.cells.iter_mut().zip(&tape.cells) {
            *last = Some(Last { argument: values[argument], result: values[result] });
        }
        if !own.is_plain {
            self.hold_and_decide(state, dt, values, members);
        }
        outputs.iter_mut().zip(&tape.outputs).for_each(|(value, &slot)| *value = values[slot]);
        Ok(())
    }

    #[inline(never)]
    fn hold_and_decide(&self, state: &mut State, dt: f64, values: &[f64], members: &[(Scratch, bool)]) {
        let own = &*self.0;
        state.held.iter_mut().zip(&own.held).for_each(|(value, &port)| *value = values[self.slot(port)]);
        for ((commitment, decision), ports) in state.commitments.iter_mut().zip(&own.decisions).zip(&own.ports) {
            commitment.update(decision, dt, |index, contender| {
                let (port, (memory, ran)) = (ports[index], &members[ports[index].member]);
                (*ran && memory.fired(port.index) && !memory.is_vetoed(contender)).then(|| values[self.slot(port)])
            });
        }
    }

    #[inline(never)]
    fn check(&self, state: &State, dt: f64, inputs: &[f64], outputs: usize) -> Result<(), EvalError> {
        let (own, variables) = (&*self.0, &self.0.interface.inputs);
        for (expected, got) in [(own.tape.inputs.len(), inputs.len()), (own.tape.outputs.len(), outputs)] {
            if expected != got {
                return Err(EvalError::WrongLength { expected, got });
            }
        }
        let is_refused = |(index, value): (usize, &f64)| !value.is_finite() && !variables[index].accepts(*value);
        if !own.is_sound {
            Err(EvalError::FaultyController)
        } else if !self.fits(state) {
            Err(EvalError::ForeignState)
        } else if !(dt > 0.0 && dt.is_finite()) {
            Err(EvalError::BadStep)
        } else if let Some(input) = inputs.iter().enumerate().position(is_refused) {
            Err(EvalError::NotFinite { row: 0, input })
        } else {
            let stray = own.discrete.iter().find(|&&index| variables[index].choice_index(inputs[index]).is_none());
            stray.map_or(Ok(()), |&input| Err(EvalError::NotAChoice { input }))
        }
    }
}

#[inline(always)]
fn is_sound(value: f64) -> bool {
    value.abs() <= limits::MAGNITUDE
}

impl DesignScratch {
    /// How many fuzzy outputs had no rule that fired in the last update.
    pub fn fallbacks(&self) -> usize {
        self.members.iter().filter(|(_, ran)| *ran).map(|(scratch, _)| scratch.fallbacks()).sum()
    }
}

#[doc(hidden)]
impl DesignScratch {
    /// The values after the last update, in the slots of the program's names, inputs, outputs and fuzzy variables.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether the rules gave a fuzzy output its value in the last update.
    pub fn fired(&self, output: Port) -> bool {
        self.members.get(output.member).is_some_and(|(scratch, ran)| *ran && scratch.fired(output.index))
    }
}
