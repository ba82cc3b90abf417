//! Defuzzifying on sample points, by the engine's own methods.
//!
//! A method goes over the samples twice if it needs the whole curve first.

use super::output::{Output, Target};
use super::samples::Samples;
use super::{Builder, centroid};
use crate::runtime::engine::inspect::{HALF_TOLERANCE, MAXIMUM_TOLERANCE};
use crate::runtime::model::{Comparison, Defuzzifier, SNorm};
use crate::tools::codegen::program::{Precision, Real, Statement, Test, compare, is_positive};

/// In single precision, sums that differ by a smaller share than this count as equal.
const SINGLE_TOLERANCE: f64 = 1e-6;

pub fn write(builder: &mut Builder, output: &Output<'_>, target: Target) {
    if output.inference.defuzzifier == Defuzzifier::Centroid {
        return centroid::write(builder, output, target);
    }
    let stem = output.stem();
    let declare = |builder: &mut Builder, name: &str, value: Real| builder.declare(&format!("{stem}_{name}"), value);
    let zero = || Real::Number(0.0);
    let give = |builder: &mut Builder, value: Real| builder.set(target.result, value);

    let (samples, is_single) = (Samples::new(builder, output), builder.precision == Precision::Single);
    let tolerance = |double| if is_single { SINGLE_TOLERANCE } else { double };
    let give_first = |builder: &mut Builder, test: Test, x: Real| {
        builder.when(test, |builder| {
            give(builder, x);
            builder.push(Statement::Break);
        });
    };
    if output.inference.defuzzifier == Defuzzifier::Bisector {
        let area = declare(builder, "area", zero());
        samples.each_weighted(builder, |builder, _, y| builder.increase(area, y));
        let half = declare(builder, "half", area * (Real::Number(0.5) - tolerance(HALF_TOLERANCE)));
        return target.when_fired(builder, is_positive(half), |builder| {
            let running = builder.declare("running", 0.0);
            samples.each_weighted(builder, |builder, x, y| {
                builder.increase(running, y);
                give_first(builder, compare(running, Comparison::AtLeast, half), x);
            });
        });
    }
    let height = declare(builder, "height", zero());
    samples.each(builder, |builder, _, y| {
        let higher = builder.apply(SNorm::Maximum, y, height);
        builder.set(height, higher);
    });
    target.when_fired(builder, is_positive(height), |builder| {
        let least = builder.declare("least", height * (Real::Number(1.0) - tolerance(MAXIMUM_TOLERANCE)));
        let is_highest = |y| compare(y, Comparison::AtLeast, least);
        match output.inference.defuzzifier {
            Defuzzifier::SmallestOfMaxima => {
                samples.each(builder, |builder, x, y| give_first(builder, is_highest(y), x))
            }
            Defuzzifier::LargestOfMaxima => {
                samples.each(builder, |builder, x, y| builder.when(is_highest(y), |builder| give(builder, x)));
            }
            _ => {
                let (total, count) = (builder.declare("total", 0.0), builder.declare("count", 0.0));
                builder.repeat("i", samples.count, |builder, index| {
                    let (x, width) = (samples.point(builder, &index), samples.width(&index));
                    let y = samples.height(builder, &index, &x);
                    builder.when(is_highest(y), |builder| {
                        builder.increase(total, width.clone().map_or(x.clone(), |width| x * width));
                        builder.increase(count, width.unwrap_or(1.0.into()));
                    });
                });
                give(builder, total / count);
            }
        }
    });
}
