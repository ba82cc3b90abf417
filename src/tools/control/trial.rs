//! Trial runs of a loop: a small step, its setpoints and a load with no noise, each for long enough to settle.
//!
//! The small step is there because a drive that is at its limit hides how much the same gains overshoot when it is not.

use std::sync::Arc;

use super::description::{Loop, OperatingPoint, Problem};
use super::pid::{Pid, Terms};
use super::preview::{Layout, PID_INTEGRAL, Timing};
use super::quantity;
use crate::runtime::model::{math, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::plant::Plant;
use crate::tools::sim::worlds::plant::measures::SETTLING_BAND;
use crate::tools::sim::{BoundChain, Setup, Timeline};

/// The most samples for which a setpoint lasts: while gains are sought, and when they are checked.
const SEARCH_SAMPLES: f64 = 3000.0;
const CHECK_SAMPLES: f64 = 20_000.0;
/// The overshoot that costs nothing, as a share of the step.
const OVERSHOOT: f64 = 0.05;
/// The size of the small step as a share of the first setpoint's, and the overshoot that costs nothing there.
const SMALL_STEP: f64 = 0.01;
const SMALL_OVERSHOOT: f64 = 0.15;
/// A response is at its setpoint once it stays within this share of the step.
const AT_SETPOINT: f64 = 0.004;
/// How much the error after the load counts beside the error after the setpoints.
const LOAD_WEIGHT: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Trial {
    problem: Problem,
    pub timing: Timing,
    /// Whether the loop's own description has the load, so that its run must have time for it.
    has_load: bool,
    /// Whether the controllers have an integral, and so should leave no error after the load.
    integrates: bool,
}

/// What one trial showed.
#[derive(Clone, Debug)]
pub struct Response {
    /// The answer to the small step, if the trial has one.
    small: Option<Stretch>,
    /// The answer to each change of the setpoint.
    changes: Vec<Stretch>,
    load: Stretch,
    has_load: bool,
    integrates: bool,
    /// The largest size of the error, and of the controlled value's rate.
    pub peaks: [f64; 2],
}

/// The errors while one setpoint or the load lasts.
#[derive(Clone, Debug)]
struct Stretch {
    setpoint: f64,
    /// The size and the sign of the change that began the stretch.
    change: f64,
    errors: Vec<f64>,
    step: f64,
}

/// A plant with its design or, with none, with its PID.
pub fn setup(plant: Plant, chain: Option<&Chain>) -> Result<Setup, String> {
    let bound = chain.map(BoundChain::whole).transpose().map_err(|fault| fault.message)?;
    Ok(Setup { constants: plant.into_constants(), controllers: bound.into_iter().map(Arc::new).collect() })
}

impl Trial {
    /// A trial for controllers that have these terms and cross over at about this frequency.
    pub fn new(problem: &Problem, terms: Terms, step: f64, crossover: f64) -> Self {
        let (own, model) = (&problem.description, &problem.model);
        let hold = 70.0 / crossover + 4.0 * own.travel_time(model) + 4.0 * model.delay;
        let mut description = Loop { load: own.load.or(Some(problem.proposals.load)), noise: None, ..own.clone() };
        if terms == Terms::Pd {
            // With no integral there is only one setpoint that the loop can hold without an error.
            description.setpoints.truncate(1);
        } else {
            description.setpoints.insert(0, own.rest.output + SMALL_STEP * (own.setpoints[0] - own.rest.output));
        }
        let timing = Timing::whole(step.max(hold / SEARCH_SAMPLES), hold);
        Self {
            problem: Problem { description, ..problem.clone() },
            timing,
            has_load: own.load.is_some(),
            integrates: terms != Terms::Pd,
        }
    }

    /// This trial with a sample time as near to `step` as a quick run allows.
    pub fn at_step(self, step: f64) -> Self {
        Self { timing: Timing::whole(step.max(self.timing.hold / CHECK_SAMPLES), self.timing.hold), ..self }
    }

    /// The trial of a PID. One with no integral has the bias that a fuzzy PD gets in its place.
    ///
    /// # Errors
    /// Fails with the run's fault.
    pub fn of_pid(&self, pid: Pid, progress: &Progress) -> Result<Response, String> {
        let mut plant = Layout::default().plant(&self.problem, pid, self.timing);
        if !self.integrates && pid.ki == 0.0 {
            let bias = self.problem.description.bias(&self.problem.model);
            plant.baseline.iter_mut().filter(|it| it.name == PID_INTEGRAL).for_each(|it| it.value = bias.into());
        }
        self.run(&setup(plant, None)?, progress)
    }

    /// # Errors
    /// Fails with the run's fault.
    pub fn of_design(&self, layout: &Layout, chain: &Chain, progress: &Progress) -> Result<Response, String> {
        self.run(&self.setup_of(layout, chain)?, progress)
    }

    pub fn setup_of(&self, layout: &Layout, chain: &Chain) -> Result<Setup, String> {
        setup(layout.plant(&self.problem, Pid::ROUND, self.timing), Some(chain))
    }

    fn run(&self, setup: &Setup, progress: &Progress) -> Result<Response, String> {
        let run = Timeline::whole(setup, 1, &progress.part()).ok_or("the work was cancelled")?;
        if let Some(fault) = run.summary().outcome.faults().first() {
            return Err(fault.message.clone());
        }
        let actual: Vec<f64> = run.channels.tracked.iter().flat_map(|tracked| run.channel(tracked.actual)).collect();
        let Timing { step, hold } = self.timing;
        let Loop { rest: OperatingPoint { output: rest, .. }, setpoints, .. } = &self.problem.description;
        let last = setpoints.last().unwrap_or(rest);
        let stretch = |((from, to), values): ((f64, f64), &[f64])| Stretch {
            setpoint: to,
            change: to - from,
            errors: values.iter().map(|value| to - value).collect(),
            step,
        };
        let all = self.problem.description.changes().chain([(*last, *last)]);
        let mut changes: Vec<Stretch> =
            all.zip(actual.chunks_exact((hold / step).round() as usize)).map(stretch).collect();
        let error = changes.iter().map(Stretch::peak).fold(0.0, f64::max);
        let rate = actual.windows(2).map(|pair| (pair[1] - pair[0]).abs() / step).fold(0.0, f64::max);
        let load = changes.pop().ok_or("the run is too short")?;
        let small = self.integrates.then(|| changes.remove(0));
        changes.retain(|stretch| stretch.change != 0.0);
        Ok(Response {
            small,
            changes,
            load,
            has_load: self.has_load,
            integrates: self.integrates,
            peaks: [error, rate],
        })
    }
}

impl Response {
    /// How badly the loop did. It is a sum of logarithms, so a difference means the same in any units.
    pub fn cost(&self) -> f64 {
        let excess = |share: f64, free: f64| math::ln(share / free).max(0.0);
        let of_change = |it: &Stretch| {
            let [overshoot, late] = [it.overshoot(), it.late_error()].map(|error| error / it.change.abs());
            math::ln(it.absolute_error())
                + 1.5 * excess(overshoot, OVERSHOOT)
                + 0.5 * excess(late, AT_SETPOINT)
                + 4.0 * excess(late, SETTLING_BAND / 2.0)
        };
        let of_changes = self.changes.iter().map(of_change).sum::<f64>() / self.changes.len().max(1) as f64;
        let left = if self.integrates { excess(self.load.late_error() / self.load.peak(), SETTLING_BAND) } else { 0.0 };
        let small = self.small.as_ref().filter(|it| it.change != 0.0);
        let small = small.map_or(0.0, |it| excess(it.overshoot() / it.change.abs(), SMALL_OVERSHOOT));
        of_changes
            + small
            + 0.5 * left
            + math::ln(self.load.absolute_error()) * if self.changes.is_empty() { 1.0 } else { LOAD_WEIGHT }
    }

    /// # Errors
    /// Fails with what the loop does instead, if it does not settle at each setpoint or calm down after the load.
    pub fn settles(&self, unit: &str) -> Result<(), String> {
        if let Some(it) = self.changes.iter().find(|it| it.late_error() > SETTLING_BAND * it.change.abs()) {
            let how = if it.late_swing() > it.late_error() { "swings about it by" } else { "stays off by" };
            let (setpoint, error) =
                (quantity(it.setpoint, unit), quantity(number::significant(it.late_error(), 2), unit));
            return Err(format!("the loop does not settle at the setpoint of {setpoint}, but {how} {error}"));
        }
        match self.load.late_swing() > 0.2 * self.load.peak() && (self.has_load || self.changes.is_empty()) {
            true => Err("the loop does not calm down after the load".into()),
            false => Ok(()),
        }
    }

    /// How long a setpoint must last to show all of the response to it, or 0 if none settles.
    pub fn time_needed(&self) -> f64 {
        let of_change = |it: &Stretch| {
            let settled = 1.5 * it.time_within(SETTLING_BAND * it.change.abs())?;
            Some(
                it.time_within(AT_SETPOINT * it.change.abs())
                    .map_or(it.errors.len() as f64 * it.step, |time| settled.max(1.1 * time)),
            )
        };
        let of_load = self.load.time_within(SETTLING_BAND * self.load.peak()).filter(|_| self.has_load);
        self.changes.iter().filter_map(of_change).chain(of_load.map(|time| 1.2 * time)).fold(0.0, f64::max)
    }
}

impl Stretch {
    fn absolute_error(&self) -> f64 {
        self.step * self.errors.iter().map(|error| error.abs()).sum::<f64>()
    }

    fn peak(&self) -> f64 {
        self.errors.iter().fold(0.0, |most, error| most.max(error.abs()))
    }

    fn overshoot(&self) -> f64 {
        self.errors.iter().fold(0.0, |most, error| most.max(-error * self.change.signum()))
    }

    fn last_quarter(&self) -> impl Iterator<Item = f64> {
        self.errors[self.errors.len() * 3 / 4..].iter().copied()
    }

    fn late_error(&self) -> f64 {
        self.last_quarter().fold(0.0, |most, error| most.max(error.abs()))
    }

    fn late_swing(&self) -> f64 {
        self.last_quarter().fold(f64::NEG_INFINITY, f64::max) - self.last_quarter().fold(f64::INFINITY, f64::min)
    }

    /// The time from which the error stays within a band, if it ends there.
    fn time_within(&self, band: f64) -> Option<f64> {
        let outside = self.errors.iter().rposition(|error| error.abs() > band).map_or(0, |last| last + 1);
        (outside < self.errors.len()).then_some(outside as f64 * self.step)
    }
}
