//! How fast an output changes as one input rises.

use super::{Context, Method, Outcome, Output};
use crate::runtime::model::{Defuzzifier, Interval};
use crate::tools::proof::bounds::rules::{Band, Firing};
use crate::tools::proof::bounds::slope::{JITTER, Sloped, Slopes};

/// Under this total weight, the rounding of degrees can outweigh their slopes.
const FAINT_FOR_SLOPES: f64 = 1e-6;

impl Output {
    /// How fast the result changes, given its `outcome` over the box and the slopes of the variables.
    pub fn slope(
        &self,
        firings: &[Firing<Sloped>],
        outcome: Outcome,
        slopes: &[Interval],
        context: &mut Context<'_>,
    ) -> Interval {
        let of_values = |firing: &Firing<Sloped>| match &self.method {
            Method::Values(values) => values[firing.term].as_ref().map(|band| {
                let each = Band { lower: &band.lower, upper: &band.upper };
                each.map(|value| value.slope(firing.strength.upper.slope, context.variables, slopes))
            }),
            _ => Some(Band::default()),
        };
        let of_values = Vec::from_iter(firings.iter().filter_map(of_values));
        let of_strengths = firings.iter().map(|firing| firing.strength.map(|strength| strength.slope));
        let is_level = |band: Band<Interval>| band.lower == Interval::ZERO && band.upper == Interval::ZERO;
        let result = match outcome.values() {
            None => return Interval::ANY,
            Some(_) if of_strengths.chain(of_values.clone()).all(is_level) => return Interval::ZERO,
            Some(result) if result.is_point() => return JITTER,
            Some(result) => result,
        };
        use Defuzzifier::*;
        let is_smooth = matches!(self.inference.defuzzifier, Centroid | WeightedAverage | WeightedSum | SetAverage);
        let is_clamped = self.is_clamped && (result.lower <= self.range.min || result.upper >= self.range.max);
        if !is_smooth || outcome.fallback.is_some() || self.reduction.is_some() {
            return Interval::ANY;
        }
        let [Some(points), Some(changes)] = [|it: Sloped| it.bounds, |it: Sloped| it.slope]
            .map(|part: fn(Sloped) -> Interval| self.points(&Slopes, firings, part, context).map(|it| it.upper))
        else {
            return Interval::ANY;
        };
        let widths = match &self.method {
            Method::Curve(samples) => samples.widths[samples.stretch(firings)].to_vec(),
            _ => vec![1.0; points.len()],
        };
        let moving: Interval = points.iter().zip(&of_values).map(|(point, slope)| point.weight * slope.upper).sum();
        let pull = |centre: f64| -> Interval {
            let each = changes.iter().zip(&widths);
            each.map(|(change, &width)| (change.at - Interval::exactly(centre)) * change.weight * width).sum()
        };
        let total: Interval = points.iter().zip(&widths).map(|(point, &width)| point.weight * width).sum();
        let slope = match self.inference.defuzzifier {
            WeightedSum => pull(0.0) + moving,
            _ if total.lower < FAINT_FOR_SLOPES => Interval::ANY,
            // Where the result is not clamped it is the mean, about which the changing weights pull.
            _ => (pull(result.lower).hull(pull(result.upper)) + moving) / total,
        };
        (if is_clamped { slope.including(0.0) } else { slope }) + JITTER
    }
}
