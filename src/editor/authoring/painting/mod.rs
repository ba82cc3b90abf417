//! Changes the rules through their grid: by painting cells, by a pattern, or by pasting a table.

mod paste;
mod patterns;

pub use paste::read_table;
pub use patterns::{Diagonal, Mirror, diagonal, mirrored};

use std::collections::{BTreeSet, HashSet};

use fuzzyforge::internal::analysis::grid::{Cell, Grid, Layout, constant_name, constant_of};
use fuzzyforge::internal::model::rule::{Clause, Statement};
use fuzzyforge::internal::model::{Edit, Function, Rule, Set, Side, System, Variable};

/// What is to be put in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Empty,
    /// The output's set at this index.
    Set(usize),
    /// A Takagi-Sugeno constant, for which a set is made unless one has that value.
    Constant(f64),
}

/// The edit that gives each cell its content. A rule that is there keeps its weight, its note
/// and what it concludes about other outputs.
pub fn assign(grid: &Grid, system: &System, layout: &Layout, cells: &[(Cell, Content)]) -> Option<Edit> {
    let (id, mut output) = (Side::Output.at(layout.output), system.outputs[layout.output].clone());
    let mut edits = Vec::new();
    let mut set_for = |value: f64| {
        output.sets.iter().position(|set| set.function.as_constant() == Some(value)).unwrap_or_else(|| {
            let set = Set::new(output.unused_set_name(&constant_name(value)), Function::constant(value));
            edits.push(Edit::InsertSet(id.set(usize::MAX), set.clone().into()));
            output.sets.push(set);
            output.sets.len() - 1
        })
    };
    // A drag may cross a cell twice, or leave the grid.
    let mut seen = HashSet::new();
    let within = cells.iter().filter(|&&(cell, _)| cell.0 < grid.columns && cell.1 < grid.rows && seen.insert(cell));
    let cells = within.map(|&(cell, content)| match content {
        Content::Empty => (cell, None),
        Content::Set(set) => (cell, Some(set)),
        Content::Constant(value) => (cell, Some(set_for(value))),
    });
    let cells: Vec<(Cell, Option<usize>)> = cells.collect();
    edits.extend(rule_edits(grid, system, layout, &output, &cells));

    // A set that was made for a number goes with the last rule that concludes it.
    let replaced = cells.iter().flat_map(|&(cell, _)| grid.entries(cell)).map(|&(_, set)| set);
    let made: BTreeSet<usize> = replaced.filter(|&set| constant_of(&output.sets[set]).is_some()).collect();
    if !made.is_empty() {
        let mut after = system.clone();
        Edit::All(edits.clone()).apply(&mut after);
        let unused = made
            .into_iter()
            .rev()
            .filter(|&set| after.rules_using(&output.name, Some(&output.sets[set].name)).is_empty());
        edits.extend(unused.map(|set| Edit::RemoveSet(id.set(set))));
    }
    (!edits.is_empty()).then_some(Edit::All(edits))
}

fn rule_edits(
    grid: &Grid,
    system: &System,
    layout: &Layout,
    output: &Variable,
    cells: &[(Cell, Option<usize>)],
) -> Vec<Edit> {
    let (mut edits, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for &(cell, set) in cells {
        let entries = grid.entries(cell);
        let kept = set.and_then(|set| entries.iter().find(|entry| entry.1 == set).or(entries.first()));
        for &(index, _) in entries.iter().filter(|&entry| Some(entry) != kept) {
            match erased(&system.rules[index], output) {
                Some(rest) => edits.push(Edit::ReplaceRule(index, rest)),
                None => removed.push(index),
            }
        }
        match (set, kept) {
            (Some(set), None) => added.push(new_rule(layout, system, output, cell, set)),
            (Some(set), Some(&(index, old))) if old != set => {
                edits.extend(repainted(&system.rules[index], output, set).map(|rule| Edit::ReplaceRule(index, rule)));
            }
            _ => {}
        }
    }
    removed.sort_unstable();
    edits.extend((!removed.is_empty()).then_some(Edit::RemoveRules(removed)));
    edits.extend((!added.is_empty()).then_some(Edit::InsertRules(usize::MAX, added)));
    edits
}

/// The edit that gives each empty cell a rule concluding `set`.
pub fn fill(grid: &Grid, system: &System, layout: &Layout, set: usize) -> Option<Edit> {
    assign(grid, system, layout, &grid.empty_cells().map(|cell| (cell, Content::Set(set))).collect::<Vec<_>>())
}

fn new_rule(layout: &Layout, system: &System, output: &Variable, cell: Cell, set: usize) -> Rule {
    let conditions = system
        .inputs
        .iter()
        .zip(layout.sets(cell))
        .filter_map(|(input, set)| Some(Clause::new(&input.name, &input.sets[set?].name)));
    Rule::from(&Statement::simple(conditions.collect(), Clause::new(&output.name, &output.sets[set].name)))
}

/// `rule` concluding another of an output's sets. The rest of its text is untouched.
fn repainted(rule: &Rule, output: &Variable, set: usize) -> Option<Rule> {
    let conclusion = rule.syntax().conclusions.iter().find(|each| each.clause.names(&output.name, None))?;
    Some(rule.with_text(conclusion.clause.set.span.replace(rule.text(), &output.sets[set].name)))
}

/// `rule` without its conclusion about an output, unless that is the only one.
fn erased(rule: &Rule, output: &Variable) -> Option<Rule> {
    let mut statement = rule.syntax().clone();
    statement.conclusions.retain(|each| !each.clause.names(&output.name, None));
    (!statement.conclusions.is_empty()).then(|| rule.with_text(statement.to_string()))
}
