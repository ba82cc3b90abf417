//! The bullies' Voronoi partition: the lines on which a dweeb is as far as it can be from two.

use super::Swarm;
use crate::tools::sim::{Point, ratio};

/// A dweeb this near an edge or a wall is on it.
const NEAR: f64 = 1.0;
/// Of a larger crowd, an even sample of so many is measured.
const MAX_MEASURED: usize = 5000;

/// The corners of the part of the arena that is nearer to `sites[own]` than to any other site.
pub fn cell(sites: &[Point], own: usize, side: f64) -> Vec<Point> {
    let mut corners = vec![Point::new(0.0, 0.0), Point::new(side, 0.0), Point::new(side, side), Point::new(0.0, side)];
    for &other in sites {
        let (middle, outward) = (sites[own].lerp(other, 0.5), other - sites[own]);
        let beyond = |corner: Point| (corner - middle).dot(outward);
        if corners.iter().any(|&corner| beyond(corner) > 0.0) {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let kept = sides.flat_map(|(&from, &to)| {
                let (a, b) = (beyond(from), beyond(to));
                [(a <= 0.0).then_some(from), ((a <= 0.0) != (b <= 0.0)).then(|| from.lerp(to, a / (a - b)))]
            });
            corners = kept.flatten().collect();
        }
    }
    corners
}

/// The share of the free dweebs that are on an edge of the partition or at a wall.
pub(super) fn share_on_edges(swarm: &Swarm) -> Option<f64> {
    let bullies = || swarm.bullies.iter().map(|bully| bully.position);
    let is_on_edge = |at: Point| {
        let nearest = super::tree::scan(bullies(), at);
        let is_near_bisector =
            |own: Point, other: Point| other != own && (own.lerp(other, 0.5) - at).dot((other - own).unit()) <= NEAR;
        at.x.min(at.y).min(swarm.params.arena - at.x.max(at.y)) <= NEAR
            || nearest.is_some_and(|own| bullies().any(|other| is_near_bisector(own.position, other)))
    };
    let sample = swarm.dweebs.iter().step_by(swarm.dweebs.len().div_ceil(MAX_MEASURED).max(1));
    ratio(sample.clone().filter(|dweeb| is_on_edge(dweeb.position)).count() as f64, sample.len() as f64)
}
