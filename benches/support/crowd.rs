//! Large swarms.

use fuzzyforge::internal::sim::worlds::swarm::{self, Swarm};
use fuzzyforge::internal::sim::{Constants, Point, Setup, State};

/// A swarm of fuzzy dweebs, with one bully to each hundred, in an arena that grows with them.
#[derive(Clone)]
pub struct Crowd {
    setup: Setup,
    swarm: Swarm,
}

/// The area that each dweeb has in the swarm's default world.
const AREA_PER_DWEEB: f64 = 150.0 * 150.0 / 2000.0;

impl Crowd {
    /// Everyone starts at a random place.
    ///
    /// # Panics
    /// If there are more dweebs than the world allows.
    pub fn scattered(dweebs: usize) -> Self {
        let arena = (dweebs as f64 * AREA_PER_DWEEB).sqrt();
        let mut constants = Constants::defaults(&swarm::world());
        let (dweebs, bullies) = (dweebs.to_string(), (dweebs / 100).to_string());
        for (key, value) in
            [("brain", "fuzzy"), ("dweebs", &dweebs), ("bullies", &bullies), ("arena", &arena.to_string())]
        {
            constants.set(key, value).expect("the swarm has this constant, and it is in range");
        }
        Self { swarm: Swarm::new(&constants, 1), setup: Setup::stock(constants) }
    }

    /// The hardest case for a spatial index: half of the dweebs share the four corners, and the
    /// rest lie along two walls.
    pub fn clumped(dweebs: usize) -> Self {
        let mut crowd = Self::scattered(dweebs);
        let side = crowd.swarm.params.arena;
        let nearer_wall = |at: f64| (at / side).round() * side;
        for dweeb in &mut crowd.swarm.dweebs {
            let Point { x, y } = dweeb.position;
            dweeb.position = Point::new(nearer_wall(x), if dweeb.id % 2 == 0 { nearer_wall(y) } else { y });
        }
        crowd
    }

    /// Takes one step, and returns how many agents took it.
    pub fn step(&mut self) -> usize {
        let agents = self.swarm.dweebs.len() + self.swarm.bullies.len();
        self.swarm.step(&self.setup);
        agents
    }
}
