//! What a log leaves open about its model.

use super::model::seconds;
use super::projection::Beginning;
use super::search::{Found, SLOW_LAG};
use super::{ModelKind, Series, residuals};
use crate::runtime::model::{Range, number};

/// The uncertainties, as shares, above which the gain and the time constants are in doubt.
const MAX_GAIN_UNCERTAINTY: f64 = 0.1;
const MAX_LAG_UNCERTAINTY: f64 = 0.25;
/// The share of the output's standard deviation that a model may miss by, apart from noise.
const MAX_MISFIT: f64 = 0.15;
/// Misses of more than so many times the noise from row to row have another cause.
const MAX_MISS_BY_NOISE: f64 = 5.0;

/// One reason not to trust a fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// What the doubt is about.
    pub kind: DoubtKind,
    /// The doubt and what to do about it, as a sentence with no capital and no full stop.
    pub message: String,
}

/// What a [`Doubt`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The output explains the input better than the input does the output.
    Swapped,
    /// The output does not follow the input.
    Unexplained,
    /// The model misses by much more than the noise.
    PoorFit,
    /// The log ends before it shows where the output settles.
    TooShort,
    /// The noise leaves the gain or the time constants open.
    TooNoisy,
    /// The rows are too far apart to show the time constant.
    TooCoarse,
    /// The input's only step is at the first row.
    StepAtStart,
    /// The dead time is poorly determined.
    DeadTime,
}

impl DoubtKind {
    /// Whether the doubt means that the model is of no use at all.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Swapped | Self::Unexplained)
    }
}

/// The doubts about a fit, the gravest first. `swapped` fits the log with its input and output the other way round.
pub(super) fn of(series: &Series, found: &Found, swapped: impl FnOnce() -> Option<Found>) -> Vec<Doubt> {
    let (input, output) = (&series.input.name, &series.output.name);
    let doubt = |kind: DoubtKind, message: String| Doubt { kind, message };
    let (misfit, is_instant) = (misfit(series, found), is_too_coarse(series, found));
    let is_better = |other: Found| other.is_input_felt() && other.unexplained() < 0.5 * found.unexplained();
    if (misfit > MAX_MISFIT || is_instant || !found.is_input_felt()) && swapped().is_some_and(is_better) {
        let message = format!(
            "{input} seems to follow {output}, so the columns are probably swapped; the input is what drives the plant"
        );
        return vec![doubt(DoubtKind::Swapped, message)];
    }
    // The input explains no more than chance would, or under half of an output that is not just noise.
    if !found.is_input_felt() || (misfit > MAX_MISFIT && found.unexplained() > 0.5) {
        let message = format!(
            "{input} does not explain {output}, so the model means nothing; check the columns, or log a larger step"
        );
        return vec![doubt(DoubtKind::Unexplained, message)];
    }
    let poor_fit = (misfit > MAX_MISFIT).then(|| {
        let causes = "the plant may be disturbed, nonlinear or of another kind";
        let share = percent(misfit);
        doubt(
            DoubtKind::PoorFit,
            format!("beyond the noise, the model misses {share} of how {output} varies; {causes}"),
        )
    });
    let coarse = is_instant.then(|| {
        let step = seconds(series.row_step);
        let message = format!("{output} settles within a row ({step}), which hides its time constant; log more often");
        doubt(DoubtKind::TooCoarse, message)
    });
    [poor_fit, coarse.or_else(|| about_gain_and_lag(series, found)), about_delay(series, found)]
        .into_iter()
        .flatten()
        .collect()
}

/// What the model misses by beyond the noise, as a share of the output's standard deviation.
fn misfit(series: &Series, found: &Found) -> f64 {
    let (solution, rows) = (&found.solution, series.outputs.len() as f64);
    let mean = series.outputs.iter().sum::<f64>() / rows;
    let variance = series.outputs.iter().map(|output| (output - mean).powi(2)).sum::<f64>() / rows;
    // The noise's own estimate is uncertain, by more if the rows are few.
    let noise = residuals::noise(&solution.misses).powi(2) * (1.0 + 3.0 / rows.sqrt());
    ((solution.mean_square() - noise).max(0.0) / variance).sqrt()
}

fn is_too_coarse(series: &Series, found: &Found) -> bool {
    !found.guess.dynamics.kind.integrates() && found.guess.dynamics.lag < series.row_step / 2.0
}

/// A log is too short if it ends within one time constant of the response, or within three while the gain or the time
/// constant is in doubt. A longer one that leaves either in doubt is too noisy.
fn about_gain_and_lag(series: &Series, found: &Found) -> Option<Doubt> {
    let (dynamics, uncertainty, output) = (found.guess.dynamics, found.uncertainty, &series.output.name);
    let seen = series.duration() - series.first_move() - found.guess.delay;
    let settles = !dynamics.kind.integrates();
    let is_open =
        uncertainty.gain > MAX_GAIN_UNCERTAINTY || (settles && uncertainty.time_constant > MAX_LAG_UNCERTAINTY);
    let gain = format!("the gain is uncertain by {}", percent(uncertainty.gain));
    let (kind, message) = if found.may_settle {
        let slow = seconds(number::significant(SLOW_LAG * series.longest_hold(), 1));
        let rival = format!("an integrator from a plant that settles with a time constant of {slow}");
        (DoubtKind::TooShort, format!("the log is too short to tell {rival}; log for longer"))
    } else if settles && seen < dynamics.lag * if is_open { 3.0 } else { 1.0 } {
        let effect = "too short to tell the gain from the time constant";
        (DoubtKind::TooShort, format!("the log ends before {output} settles, so it is {effect}; log for longer"))
    } else if is_open {
        let lag = format!(" and the time constant by {}", percent(uncertainty.time_constant));
        let lag = if settles { &lag } else { "" };
        let misses = &found.solution;
        match misses.mean_square().sqrt() > MAX_MISS_BY_NOISE * residuals::noise(&misses.misses) {
            true => (
                DoubtKind::TooNoisy,
                format!(
                    "the model misses by more than the noise, so that {gain}{lag}; look for a drive at its limit, a disturbance or a nonlinear plant"
                ),
            ),
            false => {
                (DoubtKind::TooNoisy, format!("the log is so noisy that {gain}{lag}; log a larger step, or several"))
            }
        }
    } else {
        return None;
    };
    Some(Doubt { kind, message })
}

/// The dead time is in doubt if it is uncertain by more than a row, 30% of itself and 20% of the time constant. A
/// square wave from before the log cannot show a dead time of half its period.
fn about_delay(series: &Series, found: &Found) -> Option<Doubt> {
    let (Found { guess, uncertainty, .. }, input) = (found, &series.input.name);
    if series.last_move() <= 1.5 * series.row_step {
        let effect = "so the dead time and the gain hold only if the plant was at rest until then";
        let message = format!("{input} steps at the first row, {effect}; start the log before the step");
        return Some(Doubt { kind: DoubtKind::StepAtStart, message });
    }
    let shows_no_start = found.beginning == Beginning::Moving || series.times[0] > series.first_move().min(guess.delay);
    if let Some(half) = half_period(series).filter(|_| shows_no_start) {
        let effect = format!("the dead time may be {} longer and the gain of the other sign", seconds(half));
        let message = format!("{input} repeats evenly from before the log, so {effect}; start the log at rest");
        return Some(Doubt { kind: DoubtKind::DeadTime, message });
    }
    let lag = if guess.dynamics.kind == ModelKind::Integrator { series.duration() / 10.0 } else { guess.dynamics.lag };
    let is_open = uncertainty.delay > series.row_step.max(0.3 * guess.delay).max(0.2 * lag);
    let margin = seconds(number::significant(uncertainty.delay.min(series.duration()), 2));
    let message = format!("the dead time is uncertain by {margin}; log a larger, sharp step of {input}");
    (is_open && !is_too_coarse(series, found)).then_some(Doubt { kind: DoubtKind::DeadTime, message })
}

/// The time from each move of the input to the next, if it is always the same.
fn half_period(series: &Series) -> Option<f64> {
    let holds = Range::spanning(series.moves.windows(2).map(|pair| pair[1] - pair[0]))?;
    let is_even = holds.span() < (2.5 * series.row_step).min(0.4 * holds.min).max(0.03 * holds.min);
    (series.is_busy() && is_even).then(|| holds.middle())
}

fn percent(share: f64) -> String {
    if share < 1.0 { format!("{:.0}%", 100.0 * share) } else { "100% or more".into() }
}
