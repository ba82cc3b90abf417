//! Scaled rows, and how they are split into those for training, for validation and to hold back.

use nalgebra::DVector;
use rand::seq::SliceRandom;

use crate::tools::numerics::least_squares::gram;
use crate::tools::sim::stream;

/// One row in so many is held back, up to a number that measures a system well enough.
const HELD_BACK_ONE_IN: usize = 5;
const MAX_HELD_BACK_ROWS: usize = 5000;
/// One in so many of the rows that are not held back is for validation.
const FOLDS: usize = 4;
/// In a table of up to so many rows, one quarter says too little, so each is used in turn.
const MAX_ROWS_FOR_ALL_FOLDS: usize = 1000;
/// The most rows in a part of a fold. More would slow the search, and hardly change what it chooses.
const MAX_FOLD_ROWS: usize = 3000;

/// What a row should give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Number(f64),
    Class(usize),
}

impl Target {
    /// What the weighted average of the rules should come to. For a class, that is the share of the
    /// strength that goes to its own rules.
    pub fn value(self) -> f64 {
        if let Self::Number(value) = self { value } else { 1.0 }
    }

    pub fn class(self) -> Option<usize> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }
}

/// Inputs from 0 to 1, and a target for each row.
#[derive(Clone, Debug)]
pub struct Rows {
    width: usize,
    inputs: Vec<f64>,
    targets: Vec<Target>,
}

/// One split of the rows.
pub struct Fold {
    pub training: Rows,
    pub validation: Rows,
}

impl Rows {
    /// Makes rows from `width` values of `inputs` for each target.
    pub fn new(width: usize, inputs: Vec<f64>, targets: Vec<Target>) -> Self {
        Self { width, inputs, targets }
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// How many inputs a row has.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, row: usize) -> (&[f64], Target) {
        (&self.inputs[row * self.width..][..self.width], self.targets[row])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[f64], Target)> + Clone {
        self.inputs.chunks_exact(self.width).zip(self.targets.iter().copied())
    }

    pub fn select(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let inputs = rows.clone().flat_map(|row| self.row(row).0).copied().collect();
        Self::new(self.width, inputs, rows.map(|row| self.targets[row]).collect())
    }

    /// At most so many rows, taken evenly.
    pub fn thinned(&self, most: usize) -> Self {
        let count = self.len().min(most);
        self.select((0..count).map(|index| index * self.len() / count))
    }

    pub fn with_inputs(&self, inputs: &[usize]) -> Self {
        let values = self.iter().flat_map(|(row, _)| inputs.iter().map(|&input| row[input]));
        Self::new(inputs.len(), values.collect(), self.targets.clone())
    }

    /// How many different values an input takes.
    pub fn distinct(&self, input: usize) -> usize {
        let mut values: Vec<f64> = self.iter().map(|(row, _)| row[input]).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.chunk_by(|a, b| a == b).count()
    }

    /// The rows with one input taken from far-off rows, so that it no longer says anything.
    pub fn scrambled(&self, input: usize) -> Self {
        let (mut rows, mut order) = (self.clone(), Vec::from_iter(0..self.len()));
        order.shuffle(&mut stream(0, input as u64));
        for (row, other) in order.into_iter().enumerate() {
            rows.inputs[row * self.width + input] = self.row(other).0[input];
        }
        rows
    }

    /// The rows in random order, with each class together, so that any even share has some of each.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut order = Vec::from_iter(0..self.len());
        order.shuffle(&mut stream(seed, 0));
        order.sort_by_key(|&row| self.targets[row].class());
        self.select(order.into_iter())
    }

    /// The rows to learn from, and those to hold back. The rows must have been shuffled.
    pub fn split(&self) -> (Self, Self) {
        let one_in = HELD_BACK_ONE_IN.max(self.len() / MAX_HELD_BACK_ROWS);
        // A class needs a row to learn from, so the next row stands in for its first.
        let is_first_of_class = |row: usize| self.targets[row].class() != self.targets[row - 1].class();
        let stand_in = |row: usize| (row..self.len().min(row + one_in)).find(|&row| !is_first_of_class(row));
        let held_back: Vec<usize> = (one_in / 2..self.len()).step_by(one_in).filter_map(stand_in).collect();
        let others = (0..self.len()).filter(|row| held_back.binary_search(row).is_err());
        (self.select(others), self.select(held_back.iter().copied()))
    }

    /// The splits to choose by. The rows must have been shuffled.
    pub fn folds(&self) -> Vec<Fold> {
        let part = |fold: usize, is_validation: bool| {
            self.select((0..self.len()).filter(move |row| (row % FOLDS == fold) == is_validation))
                .thinned(MAX_FOLD_ROWS)
        };
        let count = if self.len() <= MAX_ROWS_FOR_ALL_FOLDS { FOLDS } else { 1 };
        (0..count).map(|fold| Fold { training: part(fold, false), validation: part(fold, true) }).collect()
    }

    /// The line that fits the targets best, in the form that [`on_line`] takes.
    pub fn linear_fit(&self) -> Vec<f64> {
        // This keeps inputs that repeat each other from making the equations singular.
        const RIDGE: f64 = 1e-9;
        let terms = self.width + 1;
        let design: Vec<f64> = self.iter().flat_map(|(row, target)| line_terms(row).chain([target.value()])).collect();
        let products = gram(&design, terms + 1);
        let mut matrix = products.view((0, 0), (terms, terms)).into_owned();
        matrix.set_diagonal(&matrix.diagonal().add_scalar(RIDGE * self.len() as f64));
        let wanted = DVector::from_iterator(terms, products.column(terms).iter().copied().take(terms));
        matrix.cholesky().map_or(vec![0.0; terms], |factors| factors.solve(&wanted).as_slice().to_vec())
    }
}

/// What a line's numbers multiply: 1, and then each input measured from its middle.
pub fn line_terms(row: &[f64]) -> impl Iterator<Item = f64> + Clone {
    std::iter::once(1.0).chain(row.iter().map(|value| value - 0.5))
}

pub fn on_line(line: &[f64], row: &[f64]) -> f64 {
    line[0] + line[1..].iter().zip(row).map(|(slope, value)| slope * (value - 0.5)).sum::<f64>()
}
