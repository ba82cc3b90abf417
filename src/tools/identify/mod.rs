//! A plant from a log: a model of low order with dead time, fitted to a logged input and output.
//!
//! The model is simulated from the input alone, and compared with the output. [`scan`] finds rough time constants and
//! dead times, [`search`] refines them for each kind of model and keeps the simplest that is about as good as the best,
//! and [`doubts`] says what the log leaves open.

mod columns;
mod doubts;
mod dynamics;
mod model;
mod projection;
mod residuals;
mod row_order;
mod scan;
mod search;
mod series;

use std::collections::BTreeSet;

pub use columns::LogColumns;
pub use doubts::{Doubt, DoubtKind};
pub use model::{Model, ModelKind};
pub use search::Uncertainty;
pub use series::{Series, Signal};

use self::projection::Beginning;
use self::search::Found;
use crate::runtime::model::{Range, number};
use crate::tools::data::{Log, Problem};
use crate::tools::numerics::least_squares::sum_of_squares;
use crate::tools::progress::Progress;

/// A model, and how it fits its log. All times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The model of how the output follows the input.
    pub model: Model,
    /// The output at the operating point, so that output = `rest_output` + G·(input − `rest_input`).
    pub rest_output: f64,
    /// The input that holds the output at `rest_output`. For an integrator it is the input that balances it.
    pub rest_input: f64,
    /// The root mean square of what the simulated output misses the logged one by.
    pub rms: f64,
    /// The standard deviation of the output's noise from row to row.
    pub noise: f64,
    /// How well the log determines the model.
    pub uncertainty: Uncertainty,
    /// What the log leaves open, the gravest first.
    pub doubts: Vec<Doubt>,
    /// The rows that were fitted, with the columns' names, units and ranges, and the usual time between rows.
    pub series: Series,
    /// The model's output at each of the series' times.
    pub simulated: Vec<f64>,
}

impl Fit {
    /// Fits a model of one `kind` to a log, or chooses the kind too.
    ///
    /// # Errors
    /// Fails if a column cannot be used, there are too few rows, the input or the output does not move, or `progress`
    /// is cancelled.
    pub fn of(log: &Log, columns: LogColumns, kind: Option<ModelKind>, progress: &Progress) -> Result<Self, Problem> {
        let fitted = fit_series(Series::of(log, columns)?, kind, progress);
        let (series, found) = fitted.ok_or_else(|| Problem::whole("the fit was cancelled"))?;
        if !found.is_input_felt() && series.is_input_only_noise() {
            return Err(series.input.stillness("only jitters about", &series.output));
        }
        let swapped = || search::best(&Series::of(log, columns.swapped()).ok()?, None, &progress.part());
        let doubts = doubts::of(&series, &found, swapped);
        let (rest_input, rest_output) = found.operating_point(&series);
        Ok(Self {
            model: found.model(),
            rest_output: series.output.rounded(rest_output),
            rest_input: series.input.rounded(rest_input),
            rms: found.solution.mean_square().sqrt(),
            noise: residuals::noise(&found.solution.misses),
            uncertainty: found.uncertainty,
            doubts,
            simulated: series.outputs.iter().zip(&found.solution.misses).map(|(logged, miss)| logged + miss).collect(),
            series,
        })
    }

    /// The model as a transfer function in text, such as `2.5 exp(-8 s) / (60 s + 1)`.
    pub fn plant(&self) -> String {
        self.model.transfer_function()
    }

    /// Whether some doubt is so grave that the model is of no use.
    pub fn is_meaningless(&self) -> bool {
        self.doubts.iter().any(|doubt| doubt.kind.is_grave())
    }

    /// The model in words, with units.
    pub fn in_words(&self) -> String {
        self.model.in_words(&self.series.input.unit, &self.series.output.unit)
    }

    /// The logged output, the model's output and the input against time, with no more points than a drawing can show.
    pub fn curves(&self) -> [Vec<[f64; 2]>; 3] {
        let timed =
            |values: &[f64]| self.series.times.iter().zip(values).map(|(&time, &value)| [time, value]).collect();
        [timed(&self.series.outputs), timed(&self.simulated), self.series.input_outline()].map(thinned)
    }

    /// Limits for a controller's drive: the whole of a percentage, or else what the log's input covered. An integrator
    /// gets room on both sides of its balance.
    pub fn proposed_drive(&self) -> Range {
        let (input, rest) = (&self.series.input, self.rest_input);
        let covered = Range::new(input.range.min.min(rest), input.range.max.max(rest));
        let has_room = |range: Range| (rest - range.min).min(range.max - rest) > 0.1 * covered.span();
        let percent = Range::new(0.0, 100.0);
        let is_percent = input.unit == "%" && percent.contains(covered.min) && percent.contains(covered.max);
        let range = if is_percent { percent } else { covered };
        let reach = (covered.max - rest).max(rest - covered.min);
        let is_one_sided = self.model.kind.integrates() && !has_room(range);
        let range = if is_one_sided { Range::new(rest - reach, rest + reach) } else { range };
        Range::new(input.rounded(range.min), input.rounded(range.max))
    }

    /// A round setpoint that the log's input could reach with room to spare.
    pub fn proposed_setpoint(&self) -> f64 {
        let furthest = |range: Range, from: f64| if from < range.middle() { range.max } else { range.min } - from;
        let change = match self.model.kind.integrates() {
            true => furthest(self.series.output.range, self.rest_output),
            false => self.model.gain * furthest(self.series.input.range, self.rest_input),
        };
        let step = number::round_step(change.abs().max(1e-6 * self.series.output.range.span()) / 20.0);
        number::round_to(self.rest_output + 0.6 * change, step)
    }
}

/// The best model, and the rows that it is fitted to. If a log begins among moves of the input, its first outputs
/// answer moves that it does not show, and the model may be better without them.
fn fit_series(series: Series, kind: Option<ModelKind>, progress: &Progress) -> Option<(Series, Found)> {
    let found = search::best(&series, kind, progress)?;
    let (lags, delay) = (found.guess.dynamics.time_constants(), found.guess.delay);
    // What was taken for a second time constant may be dead time too.
    let unseen = 1.2 * (delay + lags.get(1).unwrap_or(&0.0));
    let misses = &found.solution.misses;
    let early = series.times.partition_point(|&time| time < unseen).min(misses.len() / 3);
    let is_worse = sum_of_squares(&misses[..early]) > 1.5 * early as f64 * found.solution.mean_square();
    let may_be_driven = found.beginning != Beginning::AtRest && series.is_busy();
    // The rows before a single step are what shows the gain.
    let keeps_baseline = series.moves.len() > 1 || series.times[early] < series.first_move();
    if early < 3 || !keeps_baseline || !(is_worse || may_be_driven) {
        return Some((series, found));
    }
    let mut later = series.without_first(early);
    let without = search::best(&later, kind, progress)?;
    if without.solution.mean_square() > 0.9 * found.solution.mean_square() {
        return Some((series, found));
    }
    let (first, input) = (model::seconds(later.times[0]), &series.input.name);
    later.notes.push(Problem::whole(format!("the first {first} depend on {input} before the log, and are left out")));
    Some((later, without))
}

/// The ends of a curve, and the lowest and the highest point of each stretch of it.
fn thinned(points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    const STRETCHES: usize = 1000;
    let (size, height) =
        (points.len().div_ceil(STRETCHES), |a: &usize, b: &usize| points[*a][1].total_cmp(&points[*b][1]));
    let stretches = (0..points.len()).step_by(size).map(|first| first..(first + size).min(points.len()));
    let extremes = stretches.flat_map(|it| [it.clone().min_by(height), it.max_by(height)]).flatten();
    BTreeSet::from_iter(extremes.chain([0, points.len() - 1])).into_iter().map(|at| points[at]).collect()
}
