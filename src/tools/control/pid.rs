//! The gains of a PID that is quick, robust and quiet.
//!
//! A grid of PIDs is first judged by the sampled loop's frequency response: each must be stable, and the one with the
//! most integral action within the limits on sensitivity and noise is best. Trial runs, which know the drive's limits,
//! then refine the best of them.
//!
//! The trials look for the least IAE over the setpoints and a load. A high peak sensitivity, an overshoot, and noise
//! that moves the drive by more than 3% of its range all cost extra.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::Complex;

use super::Structure;
use super::description::Problem;
use super::linear_model::{PER_DECADE, angle, size, turn, unwrapped};
use super::trial::Trial;
use crate::runtime::model::{math, number};
use crate::tools::numerics::simplex;
use crate::tools::progress::Progress;

/// The peak sensitivity that a loop may have for free. It means a gain margin of at least 2.4.
const SENSITIVITY: f64 = 1.7;
/// A loop with a higher peak is as good as unstable.
const WORST_SENSITIVITY: f64 = 20.0;
/// The integral and derivative times of the grid, in radians at the crossover.
const INTEGRAL_TIMES: [f64; 6] = [0.1, 0.5, 1.5, 4.0, 12.0, 40.0];
const DERIVATIVE_TIMES: [f64; 5] = [0.03, 0.3, 0.8, 2.0, 4.0];
/// The sampled plant's response sums so many aliases on either side.
const ALIASES: i32 = 8;
/// How many trial runs refine the gains.
const TRIALS: usize = 120;

/// A PID in parallel form, with its derivative on the filtered measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pid {
    pub kp: f64,
    pub ki: f64,
    pub kd: f64,
    /// The time constant of the derivative's filter.
    pub filter: f64,
}

/// The terms that a linear controller has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terms {
    Pd,
    Pi,
    Pid,
}

impl Pid {
    /// Gains for where any will do.
    pub const ROUND: Self = Self { kp: 1.0, ki: 0.2, kd: 0.5, filter: 0.05 };
}

impl Terms {
    pub fn of(structure: Structure) -> Self {
        match structure {
            Structure::Pd => Self::Pd,
            Structure::Pi => Self::Pi,
            Structure::Pid | Structure::Scheduled => Self::Pid,
        }
    }
}

/// Gains for a problem, or else the `kept` ones, and a trial that is long enough to judge such a loop. `None` if no
/// gains hold the plant.
pub fn design(problem: &Problem, terms: Terms, kept: Option<Pid>, progress: &Progress) -> Option<(Pid, Trial)> {
    let analysis = Analysis::new(problem, terms);
    let derivative_times = if terms == Terms::Pi { &[0.0][..] } else { &DERIVATIVE_TIMES };
    let shapes = INTEGRAL_TIMES.iter().flat_map(|&integral| derivative_times.iter().map(move |&it| [integral, it]));
    let mut starts: Vec<(f64, f64, Pid)> = shapes.filter_map(|times| analysis.best_with(times)).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.dedup();
    let trial = Trial::new(problem, terms, analysis.step, starts.first()?.1);
    if let Some(kept) = kept {
        return Some((kept, trial));
    }
    let cost = |pid: Pid| match analysis.penalty(pid) {
        Some(penalty) => penalty + trial.of_pid(pid, progress).map_or(f64::INFINITY, |run| run.cost()),
        None => f64::INFINITY,
    };
    let (_, start) = starts.iter().map(|start| (cost(start.2), start.2)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    // The derivative time keeps to the grid's span, so that a useless term still has a size that can be tuned.
    let least_time = DERIVATIVE_TIMES[0] / starts[0].1;
    let moved = |by: &[f64]| {
        let kp = start.kp * math::exp(by[0]);
        let [first, last] = [by[1], by[by.len() - 1]].map(|it| math::exp(by[0] + it));
        let kd = if terms == Terms::Pi { 0.0 } else { kp * (start.kd * last / kp).max(least_time) };
        analysis.filtered([kp, start.ki * first, kd].map(|gain| number::significant(gain, 3)))
    };
    let count = if terms == Terms::Pid { 3 } else { 2 };
    // A second simplex gets the search out of the corner between two limits, where the first may have collapsed.
    let refined = |from: Vec<f64>, step: f64| simplex::minimise(&from, step, TRIALS / 2, |by| cost(moved(by)));
    let best = moved(&[-0.4, 0.3].into_iter().fold(vec![0.0; count], refined));
    let holds = !problem.model.is_unstable() || trial.of_pid(best, progress).is_ok_and(|run| run.settles("").is_ok());
    holds.then_some((best, trial))
}

/// The sampled plant at a range of frequencies.
struct Analysis<'a> {
    problem: &'a Problem,
    terms: Terms,
    /// The sample time that is designed for. A shorter one than the plant needs would only slow the trials.
    step: f64,
    points: Vec<Point>,
    /// The angle through which a stable loop's characteristic function turns over the points.
    stable_turning: f64,
}

#[derive(Clone, Copy)]
struct Point {
    frequency: f64,
    /// The response of the plant behind a hold.
    plant: Complex<f64>,
    /// The plant's denominator, times s if the controller integrates, scaled to a size of 1.
    poles: Complex<f64>,
    /// The delay of one sample.
    lag: Complex<f64>,
}

impl<'a> Analysis<'a> {
    fn new(problem: &'a Problem, terms: Terms) -> Self {
        let step = problem.step.max(problem.proposals.step);
        let frequency = |index: i32| PI / step * math::pow(10.0, f64::from(index) / f64::from(PER_DECADE));
        let points = (-6 * PER_DECADE..=0).map(|index| Self::point(problem, terms, step, frequency(index))).collect();
        // By Mikhailov's criterion each root turns a stable polynomial by a right angle. The plant's fastest poles do
        // part of that above the highest frequency that samples can tell.
        let of_poles = |index: i32| angle(problem.model.denominator_at(frequency(index)));
        let beyond = (1..9 * PER_DECADE).map(of_poles).take_while(|it| it.is_finite());
        let later = beyond.fold(of_poles(0), |before, it| unwrapped(it, before)) - of_poles(0);
        let roots = problem.model.order() + usize::from(terms != Terms::Pd);
        Self { problem, terms, step, points, stable_turning: roots as f64 * FRAC_PI_2 - later }
    }

    fn point(problem: &Problem, terms: Terms, step: f64, frequency: f64) -> Point {
        let model = &problem.model;
        let poles = model.denominator_at(frequency) * if terms == Terms::Pd { Complex::ONE } else { Complex::I };
        // Samples also see the response at each frequency that they cannot tell from this one.
        let held = |frequency: f64| {
            let half = frequency * step / 2.0;
            model.at(frequency) * turn(-half) * (math::sin(half) / half)
        };
        let lag = turn(-frequency * step);
        // What passes straight through is seen at its full size, and up to a whole sample later.
        let plant = match model.is_direct() {
            true => model.at(frequency) * lag,
            false => (-ALIASES..=ALIASES).map(|turns| held(frequency + f64::from(turns) * TAU / step)).sum(),
        };
        Point { frequency, plant, poles: poles / size(poles), lag }
    }

    /// The PID with these gains, and with a filter that suits them and the sensor.
    fn filtered(&self, [kp, ki, kd]: [f64; 3]) -> Pid {
        let filter = match self.problem.description.noise {
            Some(_) => (kd / kp / 3.0).max(self.step),
            None => (kd / kp / 10.0).min(self.problem.model.delay / 2.0).max(self.step / 2.0),
        };
        Pid { kp, ki, kd, filter: number::significant(filter, 2) }
    }

    /// The response of the PID's own difference equations.
    fn response(&self, pid: Pid, point: &Point) -> Complex<f64> {
        let (change, share) = (1.0 - point.lag, self.step / (pid.filter + self.step));
        let derivative = change * (share / self.step) / (1.0 - (1.0 - share) * point.lag);
        pid.kp + pid.ki * self.step * point.lag / change + pid.kd * derivative
    }

    /// What a PID's sensitivity and its noise cost, on the scale of a trial's cost. `None` if the loop is unstable.
    fn penalty(&self, pid: Pid) -> Option<f64> {
        let (mut nearest, mut variance, mut last) = (f64::INFINITY, 0.0, 0.0);
        let mut distances = Vec::with_capacity(self.points.len());
        for point in &self.points {
            let response = self.response(pid, point);
            let distance = 1.0 + response * point.plant;
            nearest = nearest.min(distance.norm_sqr());
            variance += response.norm_sqr() / distance.norm_sqr() * (point.frequency - last) * self.step / PI;
            last = point.frequency;
            distances.push(distance);
        }
        let sensitivity = Some(nearest.sqrt().recip()).filter(|&peak| peak < WORST_SENSITIVITY)?;
        let mut angles = self.points.iter().zip(&distances).map(|(point, distance)| angle(point.poles * distance));
        let first = (angles.next()? / PI).round() * PI;
        let turning = angles.fold(first, |before, it| unwrapped(it, before)) - first - angle(*distances.last()?);
        let jitter = self.problem.description.noise.unwrap_or(0.0) * variance.sqrt() / self.problem.allowed_jitter();
        let excess = |ratio: f64| math::ln(ratio).max(0.0);
        ((turning - self.stable_turning).abs() < FRAC_PI_2)
            .then(|| 6.0 * excess(sensitivity / SENSITIVITY) + 3.0 * excess(jitter))
    }

    /// The cost, the crossover frequency and the gains of the best PID of the grid with an integral and a derivative time.
    fn best_with(&self, [integral_time, derivative_time]: [f64; 2]) -> Option<(f64, f64, Pid)> {
        let direction = self.problem.model.direction();
        let candidate = |point: &Point| {
            let integral = if self.terms == Terms::Pd { 0.0 } else { point.frequency / integral_time };
            let shape = [1.0, integral, derivative_time / point.frequency];
            let factor = direction / size(self.response(self.filtered(shape), point) * point.plant);
            // A PD may be best with a loop gain that never reaches 1, so the times that it lacks weaken it instead.
            let factor = if self.terms == Terms::Pd { factor * integral_time.min(1.0) } else { factor };
            let pid = self.filtered(shape.map(|it| number::significant(it * factor, 3)));
            let strength = if self.terms == Terms::Pd { pid.kp } else { pid.ki };
            Some((self.penalty(pid)? - math::ln(strength.abs()), point.frequency, pid))
        };
        let crossovers = self.points.iter().rev().skip(PER_DECADE as usize / 3).step_by(5).take(40);
        crossovers.filter_map(candidate).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
