//! The general way: build the aggregated curve at the samples, and measure it.
//!
//! Each term's degrees are worked out once, and kept only over the stretch where they are above
//! zero. The stretches are padded to whole groups of lanes, so that no loop has a ragged end.

use std::iter::repeat;

use multiversion::multiversion;

use super::curve::{self, LANES};
use super::dense::{self, Dense};
use super::{Fitted, Moments};
use crate::runtime::engine::aggregate::{Aggregate, TermCurve};
use crate::runtime::engine::columns::{specialised, unmasked};
use crate::runtime::engine::quotient::Quotient;
use crate::runtime::model::{Defuzzifier, Range, SNorm, Sampling, TNorm};

#[derive(Debug)]
pub struct Tables {
    /// The sample points. The last is repeated as padding, where every degree is zero.
    pub(super) xs: Vec<f64>,
    /// How much each sample counts, with the padding; empty where all count alike.
    widths: Vec<f64>,
    /// The table of each of the output's terms.
    pub(super) terms: Vec<Table>,
    dense: Option<Dense>,
}

/// A curve's degrees from the sample at `start` on. It is zero at all others.
#[derive(Clone, Debug)]
pub(super) struct Table {
    pub start: usize,
    /// The degree at each sample from `start` on.
    pub degrees: Vec<f64>,
}

/// A sample at which a curve is above zero.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub degree: f64,
    /// What the sample would add to the sums if its degree were 1.
    pub moments: Moments,
}

impl Tables {
    /// Tabulates the terms at the `fitted` samples if there are any, and else at the samples of `sampling`.
    pub fn new(
        terms: &[TermCurve],
        range: Range,
        sampling: Sampling,
        fitted: Option<&Fitted>,
        aggregation: SNorm,
    ) -> Self {
        let mut xs: Vec<f64> = fitted.map_or_else(|| sampling.points(range).collect(), |fitted| fitted.xs.clone());
        let mut degrees = vec![0.0; xs.len().next_multiple_of(LANES)];
        let table = |term: &TermCurve| {
            degrees.iter_mut().zip(&xs).for_each(|(degree, &x)| *degree = term.degree(x));
            Table::trimmed(0, &degrees)
        };
        let tables: Vec<Table> = terms.iter().map(table).collect();
        xs.resize(degrees.len(), range.max);
        let padded = |fitted: &Fitted| fitted.widths.iter().copied().chain(repeat(0.0)).take(xs.len()).collect();
        let widths = fitted.map(padded).unwrap_or_default();
        Self { dense: Dense::of(terms, &tables, xs.len(), aggregation), xs, widths, terms: tables }
    }

    /// How many samples there are, with the padding.
    pub fn samples(&self) -> usize {
        self.xs.len()
    }

    pub(super) fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    /// Whether every sample counts alike.
    pub(super) fn is_even(&self) -> bool {
        self.widths.is_empty()
    }

    /// The samples at which a table's curve is above zero.
    pub(super) fn points(&self, table: &Table) -> impl Iterator<Item = Point> {
        (table.start..).zip(&table.degrees).filter(|(_, degree)| **degree > 0.0).map(|(index, &degree)| {
            let width = self.widths.get(index).copied().unwrap_or(1.0);
            Point { degree, moments: Moments { area: width, moment: self.xs[index] * width } }
        })
    }

    /// Multiplies a stretch of a curve by the samples' widths.
    #[inline]
    pub fn weigh(&self, stretch: std::ops::Range<usize>, curve: &mut [f64]) {
        if let Some(widths) = self.widths.get(stretch.clone()) {
            curve[stretch].iter_mut().zip(widths).for_each(|(y, width)| *y *= width);
        }
    }

    /// The sample points, with the padding.
    pub fn xs(&self) -> &[f64] {
        &self.xs
    }

    pub fn defuzzify(&self, aggregate: Aggregate<'_>, defuzzifier: Defuzzifier, curve: &mut [f64]) -> Quotient {
        let stretch = self.aggregate(aggregate, curve);
        match defuzzifier {
            _ if self.is_even() => {}
            Defuzzifier::Centroid | Defuzzifier::Bisector => self.weigh(stretch.clone(), curve),
            Defuzzifier::MeanOfMaxima => {
                // It is the centroid of the samples that are at the top.
                curve::mark_maxima(&mut curve[stretch.clone()]);
                self.weigh(stretch.clone(), curve);
                return curve::defuzzify(&self.xs[stretch.clone()], &curve[stretch], Defuzzifier::Centroid);
            }
            _ => {}
        }
        curve::defuzzify(&self.xs[stretch.clone()], &curve[stretch], defuzzifier)
    }

    /// Writes the curve over the stretch of samples where it may be above zero, and returns that stretch.
    pub fn aggregate(&self, aggregate: Aggregate<'_>, curve: &mut [f64]) -> std::ops::Range<usize> {
        if let Some(dense) = self.dense {
            dense::aggregate(dense, &mut curve[..self.samples()], &self.terms, aggregate.firings);
            return 0..self.samples();
        }
        let tables = aggregate.firings.iter().map(|firing| &self.terms[firing.term]);
        let start = tables.clone().map(|table| table.start).min().unwrap_or(0);
        let end = tables.map(Table::end).max().unwrap_or(0);
        curve[start..end].fill(0.0);
        for firing in aggregate.firings {
            let table = &self.terms[firing.term];
            let implication = aggregate.terms[firing.term].implication.norm();
            add(&mut curve[table.start..], &table.degrees, firing.strength, implication, aggregate.aggregation);
        }
        start..end
    }
}

impl Table {
    fn trimmed(start: usize, degrees: &[f64]) -> Self {
        let first = degrees.iter().position(|&degree| degree > 0.0).unwrap_or(0) / LANES * LANES;
        let end = degrees.iter().rposition(|&degree| degree > 0.0).map_or(0, |last| last + 1);
        Self { start: start + first, degrees: degrees[first..end.next_multiple_of(LANES)].to_vec() }
    }

    fn end(&self) -> usize {
        self.start + self.degrees.len()
    }

    /// The lesser of two curves at each sample, unless that is zero throughout.
    pub fn common(&self, other: &Self) -> Option<Self> {
        let start = self.start.max(other.start);
        let (own, others) = (self.degrees.get(start - self.start..)?, other.degrees.get(start - other.start..)?);
        let least: Vec<f64> = own.iter().zip(others).map(|(a, b)| a.min(*b)).collect();
        Some(Self::trimmed(start, &least)).filter(|table| !table.degrees.is_empty())
    }
}

/// A sample of the curve with one more rule's share in it.
#[inline(always)]
pub(super) fn aggregated(aggregation: SNorm, sum: f64, share: f64) -> f64 {
    // In this form the next share waits for two operations and not three, and anything OR 1 is still exactly 1.
    if aggregation == SNorm::ProbabilisticSum { sum * (1.0 - share) + share } else { aggregation.apply(sum, share) }
}

#[multiversion(targets = "simd")]
fn add(curve: &mut [f64], degrees: &[f64], strength: f64, implication: TNorm, aggregation: SNorm) {
    let (curve, degrees) = (curve.as_chunks_mut::<LANES>().0, degrees.as_chunks::<LANES>().0);
    let pairs = curve.as_flattened_mut().iter_mut().zip(degrees.as_flattened());
    specialised!(implication: TNorm => specialised!(aggregation: SNorm => for (sum, &degree) in pairs {
        let added = aggregated(aggregation, *sum, implication.apply(strength, degree));
        *sum = unmasked(if degree > 0.0 { added } else { *sum });
    }));
}
