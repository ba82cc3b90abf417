//! The centroid on sample points. In the commonest cases its sums have a closed form, and no sample is visited.

use std::collections::BTreeMap;

use super::Builder;
use super::hills::{self, Hill};
use super::output::{Output, Target};
use super::samples::Samples;
use super::weighted::TINY_WEIGHTS;
use crate::runtime::engine::inspect::TINY_WEIGHT_SCALE;
use crate::runtime::model::{Implication, SNorm, TNorm, lesser};
use crate::tools::codegen::program::{Local, Precision, Real, is_positive};

/// A curve that takes more hills than this, such as a long point list, is shorter as a loop over the samples.
const MOST_HILLS: usize = 6;

/// What some terms have in common, to be clipped at the least of their strengths.
struct Overlap {
    /// The terms after the first.
    others: Vec<usize>,
    hills: Vec<Hill>,
}

pub fn write(builder: &mut Builder, output: &Output<'_>, target: Target) {
    let area = builder.declare(&format!("{}_area", output.stem()), 0.0);
    if let Some(overlaps) = overlaps(output) {
        return sum_hills(builder, output, &overlaps, area, target);
    }
    let moment = builder.declare(&format!("{}_moment", output.stem()), 0.0);
    let scale = (builder.precision == Precision::Double).then(|| {
        builder.comment(TINY_WEIGHTS);
        builder.declare(&format!("{}_scale", output.stem()), TINY_WEIGHT_SCALE)
    });
    let scaled = |weight: Real| scale.map_or(weight.clone(), |scale| weight * scale);
    if output.inference.aggregation == SNorm::Sum && all_are(output, Implication::Scale) {
        let wholes: Vec<[f64; 2]> = (0..output.terms.len()).map(|term| area_and_moment(output, term)).collect();
        (0..wholes.len()).for_each(|term| builder.comment(&output.description(term)));
        output.each_firing(builder, |builder, term, strength| {
            builder.increase(area, scaled(strength.clone()) * wholes[term][0]);
            builder.increase(moment, scaled(strength) * wholes[term][1]);
        });
    } else {
        Samples::new(builder, output).each_weighted(builder, |builder, x, y| {
            builder.increase(area, scaled(y.into()));
            builder.increase(moment, x * scaled(y.into()));
        });
    }
    target.when_fired(builder, is_positive(area), |builder| builder.set(target.result, moment / area));
}

fn all_are(output: &Output<'_>, implication: Implication) -> bool {
    output.terms.iter().all(|term| term.implication == implication)
}

/// The sums over a whole term, which a strength scales.
fn area_and_moment(output: &Output<'_>, term: usize) -> [f64; 2] {
    let samples = output.points().into_iter().zip(output.degrees(term)).enumerate();
    samples.fold([0.0; 2], |[area, moment], (at, (x, degree))| {
        let weight = degree * output.fitted.map_or(1.0, |fitted| fitted.widths[at]);
        [area + weight, moment + x * weight]
    })
}

/// By its first term, each curve that adds to the aggregate or is taken from it, if all can be summed in closed form.
///
/// Under a sum those are the terms. Under the maximum, max(a, b) = a + b − min(a, b) brings in their overlaps.
fn overlaps(output: &Output<'_>) -> Option<BTreeMap<usize, Vec<Overlap>>> {
    let terms = 0..output.terms.len();
    if output.fitted.is_some() || !all_are(output, Implication::Clip) || !terms.clone().all(|it| output.is_straight(it))
    {
        return None;
    }
    let groups: Vec<Vec<usize>> = match output.inference.aggregation {
        SNorm::Sum => terms.map(|term| vec![term]).collect(),
        _ => output.overlaps.as_ref()?.iter().map(|group| group.to_vec()).collect(),
    };
    let mut overlaps = BTreeMap::<usize, Vec<Overlap>>::new();
    for group in groups {
        let least = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| lesser(a, b)).collect();
        let common = group.iter().map(|&term| output.degrees(term)).reduce(least)?;
        let hills = hills::cover(&common, MOST_HILLS)?;
        overlaps.entry(group[0]).or_default().push(Overlap { others: group[1..].to_vec(), hills });
    }
    Some(overlaps)
}

/// Sums the hills twice, for the area and for the moment, which is counted in samples.
fn sum_hills(
    builder: &mut Builder,
    output: &Output<'_>,
    overlaps: &BTreeMap<usize, Vec<Overlap>>,
    area: Local,
    target: Target,
) {
    let points = output.points();
    let (start, step) = (points[0], (points[points.len() - 1] - points[0]) / (points.len() - 1) as f64);
    // Only merged terms overlap, and each of those has one strength.
    let levels: BTreeMap<usize, &Real> = output.firings.iter().map(|(term, strength)| (*term, strength)).collect();
    overlaps.keys().for_each(|&term| builder.comment(&output.description(term)));
    builder.repeat("order", 2, |builder, order| {
        let moment = builder.declare("moment", 0.0);
        output.each_firing(builder, |builder, term, strength| {
            for Overlap { others, hills } in &overlaps[&term] {
                let least = |least, other| builder.apply(TNorm::Minimum, least, levels[other].clone());
                let strength = others.iter().fold(strength.clone(), least);
                for &Hill { first, last, top, left, right } in hills {
                    let numbers = [first as f64, last as f64, top, left.lead, left.width, right.lead, right.width];
                    let given = [Real::Of(order.clone().into()), strength.clone()];
                    let part = builder.call("clipped", given.into_iter().chain(numbers.map(Real::Number)));
                    builder.increase(moment, if others.len() % 2 == 0 { part } else { -part });
                }
            }
        });
        let from_start = moment / area * step;
        let centroid = if start == 0.0 { from_start } else { Real::Number(start) + from_start };
        target.when_fired(builder, is_positive(area), |builder| builder.set(target.result, centroid));
        builder.set(area, Real::from(moment));
    });
}
