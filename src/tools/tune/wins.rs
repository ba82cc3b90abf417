//! The objective of winning a given share of a world's runs.

use std::sync::Arc;

use rayon::prelude::*;

use super::crossing::Level;
use super::world::SEED_GAP;
use super::{Budget, Candidate, Objective, Scope, Trial};
use crate::runtime::model::{name, number};
use crate::runtime::project::Chain;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::{RunSummary, Setup, TuningSpec, Until};

/// A share of so many runs is good to about two points, 19 times in 20.
const SEEDS: usize = 2000;
/// A share that is no further than this from the one that was asked for meets the aim.
const TOLERANCE: f64 = 0.05;
/// A share is measured in blocks of so many seeds, until it is clearly to one side of the one that was asked for.
const BLOCK: usize = 100;
/// If more of the runs than this end only at the time limit, the share of wins says little about difficulty.
const MOST_TIMED_OUT: f64 = 0.25;
/// The score that counts as three quarters of a win in an estimate.
const NARROW_WIN: f64 = 0.15;

/// Scores candidates by how near their share of wins is to the one that was asked for.
pub struct WinsObjective {
    /// The most seeds that a candidate is trained on.
    pub seeds: usize,
    setup: Setup,
    original: Arc<Chain>,
    wanted: f64,
    seed: u64,
}

impl WinsObjective {
    /// An objective whose candidates each take the place of `original` in `setup`. `wanted` is from 0 to 1.
    pub fn new(setup: Setup, original: Arc<Chain>, wanted: f64, seed: u64) -> Self {
        Self { seeds: SEEDS, setup, original, wanted, seed }
    }

    /// A candidate's runs on `count` seeds from `first` on.
    fn runs(&self, candidate: &Candidate, first: u64, count: usize, progress: &Progress) -> Option<Vec<RunSummary>> {
        let setup = self.setup.replacing(&self.original, &candidate.chain);
        (first..first + count as u64).into_par_iter().map(|seed| setup.run(seed, Until::Over, progress)).collect()
    }

    fn scores(&self, candidate: &Candidate, first: u64, count: usize, progress: &Progress) -> Option<Vec<f64>> {
        Some(scores_of(&self.runs(candidate, first, count, progress)?))
    }

    /// The share of the runs that neither side won.
    fn timed_out(&self, runs: &[RunSummary]) -> Option<f64> {
        let measure = self.setup.spec().measures.iter().position(|it| it.key == TuningSpec::TIMED_OUT)?;
        statistics::mean(runs.iter().filter_map(|run| run.values[measure]))
    }

    fn percent(share: f64) -> String {
        format!("{}%", number::short(number::significant(100.0 * share, 3)))
    }
}

/// A run that fails is as lost as can be.
fn scores_of(runs: &[RunSummary]) -> Vec<f64> {
    runs.iter().map(|run| run.values[0].unwrap_or(-1.0)).collect()
}

fn share_of_wins(scores: &[f64]) -> f64 {
    scores.iter().filter(|&&score| score > 0.0).count() as f64 / scores.len() as f64
}

impl Level for WinsObjective {
    fn wanted(&self) -> f64 {
        self.wanted
    }

    fn nearness(&self) -> f64 {
        TOLERANCE / 5.0
    }

    fn estimate(&self, candidate: &Candidate, cases: usize, progress: &Progress) -> Option<f64> {
        let scores = self.scores(candidate, self.seed + SEED_GAP, cases.min(self.seeds), progress)?;
        // A curve with long tails, so that a rout still counts for less than a plain defeat.
        statistics::mean(scores.iter().map(|score| 0.5 + 0.5 * score / (NARROW_WIN + score.abs())))
    }

    fn measure(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        let mut scores = Vec::new();
        loop {
            let (first, count) = (self.seed + SEED_GAP + scores.len() as u64, BLOCK.min(self.seeds - scores.len()));
            scores.extend(self.scores(candidate, first, count, progress)?);
            let (share, standard_error) = (share_of_wins(&scores), 0.5 / (scores.len() as f64).sqrt());
            if scores.len() == self.seeds || (share - self.wanted).abs() > self.nearness() + 2.5 * standard_error {
                return Some(share);
            }
        }
    }
}

impl Objective for WinsObjective {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        Some(-(self.measure(candidate, progress)? - self.wanted).abs())
    }

    /// A single run is only won or lost, so all of the seeds make one trial.
    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        let runs = self.runs(candidate, self.seed + 2 * SEED_GAP, SEEDS, progress)?;
        let share = share_of_wins(&scores_of(&runs));
        progress.advance();
        let miss = (share - self.wanted).abs();
        let shortfall = (miss > TOLERANCE + 1e-9).then(|| format!("not near {}", Self::percent(self.wanted)));
        let stalemates = self.timed_out(&runs).filter(|&share| share > MOST_TIMED_OUT);
        let shortfall = shortfall.or(stalemates.map(|share| format!("{} ran out of time", Self::percent(share))));
        // Within the tolerance, which share is nearer is a matter of chance.
        Some(vec![Trial { shortfall, figure: Some(100.0 * share), ..Trial::plain(-miss.max(TOLERANCE + 1e-9)) }])
    }

    fn held_out_work(&self) -> usize {
        1
    }

    fn held_out_cases(&self, _: usize) -> Option<String> {
        Some(name::count(SEEDS, "unseen seed"))
    }

    fn level(&self) -> Option<&dyn Level> {
        Some(self)
    }

    fn caption(&self) -> String {
        "Fights won".into()
    }

    fn unit(&self) -> &'static str {
        "%"
    }

    fn advice(&self) -> Option<&'static str> {
        Some(
            "The sets alone may be unable to reach that share. Search for longer, or change the rules or the world's constants.",
        )
    }

    fn case(&self) -> Option<&'static str> {
        None
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (Scope::Sets, Budget { particles: 16, iterations: 8 })
    }
}
