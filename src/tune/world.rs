//! The objective of doing well in a simulated world.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Budget, Candidate, Objective, Scope};
use crate::progress::Progress;
use crate::project::Chain;
use crate::sim::{Setup, Until};
use crate::statistics;

/// Training seeds start this far above the search's seed, and held-out ones twice as far, so
/// that neither meets the other or the small seeds that people check a result on.
pub(super) const SEED_GAP: u64 = 1_000_000;
pub(super) const HELD_OUT_SEEDS: usize = 30;

/// Scores candidates by running them in a world.
pub struct WorldObjective {
    /// How many seeds each candidate is trained on.
    pub seeds: usize,
    setup: Setup,
    original: Arc<Chain>,
    /// The keys of measures that are rewarded as well as the score.
    rewards: Vec<String>,
    seed: u64,
}

impl WorldObjective {
    /// Each candidate takes the place of `original`, whose systems have roles in `setup`.
    pub fn new(mut setup: Setup, original: Arc<Chain>, rewards: Vec<String>, seed: u64) -> Self {
        let shared = setup.constants.clone();
        shared.world().use_systems(&mut setup.constants);
        Self { seeds: setup.spec().tuning.seeds, setup, original, rewards, seed }
    }

    /// The candidate's fitness on so many seeds from `first` on. `None` if it is cancelled.
    fn scores(
        &self,
        candidate: &Chain,
        first: u64,
        count: usize,
        progress: &Progress,
        on_each: impl Fn() + Sync,
    ) -> Option<Vec<f64>> {
        let controllers = self.setup.controllers.iter().map(|it| Arc::new(it.replacing(&self.original, candidate)));
        let setup = Setup { constants: self.setup.constants.clone(), controllers: controllers.collect() };
        let score = |seed| {
            let report = setup.run(seed, Until::Scored, progress).inspect(|_| on_each())?;
            setup.constants.world().fitness(&report, &setup.constants, &self.rewards)
        };
        (first..first + count as u64).into_par_iter().map(score).collect()
    }
}

impl Objective for WorldObjective {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        statistics::mean(self.scores(&candidate.chain, self.seed + SEED_GAP, self.seeds, progress, || {})?)
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<f64>> {
        self.scores(&candidate.chain, self.seed + 2 * SEED_GAP, HELD_OUT_SEEDS, progress, || progress.advance())
    }

    fn held_out_work(&self) -> usize {
        HELD_OUT_SEEDS
    }

    fn figure(&self, fitness: f64) -> f64 {
        self.setup.constants.world().fitness_figure(fitness, &self.setup.constants, &self.rewards)
    }

    fn caption(&self) -> String {
        self.setup.constants.world().fitness_caption(&self.rewards)
    }

    fn case(&self) -> Option<&'static str> {
        Some("seed")
    }

    fn defaults(&self, chain: &Chain) -> (Scope, Budget) {
        // Scores are noisy, so few numbers should move. Crisp conclusions alone can reshape a system.
        let mut systems = chain.members().iter().map(|member| &member.system);
        let is_crisp = systems.all(|it| it.outputs.iter().all(|output| !it.inference(output).defuzzifier.uses_curve()));
        (if is_crisp { Scope::Outputs } else { Scope::Sets }, Budget { particles: 24, iterations: 15 })
    }
}
