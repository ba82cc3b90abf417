//! Reads the notation in which the [`helpers`](super::helpers) are written.
//!
//! It is arithmetic with comparisons, `&&` and `||`. A call is of another helper, or else of a
//! function of formulas. `/` promises that the divisor is not 0, and `divide` does not.
//! `whole` rounds down a number that is small and not negative.

use super::{Builder, helpers};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Choice, Comparison};
use crate::tools::codegen::program::{Index, Local, Real, Test};

/// Reads one expression or test. The text is our own, so a fault in it is a bug.
pub struct Reader<'a> {
    pub builder: &'a mut Builder,
    pub locals: &'a [(&'static str, Local)],
    pub rest: &'static str,
}

impl Reader<'_> {
    pub fn test(&mut self) -> Test {
        let all = |reader: &mut Self| reader.joined("&&", Test::All, Self::comparison);
        self.joined("||", Test::Any, all)
    }

    fn joined(&mut self, word: &str, join: fn(Vec<Test>) -> Test, part: impl Fn(&mut Self) -> Test) -> Test {
        let mut parts = vec![part(self)];
        while self.take(word) {
            parts.push(part(self));
        }
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    }

    fn comparison(&mut self) -> Test {
        if self.take("is_nan") {
            return Test::IsNan(self.atom());
        }
        if self.take("is_not_finite") {
            return Test::IsNotFinite(self.atom());
        }
        let left = self.sum();
        // Each longer sign is listed before its first character alone.
        let comparison = Comparison::ALL.iter().find(|it| self.take(it.caption())).expect("a comparison");
        Test::Compare(left, *comparison, self.sum())
    }

    pub fn sum(&mut self) -> Real {
        let mut sum = self.product();
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.take(sign)) {
            sum = if sign == "+" { sum + self.product() } else { sum - self.product() };
        }
        sum
    }

    fn product(&mut self) -> Real {
        let mut product = self.atom();
        while let Some(sign) = ["*", "/"].into_iter().find(|sign| self.take(sign)) {
            product = if sign == "*" { product * self.atom() } else { product / self.atom() };
        }
        product
    }

    fn atom(&mut self) -> Real {
        if self.take("-") {
            return -self.atom();
        }
        if self.take("(") {
            return self.arguments().remove(0);
        }
        let end = self.rest.find(|c: char| !(c.is_alphanumeric() || "._".contains(c))).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        if self.take("(") {
            let mut arguments = self.arguments();
            if word == "whole" {
                return Real::Of(Index::Floor(arguments.remove(0).into()).into());
            }
            return match Builtin::function(word).or((word == "divide").then_some(Builtin::Divide)) {
                Some(builtin) if helpers::find(word).is_none() => self.builder.math(builtin, arguments),
                _ => self.builder.call(word, arguments),
            };
        }
        let local = self.locals.iter().find(|(name, _)| *name == word).map(|(_, local)| Real::Local(*local));
        local.unwrap_or_else(|| Real::Number(word.parse().expect("a parameter, a local or a number")))
    }

    /// Reads a call's arguments, up to and including the closing bracket.
    fn arguments(&mut self) -> Vec<Real> {
        let mut arguments = vec![self.sum()];
        while self.take(",") {
            arguments.push(self.sum());
        }
        assert!(self.take(")"), "a closing bracket before {}", self.rest);
        arguments
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }
}
