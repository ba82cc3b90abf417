//! A recording as CSV.

use std::collections::HashMap;
use std::io::{self, Write};

use super::layout::RecordLayout;
use super::recording::Snapshot;
use crate::runtime::model::name;
use crate::tools::data::Writer;

/// Writes moments as rows, with a column for each variable and decision of some systems.
pub struct CsvWriter<W: Write> {
    writer: Writer<W>,
    /// By its folded name, each column's place after the first three.
    places: HashMap<String, usize>,
}

#[derive(Clone, Copy)]
enum Cell<'a> {
    Number(f64),
    Text(&'a str),
}

fn names(columns: &RecordLayout) -> impl Iterator<Item = &String> {
    columns.inputs.iter().chain(&columns.outputs).chain(&columns.decisions)
}

/// What tells each column apart. A decision may have a variable's name, and then gets its own column.
fn keys(columns: &RecordLayout) -> impl Iterator<Item = String> {
    let variables = columns.inputs.len() + columns.outputs.len();
    names(columns).enumerate().map(move |(at, it)| name::fold(it) + if at < variables { "" } else { " (winner)" })
}

impl<W: Write> CsvWriter<W> {
    /// Starts a table by writing its heading.
    pub fn new<'a>(sink: W, systems: impl IntoIterator<Item = &'a RecordLayout>) -> io::Result<Self> {
        let (mut table, headings) = Self::laid_out(sink, systems);
        for own in ["system", "agent", "time"] {
            table.writer.text(&name::unused(own, |wanted| headings.iter().any(|it| name::same(it, wanted))));
        }
        headings.iter().for_each(|heading| table.writer.text(heading));
        table.writer.end_row()?;
        Ok(table)
    }

    /// Goes on with a table that has the heading which [`Self::new`] writes for these systems.
    pub fn resume<'a>(sink: W, systems: impl IntoIterator<Item = &'a RecordLayout>) -> Self {
        Self::laid_out(sink, systems).0
    }

    /// A writer that has written nothing, and the headings of its columns after the first three.
    fn laid_out<'a>(sink: W, systems: impl IntoIterator<Item = &'a RecordLayout>) -> (Self, Vec<String>) {
        let (mut places, mut headings) = (HashMap::new(), Vec::<String>::new());
        for (heading, key) in systems.into_iter().flat_map(|columns| names(columns).zip(keys(columns))) {
            places.entry(key).or_insert_with(|| {
                headings.push(name::unused(heading, |wanted| headings.iter().any(|it| name::same(it, wanted))));
                headings.len() - 1
            });
        }
        (Self { writer: Writer::new(sink), places }, headings)
    }

    /// Whether each of a system's variables and decisions has a column.
    pub fn holds(&self, columns: &RecordLayout) -> bool {
        keys(columns).all(|key| self.places.contains_key(&key))
    }

    /// Writes the moments, and sends them on.
    pub fn write(&mut self, snapshot: &Snapshot) -> io::Result<()> {
        for (columns, records) in snapshot.stretches() {
            let places: Vec<Option<usize>> = keys(columns).map(|key| self.places.get(&key).copied()).collect();
            let mut cells = vec![Cell::Text(""); self.places.len()];
            for record in records {
                let inputs = columns.used_inputs(record.inputs).zip(&columns.choices).map(|(value, choices)| {
                    choices.get(value as usize).map_or(Cell::Number(value), |choice| Cell::Text(choice))
                });
                let outputs = record.outputs.iter().copied().map(Cell::Number);
                let winners = record.winners.iter().map(|&winner| Cell::Text(columns.winner(winner).unwrap_or("")));
                for (cell, place) in inputs.chain(outputs).chain(winners).zip(&places) {
                    place.iter().for_each(|&place| cells[place] = cell);
                }
                let own = [Cell::Text(&columns.system), Cell::Text(record.agent), Cell::Number(record.time)];
                for cell in own.iter().chain(&cells) {
                    match *cell {
                        Cell::Number(number) => self.writer.number(number),
                        Cell::Text(text) => self.writer.text(text),
                    }
                }
                self.writer.end_row()?;
            }
        }
        self.writer.flush()
    }
}
