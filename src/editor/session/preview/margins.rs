//! Finds a whole run's margins in the background.

use std::sync::Arc;

use fuzzyforge::internal::sim::margins::{self, Finding};

use super::runs::Run;
use crate::editor::session::{Crash, Job, Jobs};

/// The margins that are shown for a run.
#[derive(Clone, Copy, Default)]
pub struct RunMargins {
    /// What the latest finished search found, which stays on show during the next.
    pub found: Option<Finding>,
    /// Whether that search was for the design and the plant as they are now.
    pub is_current: bool,
}

/// The search for one run's margins.
#[derive(Default)]
pub(super) struct Search(Option<Job<Option<Finding>>>);

impl Search {
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Gives up the search, since the run is about to change.
    pub fn cancel(&mut self, run: &mut Run) {
        (self.0, run.margins.is_current) = (None, false);
    }

    /// Gives the run what a finished search has found.
    pub fn take_in(&mut self, run: &mut Run) -> Result<(), Crash> {
        let Some(ended) = Job::take(&mut self.0) else { return Ok(()) };
        // A search that has crashed is not tried again until the next edit.
        run.margins = RunMargins { found: ended.clone().ok().flatten(), is_current: true };
        ended.map(drop)
    }

    /// Starts a search if the run needs one, and says whether it did.
    pub fn start(&mut self, run: &Run, jobs: &Jobs) -> bool {
        let sound = run.timeline.as_ref().filter(|it| run.faults.is_empty() && it.channels.tracked.is_some());
        let Some(timeline) = sound.filter(|_| !run.margins.is_current) else { return false };
        let (setup, seed) = (Arc::clone(timeline.setup()), timeline.summary().seed);
        self.0 = Some(jobs.spawn_single(move |progress| margins::of(&setup, seed, progress)));
        true
    }
}
