//! Keeps up the runs of a world that is computed whole.
//!
//! Each is run again whenever what it depends on changes. That is always done by a job, and the
//! frame waits a moment for it, so a quick run is drawn with the edit and a slow one holds nothing up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fuzzyforge::internal::sim::{Fault, Setup, Timeline};

use super::margins::Search;
use super::runs::{Order, Run, Runs, Wanted};
use crate::editor::session::{Crash, Job, Jobs};

/// How long a frame waits for the runs that it has started.
const FRAME_WAIT: Duration = Duration::from_millis(8);
/// A run that is out of date may go on for this long, so that a drag shows something on the way.
const PATIENCE: Duration = Duration::from_millis(250);

/// The work on the edited run, the compared run and the baseline, in that order.
#[derive(Default)]
pub(super) struct Computer([Request; 3]);

/// The work on one run.
#[derive(Default)]
struct Request {
    /// The setup and the seed of the latest job.
    asked: Option<(Arc<Setup>, u64)>,
    is_behind: bool,
    job: Option<Job<Option<Timeline>>>,
    search: Search,
}

impl Computer {
    pub fn is_pending(&self) -> bool {
        self.0.iter().any(|request| request.job.is_some() || request.is_behind)
    }

    /// How far the slowest run has got, once it has taken longer than `noticeable`.
    pub fn progress(&self, noticeable: Duration) -> Option<f64> {
        let slow = self.0.iter().filter_map(|it| it.job.as_ref().filter(|job| job.elapsed() > noticeable));
        slow.map(Job::fraction).min_by(f64::total_cmp)
    }

    /// Gives up the runs that are under way, until the next edit.
    pub fn stop(&mut self, runs: &mut Runs) {
        for (request, run) in self.0.iter_mut().zip(runs.all_mut()) {
            if request.job.take().is_some() {
                run.faults = vec![Fault::new("", "the run was stopped; any edit starts it again")];
            }
        }
    }

    /// Gives up all work while the world is out of sight. The work starts again when the world is shown.
    pub fn suspend(&mut self) {
        for request in &mut self.0 {
            request.search = Search::default();
            if request.job.take().is_some() || request.is_behind {
                *request = Request::default();
            }
        }
    }

    /// Moves the cursor, which is all that an order can do to runs that are complete.
    pub fn order(order: &Order, runs: &mut Runs) {
        let cursor = match *order {
            Order::Restart => 0,
            Order::Run(steps) => runs.cursor + steps,
            Order::Move(by) => runs.position().saturating_add_signed(by),
            Order::Seek(step) => step,
            Order::RestartCompared | Order::Intervene(_) => return,
        };
        (runs.cursor, runs.pointed) = (cursor.min(runs.last()), None);
    }

    /// Starts the runs that are due, and takes in those that have ended.
    pub fn update(&mut self, runs: &mut Runs, wanted: &Wanted, jobs: &Jobs) -> Result<(), Crash> {
        let Wanted { setup, system_faults, compared, seed, .. } = wanted;
        let is_sound = system_faults.is_empty();
        // With no systems, the edited run is the baseline's already.
        let baseline = setup.baseline().filter(|_| !is_sound || !setup.controllers.is_empty()).map(Arc::new);
        let setups = [Some(setup).filter(|_| is_sound), compared.as_ref(), baseline.as_ref()];
        let started: [bool; 3] = std::array::from_fn(|side| self.0[side].ask(setups[side], *seed, jobs));
        let deadline = Instant::now() + FRAME_WAIT;
        for ((request, run), is_new) in self.0.iter_mut().zip(runs.all_mut()).zip(started) {
            if is_new || request.is_behind || request.asked.is_none() {
                request.search.cancel(run);
            }
            let wait = if is_new { deadline.saturating_duration_since(Instant::now()) } else { Duration::ZERO };
            request.take_in(run, wait)?;
            if request.is_behind && request.job.is_none() {
                jobs.wake();
            }
        }
        if !is_sound {
            runs.edited.faults.clone_from(system_faults);
        }
        // The edited run stays on show while it is stale, and the others go.
        for (_, run) in self.0.iter().zip(runs.all_mut()).skip(1).filter(|(request, _)| request.asked.is_none()) {
            *run = Run::default();
        }
        Ok(())
    }

    /// Takes in the margins that have been found, and starts the next search. A search costs dozens of runs, so there is
    /// one at a time, and none until the curves are up to date and the user has let go.
    pub fn find_margins(&mut self, runs: &mut Runs, is_calm: bool, jobs: &Jobs) -> Result<(), Crash> {
        for (request, run) in self.0.iter_mut().zip(runs.all_mut()) {
            request.search.take_in(run)?;
        }
        if is_calm && !self.is_pending() && !self.0.iter().any(|request| request.search.is_running()) {
            self.0.iter_mut().zip(runs.all_mut()).any(|(request, run)| request.search.start(run, jobs));
        }
        Ok(())
    }
}

impl Request {
    /// Starts a run of `setup` unless there is one, and says whether it did.
    fn ask(&mut self, setup: Option<&Arc<Setup>>, seed: u64, jobs: &Jobs) -> bool {
        let question = setup.map(|setup| (setup.clone(), seed));
        self.is_behind = question != self.asked;
        if !self.is_behind || (question.is_some() && self.job.as_ref().is_some_and(|job| job.elapsed() < PATIENCE)) {
            return false;
        }
        (self.asked, self.is_behind) = (question.clone(), false);
        self.job =
            question.map(|(setup, seed)| jobs.spawn_single(move |progress| Timeline::whole(&setup, seed, progress)));
        self.job.is_some()
    }

    /// Gives `run` the job's result. A failed run is shown only until there has been a sound one.
    fn take_in(&mut self, run: &mut Run, wait: Duration) -> Result<(), Crash> {
        let Some(ended) = self.job.as_ref().and_then(|job| job.wait(wait)) else { return Ok(()) };
        self.job = None;
        let Some(timeline) = ended? else { return Ok(()) };
        run.faults = timeline.state().faults().to_vec();
        let has_sound = run.state().is_some_and(|known| known.faults().is_empty());
        if run.faults.is_empty() || (!has_sound && timeline.sample_count() > 0) {
            run.timeline = Some(Arc::new(timeline));
        }
        Ok(())
    }
}
