//! Other tools' formulas, which have other operators and bind them in other orders.

use super::draft::Dialect;
use crate::runtime::formats::infix::Printer;
use crate::runtime::model::formula::{Builtin, Expression, Formula, MAX_OPERATIONS};
use crate::runtime::model::{limits, name};

type Tree = Expression<String>;

/// How tightly operators bind, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Sum,
    Product,
    Power,
    Operand,
}

/// The formula that computes what `text` does in the dialect's tool.
///
/// The text is kept if it means the same to us. It is also kept if it does not parse, so that the
/// fault is reported in the usual way.
pub fn read(text: &str, dialect: Dialect) -> Formula {
    let as_written = Formula::new(text);
    let mut parser = Parser { rest: text, dialect, depth: 0, operations: 0 };
    let Some(tree) = parser.expression(Precedence::Or).filter(|_| parser.rest.trim().is_empty()) else {
        return as_written;
    };
    let own = as_written.expression().map(|own| own.bind(&|word| Ok::<_, ()>(Tree::Variable(word.text.clone()))));
    if own.is_ok_and(|own| own.as_ref() == Ok(&tree)) {
        return as_written;
    }
    Formula::new(Printer { variable: &String::clone, functions: &[] }.print(&tree))
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    operations: usize,
}

impl<'a> Parser<'a> {
    /// An operand, and then any operators that bind at least as tightly as `least`.
    fn expression(&mut self, least: Precedence) -> Option<Tree> {
        self.depth += 1;
        let mut left = if self.depth > 4 * limits::NESTING { None } else { self.operand() }?;
        while let Some((symbol, _, on_right)) = self.operator().filter(|(_, precedence, _)| *precedence >= least) {
            self.take(symbol);
            let right = self.expression(on_right)?;
            left = self.binary(symbol, left, right)?;
        }
        self.depth -= 1;
        Some(left)
    }

    /// The next operator, its precedence, and the least that an operator in its right operand has.
    fn operator(&self) -> Option<(&'static str, Precedence, Precedence)> {
        use Precedence::*;
        let (remainder, right_of_power) = match self.dialect.is_jfuzzylogic_like() {
            true => (("%", Power, Operand), Operand),
            false => (("%", Product, Power), Power),
        };
        let operators = [
            ("or", Or, And),
            ("and", And, Sum),
            ("+", Sum, Product),
            ("-", Sum, Product),
            ("**", Power, right_of_power),
            ("^", Power, right_of_power),
            ("*", Product, Power),
            ("/", Product, Power),
            remainder,
        ];
        let next = self.rest.trim_start();
        let word = &next[..next.find(|c| !name::continues(c)).unwrap_or(next.len())];
        operators
            .into_iter()
            .find(|(symbol, ..)| if word.is_empty() { next.starts_with(symbol) } else { word == *symbol })
    }

    fn binary(&mut self, symbol: &str, left: Tree, right: Tree) -> Option<Tree> {
        let builtin = match symbol {
            "or" | "and" => {
                let both = vec![self.truth(left)?, self.truth(right)?];
                return self.call(if symbol == "or" { Builtin::Max } else { Builtin::Min }, both);
            }
            // pyfuzzylite's remainder has the sign of the divisor.
            "%" if self.dialect == Dialect::PyFuzzyLite => {
                self.operations += 2 * right.builtins().len();
                let signed = self.call(Builtin::Remainder, vec![left, right.clone()])?;
                let shifted = self.call(Builtin::Add, vec![signed, right.clone()])?;
                return self.call(Builtin::Remainder, vec![shifted, right]);
            }
            "%" => Builtin::Remainder,
            "+" => Builtin::Add,
            "-" => Builtin::Subtract,
            "*" => Builtin::Multiply,
            "/" => Builtin::Divide,
            _ => Builtin::Power,
        };
        self.call(builtin, vec![left, right])
    }

    fn operand(&mut self) -> Option<Tree> {
        if self.take("(") {
            return self.expression(Precedence::Or).filter(|_| self.take(")"));
        }
        if self.take("!") {
            let inner = self.expression(Precedence::Operand)?;
            let truth = self.truth(inner)?;
            return self.call(Builtin::Equal, vec![truth, Tree::Number(0.0)]);
        }
        if self.take("+") || self.take(".+") {
            return self.expression(Precedence::Power);
        }
        if let Some(sign) = ["~", "-", ".-"].into_iter().find(|sign| self.take(sign)) {
            // To jFuzzyLogic a sign is part of the number, so -2 ^ 2 is 4.
            let is_literal = self.dialect.is_jfuzzylogic_like() && self.rest.starts_with(|c: char| c.is_ascii_digit());
            let inner =
                self.expression(if sign == "~" || is_literal { Precedence::Operand } else { Precedence::Power })?;
            return self.call(Builtin::Negate, vec![inner]);
        }
        if let Ok((value, length)) = fast_float2::parse_partial::<f64, _>(self.rest)
            && !self.rest.starts_with(name::starts)
        {
            self.rest = &self.rest[length..];
            return value.is_finite().then_some(Tree::Number(value));
        }
        let word = self.word()?;
        if self.take("(") { self.function(word) } else { Some(Tree::Variable(word.to_owned())) }
    }

    fn function(&mut self, word: &str) -> Option<Tree> {
        let is_common_logarithm = self.dialect.is_jfuzzylogic_like() && word.eq_ignore_ascii_case("log");
        let builtin = if is_common_logarithm { Builtin::Log10 } else { Builtin::function(word)? };
        let mut arguments = vec![self.expression(Precedence::Or)?];
        while self.take(",") {
            arguments.push(self.expression(Precedence::Or)?);
        }
        if arguments.len() == builtin.arity() && self.take(")") { self.call(builtin, arguments) } else { None }
    }

    /// `value` as a truth of 1 or 0. To fuzzylite only 1 is true, and to pyfuzzylite anything but 0.
    fn truth(&mut self, value: Tree) -> Option<Tree> {
        match (&value, self.dialect) {
            (Tree::Call(builtin, _), _) if builtin.is_comparison() => Some(value),
            (_, Dialect::PyFuzzyLite) => self.call(Builtin::NotEqual, vec![value, Tree::Number(0.0)]),
            _ => self.call(Builtin::Equal, vec![value, Tree::Number(1.0)]),
        }
    }

    fn call(&mut self, builtin: Builtin, arguments: Vec<Tree>) -> Option<Tree> {
        // There is room to spare, so that a formula near our limit is still translated.
        self.operations += 1;
        (self.operations <= 4 * MAX_OPERATIONS).then_some(Tree::Call(builtin, arguments))
    }

    fn word(&mut self) -> Option<&'a str> {
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(|c| !name::continues(c)).unwrap_or(self.rest.len()));
        word.starts_with(name::starts).then_some(word)
    }

    /// Skips white space, and then `symbol` if that is next.
    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }
}
