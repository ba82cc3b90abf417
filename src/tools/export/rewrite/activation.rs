//! Activation methods, which only FuzzyLite's rule blocks have.

use super::nearest::commonest;
use super::{Draft, DraftRule};
use crate::runtime::model::rule::Connective;
use crate::runtime::model::{Activation, Place, RuleBlock, RuleOperators};
use crate::tools::export::profile::Feature;

impl Draft<'_> {
    /// Lets every rule fire, if the format cannot choose among them.
    pub(super) fn drop_activations(&mut self) {
        if self.profile.has(Feature::Activations) {
            return;
        }
        if self.original.chooses_rules() {
            let message = format!("{} has no activation methods, so every rule fires", self.profile.name);
            self.losses.warn(Place::System, message);
        }
        self.system.settings.activation = Activation::default();
        self.rules.iter_mut().filter(|rule| rule.rule.enabled).for_each(|rule| rule.rule.activation_group = None);
    }

    /// Gives rules that compete the same operators, since they have to stand in one block.
    pub(super) fn share_block_operators(&mut self) {
        let active: Vec<usize> = (0..self.rules.len()).filter(|&index| self.rules[index].rule.enabled).collect();
        let groups = active.iter().map(|&index| self.rules[index].rule.activation_group.as_deref());
        let blocks = RuleBlock::partition(groups, self.system.settings.activation);
        for block in blocks.iter().filter(|block| !block.activation.is_general()) {
            let members = || block.rules.iter().map(|&at| active[at]);
            let used: Vec<RuleOperators> = members().map(|index| self.used_operators(&self.rules[index])).collect();
            let settings = &self.system.settings;
            let shared = RuleOperators {
                and: commonest(used.iter().filter_map(|it| it.and)).or(Some(settings.and)),
                or: commonest(used.iter().filter_map(|it| it.or)).or(Some(settings.or)),
                implication: commonest(used.iter().filter_map(|it| it.implication)).or(Some(settings.implication)),
            };
            for (index, own) in members().zip(used) {
                let kept = RuleOperators {
                    and: own.and.or(shared.and),
                    or: own.or.or(shared.or),
                    implication: own.implication.or(shared.implication),
                };
                if kept != shared {
                    let message = "the rule takes the operators of those that its activation chooses among";
                    self.losses.warn(self.rules[index].place(), message);
                }
                self.rules[index].rule.operators = shared;
            }
        }
    }

    /// The operators that make a difference to a rule.
    fn used_operators(&self, rule: &DraftRule) -> RuleOperators {
        let ((and, or), statement) = (self.operators(rule), &rule.statement);
        let mut outputs = statement.conclusions.iter().map(|conclusion| self.id(&conclusion.clause).variable);
        let shaped = outputs.find(|&id| !self.is_weighted(id)).map(|id| self.system.inference(self.variable(id)));
        RuleOperators {
            and: statement.condition.uses(Connective::And).then_some(and),
            or: statement.condition.uses(Connective::Or).then_some(or),
            implication: shaped.map(|output| rule.rule.operators.implication.unwrap_or(output.implication)),
        }
    }
}
