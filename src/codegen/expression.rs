//! The model's numbers, shapes and formulas in the notation of [`Source`].

use super::source::{Parameter, Source};
use super::words::snake;
use crate::model::formula::{Builtin, Expression};
use crate::model::shape::Curve;
use crate::model::{Choice, Function, Hedge, Range, Set, Shape, Variable};

/// A literal that reads back as exactly `value`.
pub fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "@INFINITY".into(),
        f64::NEG_INFINITY => "-@INFINITY".into(),
        _ if value.is_nan() => "@NAN".into(),
        _ => format!("{value:?}"),
    }
}

/// A range as two arguments.
pub fn ends(range: Range) -> String {
    format!("{}, {}", number(range.min), number(range.max))
}

/// `value`, brought within the variable's range if the variable asks for that.
pub fn clamped(variable: &Variable, value: &str) -> String {
    if variable.clamp { format!("@clamp({value}, {})", ends(variable.range)) } else { value.to_owned() }
}

/// A call of the helper for an operator or a hedge.
pub fn call(choice: impl Choice, arguments: &[&str]) -> String {
    format!("@{}({})", snake(choice.key()), arguments.join(", "))
}

/// Applies hedges as they are written, so the last one acts first.
pub fn hedged(hedges: &[Hedge], degree: &str) -> String {
    hedges.iter().rev().fold(degree.to_owned(), |degree, &hedge| call(hedge, &[&degree]))
}

/// A set's curve, ready to be asked for its degree anywhere.
pub struct Membership<'a> {
    function: &'a Function,
    callee: String,
    /// Each has a comma before it.
    parameters: String,
}

impl<'a> Membership<'a> {
    /// A point list is given a function of its own here.
    pub fn new(source: &mut Source, variable: &Variable, set: &'a Set) -> Self {
        let (callee, parameters) = match &set.function.shape {
            Shape::Curve(curve) => (format!("@{}", snake(curve.kind.key())), parameters(curve)),
            Shape::Points(points) => {
                let name = source.claim_function(&format!("points_of_{}_{}", snake(&variable.name), snake(&set.name)));
                source.function(&name, &[Parameter::Number("x")], |source| interpolation(source, points));
                (name, String::new())
            }
            Shape::Linear(_) | Shape::Formula(_) | Shape::Unreadable { .. } => ("@constant".into(), ", 0.0".into()),
        };
        Self { function: &set.function, callee, parameters }
    }

    pub fn at(&self, x: &str) -> String {
        let degree = format!("{}({x}{})", self.callee, self.parameters);
        match (self.function.inverted, self.function.height) {
            (false, 1.0) => degree,
            (true, 1.0) => format!("1.0 - {degree}"),
            (false, height) => format!("{} * {degree}", number(height)),
            (true, height) => format!("{} * (1.0 - {degree})", number(height)),
        }
    }
}

fn parameters(curve: &Curve) -> String {
    curve.values().iter().flat_map(|&value| [", ".into(), number(value)]).collect()
}

/// Writes the cases of a point list, and gives the degree beyond them.
fn interpolation(source: &mut Source, points: &[[f64; 2]]) -> String {
    let mut before: Option<[f64; 2]> = None;
    for column in points.chunk_by(|a, b| a[0] == b[0]) {
        let ([x, first], last) = (column[0].map(number), column[column.len() - 1]);
        let left = match before.map(|point| point.map(number)) {
            Some([from_x, from_y]) => format!("@line(x, {from_x}, {from_y}, {x}, {first})"),
            None => first,
        };
        source.when(&format!("x < {x}"), |source| source.statement(&format!("return {left}")));
        // Where several points share an x, the degree there is the highest of them.
        let top = column.iter().fold(0.0, |top, point| point[1].max(top));
        if top != last[1] {
            source.when(&format!("x == {x}"), |source| source.statement(&format!("return {}", number(top))));
        }
        before = Some(last);
    }
    number(before.map_or(0.0, |point| point[1]))
}

/// The point at which a set has `degree`, if it is monotonic. `range` stands in for infinity.
pub fn inverse(function: &Function, degree: &str, range: Range) -> Option<String> {
    let curve = function.curve().filter(|curve| curve.kind.spec().inverse.is_some())?;
    let scale = if function.height == 1.0 { String::new() } else { format!(" / {}", number(function.height)) };
    let flip = if function.inverted { "1.0 - " } else { "" };
    let (shape, parameters) = (snake(curve.kind.key()), parameters(curve));
    Some(format!(
        "@clamp_infinite(@{shape}_inverse({flip}@minimum({degree}{scale}, 1.0){parameters}), {})",
        ends(range)
    ))
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Sum,
    Product,
    Sign,
    Atom,
}

/// A formula, in brackets if it binds less tightly than `least`. `values` name the variables.
pub fn formula(expression: &Expression<usize>, values: &[String], least: Binding) -> String {
    let (text, binding) = match expression {
        Expression::Number(value) => {
            (number(*value), if value.is_sign_negative() { Binding::Sign } else { Binding::Atom })
        }
        Expression::Variable(index) => (values[*index].clone(), Binding::Atom),
        Expression::Call(builtin, arguments) => {
            let argument = |index: usize, least| formula(&arguments[index], values, least);
            let infix =
                |own, right| (format!("{} {} {}", argument(0, own), builtin.caption(), argument(1, right)), own);
            let call = |name: &str| {
                let arguments: Vec<_> = (0..arguments.len()).map(|index| argument(index, Binding::Sum)).collect();
                (format!("@{name}({})", arguments.join(", ")), Binding::Atom)
            };
            match builtin {
                Builtin::Add | Builtin::Subtract => infix(Binding::Sum, Binding::Product),
                Builtin::Multiply | Builtin::Divide => infix(Binding::Product, Binding::Sign),
                Builtin::Negate => (format!("-{}", argument(0, Binding::Atom)), Binding::Sign),
                Builtin::Remainder => call("fmod"),
                Builtin::Power => call("pow"),
                Builtin::Min => call("fmin"),
                Builtin::Max => call("fmax"),
                Builtin::Abs => call("fabs"),
                _ => call(builtin.caption()),
            }
        }
    };
    if binding < least { format!("({text})") } else { text }
}
