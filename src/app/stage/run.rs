//! One world's timeline, with what its view keeps between steps.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use crate::sim::swarm::Steering;
use crate::sim::{Point, Setup, Timeline, World};

const TRAIL_STEPS: usize = 24;
/// Of a larger crowd, only an even sample leaves trails.
const MAX_TRAILS: usize = 2000;

pub struct Run {
    pub timeline: Timeline,
    /// The swarm's last few steps, the latest last.
    pub trails: VecDeque<Footprints>,
    /// A dweeb's decision takes as long to work out as a whole step, so the last one is kept.
    steering: RefCell<Option<Explained>>,
}

/// Each agent's move in one step, from and to.
pub struct Footprints {
    pub bullies: Vec<[Point; 2]>,
    pub dweebs: Vec<[Point; 2]>,
}

struct Explained {
    /// The dweeb, the step, and where the bullies were, in sum.
    subject: (u32, usize, Point),
    setup: Arc<Setup>,
    steering: Option<Steering>,
}

impl Run {
    pub fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        Self { timeline: Timeline::new(setup.clone(), seed), trails: VecDeque::new(), steering: RefCell::default() }
    }

    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    pub fn step(&mut self, setup: &Arc<Setup>) {
        if !self.world().is_over() {
            self.timeline.step(setup);
            self.leave_footprints();
        }
    }

    pub fn seek(&mut self, step: usize) {
        let (first, last) = self.timeline.reach().into_inner();
        let step = step.clamp(first, last);
        if step == self.world().steps() {
            return;
        }
        self.trails.clear();
        for step in step.saturating_sub(TRAIL_STEPS).max(first)..=step {
            self.timeline.seek(step);
            self.leave_footprints();
        }
    }

    /// How a dweeb is about to decide, if it is still free.
    pub fn steering(&self, id: u32, setup: &Arc<Setup>) -> Option<Steering> {
        let World::Swarm(swarm) = self.world() else { return None };
        let subject = (id, swarm.steps, swarm.bullies.iter().fold(Point::default(), |sum, bully| sum + bully.position));
        let mut kept = self.steering.borrow_mut();
        if kept.as_ref().is_none_or(|kept| kept.subject != subject || !Arc::ptr_eq(&kept.setup, setup)) {
            *kept = Some(Explained { subject, setup: setup.clone(), steering: swarm.steering(id, setup) });
        }
        kept.as_ref()?.steering.clone()
    }

    fn leave_footprints(&mut self) {
        let World::Swarm(swarm) = self.timeline.world() else { return };
        let stride = swarm.population().div_ceil(MAX_TRAILS).max(1) as u32;
        let sample = swarm.dweebs.iter().filter(|dweeb| dweeb.id.is_multiple_of(stride));
        self.trails.push_back(Footprints {
            bullies: swarm.bullies.iter().take(MAX_TRAILS).map(|bully| [bully.previous, bully.position]).collect(),
            dweebs: sample.map(|dweeb| [dweeb.previous, dweeb.position]).collect(),
        });
        if self.trails.len() > TRAIL_STEPS {
            self.trails.pop_front();
        }
    }
}
