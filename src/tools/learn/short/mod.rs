//! Short rules, each of which is true by itself.
//!
//! A model grows a rule at a time on all the training rows, and again on each fold. The folds then say what each number
//! of rules is worth.

mod beam;
mod cut;
mod describe;
mod firing;
mod growth;
mod lines;
mod model;
mod prices;
mod sample;
mod series;
mod smoothing;
mod splits;
mod stages;
#[cfg(test)]
mod tests;
mod training;
mod truth;
mod words;

use super::LearningMethod;
use super::draft::Found;
use super::task::Task;
use model::{Model, Style};
use sample::Sample;
use series::{Recipe, Series};
use training::Solved;

/// Rules are tuned on at most so many rows.
const MAX_TUNING_ROWS: usize = 20_000;

/// Tells `report` of systems of rising size, first in one style and then in the other.
pub fn search(task: &Task<'_>, report: &mut dyn FnMut(Found)) {
    let outputs = Vec::from_iter(0..task.examples.outputs.len());
    let sample = Sample::new(task.examples, &task.rows.thinned(MAX_TUNING_ROWS), &outputs);
    for styles in styles(task) {
        let method = if styles.contains(&Style::Formulas) { LearningMethod::Formulas } else { LearningMethod::Words };
        for (model, validation) in best_series(task, &outputs, &styles).0 {
            let model = if task.rows.len() > series::MAX_ROWS { tuned_further(model, &sample) } else { model };
            report(Found { draft: describe::draft(task.examples, &sample, &model), method, validation });
        }
    }
}

/// The ways to give each output a style that are worth trying.
fn styles(task: &Task<'_>) -> Vec<Vec<Style>> {
    let outputs = &task.examples.outputs;
    let with = |style: &dyn Fn(usize) -> Style| {
        Vec::from_iter(
            (0..outputs.len()).map(|it| if outputs[it].class_count().is_some() { Style::Words } else { style(it) }),
        )
    };
    let loss = |output: usize, style: Style| best_series(task, &[output], &[style]).least_loss();
    let better =
        |it: usize| if loss(it, Style::Words) < loss(it, Style::Formulas) { Style::Words } else { Style::Formulas };
    let (words, formulas) = (with(&|_| Style::Words), with(&|_| Style::Formulas));
    let mut styles = match task.options.method {
        LearningMethod::Words => vec![words],
        LearningMethod::Formulas => vec![formulas],
        _ if outputs.len() == 1 => vec![formulas, words],
        _ if outputs.len() == 2 => {
            let only = |first: usize| with(&|it| if it == first { Style::Words } else { Style::Formulas });
            vec![formulas, only(0), only(1), words]
        }
        _ => vec![formulas, with(&better)],
    };
    styles.sort_unstable_by(|a, b| b.cmp(a));
    styles.dedup();
    styles
}

/// The series from the real rows or, for classes in a small table, that from smoothed rows unless it does worse.
fn best_series(task: &Task<'_>, outputs: &[usize], styles: &[Style]) -> Series {
    let plain = Recipe { outputs, styles, is_smoothed: false }.series(task);
    let is_one_decision = matches!(&task.examples.outputs[..], [only] if only.class_count().is_some());
    if !is_one_decision || task.rows.len() > smoothing::MAX_REAL_ROWS {
        return plain;
    }
    let smoothed = Recipe { outputs, styles, is_smoothed: true }.series(task);
    // A gain of less than one row is chance, and smoothing is the safer choice in a small table.
    let chance = 1.0 / task.rows.len() as f64;
    if plain.least_loss().powi(2) + chance < smoothed.least_loss().powi(2) { plain } else { smoothed }
}

/// A model that was grown on some of the rows, tuned on more of them if its rules stay true.
fn tuned_further(model: Model, sample: &Sample) -> Model {
    let tuned = Solved::new(model.clone(), sample).map(|solved| solved.tuned(2));
    tuned.filter(|it| truth::holds(&it.model, &it.firing)).map_or(model, |tuned| tuned.model)
}
