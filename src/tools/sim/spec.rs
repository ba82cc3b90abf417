//! The values that describe a world: its signals, roles, measures and clock.

use super::{Constant, Constants};
use crate::runtime::design::Design;
use crate::runtime::model::{Range, math, name, number};

/// What a world offers and needs.
#[derive(Debug)]
pub struct Spec {
    /// The world's name on the command line and in scenario files, in lower case.
    pub key: String,
    /// The world's name in the window.
    pub caption: String,
    /// One line on what happens in the world.
    pub help: String,
    /// The numbers that a scenario may set.
    pub constants: Vec<Constant>,
    /// What the world offers to the systems' inputs.
    pub signals: Vec<Signal>,
    /// The jobs for systems, in the order in which they run. A world that has none takes all of a scenario's
    /// systems, and wires them itself.
    pub roles: Vec<Role>,
    /// The figures of a run. In a world that is tuned for a score, the first is that score, and higher is better.
    pub measures: Vec<Measure>,
    /// Whether a run is played or computed whole.
    pub pace: Pace,
    /// How steps relate to time.
    pub clock: Clock,
    /// How many seeds a scorecard runs.
    pub comparison_seeds: usize,
    /// How the world's systems are tuned.
    pub tuning: TuningSpec,
}

/// How the editor runs a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The run is watched step by step, and takes in an edit from the next step on.
    Played,
    /// The run is computed from start to end after each edit.
    Whole,
}

/// How a world's steps relate to time.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    /// Each step is so many seconds of the world's time.
    Seconds(f64),
    /// Steps are only counted, and so many are shown in a second at normal speed.
    Steps(f64),
}

/// How a world's systems are tuned.
#[derive(Debug, Default)]
pub struct TuningSpec {
    /// What tuning aims for, such as "The robot's score".
    pub goal: String,
    /// The keys of the measures that can be rewarded as well.
    pub rewards: Vec<String>,
    /// The key of the measure that is lowered unless the user says, in a world that has no score.
    pub measure: Option<String>,
    /// How many seeds each candidate is trained on, unless the user says.
    pub seeds: usize,
    /// Whether a run is won or lost, as its score is above 0 or not. Tuning can then aim at a share of wins.
    pub counts_wins: bool,
}

impl TuningSpec {
    /// The key of the measure that is 1 for a run that neither side won, in a world that counts wins.
    pub const TIMED_OUT: &str = "timed_out";
}

/// Something that a world measures, and offers to any input of the same name.
#[derive(Debug, PartialEq)]
pub struct Signal {
    /// The name that an input must have.
    pub name: String,
    /// The range to give a new input.
    pub range: Range,
    /// The unit, which may be empty.
    pub unit: String,
    /// One line on what the signal is.
    pub help: String,
}

/// A job that a system does in a world.
#[derive(Debug, Default, PartialEq)]
pub struct Role {
    /// The role's name in the window.
    pub caption: String,
    /// The outputs that a system must have. A role that names none is open: it takes any design that it is given, and
    /// the world does the wiring.
    pub outputs: Vec<String>,
    /// The outputs that the world also reads if a system has them. They are counted on from `outputs`.
    pub optional: Vec<String>,
    /// The name of the built-in system that does the job when a scenario names none. Without such a system, a run
    /// waits for the user's own.
    pub stock: Option<String>,
    /// The constant that decides whether a run consults the role's system at all, if there is one.
    pub switch: Option<SystemSwitch>,
    /// Whether the role plays against the score, so that tuning it lowers that.
    pub is_opponent: bool,
}

/// A constant with which a world can run without a role's system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SystemSwitch {
    /// The constant's key.
    pub key: &'static str,
    /// The value with which the system runs.
    pub on: &'static str,
    /// What happens when the constant has another value, as a clause.
    pub otherwise: &'static str,
}

/// A figure that a run yields.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// The measure's key in JSON.
    pub key: String,
    /// The measure's name in tables.
    pub caption: String,
    /// One line on what the measure is, which may be empty.
    pub help: String,
    /// The unit of a value, which may be empty.
    pub unit: String,
    /// The decimals that a value is shown with. A measure that can have any size has none, and gets four digits.
    pub decimals: Option<usize>,
    /// Which way the measure should move.
    pub better: Better,
}

/// Which way a measure should move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Better {
    Higher,
    Lower,
    NearerZero,
    Neither,
}

impl Spec {
    /// Whether systems take roles in the world, and do not all take part as they are.
    pub fn has_roles(&self) -> bool {
        !self.roles.is_empty()
    }

    /// Whether the world takes any design that it is given, and does the wiring itself.
    pub fn has_open_role(&self) -> bool {
        self.roles.iter().any(Role::is_open)
    }

    /// The first role's switch, if a run with these constants consults no system at all.
    pub fn switch_that_is_off(&self, constants: &Constants) -> Option<SystemSwitch> {
        let switches = self.roles.iter().map(|role| role.switch_that_is_off(constants));
        switches.collect::<Option<Vec<_>>>()?.first().copied()
    }

    /// The index of the signal with a name, in any case.
    pub fn signal(&self, wanted: &str) -> Option<usize> {
        self.signals.iter().position(|signal| name::same(&signal.name, wanted))
    }
}

impl Clock {
    /// The `dt` of an update that comes one step after the last. Steps that are only counted are as long as the design
    /// was made for, or else a second.
    pub fn step_length(self, design: &Design) -> f64 {
        if let Self::Seconds(step) = self { step } else { design.step().unwrap_or(1.0) }
    }

    /// How many steps are shown in a second at normal speed.
    pub fn steps_per_second(self) -> f64 {
        match self {
            Self::Seconds(step) => 1.0 / step,
            Self::Steps(rate) => rate,
        }
    }

    /// The instant after a number of steps, as people count it.
    pub fn describe(self, steps: usize) -> String {
        match self {
            Self::Seconds(step) => {
                let decimals = (-math::log10(step).floor()).max(2.0) as usize;
                format!("{} s", number::fixed(steps as f64 * step, decimals))
            }
            Self::Steps(_) => format!("step {steps}"),
        }
    }
}

/// A caption, with a unit in brackets unless that is empty.
pub fn titled(caption: &str, unit: &str) -> String {
    if unit.is_empty() { caption.into() } else { format!("{caption} ({unit})") }
}

impl Signal {
    pub fn new(name: &str, min: f64, max: f64, unit: &str, help: &str) -> Self {
        Self { name: name.into(), range: Range::new(min, max), unit: unit.into(), help: help.into() }
    }
}

impl Role {
    pub fn new(caption: &str, outputs: &[&str], stock: &str) -> Self {
        let outputs = outputs.iter().map(|&output| output.into()).collect();
        Self { caption: caption.into(), outputs, stock: Some(stock.into()), ..Self::default() }
    }

    /// Whether the role takes any design, whatever its variables are called.
    pub fn is_open(&self) -> bool {
        self.outputs.is_empty()
    }

    /// The switch that keeps a run with these constants from consulting the role's system.
    pub fn switch_that_is_off(&self, constants: &Constants) -> Option<SystemSwitch> {
        let switch = self.switch?;
        let (constant, value) = constants.iter().find(|(constant, _)| constant.key == switch.key)?;
        (constant.domain.write(value) != switch.on).then_some(switch)
    }

    /// Changes the constants so that a run consults the role's system.
    pub fn switch_on(&self, constants: &mut Constants) {
        if let Some(switch) = self.switch {
            constants.set(switch.key, switch.on).expect("a role's switch is one of its world's constants");
        }
    }
}

impl Measure {
    pub fn new(key: &str, caption: &str, decimals: usize, better: Better) -> Self {
        Self { decimals: Some(decimals), ..Self::of_any_size(key, caption, "", better) }
    }

    pub fn of_any_size(key: &str, caption: &str, help: &str, better: Better) -> Self {
        Self {
            key: key.into(),
            caption: caption.into(),
            help: help.into(),
            unit: String::new(),
            decimals: None,
            better,
        }
    }

    /// The measure of an action's share of the time.
    pub fn share_of(action: &str) -> Self {
        Self::new(action, &format!("Time in {}", name::excerpt(action)), 2, Better::Neither)
    }

    pub fn with_unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// The caption, with the unit if there is one.
    pub fn title(&self) -> String {
        titled(&self.caption, &self.unit)
    }

    /// A value as it is shown, with at least `least` decimals if the measure has a fixed number.
    pub fn format(&self, value: f64, least: usize) -> String {
        self.decimals.map_or_else(|| number::brief(value), |decimals| number::fixed(value, decimals.max(least)))
    }
}
