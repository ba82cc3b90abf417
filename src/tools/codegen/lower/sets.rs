//! The model's sets and formulas as expressions.

use super::Builder;
use crate::runtime::model::formula::Expression;
use crate::runtime::model::shape::Curve;
use crate::runtime::model::{Bound, Choice, Comparison, Function, Range, Set, Shape, Variable};
use crate::tools::codegen::program::{FunctionId, Local, Real, compare};
use crate::tools::codegen::words::snake;

/// `value`, brought within the variable's range if the variable asks for that.
pub fn clamped(builder: &mut Builder, variable: &Variable, value: Real) -> Real {
    let Range { min, max } = variable.range;
    if variable.clamp { builder.call("clamp", [value, min.into(), max.into()]) } else { value }
}

/// What ends the name of something that holds one bound. A type-1 system has only the upper.
pub fn suffix(bound: Bound) -> &'static str {
    if bound == Bound::Lower { "_lower" } else { "" }
}

/// A set's curve, ready to be asked for its degree anywhere.
pub struct Membership<'a> {
    function: &'a Function,
    /// The generated function that gives the degree, for a point list.
    points: Option<FunctionId>,
}

impl<'a> Membership<'a> {
    /// Prepares `function`, which is one of the curves of `set`.
    pub fn new(builder: &mut Builder, variable: &Variable, set: &Set, function: &'a Function) -> Self {
        let Shape::Points(points) = &function.shape else { return Self { function, points: None } };
        let name = format!("points_of_{}_{}", snake(&variable.name), snake(&set.name));
        let points = builder.function([&name, ""], &["x"], |builder, x| interpolation(builder, x[0], points).into());
        Self { function, points: Some(points) }
    }

    pub fn at(&self, builder: &mut Builder, x: Real) -> Real {
        let degree = match (self.points, self.function.curve()) {
            (Some(points), _) => Real::Call(points, vec![x]),
            (None, Some(curve)) => shape(builder, curve, "", x),
            (None, None) => Real::Number(0.0),
        };
        let degree = if self.function.inverted { Real::Number(1.0) - degree } else { degree };
        if self.function.height == 1.0 { degree } else { Real::Number(self.function.height) * degree }
    }
}

fn shape(builder: &mut Builder, curve: &Curve, suffix: &str, argument: Real) -> Real {
    let parameters = curve.values().iter().map(|&value| Real::Number(value));
    builder.call(&(snake(curve.kind.key()) + suffix), [argument].into_iter().chain(parameters))
}

/// Writes the cases of a point list, and gives the degree beyond them.
fn interpolation(builder: &mut Builder, x: Local, points: &[[f64; 2]]) -> f64 {
    let mut before: Option<[f64; 2]> = None;
    for column in points.chunk_by(|a, b| a[0] == b[0]) {
        let ([at, first], last) = (column[0], column[column.len() - 1]);
        let left = match before {
            Some([from_x, from_y]) => {
                builder.call("line", [x.into(), from_x.into(), from_y.into(), at.into(), first.into()])
            }
            None => first.into(),
        };
        builder.when(compare(x, Comparison::Below, at), |builder| builder.give(left));
        // Where several points share an x, the degree there is the highest of them.
        let top = column.iter().fold(0.0, |top, point| point[1].max(top));
        if top != last[1] {
            builder.when(compare(x, Comparison::Equal, at), |builder| builder.give(top));
        }
        before = Some(last);
    }
    before.map_or(0.0, |point| point[1])
}

/// The point at which a monotonic set has `degree`. `range` stands in for infinity.
pub fn inverse(builder: &mut Builder, function: &Function, curve: &Curve, degree: Real, range: Range) -> Real {
    let degree = if function.height == 1.0 { degree } else { degree / function.height };
    let degree = builder.call("minimum", [degree, 1.0.into()]);
    let degree = if function.inverted { Real::Number(1.0) - degree } else { degree };
    let point = shape(builder, curve, "_inverse", degree);
    builder.call("clamp_infinite", [point, range.min.into(), range.max.into()])
}

/// A formula as an expression of the program. `values` are the inputs and the earlier outputs.
pub fn formula(builder: &mut Builder, expression: &Expression<usize>, values: &[Local]) -> Real {
    match expression {
        Expression::Number(value) => Real::Number(*value),
        Expression::Variable(index) => values[*index].into(),
        Expression::Call(builtin, arguments) => {
            let arguments = arguments.iter().map(|argument| formula(builder, argument, values)).collect();
            builder.math(*builtin, arguments)
        }
    }
}
