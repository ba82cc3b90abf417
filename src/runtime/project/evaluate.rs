//! Running a chain: one row, a batch, or one row with a trace.
//!
//! A system that is fed an undefined value is not run, and its outputs are undefined too.

use super::{Chain, Feed, Port};
use crate::runtime::engine::{Contender, Engine, EvalError, Scratch, Trace};

/// The memory that a [`Chain`] evaluates in. Any scratch works with any chain, and grows on first use.
#[derive(Clone, Debug, Default)]
pub struct ChainScratch {
    /// For each member, its engine's memory and whether it ran in the last evaluation.
    members: Vec<(Scratch, bool)>,
    /// One member's inputs and, in a batch, its outputs and the rows that it can run on.
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    rows: Vec<usize>,
}

/// The stages of one evaluation of a chain.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChainTrace {
    /// For each member, what it was given, before clamping.
    pub given: Vec<Vec<f64>>,
    /// For each member, its trace, unless it was fed an undefined value.
    pub members: Vec<Option<Trace>>,
    /// The chain's outputs.
    pub outputs: Vec<f64>,
}

/// [`Engine::evaluate`] or [`Engine::step`].
type Run = fn(&Engine, &[f64], &mut [f64], &mut Scratch) -> Result<(), EvalError>;

impl Chain {
    /// Working memory of the right size.
    pub fn scratch(&self) -> ChainScratch {
        let widest = self.engines().map(|(_, engine)| engine.input_names().len()).max().unwrap_or(0);
        ChainScratch {
            members: self.engines().map(|(_, engine)| (engine.scratch(), false)).collect(),
            inputs: Vec::with_capacity(widest),
            ..ChainScratch::default()
        }
    }

    /// Works out the outputs for one row of inputs, without allocating.
    ///
    /// # Errors
    /// Fails if a slice has the wrong length, or an input is NaN.
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64], scratch: &mut ChainScratch) -> Result<(), EvalError> {
        self.run(Engine::evaluate, inputs, outputs, scratch)
    }

    /// Evaluates one row of systems that run over time, holding outputs as [`Engine::step`] does.
    ///
    /// # Errors
    /// Fails if a slice has the wrong length, or an input is NaN.
    pub fn step(&self, inputs: &[f64], outputs: &mut [f64], scratch: &mut ChainScratch) -> Result<(), EvalError> {
        self.run(Engine::step, inputs, outputs, scratch)
    }

    #[inline]
    fn run(&self, run: Run, inputs: &[f64], outputs: &mut [f64], scratch: &mut ChainScratch) -> Result<(), EvalError> {
        if self.lacks_controller {
            return Err(EvalError::NeedsDesign);
        }
        scratch.members.resize_with(self.members().len(), Default::default);
        if self.is_one_system() {
            scratch.members[0].1 = true;
            return run(&self.members()[0].engine, inputs, outputs, &mut scratch.members[0].0);
        }
        self.check(1, inputs, outputs.len())?;
        for &member in self.order() {
            scratch.inputs.clear();
            scratch.inputs.extend(self.given(member, inputs, outputs));
            let (own, (memory, ran)) = (&mut outputs[self.output_indices(member)], &mut scratch.members[member]);
            *ran = run(&self.members()[member].engine, &scratch.inputs, own, memory).is_ok();
            if !*ran {
                own.fill(f64::NAN);
            }
        }
        Ok(())
    }

    /// Evaluates many rows, which lie one after another in both slices.
    ///
    /// # Errors
    /// Fails if the slices do not hold the same whole number of rows, or an input is NaN.
    pub fn evaluate_batch(
        &self,
        inputs: &[f64],
        outputs: &mut [f64],
        scratch: &mut ChainScratch,
    ) -> Result<(), EvalError> {
        if self.lacks_controller {
            return Err(EvalError::NeedsDesign);
        }
        scratch.members.resize_with(self.members().len(), Default::default);
        scratch.members.iter_mut().for_each(|(_, ran)| *ran = true);
        if self.is_one_system() {
            return self.members()[0].engine.evaluate_batch(inputs, outputs, &mut scratch.members[0].0);
        }
        let (width, results) = (self.input_names().len(), self.output_names().len());
        let rows = inputs.len().checked_div(width).or(outputs.len().checked_div(results)).unwrap_or(0);
        self.check(rows, inputs, outputs.len())?;
        for &member in self.order() {
            let (each, own) = (&self.members()[member], self.output_indices(member));
            self.gather(member, rows, inputs, outputs, scratch);
            scratch.outputs.resize(scratch.rows.len() * own.len(), 0.0);
            each.engine.evaluate_batch(&scratch.inputs, &mut scratch.outputs, &mut scratch.members[member].0)?;
            for (at, output) in own.clone().enumerate() {
                if scratch.rows.len() < rows {
                    outputs.iter_mut().skip(output).step_by(results).for_each(|value| *value = f64::NAN);
                }
                for (row, found) in scratch.rows.iter().zip(scratch.outputs.chunks_exact(own.len())) {
                    outputs[row * results + output] = found[at];
                }
            }
        }
        Ok(())
    }

    /// Puts in the scratch the rows of a batch that a member can run on, and its inputs for them.
    fn gather(&self, member: usize, rows: usize, inputs: &[f64], outputs: &[f64], scratch: &mut ChainScratch) {
        let variables = &self.members()[member].system.inputs;
        let count = variables.len();
        scratch.inputs.resize(rows * count, 0.0);
        let mut is_finite = true;
        for (at, feed) in self.wiring.feeds[member].iter().enumerate() {
            let (values, width, index) = match *feed {
                Feed::Input(index) => (inputs, self.input_names().len(), index),
                Feed::Output(from) => (outputs, self.output_names().len(), self.output_index(from)),
            };
            for (own, row) in scratch.inputs.chunks_exact_mut(count).zip(values.chunks_exact(width)) {
                own[at] = row[index];
                is_finite &= row[index].is_finite();
            }
        }
        scratch.rows.clear();
        scratch.rows.extend(0..rows);
        if !is_finite {
            let given = &mut scratch.inputs;
            scratch.rows.retain(|row| variables.iter().zip(&given[row * count..]).all(|(input, &x)| input.accepts(x)));
            for (at, row) in scratch.rows.iter().enumerate() {
                given.copy_within(row * count..(row + 1) * count, at * count);
            }
            given.truncate(scratch.rows.len() * count);
        }
    }

    /// Evaluates one row and keeps every system's stages.
    #[doc(hidden)]
    pub fn trace(&self, inputs: &[f64]) -> Result<ChainTrace, EvalError> {
        let (count, results) = (self.members().len(), self.output_names().len());
        self.check(1, inputs, results)?;
        let mut trace =
            ChainTrace { given: vec![Vec::new(); count], members: vec![None; count], outputs: vec![f64::NAN; results] };
        for &member in self.order() {
            trace.given[member] = self.given(member, inputs, &trace.outputs).collect();
            trace.members[member] = self.members()[member].engine.trace(&trace.given[member]).ok();
            if let Some(own) = &trace.members[member] {
                trace.outputs[self.output_indices(member)].copy_from_slice(own.outputs());
            }
        }
        Ok(trace)
    }

    /// A member's inputs, picked from one row of the chain's inputs and outputs.
    fn given(&self, member: usize, inputs: &[f64], outputs: &[f64]) -> impl Iterator<Item = f64> {
        self.wiring.feeds[member].iter().map(|feed| match *feed {
            Feed::Input(index) => inputs[index],
            Feed::Output(from) => outputs[self.output_index(from)],
        })
    }

    /// Where a member's outputs are among the chain's.
    pub(crate) fn output_indices(&self, member: usize) -> std::ops::Range<usize> {
        let first = self.wiring.first_outputs[member];
        first..first + self.members()[member].system.outputs.len()
    }

    fn check(&self, rows: usize, inputs: &[f64], outputs: usize) -> Result<(), EvalError> {
        let width = self.input_names().len();
        for (expected, got) in [(rows * width, inputs.len()), (rows * self.output_names().len(), outputs)] {
            if expected != got {
                return Err(EvalError::WrongLength { expected, got });
            }
        }
        let nan = inputs.iter().position(|value| value.is_nan());
        nan.map_or(Ok(()), |at| Err(EvalError::NotFinite { row: at / width, input: at % width }))
    }
}

impl ChainScratch {
    /// How many results of the last evaluation or batch were fallbacks, because no rule fired.
    pub fn fallbacks(&self) -> usize {
        self.members.iter().filter(|(_, ran)| *ran).map(|(scratch, _)| scratch.fallbacks()).sum()
    }
}

#[doc(hidden)]
impl ChainScratch {
    /// Whether the rules gave an output its value in the last single evaluation.
    pub fn fired(&self, output: Port) -> bool {
        self.members.get(output.member).is_some_and(|(scratch, ran)| *ran && scratch.fired(output.index))
    }

    /// Whether the veto of a contender, which is this output, held in the last single evaluation.
    pub fn is_vetoed(&self, output: Port, contender: &Contender) -> bool {
        self.members.get(output.member).is_some_and(|(scratch, ran)| *ran && scratch.is_vetoed(contender))
    }

    /// The interval that a type-2 output was the middle of in the last single evaluation.
    pub fn interval(&self, output: Port) -> Option<crate::runtime::model::Interval> {
        self.members.get(output.member).filter(|(_, ran)| *ran)?.0.interval(output.index)
    }
}

impl ChainTrace {
    /// The interval that an output of a type-2 member is the middle of.
    pub fn interval(&self, output: Port) -> Option<crate::runtime::model::Interval> {
        self.members[output.member].as_ref()?.outputs[output.index].interval
    }
}
