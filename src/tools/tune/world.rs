//! The objective of doing well in a simulated world.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Budget, Candidate, Objective, Scope, Trial};
use crate::runtime::model::name;
use crate::runtime::project::Chain;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::{Setup, Until, roles};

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
    /// The constants that had to change for a run to consult its systems, as `--set` would have them.
    changed: Vec<String>,
    /// This is -1 for a design that plays against the score, and otherwise 1.
    sign: f64,
    seed: u64,
}

impl WorldObjective {
    /// An objective whose candidates each take the place of `original`, whose systems have roles in `setup`.
    pub fn new(mut setup: Setup, original: Arc<Chain>, rewards: Vec<String>, seed: u64) -> Self {
        let shared = setup.constants.clone();
        let spec = shared.world().spec();
        let own = roles::suited(spec, &original);
        // A system that only feeds others in a project has no role by itself, and is taken to serve the first.
        let served = own.iter().map(|&role| &spec.roles[role]).chain(spec.roles.first().filter(|_| own.is_empty()));
        served.for_each(|role| role.switch_on(&mut setup.constants));
        let sign = if roles::are_opponents(spec, &own) { -1.0 } else { 1.0 };
        let changed = setup.constants.iter().zip(shared.values()).filter(|((_, new), old)| new != *old);
        let changed = changed.map(|((it, new), _)| format!("{}={}", it.key, it.domain.write(new))).collect();
        Self { seeds: setup.spec().tuning.seeds, setup, original, rewards, changed, sign, seed }
    }

    /// A candidate's trials on `count` seeds from `first` on, unless `progress` is cancelled.
    fn trials(
        &self,
        candidate: &Chain,
        first: u64,
        count: usize,
        progress: &Progress,
        on_each: impl Fn() + Sync,
    ) -> Option<Vec<Trial>> {
        let setup = self.setup.replacing(&self.original, candidate);
        // A score may break ties in the measure that it is named after, and the figure shown is that measure.
        let caption = setup.constants.world().fitness_caption(&self.rewards);
        let shown = setup.spec().measures.iter().position(|measure| measure.caption == caption);
        let trial = |seed| {
            let report = setup.run(seed, Until::Scored, progress).inspect(|_| on_each())?;
            let fitness = setup.constants.world().fitness(&report, &setup.constants, &self.rewards)?;
            let goal = shown.map_or(Some(fitness), |index| report.values[index]);
            Some(Trial { goal: goal.map(|goal| self.sign * goal), ..Trial::plain(self.sign * fitness) })
        };
        (first..first + count as u64).into_par_iter().map(trial).collect()
    }
}

impl Objective for WorldObjective {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        let trials = self.trials(&candidate.chain, self.seed + SEED_GAP, self.seeds, progress, || {})?;
        statistics::mean(trials.iter().map(|trial| trial.fitness))
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        self.trials(&candidate.chain, self.seed + 2 * SEED_GAP, HELD_OUT_SEEDS, progress, || progress.advance())
    }

    fn held_out_work(&self) -> usize {
        HELD_OUT_SEEDS
    }

    fn figure(&self, fitness: f64) -> f64 {
        self.setup.constants.world().fitness_figure(self.sign * fitness, &self.setup.constants, &self.rewards)
    }

    fn caption(&self) -> String {
        let caption = self.setup.constants.world().fitness_caption(&self.rewards);
        if self.changed.is_empty() { caption } else { format!("{caption} with {}", name::list(&self.changed, "and")) }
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
