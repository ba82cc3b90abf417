//! The drones, and the schedule on which they come.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{Params, STEP};
use crate::runtime::model::math;
use crate::tools::sim::{Point, stream};

/// Drones appear at this distance.
pub const RADAR_RANGE: f64 = 3200.0;
/// A drone that gets this near has won.
pub const BREACH_DISTANCE: f64 = 200.0;
/// Speeds lie within this fraction of the mean: 450 to 850 for the stock 650.
const SPEED_SPREAD: f64 = 200.0 / 650.0;
/// No wave comes quicker than this, however many have gone before.
const SHORTEST_INTERVAL: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Drone {
    /// The drone's id, which stays the same for the whole run.
    pub id: u64,
    /// Where the drone is, with the turret at the origin.
    pub position: Point,
    /// Where the drone was a step ago.
    pub previous: Point,
    /// The drone's inward speed, in units a second.
    pub speed: f64,
    /// Seconds since the drone appeared.
    pub age: f64,
    phase: f64,
    hits_left: usize,
    hits_at_first: usize,
}

impl Drone {
    pub(super) fn fly(&mut self, params: &Params) {
        let (distance, outward) = (self.position.length(), self.position.unit());
        // A drone swings from side to side once in two seconds.
        let weave = params.weave * math::sin(PI * self.age + self.phase);
        self.previous = self.position;
        // Weaving changes only the bearing. A step along the tangent would carry a slow drone
        // outward as fast as it flies in, and the run would never end.
        let bearing = (outward * distance + outward.sideways() * (weave * STEP)).unit();
        self.position = bearing * (distance - self.speed * STEP).max(0.0);
        self.age += STEP;
    }

    /// The share of its hits that the drone has left.
    pub fn health(&self) -> f64 {
        self.hits_left as f64 / self.hits_at_first as f64
    }

    /// Takes a hit, and says whether that killed the drone.
    pub(super) fn wound(&mut self) -> bool {
        self.hits_left -= 1;
        self.hits_left == 0
    }
}

/// Sends the drones. It draws from a random stream of its own, so that two designs face the same drones.
#[derive(Clone, Debug)]
pub struct Spawner {
    /// The present wave, counted from 0.
    pub wave: usize,
    /// How many drones of the present wave have come.
    pub sent: usize,
    next_time: f64,
    made: u64,
    random: Pcg64Mcg,
}

impl Spawner {
    pub(super) fn new(seed: u64) -> Self {
        Self { wave: 0, sent: 0, next_time: 0.0, made: 0, random: stream(seed, 0) }
    }

    pub(super) fn is_spent(&self, params: &Params) -> bool {
        params.drones == 0 || (self.sent >= params.drones && self.wave + 1 >= params.waves)
    }

    /// The next drone, if its time has come.
    pub(super) fn due(&mut self, time: f64, params: &Params) -> Option<Drone> {
        if time < self.next_time || self.is_spent(params) {
            return None;
        }
        if self.sent >= params.drones {
            (self.wave, self.sent) = (self.wave + 1, 0);
        }
        self.sent += 1;
        // A drone comes from any direction, after a gap of half to one and a half times the mean.
        let [bearing, speed, phase, gap]: [f64; 4] = std::array::from_fn(|_| self.random.random());
        let interval = (params.spawn_interval / math::powi(params.wave_pace, self.wave as i32)).max(SHORTEST_INTERVAL);
        // Time that passed with nothing left to send is not made up for if more are asked for.
        self.next_time = self.next_time.max(time - STEP);
        self.next_time += if self.sent == params.drones { params.wave_pause } else { interval * (0.5 + gap) };
        let speed = params.drone_speed * (1.0 + SPEED_SPREAD * (2.0 * speed - 1.0));
        Some(self.make(Point::toward(bearing * TAU) * RADAR_RANGE, speed, phase * TAU, params))
    }

    pub(super) fn by_hand(&mut self, at: Point, params: &Params) -> Drone {
        let position = Point::toward(at.angle()) * at.length().clamp(2.0 * BREACH_DISTANCE, RADAR_RANGE);
        self.make(position, params.drone_speed, 0.0, params)
    }

    fn make(&mut self, position: Point, speed: f64, phase: f64, params: &Params) -> Drone {
        self.made += 1;
        let hits = params.drone_health;
        Drone {
            id: self.made,
            position,
            previous: position,
            speed,
            age: 0.0,
            phase,
            hits_left: hits,
            hits_at_first: hits,
        }
    }
}
