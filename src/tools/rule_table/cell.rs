//! What one cell of a table of rules says of its variable.

use crate::runtime::model::rule::Connective;
use crate::runtime::model::{Choice, Hedge, name};
use crate::tools::scaffold::Levels;

/// How a cell says that any value will do, or that nothing is concluded.
const ANY: [&str; 11] = ["", "-", "--", "–", "—", "*", "any", "n/a", "don't care", "don’t care", "dont care"];

/// A set that a cell names.
#[derive(Clone)]
pub struct Term {
    /// The words of the rule language before the set, such as `NOT `, or nothing.
    pub hedges: String,
    pub set: String,
}

/// The sets that a cell names, and the word between them.
pub struct Terms {
    pub connective: Connective,
    pub all: Vec<Term>,
}

pub fn is_any(cell: &str) -> bool {
    ANY.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

impl Terms {
    /// Reads a conclusion, which is one set.
    pub fn of_conclusion(cell: &str) -> Self {
        Self { connective: Connective::And, all: Vec::from_iter((!is_any(cell)).then(|| Term::of(cell, &|_| false))) }
    }

    /// Reads a condition such as `Low`, `not Low` or `Low or Medium`. `is_set` tells whether some cell of the column has
    /// just those words, so that `On/Off` and `Not sure` can still be names.
    pub fn of_condition(cell: &str, is_set: &dyn Fn(&str) -> bool) -> Self {
        if is_any(cell) {
            return Self::of_conclusion(cell);
        }
        let cell = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(cell);
        let is_set = |words: &str| is_set(words) || Levels::of(&[words.to_owned()]).are_clear();
        let (connective, separators): (_, &[&str]) = match cell.contains(" AND ") {
            true => (Connective::And, &[" AND "]),
            false => (Connective::Or, &[" or ", " OR ", " Or ", ",", "/", "|", ";"]),
        };
        let parts =
            separators.iter().fold(vec![cell], |parts, it| parts.iter().flat_map(|part| part.split(it)).collect());
        let parts = parts.into_iter().map(str::trim).filter(|part| !part.is_empty());
        let all: Vec<Term> = parts.map(|part| Term::of(part, &is_set)).collect();
        let is_list =
            all.len() > 1 && (cell.to_lowercase().contains(" or ") || all.iter().all(|term| is_set(&term.set)));
        Self { connective, all: if is_list { all } else { vec![Term::of(cell, &is_set)] } }
    }
}

impl Term {
    /// A hedge counts only in capitals before a name that is not, since `very high` is a set in most books.
    fn of(mut words: &str, is_set: &dyn Fn(&str) -> bool) -> Self {
        let mut hedges = String::new();
        while let Some((first, rest)) = words.split_once(' ') {
            let is_not = name::same(first, "not");
            let is_spelt = first == "NOT" || Hedge::written(first).is_some_and(|hedge| hedge.caption() == first);
            if !(is_spelt && rest.contains(char::is_lowercase) || is_not && is_set(rest.trim())) {
                break;
            }
            hedges += &format!("{} ", first.to_uppercase());
            words = rest.trim();
        }
        Self { hedges, set: words.split_whitespace().collect::<Vec<_>>().join(" ") }
    }
}
