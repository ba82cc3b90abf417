//! The runs that a preview shows, and the step at which it shows them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fuzzyforge::internal::sim::{Fault, Observation, Setup, State, Timeline, Trail};

use super::RunMargins;

/// How many steps a trail reaches back.
pub const TRAIL_STEPS: usize = 24;

/// A change to a world by hand.
pub type Intervention = Arc<dyn Fn(&mut dyn State) + Send + Sync>;

/// A world's runs on one seed. A clone shares their timelines.
#[derive(Clone)]
pub struct Runs {
    /// The run of the documents as they are.
    pub edited: Run,
    /// The run of the saved or pinned design.
    pub compared: Run,
    /// The run of the world's own baseline, with no systems.
    pub baseline: Run,
    /// What the edited run's systems are given at the step on show, or why there is nothing to tell.
    pub observation: Result<Observation, &'static str>,
    /// The step under the pointer, which is shown in place of the cursor's.
    pub pointed: Option<usize>,
    /// The step that running and scrubbing have reached.
    pub(super) cursor: usize,
}

/// One design's run.
#[derive(Clone, Default)]
pub struct Run {
    /// The steps so far. There are none while the run is not wanted, or has yet to arrive.
    pub timeline: Option<Arc<Timeline>>,
    /// Why the design cannot run as it is now. While there is any fault, the timeline is stale or cut short.
    pub faults: Vec<Fault>,
    /// The moves of the last few steps, the latest last.
    pub trails: VecDeque<Arc<Trail>>,
    /// The margins of a run that is computed whole, which come some time after it.
    pub margins: RunMargins,
}

/// One thing to do to the runs.
pub(super) enum Order {
    Restart,
    /// Runs the compared design again up to the present step.
    RestartCompared,
    /// Goes on by up to so many steps from the cursor.
    Run(usize),
    /// Moves the cursor by so many steps. In a world that is played, one step on from the latest is a new step.
    Move(isize),
    Seek(usize),
    Intervene(Intervention),
}

/// The designs, the seed and the agent that a preview's runs should have.
#[derive(Clone)]
pub(super) struct Wanted {
    /// The design as it is.
    pub setup: Arc<Setup>,
    /// Why the scenario's systems cannot run, if they cannot.
    pub system_faults: Vec<Fault>,
    /// The design to compare with, if there is to be one.
    pub compared: Option<Arc<Setup>>,
    /// The seed of every run.
    pub seed: u64,
    /// The agent to observe.
    pub followed: Option<u32>,
}

impl Default for Runs {
    fn default() -> Self {
        let [edited, compared, baseline] = Default::default();
        Self { edited, compared, baseline, observation: Err(Observation::NONE), pointed: None, cursor: 0 }
    }
}

impl Runs {
    pub(super) fn all_mut(&mut self) -> [&mut Run; 3] {
        [&mut self.edited, &mut self.compared, &mut self.baseline]
    }

    pub(super) fn timelines(&self) -> impl Iterator<Item = &Arc<Timeline>> {
        [&self.edited, &self.compared, &self.baseline].into_iter().filter_map(|run| run.timeline.as_ref())
    }

    /// The step on show.
    pub fn position(&self) -> usize {
        self.pointed.unwrap_or(self.cursor).min(self.last())
    }

    /// The steps that can be shown.
    pub fn extent(&self) -> RangeInclusive<usize> {
        self.timelines().map(|timeline| *timeline.extent().start()).max().unwrap_or(0)..=self.last()
    }

    /// The latest step of the longest run.
    pub fn last(&self) -> usize {
        self.timelines().map(|timeline| *timeline.extent().end()).max().unwrap_or(0)
    }

    /// Whether the step on show is the last that there can be.
    pub fn is_over(&self) -> bool {
        self.position() == self.last() && self.timelines().all(|timeline| timeline.state().is_over())
    }
}

impl Run {
    /// The world at the timeline's cursor.
    pub fn state(&self) -> Option<&dyn State> {
        self.timeline.as_deref().map(Timeline::state)
    }
}
