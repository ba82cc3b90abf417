//! The algebra of conditions.

use crate::runtime::model::rule::{Clause, Condition, Connective};
use crate::runtime::model::{Hedge, SNorm, TNorm};

/// The most rules that one rule may be split into.
pub const MAX_ALTERNATIVES: usize = 64;

/// Moves hedges from before brackets onto the clauses, and drops the brackets that do nothing.
pub struct Inward {
    and: TNorm,
    or: SNorm,
    /// Whether `NOT (…)` may stay.
    keeps_not: bool,
    /// Whether a hedge has entered a bracket.
    pub moved: bool,
    /// Whether the operators made every move of a hedge into a bracket an identity.
    pub exact: bool,
}

impl Inward {
    pub fn new(and: TNorm, or: SNorm, keeps_not: bool) -> Self {
        Self { and, or, keeps_not, moved: false, exact: true }
    }

    /// `condition` with `hedges` before it.
    pub fn push(&mut self, condition: &Condition, hedges: &[Hedge]) -> Condition {
        match condition {
            Condition::Is(clause) => {
                Condition::Is(Clause { hedges: simplified(&[hedges, &clause.hedges].concat()), ..clause.clone() })
            }
            Condition::Hedged(Hedge::Not, inner)
                if self.keeps_not && hedges.is_empty() && matches!(**inner, Condition::Joined(..)) =>
            {
                Condition::Hedged(Hedge::Not, self.push(inner, &[]).into())
            }
            Condition::Hedged(hedge, inner) => self.push(inner, &simplified(&[hedges, &[*hedge]].concat())),
            Condition::Joined(connective, parts) => {
                let connective = hedges.iter().rev().fold(*connective, |inner, &hedge| self.cross(hedge, inner));
                let parts = parts.iter().flat_map(|part| match self.push(part, hedges) {
                    Condition::Joined(inner, parts) if inner == connective => parts,
                    other => vec![other],
                });
                Condition::Joined(connective, parts.collect())
            }
        }
    }

    /// The connective once `hedge` has moved from before it to each of its parts.
    fn cross(&mut self, hedge: Hedge, connective: Connective) -> Connective {
        self.moved = true;
        self.exact &= match (hedge, connective) {
            (Hedge::Not, _) => self.and.dual() == self.or,
            (Hedge::Very | Hedge::Somewhat, Connective::And) => matches!(self.and, TNorm::Minimum | TNorm::Product),
            (_, Connective::And) => self.and == TNorm::Minimum,
            (_, Connective::Or) => self.or == SNorm::Maximum,
        };
        match (hedge, connective) {
            (Hedge::Not, Connective::And) => Connective::Or,
            (Hedge::Not, Connective::Or) => Connective::And,
            _ => connective,
        }
    }
}

/// The hedges without `NOT NOT`, and without those that `ANY` overrides.
pub fn simplified(hedges: &[Hedge]) -> Vec<Hedge> {
    let mut kept = Vec::new();
    for &hedge in hedges {
        if hedge == Hedge::Not && kept.last() == Some(&Hedge::Not) {
            kept.pop();
        } else {
            kept.push(hedge);
        }
        if hedge == Hedge::Any {
            break;
        }
    }
    kept
}

/// A condition with no hedged brackets as an OR of ANDs, unless that would be too long.
pub fn alternatives(condition: &Condition) -> Option<Vec<Vec<Clause>>> {
    match condition {
        Condition::Is(clause) => Some(vec![vec![clause.clone()]]),
        Condition::Hedged(..) => None,
        Condition::Joined(Connective::Or, parts) => parts.iter().try_fold(Vec::new(), |mut all, part| {
            all.extend(alternatives(part)?);
            (all.len() <= MAX_ALTERNATIVES).then_some(all)
        }),
        Condition::Joined(Connective::And, parts) => parts.iter().try_fold(vec![Vec::new()], |mut all, part| {
            let next = alternatives(part)?;
            if let [only] = &next[..] {
                all.iter_mut().for_each(|clauses| clauses.extend_from_slice(only));
                return Some(all);
            }
            let pairs = all.iter().flat_map(|left| next.iter().map(move |right| [&left[..], right].concat()));
            (all.len() * next.len() <= MAX_ALTERNATIVES).then(|| pairs.collect())
        }),
    }
}
