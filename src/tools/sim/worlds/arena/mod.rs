//! A squad of the user's own agents fights a player, among obstacles.
//!
//! Any design that has a decision can run here. Its inputs are bound to signals and its actions to behaviours. A
//! behaviour only says how an action is carried out: which one runs is always the design's choice.

mod agent;
pub mod bindings;
mod fighter;
mod guess;
mod pickups;
mod player;
pub mod presets;
mod record;
mod spec;
mod terrain;
#[cfg(test)]
mod tests;
mod wiring;
mod world;

use std::collections::VecDeque;
use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

pub use agent::Agent;
pub use bindings::{Bindings, Feed};
pub use fighter::{Fighter, Shot};
pub use pickups::{Pickup, Pickups, RESPAWN, Supply};
pub use player::Player;
pub use record::{Action, Record};
pub use spec::{Behaviour, Params, Signal, Skill, Style, Weapon};
pub use terrain::{BODY, SIZE, Terrain};
pub use wiring::Wiring;
pub use world::world;

use crate::runtime::design::DesignScratch;
use crate::runtime::model::number;
use crate::tools::sim::{Channels, Fault, Observation, Point, RunSummary, Setup, State, stream};

/// Seconds in one step.
pub const STEP: f64 = 1.0 / 60.0;
/// Seconds for which a shot is remembered, so that a view can show it.
pub const AFTERGLOW: f64 = 0.25;
/// Fighters choose where to go once in so many steps.
const PLAN_STEPS: usize = 6;

/// The fight at one instant.
#[derive(Clone, Debug)]
pub struct Fight {
    /// How many steps have been taken.
    pub steps: usize,
    /// The constants of the last step.
    pub params: Params,
    /// How the design of the last step was wired.
    pub wiring: Arc<Wiring>,
    pub terrain: Terrain,
    pub pickups: Pickups,
    /// The whole squad, with those who have fallen.
    pub agents: Vec<Agent>,
    pub player: Player,
    /// The latest shots and blows, in order.
    pub shots: VecDeque<Shot>,
    pub record: Record,
    /// The health that the squad has taken from the player.
    pub damage_dealt: f64,
    random: Pcg64Mcg,
    /// What the agents' updates work in, one after another.
    scratch: DesignScratch,
    outputs: Vec<f64>,
    /// Why the design refused an update, which ends the run.
    faults: Vec<Fault>,
}

impl Fight {
    pub fn new(setup: &Setup, seed: u64) -> Self {
        let (params, wiring) = (Params::of(&setup.constants), Wiring::of(setup));
        // Each part has a stream of its own, so that another count of one leaves the others where they were.
        let [mut ground, mut kits, mut boxes, mut starts, random] = [0, 1, 2, 3, 4].map(|own| stream(seed, own));
        let terrain = Terrain::new(params.obstacles, &mut ground);
        let pickup =
            |supply, random: &mut Pcg64Mcg| Pickup { supply, position: terrain.anywhere(random), ready_at: 0.0 };
        let mut pickups: Vec<Pickup> = (0..params.health_kits).map(|_| pickup(Supply::Health, &mut kits)).collect();
        pickups.extend((0..params.ammo_boxes).map(|_| pickup(Supply::Ammo, &mut boxes)));

        let mut start = |x: f64, depth: f64| {
            terrain.free(Point::new(x - depth * starts.random::<f64>(), SIZE.y * (0.1 + 0.8 * starts.random::<f64>())))
        };
        let player = Fighter::new(start(4.0, 0.0), Point::new(1.0, 0.0), params.player_health, player::MAGAZINE);
        let depth = (params.agents as f64 / 12.0).clamp(6.0, SIZE.x / 1.5);
        let agent =
            |_| Agent::new(Fighter::new(start(SIZE.x - 3.0, depth), Point::new(-1.0, 0.0), params.health, params.ammo));
        let agents = (0..params.agents).map(agent).collect();
        let mut record = Record::new(params.agents);
        record.meet(&wiring);
        Self {
            steps: 0,
            params,
            wiring: wiring.into(),
            terrain,
            pickups: Pickups(pickups),
            agents,
            player: Player::new(player),
            shots: VecDeque::new(),
            record,
            damage_dealt: 0.0,
            random,
            scratch: DesignScratch::default(),
            outputs: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.steps as f64 * STEP
    }

    /// How many agents are alive.
    pub fn survivors(&self) -> usize {
        self.agents.iter().filter(|agent| agent.body.is_alive()).count()
    }

    pub fn is_won(&self) -> bool {
        !self.player.body.is_alive()
    }

    fn squad_health(&self) -> f64 {
        self.agents.iter().map(|agent| agent.body.health).sum()
    }

    /// The share of its health that the winning side has left, which is negative if that is the player.
    fn score(&self) -> f64 {
        match self.is_won() {
            true => self.squad_health() / (self.params.health * self.agents.len() as f64),
            false => -self.player.body.health / self.params.player_health,
        }
    }

    /// Pushes apart the bodies that overlap.
    fn jostle(&mut self) {
        let push = |from: Point, own: Point| {
            let (offset, room) = (own - from, 2.0 * BODY);
            (offset.dot(offset) < room * room).then(|| offset.unit() * (0.25 * (room - offset.length())))
        };
        for index in 0..self.agents.len() {
            let [agent, others @ ..] = &mut self.agents[index..] else { continue };
            let (before, own) = (agent.body.position, &mut agent.body);
            for other in others.iter_mut().map(|it| &mut it.body).filter(|it| it.is_alive() && own.health > 0.0) {
                if let Some(push) = push(other.position, own.position) {
                    (own.position, other.position) = (own.position + push, self.terrain.free(other.position - push));
                }
            }
            if let Some(push) = push(self.player.body.position, own.position).filter(|_| own.is_alive()) {
                own.position = own.position + push * 3.0;
            }
            if own.position != before {
                own.position = self.terrain.free(own.position);
            }
        }
    }
}

impl State for Fight {
    fn step(&mut self, setup: &Setup) {
        self.params = Params::of(&setup.constants);
        if !self.wiring.design.is(setup.controllers[0].design()) {
            self.wiring = Wiring::of(setup).into();
            self.record.meet(&self.wiring);
        }
        self.steps += 1;
        let time = self.time();
        while self.shots.pop_front_if(|shot| time - shot.time > AFTERGLOW).is_some() {}
        for body in self.agents.iter_mut().map(|agent| &mut agent.body).chain([&mut self.player.body]) {
            body.previous = body.position;
        }
        for index in 0..self.agents.len() {
            if !self.agents[index].body.is_alive() {
                continue;
            }
            if let Err(why) = self.think(index) {
                return self.faults.push(Fault::new(Fault::SYSTEMS, format!("at t = {}, {why}", number::short(time))));
            }
            self.act(index);
            self.record.count_step(index);
        }
        if self.player.body.is_alive() {
            self.play();
        }
        self.jostle();
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn is_over(&self) -> bool {
        let is_late = self.steps as f64 >= (self.params.time_limit / STEP).round();
        is_late || self.is_won() || self.survivors() == 0 || !self.faults.is_empty()
    }

    fn faults(&self) -> &[Fault] {
        &self.faults
    }

    fn measures(&self) -> Vec<Option<f64>> {
        let known =
            [self.score(), self.is_won().into(), self.damage_dealt, self.survivors() as f64, number::tidy(self.time())];
        let is_timed_out = self.is_over() && !self.is_won() && self.survivors() > 0 && self.faults.is_empty();
        known.map(Some).into_iter().chain([self.record.switches_per_minute(), Some(is_timed_out.into())]).collect()
    }

    fn summary(&self, seed: u64) -> RunSummary {
        let shares = self.record.shares().map(|(action, share)| (action.label.clone(), share)).collect();
        RunSummary { shares, ..RunSummary::new(seed, self.measures()) }
    }

    /// An agent's last update, which for one that has fallen is the last that it had.
    fn observe(&self, agent: Option<u32>, _: &Setup) -> Result<Observation, &'static str> {
        let agent =
            agent.and_then(|index| self.agents.get(index as usize)).ok_or("Click an agent to see why it acts")?;
        let (step, moment) = agent.asked.clone().ok_or("The fight has not begun")?;
        // An update that is a moment old stands for the present.
        let step = if self.steps - step <= PLAN_STEPS && agent.body.is_alive() { self.steps } else { step };
        Ok(Observation { step, signals: vec![moment.inputs.clone()], moments: vec![Some(moment)], detail: None })
    }

    fn channels(&self) -> Arc<Channels> {
        Channels::named(&["Survivors", "SquadHealth", "PlayerHealth"])
    }

    fn push_sample(&self, values: &mut Vec<f64>) {
        values.extend([self.survivors() as f64, self.squad_health(), self.player.body.health]);
    }

    fn size(&self) -> usize {
        const SCRATCH: usize = 16 << 10;
        const MEMORIES: usize = 512;
        let choices: usize = self.record.choices.iter().map(|own| size_of_val(&own[..])).sum();
        SCRATCH + choices + self.agents.len() * (size_of::<Agent>() + MEMORIES)
    }
}
