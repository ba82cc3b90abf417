//! Inference on many rows, a block at a time, laid out by column.
//!
//! On one row, most of the time goes on finding out what to do next. Here each step is decided
//! once for a block, and is then a plain loop down some columns. A row meets the same operations
//! in the same order as it would alone, so its result is the same to the last bit.
//!
//! Columns run every rule, since some row is likely to need it. Where the index passes over nearly
//! all of a large rule base, a row at a time is quicker, and the batch is done that way.

use super::columns::ROWS;
use super::{Engine, EvalError, Scratch};

/// The fewest rows that repay starting a loop for every step.
const MIN_ROWS: usize = 6;
/// The cost of a step on one row alone, in units of one row's share of a step on columns.
const STEP_ALONE: usize = 25;
/// The cost of all else on one row alone, in the units of [`STEP_ALONE`].
const ROW_ALONE: usize = 800;

impl Engine {
    /// Evaluates `rows` rows. Rows before a refused one get their results.
    pub(super) fn run_batch(
        &self,
        rows: usize,
        inputs: &[f64],
        outputs: &mut [f64],
        scratch: &mut Scratch,
    ) -> Result<(), EvalError> {
        let (width, results) = (self.inputs.len(), self.outputs.len());
        scratch.make_room(self.sizes);
        let block = self.block.filter(|_| rows >= MIN_ROWS && !self.is_sparse(&inputs[..width], scratch));
        scratch.block.make_room(block.unwrap_or_default());

        let mut fallbacks = 0;
        let done = (0..rows).step_by(ROWS).try_for_each(|first| {
            let count = ROWS.min(rows - first);
            if block.is_some()
                && count >= MIN_ROWS
                && self.load(count, &inputs[first * width..], scratch)
                && let Some(in_block) = self.run_block(count, &mut outputs[first * results..], scratch)
            {
                fallbacks += in_block;
                return Ok(());
            }
            (first..first + count).try_for_each(|row| {
                let (inputs, outputs) = (&inputs[row * width..][..width], &mut outputs[row * results..][..results]);
                self.evaluate(inputs, outputs, scratch).map_err(|error| match error {
                    EvalError::NotFinite { input, .. } => EvalError::NotFinite { row, input },
                    other => other,
                })?;
                fallbacks += scratch.fallbacks;
                Ok(())
            })
        });
        scratch.fallbacks = fallbacks;
        done
    }

    /// Whether rows like this one leave so few rules to run that columns would be slower.
    fn is_sparse(&self, row: &[f64], scratch: &mut Scratch) -> bool {
        let size = self.rules.program.size();
        self.rules.index.as_ref().is_some_and(|index| {
            size > ROW_ALONE && self.fuzzify(row, scratch).is_ok() && {
                let steps = index.candidates(&scratch.degrees, &mut scratch.search).len()
                    * size.div_ceil(self.rules.rules.len());
                ROW_ALONE + steps * STEP_ALONE < size
            }
        })
    }
}
