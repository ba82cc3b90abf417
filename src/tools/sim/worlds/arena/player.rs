//! The player: a bot in one of several styles, unless the user moves it.

use rand::RngExt;

use super::fighter::{Arms, Fighter};
use super::{Fight, PLAN_STEPS, Style, Supply, Weapon};
use crate::tools::sim::Point;

/// The player fires four shots a second, and reloads once it has fired so many.
pub const MAGAZINE: usize = 12;
const FIRE_INTERVAL: f64 = 0.25;
const RELOAD_TIME: f64 = 1.2;
/// The bot goes for a health kit below this share of its health, and a kit gives back this share.
const HURT: f64 = 0.3;
const KIT: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub body: Fighter,
    /// Whether the user holds the player, so that it makes no move of its own.
    pub is_held: bool,
    /// The direction in which the user steers the player, which is zero while the user does not.
    pub steering: Point,
    /// The index of the agent that the player is after.
    target: usize,
    goal: Point,
    /// Which way round the player circles its target, as 1 or -1.
    circling: f64,
}

impl Player {
    pub fn new(body: Fighter) -> Self {
        Self { body, is_held: false, steering: Point::default(), target: 0, goal: body.position, circling: 1.0 }
    }
}

impl Fight {
    /// Puts the player somewhere and holds it there, or with `None` lets it go.
    pub fn hold_player(&mut self, at: Option<Point>) {
        let position = at.map_or(self.player.body.position, |at| self.terrain.free(at));
        (self.player.body.position, self.player.body.previous) = (position, position);
        (self.player.goal, self.player.is_held) = (position, at.is_some());
    }

    pub(super) fn play(&mut self) {
        if self.steps % PLAN_STEPS == 1 || !self.agents[self.player.target].body.is_alive() {
            self.plan_player();
        }
        let (time, params, player) = (self.time(), &self.params, &mut self.player);
        let (body, target) = (&mut player.body, &mut self.agents[player.target].body);
        let goal = if player.steering == Point::default() { player.goal } else { body.position + player.steering };
        let speed = if player.is_held { 0.0 } else { params.player_speed };
        body.walk(goal, speed, Some(target.position), &self.terrain);
        if params.player == Style::Dummy {
            return;
        }
        if body.health < HURT * params.player_health && self.pickups.take(Supply::Health, body.position, time) {
            body.health += KIT * params.player_health;
        }
        if body.ammo == 0 {
            body.reload(MAGAZINE, RELOAD_TIME);
        }
        let (range, damage) = (params.player_range, params.player_damage);
        let arms = Arms { weapon: Weapon::Gun, range, damage, interval: FIRE_INTERVAL, spread: params.spread };
        self.shots.extend(body.attack(target, arms, time, &self.terrain, &mut self.random));
    }

    /// Chooses whom to shoot at and where to go.
    fn plan_player(&mut self) {
        let (here, params, terrain) = (self.player.body.position, &self.params, &self.terrain);
        let cost = |index: usize| {
            let there = self.agents[index].body.position;
            let if_hidden = if terrain.is_clear(here, there) { 0.0 } else { 6.0 };
            here.distance(there) + if_hidden - if index == self.player.target { 2.0 } else { 0.0 }
        };
        let living = (0..self.agents.len()).filter(|&index| self.agents[index].body.is_alive());
        let Some((_, target)) = living.map(|index| (cost(index), index)).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        let there = self.agents[target].body.position;
        let circle = |share: f64| {
            let outward = (here - there).unit();
            let distance = if terrain.is_clear(here, there) { share * params.player_range } else { 0.0 };
            terrain.free(there + outward * distance + outward.sideways() * (2.0 * self.player.circling))
        };
        let is_hurt = self.player.body.health < HURT * params.player_health;
        let kit = self.pickups.nearest(Supply::Health, here, self.time()).filter(|_| is_hurt);
        let cover = terrain.cover(here, there).filter(|_| self.player.body.ammo == 0);
        let goal = match params.player {
            Style::Hunter => kit.unwrap_or_else(|| circle(0.6)),
            Style::Rusher => circle(0.15),
            Style::Sniper => kit.or(cover).unwrap_or_else(|| circle(0.92)),
            Style::Manual | Style::Dummy => here,
        };
        (self.player.target, self.player.goal) = (target, goal);
        if self.random.random::<f64>() < 0.04 {
            self.player.circling *= -1.0;
        }
    }
}
