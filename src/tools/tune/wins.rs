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
use crate::tools::sim::{Setup, Until};

/// A share of so many runs is good to about two points, 19 times in 20.
const SEEDS: usize = 2000;
/// A share that is no further than this from the one that was asked for meets the aim.
const TOLERANCE: f64 = 0.05;
/// A share is measured in blocks of so many seeds, until it is clearly to one side of the one that was asked for.
const BLOCK: usize = 100;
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

    /// A candidate's scores on `count` seeds from `first` on. A run that fails is as lost as can be.
    fn scores(&self, candidate: &Candidate, first: u64, count: usize, progress: &Progress) -> Option<Vec<f64>> {
        let setup = self.setup.replacing(&self.original, &candidate.chain);
        let score = |seed| Some(setup.run(seed, Until::Over, progress)?.values[0].unwrap_or(-1.0));
        (first..first + count as u64).into_par_iter().map(score).collect()
    }

    fn percent(share: f64) -> String {
        format!("{}%", number::short(number::significant(100.0 * share, 3)))
    }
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
        let share = share_of_wins(&self.scores(candidate, self.seed + 2 * SEED_GAP, SEEDS, progress)?);
        progress.advance();
        let miss = (share - self.wanted).abs();
        let shortfall = (miss > TOLERANCE + 1e-9).then(|| format!("not near {}", Self::percent(self.wanted)));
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
            "The sets alone may be unable to reach that share. Change the rules, or the world's constants such as damage.",
        )
    }

    fn case(&self) -> Option<&'static str> {
        None
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (Scope::Sets, Budget { particles: 16, iterations: 8 })
    }
}
