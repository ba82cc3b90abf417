//! Type reduction: the least and the greatest weighted mean, when each weight is an interval.
//!
//! Start with every weight at its lower end. Raising a point's weight lowers the mean exactly when
//! the point lies below the mean, so going up through the points until that fails finds the least.
//! This is the switch point that Karnik-Mendel and its variants seek. The greatest is the least of
//! the mirror image.
//!
//! Nie-Tan's result lies between the two: it is the mean with every weight in the middle of its interval.

use crate::runtime::engine::quotient::{Quotient, TINY_WEIGHT_SCALE};
use crate::runtime::engine::sampled;
use crate::runtime::model::{Interval, greater};

/// A point with an interval for its weight.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub at: f64,
    pub lower: f64,
    pub upper: f64,
}

/// The centroid of the band between two curves, which are given at the same rising `xs`.
pub fn of_curves(xs: &[f64], lower: &[f64], upper: &[f64]) -> Option<Interval> {
    let start = sampled::moments(xs, lower, TINY_WEIGHT_SCALE);
    let points = xs.iter().zip(lower).zip(upper).map(|((&at, &lower), &upper)| Weight { at, lower, upper });
    let mirrored = points.clone().rev().map(|point| Weight { at: -point.at, ..point });
    Some(Interval {
        lower: raise(start, points)?,
        upper: 0.0 - raise(Quotient { sum: -start.sum, ..start }, mirrored)?,
    })
}

/// The centroid of the curve that lies halfway between two others.
pub fn nie_tan_of_curves(xs: &[f64], lower: &[f64], upper: &[f64]) -> Option<f64> {
    let [lower, upper] = [lower, upper].map(|curve| sampled::moments(xs, curve, TINY_WEIGHT_SCALE));
    Quotient { sum: lower.sum + upper.sum, weight: lower.weight + upper.weight }.value()
}

/// The mean or the sum of the middles of some values, given their left ends and their mirrored right ends.
pub fn nie_tan_of_values(lefts: &[Weight], rights: &[Weight], is_sum: bool) -> Option<f64> {
    let (mut total, scale) = (Quotient::default(), if is_sum { 0.5 } else { TINY_WEIGHT_SCALE });
    for (left, right) in lefts.iter().zip(rights) {
        total.add((left.at - right.at) / 2.0, (left.lower + left.upper) * scale);
    }
    if is_sum { Some(total.sum) } else { total.value() }
}

/// Sorts the points, and returns their least weighted mean.
pub fn least_mean(points: &mut [Weight]) -> Option<f64> {
    points.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
    let mut start = Quotient::default();
    points.iter().for_each(|point| start.add(point.at, point.lower * TINY_WEIGHT_SCALE));
    raise(start, points.iter().copied())
}

/// The least weighted sum, to which a point below zero gives all that it can.
pub fn least_sum(points: &mut [Weight]) -> Option<f64> {
    points.iter().map(|point| point.at * if point.at < 0.0 { point.upper } else { point.lower }).reduce(|a, b| a + b)
}

/// The least mean, found by raising weights from the left. They are scaled up so that no product is subnormal.
#[inline(always)]
fn raise(mut total: Quotient, rising: impl Iterator<Item = Weight>) -> Option<f64> {
    for Weight { at, lower, upper } in rising {
        if total.weight > 0.0 && at * total.weight >= total.sum {
            break;
        }
        total.add(at, greater(upper - lower, 0.0) * TINY_WEIGHT_SCALE);
    }
    total.value()
}
