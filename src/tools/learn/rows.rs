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

/// How a model did on some rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub rows: usize,
    /// The sum of the squared misses.
    pub squares: f64,
    /// How many rows got the right class.
    pub right: usize,
}

/// Inputs, and a target for each output. A number is from 0 to 1, and a category is the index of its value.
#[derive(Clone, Debug)]
pub struct Rows {
    /// For each input, how many values it has as a category, or 0 if it is a number.
    choices: Vec<usize>,
    inputs: Vec<f64>,
    /// Each output's targets.
    targets: Vec<Vec<Target>>,
}

/// One split of the rows.
pub struct Fold {
    pub training: Rows,
    pub validation: Rows,
}

impl Rows {
    /// Makes rows from `inputs`, which are one row after another.
    pub fn new(choices: Vec<usize>, inputs: Vec<f64>, targets: Vec<Vec<Target>>) -> Self {
        Self { choices, inputs, targets }
    }

    pub fn len(&self) -> usize {
        self.targets[0].len()
    }

    /// How many inputs a row has.
    pub fn width(&self) -> usize {
        self.choices.len()
    }

    /// For each input, how many values it has as a category, or 0 if it is a number.
    pub fn choices(&self) -> &[usize] {
        &self.choices
    }

    /// How many inputs come before the first category.
    pub fn numbers(&self) -> usize {
        self.choices.iter().take_while(|&&choices| choices == 0).count()
    }

    /// Each category, with its value in a row.
    pub fn choices_of(&self, row: usize) -> Vec<(usize, usize)> {
        let categories = (0..self.width()).filter(|&input| self.choices[input] > 0);
        categories.map(|input| (input, self.row(row).0[input] as usize)).collect()
    }

    pub fn targets(&self, output: usize) -> &[Target] {
        &self.targets[output]
    }

    /// A row's inputs, and its target for the first output.
    pub fn row(&self, row: usize) -> (&[f64], Target) {
        (&self.inputs[row * self.width()..][..self.width()], self.targets[0][row])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[f64], Target)> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    pub fn select(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let inputs = rows.clone().flat_map(|row| self.row(row).0).copied().collect();
        let targets = self.targets.iter().map(|own| rows.clone().map(|row| own[row]).collect());
        Self::new(self.choices.clone(), inputs, targets.collect())
    }

    /// At most so many rows, taken evenly.
    pub fn thinned(&self, most: usize) -> Self {
        let count = self.len().min(most);
        self.select((0..count).map(|index| index * self.len() / count))
    }

    pub fn with_inputs(&self, inputs: &[usize]) -> Self {
        let values = self.iter().flat_map(|(row, _)| inputs.iter().map(|&input| row[input]));
        Self::new(inputs.iter().map(|&input| self.choices[input]).collect(), values.collect(), self.targets.clone())
    }

    pub fn with_output(&self, output: usize) -> Self {
        Self::new(self.choices.clone(), self.inputs.clone(), vec![self.targets[output].clone()])
    }

    /// A row's class in the first output that has classes.
    fn class(&self, row: usize) -> Option<usize> {
        self.targets.iter().find_map(|own| own[row].class())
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
            rows.inputs[row * self.width() + input] = self.row(other).0[input];
        }
        rows
    }

    /// The rows in random order, with each class together, so that any even share has some of each.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut order = Vec::from_iter(0..self.len());
        order.shuffle(&mut stream(seed, 0));
        order.sort_by_key(|&row| self.class(row));
        self.select(order.into_iter())
    }

    /// The rows to learn from, and those to hold back. The rows must have been shuffled.
    pub fn split(&self) -> (Self, Self) {
        let one_in = HELD_BACK_ONE_IN.max(self.len() / MAX_HELD_BACK_ROWS);
        // A class needs a row to learn from, so the next row stands in for its first.
        let is_first_of_class = |row: usize| self.class(row) != self.class(row - 1);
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

    /// The line through the leading numbers that fits the first output's targets best, in the form that [`on_line`] takes.
    pub fn linear_fit(&self) -> Vec<f64> {
        // This keeps inputs that repeat each other from making the equations singular.
        const RIDGE: f64 = 1e-9;
        let terms = self.numbers() + 1;
        let design: Vec<f64> =
            self.iter().flat_map(|(row, target)| line_terms(row).take(terms).chain([target.value()])).collect();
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

/// The index of the first of the largest values, unless all are 0.
pub fn strongest(values: &[f64]) -> Option<usize> {
    (0..values.len()).rev().filter(|&index| values[index] > 0.0).max_by(|&a, &b| values[a].total_cmp(&values[b]))
}

impl Tally {
    /// The root of the mean square miss, by which models are compared.
    pub fn loss(self) -> f64 {
        (self.squares / self.rows as f64).sqrt()
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            rows: a.rows + b.rows,
            squares: a.squares + b.squares,
            right: a.right + b.right,
        })
    }
}
