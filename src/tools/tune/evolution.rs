//! Beyer and Sendhoff's matrix adaptation evolution strategy, a simpler form of CMA-ES.
//!
//! It learns which numbers must move together. A controller needs that, since its gains and its
//! sets trade against each other and nearly every independent change of them makes it worse.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::space::Dimension;
use super::{Budget, Space};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

/// The most dimensions that the strategy takes. Its work grows with their square, and it learns slowly with more.
pub const MAX_DIMENSIONS: usize = 400;
/// The first steps' size, as a share of the bounds. A search that has shrunk to nothing starts again
/// from its best with larger ones.
const FIRST_STEP: f64 = 0.12;
const RESTART_STEP: f64 = 0.3;
const SMALLEST_STEP: f64 = 1e-4;

/// The normal distribution that candidates are drawn from. Each dimension's bounds are 0 and 1.
struct Distribution {
    mean: DVector<f64>,
    step: f64,
    /// The matrix that turns independent draws into correlated ones.
    shape: DMatrix<f64>,
    /// The fading sum of the recent draws that did well, which is long while they point one way.
    path: DVector<f64>,
}

struct Draw {
    independent: DVector<f64>,
    shaped: DVector<f64>,
}

/// Searches by evolution. Calls `observe` with the start and its fitness, then with the best after each iteration.
/// `fitness` gives `None` once the search is cancelled.
pub fn maximise(
    space: &Space,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    fitness: impl Fn(&[f64]) -> Option<f64> + Sync,
    mut observe: impl FnMut(&[f64], f64),
) {
    progress.expect(budget.particles * budget.iterations);
    let (dimensions, start) = (space.dimensions(), space.start());
    let Some(at_start) = fitness(&start) else { return };
    let mut best = (at_start, start);
    observe(&best.1, best.0);

    // Every random number is drawn here, in one order, and only the fitness runs in parallel.
    let mut random = stream(seed, u64::MAX);
    let mut distribution = Distribution::around(&best.1, dimensions, FIRST_STEP);
    for _ in 0..budget.iterations {
        let draw = |_| {
            let independent = DVector::from_fn(dimensions.len(), |_, _| random.sample(StandardNormal));
            Draw { shaped: &distribution.shape * &independent, independent }
        };
        let draws: Vec<Draw> = (0..budget.particles).map(draw).collect();
        let score = |draw: &Draw| {
            let position = distribution.position(draw, dimensions);
            Some((fitness(&position).inspect(|_| progress.advance())?, position))
        };
        let scored: Vec<_> = draws.par_iter().with_max_len(1).map(score).collect();
        let mut ranked: Vec<_> =
            scored.into_iter().zip(&draws).filter_map(|(scored, draw)| Some((scored?, draw))).collect();
        ranked.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        if let Some((leader, _)) = ranked.first().filter(|(leader, _)| leader.0 > best.0) {
            best.clone_from(leader);
        }
        observe(&best.1, best.0);
        if progress.is_cancelled() {
            return;
        }
        distribution.learn(&ranked.iter().take(budget.particles / 2).map(|(_, draw)| *draw).collect::<Vec<_>>());
        let reach = distribution.step * draws[0].shaped.amax();
        if !(SMALLEST_STEP..10.0).contains(&reach) {
            distribution = Distribution::around(&best.1, dimensions, RESTART_STEP);
        }
    }
}

impl Distribution {
    fn around(position: &[f64], dimensions: &[Dimension], step: f64) -> Self {
        let size = dimensions.len();
        let mean = dimensions.iter().zip(position).map(|(it, &at)| it.bounds.fraction(it.bounds.clamp(at)));
        let mean = DVector::from_iterator(size, mean);
        Self { mean, step, shape: DMatrix::identity(size, size), path: DVector::zeros(size) }
    }

    /// A draw's position, reflected back in if it falls outside the bounds, so that no flat stretch stalls the search.
    fn position(&self, draw: &Draw, dimensions: &[Dimension]) -> Vec<f64> {
        let reflected = |(mean, offset): (&f64, &f64)| 1.0 - ((mean + self.step * offset).rem_euclid(2.0) - 1.0).abs();
        let fractions = self.mean.iter().zip(&draw.shaped).map(reflected);
        fractions.zip(dimensions).map(|(fraction, dimension)| dimension.bounds.at(fraction)).collect()
    }

    /// Moves towards the draws that did best, which come in order. The rates are the published defaults.
    fn learn(&mut self, elite: &[&Draw]) {
        let raw = DVector::from_fn(elite.len(), |rank, _| ((elite.len() as f64 + 0.5) / (rank + 1) as f64).ln());
        let weights = &raw / raw.sum();
        let (size, effective) = (self.mean.len() as f64, 1.0 / weights.norm_squared());
        let path_rate = (effective + 2.0) / (effective + size + 5.0);
        let from_path = 2.0 / ((size + 1.3).powi(2) + effective);
        let from_elite =
            (2.0 * (effective + 1.0 / effective - 2.0) / ((size + 2.0).powi(2) + effective)).min(1.0 - from_path);
        let damping = 1.0 + path_rate + 2.0 * (((effective - 1.0) / (size + 1.0)).sqrt() - 1.0).max(0.0);
        let gain = (effective * path_rate * (2.0 - path_rate)).sqrt();

        self.path *= 1.0 - path_rate;
        let mut spread = DMatrix::zeros(self.mean.len(), self.mean.len());
        for (&weight, draw) in weights.iter().zip(elite) {
            self.mean += self.step * weight * &draw.shaped;
            self.path += gain * weight * &draw.independent;
            spread.ger(weight, &draw.shaped, &draw.independent, 1.0);
        }
        let along = &self.shape * &self.path * self.path.transpose();
        self.shape += (from_path * (along - &self.shape) + from_elite * (spread - &self.shape)) / 2.0;
        let by_chance = size.sqrt() * (1.0 - 1.0 / (4.0 * size) + 1.0 / (21.0 * size * size));
        self.step *= (path_rate / damping * (self.path.norm() / by_chance - 1.0)).exp();
    }
}
