//! Health kits and boxes of ammunition, which come back some time after they are taken.

use super::terrain::{self, BODY};
use crate::tools::sim::Point;

/// Seconds until a pick-up that was taken is back.
pub const RESPAWN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    Health,
    Ammo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pickup {
    pub supply: Supply,
    pub position: Point,
    /// The time from which the pick-up can be taken.
    pub ready_at: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pickups(pub Vec<Pickup>);

impl Pickups {
    /// Where the nearest pick-up of a kind is that can be taken now.
    pub fn nearest(&self, supply: Supply, to: Point, time: f64) -> Option<Point> {
        terrain::nearest(to, self.0.iter().filter(|it| it.is_there(supply, time)).map(|it| it.position))
    }

    /// Takes a pick-up of a kind, and says whether one was within reach.
    pub fn take(&mut self, supply: Supply, at: Point, time: f64) -> bool {
        let found = self.0.iter_mut().find(|it| it.is_there(supply, time) && it.position.distance(at) < 2.0 * BODY);
        found.map(|pickup| pickup.ready_at = time + RESPAWN).is_some()
    }
}

impl Pickup {
    fn is_there(&self, supply: Supply, time: f64) -> bool {
        self.supply == supply && self.ready_at <= time
    }
}
