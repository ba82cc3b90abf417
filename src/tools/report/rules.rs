//! A system's rules as tables.

use std::collections::{BTreeSet, HashSet};

use super::Table;
use crate::runtime::engine::Engine;
use crate::runtime::model::rule::{Clause, Connective, Keyword};
use crate::runtime::model::{Choice, Rule, RuleOperators, Side, System, choices, name, number};
use crate::tools::analysis::grid::{Grid, Layout};

/// The most variables that get a column each. With more, the columns would be mostly empty.
const MAX_COLUMNS: usize = 16;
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
        tables.push(Table { title: title.into(), rows: list(system, engine, &listed), is_grid: false });
    }
    tables
}

/// The grids, and the rules that they leave something out of.
pub fn grids(system: &System, engine: &Engine) -> (Vec<Table>, Vec<usize>) {
    let (mut tables, mut shown) = (Vec::new(), HashSet::new());
    for (index, output) in system.outputs.iter().enumerate().take(MAX_GRIDS) {
        let Some(best) = Layout::best(system, engine.rules(), index) else { continue };
        let others: BTreeSet<_> =
            Grid::of(system, engine.rules(), &best).elsewhere.into_iter().map(|it| it.1).collect();
        let choices: BTreeSet<_> = others.into_iter().chain([best.fixed.clone()]).collect();
        for fixed in choices.into_iter().take(MAX_GRIDS.saturating_sub(tables.len())) {
            let layout = Layout { fixed, ..best.clone() };
            let grid = Grid::of(system, engine.rules(), &layout);
            if grid.columns * grid.rows > MAX_CELLS || grid.all_cells().all(|cell| grid.entries(cell).is_empty()) {
                continue;
            }
            shown.extend(grid.all_cells().filter_map(|cell| Some((grid.entries(cell).first()?.0, index))));
            let tested = system.inputs.iter().zip(&layout.fixed);
            let tested: Vec<String> = tested
                .filter_map(|(input, set)| Some(format!("{} IS {}", input.name, input.sets[(*set)?].name)))
                .collect();
            let title = if tested.is_empty() {
                output.name.clone()
            } else {
                format!("{}, where {}", output.name, tested.join(" AND "))
            };
            tables.push(Table { title, rows: grid.table(system, &layout), is_grid: true });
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
fn list(system: &System, engine: &Engine, indices: &[usize]) -> Vec<Vec<String>> {
    let heading = |side| if side == Side::Input { Keyword::If } else { Keyword::Then };
    let variables: Vec<String> =
        system.variables().map(|(id, variable)| format!("{} {}", heading(id.side), variable.name)).collect();
    let columns = if variables.len() <= MAX_COLUMNS { &variables[..] } else { &[] };
    let ends = ["Text", "Weight", "Operators", "State", "Note"];
    let head = ["Rule", "Group"]
        .into_iter()
        .chain(columns.iter().map(String::as_str))
        .chain(ends)
        .map(str::to_owned)
        .collect();
    let row = |&index: &usize| {
        let (rule, statement) = (&system.rules[index], system.rules[index].syntax());
        let is_sound = engine.rules().get(index).is_some();
        let cells = Some(rule)
            .filter(|rule| !columns.is_empty() && rule.errors().is_empty())
            .and_then(|rule| cells(system, rule));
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
            if cells.is_some() { String::new() } else { rule.text().to_owned() },
            if statement.weight == 1.0 { String::new() } else { number::exact(statement.weight) },
            own.map(|(what, operator)| format!("{what}: {operator}")).collect::<Vec<_>>().join(", "),
            state.to_owned(),
            rule.about.note.clone(),
        ];
        let start = [(index + 1).to_string(), rule.group.as_deref().unwrap_or("").to_owned()];
        start.into_iter().chain(cells.unwrap_or(vec![String::new(); columns.len()])).chain(end).collect()
    };
    let mut rows: Vec<Vec<String>> = [head].into_iter().chain(indices.iter().map(row)).collect();
    let is_used: Vec<bool> =
        (0..rows[0].len()).map(|at| at == 0 || rows[1..].iter().any(|row| !row[at].is_empty())).collect();
    for row in &mut rows {
        let mut is_used = is_used.iter();
        row.retain(|_| is_used.next() == Some(&true));
    }
    rows
}

/// The set that a rule takes of each variable, if it only joins inputs by AND and names each once.
fn cells(system: &System, rule: &Rule) -> Option<Vec<String>> {
    let statement = rule.syntax();
    let (_, conditions) = statement.condition.flat().filter(|(connective, _)| *connective == Connective::And)?;
    let mut cells = vec![String::new(); system.inputs.len() + system.outputs.len()];
    let mut put = |side: Side, clause: &Clause| {
        let column =
            system.find_on(side, &clause.variable.text)? + if side == Side::Output { system.inputs.len() } else { 0 };
        let variable = system.variables().nth(column)?.1;
        let set = variable.sets.iter().map(|set| &set.name).find(|set| name::same(set, &clause.set.text))?;
        let text =
            clause.hedges.iter().map(|hedge| hedge.caption()).chain([set.as_str()]).collect::<Vec<_>>().join(" ");
        std::mem::replace(&mut cells[column], text).is_empty().then_some(())
    };
    conditions.into_iter().try_for_each(|clause| put(Side::Input, clause))?;
    let mut conclusions = statement.conclusions.iter();
    conclusions.try_for_each(|it| put(Side::Output, &it.clause).filter(|()| it.strength_hedges.is_empty()))?;
    Some(cells)
}
