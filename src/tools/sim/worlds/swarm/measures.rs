//! The figures of a run: deaths, and how the bullies move. `docs/swarm.md` says what each is.

use std::collections::HashMap;

use super::patterns::Patterns;
use super::tree::Tree;
use super::{Bully, Dweeb, Swarm, voronoi};
use crate::tools::numerics::statistics;
use crate::tools::sim::{Point, State, ratio};

/// A death this near a spot's first death belongs to that spot.
const SPOT_RADIUS: f64 = 3.0;
/// So many deaths in one step are a massacre.
pub const MASSACRE: usize = 20;
/// Bullies this near each other count as one position.
const SAME_POSITION: f64 = 0.5;
/// Straightness and positions are measured once in so many steps.
const WINDOW: usize = 10;
/// Bullies have had time to herd by this step.
const SETTLED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Death {
    /// The step in which the dweeb was caught.
    pub step: usize,
    /// Where the dweeb was caught.
    pub position: Point,
}

#[derive(Clone, Debug)]
pub struct Tally {
    /// Every death so far, in order.
    pub deaths: Vec<Death>,
    /// The places where dweebs were caught.
    pub spots: Spots,
    /// The counts behind the measures of patterns.
    pub(super) patterns: Patterns,
    /// Where each bully was when this window began.
    window_starts: Vec<Point>,
    window_path: f64,
    net_move: f64,
    path: f64,
    positions: f64,
    position_counts: f64,
}

/// Groups points: each joins the first group whose first point is near enough, or starts one.
#[derive(Clone, Debug)]
pub struct Spots {
    /// Each group's first point and size.
    pub groups: Vec<(Point, usize)>,
    radius: f64,
    /// The groups in each square of a grid as fine as the radius.
    cells: HashMap<[i64; 2], Vec<usize>>,
}

impl Spots {
    fn new(radius: f64) -> Self {
        Self { groups: Vec::new(), radius, cells: HashMap::new() }
    }

    fn add(&mut self, point: Point) {
        let [column, row] = [point.x, point.y].map(|along| (along / self.radius) as i64);
        let around = (0..9).filter_map(|cell| self.cells.get(&[column + cell % 3 - 1, row + cell / 3 - 1])).flatten();
        match around.copied().filter(|&group| self.groups[group].0.distance(point) <= self.radius).min() {
            Some(group) => self.groups[group].1 += 1,
            None => {
                self.cells.entry([column, row]).or_default().push(self.groups.len());
                self.groups.push((point, 1));
            }
        }
    }
}

impl Tally {
    pub(super) fn new(bullies: &[Bully]) -> Self {
        Self {
            deaths: Vec::new(),
            spots: Spots::new(SPOT_RADIUS),
            patterns: Patterns::new(bullies.len()),
            window_starts: bullies.iter().map(|bully| bully.position).collect(),
            window_path: 0.0,
            net_move: 0.0,
            path: 0.0,
            positions: 0.0,
            position_counts: 0.0,
        }
    }

    pub(super) fn record(&mut self, death: Death) {
        self.deaths.push(death);
        self.spots.add(death.position);
    }

    pub(super) fn observe_bullies(&mut self, step: usize, bullies: &[Bully]) {
        self.window_path += bullies.iter().map(|bully| bully.position.distance(bully.previous)).sum::<f64>();
        if !step.is_multiple_of(WINDOW) {
            return;
        }
        self.path += std::mem::take(&mut self.window_path);
        for (start, bully) in self.window_starts.iter_mut().zip(bullies) {
            self.net_move += std::mem::replace(start, bully.position).distance(bully.position);
        }
        if step >= SETTLED {
            let mut positions = Spots::new(SAME_POSITION);
            bullies.iter().for_each(|bully| positions.add(bully.position));
            self.positions += positions.groups.len() as f64;
            self.position_counts += 1.0;
        }
    }

    /// Each step in which someone was caught, and how many were.
    pub fn killing_steps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.deaths.chunk_by(|a, b| a.step == b.step).map(|deaths| (deaths[0].step, deaths.len()))
    }
}

/// The figures so far, in the order of the world's measures.
pub fn of(swarm: &Swarm) -> Vec<Option<f64>> {
    let (tally, count) = (&swarm.tally, |count: usize| Some(count as f64));
    let mut kills: Vec<usize> = tally.killing_steps().map(|(_, kills)| kills).collect();
    kills.sort_unstable_by(|a, b| b.cmp(a));
    let median_life = swarm.median_death().unwrap_or(swarm.params.steps) as f64;
    let survivors = ratio(swarm.dweebs.len() as f64, swarm.population() as f64).filter(|_| !swarm.is_scored());
    let mut values = vec![
        Some(median_life + survivors.unwrap_or(0.0)),
        Some(median_life),
        count(tally.deaths.len()),
        count(swarm.population()),
        count(swarm.steps),
        count(tally.spots.groups.len()),
        ratio(kills.iter().take(10).sum::<usize>() as f64, tally.deaths.len() as f64),
        count(kills.len()),
        ratio(kills.iter().filter(|&&kills| kills == 1).count() as f64, kills.len() as f64),
        count(kills.iter().filter(|&&kills| kills >= MASSACRE).count()),
        ratio(tally.net_move, tally.path),
        ratio(tally.positions, tally.position_counts),
        voronoi::share_on_edges(swarm),
    ];
    values.extend(tally.patterns.measures());
    values.push(alignment(&swarm.dweebs));
    values
}

/// The mean cosine between a dweeb's last move and that of the nearest other, over an even sample.
fn alignment(dweebs: &[Dweeb]) -> Option<f64> {
    const SAMPLE: usize = 2000;
    let tree = Tree::new(dweebs.iter().map(|dweeb| dweeb.position));
    let cosine = |index: usize| {
        let other = &dweebs[tree.nearest(dweebs[index].position, Some(index))?.index];
        Some(dweebs[index].last_move().unit().dot(other.last_move().unit()))
    };
    statistics::mean((0..dweebs.len()).step_by(dweebs.len().div_ceil(SAMPLE).max(1)).filter_map(cosine))
}
