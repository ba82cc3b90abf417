//! Moves the states of a nonlinear plant from one sample to the next, or over a part of that way.
//!
//! It takes steps of its own, as short as the error needs. They are Dormand and Prince's explicit
//! ones, until a fast pole rather than the error is what keeps them short. The rest of the sample
//! is then taken with RODAS3, an L-stable Rosenbrock method.
//!
//! Both need smooth rates. So a *switch*, such as a comparison, keeps its value within a step, and
//! a step at whose end one has changed is halved until it ends where that happens.
//!
//! The error of a run is under 1e-5 of its swing, or 1e-4 with up to ten pulses to a sample or a very short delay of a
//! moving value. That of a swing which does not decay grows with its cycles: a frictionless pendulum that is let go at
//! 172° is off by 2% after 500 s.

use nalgebra::{DMatrix, DVectorViewMut};

use super::limits;
use crate::runtime::model::{Range, math};

/// The error allowed in one step, as a share of the state's swing so far. The implicit method's
/// estimate is the more cautious.
const EXPLICIT_TOLERANCE: f64 = 1e-8;
const IMPLICIT_TOLERANCE: f64 = 1e-6;
/// So many explicit steps near their limit of stability, in one sample, mean that the plant is stiff.
const STIFF_STEPS: usize = 10;
/// How closely a switch is found, as a share of the sample. After many in one sample the
/// plant is chattering, and they are found less closely.
const SWITCH_RESOLUTION: f64 = 1e-6;
const CHATTER_RESOLUTION: f64 = 1e-3;
const CHATTER_SWITCHES: usize = 100;
/// The shortest step, as a share of the sample.
const SHORTEST_STEP: f64 = 1e-24;

/// The nodes and the rows of Dormand and Prince's tableau. The last row is the solution's.
const NODES: [f64; 6] = [0.2, 0.3, 0.8, 8.0 / 9.0, 1.0, 1.0];
const TABLEAU: [&[f64]; 6] = [
    &[0.2],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];
const ERROR_WEIGHTS: [f64; 7] =
    [71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -1.0 / 40.0];

/// The right-hand side of the equations.
pub trait Dynamics {
    /// The rates at a point, with every switch as it is.
    fn rates(&mut self, time: f64, states: &[f64], rates: &mut [f64]);

    fn has_switches(&self) -> bool {
        false
    }

    /// Sets every switch for a point, and says whether any has changed.
    fn set_switches(&mut self, _time: f64, _states: &[f64]) -> bool {
        false
    }

    /// The longest step that may be taken in covering `period`.
    fn longest_step(&self, _period: f64) -> f64 {
        f64::INFINITY
    }

    /// Takes note of where a step has ended, and of whether a switch changed in it.
    fn end_step(&mut self, _time: f64, _states: &[f64], _has_switched: bool) {}

    /// Takes note of a very short step, from one time and states to another, in which a switch changed.
    fn cross_switch(&mut self, _points: [(f64, &[f64]); 2]) {}
}

/// Why the solver could not reach the next sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Failure {
    pub time: f64,
    /// The index of the state that is most to blame.
    pub state: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// A rate has no finite value at the point where the states are left.
    NoRate,
    /// A state is absurdly large, or the steps have shrunk to nothing.
    BlowsUp,
    TooManySteps,
}

/// When switches last changed. One that turns on and off again within a step would be missed, so
/// steps are kept shorter than the pulses that have been seen. A lone pulse can still be missed, if it is shorter than
/// a sample and than a tenth of the time since the last switch.
#[derive(Clone, Debug, Default)]
struct Pulses {
    last: f64,
    /// The two times between the last three changes.
    gaps: [f64; 2],
}

impl Pulses {
    fn note(&mut self, time: f64) {
        (self.last, self.gaps) = (time, [time - self.last, self.gaps[0]]);
    }

    fn longest_step(&self, time: f64, period: f64) -> f64 {
        let (quiet, [a, b]) = (time - self.last, self.gaps);
        let is_due = quiet < 2.0 * a.max(b) && a.min(b) > CHATTER_RESOLUTION * period;
        (if is_due { 0.9 * a.min(b) } else { quiet / 10.0 }).max(CHATTER_RESOLUTION * period)
    }
}

#[derive(Clone, Debug)]
pub struct Solver {
    /// How many more steps the solver may take. The run tops this up.
    pub allowance: f64,
    bounds: Vec<Range>,
    /// The values that each state has had.
    swings: Vec<Range>,
    pulses: Pulses,
    /// The step that each sample starts with.
    first_step: f64,
    /// The rates at the start of a step, and then each stage.
    stages: [Vec<f64>; 7],
    /// The states at the start of a step.
    start: Vec<f64>,
    end: Vec<f64>,
    /// The estimated error of each state at the end of a step.
    error: Vec<f64>,
    /// The states at the last stage but one.
    previous: Vec<f64>,
    /// The states as the rates were last given them.
    bounded: Vec<f64>,
    /// The LU factors of the implicit step's matrix, and the row that was swapped with each row in finding them.
    matrix: DMatrix<f64>,
    pivots: Vec<usize>,
}

impl Solver {
    pub fn new(start: &[f64], bounds: Vec<Range>) -> Self {
        let (size, zeros) = (start.len(), || vec![0.0; start.len()]);
        Self {
            allowance: 0.0,
            bounds,
            swings: start.iter().map(|&value| Range::new(value, value)).collect(),
            pulses: Pulses::default(),
            first_step: f64::INFINITY,
            stages: std::array::from_fn(|_| zeros()),
            start: zeros(),
            end: zeros(),
            error: zeros(),
            previous: zeros(),
            bounded: zeros(),
            matrix: DMatrix::zeros(size, size),
            pivots: vec![0; size],
        }
    }

    /// Moves `states` on by `period`. The switches must be set for the start.
    pub fn advance(
        &mut self,
        dynamics: &mut impl Dynamics,
        from: f64,
        period: f64,
        states: &mut [f64],
    ) -> Result<(), Failure> {
        let (mut done, mut wanted, mut worst) = (0.0, self.first_step.min(period), 0);
        let (mut stiff_steps, mut switches, mut next_switch) = (0, 0, f64::INFINITY);
        let (has_switches, longest) = (dynamics.has_switches(), dynamics.longest_step(period));
        self.begin_step(dynamics, from, states)?;
        loop {
            let (time, left, is_stiff) = (from + done, period - done, stiff_steps >= STIFF_STEPS);
            let is_chattering = switches >= CHATTER_SWITCHES;
            let resolution = period * if is_chattering { CHATTER_RESOLUTION } else { SWITCH_RESOLUTION };
            let step = wanted.min(longest).min((next_switch / 2.0).max(resolution));
            let step = if has_switches { step.min(self.pulses.longest_step(time, period)) } else { step };
            let step = if step > left * (1.0 - 1e-9) { left } else { step };
            self.allowance -= 1.0;
            if self.allowance < 0.0 {
                return Err(Failure { time, state: worst, cause: Cause::TooManySteps });
            }

            let mut error;
            (worst, error) =
                if is_stiff { self.implicit(dynamics, time, step) } else { self.explicit(dynamics, time, step) };
            let is_shortest = step <= (SHORTEST_STEP * period).max(4.0 * f64::EPSILON * done);
            if error.is_infinite()
                && (is_shortest || (step <= SWITCH_RESOLUTION * period && self.changes_nothing(step)))
            {
                // Just ahead the rates have no value. Going there shows whether that is a fault, or
                // only a switch that is due.
                let nudge = step.max(left.min(SWITCH_RESOLUTION * period));
                (0..states.len()).for_each(|at| self.end[at] = self.start[at] + nudge * self.stages[0][at]);
                error = 0.0;
            }
            let growth = (0.9 * math::pow(error, if is_stiff { -1.0 / 3.0 } else { -0.2 })).clamp(0.1, 5.0);
            if error > 1.0 {
                if is_shortest {
                    return Err(Failure { time, state: worst, cause: Cause::BlowsUp });
                }
                wanted = step * growth;
                continue;
            }

            let has_switched = self.bound_end() | dynamics.set_switches(time + step, &self.end);
            if has_switched && step > resolution * 1.001 {
                dynamics.set_switches(time, &self.start);
                next_switch = step;
                continue;
            }
            if has_switched {
                switches += 1;
                self.pulses.note(time + step);
                dynamics.cross_switch([(time, &self.start), (time + step, &self.end)]);
            }
            next_switch = match has_switched {
                true if is_chattering => resolution,
                false if next_switch > step => next_switch - step,
                _ => f64::INFINITY,
            };
            stiff_steps += usize::from(!is_stiff && step < left / 8.0 && self.is_near_instability(step));
            // A step that was cut short says nothing against a longer one.
            wanted = if step < wanted { wanted.max(step * growth) } else { step * growth };
            if done == 0.0 {
                self.first_step = wanted;
            }

            states.copy_from_slice(&self.end);
            dynamics.end_step(time + step, states, has_switched);
            for (swing, &value) in self.swings.iter_mut().zip(&self.end) {
                *swing = Range::new(swing.min.min(value), swing.max.max(value));
            }
            if let Some(state) = states.iter().position(|value| value.abs() > limits::STATE_SIZE) {
                return Err(Failure { time, state, cause: Cause::BlowsUp });
            } else if step == left {
                return Ok(());
            }
            done += step;
            self.begin_step(dynamics, from + done, states)?;
        }
    }

    fn begin_step(&mut self, dynamics: &mut impl Dynamics, time: f64, states: &[f64]) -> Result<(), Failure> {
        self.start.copy_from_slice(states);
        self.end.copy_from_slice(states);
        self.rates_at_end(dynamics, time, 0);
        let undefined = self.stages[0].iter().position(|rate| !rate.is_finite());
        undefined.map_or(Ok(()), |state| Err(Failure { time, state, cause: Cause::NoRate }))
    }

    /// Whether a step is too short to move any state.
    fn changes_nothing(&self, step: f64) -> bool {
        self.start.iter().zip(&self.stages[0]).all(|(&value, rate)| value + step * rate == value)
    }

    /// Works out a stage from the states in `end`. The rates see no state outside its bounds, and
    /// one that began the step at a bound is not pushed past it.
    fn rates_at_end(&mut self, dynamics: &mut impl Dynamics, time: f64, stage: usize) {
        for ((bounded, bounds), &value) in self.bounded.iter_mut().zip(&self.bounds).zip(&self.end) {
            *bounded = bounds.clamp(value);
        }
        dynamics.rates(time, &self.bounded, &mut self.stages[stage]);
        for ((rate, bounds), &start) in self.stages[stage].iter_mut().zip(&self.bounds).zip(&self.start) {
            if (start <= bounds.min && *rate < 0.0) || (start >= bounds.max && *rate > 0.0) {
                *rate = 0.0;
            }
        }
    }

    /// Brings the end within the bounds, and says whether a state has run into one.
    fn bound_end(&mut self) -> bool {
        let mut has_hit = false;
        for ((end, bounds), &start) in self.end.iter_mut().zip(&self.bounds).zip(&self.start) {
            let bounded = bounds.clamp(*end);
            has_hit |= bounded != *end && bounded != start;
            *end = bounded;
        }
        has_hit
    }

    /// Sets `end` to the start plus `factor` times a weighted sum of the stages from `first` on.
    fn combine(&mut self, first: usize, weights: &[f64], factor: f64) {
        for (at, end) in self.end.iter_mut().enumerate() {
            let sum: f64 = weights.iter().zip(&self.stages[first..]).map(|(weight, stage)| weight * stage[at]).sum();
            *end = self.start[at] + factor * sum;
        }
    }

    /// The state with the largest error, and that error as a multiple of what is allowed.
    fn worst_error(&self, tolerance: f64) -> (usize, f64) {
        let share = |at: usize| {
            let (swing, end) = (self.swings[at], self.end[at]);
            // The last two terms are for rounding, which no shorter step would cure.
            let allowed = tolerance * (swing.max.max(end) - swing.min.min(end)) + 1e-14 * end.abs() + 1e-15;
            let share = self.error[at].abs() / allowed;
            (at, if share.is_nan() || !end.is_finite() { f64::INFINITY } else { share })
        };
        (0..self.end.len()).map(share).fold((0, 0.0), |worst, next| if next.1 > worst.1 { next } else { worst })
    }

    fn explicit(&mut self, dynamics: &mut impl Dynamics, time: f64, step: f64) -> (usize, f64) {
        for (index, (node, weights)) in NODES.into_iter().zip(TABLEAU).enumerate() {
            std::mem::swap(&mut self.previous, &mut self.end);
            self.combine(0, weights, step);
            self.rates_at_end(dynamics, time + node * step, index + 1);
        }
        for (at, error) in self.error.iter_mut().enumerate() {
            *error =
                step * ERROR_WEIGHTS.iter().zip(&self.stages).map(|(weight, stage)| weight * stage[at]).sum::<f64>();
        }
        self.worst_error(EXPLICIT_TOLERANCE)
    }

    /// Hairer's test of stiffness. The last two stages are at one time, so together they estimate the fastest pole.
    fn is_near_instability(&self, step: f64) -> bool {
        let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
        step * distance(&self.stages[6], &self.stages[5]) >= 1.5 * distance(&self.end, &self.previous)
    }

    fn implicit(&mut self, dynamics: &mut impl Dynamics, time: f64, step: f64) -> (usize, f64) {
        // Stages 1 to 4 are the method's, and stage 5 is how the rates change with the time.
        const COUPLING: [&[f64]; 4] = [&[], &[4.0], &[1.0, -1.0], &[1.0, -1.0, -8.0 / 3.0]];
        const TIME_WEIGHTS: [f64; 4] = [0.5, 1.5, 0.0, 0.0];
        const POINTS: [Option<&[f64]>; 4] = [None, None, Some(&[2.0]), Some(&[2.0, 0.0, 1.0])];
        self.linearise(dynamics, time, step);
        for (index, point) in POINTS.into_iter().enumerate() {
            let (stage, source) = (index + 1, if point.is_some() { 6 } else { 0 });
            if let Some(weights) = point {
                self.combine(1, weights, 1.0);
                self.rates_at_end(dynamics, time + step, source);
            }
            for at in 0..self.end.len() {
                let coupled: f64 =
                    COUPLING[index].iter().zip(&self.stages[1..]).map(|(weight, it)| weight * it[at]).sum();
                self.stages[stage][at] =
                    self.stages[source][at] + coupled / step + TIME_WEIGHTS[index] * step * self.stages[5][at];
            }
            self.solve(stage);
        }
        self.combine(1, &[2.0, 0.0, 1.0, 1.0], 1.0);
        self.error.copy_from_slice(&self.stages[4]);
        let (worst, error) = self.worst_error(IMPLICIT_TOLERANCE);
        // The method would damp a mode that grows within the step, or leap over a blow-up.
        let flips = (0..self.pivots.len()).filter(|&at| (self.pivots[at] != at) != (self.matrix[(at, at)] < 0.0));
        let has_positive_determinant = flips.count().is_multiple_of(2);
        (worst, if has_positive_determinant { error } else { error.max(10.0) })
    }

    /// Factorises `2 / step − J`, with the Jacobian `J` found by differences.
    fn linearise(&mut self, dynamics: &mut impl Dynamics, time: f64, step: f64) {
        let size = self.start.len();
        self.end.copy_from_slice(&self.start);
        let later = time + (1e-3 * step).max(1e-8 * time);
        self.rates_at_end(dynamics, later, 5);
        (0..size).for_each(|at| self.stages[5][at] = (self.stages[5][at] - self.stages[0][at]) / (later - time));
        for column in 0..size {
            let value = self.start[column];
            let nudge = 1e-8 * value.abs().max(self.swings[column].span()).max(1e-10);
            self.end[column] = if value + nudge > self.bounds[column].max { value - nudge } else { value + nudge };
            self.rates_at_end(dynamics, time, 6);
            for row in 0..size {
                let slope = (self.stages[6][row] - self.stages[0][row]) / (self.end[column] - value);
                self.matrix[(row, column)] = f64::from(row == column) * 2.0 / step - slope;
            }
            self.end[column] = value;
        }
        self.factorise();
    }

    /// Replaces the matrix by its LU factors, in place. [`DMatrix::lu`] would allocate in each step.
    fn factorise(&mut self) {
        for (at, pivot) in self.pivots.iter_mut().enumerate() {
            *pivot = at + self.matrix.view_range(at.., at).iamax();
            self.matrix.swap_rows(at, *pivot);
            let diagonal = self.matrix[(at, at)];
            self.matrix.view_range_mut(at + 1.., at).unscale_mut(diagonal);
            for column in at + 1..self.matrix.ncols() {
                let (factors, mut rest) = self.matrix.columns_range_pair_mut(at, column);
                let top = rest[at];
                if top != 0.0 {
                    rest.rows_range_mut(at + 1..).axpy(-top, &factors.rows_range(at + 1..), 1.0);
                }
            }
        }
    }

    /// Multiplies a stage by the inverse of the factorised matrix. A singular matrix makes it NaN.
    fn solve(&mut self, stage: usize) {
        let values = self.stages[stage].as_mut_slice();
        self.pivots.iter().enumerate().for_each(|(row, &pivot)| values.swap(row, pivot));
        let mut values = DVectorViewMut::from(values);
        // nalgebra cannot solve an empty system.
        let is_solved = values.is_empty()
            || (self.matrix.solve_lower_triangular_with_diag_mut(&mut values, 1.0)
                && self.matrix.solve_upper_triangular_mut(&mut values));
        if !is_solved {
            values.fill(f64::NAN);
        }
    }
}
