//! New sets that stand for hedged or combined clauses.

use std::collections::HashSet;

use super::condition::simplified;
use super::curve::Goal;
use super::{Draft, DraftRule};
use crate::runtime::engine::inspect::fixed_value;
use crate::runtime::model::rule::Clause;
use crate::runtime::model::{Choice, Function, Hedge, Kind, SetId, Shape, math};
use crate::tools::export::profile::Feature;

impl Draft<'_> {
    pub(super) fn derive_conditions(&mut self, rule: &mut DraftRule) {
        if self.profile.has(Feature::Hedges) {
            return;
        }
        let mut condition = rule.statement.condition.clone();
        condition.for_each_clause(&mut |clause| {
            let negated = clause.hedges.first() == Some(&Hedge::Not);
            if clause.hedges.len() > usize::from(negated) {
                let inner = clause.hedges.split_off(usize::from(negated));
                clause.set = self.derive_curve(rule, &[Clause { hedges: inner, ..clause.clone() }]).set;
            }
        });
        rule.statement.condition = condition;
    }

    /// Gives hedged conclusions sets of their own. `read` holds the sets that conditions name.
    pub(super) fn derive_conclusions(&mut self, rule: &mut DraftRule, read: &HashSet<SetId>) {
        let mut conclusions = std::mem::take(&mut rule.statement.conclusions);
        conclusions.retain_mut(|conclusion| {
            let clause = &mut conclusion.clause;
            let id = self.id(clause);
            let function = &self.set(id).function;
            if clause.hedges.is_empty() || !function.has_curve() {
                clause.hedges.clear();
                return true;
            }
            let is_weighted = self.is_weighted(id.variable);
            let keeps_curve =
                !is_weighted || (self.profile.has(Feature::WeightedCurves) && self.profile.holds(function));
            if clause.hedges == [Hedge::Not] && self.profile.has(Feature::NegatedConclusions) && keeps_curve {
                return true;
            }
            if read.contains(&id) {
                self.losses.warn(rule.place(), "conditions that read this conclusion's set no longer see the rule");
            }
            let derived = if is_weighted {
                self.derive_value(rule, clause)
            } else {
                Some(self.derive_curve(rule, std::slice::from_ref(clause)))
            };
            derived.map(|derived| *clause = derived).is_some()
        });
        rule.rule.enabled = !conclusions.is_empty();
        rule.statement.conclusions = conclusions;
    }

    /// A plain clause for the AND of `clauses`, which are all about one variable.
    pub(super) fn derive_curve(&mut self, rule: &DraftRule, clauses: &[Clause]) -> Clause {
        let ids: Vec<SetId> = clauses.iter().map(|clause| self.id(clause)).collect();
        let key: String = clauses.iter().zip(&ids).map(|(clause, id)| format!("{id:?}{:?}", clause.hedges)).collect();
        if let Some(&Some(id)) = self.derived.get(&key) {
            return self.clause(id);
        }
        let variable = ids[0].variable;
        let parts = clauses.iter().zip(ids).map(|(clause, id)| (self.set(id).function.clone(), clause.hedges.clone()));
        let goal = Goal::new(parts.collect(), self.operators(rule).0, self.domain(variable));
        let function = match &goal.parts[..] {
            [(function, hedges)] => hedged(function, hedges),
            _ => None,
        };
        let function = function.unwrap_or_else(|| goal.polyline());
        let what = if clauses.len() > 1 { "two conditions on one variable" } else { "a set with a hedge" };
        self.losses.rewrote(rule.place(), goal.is_met_by(&function), &format!("a new set stands for {what}"));
        let id = self.add_set(variable, &name_for(clauses), function);
        self.derived.insert(key, Some(id));
        self.clause(id)
    }

    /// A plain clause for the number that a hedged conclusion stands for, if it stands for any.
    fn derive_value(&mut self, rule: &DraftRule, clause: &Clause) -> Option<Clause> {
        let id = self.id(clause);
        let key = format!("{id:?}{:?}", clause.hedges);
        if !self.derived.contains_key(&key) {
            let value = fixed_value(&self.set(id).function, &clause.hedges, self.variable(id.variable).range);
            let name = name_for(std::slice::from_ref(clause));
            let made = value.map(|value| self.add_set(id.variable, &name, Function::constant(value)));
            self.derived.insert(key.clone(), made);
        }
        let derived = self.derived[&key];
        match derived {
            Some(_) => self.losses.note(rule.place(), "a new constant stands for a set with a hedge"),
            None => self.say_empty_conclusion(rule),
        }
        derived.map(|id| self.clause(id))
    }

    pub(super) fn say_empty_conclusion(&mut self, rule: &DraftRule) {
        self.losses.omit(rule.place(), "a conclusion is dropped, since its set is 0 throughout and has no value");
    }

    fn clause(&self, id: SetId) -> Clause {
        Clause::new(&self.variable(id.variable).name, &self.set(id).name)
    }
}

/// The hedged function, where a function of the same kind is just that.
fn hedged(function: &Function, hedges: &[Hedge]) -> Option<Function> {
    simplified(hedges).iter().rev().try_fold(function.clone(), |function, hedge| {
        if *hedge == Hedge::Not {
            return (function.height == 1.0).then(|| Function { inverted: !function.inverted, ..function });
        }
        let gaussian = function.curve().filter(|curve| curve.kind == Kind::Gaussian && !function.inverted)?;
        let power: f64 = match hedge {
            Hedge::Very => 2.0,
            Hedge::Somewhat => 0.5,
            _ => return None,
        };
        let shape = Shape::new(Kind::Gaussian, &[gaussian.params[0], gaussian.params[1] / power.sqrt()]);
        Some(Function { shape, height: math::pow(function.height, power), ..function })
    })
}

/// The name of a set that stands for some clauses, such as `NotLow_VeryHigh`.
fn name_for(clauses: &[Clause]) -> String {
    let word = |clause: &Clause| clause.hedges.iter().map(|hedge| hedge.key()).collect::<String>() + &clause.set.text;
    clauses.iter().take(3).map(word).collect::<Vec<_>>().join("_")
}
