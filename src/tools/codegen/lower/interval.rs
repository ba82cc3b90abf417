//! Type reduction, by the engine's method: raise the weights from one end while that moves the mean.
//!
//! To need no arrays, a curve is worked out again on each pass, and a weighted output's
//! values are visited in order by looking for the next one each time.

use super::output::{Output, Target, TermValue};
use super::samples::Samples;
use super::weighted::TINY_WEIGHTS;
use super::{Builder, sets};
use crate::runtime::engine::inspect::TINY_WEIGHT_SCALE;
use crate::runtime::model::{Bound, Comparison, Reduction, SNorm, TNorm};
use crate::tools::codegen::program::{Index, Local, Precision, Real, Statement, Test, compare, is_positive};

/// A weighted sum and its total weight.
#[derive(Clone, Copy)]
struct Mean {
    sum: Local,
    weight: Local,
}

/// A term of a weighted output.
struct Point {
    /// The term's value, mirrored for the right end.
    at: Local,
    lower: Real,
    upper: Real,
}

impl Mean {
    fn new(builder: &mut Builder, stem: &str, [sum, weight]: [Real; 2]) -> Self {
        Self {
            sum: builder.declare(&format!("{stem}_sum"), sum),
            weight: builder.declare(&format!("{stem}_weight"), weight),
        }
    }

    fn add(self, builder: &mut Builder, at: Real, weight: Real) {
        let weight = if builder.precision == Precision::Double { weight * TINY_WEIGHT_SCALE } else { weight };
        let weight = builder.declare("added", weight);
        builder.increase(self.sum, at * weight);
        builder.increase(self.weight, weight);
    }

    /// Leaves the loop unless a point at `at` would lower the mean.
    fn stop_at(self, builder: &mut Builder, at: Real) {
        let is_past =
            Test::All(vec![is_positive(self.weight), compare(at * self.weight, Comparison::AtLeast, self.sum)]);
        builder.when(is_past, |builder| builder.push(Statement::Break));
    }
}

/// Writes the type reduction of an output's `lower` and `upper` ends. `values` are the inputs and the earlier outputs.
pub fn write(builder: &mut Builder, lower: &Output<'_>, upper: &Output<'_>, target: Target, values: &[Local]) {
    if builder.precision == Precision::Double && !upper.inference.defuzzifier.is_sum() {
        builder.comment(TINY_WEIGHTS);
    }
    if upper.reduction == Reduction::NieTan {
        return nie_tan(builder, lower, upper, target, values);
    }
    let [left, right] = match upper.inference.defuzzifier.uses_curve() {
        true => of_curves(builder, lower, upper),
        false => of_values(builder, lower, upper, values),
    };
    let middle = (left.sum / left.weight - right.sum / right.weight) / 2.0;
    let has_weight = Test::All(vec![is_positive(left.weight), is_positive(right.weight)]);
    target.when_fired(builder, has_weight, |builder| builder.set(target.result, middle));
}

/// Weighs by the lower and the upper end together, which is the same as by their middle.
fn nie_tan(builder: &mut Builder, lower: &Output<'_>, upper: &Output<'_>, target: Target, values: &[Local]) {
    builder.comment("Nie-Tan reduction: each weight is the middle of its interval");
    let (mean, is_sum) =
        (Mean::new(builder, &upper.stem(), [0.0.into(), 0.0.into()]), upper.inference.defuzzifier.is_sum());
    for output in [lower, upper].into_iter().filter(|_| upper.inference.defuzzifier.uses_curve()) {
        Samples::new(builder, output).each_weighted(builder, |builder, x, y| mean.add(builder, x, y.into()));
    }
    for ([a, b], least, most) in weighted_terms(builder, lower, upper, values) {
        let (at, weight) = (if a == b { a } else { (a + b) / 2.0 }, least + most.clone());
        builder.when(is_positive(most), |builder| match is_sum {
            true => {
                builder.increase(mean.sum, at * weight);
                builder.set(mean.weight, 2.0);
            }
            false => mean.add(builder, at, weight),
        });
    }
    target.when_fired(builder, is_positive(mean.weight), |builder| builder.set(target.result, mean.sum / mean.weight));
}

/// For each term of a weighted output, both ends of its value and then those of its strength.
fn weighted_terms(
    builder: &mut Builder,
    lower: &Output<'_>,
    upper: &Output<'_>,
    values: &[Local],
) -> Vec<([Real; 2], Real, Real)> {
    let mut terms = Vec::new();
    for ((term, least), (_, most)) in lower.firings.iter().zip(&upper.firings) {
        if let [Some(TermValue::Formula(a)), Some(TermValue::Formula(b))] =
            [lower, upper].map(|it| it.values.get(*term))
        {
            terms.push(([a, b].map(|formula| sets::formula(builder, formula, values)), least.clone(), most.clone()));
        }
    }
    terms
}

fn comment(builder: &mut Builder, end: Bound) -> &'static str {
    builder.comment(match end {
        Bound::Lower => "The left end of the result's interval",
        Bound::Upper => "The right end, as the left end of the mirror image",
    });
    if end == Bound::Lower { "left" } else { "right" }
}

fn of_curves(builder: &mut Builder, lower: &Output<'_>, upper: &Output<'_>) -> [Mean; 2] {
    let (below, above, stem) = (Samples::new(builder, lower), Samples::new(builder, upper), upper.stem());
    let start = Mean::new(builder, &format!("{stem}_lower"), [0.0.into(), 0.0.into()]);
    below.each_weighted(builder, |builder, x, y| start.add(builder, x, y.into()));
    [Bound::Lower, Bound::Upper].map(|end| {
        let mirrored = |value: Real| if end == Bound::Upper { -value } else { value };
        let (name, count) = (comment(builder, end), above.count);
        let mean = Mean::new(builder, &format!("{stem}_{name}"), [mirrored(start.sum.into()), start.weight.into()]);
        builder.repeat("i", count, |builder, step| {
            let index = match end {
                Bound::Lower => step,
                Bound::Upper => {
                    Index::Local(builder.declare("back", Index::Difference([Index::Number(count - 1), step].into())))
                }
            };
            let at = above.point(builder, &index);
            let x = builder.declare("at", mirrored(at.clone()));
            mean.stop_at(builder, x.into());
            let [least, most] = [&below, &above].map(|samples| samples.weight(builder, &index, &at));
            let room = builder.apply(SNorm::Maximum, most - least, 0.0);
            mean.add(builder, x.into(), room);
        });
        mean
    })
}

fn of_values(builder: &mut Builder, lower: &Output<'_>, upper: &Output<'_>, values: &[Local]) -> [Mean; 2] {
    let terms = weighted_terms(builder, lower, upper, values);
    [Bound::Lower, Bound::Upper].map(|end| {
        let stem = format!("{}_{}", upper.stem(), comment(builder, end));
        let point = |([a, b], least, most): &([Real; 2], Real, Real)| {
            let [a, b] = [a, b].map(|value| if end == Bound::Upper { -value.clone() } else { value.clone() });
            let at = if a == b { a } else { builder.apply(TNorm::Minimum, a, b) };
            Point { at: builder.declare(&format!("{stem}_value"), at), lower: least.clone(), upper: most.clone() }
        };
        let points: Vec<Point> = terms.iter().map(point).collect();
        let mean = Mean::new(builder, &stem, [0.0.into(), 0.0.into()]);
        let least = if upper.inference.defuzzifier.is_sum() { least_sum } else { least_mean };
        least(builder, &points, mean);
        mean
    })
}

fn least_sum(builder: &mut Builder, points: &[Point], total: Mean) {
    for Point { at, lower, upper } in points {
        builder.when(is_positive(upper.clone()), |builder| {
            let weight = builder.declare("weight", lower.clone());
            builder.when(compare(*at, Comparison::Below, 0.0), |builder| builder.set(weight, upper.clone()));
            builder.increase(total.sum, *at * weight);
            builder.set(total.weight, 1.0);
        });
    }
}

fn least_mean(builder: &mut Builder, points: &[Point], mean: Mean) {
    let when_fired = |builder: &mut Builder, point: &Point, tests: Vec<Test>, body: &dyn Fn(&mut Builder)| {
        builder.when(Test::All([vec![is_positive(point.upper.clone())], tests].concat()), body);
    };
    for point in points {
        when_fired(builder, point, Vec::new(), &|builder| mean.add(builder, point.at.into(), point.lower.clone()));
    }
    let (lowest, highest) = (builder.precision.lowest(), -builder.precision.lowest());
    let passed = builder.declare("passed", lowest);
    let next = builder.declare("next", lowest);
    builder.repeat_while(compare(next, Comparison::Below, highest), |builder| {
        builder.set(next, highest);
        for point in points {
            let between =
                vec![compare(point.at, Comparison::Above, passed), compare(point.at, Comparison::Below, next)];
            when_fired(builder, point, between, &|builder| builder.set(next, Real::from(point.at)));
        }
        builder.when(compare(next, Comparison::AtLeast, highest), |builder| builder.push(Statement::Break));
        mean.stop_at(builder, next.into());
        for point in points {
            let room = point.upper.clone() - point.lower.clone();
            let is_next = vec![compare(point.at, Comparison::Equal, next)];
            when_fired(builder, point, is_next, &|builder| mean.add(builder, next.into(), room.clone()));
        }
        builder.set(passed, Real::from(next));
    });
}
