//! Where the continuous curve is highest: on plateaus if it has any, else at single points.
//!
//! Ties are finer than the polynomials are accurate. So those only say which pieces come near the
//! top, and there the firings themselves are evaluated.

use super::pieces::{Piece, Pieces};
use super::{edge, inset, peak};
use crate::runtime::model::{Defuzzifier, Range};

/// Heights within this fraction of each other differ only by rounding.
const TIE: f64 = 2e-14;
/// A run at the top that is shorter than this fraction of the range is a point. Even a smooth peak is
/// level to within [`TIE`] over a short stretch.
const POINT: f64 = 1e-6;

/// Defuzzifies by the curve's maxima. `is_straight` says that the whole curve is made of lines.
pub fn defuzzify(pieces: &mut Pieces<'_>, is_straight: bool, defuzzifier: Defuzzifier) -> Option<f64> {
    let mut least_height = 0.0f64;
    pieces.each_with_corners(&mut |piece| {
        least_height = piece.curve.ends().into_iter().fold(least_height, |least, end| least.max(end - piece.error));
    });
    let is_candidate = |piece: &Piece<'_>| piece.curve.upper_bound() + piece.error >= least_height * (1.0 - TIE);

    let mut height = 0.0f64;
    pieces.each_with_corners(&mut |piece| {
        if is_candidate(&piece) {
            height = probes(&piece, is_straight).into_iter().fold(height, |height, x| height.max(piece.at(x)));
        }
    });
    if height == 0.0 {
        return None;
    }

    let mut tally = Tally { shortest: POINT * pieces.range.span(), ..Tally::default() };
    pieces.each_with_corners(&mut |piece| {
        if is_candidate(&piece) { tally.follow(&piece, is_straight, height * (1.0 - TIE)) } else { tally.end_run() }
    });
    tally.end_run();
    match defuzzifier {
        Defuzzifier::SmallestOfMaxima => tally.first,
        Defuzzifier::LargestOfMaxima => tally.last,
        _ if tally.length > 0.0 => Some(tally.moment / tally.length),
        _ => tally.first.map(|_| tally.point_sum / tally.points),
    }
}

/// Three points of a piece, in order, of which one is its highest. The outer two lie just inside
/// its ends, where they see a plateau that a vertical side leaves open.
fn probes(piece: &Piece<'_>, is_straight: bool) -> [f64; 3] {
    const STEPS: u32 = 16;
    let (span, curve) = (piece.span, piece.curve);
    let Some([start, end]) = inset(span) else { return [span.min; 3] };
    if is_straight || curve.ends().into_iter().any(|end| end >= curve.upper_bound() * (1.0 - TIE)) {
        return [start, span.middle(), end];
    }
    let height = |step: &u32| curve.at(f64::from(*step) / f64::from(STEPS));
    let highest = (0..=STEPS).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0);
    let [left, right] =
        [-1.0, 1.0].map(|side| span.at((f64::from(highest) + side) / f64::from(STEPS)).clamp(start, end));
    [start, peak(Range::new(left, right), |x| piece.at(x)), end]
}

/// Sums up the runs over which the curve is at its top.
#[derive(Default)]
struct Tally {
    /// A run no longer than this is a point.
    shortest: f64,
    /// The run that the curve is on.
    run: Option<Range>,
    first: Option<f64>,
    last: Option<f64>,
    length: f64,
    moment: f64,
    points: f64,
    point_sum: f64,
    /// The middle of the last point, which rounding may split in two.
    last_point: Option<f64>,
}

impl Tally {
    /// Goes along a piece, on which heights of at least `top` count.
    fn follow(&mut self, piece: &Piece<'_>, is_straight: bool, top: f64) {
        let is_top = |x| piece.at(x) >= top;
        let probes = probes(piece, is_straight);
        let on_top = probes.map(is_top);
        let places = [piece.span.min, probes[1], piece.span.max];
        for index in 0..probes.len() {
            if !on_top[index] {
                self.end_run();
                continue;
            }
            // A straight curve leaves its top at one of the probes; a smooth one between two of them.
            let reach = |other: usize| match on_top.get(other) {
                Some(false) if !is_straight => edge(probes[index], probes[other], is_top),
                _ => places[index],
            };
            let start = self.run.map_or_else(|| reach(index.saturating_sub(1)), |run| run.min);
            self.run = Some(Range::new(start, reach(index + 1)));
        }
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        let middle = run.min.midpoint(run.max);
        if run.span() > self.shortest {
            self.length += run.span();
            self.moment += run.span() * middle;
            self.first.get_or_insert(run.min);
            self.last = Some(run.max);
        } else if self.last_point.replace(middle).is_none_or(|last| middle - last > self.shortest) {
            self.points += 1.0;
            self.point_sum += middle;
            self.first.get_or_insert(middle);
            self.last = Some(middle);
        }
    }
}
