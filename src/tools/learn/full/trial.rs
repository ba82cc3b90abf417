//! Tries one plan by cross-validation, and so settles how it is to be trained.

use rayon::prelude::*;

use super::model::Model;
use super::plan::Plan;
use super::simplify::simplified;
use super::training::Trainer;
use crate::tools::learn::LearningMethod;
use crate::tools::learn::rows::{Fold, Rows, Tally};
use crate::tools::learn::task::Task;
use crate::tools::progress::Progress;

/// The ridges to try, from weak to strong.
pub const RIDGES: [f64; 3] = [1e-6, 1e-3, 0.1];
/// A stronger ridge is safer on rows unlike those seen, so it is taken at up to so many times the loss.
const RIDGE_ALLOWANCE: f64 = 1.03;
/// A ridge is given up if after so many steps it has more than so many times the loss of another.
const RACE_STEPS: usize = 1;
const RACE_ALLOWANCE: f64 = 1.5;
/// How different two sets may be and still be merged, from bold to careful.
const TOLERANCES: [f64; 3] = [0.6, 0.4, 0.2];
const MAX_STEPS: usize = 60;
/// The multiplications that training one model may take. A large model gets fewer steps.
const WORK: usize = 8_000_000_000;
/// A hurried trial gets this part of that work, and has at most so many numbers.
const HURRIED_PART: usize = 60;
const MAX_HURRIED_UNKNOWNS: usize = 220;
/// The sets are tuned on at most so many rows. The conclusions are then solved for on all.
const MAX_TUNING_ROWS: usize = 4000;
/// In a small table, so many sets of clusters are tried for so many steps.
const STARTS: u64 = 4;
const STEPS_FOR_A_START: usize = 15;
/// The loss above which starts do not compete, since the best then mostly follows the noise.
const MAX_LOSS_FOR_STARTS: f64 = 0.05;

/// What all trials for one output share.
pub struct Context<'a> {
    pub task: &'a Task<'a>,
    pub output: usize,
    pub method: LearningMethod,
    /// The task's rows, with the targets of this output alone.
    pub rows: Rows,
    /// Whether the trials are only a quick look beside another search.
    is_hurried: bool,
}

/// A plan with the training that suits it best.
#[derive(Clone)]
pub struct Trial {
    pub plan: Plan,
    pub ridge: f64,
    steps: usize,
    tolerance: f64,
    /// The model that each fold's training rows gave.
    models: Vec<Model>,
    /// How the folds' models did on their validation rows.
    pub tally: Tally,
}

impl<'a> Context<'a> {
    pub fn new(task: &'a Task<'a>, output: usize, method: LearningMethod) -> Self {
        Self { task, output, method, rows: task.rows.with_output(output), is_hurried: false }
    }

    pub fn hurried(self) -> Self {
        Self { is_hurried: true, ..self }
    }

    /// Whether there are few enough rows to afford a wider search.
    pub fn is_small(&self) -> bool {
        self.task.folds.len() > 1 && !self.is_hurried
    }

    pub fn max_unknowns(&self) -> usize {
        if self.is_hurried { MAX_HURRIED_UNKNOWNS } else { usize::MAX }
    }

    pub fn class_count(&self) -> Option<usize> {
        self.task.examples.outputs[self.output].class_count()
    }

    /// The worst loss that is still about as good as `best`.
    pub fn allowance(&self, best: f64) -> f64 {
        self.task.allowance(self.output, best)
    }

    /// The most steps that a model may be trained for.
    fn max_steps(&self, model: &Model, rows: &Rows) -> usize {
        let lines = if model.has_lines() { model.rules.len() * (rows.numbers() + 1) } else { 0 };
        let unknowns = lines + model.sets.len() * model.family.unknowns();
        let work = if self.is_hurried { WORK / HURRIED_PART } else { WORK };
        (work / ((rows.len() + unknowns) * unknowns * unknowns).max(1)).min(MAX_STEPS)
    }

    /// The worst loss that merging sets or dropping an input may lead to. Few rows lie near the borders
    /// of classes, so there a loss that looks small costs more on new rows.
    pub fn allowance_for_simplifying(&self, best: f64) -> f64 {
        if self.class_count().is_some() { best + 0.001 } else { self.allowance(best) }
    }

    /// The model that training starts from. Where clusters begin decides which minimum they reach, so
    /// if time allows, those of a few random thirds of the rows compete with those of all.
    fn start(&self, plan: &Plan, rows: &Rows, ridge: f64) -> Model {
        let start = |rows: &Rows| plan.start(self, rows);
        let first = start(rows);
        if plan.method != LearningMethod::Clusters || !first.has_lines() || !self.is_small() {
            return first;
        }
        let (steps, trainer) = (STEPS_FOR_A_START.min(self.max_steps(&first, rows)), Trainer::new(rows, ridge));
        let tried = |seed: u64| {
            let start = if seed == 0 { first.clone() } else { start(&rows.shuffled(seed).thinned(rows.len() / 3)) };
            Some((trainer.train(start.clone(), steps, self.task.progress)?.tally(rows).loss(), start))
        };
        let all: Vec<(f64, Model)> = (0..STARTS).into_par_iter().filter_map(tried).collect();
        let best = all.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(loss, _)| *loss < MAX_LOSS_FOR_STARTS).map_or(first, |(_, start)| start)
    }

    fn folds_of(&self, plan: &Plan) -> Vec<Fold> {
        let own = |rows: &Rows| rows.with_inputs(&plan.inputs).with_output(self.output);
        self.task
            .folds
            .iter()
            .map(|fold| Fold { training: own(&fold.training), validation: own(&fold.validation) })
            .collect()
    }
}

impl Trial {
    /// Tries a plan, choosing among `ridges`, the number of steps and how far to simplify. `None` if the work is
    /// cancelled.
    pub fn run(context: &Context<'_>, plan: Plan, ridges: &[f64]) -> Option<Self> {
        let folds = context.folds_of(&plan);
        let starts: Vec<Model> = folds.par_iter().map(|fold| context.start(&plan, &fold.training, ridges[0])).collect();
        let ridges = promising(&starts[0], &folds[0], ridges, context.task.progress);
        let most = context.max_steps(&starts[0], &folds[0].training);
        let with_ridge = |&ridge: &f64| {
            let train = |(fold, start): (&Fold, &Model)| {
                let history = Trainer::new(&fold.training, ridge).history(start.clone(), most, context.task.progress);
                history.into_iter().map(|model| (model.tally(&fold.validation), model)).collect::<Vec<_>>()
            };
            let histories: Vec<Vec<(Tally, Model)>> = folds.par_iter().zip(&starts).map(train).collect();
            let after = |steps: usize| histories.iter().map(move |history| history.get(steps).or(history.last()));
            let tally = |steps: usize| after(steps).map(|reached| Some(reached?.0)).sum::<Option<Tally>>();
            let tallies = (0..=most).filter_map(|steps| Some((steps, tally(steps)?)));
            let (steps, tally) = tallies.min_by(|a, b| a.1.squares.total_cmp(&b.1.squares))?;
            let models = after(steps).flatten().map(|(_, model)| model.clone()).collect();
            Some(Self { plan: plan.clone(), ridge, steps, tolerance: 0.0, models, tally })
        };
        let trials: Vec<Self> = ridges.par_iter().filter_map(with_ridge).collect();
        let least = trials.iter().map(|trial| trial.tally.loss()).reduce(f64::min)?;
        let best = trials.into_iter().rfind(|trial| trial.tally.loss() <= least * RIDGE_ALLOWANCE)?;
        let tolerances =
            if plan.method == LearningMethod::Clusters && !context.is_hurried { &TOLERANCES[..] } else { &[] };
        let is_as_good = |simpler: &Self| simpler.tally.loss() <= context.allowance_for_simplifying(best.tally.loss());
        let simpler =
            tolerances.iter().filter_map(|&it| best.simplified(&folds, it, context.task.progress)).find(is_as_good);
        (!context.task.progress.is_cancelled()).then(|| simpler.unwrap_or(best))
    }

    fn simplified(&self, folds: &[Fold], tolerance: f64, progress: &Progress) -> Option<Self> {
        let mut trial = Self { tolerance, ..self.clone() };
        let simplify = |(fold, model): (&Fold, &Model)| trial.simplify(model.clone(), &fold.training, progress);
        trial.models = folds.par_iter().zip(&self.models).map(simplify).collect::<Option<_>>()?;
        trial.tally = folds.iter().zip(&trial.models).map(|(fold, model)| model.tally(&fold.validation)).sum();
        Some(trial)
    }

    /// Simplifies a model, and tunes merged sets a little more to make up for the merging.
    fn simplify(&self, model: Model, rows: &Rows, progress: &Progress) -> Option<Model> {
        let steps = if self.tolerance > 0.0 { self.steps.div_ceil(3) } else { 0 };
        Trainer::new(rows, self.ridge).train(simplified(model, rows, self.tolerance), steps, progress)
    }

    /// For each of the plan's inputs, the validation loss when that input is scrambled.
    pub fn losses_without_each_input(&self, context: &Context<'_>) -> Vec<f64> {
        let folds = context.folds_of(&self.plan);
        let without = |input: usize| {
            let tallies =
                folds.iter().zip(&self.models).map(|(fold, model)| model.tally(&fold.validation.scrambled(input)));
            tallies.sum::<Tally>().loss()
        };
        (0..self.plan.inputs.len()).into_par_iter().map(without).collect()
    }

    /// The model that this training gives on `rows`, which are the context's with only the plan's inputs.
    ///
    /// Training anew may end in another minimum, where the same merging of sets ruins the fit. So the
    /// folds' models, which validation vouches for, are tuned further on all rows, and the best fit is taken.
    pub fn train_on_all(&self, context: &Context<'_>, rows: &Rows) -> Option<Model> {
        let (progress, method) = (context.task.progress, self.plan.method);
        let some = if method == LearningMethod::Rules { rows.clone() } else { rows.thinned(MAX_TUNING_ROWS) };
        let trainer = Trainer::new(&some, self.ridge);
        let anew = || {
            let tuned = trainer.train(context.start(&self.plan, &some, self.ridge), self.steps, progress)?;
            self.simplify(tuned, &some, progress)
        };
        let refit = |model: &Model| trainer.train(model.clone(), self.steps.div_ceil(3), progress);
        let (anew, refitted): (_, Vec<Model>) =
            rayon::join(anew, || self.models.par_iter().filter_map(refit).collect());
        let tallied = anew.into_iter().chain(refitted).map(|model| (model.tally(&some).squares, model));
        let (_, model) = tallied.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let model =
            if some.len() < rows.len() { Trainer::new(rows, self.ridge).train(model, 0, progress)? } else { model };
        (!progress.is_cancelled()).then_some(model)
    }
}

/// The ridges that are not far behind after the first steps on one fold.
fn promising(start: &Model, fold: &Fold, ridges: &[f64], progress: &Progress) -> Vec<f64> {
    if !start.has_lines() || ridges.len() == 1 {
        return ridges[..1].to_vec();
    }
    let loss = |&ridge: &f64| {
        let model = Trainer::new(&fold.training, ridge).train(start.clone(), RACE_STEPS, progress);
        model.map_or(f64::INFINITY, |model| model.tally(&fold.validation).loss())
    };
    let losses: Vec<f64> = ridges.par_iter().map(loss).collect();
    let allowed = RACE_ALLOWANCE * losses.iter().copied().fold(f64::INFINITY, f64::min);
    ridges.iter().zip(losses).filter(|(_, loss)| *loss <= allowed).map(|(&ridge, _)| ridge).collect()
}
