//! Outputs in conditions, for the formats that cannot have them.
//!
//! Such a clause has the aggregated strength of the rules above that conclude its set. Often that
//! is just the OR of their conditions, which can then take its place.

use std::collections::HashMap;

use super::{Draft, DraftRule};
use crate::runtime::model::rule::{Condition, Connective};
use crate::runtime::model::{SetId, Side, limits};
use crate::tools::export::profile::Feature;

/// The longest condition that is written out. A chain multiplies its conditions' length at each link.
const MAX_WORDS: usize = 150;

/// For each concluded set, the indices of the rules so far that conclude it.
type Sources = HashMap<SetId, Vec<usize>>;

impl Draft<'_> {
    /// Rewrites or switches off each rule that reads an output, unless the format allows that.
    pub(super) fn inline_chains(&mut self) {
        if self.profile.has(Feature::OutputsAsConditions) {
            return;
        }
        let (mut sources, is_general) = (Sources::new(), !self.original.chooses_rules());
        for index in 0..self.rules.len() {
            if !self.rules[index].rule.enabled {
                continue;
            }
            let clauses = self.rules[index].statement.condition.clauses();
            if clauses.iter().any(|clause| self.id(clause).variable.side == Side::Output) {
                let mut rule = self.rules[index].clone();
                match self.inlined(&rule.statement.condition, &rule, &sources).filter(|it| is_general && is_short(it)) {
                    Some(condition) => {
                        rule.statement.condition = condition;
                        self.losses
                            .note(rule.place(), "an output as a condition becomes the conditions that lead to it");
                    }
                    None => self.switch_off(&mut rule, "an output as a condition"),
                }
                self.rules[index] = rule;
            }
            for conclusion in &self.rules[index].statement.conclusions {
                sources.entry(self.id(&conclusion.clause)).or_default().push(index);
            }
        }
    }

    /// A part of `reader`'s condition with inputs alone, if there is one of equal degree.
    fn inlined(&self, condition: &Condition, reader: &DraftRule, sources: &Sources) -> Option<Condition> {
        let inlined = |part| self.inlined(part, reader, sources);
        let clause = match condition {
            Condition::Is(clause) if self.id(clause).variable.side == Side::Input => return Some(condition.clone()),
            Condition::Is(clause) => clause,
            Condition::Hedged(hedge, inner) => return Some(Condition::Hedged(*hedge, inlined(inner)?.into())),
            Condition::Joined(connective, parts) => {
                return Some(Condition::Joined(*connective, parts.iter().map(inlined).collect::<Option<_>>()?));
            }
        };
        let (id, (and, or)) = (self.id(clause), self.operators(reader));
        let aggregation = self.system.inference(self.variable(id.variable)).aggregation;
        let indices = sources.get(&id).filter(|it| it.len() == 1 || (aggregation == or && it.len() <= MAX_WORDS))?;
        let strength = |&index: &usize| {
            let (source, statement) = (&self.rules[index], &self.rules[index].statement);
            let is_plain =
                statement.weight == 1.0 && statement.conclusions.iter().all(|it| it.strength_hedges.is_empty());
            let (its_and, its_or) = self.operators(source);
            let agrees = (its_and == and || !statement.condition.uses(Connective::And))
                && (its_or == or || !statement.condition.uses(Connective::Or));
            (source.rule.enabled && is_plain && agrees && is_short(&statement.condition))
                .then(|| statement.condition.clone())
        };
        let either = Condition::joined(Connective::Or, indices.iter().map(strength).collect::<Option<_>>()?);
        let hedged = clause.hedges.iter().rev().fold(either, |inner, &hedge| Condition::Hedged(hedge, inner.into()));
        Some(hedged).filter(is_short)
    }
}

fn is_short(condition: &Condition) -> bool {
    limits::words(&condition.to_string()) <= MAX_WORDS
}
