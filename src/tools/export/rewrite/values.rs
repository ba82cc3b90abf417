//! The numbers that a weighted output's sets stand for.

use crate::runtime::model::formula::{Builtin, Expression};
use crate::runtime::model::shape::Linear;
use crate::runtime::model::{Function, Shape, Side, System};

/// The expression as a constant plus multiples of inputs, if that is what it is.
pub fn linear(system: &System, expression: &Expression<usize>) -> Option<Linear> {
    let (mut factors, mut constant) = (vec![0.0; system.inputs.len()], 0.0);
    collect(expression, 1.0, &mut factors, &mut constant)?;
    let named = system.names(Side::Input).map(str::to_owned).zip(factors);
    let linear = Linear { coefficients: named.filter(|(_, factor)| *factor != 0.0).collect(), constant };
    Function::from(Shape::Linear(linear.clone())).fault().is_none().then_some(linear)
}

/// Adds `scale` times the expression to the factors and the constant.
fn collect(expression: &Expression<usize>, scale: f64, factors: &mut [f64], constant: &mut f64) -> Option<()> {
    let number = |part: &Expression<usize>| (!part.mentions(&|_| true)).then(|| part.evaluate(&[]));
    if let Some(value) = number(expression) {
        *constant += scale * value;
        return Some(());
    }
    let parts = match expression {
        Expression::Number(_) => Vec::new(),
        Expression::Variable(index) => {
            *factors.get_mut(*index)? += scale;
            Vec::new()
        }
        Expression::Call(builtin, arguments) => match (builtin, &arguments[..]) {
            (Builtin::Add, [a, b]) => vec![(a, 1.0), (b, 1.0)],
            (Builtin::Subtract, [a, b]) => vec![(a, 1.0), (b, -1.0)],
            (Builtin::Negate, [a]) => vec![(a, -1.0)],
            (Builtin::Multiply, [a, b]) => vec![number(a).map(|a| (b, a)).or(number(b).map(|b| (a, b)))?],
            (Builtin::Divide, [a, b]) => vec![(a, 1.0 / number(b)?)],
            _ => return None,
        },
    };
    parts.into_iter().try_for_each(|(part, factor)| collect(part, scale * factor, factors, constant))
}
