//! A system's rules as tables.

use std::collections::{BTreeSet, HashSet};

use super::document::{Table, TableLayout};
use crate::runtime::engine::Engine;
use crate::runtime::model::rule::{Clause, Condition, Connective, Keyword};
use crate::runtime::model::{Choice, Rule, RuleOperators, Side, System, choices, name, number};
use crate::tools::analysis::grid::{Grid, Layout};

/// The most variables that get a column each. With more, the columns would be mostly empty.
const MAX_COLUMNS: usize = 16;
/// Fewer columns than this read well even if most of their cells are empty.
const MIN_SPARSE_COLUMNS: usize = 6;
/// Past this many grids, or this many cells in one, the rules are easier to read as a list.
const MAX_GRIDS: usize = 32;
const MAX_CELLS: usize = 2500;

choices! {
    /// How the rules are laid out.
    Arrangement {
        List: "List", "A row for each rule, and a column for each variable";
        Grid: "Grid", "One input's sets across and another's down; rules that no cell can hold are listed below";
    }
}

pub fn tables(system: &System, engine: &Engine, arrangement: Arrangement) -> Vec<Table> {
    let (mut tables, listed) = match arrangement {
        Arrangement::List => (Vec::new(), (0..system.rules.len()).collect()),
        Arrangement::Grid => grids(system, engine),
    };
    if tables.is_empty() || !listed.is_empty() {
        let title = if tables.is_empty() { "Rules" } else { "Rules that the grids do not show in full" };
        tables.push(Table {
            title: title.into(),
            rows: list(system, engine, &listed, fits(system)),
            layout: TableLayout::List,
        });
    }
    tables
}

/// All the rules, to be read. They are sentences if a column for each variable would leave most cells empty.
pub fn listing(system: &System, engine: &Engine) -> Table {
    let (columns, rules) = (system.inputs.len() + system.outputs.len(), system.rules.len());
    let is_sparse = columns >= MIN_SPARSE_COLUMNS && 2 * system.clauses().count() < columns * rules;
    let rows = list(system, engine, &Vec::from_iter(0..rules), fits(system) && !is_sparse);
    Table { title: "Rules".into(), rows, layout: TableLayout::List }
}

fn fits(system: &System) -> bool {
    system.inputs.len() + system.outputs.len() <= MAX_COLUMNS
}

/// The grids, and the rules that they leave something out of.
pub fn grids(system: &System, engine: &Engine) -> (Vec<Table>, Vec<usize>) {
    let (mut tables, mut shown) = (Vec::new(), HashSet::new());
    for (index, output) in system.outputs.iter().enumerate().take(MAX_GRIDS) {
        let Some(best) = Layout::best(system, engine.rules(), index) else { continue };
        let mut choices = BTreeSet::from([best.fixed.clone()]);
        for (_, slice) in Grid::of(system, engine.rules(), &best).elsewhere {
            choices.insert(slice.fixed());
            if choices.len() > MAX_GRIDS {
                choices.pop_last();
            }
        }
        for fixed in choices.into_iter().take(MAX_GRIDS.saturating_sub(tables.len())) {
            let layout = Layout { fixed, ..best.clone() };
            let grid = Grid::of(system, engine.rules(), &layout);
            if grid.columns * grid.rows > MAX_CELLS || grid.all_cells().all(|cell| grid.entries(cell).is_empty()) {
                continue;
            }
            shown.extend(grid.all_cells().filter_map(|cell| Some((grid.entries(cell).first()?.0, index))));
            let tested = system.inputs.iter().zip(&layout.fixed);
            let tested: Vec<String> = tested
                .filter_map(|(input, set)| Some(format!("{} IS {}", input.title(), input.sets[(*set)?].title())))
                .collect();
            let title = if tested.is_empty() {
                output.title().to_owned()
            } else {
                format!("{}, where {}", output.title(), tested.join(" AND "))
            };
            tables.push(Table { title, rows: grid.table(system, &layout), layout: TableLayout::Grid });
        }
    }
    let is_whole = |index: usize| {
        let is_plain = system.rules[index].operators == RuleOperators::default();
        engine.rules().get(index).is_some_and(|rule| {
            is_plain && rule.weight == 1.0 && rule.conclusions.iter().all(|it| shown.contains(&(index, it.output)))
        })
    };
    let rest = (0..system.rules.len()).filter(|&index| !is_whole(index)).collect();
    (tables, rest)
}

/// A row for each rule. A column that no rule has anything for is left out.
fn list(system: &System, engine: &Engine, indices: &[usize], has_columns: bool) -> Vec<Vec<String>> {
    let fitted = |&index: &usize| Cells::of(system, &system.rules[index]).filter(|_| has_columns);
    let fitted: Vec<Option<Cells>> = indices.iter().map(fitted).collect();
    let has_or = fitted.iter().flatten().any(|cells| cells.connective == Connective::Or);
    let headings = |keyword: Keyword, side| system.side(side).iter().map(move |it| format!("{keyword} {}", it.title()));
    let mut columns = Vec::new();
    if has_columns {
        // Each input but the first has a column before it, for the word that joins it to those on its left.
        columns.extend(headings(Keyword::If, Side::Input).flat_map(|heading| ["AND/OR".to_owned(), heading]));
        columns.extend(headings(Keyword::Then, Side::Output));
    }
    let ends = ["Text", "Weight", "Operators", "State", "Note"];
    let head = ["Rule", "Group"]
        .into_iter()
        .chain(columns.iter().map(String::as_str))
        .chain(ends)
        .map(str::to_owned)
        .collect();
    let row = |(&index, cells): (&usize, Option<Cells>)| {
        let (rule, statement) = (&system.rules[index], system.rules[index].syntax());
        let is_sound = engine.rules().get(index).is_some();
        let cells = cells.map(|cells| cells.into_row(has_or));
        let own =
            [rule.operators.and.map(|it| ("AND", it.caption())), rule.operators.or.map(|it| ("OR", it.caption()))];
        let own = own.into_iter().chain([rule.operators.implication.map(|it| ("Implication", it.caption()))]).flatten();
        let state = if is_sound {
            ""
        } else if rule.enabled {
            "Faulty"
        } else {
            "Off"
        };
        let end = [
            if cells.is_some() { String::new() } else { system.rule_as_typed(rule) },
            if statement.weight == 1.0 { String::new() } else { number::exact(statement.weight) },
            own.map(|(what, operator)| format!("{what}: {operator}")).collect::<Vec<_>>().join(", "),
            state.to_owned(),
            rule.about.note.clone(),
        ];
        let start = [(index + 1).to_string(), rule.group.as_deref().unwrap_or("").to_owned()];
        start.into_iter().chain(cells.unwrap_or(vec![String::new(); columns.len()])).chain(end).collect()
    };
    without_empty_columns([head].into_iter().chain(indices.iter().zip(fitted).map(row)).collect())
}

/// A table without those columns after the first that have nothing but a heading.
pub fn without_empty_columns(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let is_used: Vec<bool> =
        (0..rows[0].len()).map(|at| at == 0 || rows[1..].iter().any(|row| !row[at].is_empty())).collect();
    for row in &mut rows {
        let mut is_used = is_used.iter();
        row.retain(|_| is_used.next() == Some(&true));
    }
    rows
}

/// What a rule takes of each variable.
struct Cells {
    /// The word between the inputs' cells.
    connective: Connective,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl Cells {
    /// A rule's cells, if its conditions on one input can share a cell and one word joins the cells.
    fn of(system: &System, rule: &Rule) -> Option<Self> {
        let statement = Some(rule.syntax()).filter(|_| rule.errors().is_empty())?;
        let (connective, parts) = match &statement.condition {
            Condition::Joined(connective, parts) => (*connective, &parts[..]),
            only => (Connective::And, std::slice::from_ref(only)),
        };
        let mut inputs = vec![String::new(); system.inputs.len()];
        for part in parts {
            let (inner, clauses) = part.flat()?;
            let sets: Vec<_> = clauses.iter().map(|clause| cell(system, Side::Input, clause)).collect::<Option<_>>()?;
            let column = sets.first().map(|set| set.0).filter(|&first| sets.iter().all(|set| set.0 == first))?;
            let text = sets.iter().map(|set| set.1.as_str()).collect::<Vec<_>>().join(&format!(" {} ", word(inner)));
            let text = if sets.len() > 1 { format!("({text})") } else { text };
            let own = &mut inputs[column];
            *own = if own.is_empty() { text } else { format!("{own} {} {text}", word(connective)) };
        }
        let mut outputs = vec![String::new(); system.outputs.len()];
        for conclusion in &statement.conclusions {
            let (column, text) = cell(system, Side::Output, &conclusion.clause)?;
            let is_plain = conclusion.strength_hedges.is_empty();
            (std::mem::replace(&mut outputs[column], text).is_empty() && is_plain).then_some(())?;
        }
        Some(Self { connective, inputs, outputs })
    }

    /// The cells in a row. The joining words are written only if `shows_words`, since a table of ANDs needs none.
    fn into_row(self, shows_words: bool) -> Vec<String> {
        let (mut row, mut has_begun) = (Vec::new(), false);
        for cell in self.inputs {
            row.push(if shows_words && has_begun && !cell.is_empty() { word(self.connective) } else { "" }.to_owned());
            has_begun |= !cell.is_empty();
            row.push(cell);
        }
        [row, self.outputs].concat()
    }
}

fn word(connective: Connective) -> &'static str {
    if connective == Connective::And { "AND" } else { "OR" }
}

/// The index of a clause's variable on `side`, and its set with any hedges.
fn cell(system: &System, side: Side, clause: &Clause) -> Option<(usize, String)> {
    let index = system.find_on(side, &clause.variable.text)?;
    let set = system.side(side)[index].sets.iter().find(|set| name::same(&set.name, &clause.set.text))?;
    Some((
        index,
        clause.hedges.iter().map(|hedge| hedge.caption()).chain([&*set.wording()]).collect::<Vec<_>>().join(" "),
    ))
}
