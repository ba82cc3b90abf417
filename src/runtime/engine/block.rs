//! One block of a batch: its columns, and inference on them.

use multiversion::multiversion;

use super::columns::{self, Column};
use super::input::Input;
use super::output::{Levels, Output, Quotients};
use super::program::Joint;
use super::quotient::Quotient;
use super::sampled::{MAX_COLUMN_SAMPLES, Rows};
use super::{Engine, Scratch, interval};
use crate::runtime::model::{Defuzzifier, SNorm, TNorm};

/// The most columns that stay in the cache.
const MAX_COLUMNS: usize = 1024;

#[derive(Debug, Default)]
pub struct Block {
    /// The sizes that the block has room for.
    sizes: BlockSizes,
    /// The clamped inputs, then the outputs so far.
    values: Vec<Column>,
    stack: Vec<Column>,
    /// The upper ends, which are all that a type-1 system has.
    upper: Ends,
    lower: Ends,
    quotients: Option<Box<Quotients>>,
}

/// One end of each degree and strength.
#[derive(Debug, Default)]
struct Ends {
    degrees: Vec<Column>,
    /// The merged strength of each output's terms, or of each conclusion where rules cannot merge.
    levels: Vec<Column>,
    /// The term of each level.
    terms: Vec<usize>,
    /// Each output's first level, or its first unused one if its rules cannot merge.
    next_levels: Vec<usize>,
}

/// How much of each thing a [`Block`] needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlockSizes {
    variables: usize,
    stack: usize,
    slots: usize,
    levels: usize,
    samples: usize,
    has_lower_ends: bool,
}

impl BlockSizes {
    /// The sizes that an engine needs, if it can work by columns.
    pub fn of(engine: &Engine) -> Option<Self> {
        let (sizes, outputs) = (engine.sizes, &engine.outputs);
        let own = Self {
            variables: sizes.variables,
            stack: sizes.depth + 2,
            slots: sizes.slots,
            levels: (0..outputs.len()).map(|output| engine.level_columns(output)).sum(),
            samples: sizes.samples.min(MAX_COLUMN_SAMPLES),
            has_lower_ends: sizes.has_lower_ends,
        };
        let suits = |output: &Output| output.inference.defuzzifier != Defuzzifier::ValueAverage;
        // Each end of an interval is worked out apart, and only NOT takes one from the other.
        let parts_ends = || outputs.iter().all(|output| output.merge.is_some()) && !engine.rules.program.has_not();
        let is_plain = engine.rules.blocks.is_empty() && outputs.iter().all(suits);
        let fits = own.variables + own.stack + own.slots + own.levels <= MAX_COLUMNS;
        (is_plain && fits && (!own.has_lower_ends || parts_ends())).then_some(own)
    }
}

impl Block {
    pub fn make_room(&mut self, sizes: BlockSizes) {
        if sizes == BlockSizes::default() || sizes == self.sizes {
            return;
        }
        self.sizes = sizes;
        grow(&mut self.values, sizes.variables);
        grow(&mut self.stack, sizes.stack);
        grow::<Rows>(&mut self.quotients.get_or_insert_default().curves, sizes.samples);
        for ends in std::iter::once(&mut self.upper).chain(sizes.has_lower_ends.then_some(&mut self.lower)) {
            grow(&mut ends.degrees, sizes.slots);
            grow(&mut ends.levels, sizes.levels);
            grow(&mut ends.terms, sizes.levels);
            grow(&mut ends.next_levels, sizes.variables);
        }
    }

    pub fn sizes(&self) -> BlockSizes {
        self.sizes
    }
}

fn grow<T: Default>(list: &mut Vec<T>, length: usize) {
    list.resize_with(length.max(list.len()), T::default);
}

impl Ends {
    fn fuzzify(&mut self, inputs: &[Input], rows: usize, values: &[Column]) {
        inputs.iter().zip(values).for_each(|(input, xs)| input.fuzzify_column(&xs[..rows], &mut self.degrees));
    }

    fn levels(&self, own: std::ops::Range<usize>) -> Levels<'_> {
        Levels { terms: &self.terms[own.clone()], strengths: &self.levels[own] }
    }
}

impl Engine {
    /// How many of a block's levels the output at this index has.
    fn level_columns(&self, index: usize) -> usize {
        let output = &self.outputs[index];
        if output.merge.is_some() { output.terms.len() } else { self.rules.conclusion_counts[index] }
    }

    /// Turns rows into columns, and says whether all their values are finite.
    pub(super) fn load(&self, rows: usize, inputs: &[f64], scratch: &mut Scratch) -> bool {
        let mut is_finite = true;
        for (index, (input, column)) in self.inputs.iter().zip(&mut scratch.block.values).enumerate() {
            let xs = &mut column[..rows];
            xs.iter_mut().zip(inputs.chunks_exact(self.inputs.len())).for_each(|(x, row)| *x = row[index]);
            is_finite &= limit(xs, input);
        }
        is_finite
    }

    /// Evaluates the loaded rows and counts the fallbacks. Gives up if a row's strengths are too tiny for columns.
    pub(super) fn run_block(&self, rows: usize, outputs: &mut [f64], scratch: &mut Scratch) -> Option<usize> {
        let Scratch { block, conclusions, workspace, lower: lower_ends, .. } = scratch;
        let Block { values, stack, upper, lower, quotients, .. } = block;
        let quotients = quotients.get_or_insert_default();

        upper.fuzzify(&self.inputs, rows, values);
        if let Some(type_2) = &self.type_2 {
            lower.fuzzify(&type_2.inputs, rows, values);
            for (lower, upper) in lower.degrees.iter_mut().zip(&upper.degrees[..self.rules.input_slots]) {
                columns::join(&mut lower[..rows], Joint::And(TNorm::Minimum), upper);
            }
            self.fire_columns(rows, lower, stack);
        }
        self.fire_columns(rows, upper, stack);

        let (mut fallbacks, mut own) = (0, 0..0);
        for (index, (output, conclusions)) in self.outputs.iter().zip(conclusions).enumerate() {
            own = own.end..own.end + self.level_columns(index);
            let levels = upper.levels(own.clone());
            match self.type_2.as_ref().and_then(|type_2| type_2.outputs[index].as_ref()) {
                None => output.defuzzify_columns(rows, levels, values, quotients, conclusions, workspace),
                Some(lower_output) => {
                    let columns =
                        interval::TermStrengths { lower: &lower.levels[own.clone()], upper: levels.strengths, values };
                    let room = (&mut scratch.levels[output.levels()], &mut scratch.values[..], &mut *conclusions);
                    lower_output.reduce_columns((index, output), rows, columns, room, lower_ends, quotients);
                }
            }
            let results = &mut values[self.inputs.len() + index][..rows];
            fallbacks += settle(results, output, &quotients.sums, &quotients.weights)?;
            for (row, result) in outputs.chunks_exact_mut(self.outputs.len()).zip(results) {
                row[index] = *result;
            }
        }
        Some(fallbacks)
    }

    /// Runs the rules on the degrees, and fills the levels.
    fn fire_columns(&self, rows: usize, ends: &mut Ends, stack: &mut [Column]) {
        let Ends { degrees, levels, terms, next_levels } = ends;
        let clear = |columns: &mut [Column]| columns.iter_mut().for_each(|column| column[..rows].fill(0.0));
        if self.rules.chained {
            clear(&mut degrees[self.rules.input_slots..self.sizes.slots]);
        }
        let mut own = 0..0;
        for (index, next) in next_levels[..self.outputs.len()].iter_mut().enumerate() {
            own = own.end..own.end + self.level_columns(index);
            terms[own.clone()].iter_mut().enumerate().for_each(|(at, term)| *term = at);
            *next = own.start;
        }
        clear(&mut levels[..own.end]);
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
    }
}

/// Clamps an input's values, and says whether all are then finite.
#[multiversion(targets = "simd")]
fn limit(xs: &mut [f64], input: &Input) -> bool {
    let mut is_finite = true;
    for x in xs {
        *x = input.limit(*x);
        is_finite &= x.is_finite();
    }
    is_finite
}

/// Divides `sums` by `weights` and counts the fallbacks. Gives up if a weight is too tiny to divide by.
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
