//! A soft border between two neighbouring sets of an input.
//!
//! All rules share an input's cuts, so its sets are few, distinct and in order however the cuts are tuned.

use super::sample::Axis;
use crate::runtime::model::{InputKind, Range, math};
use crate::tools::numerics::columns;
use crate::tools::numerics::least_squares::Unknown;

/// The shares of the rows at which new cuts are tried. Tuning then moves them.
const SHARES: [f64; 7] = [0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92];
/// The further shares that are tried where they leave at least [`MIN_ROWS_BEYOND`] rows on each side.
const RARE_SHARES: [f64; 2] = [0.025, 0.975];
const MIN_ROWS_BEYOND: f64 = 10.0;
/// An outer set reaches at least this logit at the outermost row, which is a degree of 0.85.
const END_LOGIT: f64 = 1.75;
/// An inner set has at least this logit of each cut at its middle, which is a degree of 0.65.
const MIDDLE_LOGIT: f64 = 1.4;
/// A hyperbola is at one half within this share of the range from its end, so that its other set reaches 0.7.
const MAX_HYPERBOLA_SHARE: f64 = 0.43;
/// How far the logarithm of a width may plausibly move in tuning, and by what factor a cut may be narrowed at most.
const LOG_WIDTH_SPREAD: f64 = 0.5;
const MAX_NARROWING: f64 = 30.0;
/// Logits are kept within this size, so that no product of degrees rounds to zero.
const MAX_LOGIT: f64 = 60.0;

/// How the degree goes from one set to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Sigmoid,
    /// The lower set is 1 at the start of the range, and falls off as 1/x does. It is its input's only cut.
    FromStart,
    /// The upper set is 1 at the end of the range, and falls off as 1/x does. It is its input's only cut.
    FromEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub input: usize,
    pub curve: Curve,
    /// Where both sets are at one half.
    pub position: f64,
    /// The distance over which a sigmoid's logit rises by 1.
    pub width: f64,
    /// The position and the width that the cut started with, toward which tuning draws it.
    anchor: (f64, f64),
}

impl Cut {
    /// The cuts that are worth trying on an input, from low to high. Each goes from one set to the other over about
    /// `blurred_share` of the rows.
    pub fn proposals(input: usize, axis: &Axis, blurred_share: f64) -> Vec<Self> {
        let has_room = RARE_SHARES[0] * axis.values.len() as f64 >= MIN_ROWS_BEYOND;
        let shares = SHARES.into_iter().chain(RARE_SHARES.into_iter().filter(|_| has_room));
        let gaps = shares.filter(|_| axis.kind == InputKind::Number).filter_map(|share| axis.gap_near(share));
        let mut cuts: Vec<Self> = gaps.map(|gap| Self::between(input, axis, gap, blurred_share)).collect();
        cuts.sort_by(|a, b| a.position.total_cmp(&b.position));
        cuts.dedup();
        cuts
    }

    fn between(input: usize, axis: &Axis, (below, above): (f64, f64), blurred_share: f64) -> Self {
        let position = below.midpoint(above);
        let share = axis.share_below(position);
        let reach = (blurred_share / 2.0).min(0.9 * share.min(1.0 - share));
        let blurred = (axis.quantile(share + reach) - axis.quantile(share - reach)).max(above - below);
        let width = blurred / if axis.is_switch() { 16.0 } else { 4.0 };
        Self { input, curve: Curve::Sigmoid, position, width, anchor: (position, width) }
    }

    /// One cut in place of this one and the next.
    pub fn merged(self, next: Self) -> Self {
        let (position, width) = (self.position.midpoint(next.position), self.width.max(next.width));
        Self { position, width, anchor: (position, self.anchor.1.max(width)), ..self }
    }

    /// The cut with another curve, placed where that curve may lie.
    pub fn with_curve(self, curve: Curve) -> Self {
        let position = match curve {
            Curve::Sigmoid => self.anchor.0,
            Curve::FromStart => self.position.min(MAX_HYPERBOLA_SHARE),
            Curve::FromEnd => self.position.max(1.0 - MAX_HYPERBOLA_SHARE),
        };
        Self { curve, position, ..self }
    }

    /// The values' degrees in the set below the cut and in the one above it, which sum to 1.
    pub fn degrees(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let (position, steepness, values) = (self.position, self.width.recip(), values.iter());
        let mut odds: Vec<f64> = match self.curve {
            Curve::Sigmoid => values.map(|x| ((x - position) * steepness).clamp(-MAX_LOGIT, MAX_LOGIT)).collect(),
            Curve::FromStart => values.map(|x| x / position).collect(),
            Curve::FromEnd => values.map(|x| (1.0 - position) / (1.0 - x).max(1e-26)).collect(),
        };
        if self.curve == Curve::Sigmoid {
            columns::exponentiate(&mut odds);
        }
        let below: Vec<f64> = odds.iter().map(|odds| 1.0 / (1.0 + odds)).collect();
        odds.iter_mut().zip(&below).for_each(|(odds, below)| *odds *= below);
        [below, odds]
    }

    /// The derivatives of the logit at `x` by the numbers of [`Self::unknowns`].
    pub fn derivatives(&self, x: f64) -> [f64; 2] {
        match self.curve {
            Curve::Sigmoid => [-1.0 / self.width, (self.position - x) / self.width],
            Curve::FromStart => [-1.0 / self.position, 0.0],
            Curve::FromEnd => [-1.0 / (1.0 - self.position), 0.0],
        }
    }

    /// The position and the logarithm of the width, each with its present value. `room` is the distance to the nearest
    /// other cut.
    pub fn unknowns(&self, axis: &Axis, room: f64) -> [(Unknown, f64); 2] {
        let (position, width) = self.anchor;
        let outermost = |share: f64| axis.gap_near(share).map_or(position, |(below, above)| below.midpoint(above));
        let beyond = (MIN_ROWS_BEYOND / 2.0 / axis.values.len() as f64).max(0.01);
        let positions = match self.curve {
            Curve::Sigmoid => Range::new(outermost(beyond).min(position), outermost(1.0 - beyond).max(position)),
            Curve::FromStart => Range::new(axis.quantile(0.0) + 0.01, MAX_HYPERBOLA_SHARE.max(self.position)),
            Curve::FromEnd => Range::new(self.position.min(1.0 - MAX_HYPERBOLA_SHARE), axis.quantile(1.0) - 0.01),
        };
        let widest = if axis.is_switch() { width } else { self.widest(axis, room) }.max(self.width);
        let widths = Range::new(math::ln((width / MAX_NARROWING).min(self.width)), math::ln(widest));
        [
            (Unknown { start: position, spread: width, bounds: positions }, self.position),
            (Unknown { start: math::ln(width), spread: LOG_WIDTH_SPREAD, bounds: widths }, math::ln(self.width)),
        ]
    }

    /// The greatest width at which the sets on both sides are still distinct.
    pub fn widest(&self, axis: &Axis, room: f64) -> f64 {
        let to_end = (self.position - axis.quantile(0.0)).min(axis.quantile(1.0) - self.position);
        (to_end / END_LOGIT).min(room / 2.0 / MIDDLE_LOGIT).max(self.anchor.1 / MAX_NARROWING)
    }
}
