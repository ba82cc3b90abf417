//! Models of rising size, and what each size is worth by cross-validation.

use rayon::prelude::*;

use super::firing::Firing;
use super::growth::Grower;
use super::model::{Limits, Model, Style};
use super::sample::Sample;
use super::stages::Stages;
use super::{smoothing, truth};
use crate::tools::learn::Options;
use crate::tools::learn::rows::{Fold, Rows, Tally};
use crate::tools::learn::task::Task;

/// Rules are grown on at most so many rows.
pub const MAX_ROWS: usize = 3000;
/// Unless the user says otherwise, an input has at most so many sets. One that is alone has [`Options::SHORT_SETS`].
const MAX_SETS: usize = 5;
/// Which size looks best in a small table depends on the split, so it is split anew until so many rows have been
/// validated on, up to so many times.
const ROWS_IN_ALL_SPLITS: usize = 700;
const MAX_SPLITS: usize = 3;
/// The folds vouch for a size and not for one model. A model is dropped if its loss on its own rows is so many times
/// that of its size in validation.
const MAX_TRAINING_RATIO: f64 = 1.25;

/// How models are grown.
pub struct Recipe<'a> {
    /// The indices of the examples' outputs that the models give.
    pub outputs: &'a [usize],
    /// The style of each of those outputs.
    pub styles: &'a [Style],
    /// Whether rows are drawn around the real ones to grow on.
    pub is_smoothed: bool,
}

/// Models of rising size, each with how its size did in validation on each output.
pub struct Series(pub Vec<(Model, Vec<Tally>)>);

impl Series {
    /// The least loss in validation on the first output.
    pub fn least_loss(&self) -> f64 {
        self.0.iter().map(|(_, tallies)| tallies[0].loss()).fold(f64::INFINITY, f64::min)
    }
}

impl Recipe<'_> {
    /// The models for a task. There are none if it is cancelled.
    pub fn series(&self, task: &Task<'_>) -> Series {
        let (limits, progress) = (limits(task), task.progress);
        let sample = |rows: &Rows| Sample::new(task.examples, rows, self.outputs);
        let to_grow_on = |rows: &Rows| {
            let own = if self.is_smoothed { sample(&smoothing::smoothed(rows)) } else { sample(rows) };
            Sample { real_share: rows.len() as f64 / own.len as f64, ..own }
        };
        let splits = (ROWS_IN_ALL_SPLITS / task.rows.len()).clamp(1, MAX_SPLITS) as u64;
        let further: Vec<Fold> = (1..splits).flat_map(|seed| task.rows.shuffled(seed).folds()).collect();
        let folds: Vec<&Fold> = task.folds.iter().chain(&further).collect();

        let rows = task.rows.thinned(MAX_ROWS);
        let (real, whole) = (sample(&rows), to_grow_on(&rows));
        let grower = Grower::new(&whole, self.styles, &limits);
        progress.expect(folds.len());
        let of_fold = |fold: &&Fold| {
            let own = Grower::new(&to_grow_on(&fold.training), self.styles, &limits).grow(progress);
            progress.advance();
            // Growth is greedy, so the folds' models are further starts that may do better on all the rows.
            (grower.adopted(&own), (own, sample(&fold.validation)))
        };
        let (own, (adopted, folds)): (_, (Vec<Stages>, Vec<_>)) =
            rayon::join(|| grower.grow(progress), || folds.par_iter().with_max_len(1).map(of_fold).unzip());
        let mut stages = adopted.into_iter().fold(own, Stages::merged);
        stages.retain(|model| !progress.is_cancelled() && truth::holds(model, &Firing::new(model, &real)));

        let mut series = Vec::new();
        for (rules, model) in stages.worthwhile() {
            let (training, validation) = (self.tallies(model, &real), self.validate(rules, &folds));
            let is_as_good = |(own, usual): (&Tally, &Tally)| own.loss() <= MAX_TRAINING_RATIO * usual.loss() + 1e-4;
            if series.is_empty() || training.iter().zip(&validation).all(is_as_good) {
                series.push((model.clone(), validation));
            }
        }
        Series(series)
    }

    /// How the folds' models of at most so many rules do on their validation rows.
    fn validate(&self, rules: usize, folds: &[(Stages, Sample)]) -> Vec<Tally> {
        let none = Model::empty(self.styles);
        let of_fold = |(stages, sample): &(Stages, Sample)| self.tallies(stages.within(rules).unwrap_or(&none), sample);
        let folds: Vec<Vec<Tally>> = folds.iter().map(of_fold).collect();
        (0..self.outputs.len()).map(|output| folds.iter().map(|tallies| tallies[output]).sum()).collect()
    }

    fn tallies(&self, model: &Model, sample: &Sample) -> Vec<Tally> {
        let firing = Firing::new(model, sample);
        (0..self.outputs.len()).map(|output| firing.tally(model, output)).collect()
    }
}

fn limits(task: &Task<'_>) -> Limits {
    let (examples, options) = (task.examples, task.options);
    let usual = if examples.number_inputs().count() == 1 { Options::SHORT_SETS } else { MAX_SETS };
    Limits {
        rules: options
            .max_rules
            .map_or_else(|| Options::usual_short_rules(examples), |most| most.min(Options::SHORT_RULES)),
        conditions: options.max_conditions.unwrap_or(Options::USUAL_CONDITIONS),
        sets: (0..examples.inputs.len()).map(|input| options.sets_of(examples, input).unwrap_or(usual)).collect(),
    }
}
