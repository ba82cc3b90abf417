//! The operators, functions and constants of a formula.

use crate::runtime::model::{Choice, choices, math};

/// Names that stand for a number unless a variable has them.
pub const CONSTANTS: [(&str, f64); 2] = [("pi", std::f64::consts::PI), ("e", std::f64::consts::E)];

choices! {
    /// An operator or a function. The caption is how a formula spells it.
    Builtin {
        Add: "+", "Sum";
        Subtract: "-", "Difference";
        Multiply: "*", "Product";
        Divide: "/", "Quotient";
        Remainder: "%", "Remainder, with the sign of the dividend";
        Power: "^", "Power";
        Min: "min", "The lesser";
        Max: "max", "The greater";
        Atan2: "atan2", "The angle of a vector, from y and x";
        Above: "gt", "1 if the first is greater, else 0";
        AtLeast: "ge", "1 if the first is greater or equal, else 0";
        Below: "lt", "1 if the first is less, else 0";
        AtMost: "le", "1 if the first is less or equal, else 0";
        Equal: "eq", "1 if they are equal, else 0";
        NotEqual: "neq", "1 if they differ, else 0";
        Negate: "-", "Change of sign";
        Abs: "abs", "Absolute value";
        Sqrt: "sqrt", "Square root";
        Exp: "exp", "Exponential";
        Log: "log", "Natural logarithm";
        Log10: "log10", "Common logarithm";
        Log1p: "log1p", "Natural logarithm of one more than the argument";
        Sin: "sin", "Sine";
        Cos: "cos", "Cosine";
        Tan: "tan", "Tangent";
        Asin: "asin", "Inverse sine";
        Acos: "acos", "Inverse cosine";
        Atan: "atan", "Inverse tangent";
        Sinh: "sinh", "Hyperbolic sine";
        Cosh: "cosh", "Hyperbolic cosine";
        Tanh: "tanh", "Hyperbolic tangent";
        Asinh: "asinh", "Inverse hyperbolic sine";
        Acosh: "acosh", "Inverse hyperbolic cosine";
        Atanh: "atanh", "Inverse hyperbolic tangent";
        Floor: "floor", "Round down";
        Ceil: "ceil", "Round up";
        Round: "round", "Round to the nearest, halves away from zero";
    }
}

impl Builtin {
    /// The function called `name`, C's spellings included.
    pub fn function(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "fabs" => Some(Self::Abs),
            "pow" => Some(Self::Power),
            "fmod" => Some(Self::Remainder),
            "ln" => Some(Self::Log),
            name => Self::ALL.iter().copied().find(|builtin| builtin.caption() == name),
        }
    }

    /// How many arguments the builtin takes.
    pub fn arity(self) -> usize {
        if self < Self::Negate { 2 } else { 1 }
    }

    /// Whether the builtin compares two numbers, and so gives 0 or 1.
    pub fn is_comparison(self) -> bool {
        (Self::Above..=Self::NotEqual).contains(&self)
    }

    /// The same as [`Self::apply`], with the commonest spelt out to spare them a call.
    #[inline(always)]
    pub fn apply_inline(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            _ => self.apply(a, b),
        }
    }

    /// The builtin's result. `b` is ignored where there is one argument.
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power => math::pow(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Atan2 => math::atan2(a, b),
            Self::Above => f64::from(a > b),
            Self::AtLeast => f64::from(a >= b),
            Self::Below => f64::from(a < b),
            Self::AtMost => f64::from(a <= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Exp => math::exp(a),
            Self::Log => math::ln(a),
            Self::Log10 => math::log10(a),
            Self::Log1p => math::ln_1p(a),
            Self::Sin => math::sin(a),
            Self::Cos => math::cos(a),
            Self::Tan => math::tan(a),
            Self::Asin => math::asin(a),
            Self::Acos => math::acos(a),
            Self::Atan => math::atan(a),
            Self::Sinh => math::sinh(a),
            Self::Cosh => math::cosh(a),
            Self::Tanh => math::tanh(a),
            Self::Asinh => math::asinh(a),
            Self::Acosh => math::acosh(a),
            Self::Atanh => math::atanh(a),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
        }
    }
}
