//! Beyer and Sendhoff's matrix adaptation evolution strategy, a simpler form of CMA-ES.
//!
//! It learns which numbers must move together. A controller needs that, since its gains and its
//! sets trade against each other and nearly every independent change of them makes it worse.

use nalgebra::{DMatrix, DVector};
use rand_pcg::Pcg64Mcg;

use super::space::Dimension;
use crate::runtime::model::math;
use crate::tools::numerics::statistics::normal;

/// The most dimensions that the strategy takes. Its work grows with their square, and it learns slowly with more.
pub const MAX_DIMENSIONS: usize = 400;
/// A search that has shrunk to nothing starts again from its best with steps of this share of the bounds.
const RESTART_STEP: f64 = 0.3;
const SMALLEST_STEP: f64 = 1e-4;

/// A search that proposes positions and learns from their order. It draws every random number itself, so the positions
/// may be tried on any number of threads.
pub struct Strategy<'a> {
    dimensions: &'a [Dimension],
    distribution: Distribution,
    random: Pcg64Mcg,
    /// The draws behind the positions that were last asked for.
    draws: Vec<Draw>,
}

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

impl<'a> Strategy<'a> {
    /// A search whose first steps from `start` are a share `step` of the bounds.
    pub fn new(dimensions: &'a [Dimension], start: &[f64], step: f64, random: Pcg64Mcg) -> Self {
        Self { dimensions, distribution: Distribution::around(start, dimensions, step), random, draws: Vec::new() }
    }

    /// How many of the best of so many positions the strategy learns from.
    pub fn elite(count: usize) -> usize {
        count / 2
    }

    /// So many positions to try next.
    pub fn ask(&mut self, count: usize) -> Vec<Vec<f64>> {
        let draw = |_| {
            let independent = DVector::from_fn(self.dimensions.len(), |_, _| normal(&mut self.random));
            Draw { shaped: &self.distribution.shape * &independent, independent }
        };
        self.draws = (0..count).map(draw).collect();
        self.draws.iter().map(|draw| self.distribution.position(draw, self.dimensions)).collect()
    }

    /// Learns from the indices of the last positions, which come from the best down. `best` is the best of all so far.
    pub fn tell(&mut self, order: impl Iterator<Item = usize>, best: &[f64]) {
        let elite: Vec<&Draw> = order.take(Self::elite(self.draws.len())).map(|index| &self.draws[index]).collect();
        self.distribution.learn(&elite);
        let reach = self.distribution.step * self.draws[0].shaped.amax();
        if !(SMALLEST_STEP..10.0).contains(&reach) {
            self.distribution = Distribution::around(best, self.dimensions, RESTART_STEP);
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
        let raw = DVector::from_fn(elite.len(), |rank, _| math::ln((elite.len() as f64 + 0.5) / (rank + 1) as f64));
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
        self.step *= math::exp(path_rate / damping * (self.path.norm() / by_chance - 1.0));
    }
}
