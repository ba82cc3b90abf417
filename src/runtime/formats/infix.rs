//! Formulas as text that every tool reads alike.
//!
//! Tools disagree on how `%`, `^` and a minus sign bind, so brackets always say.

use crate::runtime::model::Choice;
use crate::runtime::model::formula::{Builtin, Expression};

/// How tightly a piece of text binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Sum,
    Product,
    Power,
    Atom,
}

/// Prints expressions whose variables are of type `V`.
pub struct Printer<'a, V> {
    /// A variable's name.
    pub variable: &'a dyn Fn(&V) -> String,
    /// The operators and functions that are written as a call of another name.
    pub functions: &'a [(Builtin, &'a str)],
}

/// A number's exact text, never with an exponent, which fuzzylite's formulas cannot have.
pub fn number(value: f64) -> String {
    if value.is_nan() { "nan".into() } else { (value + 0.0).to_string() }
}

impl<V> Printer<'_, V> {
    /// The text of a whole expression.
    pub fn print(&self, expression: &Expression<V>) -> String {
        self.at_least(Level::Sum, expression)
    }

    fn at_least(&self, needed: Level, expression: &Expression<V>) -> String {
        let (text, level) = self.bare(expression);
        if level < needed { format!("({text})") } else { text }
    }

    fn bare(&self, expression: &Expression<V>) -> (String, Level) {
        // fuzzylite has no minus sign but the one that subtracts.
        let (builtin, arguments) = match expression {
            Expression::Number(value) if *value < 0.0 => return (format!("0 - {}", number(-value)), Level::Sum),
            Expression::Number(value) => return (number(*value), Level::Atom),
            Expression::Variable(variable) => return ((self.variable)(variable), Level::Atom),
            Expression::Call(builtin, arguments) => (*builtin, arguments),
        };
        let renamed = self.functions.iter().find(|(known, _)| *known == builtin).map(|(_, name)| *name);
        let (level, left, right) = match (builtin, renamed) {
            (Builtin::Negate, _) => {
                return (format!("0 - {}", self.at_least(Level::Product, &arguments[0])), Level::Sum);
            }
            (Builtin::Add | Builtin::Subtract, _) => (Level::Sum, Level::Sum, Level::Product),
            (Builtin::Multiply | Builtin::Divide, _) => (Level::Product, Level::Product, Level::Power),
            (Builtin::Remainder, None) => (Level::Sum, Level::Atom, Level::Atom),
            (Builtin::Power, _) => (Level::Power, Level::Atom, Level::Atom),
            _ => {
                let arguments: Vec<String> = arguments.iter().map(|argument| self.print(argument)).collect();
                return (format!("{}({})", renamed.unwrap_or(builtin.caption()), arguments.join(", ")), Level::Atom);
            }
        };
        let (left, right) = (self.at_least(left, &arguments[0]), self.at_least(right, &arguments[1]));
        (format!("{left} {} {right}", builtin.caption()), level)
    }
}
