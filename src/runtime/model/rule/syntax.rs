//! The tree that a rule's text stands for. It prints itself as text that parses to the same tree.

use std::fmt::{self, Display};

use crate::runtime::model::{Choice, Code, Hedge, name, number};

/// A stretch of a rule's text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or("")
    }

    /// `text` with this span replaced.
    pub fn replace(self, text: &str, with: &str) -> String {
        format!("{}{with}{}", &text[..self.start], &text[self.end..])
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A fault in a rule's text.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// The text that is at fault.
    pub span: Span,
    pub code: Code,
    /// The cause and the fix.
    pub message: String,
    /// Captions, each with the whole text as it would be fixed.
    pub rewrites: Vec<(String, String)>,
}

/// A whole rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What follows IF.
    pub condition: Condition,
    /// What follows THEN.
    pub conclusions: Vec<Conclusion>,
    /// What follows WITH, or 1.
    pub weight: f64,
}

/// What comes between IF and THEN.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Is(Clause),
    /// Parts joined by one connective. There are no parts where the text had no condition.
    Joined(Connective, Vec<Condition>),
    /// `NOT (…)` and the like.
    Hedged(Hedge, Box<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
}

/// One of the things after THEN.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// Hedges outside the brackets, as in `VERY (y IS a)`, which act on the rule's strength.
    pub strength_hedges: Vec<Hedge>,
    /// The output and its set.
    pub clause: Clause,
}

/// `variable IS [hedges] set`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// What stands before IS.
    pub variable: Name,
    /// The hedges between IS and the set, NOT included.
    pub hedges: Vec<Hedge>,
    /// The set's name.
    pub set: Name,
}

/// A name as it is written. It is empty where the text lacks it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// The name in the author's letter case.
    pub text: String,
    /// Where the name is in the rule's text.
    pub span: Span,
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), span: Span::default() }
    }
}

impl Statement {
    /// The plainest kind of rule: clauses joined by AND, and one conclusion.
    pub fn simple(conditions: Vec<Clause>, conclusion: Clause) -> Self {
        Self {
            condition: Condition::joined(Connective::And, conditions.into_iter().map(Condition::Is).collect()),
            conclusions: vec![conclusion.into()],
            weight: 1.0,
        }
    }

    /// Every clause on both sides, in the order of the text.
    pub fn clauses(&self) -> Vec<&Clause> {
        let mut clauses = self.condition.clauses();
        clauses.extend(self.conclusions.iter().map(|conclusion| &conclusion.clause));
        clauses
    }
}

impl Condition {
    /// Joins `parts`, unless there is only one.
    pub fn joined(connective: Connective, parts: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Self::Joined(connective, parts),
        }
    }

    /// The condition with a hedge before it. On one clause the hedge goes after IS, which needs no brackets.
    pub fn hedged(self, hedge: Hedge) -> Self {
        let Self::Is(mut clause) = self else { return Self::Hedged(hedge, self.into()) };
        clause.hedges.insert(0, hedge);
        Self::Is(clause)
    }

    pub fn for_each_clause(&mut self, change: &mut impl FnMut(&mut Clause)) {
        match self {
            Self::Is(clause) => change(clause),
            Self::Hedged(_, inner) => inner.for_each_clause(change),
            Self::Joined(_, parts) => parts.iter_mut().for_each(|part| part.for_each_clause(change)),
        }
    }

    /// Every clause, in the order of the text.
    pub fn clauses(&self) -> Vec<&Clause> {
        fn collect<'a>(condition: &'a Condition, clauses: &mut Vec<&'a Clause>) {
            match condition {
                Condition::Is(clause) => clauses.push(clause),
                Condition::Joined(_, parts) => parts.iter().for_each(|part| collect(part, clauses)),
                Condition::Hedged(_, inner) => collect(inner, clauses),
            }
        }
        let mut clauses = Vec::new();
        collect(self, &mut clauses);
        clauses
    }

    /// Whether any part of the condition is joined by `wanted`.
    pub fn uses(&self, wanted: Connective) -> bool {
        match self {
            Self::Is(_) => false,
            Self::Hedged(_, inner) => inner.uses(wanted),
            Self::Joined(connective, parts) => *connective == wanted || parts.iter().any(|part| part.uses(wanted)),
        }
    }

    /// The clauses and their connective, if the condition needs no brackets.
    pub fn flat(&self) -> Option<(Connective, Vec<&Clause>)> {
        match self {
            Self::Is(clause) => Some((Connective::And, vec![clause])),
            Self::Joined(connective, parts) if parts.iter().all(|part| matches!(part, Self::Is(_))) => {
                Some((*connective, self.clauses()))
            }
            _ => None,
        }
    }
}

impl Clause {
    pub fn new(variable: &str, set: &str) -> Self {
        Self { variable: variable.into(), hedges: Vec::new(), set: set.into() }
    }

    pub fn span(&self) -> Span {
        self.variable.span.to(self.set.span)
    }

    /// Whether the clause names `variable`, and `set` if one is given.
    pub fn names(&self, variable: &str, set: Option<&str>) -> bool {
        name::same(&self.variable.text, variable) && set.is_none_or(|set| name::same(&self.set.text, set))
    }
}

impl From<Clause> for Conclusion {
    fn from(clause: Clause) -> Self {
        Self { strength_hedges: Vec::new(), clause }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IF {} THEN", self.condition)?;
        for (index, conclusion) in self.conclusions.iter().enumerate() {
            write!(f, "{} {conclusion}", if index == 0 { "" } else { " AND" })?;
        }
        if self.weight == 1.0 { Ok(()) } else { write!(f, " WITH {}", number::exact(self.weight)) }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(clause) => clause.fmt(f),
            Self::Hedged(hedge, inner) => write!(f, "{} ({inner})", hedge.caption()),
            Self::Joined(connective, parts) => parts.iter().enumerate().try_for_each(|(index, part)| {
                if index > 0 {
                    write!(f, " {connective} ")?;
                }
                if matches!(part, Self::Joined(..)) { write!(f, "({part})") } else { part.fmt(f) }
            }),
        }
    }
}

impl Display for Connective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::And { "AND" } else { "OR" })
    }
}

impl Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.strength_hedges.iter().try_for_each(|hedge| write!(f, "{} (", hedge.caption()))?;
        write!(f, "{}{}", self.clause, ")".repeat(self.strength_hedges.len()))
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} IS ", self.variable.text)?;
        self.hedges.iter().try_for_each(|hedge| write!(f, "{} ", hedge.caption()))?;
        f.write_str(&self.set.text)
    }
}
