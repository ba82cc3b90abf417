//! An output's aggregated curve at each of its sample points.

use std::collections::BTreeMap;

use super::Builder;
use super::output::Output;
use super::sets::{self, Membership};
use crate::runtime::model::{Bound, Grid, TNorm};
use crate::tools::codegen::program::{Index, Local, Precision, Real, Table, TableId, is_positive};
use crate::tools::codegen::words::snake;

/// An output whose lists would have more numbers than this works all its degrees out as it goes.
const MAX_CELLS: usize = 8192;

/// The sample points of one output, and its terms' degrees there.
pub struct Samples<'a> {
    /// How many sample points there are.
    pub count: usize,
    output: &'a Output<'a>,
    /// The lists of the points and of their widths, if the samples are fitted.
    fitted: Option<[TableId; 2]>,
    /// The degrees of each term that may fire.
    degrees: BTreeMap<usize, Degrees<'a>>,
}

enum Degrees<'a> {
    Listed(TableId),
    /// The term's curve, and the curve that it is cut to.
    WorkedOut(Membership<'a>, Option<Membership<'a>>),
}

impl<'a> Samples<'a> {
    pub fn new(builder: &mut Builder, output: &'a Output<'a>) -> Self {
        let (Output { variable, terms, bound, .. }, count) = (output, output.points().len());
        let list = |builder: &mut Builder, name: &str, about: String, cells: Vec<f64>| {
            let name = format!("{}_{name}{}", snake(&variable.name), sets::suffix(*bound));
            builder.table(Table { name, about: vec![about], width: 1, cells, notes: Vec::new() })
        };
        let fitted = output.fitted.map(|fitted| {
            [
                list(builder, "samples", format!("The sample points of {}.", variable.name), fitted.xs.clone()),
                list(builder, "widths", "The width that each point stands for.".into(), fitted.widths.clone()),
            ]
        });
        let mut degrees = BTreeMap::new();
        for term in output.fired_terms() {
            // A straight side is as quick to work out as to look up, but in single precision an edge could pass a sample.
            let is_quick = output.is_straight(term) && builder.precision == Precision::Double;
            degrees.entry(term).or_insert_with(|| {
                if is_quick || count * terms.len() > MAX_CELLS {
                    let mut membership =
                        |curve| Membership::new(builder, variable, &variable.sets[terms[term].set], curve);
                    return Degrees::WorkedOut(membership(output.curve(term)), output.ceiling(term).map(membership));
                }
                let (caption, degree) =
                    (output.caption(term), if *bound == Bound::Lower { "lower degree" } else { "degree" });
                let about =
                    format!("The {degree} of {} at each sample point of {}.", output.description(term), variable.name);
                Degrees::Listed(list(builder, &format!("{}_degrees", snake(&caption)), about, output.degrees(term)))
            });
        }
        Self { count, output, fitted, degrees }
    }

    /// A loop whose body is given each point and the aggregated curve's height there.
    pub fn each(&self, builder: &mut Builder, body: impl FnOnce(&mut Builder, Real, Local)) {
        builder.repeat("i", self.count, |builder, index| {
            let x = self.point(builder, &index);
            let y = self.height(builder, &index, &x);
            body(builder, x, y);
        });
    }

    /// A loop whose body is given each point and its share of the area.
    pub fn each_weighted(&self, builder: &mut Builder, body: impl FnOnce(&mut Builder, Real, Local)) {
        builder.repeat("i", self.count, |builder, index| {
            let x = self.point(builder, &index);
            let weight = self.weight(builder, &index, &x);
            body(builder, x, weight);
        });
    }

    pub fn point(&self, builder: &mut Builder, index: &Index) -> Real {
        let (sampling, range) = (self.output.inference.sampling, self.output.variable.range);
        if let Some([points, _]) = self.fitted {
            return Real::Cell(points, index.clone().into(), 0);
        }
        let helper = match sampling.grid {
            Grid::Midpoints => "midpoint_sample",
            Grid::LeftEnds => "left_end_sample",
            Grid::Automatic | Grid::Ends | Grid::Exact => "even_sample",
        };
        let numbers = [sampling.count as f64, range.min, range.max].map(Real::Number);
        let point = builder.call(helper, [Real::Of(index.clone().into())].into_iter().chain(numbers));
        builder.declare("x", point).into()
    }

    /// How much a sample counts, unless all count alike.
    pub fn width(&self, index: &Index) -> Option<Real> {
        self.fitted.map(|[_, widths]| Real::Cell(widths, index.clone().into(), 0))
    }

    /// The height at a sample, whose point is `x`, times its width.
    pub fn weight(&self, builder: &mut Builder, index: &Index, x: &Real) -> Local {
        let y = self.height(builder, index, x);
        self.width(index).into_iter().for_each(|width| builder.set(y, y * width));
        y
    }

    /// The aggregated curve's height at a sample, whose point is `x`.
    pub fn height(&self, builder: &mut Builder, index: &Index, x: &Real) -> Local {
        let Output { inference, terms, bound, .. } = self.output;
        let y = builder.declare(&format!("y{}", sets::suffix(*bound)), 0.0);
        self.output.each_firing(builder, |builder, term, strength| {
            let degree = match &self.degrees[&term] {
                Degrees::Listed(list) => Real::Cell(*list, index.clone().into(), 0),
                Degrees::WorkedOut(curve, ceiling) => {
                    let mut degree = curve.at(builder, x.clone());
                    if let Some(upper) = ceiling.as_ref().map(|ceiling| ceiling.at(builder, x.clone())) {
                        degree = builder.apply(TNorm::Minimum, degree, upper);
                    }
                    builder.hedged(&terms[term].hedges, degree)
                }
            };
            let shaped = builder.apply(terms[term].implication.norm(), strength.clone(), degree);
            let aggregated = builder.apply(inference.aggregation, y, shaped);
            builder.when(is_positive(strength), |builder| builder.set(y, aggregated));
        });
        y
    }
}
