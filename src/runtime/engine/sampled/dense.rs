//! Aggregating curves that are above zero nearly everywhere, such as Gaussians.
//!
//! No sample can be passed over then. Taking a short span of samples through all the firings keeps
//! its sums in registers, where a pass for each firing would load and store them every time.

use multiversion::multiversion;

use super::curve::LANES;
use super::tables::{Table, aggregated};
use crate::runtime::engine::aggregate::{Firing, TermCurve};
use crate::runtime::model::{Implication, SNorm, greater, lesser};

/// The pairs of implication and aggregation that have a dense loop.
#[derive(Clone, Copy, Debug)]
pub enum Dense {
    ClipMaximum,
    ScaleMaximum,
    ClipProbabilisticSum,
    ScaleProbabilisticSum,
}

impl Dense {
    /// The dense loop, if all terms have one implication, and a degree from 0 to 1 at every sample.
    pub(super) fn of(terms: &[TermCurve], tables: &[Table], samples: usize, aggregation: SNorm) -> Option<Self> {
        let implication = terms.first()?.implication;
        let is_whole = |it: &Table| it.degrees.len() == samples && it.degrees.iter().all(|y| (0.0..=1.0).contains(y));
        let suits = terms.iter().all(|term| term.implication == implication) && tables.iter().all(is_whole);
        match (implication, aggregation) {
            _ if !suits => None,
            (Implication::Clip, SNorm::Maximum) => Some(Self::ClipMaximum),
            (Implication::Scale, SNorm::Maximum) => Some(Self::ScaleMaximum),
            (Implication::Clip, SNorm::ProbabilisticSum) => Some(Self::ClipProbabilisticSum),
            (Implication::Scale, SNorm::ProbabilisticSum) => Some(Self::ScaleProbabilisticSum),
            _ => None,
        }
    }
}

/// Aggregates the firings into all of `curve`, which is as long as each table.
#[multiversion(targets = "simd")]
pub(super) fn aggregate(dense: Dense, curve: &mut [f64], tables: &[Table], firings: &[Firing]) {
    let or = |sum: f64, share: f64| aggregated(SNorm::ProbabilisticSum, sum, share);
    match dense {
        Dense::ClipMaximum => fill(curve, tables, firings, |sum, level, y| greater(sum, lesser(level, y))),
        Dense::ScaleMaximum => fill(curve, tables, firings, |sum, level, y| greater(sum, level * y)),
        Dense::ClipProbabilisticSum => fill(curve, tables, firings, |sum, level, y| or(sum, lesser(level, y))),
        Dense::ScaleProbabilisticSum => fill(curve, tables, firings, |sum, level, y| or(sum, level * y)),
    }
}

#[inline(always)]
fn fill(curve: &mut [f64], tables: &[Table], firings: &[Firing], add: impl Fn(f64, f64, f64) -> f64 + Copy) {
    // A longer span would not fit in AVX2's registers.
    let done = fill_spans::<{ 4 * LANES }>(curve, 0, tables, firings, add);
    let done = fill_spans::<{ 2 * LANES }>(curve, done, tables, firings, add);
    fill_spans::<LANES>(curve, done, tables, firings, add);
}

/// Fills as many spans of `N` as fit from `start` on, and returns where they end.
#[inline(always)]
fn fill_spans<const N: usize>(
    curve: &mut [f64],
    mut start: usize,
    tables: &[Table],
    firings: &[Firing],
    add: impl Fn(f64, f64, f64) -> f64,
) -> usize {
    for span in curve[start..].as_chunks_mut::<N>().0 {
        let mut sums = [0.0; N];
        for firing in firings {
            let degrees = &tables[firing.term].degrees[start..start + N];
            for index in 0..N {
                sums[index] = add(sums[index], firing.strength, degrees[index]);
            }
        }
        (*span, start) = (sums, start + N);
    }
    start
}
