//! The inputs that a search ranges over, and where to cut them.

use super::bounds::Bounds;
use crate::runtime::engine::edge;
use crate::runtime::model::{Function, Interval, Range, Variable, math, number};
use crate::runtime::project::{Feed, Port};

/// A box: an interval for each input.
pub type Cell = Vec<Interval>;

/// A degree that changes by more than this from one number to the next has a jump there.
const JUMP: f64 = 1e-6;
/// A box is cut at a set's corner only if that leaves this share of it on either side.
const LEAST_SHARE: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Space {
    /// The box that is searched. An input that has no bearing on the question is held at one value.
    pub root: Cell,
    pub axes: Vec<Axis>,
}

/// One input.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// Whether the input takes only whole numbers.
    pub is_discrete: bool,
    /// Whether the results can depend on the input.
    pub is_read: bool,
    /// Whether the goal goes along this input by itself, so that the search is not to cut it.
    pub is_swept: bool,
    /// The corners of the input's sets, in rising order.
    pub corners: Vec<f64>,
    /// The last number before each jump in one of the input's sets, in rising order.
    jumps: Vec<f64>,
    /// The values of a discrete input that are no part of the search. No box has one at its end.
    skipped: Vec<f64>,
}

/// The values that an input is meant to take.
pub fn whole_extent(input: &Variable) -> Interval {
    let Range { min, max } = input.range.or_drawable();
    if input.is_discrete() {
        Interval::new(0.0, input.sets.len().saturating_sub(1) as f64)
    } else {
        Interval::new(min, max)
    }
}

/// Round numbers ever nearer to a value, on both sides of it, and within an interval that it lies in.
pub fn roundings(value: f64, within: Interval) -> impl Iterator<Item = f64> {
    let usual = Range::new(within.lower, within.upper).decimals() as i32;
    let steps = (usual - 2..usual + 6).map(|decimals| math::powi(10.0, -decimals));
    steps.flat_map(move |step| [0.0, step, -step].map(|shift| within.clamp(number::round_to(value + shift, step))))
}

impl Space {
    /// The part of `region` that matters to the outputs of `bounds`.
    pub fn new(bounds: &Bounds<'_>, region: &[Interval]) -> Self {
        let inputs = &bounds.chain.interface().inputs;
        let mut axes = Vec::from_iter(inputs.iter().map(Axis::new));
        Self::learn(&mut axes, bounds, |input| input);
        Self::of_axes(axes, inputs, region)
    }

    /// The space without some values of its discrete inputs, which must not be at the ends of its region.
    pub fn without(mut self, skipped: &[(usize, f64)]) -> Self {
        skipped.iter().for_each(|&(axis, value)| self.axes[axis].skipped.push(value));
        for (side, axis) in self.root.iter_mut().zip(&self.axes) {
            *side = side.map(|end| axis.unskipped(end, 1.0));
        }
        self
    }

    /// Tells the axes what the members of `bounds` read. `axis_of` gives the axis of each of the chain's inputs.
    pub fn learn(axes: &mut [Axis], bounds: &Bounds<'_>, axis_of: impl Fn(usize) -> usize) {
        for (member, own) in bounds.members() {
            let axis_at = |index: usize| match bounds.chain.feed(Port { member, index }) {
                Feed::Input(input) => Some(axis_of(input)),
                Feed::Output(_) => None,
            };
            let is_drastic = own.is_drastic();
            let read = (0..own.is_read.len()).filter(|&index| own.is_read[index]);
            read.filter_map(axis_at).for_each(|axis| axes[axis].is_read = true);
            for (axis, function) in own.sets().filter_map(|(index, function)| Some((axis_at(index)?, function))) {
                [Some(function), function.lower.as_deref()]
                    .into_iter()
                    .flatten()
                    .for_each(|it| axes[axis].add(it, is_drastic));
            }
        }
    }

    pub fn of_axes(mut axes: Vec<Axis>, inputs: &[Variable], region: &[Interval]) -> Self {
        for axis in &mut axes {
            axis.corners = number::distinct(std::mem::take(&mut axis.corners));
            axis.jumps = number::distinct(std::mem::take(&mut axis.jumps));
        }
        let extent = |((axis, input), &extent): ((&Axis, &Variable), &Interval)| match axis.is_read {
            true => extent,
            false => Interval::exactly(extent.clamp(input.nearest_value(input.default))),
        };
        Self { root: axes.iter().zip(inputs).zip(region).map(extent).collect(), axes }
    }

    /// The axes along which a box can be cut.
    pub fn open_axes(&self, cell: &[Interval]) -> impl Iterator<Item = usize> {
        (0..cell.len()).filter(|&axis| !cell[axis].is_point() && !self.axes[axis].is_swept)
    }

    /// The share of the whole search that a box has along one axis.
    pub fn share(&self, cell: &[Interval], axis: usize) -> f64 {
        let extra = f64::from(self.axes[axis].is_discrete);
        if self.root[axis].is_point() { 1.0 } else { (cell[axis].width() + extra) / (self.root[axis].width() + extra) }
    }

    /// The point that lies so far along each side of a box, given the axis.
    pub fn point(&self, cell: &[Interval], mut fraction: impl FnMut(usize) -> f64) -> Vec<f64> {
        (0..cell.len()).map(|axis| self.axes[axis].at(cell[axis], fraction(axis))).collect()
    }

    /// A point with as few digits in each input as leave it acceptable, so that it can be read and typed.
    pub fn rounded(&self, mut point: Vec<f64>, mut is_acceptable: impl FnMut(&[f64]) -> bool) -> Vec<f64> {
        for axis in (0..point.len()).filter(|&axis| !self.axes[axis].is_discrete) {
            let exact = point[axis];
            let found = roundings(exact, self.root[axis]).find(|&x| {
                point[axis] = x;
                x == exact || is_acceptable(&point)
            });
            point[axis] = found.unwrap_or(exact);
        }
        point
    }

    /// The two parts of a box, which between them have every one of its points.
    pub fn cut(&self, cell: &[Interval], axis: usize) -> [Cell; 2] {
        self.axes[axis].cut(cell[axis]).map(|part| {
            let mut cell = cell.to_vec();
            cell[axis] = part;
            cell
        })
    }
}

impl Axis {
    pub fn new(input: &Variable) -> Self {
        Self { is_discrete: input.is_discrete(), ..Self::default() }
    }

    /// Takes in a set. If the operators are drastic, the ends of its top and of its support are jumps too.
    fn add(&mut self, function: &Function, is_drastic: bool) {
        let corners = if function.is_straight() { function.knots(Range::UNBOUNDED) } else { function.positions() };
        let jumps = |&x: &f64| (function.degree(x) - function.degree(x.next_up())).abs() > JUMP;
        self.jumps.extend(
            corners.iter().flat_map(|&x| [x.next_down().next_down(), x.next_down(), x, x.next_up()]).filter(jumps),
        );
        for pair in function.knots(Range::UNBOUNDED).windows(2).filter(|_| is_drastic) {
            for level in [0.0, 1.0] {
                let is_as_before = |x: f64| (function.degree(x) == level) == (function.degree(pair[0]) == level);
                self.jumps.extend((!is_as_before(pair[1])).then(|| edge(pair[0], pair[1], is_as_before)));
            }
        }
        self.corners.extend(corners);
    }

    /// The value that lies so far along an interval. Each value of a discrete input has an equal part of the way.
    pub fn at(&self, within: Interval, fraction: f64) -> f64 {
        within.clamp(match self.is_discrete {
            true => self.unskipped((within.lower + (within.width() + 1.0) * fraction).floor(), 1.0),
            false => Range::new(within.lower, within.upper).at(fraction),
        })
    }

    /// The first value that is not skipped, going from `value` in steps of 1 or -1.
    pub fn unskipped(&self, mut value: f64, step: f64) -> f64 {
        while self.skipped.contains(&value) {
            value += step;
        }
        value
    }

    /// The corners that lie within an interval.
    pub fn corners_within(&self, within: Interval) -> &[f64] {
        sorted_within(&self.corners, within)
    }

    /// The two parts of an interval that is no point. They share their ends, unless a set jumps there.
    pub fn cut(&self, whole: Interval) -> [Interval; 2] {
        let (middle, margin) = (whole.middle(), LEAST_SHARE * whole.width());
        let nearest = |places: &[f64], within| {
            let places = sorted_within(places, within);
            let after = places.partition_point(|&x| x < middle);
            let beside = places[after.saturating_sub(1)..].iter().take(2).copied();
            beside.min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()))
        };
        let corner = nearest(&self.corners, Interval::between(whole.lower + margin, whole.upper - margin));
        let at = corner.unwrap_or(middle);
        let (last, first) = match nearest(&self.jumps, Interval::new(whole.lower, whole.upper.next_down())) {
            _ if self.is_discrete => (self.unskipped(middle.floor(), -1.0), self.unskipped(middle.floor() + 1.0, 1.0)),
            Some(jump) => (jump, jump.next_up()),
            None if whole.lower < at && at < whole.upper => (at, at),
            None => (whole.lower, whole.lower.next_up()),
        };
        [Interval::new(whole.lower, last), Interval::new(first, whole.upper)]
    }
}

fn sorted_within(sorted: &[f64], within: Interval) -> &[f64] {
    &sorted[sorted.partition_point(|&x| x < within.lower)..sorted.partition_point(|&x| x <= within.upper)]
}
