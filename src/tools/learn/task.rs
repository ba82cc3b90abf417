//! What every method learns from, and how near the best is near enough.

use super::Options;
use super::examples::Examples;
use super::rows::{Fold, Rows};
use crate::tools::progress::Progress;

/// The held-back rows are not here, so no training or choice can see them.
pub struct Task<'a> {
    pub examples: &'a Examples,
    pub options: &'a Options,
    /// The examples' rows that are not held back, shuffled.
    pub rows: Rows,
    pub folds: Vec<Fold>,
    pub progress: &'a Progress,
}

impl Task<'_> {
    /// The worst loss on an output that is still about as good as `best`.
    pub fn allowance(&self, output: usize, best: f64) -> f64 {
        match self.examples.outputs[output].class_count() {
            Some(_) => best + 0.005,
            None => best * 1.02 + 0.0005,
        }
    }
}
