//! Branch and bound: the one search behind requirements, reach, `never-wins` and the difference between versions.
//!
//! It looks for the greatest value of some measure. The box with the highest bound is cut in two, on the input that
//! loosens that bound most, until no box can hold more than has been found. Points of each box are tried on the way, so
//! even a measure with no useful bound is searched.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::space::{Cell, Space};
use crate::runtime::model::{Interval, math};
use crate::tools::progress::Progress;

/// What the upkeep of one box costs for each input, in units of work. It also bounds the memory that a search takes.
const WORK_PER_SIDE: usize = 40;
/// How many boxes are cut before the best point is first climbed from. Most proofs end sooner.
const FIRST_CLIMB: usize = 32;
/// A climb's steps start at a quarter of each range, and are halved so many times.
const CLIMB_HALVINGS: i32 = 14;

/// A measure over the inputs, as a share of some output's range.
pub trait Goal {
    /// The measure at a point, as the engine gives it.
    fn value(&mut self, point: &[f64]) -> f64;

    /// A number that the measure exceeds nowhere in a box. There is no need to bring it below `enough`.
    fn bound(&mut self, cell: &[Interval], enough: f64) -> f64;

    /// The work that has been done so far, in units of about one clause.
    fn work(&self) -> usize;
}

/// When a search may stop.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// Values up to this are of no interest.
    pub floor: f64,
    /// How far the greatest value may lie above the one that is found.
    pub precision: f64,
    /// The work that is allowed, in units of about one clause.
    pub effort: usize,
    /// The further work that is allowed once a value above the floor is found.
    pub effort_above_floor: usize,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// The greatest value that was found.
    pub value: f64,
    /// The point that has that value.
    pub at: Vec<f64>,
    /// A number that the measure exceeds nowhere.
    pub bound: f64,
    pub work: usize,
}

/// A box that may hold a greater value than any that is known.
struct Open {
    bound: f64,
    depth: usize,
    cell: Cell,
    /// How much of the bound each input is thought to be to blame for.
    blame: Vec<f32>,
}

struct Search<'a> {
    goal: &'a mut dyn Goal,
    space: &'a Space,
    aim: Aim,
    progress: &'a Progress,
    value: f64,
    at: Vec<f64>,
    open: BinaryHeap<Open>,
    /// The highest bound of the boxes that are done with.
    closed: f64,
    /// The work that the goal does not count.
    upkeep: usize,
    /// The work after which the search stops.
    limit: usize,
    random: Pcg64Mcg,
}

/// Searches for the greatest value of `goal`. The same question always gets the same answer, unless it is cancelled.
pub fn maximise(goal: &mut dyn Goal, space: &Space, aim: Aim, progress: &Progress) -> Found {
    let (at, before) = (space.point(&space.root, |_| 0.5), goal.work());
    let mut search = Search {
        goal,
        space,
        aim,
        progress,
        value: f64::NEG_INFINITY,
        at: at.clone(),
        open: BinaryHeap::new(),
        closed: f64::NEG_INFINITY,
        upkeep: 0,
        limit: before.saturating_add(aim.effort),
        random: Pcg64Mcg::new(1),
    };
    search.try_point(at);
    search.add(space.root.clone(), f64::INFINITY, 0, vec![0.0; space.root.len()]);
    let (mut cuts, mut climbed_from) = (0, f64::NEG_INFINITY);
    while search.may_go_on() && search.open.peek().is_some_and(|top| top.bound > search.enough()) {
        let Some(top) = search.open.pop() else { break };
        search.cut(top);
        cuts += 1;
        if cuts >= FIRST_CLIMB && cuts.is_power_of_two() {
            search.scatter(cuts / 4);
            if search.value > climbed_from {
                search.climb();
                climbed_from = search.value;
            }
        }
    }
    if search.value > aim.floor && search.value > climbed_from {
        // The last climb costs little beside the search, and is what makes a point the worst near it.
        search.limit = search.work().saturating_add(aim.effort.min(aim.effort_above_floor) / 4);
        search.climb();
    }
    let bound = search.open.peek().map_or(search.closed, |top| top.bound.max(search.closed)).max(search.value);
    Found { value: search.value, bound, work: search.work() - before, at: search.at }
}

impl Search<'_> {
    fn work(&self) -> usize {
        self.goal.work() + self.upkeep
    }

    fn may_go_on(&self) -> bool {
        self.work() < self.limit && !self.progress.is_cancelled()
    }

    /// A box whose bound is no more than this is done with.
    fn enough(&self) -> f64 {
        if self.value > self.aim.floor { self.value + self.aim.precision } else { self.aim.floor }
    }

    /// Evaluates a point, and says whether it is the best so far.
    fn try_point(&mut self, point: Vec<f64>) -> bool {
        let value = self.goal.value(&point);
        if value > self.aim.floor && self.value <= self.aim.floor {
            self.limit = self.limit.min(self.work().saturating_add(self.aim.effort_above_floor));
        }
        let is_better = value > self.value;
        if is_better {
            (self.value, self.at) = (value, point);
        }
        is_better
    }

    /// The goal's bound on a box that lies within one whose bound is `outer`.
    fn bound(&mut self, cell: &[Interval], outer: f64) -> f64 {
        // A bound that is not a number says nothing, and `min` passes over it.
        outer.min(self.goal.bound(cell, self.enough()))
    }

    fn add(&mut self, cell: Cell, outer: f64, depth: usize, blame: Vec<f32>) {
        self.upkeep += WORK_PER_SIDE * (2 + cell.len());
        if cell.iter().all(|side| side.is_point()) {
            self.try_point(self.space.point(&cell, |_| 0.0));
            return;
        }
        match self.bound(&cell, outer) {
            bound if bound > self.enough() => self.open.push(Open { bound, depth, cell, blame }),
            bound => self.closed = self.closed.max(bound),
        }
    }

    fn cut(&mut self, mut open: Open) {
        let corner = self.space.point(&open.cell, |_| f64::from(self.random.random::<bool>()));
        self.try_point(corner);
        self.try_point(self.space.point(&open.cell, |_| 0.5));
        let axes = Vec::from_iter(self.space.open_axes(&open.cell));
        // Weighing every input costs as much as several cuts, so the weights are handed down for a while.
        if axes.len() > 1 && open.depth.is_multiple_of(axes.len().div_ceil(2)) {
            self.apportion(&mut open, &axes);
        }
        // An input that is blamed for ever, as at the edge of a gap, must still give way to the others.
        let urgency = |&axis: &usize| (f64::from(open.blame[axis]) + 0.03) * self.space.share(&open.cell, axis).sqrt();
        let Some(axis) = axes.iter().copied().rev().max_by(|a, b| urgency(a).total_cmp(&urgency(b))) else {
            self.closed = self.closed.max(open.bound);
            return;
        };
        open.blame[axis] /= 2.0;
        for part in self.space.cut(&open.cell, axis) {
            self.add(part, open.bound, open.depth + 1, open.blame.clone());
        }
    }

    /// Blames each input by how far the bound falls when that input is held still, wherever in the box it is held. A fall
    /// at only some places is the measure's own, and no cut would remove it.
    fn apportion(&mut self, open: &mut Open, axes: &[usize]) {
        let gap = (open.bound - self.enough()).min(1.0);
        for &axis in axes {
            let (side, mut held) = (open.cell[axis], f64::NEG_INFINITY);
            for fraction in [0.5, 0.0, 1.0] {
                open.cell[axis] = Interval::exactly(self.space.axes[axis].at(side, fraction));
                let is_worth_it = held < open.bound && self.may_go_on();
                held = if is_worth_it { held.max(self.bound(&open.cell, open.bound)) } else { open.bound };
            }
            open.cell[axis] = side;
            open.blame[axis] = if held < open.bound { ((open.bound - held) / gap).min(1.0) as f32 } else { 0.0 };
        }
    }

    /// Tries points from all over the space, since a bound that never falls draws every cut to one place.
    fn scatter(&mut self, count: usize) {
        let space = self.space;
        for _ in 0..count {
            let mut point = space.point(&space.root, |_| self.random.random());
            for (axis, own) in space.axes.iter().enumerate().filter(|(_, axis)| !axis.is_discrete) {
                let corners = own.corners_within(space.root[axis]);
                if !corners.is_empty() && self.random.random_bool(0.3) {
                    point[axis] = corners[self.random.random_range(..corners.len())];
                }
            }
            if !self.may_go_on() {
                break;
            }
            self.try_point(point);
        }
    }

    /// Moves the best point uphill, an input at a time and in ever smaller steps, which stop at the sets' corners too.
    fn climb(&mut self) {
        let space = self.space;
        let axes = Vec::from_iter((0..space.root.len()).filter(|&axis| !space.root[axis].is_point()));
        // Under the minimum, no input gains by going to its set's top unless all the others do.
        let snapped = |axis: usize| {
            let (own, side, x) = (&space.axes[axis], space.root[axis], self.at[axis]);
            let corners =
                own.corners_within(side).iter().copied().chain([side.lower, side.upper]).filter(|_| !own.is_discrete);
            corners.min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs())).unwrap_or(x)
        };
        self.try_point((0..space.root.len()).map(snapped).collect());
        for share in (2..2 + CLIMB_HALVINGS).map(|halvings| math::powi(0.5, halvings)) {
            for (&axis, sign) in axes.iter().flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let (own, side, from) = (&space.axes[axis], space.root[axis], self.at[axis]);
                let step = share * side.width();
                let to =
                    own.unskipped(side.clamp(from + sign * if own.is_discrete { step.ceil() } else { step }), sign);
                let passed = own.corners_within(Interval::between(from, to)).iter().filter(|_| !own.is_discrete);
                let corner =
                    passed.copied().filter(|&x| x != from).min_by(|a, b| (a - to).abs().total_cmp(&(b - to).abs()));
                for x in [corner, Some(to)].into_iter().flatten().filter(|&x| x != from) {
                    if !self.may_go_on() {
                        return;
                    }
                    let mut point = self.at.clone();
                    point[axis] = x;
                    self.try_point(point);
                }
            }
        }
    }
}

/// The box with the highest bound comes first and, of equals, the smallest, so that the search goes down to a point.
impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound).then(self.depth.cmp(&other.depth))
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Open {}
