//! The goal of finding where raising one input moves an output the wrong way.
//!
//! The search cuts the other inputs. For each of its boxes, this cuts the rising input into slices, and adds up what the
//! output can lose across them: no more than its slope allows, nor than its bounds do.

use super::bounds::Bounds;
use super::extreme::{Way, span};
use super::runner::Runner;
use super::search::Goal;
use super::space::{Axis, Space};
use super::statement::Statement;
use crate::runtime::model::{Interval, math, number};
use crate::runtime::project::Chain;

/// At how many even steps a line is tried, besides the sets' corners, and at how many of those at most.
const STEPS: u32 = 24;
const MAX_CORNERS: usize = 48;
/// The most slices of the whole search's box, and of any box. They grow finer as the other inputs do.
const SLICES: Interval = Interval::new(12.0, 4000.0);

/// The most that an output moves the wrong way along a line, as a share of its range.
pub struct Setback<'a> {
    pub space: Space,
    bounds: Bounds<'a>,
    runner: Runner<'a>,
    output: usize,
    input: usize,
    /// The factor that turns the output into a measure that should rise.
    scale: f64,
    /// The lower and the higher value of the input that the last line had its setback between.
    pub pair: [f64; 2],
}

/// A stretch of the rising input, with the measure's bounds and its least slope there.
#[derive(Clone, Copy)]
struct Slice {
    along: Interval,
    values: Interval,
    least_slope: f64,
}

impl Slice {
    /// The most that the measure can fall within the slice.
    fn fall(self) -> f64 {
        if self.along.is_point() {
            0.0
        } else {
            (-self.least_slope * self.along.width()).clamp(0.0, self.values.width())
        }
    }
}

impl<'a> Setback<'a> {
    /// The setbacks of an output that should go this `way` as an input rises.
    pub fn new(chain: &'a Chain, output: usize, input: usize, way: Way, statement: &Statement) -> Self {
        let bounds = Bounds::new(chain, [output]);
        let mut space = statement.space(&bounds);
        space.axes[input].is_swept = true;
        let scale = way.sign() / span(chain, output);
        Self { space, bounds, runner: Runner::new(chain), output, input, scale, pair: [0.0; 2] }
    }

    fn axis(&self) -> &Axis {
        &self.space.axes[self.input]
    }

    fn slice(&mut self, cell: &mut [Interval], along: Interval) -> Slice {
        cell[self.input] = along;
        self.bounds.enclose(cell);
        let values = self.bounds.outcome(self.output).values().map_or(Interval::ANY, |values| values * self.scale);
        let least_slope = match values.is_point() || along.is_point() {
            true => 0.0,
            false => (self.bounds.slope(self.output, self.input) * self.scale).lower,
        };
        Slice { along, values, least_slope }
    }

    /// The most that the measure can fall across some slices, and the slice that is most to blame and can be cut.
    fn worst_fall(slices: &[Slice]) -> (f64, Option<usize>) {
        let (mut fallen, mut peak, mut start) = (0.0f64, f64::NEG_INFINITY, 0);
        let (mut worst, mut stretch) = (0.0, 0..0);
        for (index, slice) in slices.iter().enumerate() {
            if !slice.values.is_finite() {
                return (f64::INFINITY, Some(index).filter(|_| !slice.along.is_point()));
            }
            // Slices that share no end have a jump between them.
            if let Some(before) = slices[..index].last().filter(|before| before.along.upper < slice.along.lower) {
                fallen = (fallen + before.values.upper - slice.values.lower).max(0.0);
            }
            start = if fallen > 0.0 { start } else { index };
            peak = peak.max(slice.values.upper);
            let within = (fallen + slice.fall()).min(peak - slice.values.lower);
            if within > worst {
                (worst, stretch) = (within, start.saturating_sub(1)..index + 1);
            }
            let rise = if slice.least_slope > 0.0 { slice.least_slope * slice.along.width() } else { 0.0 };
            fallen = (within - rise).max(0.0);
        }
        let blame = |&index: &usize| (slices[index].fall(), slices[index].along.width());
        let open = stretch.filter(|&index| !slices[index].along.is_point());
        (worst, open.reduce(|a, b| if blame(&b) > blame(&a) { b } else { a }))
    }
}

impl Goal for Setback<'_> {
    /// Goes along the line through `point`. The point's own place on it is tried most closely, so a climb refines that.
    fn value(&mut self, point: &[f64]) -> f64 {
        let (axis, side, own) = (self.axis(), self.space.root[self.input], point[self.input]);
        let even = (0..=STEPS).map(|step| axis.at(side, f64::from(step) / f64::from(STEPS)));
        let corners = axis.corners_within(side);
        let corners = corners.iter().copied().step_by(1 + corners.len() / MAX_CORNERS);
        let near = [-1e-2, -1e-3, 1e-3, 1e-2].map(|share| side.clamp(own + share * side.width()));
        let line = number::distinct(even.chain([own]).chain(corners.chain(near).filter(|_| !axis.is_discrete)));
        let (mut point, mut peak, mut worst) = (point.to_vec(), (f64::NEG_INFINITY, own), 0.0);
        self.pair = [own; 2];
        for x in line {
            point[self.input] = x;
            self.runner.run(&point);
            let value = self.runner.outputs[self.output] * self.scale;
            if !value.is_finite() {
                self.pair = [x; 2];
                return f64::INFINITY;
            } else if value >= peak.0 {
                peak = (value, x);
            } else if peak.0 - value > worst {
                (worst, self.pair) = (peak.0 - value, [peak.1, x]);
            }
        }
        worst
    }

    fn bound(&mut self, cell: &[Interval], enough: f64) -> f64 {
        let others = Vec::from_iter(self.space.open_axes(cell).map(|axis| math::ln(self.space.share(cell, axis))));
        let fineness = math::exp(-others.iter().sum::<f64>() / others.len() as f64);
        let most = match (others.is_empty(), self.space.open_axes(&self.space.root).next()) {
            (true, None) => SLICES.upper,
            // This line is one of many, which share the effort.
            (true, Some(_)) => SLICES.upper / 16.0,
            (false, _) => SLICES.clamp(SLICES.lower * fineness.sqrt()),
        } as usize;
        let (mut cell, whole) = (cell.to_vec(), cell[self.input]);
        let mut slices = vec![self.slice(&mut cell, whole)];
        loop {
            let (worst, blamed) = Self::worst_fall(&slices);
            self.runner.work += 4 * slices.len();
            let Some(index) = blamed.filter(|_| worst > enough && slices.len() < most) else { return worst };
            let parts = self.axis().cut(slices[index].along).map(|along| self.slice(&mut cell, along));
            slices.splice(index..=index, parts);
        }
    }

    fn work(&self) -> usize {
        self.bounds.work() + self.runner.work
    }
}
