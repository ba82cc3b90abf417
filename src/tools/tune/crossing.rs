//! Bringing a noisy figure to a level, with as small a change as will do.
//!
//! The best of many candidates on a few cases is mostly the luckiest. So a swarm only looks for a design on the far side
//! of the level, and the numbers that did little for that are put back. The line to that design is then bisected, which
//! takes few candidates and can afford many cases for each.

use super::{Budget, Candidate, Space, Standing, pso};
use crate::tools::progress::Progress;

/// One search for a design on the far side of the level.
#[derive(Clone, Copy)]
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
/// The most searches in all, of which some may end at a leap.
const ROUNDS: u64 = 7;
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
    let (level, progress) = (nearest.level, nearest.progress);
    let side = nearest.try_out(space.original().clone())?.signum();
    let past = |position: &[f64], cases: usize| {
        Some(side * (level.wanted() - level.estimate(&space.candidate(position), cases, progress)?))
    };
    let (mut start, mut far, mut attempt) = (space.start(), space.start(), 0);
    let mut is_frozen = vec![false; start.len()];
    for round in 0..ROUNDS {
        let Attempt { overshoot, cases, cost_of_moving } = *ATTEMPTS.get(attempt)?;
        let allowed =
            |at: &[f64]| Vec::from_iter((0..at.len()).map(|it| if is_frozen[it] { start[it] } else { at[it] }));
        let fitness = |at: &[f64]| {
            let at = allowed(at);
            Some(past(&at, cases)?.min(overshoot) - cost_of_moving * distance(space, &start, &at))
        };
        pso::maximise(space, far.clone(), budget, seed + round, progress, fitness, |at, _| far = allowed(at));
        let lean = pruned(&start, &far, |at| past(at, PRUNING_CASES))?;
        if side * nearest.try_out(space.candidate(&lean))? < 0.0 {
            far = lean;
        } else if side * nearest.try_out(space.candidate(&far))? > 0.0 {
            attempt += 1;
            continue;
        }

        // Bisecting takes about as long as one swarm.
        let (mut short, work) = (start.clone(), budget.candidates().div_ceil(HALVINGS));
        progress.expect(work * HALVINGS);
        for _ in 0..HALVINGS {
            let middle: Vec<f64> = short.iter().zip(&far).map(|(short, far)| short.midpoint(*far)).collect();
            let is_short = side * nearest.try_out(space.candidate(&middle))? > 0.0;
            *(if is_short { &mut short } else { &mut far }) = middle;
            (0..work).for_each(|_| progress.advance());
        }
        // The share leaps over the level on this line, as it does where a set's edge passes a whole number. The numbers
        // that leapt stay just short of that, and others have to cover the rest.
        let moved: Vec<usize> = (0..short.len()).filter(|&it| short[it] != far[it]).collect();
        if 3 * moved.len() <= short.len() {
            moved.into_iter().for_each(|it| is_frozen[it] = true);
            start = short;
        }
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
