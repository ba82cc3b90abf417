//! Formulas as trees, which can be written with their symbols or with their numbers.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::runtime::model::formula::Builtin;

#[derive(Clone, Debug, PartialEq)]
pub enum Math {
    Number(f64),
    /// A letter, and a subscript that may be empty.
    Symbol(&'static str, String),
    /// A name of the author's.
    Name(String),
    /// An operator or a function. A sum, a product, a minimum and a maximum take any number of arguments.
    Call(Builtin, Vec<Math>),
    /// A function that has only a symbol, such as a set's, with its arguments.
    Applied(Box<Math>, Vec<Math>),
    /// The sum of a term over all the samples, pieces or rules.
    Total(Box<Math>),
    /// A formula with its value. An [`Equation`](super::Equation) holds one or the other in its place.
    Known(Box<Math>, f64),
}

impl Math {
    pub(super) fn letter(letter: &'static str) -> Self {
        Self::Symbol(letter, String::new())
    }

    pub(super) fn indexed(letter: &'static str, subscript: impl std::fmt::Display) -> Self {
        Self::Symbol(letter, subscript.to_string())
    }

    pub(super) fn name(text: &str) -> Self {
        Self::Name(abridged(text))
    }

    pub(super) fn worth(self, value: f64) -> Self {
        Self::Known(self.into(), value)
    }

    pub(super) fn of(self, argument: Self) -> Self {
        Self::Applied(self.into(), vec![argument])
    }

    pub(super) fn total(self) -> Self {
        Self::Total(self.into())
    }

    pub(super) fn then(self, function: Builtin) -> Self {
        Self::Call(function, vec![self])
    }

    pub(super) fn pow(self, power: impl Into<Self>) -> Self {
        Self::Call(Builtin::Power, vec![self, power.into()])
    }

    /// The arguments under one operator, or the only argument as it is.
    pub(super) fn joined(operator: Builtin, arguments: impl IntoIterator<Item = Self>) -> Self {
        match <[Self; 1]>::try_from(Vec::from_iter(arguments)) {
            Ok([only]) => only,
            Err(none) if none.is_empty() => Self::Number(0.0),
            Err(several) => Self::Call(operator, several),
        }
    }

    /// What the formula comes to, unless it has a symbol with no value.
    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Known(_, value) => Some(*value),
            Self::Call(builtin, arguments) if builtin.arity() == 1 => Some(builtin.apply(arguments[0].value()?, 0.0)),
            Self::Call(builtin, arguments) => {
                arguments.iter().map(Self::value).reduce(|a, b| Some(builtin.apply(a?, b?)))?
            }
            _ => None,
        }
    }

    /// The numbers in the formula, from left to right.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(value) | Self::Known(_, value) => vec![*value],
            Self::Call(_, arguments) | Self::Applied(_, arguments) => {
                arguments.iter().flat_map(Self::numbers).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The formula with no value put in.
    pub(super) fn with_symbols(&self) -> Self {
        self.replacing_known(&|symbol, _| symbol.with_symbols())
    }

    /// The formula with each value put in, as `round` leaves it.
    pub(super) fn with_numbers(&self, round: impl Fn(f64) -> f64) -> Self {
        self.replacing_known(&|_, value| Self::Number(round(value)))
    }

    fn replacing_known(&self, replace: &dyn Fn(&Self, f64) -> Self) -> Self {
        let each = |arguments: &[Self]| arguments.iter().map(|argument| argument.replacing_known(replace)).collect();
        match self {
            Self::Known(symbol, value) => replace(symbol, *value),
            Self::Call(builtin, arguments) => Self::Call(*builtin, each(arguments)),
            Self::Applied(function, arguments) => Self::Applied(function.clone(), each(arguments)),
            Self::Total(term) => term.with_symbols().total(),
            Self::Number(_) | Self::Symbol(..) | Self::Name(_) => self.clone(),
        }
    }
}

/// A name that is short enough for a formula. Its middle gives way, since names tend to differ at their ends.
pub fn abridged(text: &str) -> String {
    const HEAD: usize = 16;
    const TAIL: usize = 9;
    let letters: Vec<char> = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    match letters.len() > HEAD + 1 + TAIL {
        true => letters[..HEAD].iter().chain(&['…']).chain(&letters[letters.len() - TAIL..]).collect(),
        false => letters.into_iter().collect(),
    }
}

impl From<f64> for Math {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<&Math> for Math {
    fn from(math: &Math) -> Self {
        math.clone()
    }
}

/// Lets formulas be built with Rust's own operators, from formulas, references to them and numbers.
macro_rules! arithmetic {
    ($($operator:ident $method:ident $builtin:ident),+) => {$(
        impl<Right: Into<Math>> $operator<Right> for Math {
            type Output = Math;

            fn $method(self, right: Right) -> Math {
                Math::Call(Builtin::$builtin, vec![self, right.into()])
            }
        }

        impl<Right: Into<Math>> $operator<Right> for &Math {
            type Output = Math;

            fn $method(self, right: Right) -> Math {
                self.clone().$method(right)
            }
        }

        impl $operator<Math> for f64 {
            type Output = Math;

            fn $method(self, right: Math) -> Math {
                Math::Number(self).$method(right)
            }
        }

        impl $operator<&Math> for f64 {
            type Output = Math;

            fn $method(self, right: &Math) -> Math {
                Math::Number(self).$method(right)
            }
        }
    )+};
}

arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Neg for Math {
    type Output = Self;

    fn neg(self) -> Self {
        self.then(Builtin::Negate)
    }
}
