//! The standard measures of a response, kept up as the samples come.

use super::definition::Track;
use crate::runtime::model::number;
use crate::tools::sim::{Better, EarlierFigure, Measure};

/// How close to the target counts as settled, as a share of the step.
pub const SETTLING_BAND: f64 = 0.02;
/// How close to the target counts as recovered from a load, as a share of the peak deviation.
const RECOVERY_BAND: f64 = 0.05;

/// The key of the measure that takes a second run where there is noise.
pub const RECOVERY_TIME: &str = "recovery_time";

/// An earlier step counts if it is at least this share of the largest. A run that starts a hair from
/// its target overshoots that hair many times over.
const LEAST_STEP: f64 = 0.1;

/// Measures from their keys, captions, units and helps.
fn described<const COUNT: usize>(rows: [(&str, &str, &str, &str); COUNT]) -> [Measure; COUNT] {
    rows.map(|(key, caption, unit, help)| Measure::of_any_size(key, caption, help, Better::NearerZero).with_unit(unit))
}

/// A unit followed by a power or a factor. It is empty if the unit is.
fn compound(unit: &str, rest: &str) -> String {
    match unit {
        "" => String::new(),
        _ if rest.starts_with('²') && unit.contains(['/', ' ', '·', '²', '³', '^']) => format!("({unit}){rest}"),
        _ => format!("{unit}{rest}"),
    }
}

/// The measures of a plant with a `Track`, in the order of [`Measures::values`].
pub fn tracking(Track { unit, effort_unit, .. }: &Track) -> [Measure; 10] {
    let [iae, ise, itae] = ["·s", "²·s", "·s²"].map(|rest| compound(unit, rest));
    described([
        ("iae", "IAE", &iae, "The integral of the error's size"),
        ("ise", "ISE", &ise, "The integral of the squared error"),
        ("itae", "ITAE", &itae, "The integral of the error's size times the time, so that late errors weigh most"),
        ("effort", "Effort", &compound(effort_unit, "²·s"), "The integral of the squared effort"),
        ("final_error", "Final error", unit, "The target less the actual value, at the end"),
        ("overshoot", "Overshoot %", "", "How far it goes past the target, as a share of the last step"),
        ("rise_time", "Rise time", "s", "The time from 10% to 90% of the last step"),
        ("settling_time", "Settling time", "s", "The time from the last step until it stays within 2% of the target"),
        ("undershoot", "Undershoot %", "", "How far it goes the wrong way, as a share of the last step"),
        ("drive_travel", "Drive travel", effort_unit, "The sizes of the effort's changes, added up"),
    ])
}

/// The measures of a plant with a load.
pub fn loading(track: &Track) -> [Measure; 2] {
    let recovery = "The time from a load until the error stays within 5% of its peak, in the same run with no noise";
    described([
        ("load_deviation", "Load deviation", &track.unit, "The farthest that it is from the target after a load"),
        (RECOVERY_TIME, "Recovery time", "s", recovery),
    ])
}

/// The keys of the measures that grow with the error. A run can be good at any other by doing nothing.
pub const OF_THE_ERROR: [&str; 4] = ["iae", "ise", "itae", "final_error"];

/// The measure of a plant with a `Stop`.
pub fn stopping() -> Measure {
    Measure::of_any_size("stopped_at", "Stopped at", "The time at which the Stop formula ended the run", Better::Higher)
        .with_unit("s")
}

/// The tracked values at one sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub actual: f64,
    pub target: f64,
    pub effort: Option<f64>,
    /// Whether a load comes or goes at this sample.
    pub has_load_switched: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Measures {
    /// How many samples there have been, and the last of them, which the sums do not have yet.
    samples: usize,
    last: Point,
    /// The sums of |e|, e², k·|e| and u².
    sums: [f64; 4],
    /// The sum of the sizes of the effort's changes.
    travel: f64,
    response: StepResponse,
    /// For each step before the last, its size and its overshoot.
    earlier: Vec<(f64, f64)>,
    loads: Vec<LoadResponse>,
}

/// The response to the latest change of the target, up to the first load after it.
#[derive(Clone, Debug, Default)]
struct StepResponse {
    start: usize,
    /// The last sample that counts.
    end: usize,
    from: f64,
    /// Whether there is a way to go, and the target jumped to its value rather than slid there.
    is_step: bool,
    is_cut_by_load: bool,
    /// The largest and the least share of the way so far.
    peak: f64,
    trough: f64,
    /// The first samples at 10% and at 90% of the way.
    rise: [Option<usize>; 2],
    /// Whether 90% of the way has been covered, even after a load.
    has_arrived: bool,
    last_unsettled: usize,
}

/// The response to a load, up to the target's next step. It takes in any further load that comes before it has
/// recovered, as the end of a gust does.
#[derive(Clone, Debug, Default)]
struct LoadResponse {
    start: usize,
    /// The last sample that counts.
    end: usize,
    /// The largest size of the error so far.
    peak: f64,
    last_unrecovered: usize,
}

impl StepResponse {
    fn add(&mut self, index: usize, Point { actual, target, .. }: Point) {
        let share = (actual - self.from) / (target - self.from);
        self.has_arrived |= share >= 0.9;
        if self.is_cut_by_load {
            return;
        }
        (self.end, self.peak, self.trough) = (index, self.peak.max(share), self.trough.min(share));
        for (first, level) in self.rise.iter_mut().zip([0.1, 0.9]) {
            *first = first.or((share >= level).then_some(index));
        }
        if (share - 1.0).abs() > SETTLING_BAND {
            self.last_unsettled = index;
        }
    }

    /// The overshoot in percent. It is unknown if a load came while the response was still on its way.
    fn overshoot(&self) -> Option<f64> {
        (!self.is_cut_by_load || self.rise[1].is_some()).then(|| 100.0 * (self.peak - 1.0).max(0.0))
    }
}

impl LoadResponse {
    fn add(&mut self, index: usize, error: f64) {
        (self.end, self.peak) = (index, self.peak.max(error));
        if error >= RECOVERY_BAND * self.peak {
            self.last_unrecovered = index;
        }
    }

    /// How many samples the recovery took, if there was one.
    fn recovery(&self) -> Option<usize> {
        (self.last_unrecovered < self.end).then(|| self.last_unrecovered + 1 - self.start)
    }
}

impl Measures {
    pub fn add(&mut self, point: Point) {
        let (index, Point { actual, target, .. }) = (self.samples, point);
        if index > 0 {
            let (error, effort) = (self.last.target - self.last.actual, self.last.effort.unwrap_or(0.0));
            let terms = [error.abs(), error * error, (index - 1) as f64 * error.abs(), effort.powi(2)];
            self.sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            self.travel += (point.effort.unwrap_or(0.0) - effort).abs();
        }
        let has_changed = index == 0 || target != self.last.target;
        let is_sliding = index > 1 && self.response.start == index - 1;
        if has_changed {
            self.earlier.extend(self.step_response().and_then(|it| Some((self.size_of_step(), it.overshoot()?))));
            let has_way = (target - actual).abs() > 1e-12 * target.abs().max(actual.abs());
            self.response =
                StepResponse { start: index, from: actual, is_step: has_way && !is_sliding, ..StepResponse::default() };
        }
        if !has_changed || is_sliding {
            self.follow_load(index, point);
        }
        self.response.add(index, point);
        (self.samples, self.last) = (index + 1, point);
    }

    /// Takes in a sample at which the target has not jumped.
    fn follow_load(&mut self, index: usize, point: Point) {
        let is_followed = |load: &LoadResponse| load.end + 1 == index;
        if point.has_load_switched {
            self.response.is_cut_by_load = true;
            if !self.loads.last().is_some_and(|load| is_followed(load) && load.recovery().is_none()) {
                self.loads.push(LoadResponse { start: index, end: index - 1, ..LoadResponse::default() });
            }
        }
        if let Some(load) = self.loads.last_mut().filter(|load| is_followed(load)) {
            load.add(index, (point.target - point.actual).abs());
        }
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
        let last = self.step_response()?.overshoot()?;
        let largest = self.earlier.iter().map(|step| step.0).fold(self.size_of_step(), f64::max);
        let overshoots = self.earlier.iter().filter(|step| step.0 >= LEAST_STEP * largest).map(|step| step.1);
        overshoots.reduce(f64::max).filter(|&worst| worst > last).map(|value| EarlierFigure { key: "overshoot", value })
    }

    /// Whether the response has covered 90% of the last step, if there is one.
    pub fn has_arrived(&self) -> bool {
        self.step_response().is_none_or(|response| response.has_arrived)
    }

    /// The figures so far, for samples that are `step` apart.
    pub fn values(&self, step: f64) -> [Option<f64>; 10] {
        let ([absolute, squared, timed, effort], response) = (self.sums, self.step_response());
        let time = |samples: usize| number::tidy(samples as f64 * step);
        [
            Some(step * absolute),
            Some(step * squared),
            Some(step * step * timed),
            self.last.effort.map(|_| step * effort),
            Some(self.last.target - self.last.actual),
            response.and_then(StepResponse::overshoot),
            response.and_then(|it| Some(time(it.rise[1]? - it.rise[0]?))),
            response.filter(|it| it.last_unsettled < it.end).map(|it| time(it.last_unsettled + 1 - it.start)),
            response.map(|it| 100.0 * it.trough.abs()),
            self.last.effort.map(|_| self.travel),
        ]
    }

    /// The loads that there has been time to follow.
    fn followed_loads(&self) -> impl Iterator<Item = &LoadResponse> {
        self.loads.iter().filter(|load| load.start < load.end)
    }

    /// The worst deviation after a load.
    pub fn load_deviation(&self) -> Option<f64> {
        self.followed_loads().map(|load| load.peak).reduce(f64::max)
    }

    /// The slowest recovery from a load, for samples that are `step` apart.
    pub fn recovery_time(&self, step: f64) -> Option<f64> {
        let recoveries: Vec<usize> = self.followed_loads().map(LoadResponse::recovery).collect::<Option<_>>()?;
        recoveries.into_iter().max().map(|samples| number::tidy(samples as f64 * step))
    }
}
