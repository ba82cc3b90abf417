//! Defuzzifying without a curve: each rule's value, and their weighted average or sum.

use super::aggregation::{Level, Outcome};
use super::equation::Equation;
use super::{Evaluation, MAX_TERMS, Math, Step, end, ends, shapes};
use crate::runtime::model::formula::{Builtin, Expression};
use crate::runtime::model::{Bound, Interval, Shape, validate};

/// The longest formula of the author's that is written out, in bytes.
const MAX_FORMULA: usize = 300;

/// A level with the value that it stands for.
pub struct Valued<'a> {
    pub level: &'a Level<'a>,
    /// What the lower and the upper function give, which may be in either order.
    pub values: Interval,
}

impl Valued<'_> {
    /// The value of one of the two functions, as a symbol with its value.
    pub fn value(&self, bound: Bound) -> Math {
        let (suffix, value) = end(self.values, bound);
        Math::indexed("z", format!("{}{suffix}", self.level.label)).worth(value)
    }
}

impl Outcome<'_> {
    pub fn of_values(&self, step: &mut Step, result: f64) {
        let all = self.write_values(step);
        let terms = all.iter().map(|it| [it.level.weight(Bound::Upper), it.value(Bound::Upper)]);
        let formula = self.average(step, terms);
        self.conclude(step, &formula, result);
    }

    /// Writes the sums over some pairs of a weight and a value, and returns the formula of their average or sum.
    pub fn average(&self, step: &mut Step, terms: impl Iterator<Item = [Math; 2]> + Clone) -> Math {
        let weight = Math::letter(if self.inference.defuzzifier.uses_aggregation() { "α" } else { "w" });
        let sum =
            step.add_up((&weight * Math::letter("z")).total(), terms.clone().map(|[weight, value]| weight * value));
        if self.inference.defuzzifier.is_sum() {
            sum
        } else {
            sum / step.add_up(weight.total(), terms.map(|[it, _]| it))
        }
    }

    /// Writes the value that each level stands for, and returns the levels that have one.
    pub fn write_values(&self, step: &mut Step) -> Vec<Valued<'_>> {
        let Evaluation { engine, trace, .. } = self.evaluation;
        let valued = self.levels.iter().filter_map(|level| {
            let value = |bound| engine.term_value(trace, self.index, level.term, level.strength.upper, bound);
            let upper = value(Bound::Upper)?;
            Some(Valued { level, values: Interval { lower: value(Bound::Lower)?, upper } })
        });
        let all: Vec<Valued<'_>> = valued.collect();
        for own in all.iter().take(MAX_TERMS) {
            for (bound, _, value) in ends(own.values) {
                let (symbol, range) = (own.value(bound).with_symbols(), Some(self.output.range));
                let (formula, remark) = self.formula(own.level, bound);
                let equation = match formula {
                    Some(formula) => Equation::working_within(symbol, &formula, value, range),
                    None => Equation::stating(symbol, value, range),
                };
                step.write(equation.remarking(remark));
            }
        }
        if all.len() > MAX_TERMS {
            step.say(format!("These are the first {MAX_TERMS} of {} values. All count below.", all.len()));
        }
        if all.len() < self.levels.len() {
            step.say("A set that is 0 over the whole range has no value, and its rules do not count.");
        }
        all
    }

    /// The formula of a level's value if it has one, and a remark on where the value comes from.
    fn formula(&self, level: &Level<'_>, bound: Bound) -> (Option<Math>, String) {
        let (term, set) = (self.term(level.term), self.term_name(level.term));
        let function = self.output.sets[term.set].function.concluded(bound, &term.hedges, false);
        let is_inverted = self.inference.defuzzifier.is_tsukamoto() && function.inverse(0.5).is_some();
        match &function.shape {
            Shape::Linear(linear) if linear.coefficients.len() > MAX_TERMS => (None, set),
            Shape::Formula(formula) if formula.text().len() > MAX_FORMULA => (None, set),
            shape @ (Shape::Linear(_) | Shape::Formula(_)) => (
                validate::expression(self.evaluation.system, self.index, shape).map(|it| self.evaluation.math(&it)),
                set,
            ),
            _ if term.hedges.is_empty() && is_inverted => match shapes::inverse(function, level.weight(Bound::Upper)) {
                Some((formula, shape)) => (Some(formula), format!("where {set} equals the strength; {shape}")),
                None => (None, format!("where {set} comes nearest to the strength")),
            },
            _ if !term.hedges.is_empty() || function.value().is_none() => (None, format!("the centroid of {set}")),
            _ if function.as_constant().is_some() => (None, set),
            _ => (None, format!("the peak of {set}")),
        }
    }
}

impl Evaluation<'_> {
    /// A formula of the author's, with this evaluation's values.
    fn math(self, expression: &Expression<usize>) -> Math {
        match expression {
            Expression::Number(value) => Math::Number(*value),
            Expression::Variable(index) => {
                let title = self.system.variables().nth(*index).map_or("", |(_, variable)| variable.title());
                Math::name(title).worth(self.trace.values()[*index])
            }
            Expression::Call(Builtin::Add, parts) if parts[0] == Expression::Number(0.0) => self.math(&parts[1]),
            Expression::Call(builtin, parts) => {
                Math::Call(*builtin, parts.iter().map(|part| self.math(part)).collect())
            }
        }
    }
}
