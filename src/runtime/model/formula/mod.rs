//! Arithmetic over variables, as a Takagi-Sugeno rule may conclude.

mod builtin;
mod parser;

use std::sync::Arc;

pub use builtin::{Builtin, CONSTANTS};
pub use parser::{Extension, FormulaError, MAX_OPERATIONS, parse, variable_spans};

use super::name;
use super::rule::Name;

/// A formula's text, with what it parses to.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Arc<(String, Result<Expression<Name>, FormulaError>)>);

/// A formula's tree. `V` is how it refers to a variable: by name, or once compiled, by index.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression<V> {
    Number(f64),
    Variable(V),
    /// An operator or a function, with as many arguments as it takes.
    Call(Builtin, Vec<Expression<V>>),
}

impl Formula {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let parsed = parse(&text, None);
        Self(Arc::new((text, parsed)))
    }

    pub fn text(&self) -> &str {
        &self.0.0
    }

    pub fn expression(&self) -> Result<&Expression<Name>, &FormulaError> {
        self.0.1.as_ref()
    }

    /// Every operator and function in the formula; none if it does not parse.
    pub fn builtins(&self) -> Vec<Builtin> {
        self.expression().map(Expression::builtins).unwrap_or_default()
    }

    /// The formula with one variable renamed, even if it does not parse.
    pub fn renamed(&self, old: &str, new: &str) -> Self {
        Self::new(renamed(self.text(), old, new))
    }
}

/// A formula's text with one variable renamed.
pub fn renamed(formula: &str, old: &str, new: &str) -> String {
    let mut text = formula.to_owned();
    for span in variable_spans(formula).into_iter().rev() {
        if name::same(span.of(formula), old) {
            text.replace_range(span.start..span.end, new);
        }
    }
    text
}

impl<V> Expression<V> {
    /// This tree with each variable replaced, or the first refusal.
    pub fn bind<W, E>(&self, lookup: &impl Fn(&V) -> Result<Expression<W>, E>) -> Result<Expression<W>, E> {
        Ok(match self {
            Self::Number(value) => Expression::Number(*value),
            Self::Variable(variable) => lookup(variable)?,
            Self::Call(builtin, arguments) => {
                Expression::Call(*builtin, arguments.iter().map(|a| a.bind(lookup)).collect::<Result<_, _>>()?)
            }
        })
    }

    /// Every operator and function in the tree, each before those in its arguments.
    pub fn builtins(&self) -> Vec<Builtin> {
        match self {
            Self::Call(builtin, arguments) => {
                [*builtin].into_iter().chain(arguments.iter().flat_map(Self::builtins)).collect()
            }
            Self::Number(_) | Self::Variable(_) => Vec::new(),
        }
    }

    /// Whether any variable in the tree passes `test`.
    pub fn mentions(&self, test: &impl Fn(&V) -> bool) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Variable(variable) => test(variable),
            Self::Call(_, arguments) => arguments.iter().any(|argument| argument.mentions(test)),
        }
    }
}

impl Expression<usize> {
    /// The value, given each variable's by index.
    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.evaluate_with(&|index| values[index])
    }

    /// The value, given a way to look up each variable's.
    pub fn evaluate_with(&self, value_of: &impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Variable(index) => value_of(*index),
            Self::Call(builtin, arguments) => {
                let argument = |index: usize| arguments.get(index).map_or(0.0, |a| a.evaluate_with(value_of));
                builtin.apply(argument(0), argument(1))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> f64 {
        let bound = Formula::new(text).expression().unwrap().bind(&|_| Ok::<_, ()>(Expression::Variable(0)));
        bound.unwrap().evaluate(&[3.0])
    }

    #[test]
    fn precedence_is_the_usual_one() {
        assert_eq!(value("1 + 2 * x - 8 / 4 / 2"), 6.0);
        assert_eq!(value("-x ^ 2"), -9.0);
        assert_eq!(value("2 ^ x ^ 2"), 512.0);
        assert_eq!(value("2 ^ -1 * (x + 1)"), 2.0);
        assert_eq!(value("max(fabs(-5), x) % 3 + 1.5e1"), 17.0);
    }

    #[test]
    fn faults_say_where_and_what() {
        let fault = |text: &str| Formula::new(text).expression().unwrap_err().to_string();
        assert_eq!(fault("1 +"), "at character 4: expected a number, a name or a bracket");
        assert_eq!(fault("sqr(x)"), "at character 1: there is no function \"sqr\"; did you mean \"sqrt\"?");
        assert_eq!(fault("min(x)"), "at character 1: min takes 2 arguments");
        assert!(fault(&"(".repeat(9_000)).contains("too deeply"));
        assert!(fault(&"1+".repeat(9_000)).contains("too many"));
    }

    #[test]
    fn a_rename_spares_functions_and_longer_names() {
        assert_eq!(Formula::new("sin(SIN) + sine + 1e5 *").renamed("sin", "y").text(), "sin(y) + sine + 1e5 *");
    }
}
