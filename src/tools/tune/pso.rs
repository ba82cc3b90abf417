//! Particle swarm optimisation, with Clerc and Kennedy's constriction constants.

use rand::RngExt;
use rayon::prelude::*;

use super::{Budget, Space};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

const INERTIA: f64 = 0.72;
const PULL: f64 = 1.49;
/// Particles that start near the original lie within this share of each parameter's bounds.
const NEAR: f64 = 0.15;
/// No particle crosses more than this share of the bounds in one iteration.
const TOP_SPEED: f64 = 0.5;

/// A search of at least so many iterations spends its first half with each particle following the
/// best of its neighbours. News then spreads slowly, so the first good valley does not draw them all.
const LONG: usize = 200;

struct Particle {
    position: Vec<f64>,
    velocity: Vec<f64>,
    best: (f64, Vec<f64>),
}

/// Searches with a swarm. Calls `observe` with the start and its fitness, then with the best after each iteration.
/// `fitness` gives `None` once the search is cancelled.
pub fn maximise(
    space: &Space,
    start: Vec<f64>,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    fitness: impl Fn(&[f64]) -> Option<f64> + Sync,
    mut observe: impl FnMut(&[f64], f64),
) {
    progress.expect(budget.particles * budget.iterations);
    let Some(at_start) = fitness(&start) else { return };
    let mut best = (at_start, start.clone());
    observe(&best.1, best.0);

    // Every random number is drawn here, in one order, and only the fitness runs in parallel.
    let mut random = stream(seed, u64::MAX);
    let mut particles: Vec<Particle> = (0..budget.particles)
        .map(|index| {
            let place = space.dimensions().iter().zip(&start).map(|(parameter, start)| {
                let (bounds, chance) = (parameter.bounds, random.random::<f64>());
                // Half search near a design that already works, and half anywhere.
                if index % 2 == 0 {
                    bounds.clamp(start + (2.0 * chance - 1.0) * NEAR * bounds.span())
                } else {
                    bounds.at(chance)
                }
            });
            let position: Vec<f64> = place.collect();
            Particle { velocity: vec![0.0; start.len()], best: (f64::NEG_INFINITY, position.clone()), position }
        })
        .collect();

    for iteration in 0..budget.iterations {
        let score = |particle: &Particle| fitness(&particle.position).inspect(|_| progress.advance());
        let scores: Vec<Option<f64>> = particles.par_iter().with_max_len(1).map(score).collect();
        for (particle, score) in particles.iter_mut().zip(scores) {
            for best in [&mut particle.best, &mut best] {
                if let Some(score) = score.filter(|&score| score > best.0) {
                    *best = (score, particle.position.clone());
                }
            }
        }
        observe(&best.1, best.0);
        if progress.is_cancelled() {
            return;
        }
        let is_exploring = budget.iterations >= LONG && iteration < budget.iterations / 2;
        let leader = |index| if is_exploring { best_nearby(&particles, index).to_vec() } else { best.1.clone() };
        let leaders: Vec<Vec<f64>> = (0..particles.len()).map(leader).collect();
        for (Particle { position, velocity, best: own_best }, leader) in particles.iter_mut().zip(leaders) {
            for (index, parameter) in space.dimensions().iter().enumerate() {
                let mut pull = |toward: &[f64]| PULL * random.random::<f64>() * (toward[index] - position[index]);
                let limit = TOP_SPEED * parameter.bounds.span();
                let wanted = (INERTIA * velocity[index] + pull(&own_best.1) + pull(&leader)).clamp(-limit, limit);
                let moved = parameter.bounds.clamp(position[index] + wanted);
                (velocity[index], position[index]) = (moved - position[index], moved);
            }
        }
    }
}

/// The best position found by a particle or by the one on either side of it in a ring.
fn best_nearby(particles: &[Particle], index: usize) -> &[f64] {
    let beside = [1, particles.len() - 1].map(|step| &particles[(index + step) % particles.len()].best);
    &beside.into_iter().fold(&particles[index].best, |best, other| if other.0 > best.0 { other } else { best }).1
}
