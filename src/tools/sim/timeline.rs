//! One run with a sample of each step, which can be wound back.
//!
//! Worlds are deterministic, so it is enough to keep a copy now and then and the setup of each
//! step. Replaying from a copy gives the past as it was, whatever has been edited since.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::state::Unstarted;
use super::{Channels, Fault, RunSummary, Setup, State};
use crate::runtime::model::name;
use crate::runtime::project::Feed;
use crate::tools::progress::Progress;

const STEPS_BETWEEN_COPIES: usize = 20;
/// A run that is played keeps so many steps, which are three minutes at sixty a second.
const MAX_STEPS: usize = 10_800;
const MAX_BYTES: usize = 400 << 20;
/// The most values that the samples of a whole run may hold.
const MAX_VALUES: usize = 25_000_000;

/// One run of a world. A clone shares the earlier states, and has its own present state and samples.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// What each sample holds.
    pub channels: Arc<Channels>,
    seed: u64,
    /// The world at the cursor.
    state: Box<dyn State>,
    /// The world at the latest step, while the cursor is before that.
    latest: Option<Arc<dyn State>>,
    /// Earlier states in order. The first is as far back as the cursor can go.
    copies: VecDeque<Arc<dyn State>>,
    /// Each setup in order, with the first step that was taken with it.
    setups: VecDeque<(usize, Arc<Setup>)>,
    /// The samples of the first copy's step and of each one since, end to end. A step that failed has no sample.
    values: Vec<f64>,
    /// How many samples `values` holds.
    length: usize,
    summary: OnceLock<RunSummary>,
}

impl Timeline {
    /// A run before its first step.
    pub fn new(setup: Arc<Setup>, seed: u64) -> Self {
        Self::starting_at(setup.start(seed), setup, seed)
    }

    /// A run from start to end, unless `progress` is cancelled. Each sample counts as a unit of `progress`.
    pub fn whole(setup: &Setup, seed: u64, progress: &Progress) -> Option<Self> {
        let mut run = Self::new(Arc::new(setup.clone()), seed);
        let (expected, width) = (run.state.length().unwrap_or(0) + 1, run.channels.width);
        progress.expect(expected);
        progress.advance();
        if expected * width <= MAX_VALUES {
            run.values.reserve_exact((expected - 1) * width);
            while !run.state.is_over() && run.values.len() <= MAX_VALUES && !progress.is_cancelled() {
                run.state.step(setup);
                run.keep_sample();
                progress.advance();
            }
        }
        let length = expected.max(run.length);
        if length * width > MAX_VALUES {
            let size = format!("{length} samples of {width} values are more than the limit of {MAX_VALUES} in a trace");
            let place = setup.constants.world().model().map_or("Constants", |world| world.section());
            let fault = Fault::new(place, format!("{size}; shorten the run or lengthen the step"));
            run = Self::starting_at(Box::new(Unstarted(vec![fault])), run.setup().clone(), seed);
        }
        (!progress.is_cancelled()).then_some(run)
    }

    fn starting_at(state: Box<dyn State>, setup: Arc<Setup>, seed: u64) -> Self {
        let mut run = Self {
            channels: state.channels(),
            seed,
            copies: [state.clone().into()].into(),
            state,
            latest: None,
            setups: [(0, setup)].into(),
            values: Vec::new(),
            length: 0,
            summary: OnceLock::new(),
        };
        run.keep_sample();
        run
    }

    /// The world at the cursor.
    pub fn state(&self) -> &dyn State {
        self.state.as_ref()
    }

    /// The world at the latest step, wherever the cursor is.
    pub fn latest(&self) -> &dyn State {
        self.latest.as_deref().unwrap_or(self.state())
    }

    /// The setup that the step at the cursor was taken with.
    pub fn setup(&self) -> &Arc<Setup> {
        self.setup_of(self.state.steps())
    }

    /// What the run has come to at the cursor.
    pub fn summary(&self) -> &RunSummary {
        self.summary.get_or_init(|| self.setup().summary(self.state(), self.seed))
    }

    /// How many samples the run holds.
    pub fn sample_count(&self) -> usize {
        self.length
    }

    /// The steps that the cursor can go to.
    pub fn extent(&self) -> RangeInclusive<usize> {
        self.first()..=self.first() + self.length.saturating_sub(1)
    }

    /// Whether the cursor is before the latest step.
    pub fn is_rewound(&self) -> bool {
        self.state.steps() < *self.extent().end()
    }

    /// Each channel's value at a step, if the run holds a sample of that step.
    pub fn sample(&self, step: usize) -> Option<&[f64]> {
        let index = step.checked_sub(self.first()).filter(|&index| index < self.length)?;
        Some(&self.values[index * self.channels.width..][..self.channels.width])
    }

    /// Each channel's value at a step, or at the last step if the run ended before that.
    pub fn sample_or_last(&self, step: usize) -> Option<&[f64]> {
        self.sample(step.min(*self.extent().end()))
    }

    /// One channel's value in each sample.
    pub fn channel(&self, channel: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.samples().map(move |sample| sample[channel])
    }

    /// The channel of an input of a controller's named member, or of the controller as a whole.
    pub fn input(&self, controller: usize, member: Option<&str>, wanted: &str) -> Option<usize> {
        let chain = self.setup().controllers.get(controller)?.chain();
        let member = member.filter(|_| !chain.is_one_system());
        let (port, _) = chain.feeds().find(|&(port, feed)| {
            let is_own =
                member.map_or(matches!(feed, Feed::Input(_)), |it| name::same(&chain.members()[port.member].name, it));
            is_own && name::same(&chain.input(port).name, wanted)
        })?;
        Some(self.channels.inputs.get(controller)?[port.member][port.index])
    }

    /// Takes a step from the cursor, unless the run is over. Whatever came after the cursor is forgotten.
    pub fn step(&mut self, setup: &Arc<Setup>) {
        if self.state.is_over() {
            return;
        }
        self.forget_future();
        self.state.step(setup);
        self.keep_sample();
        if !Arc::ptr_eq(self.setup(), setup) {
            self.setups.push_back((self.state.steps(), setup.clone()));
        }
        if self.state.steps().is_multiple_of(STEPS_BETWEEN_COPIES) {
            self.keep_copy();
        }
    }

    /// Changes the world by hand, at the cursor.
    pub fn intervene(&mut self, change: impl FnOnce(&mut dyn State)) {
        self.forget_future();
        change(self.state.as_mut());
        self.copies.pop_back_if(|copy| copy.steps() == self.state.steps());
        self.keep_copy();
    }

    /// Moves the cursor as near to `step` as it can go.
    pub fn seek(&mut self, step: usize) {
        let step = step.clamp(*self.extent().start(), *self.extent().end());
        self.summary.take();
        self.latest.get_or_insert_with(|| self.state.clone().into());
        let copy = &self.copies[self.copies.partition_point(|copy| copy.steps() <= step) - 1];
        if !(copy.steps()..=step).contains(&self.state.steps()) {
            self.state = dyn_clone::clone_box(copy.as_ref());
        }
        while self.state.steps() < step {
            let setup = self.setup_of(self.state.steps() + 1).clone();
            self.state.step(&setup);
        }
    }

    fn samples(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.channels.width.max(1))
    }

    fn keep_sample(&mut self) {
        if self.state.faults().is_empty() {
            self.state.push_sample(&mut self.values);
            self.length += 1;
        }
    }

    fn first(&self) -> usize {
        self.copies.front().map_or(0, |copy| copy.steps())
    }

    fn setup_of(&self, step: usize) -> &Arc<Setup> {
        &self.setups[self.setups.partition_point(|(first, _)| *first <= step) - 1].1
    }

    fn forget_future(&mut self) {
        let now = self.state.steps();
        self.summary.take();
        self.latest = None;
        self.length = self.length.min(now - self.first() + 1);
        self.values.truncate(self.length * self.channels.width);
        while self.copies.pop_back_if(|copy| copy.steps() > now).is_some() {}
        while self.setups.pop_back_if(|(first, _)| *first > now).is_some() {}
    }

    fn keep_copy(&mut self) {
        self.copies.push_back(self.state.clone().into());
        while self.copies.len() > 2 && (self.length > MAX_STEPS || self.copies.len() * self.state.size() > MAX_BYTES) {
            let dropped = self.copies[1].steps() - self.first();
            self.copies.pop_front();
            self.values.drain(..dropped * self.channels.width);
            self.length -= dropped;
        }
        while self.setups.get(1).is_some_and(|(first, _)| *first <= self.first()) {
            self.setups.pop_front();
        }
    }
}
