//! The whole runs of a recorded world: the design as it is, as it was saved, and the baseline.
//!
//! Each is run again whenever what it depends on changes. That is always done by a job, and the
//! frame waits a moment for it, so a quick run is drawn with the edit and a slow one holds nothing up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::sweep::{Band, Sweep};
use fuzzyforge::internal::sim::{Aim, Fault, Recording, Setup};

use super::runs::Order;
use crate::editor::session::{Crash, Derived, Job, Jobs};

/// How long a frame waits for the runs that it has started.
const FRAME_WAIT: Duration = Duration::from_millis(8);
/// A run that is out of date may go on for this long, so that a drag shows something on the way.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Responses {
    /// The run of the documents as they are.
    pub edited: Response,
    /// The run of the saved or pinned design, while that differs.
    pub saved: Response,
    /// The run without systems.
    pub baseline: Response,
    /// The robustness test that is on show, and what its worst case is the worst at.
    pub sweep: Option<(Sweep, Aim)>,
    /// The sample under the pointer, which is shown in place of the cursor's.
    pub pointed: Option<usize>,
    cursor: usize,
    bands: Derived<SweepQuestion, Option<Bands>>,
}

/// The setup and the first seed that a sweep is made for.
type SweepQuestion = (Arc<Setup>, u64, (Sweep, Aim));

/// One setup's latest run.
#[derive(Default)]
pub struct Response {
    /// The last run that did not fail or, until there is one, as much as there is of a failed one.
    pub recording: Option<Arc<Recording>>,
    /// Why the latest run failed. While there is any, the recording is stale.
    pub faults: Vec<Fault>,
    /// The setup and the seed of the latest job.
    asked: Option<(Arc<Setup>, u64)>,
    is_behind: bool,
    job: Option<Job<Option<Recording>>>,
}

/// What a sweep found for the systems, and for the baseline.
pub struct Bands {
    pub edited: Band,
    pub baseline: Option<Band>,
}

/// What the responses are to be runs of.
pub(super) struct Wanted<'a> {
    pub setup: &'a Arc<Setup>,
    /// Why the scenario's systems cannot run, if they cannot.
    pub system_faults: Vec<Fault>,
    pub saved: Option<&'a Arc<Setup>>,
    pub seed: u64,
}

impl Responses {
    fn all(&self) -> [&Response; 3] {
        [&self.edited, &self.saved, &self.baseline]
    }

    /// The sample on show.
    pub fn position(&self) -> usize {
        self.pointed.unwrap_or(self.cursor).min(self.last())
    }

    /// The last sample of the longest run.
    pub fn last(&self) -> usize {
        let rows = self.all().into_iter().filter_map(|response| Some(response.recording.as_ref()?.rows()));
        rows.max().unwrap_or(0).saturating_sub(1)
    }

    pub fn is_pending(&self) -> bool {
        self.all().iter().any(|response| response.job.is_some() || response.is_behind)
            || self.bands.fraction().is_some()
    }

    /// How far the slowest run has got, once it has taken longer than `noticeable`.
    pub fn progress(&self, noticeable: Duration) -> Option<f64> {
        let slow = self.all().into_iter().filter_map(|it| it.job.as_ref().filter(|job| job.elapsed() > noticeable));
        slow.map(Job::fraction).min_by(f64::total_cmp)
    }

    /// The latest result of the sweep, which may be for a design that has changed since.
    pub fn bands(&self) -> Option<&Bands> {
        self.bands.latest()?.1.as_ref()
    }

    /// How far the sweep has got, while it is running.
    pub fn sweep_progress(&self) -> Option<f64> {
        self.bands.fraction()
    }

    pub(super) fn set_sweep(&mut self, sweep: Option<(Sweep, Aim)>) {
        // Another range of the same constant keeps the old band on show until there is a new one.
        let varied =
            |sweep: &Option<(Sweep, Aim)>| sweep.as_ref().map(|(it, _)| it.constant.clone().map(|(key, _)| key));
        if varied(&self.sweep) != varied(&sweep) {
            self.bands = Derived::default();
        }
        self.sweep = sweep;
    }

    /// Gives up the runs that are under way, until the next edit.
    pub(super) fn stop(&mut self) {
        for response in [&mut self.edited, &mut self.saved, &mut self.baseline] {
            if response.job.take().is_some() {
                response.faults = vec![Fault::new("", "the run was stopped; any edit starts it again")];
            }
        }
    }

    /// Gives up all work while the world is out of sight. It starts again when that is shown.
    pub(super) fn suspend(&mut self) {
        (self.pointed, self.sweep, self.bands) = (None, None, Derived::default());
        for response in [&mut self.edited, &mut self.saved, &mut self.baseline] {
            if response.job.take().is_some() || response.is_behind {
                (response.asked, response.is_behind) = (None, false);
            }
        }
    }

    /// There is nothing to step, so an order can only move the cursor.
    pub(super) fn carry_out(&mut self, order: &Order) {
        let cursor = match *order {
            Order::Restart => 0,
            Order::Run(steps) => self.cursor + steps,
            Order::Move(by) => self.position().saturating_add_signed(by),
            Order::Seek(sample) => sample,
            Order::RestartBaseline | Order::Intervene(_) => return,
        };
        (self.cursor, self.pointed) = (cursor.min(self.last()), None);
    }

    /// Starts the runs that are due, and takes in those that have ended.
    pub(super) fn update(&mut self, wanted: Wanted<'_>, jobs: &Jobs) -> Result<(), Crash> {
        let Wanted { setup, system_faults, saved, seed } = wanted;
        let is_sound = system_faults.is_empty();
        // With no systems, the edited run is the baseline's already.
        let baseline = setup.baseline().filter(|_| !is_sound || !setup.controllers.is_empty()).map(Arc::new);
        let started = [
            self.edited.ask(Some(setup).filter(|_| is_sound), seed, jobs),
            self.saved.ask(saved.filter(|&saved| saved != setup), seed, jobs),
            self.baseline.ask(baseline.as_ref(), seed, jobs),
        ];
        let deadline = Instant::now() + FRAME_WAIT;
        for (response, is_new) in [&mut self.edited, &mut self.saved, &mut self.baseline].into_iter().zip(started) {
            response.take_in(if is_new {
                deadline.saturating_duration_since(Instant::now())
            } else {
                Duration::ZERO
            })?;
            if response.is_behind && response.job.is_none() {
                jobs.wake();
            }
        }
        if !is_sound {
            self.edited.faults = system_faults;
        }
        for response in [&mut self.saved, &mut self.baseline].into_iter().filter(|response| response.asked.is_none()) {
            *response = Response::default();
        }
        if let Some(sweep) = self.sweep.clone().filter(|_| self.edited.faults.is_empty()) {
            self.bands.update(jobs, (setup.clone(), seed, sweep), |(setup, seed, (sweep, aim)), progress| {
                Bands::of(&setup, seed, &sweep, &aim, progress)
            });
        } else {
            self.bands = Derived::default();
        }
        Ok(())
    }
}

impl Response {
    /// Starts a run of `setup` unless it has one, and says whether it did.
    fn ask(&mut self, setup: Option<&Arc<Setup>>, seed: u64, jobs: &Jobs) -> bool {
        let question = setup.map(|setup| (setup.clone(), seed));
        self.is_behind = question != self.asked;
        if !self.is_behind || (question.is_some() && self.job.as_ref().is_some_and(|job| job.elapsed() < PATIENCE)) {
            return false;
        }
        (self.asked, self.is_behind) = (question.clone(), false);
        self.job = question.map(|(setup, seed)| {
            jobs.spawn_single(move |progress| {
                Recording::of(setup.constants.world().recorded()?, &setup, seed, progress)
            })
        });
        self.job.is_some()
    }

    fn take_in(&mut self, wait: Duration) -> Result<(), Crash> {
        let Some(ended) = self.job.as_ref().and_then(|job| job.wait(wait)) else { return Ok(()) };
        self.job = None;
        let Some(recording) = ended? else { return Ok(()) };
        self.faults = recording.report.outcome.faults().to_vec();
        let has_good = self.recording.as_ref().is_some_and(|known| known.report.outcome.faults().is_empty());
        if self.faults.is_empty() || (!has_good && recording.rows() > 0) {
            self.recording = Some(Arc::new(recording));
        }
        Ok(())
    }
}

impl Bands {
    fn of(setup: &Setup, seed: u64, sweep: &Sweep, aim: &Aim, progress: &Progress) -> Option<Self> {
        let (world, baseline) = (setup.constants.world().recorded()?, setup.baseline().filter(|it| it != setup));
        progress.expect(sweep.count * (1 + baseline.iter().count()));
        let band = |setup: &Setup| sweep.band(world, setup, seed, aim, progress);
        Some(Self { edited: band(setup)?, baseline: baseline.as_ref().and_then(band) })
    }
}
