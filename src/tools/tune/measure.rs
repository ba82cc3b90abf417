//! The objective of lowering one of a world's measures, within limits on others.

use std::sync::Arc;

use rayon::prelude::*;

use super::world::{HELD_OUT_SEEDS, SEED_GAP};
use super::{Budget, Candidate, Objective, Scope, SearchMethod, Structure, Trial};
use crate::runtime::project::Chain;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::{Aim, Contender, Gain, Outcome, RunSummary, Setup, Until};

pub struct MeasureObjective {
    /// How many seeds each candidate is trained on.
    pub seeds: usize,
    /// The world's constants that may move.
    pub gains: Vec<Gain>,
    setup: Setup,
    original: Arc<Chain>,
    aim: Aim,
    seed: u64,
    is_random: bool,
}

impl MeasureObjective {
    /// An objective whose candidates each take the place of `original`, whose systems are in `whole`. For the baseline,
    /// `original` has no systems.
    ///
    /// # Errors
    /// Fails if the aim names a measure that the world lacks, or the setup cannot start.
    pub fn new(
        whole: &Setup,
        contender: Contender,
        original: Arc<Chain>,
        aim: &Aim,
        seed: u64,
    ) -> Result<Self, String> {
        let (spec, world) = (whole.spec(), whole.constants.world());
        let setup = match contender {
            Contender::Systems => whole.clone(),
            Contender::Baseline => whole.baseline().ok_or_else(|| format!("this {} has no baseline", spec.key))?,
        };
        if let Some(fault) = world.start(&setup, seed).err().into_iter().flatten().next() {
            return Err(fault.to_string());
        }
        let key = |key: &str| spec.aimable_measure(key).map(|measure| measure.key.clone());
        let limits = aim.limits.iter().map(|(own, limit)| Ok((key(own)?, *limit))).collect::<Result<_, String>>()?;
        let (aim, seeds, is_random) =
            (Aim { measure: key(&aim.measure)?, limits }, spec.tuning.seeds, world.is_random());
        Ok(Self { seeds, gains: world.gains(whole, contender), setup, original, aim, seed, is_random })
    }

    /// The candidate's runs on so many seeds from `first` on, or on one if that makes no difference.
    fn reports(&self, candidate: &Candidate, first: u64, count: usize, progress: &Progress) -> Option<Vec<RunSummary>> {
        let mut setup = self.setup.replacing(&self.original, &candidate.chain);
        candidate.set_gains(&mut setup.constants);
        let count = if self.is_random { count as u64 } else { 1 };
        (first..first + count).into_par_iter().map(|seed| setup.run(seed, Until::Over, progress)).collect()
    }

    fn fitness_of(&self, report: &RunSummary) -> f64 {
        -self.aim.cost(self.setup.constants.world(), report)
    }

    fn trial(&self, report: &RunSummary) -> Trial {
        // A run that ended early has small sums, which must not pass for good ones.
        let size = report.get(self.setup.spec(), &self.aim.measure).filter(|_| report.outcome == Outcome::Whole);
        let shortfall = self.aim.shortfall(self.setup.constants.world(), report);
        Trial { fitness: self.fitness_of(report), goal: size.map(|size| -size.abs()), shortfall }
    }
}

impl Objective for MeasureObjective {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        let reports = self.reports(candidate, self.seed + SEED_GAP, self.seeds, progress)?;
        statistics::mean(reports.iter().map(|report| self.fitness_of(report)))
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        let reports = self.reports(candidate, self.seed + 2 * SEED_GAP, HELD_OUT_SEEDS, progress)?;
        progress.advance();
        Some(reports.iter().map(|report| self.trial(report)).collect())
    }

    fn held_out_work(&self) -> usize {
        1
    }

    fn figure(&self, fitness: f64) -> f64 {
        if Aim::is_met(-fitness) { -fitness } else { f64::NAN }
    }

    fn gains(&self) -> Vec<Gain> {
        self.gains.clone()
    }

    fn runs_controllers(&self) -> bool {
        self.setup.constants.world().runs_controller_of(&self.original)
    }

    fn caption(&self) -> String {
        self.setup.spec().aimable_measure(&self.aim.measure).map(|measure| measure.caption.clone()).unwrap_or_default()
    }

    fn case(&self) -> Option<&'static str> {
        self.is_random.then_some("seed")
    }

    fn structure(&self) -> Structure {
        Structure::Kept
    }

    fn method(&self) -> SearchMethod {
        SearchMethod::Evolution
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (Scope::Sets, Budget { particles: 24, iterations: 100 })
    }
}
