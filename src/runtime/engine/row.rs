//! Inference on one row.

use super::{Engine, EvalError, Scratch, expect_length};

/// Whether an output that is set to hold may keep its last value.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    None,
    LastOutputs,
}

impl Engine {
    /// Evaluates one row. A trace passes `strengths`, to be given the strength of each rule that fires.
    #[inline]
    pub(super) fn run(
        &self,
        inputs: &[f64],
        outputs: &mut [f64],
        scratch: &mut Scratch,
        memory: Memory,
        strengths: Option<&mut [f64]>,
    ) -> Result<(), EvalError> {
        if self.lacks_controller {
            return Err(EvalError::NeedsDesign);
        }
        expect_length(self.inputs.len(), inputs.len())?;
        expect_length(self.outputs.len(), outputs.len())?;
        scratch.make_room(self.sizes);
        self.fuzzify(inputs, scratch)?;
        if let Some(type_2) = &self.type_2 {
            self.run_type_2(type_2, outputs, scratch, memory, strengths);
            return Ok(());
        }
        self.fire(scratch, strengths);

        let Scratch { values, levels, conclusions, workspace, fallbacks, .. } = scratch;
        *fallbacks = 0;
        for (index, (output, result)) in self.outputs.iter().zip(outputs).enumerate() {
            let value = output.defuzzify(&levels[output.levels()], &mut conclusions[index], values, workspace);
            *fallbacks += usize::from(value.is_none());
            *result = output.settle(value, (memory == Memory::LastOutputs).then_some(*result));
            values[self.inputs.len() + index] = *result;
        }
        Ok(())
    }

    /// Puts the inputs and their degrees in a scratch that has room for them.
    #[inline]
    pub(super) fn fuzzify(&self, inputs: &[f64], scratch: &mut Scratch) -> Result<(), EvalError> {
        let Scratch { values, degrees, .. } = scratch;
        degrees.fill(0.0);
        for (index, (input, &given)) in self.inputs.iter().zip(inputs).enumerate() {
            let x = input.limit(given);
            if !x.is_finite() {
                return Err(EvalError::NotFinite { row: 0, input: index });
            }
            values[index] = x;
            input.fuzzify(x, degrees);
        }
        Ok(())
    }

    /// Runs the rules, and gathers what they conclude.
    #[inline]
    fn fire(&self, scratch: &mut Scratch, mut strengths: Option<&mut [f64]>) {
        scratch.levels.fill(0.0);
        scratch.conclusions.iter_mut().for_each(|conclusions| conclusions.firings.clear());
        if !self.rules.blocks.is_empty() {
            return self.fire_blocks(scratch, strengths);
        }
        let Scratch { degrees, stack, search, levels, conclusions, .. } = scratch;
        let (base, degrees, levels) = (&*self.rules, &mut degrees[..], &mut levels[..]);
        // Only later rules and a trace read the degrees of the outputs' sets.
        let keeps_degrees = base.chained || strengths.is_some();

        let candidates = base.index.as_ref().map(|index| index.candidates(degrees, search));
        for at in 0..candidates.map_or(base.rules.len(), <[u32]>::len) {
            let rule = candidates.map_or(at, |candidates| candidates[at] as usize);
            if let Some(plain) = base.plain[rule].as_ref().filter(|_| !keeps_degrees) {
                if let Some((output, firing)) = plain.fire(degrees) {
                    self.outputs[output].conclude(firing, levels, &mut conclusions[output]);
                }
                continue;
            }
            let strength = base.program.strength(rule, degrees, stack);
            if strength > 0.0 {
                if let Some(strengths) = &mut strengths {
                    strengths[base.rules[rule].index] = strength;
                }
                for conclusion in base.program.conclusions(rule) {
                    if keeps_degrees {
                        conclusion.activate(strength, degrees);
                    }
                    if let Some(firing) = conclusion.firing(strength) {
                        self.outputs[conclusion.output].conclude(firing, levels, &mut conclusions[conclusion.output]);
                    }
                }
            }
        }
    }
}
