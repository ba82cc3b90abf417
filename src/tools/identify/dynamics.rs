//! The exact response of a model with a gain of 1 to an input that is held between its changes.

use super::ModelKind;
use crate::runtime::model::math;

/// A state below this is taken for 0, since arithmetic on subnormal numbers is slow.
const NEGLIGIBLE: f64 = 1e-100;

/// A model without its gain and its dead time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamics {
    /// The form of the model.
    pub kind: ModelKind,
    /// The sum of the time constants, or 1 / the natural frequency of an underdamped pair.
    pub lag: f64,
    /// The damping ratio of a model of the second order.
    pub damping: f64,
}

/// The output, and its rate if the model has two states.
pub type State = [f64; 2];

/// The input from a time on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// When the input takes the value.
    pub time: f64,
    /// The input's new value.
    pub value: f64,
}

/// What some time does to a state: for each part of it, the weights of both parts and of the input.
type Transition = [[f64; 3]; 2];

impl Dynamics {
    /// The time constants, largest first.
    pub fn time_constants(self) -> Vec<f64> {
        match self.kind {
            ModelKind::Integrator => Vec::new(),
            ModelKind::FirstOrder | ModelKind::IntegratorWithLag => vec![self.lag],
            ModelKind::Underdamped => vec![self.lag; 2],
            ModelKind::SecondOrder => {
                let larger = self.lag * (1.0 + (1.0 - math::powi(self.damping, -2)).max(0.0).sqrt()) / 2.0;
                vec![larger, (self.lag / (2.0 * self.damping)).powi(2) / larger]
            }
        }
    }

    /// The states from which all responses to no input are made up.
    pub fn unit_states(self) -> &'static [State] {
        match self.kind {
            ModelKind::FirstOrder | ModelKind::Integrator => &[[1.0, 0.0]],
            _ => &[[1.0, 0.0], [0.0, 1.0]],
        }
    }

    /// The output at `times`, from rest, for an input that is 0 until the first of `changes` and acts after `delay`.
    pub fn forced(self, changes: &[Change], delay: f64, times: &[f64]) -> Vec<f64> {
        let (mut run, mut changes) = (Run::new(self, [0.0; 2], 0.0), changes.iter().peekable());
        let output_at = |&time: &f64| {
            while let Some(change) = changes.next_if(|change| change.time + delay < time) {
                run.advance_to(change.time + delay);
                run.input = change.value;
            }
            run.advance_to(time)
        };
        times.iter().map(output_at).collect()
    }

    /// The output at `times` with no input, which is 0 until the model is put in `state` at `start`.
    pub fn free(self, state: State, start: f64, times: &[f64]) -> Vec<f64> {
        let mut run = Run::new(self, state, start);
        times.iter().map(|&time| if time < start { 0.0 } else { run.advance_to(time) }).collect()
    }

    fn transition(self, span: f64) -> Transition {
        let (lag, damping) = (self.lag, self.damping);
        match self.kind {
            ModelKind::Integrator => [[1.0, 0.0, span], [0.0; 3]],
            ModelKind::FirstOrder => {
                let gone = -math::exp_m1(-span / lag);
                [[1.0 - gone, 0.0, gone], [0.0; 3]]
            }
            ModelKind::IntegratorWithLag => {
                let gone = -math::exp_m1(-span / lag);
                [[1.0, lag * gone, span - lag * gone], [0.0, 1.0 - gone, gone]]
            }
            ModelKind::SecondOrder => second_order(2.0 * damping / lag, damping, span),
            ModelKind::Underdamped => second_order(1.0 / lag, damping, span),
        }
    }
}

/// The transition of ω² / (s² + 2ζω·s + ω²), in a form that stays exact as the poles meet.
fn second_order(frequency: f64, damping: f64, span: f64) -> Transition {
    let (decay, spread) = (damping * frequency, frequency * (damping * damping - 1.0).abs().sqrt());
    // These are the cosine and the sine over `spread`, or their hyperbolic kin, times the decay.
    let (even, odd) = if damping < 1.0 {
        let (envelope, (sine, cosine)) = (math::exp(-decay * span), math::sin_cos(spread * span));
        (envelope * cosine, envelope * sine / spread)
    } else {
        let slow = math::exp(-frequency * frequency / (decay + spread) * span);
        let odd = slow * if spread > 0.0 { -math::exp_m1(-2.0 * spread * span) / (2.0 * spread) } else { span };
        (slow - spread * odd, odd)
    };
    let (kept, pull) = (even + decay * odd, frequency * frequency * odd);
    [[kept, odd, 1.0 - kept], [-pull, even - decay * odd, pull]]
}

/// A simulation in progress.
struct Run {
    dynamics: Dynamics,
    state: State,
    time: f64,
    input: f64,
    /// The latest transitions with their spans. Even rows and a dead time make only three different ones.
    known: [(f64, Transition); 3],
    oldest: usize,
}

impl Run {
    fn new(dynamics: Dynamics, state: State, time: f64) -> Self {
        Self { dynamics, state, time, input: 0.0, known: [(f64::NAN, [[0.0; 3]; 2]); 3], oldest: 0 }
    }

    /// Runs until `time`, and returns the output then.
    fn advance_to(&mut self, time: f64) -> f64 {
        let span = time - self.time;
        if span > 0.0 {
            let at = self.known.iter().position(|(own, _)| (own - span).abs() < 1e-9 * span).unwrap_or_else(|| {
                self.oldest = (self.oldest + 1) % self.known.len();
                self.known[self.oldest] = (span, self.dynamics.transition(span));
                self.oldest
            });
            let ([output, rate], [first, second]) = (self.state, &self.known[at].1);
            let next = |weights: &[f64; 3]| {
                let value = weights[0] * output + weights[1] * rate + weights[2] * self.input;
                if value.abs() < NEGLIGIBLE { 0.0 } else { value }
            };
            (self.state, self.time) = ([next(first), next(second)], time);
        }
        self.state[0]
    }
}
