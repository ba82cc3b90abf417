//! A run that can be wound back.
//!
//! Worlds are deterministic, so it is enough to keep a copy now and then and the setup of each
//! step. Replaying from a copy gives the past as it was, whatever has been edited since.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Sample, Setup, State};

const STEPS_BETWEEN_COPIES: usize = 20;
/// Three minutes at sixty steps a second.
const MAX_STEPS: usize = 10_800;
const MAX_BYTES: usize = 400 << 20;

/// A clone shares the copies, so it costs little more than one state.
#[derive(Clone)]
pub struct Timeline {
    /// The world at the cursor.
    state: Box<dyn State>,
    /// Earlier states in order. The first is as far back as the cursor can go.
    copies: VecDeque<Arc<dyn State>>,
    /// Each setup in order, with the first step that was taken with it.
    setups: VecDeque<(usize, Arc<Setup>)>,
    /// One for each step since the first copy, that step included.
    samples: VecDeque<Sample>,
}

impl Timeline {
    pub fn new(setup: Arc<Setup>, seed: u64) -> Self {
        let state = setup.start(seed);
        Self {
            copies: [state.clone().into()].into(),
            setups: [(0, setup)].into(),
            samples: [state.sample()].into(),
            state,
        }
    }

    /// The world at the cursor.
    pub fn state(&self) -> &dyn State {
        self.state.as_ref()
    }

    /// The setup that the step at the cursor was taken with.
    pub fn setup(&self) -> &Arc<Setup> {
        self.setup_of(self.state.steps())
    }

    /// The steps that the cursor can go to.
    pub fn extent(&self) -> RangeInclusive<usize> {
        self.first()..=self.first() + self.samples.len() - 1
    }

    /// Whether the cursor is before the latest step.
    pub fn is_rewound(&self) -> bool {
        self.state.steps() < *self.extent().end()
    }

    /// The chart numbers of a step within the extent.
    pub fn sample(&self, step: usize) -> Option<&Sample> {
        self.samples.get(step.checked_sub(self.first())?)
    }

    /// Takes a step from the cursor, unless the run is over. Whatever came after is forgotten.
    pub fn step(&mut self, setup: &Arc<Setup>) {
        if self.state.is_over() {
            return;
        }
        self.forget_future();
        self.state.step(setup);
        self.samples.push_back(self.state.sample());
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
        let copy = &self.copies[self.copies.partition_point(|copy| copy.steps() <= step) - 1];
        if !(copy.steps()..=step).contains(&self.state.steps()) {
            self.state = copy.boxed_clone();
        }
        while self.state.steps() < step {
            let setup = self.setup_of(self.state.steps() + 1).clone();
            self.state.step(&setup);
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
        self.samples.truncate(now - self.first() + 1);
        while self.copies.pop_back_if(|copy| copy.steps() > now).is_some() {}
        while self.setups.pop_back_if(|(first, _)| *first > now).is_some() {}
    }

    fn keep_copy(&mut self) {
        self.copies.push_back(self.state.clone().into());
        while self.copies.len() > 2
            && (self.samples.len() > MAX_STEPS || self.copies.len() * self.state.size() > MAX_BYTES)
        {
            let dropped = self.copies[1].steps() - self.first();
            self.copies.pop_front();
            self.samples.drain(..dropped);
        }
        while self.setups.get(1).is_some_and(|(first, _)| *first <= self.first()) {
            self.setups.pop_front();
        }
    }
}
