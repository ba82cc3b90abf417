//! Defuzzifying on sample points, by the engine's own methods.
//!
//! The commonest centroids look their sums up and visit no samples. Other methods go over a table
//! of the sets' degrees, twice if they need the whole curve first.

use super::Builder;
use super::output::{Output, Target};
use super::samples::{MAX_CELLS, Samples};
use super::weighted::TINY_WEIGHTS;
use crate::runtime::engine::inspect::{ClippedGroup, HALF_TOLERANCE, MAXIMUM_TOLERANCE, TINY_WEIGHT_SCALE};
use crate::runtime::model::{Comparison, Defuzzifier, SNorm, TNorm, name};
use crate::tools::codegen::program::{
    FunctionId, Index, Local, Precision, Real, Statement, Table, TableId, Test, Type, compare, is_positive,
};
use crate::tools::codegen::words::snake;

/// In single precision, sums that differ by a smaller share than this count as equal.
const SINGLE_TOLERANCE: f64 = 1e-6;

/// Whether the groups' table is small enough to be written out.
pub fn is_small(groups: &[ClippedGroup]) -> bool {
    groups.iter().map(|group| group.rows.as_flattened().len()).sum::<usize>() <= MAX_CELLS
}

pub fn write(builder: &mut Builder, output: &Output<'_>, target: Target) {
    let stem = output.stem();
    let declare = |builder: &mut Builder, name: &str, value: Real| builder.declare(&format!("{stem}_{name}"), value);
    let zero = || Real::Number(0.0);
    let give = |builder: &mut Builder, value: Real| builder.set(target.result, value);
    if output.inference.defuzzifier == Defuzzifier::Centroid {
        let sums = [declare(builder, "area", zero()), declare(builder, "moment", zero())];
        let scale = (builder.precision == Precision::Double).then_some(TINY_WEIGHT_SCALE);
        match &output.shortcut {
            Some(groups) => look_up(builder, output, groups, sums, scale),
            None => Samples::new(builder, output).each_weighted(builder, |builder, x, y| {
                let weight = scale.map_or(y, |scale| {
                    builder.comment(TINY_WEIGHTS);
                    builder.declare("weight", y * scale)
                });
                builder.increase(sums[0], weight);
                builder.increase(sums[1], x * weight);
            }),
        }
        return target.when_fired(builder, is_positive(sums[0]), |builder| give(builder, sums[1] / sums[0]));
    }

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

/// Adds each group's area and moment at its strength to `sums`.
fn look_up(builder: &mut Builder, output: &Output<'_>, groups: &[ClippedGroup], sums: [Local; 2], scale: Option<f64>) {
    let about = [
        format!(
            "The sets of {}, and their overlaps, clipped at any strength. Each has a run of rows.",
            output.variable.name
        ),
        "A row holds for strengths s above its first number. Then area = a + b s and moment = c + d s.".into(),
    ];
    let cells = groups.iter().flat_map(|group| group.rows.as_flattened()).copied().collect();
    let name = snake(&output.variable.name);
    let table = builder.table(Table { name: format!("clipped_{name}"), about: about.into(), width: 5, cells });
    let parts = [("area", 1), ("moment", 3)].map(|(part, column)| {
        let parameters = [("row", Type::Index), ("strength", Type::Real)];
        builder.function([&format!("{part}_of_{name}"), ""], &parameters, |builder, given| {
            let scale = scale.map(|scale| {
                builder.comment(TINY_WEIGHTS);
                builder.declare("scale", scale)
            });
            let cell = |column| Real::Cell(table, Index::Local(given[0]).into(), column);
            let scaled = |value: Real| scale.map_or(value.clone(), |scale| value * scale);
            (scaled(cell(column)) + scaled(given[1].into()) * cell(column + 1)).into()
        })
    });
    let (mut first, mut search) = (0, None);
    for group in groups {
        let own =
            |term: usize| output.firings.iter().filter(move |firing| firing.0 == term).map(|firing| firing.1.clone());
        // Only merged terms overlap, and each of those has one strength.
        let others: Vec<Real> = group.terms[1..].iter().flat_map(|&term| own(term)).collect();
        let caption = name::list(group.terms.iter().map(|&term| output.caption(term)), "and");
        builder.comment(&if others.is_empty() { caption } else { format!("Where {caption} overlap") });
        for strength in own(group.terms[0]) {
            let mut strength =
                others.iter().fold(strength, |least, other| builder.apply(TNorm::Minimum, least, other.clone()));
            if !others.is_empty() {
                strength = builder.declare("overlap", strength).into();
            }
            builder.when(is_positive(strength.clone()), |builder| {
                let row = match group.rows.len() {
                    1 => Index::Number(first),
                    count => {
                        let search = *search.get_or_insert_with(|| define_search(builder, table, &name));
                        let arguments =
                            vec![Index::Number(first).into(), Index::Number(count).into(), strength.clone().into()];
                        Index::Local(builder.declare("row", Index::Call(search, arguments)))
                    }
                };
                for (sum, part) in sums.into_iter().zip(parts) {
                    builder.increase(sum, Real::Call(part, vec![row.clone().into(), strength.clone().into()]));
                }
            });
        }
        first += group.rows.len();
    }
}

/// A binary search of a table's first column.
fn define_search(builder: &mut Builder, table: TableId, output: &str) -> FunctionId {
    let about = "The row that holds for a strength, among so many from the first.";
    let parameters = [("first", Type::Index), ("rows", Type::Index), ("strength", Type::Real)];
    builder.function([&format!("row_of_{output}"), about], &parameters, |builder, given| {
        let (row, count) =
            (builder.declare("row", Index::Local(given[0])), builder.declare("count", Index::Local(given[1])));
        builder.repeat_while(Test::Exceeds(Index::Local(count), 1), |builder| {
            let half = builder.declare("half", Index::Half(count));
            let middle = Index::Sum([row, half].map(Index::Local).into());
            let start = Real::Cell(table, middle.clone().into(), 0);
            builder.when(compare(start, Comparison::Below, given[2]), |builder| builder.set(row, middle));
            builder.set(count, Index::Difference([count, half].map(Index::Local).into()));
        });
        Index::Local(row).into()
    })
}
