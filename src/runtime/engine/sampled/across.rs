//! Building and measuring the curves of several rows side by side.
//!
//! A row alone has a few short loops whose lengths depend on what fired, and the processor foresees
//! none of them. Here each loop is the same for all rows. A term that did not fire adds zeros, and
//! the sums are made in the order of [`curve`](super::curve), so each result is the same to the last bit.

use multiversion::multiversion;

use super::curve::{HALF_TOLERANCE, LANES, MAXIMUM_TOLERANCE, total};
use super::tables::{Tables, aggregated};
use crate::runtime::engine::aggregate::TermCurve;
use crate::runtime::engine::columns::{specialised, unmasked};
use crate::runtime::engine::output::{Levels, Quotients};
use crate::runtime::model::{Defuzzifier, Inference, SNorm, TNorm, greater};

/// How many rows are worked on together.
const WIDTH: usize = 16;
/// The most samples for which the curves stay in the cache.
pub const MAX_SAMPLES: usize = 1024;
/// What a row alone costs besides its sums, in units of one sum.
const ROW_ALONE: usize = 1000;

/// A number for each of the rows.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Rows([f64; WIDTH]);

impl Rows {
    const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    fn update(&mut self, other: &Self, change: impl Fn(f64, f64) -> f64) {
        for row in 0..WIDTH {
            self.0[row] = change(self.0[row], other.0[row]);
        }
    }
}

impl Tables {
    /// Whether enough terms fire in a block to repay visiting all of them in each row.
    pub fn suits_columns(&self, rows: usize, levels: Levels<'_>) -> bool {
        let (mut all, mut fired) = (0, 0);
        for (&term, strengths) in levels.terms.iter().zip(levels.strengths) {
            let cells = self.terms[term].degrees.len();
            all += cells * rows;
            fired += cells * strengths[..rows].iter().filter(|&&strength| strength > 0.0).count();
        }
        // Dense tables keep a row's sums in registers, which columns cannot.
        let fired = if self.is_dense() { fired * 2 / 3 } else { fired + fired / 2 };
        self.is_even() && self.samples() <= MAX_SAMPLES && all + self.samples() * rows < fired + ROW_ALONE * rows
    }

    /// Defuzzifies each row of a block.
    pub fn defuzzify_columns(
        &self,
        rows: usize,
        (terms, inference): (&[TermCurve], Inference),
        levels: Levels<'_>,
        quotients: &mut Quotients,
    ) {
        let curves = &mut quotients.curves[..self.samples()];
        for first in (0..rows).step_by(WIDTH) {
            clear(curves);
            for (&term, strengths) in levels.terms.iter().zip(levels.strengths) {
                let (table, strengths) = (&self.terms[term], Rows(strengths.as_chunks().0[first / WIDTH]));
                let implication = terms[term].implication.norm();
                add(&mut curves[table.start..], &table.degrees, &strengths, implication, inference.aggregation);
            }
            let [sums, weights] = measure(&self.xs, curves, inference.defuzzifier);
            quotients.sums[first..][..WIDTH].copy_from_slice(&sums.0);
            quotients.weights[first..][..WIDTH].copy_from_slice(&weights.0);
        }
    }
}

#[multiversion(targets = "simd")]
fn clear(curves: &mut [Rows]) {
    curves.iter_mut().for_each(|rows| rows.0 = [0.0; WIDTH]);
}

#[multiversion(targets = "simd")]
fn add(curves: &mut [Rows], degrees: &[f64], strengths: &Rows, implication: TNorm, aggregation: SNorm) {
    let (strengths, cells) = (*strengths, curves.iter_mut().zip(degrees).filter(|(_, degree)| **degree > 0.0));
    specialised!(implication: TNorm => specialised!(aggregation: SNorm => for (sums, &degree) in cells {
        let shaped = |strength: f64| implication.apply(strength, degree);
        sums.update(&strengths, |sum, strength| unmasked(aggregated(aggregation, sum, shaped(strength))));
    }));
}

/// Each row's result, as a sum and a weight.
#[multiversion(targets = "simd")]
fn measure(xs: &[f64], curves: &[Rows], defuzzifier: Defuzzifier) -> [Rows; 2] {
    match defuzzifier {
        Defuzzifier::Centroid => moments(xs, curves, |ys| *ys),
        Defuzzifier::Bisector => bisector(xs, curves),
        _ => maxima(xs, curves, defuzzifier),
    }
}

/// The sums of x times a weight, and of that weight.
#[inline(always)]
fn moments(xs: &[f64], curves: &[Rows], weights: impl Fn(&Rows) -> Rows) -> [Rows; 2] {
    let (mut moments, mut areas) = ([Rows::ZERO; LANES], [Rows::ZERO; LANES]);
    for lane in 0..LANES {
        let (mut moment, mut area) = (Rows::ZERO, Rows::ZERO);
        for (xs, group) in xs.as_chunks::<LANES>().0.iter().zip(curves.as_chunks::<LANES>().0) {
            let weights = weights(&group[lane]);
            area.update(&weights, |area, y| area + y);
            moment.update(&weights, |moment, y| moment + xs[lane] * y);
        }
        (moments[lane], areas[lane]) = (moment, area);
    }
    [totals(&moments), totals(&areas)]
}

#[inline(always)]
fn totals([a, b, c, d, e, f, g, h]: &[Rows; LANES]) -> Rows {
    let mut totals = Rows::ZERO;
    for row in 0..WIDTH {
        totals.0[row] = total(&[a.0[row], b.0[row], c.0[row], d.0[row], e.0[row], f.0[row], g.0[row], h.0[row]]);
    }
    totals
}

#[inline(always)]
fn bisector(xs: &[f64], curves: &[Rows]) -> [Rows; 2] {
    let ([_, areas], groups) = (moments(xs, curves, |ys| *ys), curves.as_chunks::<LANES>().0);
    let (mut running, mut before, mut passed) = (Rows::ZERO, Rows::ZERO, Rows::ZERO);
    // The running sum never falls, so counting the groups that end below half finds the one with the result.
    for group in groups {
        running.update(&totals(group), |sum, more| sum + more);
        for row in 0..WIDTH {
            let is_below = running.0[row] < areas.0[row] * (0.5 - HALF_TOLERANCE);
            before.0[row] = if is_below { running.0[row] } else { before.0[row] };
            passed.0[row] += if is_below { 1.0 } else { 0.0 };
        }
    }
    let (mut sums, mut weights) = (Rows::ZERO, Rows::ZERO);
    for row in 0..WIDTH {
        let (half, group) = (areas.0[row] * (0.5 - HALF_TOLERANCE), (passed.0[row] as usize).min(groups.len() - 1));
        let lane = super::curve::lane_of_half(before.0[row], half, |lane| groups[group][lane].0[row]);
        (sums.0[row], weights.0[row]) = (xs[group * LANES + lane], f64::from(half > 0.0));
    }
    [sums, weights]
}

#[inline(always)]
fn maxima(xs: &[f64], curves: &[Rows], defuzzifier: Defuzzifier) -> [Rows; 2] {
    let (mut least, mut found, mut weights) = (Rows::ZERO, Rows::ZERO, Rows::ZERO);
    for ys in curves {
        least.update(ys, greater);
    }
    weights.update(&least, |_, height| if height > 0.0 { 1.0 } else { 0.0 });
    least.update(&Rows::ZERO, |height, _| height * (1.0 - MAXIMUM_TOLERANCE));
    if defuzzifier == Defuzzifier::MeanOfMaxima {
        let [mut places, counts] = moments(xs, curves, |ys| {
            let mut marks = *ys;
            marks.update(&least, |y, least| if y >= least { 1.0 } else { 0.0 });
            marks
        });
        places.update(&counts, |sum, count| sum / count);
        return [places, weights];
    }
    // The last maximum to be visited stays.
    for step in 0..xs.len() {
        let sample = if defuzzifier == Defuzzifier::SmallestOfMaxima { xs.len() - 1 - step } else { step };
        let (x, ys) = (xs[sample], &curves[sample]);
        for row in 0..WIDTH {
            found.0[row] = if ys.0[row] >= least.0[row] { x } else { found.0[row] };
        }
    }
    [found, weights]
}
