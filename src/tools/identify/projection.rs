//! The part of a fit that is linear. Given the dynamics and the dead time, the gain, the offset and the state in which
//! the log begins follow by least squares, so the search need not look for them.

use super::Series;
use super::dynamics::{Change, Dynamics};
use crate::tools::numerics::least_squares::sum_of_squares;

/// A column of which the others leave less than this share of the sum of squares adds nothing.
const DEPENDENT: f64 = 1e-12;

/// What the plant is taken to be doing as the log begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beginning {
    /// It has settled at the first row's input.
    AtRest,
    /// It had settled at another input, which changed at the first row.
    Stepped,
    /// It is in any state.
    Moving,
}

/// The numbers of a model that are searched for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The model's time constants.
    pub dynamics: Dynamics,
    /// The model's dead time.
    pub delay: f64,
}

/// The best that a [`Guess`] can do.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The model's gain.
    pub gain: f64,
    /// The output's offset.
    pub offset: f64,
    /// The gain times the step of the input at the first row.
    pub first_step: f64,
    /// The slope of an integrator's output as the log begins.
    pub drift: f64,
    /// The simulated output less the logged one, for each row.
    pub misses: Vec<f64>,
    /// The sum of the squares of the misses.
    pub squares: f64,
    /// How much greater that sum would be with a gain of 0.
    pub explained: f64,
    /// How many numbers were solved for.
    pub unknowns: usize,
}

/// Columns of length 1 at right angles, made from others by the method of Gram and Schmidt.
#[derive(Default)]
pub struct Basis {
    /// The columns. One that depended on those before it is empty.
    pub columns: Vec<Vec<f64>>,
    /// For each column that was added, its parts along the columns up to its own.
    parts: Vec<Vec<f64>>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Four sums do not wait for each other.
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let sums = a.iter().zip(b).fold([0.0; 4], |sums, (a, b)| {
        [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1], sums[2] + a[2] * b[2], sums[3] + a[3] * b[3]]
    });
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

impl Basis {
    pub fn add(&mut self, mut column: Vec<f64>) {
        let whole = dot(&column, &column);
        let mut parts = self.remove_from(&mut column);
        let own = dot(&column, &column);
        if own > DEPENDENT * whole {
            let scale = own.sqrt().recip();
            column.iter_mut().for_each(|value| *value *= scale);
        } else {
            column.clear();
        }
        parts.push(own.sqrt());
        self.columns.push(column);
        self.parts.push(parts);
    }

    /// Takes from `values` their part along each column, and returns those parts.
    pub fn remove_from(&self, values: &mut [f64]) -> Vec<f64> {
        let remove = |column: &Vec<f64>| {
            let part = dot(column, values);
            values.iter_mut().zip(column).for_each(|(value, own)| *value -= part * own);
            part
        };
        self.columns.iter().map(remove).collect()
    }

    /// The weights of the columns as they were added, for values with these `parts`.
    fn weights(&self, mut parts: Vec<f64>) -> Vec<f64> {
        for at in (0..parts.len()).rev().filter(|&at| !self.columns[at].is_empty()) {
            parts[at] /= self.parts[at][at];
            let weight = parts[at];
            parts[..at].iter_mut().zip(&self.parts[at]).for_each(|(part, own)| *part -= weight * own);
        }
        parts.iter().zip(&self.columns).map(|(&weight, own)| if own.is_empty() { 0.0 } else { weight }).collect()
    }
}

impl Solution {
    pub fn of(series: &Series, guess: Guess, beginning: Beginning) -> Self {
        let (Guess { dynamics, delay }, times, mut basis) = (guess, &series.times[..], Basis::default());
        let mut add = |column: Vec<f64>| {
            basis.add(column);
            basis.columns.len() - 1
        };
        let (is_moving, integrates) = (beginning == Beginning::Moving, dynamics.kind.integrates());
        let offset = add(vec![1.0; times.len()]);
        let drift = (is_moving && integrates).then(|| add(times.to_vec()));
        // With few moves in the log, a step before it could take the place of the one that the log shows.
        let has_step = beginning == Beginning::Stepped || (is_moving && series.is_busy());
        let first_step = has_step.then(|| add(dynamics.forced(&[Change { time: 0.0, value: 1.0 }], delay, times)));
        for &start in is_moving.then_some(&0.0).into_iter().chain(&series.gap_ends) {
            for &state in dynamics.unit_states() {
                add(dynamics.free(state, start, times));
            }
        }
        let gain = add(dynamics.forced(&series.changes, delay, times));

        let middle = series.output.range.middle();
        let mut misses: Vec<f64> = series.outputs.iter().map(|output| middle - output).collect();
        let parts: Vec<f64> = basis.remove_from(&mut misses).into_iter().map(|part| -part).collect();
        let (explained, weights) = (parts[gain].powi(2), basis.weights(parts));
        Self {
            gain: weights[gain],
            offset: middle + weights[offset],
            first_step: first_step.map_or(0.0, |at| weights[at]),
            drift: drift.map_or(0.0, |at| weights[at]),
            squares: sum_of_squares(&misses),
            misses,
            explained,
            unknowns: 1 + basis.columns[..gain].iter().filter(|column| !column.is_empty()).count(),
        }
    }

    pub fn mean_square(&self) -> f64 {
        self.squares / self.misses.len() as f64
    }
}
