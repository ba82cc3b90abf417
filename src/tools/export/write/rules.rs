//! Rules as FCL and FLL have them: sentences, in blocks that share their operators.

use super::{Spelling, number};
use crate::runtime::model::rule::{Clause, Condition, Statement};
use crate::runtime::model::{Activation, Choice, Hedge, Inference, Rule, RuleBlock, SNorm, Side, TNorm};

/// What the rules of one block share.
#[derive(Clone, Copy, PartialEq)]
pub struct Operators {
    /// How conditions are joined by AND.
    pub and: TNorm,
    /// How conditions are joined by OR.
    pub or: SNorm,
    /// How a rule's strength shapes its set.
    pub implication: TNorm,
    /// Which of the rules fire.
    pub activation: Activation,
    /// The aggregation, where the block states it and not the output.
    pub aggregation: Option<SNorm>,
}

/// The rules that are switched on, in as few blocks as their order allows.
pub fn blocks<'a>(
    names: &Spelling<'a>,
    aggregation: impl Fn(Inference) -> Option<SNorm>,
) -> Vec<(Operators, Vec<&'a Statement>)> {
    let system = names.system;
    let order_matters = !outputs_read(names).is_empty();
    let rules: Vec<&Rule> = system.rules.iter().filter(|rule| rule.enabled).collect();
    let mut blocks: Vec<(Operators, Vec<&Statement>)> = Vec::new();
    for block in
        RuleBlock::partition(rules.iter().map(|rule| rule.activation_group.as_deref()), system.settings.activation)
    {
        let first_own = blocks.len();
        for rule in block.rules.iter().map(|&index| rules[index]) {
            let output = &system.outputs[names.id(&rule.syntax().conclusions[0].clause).variable.index];
            let inference = system.inference(output);
            let operators = Operators {
                and: rule.operators.and.unwrap_or(system.settings.and),
                or: rule.operators.or.unwrap_or(system.settings.or),
                implication: rule.operators.implication.unwrap_or(inference.implication).norm(),
                activation: block.activation,
                aggregation: aggregation(inference),
            };
            let first_open = if order_matters { blocks.len().saturating_sub(1).max(first_own) } else { first_own };
            match blocks[first_open..].iter_mut().find(|(known, _)| *known == operators) {
                Some((_, rules)) => rules.push(rule.syntax()),
                None => blocks.push((operators, vec![rule.syntax()])),
            }
        }
    }
    blocks
}

/// The indices of the outputs that conditions name.
pub fn outputs_read(names: &Spelling<'_>) -> Vec<usize> {
    let rules = names.system.rules.iter().filter(|rule| rule.enabled);
    let ids = rules.flat_map(|rule| rule.syntax().condition.clauses()).map(|clause| names.id(clause).variable);
    ids.filter(|id| id.side == Side::Output).map(|id| id.index).collect()
}

/// How a tool wants its rules written.
#[derive(Clone, Copy)]
pub struct Grammar {
    case: fn(&str) -> String,
    between_conclusions: &'static str,
}

pub const FUZZYLITE: Grammar = Grammar { case: str::to_ascii_lowercase, between_conclusions: " and " };
pub const JFUZZYLOGIC: Grammar = Grammar { case: str::to_ascii_uppercase, between_conclusions: ", " };

impl Grammar {
    pub fn sentence(self, names: &Spelling<'_>, statement: &Statement) -> String {
        let [r#if, then, with] = ["if", "then", "with"].map(self.case);
        let conclusions = statement.conclusions.iter().map(|conclusion| {
            let id = names.id(&conclusion.clause);
            format!("{} {}", self.subject(names, &conclusion.clause, &conclusion.strength_hedges), names.set(id))
        });
        let conclusions = conclusions.collect::<Vec<_>>().join(self.between_conclusions);
        let weight =
            if statement.weight == 1.0 { String::new() } else { format!(" {with} {}", number(statement.weight)) };
        format!("{if} {} {then} {conclusions}{weight}", self.condition(names, &statement.condition))
    }

    fn condition(self, names: &Spelling<'_>, condition: &Condition) -> String {
        match condition {
            // In fuzzylite, "any" takes the place of the set.
            Condition::Is(clause) if clause.hedges.contains(&Hedge::Any) => self.subject(names, clause, &clause.hedges),
            Condition::Is(clause) => {
                format!("{} {}", self.subject(names, clause, &clause.hedges), names.set(names.id(clause)))
            }
            Condition::Hedged(hedge, inner) => {
                format!("{} ({})", (self.case)(hedge.key()), self.condition(names, inner))
            }
            // Tools disagree on what binds tighter, so brackets always say.
            Condition::Joined(connective, parts) => {
                let part = |part: &Condition| match part {
                    Condition::Is(_) => self.condition(names, part),
                    _ => format!("({})", self.condition(names, part)),
                };
                parts.iter().map(part).collect::<Vec<_>>().join(&(self.case)(&format!(" {connective} ")))
            }
        }
    }

    /// All of a clause but its set.
    fn subject(self, names: &Spelling<'_>, clause: &Clause, hedges: &[Hedge]) -> String {
        let words: Vec<&str> = ["is"].into_iter().chain(hedges.iter().map(|hedge| hedge.key())).collect();
        format!("{} {}", names.variable(names.id(clause).variable), (self.case)(&words.join(" ")))
    }
}
