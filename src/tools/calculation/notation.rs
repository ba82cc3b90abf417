//! Writing a formula down. Where brackets go is settled here, and a [`Notation`] spells the parts.

use super::Math;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, number};
use crate::tools::numerics::digits::{subscript, superscript};

/// How one format spells the parts of a formula. Parts are joined by putting one after another.
pub trait Notation {
    /// A number with no sign and no exponent.
    fn digits(&self, digits: &str) -> String;
    /// A letter with a subscript, which may be empty and may hold a name of the author's.
    fn symbol(&self, letter: &str, subscript: &str) -> String;
    /// Upright text, which may be the author's.
    fn name(&self, text: &str) -> String;
    fn unit(&self, text: &str) -> String;
    /// One of `= + − · × , mod`, between two operands.
    fn operator(&self, sign: &str) -> String;
    /// `−` or `Σ`, before one operand.
    fn prefix(&self, sign: &str) -> String;
    /// Round brackets, or the bars of an absolute value. `is_tall` says that there is a fraction inside.
    fn brackets(&self, pair: [&str; 2], inside: &str, is_tall: bool) -> String;
    fn fraction(&self, above: &str, below: &str) -> String;
    fn power(&self, base: &str, exponent: &str) -> String;
    fn root(&self, inside: &str) -> String;

    /// Whether all is written along one line, so that fractions, powers and roots need brackets.
    fn is_linear(&self) -> bool {
        false
    }
}

/// How tightly a formula holds together, from loose to tight.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Negative,
    Sum,
    Product,
    Power,
    Atom,
}

impl Math {
    pub fn written(&self, notation: &dyn Notation) -> String {
        match self {
            Self::Number(value) => written_number(*value, notation),
            Self::Symbol(letter, subscript) => notation.symbol(letter, subscript),
            Self::Name(text) => notation.name(text),
            Self::Known(symbol, _) => symbol.written(notation),
            Self::Total(term) => notation.prefix("Σ") + &term.at_least(Binding::Product, notation),
            Self::Applied(function, arguments) => function.written(notation) + &listed(arguments, notation),
            Self::Call(builtin, arguments) => written_call(*builtin, arguments, notation),
        }
    }

    /// The formula, in brackets unless it holds together as tightly as `least`.
    fn at_least(&self, least: Binding, notation: &dyn Notation) -> String {
        let text = self.written(notation);
        if self.binding(notation) < least { notation.brackets(["(", ")"], &text, self.is_tall()) } else { text }
    }

    fn binding(&self, notation: &dyn Notation) -> Binding {
        match self {
            Self::Number(value) if *value < 0.0 => Binding::Negative,
            Self::Number(value) if value.is_finite() && number::exact(*value).contains('e') => Binding::Product,
            Self::Known(symbol, _) => symbol.binding(notation),
            Self::Call(Builtin::Negate, _) => Binding::Negative,
            Self::Call(Builtin::Add | Builtin::Subtract | Builtin::Remainder, _) | Self::Total(_) => Binding::Sum,
            Self::Call(Builtin::Divide, _) if !notation.is_linear() => Binding::Power,
            Self::Call(Builtin::Multiply | Builtin::Divide, _) => Binding::Product,
            Self::Call(Builtin::Power, _) => Binding::Power,
            _ => Binding::Atom,
        }
    }

    /// Whether the formula has a fraction in it.
    pub(super) fn is_tall(&self) -> bool {
        matches!(self, Self::Call(builtin, arguments) if *builtin == Builtin::Divide || arguments.iter().any(Self::is_tall))
    }
}

fn written_number(value: f64, notation: &dyn Notation) -> String {
    if !value.is_finite() {
        return notation.name("undefined");
    }
    let (text, sign) = (number::exact(value.abs()), if value < 0.0 { notation.prefix("−") } else { String::new() });
    let Some((digits, exponent)) = text.split_once('e') else { return sign + &notation.digits(&text) };
    let power = notation.power(&notation.digits("10"), &written_number(exponent.parse().unwrap_or(0.0), notation));
    sign + &notation.digits(digits) + &notation.operator("×") + &power
}

fn listed(arguments: &[Math], notation: &dyn Notation) -> String {
    let each: Vec<String> = arguments.iter().map(|argument| argument.written(notation)).collect();
    notation.brackets(["(", ")"], &each.join(&notation.operator(",")), arguments.iter().any(Math::is_tall))
}

fn written_call(builtin: Builtin, arguments: &[Math], notation: &dyn Notation) -> String {
    let infix = |sign: &str, first: Binding, rest: Binding| {
        let operand = |(index, it): (usize, &Math)| it.at_least(if index == 0 { first } else { rest }, notation);
        arguments.iter().enumerate().map(operand).collect::<Vec<_>>().join(&notation.operator(sign))
    };
    let part = |index: usize, if_linear: Binding| {
        arguments[index].at_least(if notation.is_linear() { if_linear } else { Binding::Negative }, notation)
    };
    match builtin {
        Builtin::Add => infix("+", Binding::Negative, Binding::Sum),
        Builtin::Subtract => infix("−", Binding::Negative, Binding::Product),
        Builtin::Multiply => infix("·", Binding::Product, Binding::Product),
        Builtin::Remainder => infix("mod", Binding::Power, Binding::Power),
        Builtin::Negate => notation.prefix("−") + &arguments[0].at_least(Binding::Product, notation),
        Builtin::Divide => notation.fraction(&part(0, Binding::Product), &part(1, Binding::Power)),
        Builtin::Power => notation.power(&arguments[0].at_least(Binding::Atom, notation), &part(1, Binding::Atom)),
        Builtin::Sqrt => notation.root(&part(0, Binding::Atom)),
        Builtin::Abs => notation.brackets(["|", "|"], &arguments[0].written(notation), arguments[0].is_tall()),
        Builtin::Log => notation.name("ln") + &listed(arguments, notation),
        function => notation.name(function.caption()) + &listed(arguments, notation),
    }
}

/// Unicode text on one line.
pub struct PlainText;

impl Notation for PlainText {
    fn digits(&self, digits: &str) -> String {
        digits.into()
    }

    fn symbol(&self, letter: &str, index: &str) -> String {
        letter.to_owned() + &subscript(index).unwrap_or_else(|| format!("[{index}]"))
    }

    fn name(&self, text: &str) -> String {
        text.into()
    }

    fn unit(&self, text: &str) -> String {
        format!(" {text}")
    }

    fn operator(&self, sign: &str) -> String {
        match sign {
            "," => ", ".into(),
            "×" => sign.into(),
            _ => format!(" {sign} "),
        }
    }

    fn prefix(&self, sign: &str) -> String {
        if sign == "Σ" { "Σ ".into() } else { sign.into() }
    }

    fn brackets(&self, [open, close]: [&str; 2], inside: &str, _: bool) -> String {
        format!("{open}{inside}{close}")
    }

    fn fraction(&self, above: &str, below: &str) -> String {
        format!("{above} / {below}")
    }

    fn power(&self, base: &str, exponent: &str) -> String {
        base.to_owned() + &exponent.replace('−', "-").parse().map_or_else(|_| format!("^{exponent}"), superscript)
    }

    fn root(&self, inside: &str) -> String {
        format!("√{inside}")
    }

    fn is_linear(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_go_only_where_they_change_the_meaning() {
        let [a, b, c] = &["a", "b", "c"].map(Math::letter);
        for (formula, expected) in [
            (a - (b - c), "a − (b − c)"),
            (a - b - c, "a − b − c"),
            ((a + b) / (2.0 * c), "(a + b) / (2 · c)"),
            (-(a - b).pow(2.0), "−(a − b)²"),
            (Math::Number(-3.0).pow(2.0 * c), "(−3)^(2 · c)"),
            (a / 2e-9 * (b / c).then(Builtin::Sqrt), "a / (2×10⁻⁹) · √(b / c)"),
        ] {
            assert_eq!(formula.written(&PlainText), expected);
        }
    }
}
