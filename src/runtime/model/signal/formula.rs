//! The formulas of controllers and plants: a conclusion's, with comparisons and the functions that have a memory.

use std::sync::{Arc, LazyLock};

use crate::runtime::model::formula::{self, Expression, Extension, FormulaError};
use crate::runtime::model::rule::Name;
use crate::runtime::model::{Choice, choices, name, number};

/// The name by which a plant's formula reads the time.
pub const TIME: &str = "t";
/// The name by which a formula reads the time since the last update.
pub const STEP: &str = "dt";

choices! {
    /// A function that a conclusion's formula does not have. The caption is how a formula spells it.
    Function {
        Rate: "rate", "rate(x) is the change of x since the last update, per second";
        Integral: "integral", "integral(x) or integral(x, low, high) adds x up over time";
        Previous: "previous", "previous(x, start) is what x was at the last update, and start at the first";
        Lowpass: "lowpass", "lowpass(x, T) smooths x with the time constant T";
        Clamp: "clamp", "clamp(x, low, high) keeps x within bounds";
        Sign: "sign", "sign(x) is -1, 0 or 1";
        Step: "step", "step(T) is 0 before the time T, and 1 from then on";
        Delay: "delay", "delay(x, T) is what x was T seconds ago, and 0 until then";
        Noise: "noise", "noise(sigma) is a normal draw for each sample";
        Uniform: "uniform", "uniform(low, high) is one draw for the whole run";
    }
}

/// A leaf of a formula's tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Name(Name),
    Call(Function, Vec<Expression<Term>>),
}

/// A formula's text, with what it parses to.
#[derive(Clone, Debug)]
pub struct Formula(Arc<(String, Result<Expression<Term>, FormulaError>)>);

static EXTENSION: LazyLock<Extension<Term>> = LazyLock::new(|| Extension {
    functions: Function::ALL.iter().map(|function| (function.caption(), function.arities())).collect(),
    call: |index, arguments| Term::Call(Function::ALL[index], arguments),
});

impl Function {
    /// The fault of a call whose bounds are the wrong way round.
    pub const CROSSED_BOUNDS: &str = "the low bound is above the high one; swap them";
    /// The fault of a formula whose value is not a finite number.
    pub const NO_VALUE: &str =
        "there is no finite value; look for a division by 0, or a root or logarithm of a negative number";

    /// Whether the function needs a simulation's clock or seed, so that a controller cannot use it.
    pub fn is_for_plants(self) -> bool {
        self >= Self::Step
    }

    fn arities(self) -> &'static [usize] {
        match self {
            Self::Step | Self::Rate | Self::Noise | Self::Sign => &[1],
            Self::Integral => &[1, 3],
            Self::Previous | Self::Lowpass | Self::Delay | Self::Uniform => &[2],
            Self::Clamp => &[3],
        }
    }
}

impl From<Name> for Term {
    fn from(name: Name) -> Self {
        Self::Name(name)
    }
}

impl Formula {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        // Text that is copied from a paper has these signs, and Python writes a power with two stars.
        let plain = text.replace(['−', '–'], "-").replace('×', "*").replace("**", "^ ");
        let parsed = formula::parse(&plain, Some(&EXTENSION));
        Self(Arc::new((text, parsed)))
    }

    pub fn text(&self) -> &str {
        &self.0.0
    }

    pub fn expression(&self) -> Result<&Expression<Term>, &FormulaError> {
        self.0.1.as_ref()
    }

    /// The formula's tree, or what to tell its author.
    pub fn checked(&self) -> Result<&Expression<Term>, String> {
        let is_empty = self.text().trim().is_empty();
        self.expression()
            .map_err(|error| if is_empty { "this is empty; write a formula".into() } else { error.to_string() })
    }

    /// The formula's value, if it is just a number.
    pub fn number(&self) -> Option<f64> {
        self.text().trim().parse().ok().filter(|value: &f64| value.is_finite())
    }

    /// The names that the formula reads, even if it does not parse.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        formula::variable_spans(self.text()).into_iter().map(|span| span.of(self.text()))
    }

    pub fn calls(&self, function: Function) -> bool {
        fn within(expression: &Expression<Term>, function: Function) -> bool {
            expression.mentions(&|term| match term {
                Term::Call(own, arguments) => *own == function || arguments.iter().any(|it| within(it, function)),
                Term::Name(_) => false,
            })
        }
        self.expression().is_ok_and(|expression| within(expression, function))
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if self.names().any(|own| name::same(own, old)) {
            *self = Self::new(formula::renamed(self.text(), old, new));
        }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl From<f64> for Formula {
    fn from(value: f64) -> Self {
        Self::new(number::exact(value))
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}
