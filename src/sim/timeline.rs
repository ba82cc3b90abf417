//! A run that can be wound back.
//!
//! Worlds are deterministic, so it is enough to keep a copy now and then and the setup of each
//! step. Replaying from a copy gives the past as it was, whatever has been edited since.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Sample, Setup, World};

const STEPS_BETWEEN_COPIES: usize = 20;
/// Three minutes of the turret.
const MAX_STEPS: usize = 10_800;
const MAX_BYTES: usize = 400 << 20;

pub struct Timeline {
    /// The world at the cursor.
    world: World,
    /// Earlier worlds in order. The first is as far back as the cursor can go.
    copies: VecDeque<World>,
    /// The setup that led to each step since the first copy, that step included.
    records: VecDeque<(Arc<Setup>, Sample)>,
}

impl Timeline {
    pub fn new(setup: Arc<Setup>, seed: u64) -> Self {
        let world = World::new(&setup.constants, seed);
        Self { copies: [world.clone()].into(), records: [(setup, world.sample())].into(), world }
    }

    /// The world at the cursor.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The setup that the step at the cursor was taken with.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.records[self.world.steps() - self.first()].0
    }

    /// The steps that the cursor can go to.
    pub fn reach(&self) -> RangeInclusive<usize> {
        self.first()..=self.first() + self.records.len() - 1
    }

    /// Whether the cursor is before the latest step.
    pub fn is_rewound(&self) -> bool {
        self.world.steps() < *self.reach().end()
    }

    /// The chart numbers of a step within reach.
    pub fn sample(&self, step: usize) -> Option<&Sample> {
        self.records.get(step.checked_sub(self.first())?).map(|record| &record.1)
    }

    /// Takes a step from the cursor, unless the run is over. Whatever came after is forgotten.
    pub fn step(&mut self, setup: &Arc<Setup>) {
        if self.world.is_over() {
            return;
        }
        self.forget_future();
        self.world.step(setup);
        self.records.push_back((setup.clone(), self.world.sample()));
        if self.world.steps().is_multiple_of(STEPS_BETWEEN_COPIES) {
            self.keep_copy();
        }
    }

    /// Changes the world by hand, at the cursor.
    pub fn intervene(&mut self, change: impl FnOnce(&mut World)) {
        self.forget_future();
        change(&mut self.world);
        self.copies.pop_back_if(|copy| copy.steps() == self.world.steps());
        self.keep_copy();
    }

    /// Moves the cursor as near to `step` as it can go.
    pub fn seek(&mut self, step: usize) {
        let step = step.clamp(*self.reach().start(), *self.reach().end());
        let copy = &self.copies[self.copies.partition_point(|copy| copy.steps() <= step) - 1];
        if !(copy.steps()..=step).contains(&self.world.steps()) {
            self.world = copy.clone();
        }
        while self.world.steps() < step {
            let setup = &self.records[self.world.steps() + 1 - self.first()].0;
            self.world.step(setup);
        }
    }

    fn first(&self) -> usize {
        self.copies.front().map_or(0, World::steps)
    }

    fn forget_future(&mut self) {
        self.records.truncate(self.world.steps() - self.first() + 1);
        while self.copies.pop_back_if(|copy| copy.steps() > self.world.steps()).is_some() {}
    }

    fn keep_copy(&mut self) {
        self.copies.push_back(self.world.clone());
        while self.copies.len() > 2
            && (self.records.len() > MAX_STEPS || self.copies.len() * self.world.size() > MAX_BYTES)
        {
            let dropped = self.copies[1].steps() - self.first();
            self.copies.pop_front();
            self.records.drain(..dropped);
        }
    }
}
