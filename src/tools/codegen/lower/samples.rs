//! An output's aggregated curve at each of its sample points.

use std::collections::BTreeMap;

use super::Builder;
use super::output::Output;
use super::sets::{self, Membership};
use crate::runtime::model::{Bound, Grid, Hedge, TNorm, lesser, name};
use crate::tools::codegen::program::{Index, Local, Real, Table, TableId, is_positive};
use crate::tools::codegen::words::snake;

/// An output whose table would have more numbers than this works its degrees out as it goes.
pub const MAX_CELLS: usize = 8192;

/// The sample points of one output, and its terms' degrees there.
pub struct Samples<'a> {
    /// How many sample points there are.
    pub count: usize,
    output: &'a Output<'a>,
    /// Each point, its width if the samples are fitted, and each term's degree unless there would be
    /// too many. Even points with no degrees need no table.
    table: Option<TableId>,
    /// Each term's curve and the curve that it is cut to, where the table has no degrees.
    memberships: BTreeMap<usize, (Membership<'a>, Option<Membership<'a>>)>,
}

impl<'a> Samples<'a> {
    pub fn new(builder: &mut Builder, output: &'a Output<'a>) -> Self {
        let (Output { variable, terms, fitted, .. }, points) = (output, output.points());
        let (count, mut memberships) = (points.len(), BTreeMap::new());
        let has_degrees = count * (first_degree(output) + terms.len()) <= MAX_CELLS;
        for &(term, _) in output.firings.iter().filter(|_| !has_degrees) {
            let mut membership = |curve| Membership::new(builder, variable, &variable.sets[terms[term].set], curve);
            memberships
                .entry(term)
                .or_insert_with(|| (membership(output.curve(term)), output.ceiling(term).map(membership)));
        }
        if !has_degrees && fitted.is_none() {
            return Self { count, output, table: None, memberships };
        }

        let ceilings: Vec<_> = (0..terms.len()).filter(|_| has_degrees).map(|term| output.ceiling(term)).collect();
        let mut cells = Vec::new();
        for (index, &x) in points.iter().enumerate() {
            cells.extend([x].into_iter().chain(fitted.map(|fitted| fitted.widths[index])));
            for (term, ceiling) in ceilings.iter().enumerate() {
                let degree = output.curve(term).degree(x);
                let degree = ceiling.map_or(degree, |upper| lesser(degree, upper.degree(x)));
                cells.push(Hedge::apply_all(&terms[term].hedges, degree));
            }
        }
        let mut about = format!("Each sample point of {}", variable.name);
        if fitted.is_some() {
            about += " and the width that it stands for";
        }
        if has_degrees {
            let columns = name::list((0..terms.len()).map(|term| output.caption(term)), "and");
            let degree = if output.bound == Bound::Lower { "lower degree" } else { "degree" };
            about += &format!(", then the {degree} there of {columns}");
        }
        let name = format!("samples_{}{}", snake(&variable.name), sets::suffix(output.bound));
        let table = Table { name, about: vec![about + "."], width: first_degree(output) + ceilings.len(), cells };
        Self { count, output, table: Some(builder.table(table)), memberships }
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
        if let Some(table) = self.table {
            return Real::Cell(table, index.clone().into(), 0);
        }
        let helper = match sampling.grid {
            Grid::Midpoints => "midpoint_sample",
            Grid::LeftEnds => "left_end_sample",
            Grid::Automatic | Grid::Ends | Grid::Exact => "even_sample",
        };
        let numbers = [sampling.count as f64, range.min, range.max].map(Real::Number);
        builder.call(helper, [Real::Of(index.clone().into())].into_iter().chain(numbers))
    }

    /// How much a sample counts, unless all count alike.
    pub fn width(&self, index: &Index) -> Option<Real> {
        self.output.fitted.and(self.table).map(|table| Real::Cell(table, index.clone().into(), 1))
    }

    /// The height at a sample, whose point is `x`, times its width.
    pub fn weight(&self, builder: &mut Builder, index: &Index, x: &Real) -> Local {
        let y = self.height(builder, index, x);
        self.width(index).into_iter().for_each(|width| builder.set(y, y * width));
        y
    }

    /// The aggregated curve's height at a sample, whose point is `x`.
    pub fn height(&self, builder: &mut Builder, index: &Index, x: &Real) -> Local {
        let Output { inference, terms, firings, bound, .. } = self.output;
        let y = builder.declare(&format!("y{}", sets::suffix(*bound)), 0.0);
        for (term, strength) in firings {
            let degree = match self.table.filter(|_| self.memberships.is_empty()) {
                Some(table) => Real::Cell(table, index.clone().into(), first_degree(self.output) + term),
                None => {
                    let (curve, ceiling) = &self.memberships[term];
                    let mut degree = curve.at(builder, x.clone());
                    if let Some(upper) = ceiling.as_ref().map(|ceiling| ceiling.at(builder, x.clone())) {
                        degree = builder.apply(TNorm::Minimum, degree, upper);
                    }
                    builder.hedged(&terms[*term].hedges, degree)
                }
            };
            let shaped = builder.apply(terms[*term].implication.norm(), strength.clone(), degree);
            let aggregated = builder.apply(inference.aggregation, y, shaped);
            builder.when(is_positive(strength.clone()), |builder| builder.set(y, aggregated));
        }
        y
    }
}

/// The table's column for the first term.
fn first_degree(output: &Output<'_>) -> usize {
    1 + usize::from(output.fitted.is_some())
}
