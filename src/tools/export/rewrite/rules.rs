//! Bringing each rule within the format's grammar.

use std::collections::{BTreeMap, HashSet};

use super::condition::{self, Inward, MAX_ALTERNATIVES};
use super::{Draft, DraftRule};
use crate::runtime::model::rule::{Clause, Conclusion, Condition, Connective};
use crate::runtime::model::{Hedge, SNorm, SetId, TNorm};
use crate::tools::export::profile::Feature;

impl Draft<'_> {
    pub(super) fn list_switched_off_rules(&mut self) {
        for rule in self.rules.iter().filter(|rule| !rule.rule.enabled) {
            self.losses.omit(rule.place(), "the rule is switched off, and so is left out");
        }
    }

    pub(super) fn sets_in_conditions(&self) -> HashSet<SetId> {
        let clauses = self.active_rules().flat_map(|rule| rule.statement.condition.clauses());
        clauses.map(|clause| self.id(clause)).collect()
    }

    pub(super) fn fit_rules(&mut self) {
        let read = self.sets_in_conditions();
        self.each_rule(Self::split_conclusions);
        self.each_rule(|draft, mut rule| {
            draft.move_strength_hedges(&mut rule);
            draft.push_hedges(&mut rule);
            draft.derive_conditions(&mut rule);
            draft.derive_conclusions(&mut rule, &read);
            vec![rule]
        });
        self.each_rule(Self::split_alternatives);
    }

    /// Replaces each rule that is switched on with those that `change` makes of it.
    pub(super) fn each_rule(&mut self, change: impl Fn(&mut Self, DraftRule) -> Vec<DraftRule>) {
        for rule in std::mem::take(&mut self.rules) {
            let competes = rule.rule.enabled && !self.system.activation(&rule.rule).is_general();
            let place = rule.place();
            let made = if rule.rule.enabled { change(self, rule) } else { vec![rule] };
            if competes && made.iter().filter(|rule| rule.rule.enabled).count() != 1 {
                self.losses.warn(place, "the rule is split or dropped, so its activation chooses among other rules");
            }
            self.rules.extend(made);
        }
    }

    pub(super) fn operators(&self, rule: &DraftRule) -> (TNorm, SNorm) {
        let (own, settings) = (rule.rule.operators, &self.system.settings);
        (own.and.unwrap_or(settings.and), own.or.unwrap_or(settings.or))
    }

    fn names_a_variable_twice<'c>(&self, clauses: impl IntoIterator<Item = &'c Clause>) -> bool {
        let mut seen = HashSet::new();
        !clauses.into_iter().all(|clause| seen.insert(self.id(clause).variable))
    }

    fn split_conclusions(&mut self, rule: DraftRule) -> Vec<DraftRule> {
        let conclusions = &rule.statement.conclusions;
        // A rule block has one implication and, in FCL, one aggregation.
        let block = |conclusion: &Conclusion| {
            let inference = self.system.inference(self.variable(self.id(&conclusion.clause).variable));
            let aggregation = Some(inference.aggregation).filter(|_| !self.profile.has(Feature::OutputsAsConditions));
            (inference.implication, aggregation.map(|aggregation| (aggregation, inference.defuzzifier)))
        };
        let clauses = conclusions.iter().map(|conclusion| &conclusion.clause);
        let can_stay = self.profile.has(Feature::SeveralConclusions)
            && (self.profile.has(Feature::RepeatedVariables) || !self.names_a_variable_twice(clauses.clone()))
            && conclusions.windows(2).all(|pair| block(&pair[0]) == block(&pair[1]))
            // FuzzyLite carries a hedge on to the later conclusions.
            && conclusions.iter().all(|conclusion| conclusion.strength_hedges.is_empty());
        if can_stay || conclusions.len() < 2 {
            return vec![rule];
        }
        let concluded: HashSet<_> = clauses.map(|clause| self.id(clause)).collect();
        let feeds_itself = rule.statement.condition.clauses().iter().any(|clause| concluded.contains(&self.id(clause)));
        self.losses.rewrote(rule.place(), !feeds_itself, "the rule is split into one for each conclusion");
        let mut bare = rule;
        let conclusions = std::mem::take(&mut bare.statement.conclusions);
        let single = |conclusion| {
            let mut rule = bare.clone();
            rule.statement.conclusions = vec![conclusion];
            rule
        };
        conclusions.into_iter().map(single).collect()
    }

    /// Moves hedges from a rule's strength to its condition, if the format has none. A power moves exactly, since it
    /// can be applied to the weight too.
    fn move_strength_hedges(&mut self, rule: &mut DraftRule) {
        let (place, statement) = (rule.place(), &mut rule.statement);
        let [conclusion] = &mut statement.conclusions[..] else { return };
        if self.profile.has(Feature::Hedges) {
            conclusion.strength_hedges = condition::simplified(&conclusion.strength_hedges);
            return;
        }
        for hedge in std::mem::take(&mut conclusion.strength_hedges).into_iter().rev() {
            let exact = matches!(hedge, Hedge::Very | Hedge::Somewhat);
            if exact {
                statement.weight = hedge.apply(statement.weight);
            }
            statement.condition = Condition::Hedged(hedge, statement.condition.clone().into());
            self.losses.rewrote(place.clone(), exact, "a hedge on the rule's strength moves to its condition");
        }
    }

    fn push_hedges(&mut self, rule: &mut DraftRule) {
        let (and, or) = self.operators(rule);
        let mut inward = Inward::new(and, or, self.profile.has(Feature::NegatedBrackets));
        rule.statement.condition = inward.push(&rule.statement.condition, &[]);
        let had_brackets = rule.rule.text().contains('(') && !self.profile.has(Feature::Brackets);
        if inward.moved {
            self.losses.rewrote(rule.place(), inward.exact, "NOT or a hedge before a bracket moves inside it");
        } else if had_brackets && rule.statement.condition.flat().is_some() {
            self.losses.note(rule.place(), "brackets that change nothing are dropped");
        } else if self.profile.has(Feature::EditorData) && rule.statement.condition != rule.rule.syntax().condition {
            self.losses.note(rule.place(), "the condition is put more plainly");
        }
    }

    /// Splits an OR of ANDs into a rule for each AND, where the format has no brackets.
    fn split_alternatives(&mut self, mut rule: DraftRule) -> Vec<DraftRule> {
        let condition = &rule.statement.condition;
        let repeats = !self.profile.has(Feature::RepeatedVariables) && self.names_a_variable_twice(condition.clauses());
        if self.profile.has(Feature::Brackets) || (condition.flat().is_some() && !repeats) {
            return vec![rule];
        }
        let Some(alternatives) = condition::alternatives(condition) else {
            self.switch_off(&mut rule, &format!("brackets, and it would take over {MAX_ALTERNATIVES} rules"));
            return vec![rule];
        };
        if alternatives.len() > 1 {
            // Every AND and implication grows with its arguments, and so commutes with the maximum.
            let takes_maximum = |conclusion: &Conclusion| {
                let inference = self.system.inference(self.variable(self.id(&conclusion.clause).variable));
                inference.defuzzifier.uses_curve() && inference.aggregation == SNorm::Maximum
            };
            let exact =
                self.operators(&rule).1 == SNorm::Maximum && rule.statement.conclusions.iter().all(takes_maximum);
            self.losses.rewrote(rule.place(), exact, "the rule is split into one for each side of its OR");
        }
        let part = |clauses: Vec<Clause>| {
            let clauses = if repeats { self.one_clause_each(&rule, clauses) } else { clauses };
            let mut part = rule.clone();
            part.statement.condition =
                Condition::joined(Connective::And, clauses.into_iter().map(Condition::Is).collect());
            part
        };
        alternatives.into_iter().map(part).collect()
    }

    fn one_clause_each(&mut self, rule: &DraftRule, clauses: Vec<Clause>) -> Vec<Clause> {
        let mut by_variable: BTreeMap<_, Vec<Clause>> = BTreeMap::new();
        for clause in clauses {
            by_variable.entry(self.id(&clause).variable).or_default().push(clause);
        }
        let one = |clauses: Vec<Clause>| match <[Clause; 1]>::try_from(clauses) {
            Ok([only]) => only,
            Err(clauses) => self.derive_curve(rule, &clauses),
        };
        by_variable.into_values().map(one).collect()
    }
}
