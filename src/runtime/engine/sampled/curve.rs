//! Measures a sampled curve.
//!
//! One running sum makes each addition wait for the last. These keep a fixed number of sums side by
//! side, whatever the width of the processor's vectors, so that all processors round alike.

use multiversion::multiversion;

use super::Moments;
use crate::runtime::engine::quotient::Quotient;
use crate::runtime::model::{Defuzzifier, greater};

pub const LANES: usize = 8;
/// Samples within this fraction of the height count as maxima.
pub const MAXIMUM_TOLERANCE: f64 = 1e-9;
/// A running sum within this fraction of a half has reached it, so that rounding cannot carry the
/// bisector across the gap between two equal humps.
pub const HALF_TOLERANCE: f64 = 1e-12;

type Lanes = [f64; LANES];

/// Defuzzifies a curve. Both slices hold whole groups of lanes.
#[inline]
pub fn defuzzify(xs: &[f64], curve: &[f64], defuzzifier: Defuzzifier) -> Quotient {
    let (xs, curve) = (xs.as_chunks().0, curve.as_chunks().0);
    if matches!(defuzzifier, Defuzzifier::Centroid | Defuzzifier::Bisector) {
        let mut sums = [[0.0; LANES]; 2];
        add_moments(&mut sums, xs, curve);
        let moments = Moments { area: total(&sums[0]), moment: total(&sums[1]) };
        return if defuzzifier == Defuzzifier::Centroid {
            moments.centroid()
        } else {
            bisector(xs, curve, moments.area).into()
        };
    }
    maxima(xs, curve, defuzzifier).into()
}

/// The sums of y and of x times y, with each y times `scale`. Both slices hold whole groups of lanes.
#[multiversion(targets = "simd")]
pub fn moments(xs: &[f64], curve: &[f64], scale: f64) -> Quotient {
    let (mut areas, mut moments) = ([0.0; LANES], [0.0; LANES]);
    for (xs, ys) in xs.as_chunks::<LANES>().0.iter().zip(curve.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            areas[lane] += ys[lane] * scale;
            moments[lane] += xs[lane] * (ys[lane] * scale);
        }
    }
    Quotient { sum: total(&moments), weight: total(&areas) }
}

/// Sets the samples that count as maxima to 1, and the others to 0.
pub fn mark_maxima(curve: &mut [f64]) {
    let least = curve.iter().copied().fold(0.0, greater) * (1.0 - MAXIMUM_TOLERANCE);
    curve.iter_mut().for_each(|y| *y = f64::from(*y >= least && *y > 0.0));
}

#[inline]
fn maxima(xs: &[Lanes], curve: &[Lanes], defuzzifier: Defuzzifier) -> Option<f64> {
    let mut heights = [0.0; LANES];
    raise(&mut heights, curve);
    let height = heights.into_iter().reduce(greater).filter(|&height| height > 0.0)?;
    let least = height * (1.0 - MAXIMUM_TOLERANCE);
    let holds_one = |(_, ys): &(&Lanes, &Lanes)| ys.iter().fold(false, |found, &y| found | (y >= least));
    let groups = xs.iter().zip(curve).filter(holds_one);
    let mut maxima = groups.flat_map(|(xs, ys)| xs.iter().zip(ys)).filter(|(_, y)| **y >= least).map(|(x, _)| *x);
    match defuzzifier {
        Defuzzifier::SmallestOfMaxima => maxima.next(),
        Defuzzifier::LargestOfMaxima => maxima.next_back(),
        _ => {
            let mut sums = [[0.0; LANES]; 2];
            add_maxima(&mut sums, xs, curve, least);
            Some(total(&sums[1]) / total(&sums[0]))
        }
    }
}

fn bisector(xs: &[Lanes], curve: &[Lanes], area: f64) -> Option<f64> {
    let half = Some(area * (0.5 - HALF_TOLERANCE)).filter(|&half| half > 0.0)?;
    let mut running = 0.0;
    xs.iter().zip(curve).find_map(|(xs, ys)| {
        let before = running;
        running += total(ys);
        (running >= half).then(|| xs[lane_of_half(before, half, |lane| ys[lane])])
    })
}

/// The lane in which a running sum reaches `half`, in a group whose total takes it that far.
#[inline(always)]
pub(super) fn lane_of_half(mut running: f64, half: f64, height: impl Fn(usize) -> f64) -> usize {
    let is_below = |&lane: &usize| {
        running += height(lane);
        running < half
    };
    (0..LANES - 1).filter(is_below).count()
}

#[inline(always)]
pub(super) fn total([a, b, c, d, e, f, g, h]: &Lanes) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[multiversion(targets = "simd")]
fn add_moments(sums: &mut [Lanes; 2], xs: &[Lanes], curve: &[Lanes]) {
    let [areas, moments] = sums;
    for (xs, ys) in xs.iter().zip(curve) {
        for lane in 0..LANES {
            areas[lane] += ys[lane];
            moments[lane] += xs[lane] * ys[lane];
        }
    }
}

#[multiversion(targets = "simd")]
fn raise(heights: &mut Lanes, curve: &[Lanes]) {
    for ys in curve {
        for lane in 0..LANES {
            heights[lane] = greater(heights[lane], ys[lane]);
        }
    }
}

#[multiversion(targets = "simd")]
fn add_maxima(sums: &mut [Lanes; 2], xs: &[Lanes], curve: &[Lanes], least: f64) {
    let [counts, places] = sums;
    for (xs, ys) in xs.iter().zip(curve) {
        for lane in 0..LANES {
            let count = if ys[lane] >= least { 1.0 } else { 0.0 };
            counts[lane] += count;
            places[lane] += xs[lane] * count;
        }
    }
}
