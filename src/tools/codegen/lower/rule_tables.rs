//! A large rule base as data and loops, since a compiler's time grows faster than the length of a function.
//!
//! Rules of one form share a table, with a row for each conclusion. A row holds the place of each clause's
//! degree in one array. Rules whose order matters, and those of a rare form, stay as statements.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use super::condition::{self, Clauses};
use super::output::{Output, StrengthList};
use super::rules::LiveRule;
use super::sets;
use crate::runtime::engine::{CompiledRule, Conclusion, Node};
use crate::runtime::model::{Bound, Hedge, SNorm, System};
use crate::tools::codegen::program::{Index, Local, Real, Table, TableId, is_positive};
use crate::tools::codegen::words::snake;

/// Up to this many rules are easier to read as statements.
const MOST_STATEMENTS: usize = 100;
/// A form with fewer rows than this is no shorter as a table.
const LEAST_ROWS: usize = 4;

/// The rules that have been taken to be written as tables.
#[derive(Default)]
pub struct RuleTables<'a> {
    tables: BTreeMap<Form, Vec<Row<'a>>>,
}

/// What the rows of a table have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    output: usize,
    /// The concluded term, if the output does not merge its rules. Otherwise it is a column.
    term: Option<usize>,
    /// The condition, with each clause as the number of its column.
    condition: Node,
    strength_hedges: Vec<Hedge>,
}

struct Row<'a> {
    rule: &'a CompiledRule,
    /// The rule's clauses, each with its own hedges.
    clauses: Vec<&'a Node>,
    term: usize,
}

/// Where one end of a table's strengths goes.
#[derive(Clone, Copy)]
enum Destination {
    /// An array with each term's strength, and how strengths are merged into it.
    Levels(Local, SNorm),
    List(StrengthList),
}

/// Takes what is better written as tables out of `blocks`, in which every rule may fire.
pub fn take<'a>(mut blocks: Vec<&mut Vec<LiveRule<'a>>>, input_slots: usize, outputs: &[Output<'_>]) -> RuleTables<'a> {
    if blocks.iter().map(|rules| rules.len()).sum::<usize>() <= MOST_STATEMENTS {
        return RuleTables::default();
    }
    let mut tables = BTreeMap::<Form, Vec<Row<'a>>>::new();
    let rules = blocks.iter().flat_map(|rules| rules.iter());
    for LiveRule { rule, effects } in
        rules.filter(|it| it.rule.condition.slots().iter().all(|&slot| slot < input_slots))
    {
        for effect in effects.iter().filter(|it| !it.feeds_rules && outputs[it.conclusion.output].takes_tables()) {
            let Conclusion { output, term, strength_hedges, .. } = effect.conclusion.clone();
            let mut clauses = Vec::new();
            let condition = with_columns(&rule.condition, &mut clauses);
            let form = Form { output, term: (!outputs[output].merges()).then_some(term), condition, strength_hedges };
            tables.entry(form).or_default().push(Row { rule, clauses, term });
        }
    }
    tables.retain(|_, rows| rows.len() >= LEAST_ROWS);

    let rows = tables.iter().flat_map(|(form, rows)| rows.iter().map(move |row| (form, row)));
    let taken: BTreeSet<_> =
        rows.map(|(form, row)| (row.rule.index, form.output, row.term, &form.strength_hedges)).collect();
    for rules in &mut blocks {
        rules.retain_mut(|LiveRule { rule, effects }| {
            let is_taken = |it: &Conclusion| taken.contains(&(rule.index, it.output, it.term, &it.strength_hedges));
            effects.retain(|effect| !is_taken(effect.conclusion));
            !effects.is_empty()
        });
    }
    RuleTables { tables }
}

/// The condition with each clause replaced by its place in `clauses`, to which it is added.
fn with_columns<'a>(node: &'a Node, clauses: &mut Vec<&'a Node>) -> Node {
    let mut all = |parts: &'a [Node]| parts.iter().map(|part| with_columns(part, clauses)).collect();
    match node {
        Node::All(and, parts) => Node::All(*and, all(parts)),
        Node::Any(or, parts) => Node::Any(*or, all(parts)),
        Node::Hedged(hedge, inner) if node.slots().len() > 1 => {
            Node::Hedged(*hedge, with_columns(inner, clauses).into())
        }
        Node::Hedged(..) | Node::Is(_) => {
            clauses.push(node);
            Node::Is(clauses.len() - 1)
        }
    }
}

impl RuleTables<'_> {
    /// Writes the tables and their loops, and tells `outputs` what they conclude. `slots` gives the sets' degrees.
    pub fn write(
        &self,
        builder: &mut Builder,
        system: &System,
        bounds: &[Bound],
        slots: &Clauses<'_>,
        outputs: &mut [Output<'_>],
    ) {
        let clauses: BTreeSet<&Node> = self.tables.values().flatten().flat_map(|row| row.clauses.clone()).collect();
        let places: BTreeMap<&Node, usize> = clauses.into_iter().zip(0..).collect();
        if places.is_empty() {
            return;
        }
        let mut degrees = BTreeMap::new();
        for &bound in bounds {
            let array = builder.declare_array(&format!("clause_degrees{}", sets::suffix(bound)), places.len());
            for (clause, &place) in &places {
                let degree = condition::degree(builder, clause, bound, slots);
                builder.set_item(array, Index::Number(place), degree);
            }
            degrees.insert(bound, array);
        }

        let tables = Vec::from_iter(&self.tables);
        for own in tables.chunk_by(|a, b| a.0.output == b.0.output) {
            let output = &mut outputs[own[0].0.output];
            builder.blank();
            let ends = bounds.iter().copied().filter(|&bound| bound == Bound::Upper || output.lower.is_some());
            let levels: Vec<_> = ends.map(|bound| (bound, declare_levels(builder, output, bound))).collect();
            for &(form, rows) in own {
                let destinations = levels.iter().map(|&(bound, levels)| match levels.zip(output.merge) {
                    Some((levels, merge)) => (bound, Destination::Levels(levels, merge)),
                    None => (bound, Destination::List(declare_list(builder, output, bound, rows))),
                });
                let destinations: Vec<_> = destinations.collect();
                let table = builder.table(table(system, output, form, rows, &places));
                write_loop(builder, form, rows, table, &degrees, &destinations);
            }
            let terms: BTreeSet<usize> = own.iter().flat_map(|(_, rows)| rows.iter().map(|row| row.term)).collect();
            for (bound, levels) in levels {
                let (Some(output), Some(levels)) = (output.gathering(bound), levels) else { continue };
                terms.iter().for_each(|&term| output.conclude(builder, term, item(levels, Index::Number(term))));
            }
        }
        builder.blank();
    }
}

fn item(array: Local, index: Index) -> Real {
    Real::Item(array, index.into())
}

/// An array of zeros with a place for each term, if the output merges its rules.
fn declare_levels(builder: &mut Builder, output: &Output<'_>, bound: Bound) -> Option<Local> {
    output.merges().then(|| {
        let name = format!("{}_levels{}", output.stem(), sets::suffix(bound));
        let levels = builder.declare_array(&name, output.terms.len());
        builder.repeat("i", output.terms.len(), |builder, term| builder.set_item(levels, term, 0.0));
        levels
    })
}

/// Adds an empty list for the strengths of `rows` to the output.
fn declare_list(builder: &mut Builder, output: &mut Output<'_>, bound: Bound, rows: &[Row<'_>]) -> StrengthList {
    let (term, room) = (rows[0].term, rows.len());
    let stem = format!("{}_{}{}", output.stem(), snake(&output.caption(term)), sets::suffix(bound));
    let strengths = builder.declare_array(&format!("{stem}_strengths"), room);
    let list = StrengthList { term, strengths, room, count: builder.declare(&format!("{stem}_count"), 0.0) };
    output.gathering(bound).into_iter().for_each(|output| output.lists.push(list));
    list
}

fn has_weights(rows: &[Row<'_>]) -> bool {
    rows.iter().any(|row| row.rule.weight != 1.0)
}

fn table(
    system: &System,
    output: &Output<'_>,
    form: &Form,
    rows: &[Row<'_>],
    places: &BTreeMap<&Node, usize>,
) -> Table {
    let (has_terms, has_weights) = (form.term.is_none(), has_weights(rows));
    let cells = rows.iter().flat_map(|row| {
        let places = row.clauses.iter().map(|clause| places[clause]).chain(has_terms.then_some(row.term));
        places.map(|place| place as f64).chain(has_weights.then_some(row.rule.weight))
    });
    let cells: Vec<f64> = cells.collect();
    let notes = rows.iter().map(|row| {
        let written = &system.rules[row.rule.index];
        let note = if written.about.note.is_empty() { String::new() } else { format!(": {}", written.about.note) };
        format!("{}. {}{note}", row.rule.index + 1, written.text())
    });
    let about = format!(
        "Rules for {}. A row has the place of each clause's degree{}{}.",
        output.variable.name,
        if has_terms { ", then that of the level that it raises" } else { "" },
        if has_weights { ", then the weight" } else { "" },
    );
    let name = format!("rules_for_{}", snake(&output.variable.name));
    Table { name, about: vec![about], width: cells.len() / rows.len(), cells, notes: notes.collect() }
}

/// Writes the loop over one table. `degrees` has the array of the clauses' degrees for each bound.
fn write_loop(
    builder: &mut Builder,
    form: &Form,
    rows: &[Row<'_>],
    table: TableId,
    degrees: &BTreeMap<Bound, Local>,
    destinations: &[(Bound, Destination)],
) {
    let term_column = rows[0].clauses.len();
    let weight_column = has_weights(rows).then_some(term_column + usize::from(form.term.is_none()));
    builder.repeat("row", rows.len(), |builder, row| {
        let cell = |column| Real::Cell(table, row.clone().into(), column);
        let place = |column| Index::Floor(cell(column).into());
        let clause = |column, bound| item(*degrees.get(&bound).unwrap_or(&degrees[&Bound::Upper]), place(column));
        let fire = |builder: &mut Builder| {
            let mut strength = |bound| {
                let degree = condition::degree(builder, &form.condition, bound, &clause);
                let weighted = weight_column.map_or(degree.clone(), |column| degree * cell(column));
                Real::from(builder.declare(&format!("rule{}", sets::suffix(bound)), weighted))
            };
            let upper = strength(Bound::Upper);
            let lower = if degrees.contains_key(&Bound::Lower) { strength(Bound::Lower) } else { upper.clone() };
            for &(bound, destination) in destinations {
                let strength = condition::concluded(builder, &form.strength_hedges, bound, [&lower, &upper]);
                match destination {
                    Destination::Levels(levels, merge) => {
                        let merged = builder.apply(merge, item(levels, place(term_column)), strength);
                        builder.set_item(levels, place(term_column), merged);
                    }
                    Destination::List(StrengthList { strengths, count, .. }) => {
                        builder.when(is_positive(strength.clone()), |builder| {
                            builder.set_item(strengths, Index::Floor(Real::from(count).into()), strength);
                            builder.set(count, count + 1.0);
                        });
                    }
                }
            }
        };
        // Most rules of a grid end at their first clause.
        match &form.condition {
            Node::All(_, parts) if parts[0] == Node::Is(0) => builder.when(is_positive(clause(0, Bound::Upper)), fire),
            _ => fire(builder),
        }
    });
}
