//! One whole tuning: the search for a design, and that for the baseline which it is compared with.

use std::sync::Arc;

use super::{Budget, Candidate, Objective, Space, Standing};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{Gain, Moving};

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

    /// Searches as [`super::search`] does, and for the baseline too. That has a budget of its own, so that a short
    /// search cannot make it look bad. Each candidate has the baseline's gains after its own.
    pub fn run(&self, budget: Budget, seed: u64, progress: &Progress, mut observe: impl FnMut(&Standing)) -> Standing {
        super::announce(&self.space, self.objective.as_ref(), budget, progress);
        progress.expect(if self.baseline_gains.is_empty() { 0 } else { Budget::BASELINE.candidates() });
        // The baseline goes first, so that stopping the long search still leaves a fair comparison. But it may read
        // the design's gains if those are in the world, and must then be tuned for their new values.
        let goes_last = !self.space.original().gains.is_empty();
        let mut standing = Standing::at(self.original());
        if !goes_last {
            standing = self.tune_baseline(standing, seed, progress, &mut observe);
        }
        let baseline_gains = standing.best.gains[self.space.original().gains.len()..].to_vec();
        let with_baseline = |own: &Standing| Standing {
            best: joined(&own.best, &baseline_gains),
            is_baseline_tuned: standing.is_baseline_tuned,
            ..own.clone()
        };
        let objective = self.objective.as_ref();
        let own = super::explore(&self.space, objective, budget, seed, progress, |own| observe(&with_baseline(own)));
        let standing = with_baseline(&own);
        if goes_last { self.tune_baseline(standing, seed, progress, &mut observe) } else { standing }
    }

    fn tune_baseline(
        &self,
        standing: Standing,
        seed: u64,
        progress: &Progress,
        observe: &mut impl FnMut(&Standing),
    ) -> Standing {
        let own_gains = standing.best.gains[..self.space.original().gains.len()].to_vec();
        let design = Candidate { chain: standing.best.chain.clone(), gains: own_gains };
        let baseline = self.objective.baseline(&design).filter(|_| !self.baseline_gains.is_empty());
        let Some(baseline) = baseline else { return standing };
        let space = Space::of(Arc::default(), Moving::GAINS, baseline.objective.as_ref());
        let with = |found: &Standing| {
            // A preview tells one result from the next by the address of its chain.
            let design = Candidate { chain: Arc::new(Chain::clone(&design.chain)), ..design.clone() };
            Standing { best: joined(&design, &found.best.gains), ..standing.clone() }
        };
        let objective = baseline.objective.as_ref();
        let found = super::explore(&space, objective, Budget::BASELINE, seed, progress, |it| observe(&with(it)));
        Standing { is_baseline_tuned: !progress.is_cancelled(), ..with(&found) }
    }
}

fn joined(design: &Candidate, baseline_gains: &[Gain]) -> Candidate {
    Candidate { chain: design.chain.clone(), gains: [&design.gains, baseline_gains].concat() }
}
