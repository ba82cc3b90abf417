//! Recursive descent over a formula's characters.

use super::{Builtin, Expression};
use crate::model::rule::{Name, Span};
use crate::model::{Choice, limits, name};

/// Why a formula does not parse.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("at character {column}: {message}")]
pub struct FormulaError {
    column: usize,
    message: String,
}

type Parsed = Result<Expression<Name>, FormulaError>;

/// A long sum is as deep a tree as a deep one, and trees are walked by recursion.
pub const MAX_OPERATIONS: usize = 500;

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser { text, at: 0, depth: 0, operations: 0 };
    let expression = parser.sum()?;
    if parser.peek().is_some() { parser.fail(parser.at, "expected an operator") } else { Ok(expression) }
}

/// Where the names of variables are, found without parsing.
pub fn variable_spans(text: &str) -> Vec<Span> {
    let mut parser = Parser { text, at: 0, depth: 0, operations: 0 };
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

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    operations: usize,
}

impl Parser<'_> {
    fn sum(&mut self) -> Parsed {
        self.chain(&[('+', Builtin::Add), ('-', Builtin::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&[('*', Builtin::Multiply), ('/', Builtin::Divide), ('%', Builtin::Remainder)], Self::signed)
    }

    fn chain(&mut self, operators: &[(char, Builtin)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(&(_, builtin)) = operators.iter().find(|(symbol, _)| self.take(*symbol)) {
            let right = operand(self)?;
            left = self.call(builtin, vec![left, right])?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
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

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        if !self.take('^') {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.call(Builtin::Power, vec![base, exponent])
    }

    fn atom(&mut self) -> Parsed {
        match self.peek() {
            Some('(') => {
                self.at += 1;
                let inner = self.sum()?;
                self.close(inner)
            }
            Some('0'..='9' | '.') => self.number(),
            Some(first) if name::starts(first) => {
                let span = self.word();
                let text = span.of(self.text).to_owned();
                if self.take('(') { self.function(span) } else { Ok(Expression::Variable(Name { text, span })) }
            }
            _ => self.fail(self.at, "expected a number, a name or a bracket"),
        }
    }

    fn function(&mut self, span: Span) -> Parsed {
        let word = span.of(self.text);
        let Some(builtin) = Builtin::function(word) else {
            let names = Builtin::ALL.iter().map(|builtin| builtin.caption()).filter(|name| name.len() > 1);
            let message = format!("there is no function {}; {}", name::quoted(word), name::hint(word, names));
            return self.fail(span.start, &message);
        };
        let mut arguments = vec![self.sum()?];
        while self.take(',') {
            arguments.push(self.sum()?);
        }
        if arguments.len() != builtin.arity() {
            return self.fail(span.start, &format!("{word} takes {}", name::count(builtin.arity(), "argument")));
        }
        let call = self.call(builtin, arguments)?;
        self.close(call)
    }

    fn number(&mut self) -> Parsed {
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

    fn call(&mut self, builtin: Builtin, arguments: Vec<Expression<Name>>) -> Parsed {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return self.fail(self.at, &format!("too many operations; the limit is {MAX_OPERATIONS}"));
        }
        Ok(Expression::Call(builtin, arguments))
    }

    fn close(&mut self, inner: Expression<Name>) -> Parsed {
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

    fn fail(&self, at: usize, message: &str) -> Parsed {
        Err(FormulaError { column: self.text[..at].chars().count() + 1, message: message.to_owned() })
    }
}
