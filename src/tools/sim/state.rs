//! A world at one instant, and what it tells of itself.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use dyn_clone::DynClone;

use super::{Fault, Moment, Point, RunSummary, Setup};
use crate::runtime::model::name;

/// A world at one instant. The same constants, systems and seed must always give the same steps.
pub trait State: Any + Debug + DynClone + Send + Sync {
    /// Advances by one step, in a run that is not over. If the world is played, `setup` may differ from one step to
    /// the next.
    fn step(&mut self, setup: &Setup);

    /// How many steps have been taken.
    fn steps(&self) -> usize;

    /// How many steps a whole run has, if that is known from the start.
    fn length(&self) -> Option<usize> {
        None
    }

    /// Whether the run has ended, in any way.
    fn is_over(&self) -> bool;

    /// Whether the score can no longer change, so that tuning need not run any further.
    fn is_scored(&self) -> bool {
        false
    }

    /// Why the run could not go on, if it has failed.
    fn faults(&self) -> &[Fault] {
        &[]
    }

    /// The figures so far, in the order of the world's measures.
    fn measures(&self) -> Vec<Option<f64>>;

    /// The figures so far with all else that there is to tell of a run that has not failed.
    fn summary(&self, seed: u64) -> RunSummary {
        RunSummary::new(seed, self.measures())
    }

    /// What the run's samples hold. It stays the same throughout a run.
    fn channels(&self) -> Arc<Channels>;

    /// Appends this instant's value of each channel.
    fn push_sample(&self, values: &mut Vec<f64>);

    /// What the systems were last given, for the probe. In a world of many agents it is about `agent`. A world that
    /// has its systems' inputs among its channels need not tell.
    ///
    /// # Errors
    /// Fails with a few words on why there is nothing to tell.
    fn observe(&self, _agent: Option<u32>, _setup: &Setup) -> Result<Observation, &'static str> {
        Err(Observation::NONE)
    }

    /// The moves of the last step, if the world's view draws trails.
    fn trail(&self) -> Option<Trail> {
        None
    }

    /// About how many bytes a copy of the state takes.
    fn size(&self) -> usize {
        size_of_val(self)
    }
}

dyn_clone::clone_trait_object!(State);

impl dyn State {
    /// The state as its own world's type, for that world's view.
    pub fn downcast<T: State>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<T: State>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// What each sample of a run holds: the numbers that charts, traces and the probe need of one step.
#[derive(Debug, Default)]
pub struct Channels {
    /// The names of the first channels. Any others are only for `tracked` and `inputs`.
    pub names: Vec<String>,
    /// How many channels there are.
    pub width: usize,
    /// The channels that the measures are about, in a world that steers a value to a target.
    pub tracked: Option<Tracked>,
    /// The unit of the controlled value and its target, which may be empty.
    pub unit: String,
    /// The unit of the effort, which may be empty.
    pub effort_unit: String,
    /// The channel of each input, by controller and then by member. It is empty if inputs are not sampled.
    pub inputs: Vec<Vec<Vec<usize>>>,
    /// The channel of each of a design's own inputs, by controller. There are none where only the fuzzy part runs.
    pub design_inputs: Vec<Option<Vec<usize>>>,
}

/// The channels of the controlled value, its target and the effort.
#[derive(Clone, Copy, Debug)]
pub struct Tracked {
    pub actual: usize,
    pub target: usize,
    pub effort: Option<usize>,
}

/// For each kind of agent, where some of the agents moved from and to in one step.
pub type Trail = Vec<Vec<[Point; 2]>>;

/// What the systems are given at one instant.
#[derive(Clone, Debug)]
pub struct Observation {
    /// The step at which the systems were asked.
    pub step: usize,
    /// For each role, every signal's value as that role's systems read it. In a world that has no roles, these are
    /// each controller's own inputs, as they are for an open role. A role that the agent does not have gets none.
    pub signals: Vec<Vec<f64>>,
    /// For each role, the update that its design had, if that has a memory.
    pub moments: Vec<Option<Moment>>,
    /// Anything more that the world has to tell its own view.
    pub detail: Option<Arc<dyn Any + Send + Sync>>,
}

impl Observation {
    /// The reason that is given when a run has nothing at all for the probe.
    pub const NONE: &str = "The run does not tell what the systems are given";
}

impl Channels {
    pub fn named(names: &[&str]) -> Arc<Self> {
        Arc::new(Self { names: names.iter().map(|&name| name.into()).collect(), width: names.len(), ..Self::default() })
    }

    /// A tracked channel's unit. It is empty for any other channel.
    pub fn unit_of(&self, channel: usize) -> &str {
        match self.tracked {
            Some(it) if channel == it.actual || channel == it.target => &self.unit,
            Some(it) if Some(channel) == it.effort => &self.effort_unit,
            _ => "",
        }
    }

    /// The index of the channel with a name, in any case.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        self.names.iter().position(|own| name::same(own, wanted))
    }
}

/// A run that could not start, with the reasons.
#[derive(Clone, Debug)]
pub(super) struct Unstarted(pub Vec<Fault>);

impl State for Unstarted {
    fn step(&mut self, _: &Setup) {}

    fn steps(&self) -> usize {
        0
    }

    fn is_over(&self) -> bool {
        true
    }

    fn faults(&self) -> &[Fault] {
        &self.0
    }

    fn measures(&self) -> Vec<Option<f64>> {
        Vec::new()
    }

    fn channels(&self) -> Arc<Channels> {
        Arc::default()
    }

    fn push_sample(&self, _: &mut Vec<f64>) {}
}
