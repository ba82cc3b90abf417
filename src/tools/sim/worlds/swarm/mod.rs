//! A pursuit game: each bully chases its nearest dweeb, and each dweeb tries to stay free.
//!
//! Everyone decides from the same snapshot, and draws from a random stream of their own for each
//! step. So the work can be split between any number of threads with the same result.

mod bullies;
mod dweebs;
mod grid;
mod index;
mod measures;
mod memory;
mod patterns;
pub mod presets;
mod senses;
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
pub use measures::{Death, MASSACRE};
pub use patterns::{Mark, Part};
pub use spec::{Behaviour, Params, Tactics};
pub use world::world;

use crate::tools::sim::{Channels, Constants, Fault, Moment, Observation, Point, Setup, State, Trail, stream};
use bullies::Pursuit;
use dweebs::Workspace;
use index::Index;
use measures::Tally;
use memory::Memories;
use senses::Senses;
use spec::{BULLY, DWEEB};
use tree::Neighbour;

/// No dweeb starts this near a bully, where the arena has room.
const HEAD_START: f64 = 3.0;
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
    /// For each role, what its agents remember. Dweebs whose design has no memory need nothing.
    memories: [Option<Memories>; 2],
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
    /// The id of the dweeb that the bully's last move was after.
    pub target: Option<u32>,
    /// The place that a fuzzy bully's last move was aimed at.
    pub mark: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dweeb {
    /// The dweeb's id, which stays the same for the whole run.
    pub id: u32,
    pub position: Point,
    /// Where the dweeb was a step ago.
    pub previous: Point,
    /// The direction that the dweeb last chose, even if it then stood still.
    pub heading: Point,
    /// The distance to the nearest bully, before the last move.
    danger: f64,
}

impl Dweeb {
    pub fn last_move(&self) -> Point {
        self.position - self.previous
    }
}

impl Swarm {
    pub fn new(constants: &Constants, seed: u64) -> Self {
        let (params, mut random) = (Params::of(constants), stream(seed, 0));
        let mut anywhere = || Point::new(random.random(), random.random()) * params.arena;
        let bullies: Vec<Bully> = (0..params.bullies)
            .map(|_| anywhere())
            .map(|position| Bully { position, previous: position, held: false, target: None, mark: None })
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
            memories: [None, None],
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
            *bully = Bully { position, previous: position, held: at.is_some(), ..*bully };
        }
    }

    /// The bully with this id, if it is a bully's.
    pub fn bully(&self, id: u32) -> Option<&Bully> {
        self.bullies.get((u32::MAX - id) as usize)
    }

    /// The dweebs that play a part worth pointing out.
    pub fn marks(&self) -> &[Mark] {
        &self.tally.patterns.marks
    }

    /// How the dweeb or the bully with this id is about to decide, under `setup`.
    pub fn steering(&self, id: u32, setup: &Setup) -> Option<Steering> {
        let targets = self.targets();
        let (senses, moment) = (Senses::new(self, setup, &targets), |inputs| self.moment(id, setup, inputs));
        Some(match self.role_of(id) {
            (BULLY, index) => {
                senses.explain_bully(self.pursuit(index as usize, &targets), &setup.controllers[BULLY], moment)
            }
            _ => senses.explain(self.dweeb(id)?, &setup.controllers[DWEEB], moment),
        })
    }

    /// The role of the agent with this id, and its number among those of that role.
    pub fn role_of(&self, id: u32) -> (usize, u32) {
        if self.bully(id).is_some() { (BULLY, u32::MAX - id) } else { (DWEEB, id) }
    }

    /// The update that an agent is about to have with these inputs.
    fn moment(&self, id: u32, setup: &Setup, inputs: Vec<f64>) -> Moment {
        let (role, number) = self.role_of(id);
        let design = setup.controllers[role].design();
        Memories::moment(self.memories[role].as_ref(), design, setup.spec().clock.step_length(design), number, inputs)
    }

    fn pursuit(&self, index: usize, targets: &[Option<Neighbour>]) -> Pursuit<'_> {
        Pursuit { index, bully: &self.bullies[index], target: targets[index].map(|it| &self.dweebs[it.index]) }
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

    /// Moves the dweebs, or says why their design refuses.
    fn move_dweebs(&mut self, senses: &Senses, setup: &Setup) -> Result<(), String> {
        let (controller, before) = (&setup.controllers[DWEEB], self.memories[DWEEB].take());
        let design = controller.design();
        if design.has_memory() && self.params.brain == Behaviour::Fuzzy {
            let memories = Memories::of(design, setup.spec().clock.step_length(design), self.population(), before);
            return senses.advance_with(self.memories[DWEEB].insert(memories), &mut self.dweebs, controller);
        }
        if self.dweebs.len() <= 2 * BATCH {
            senses.advance(&mut self.dweebs, controller, &mut self.workspace);
        } else {
            let batches = self.dweebs.par_chunks_mut(BATCH);
            batches.for_each_init(Workspace::default, |workspace, batch| senses.advance(batch, controller, workspace));
        }
        Ok(())
    }

    /// The bullies after their moves, or why their design refuses.
    fn moved_bullies(
        &mut self,
        senses: &Senses,
        setup: &Setup,
        targets: &[Option<Neighbour>],
    ) -> Result<Vec<Bully>, String> {
        let (controller, before, mut buffers) =
            (&setup.controllers[BULLY], self.memories[BULLY].take(), Default::default());
        let (design, is_fuzzy) = (controller.design(), self.params.bully_brain == Tactics::Fuzzy);
        let mut memories =
            is_fuzzy.then(|| Memories::of(design, setup.spec().clock.step_length(design), targets.len(), before));
        let moved = (0..targets.len()).map(|index| {
            let pursuit @ Pursuit { bully, target, .. } = self.pursuit(index, targets);
            let (goal, mark) = match &mut memories {
                _ if bully.held => (bully.position, None),
                Some(memories) => senses.hunt(pursuit, controller, memories, &mut buffers)?,
                None => (senses.chase(pursuit), None),
            };
            Ok(Bully {
                position: inside(goal, &self.params),
                previous: bully.position,
                target: target.map(|it| it.id),
                mark,
                ..*bully
            })
        });
        let moved = moved.collect();
        self.memories[BULLY] = memories;
        moved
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
        let senses = Senses::new(self, setup, &targets);
        let bullies = self.moved_bullies(&senses, setup, &targets);
        match bullies.and_then(|bullies| self.move_dweebs(&senses, setup).map(|()| bullies)) {
            Ok(bullies) => {
                self.tally.patterns.observe(self.steps, &self.params, &self.bullies, &self.dweebs, &targets);
                self.bullies = bullies;
            }
            Err(why) => self.faults.push(Fault::new(Fault::SYSTEMS, format!("at step {}, {why}", self.steps))),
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

    /// What one agent's systems are given, with its [`Steering`] as the detail. The other role has no signals.
    fn observe(&self, agent: Option<u32>, setup: &Setup) -> Result<Observation, &'static str> {
        let id = agent.ok_or("Click a dweeb or a bully to probe it")?;
        let steering = self.steering(id, setup).ok_or("That dweeb was caught")?;
        let ((role, _), mut signals, mut moments) = (self.role_of(id), vec![Vec::new(); 2], vec![None, None]);
        let controller = &setup.controllers[role];
        let moment = || self.moment(id, setup, controller.inputs(&steering.signals).collect());
        (signals[role], moments[role]) = (steering.signals.into(), controller.design().has_memory().then(moment));
        Ok(Observation { step: self.steps, signals, moments, detail: Some(Arc::new(steering)) })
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
        self.memories.iter().flatten().map(Memories::size).sum::<usize>()
            + self.population() * size_of::<Dweeb>()
            + self.bullies.len() * 3 * size_of::<Bully>()
    }
}

fn inside(point: Point, params: &Params) -> Point {
    Point::new(point.x.clamp(0.0, params.arena), point.y.clamp(0.0, params.arena))
}

/// The id of the bully at an index. Dweebs count their ids up from 0, and bullies down from the top.
pub fn bully_id(index: usize) -> u32 {
    u32::MAX - index as u32
}

/// An agent's random stream for one step.
fn agent_stream(seed: u64, step: usize, agent: u32) -> Pcg64Mcg {
    stream(seed, (step as u64 + 1) << 32 | u64::from(agent))
}

fn any_direction(random: &mut Pcg64Mcg) -> Point {
    Point::toward(random.random::<f64>() * TAU)
}
