//! A pursuit game: each bully chases its nearest dweeb, and each dweeb tries to stay free.
//!
//! Everyone decides from the same snapshot, and draws from a random stream of their own for each
//! step. So the work can be split between any number of threads with the same result.

mod dweebs;
mod grid;
mod index;
mod measures;
mod memory;
mod patterns;
pub mod presets;
mod spec;
#[cfg(test)]
mod tests;
mod tree;
pub mod voronoi;
mod world;

use std::f64::consts::TAU;
use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

pub use dweebs::Steering;
pub use measures::Death;
pub use spec::{Behaviour, Params};
pub use world::world;

use crate::tools::sim::{Channels, Constants, Fault, Moment, Observation, Point, Setup, State, Trail, stream};
use dweebs::{Senses, Workspace};
use index::Index;
use measures::Tally;
use memory::Memories;
use tree::Neighbour;

/// No dweeb starts this near a bully, where the arena has room.
const HEAD_START: f64 = 3.0;
/// An anticipating bully lunges this much farther than its step to land on its mark.
const LUNGE: f64 = 0.5;
/// Dweebs are steered in batches of this many, and in parallel if there are several.
const BATCH: usize = 512;
/// With no more bullies than this, a pass over the dweebs for each beats building an index.
const FEW_BULLIES: usize = 32;
/// Of a larger crowd, only an even sample leaves trails.
const MAX_TRAILS: usize = 2000;

/// The chase at one instant.
#[derive(Clone, Debug)]
pub struct Swarm {
    /// How many steps have been taken.
    pub steps: usize,
    /// The constants of the last step.
    pub params: Params,
    pub bullies: Vec<Bully>,
    /// The dweebs that are still free, in the order of their ids.
    pub dweebs: Vec<Dweeb>,
    /// What the measures are worked out from.
    pub tally: Tally,
    seed: u64,
    workspace: Workspace,
    /// What the dweebs remember, if their design has a memory.
    memories: Option<Memories>,
    /// Why the design refused an update, which ends the run.
    faults: Vec<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bully {
    pub position: Point,
    /// Where the bully was a step ago.
    pub previous: Point,
    /// Whether the user holds the bully, so that it makes no move of its own.
    pub held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dweeb {
    /// The dweeb's id, which stays the same for the whole run.
    pub id: u32,
    pub position: Point,
    /// Where the dweeb was a step ago.
    pub previous: Point,
    heading: Point,
    /// The distance to the nearest bully, before the last move.
    danger: f64,
}

impl Swarm {
    pub fn new(constants: &Constants, seed: u64) -> Self {
        let (params, mut random) = (Params::of(constants), stream(seed, 0));
        let mut anywhere = || Point::new(random.random(), random.random()) * params.arena;
        let bullies: Vec<Bully> = (0..params.bullies)
            .map(|_| anywhere())
            .map(|position| Bully { position, previous: position, held: false })
            .collect();
        let index = Index::new(bullies.iter().map(|bully| bully.position));
        let dweebs = (0..params.dweebs as u32).map(|id| {
            let is_clear = |at: &Point| index.nearest(*at, None).is_none_or(|bully| bully.distance >= HEAD_START);
            let position = std::iter::repeat_with(&mut anywhere).take(20).find(is_clear).unwrap_or_else(&mut anywhere);
            Dweeb { id, position, previous: position, heading: Point::default(), danger: 0.0 }
        });
        Self {
            steps: 0,
            params,
            tally: Tally::new(&bullies),
            dweebs: dweebs.collect(),
            bullies,
            seed,
            workspace: Workspace::default(),
            memories: None,
            faults: Vec::new(),
        }
    }

    /// How many dweebs there were at the start.
    pub fn population(&self) -> usize {
        self.dweebs.len() + self.tally.deaths.len()
    }

    /// The step at which half of the dweebs were caught, if that has come.
    pub fn median_death(&self) -> Option<usize> {
        self.tally.deaths.get(self.population().div_ceil(2).checked_sub(1)?).map(|death| death.step)
    }

    /// The dweeb with this id, if it is still free.
    pub fn dweeb(&self, id: u32) -> Option<&Dweeb> {
        self.dweebs.binary_search_by_key(&id, |dweeb| dweeb.id).ok().map(|index| &self.dweebs[index])
    }

    /// Puts a bully somewhere and holds it there, or with `None` lets it go.
    pub fn hold_bully(&mut self, index: usize, at: Option<Point>) {
        if let Some(bully) = self.bullies.get_mut(index) {
            let position = at.map_or(bully.position, |at| inside(at, &self.params));
            *bully = Bully { position, previous: position, held: at.is_some() };
        }
    }

    /// How one dweeb is about to decide, under `setup`.
    pub fn steering(&self, id: u32, setup: &Setup) -> Option<Steering> {
        let senses = Senses::new(self, Params::of(&setup.constants), &self.targets());
        Some(senses.explain(self.dweeb(id)?, &setup.controllers[0], |inputs| self.moment(id, setup, inputs)))
    }

    /// The update that a dweeb is about to have with these inputs.
    fn moment(&self, id: u32, setup: &Setup, inputs: Vec<f64>) -> Moment {
        let design = setup.controllers[0].design();
        Memories::moment(self.memories.as_ref(), design, setup.spec().clock.step_length(design), id, inputs)
    }

    /// Each bully's nearest dweeb.
    fn targets(&self) -> Vec<Option<Neighbour>> {
        let dweebs = || self.dweebs.iter().map(|dweeb| dweeb.position);
        if self.bullies.len() <= FEW_BULLIES {
            return self.bullies.iter().map(|bully| tree::scan(dweebs(), bully.position)).collect();
        }
        let index = Index::new(dweebs());
        self.bullies.iter().map(|bully| index.nearest(bully.position, None)).collect()
    }

    fn move_dweebs(&mut self, senses: &Senses, setup: &Setup) {
        let (controller, before) = (&setup.controllers[0], self.memories.take());
        let design = controller.design();
        if design.has_memory() && self.params.brain == Behaviour::Fuzzy {
            let memories = Memories::of(design, setup.spec().clock.step_length(design), self.population(), before);
            if let Err(why) = senses.advance_with(self.memories.insert(memories), &mut self.dweebs, controller) {
                self.faults.push(Fault::new(Fault::SYSTEMS, format!("at step {}, {why}", self.steps)));
            }
            return;
        }
        if self.dweebs.len() <= 2 * BATCH {
            return senses.advance(&mut self.dweebs, controller, &mut self.workspace);
        }
        self.dweebs
            .par_chunks_mut(BATCH)
            .for_each_init(Workspace::default, |workspace, batch| senses.advance(batch, controller, workspace));
    }

    fn bully_move(&self, index: usize, target: Option<Neighbour>) -> Point {
        let (Bully { position, held, .. }, params) = (self.bullies[index], &self.params);
        let mut random = agent_stream(self.seed, self.steps, u32::MAX - index as u32);
        if held || params.bully_speed == 0.0 {
            return position;
        }
        if random.random::<f64>() < params.bully_twiddle {
            return position + any_direction(&mut random) * params.bully_speed;
        }
        let Some(target) = target else { return position };
        let (mark, reach) = if params.anticipate {
            (
                inside(target.position + (target.position - position).unit() * params.dweeb_speed, params),
                params.bully_speed + LUNGE,
            )
        } else {
            (target.position, params.bully_speed)
        };
        if target.distance <= reach { mark } else { position + (mark - position).unit() * params.bully_speed }
    }

    fn capture(&mut self) {
        let radius = self.params.capture_radius;
        let index = Index::new(self.bullies.iter().map(|bully| bully.position));
        // Most dweebs were too far from any bully for the two moves to have closed the gap.
        let longest_move = self.bullies.iter().map(|bully| bully.position.distance(bully.previous)).fold(0.0, f64::max);
        let reach = (radius + self.params.dweeb_speed + longest_move) * 1.001;
        let is_caught = |dweeb: &mut Dweeb| {
            dweeb.danger <= reach && index.nearest(dweeb.position, None).is_some_and(|bully| bully.distance <= radius)
        };
        for dweeb in self.dweebs.extract_if(.., is_caught) {
            self.tally.record(Death { step: self.steps, position: dweeb.position });
        }
    }
}

impl State for Swarm {
    fn step(&mut self, setup: &Setup) {
        self.params = Params::of(&setup.constants);
        let targets = self.targets();
        let senses = Senses::new(self, self.params, &targets);
        self.move_dweebs(&senses, setup);
        self.tally.patterns.observe(self.steps, &self.params, &self.bullies, &self.dweebs, &targets);
        for (index, target) in targets.into_iter().enumerate() {
            let position = inside(self.bully_move(index, target), &self.params);
            self.bullies[index] = Bully { position, previous: self.bullies[index].position, ..self.bullies[index] };
        }
        self.steps += 1;
        self.capture();
        self.tally.observe_bullies(self.steps, &self.bullies);
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn is_over(&self) -> bool {
        self.steps >= self.params.steps || self.dweebs.is_empty() || !self.faults.is_empty()
    }

    fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether half of the dweebs are caught, which settles the median life.
    fn is_scored(&self) -> bool {
        self.median_death().is_some()
    }

    fn measures(&self) -> Vec<Option<f64>> {
        measures::of(self)
    }

    /// What one dweeb's systems are given, with its [`Steering`] as the detail.
    fn observe(&self, agent: Option<u32>, setup: &Setup) -> Result<Observation, &'static str> {
        let (id, controller) = (agent.ok_or("Click a dweeb to probe it")?, &setup.controllers[0]);
        let steering = self.steering(id, setup).ok_or("That dweeb was caught")?;
        let moment = || self.moment(id, setup, controller.inputs(&steering.signals).collect());
        let moments = vec![controller.design().has_memory().then(moment)];
        Ok(Observation {
            step: self.steps,
            signals: vec![steering.signals.into()],
            moments,
            detail: Some(Arc::new(steering)),
        })
    }

    /// The dweebs' moves, then the bullies'.
    fn trail(&self) -> Option<Trail> {
        let stride = self.population().div_ceil(MAX_TRAILS).max(1) as u32;
        let dweebs = self.dweebs.iter().filter(|dweeb| dweeb.id.is_multiple_of(stride));
        Some(vec![
            dweebs.map(|dweeb| [dweeb.previous, dweeb.position]).collect(),
            self.bullies.iter().take(MAX_TRAILS).map(|bully| [bully.previous, bully.position]).collect(),
        ])
    }

    fn channels(&self) -> Arc<Channels> {
        Channels::named(&["Free"])
    }

    fn push_sample(&self, values: &mut Vec<f64>) {
        values.push(self.dweebs.len() as f64);
    }

    fn size(&self) -> usize {
        self.memories.as_ref().map_or(0, Memories::size)
            + self.population() * size_of::<Dweeb>()
            + self.bullies.len() * 3 * size_of::<Bully>()
    }
}

fn inside(point: Point, params: &Params) -> Point {
    Point::new(point.x.clamp(0.0, params.arena), point.y.clamp(0.0, params.arena))
}

/// An agent's random stream for one step. Dweebs count their streams up from 0, and bullies down from the top.
fn agent_stream(seed: u64, step: usize, agent: u32) -> Pcg64Mcg {
    stream(seed, (step as u64 + 1) << 32 | u64::from(agent))
}

fn any_direction(random: &mut Pcg64Mcg) -> Point {
    Point::toward(random.random::<f64>() * TAU)
}
