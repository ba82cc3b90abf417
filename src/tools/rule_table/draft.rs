//! A table's rules in its own words, and the system that they make.

use std::collections::HashMap;
use std::sync::Arc;

use super::RuleTable;
use super::cell::Terms;
use crate::runtime::model::rule::Connective;
use crate::runtime::model::{Range, Rule, Set, Side, System, Variable, limits, name, number};
use crate::tools::data::{self, Problem};
use crate::tools::scaffold::{Levels, PartitionStyle, worded_variable};

/// A column with more different words than this holds names or remarks.
const MAX_SETS: usize = 25;
const MAX_SET_LETTERS: usize = 40;
/// The most notes of a kind that could be made on every row.
const MAX_ROW_NOTES: usize = 5;

/// The rules of a table, before its variables have sets.
#[derive(Default)]
pub struct Draft {
    /// Each variable's side and words.
    pub variables: Vec<(Side, String)>,
    /// The sets of the first variables, where the table lists them in an order of the user's.
    pub listed_sets: Vec<Vec<String>>,
    pub rules: Vec<DraftRule>,
    pub may_be_cases: bool,
    pub notes: Vec<Problem>,
}

/// One rule of a [`Draft`].
pub struct DraftRule {
    line: usize,
    /// What the rule says of each variable.
    terms: Vec<Terms>,
    pub connective: Connective,
    pub weight: f64,
    pub note: String,
    pub group: Option<Arc<str>>,
    pub is_enabled: bool,
}

impl Draft {
    pub fn finish(mut self) -> Result<RuleTable, Problem> {
        self.skip_incomplete_rules();
        if self.rules.is_empty() {
            return Err(Problem::whole("no row has a set for both an input and an output, so there are no rules"));
        }
        if self.variables.len() > limits::VARIABLES {
            return Err(Problem::whole(format!(
                "the table has more than the limit of {} variables",
                limits::VARIABLES
            )));
        }
        let (mut system, mut variables) = (System::default(), Vec::new());
        for index in 0..self.variables.len() {
            let variable = self.variable(index)?.map(|mut variable| {
                variable.name = name::unused(&variable.name, |it| system.has_name(it));
                let side =
                    if self.variables[index].0 == Side::Input { &mut system.inputs } else { &mut system.outputs };
                side.push(variable.clone());
                variable
            });
            variables.push(variable);
        }
        let (mut seen, mut has_repeats, mut clashes, mut rules) = (HashMap::new(), false, Vec::new(), Vec::new());
        for draft in &self.rules {
            let [condition, conclusion] = Side::BOTH.map(|side| {
                let own = self.variables.iter().zip(&variables).zip(&draft.terms).filter(|((it, _), _)| it.0 == side);
                draft.clauses(side, own.filter_map(|((_, variable), terms)| Some((variable.as_ref()?, terms))))
            });
            let (line, first) = seen.entry(condition.clone()).or_insert((draft.line, conclusion.clone()));
            has_repeats |= *line != draft.line;
            if *first != conclusion {
                let message = format!("the rule has the conditions of line {line}, and another conclusion");
                clashes.push(Problem::at(draft.line, message));
            }
            let weight =
                if draft.weight == 1.0 { String::new() } else { format!(" WITH {}", number::exact(draft.weight)) };
            let mut rule = Rule::new(format!("IF {condition} THEN {conclusion}{weight}"));
            (rule.enabled, rule.group, rule.about.note) = (draft.is_enabled, draft.group.clone(), draft.note.clone());
            rules.push(rule);
        }
        system.rules = rules.into_iter().collect();
        self.note_rows(clashes);
        Ok(RuleTable { system, sheet: None, may_be_cases: self.may_be_cases, notes: self.notes, has_repeats })
    }

    fn skip_incomplete_rules(&mut self) {
        let mut notes = Vec::new();
        self.rules.retain(|rule| {
            let has =
                |side| self.variables.iter().zip(&rule.terms).any(|(it, terms)| it.0 == side && !terms.all.is_empty());
            let lacking =
                [(Side::Output, "conclusion"), (Side::Input, "condition")].into_iter().find(|&(side, _)| !has(side));
            notes.extend(
                lacking.map(|(_, what)| Problem::at(rule.line, format!("the row has no {what}, and is skipped"))),
            );
            lacking.is_none()
        });
        self.note_rows(notes);
    }

    fn note_rows(&mut self, mut notes: Vec<Problem>) {
        let others = notes.len().saturating_sub(MAX_ROW_NOTES);
        notes.truncate(MAX_ROW_NOTES);
        let last = notes
            .pop_if(|_| others > 0)
            .map(|last| last.followed_by(&format!("so it is with {}", name::count(others, "more row"))));
        self.notes.extend(notes.into_iter().chain(last));
    }

    /// A variable with a set for each name that the rules give it, unless they give it none.
    fn variable(&mut self, index: usize) -> Result<Option<Variable>, Problem> {
        let ((side, heading), listed) = (&self.variables[index], self.listed_sets.get(index));
        let (words, unit) = data::name_and_unit(heading).filter(|it| !it.0.trim().is_empty()).unwrap_or((heading, ""));
        let (words, caption, mut sets) = (words.trim(), name::excerpt(words.trim()), Vec::<String>::new());
        let first_line = self.rules[0].line;
        let used = self.rules.iter().flat_map(|rule| rule.terms[index].all.iter().map(|term| (rule.line, &term.set)));
        for (line, set) in listed.into_iter().flatten().map(|set| (first_line, set)).chain(used) {
            if sets.iter().any(|known| is_same_set(known, set)) {
                continue;
            }
            if set.starts_with('(') || set.matches('(').count() != set.matches(')').count() {
                let message =
                    format!("the brackets at {} for {caption} cannot be read from a table", name::quoted(set));
                return Err(Problem::at(line, message).followed_by("list the sets that count, as in Low or Medium"));
            }
            let is_name = set.contains(char::is_alphabetic) && !data::is_number(set) && !set.starts_with('#');
            if !is_name || set.chars().count() > MAX_SET_LETTERS {
                let message = format!("{} for {caption} is no name of a set", name::quoted(set));
                let fix = "write a word such as Low and place it afterwards, or learn from the table if it has measured cases";
                return Err(Problem::at(line, message).followed_by(fix));
            }
            if sets.len() == MAX_SETS {
                return Err(Problem::at(
                    line,
                    format!("{caption} has more than {MAX_SETS} sets; leave the column out"),
                ));
            }
            sets.push(set.clone());
        }
        if sets.is_empty() {
            self.notes.push(Problem::whole(format!("no rule has a set for {caption}, so it is left out")));
            return Ok(None);
        }
        let mut answer = Variable::yes_no(name::legal(words, "Input"));
        if *side == Side::Input && sets.iter().all(|set| answer.find_set(set).is_some()) {
            answer.about.label = if answer.name == words { String::new() } else { words.into() };
            return Ok(Some(answer));
        }
        let levels = Levels::of(&sets);
        // A grid's own order is the user's, unless every name says otherwise.
        if listed.is_none() || levels.are_clear() {
            sets = levels.order().into_iter().map(|at| sets[at].clone()).collect();
        }
        if listed.is_none() && !levels.are_clear() && sets.len() > 1 {
            let order = Vec::from_iter(sets.iter().map(|set| name::excerpt(set))).join(", ");
            self.notes
                .push(Problem::whole(format!("the names do not give the order of {caption}'s sets; check {order}")));
        }
        let mut variable = worded_variable(*side, words, &sets, PartitionStyle::Triangles, range(&levels));
        variable.unit = unit.trim().into();
        Ok(Some(variable))
    }
}

impl DraftRule {
    pub fn new(line: usize, terms: Vec<Terms>) -> Self {
        Self {
            line,
            terms,
            connective: Connective::And,
            weight: 1.0,
            note: String::new(),
            group: None,
            is_enabled: true,
        }
    }

    /// The rule's text on one side of THEN, given what it says of each variable there.
    fn clauses<'a>(&self, side: Side, cells: impl Iterator<Item = (&'a Variable, &'a Terms)>) -> String {
        let word = |connective| if connective == Connective::And { " AND " } else { " OR " };
        let outer = if side == Side::Input { self.connective } else { Connective::And };
        let cells: Vec<_> = cells.filter(|(_, terms)| !terms.all.is_empty()).collect();
        let text = |&(variable, terms): &(&Variable, &Terms)| {
            let clauses = terms.all.iter().map(|term| {
                let set = variable.sets.iter().find(|set| is_same_set(words_of(set), &term.set));
                format!("{} IS {}{}", variable.name, term.hedges, set.map_or(&term.set, |set| &set.name))
            });
            let text = Vec::from_iter(clauses).join(word(terms.connective));
            if terms.all.len() > 1 && terms.connective != outer && cells.len() > 1 { format!("({text})") } else { text }
        };
        Vec::from_iter(cells.iter().map(text)).join(word(outer))
    }
}

/// The words that a set had in the table. Its name may be numbered, as those of `A+` and `A` are.
fn words_of(set: &Set) -> &str {
    if set.about.label.is_empty() { &set.name } else { &set.about.label }
}

/// Whether two spellings are one set, as `Very high` and `very_high` are.
fn is_same_set(a: &str, b: &str) -> bool {
    name::same(a, b) || name::same_key(a, b)
}

/// From 0 to 1, or for directions from -1 to 1. Where one direction has fewer sets its end is nearer, so that 0 stays put.
fn range(levels: &Levels) -> Range {
    let count =
        |is_counted: fn(&f64) -> bool| levels.of_sets.iter().flatten().filter(|it| is_counted(it)).count() as f64;
    let (below, middle, above) = (count(|it| *it < 0.0), count(|it| *it == 0.0), count(|it| *it > 0.0));
    if !levels.are_signed || !levels.are_clear() || levels.of_sets.len() < 2 {
        return Range::UNIT;
    }
    let steps = |count: f64| if middle == 0.0 { (count - 0.5).max(0.0) } else { count };
    let end = |count: f64| number::tidy(steps(count) / steps(below.max(above)));
    Range::new(0.0 - end(below), end(above))
}
