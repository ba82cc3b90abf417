//! The timelines that a preview shows, and the work that moves them. That work is done by a job on
//! a copy, so however heavy a world is, the window goes on drawing the last result.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::{Constants, Effect, Observation, Setup, State, Timeline, Trail};

/// How many steps a trail reaches back.
pub const TRAIL_STEPS: usize = 24;
/// A running world shows what it has after this long, so a heavy one runs slow but stays in view.
const TIME_SLICE: Duration = Duration::from_millis(12);

/// A change to a world by hand.
pub type Intervention = Arc<dyn Fn(&mut dyn State) + Send + Sync>;

/// One world's timeline.
#[derive(Clone)]
pub struct Run {
    /// The steps so far, with the cursor at the one on show.
    pub timeline: Timeline,
    /// The moves of the last few steps, the latest last.
    pub trails: VecDeque<Arc<Trail>>,
}

/// The run of the documents as they are, and the one that it is compared with.
#[derive(Clone)]
pub struct Runs {
    /// The run of the documents as they are.
    pub edited: Run,
    /// The run to compare it with, on the same seed.
    pub baseline: Option<Run>,
    /// What the edited run's systems are given at the step on show, or why there is nothing to tell.
    pub observation: Result<Observation, &'static str>,
    /// What has been done to the world and at which step, so that a baseline can catch up.
    log: Vec<(usize, Logged)>,
}

#[derive(Clone)]
enum Logged {
    Constants(Constants),
    Intervention(Intervention),
}

/// One thing to do to the runs.
pub enum Order {
    Restart,
    /// Runs the baseline again up to the present step.
    RestartBaseline,
    /// Takes up to so many new steps from the cursor.
    Run(usize),
    /// Moves the cursor by so many steps. One step on from the latest is a new step.
    Move(isize),
    Seek(usize),
    Intervene(Intervention),
}

/// Orders, with all that they depend on.
pub struct Batch {
    /// What to do, in order.
    pub orders: Vec<Order>,
    /// What the edited run steps with.
    pub setup: Arc<Setup>,
    /// What the baseline steps with, if there is to be one.
    pub baseline: Option<Arc<Setup>>,
    /// The seed of both.
    pub seed: u64,
    /// The agent to observe.
    pub followed: Option<u32>,
}

impl Run {
    fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        Self { timeline: Timeline::new(setup.clone(), seed), trails: VecDeque::new() }
    }

    /// The world at the step on show.
    pub fn state(&self) -> &dyn State {
        self.timeline.state()
    }

    fn step(&mut self, setup: &Arc<Setup>) {
        if !self.state().is_over() {
            self.timeline.step(setup);
            self.leave_trail();
        }
    }

    fn seek(&mut self, step: usize) {
        let (first, last) = self.timeline.extent().into_inner();
        let step = step.clamp(first, last);
        if step == self.state().steps() {
            return;
        }
        self.trails.clear();
        for step in step.saturating_sub(TRAIL_STEPS).max(first)..=step {
            self.timeline.seek(step);
            self.leave_trail();
        }
    }

    fn leave_trail(&mut self) {
        self.trails.extend(self.state().trail().map(Arc::new));
        if self.trails.len() > TRAIL_STEPS {
            self.trails.pop_front();
        }
    }
}

impl Runs {
    pub fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        let log = vec![(0, Logged::Constants(setup.constants.clone()))];
        let edited = Run::new(setup, seed);
        Self { observation: edited.state().observe(None, setup), edited, baseline: None, log }
    }

    fn both(&self) -> impl Iterator<Item = &Run> {
        std::iter::once(&self.edited).chain(&self.baseline)
    }

    pub fn is_over(&self) -> bool {
        self.both().all(|run| run.state().is_over())
    }

    /// The step on show.
    pub fn position(&self) -> usize {
        self.both().map(|run| run.state().steps()).max().unwrap_or(0)
    }

    /// The steps that can be shown.
    pub fn extent(&self) -> RangeInclusive<usize> {
        let extents = || self.both().map(|run| run.timeline.extent());
        let first = extents().map(|extent| *extent.start()).max().unwrap_or(0);
        first..=extents().map(|extent| *extent.end()).max().unwrap_or(0)
    }

    /// The runs after a batch of orders. If `progress` is cancelled, they are left part way.
    pub fn after(&self, batch: Batch, progress: &Progress) -> Self {
        let restart = batch.orders.iter().rposition(|order| matches!(order, Order::Restart));
        let mut runs = if restart.is_some() { Self::new(&batch.setup, batch.seed) } else { self.clone() };
        let orders = &batch.orders[restart.map_or(0, |at| at + 1)..];
        let is_stale = orders.iter().any(|order| matches!(order, Order::RestartBaseline));
        runs.baseline = batch.baseline.as_ref().map(|setup| {
            let kept = runs.baseline.take().filter(|_| !is_stale);
            kept.unwrap_or_else(|| runs.catch_up(setup, batch.seed, progress))
        });
        for order in orders.iter().take_while(|_| !progress.is_cancelled()) {
            runs.carry_out(order, &batch);
        }
        runs.observation = runs.edited.state().observe(batch.followed, &batch.setup);
        runs
    }

    fn carry_out(&mut self, order: &Order, batch: &Batch) {
        match *order {
            Order::Restart | Order::RestartBaseline => {}
            Order::Run(steps) => {
                let started = Instant::now();
                for _ in 0..steps {
                    self.step(batch);
                    if self.is_over() || started.elapsed() > TIME_SLICE {
                        break;
                    }
                }
            }
            Order::Move(1) if self.position() == *self.extent().end() => self.step(batch),
            Order::Move(by) => self.seek(self.position().saturating_add_signed(by)),
            Order::Seek(step) => self.seek(step),
            Order::Intervene(ref change) => {
                self.record(Logged::Intervention(change.clone()));
                self.both_mut().for_each(|run| run.timeline.intervene(|state| change(state)));
            }
        }
    }

    fn both_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        std::iter::once(&mut self.edited).chain(&mut self.baseline)
    }

    fn step(&mut self, batch: &Batch) {
        self.record(Logged::Constants(batch.setup.constants.clone()));
        self.edited.step(&batch.setup);
        if let Some((run, setup)) = self.baseline.as_mut().zip(batch.baseline.as_ref()) {
            run.step(setup);
        }
    }

    fn seek(&mut self, step: usize) {
        let step = step.max(*self.extent().start());
        self.both_mut().for_each(|run| run.seek(step));
    }

    /// Logs something at the cursor, which replaces whatever came after.
    fn record(&mut self, new: Logged) {
        let now = self.position();
        while self.log.pop_if(|(step, _)| *step > now).is_some() {}
        let latest = self.log.iter().rfind(|(_, logged)| matches!(logged, Logged::Constants(_)));
        if !matches!((&new, latest), (Logged::Constants(new), Some((_, Logged::Constants(old)))) if new == old) {
            self.log.push((now, new));
        }
    }

    /// A run of `design` through all that the edited run has met.
    fn catch_up(&self, design: &Arc<Setup>, seed: u64, progress: &Progress) -> Run {
        let (mut run, mut setup) = (Run::new(design, seed), design.clone());
        let (mut log, end) = (self.log.iter().peekable(), *self.edited.timeline.extent().end());
        progress.expect(end);
        for step in (0..=end).take_while(|_| !progress.is_cancelled()) {
            while let Some((_, logged)) = log.next_if(|(at, _)| *at <= step) {
                match logged {
                    Logged::Intervention(change) => run.timeline.intervene(|state| change(state)),
                    Logged::Constants(then) => {
                        let constants = then.with_those_of(&design.constants, Effect::Design);
                        setup = Arc::new(Setup { constants, controllers: design.controllers.clone() });
                    }
                }
            }
            if step < end {
                run.step(&setup);
                progress.advance();
            }
        }
        run.seek(self.edited.state().steps());
        run
    }
}
