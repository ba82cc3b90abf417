//! Reads a table that has a row for each rule and a column for each variable.

use std::collections::HashSet;

use super::cell::{self, Terms};
use super::draft::{Draft, DraftRule};
use super::layout::{Layout, are_distinct};
use crate::runtime::model::rule::Connective;
use crate::runtime::model::{Side, name, number};
use crate::tools::data::Problem;
use crate::tools::scaffold::Levels;

/// The headings of a column that numbers the rules.
const NUMBERING: [&str; 11] =
    ["", "#", "rule", "no", "nr", "id", "number", "rule no", "rule #", "rule number", "rule id"];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The column is a variable's, on this side if the table says.
    Variable(Option<Side>),
    /// The column numbers or names the rules.
    Numbering,
    Connective,
    Weight,
    Note,
    Group,
    State,
    /// The column has what `report` writes for a rule that does not fit the others.
    Unreadable,
}

pub fn is_connective_heading(heading: &str) -> bool {
    is_among(heading, &["and/or", "connective", "connection"])
}

/// The side that a cell above the headings gives the columns below it.
pub fn side_of_band(cell: &str) -> Option<Side> {
    let is = |words: &[&str]| is_among(cell.trim_end_matches(['s', 'S', ':']), words);
    let input = is(&["if", "input", "condition", "antecedent"]).then_some(Side::Input);
    input.or(is(&["then", "output", "conclusion", "consequent"]).then_some(Side::Output))
}

pub fn read(layout: &Layout) -> Result<Draft, Problem> {
    let (line, headings) = &layout.header;
    let mut roles = roles(layout);
    let variables: Vec<usize> = (0..roles.len()).filter(|&at| matches!(roles[at], Role::Variable(_))).collect();
    let is_marked = roles.contains(&Role::Variable(Some(Side::Output)));
    let mut draft = Draft::default();
    if let Some(&last) = variables.last().filter(|_| !is_marked) {
        roles[last] = Role::Variable(Some(Side::Output));
        let output = name::excerpt(&headings[last]);
        let note = format!("{output} is taken for the only output; to choose others, head each with THEN and its name");
        draft.notes.extend((variables.len() > 3).then(|| Problem::whole(note)));
    }
    draft.may_be_cases = !is_marked && roles.iter().all(|role| !matches!(role, Role::Weight | Role::Connective));
    let is_set = |&at: &usize| layout.column(at).any(|cell| name::same(cell, &headings[at]));
    if variables.iter().any(is_set)
        || variables.iter().all(|&at| Levels::of(&headings[at..=at]).are_clear() && headings[at].len() > 2)
    {
        return Err(Problem::at(*line, "the table has no header; add a first row that names each variable"));
    }
    let side = |at: usize| if roles[at] == Role::Variable(Some(Side::Output)) { Side::Output } else { Side::Input };
    draft.variables = variables.iter().map(|&at| (side(at), marked(&headings[at]).1.to_owned())).collect();
    let named: Vec<HashSet<String>> = variables.iter().map(|&at| layout.column(at).map(name::fold).collect()).collect();
    for (line, cells) in &layout.body {
        let terms = variables.iter().zip(&named).map(|(&at, named)| match side(at) {
            Side::Input => Terms::of_condition(&cells[at], &|words| named.contains(&name::fold(words))),
            Side::Output => Terms::of_conclusion(&cells[at]),
        });
        let mut rule = DraftRule::new(*line, terms.collect());
        let mut connectives = Vec::new();
        for ((cell, role), heading) in cells.iter().zip(&roles).zip(headings).filter(|((cell, _), _)| !cell.is_empty())
        {
            let refuse = |fault: &str| {
                Problem::at(*line, format!("{} under {} {fault}", name::quoted(cell), name::excerpt(heading)))
            };
            match role {
                Role::Variable(_) | Role::Numbering => {}
                Role::Weight if cell::is_any(cell) => {}
                Role::Weight => rule.weight = weight(cell).ok_or_else(|| refuse("is no weight from 0 to 1"))?,
                Role::Note => rule.note.clone_from(cell),
                Role::Group => rule.group = Some(cell.as_str().into()),
                Role::State => rule.is_enabled = !name::same(cell, "off"),
                Role::Connective if name::same(cell, "and") => connectives.push(Connective::And),
                Role::Connective if name::same(cell, "or") => connectives.push(Connective::Or),
                Role::Connective => return Err(refuse("is neither AND nor OR")),
                Role::Unreadable => {
                    return Err(refuse("cannot be read from a table; empty it, and add it in the editor"));
                }
            }
        }
        connectives.dedup();
        if connectives.len() > 1 {
            return Err(Problem::at(*line, "the rule has both AND and OR; give it a row for each alternative"));
        }
        rule.connective = connectives.pop().unwrap_or(Connective::And);
        draft.rules.push(rule);
    }
    let has_sets = |&at: &usize| {
        let sets = Vec::from_iter(layout.column(at).filter(|it| !cell::is_any(it)).take(100).map(str::to_owned));
        !are_distinct(sets.iter().map(String::as_str)) || Levels::of(&sets).are_clear()
    };
    if !is_marked && !variables.iter().any(has_sets) {
        return Err(Problem::whole("no column repeats a set's name; if the rows are rules, head the output with THEN"));
    }
    Ok(draft)
}

fn roles(layout: &Layout) -> Vec<Role> {
    let headings = &layout.header.1;
    let is_band = |cells: &&Vec<String>| cells.iter().any(|cell| side_of_band(cell) == Some(Side::Output));
    let (band, mut side) = (layout.above.last().map(|(_, cells)| cells).filter(is_band), None);
    // Such words as Group and State may be variables, unless the variables have IF and THEN.
    let has_marks = headings.iter().any(|heading| marked(heading).0 == Some(Side::Input));
    let role = |(at, heading): (usize, &String)| {
        side = band.and_then(|band| side_of_band(&band[at])).or(side);
        let mut cells = layout.column(at);
        let is_number = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let is_state = |cell: &str| is_among(cell, &["", "off", "faulty"]);
        let is_numbering = is_among(heading.trim_end_matches('.'), &NUMBERING);
        match marked(heading).0 {
            Some(side) => Role::Variable(Some(side)),
            None if is_numbering && (at == 0 || cells.clone().take(3).all(is_number)) => Role::Numbering,
            None if is_connective_heading(heading) => Role::Connective,
            None if is_among(heading, &["weight", "with", "w"]) && cells.any(is_number) => Role::Weight,
            None if is_among(
                heading.trim_end_matches('s'),
                &["note", "comment", "remark", "description", "reason"],
            ) =>
            {
                Role::Note
            }
            None if has_marks && heading == "Group" => Role::Group,
            None if has_marks && heading == "State" && layout.column(at).all(is_state) => Role::State,
            None if has_marks && (heading == "Text" || heading == "Operators") => Role::Unreadable,
            None => Role::Variable(side),
        }
    };
    headings.iter().enumerate().map(role).collect()
}

/// The side that a heading such as `THEN Fan` or `Output: Fan` gives its variable, and the variable's words.
pub fn marked(heading: &str) -> (Option<Side>, &str) {
    let side = |word: &str| match word {
        _ if is_among(word, &["if", "and", "input:"]) => Some(Side::Input),
        _ => is_among(word, &["then", "output:"]).then_some(Side::Output),
    };
    match heading.split_once(char::is_whitespace).and_then(|(first, rest)| Some((side(first)?, rest.trim()))) {
        Some((side, rest)) => (Some(side), [" is", " IS"].iter().find_map(|it| rest.strip_suffix(it)).unwrap_or(rest)),
        None => (None, heading),
    }
}

fn weight(cell: &str) -> Option<f64> {
    let weight =
        cell.strip_suffix('%').map_or_else(|| number::parse(cell), |it| Some(number::tidy(number::parse(it)? / 100.0)));
    weight.filter(|weight| (0.0..=1.0).contains(weight))
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
