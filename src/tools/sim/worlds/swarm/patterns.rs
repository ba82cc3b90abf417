//! Measures of the patterns that fuzzy dweebs can form. `docs/swarm.md` defines each.
//!
//! Distances are fractions of the arena's side.

use super::tree::Neighbour;
use super::{Bully, Dweeb, Params};
use crate::tools::sim::{Point, ratio};

/// Steps before this are left out, while the crowd finds its places.
const WARM_UP: usize = 50;
const FAR: f64 = 0.25;
const CHASED: f64 = 0.1;
const IN_CORNER: f64 = 0.15;
const NEAR_DIAGONAL: f64 = 0.1;
const NEAR_CORNER: f64 = 0.3;
const MAX_CROSSING: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Patterns {
    steps: f64,
    corner_watch: f64,
    decoy: f64,
    chases: f64,
    chases_on_diagonal: f64,
    crossings: f64,
    /// For each bully, the corner that it was last near, and when.
    last_corners: Vec<Option<(Point, usize)>>,
}

impl Patterns {
    pub fn new(bullies: usize) -> Self {
        Self { last_corners: vec![None; bullies], ..Self::default() }
    }

    /// Takes in the snapshot that a step was decided from. The dweebs have moved; the bullies not.
    pub fn observe(
        &mut self,
        step: usize,
        params: &Params,
        bullies: &[Bully],
        dweebs: &[Dweeb],
        targets: &[Option<Neighbour>],
    ) {
        if step <= WARM_UP || 2 * dweebs.len() <= params.dweebs {
            return;
        }
        let side = params.arena;
        let corner = |at: Point| Point::new(f64::from(at.x > side / 2.0), f64::from(at.y > side / 2.0));
        let to_corner = |at: Point| at.distance(corner(at) * side) / side;
        let far = dweebs.iter().filter(|dweeb| dweeb.danger > FAR * side);
        let share = |count: usize| count as f64 / dweebs.len() as f64;
        let chased = targets.iter().flatten().filter(|target| target.distance <= CHASED * side);

        self.steps += 1.0;
        if let Some(first) = chased.clone().next() {
            let watching = far.clone().filter(|dweeb| to_corner(dweeb.previous) <= IN_CORNER).count();
            let one_target = targets.iter().flatten().all(|target| target.index == first.index);
            self.corner_watch += f64::from(share(watching) >= 0.7);
            self.decoy += f64::from(one_target && share(far.count()) >= 0.8);
        }
        for Point { x, y } in chased.map(|target| target.position).filter(|&at| to_corner(at) > IN_CORNER) {
            self.chases += 1.0;
            self.chases_on_diagonal += f64::from((x - y).abs().min((x + y - side).abs()) < NEAR_DIAGONAL * side);
        }
        for (bully, last) in
            bullies.iter().zip(&mut self.last_corners).filter(|(bully, _)| to_corner(bully.position) <= NEAR_CORNER)
        {
            let here = corner(bully.position);
            let is_crossing =
                |(from, then): (Point, usize)| from.x != here.x && from.y != here.y && step - then <= MAX_CROSSING;
            self.crossings += f64::from(last.replace((here, step)).is_some_and(is_crossing));
        }
    }

    /// The patterns' measures so far: corner watch, on diagonal, crossings and decoy.
    pub fn measures(&self) -> [Option<f64>; 4] {
        [
            ratio(self.corner_watch, self.steps),
            ratio(self.chases_on_diagonal, self.chases),
            ratio(self.crossings, self.last_corners.len() as f64),
            ratio(self.decoy, self.steps),
        ]
    }
}
