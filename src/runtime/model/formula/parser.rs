//! Recursive descent over a formula's characters.

use super::{Builtin, Expression};
use crate::runtime::model::rule::{Name, Span};
use crate::runtime::model::{Choice, limits, name};

/// Why a formula does not parse.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("at character {column}: {message}")]
pub struct FormulaError {
    column: usize,
    message: String,
}

impl FormulaError {
    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

type Parsed<V> = Result<Expression<V>, FormulaError>;

/// A wider language than a preset's: it has `<`, `==` and the like, and these functions as well.
pub struct Extension<V: 'static> {
    /// Each function's name, and the numbers of arguments that it may have.
    pub functions: Vec<(&'static str, &'static [usize])>,
    /// Makes a leaf of the tree from a function's index and its arguments.
    pub call: fn(usize, Vec<Expression<V>>) -> V,
}

/// The signs of comparison, longer ones first so that `<=` is not read as `<`.
const COMPARISONS: [(&str, Builtin); 9] = [
    ("<=", Builtin::AtMost),
    (">=", Builtin::AtLeast),
    ("==", Builtin::Equal),
    ("!=", Builtin::NotEqual),
    ("≤", Builtin::AtMost),
    ("≥", Builtin::AtLeast),
    ("≠", Builtin::NotEqual),
    ("<", Builtin::Below),
    (">", Builtin::Above),
];

/// The most operations in a formula. Even a long sum is a deep tree, and trees are walked by recursion.
pub const MAX_OPERATIONS: usize = 500;

pub fn parse<V: From<Name>>(text: &str, extension: Option<&Extension<V>>) -> Parsed<V> {
    let mut parser = Parser { text, extension, at: 0, depth: 0, operations: 0 };
    let expression = parser.comparison()?;
    if parser.peek().is_some() { parser.fail(parser.at, "expected an operator") } else { Ok(expression) }
}

/// Where the names of variables are, found without parsing.
pub fn variable_spans(text: &str) -> Vec<Span> {
    let mut parser = Parser::<Name> { text, extension: None, at: 0, depth: 0, operations: 0 };
    let mut spans = Vec::new();
    while let Some(next) = parser.peek() {
        if name::continues(next) {
            let span = parser.word();
            if name::starts(next) && parser.peek() != Some('(') {
                spans.push(span);
            }
        } else {
            parser.at += next.len_utf8();
        }
    }
    spans
}

struct Parser<'a, V: 'static> {
    text: &'a str,
    extension: Option<&'a Extension<V>>,
    at: usize,
    depth: usize,
    operations: usize,
}

impl<V: From<Name>> Parser<'_, V> {
    fn comparison(&mut self) -> Parsed<V> {
        let left = self.sum()?;
        let Some(builtin) = self.take_comparison() else { return Ok(left) };
        let right = self.sum()?;
        let at = self.at;
        if self.take_comparison().is_some() {
            return self.fail(at, "comparisons do not chain; write (a < b) * (b < c)");
        }
        self.call(builtin, vec![left, right])
    }

    fn take_comparison(&mut self) -> Option<Builtin> {
        self.extension.and(self.peek())?;
        let (sign, builtin) = COMPARISONS.into_iter().find(|(sign, _)| self.text[self.at..].starts_with(sign))?;
        self.at += sign.len();
        Some(builtin)
    }

    fn sum(&mut self) -> Parsed<V> {
        self.chain(&[('+', Builtin::Add), ('-', Builtin::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<V> {
        self.chain(&[('*', Builtin::Multiply), ('/', Builtin::Divide), ('%', Builtin::Remainder)], Self::signed)
    }

    fn chain(&mut self, operators: &[(char, Builtin)], operand: fn(&mut Self) -> Parsed<V>) -> Parsed<V> {
        let mut left = operand(self)?;
        while let Some(&(_, builtin)) = operators.iter().find(|(symbol, _)| self.take(*symbol)) {
            let right = operand(self)?;
            left = self.call(builtin, vec![left, right])?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<V> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return self.fail(self.at, "the formula nests too deeply");
        }
        let value = if self.take('-') {
            let inner = self.signed()?;
            self.call(Builtin::Negate, vec![inner])
        } else if self.take('+') {
            self.signed()
        } else {
            self.power()
        };
        self.depth -= 1;
        value
    }

    fn power(&mut self) -> Parsed<V> {
        let base = self.atom()?;
        if !self.take('^') {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.call(Builtin::Power, vec![base, exponent])
    }

    fn atom(&mut self) -> Parsed<V> {
        match self.peek() {
            Some('(') => {
                self.at += 1;
                let inner = self.comparison()?;
                self.close(inner)
            }
            Some('0'..='9' | '.') => self.number(),
            Some(first) if name::starts(first) => {
                let span = self.word();
                let text = span.of(self.text).to_owned();
                if self.take('(') { self.function(span) } else { Ok(Expression::Variable(Name { text, span }.into())) }
            }
            _ => self.fail(self.at, "expected a number, a name or a bracket"),
        }
    }

    fn function(&mut self, span: Span) -> Parsed<V> {
        let word = span.of(self.text);
        let added = self.extension.map_or(&[][..], |extension| &extension.functions);
        let index = added.iter().position(|(name, _)| name.eq_ignore_ascii_case(word));
        let call = if let Some((index, extension)) = index.zip(self.extension) {
            let arguments = self.arguments(span, added[index].1)?;
            self.operation(Expression::Variable((extension.call)(index, arguments)))?
        } else if let Some(builtin) = Builtin::function(word) {
            let arguments = self.arguments(span, &[builtin.arity()])?;
            self.call(builtin, arguments)?
        } else {
            let names = Builtin::ALL.iter().map(|builtin| builtin.caption()).filter(|name| name.len() > 1);
            let names = added.iter().map(|(name, _)| *name).chain(names);
            return self.fail(span.start, &name::unknown("function", word, names));
        };
        self.close(call)
    }

    /// The arguments of the function whose name is at `span`, which takes one of `counts`.
    fn arguments(&mut self, span: Span, counts: &[usize]) -> Result<Vec<Expression<V>>, FormulaError> {
        let mut arguments = vec![self.comparison()?];
        while self.take(',') {
            arguments.push(self.comparison()?);
        }
        if !counts.contains(&arguments.len()) {
            let counts = name::list(counts.iter().map(|&count| name::count(count, "argument")), "or");
            return self.fail(span.start, &format!("{} takes {counts}", span.of(self.text)));
        }
        Ok(arguments)
    }

    fn number(&mut self) -> Parsed<V> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        while let Some(byte) = bytes.get(self.at) {
            let signs_exponent = matches!(byte, b'+' | b'-') && matches!(bytes[self.at - 1], b'e' | b'E');
            if !(matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E') || signs_exponent) {
                break;
            }
            self.at += 1;
        }
        match self.text[start..self.at].parse() {
            Ok(value) if f64::is_finite(value) => Ok(Expression::Number(value)),
            _ => self.fail(start, "this is not a finite number"),
        }
    }

    fn call(&mut self, builtin: Builtin, arguments: Vec<Expression<V>>) -> Parsed<V> {
        self.operation(Expression::Call(builtin, arguments))
    }

    fn operation(&mut self, expression: Expression<V>) -> Parsed<V> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return self.fail(self.at, &format!("too many operations; the limit is {MAX_OPERATIONS}"));
        }
        Ok(expression)
    }

    fn close(&mut self, inner: Expression<V>) -> Parsed<V> {
        if self.take(')') { Ok(inner) } else { self.fail(self.at, "expected a closing bracket") }
    }

    fn word(&mut self) -> Span {
        let (start, rest) = (self.at, &self.text[self.at..]);
        self.at += rest.find(|c| !name::continues(c)).unwrap_or(rest.len());
        Span { start, end: self.at }
    }

    fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        self.text[self.at..].chars().next()
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = self.peek() == Some(symbol);
        self.at += usize::from(found);
        found
    }

    fn fail<T>(&self, at: usize, message: &str) -> Result<T, FormulaError> {
        Err(FormulaError { column: self.text[..at].chars().count() + 1, message: message.to_owned() })
    }
}
