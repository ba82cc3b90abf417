//! One line of working, with as many digits as it takes to redo it.

use std::fmt;

use super::{Math, Notation, PlainText};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Range, math, name, number};

/// The significant digits of a result.
const DIGITS: usize = 4;
/// A number that has no more digits than this is shown whole.
const SHORT: usize = 6;
/// A result this much smaller than the numbers that it came from is what rounding left of zero.
const NOISE: f64 = 1e-12;

/// The most characters of a formula in symbols that has a fraction, which no printer can break across lines.
const MAX_FRACTION: usize = 110;

/// A symbol, its formula, the formula with its numbers, and the result, all of them equal.
#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    /// What stands between the equals signs. A side that would only repeat its neighbour is left out.
    pub sides: Vec<Math>,
    /// The result's unit, which may be empty.
    pub unit: String,
    /// A few words on where the formula comes from, which may be empty.
    pub remark: String,
}

impl Equation {
    /// A formula that has no one value, with whatever numbers are known put in.
    pub(super) fn defining(symbol: Math, formula: &Math) -> Self {
        Self::of_sides([symbol, formula.with_symbols(), formula.with_numbers(|value| rounded(value, DIGITS))])
    }

    /// A result that has no formula to show.
    pub(super) fn stating(symbol: Math, result: f64, range: Option<Range>) -> Self {
        Self::of_sides([symbol, rounded(result, digits_within(range, result)).into()])
    }

    /// A long sum, with digits to spare for the line that uses it.
    pub(super) fn stating_sum(symbol: Math, total: f64) -> Self {
        Self::of_sides([symbol, rounded(total, SHORT).into()])
    }

    pub(super) fn working(symbol: Math, formula: &Math, result: f64) -> Self {
        Self::working_within(symbol, formula, result, None)
    }

    /// A formula that comes to `result`, which is shown finely enough to tell apart a thousandth of `range`.
    pub(super) fn working_within(symbol: Math, formula: &Math, result: f64, range: Option<Range>) -> Self {
        let is_noise = range.is_some_and(|range| result.abs() < range.span() * NOISE) && formula.value() == Some(0.0);
        let result = if is_noise { 0.0 } else { result };
        let (numbers, shown) = redoable(formula, DIGITS, result, digits_within(range, result));
        let fits = |symbols: &Math| !symbols.is_tall() || symbols.written(&PlainText).chars().count() <= MAX_FRACTION;
        let symbols = Some(formula.with_symbols()).filter(fits).unwrap_or_else(|| numbers.clone());
        Self::of_sides([symbol.with_symbols(), symbols, numbers, shown.into()])
    }

    fn of_sides(sides: impl Into<Vec<Math>>) -> Self {
        let mut sides = sides.into();
        sides.dedup();
        Self { sides, unit: String::new(), remark: String::new() }
    }

    pub(super) fn remarking(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    pub(super) fn in_unit(self, unit: &str) -> Self {
        Self { unit: name::excerpt(unit.trim()), ..self }
    }

    /// The number that the equation ends in, as it is shown.
    pub fn result(&self) -> Option<f64> {
        self.sides.last()?.value()
    }

    /// The sides and the unit, without the remark.
    pub fn written(&self, notation: &dyn Notation) -> String {
        let sides: Vec<String> = self.sides.iter().map(|side| side.written(notation)).collect();
        sides.join(&notation.operator("="))
            + &if self.unit.is_empty() { String::new() } else { notation.unit(&self.unit) }
    }
}

impl fmt::Display for Equation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(&PlainText))?;
        if self.remark.is_empty() { Ok(()) } else { write!(f, "   ({})", self.remark) }
    }
}

/// A number for a table or a sentence.
pub fn cell(value: f64) -> String {
    cell_within(value, None)
}

pub fn cell_within(value: f64, range: Option<Range>) -> String {
    Math::Number(rounded(value, digits_within(range, value))).written(&PlainText)
}

/// The cells of some factors and of their product, which a calculator gives from those cells.
pub fn product_cells(factors: &[f64]) -> Vec<String> {
    let known = factors.iter().map(|&factor| Math::letter("x").worth(factor));
    let formula = Math::joined(Builtin::Multiply, known);
    let (numbers, product) = redoable(&formula, SHORT, factors.iter().product(), DIGITS);
    numbers.numbers().into_iter().chain([product]).map(|value| Math::Number(value).written(&PlainText)).collect()
}

/// The sum of some terms, which is zero if they cancel but for rounding.
pub fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (total, size) = terms.fold((0.0, 0.0), |(total, size), term: f64| (total + term, size + term.abs()));
    if total.abs() < size * NOISE { 0.0 } else { total }
}

/// The formula with its numbers, and the result, in the fewest digits with which the one still rounds to the other.
/// The formula's numbers have at least `operand_least` digits, and the result `least`.
fn redoable(formula: &Math, operand_least: usize, result: f64, least: usize) -> (Math, f64) {
    let is_lost = |redone: f64| (redone - result).abs() > result.abs() * 1e-6;
    let size = formula.numbers().into_iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    let has_cancelled =
        formula.value().is_some_and(|redone| is_lost(redone) && result.abs().max(redone.abs()) < size * NOISE);
    let result = if has_cancelled { 0.0 } else { result };
    // A result that lies halfway between two roundings needs a digit more.
    let tries =
        (least..least + 3).flat_map(|digits| (operand_least..=17).map(move |operand_digits| (digits, operand_digits)));
    let mut found = tries.filter(|_| result.is_finite()).filter_map(|(digits, operand_digits)| {
        let (numbers, shown) = (formula.with_numbers(|value| rounded(value, operand_digits)), rounded(result, digits));
        let shown_digits = (digits..17).find(|&count| number::significant(shown, count) == shown).unwrap_or(17);
        let last_place = math::pow(10.0, math::log10(shown.abs()).floor() + 1.0 - shown_digits as f64);
        let slack = if shown == 0.0 { size * NOISE } else { last_place * 0.499 };
        ((numbers.value()? - shown).abs() <= slack).then_some((numbers, shown))
    });
    found.next().unwrap_or_else(|| (formula.with_numbers(|value| rounded(value, SHORT)), rounded(result, least)))
}

fn digits_within(range: Option<Range>, value: f64) -> usize {
    let wanted = range.map_or(0.0, |range| math::log10(value.abs()).floor() + 1.0 + range.decimals() as f64);
    (wanted as usize).clamp(DIGITS, 14)
}

/// `value` to so many digits. A short number stays whole, and so does the part of any before the point.
fn rounded(value: f64, digits: usize) -> f64 {
    let short = number::significant(value, SHORT);
    if digits < 15 && (short - value).abs() <= value.abs() * 1e-14 {
        return short + 0.0;
    }
    let whole_digits = Some(math::log10(value.abs()) as usize).filter(|&it| it < 9).map_or(0, |it| it + 1);
    number::significant(value, digits.max(whole_digits)) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(a: f64, b: f64) -> String {
        Equation::working(Math::letter("d"), &(Math::letter("a").worth(a) - Math::letter("b").worth(b)), a - b)
            .to_string()
    }

    #[test]
    fn a_line_has_the_digits_that_its_result_needs() {
        assert_eq!(difference(2.0 / 3.0, 0.125), "d = a − b = 0.6667 − 0.125 = 0.5417");
        assert_eq!(difference(2.0 / 3.0, 0.666), "d = a − b = 0.6666667 − 0.666 = 0.0006667");
        assert_eq!(difference(0.3, -1e-7), "d = a − b = 0.3 − (−1×10⁻⁷) = 0.3");
    }
}
