//! Tuning the numbers of a system or a project.
//!
//! A search runs no world and reads no table itself: an [`Objective`] does that.

mod calm_drive;
mod coverage;
mod crossing;
mod data;
mod evolution;
mod fit;
mod gain_margin;
mod generations;
mod limit;
mod measure;
mod other_steps;
mod parameters;
mod pins;
mod pso;
mod race;
mod remarks;
mod requirements;
mod scope;
mod showing;
mod space;
mod task;
#[cfg(test)]
mod tests;
mod verdict;
mod wins;
mod world;

pub use data::DataObjective;
pub use limit::{Assessment, Limit};
pub use measure::MeasureObjective;
pub use scope::Scope;
pub use showing::{Audit, Trial};
pub use space::{Candidate, Space, Structure, tunable_parameters};
pub use task::Task;
pub use verdict::{Judgement, Verdict, judge, judge_offer};
pub use wins::WinsObjective;
pub use world::WorldObjective;

use crate::runtime::model::name;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::Gain;
use parameters::DimensionRole;

/// What tuning aims for.
pub trait Objective: Send + Sync {
    /// How good a candidate is on the training cases; higher is better. `None` if cancelled.
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64>;

    /// The part of [`Self::fitness`] that is cheap to find, with the limits that it shows to be broken.
    fn assess(&self, candidate: &Candidate, progress: &Progress) -> Option<Assessment> {
        self.fitness(candidate, progress).map(Assessment::plain)
    }

    /// An assessment with the limits that are dear to check, which can only lower it. `None` if cancelled.
    fn vet(&self, _candidate: &Candidate, assessment: Assessment, _progress: &Progress) -> Option<Assessment> {
        Some(assessment)
    }

    /// A candidate that keeps the user's limits on the training cases is fit to be a search's best only if it keeps them on
    /// many more. If it does not, this is the objective that also checks its worst case. `None` if cancelled.
    fn stricter_for(&self, _candidate: &Candidate, _progress: &Progress) -> Option<Option<Box<dyn Objective>>> {
        Some(None)
    }

    /// Whether a candidate that vetting passed also passes the fuller checks of [`Self::audit`]. `None` if cancelled.
    fn confirms(&self, _candidate: &Candidate, _progress: &Progress) -> Option<bool> {
        Some(true)
    }

    /// The objective with easier limits, for a search whose best still breaks these, if any of them is the tuner's own.
    fn eased(&self, _original: &Candidate, _best: &Candidate, _: &[Limit], _: &Progress) -> Option<Box<dyn Objective>> {
        None
    }

    /// How a result stands by the tuner's own limits. `None` if cancelled.
    fn audit(&self, _candidate: &Candidate, _progress: &Progress) -> Option<Audit> {
        Some(Audit::default())
    }

    /// The baseline that a design is compared with, as it runs beside that design.
    fn baseline(&self, _beside: &Candidate) -> Option<Baseline> {
        None
    }

    /// How a candidate does on each of some cases that [`Self::fitness`] never sees. `None` if cancelled.
    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>>;

    /// The training cases' misses, if the fitness falls with the sum of their squares. `None` if cancelled.
    fn misses(&self, _candidate: &Candidate, _progress: &Progress) -> Option<Vec<f64>> {
        None
    }

    /// How many units of progress [`Self::held_out`] reports.
    fn held_out_work(&self) -> usize {
        0
    }

    /// A mean fitness or goal as the figure that people are shown. It is NaN for a fitness that is
    /// short of a condition.
    fn figure(&self, fitness: f64) -> f64 {
        fitness
    }

    /// The world's constants that may move along with the systems.
    fn gains(&self) -> Vec<Gain> {
        Vec::new()
    }

    /// The indices of the chain's outputs that the fitness depends on, unless that may be any of them.
    fn outputs(&self) -> Option<&[usize]> {
        None
    }

    /// Whether the candidates' controllers run, so that their gains make a difference.
    fn runs_controllers(&self) -> bool {
        true
    }

    /// The caption of the figure that people are shown.
    fn caption(&self) -> String;

    /// What follows the figure that people are shown, such as "%".
    fn unit(&self) -> &'static str {
        ""
    }

    /// What the user can try next, when a result falls short of the objective's conditions.
    fn advice(&self) -> Option<&'static str> {
        None
    }

    /// What one held-out case is called. `None` if chance plays no part, so that there is only one.
    fn case(&self) -> Option<&'static str>;

    /// What [`Self::held_out`] tries a candidate on, given its number of trials, such as "30 unseen seeds".
    fn held_out_cases(&self, trials: usize) -> Option<String> {
        self.case().map(|case| name::count(trials, &format!("unseen {case}")))
    }

    /// The figure that is to be brought to a level, if that is the aim and not to raise or lower it.
    fn level(&self) -> Option<&dyn crossing::Level> {
        None
    }

    fn structure(&self) -> Structure {
        Structure::Ignored
    }

    /// How to search.
    fn method(&self) -> SearchMethod {
        SearchMethod::Particles
    }

    /// What suits this objective when the user does not choose.
    fn defaults(&self, chain: &Chain) -> (Scope, Budget);
}

/// A world's own controller, with the same goal, limits and cases as the design that it is compared with.
pub struct Baseline {
    /// What the baseline is called in a sentence, after "the".
    pub name: String,
    pub objective: Box<dyn Objective>,
}

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchMethod {
    /// A particle swarm. It ranges widely, which suits a rough or noisy objective.
    Particles,
    /// An evolution strategy. It follows narrow valleys, which suits a smooth objective.
    Evolution,
    /// Least squares on [`Objective::misses`], which leaves sets with jumps to the particles.
    LeastSquares,
}

/// How much searching to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Candidates in each iteration.
    pub particles: usize,
    /// Rounds of the search.
    pub iterations: usize,
}

impl Budget {
    pub const PARTICLES: std::ops::RangeInclusive<usize> = 2..=1000;
    pub const ITERATIONS: std::ops::RangeInclusive<usize> = 1..=100_000;
    /// The budget for a controller in a loop. It is enough for the gains to end in much the same place from any seed.
    pub const LOOP: Self = Self { particles: 20, iterations: 120 };

    /// How many candidates a search tries in all.
    pub fn candidates(self) -> usize {
        self.particles * self.iterations
    }
}

/// How things stand after an iteration.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The best candidate so far.
    pub best: Candidate,
    /// The training figure of the original, then of the best so far after each iteration.
    pub history: Vec<f64>,
    /// The limits that kept the search from a better result. They are known once it has ended.
    pub held_back_by: Vec<Limit>,
    /// Whether the search for the baseline's gains has run to its end.
    pub is_baseline_tuned: bool,
}

impl Standing {
    /// How things stand before a search from `original`.
    pub fn at(original: Candidate) -> Self {
        Self { best: original, history: Vec::new(), held_back_by: Vec::new(), is_baseline_tuned: false }
    }
}

fn evolves(space: &Space, objective: &dyn Objective) -> bool {
    objective.method() == SearchMethod::Evolution && space.dimensions().len() <= evolution::MAX_DIMENSIONS
}

/// Announces the work of a search by evolution, so that several can share one progress. Other searches do that themselves.
fn announce(space: &Space, objective: &dyn Objective, budget: Budget, progress: &Progress) {
    progress.expect(if evolves(space, objective) { budget.candidates() } else { 0 });
}

/// Searches until the budget is spent or `progress` is cancelled, and returns the best so far. `observe` hears of each
/// iteration. The same seed gives the same outcome on any number of threads. The caller must [`announce`] the work.
fn search(
    space: &Space,
    objective: &dyn Objective,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    mut observe: impl FnMut(&Standing),
) -> Standing {
    let requirements = space.requirements();
    // Least squares finds its own weak points, between stages, since each is one more miss for its solver.
    let learns = !fits(space, objective);
    let (mut last, mut sound_bests) = (None, Vec::new());
    let standing = run_method(space, objective, budget, seed, progress, |standing| {
        if requirements.count() > 0 && last.as_ref() != Some(&standing.best) {
            let is_weak = learns && requirements.learn_from(&standing.best.chain, progress);
            sound_bests.extend((!is_weak).then(|| standing.best.clone()));
            last = Some(standing.best.clone());
        }
        observe(standing);
    });
    // A slow proof is made only of the result. Should it fail, the way back through the earlier bests takes ever longer
    // strides.
    sound_bests.pop_if(|best| *best == standing.best);
    let earlier = (1usize..).zip(sound_bests.iter().rev()).filter(|(place, _)| place.is_power_of_two());
    let mut tried = [&standing.best].into_iter().chain(earlier.map(|(_, best)| best));
    let best = tried.find(|it| requirements.hold_in(&it.chain)).unwrap_or(space.original()).clone();
    Standing { best, ..standing }
}

fn fits(space: &Space, objective: &dyn Objective) -> bool {
    objective.method() == SearchMethod::LeastSquares && space.dimensions().len() <= fit::MAX_DIMENSIONS
}

/// Searches by the method that suits the objective.
fn run_method(
    space: &Space,
    objective: &dyn Objective,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    mut observe: impl FnMut(&Standing),
) -> Standing {
    if evolves(space, objective) {
        return generations::evolve(space, objective, budget, seed, progress, observe);
    }
    if let Some(level) = objective.level() {
        return crossing::reach(space, level, budget, seed, progress, observe);
    }
    let mut standing = Standing::at(space.original().clone());
    let fitness = |position: &[f64]| objective.fitness(&space.candidate(position), progress);
    let mut note = |candidate: Candidate, fitness: f64| {
        standing.best = candidate;
        standing.history.push(objective.figure(fitness));
        observe(&standing);
    };
    let dimensions = space.dimensions();
    match objective.method() {
        SearchMethod::LeastSquares if fits(space, objective) => {
            let (misses, mut best) = (|it: &Candidate| objective.misses(it, progress), f64::NEG_INFINITY);
            let mut note_gain = |candidate: Candidate| {
                if let Some(fitness) = objective.fitness(&candidate, progress).filter(|&fitness| fitness > best) {
                    best = fitness;
                    note(candidate, fitness);
                }
            };
            let reached = fit::minimise(space, budget.iterations, progress, misses, &mut note_gain);
            if dimensions.iter().any(|dimension| dimension.role == DimensionRole::Jump) {
                pso::maximise(space, reached, budget, seed, progress, fitness, |at, _| note_gain(space.candidate(at)));
            }
        }
        _ => {
            pso::maximise(space, space.start(), budget, seed, progress, fitness, |at, it| note(space.candidate(at), it))
        }
    }
    standing
}
