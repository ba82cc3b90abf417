//! Inference on many rows, a block at a time, laid out by column.
//!
//! On one row, most of the time goes on finding out what to do next. Here each step is decided
//! once for a block, and is then a plain loop down some columns. A row meets the same operations
//! in the same order as it would alone, so its result is the same to the last bit.
//!
//! Columns run every rule, since some row is likely to need it. Where the index passes over nearly
//! all of a large rule base, a row at a time is quicker, and the batch is done that way.

use multiversion::multiversion;

use super::columns::{self, Column, ROWS};
use super::output::{Levels, Output, Quotients};
use super::quotient::Quotient;
use super::{Engine, EvalError, Scratch};
use crate::model::{Defuzzifier, SNorm};

/// Fewer rows do not repay starting a loop for every step.
const MIN_ROWS: usize = 6;
/// More would not stay in the cache.
const MAX_COLUMNS: usize = 1024;
/// A step on one row alone costs about this many times its share of a step on columns.
const STEP_ALONE: usize = 25;
/// And the rest of the work on a row alone costs about as much as so many of those shares.
const ROW_ALONE: usize = 800;

/// The columns of one block.
#[derive(Debug, Default)]
pub struct Block {
    /// The clamped inputs, then the outputs so far.
    values: Vec<Column>,
    degrees: Vec<Column>,
    stack: Vec<Column>,
    /// For each output, the merged strength of each term. If its rules cannot merge, that of each conclusion.
    levels: Vec<Column>,
    /// The term that each of the levels is of.
    terms: Vec<usize>,
    /// For each output, its first level. If its rules cannot merge, the first that is still unused.
    next_levels: Vec<usize>,
    quotients: Option<Box<Quotients>>,
}

/// How many of each kind of column a [`Block`] has.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockSizes([usize; 4]);

impl BlockSizes {
    /// `None` if the engine cannot work by columns.
    pub fn of(engine: &Engine) -> Option<Self> {
        let (sizes, outputs) = (engine.sizes, &engine.outputs);
        let levels = (0..outputs.len()).map(|output| engine.level_columns(output)).sum();
        let counts = [sizes.variables, sizes.slots, sizes.depth + 2, levels];
        let suits = |output: &Output| output.inference.defuzzifier != Defuzzifier::ValueAverage;
        let is_plain = engine.rules.blocks.is_empty() && !engine.is_type_2() && outputs.iter().all(suits);
        (is_plain && counts.iter().sum::<usize>() <= MAX_COLUMNS).then_some(Self(counts))
    }
}

impl Block {
    pub fn make_room(&mut self, BlockSizes(counts): BlockSizes) {
        let Self { values, degrees, stack, levels, terms, next_levels, quotients } = self;
        for (columns, count) in [&mut *values, degrees, stack, &mut *levels].into_iter().zip(counts) {
            columns.resize_with(count.max(columns.len()), Column::default);
        }
        terms.resize(levels.len(), 0);
        next_levels.resize(values.len(), 0);
        if counts != [0; 4] {
            quotients.get_or_insert_default();
        }
    }

    pub fn sizes(&self) -> BlockSizes {
        BlockSizes([&self.values, &self.degrees, &self.stack, &self.levels].map(Vec::len))
    }
}

impl Engine {
    /// The slices hold `rows` rows. Those before a refused one get their results.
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

    /// How many of a block's levels the output at this index has.
    fn level_columns(&self, index: usize) -> usize {
        let output = &self.outputs[index];
        if output.merge.is_some() { output.terms.len() } else { self.rules.conclusion_counts[index] }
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

    /// Turns rows into columns, and says whether all their values are finite.
    fn load(&self, rows: usize, inputs: &[f64], scratch: &mut Scratch) -> bool {
        let mut is_finite = true;
        for (index, (input, column)) in self.inputs.iter().zip(&mut scratch.block.values).enumerate() {
            for (x, row) in column[..rows].iter_mut().zip(inputs.chunks_exact(self.inputs.len())) {
                *x = input.limit(row[index]);
                is_finite &= x.is_finite();
            }
        }
        is_finite
    }

    /// Evaluates the rows that are loaded, and returns how many results are fallbacks.
    ///
    /// `None` if some row's strengths are so tiny that it has to be evaluated alone.
    fn run_block(&self, rows: usize, outputs: &mut [f64], scratch: &mut Scratch) -> Option<usize> {
        let Scratch { block, conclusions, workspace, .. } = scratch;
        let Block { values, degrees, stack, levels, terms, next_levels, quotients } = block;
        let quotients = quotients.get_or_insert_default();
        let clear = |columns: &mut [Column]| columns.iter_mut().for_each(|column| column[..rows].fill(0.0));

        for (input, xs) in self.inputs.iter().zip(values.iter()) {
            input.fuzzify_column(&xs[..rows], degrees);
        }
        if self.rules.chained {
            clear(&mut degrees[self.rules.input_slots..self.sizes.slots]);
        }
        let mut first = 0;
        for (index, next) in next_levels[..self.outputs.len()].iter_mut().enumerate() {
            let own = first..first + self.level_columns(index);
            terms[own.clone()].iter_mut().enumerate().for_each(|(at, term)| *term = at);
            (*next, first) = (own.start, own.end);
        }
        clear(&mut levels[..first]);
        self.rules.program.fire_columns(rows, degrees, stack, |conclusion, strengths, weight, degrees| {
            let (merge, next) = (self.outputs[conclusion.output].merge, &mut next_levels[conclusion.output]);
            let level = if merge.is_some() { *next + conclusion.term } else { std::mem::replace(next, *next + 1) };
            terms[level] = conclusion.term;
            columns::merge(&mut levels[level], merge.unwrap_or(SNorm::Maximum), strengths, weight);
            if self.rules.chained {
                let (slot, accumulation) = conclusion.slot;
                columns::merge(&mut degrees[slot], accumulation, strengths, weight);
            }
        });

        let (mut fallbacks, mut own) = (0, 0..0);
        for (index, (output, conclusions)) in self.outputs.iter().zip(conclusions).enumerate() {
            own = own.end..own.end + self.level_columns(index);
            let levels = Levels { terms: &terms[own.clone()], strengths: &levels[own.clone()] };
            output.defuzzify_columns(rows, levels, values, quotients, conclusions, workspace);
            let results = &mut values[self.inputs.len() + index][..rows];
            fallbacks += settle(results, output, &quotients.sums, &quotients.weights)?;
            for (row, result) in outputs.chunks_exact_mut(self.outputs.len()).zip(results) {
                row[index] = *result;
            }
        }
        Some(fallbacks)
    }
}

/// Returns how many results are fallbacks, unless a weight is too tiny to divide by.
#[multiversion(targets = "simd")]
fn settle(results: &mut [f64], output: &Output, sums: &[f64], weights: &[f64]) -> Option<usize> {
    let (mut fallbacks, mut tiny) = (0, 0);
    for (result, (&sum, &weight)) in results.iter_mut().zip(sums.iter().zip(weights)) {
        let value = (weight > 0.0).then_some(sum / weight);
        fallbacks += usize::from(value.is_none());
        tiny += usize::from(Quotient { sum, weight }.is_tiny());
        *result = output.settle(value, None);
    }
    (tiny == 0).then_some(fallbacks)
}
