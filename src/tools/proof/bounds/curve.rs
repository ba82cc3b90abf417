//! Bounds on an output's aggregated curve, at the very samples that the engine takes.
//!
//! The continuous curve has no samples. Its range is cut into narrow cells instead, over each of which the sets are bounded.

use std::ops::Range as Stretch;

use super::arithmetic::{self, Arithmetic};
use super::defuzzify::{self, Point};
use super::ratio::Pivot;
use super::rules::{Band, Firing};
use super::shapes;
use crate::runtime::engine::Engine;
use crate::runtime::engine::inspect::TermCurve;
use crate::runtime::model::{Bound, Grid, Interval, Range, SNorm, System, TNorm, lesser, number};

/// How many cells the continuous curve's range is cut into, and the fewest between two of its knots.
const CELLS: f64 = 1024.0;
const MIN_CELLS: f64 = 4.0;
/// An output with more terms times samples than this is not worth bounding.
const MAX_TABLE: usize = 2_000_000;

pub struct Samples {
    /// Where each sample lies, in rising order. It is a point, or a cell of the continuous curve.
    pub places: Vec<Interval>,
    /// How much each sample counts.
    pub widths: Vec<f64>,
    pub is_continuous: bool,
    tables: Band<Vec<Table>>,
    aggregation: SNorm,
}

/// A term's degrees from the sample at `start` on. It is zero at all others.
struct Table {
    start: usize,
    degrees: Vec<Interval>,
    implication: TNorm,
}

impl Samples {
    /// The samples of the output at `index`, unless they are too many. The lower terms are empty unless it is reduced.
    pub fn new(system: &System, engine: &Engine, index: usize, terms: &Band<Vec<TermCurve>>) -> Option<Self> {
        let (range, inference) = (system.outputs[index].range, system.inference(&system.outputs[index]));
        let is_continuous = inference.sampling.grid == Grid::Exact && !engine.reduces(index);
        let (places, widths): (Vec<Interval>, Vec<f64>) = match engine.fitted_samples(index) {
            _ if is_continuous => cells(&terms.upper, range).unzip(),
            Some(fitted) => fitted.xs.iter().map(|&x| Interval::exactly(x)).zip(fitted.widths.iter().copied()).unzip(),
            None => inference.sampling.or_automatic().points(range).map(|x| (Interval::exactly(x), 1.0)).unzip(),
        };
        if places.len() * terms.upper.len() > MAX_TABLE {
            return None;
        }
        let tables = |terms: &[TermCurve]| terms.iter().map(|term| Table::new(term, &places)).collect();
        let tables = Band { lower: tables(&terms.lower), upper: tables(&terms.upper) };
        Some(Self { places, widths, is_continuous, tables, aggregation: inference.aggregation })
    }

    /// The samples at which any of the firings may be above zero.
    pub fn stretch<D>(&self, firings: &[Firing<D>]) -> Stretch<usize> {
        let tables = firings.iter().map(|firing| &self.tables.upper[firing.term]).filter(|it| !it.degrees.is_empty());
        let each = tables.map(|table| table.start..table.start + table.degrees.len());
        each.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    }

    /// The aggregated curve over [`Self::stretch`]. `work` counts the samples.
    pub fn aggregate<A: Arithmetic>(
        &self,
        arithmetic: &A,
        firings: &[Firing<A::Degree>],
        bound: Bound,
        work: &mut usize,
    ) -> Vec<A::Degree> {
        let stretch = self.stretch(firings);
        let mut curve = vec![arithmetic.constant(Interval::ZERO); stretch.len()];
        for firing in firings {
            let (table, strength) = (&self.tables.at(bound)[firing.term], *firing.strength.at(bound));
            // A lower curve lies under its upper one, so only an empty table starts outside the stretch.
            let part = curve.get_mut(table.start.saturating_sub(stretch.start)..).unwrap_or_default();
            for (height, &degree) in part.iter_mut().zip(&table.degrees) {
                let share = arithmetic.and(table.implication, strength, arithmetic.constant(degree));
                *height = arithmetic.or(self.aggregation, *height, share);
            }
            *work += table.degrees.len();
        }
        *work += 3 * curve.len();
        curve
    }

    /// The centroid, as the mean of what each firing adds to the curve.
    ///
    /// What a firing adds keeps its shape however weak it is, so this stays narrow where rules fade out one by one. Under a
    /// sum of scaled sets it is as narrow as a weighted average.
    pub fn centroid_by_firings(&self, firings: &[Firing<Interval>], work: &mut usize) -> Option<Interval> {
        let mut order =
            Vec::from_iter(firings.iter().map(|firing| (&self.tables.upper[firing.term], firing.strength.upper)));
        order.sort_by(|a, b| b.1.upper.total_cmp(&a.1.upper));
        let (mut curve, mut added, mut parts) = (vec![Interval::ZERO; self.places.len()], Vec::new(), Vec::new());
        for (table, strength) in order {
            let (pivot, mut has_area) = (Pivot { bounds: strength, condition: None }, false);
            added.clear();
            for (index, &degree) in (table.start..).zip(&table.degrees) {
                let share = pivot.and(table.implication, pivot.itself(), pivot.constant(degree));
                let weight =
                    share.ratio * kept_share(self.aggregation, curve[index], share.bounds)? * self.widths[index];
                added.push(Point { at: self.places[index], weight });
                curve[index] = arithmetic::or(self.aggregation, curve[index], share.bounds);
                has_area |= share.ratio.lower > 0.0;
            }
            // A continuous curve with no area is measured by its spikes, which no cell holds.
            if self.is_continuous && !has_area {
                return None;
            }
            *work += 12 * added.len();
            let weight = defuzzify::total_weight(&added) * strength;
            parts.extend(defuzzify::mean(added.iter().copied()).map(|at| Point { at, weight }));
        }
        // A weight that has underflowed would drop its part.
        parts.iter_mut().for_each(|part| part.weight.upper = part.weight.upper.max(f64::MIN_POSITIVE));
        defuzzify::mean(parts.into_iter())
    }
}

/// The share of `added` by which the aggregation raises a height. There is none where that can be any size.
fn kept_share(aggregation: SNorm, height: Interval, added: Interval) -> Option<Interval> {
    let (one, most) = (Interval::ONE, height.upper + added.upper);
    let rest = one - height;
    let over_the_top = || Interval::new(1.0 - height.upper / added.lower, 1.0 - height.lower / added.upper);
    let share = match aggregation {
        _ if added.upper == 0.0 || (height.upper == 0.0 && most <= 1.0) => one,
        SNorm::Sum => one,
        SNorm::BoundedSum if most <= 1.0 => one,
        SNorm::BoundedSum => {
            Interval::new(rest.lower / added.upper, if added.lower > 0.0 { rest.upper / added.lower } else { 1.0 })
        }
        SNorm::ProbabilisticSum => rest,
        SNorm::EinsteinSum => rest * (one + height) / (one + height * added),
        SNorm::HamacherSum => rest * rest / (rest + height * (one - added)),
        SNorm::Maximum if height.upper == 0.0 => one,
        SNorm::Maximum => over_the_top(),
        SNorm::NilpotentMaximum if most < 1.0 => over_the_top(),
        SNorm::NilpotentMaximum | SNorm::DrasticSum => return None,
    };
    Some(share.map(|end| end.clamp(0.0, 1.0)))
}

impl Table {
    fn new(term: &TermCurve, places: &[Interval]) -> Self {
        let degree = |&place: &Interval| {
            let own = shapes::degrees(&term.function, place);
            let cut = term.ceiling.as_ref().map_or(own, |ceiling| own.join(shapes::degrees(ceiling, place), lesser));
            cut.hedged(&term.hedges)
        };
        let mut degrees = Vec::from_iter(places.iter().map(degree));
        degrees.truncate(degrees.iter().rposition(|degree| degree.upper > 0.0).map_or(0, |last| last + 1));
        let start = degrees.iter().position(|degree| degree.upper > 0.0).unwrap_or(0);
        Self { start, degrees: degrees.split_off(start), implication: term.implication.norm() }
    }
}

/// Cells that cover a range, each with its width. They leave out their ends, which have no area and may be jumps.
fn cells(terms: &[TermCurve], range: Range) -> impl Iterator<Item = (Interval, f64)> {
    let knots = number::distinct(terms.iter().flat_map(|term| term.function.knots(range)));
    let pieces = Vec::from_iter(knots.windows(2).map(|pair| Range::new(pair[0], pair[1])));
    let cut = move |piece: Range| {
        let count = (CELLS * piece.span() / range.span()).ceil().max(MIN_CELLS);
        (0..count as u32).map(move |cell| [cell, cell + 1].map(|end| piece.at(f64::from(end) / count)))
    };
    let cell = move |[from, to]: [f64; 2]| (Interval::new(from.next_up(), to.next_down()), (to - from) / range.span());
    pieces.into_iter().flat_map(cut).map(cell).filter(|(cell, _)| cell.lower <= cell.upper)
}
