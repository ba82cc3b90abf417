//! The order in which plans are tried.

use super::describe;
use super::plan::{self, Plan};
use super::trial::{Context, RIDGES, Trial};
use crate::runtime::model::name;
use crate::tools::learn::LearningMethod;
use crate::tools::learn::draft::Found;
use crate::tools::learn::rows::Tally;
use crate::tools::learn::search::first_good;
use crate::tools::learn::task::Task;

/// Growing ends once so many sizes in a row have brought nothing.
const PATIENCE: usize = 2;
/// The numbers of clusters that are tried beside short rules.
const RIVAL_CLUSTERS: [usize; 3] = [4, 8, 16];
/// A rival is worth listing if it has at most this share of the short rules' loss.
const RIVAL_SHARE: f64 = 0.9;
/// Short rules that miss by less than this need no rival.
const MIN_LOSS_FOR_RIVAL: f64 = 0.002;

struct Search<'a> {
    context: Context<'a>,
    trials: Vec<Trial>,
    report: &'a mut dyn FnMut(Found),
}

/// Tells `report` of systems of rising size. Several outputs are each learned by themselves, and give one system.
pub fn search(task: &Task<'_>, report: &mut dyn FnMut(Found)) {
    if task.examples.outputs.len() == 1 {
        return search_output(task, 0, report);
    }
    let mut whole = Found { draft: Default::default(), method: task.options.actual_method(), validation: Vec::new() };
    for (output, own) in task.examples.outputs.iter().enumerate() {
        let mut all = Vec::new();
        search_output(task, output, &mut |found| all.push(found));
        all.sort_by_key(|found| found.draft.size().total());
        let Some(chosen) = first_good(task, output, &Vec::from_iter(all.iter().map(|it| &it.validation[..]))) else {
            return;
        };
        let Found { draft, validation, .. } = all.swap_remove(chosen);
        whole.draft.append(draft, &format!("_for_{}", name::legal(&own.column.heading, "Column")));
        whole.validation.extend(validation);
    }
    report(whole);
}

/// Clusters on the inputs that short rules have found useful, if a quick search finds them clearly more accurate.
pub fn rival(task: &Task<'_>, inputs: &[usize], loss_of_short_rules: f64) -> Option<Found> {
    let context = Context::new(task, 0, LearningMethod::Clusters).hurried();
    let inputs = plan::numbers_first(task.examples, inputs);
    let plans = RIVAL_CLUSTERS.map(|size| Plan { inputs: inputs.clone(), method: LearningMethod::Clusters, size });
    let mut best: Option<Trial> = None;
    for plan in plans.into_iter().filter(|plan| loss_of_short_rules > MIN_LOSS_FOR_RIVAL && plan.is_modest(&context)) {
        let ridge = if loss_of_short_rules < 0.1 { RIDGES[0] } else { RIDGES[1] };
        let trial = Trial::run(&context, plan, &[ridge])?;
        if best.as_ref().is_some_and(|best| trial.tally.loss() > RIVAL_SHARE * best.tally.loss()) {
            break;
        }
        best = Some(trial);
    }
    found(&context, &best.filter(|best| best.tally.loss() < RIVAL_SHARE * loss_of_short_rules)?)
}

fn search_output(task: &Task<'_>, output: usize, report: &mut dyn FnMut(Found)) {
    let context = Context::new(task, output, task.options.actual_method());
    let all = plan::first_inputs(&context);
    let mut search = Search { context, trials: Vec::new(), report };
    search.grow(&all);
    if !task.examples.keeps_inputs && task.options.sets.is_empty() {
        search.drop_inputs().filter(|needed| *needed != all).inspect(|needed| search.grow(needed));
    }
}

/// The draft that a trial's training gives on all the rows.
fn found(context: &Context<'_>, trial: &Trial) -> Option<Found> {
    let rows = context.rows.with_inputs(&trial.plan.inputs);
    let draft = describe::draft(&trial.train_on_all(context, &rows)?, &trial.plan.inputs, context.output, &rows);
    Some(Found { draft, method: trial.plan.method, validation: vec![trial.tally] })
}

impl Search<'_> {
    /// Tries ever larger plans, for as long as that helps.
    fn grow(&mut self, inputs: &[usize]) {
        let (plans, progress) = (Plan::all(&self.context, inputs), self.context.task.progress);
        progress.expect(plans.len());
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

    /// Drops the least useful inputs while the error allows, and returns those that are left.
    fn drop_inputs(&mut self) -> Option<Vec<usize>> {
        let tallies: Vec<&[Tally]> = self.trials.iter().map(|trial| std::slice::from_ref(&trial.tally)).collect();
        let mut current = self.trials[first_good(self.context.task, self.context.output, &tallies)?].clone();
        let mut best = self.trials.iter().map(|trial| trial.tally.loss()).fold(f64::INFINITY, f64::min);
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
        match self.trials.iter().find(|known| known.plan == plan) {
            _ if self.context.task.progress.is_cancelled() => None,
            Some(known) => Some(known.clone()),
            None => Trial::run(&self.context, plan, ridges),
        }
    }

    /// Trains on all the context's rows as the trial did on some, and reports the result.
    fn keep(&mut self, trial: Trial) {
        if self.trials.iter().all(|known| known.plan != trial.plan) {
            found(&self.context, &trial).into_iter().for_each(&mut self.report);
            self.trials.push(trial);
        }
    }
}
