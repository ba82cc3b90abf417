//! A compiled system: evaluate one row, a batch, or one row with a trace.

mod activation;
mod aggregate;
mod batch;
mod block;
mod columns;
mod commitment;
mod compile;
mod decision;
mod exact;
mod formulas;
mod index;
mod input;
pub mod inspect;
mod interval;
mod output;
mod plain;
mod plan;
mod program;
mod quotient;
mod resolve;
mod row;
mod rule_base;
mod sampled;
mod scratch;
mod shapes;
mod trace;
mod weighted;
mod workings;

use std::sync::Arc;

pub use commitment::{Commitment, TIME_ALLOWANCE};
pub use decision::{Contender, Decision, TIE_SHARE, VETO_STRENGTH, Veto, Winner};
pub use exact::{Strip, edge};
pub use rule_base::RuleBase;
pub use rule_base::{Conclusion, Node, Rule as CompiledRule, Term};
pub use scratch::Scratch;
pub use trace::Trace;
pub use workings::Sample;

use crate::runtime::model::Diagnostic;
use block::BlockSizes;
use input::Input;
use interval::Type2;
use output::Output;
use row::Memory;
use scratch::Sizes;

/// A system compiled for evaluation.
///
/// An engine never changes, so threads may share one. Each needs a [`Scratch`] of its own.
/// Inputs and outputs are passed in the order in which the system declares them.
#[derive(Debug)]
pub struct Engine {
    inputs: Vec<Input>,
    outputs: Vec<Output>,
    rules: Arc<RuleBase>,
    decisions: Vec<Decision>,
    diagnostics: Arc<[Diagnostic]>,
    sizes: Sizes,
    /// Terms times samples, over the outputs that have tables.
    table_cells: usize,
    /// What a batch needs to work by columns, if this engine can.
    block: Option<BlockSizes>,
    /// The lower curves, if any set has one.
    type_2: Option<Box<Type2>>,
    /// Whether evaluation is refused, because the caller asked for a whole system and this lacks its controller.
    lacks_controller: bool,
}

/// Why an evaluation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// A slice did not hold one value for each input or output of each row.
    #[error("expected {expected} values, but got {got}")]
    #[non_exhaustive]
    WrongLength {
        /// The length that would have been right.
        expected: usize,
        /// The length that was passed.
        got: usize,
    },
    /// An input was NaN, or infinite and not clamped.
    #[error("the input at index {input} of row {row} is not a finite number")]
    #[non_exhaustive]
    NotFinite {
        /// The row's index, which is 0 outside a batch.
        row: usize,
        /// The input's index.
        input: usize,
    },
    /// The system has a controller, which only a [`Design`](crate::Design) runs.
    #[error("this has a controller, whose gains would be left out; run it as a Design")]
    NeedsDesign,
    /// An update's `dt` was not finite and above 0.
    #[error("dt, the time since the last update, must be finite and above 0")]
    BadStep,
    /// A yes/no or category input was not the index of one of its values.
    #[error("the input at index {input} is not one of its choices")]
    #[non_exhaustive]
    NotAChoice {
        /// The input's index.
        input: usize,
    },
    /// One of a controller's signals was undefined, or past ±1e100.
    #[error("a signal of the controller has run away, or has no value")]
    #[non_exhaustive]
    Runaway {
        /// Which signal it was, for [`Design::explain`](crate::Design::explain) to name.
        signal: usize,
        /// Whether the signal was NaN, and not too large.
        is_undefined: bool,
    },
    /// The controller has an error, so it cannot run at all.
    #[error("the controller has an error")]
    FaultyController,
    /// The state was made by a design that remembers other things.
    #[error("the state belongs to another design")]
    ForeignState,
}

impl Engine {
    /// Everything that is wrong with the system, in the order of its parts.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether an error kept some of the system out of the engine. The rest still evaluates.
    pub fn is_partial(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The inputs' names, in the order in which their values are passed.
    pub fn input_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.inputs.iter().map(|input| input.name.as_str())
    }

    /// The outputs' names, in the order in which their values are returned.
    pub fn output_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.outputs.iter().map(|output| output.name.as_str())
    }

    /// Each input's default value.
    pub fn default_inputs(&self) -> Vec<f64> {
        self.inputs.iter().map(|input| input.default).collect()
    }

    /// Working memory of the right size.
    pub fn scratch(&self) -> Scratch {
        Scratch::new(self.sizes, self.block.unwrap_or_default())
    }

    /// Works out the outputs for one row of inputs.
    ///
    /// An output for which no rule fires gets its fallback, which is the middle of its range
    /// unless the system says otherwise; [`Scratch::fallbacks`] then tells.
    ///
    /// # Errors
    /// Fails if a slice has the wrong length, or an input is NaN.
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64], scratch: &mut Scratch) -> Result<(), EvalError> {
        self.run(inputs, outputs, scratch, Memory::None, None)
    }

    /// Evaluates one row of a system that runs over time. When no rule fires, an output that is set to
    /// hold keeps the value already in `outputs`, unless that is NaN.
    ///
    /// # Errors
    /// Fails if a slice has the wrong length, or an input is NaN.
    pub fn step(&self, inputs: &[f64], outputs: &mut [f64], scratch: &mut Scratch) -> Result<(), EvalError> {
        self.run(inputs, outputs, scratch, Memory::LastOutputs, None)
    }

    /// Evaluates many rows, which lie one after another in both slices.
    ///
    /// This is several times quicker than a row at a time, and gives the very same numbers.
    ///
    /// # Errors
    /// Fails if the slices do not hold the same whole number of rows, or an input is NaN.
    pub fn evaluate_batch(&self, inputs: &[f64], outputs: &mut [f64], scratch: &mut Scratch) -> Result<(), EvalError> {
        if self.lacks_controller {
            return Err(EvalError::NeedsDesign);
        }
        let (width, results) = (self.inputs.len(), self.outputs.len());
        let rows = inputs.len().checked_div(width).or(outputs.len().checked_div(results)).unwrap_or(0);
        expect_length(rows * width, inputs.len())?;
        expect_length(rows * results, outputs.len())?;
        self.run_batch(rows, inputs, outputs, scratch)
    }
}

#[doc(hidden)]
impl Engine {
    /// The rules with their names resolved.
    pub fn rules(&self) -> &RuleBase {
        &self.rules
    }

    /// Whether degrees and strengths are intervals.
    pub fn is_type_2(&self) -> bool {
        self.type_2.is_some()
    }

    /// Roughly how much work one evaluation is, in units of one rule, for budgeting a search.
    pub fn cost(&self) -> usize {
        let curves = self.outputs.iter().map(|output| match &output.method {
            output::Defuzzification::Sampled(tables) => tables.samples() * output.terms.len().min(8) / 16,
            output::Defuzzification::Exact(_) => 2000,
            output::Defuzzification::Overlaps(_) => 2 * output.terms.len(),
            _ => output.terms.len(),
        });
        (self.rules.rules.len() + self.sizes.slots + curves.sum::<usize>()) * if self.is_type_2() { 3 } else { 1 }
    }
}

fn expect_length(expected: usize, got: usize) -> Result<(), EvalError> {
    if expected == got { Ok(()) } else { Err(EvalError::WrongLength { expected, got }) }
}
