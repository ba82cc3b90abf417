//! What the agents and the player have in common: a body that walks, shoots and gets hurt.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::terrain::{self, BODY, Terrain};
use super::{STEP, Weapon};
use crate::tools::numerics::statistics::normal;
use crate::tools::sim::Point;

/// How far a blade reaches, from the middle of one body to that of the other.
pub const BLADE_REACH: f64 = 2.0 * BODY + 0.6;
/// The share of the way to its wanted velocity, and to its wanted facing, that a body goes in a step.
const AGILITY: f64 = 0.18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fighter {
    pub position: Point,
    /// Where the fighter was a step ago.
    pub previous: Point,
    /// The direction that the fighter looks in, as a unit vector.
    pub facing: Point,
    pub health: f64,
    /// The rounds in the magazine.
    pub ammo: usize,
    /// When the fighter was last shot at, and when it was last hurt.
    pub shot_at: f64,
    pub hurt_at: f64,
    /// For how long the fighter has been filling its magazine.
    pub reloading: f64,
    /// When the weapon can next be used.
    ready_at: f64,
    velocity: Point,
}

/// A shot or a blow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub time: f64,
    pub from: Point,
    /// Where the shot ended.
    pub to: Point,
    pub weapon: Weapon,
    pub is_hit: bool,
    /// The index of the agent that shot, or `None` for the player.
    pub by: Option<usize>,
}

/// How a weapon performs.
#[derive(Clone, Copy)]
pub struct Arms {
    pub weapon: Weapon,
    pub range: f64,
    pub damage: f64,
    /// Seconds between shots.
    pub interval: f64,
    /// The standard deviation of a shot's direction, in degrees.
    pub spread: f64,
}

impl Fighter {
    pub fn new(position: Point, facing: Point, health: f64, ammo: usize) -> Self {
        let never = f64::NEG_INFINITY;
        let velocity = Point::default();
        Self {
            position,
            previous: position,
            facing,
            health,
            ammo,
            shot_at: never,
            hurt_at: never,
            reloading: 0.0,
            ready_at: 0.0,
            velocity,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Takes a step toward a goal, slowing down as it arrives. It looks at `watched`, or else where it goes.
    pub fn walk(&mut self, goal: Point, speed: f64, watched: Option<Point>, terrain: &Terrain) {
        let wanted = terrain.way(self.position, goal) * speed.min(4.0 * self.position.distance(goal));
        self.velocity = self.velocity.lerp(wanted, AGILITY);
        self.position = terrain.free(self.position + self.velocity * STEP);
        let look = watched.map_or(self.velocity.at_most(1.0), |at| (at - self.position).unit());
        // The nudge to the side lets it turn right round.
        let nudge = self.facing.sideways() * if look.dot(self.facing) < -0.9 { AGILITY } else { 0.0 };
        self.facing = (self.facing + look * AGILITY + nudge).unit();
    }

    /// Goes on filling the magazine, which is full after `duration`.
    pub fn reload(&mut self, full: usize, duration: f64) {
        self.reloading += STEP;
        if self.reloading >= duration || self.ammo >= full {
            (self.ammo, self.reloading) = (full, 0.0);
        }
    }

    /// Shoots or strikes at a target, if the weapon is ready and can reach it.
    pub fn attack(
        &mut self,
        target: &mut Self,
        arms: Arms,
        time: f64,
        terrain: &Terrain,
        random: &mut Pcg64Mcg,
    ) -> Option<Shot> {
        let (from, is_gun) = (self.position, arms.weapon == Weapon::Gun);
        let is_ready = time >= self.ready_at && (self.ammo > 0 || !is_gun) && target.is_alive();
        if !(is_ready && from.distance(target.position) <= arms.range && terrain.is_clear(from, target.position)) {
            return None;
        }
        // A squad that fired in step would look like a machine.
        self.ready_at = time + arms.interval * (0.85 + 0.3 * random.random::<f64>());
        self.ammo -= usize::from(is_gun);
        let error = if is_gun { (arms.spread * normal(random)).to_radians() } else { 0.0 };
        let direction = Point::toward((target.position - from).angle() + error);
        let reach = terrain.reach(from, direction, 1.2 * arms.range);
        let hit = terrain::entry(from, direction, target.position, BODY).filter(|&along| along <= reach);
        target.shot_at = time;
        if hit.is_some() {
            (target.health, target.hurt_at) = ((target.health - arms.damage).max(0.0), time);
        }
        let to = from + direction * hit.unwrap_or(reach);
        Some(Shot { time, from, to, weapon: arms.weapon, is_hit: hit.is_some(), by: None })
    }
}
