//! The formulas of each structure around a fuzzy system.

use std::sync::Arc;

use super::description::{Loop, Problem};
use super::pid::Pid;
use super::preview::{DRIVE_MAX, DRIVE_MIN, REST_DRIVE, derivative_gain, filter_time, gain};
use super::wiring::{DRIVE, Feed, MEASURED, SETPOINT, Structure, Use, Wiring};
use crate::runtime::model::controller::{Controller, ControllerInput};
use crate::runtime::model::signal::{Formula, Named, Parameter};
use crate::runtime::model::{Choice, Edit, Range, Side, System, Variable, name, number};
use crate::runtime::project::{Chain, Member};

pub const LOOP_ERROR: &str = "LoopError";
pub const MEASURED_RATE: &str = "MeasuredRate";
pub const ERROR_GAIN: &str = "ErrorGain";
pub const INTEGRAL_GAIN: &str = "IntegralGain";
pub const RATE_FILTER: &str = "RateFilter";
const SEEN_ERROR: &str = "SeenError";
const BIAS: &str = "Bias";
const RATE_GAIN: &str = "RateGain";
const OUTPUT_GAIN: &str = "OutputGain";

/// An input's range, and the output's, is this many times what a trial needs of it.
const SPARE: f64 = 1.25;
/// The rules of a new scheduled PID may raise and lower each gain by this share.
const SWING: f64 = 0.3;

/// What a controller's gains are worked out from.
#[derive(Clone, Copy)]
pub struct Scales {
    /// The linear controller that the fuzzy one is to act like near its zero.
    pub linear: Pid,
    /// The largest size of the error and of its rate with that controller.
    pub peaks: [f64; 2],
    /// The drive that a controller with no integral is given.
    pub bias: f64,
}

/// The controller of a wiring's structure around `chain`, which has none.
pub fn around(chain: &Chain, wiring: &Wiring, description: &Loop, step: f64, scales: Scales) -> Controller {
    let mut builder = Builder { chain, wiring, description, scales, controller: Controller::new(step) };
    builder.signal(LOOP_ERROR, format!("{SETPOINT} - {MEASURED}"));
    let is_scheduled = wiring.structure == Some(Structure::Scheduled);
    if is_scheduled || wiring.feeds.iter().any(|feed| matches!(feed, Feed::Rate | Feed::RateSize)) {
        builder.signal(MEASURED_RATE, format!("rate(lowpass({MEASURED}, {RATE_FILTER}))"));
    }
    if is_scheduled {
        builder.scheduled()
    } else {
        builder.direct()
    }
    let mut controller = builder.controller;
    let others = chain.output_names().zip(&wiring.uses).filter(|(_, it)| **it == Use::Nothing).map(|(it, _)| it);
    controller.outputs = Some([DRIVE].into_iter().chain(others).map(str::to_owned).collect());
    let shared = [(RATE_FILTER, filter_time(scales.linear.filter)), (REST_DRIVE, description.rest.drive.into())];
    let limits = [(DRIVE_MIN, description.drive.min.into()), (DRIVE_MAX, description.drive.max.into())];
    let used: Vec<(_, Parameter)> = shared.into_iter().chain(limits).filter(|(own, _)| controller.reads(own)).collect();
    controller.parameters.extend(used.into_iter().map(|(own, value)| Named::new(own, value)));
    controller.inputs = inputs(description).into();
    controller
}

/// A controller with round gains, for a new system of a structure that has no plant yet. There is none if a variable has
/// a name that it needs.
pub fn placeholder(chain: &Chain, structure: Structure) -> Option<Arc<Controller>> {
    let wiring = Wiring::of_new_system(structure);
    let is_free = make_room(chain, &wiring).is_ok_and(|(edits, _)| edits.len() == 1);
    is_free.then(|| with_round_gains(chain, &wiring).into())
}

fn with_round_gains(chain: &Chain, wiring: &Wiring) -> Controller {
    let scales = Scales { linear: Pid::ROUND, peaks: [1.0 / SPARE; 2], bias: 0.0 };
    around(chain, wiring, &Loop::new("", 1.0, Range::new(-2.0, 2.0)), 0.02, scales)
}

/// The design's own inputs, with a range that shows all the loop's values.
fn inputs(description: &Loop) -> [ControllerInput; 2] {
    let (rest, first) = (description.rest.output, description.setpoints[0]);
    let used = Range::spanning(description.setpoints.iter().copied().chain([rest])).filter(|it| it.is_sound());
    let range = used.map(|used| {
        let grain = number::round_step(used.span() / 10.0);
        Range::new(
            number::round_to(used.min - used.span() / 4.0, grain),
            number::round_to(used.max + used.span() / 4.0, grain),
        )
    });
    let input = |own: &str, default: f64| ControllerInput {
        name: own.into(),
        range,
        unit: description.unit.trim().into(),
        default,
    };
    [input(SETPOINT, first), input(MEASURED, number::tidy(first + (rest - first) / 5.0))]
}

/// A controller that a design keeps, with the loop's sample time and with its limits and units if it has them.
pub fn refitted(controller: &Controller, problem: &Problem) -> Arc<Controller> {
    let (mut controller, own) = (Controller { step: problem.step, ..controller.clone() }, &problem.description);
    let is_made_here = Structure::of(&controller).is_some();
    let shared = [
        (DRIVE_MIN, own.drive.min),
        (DRIVE_MAX, own.drive.max),
        (REST_DRIVE, own.rest.drive),
        (BIAS, own.bias(&problem.model)),
    ];
    for (wanted, value) in shared.into_iter().take(if is_made_here { shared.len() } else { 2 }) {
        controller.parameters.iter_mut().filter(|it| it.name == wanted).for_each(|it| it.value.set(value));
    }
    for input in controller.inputs.iter_mut().filter(|_| is_made_here) {
        *input = inputs(own).into_iter().find(|it| it.name == input.name).unwrap_or(input.clone());
    }
    controller.into()
}

/// The edits that take a design's controller away and rename the fuzzy variables whose names a new one needs, and the
/// design after them.
///
/// # Errors
/// Fails for a project with such a variable, since its systems are other documents.
pub fn make_room(chain: &Chain, wiring: &Wiring) -> Result<(Vec<Edit>, Chain), String> {
    let bare = chain.with_controller(None, None);
    let sample = with_round_gains(&bare, wiring);
    let system = bare.interface();
    let mut edits = vec![Edit::SetController(None)];
    for (id, variable) in system.variables() {
        let feed = wiring.feeds.get(id.index).filter(|_| id.side == Side::Input);
        let is_its_own = usize::from(feed.is_some_and(|&feed| feed != Feed::Constant));
        if sample.names().filter(|(_, own)| name::same(own, &variable.name)).count() > is_its_own {
            if !chain.is_one_system() {
                return Err(format!("the controller needs the name {}; rename that {}", variable.name, id.side.noun()));
            }
            edits.push(Edit::RenameVariable(id, system.unused_name(&format!("Fuzzy{}", variable.name))));
        }
    }
    if edits.len() == 1 {
        return Ok((edits, bare));
    }
    let mut renamed = System::clone(system);
    Edit::All(edits.clone()).apply(&mut renamed);
    Ok((edits, Member::new(&chain.members()[0].name, renamed).into()))
}

/// The name of the parameter that a scheduled gain has at rest.
pub fn base_gain(gain: Use) -> String {
    format!("Base{}", gain.key())
}

fn active_gain(gain: Use) -> String {
    format!("Active{}", gain.key())
}

/// What a controller that was made here does with a fuzzy output.
pub fn use_of(controller: &Controller, output: &str) -> Use {
    let Some(reader) = controller.signals.iter().find(|it| it.value.names().any(|own| name::same(own, output))) else {
        return Use::Nothing;
    };
    Use::GAINS.into_iter().find(|&gain| active_gain(gain) == reader.name).unwrap_or(Use::Drive)
}

/// The value that an input has when what it gets is 0, and how far it can go from there.
fn scale_of(input: &Variable, feed: Feed) -> (f64, f64) {
    match input.range.or_drawable() {
        range if matches!(feed, Feed::ErrorSize | Feed::RateSize) => (range.min, range.span()),
        range if range.min < 0.0 && range.max > 0.0 => (0.0, range.max.min(-range.min)),
        range => (number::tidy(range.middle()), number::tidy(range.span() / 2.0)),
    }
}

struct Builder<'a> {
    chain: &'a Chain,
    wiring: &'a Wiring,
    description: &'a Loop,
    scales: Scales,
    controller: Controller,
}

impl Builder<'_> {
    fn signal(&mut self, own: &str, formula: String) {
        self.controller.signals.push(Named::new(own, Formula::new(formula)));
    }

    /// Adds a parameter, unless the controller has it.
    fn parameter(&mut self, own: &str, parameter: Parameter) {
        if self.controller.parameters.iter().all(|it| it.name != own) {
            self.controller.parameters.push(Named::new(own, parameter));
        }
    }

    fn inputs(&self) -> impl Iterator<Item = (&Variable, Feed)> {
        self.chain.interface().inputs.iter().zip(self.wiring.feeds.iter().copied())
    }

    /// A fuzzy output with the loop settled, but for one input that is moved by a share of its reach.
    fn output_with(&self, output: usize, moved: Option<(usize, f64)>) -> f64 {
        let value = |(at, (input, feed)): (usize, (&Variable, Feed))| match (feed, scale_of(input, feed)) {
            (Feed::Constant, _) => input.default,
            (Feed::Setpoint | Feed::Measured, _) => self.description.setpoints[0],
            (_, (zero, reach)) => {
                zero + reach * moved.filter(|(index, _)| *index == at).map_or(0.0, |(_, share)| share)
            }
        };
        let values: Vec<f64> = self.inputs().enumerate().map(value).collect();
        self.chain.trace(&values).map_or(f64::NAN, |trace| trace.outputs[output])
    }

    /// A fuzzy output less its value in the settled loop, as a formula, and the most that this can be.
    fn centred(&self, output: usize) -> (String, f64) {
        let variable = &self.chain.interface().outputs[output];
        let range = variable.range.or_drawable();
        let zero = Some(self.output_with(output, None)).filter(|it| it.is_finite()).unwrap_or(range.middle());
        let zero = number::round_to(zero, number::round_step(range.span() * 1e-7));
        let text = match zero {
            0.0 => variable.name.clone(),
            _ => format!("({} {} {})", variable.name, if zero > 0.0 { '-' } else { '+' }, number::exact(zero.abs())),
        };
        (text, number::significant((range.max - zero).max(zero - range.min), 3))
    }

    /// How much a fuzzy output changes over the reach of an input, going by the settled loop's surroundings.
    fn slope(&self, output: usize, input: usize) -> f64 {
        let slope =
            2.0 * (self.output_with(output, Some((input, 0.25))) - self.output_with(output, Some((input, -0.25))));
        let reach = self.chain.interface().outputs[output].range.or_drawable().span() / 2.0;
        if slope.abs() > 0.02 * reach { slope } else { reach }
    }

    /// Feeds each input. `gain_of` gives the gain that takes an input through its reach, from its index and its feed.
    fn feed_inputs(&mut self, gain_of: impl Fn(&Self, usize, Feed) -> f64) {
        for (index, (input, &feed)) in self.chain.interface().inputs.iter().zip(&self.wiring.feeds).enumerate() {
            let (zero, reach) = scale_of(input, feed);
            let (own, term) = match feed {
                Feed::Error => (ERROR_GAIN, format!("{ERROR_GAIN} * {LOOP_ERROR}")),
                Feed::ErrorSize => (ERROR_GAIN, format!("abs({ERROR_GAIN} * {LOOP_ERROR})")),
                Feed::Rate => (RATE_GAIN, format!("-{RATE_GAIN} * {MEASURED_RATE}")),
                Feed::RateSize => (RATE_GAIN, format!("abs({RATE_GAIN} * {MEASURED_RATE})")),
                Feed::Integral => {
                    let (reach, error) = (number::exact(reach), self.integrand());
                    (INTEGRAL_GAIN, format!("integral({INTEGRAL_GAIN} * {error} * Integrating, -{reach}, {reach})"))
                }
                Feed::Setpoint | Feed::Measured | Feed::Constant => {
                    let source = feed.own_name().filter(|own| !name::same(own, &input.name));
                    source.into_iter().for_each(|source| self.signal(&input.name, source.into()));
                    continue;
                }
            };
            let bounded = if own == RATE_GAIN { derivative_gain } else { gain };
            self.parameter(own, bounded(reach * gain_of(self, index, feed)));
            let formula =
                if zero == 0.0 { term } else { format!("{} + {term}", number::exact(zero)).replace("+ -", "- ") };
            self.signal(&input.name, formula);
        }
    }

    /// The gain that takes the error or its rate through an input's reach, with some to spare.
    fn filling_gain(&self, feed: Feed) -> f64 {
        1.0 / (SPARE * self.scales.peaks[usize::from(matches!(feed, Feed::Rate | Feed::RateSize))])
    }

    /// The formulas of a structure in which a fuzzy output drives the plant.
    fn direct(&mut self) {
        let output = self.wiring.uses.iter().position(|&it| it == Use::Drive).unwrap_or(0);
        let (Scales { linear, peaks, bias }, Loop { drive, rest, .. }) = (self.scales, self.description);
        let is_incremental = self.wiring.is_incremental();
        // This is the gain that a term should come to, and the most that the term must be able to give.
        let wanted = |feed: Feed| match (feed, is_incremental) {
            (Feed::Error, false) => Some((linear.kp, linear.kp.abs() * peaks[0])),
            (Feed::Rate, false) => Some((linear.kd, linear.kd.abs() * peaks[1])),
            (Feed::Error, true) => Some((linear.ki, linear.ki.abs() * peaks[0])),
            (Feed::Rate, true) => Some((linear.kp, linear.kp.abs() * peaks[1])),
            (Feed::Integral, _) => Some((linear.ki, (drive.max - rest.drive).max(rest.drive - drive.min))),
            _ => None,
        };
        let needs = self
            .inputs()
            .enumerate()
            .filter_map(|(at, (_, feed))| Some(wanted(feed)?.1 / self.slope(output, at).abs()));
        // A rule that says to open a valve must open it, so the inputs' gains take the loop's sign.
        let output_gain = gain(SPARE * needs.fold(0.0, f64::max));
        self.feed_inputs(|builder, index, feed| match wanted(feed) {
            Some((gain, _)) => gain / (output_gain.value * builder.slope(output, index)),
            None => builder.filling_gain(feed),
        });
        self.parameter(OUTPUT_GAIN, output_gain);

        let action = format!("{OUTPUT_GAIN} * {}", self.centred(output).0);
        if is_incremental {
            self.signal(
                DRIVE,
                format!("clamp(previous({DRIVE}, {REST_DRIVE}) + {action} * dt, {DRIVE_MIN}, {DRIVE_MAX})"),
            );
        } else if self.wiring.structure == Some(Structure::Pd) {
            self.parameter(BIAS, bias.into());
            self.signal(DRIVE, format!("clamp({BIAS} + {action}, {DRIVE_MIN}, {DRIVE_MAX})"));
        } else if let Some(integral) = self.wiring.feeds.iter().position(|&feed| feed == Feed::Integral) {
            let sign = if self.slope(output, integral) > 0.0 { "" } else { "-" };
            self.limit(format!("{REST_DRIVE} + {action}"), &format!("{sign}{INTEGRAL_GAIN}"));
        } else {
            self.parameter(INTEGRAL_GAIN, gain(linear.ki));
            self.integrate(INTEGRAL_GAIN);
            self.limit(format!("IntegralTerm + {action}"), INTEGRAL_GAIN);
        }
    }

    /// The formulas of a PID whose gains the fuzzy outputs raise and lower. In the settled loop each has its base value.
    fn scheduled(&mut self) {
        self.feed_inputs(|builder, _, feed| builder.filling_gain(feed));
        let Pid { kp, ki, kd, .. } = self.scales.linear;
        let [kp, ki, kd] = [(Use::Kp, kp), (Use::Ki, ki), (Use::Kd, kd)].map(|(term, value)| {
            let (base, swing) = (base_gain(term), format!("{}Swing", term.key()));
            self.parameter(&base, if term == Use::Kd { derivative_gain(value) } else { gain(value) });
            let Some(output) = self.wiring.uses.iter().position(|&it| it == term) else { return base };
            self.parameter(&swing, Parameter { bounds: Some(Range::UNIT), ..SWING.into() });
            let (change, reach) = self.centred(output);
            let share = if reach == 1.0 { change } else { format!("{change} / {}", number::exact(reach)) };
            self.signal(&active_gain(term), format!("{base} * (1 + {swing} * {share})"));
            active_gain(term)
        });
        self.integrate(&ki);
        self.limit(format!("{kp} * {LOOP_ERROR} + IntegralTerm - {kd} * {MEASURED_RATE}"), &ki);
    }

    fn integrate(&mut self, gain: &str) {
        let error = self.integrand();
        self.signal("IntegralTerm", format!("{REST_DRIVE} + integral({gain} * {error} * Integrating)"));
    }

    /// The name of the error that an integral adds up. Rules that drive the plant see the error only as far as their
    /// input reaches. An integral that saw more would outrun them after a large step, and overshoot.
    fn integrand(&mut self) -> &'static str {
        let reach = self.inputs().find(|(_, feed)| *feed == Feed::Error).map(|(input, feed)| scale_of(input, feed).1);
        let Some(reach) = reach.filter(|_| self.wiring.structure != Some(Structure::Scheduled)) else {
            return LOOP_ERROR;
        };
        if self.controller.find(SEEN_ERROR).is_none() {
            let divisor = if reach == 1.0 { String::new() } else { format!(" / {}", number::exact(reach)) };
            self.signal(SEEN_ERROR, format!("{LOOP_ERROR} / max(1, abs({ERROR_GAIN} * {LOOP_ERROR}){divisor})"));
        }
        SEEN_ERROR
    }

    /// Keeps the `wanted` drive within its limits, and stops the integral while that would push it further past one.
    /// `push` has the sign with which a positive error moves the drive.
    fn limit(&mut self, wanted: String, push: &str) {
        self.signal("WantedDrive", wanted);
        self.signal(DRIVE, format!("clamp(WantedDrive, {DRIVE_MIN}, {DRIVE_MAX})"));
        self.signal("Integrating", format!("{push} * {LOOP_ERROR} * (WantedDrive - {DRIVE}) <= 0"));
    }
}
