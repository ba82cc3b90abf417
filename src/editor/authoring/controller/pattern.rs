//! Recognises a formula as a pattern with its blanks filled in, and writes it out again with other fillings.

use fuzzyforge::internal::model::formula::{Builtin, Expression, variable_spans};
use fuzzyforge::internal::model::signal::{Formula, STEP, Term};
use fuzzyforge::internal::model::{name, number};

/// What stands in a blank.
#[derive(Clone, Debug, PartialEq)]
pub enum Filling {
    Number(f64),
    Name(String),
}

/// A formula in which every name but `dt` is a blank, with what fills each.
#[derive(Clone, Debug, PartialEq)]
pub struct Filled {
    pub pattern: &'static str,
    /// Each blank's name and filling, in the pattern's order.
    pub blanks: Vec<(String, Filling)>,
}

impl Filled {
    /// How `formula` fills in `pattern`, if it differs from it only by a name or a number in each blank.
    pub fn of(pattern: &'static str, formula: &Formula) -> Option<Self> {
        let mut filled = Self { pattern, blanks: Vec::new() };
        filled.fill(Formula::new(pattern).expression().ok()?, formula.expression().ok()?).then_some(filled)
    }

    pub fn get(&self, blank: &str) -> Option<&Filling> {
        self.blanks.iter().find(|(own, _)| own == blank).map(|(_, filling)| filling)
    }

    /// The name in a blank, unless that holds a number.
    pub fn name(&self, blank: &str) -> Option<&str> {
        if let Filling::Name(own) = self.get(blank)? { Some(own) } else { None }
    }

    pub fn set(&mut self, blank: &str, filling: Filling) {
        self.blanks.retain(|(own, _)| own != blank);
        self.blanks.push((blank.into(), filling));
    }

    pub fn formula(&self) -> Formula {
        let spans = variable_spans(self.pattern).into_iter().rev();
        Formula::new(spans.fold(self.pattern.to_owned(), |text, span| match self.get(span.of(self.pattern)) {
            Some(Filling::Number(value)) => span.replace(&text, &number::exact(*value)),
            Some(Filling::Name(own)) => span.replace(&text, own),
            None => text,
        }))
    }

    /// Notes what `found` has in the blanks of `wanted`, and says whether the rest is the same.
    fn fill(&mut self, wanted: &Expression<Term>, found: &Expression<Term>) -> bool {
        let mut fill_all = |wanted: &[Expression<Term>], found: &[Expression<Term>]| {
            wanted.len() == found.len() && wanted.iter().zip(found).all(|(wanted, found)| self.fill(wanted, found))
        };
        match (wanted, found) {
            (Expression::Call(own, wanted), Expression::Call(other, found)) => own == other && fill_all(wanted, found),
            (Expression::Variable(Term::Call(own, wanted)), Expression::Variable(Term::Call(other, found))) => {
                own == other && fill_all(wanted, found)
            }
            (Expression::Variable(Term::Name(blank)), _) => match Filling::of(found) {
                Some(Filling::Name(own)) if blank.text == STEP => name::same(&own, STEP),
                Some(filling) if blank.text != STEP => {
                    self.set(&blank.text, filling);
                    true
                }
                _ => false,
            },
            _ => false,
        }
    }
}

impl Filling {
    fn of(expression: &Expression<Term>) -> Option<Self> {
        match expression {
            Expression::Number(value) => Some(Self::Number(*value)),
            Expression::Variable(Term::Name(own)) => Some(Self::Name(own.text.clone())),
            Expression::Call(Builtin::Negate, inner) => match inner[..] {
                [Expression::Number(value)] => Some(Self::Number(-value)),
                _ => None,
            },
            _ => None,
        }
    }
}
