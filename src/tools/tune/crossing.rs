//! Bringing a noisy figure to a level, with as small a change as will do.
//!
//! The best of many candidates on a few cases is mostly the luckiest. So a swarm only looks for a design on the far side
//! of the level, and the numbers that did little for that are put back. The line to that design is then bisected, which
//! takes few candidates and can afford many cases for each.

use super::{Budget, Candidate, Space, Standing, pso};
use crate::tools::progress::Progress;

/// One search for a design on the far side of the level.
struct Attempt {
    /// How far past the level the swarm aims.
    overshoot: f64,
    /// The cases of each estimate.
    cases: usize,
    /// What the swarm pays for moving every number by the whole of its bounds.
    cost_of_moving: f64,
}

/// Each attempt is dearer than the last, and cares less for keeping near the original.
const ATTEMPTS: [Attempt; 3] = [
    Attempt { overshoot: 0.12, cases: 16, cost_of_moving: 0.1 },
    Attempt { overshoot: 0.25, cases: 40, cost_of_moving: 0.05 },
    Attempt { overshoot: 1.0, cases: 80, cost_of_moving: 0.0 },
];
/// A number is put back where that loses no more of the share than this, on so many cases.
const NEGLIGIBLE: f64 = 0.02;
const PRUNING_CASES: usize = 48;
const HALVINGS: usize = 8;

/// A share from 0 to 1 that is to be brought to a level.
pub trait Level: Sync {
    /// The level to reach.
    fn wanted(&self) -> f64;

    /// How near to the level is near enough to stop.
    fn nearness(&self) -> f64;

    /// An estimate from a few cases that changes smoothly with the design. `None` if cancelled.
    fn estimate(&self, candidate: &Candidate, cases: usize, progress: &Progress) -> Option<f64>;

    /// The share on as many cases as it takes to tell on which side of the level it is. `None` if cancelled.
    fn measure(&self, candidate: &Candidate, progress: &Progress) -> Option<f64>;
}

/// The nearest to the level of the candidates that have been measured.
struct Nearest<'a, F> {
    level: &'a dyn Level,
    progress: &'a Progress,
    standing: Standing,
    miss: f64,
    observe: F,
}

impl<F: FnMut(&Standing)> Nearest<'_, F> {
    /// How far a candidate is above the level. This is `None` once the search is over, by success or by being cancelled.
    fn try_out(&mut self, candidate: Candidate) -> Option<f64> {
        let share = self.level.measure(&candidate, self.progress)?;
        let (miss, mut shown) = (share - self.level.wanted(), self.standing.history.last().copied());
        if miss.abs() < self.miss {
            (self.standing.best, self.miss, shown) = (candidate, miss.abs(), Some(100.0 * share));
        }
        self.standing.history.extend(shown);
        (self.observe)(&self.standing);
        (self.miss > self.level.nearness()).then_some(miss)
    }
}

/// Searches until the level is reached, the attempts are spent or `progress` is cancelled. The history is in per cent.
pub(super) fn reach(
    space: &Space,
    level: &dyn Level,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    observe: impl FnMut(&Standing),
) -> Standing {
    let standing = Standing::at(space.original().clone());
    let mut nearest = Nearest { level, progress, standing, miss: f64::INFINITY, observe };
    cross(space, budget, seed, &mut nearest);
    nearest.standing
}

fn cross(space: &Space, budget: Budget, seed: u64, nearest: &mut Nearest<'_, impl FnMut(&Standing)>) -> Option<()> {
    let (level, progress, start) = (nearest.level, nearest.progress, space.start());
    // Bisecting takes about as long as one swarm.
    let work_of_halving = budget.candidates().div_ceil(HALVINGS);
    progress.expect(work_of_halving * HALVINGS);
    let side = nearest.try_out(space.original().clone())?.signum();
    let mut far = start.clone();
    let past = |position: &[f64], cases: usize| {
        Some(side * (level.wanted() - level.estimate(&space.candidate(position), cases, progress)?))
    };
    for (offset, Attempt { overshoot, cases, cost_of_moving }) in (0..).zip(ATTEMPTS) {
        let fitness = |at: &[f64]| Some(past(at, cases)?.min(overshoot) - cost_of_moving * distance(space, &start, at));
        pso::maximise(space, far.clone(), budget, seed + offset, progress, fitness, |at, _| far = at.to_vec());
        let lean = pruned(&start, &far, |at| past(at, PRUNING_CASES))?;
        if side * nearest.try_out(space.candidate(&lean))? < 0.0 {
            far = lean;
        } else if side * nearest.try_out(space.candidate(&far))? > 0.0 {
            continue;
        }
        let (mut short, mut past) = (start.clone(), far.clone());
        for _ in 0..HALVINGS {
            let middle: Vec<f64> = short.iter().zip(&past).map(|(short, past)| short.midpoint(*past)).collect();
            let is_short = side * nearest.try_out(space.candidate(&middle))? > 0.0;
            *(if is_short { &mut short } else { &mut past }) = middle;
            (0..work_of_halving).for_each(|_| progress.advance());
        }
        // The share leaps over the level on this line, so another is tried.
        far.clone_from(&start);
    }
    Some(())
}

/// `far`, with each number that does little to get it past the level put back to where it started.
fn pruned(start: &[f64], far: &[f64], past: impl Fn(&[f64]) -> Option<f64>) -> Option<Vec<f64>> {
    let (mut lean, enough) = (far.to_vec(), past(far)?.min(ATTEMPTS[0].overshoot) - NEGLIGIBLE);
    for index in (0..far.len()).filter(|&index| far[index] != start[index]) {
        lean[index] = start[index];
        if past(&lean)? < enough {
            lean[index] = far[index];
        }
    }
    Some(lean)
}

/// The root mean square of how far the numbers have moved, each as a share of its bounds.
fn distance(space: &Space, from: &[f64], to: &[f64]) -> f64 {
    let moves = space.dimensions().iter().zip(from).zip(to).map(|((it, from), to)| (to - from) / it.bounds.span());
    (moves.map(|share| share * share).sum::<f64>() / from.len().max(1) as f64).sqrt()
}
