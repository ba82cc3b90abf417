//! Levenberg-Marquardt steps within bounds, for learning a system and for fitting a system or a shape.
//!
//! Each number is also drawn toward where it started, with a force in proportion to the error that
//! is left. Noisy rows then cannot drag a set far, while exact rows are followed exactly.

use nalgebra::{DMatrix, DMatrixView, DVector};

use crate::runtime::model::{Range, math};

const FIRST_DAMPING: f64 = 1e-2;
const NEAR_DAMPING: f64 = 1e-6;
const MIN_DAMPING: f64 = 1e-13;
/// How often a step is shortened before the search gives up.
const MAX_TRIES: usize = 8;
/// A step that lowers the mean square by less than this share has stalled.
const MIN_GAIN: f64 = 1e-3;

/// One number that is sought.
#[derive(Clone, Copy, Debug)]
pub struct Unknown {
    /// Where the search starts.
    pub start: f64,
    /// How far from the start the number may plausibly lie.
    pub spread: f64,
    /// The values that the number may take.
    pub bounds: Range,
}

/// The normal equations at one position, for the Jacobian J and what is still to be made up, r.
pub struct NormalEquations {
    /// JᵀJ, for the Jacobian J.
    pub matrix: DMatrix<f64>,
    /// Jᵀr, for the Jacobian J and what is still to be made up, r.
    pub gradient: DVector<f64>,
}

/// A search in progress.
pub struct Solver {
    unknowns: Vec<Unknown>,
    position: Vec<f64>,
    rows: f64,
    /// The sum of squared misses at `position`.
    squares: f64,
    /// The mean square below which a gain is not worth straying for.
    min_variance: f64,
    damping: f64,
    stalls: usize,
}

pub fn sum_of_squares(misses: &[f64]) -> f64 {
    misses.iter().map(|miss| miss * miss).sum()
}

/// AᵀA, for a matrix A that is given row by row.
pub fn gram(rows: &[f64], width: usize) -> DMatrix<f64> {
    let count = rows.len() / width;
    let transposed = DMatrixView::from_slice(rows, width, count);
    transposed * DMatrixView::from_slice_with_strides(rows, count, width, width, 1)
}

impl NormalEquations {
    /// The equations for `misses`, given the derivatives of all the misses by each unknown in turn.
    pub fn of(derivatives: &[Vec<f64>], misses: &[f64]) -> Self {
        let jacobian = DMatrix::from_vec(misses.len(), derivatives.len(), derivatives.concat());
        let transposed = jacobian.transpose();
        Self { gradient: -&transposed * DVector::from_column_slice(misses), matrix: transposed * jacobian }
    }
}

impl Solver {
    /// Starts a search. `squares` is the sum of squared misses over so many `rows` at the unknowns' starts.
    pub fn new(unknowns: Vec<Unknown>, rows: usize, squares: f64, min_variance: f64) -> Self {
        let position = unknowns.iter().map(|unknown| unknown.start).collect();
        Self { unknowns, position, rows: rows as f64, squares, min_variance, damping: FIRST_DAMPING, stalls: 0 }
    }

    /// The search with long first steps, which suit a start that is near the minimum.
    pub fn starting_near(self) -> Self {
        Self { damping: NEAR_DAMPING, ..self }
    }

    /// The search from a position other than the unknowns' starts, toward which they are still drawn. The `squares` that
    /// it was given must be those at this position.
    pub fn resumed_at(self, position: Vec<f64>) -> Self {
        Self { position, ..self }
    }

    pub fn position(&self) -> &[f64] {
        &self.position
    }

    /// How many steps in a row have gained next to nothing, or `usize::MAX` once no step can be found.
    pub fn stalls(&self) -> usize {
        self.stalls
    }

    /// Moves to a better position if it finds one, and returns what `measure` made there.
    /// `measure` gives the sum of squared misses at a position.
    pub fn step<T>(
        &mut self,
        equations: &NormalEquations,
        mut measure: impl FnMut(&[f64]) -> Option<(f64, T)>,
    ) -> Option<T> {
        let variance = self.squares / self.rows + self.min_variance;
        // All is measured in spreads, so that one damping suits every number.
        let descent = |index: usize| {
            let Unknown { start, spread, .. } = self.unknowns[index];
            equations.gradient[index] * spread / variance - (self.position[index] - start) / spread
        };
        let can_move = |&index: &usize| {
            let bounds = self.unknowns[index].bounds;
            if descent(index) > 0.0 { self.position[index] < bounds.max } else { self.position[index] > bounds.min }
        };
        let free: Vec<usize> = (0..self.unknowns.len()).filter(can_move).collect();
        let gradient = DVector::from_iterator(free.len(), free.iter().map(|&index| descent(index)));
        let matrix = DMatrix::from_fn(free.len(), free.len(), |row, column| {
            let (a, b) = (free[row], free[column]);
            equations.matrix[(a, b)] * self.unknowns[a].spread * self.unknowns[b].spread / variance
        });
        let (scale, before) = (matrix.diagonal().iter().fold(0.0, |top, &value| value.max(top)), self.cost_here());
        for _ in 0..MAX_TRIES {
            let mut damped = matrix.clone();
            damped.set_diagonal(&matrix.diagonal().add_scalar(1.0 + self.damping * scale));
            if let Some(position) = damped.cholesky().map(|factors| self.moved(&free, &factors.solve(&gradient)))
                && let Some((squares, made)) = measure(&position)
                && self.cost(&position, squares) < before
            {
                (self.position, self.squares, self.damping) = (position, squares, MIN_DAMPING.max(self.damping / 5.0));
                self.stalls = if before - self.cost_here() < MIN_GAIN * self.rows { self.stalls + 1 } else { 0 };
                return Some(made);
            }
            self.damping *= 6.0;
        }
        self.stalls = usize::MAX;
        None
    }

    fn moved(&self, free: &[usize], step: &DVector<f64>) -> Vec<f64> {
        let mut position = self.position.clone();
        for (&index, by) in free.iter().zip(step) {
            let Unknown { spread, bounds, .. } = self.unknowns[index];
            position[index] = bounds.clamp(position[index] + by * spread);
        }
        position
    }

    fn cost_here(&self) -> f64 {
        self.cost(&self.position, self.squares)
    }

    /// Twice the negative log posterior, for normal noise of unknown size and a normal prior.
    fn cost(&self, position: &[f64], squares: f64) -> f64 {
        let strayed = self.unknowns.iter().zip(position).map(|(it, value)| ((value - it.start) / it.spread).powi(2));
        self.rows * math::ln(squares / self.rows + self.min_variance) + strayed.sum::<f64>()
    }
}
