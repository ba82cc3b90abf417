//! Walks the aggregated curve from left to right as polynomials.
//!
//! The range is split again and again, at the firings' corners first. As soon as a firing is smooth
//! throughout an interval, it is merged into one polynomial that the interval's parts inherit, or
//! dropped if it cannot matter there. So a firing is evaluated only near its own corners and bends,
//! and the work grows about in step with the number of firings however they overlap.

use std::array::from_fn;

use super::merge::{Kink, cap, merge};
use super::polynomial::{NODE_COUNT, NODES, Polynomial};
use super::{edge, inset};
use crate::runtime::engine::aggregate::{Aggregate, Firing};
use crate::runtime::model::{Range, SNorm};

/// A polynomial is accepted when it misses the curve by less than this fraction of its height.
const TOLERANCE: f64 = 1e-9;
/// A polynomial is accepted when it misses less than this fraction of the largest firing's area.
const AREA_TOLERANCE: f64 = 1e-12;
/// A firing below this fraction of the curve's mean height is lost in rounding.
const NEGLIGIBLE: f64 = 1e-18;
/// An interval with no corners is split at most this many times over, which pins down any jump.
const MAX_DEPTH: u32 = 48;
/// How many splits away from corners a walk may make, and how many more for each firing. This bounds
/// the time that a curve made of rounding noise can take.
const BUDGET: (usize, usize) = (50_000, 200);
/// A firing that falls to this fraction of its height seldom fits one polynomial, so that is not
/// tried in an interval that will be split anyway.
const STEEP: f64 = 0.01;
/// With more firings than this unmerged, a crossing of two is not worth looking for.
const FEW: usize = 4;

/// A stretch of the curve or, if it has no width, the curve at one of its corners.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The stretch that the piece covers.
    pub span: Range,
    /// The curve over the span. At a jump, its height is the one on this piece's side.
    pub curve: Polynomial,
    /// A bound on the error of `curve`.
    pub error: f64,
    /// The aggregate of the firings that are level over the span.
    level: f64,
    /// The firings that matter over the span and are not level.
    firings: Aggregate<'a>,
}

impl Piece<'_> {
    pub fn area(&self) -> f64 {
        self.span.span() * self.curve.area()
    }

    pub fn moment(&self) -> f64 {
        self.span.middle() * self.area() + self.span.span() * self.span.span() * self.curve.moment()
    }

    /// The point left of which the piece has this `area`.
    pub fn point_with_area(&self, area: f64) -> f64 {
        self.span.at(edge(0.0, 1.0, |t| t * self.span.span() * self.curve.split(t)[0].area() <= area))
    }

    /// The curve's true height at `x`, in a piece from [`Pieces::each_with_corners`].
    pub fn at(&self, x: f64) -> f64 {
        self.firings.aggregation.apply(self.level, self.firings.at(x))
    }
}

/// A firing, with what the walk knows of it.
#[derive(Clone, Debug)]
pub struct Part {
    pub firing: Firing,
    /// Where the firing's corners lie in [`Pieces::own_corners`].
    pub corners: std::ops::Range<usize>,
    /// Whether the firing is a line between its corners.
    pub is_straight: bool,
    /// The firing's heights at the ends of the interval in hand, which bound it if it has no corner there.
    pub ends: Option<[f64; 2]>,
}

/// The aggregated curve, ready to be walked.
pub struct Pieces<'a> {
    pub aggregate: Aggregate<'a>,
    /// The output's range.
    pub range: Range,
    /// The firings, which a walk reorders.
    pub parts: &'a mut [Part],
    /// Each firing's corners in order, one firing after another.
    pub own_corners: &'a [f64],
    /// Every corner strictly inside the range, in order.
    pub corners: &'a [f64],
    /// Roughly the area of the largest firing.
    pub area: f64,
    /// Room for the firings that have been merged.
    pub stack: &'a mut Vec<Firing>,
}

impl Pieces<'_> {
    /// Visits the pieces that have width, in order.
    pub fn each(&mut self, visit: &mut dyn FnMut(Piece<'_>)) {
        self.walk(false, visit);
    }

    /// Visits the pieces and the corners, where the curve can be higher than on either side.
    pub fn each_with_corners(&mut self, visit: &mut dyn FnMut(Piece<'_>)) {
        self.walk(true, visit);
    }

    fn walk(&mut self, is_precise: bool, visit: &mut dyn FnMut(Piece<'_>)) {
        let (aggregate, range) = (self.aggregate, self.range);
        let is_drastic = aggregate.aggregation == SNorm::DrasticSum;
        let mut walk = Walk {
            aggregate,
            own_corners: self.own_corners,
            stack: self.stack,
            area_tolerance: AREA_TOLERANCE * self.area,
            negligible: if is_drastic { 0.0 } else { NEGLIGIBLE * self.area / range.span() },
            budget: BUDGET.0 + BUDGET.1 * self.parts.len(),
            is_capped: match aggregate.aggregation {
                SNorm::Sum => false,
                SNorm::BoundedSum => true,
                _ => aggregate.firings.iter().all(|firing| firing.strength <= 1.0),
            },
            is_precise,
            visit,
        };
        let whole = Interval {
            span: range,
            merged: None,
            level: 0.0,
            first_firing: 0,
            floor: 0.0,
            has_corners: true,
            depth: 0,
        };
        walk.visit_corner(&whole, range.min, self.parts);
        walk.descend(whole, self.corners, self.parts);
        walk.visit_corner(&whole, range.max, self.parts);
    }
}

/// A part of the range, with the firings that have been merged over it.
#[derive(Clone, Copy)]
struct Interval {
    span: Range,
    /// The aggregate of the merged firings, if there are any.
    merged: Option<Polynomial>,
    /// The aggregate of the merged firings that are level. The rest are on the stack.
    level: f64,
    /// Where the merged firings that still matter begin on the stack.
    first_firing: usize,
    /// A height that the merged firings are certain to reach throughout.
    floor: f64,
    /// Whether any firing has a corner inside the interval.
    has_corners: bool,
    /// How many times over the interval has been split elsewhere than at a corner.
    depth: u32,
}

impl Interval {
    fn split(&self, x: f64) -> [Self; 2] {
        let halves = self.merged.map(|merged| merged.split(self.span.fraction(x)));
        let spans = [Range::new(self.span.min, x), Range::new(x, self.span.max)];
        from_fn(|side| Self { span: spans[side], merged: halves.map(|halves| halves[side]), ..*self })
    }
}

/// What is left of an interval once the firings that are smooth in it have been merged.
enum Remainder {
    /// The curve is 1 throughout, whatever the other firings do.
    Saturated,
    /// The number of unmerged firings, and where one of them may cross the rest.
    Parts(usize, Kink),
}

struct Walk<'a> {
    aggregate: Aggregate<'a>,
    own_corners: &'a [f64],
    /// The firings merged over the interval in hand and those around it.
    stack: &'a mut Vec<Firing>,
    area_tolerance: f64,
    negligible: f64,
    budget: usize,
    /// Whether the curve cannot pass 1. A strength can, if its rule joins conditions by the uncapped sum.
    is_capped: bool,
    /// Whether to visit the corners, and to keep the firings that [`Piece::at`] needs.
    is_precise: bool,
    visit: &'a mut dyn FnMut(Piece<'_>),
}

impl Walk<'_> {
    /// Walks an interval, given the `corners` inside it and the `parts` not yet merged or dropped.
    fn descend(&mut self, mut interval: Interval, corners: &[f64], parts: &mut [Part]) {
        let (span, inherited) = (interval.span, self.stack.len());
        let inside = inset(span);
        interval.has_corners = !corners.is_empty();
        match inside
            .map_or(Remainder::Parts(parts.len(), Kink::Unknown), |ends| self.absorb(&mut interval, ends, parts))
        {
            Remainder::Saturated => {
                let firings = Aggregate { firings: &[], ..self.aggregate };
                (self.visit)(Piece { span, curve: Polynomial::ONE, error: 0.0, level: 1.0, firings })
            }
            Remainder::Parts(count, _) if !corners.is_empty() => {
                let (middle, parts) = (corners.len() / 2, &mut parts[..count]);
                let [left, right] = interval.split(corners[middle]);
                self.descend(left, &corners[..middle], parts);
                self.visit_corner(&interval, corners[middle], parts);
                self.descend(right, &corners[middle + 1..], parts);
            }
            Remainder::Parts(..) if inside.is_none() => {}
            Remainder::Parts(0, _) => match self.finished(&interval) {
                Ok(curve) => self.visit_piece(&interval, span, curve, self.error(span, &curve), &[]),
                Err(kink) => self.refine(interval, kink, &mut []),
            },
            Remainder::Parts(count, kink) => self.refine(interval, kink, &mut parts[..count]),
        }
        self.stack.truncate(inherited);
    }

    /// Merges or drops each firing that it can, and moves the rest to the front of `parts`.
    fn absorb(&mut self, interval: &mut Interval, inside: [f64; 2], parts: &mut [Part]) -> Remainder {
        let (aggregation, span) = (self.aggregate.aggregation, interval.span);
        let mut floor = interval.floor;
        for part in parts.iter_mut() {
            let own = &self.own_corners[part.corners.clone()];
            let has_corner = own.get(own.partition_point(|&x| x <= span.min)).is_some_and(|&x| x < span.max);
            part.ends = (!has_corner).then(|| inside.map(|x| self.aggregate.shaped(&part.firing, x)));
            floor = part.ends.map_or(floor, |[first, last]| aggregation.apply(floor, first.min(last)));
        }
        if floor >= 1.0 - 4.0 * f64::EPSILON && self.is_capped {
            return Remainder::Saturated;
        }
        // The highest goes first, since it hides most of the others under the maximum.
        let height = |index: &usize| parts[*index].ends.map_or(0.0, |[first, last]| first + last);
        if let Some(highest) = (0..parts.len()).max_by(|a, b| height(a).total_cmp(&height(b))) {
            parts.swap(0, highest);
        }

        let (mut count, mut kink) = (0, Kink::Unknown);
        for index in 0..parts.len() {
            if let Err(found) = self.absorb_part(interval, inside, floor, &parts[index]) {
                if let Kink::AtRoot(_) = found {
                    kink = found;
                }
                parts.swap(count, index);
                count += 1;
            }
        }
        let can_saturate = matches!(aggregation, SNorm::BoundedSum | SNorm::DrasticSum | SNorm::NilpotentMaximum);
        if can_saturate && interval.merged.is_some_and(|merged| merged.lower_bound() >= 1.0) {
            return Remainder::Saturated;
        }
        Remainder::Parts(count, if count <= FEW { kink } else { Kink::Unknown })
    }

    /// Merges or drops one firing. `floor` is a height that all the firings together are certain to reach.
    fn absorb_part(&mut self, interval: &mut Interval, inside: [f64; 2], floor: f64, part: &Part) -> Result<(), Kink> {
        let (aggregation, span) = (self.aggregate.aggregation, interval.span);
        let [first, last] = part.ends.ok_or(Kink::Unknown)?;
        let (least, most) = (first.min(last), first.max(last));
        let is_hidden = aggregation == SNorm::Maximum && (most < floor || most <= interval.floor);
        if is_hidden || most <= self.negligible {
            return Ok(());
        }
        let tolerance = self.tolerance(span, most.max(floor));
        let curve = if part.is_straight || most - least <= 1e-3 * tolerance {
            let slope = (last - first) / (inside[1] - inside[0]);
            Polynomial::line(first - slope * (inside[0] - span.min), last + slope * (span.max - inside[1]))
        } else if interval.has_corners && least < STEEP * most && most > tolerance {
            return Err(Kink::Unknown);
        } else {
            let values = from_fn(|node| match node {
                0 => first,
                _ if node + 1 == NODE_COUNT => last,
                _ => self.aggregate.shaped(&part.firing, span.at(NODES[node])),
            });
            Polynomial::fit(values, tolerance).ok_or(Kink::Unknown)?
        };
        let merged = interval.merged.map_or(Ok(curve), |merged| merge(aggregation, &merged, &curve, tolerance))?;
        let earlier = interval.merged.replace(merged);
        interval.floor = aggregation.apply(interval.floor, least);
        if !self.is_precise {
            return Ok(());
        }

        // Where the aggregate is the highest firing, those that lie clearly below it need not be kept.
        let takes_the_highest =
            aggregation == SNorm::Maximum || (aggregation == SNorm::NilpotentMaximum && merged.lower_bound() < 1.0);
        let margin = self.error(span, &merged);
        let is_covered = |curve: &Polynomial| takes_the_highest && merged.plus(curve, -1.0).lower_bound() > margin;
        if earlier.is_some_and(|earlier| is_covered(&earlier)) {
            interval.first_firing = self.stack.len();
        }
        if least == most {
            interval.level = aggregation.apply(interval.level, least);
        } else if !is_covered(&curve) {
            self.stack.push(part.firing);
        }
        Ok(())
    }

    /// The curve over an interval in which every firing has been merged.
    fn finished(&self, interval: &Interval) -> Result<Polynomial, Kink> {
        let merged = interval.merged.unwrap_or(Polynomial::ZERO);
        match self.aggregate.aggregation {
            SNorm::BoundedSum => cap(&merged, self.tolerance(interval.span, 1.0)),
            _ => Ok(merged),
        }
    }

    /// Splits an interval that has no corners, or settles for its middle if that may not go on.
    fn refine(&mut self, interval: Interval, kink: Kink, parts: &mut [Part]) {
        let span = interval.span;
        if interval.depth == MAX_DEPTH || self.budget == 0 {
            let height = self.estimate(&interval, span.middle(), parts);
            return self.visit_piece(&interval, span, Polynomial::line(height, height), f64::INFINITY, parts);
        }
        self.budget -= 1;
        let root = if let Kink::AtRoot(difference) = kink { Some(span.at(difference.root())) } else { None };
        let x = root.filter(|&x| span.min < x && x < span.max).unwrap_or(span.middle());
        for half in interval.split(x) {
            self.descend(Interval { depth: interval.depth + 1, ..half }, &[], parts);
        }
    }

    fn visit_corner(&mut self, interval: &Interval, x: f64, parts: &[Part]) {
        if self.is_precise {
            let height = self.estimate(interval, x, parts);
            let curve = Polynomial::line(height, height);
            // An aggregation that jumps can turn any error in the estimate into a whole jump.
            let may_jump = matches!(self.aggregate.aggregation, SNorm::DrasticSum | SNorm::NilpotentMaximum);
            let error = if may_jump { 1.0 } else { self.error(interval.span, &curve) };
            self.visit_piece(interval, Range::new(x, x), curve, error, parts);
        }
    }

    /// The curve's height at `x`, with the polynomial standing in for the merged firings.
    fn estimate(&self, interval: &Interval, x: f64, parts: &[Part]) -> f64 {
        let aggregation = self.aggregate.aggregation;
        let merged = interval.merged.map_or(0.0, |merged| merged.at(interval.span.fraction(x)).max(0.0));
        let heights = parts.iter().map(|part| self.aggregate.shaped(&part.firing, x));
        heights.fold(aggregation.apply(0.0, merged), |sum, height| aggregation.apply(sum, height))
    }

    fn visit_piece(&mut self, interval: &Interval, span: Range, curve: Polynomial, error: f64, unmerged: &[Part]) {
        let merged = self.stack.len();
        self.stack.extend(unmerged.iter().map(|part| part.firing));
        let firings = Aggregate { firings: &self.stack[interval.first_firing..], ..self.aggregate };
        (self.visit)(Piece { span, curve, error, level: interval.level, firings });
        self.stack.truncate(merged);
    }

    fn tolerance(&self, span: Range, height: f64) -> f64 {
        (TOLERANCE * height.max(f64::MIN_POSITIVE)).max(self.area_tolerance / span.span())
    }

    /// A bound on a piece's error. Each merged firing may add to it, though most add far less than the tolerance.
    fn error(&self, span: Range, curve: &Polynomial) -> f64 {
        (100 + self.stack.len()) as f64 * self.tolerance(span, curve.upper_bound())
    }
}
