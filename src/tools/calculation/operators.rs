//! AND, OR and the hedges as formulas.

use super::equation::{Equation, cell};
use super::{Math, Step};
use crate::runtime::model::formula::Builtin::{self, Add, Max, Min, Multiply, Sqrt};
use crate::runtime::model::{Choice, Hedge, SNorm, TNorm};

/// A formula, with the value that the engine's own arithmetic gives it.
#[derive(Clone)]
pub struct Degree {
    pub formula: Math,
    pub value: f64,
    /// The names of the operators in the formula that cannot be told by their looks.
    pub remarks: Vec<String>,
}

impl Degree {
    pub fn known(symbol: Math, value: f64) -> Self {
        Self::plain(symbol.worth(value), value)
    }

    pub fn plain(formula: Math, value: f64) -> Self {
        Self { formula, value, remarks: Vec::new() }
    }
}

/// Builds formulas within a step. A part that a formula would repeat gets a line and a letter of its own.
pub struct Working<'a> {
    step: &'a mut Step,
    /// How many parts have a letter.
    named: usize,
}

impl<'a> Working<'a> {
    pub fn new(step: &'a mut Step) -> Self {
        Self { step, named: 0 }
    }

    /// Writes the line that gives `symbol` a degree, and returns the symbol with that value.
    pub fn conclude(&mut self, symbol: Math, Degree { formula, value, mut remarks }: Degree) -> Math {
        remarks.dedup();
        self.step.write(Equation::working(symbol.clone(), &formula, value).remarking(remarks.join("; ")));
        symbol.worth(value)
    }

    /// Writes a result whose formula would be too long.
    pub fn state(&mut self, symbol: Math, result: f64, remark: String) {
        self.step.write(Equation::stating(symbol, result, None).remarking(remark));
    }

    fn letter_for(&mut self, degree: Degree) -> Math {
        if !matches!(degree.formula, Math::Call(..)) {
            return degree.formula;
        }
        self.named += 1;
        self.conclude(Math::indexed("t", self.named), degree)
    }

    /// Applies hedges as they are written, so the last acts first.
    pub fn hedged(&mut self, hedges: &[Hedge], degree: Degree) -> Degree {
        hedges.iter().rev().fold(degree, |Degree { formula, value, remarks }, hedge| {
            let own = if value > 1.0 { Math::joined(Min, [1.0.into(), formula]) } else { formula };
            let formula = match hedge {
                Hedge::Not => 1.0 - own,
                Hedge::Very => own.pow(2.0),
                Hedge::Somewhat => own.then(Sqrt),
                Hedge::Extremely if value <= 0.5 => 2.0 * own.pow(2.0),
                Hedge::Extremely => 1.0 - 2.0 * (1.0 - own).pow(2.0),
                Hedge::Seldom if value <= 0.5 => (own / 2.0).then(Sqrt),
                Hedge::Seldom => 1.0 - ((1.0 - own) / 2.0).then(Sqrt),
                Hedge::Any => 1.0.into(),
            };
            Degree { formula, value: hedge.apply(value), remarks }
        })
    }

    pub fn and(&mut self, norm: TNorm, parts: Vec<Degree>) -> Degree {
        let apply = |a: f64, b: f64| if a == 0.0 { 0.0 } else { norm.apply(a, b) };
        match norm {
            TNorm::Minimum => at_once(Min, parts, apply),
            TNorm::Product => at_once(Multiply, parts, apply),
            _ => self.in_pairs(parts, (norm.caption(), norm.help()), apply, |a, b, value| match norm {
                TNorm::BoundedDifference if a.value() != Some(0.0) => {
                    Some(Math::joined(Max, [0.0.into(), a + b - 1.0]))
                }
                TNorm::EinsteinProduct if value > 0.0 => Some(a * b / (2.0 - a - b + a * b)),
                TNorm::HamacherProduct if value > 0.0 => Some(a * b / (a + b - a * b)),
                _ => (value > 0.0).then(|| Math::joined(Min, [a.clone(), b.clone()])),
            }),
        }
    }

    pub fn or(&mut self, norm: SNorm, parts: Vec<Degree>) -> Degree {
        let apply = |a: f64, b: f64| norm.apply(a, b);
        match norm {
            SNorm::Maximum => at_once(Max, parts, apply),
            SNorm::Sum => at_once(Add, parts, apply),
            _ => self.in_pairs(parts, (norm.caption(), norm.help()), apply, |a, b, value| match norm {
                SNorm::ProbabilisticSum => Some(a + b - a * b),
                SNorm::BoundedSum => Some(Math::joined(Min, [1.0.into(), a + b])),
                _ if value == 1.0 => None,
                SNorm::EinsteinSum => Some((a + b) / (1.0 + a * b)),
                SNorm::HamacherSum => Some((a + b - 2.0 * a * b) / (1.0 - a * b)),
                _ => Some(Math::joined(Max, [a.clone(), b.clone()])),
            }),
        }
    }

    /// Joins parts two at a time. `formula` gives none where the operator's definition has a constant.
    fn in_pairs(
        &mut self,
        parts: Vec<Degree>,
        (caption, help): (&str, &str),
        apply: impl Fn(f64, f64) -> f64,
        formula: impl Fn(&Math, &Math, f64) -> Option<Math>,
    ) -> Degree {
        let joined = parts.into_iter().reduce(|a, b| {
            let (value, operands) = (apply(a.value, b.value), [a.value, b.value].map(cell));
            let own = formula(&self.letter_for(a), &self.letter_for(b), value);
            let remark = match own {
                Some(_) => caption.to_owned(),
                None => format!("{caption} of {}: {}", operands.join(" and "), help.replacen("The", "the", 1)),
            };
            Degree { formula: own.unwrap_or(value.into()), value, remarks: vec![remark] }
        });
        joined.unwrap_or(Degree::plain(0.0.into(), 0.0))
    }
}

fn at_once(operator: Builtin, parts: Vec<Degree>, apply: impl Fn(f64, f64) -> f64) -> Degree {
    let value = parts.iter().map(|part| part.value).reduce(apply).unwrap_or(0.0);
    let remarks = parts.iter().flat_map(|part| &part.remarks).cloned().collect();
    Degree { formula: Math::joined(operator, parts.into_iter().map(|part| part.formula)), value, remarks }
}
