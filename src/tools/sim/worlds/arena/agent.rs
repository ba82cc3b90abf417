//! One of the user's agents: what it senses, what its design makes of that, and how it carries that out.

use super::fighter::{Arms, BLADE_REACH, Fighter};
use super::terrain::BODY;
use super::wiring::FAR;
use super::{Behaviour, Fight, PLAN_STEPS, STEP, Shot, Signal, Skill, Supply, Weapon};
use crate::runtime::design;
use crate::runtime::model::math;
use crate::tools::sim::{Moment, Point};

/// Allies and cover within this distance are near.
const NEAR: f64 = 6.0;
/// Being shot at is forgotten over so many seconds.
const ALARM: f64 = 2.0;
/// The share of its full health that a kit gives an agent.
const KIT: f64 = 0.6;

#[derive(Clone, Debug)]
pub struct Agent {
    pub body: Fighter,
    /// How the agent carries out its present action.
    pub behaviour: Behaviour,
    /// The agent's last update and the step at which it had that.
    pub asked: Option<(usize, Moment)>,
    /// What the design of the last update remembers.
    memory: design::State,
    goal: Point,
    /// The share of its full speed that the agent goes at, and the factor on its spread.
    pace: f64,
    wildness: f64,
}

impl Agent {
    pub fn new(body: Fighter) -> Self {
        let (behaviour, memory) = (Behaviour::Idle, design::State::default());
        Self { body, behaviour, asked: None, memory, goal: body.position, pace: 1.0, wildness: 1.0 }
    }
}

impl Fight {
    /// One signal as the agent at this index has it, in the arena's own units.
    pub fn sense(&self, index: usize, signal: Signal) -> f64 {
        let (body, player) = (&self.agents[index].body, &self.player.body);
        let here = body.position;
        let distance_to = |place: Option<Point>| place.map_or(2.0 * FAR, |place| place.distance(here));
        let to_cover = || distance_to(self.terrain.cover(here, player.position));
        match signal {
            Signal::Health => body.health,
            Signal::Ammo => body.ammo as f64,
            Signal::Distance => here.distance(player.position),
            Signal::Allies => {
                self.allies(index).filter(|&ally| (ally - here).dot(ally - here) <= NEAR * NEAR).count() as f64
            }
            Signal::Survivors => self.survivors() as f64,
            Signal::PlayerHealth => player.health,
            Signal::CanSee => self.terrain.is_clear(here, player.position).into(),
            Signal::InRange => (here.distance(player.position) <= self.arms(index).range).into(),
            Signal::HasCover => (to_cover() <= NEAR).into(),
            Signal::InCover => (to_cover() <= 3.0 * BODY && !self.terrain.is_clear(here, player.position)).into(),
            Signal::UnderFire => (1.0 - (self.time() - body.shot_at) / ALARM).max(0.0),
            Signal::Weapon => (self.arms(index).weapon == Weapon::Gun).into(),
            Signal::CoverDistance => to_cover(),
            Signal::HealthDistance => distance_to(self.pickups.nearest(Supply::Health, here, self.time())),
            Signal::AmmoDistance => distance_to(self.pickups.nearest(Supply::Ammo, here, self.time())),
        }
    }

    /// Where the others of an agent's squad are, if they are alive.
    fn allies(&self, index: usize) -> impl Iterator<Item = Point> {
        let others = self.agents.iter().enumerate().filter(move |(at, other)| *at != index && other.body.is_alive());
        others.map(|(_, other)| other.body.position)
    }

    fn arms(&self, index: usize) -> Arms {
        let (params, weapon) = (&self.params, self.wiring.weapon(index, &self.params));
        let (range, damage) =
            if weapon == Weapon::Gun { (params.range, params.damage) } else { (BLADE_REACH, 2.0 * params.damage) };
        Arms {
            weapon,
            range,
            damage,
            interval: params.fire_interval,
            spread: params.spread * self.agents[index].wildness,
        }
    }

    /// Updates an agent's design if that is due, and takes the winner as its action.
    ///
    /// # Errors
    /// Fails with the reason why the design refuses.
    pub(super) fn think(&mut self, index: usize) -> Result<(), String> {
        let (wiring, interval) = (&*self.wiring, self.wiring.think_steps(&self.params));
        let since = self.agents[index].asked.as_ref().map_or(interval, |(step, _)| self.steps - step);
        if since < interval {
            return Ok(());
        }
        let inputs = wiring.inputs(index, &self.params, |signal| self.sense(index, signal)).collect();
        let (design, agent) = (&wiring.design, &mut self.agents[index]);
        let (own, before) = match agent.asked.take() {
            Some((_, last)) if last.design.is(design) => (last.design, agent.memory.clone()),
            last => {
                agent.memory =
                    last.map_or_else(|| design.state(), |(_, last)| design.adopt(&last.design, &agent.memory));
                (design.clone(), agent.memory.clone())
            }
        };
        let (_, moment) =
            agent.asked.insert((self.steps, Moment { design: own, inputs, before, dt: since as f64 * STEP }));
        self.outputs.resize(design.output_names().len(), 0.0);
        let updated = design.update(&mut agent.memory, moment.dt, &moment.inputs, &mut self.outputs, &mut self.scratch);
        updated.map_err(|error| design.explain(error))?;

        let winner = wiring.decision.and_then(|decision| agent.memory.commitments()[decision].winner);
        agent.pace = wiring.level(Skill::Speed, &self.outputs).unwrap_or(1.0);
        agent.wildness = wiring.level(Skill::Aim, &self.outputs).map_or(1.0, |level| math::pow(3.0, 1.0 - 2.0 * level));
        let behaviour = winner.and_then(|winner| wiring.behaviours[winner]).unwrap_or(Behaviour::Idle);
        self.record.choose(index, self.steps, winner);
        if std::mem::replace(&mut agent.behaviour, behaviour) != behaviour {
            agent.goal = agent.body.position;
            self.plan(index);
        }
        Ok(())
    }

    /// Chooses where an agent's behaviour takes it next.
    fn plan(&mut self, index: usize) {
        let (agent, player, terrain, time) =
            (&self.agents[index], self.player.body.position, &self.terrain, self.time());
        let (here, outward) = (agent.body.position, (agent.body.position - player).unit());
        let goal = match agent.behaviour {
            Behaviour::Attack
                if here.distance(player) < 0.85 * self.arms(index).range && terrain.is_clear(here, player) =>
            {
                // The agents sidestep in turns, so that they spread round the player.
                let side = if (index + self.steps / 150).is_multiple_of(2) { 0.35 } else { -0.35 };
                terrain.free(here + outward.sideways() * side)
            }
            Behaviour::Attack | Behaviour::Chase => player,
            Behaviour::Flee => terrain.refuge(here, player),
            Behaviour::TakeCover => terrain.cover(here, player).unwrap_or(here),
            Behaviour::Patrol if here.distance(agent.goal) < 1.5 => terrain.anywhere(&mut self.random),
            Behaviour::Patrol => agent.goal,
            Behaviour::Reload => {
                let reach = self.params.speed * (self.params.reload_time - agent.body.reloading);
                self.pickups.nearest(Supply::Ammo, here, time).filter(|at| at.distance(here) < reach).unwrap_or(here)
            }
            Behaviour::Heal => self.pickups.nearest(Supply::Health, here, time).unwrap_or(here),
            Behaviour::Regroup => {
                let sum = self.allies(index).fold(here, |sum, ally| sum + ally);
                Some(terrain.free(sum * (1.0 / self.survivors() as f64)))
                    .filter(|it| it.distance(here) > 1.5)
                    .unwrap_or(here)
            }
            Behaviour::Idle => here,
        };
        self.agents[index].goal = goal;
    }

    /// Carries out an agent's behaviour for one step.
    pub(super) fn act(&mut self, index: usize) {
        if (self.steps + index).is_multiple_of(PLAN_STEPS) {
            self.plan(index);
        }
        let (arms, time, params) = (self.arms(index), self.time(), &self.params);
        let (Agent { body, behaviour, goal, pace, .. }, player) = (&mut self.agents[index], &mut self.player.body);
        // An agent goes slower while it patrols, or closes in with a gun.
        let gait = match *behaviour {
            Behaviour::Patrol => 0.5,
            Behaviour::Attack if arms.weapon == Weapon::Gun => 0.7,
            _ => 1.0,
        };
        let watched = (*behaviour == Behaviour::Attack).then_some(player.position);
        body.walk(*goal, params.speed * gait * *pace, watched, &self.terrain);

        match *behaviour {
            Behaviour::Reload if body.ammo < params.ammo && self.pickups.take(Supply::Ammo, body.position, time) => {
                body.ammo = params.ammo
            }
            Behaviour::Reload => body.reload(params.ammo, params.reload_time),
            _ if body.ammo == 0 && !self.wiring.reloads() => body.reload(params.ammo, params.reload_time),
            _ => body.reloading = 0.0,
        }
        if *behaviour == Behaviour::Heal
            && body.health < params.health
            && self.pickups.take(Supply::Health, body.position, time)
        {
            body.health = params.health.min(body.health + KIT * params.health);
        }
        if *behaviour == Behaviour::Attack {
            let before = player.health;
            let shot = body.attack(player, arms, time, &self.terrain, &mut self.random);
            self.shots.extend(shot.map(|shot| Shot { by: Some(index), ..shot }));
            self.damage_dealt += before - player.health;
        }
    }
}
