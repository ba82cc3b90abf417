//! The objective of lowering one of a world's measures in every case, within limits on others and on the loop.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::calm_drive::{DriveLimit, DriveRun};
use super::gain_margin::{self, GainMargin};
use super::other_steps::{Breach, StepLimits};
use super::world::{HELD_OUT_SEEDS, SEED_GAP};
use super::{Assessment, Audit, Baseline, Budget, Candidate, Limit, Objective, Scope, SearchMethod, Structure, Trial};
use crate::runtime::model::{math, name, number};
use crate::runtime::project::Chain;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::{
    Aim, Contender, Gain, Outcome, RunSummary, Setup, Timeline, TuningCase, TuningGoals, Until, margins,
};

/// Where chance plays a part, a search keeps to this share of each limit, so that other seeds keep the limit too.
const TRAINING_SHARE: f64 = 0.9;
/// A search's best must also keep this share of each limit on so many further seeds, since the few training seeds alone
/// would leave too little room. The unseen seeds are among them, so those have a say in the limits but none in the goal.
const VALIDATION_SHARE: f64 = 0.96;
const VALIDATION_SEEDS: usize = 60;
/// Every candidate is also tried on up to so many of the latest runs in which one broke a limit there.
const HARD_RUNS: usize = 4;
/// On seeds that a result was not trained on, its drive may travel so many times the tuner's own limit.
const UNSEEN_TRAVEL: f64 = 1.15;

#[derive(Clone)]
pub struct MeasureObjective {
    /// How many seeds each candidate is trained on in each case.
    pub seeds: usize,
    /// The world's constants that may move.
    pub gains: Vec<Gain>,
    /// The setup before tuning, with its systems even if the baseline is tuned.
    whole: Setup,
    /// The setup that candidates run in.
    setup: Setup,
    contender: Contender,
    original: Arc<Chain>,
    aim: Aim,
    cases: Vec<TuningCase>,
    /// The scenario as it stands, if it is none of the cases. It must keep the gain margin too.
    nominal: Option<TuningCase>,
    gain_margin: Option<GainMargin>,
    /// The tuner's own limit on the drive in each case, if it keeps one. That takes runs to find, so it is found when
    /// first needed.
    drive_limits: Option<Arc<OnceLock<Vec<DriveLimit>>>>,
    /// The limits on other steps' overshoot, if the user limits the run's own. They are found when first needed too.
    step_limits: Option<Arc<OnceLock<Option<StepLimits>>>>,
    /// The runs on further seeds in which a candidate broke a limit, each as its case's index and its seed.
    hard_runs: Vec<(usize, u64)>,
    seed: u64,
    is_random: bool,
}

/// One run of a candidate.
struct CaseRun {
    summary: RunSummary,
    /// How the drive moved, if the tuner limits that.
    drive: Option<DriveRun>,
}

impl MeasureObjective {
    /// An objective whose candidates each take the place of `original`, whose systems are in `whole`. For the baseline,
    /// `original` has no systems.
    ///
    /// # Errors
    /// Fails if the goals name a measure or a constant that the world lacks, or the setup cannot start.
    pub fn new(
        whole: &Setup,
        contender: Contender,
        original: Arc<Chain>,
        goals: &TuningGoals,
        seed: u64,
    ) -> Result<Self, String> {
        let (spec, world) = (whole.spec(), whole.constants.world());
        let (aim, cases) = (goals.aim(spec), goals.cases(spec)?);
        let constants = aim.as_ref().map_or(whole.constants.clone(), |aim| world.measuring_only(aim, &whole.constants));
        let whole = &Setup { constants, ..whole.clone() };
        let setup = match contender {
            Contender::Systems => whole.clone(),
            Contender::Baseline => whole.baseline().ok_or_else(|| format!("this {} has no baseline", spec.key))?,
        };
        let nominal = Some(TuningCase::default()).filter(|_| cases.iter().all(|case| case.applied_to(&setup) != setup));
        for case in nominal.iter().chain(&cases) {
            if let Some(fault) = world.start(&case.applied_to(&setup), seed).err().into_iter().flatten().next() {
                return Err(format!("{fault}{case}"));
            }
        }
        let design = Candidate { chain: original.clone(), gains: world.gains(whole, Contender::Systems) };
        let gains: Vec<Gain> = design.all_gains().chain(world.gains(whole, Contender::Baseline)).collect();
        if let Some(gain) = gains.iter().find(|gain| goals.over.iter().any(|it| name::same(&it.name, &gain.key))) {
            return Err(format!(
                "{} is a gain that the tuner moves; lock it, or tune over another parameter",
                gain.key
            ));
        }
        let aim = aim?;
        Ok(Self {
            seeds: spec.tuning.seeds.div_ceil(cases.len()),
            gains: world.gains(whole, contender),
            whole: whole.clone(),
            setup,
            contender,
            original,
            step_limits: aim.limit(TuningGoals::OVERSHOOT).map(|_| Arc::default()),
            aim,
            cases,
            nominal,
            gain_margin: goals.gain_margin.map(GainMargin::new),
            drive_limits: goals.has_own_drive_limit().then(Arc::default),
            hard_runs: Vec::new(),
            seed,
            is_random: world.is_random(),
        })
    }

    /// The setup that a candidate runs in, for each of some cases.
    fn setups<'a>(
        &self,
        candidate: &Candidate,
        cases: impl IntoIterator<Item = &'a TuningCase>,
    ) -> Vec<(&'a TuningCase, Setup)> {
        let mut setup = self.setup.replacing(&self.original, &candidate.chain);
        candidate.set_gains(&mut setup.constants);
        cases.into_iter().map(|case| (case, case.applied_to(&setup))).collect()
    }

    /// The loops that must keep the gain margin.
    fn loops(&self, candidate: &Candidate) -> Vec<(&TuningCase, Setup)> {
        self.setups(candidate, self.nominal.iter().chain(&self.cases))
    }

    fn training_seeds(&self) -> std::ops::Range<u64> {
        self.seeds_from(SEED_GAP, self.seeds)
    }

    fn unseen_seeds(&self) -> std::ops::Range<u64> {
        self.seeds_from(2 * SEED_GAP, HELD_OUT_SEEDS)
    }

    /// So many seeds, or one if they make no difference.
    fn seeds_from(&self, offset: u64, count: usize) -> std::ops::Range<u64> {
        self.seed + offset..self.seed + offset + if self.is_random { count as u64 } else { 1 }
    }

    /// For each seed, the candidate's run in each case.
    fn runs(
        &self,
        candidate: &Candidate,
        seeds: std::ops::Range<u64>,
        progress: &Progress,
    ) -> Option<Vec<Vec<CaseRun>>> {
        let run = |setup: &Setup, seed| match self.drive_limits {
            Some(_) => Timeline::whole(setup, seed, &progress.part())
                .map(|run| CaseRun { summary: run.summary().clone(), drive: DriveRun::of(&run) }),
            None => setup.run(seed, Until::Over, progress).map(|summary| CaseRun { summary, drive: None }),
        };
        let setups = self.setups(candidate, &self.cases);
        seeds.into_par_iter().map(|seed| setups.iter().map(|(_, setup)| run(setup, seed)).collect()).collect()
    }

    /// The aim with each limit at a share of its value, if chance plays a part.
    fn aim_within(&self, share: f64) -> Aim {
        let mut aim = self.aim.clone();
        aim.limits.iter_mut().filter(|_| self.is_random).for_each(|(_, most)| *most *= share);
        aim
    }

    /// A candidate's result in each of some runs, which are given by their case's index and their seed.
    fn summaries(&self, candidate: &Candidate, runs: &[(usize, u64)], progress: &Progress) -> Option<Vec<RunSummary>> {
        let setups = if runs.is_empty() { Vec::new() } else { self.setups(candidate, &self.cases) };
        runs.par_iter().map(|&(case, seed)| setups[case].1.run(seed, Until::Over, progress)).collect()
    }

    /// The design and the baseline before tuning, as far as there are such.
    fn untuned(&self) -> Vec<Setup> {
        let systems = Some(self.whole.clone()).filter(|whole| !whole.controllers.is_empty());
        systems.into_iter().chain(self.whole.baseline()).collect()
    }

    /// How a candidate breaks the limits on other steps, if the tuner keeps such and it does. `None` if `progress` is
    /// cancelled.
    fn breach_on_other_steps(&self, candidate: &Candidate, progress: &Progress) -> Option<Option<Breach>> {
        let Some((known, asked)) = self.step_limits.as_ref().zip(self.aim.limit(TuningGoals::OVERSHOOT)) else {
            return Some(None);
        };
        if known.get().is_none() {
            let loops = |setup: &Setup| self.cases.iter().map(|case| (case, case.applied_to(setup))).collect();
            let controllers: Vec<_> = self.untuned().iter().map(loops).collect();
            _ = known.set(StepLimits::set_by(asked, &controllers, self.seed, progress)?);
        }
        known.get()?.map_or(Some(None), |it| it.breach(&self.setups(candidate, &self.cases), self.seed, progress))
    }

    /// The limit on the drive in each case, of which there are none if the tuner keeps none.
    fn drive_limits(&self, progress: &Progress) -> Option<&[DriveLimit]> {
        let Some(known) = &self.drive_limits else { return Some(&[]) };
        if known.get().is_none() {
            let controllers = self.untuned();
            let limit = |case: &TuningCase| {
                let controllers: Vec<Setup> = controllers.iter().map(|setup| case.applied_to(setup)).collect();
                DriveLimit::set_by(&controllers, self.training_seeds(), progress)
            };
            _ = known.set(self.cases.iter().map(limit).collect::<Option<_>>()?);
        }
        known.get().map(Vec::as_slice)
    }

    /// The case in which the drive uses most of its limit, with that share, if it has a limit.
    fn wildest_drive(&self, limits: &[DriveLimit], runs: &[Vec<CaseRun>]) -> Option<(&TuningCase, f64)> {
        let share = |(index, limit): (usize, &DriveLimit)| {
            (&self.cases[index], limit.share_used(runs.iter().filter_map(|of_seed| of_seed[index].drive.as_ref())))
        };
        limits.iter().enumerate().map(share).max_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// The measure's size over all the cases of one seed. A measure that grows with the target gets the geometric mean,
    /// in which a tenth off a small step counts as much as a tenth off a large one.
    fn size(&self, runs: &[CaseRun]) -> Option<f64> {
        // A run that ended early has small sums, which must not pass for good ones.
        let size = |CaseRun { summary, .. }: &CaseRun| {
            summary
                .get(self.setup.spec(), &self.aim.measure)
                .filter(|_| summary.outcome == Outcome::Whole)
                .map(f64::abs)
        };
        let sizes: Vec<f64> = runs.iter().map(size).collect::<Option<_>>()?;
        if !self.is_geometric() {
            return statistics::mean(sizes);
        }
        Some(statistics::mean(sizes.into_iter().filter(|&size| size > 0.0).map(math::ln)).map_or(0.0, math::exp))
    }

    fn is_geometric(&self) -> bool {
        self.cases.len() > 1 && self.setup.constants.world().grows_with_the_target(&self.aim.measure)
    }

    /// How badly one seed's runs do at an aim.
    fn cost(&self, aim: &Aim, runs: &[CaseRun]) -> f64 {
        let costs = runs.iter().map(|run| aim.cost(self.setup.constants.world(), &run.summary));
        let mean = statistics::mean(costs).unwrap_or(f64::INFINITY);
        self.size(runs).filter(|_| Aim::is_met(mean)).unwrap_or(mean)
    }

    fn trial(&self, runs: &[CaseRun]) -> Trial {
        let shortfall = |(case, run): (&TuningCase, &CaseRun)| {
            Some(format!("{}{case}", self.aim.shortfall(self.setup.constants.world(), &run.summary)?))
        };
        let shortfall = self.cases.iter().zip(runs).find_map(shortfall);
        Trial { fitness: -self.cost(&self.aim, runs), goal: self.size(runs).map(|size| -size), shortfall, figure: None }
    }
}

/// The tuner's own limit on the drive, as a result can break it.
fn calm_drive(limits: &[DriveLimit]) -> Limit {
    Limit::CalmDrive(if let [only] = limits { only.0 } else { None })
}

impl Objective for MeasureObjective {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        Some(self.vet(candidate, self.assess(candidate, progress)?, progress)?.fitness)
    }

    fn assess(&self, candidate: &Candidate, progress: &Progress) -> Option<Assessment> {
        let [aim, wide_aim] = [TRAINING_SHARE, VALIDATION_SHARE].map(|share| self.aim_within(share));
        let (limits, runs) = (self.drive_limits(progress)?, self.runs(candidate, self.training_seeds(), progress)?);
        let cost = statistics::mean(runs.iter().map(|of_seed| self.cost(&aim, of_seed)))?;
        let (spec, hard) = (self.setup.spec(), self.summaries(candidate, &self.hard_runs, progress)?);
        let training = runs.iter().flatten().map(|run| (&aim, &run.summary));
        let (mut broken, mut of_measures) = (Vec::new(), 0.0f64);
        for (aim, summary) in training.chain(hard.iter().map(|summary| (&wide_aim, summary))) {
            of_measures = of_measures.max(aim.excess(spec, summary));
            for limit in aim.broken_limits(spec, summary).cloned().map(Limit::Measure) {
                broken.extend((!broken.contains(&limit)).then_some(limit));
            }
        }
        let of_drive = self.wildest_drive(limits, &runs).map_or(0.0, |(_, share)| math::ln(share.max(1.0)).min(1e3));
        broken.extend((of_drive > 0.0).then(|| calm_drive(limits)));
        let sizes: Option<Vec<f64>> = runs.iter().map(|of_seed| self.size(of_seed)).collect();
        let goal = sizes.and_then(statistics::mean).filter(|_| Aim::is_sound(cost)).map(|size| -size);
        let excess = of_measures + of_drive;
        Some(Assessment { fitness: -Aim::with_excess(cost, excess), goal, broken, excess })
    }

    fn vet(&self, candidate: &Candidate, mut assessment: Assessment, progress: &Progress) -> Option<Assessment> {
        if !Aim::is_sound(-assessment.fitness) {
            return Some(assessment);
        }
        // Among loops that have no margin at all, the goal leads the way.
        let lead = assessment.goal.map_or(1.0, |goal| math::ln_1p(-goal * 1e100).min(1e3) / 1e3);
        let mut breaches = Vec::new();
        if let Some(margin) = self.gain_margin {
            for (_, setup) in self.loops(candidate) {
                breaches.extend(margin.breach(&setup, self.seed, progress)?.map(|(limit, by)| (limit, by + lead)));
            }
        }
        // A loop that lacks its margin ranks below any that has it, whatever its other steps do.
        if breaches.is_empty() {
            breaches.extend(self.breach_on_other_steps(candidate, progress)?.map(|it| (it.limit, it.excess)));
        }
        for (limit, excess) in breaches {
            assessment.fitness = -Aim::with_excess(-assessment.fitness, excess);
            assessment.excess += excess;
            assessment.broken.extend((!assessment.broken.contains(&limit)).then_some(limit));
        }
        Some(assessment)
    }

    fn stricter_for(&self, candidate: &Candidate, progress: &Progress) -> Option<Option<Box<dyn Objective>>> {
        if !self.is_random || self.aim.limits.is_empty() {
            return Some(None);
        }
        let (aim, seeds) = (self.aim_within(VALIDATION_SHARE), self.seeds_from(2 * SEED_GAP, VALIDATION_SEEDS));
        let runs: Vec<_> = seeds.flat_map(|seed| (0..self.cases.len()).map(move |case| (case, seed))).collect();
        let summaries = self.summaries(candidate, &runs, progress)?;
        let costs = summaries.iter().map(|summary| aim.cost(self.setup.constants.world(), summary));
        let worst = costs.zip(runs).filter(|(cost, _)| !Aim::is_met(*cost)).max_by(|a, b| a.0.total_cmp(&b.0));
        Some(worst.map(|(_, worst)| {
            let others = self.hard_runs.iter().copied().filter(|&run| run != worst);
            let hard_runs = std::iter::once(worst).chain(others).take(HARD_RUNS).collect();
            Box::new(Self { hard_runs, ..self.clone() }) as Box<dyn Objective>
        }))
    }

    fn confirms(&self, candidate: &Candidate, progress: &Progress) -> Option<bool> {
        let Some(margin) = self.gain_margin else { return Some(true) };
        Some(margin.audit(&self.loops(candidate), self.seed, progress)?.lapses.is_empty())
    }

    fn eased(
        &self,
        original: &Candidate,
        best: &Candidate,
        broken: &[Limit],
        progress: &Progress,
    ) -> Option<Box<dyn Objective>> {
        let mut eased = self.clone();
        if broken.iter().any(|limit| matches!(limit, Limit::GainMargin(_) | Limit::Settling(_))) {
            let margin =
                |it| Some(margins::sizes(gain_margin::least_margin(&self.loops(it), self.seed, progress)?.1)[0]);
            eased.gain_margin = self.gain_margin?.eased(margin(original)?.max(margin(best)?));
        } else if broken.iter().any(|limit| matches!(limit, Limit::OtherSteps(_))) {
            eased.step_limits = None;
        } else if matches!(broken, [Limit::CalmDrive(_)]) {
            eased.drive_limits = None;
        } else {
            return None;
        }
        Some(Box::new(eased))
    }

    fn audit(&self, candidate: &Candidate, progress: &Progress) -> Option<Audit> {
        let mut audit = match self.gain_margin {
            Some(margin) => margin.audit(&self.loops(candidate), self.seed, progress)?,
            None => Audit::default(),
        };
        audit.lapses.extend(self.breach_on_other_steps(candidate, progress)?.map(|it| (it.limit, it.how)));
        let limits = self.drive_limits(progress)?;
        let runs = if limits.is_empty() { Vec::new() } else { self.runs(candidate, self.unseen_seeds(), progress)? };
        let most = if self.is_random { UNSEEN_TRAVEL } else { 1.0 };
        if let Some((case, share)) = self.wildest_drive(limits, &runs).filter(|(_, share)| *share > most) {
            let share = number::brief(number::significant(share, 3));
            audit.lapses.push((calm_drive(limits), format!("the drive travels {share} times its limit{case}")));
        }
        Some(audit)
    }

    fn baseline(&self, beside: &Candidate) -> Option<Baseline> {
        let world = self.whole.constants.world();
        let mut setup = self.whole.baseline().filter(|_| self.contender == Contender::Systems)?;
        beside.set_gains(&mut setup.constants);
        let (contender, gains) = (Contender::Baseline, world.gains(&self.whole, Contender::Baseline));
        let objective = Box::new(Self { setup, contender, gains, original: Arc::default(), ..self.clone() });
        Some(Baseline { name: world.baseline_noun().into(), objective })
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        let runs = self.runs(candidate, self.unseen_seeds(), progress)?;
        progress.advance();
        Some(runs.iter().map(|of_seed| self.trial(of_seed)).collect())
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
        let measure = self.setup.spec().aimable_measure(&self.aim.measure).map_or("", |measure| &measure.caption);
        match self.cases.len() {
            1 => format!("{measure}{}", self.cases[0]),
            count if self.is_geometric() => format!("{measure} (geometric mean of {count} cases)"),
            count => format!("{measure} (mean of {count} cases)"),
        }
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
        match self.contender {
            Contender::Systems => (Scope::Sets, Budget::LOOP),
            Contender::Baseline => (Scope::Gains, Budget::LOOP),
        }
    }
}
