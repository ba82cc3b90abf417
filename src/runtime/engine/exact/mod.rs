//! Defuzzifying the continuous curve.
//!
//! Each firing gets corners where its term has them and where the rule's strength clips it, so that
//! it only rises or only falls between two of them. [`pieces`] then turns the aggregated curve into
//! polynomials, which are exact where the terms are straight.

mod maxima;
mod merge;
mod outline;
mod pieces;
mod polynomial;
#[cfg(test)]
mod tests;

use super::aggregate::{Aggregate, Firing, TermCurve};
use super::sampled::HALF_TOLERANCE;
use crate::runtime::model::{Defuzzifier, Implication, Range, SNorm};
use outline::Outline;
use pieces::{Part, Pieces};

#[derive(Debug)]
pub struct Exact {
    range: Range,
    /// The outline of each term.
    outlines: Vec<Outline>,
}

/// A stretch of the continuous curve. One with no width is a spike, whose height counts as its area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strip {
    pub span: Range,
    /// The curve's height at each end.
    pub heights: [f64; 2],
    pub area: f64,
    /// The area times its centroid.
    pub moment: f64,
}

/// The lists that [`Pieces`] borrows.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    parts: Vec<Part>,
    own_corners: Vec<f64>,
    corners: Vec<f64>,
    stack: Vec<Firing>,
}

impl Workspace {
    /// Empties the lists, and makes room for `corners` corners and `firings` firings.
    pub fn make_room(&mut self, corners: usize, firings: usize) {
        fn empty<T>(list: &mut Vec<T>, room: usize) {
            list.clear();
            list.reserve(room);
        }
        empty(&mut self.parts, firings);
        empty(&mut self.own_corners, corners);
        empty(&mut self.corners, corners);
        empty(&mut self.stack, firings);
    }
}

impl Exact {
    pub fn new(terms: &[TermCurve], range: Range) -> Self {
        Self { range, outlines: terms.iter().map(|term| Outline::of(term, range)).collect() }
    }

    /// The centroid of one term's curve over `range`, unless it is zero throughout.
    pub fn centroid_of(term: &TermCurve, range: Range) -> Option<f64> {
        let terms = [TermCurve { implication: Implication::Scale, ..term.clone() }];
        let firings = [Firing { term: 0, strength: 1.0 }];
        let aggregate = Aggregate { terms: &terms, firings: &firings, aggregation: SNorm::Maximum };
        Self::new(&terms, range).defuzzify(aggregate, Defuzzifier::Centroid, &mut Workspace::default())
    }

    /// The most corners that `firings` firings can have. Each stretch of a term can gain two.
    pub fn max_knots(&self, firings: usize) -> usize {
        3 * firings * self.outlines.iter().map(|outline| outline.corners.len()).max().unwrap_or(0)
    }

    pub fn defuzzify(
        &self,
        aggregate: Aggregate<'_>,
        defuzzifier: Defuzzifier,
        workspace: &mut Workspace,
    ) -> Option<f64> {
        let mut pieces = self.pieces(aggregate, workspace);
        match defuzzifier {
            Defuzzifier::Centroid => centroid(&mut pieces),
            Defuzzifier::Bisector => bisector(&mut pieces),
            _ => {
                let is_straight = matches!(aggregate.aggregation, SNorm::Maximum | SNorm::Sum | SNorm::BoundedSum)
                    && pieces.parts.iter().all(|part| part.is_straight);
                maxima::defuzzify(&mut pieces, is_straight, defuzzifier)
            }
        }
    }

    /// The stretches that have an area, in order, or the spikes if there are none.
    pub fn strips(&self, aggregate: Aggregate<'_>) -> Vec<Strip> {
        let (mut workspace, mut strips) = (Workspace::default(), Vec::new());
        let mut pieces = self.pieces(aggregate, &mut workspace);
        pieces.each(&mut |piece| {
            let (span, heights) = (piece.span, piece.curve.ends());
            strips.extend((piece.area() > 0.0).then(|| Strip {
                span,
                heights,
                area: piece.area(),
                moment: piece.moment(),
            }));
        });
        if strips.is_empty() {
            let spike = |x, area| Strip { span: Range::new(x, x), heights: [area; 2], area, moment: x * area };
            each_spike(&mut pieces, |x, height| strips.push(spike(x, height)));
        }
        strips
    }

    fn pieces<'a>(&self, aggregate: Aggregate<'a>, workspace: &'a mut Workspace) -> Pieces<'a> {
        workspace.make_room(0, 0);
        let Workspace { parts, own_corners, corners, stack } = workspace;
        let mut area = 0.0f64;
        for &firing in aggregate.firings {
            let (outline, first) = (&self.outlines[firing.term], own_corners.len());
            own_corners.extend_from_slice(&outline.corners);
            push_clipped_corners(aggregate, firing, outline, own_corners);
            own_corners[first..].sort_unstable_by(f64::total_cmp);
            parts.push(Part {
                firing,
                corners: first..own_corners.len(),
                is_straight: outline.is_straight,
                ends: None,
            });

            let implication = aggregate.terms[firing.term].implication.norm();
            let strips =
                outline.strips.iter().map(|&(width, degree)| width * implication.apply(firing.strength, degree));
            area = area.max(strips.sum());
        }
        corners.extend(own_corners.iter().filter(|&&x| self.range.min < x && x < self.range.max));
        corners.sort_unstable_by(f64::total_cmp);
        corners.dedup();
        Pieces { aggregate, range: self.range, parts, own_corners, corners, area, stack }
    }
}

/// Adds the points where a rule's strength cuts a term off and, for the drastic sum, where the
/// firing leaves zero.
fn push_clipped_corners(aggregate: Aggregate<'_>, firing: Firing, outline: &Outline, corners: &mut Vec<f64>) {
    let mut push_edges = |test: &dyn Fn(f64) -> bool| {
        corners.extend(outline.stretches().filter_map(|[start, end]| match (test(start), test(end)) {
            (true, false) => Some(edge(start, end, test)),
            (false, true) => Some(edge(end, start, test)),
            _ => None,
        }));
    };
    let term = &aggregate.terms[firing.term];
    match term.implication {
        Implication::Clip => push_edges(&|x| term.degree(x) >= firing.strength),
        Implication::BoundedDifference | Implication::NilpotentMinimum => {
            push_edges(&|x| term.degree(x) >= 1.0 - firing.strength)
        }
        _ => {}
    }
    if aggregate.aggregation == SNorm::DrasticSum {
        push_edges(&|x| aggregate.shaped(&firing, x) > 0.0);
    }
}

/// The points just inside a span's ends, clear of any jump there. There are none if the span is no
/// wider than rounding may have moved its ends.
fn inset(span: Range) -> Option<[f64; 2]> {
    let noise = span.min.abs().max(span.max.abs()) * 16.0 * f64::EPSILON;
    let inset = (span.span() * 1e-13).max(noise / 4.0);
    (span.span() > noise).then_some([span.min + inset, span.max - inset])
}

/// The last point on the way from `inside` to `outside` that passes `test`.
pub fn edge(mut inside: f64, mut outside: f64, test: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..64 {
        let middle = inside.midpoint(outside);
        if middle == inside || middle == outside {
            break;
        }
        *(if test(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

/// The top of a curve that rises and then falls, by golden-section search.
fn peak(around: Range, height: impl Fn(f64) -> f64) -> f64 {
    const GOLDEN: f64 = 0.381_966_011_250_105;
    // The best point so far lies between these two, and nearer to the first.
    let (mut near, mut far) = (around.min, around.max);
    let mut best = around.at(GOLDEN);
    let mut top = height(best);
    for _ in 0..50 {
        let next = best + GOLDEN * (far - best);
        match height(next) {
            higher if higher > top => (near, best, top) = (best, next, higher),
            _ => (near, far) = (next, near),
        }
    }
    best
}

fn centroid(pieces: &mut Pieces<'_>) -> Option<f64> {
    let (mut area, mut moment) = (0.0, 0.0);
    pieces.each(&mut |piece| {
        area += piece.area();
        moment += piece.moment();
    });
    if area <= 0.0 {
        (area, moment) = (0.0, 0.0);
        each_spike(pieces, |x, height| (area, moment) = (area + height, moment + x * height));
    }
    (area > 0.0).then(|| moment / area)
}

fn bisector(pieces: &mut Pieces<'_>) -> Option<f64> {
    let (mut area, mut found) = (0.0, None);
    pieces.each(&mut |piece| area += piece.area());
    if area <= 0.0 {
        let mut left = 0.0;
        each_spike(pieces, |_, height| left += height * (0.5 - HALF_TOLERANCE));
        each_spike(pieces, |x, height| {
            left -= height;
            found = found.or((left <= 0.0).then_some(x));
        });
        return found;
    }
    let mut left = area / 2.0;
    pieces.each(&mut |piece| {
        if found.is_none() && piece.area() > 0.0 && left - piece.area() <= area * HALF_TOLERANCE {
            let reaches_end = left - piece.area() >= -area * HALF_TOLERANCE;
            found = Some(if reaches_end { piece.span.max } else { piece.point_with_area(left) });
        }
        left -= piece.area();
    });
    found
}

/// Visits the curve's corners and its heights there, which is all there is of it when its sets
/// have no width.
fn each_spike(pieces: &mut Pieces<'_>, mut visit: impl FnMut(f64, f64)) {
    pieces.each_with_corners(&mut |piece| {
        let height = if piece.span.span() == 0.0 { piece.at(piece.span.min) } else { 0.0 };
        if height > 0.0 {
            visit(piece.span.min, height);
        }
    });
}
