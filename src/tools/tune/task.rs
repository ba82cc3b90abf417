//! One whole tuning: the search for a design, and that for the baseline which it is compared with.

use std::sync::Arc;

use super::{Budget, Candidate, Objective, Space, Standing};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{Gain, Moving};

/// A baseline that trails by more than this share gets further searches, up to so many.
const LEAD: f64 = 0.02;
const REMATCHES: u64 = 3;

/// What a tuning moves, and what for.
pub struct Task {
    /// The design's own numbers.
    pub space: Space,
    pub objective: Arc<dyn Objective>,
    /// The gains of the baseline that is tuned alongside, if there is one.
    pub baseline_gains: Vec<Gain>,
}

impl Task {
    pub fn new(chain: Arc<Chain>, moving: Moving, objective: Arc<dyn Objective>) -> Self {
        let space = Space::of(chain, moving, objective.as_ref());
        let baseline_gains = objective.baseline(space.original()).map(|it| it.objective.gains()).unwrap_or_default();
        Self { space, objective, baseline_gains }
    }

    /// The design as it is, with the baseline's gains after its own.
    pub fn original(&self) -> Candidate {
        joined(self.space.original(), &self.baseline_gains)
    }

    /// Searches for the design, and for the baseline too. That has a budget of its own, so that a short
    /// search cannot make it look bad. Each candidate has the baseline's gains after its own.
    pub fn run(&self, budget: Budget, seed: u64, progress: &Progress, mut observe: impl FnMut(&Standing)) -> Standing {
        super::announce(&self.space, self.objective.as_ref(), budget, progress);
        progress.expect(if self.baseline_gains.is_empty() { 0 } else { Budget::LOOP.candidates() });
        // The baseline goes first, so that stopping the long search still leaves a fair comparison. But it may read
        // the design's gains if those are in the world, and must then be tuned for their new values.
        let goes_last = !self.space.original().gains.is_empty();
        let (mut standing, mut theirs) = (Standing::at(self.original()), None);
        if !goes_last {
            theirs = self.tune_baseline(&mut standing, seed, progress, &mut observe);
        }
        let baseline_gains = standing.best.gains[self.space.original().gains.len()..].to_vec();
        let with_baseline = |own: &Standing| Standing {
            best: joined(&own.best, &baseline_gains),
            is_baseline_tuned: standing.is_baseline_tuned,
            ..own.clone()
        };
        let objective = self.objective.as_ref();
        let own = super::search(&self.space, objective, budget, seed, progress, |own| observe(&with_baseline(own)));
        let mut standing = with_baseline(&own);
        if goes_last {
            theirs = self.tune_baseline(&mut standing, seed, progress, &mut observe);
        }
        // A win must not rest on one search's bad luck, so a baseline that trails searches on until that gains nothing.
        let own = own.history.last().copied().filter(|_| !progress.is_cancelled()).unwrap_or(f64::NAN);
        let mut before = f64::NAN;
        for attempt in 1..=REMATCHES {
            let Some(figure) = theirs.filter(|&it| is_ahead(own, it) && (attempt == 1 || is_ahead(it, before))) else {
                break;
            };
            progress.expect(Budget::LOOP.candidates());
            (before, theirs) = (figure, self.tune_baseline(&mut standing, seed + attempt, progress, &mut observe));
        }
        standing
    }

    /// Searches from the baseline's gains in `standing`, and puts the best there. This gives its training figure, unless
    /// there is no baseline or `progress` is cancelled.
    fn tune_baseline(
        &self,
        standing: &mut Standing,
        seed: u64,
        progress: &Progress,
        observe: &mut impl FnMut(&Standing),
    ) -> Option<f64> {
        let (own_gains, gains) = standing.best.gains.split_at(self.space.original().gains.len());
        let design = Candidate { chain: standing.best.chain.clone(), gains: own_gains.to_vec() };
        let baseline = self.objective.baseline(&design).filter(|_| !gains.is_empty())?;
        let objective = baseline.objective.as_ref();
        let space =
            Space::new(Arc::default(), Moving::GAINS, gains.to_vec(), objective.structure(), objective.method());
        let with = |found: &Standing| {
            // A preview tells one result from the next by the address of its chain.
            let design = Candidate { chain: Arc::new(Chain::clone(&design.chain)), ..design.clone() };
            Standing { best: joined(&design, &found.best.gains), ..standing.clone() }
        };
        let found = super::search(&space, objective, Budget::LOOP, seed, progress, |it| observe(&with(it)));
        *standing =
            Standing { is_baseline_tuned: standing.is_baseline_tuned || !progress.is_cancelled(), ..with(&found) };
        found.history.last().copied().filter(|_| !progress.is_cancelled())
    }
}

/// Whether one training figure is notably lower than another. A figure that is NaN is short of a limit.
fn is_ahead(figure: f64, other: f64) -> bool {
    !figure.is_nan() && (other.is_nan() || figure < (1.0 - LEAD) * other)
}

fn joined(design: &Candidate, baseline_gains: &[Gain]) -> Candidate {
    Candidate { chain: design.chain.clone(), gains: [&design.gains, baseline_gains].concat() }
}
