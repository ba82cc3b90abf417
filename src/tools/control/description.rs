//! A loop as an engineer states it, and what follows from that before any controller is made.

use super::linear_model::LinearModel;
use super::quantity;
use crate::runtime::model::{Range, choices, limits, name, number};

/// The drive that holds a setpoint must stay this share of its way from a limit, or the setpoint is never reached.
const HEADROOM: f64 = 0.005;
/// A loop's own pace is about one radian in so many samples.
const SAMPLES_IN_A_RADIAN: f64 = 40.0;
/// A setpoint is proposed to last for at least so many samples.
const LEAST_SAMPLES: f64 = 60.0;

choices! {
    /// A kind of plant to start from.
    Model {
        FirstOrder: "First order with delay", "An oven, a mixer, or most other processes";
        SecondOrder: "Second order", "A mass on a spring, or two lags in a row";
        Integrator: "Integrator", "A level or a position, which adds its input up";
    }
}

/// A control loop in the plant's own units, with times in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// The transfer function from the drive to the controlled value, as text.
    pub plant: String,
    /// Where the plant is before the run.
    pub rest: OperatingPoint,
    /// The setpoints, one after another.
    pub setpoints: Vec<f64>,
    /// The unit of the controlled value, which may be empty.
    pub unit: String,
    /// The least and the most that the drive can be.
    pub drive: Range,
    /// The unit of the drive, which may be empty.
    pub drive_unit: String,
    /// The time between the controller's updates. It is proposed from the plant if there is none.
    pub step: Option<f64>,
    /// How long each setpoint lasts, and the load after them. It is as long as the loop needs if there is none.
    pub hold: Option<f64>,
    /// A step that is added to the plant's input after the last setpoint.
    pub load: Option<f64>,
    /// The standard deviation of the sensor's noise.
    pub noise: Option<f64>,
}

/// A steady state of the plant, from which the transfer function counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OperatingPoint {
    /// The controlled value.
    pub output: f64,
    /// The drive that keeps the plant there.
    pub drive: f64,
}

/// The values that suit a loop, for what its description may leave open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proposals {
    pub step: f64,
    pub load: f64,
    pub noise: f64,
}

/// A description that a controller can be made for.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub description: Loop,
    pub model: LinearModel,
    /// The time between the controller's updates.
    pub step: f64,
    pub proposals: Proposals,
}

impl Model {
    pub fn transfer_function(self) -> &'static str {
        match self {
            Self::FirstOrder => "exp(-s) / (5s + 1)",
            Self::SecondOrder => "1 / (s^2 + 2s + 1)",
            Self::Integrator => "1 / s",
        }
    }
}

impl Loop {
    /// The most setpoints in one run.
    pub const MAX_SETPOINTS: usize = 5;

    /// One step from a rest at 0, with no load, noise or units.
    pub fn new(plant: impl Into<String>, setpoint: f64, drive: Range) -> Self {
        Self {
            plant: plant.into(),
            rest: OperatingPoint::default(),
            setpoints: vec![setpoint],
            unit: String::new(),
            drive,
            drive_unit: String::new(),
            step: None,
            hold: None,
            load: None,
            noise: None,
        }
    }

    /// What suits the loop, if it is one that can work.
    pub fn proposals(&self) -> Option<Proposals> {
        let plain = Self { step: None, hold: None, load: None, noise: None, ..self.clone() };
        let model = LinearModel::parse(&plain.plant).ok()?;
        plain.check_numbers().and_then(|()| plain.check_reach(&model)).ok().map(|()| plain.propose(&model))
    }

    /// A setpoint to add after the others: halfway back to the one before the last, so that the drive can reach it.
    pub fn next_setpoint(&self) -> f64 {
        self.changes().last().map_or(self.rest.output, |(from, to)| number::significant((from + to) / 2.0, 4))
    }

    /// Each change of the setpoint, from the rest on, as the values before and after.
    pub(super) fn changes(&self) -> impl Iterator<Item = (f64, f64)> {
        [self.rest.output].into_iter().chain(self.setpoints.iter().copied()).zip(self.setpoints.iter().copied())
    }

    /// The size of the largest change of the setpoint.
    pub(super) fn largest_change(&self) -> f64 {
        self.changes().map(|(from, to)| (to - from).abs()).fold(0.0, f64::max)
    }

    /// The drive that holds the plant at a value, with no load.
    pub(super) fn steady_drive(&self, model: &LinearModel, value: f64) -> f64 {
        self.rest.drive + (value - self.rest.output) / model.steady_gain()
    }

    /// The drive that holds the first setpoint, which a controller with no integral must be given.
    pub(super) fn bias(&self, model: &LinearModel) -> f64 {
        number::significant(self.steady_drive(model, self.setpoints[0]), 6)
    }

    /// How far the drive can go from `from`, upwards if `direction` is positive.
    fn room(&self, from: f64, direction: f64) -> f64 {
        if direction > 0.0 { self.drive.max - from } else { from - self.drive.min }
    }

    /// About how long the slowest change takes with the drive at its limit.
    pub(super) fn travel_time(&self, model: &LinearModel) -> f64 {
        let time = |(from, to): (f64, f64)| {
            let room = self.room(self.steady_drive(model, from), (to - from) * model.direction());
            model.time_to_move((to - from).abs() / room)
        };
        self.changes().filter(|(from, to)| from != to).map(time).fold(0.0, f64::max)
    }

    fn check_numbers(&self) -> Result<(), String> {
        let given = [self.rest.output, self.rest.drive, self.drive.min, self.drive.max].into_iter();
        let mut all = given
            .chain(self.setpoints.iter().copied())
            .chain([self.step, self.hold, self.load, self.noise].into_iter().flatten());
        let is_short = |time: Option<f64>| time.is_some_and(|time| time <= 0.0);
        let fault = if !all.all(|value| value.abs() <= limits::MAGNITUDE) {
            format!("every number must be finite, and within ±{:e}", limits::MAGNITUDE)
        } else if !self.drive.is_sound() {
            "the drive's lower limit must be below its upper one".into()
        } else if !(1..=Self::MAX_SETPOINTS).contains(&self.setpoints.len()) {
            format!("a loop has from 1 to {} setpoints", Self::MAX_SETPOINTS)
        } else if is_short(self.step) {
            "the sample time must be above 0".into()
        } else if is_short(self.hold) {
            "a setpoint must last for more than 0 s".into()
        } else if self.noise.is_some_and(|noise| noise < 0.0) {
            "the noise is a standard deviation, and cannot be below 0".into()
        } else {
            return Ok(());
        };
        Err(fault)
    }

    /// Refuses a setpoint that no drive within the limits can bring the plant to, or hold it at.
    fn check_reach(&self, model: &LinearModel) -> Result<(), String> {
        let (value, drive) = (|it: f64| quantity(it, &self.unit), |it: f64| quantity(it, &self.drive_unit));
        let limits = format!("{} to {}", number::brief(self.drive.min), drive(self.drive.max));
        let is_held =
            |needed: f64| self.drive.contains(self.rest.drive + (needed - self.rest.drive) * (1.0 + HEADROOM));
        for (from, to) in self.changes() {
            let (needed, unreached) =
                (self.steady_drive(model, to), format!("the drive cannot reach the setpoint of {}", value(to)));
            if model.integrates() && !self.drive.contains(needed) {
                return Err(format!(
                    "{unreached}: the plant stands still only with a drive of {}, and the limits are {limits}; \
                     widen them, or give the drive at rest",
                    drive(needed)
                ));
            } else if !is_held(needed) {
                let ends = [self.drive.min, self.drive.max]
                    .map(|it| self.rest.output + (it - self.rest.drive) * model.steady_gain());
                let reach = Range::spanning(ends).unwrap_or(self.drive);
                return Err(format!(
                    "{unreached}: that takes a steady {}, and a drive of {limits} holds the plant only between {} and {}; \
                     choose a setpoint between those, or widen the limits",
                    drive(needed),
                    number::brief(reach.min),
                    value(reach.max)
                ));
            } else if from != to && self.room(self.steady_drive(model, from), (to - from) * model.direction()) <= 0.0 {
                let way = if to > from { "up" } else { "down" };
                return Err(format!(
                    "{unreached}: with a drive of {limits} the plant cannot go {way} from {}; widen the limits, or give \
                     the drive at rest",
                    value(from)
                ));
            }
        }
        let last = self.setpoints[self.setpoints.len() - 1];
        match self.load.map(|load| (load, self.steady_drive(model, last) - load)) {
            Some((load, needed)) if !is_held(needed) => Err(format!(
                "the drive cannot reach the setpoint of {} under the load of {}: that takes a steady {}, and the limits are \
                 {limits}; choose a smaller load, or widen the limits",
                value(last),
                drive(load),
                drive(needed)
            )),
            _ => Ok(()),
        }
    }

    fn propose(&self, model: &LinearModel) -> Proposals {
        let step = number::round_step(model.fitting_step(self.travel_time(model)) / 1.6);
        let change = self.largest_change();
        // The load opposes the last change, if the drive has room to answer it that way.
        let (from, to) = self.changes().last().unwrap_or_default();
        let (steady, pushed) = (self.steady_drive(model, to), if to < from { -1.0 } else { 1.0 } * model.direction());
        let answer = if self.room(steady, pushed) > 0.05 * self.room(steady, -pushed) { pushed } else { -pushed };
        let felt =
            if change > 0.0 { 0.3 * change / model.size_at(1.0 / (SAMPLES_IN_A_RADIAN * step)) } else { f64::INFINITY };
        let load = -answer * number::significant(felt.min(0.3 * self.room(steady, answer)), 1);
        let size = if change > 0.0 { change } else { load.abs() * model.size_at(1.0 / (SAMPLES_IN_A_RADIAN * step)) };
        Proposals { step, load, noise: number::significant(0.002 * size, 1) }
    }
}

impl Problem {
    /// # Errors
    /// Fails with the cause and the fix, if no controller could do what the description asks.
    pub fn new(mut description: Loop) -> Result<Self, String> {
        description.check_numbers()?;
        description.load.take_if(|load| *load == 0.0);
        description.noise.take_if(|noise| *noise == 0.0);
        let model = LinearModel::parse(&description.plant)?;
        if description.largest_change() == 0.0 && description.load.is_none() {
            let rest = quantity(description.rest.output, &description.unit);
            return Err(format!(
                "the plant rests at the setpoint of {rest}, so nothing would move; choose another, or add a load"
            ));
        }
        description.check_reach(&model)?;
        let proposals = description.propose(&model);
        Ok(Self { step: description.step.unwrap_or(proposals.step), description, model, proposals })
    }

    /// The standard deviation that the sensor's noise may give the drive.
    pub fn allowed_jitter(&self) -> f64 {
        let response = self.model.size_at(1.0 / (SAMPLES_IN_A_RADIAN * self.proposals.step));
        let usual = (self.description.largest_change() / response).max(self.description.load.unwrap_or(0.0).abs());
        0.03 * self.description.drive.span().min(10.0 * usual)
    }

    /// A round time for each setpoint to last, of at least `needed` and of whole steps.
    pub fn round_hold(&self, needed: f64) -> f64 {
        let least = needed.max(LEAST_SAMPLES * self.step);
        let grain = number::round_step(least / 12.0);
        number::tidy((((least / grain).ceil() * grain) / self.step).round() * self.step)
    }

    /// Why no `controller` of a kind was found for the plant, and what to try.
    pub fn not_held(&self, controller: &str) -> String {
        let is_whole = controller.ends_with("PID");
        let controller = controller.replacen("Fuzzy", "fuzzy", 1).replacen("Scheduled", "scheduled", 1);
        let cause = match self.model.is_unstable() {
            true => format!("the plant is unstable, and no {controller} was found that holds it"),
            false => format!("no {controller} was found that keeps this plant steady"),
        };
        let is_slow = self.step > self.proposals.step;
        let fixes = [
            (!is_whole).then(|| "a PID structure".to_owned()),
            is_slow.then(|| format!("a sample time of {} s", number::short(self.proposals.step))),
            Some("wider limits on the drive".into()),
            Some("a smaller step of the setpoint".into()),
        ];
        let delay = if self.model.delay > 0.0 && self.model.is_unstable() {
            ". Too long a dead time rules out every gain"
        } else {
            ""
        };
        format!("{cause}; try {}{delay}", name::list(fixes.into_iter().flatten(), "or"))
    }
}
