//! The standard measures of a response, kept up as the samples come.

use crate::tools::sim::{Better, EarlierFigure, Measure};

/// How close to the target counts as settled, as a share of the step.
pub const SETTLING_BAND: f64 = 0.02;

/// An earlier step counts if it is at least this share of the largest. A run that starts a hair from
/// its target overshoots that hair many times over.
const LEAST_STEP: f64 = 0.1;

/// The measures of a plant with a `Track`, in the order of [`Measures::values`].
pub fn tracking() -> Vec<Measure> {
    [
        ("iae", "IAE", "The integral of the error's size"),
        ("ise", "ISE", "The integral of the squared error"),
        ("itae", "ITAE", "The integral of the error's size times the time, so that late errors weigh most"),
        ("effort", "Effort", "The integral of the squared effort"),
        ("final_error", "Final error", "The target less the actual value, at the end"),
        ("overshoot", "Overshoot %", "How far it goes past the target, as a share of the last step"),
        ("rise_time", "Rise time", "The time from 10% to 90% of the last step"),
        ("settling_time", "Settling time", "The time from the last step until it stays within 2% of the target"),
    ]
    .map(|(key, caption, help)| Measure::of_any_size(key, caption, help, Better::NearerZero))
    .into()
}

/// The keys of the measures that grow with the error. A run can be good at any other by doing nothing.
pub const OF_THE_ERROR: [&str; 4] = ["iae", "ise", "itae", "final_error"];

/// The measure of a plant with a `Stop`.
pub fn stopping() -> Measure {
    Measure::of_any_size("stopped_at", "Stopped at", "The time at which the Stop formula ended the run", Better::Higher)
}

/// The tracked values at one sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub actual: f64,
    pub target: f64,
    pub effort: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Measures {
    /// How many samples there have been, and the last of them, which the sums do not have yet.
    samples: usize,
    last: Point,
    /// The sums of |e|, e², k·|e| and u².
    sums: [f64; 4],
    response: StepResponse,
    /// For each step before the last, its size and its overshoot.
    earlier: Vec<(f64, f64)>,
}

/// The response to the latest change of the target.
#[derive(Clone, Debug, Default)]
struct StepResponse {
    start: usize,
    from: f64,
    /// Whether there is a way to go, and the target jumped to its value rather than slid there.
    is_step: bool,
    /// The largest share of the way so far.
    peak: f64,
    /// The first samples at 10% and at 90% of the way.
    rise: [Option<usize>; 2],
    last_unsettled: usize,
}

impl StepResponse {
    fn overshoot(&self) -> f64 {
        100.0 * (self.peak - 1.0).max(0.0)
    }
}

impl Measures {
    pub fn add(&mut self, point: Point) {
        let (index, Point { actual, target, .. }) = (self.samples, point);
        if index > 0 {
            let error = self.last.target - self.last.actual;
            let terms =
                [error.abs(), error * error, (index - 1) as f64 * error.abs(), self.last.effort.unwrap_or(0.0).powi(2)];
            self.sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        if index == 0 || target != self.last.target {
            self.earlier.extend(self.step_response().map(|it| (self.size_of_step(), it.overshoot())));
            let is_sliding = index > 1 && self.response.start == index - 1;
            let has_way = (target - actual).abs() > 1e-12 * target.abs().max(actual.abs());
            self.response =
                StepResponse { start: index, from: actual, is_step: has_way && !is_sliding, ..StepResponse::default() };
        }
        let response = &mut self.response;
        let share = (actual - response.from) / (target - response.from);
        response.peak = response.peak.max(share);
        for (first, level) in response.rise.iter_mut().zip([0.1, 0.9]) {
            *first = first.or((share >= level).then_some(index));
        }
        if (share - 1.0).abs() > SETTLING_BAND {
            response.last_unsettled = index;
        }
        (self.samples, self.last) = (index + 1, point);
    }

    /// The response to the target's last change, if that was a step and there has been time to follow it.
    fn step_response(&self) -> Option<&StepResponse> {
        Some(&self.response).filter(|response| response.is_step && response.start + 1 < self.samples)
    }

    fn size_of_step(&self) -> f64 {
        (self.last.target - self.response.from).abs()
    }

    /// The overshoot at an earlier step, if that is worse than at the last.
    pub fn worse_earlier(&self) -> Option<EarlierFigure> {
        let last = self.step_response()?.overshoot();
        let largest = self.earlier.iter().map(|step| step.0).fold(self.size_of_step(), f64::max);
        let overshoots = self.earlier.iter().filter(|step| step.0 >= LEAST_STEP * largest).map(|step| step.1);
        overshoots.reduce(f64::max).filter(|&worst| worst > last).map(|value| EarlierFigure { key: "overshoot", value })
    }

    /// Whether the response has covered 90% of the last step, if there is one.
    pub fn has_arrived(&self) -> bool {
        self.step_response().is_none_or(|response| response.rise[1].is_some())
    }

    /// The figures so far, for samples that are `step` apart.
    pub fn values(&self, step: f64) -> [Option<f64>; 8] {
        let ([absolute, squared, timed, effort], last) = (self.sums, self.samples.saturating_sub(1));
        let response = self.step_response();
        let time = |samples: usize| crate::runtime::model::number::tidy(samples as f64 * step);
        [
            Some(step * absolute),
            Some(step * squared),
            Some(step * step * timed),
            self.last.effort.map(|_| step * effort),
            Some(self.last.target - self.last.actual),
            response.map(StepResponse::overshoot),
            response.and_then(|it| Some(time(it.rise[1]? - it.rise[0]?))),
            response.filter(|it| it.last_unsettled < last).map(|it| time(it.last_unsettled + 1 - it.start)),
        ]
    }
}
