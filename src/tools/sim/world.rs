//! What a world is: the traits that one implements, and the values that describe it.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::{Constant, Constants, Point, RecordedWorld, RunSummary, Setup};
use crate::runtime::model::{Range, name, number};
use crate::tools::presets::Preset;

/// A simulation that systems can control.
pub trait World: Any + Debug + Send + Sync {
    /// What the world offers and needs.
    fn spec(&self) -> &Spec;

    /// How it runs.
    fn mode(&self) -> Mode<'_>;

    /// The constant that decides whether a run consults its systems at all, if there is one.
    fn system_switch(&self) -> Option<SystemSwitch> {
        None
    }

    /// Why what the role at this index decides makes no difference to a run, if it makes none.
    fn idleness(&self, _role: usize, _setup: &Setup) -> Option<Idleness> {
        None
    }

    /// What tuning maximises. `rewards` are the chosen ones of [`TuningSpec::rewards`].
    fn fitness(&self, report: &RunSummary, _constants: &Constants, _rewards: &[String]) -> Option<f64> {
        report.values[0]
    }

    /// A mean fitness as the figure that people are shown.
    fn fitness_figure(&self, fitness: f64, _constants: &Constants, _rewards: &[String]) -> f64 {
        fitness
    }

    /// What that figure is called.
    fn fitness_caption(&self, _rewards: &[String]) -> String {
        self.spec().measures[0].caption.clone()
    }
}

/// A constant with which a world can run without its systems.
#[derive(Clone, Copy, Debug)]
pub struct SystemSwitch {
    /// The constant's key.
    pub key: &'static str,
    /// The value with which the systems run.
    pub on: &'static str,
    /// What happens with any other value, as a clause.
    pub otherwise: &'static str,
}

/// Why a role has no effect on a run.
#[derive(Clone, Copy, Debug)]
pub struct Idleness {
    /// The cause, as a clause.
    pub cause: &'static str,
    /// The key of the constant whose default would cure it, if a constant is the cause.
    pub constant: Option<&'static str>,
}

/// The two ways in which a world can run.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Live(&'a dyn LiveWorld),
    Recorded(&'a dyn RecordedWorld),
}

/// A world that is watched step by step, and takes in an edit from the next step on.
pub trait LiveWorld: World {
    /// The world before its first step.
    fn start(&self, constants: &Constants, seed: u64) -> Box<dyn State>;
}

impl dyn World {
    pub fn recorded(&self) -> Option<&dyn RecordedWorld> {
        if let Mode::Recorded(world) = self.mode() { Some(world) } else { None }
    }

    /// The switch that keeps a run with these constants from consulting its systems.
    pub fn switch_that_is_off(&self, constants: &Constants) -> Option<SystemSwitch> {
        let switch = self.system_switch()?;
        let (constant, value) = constants.iter().find(|(constant, _)| constant.key == switch.key)?;
        (constant.domain.write(value) != switch.on).then_some(switch)
    }

    /// Why a run with these constants would not consult its systems, and the fix on the command line.
    pub fn ignores_systems(&self, constants: &Constants) -> Option<String> {
        let SystemSwitch { key, on, otherwise } = self.switch_that_is_off(constants)?;
        Some(format!("{otherwise}; add --set {key}={on} to use the system"))
    }

    /// Changes the constants so that a run consults its systems.
    pub fn use_systems(&self, constants: &mut Constants) {
        if let Some(switch) = self.system_switch() {
            constants.set(switch.key, switch.on).expect("a world's switch is one of its constants");
        }
    }
}

/// A live world at one instant. The same constants, systems and seed must always give the same steps.
pub trait State: Any + Debug + Send + Sync {
    /// Advances by one step. `setup` may differ from one step to the next.
    fn step(&mut self, setup: &Setup);

    /// How many steps have been taken.
    fn steps(&self) -> usize;

    fn is_over(&self) -> bool;

    /// Whether the score can no longer change, so that tuning need not run any further.
    fn is_scored(&self) -> bool {
        false
    }

    /// The figures so far, in the order of [`Spec::measures`].
    fn measures(&self) -> Vec<Option<f64>>;

    /// A few numbers on the last step, for charts.
    fn sample(&self) -> Sample;

    /// What the systems were last given, for the probe. In a world of many agents it is about `agent`.
    ///
    /// # Errors
    /// With a few words on why there is nothing to tell.
    fn observe(&self, agent: Option<u32>, setup: &Setup) -> Result<Observation, &'static str>;

    /// The moves of the last step, if the world's view draws trails.
    fn trail(&self) -> Option<Trail> {
        None
    }

    /// About how many bytes a copy takes.
    fn size(&self) -> usize;

    fn boxed_clone(&self) -> Box<dyn State>;
}

impl dyn State {
    /// The state as its own world's type, for that world's view.
    pub fn downcast<T: State>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<T: State>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

impl Clone for Box<dyn State> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// What a world's charts need of one step. Each world says what the numbers are.
pub type Sample = [f32; 6];

/// For each kind of agent, where some of them moved from and to in one step.
pub type Trail = Vec<Vec<[Point; 2]>>;

/// What the systems are given at one instant.
#[derive(Clone, Debug)]
pub struct Observation {
    /// The step at which they were given it.
    pub step: usize,
    /// For each role, every signal's value as that role's systems read it.
    pub signals: Vec<Vec<f64>>,
    /// Anything more that the world has to tell its own view.
    pub detail: Option<Arc<dyn Any + Send + Sync>>,
}

/// What a world offers and needs.
#[derive(Debug)]
pub struct Spec {
    /// Its name on the command line and in scenario files, in lower case.
    pub key: String,
    /// Its name in the window.
    pub caption: String,
    /// One line on what happens in it.
    pub help: String,
    /// The numbers that a scenario may set.
    pub constants: Vec<Constant>,
    /// What it offers to the systems' inputs.
    pub signals: Vec<Signal>,
    /// The jobs for systems, in the order in which they run.
    pub roles: Vec<Role>,
    /// The figures of a run. In a live world the first is the score, for which higher is better.
    pub measures: Vec<Measure>,
    /// How steps relate to time.
    pub clock: Clock,
    /// How many seeds a scorecard runs.
    pub comparison_seeds: usize,
    /// How its systems are tuned.
    pub tuning: TuningSpec,
    /// The systems that come with it, the roles' stock ones included.
    pub systems: &'static [Preset],
    /// The projects that come with it, which may name those systems.
    pub projects: &'static [Preset],
    /// The scenarios that come with it. The first is the default, and there must be one.
    pub scenarios: &'static [Preset],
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
#[derive(Debug)]
pub struct TuningSpec {
    /// What tuning aims for, such as "The robot's score".
    pub goal: String,
    /// The keys of the measures that can be rewarded as well.
    pub rewards: Vec<String>,
    /// The key of the measure that is lowered unless the user says, in a world that has no score.
    pub measure: Option<String>,
    /// How many seeds each candidate is trained on, unless the user says.
    pub seeds: usize,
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
    /// One line on what it is.
    pub help: String,
}

/// A job that a system does in a world.
#[derive(Debug, PartialEq)]
pub struct Role {
    /// Its name in the window.
    pub caption: String,
    /// The outputs that the world reads.
    pub outputs: Vec<String>,
    /// The system that does the job when a scenario names none.
    pub stock: &'static Preset,
}

/// A figure that a run yields.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// Its key in JSON.
    pub key: String,
    /// Its name in tables.
    pub caption: String,
    /// One line on what it is, which may be empty.
    pub help: String,
    /// The decimals that it is shown with. With none it can have any size, and gets four digits.
    pub decimals: Option<usize>,
    /// Which way it should move.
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
    /// The index of the signal of that name.
    pub fn signal(&self, wanted: &str) -> Option<usize> {
        self.signals.iter().position(|signal| name::same(&signal.name, wanted))
    }
}

impl Clock {
    /// How many steps are shown in a second at normal speed.
    pub fn steps_per_second(self) -> f64 {
        match self {
            Self::Seconds(step) => 1.0 / step,
            Self::Steps(rate) => rate,
        }
    }

    /// The instant after so many steps, as people count it.
    pub fn describe(self, steps: usize) -> String {
        match self {
            Self::Seconds(step) => {
                let decimals = (-step.log10().floor()).max(2.0) as usize;
                format!("{} s", number::fixed(steps as f64 * step, decimals))
            }
            Self::Steps(_) => format!("step {steps}"),
        }
    }
}

impl Signal {
    pub fn new(name: &str, min: f64, max: f64, unit: &str, help: &str) -> Self {
        Self { name: name.into(), range: Range::new(min, max), unit: unit.into(), help: help.into() }
    }
}

impl Role {
    pub fn new(caption: &str, outputs: &[&str], stock: &'static Preset) -> Self {
        Self { caption: caption.into(), outputs: outputs.iter().map(|&output| output.into()).collect(), stock }
    }
}

impl Measure {
    pub fn new(key: &str, caption: &str, decimals: usize, better: Better) -> Self {
        Self { decimals: Some(decimals), ..Self::of_any_size(key, caption, "", better) }
    }

    pub fn of_any_size(key: &str, caption: &str, help: &str, better: Better) -> Self {
        Self { key: key.into(), caption: caption.into(), help: help.into(), decimals: None, better }
    }

    /// A value as it is shown, with at least so many decimals if it has a fixed number.
    pub fn format(&self, value: f64, least: usize) -> String {
        self.decimals.map_or_else(|| number::brief(value), |decimals| number::fixed(value, decimals.max(least)))
    }
}
