//! Changes to one word or clause of a rule. Clauses are counted in the order of the text, conclusions included.

use fuzzyforge::internal::model::rule::{Clause, Condition, Connective, Statement};
use fuzzyforge::internal::model::{Side, System};

/// One change to a rule's statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Rewording {
    ReplaceClause(usize, Clause),
    RemoveClause(usize),
    /// Changes the connective of one run of joined conditions. Runs are counted from the outside in, and left to right.
    Join(usize, Connective),
    /// Adds a clause to the end of one run of joined conditions.
    Extend(usize, Clause),
    /// Joins a clause to the whole condition, which gets brackets if it has the other connective.
    AddCondition(Connective, Clause),
    AddConclusion(Clause),
}

impl Rewording {
    pub fn apply(self, statement: &mut Statement) {
        let conditions = statement.condition.clauses().len();
        match self {
            Self::ReplaceClause(index, new) if index >= conditions => {
                statement.conclusions[index - conditions].clause = new
            }
            Self::ReplaceClause(index, new) => {
                let mut indices = 0..;
                statement.condition.for_each_clause(&mut |clause| {
                    if indices.next() == Some(index) {
                        clause.clone_from(&new);
                    }
                });
            }
            Self::RemoveClause(index) if index >= conditions => drop(statement.conclusions.remove(index - conditions)),
            Self::RemoveClause(index) => {
                if let Some(rest) = without_clause(&statement.condition, index, &mut (0..)) {
                    statement.condition = rest;
                }
            }
            Self::Join(run, new) => {
                if let Some((connective, _)) = nth_run(&mut statement.condition, run, &mut (0..)) {
                    *connective = new;
                }
            }
            Self::Extend(run, clause) => {
                if let Some((_, parts)) = nth_run(&mut statement.condition, run, &mut (0..)) {
                    parts.push(Condition::Is(clause));
                }
            }
            Self::AddCondition(connective, clause) => match &mut statement.condition {
                Condition::Joined(own, parts) if *own == connective => parts.push(Condition::Is(clause)),
                whole => *whole = Condition::Joined(connective, vec![whole.clone(), Condition::Is(clause)]),
            },
            Self::AddConclusion(clause) => statement.conclusions.push(clause.into()),
        }
    }
}

/// A clause on the first variable of one side that `statement` does not name yet, with its first set. Conditions may
/// name an input twice, so they fall back on the first.
pub fn fresh_clause(system: &System, side: Side, statement: Option<&Statement>) -> Option<Clause> {
    let named = statement.map(Statement::clauses).unwrap_or_default();
    let clauses = || system.side(side).iter().filter_map(|it| Some(Clause::new(&it.name, &it.sets.first()?.name)));
    let unused = clauses().find(|fresh| !named.iter().any(|clause| clause.names(&fresh.variable.text, None)));
    unused.or_else(|| clauses().next().filter(|_| side == Side::Input))
}

type Counter = std::ops::RangeFrom<usize>;

fn without_clause(condition: &Condition, index: usize, indices: &mut Counter) -> Option<Condition> {
    match condition {
        Condition::Is(_) => (indices.next() != Some(index)).then(|| condition.clone()),
        Condition::Hedged(hedge, inner) => Some(without_clause(inner, index, indices)?.hedged(*hedge)),
        Condition::Joined(connective, parts) => {
            let parts: Vec<Condition> = parts.iter().filter_map(|part| without_clause(part, index, indices)).collect();
            (!parts.is_empty()).then(|| Condition::joined(*connective, parts))
        }
    }
}

fn nth_run<'a>(
    condition: &'a mut Condition,
    run: usize,
    runs: &mut Counter,
) -> Option<(&'a mut Connective, &'a mut Vec<Condition>)> {
    match condition {
        Condition::Is(_) => None,
        Condition::Hedged(_, inner) => nth_run(inner, run, runs),
        Condition::Joined(connective, parts) => match runs.next() == Some(run) {
            true => Some((connective, parts)),
            false => parts.iter_mut().find_map(|part| nth_run(part, run, runs)),
        },
    }
}
