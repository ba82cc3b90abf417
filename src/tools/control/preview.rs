//! A loop as a plant's formulas, and those formulas read back as a loop.
//!
//! The formulas are all that is stored, so they can say what a description cannot.

use super::description::{Loop, OperatingPoint, Problem};
use super::linear_model::LinearModel;
use super::pid::Pid;
use super::wiring::{DRIVE, Feed, MEASURED, SETPOINT, Structure, Use, Wiring};
use crate::runtime::design::Design;
use crate::runtime::model::signal::{Formula, Named, Parameter};
use crate::runtime::model::{Choice, Range, Variable, name, number};
use crate::runtime::project::Chain;
use crate::tools::sim::worlds::plant::definition::{Track, TransferFunction};
use crate::tools::sim::worlds::plant::{Plant, rational};
use crate::tools::sim::{Constants, Scenario, WorldKind};

/// The parameters that a controller and its plant both have, as one number each.
pub const DRIVE_MIN: &str = "DriveMin";
pub const DRIVE_MAX: &str = "DriveMax";
pub const REST_DRIVE: &str = "RestDrive";
/// The name of the PID's integral term.
pub const PID_INTEGRAL: &str = "PidIntegral";

/// The time between samples, and how long each setpoint lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub step: f64,
    pub hold: f64,
}

/// How a design meets the plant: what its inputs get, which output drives, and the names that the plant must leave it.
#[derive(Clone, Debug)]
pub struct Layout {
    inputs: Vec<(Variable, Feed)>,
    drive: String,
    taken: Vec<String>,
}

/// A preview that was made from a description, and may have been edited since.
pub struct Earlier {
    pub description: Loop,
    pub wiring: Wiring,
    pub pid: Pid,
    /// The plant that the description would make.
    pub as_made: Plant,
    pub as_it_is: Plant,
}

impl Timing {
    /// A timing whose hold is a whole number of steps.
    pub fn whole(step: f64, hold: f64) -> Self {
        Self { step, hold: (hold / step).ceil().max(8.0) * step }
    }
}

impl Default for Layout {
    /// The layout of a plant that runs only its PID.
    fn default() -> Self {
        Self { inputs: Vec::new(), drive: DRIVE.into(), taken: Vec::new() }
    }
}

impl Layout {
    /// The layout of a design with its controller, whose own inputs and outputs `ports` is about.
    pub fn new(chain: &Chain, ports: &Wiring) -> Self {
        let design = Design::of(chain);
        let outside = design.interface();
        let is_plants_own =
            |(input, feed): &(&Variable, Feed)| feed.own_name().is_some_and(|own| name::same(own, &input.name));
        let inputs = outside.inputs.iter().zip(ports.feeds.iter().copied()).filter(|it| !is_plants_own(it));
        let inputs: Vec<(Variable, Feed)> = inputs.map(|(input, feed)| (input.clone(), feed)).collect();
        let parameters = chain.controllers().flat_map(|(_, it)| &it.parameters).map(|it| it.name.as_str());
        let is_made_here = chain.interface().controller.as_deref().and_then(Structure::of).is_some();
        let is_shared = |own: &str| [DRIVE_MIN, DRIVE_MAX].contains(&own) || (is_made_here && own == REST_DRIVE);
        let parameters = parameters.filter(|own| !is_shared(own));
        let taken = inputs.iter().map(|(it, _)| it.name.as_str()).chain(design.output_names()).chain(parameters);
        let drive =
            design.output_names().zip(&ports.uses).find(|(_, it)| **it == Use::Drive).map_or(DRIVE, |(it, _)| it);
        Self { taken: taken.map(str::to_owned).collect(), drive: drive.into(), inputs }
    }

    /// The plant's name for one of its parts, which is `wanted` unless the design has that.
    fn name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| self.taken.iter().any(|own| name::same(own, name));
        if is_taken(wanted) { name::unused(&format!("Loop{wanted}"), is_taken) } else { wanted.into() }
    }

    /// The name of the parameter that holds the setpoint at an index.
    fn target(&self, index: usize) -> String {
        self.name(&if index == 0 { "Target".into() } else { format!("Target{}", index + 1) })
    }

    /// A formula whose names in braces are the plant's parts.
    fn formula(&self, text: &str) -> Formula {
        let pieces = text.split(['{', '}']).enumerate();
        Formula::new(pieces.map(|(at, it)| if at % 2 == 1 { self.name(it) } else { it.into() }).collect::<String>())
    }

    fn feed(&self, feed: Feed) -> Option<Formula> {
        Some(self.formula(match feed {
            Feed::Error => "{Setpoint} - {Measured}",
            Feed::Rate => "-rate({Measured})",
            Feed::Integral => "integral({Setpoint} - {Measured})",
            Feed::ErrorSize => "abs({Setpoint} - {Measured})",
            Feed::RateSize => "abs(rate({Measured}))",
            Feed::Setpoint => "{Setpoint}",
            Feed::Measured => "{Measured}",
            Feed::Constant => return None,
        }))
    }

    pub fn plant(&self, problem: &Problem, pid: Pid, timing: Timing) -> Plant {
        self.plant_of(&problem.description, &problem.model, pid, timing)
    }

    fn plant_of(&self, description: &Loop, model: &LinearModel, pid: Pid, timing: Timing) -> Plant {
        let Loop { setpoints, load, noise, unit, drive_unit, .. } = description;
        let start_of = |index: usize| number::exact(number::tidy(index as f64 * timing.hold));
        let later = (1..setpoints.len())
            .map(|at| format!(" + ({} - {}) * step({})", self.target(at), self.target(at - 1), start_of(at)));
        // A plant that passes its input straight through takes it a sample late, or the loop would have no lag in it.
        let taken = if model.is_direct() && model.delay == 0.0 {
            "previous({AppliedDrive}, {RestDrive})"
        } else {
            "{AppliedDrive}"
        };
        let signals = [
            Some((SETPOINT, self.target(0) + &later.collect::<String>())),
            Some(("AppliedDrive", format!("clamp({}, {{DriveMin}}, {{DriveMax}})", self.drive))),
            load.map(|_| ("Load", format!("{{LoadSize}} * step({})", start_of(setpoints.len())))),
            Some(("Actual", "{RestOutput} + {Response}".into())),
            Some((MEASURED, format!("{{Actual}}{}", noise.map_or("", |_| " + noise({NoiseSize})")))),
        ];
        let named = |(wanted, text): (&str, String)| Named::new(self.name(wanted), self.formula(&text));
        let fed = self.inputs.iter().filter_map(|(input, feed)| Some(Named::new(&input.name, self.feed(*feed)?)));
        let input =
            self.formula(&format!("{{PlantGain}} * ({taken} - {{RestDrive}}{})", load.map_or("", |_| " + {Load}")));
        let delay = (model.delay > 0.0).then(|| self.formula("{DeadTime}"));
        let track =
            Track::new(self.formula("{Actual}"), self.formula("{Setpoint}"), Some(self.formula("{AppliedDrive}")));
        Plant {
            step: timing.step,
            duration: number::tidy(timing.hold * (setpoints.len() + usize::from(load.is_some())) as f64),
            parameters: self.parameters(description, model, pid),
            transfer_functions: vec![Named::new(
                self.name("Response"),
                TransferFunction { input, delay, ..model.block.clone() },
            )],
            signals: signals.into_iter().flatten().map(named).chain(fed).collect(),
            baseline: self.pid(),
            track: Some(Track { unit: unit.trim().into(), effort_unit: drive_unit.trim().into(), ..track }),
            ..Plant::default()
        }
    }

    fn parameters(&self, description: &Loop, model: &LinearModel, pid: Pid) -> Vec<Named<Parameter>> {
        let Loop { setpoints, rest, drive, load, noise, .. } = description;
        let slider = |value: f64, bounds: Option<Range>| Parameter { value, bounds, is_locked: Some(true) };
        let up_to_twice = |value: f64| slider(value, Range::spanning([0.0, 2.0 * value]));
        let own = [
            Some(("RestOutput", rest.output.into())),
            Some((REST_DRIVE, rest.drive.into())),
            Some((DRIVE_MIN, drive.min.into())),
            Some((DRIVE_MAX, drive.max.into())),
            Some(("PlantGain", slider(1.0, Some(Range::new(0.5, 2.0))))),
            (model.delay > 0.0)
                .then(|| ("DeadTime", slider(model.delay, Some(Range::new(model.delay / 2.0, 2.0 * model.delay))))),
            load.map(|size| ("LoadSize", up_to_twice(size))),
            noise.map(|size| ("NoiseSize", up_to_twice(size))),
            Some(("Kp", gain(pid.kp))),
            Some(("Ki", integral_gain(pid.ki))),
            Some(("Kd", derivative_gain(pid.kd))),
            Some(("Filter", filter_time(pid.filter))),
        ];
        let constant = |(input, _): &(Variable, Feed)| {
            let bounds = Some(input.range.or_drawable()).filter(|&it| it != Range::UNBOUNDED && !input.is_discrete());
            Named::new(&input.name, slider(input.default, bounds))
        };
        let targets = setpoints.iter().enumerate().map(|(index, &value)| Named::new(self.target(index), value));
        let own = own.into_iter().flatten().map(|(wanted, value): (_, Parameter)| Named::new(self.name(wanted), value));
        targets.chain(own).chain(self.inputs.iter().filter(|(_, feed)| *feed == Feed::Constant).map(constant)).collect()
    }

    /// The PID's formulas. Its integral stops while it would push the drive further past a limit.
    fn pid(&self) -> Vec<Named<Formula>> {
        let own = [
            ("PidError", "{Setpoint} - {Measured}".to_owned()),
            ("PidIntegrating", format!("{{Ki}} * {{PidError}} * ({{PidWanted}} - {}) <= 0", self.drive)),
            (PID_INTEGRAL, "{RestDrive} + integral({Ki} * {PidError} * {PidIntegrating})".into()),
            ("PidWanted", "{Kp} * {PidError} + {PidIntegral} - {Kd} * rate(lowpass({Measured}, {Filter}))".into()),
        ];
        let drive = Named::new(&self.drive, self.formula("clamp({PidWanted}, {DriveMin}, {DriveMax})"));
        own.into_iter()
            .map(|(wanted, text)| Named::new(self.name(wanted), self.formula(&text)))
            .chain([drive])
            .collect()
    }
}

/// A parameter for the tuner, which may go to a tenth of its value or to ten times it.
pub fn gain(value: f64) -> Parameter {
    let value = number::significant(value, 3);
    let bounds = Range::spanning([value / 10.0, value * 10.0].map(number::tidy)).filter(|bounds| bounds.is_sound());
    Parameter { value, bounds, is_locked: None }
}

/// The PID's gain on the integral. It may all but vanish, since the fuzzy controller has not won if a P or a PD does better.
fn integral_gain(value: f64) -> Parameter {
    let own = gain(value);
    Parameter { bounds: own.bounds.and(Range::spanning([own.value / 1e4, own.value * 10.0].map(number::tidy))), ..own }
}

/// A gain on a rate. It may all but vanish or grow thirtyfold, since plants differ most in how much of that they want.
pub fn derivative_gain(value: f64) -> Parameter {
    let own = gain(value);
    Parameter {
        bounds: own
            .bounds
            .and(Range::spanning([own.value / 300.0, own.value * 30.0].map(|it| number::significant(it, 3)))),
        ..own
    }
}

/// The time of a derivative's filter, which the tuner may lengthen but not do away with.
pub fn filter_time(value: f64) -> Parameter {
    Parameter { bounds: Some(Range::new(number::tidy(value / 2.0), number::tidy(value * 20.0))), ..value.into() }
}

/// A plant's constants as a scenario, which keeps the seed and the rest of an `earlier` one.
pub fn scenario(constants: Constants, earlier: Option<&Scenario>) -> Scenario {
    let kind = WorldKind::find(&constants.world().spec().key).expect("the plant is a listed world");
    let blank = || Scenario { summary: String::new(), ..Scenario::stock(kind) };
    Scenario { constants, systems: Vec::new(), ..earlier.cloned().unwrap_or_else(blank) }
}

/// The loop that `plant` was made from, if it still has the parts by which that is known.
pub fn read(plant: Plant, chain: &Chain) -> Option<Earlier> {
    let mut wiring = Some(Wiring::of_design(chain)).filter(|_| chain.has_controller())?;
    let (design, guessed) = (Design::of(chain), Layout::new(chain, &wiring));
    let signal = |wanted: &str| plant.signals.iter().find(|it| it.name == wanted).map(|it| &it.value);
    for (input, feed) in design.input_names().zip(&mut wiring.feeds).filter(|(it, own)| own.own_name() != Some(it)) {
        let is_written = |feed: &Feed| guessed.feed(*feed).as_ref() == signal(input);
        *feed = Feed::ALL.iter().copied().find(is_written).unwrap_or(*feed);
    }
    let applied = signal(&guessed.name("AppliedDrive"))?;
    wiring.drive_by(design.output_names().position(|output| applied.names().any(|it| name::same(it, output)))?);

    let layout = Layout::new(chain, &wiring);
    let named = |wanted: &str| plant.parameters.iter().find(|it| it.name == wanted).map(|it| it.value.value);
    let value = |wanted: &str| named(&layout.name(wanted));
    let block = plant.transfer_functions.iter().find(|it| it.name == layout.name("Response"))?;
    let model = LinearModel::parse(&rational::print(&in_numbers(&block.value, &plant))).ok()?;
    let setpoints: Vec<f64> = (0..Loop::MAX_SETPOINTS).map_while(|index| named(&layout.target(index))).collect();
    let (track, load) = (plant.track.as_ref().filter(|_| !setpoints.is_empty())?, value("LoadSize"));
    let hold = number::tidy(plant.duration / (setpoints.len() + usize::from(load.is_some())) as f64);
    let description = Loop {
        plant: rational::print(&model.block),
        rest: OperatingPoint { output: value("RestOutput")?, drive: value(REST_DRIVE)? },
        setpoints,
        unit: track.unit.clone(),
        drive: Range::new(value(DRIVE_MIN)?, value(DRIVE_MAX)?),
        drive_unit: track.effort_unit.clone(),
        step: Some(plant.step),
        hold: Some(hold),
        load,
        noise: value("NoiseSize"),
    };
    let pid = Pid { kp: value("Kp")?, ki: value("Ki")?, kd: value("Kd")?, filter: value("Filter")? };
    let as_made = layout.plant_of(&description, &model, pid, Timing { step: plant.step, hold });
    Some(Earlier { description, wiring, pid, as_made, as_it_is: plant })
}

/// A transfer function with the values of the plant's parameters in place of their names.
fn in_numbers(block: &TransferFunction, plant: &Plant) -> TransferFunction {
    let mut block = block.clone();
    for formula in block.numerator.iter_mut().chain(&mut block.denominator).chain(&mut block.delay) {
        plant
            .parameters
            .iter()
            .for_each(|it| formula.rename(&it.name, &format!("({})", number::exact(it.value.value))));
    }
    block
}
