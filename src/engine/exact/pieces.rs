//! Walks the aggregated curve from left to right as lines and parabolas.

use super::edge;
use crate::engine::aggregate::Aggregate;
use crate::model::SNorm;

/// A parabola is accepted when it misses the curve by less than this fraction of the curve's height.
const TOLERANCE: f64 = 1e-9;
/// Or when the area that it misses is below this fraction of the whole, so that rounding noise in a
/// narrow stretch cannot use up the budget.
const AREA_TOLERANCE: f64 = 1e-13;
/// A piece is halved at least this often, so that no bump hides between three points.
const LEAST_HALVINGS: u32 = 2;
/// And at most this often, which pins a jump down to a trillionth of the piece.
const MAX_HALVINGS: u32 = 40;
/// Pieces that one evaluation may halve, which bounds the time that a hostile curve can take.
const BUDGET: u32 = 400_000;

/// A stretch of the curve, as the parabola through its heights at the start, middle and end.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub start: f64,
    pub end: f64,
    pub heights: [f64; 3],
}

impl Piece {
    fn line(start: f64, end: f64, [first, last]: [f64; 2]) -> Self {
        Self { start, end, heights: [first, first.midpoint(last), last] }
    }

    pub fn area(&self) -> f64 {
        let [a, b, c] = self.heights;
        (self.end - self.start) * (a + 4.0 * b + c) / 6.0
    }

    pub fn moment(&self) -> f64 {
        let ([a, _, c], width) = (self.heights, self.end - self.start);
        self.start.midpoint(self.end) * self.area() + width * width * (c - a) / 12.0
    }

    /// The point left of which the piece has so much area.
    pub fn point_with_area(&self, area: f64) -> f64 {
        let ([a, b, c], width) = (self.heights, self.end - self.start);
        let up_to = |t: f64| width * t * (a + t * ((4.0 * b - 3.0 * a - c) / 2.0 + t * (a - 2.0 * b + c) * 2.0 / 3.0));
        self.start + width * edge(0.0, 1.0, |t| up_to(t) <= area)
    }
}

/// The aggregated curve with the points at which it may bend or jump.
pub struct Pieces<'a> {
    pub aggregate: Aggregate<'a>,
    pub cuts: &'a [f64],
    /// Whether every firing is a straight line between two cuts.
    pub straight: bool,
    pub lines: &'a mut Vec<[f64; 2]>,
}

impl Pieces<'_> {
    /// Visits the pieces in order. Heights at a jump are those on the piece's own side.
    pub fn each(&mut self, visit: &mut dyn FnMut(Piece)) {
        let aggregate = self.aggregate;
        let spans = self.cuts.windows(2).map(|pair| (pair[0], pair[1])).filter(|&(start, end)| has_width(start, end));
        if self.straight {
            return spans.for_each(|(start, end)| straight_pieces(aggregate, start, end, self.lines, visit));
        }
        let (height, area) = spans.clone().fold((f64::MIN_POSITIVE, 0.0), |(height, area), (start, end)| {
            let middle = aggregate.at(start.midpoint(end));
            (middle.max(height), area + middle * (end - start))
        });
        let (tolerance, area_tolerance) = (TOLERANCE * height, AREA_TOLERANCE * area);
        let width = spans.clone().map(|(start, end)| end - start).sum();
        let mut refiner = Refiner { aggregate, width, tolerance, area_tolerance, budget: BUDGET, visit };
        for (start, end) in spans {
            let inset = ((end - start) * 1e-13).max(noise(start, end) / 4.0);
            let heights = [start + inset, start.midpoint(end), end - inset].map(|x| aggregate.at(x));
            refiner.refine(Piece { start, end, heights }, 0);
        }
    }
}

/// How far rounding may have moved a cut.
fn noise(start: f64, end: f64) -> f64 {
    start.abs().max(end.abs()) * 16.0 * f64::EPSILON
}

fn has_width(start: f64, end: f64) -> bool {
    end - start > noise(start, end)
}

fn straight_pieces(
    aggregate: Aggregate<'_>,
    start: f64,
    end: f64,
    lines: &mut Vec<[f64; 2]>,
    visit: &mut dyn FnMut(Piece),
) {
    // Two inner points give each line without touching a vertical side at either end.
    let quarter = (end - start) / 4.0;
    lines.clear();
    lines.extend(aggregate.firings.iter().map(|firing| {
        let [left, right] = [start + quarter, end - quarter].map(|x| aggregate.shaped(firing, x));
        [left - (right - left) / 2.0, right + (right - left) / 2.0]
    }));
    let height = |[first, last]: [f64; 2], t: f64| first + t * (last - first);
    let mut emit = |line: [f64; 2], from: f64, to: f64| {
        let x = |t: f64| if t == 1.0 { end } else { start + t * (end - start) };
        visit(Piece::line(x(from), x(to), [height(line, from), height(line, to)]));
    };

    if aggregate.aggregation != SNorm::Maximum {
        let sum = lines.iter().fold([0.0, 0.0], |sum, line| [sum[0] + line[0], sum[1] + line[1]]);
        let cap = if aggregate.aggregation == SNorm::BoundedSum { 1.0 } else { f64::INFINITY };
        let crossing = (cap - sum[0]) / (sum[1] - sum[0]);
        let crossing = if crossing > 0.0 && crossing < 1.0 { crossing } else { 1.0 };
        for (from, to) in [(0.0, crossing), (crossing, 1.0)].into_iter().filter(|(from, to)| from < to) {
            emit(if height(sum, f64::midpoint(from, to)) > cap { [cap; 2] } else { sum }, from, to);
        }
        return;
    }

    // The upper envelope: follow the top line until one that ends higher overtakes it.
    let mut top = lines.iter().copied().reduce(|a, b| if b > a { b } else { a }).unwrap_or_default();
    let mut from = 0.0;
    loop {
        let crossing = |line: &[f64; 2]| (top[0] - line[0]) / ((top[0] - line[0]) + (line[1] - top[1]));
        let overtakers =
            lines.iter().filter(|line| line[1] > top[1]).map(|line| (crossing(line).max(from).min(1.0), *line));
        let Some((to, next)) = overtakers.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return emit(top, from, 1.0);
        };
        emit(top, from, to);
        (top, from) = (next, to);
    }
}

struct Refiner<'a> {
    aggregate: Aggregate<'a>,
    /// Of the whole range.
    width: f64,
    tolerance: f64,
    area_tolerance: f64,
    budget: u32,
    visit: &'a mut dyn FnMut(Piece),
}

impl Refiner<'_> {
    fn refine(&mut self, piece: Piece, halvings: u32) {
        let Piece { start, end, heights: [a, b, c] } = piece;
        let middle = start.midpoint(end);
        let [left, right] = [start.midpoint(middle), middle.midpoint(end)].map(|x| self.aggregate.at(x));
        // The fourth difference, which is zero for the cubics that Simpson's rule gets right.
        let miss = (a - 4.0 * left + 6.0 * b - 4.0 * right + c).abs() / 16.0;
        // It is also zero for any piece that is odd about its middle, whose moment is still off.
        let miss = miss + (a - 2.0 * left + 2.0 * right - c).abs() / 16.0 * ((end - start) / self.width);
        // The first look at the curve may have missed all of its height.
        self.tolerance = self.tolerance.max(TOLERANCE * b);
        let is_close = miss <= self.tolerance || miss * (end - start) <= self.area_tolerance;
        let settled = (halvings >= LEAST_HALVINGS && is_close) || halvings >= MAX_HALVINGS;
        self.budget = self.budget.saturating_sub(1);
        for half in
            [Piece { start, end: middle, heights: [a, left, b] }, Piece { start: middle, end, heights: [b, right, c] }]
        {
            if settled || self.budget == 0 || !has_width(start, end) {
                (self.visit)(half);
            } else {
                self.refine(half, halvings + 1);
            }
        }
    }
}
