//! The order in which plans are tried, and the choice among them.

use std::collections::BTreeMap;

use super::examples::{Examples, Output};
use super::model::{Tally, strongest};
use super::plan::{self, Plan};
use super::rows::{Rows, Target, on_line};
use super::trial::{Context, RIDGES, Trial};
use super::written::Written;
use super::{Candidate, LearningMethod, Options, Outcome, system};
use crate::tools::progress::Progress;

/// Growing ends once so many sizes in a row have brought nothing.
const PATIENCE: usize = 2;

struct Search<'a> {
    context: Context<'a>,
    /// The held-back rows, which are kept out of the context so that no training or choice can see them.
    held_back: Rows,
    /// Each trial so far, with the system that it led to.
    found: Vec<(Trial, Candidate)>,
    observe: &'a mut dyn FnMut(&Outcome),
}

/// Learns until there is nothing more to try or `progress` is cancelled. `observe` hears of each new
/// candidate. The same seed gives the same outcome on any number of threads.
///
/// The options must have passed [`plan::check`]. It gives `None` if it is cancelled before the first candidate.
pub fn learn(
    examples: &Examples,
    options: &Options,
    progress: &Progress,
    mut observe: impl FnMut(&Outcome),
) -> Option<Outcome> {
    let (rows, held_back) = examples.rows.shuffled(options.seed).split();
    let context = Context { examples, options, folds: rows.folds(), rows, progress };
    let mut search = Search { context, held_back, found: Vec::new(), observe: &mut observe };
    let all = Vec::from_iter(0..examples.inputs.len());
    search.grow(&all);
    if !examples.keeps_inputs && options.sets.is_none() {
        let needed = search.drop_inputs()?;
        if needed != all {
            search.grow(&needed);
        }
    }
    search.outcome()
}

impl Search<'_> {
    /// Tries ever larger plans of each method, for as long as that helps.
    fn grow(&mut self, inputs: &[usize]) {
        let Context { examples, options, progress, .. } = self.context;
        let by_method = |method: LearningMethod| Plan::all(examples, options, method, inputs);
        let series: Vec<Vec<Plan>> = plan::methods(options).into_iter().map(by_method).collect();
        progress.expect(series.iter().map(Vec::len).sum());
        for plans in series {
            let (mut ridges, mut best, mut failures) = (&RIDGES[..], f64::INFINITY, 0);
            for plan in plans {
                if let Some(trial) = (failures < PATIENCE).then(|| self.trial(plan, ridges)).flatten() {
                    let is_gain = self.context.allowance(trial.tally.loss()) < best;
                    (best, failures) = (best.min(trial.tally.loss()), if is_gain { 0 } else { failures + 1 });
                    // More rules mostly need as much ridge as fewer did. Only a large table cannot try them all.
                    if !self.context.is_small() {
                        let weakest = RIDGES.partition_point(|&ridge| ridge < trial.ridge).min(RIDGES.len() - 2);
                        ridges = &RIDGES[weakest..][..2];
                    }
                    self.keep(trial);
                }
                progress.advance();
            }
        }
    }

    /// Drops the least useful inputs while the error allows, and returns those that are left.
    fn drop_inputs(&mut self) -> Option<Vec<usize>> {
        let mut current = self.found[self.simplest(0..self.found.len())?].0.clone();
        let mut best = self.found.iter().map(|(trial, _)| trial.tally.loss()).fold(f64::INFINITY, f64::min);
        while current.plan.inputs.len() > 1 {
            let losses = current.losses_without_each_input(&self.context);
            let mut order = Vec::from_iter(0..losses.len());
            order.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
            let idle = losses.iter().filter(|&&loss| loss <= self.context.allowance(current.tally.loss())).count();
            // An input that counts for this much could not be made up for by the others.
            let is_needed = losses[order[0]] > 2.0 * self.context.allowance(best);
            let mut counts = vec![idle.clamp(1, losses.len() - 1), 1];
            counts.dedup();
            let without = |count: usize| {
                let kept = (0..losses.len()).filter(|input| !order[..count].contains(input));
                let plan = Plan { inputs: kept.map(|input| current.plan.inputs[input]).collect(), ..current.plan };
                self.trial(plan, &[current.ridge])
                    .filter(|it| it.tally.loss() <= self.context.allowance_for_simplifying(best))
            };
            let Some(next) = counts.into_iter().filter(|_| !is_needed).find_map(without) else { break };
            (best, current) = (best.min(next.tally.loss()), next);
        }
        self.keep(current.clone());
        Some(current.plan.inputs)
    }

    fn trial(&self, plan: Plan, ridges: &[f64]) -> Option<Trial> {
        match self.found.iter().find(|(known, _)| known.plan == plan) {
            _ if self.context.progress.is_cancelled() => None,
            Some((known, _)) => Some(known.clone()),
            None => Trial::run(&self.context, plan, ridges),
        }
    }

    /// Trains on all the context's rows as the trial did on some, and adds the system to the candidates.
    fn keep(&mut self, trial: Trial) {
        if self.found.iter().any(|(known, _)| known.plan == trial.plan) {
            return;
        }
        let rows = self.context.rows.with_inputs(&trial.plan.inputs);
        let Some(model) = trial.train_on_all(&self.context, &rows) else { return };
        let Context { examples, rows, .. } = &self.context;
        let (system, inputs) = system::build(examples, &trial.plan.inputs, &model, rows);
        let written = Written::new(examples, &inputs, &system);
        let candidate = Candidate {
            system: written.with_support().into(),
            method: trial.plan.method,
            training: written.figure(rows),
            validation: self.figure(trial.tally),
            held_back: written.figure(&self.held_back),
        };
        self.found.push((trial, candidate));
        if let Some(outcome) = self.outcome() {
            (self.observe)(&outcome);
        }
    }

    /// The smallest candidate in `among` that is about as good as the best there.
    fn simplest(&self, among: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let loss = |index: usize| self.found[index].0.tally.loss();
        let allowed = self.context.allowance(among.clone().map(loss).reduce(f64::min)?);
        let size = |index: usize| (self.found[index].1.system.rules.len(), self.found[index].1.system.inputs.len());
        among.filter(|&it| loss(it) <= allowed).min_by(|&a, &b| size(a).cmp(&size(b)).then(loss(a).total_cmp(&loss(b))))
    }

    /// The outcome so far, with one candidate for each number of rules.
    fn outcome(&self) -> Option<Outcome> {
        let (all, rules) = (0..self.found.len(), |index: usize| self.found[index].1.system.rules.len());
        let chosen = self.simplest(all.clone())?;
        let of_size = |index| Some((rules(index), self.simplest(all.clone().filter(|&it| rules(it) == rules(index)))?));
        let listed: BTreeMap<usize, usize> = all.clone().filter_map(of_size).chain([(rules(chosen), chosen)]).collect();
        let baseline = baseline(&self.context.rows, &self.held_back);
        Some(Outcome {
            candidates: listed.values().map(|&index| self.found[index].1.clone()).collect(),
            chosen: listed.range(..rules(chosen)).count(),
            measure: self.context.examples.measure(),
            baseline: self.figure(baseline),
            held_back_rows: baseline.rows,
        })
    }

    fn figure(&self, tally: Tally) -> f64 {
        match self.context.examples.output {
            Output::Number { deviation, .. } => tally.loss() * deviation,
            Output::Classes(_) => tally.right as f64 / tally.rows as f64,
        }
    }
}

/// How a linear fit, or naming the commonest class, does on the held-back rows.
fn baseline(training: &Rows, held_back: &Rows) -> Tally {
    let (line, mut counts) = (training.linear_fit(), vec![0.0; crate::tools::data::MAX_CLASSES]);
    training.iter().filter_map(|(_, target)| target.class()).for_each(|class| counts[class] += 1.0);
    let commonest = strongest(&counts).map(Target::Class);
    let tally = |(row, target): (&[f64], Target)| Tally {
        rows: 1,
        squares: (target.value() - on_line(&line, row)).powi(2),
        right: usize::from(Some(target) == commonest),
    };
    held_back.iter().map(tally).sum()
}
