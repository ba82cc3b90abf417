//! A formula's values down a column. Each row meets the operations that it would meet alone.

use multiversion::multiversion;

use super::columns::Column;
use crate::runtime::model::formula::{Builtin, Expression};
use crate::runtime::model::math;

/// Fills `results`, given a column for each variable.
pub fn evaluate(results: &mut [f64], expression: &Expression<usize>, values: &[Column]) {
    match expression {
        Expression::Number(number) => results.fill(*number),
        Expression::Variable(index) => results.copy_from_slice(&values[*index][..results.len()]),
        Expression::Call(builtin, arguments) => {
            evaluate(results, &arguments[0], values);
            apply_with(results, *builtin, arguments.get(1), values);
        }
    }
}

/// Applies a builtin to `results` and any `second` argument. It is apart, so that a long sum keeps no column on the stack.
#[inline(never)]
fn apply_with(results: &mut [f64], builtin: Builtin, second: Option<&Expression<usize>>, values: &[Column]) {
    let mut seconds = Column::default();
    second.into_iter().for_each(|second| evaluate(&mut seconds[..results.len()], second, values));
    apply(results, builtin, &seconds);
}

#[multiversion(targets = "simd")]
fn apply(results: &mut [f64], builtin: Builtin, seconds: &[f64]) {
    macro_rules! each_row {
        (|$a:ident, $b:pat_param| $result:expr) => {
            for (result, &$b) in results.iter_mut().zip(seconds) {
                let $a = *result;
                *result = $result;
            }
        };
    }
    match builtin {
        Builtin::Add => each_row!(|a, b| a + b),
        Builtin::Subtract => each_row!(|a, b| a - b),
        Builtin::Multiply => each_row!(|a, b| a * b),
        Builtin::Divide => each_row!(|a, b| a / b),
        Builtin::Exp => each_row!(|a, _| math::exp(a)),
        Builtin::Log => each_row!(|a, _| math::ln(a)),
        _ => each_row!(|a, b| builtin.apply(a, b)),
    }
}
