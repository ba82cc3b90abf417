//! The results that a defuzzifier can give, when its points and their weights are only known within bounds.

use super::rules::Band;
use crate::runtime::engine::inspect::{MAXIMUM_TOLERANCE, Weight, least_mean};
use crate::runtime::model::{Defuzzifier, Interval, Reduction, greater, lesser};

/// Two sums or heights are told apart only if they differ by this share, which is far more than rounding.
const MARGIN: f64 = 1e-11;

/// A sample of the aggregated curve, or a value that a rule concludes.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: Interval,
    pub weight: Interval,
}

pub fn total_weight(points: &[Point]) -> Interval {
    points.iter().map(|point| point.weight).sum()
}

/// The places of the points that may have weight, if any may.
pub fn support(points: impl IntoIterator<Item = Point>) -> Option<Interval> {
    points.into_iter().filter(|point| point.weight.upper > 0.0).map(|point| point.at).reduce(Interval::hull)
}

/// The weighted mean, by the Karnik-Mendel reduction. There is none if no point may have weight.
pub fn mean(points: impl DoubleEndedIterator<Item = Point> + Clone) -> Option<Interval> {
    let support = support(points.clone())?;
    let weight = |at: f64, point: Point| Weight { at, lower: point.weight.lower, upper: point.weight.upper };
    let mut weights = Vec::from_iter(points.clone().map(|point| weight(point.at.lower, point)));
    let lower = least_mean(&mut weights)?;
    weights.clear();
    weights.extend(points.rev().map(|point| weight(-point.at.upper, point)));
    let found = Interval::new(lower, -least_mean(&mut weights)?);
    Some(if found.is_finite() { found.map(|end| support.clamp(end)) } else { support })
}

pub fn sum(points: impl Iterator<Item = Point>) -> Interval {
    points.map(|point| point.at * point.weight).sum()
}

/// The first of some rising points at which half of their weight is reached.
pub fn bisector(points: &[Point]) -> Option<Interval> {
    /// The first point that, with those before it, surely outweighs the rest.
    fn surely_past(points: impl DoubleEndedIterator<Item = Point> + Clone) -> Option<Interval> {
        let mut after = vec![0.0];
        points.clone().rev().for_each(|point| after.push(after[after.len() - 1] + point.weight.upper));
        let mut before = 0.0;
        let outweighs = |&(point, &after): &(Point, &f64)| {
            before += point.weight.lower;
            after == 0.0 || before > after * (1.0 + MARGIN)
        };
        points.zip(after.iter().rev().skip(1)).find(outweighs).map(|(point, _)| point.at)
    }
    let weighty = points.iter().copied().filter(|point| point.weight.upper > 0.0);
    Some(surely_past(weighty.clone().rev())?.hull(surely_past(weighty)?))
}

/// The result of one of the methods of maxima. The points' weights are their heights, and `widths` are what they count by.
pub fn maxima(points: &[Point], widths: &[f64], method: Defuzzifier) -> Option<Interval> {
    let top = points.iter().fold(Interval::ZERO, |top, point| top.join(point.weight, greater));
    let least = top * (1.0 - MAXIMUM_TOLERANCE);
    let marked = points.iter().zip(widths).map(|(&Point { at, weight }, &width)| {
        let must_be_top = weight.lower > 0.0 && weight.lower >= least.upper * (1.0 + MARGIN);
        let may_be_top = weight.upper > 0.0 && weight.upper >= least.lower * (1.0 - MARGIN);
        Point { at, weight: Interval::new(f64::from(must_be_top), f64::from(may_be_top)) * width }
    });
    let possible = support(marked.clone())?;
    let sure = support(marked.clone().filter(|point| point.weight.lower > 0.0));
    match (method, sure) {
        (_, None) => Some(possible),
        (Defuzzifier::SmallestOfMaxima, Some(sure)) => Some(Interval::new(possible.lower, sure.lower)),
        (Defuzzifier::LargestOfMaxima, Some(sure)) => Some(Interval::new(sure.upper, possible.upper)),
        _ => mean(marked),
    }
}

/// The result of a type-2 output. The lower points have the left ends of the values, and the upper have the right ends.
pub fn reduced(points: Band<&[Point]>, reduction: Reduction, is_sum: bool) -> Option<Interval> {
    support(points.upper.iter().copied())?;
    let pairs = points.lower.iter().zip(points.upper);
    let middle = |a: Interval, b: Interval| (a + b) * 0.5;
    if reduction == Reduction::NieTan {
        let middles = pairs.map(|(a, b)| Point { at: middle(a.at, b.at), weight: a.weight + b.weight });
        return if is_sum { Some(sum(middles) * 0.5) } else { mean(middles) };
    }
    let weights = |(a, b): (&Point, &Point)| Band { lower: a.weight, upper: b.weight };
    let lefts = Vec::from_iter(pairs.clone().map(|pair| (pair.0.at, weights(pair))));
    let rights = Vec::from_iter(pairs.rev().map(|pair| (-pair.1.at, weights(pair))));
    let left_end = if is_sum { least_sum } else { least_reduced };
    Some(middle(left_end(&lefts)?, -left_end(&rights)?))
}

fn least_sum(points: &[(Interval, Band<Interval>)]) -> Option<Interval> {
    Some(points.iter().map(|&(at, weight)| (at * weight.lower).join(at * weight.upper, lesser)).sum())
}

/// The bounds of the least mean that a band of weights allows. That is no more than the mean with any one switch point.
fn least_reduced(points: &[(Interval, Band<Interval>)]) -> Option<Interval> {
    let with = |weight: fn(Band<Interval>) -> Interval| {
        points.iter().map(move |&(at, band)| Point { at, weight: weight(band) })
    };
    let widest = with(|band| Interval::new(band.lower.lower, band.upper.upper));
    let whole = mean(widest)?;
    let likely = mean(with(|band| Interval::between(band.lower.middle(), band.upper.middle())));
    let switch = likely.unwrap_or(whole).lower;
    let switched =
        points.iter().map(|&(at, band)| Point { at, weight: if at.lower <= switch { band.upper } else { band.lower } });
    let has_weight = switched.clone().any(|point| point.weight.lower > 0.0);
    let most = mean(switched).filter(|_| has_weight).unwrap_or(whole).upper;
    Some(Interval::between(whole.lower, lesser(most, whole.upper)))
}
