//! Moves the runs of a world that is played. A job does that on a copy, so however heavy the world is, the window
//! goes on drawing the last result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::{Constants, Effect, Observation, Setup, Timeline};

use super::runs::{Intervention, Order, Run, Runs, TRAIL_STEPS, Wanted};
use crate::editor::session::{Crash, Job, Jobs};

/// A running world shows what it has after this long, so a heavy one runs slow but stays in view.
const TIME_SLICE: Duration = Duration::from_millis(12);

/// The orders that wait for a played world, and the job that carries out the last batch of them.
#[derive(Default)]
pub(super) struct Player {
    /// The orders that wait. It is `Some` while the runs are due to be brought up to date, even with no orders.
    pub orders: Option<Vec<Order>>,
    /// The work on the last batch of orders, while it goes on.
    pub job: Option<Job<Play>>,
    log: Log,
}

/// The runs as a job has them, with their log.
pub(super) struct Play {
    runs: Runs,
    log: Log,
}

/// What has been done to the world and at which step, so that another design can catch up.
type Log = Vec<(usize, Logged)>;

#[derive(Clone)]
enum Logged {
    Constants(Constants),
    Intervention(Intervention),
}

impl Player {
    /// A player, with the runs before their first step.
    pub fn new(setup: &Arc<Setup>, seed: u64) -> (Self, Runs) {
        let Play { runs, log } = Play::new(setup, seed);
        (Self { log, ..Self::default() }, runs)
    }

    pub fn order(&mut self, order: Order) {
        if matches!(order, Order::Restart) {
            (self.orders, self.job) = (None, None);
        }
        let orders = self.orders.get_or_insert_default();
        // A scrubber sends a place on every frame, and only the last one matters.
        orders.pop_if(|last| matches!((&*last, &order), (Order::Seek(_), Order::Seek(_))));
        orders.push(order);
    }

    /// Takes in the steps that the job has taken, if it has ended.
    pub fn take_in(&mut self, runs: &mut Runs) -> Result<(), Crash> {
        if let Some(play) = Job::take(&mut self.job).transpose()? {
            (*runs, self.log) = (play.runs, play.log);
        }
        Ok(())
    }

    /// Hands the waiting orders to a job, unless one is still at work.
    pub fn start(&mut self, runs: &Runs, wanted: Wanted, jobs: &Jobs) {
        if let Some(orders) = self.orders.take_if(|_| self.job.is_none()) {
            let play = Play { runs: runs.clone(), log: self.log.clone() };
            self.job = Some(jobs.spawn_brief(move |progress| play.after(&orders, &wanted, progress)));
        }
    }
}

impl Play {
    fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        let mut runs = Runs { edited: Run::new(setup, seed), ..Runs::default() };
        runs.observe(None, setup);
        Self { runs, log: vec![(0, Logged::Constants(setup.constants.clone()))] }
    }

    /// The runs after a batch of orders. If `progress` is cancelled, they are left part way.
    fn after(mut self, orders: &[Order], wanted: &Wanted, progress: &Progress) -> Self {
        let restart = orders.iter().rposition(|order| matches!(order, Order::Restart));
        if restart.is_some() {
            self = Self::new(&wanted.setup, wanted.seed);
        }
        let orders = &orders[restart.map_or(0, |at| at + 1)..];
        let is_stale = orders.iter().any(|order| matches!(order, Order::RestartCompared));
        match &wanted.compared {
            Some(_) if self.runs.compared.timeline.is_some() && !is_stale => {}
            Some(design) => self.runs.compared = self.catch_up(design, wanted.seed, progress),
            None => self.runs.compared = Run::default(),
        }
        self.runs.find_cursor();
        for order in orders.iter().take_while(|_| !progress.is_cancelled()) {
            self.carry_out(order, wanted);
        }
        self.runs.observe(wanted.followed, &wanted.setup);
        self
    }

    fn carry_out(&mut self, order: &Order, wanted: &Wanted) {
        match *order {
            Order::Restart | Order::RestartCompared => {}
            Order::Run(steps) => {
                let started = Instant::now();
                for _ in 0..steps {
                    self.step(wanted);
                    if self.runs.is_over() || started.elapsed() > TIME_SLICE {
                        break;
                    }
                }
            }
            Order::Move(1) if self.runs.position() == self.runs.last() => self.step(wanted),
            Order::Move(by) => self.seek(self.runs.position().saturating_add_signed(by)),
            Order::Seek(step) => self.seek(step),
            Order::Intervene(ref change) => {
                self.record(Logged::Intervention(change.clone()));
                self.runs.all_mut().into_iter().for_each(|run| run.intervene(change));
            }
        }
    }

    /// Takes a step on both sides, unless the edited design lacks one of its systems.
    fn step(&mut self, wanted: &Wanted) {
        if wanted.system_faults.is_empty() {
            self.record(Logged::Constants(wanted.setup.constants.clone()));
            self.runs.edited.step(&wanted.setup);
            wanted.compared.iter().for_each(|design| self.runs.compared.step(design));
            self.runs.find_cursor();
        }
    }

    fn seek(&mut self, step: usize) {
        let step = step.max(*self.runs.extent().start());
        self.runs.all_mut().into_iter().for_each(|run| run.seek(step));
        self.runs.find_cursor();
    }

    /// Logs something at the cursor, which replaces whatever came after.
    fn record(&mut self, new: Logged) {
        let now = self.runs.position();
        while self.log.pop_if(|(step, _)| *step > now).is_some() {}
        let latest = self.log.iter().rfind(|(_, logged)| matches!(logged, Logged::Constants(_)));
        if !matches!((&new, latest), (Logged::Constants(new), Some((_, Logged::Constants(old)))) if new == old) {
            self.log.push((now, new));
        }
    }

    /// A run of `design` through all that the edited run has met.
    fn catch_up(&self, design: &Arc<Setup>, seed: u64, progress: &Progress) -> Run {
        let (mut run, mut setup) = (Run::new(design, seed), design.clone());
        let Some(edited) = &self.runs.edited.timeline else { return run };
        let (mut log, end) = (self.log.iter().peekable(), *edited.extent().end());
        progress.expect(end);
        for step in (0..=end).take_while(|_| !progress.is_cancelled()) {
            while let Some((_, logged)) = log.next_if(|(at, _)| *at <= step) {
                match logged {
                    Logged::Intervention(change) => run.intervene(change),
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
        run.seek(edited.state().steps());
        run
    }
}

impl Runs {
    /// Puts the cursor at the step of the run that has gone furthest.
    fn find_cursor(&mut self) {
        self.cursor = self.timelines().map(|timeline| timeline.state().steps()).max().unwrap_or(0);
    }

    fn observe(&mut self, agent: Option<u32>, setup: &Setup) {
        self.observation = self.edited.state().map_or(Err(Observation::NONE), |state| state.observe(agent, setup));
    }
}

impl Run {
    fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        Self { timeline: Some(Timeline::new(setup.clone(), seed).into()), ..Self::default() }
    }

    fn change(&mut self, change: impl FnOnce(&mut Timeline)) {
        self.timeline.as_mut().map(Arc::make_mut).map(change);
    }

    fn step(&mut self, setup: &Arc<Setup>) {
        if self.state().is_some_and(|state| !state.is_over()) {
            self.change(|timeline| timeline.step(setup));
            self.leave_trail();
        }
    }

    fn intervene(&mut self, change: &Intervention) {
        self.change(|timeline| timeline.intervene(|state| change(state)));
    }

    fn seek(&mut self, step: usize) {
        let Some(timeline) = &self.timeline else { return };
        let (first, last) = timeline.extent().into_inner();
        let step = step.clamp(first, last);
        if step == timeline.state().steps() {
            return;
        }
        self.trails.clear();
        for step in step.saturating_sub(TRAIL_STEPS).max(first)..=step {
            self.change(|timeline| timeline.seek(step));
            self.leave_trail();
        }
    }

    fn leave_trail(&mut self) {
        self.trails.extend(self.state().and_then(|state| state.trail()).map(Arc::new));
        if self.trails.len() > TRAIL_STEPS {
            self.trails.pop_front();
        }
    }
}
