//! The floor and its obstacles, which block movement, sight and shots.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::tools::sim::Point;

/// The width and the height of the floor.
pub const SIZE: Point = Point::new(36.0, 24.0);
/// The radius of an agent and of the player.
pub const BODY: f64 = 0.55;
/// Obstacles keep this far from each other and from the walls, so that no place is a trap.
const GAP: f64 = 2.4;
/// Obstacles keep this far from the two ends, where the sides start.
const START: f64 = 5.0;

/// A round obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    pub centre: Point,
    pub radius: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub obstacles: Vec<Obstacle>,
}

/// How far along a unit `direction` a ray from `from` first comes within `radius` of `centre`, if it does.
pub fn entry(from: Point, direction: Point, centre: Point, radius: f64) -> Option<f64> {
    let offset = centre - from;
    let (along, aside) = (offset.dot(direction), offset.dot(direction.sideways()));
    (along > 0.0 && aside.abs() < radius).then(|| (along - (radius * radius - aside * aside).sqrt()).max(0.0))
}

/// The nearest point that is at least `margin` from every wall.
pub fn inside(point: Point, margin: f64) -> Point {
    Point::new(point.x.clamp(margin, SIZE.x - margin), point.y.clamp(margin, SIZE.y - margin))
}

impl Terrain {
    pub fn new(count: usize, random: &mut Pcg64Mcg) -> Self {
        const TRIES: usize = 2000;
        let mut obstacles: Vec<Obstacle> = Vec::new();
        for attempt in (0..TRIES).take_while(|_| count > 0) {
            // The later ones are smaller, so that they find room.
            let radius = 0.9 + 1.3 * random.random::<f64>() * (1.0 - attempt as f64 / TRIES as f64);
            let margin = Point::new(START + radius, GAP + radius);
            let room = SIZE - margin * 2.0;
            let centre = margin + Point::new(random.random::<f64>() * room.x, random.random::<f64>() * room.y);
            if obstacles.iter().all(|other| other.centre.distance(centre) > other.radius + radius + GAP) {
                obstacles.push(Obstacle { centre, radius });
            }
            if obstacles.len() == count {
                break;
            }
        }
        Self { obstacles }
    }

    /// A random place where a body can stand.
    pub fn anywhere(&self, random: &mut Pcg64Mcg) -> Point {
        let point = Point::new(random.random::<f64>() * SIZE.x, random.random::<f64>() * SIZE.y);
        self.clear_by(inside(point, 1.5), 1.2)
    }

    /// The nearest place to `point` where a body can stand.
    pub fn free(&self, point: Point) -> Point {
        self.clear_by(inside(point, BODY), BODY)
    }

    fn clear_by(&self, point: Point, margin: f64) -> Point {
        let is_within = |it: &&Obstacle| (point - it.centre).dot(point - it.centre) < (it.radius + margin).powi(2);
        self.obstacles.iter().find(is_within).map_or(point, |obstacle| {
            let outward = Some((point - obstacle.centre).unit()).filter(|&it| it != Point::default());
            obstacle.centre + outward.unwrap_or(Point::new(1.0, 0.0)) * (obstacle.radius + margin)
        })
    }

    /// How far a ray in a unit direction goes, up to `most`.
    pub fn reach(&self, from: Point, direction: Point, most: f64) -> f64 {
        self.obstacles.iter().filter_map(|it| entry(from, direction, it.centre, it.radius)).fold(most, f64::min)
    }

    /// Whether no obstacle lies between two points.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let distance = from.distance(to);
        self.reach(from, (to - from).unit(), distance) >= distance
    }

    /// The unit direction in which to walk to `goal`: straight, or along the edge of the first obstacle in the way.
    pub fn way(&self, from: Point, goal: Point) -> Point {
        let (distance, straight) = (from.distance(goal), (goal - from).unit());
        let hits =
            self.obstacles.iter().filter_map(|it| Some((entry(from, straight, it.centre, it.radius + BODY)?, it)));
        let Some((_, obstacle)) = hits.filter(|(along, _)| *along < distance).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return straight;
        };
        let offset = obstacle.centre - from;
        let (toward, sine) = (offset.unit(), ((obstacle.radius + 1.2 * BODY) / offset.length()).min(1.0));
        toward * (1.0 - sine * sine).sqrt() + toward.sideways() * sine.copysign(toward.sideways().dot(straight))
    }

    /// The nearest place to `from` that an obstacle hides from `threat`.
    pub fn cover(&self, from: Point, threat: Point) -> Option<Point> {
        let behind = |it: &Obstacle| it.centre + (it.centre - threat).unit() * (it.radius + 1.5 * BODY);
        nearest(from, self.obstacles.iter().map(behind))
    }

    /// Of the places a short run from `from`, the one that is furthest from `threat`. Walls count against a place, so
    /// that a runner turns before it is cornered.
    pub fn refuge(&self, from: Point, threat: Point) -> Point {
        const RUN: f64 = 5.0;
        let away = (from - threat).unit();
        let turns = [(1.0, 0.0), (0.8, 0.6), (0.8, -0.6), (0.28, 0.96), (0.28, -0.96), (-0.28, 0.96), (-0.28, -0.96)];
        let places =
            turns.map(|(on, aside)| self.free(inside(from + (away * on + away.sideways() * aside) * RUN, 1.0)));
        let worth = |place: &Point| place.distance(threat) + 0.6 * place.distance(from);
        places.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(from)
    }
}

/// The nearest of some points.
pub fn nearest(to: Point, points: impl Iterator<Item = Point>) -> Option<Point> {
    let square = |point: &Point| (*point - to).dot(*point - to);
    points.min_by(|a, b| square(a).total_cmp(&square(b)))
}
