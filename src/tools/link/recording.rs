//! What the game asked and was told, in a ring of bounded size.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::sync::Arc;

use crate::runtime::model::name;
use crate::runtime::project::Chain;
use crate::tools::data::Writer;

/// The most bytes that the ring holds. The oldest moments go first.
const MAX_BYTES: usize = 32 << 20;
/// A chunk of this many bytes is closed, and from then on shared rather than copied.
const CHUNK_BYTES: usize = 64 << 10;

/// What the numbers of one system's moments are.
#[derive(Debug, PartialEq)]
pub struct RecordLayout {
    /// The system's name.
    pub system: String,
    /// The inputs' names.
    pub inputs: Vec<String>,
    /// What stands in for each input that a request leaves out.
    pub defaults: Vec<f64>,
    /// The outputs' names.
    pub outputs: Vec<String>,
    /// The decisions' names.
    pub decisions: Vec<String>,
    /// What each output is called when it wins.
    pub labels: Vec<String>,
}

/// Consecutive moments of one system.
#[derive(Clone)]
struct Chunk {
    columns: Arc<RecordLayout>,
    /// For each moment, its time, inputs, outputs and winners.
    numbers: Vec<f64>,
    /// The agents' names, one after another, and where each one ends.
    agents: String,
    ends: Vec<u32>,
    /// For each moment, the number of the connection that asked.
    connections: Vec<u32>,
}

/// One request with its answer.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub columns: &'a Arc<RecordLayout>,
    pub agent: &'a str,
    /// The number of the connection that asked. A later connection has a higher number.
    pub connection: u32,
    pub time: f64,
    /// The inputs as they were sent, with NaN for one that the request left out.
    pub inputs: &'a [f64],
    pub outputs: &'a [f64],
    /// Each decision's winning output, by index, or NaN.
    pub winners: &'a [f64],
}

/// One connection's moments that are still being gathered.
#[derive(Default)]
pub struct Batch {
    /// The connection's number.
    pub connection: u32,
    /// A chunk for each system.
    chunks: Vec<Chunk>,
}

#[derive(Default)]
pub struct Recording {
    closed: VecDeque<Arc<Chunk>>,
    /// The latest chunk of each system.
    open: Vec<Chunk>,
    closed_bytes: usize,
}

/// The recording at one time, which takes little work to make or to copy.
#[derive(Clone, Default)]
pub struct Snapshot(Arc<[Arc<Chunk>]>);

impl RecordLayout {
    pub fn of(system: &str, chain: &Chain) -> Self {
        Self {
            system: system.into(),
            inputs: chain.input_names().map(String::from).collect(),
            defaults: chain.default_inputs(),
            outputs: chain.output_names().map(String::from).collect(),
            decisions: chain.decision_names().map(String::from).collect(),
            labels: chain.output_labels(),
        }
    }

    fn width(&self) -> usize {
        1 + self.inputs.len() + self.outputs.len() + self.decisions.len()
    }

    /// The inputs that were evaluated for a request. NaN in `sent` is one that it left out.
    pub fn used_inputs(&self, sent: &[f64]) -> impl Iterator<Item = f64> {
        sent.iter().zip(&self.defaults).map(|(&sent, &default)| if sent.is_nan() { default } else { sent })
    }

    /// The label of a recorded winner.
    pub fn winner(&self, winner: f64) -> Option<&str> {
        (!winner.is_nan()).then(|| self.labels[winner as usize].as_str())
    }
}

impl Chunk {
    fn new(columns: &Arc<RecordLayout>) -> Self {
        Self {
            columns: columns.clone(),
            numbers: Vec::new(),
            agents: String::new(),
            ends: Vec::new(),
            connections: Vec::new(),
        }
    }

    /// The chunk's size, with something for its columns, so that many tiny chunks cannot outgrow the ring.
    fn bytes(&self) -> usize {
        self.numbers.len() * 8 + self.agents.len() + self.ends.len() * 8 + self.columns.width() * 64
    }

    fn push(&mut self, connection: u32, agent: &str, time: f64, parts: [&[f64]; 3]) {
        self.numbers.push(time);
        parts.into_iter().for_each(|part| self.numbers.extend_from_slice(part));
        self.connections.push(connection);
        self.agents += agent;
        self.ends.push(self.agents.len() as u32);
    }

    fn records(&self) -> impl DoubleEndedIterator<Item = Record<'_>> {
        self.numbers.chunks_exact(self.columns.width()).enumerate().map(|(at, numbers)| {
            let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
            let (inputs, results) = numbers[1..].split_at(self.columns.inputs.len());
            let (outputs, winners) = results.split_at(self.columns.outputs.len());
            let agent = &self.agents[start as usize..self.ends[at] as usize];
            let (connection, time) = (self.connections[at], numbers[0]);
            Record { columns: &self.columns, agent, connection, time, inputs, outputs, winners }
        })
    }
}

impl Batch {
    /// Adds a moment. `parts` are its inputs, outputs and winners.
    pub fn push(&mut self, columns: &Arc<RecordLayout>, agent: &str, time: f64, parts: [&[f64]; 3]) {
        let chunks = &mut self.chunks;
        let at = chunks.iter().position(|chunk| Arc::ptr_eq(&chunk.columns, columns)).unwrap_or(chunks.len());
        if at == chunks.len() {
            chunks.push(Chunk::new(columns));
        }
        chunks[at].push(self.connection, agent, time, parts);
    }
}

impl Recording {
    /// Takes in a batch, which is left empty.
    pub fn add(&mut self, batch: &mut Batch) {
        for chunk in batch.chunks.drain(..) {
            match self.open.iter().position(|open| open.columns.system == chunk.columns.system) {
                None => self.open.push(chunk),
                Some(at)
                    if self.open[at].bytes() < CHUNK_BYTES && Arc::ptr_eq(&self.open[at].columns, &chunk.columns) =>
                {
                    for it in chunk.records() {
                        self.open[at].push(it.connection, it.agent, it.time, [it.inputs, it.outputs, it.winners]);
                    }
                }
                Some(at) => {
                    // The copy has no spare capacity.
                    let full = std::mem::replace(&mut self.open[at], chunk).clone();
                    self.closed_bytes += full.bytes();
                    self.closed.push_back(full.into());
                }
            }
        }
        while let Some(oldest) = self.closed.pop_front_if(|_| self.closed_bytes > MAX_BYTES) {
            self.closed_bytes -= oldest.bytes();
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.closed.iter().cloned().chain(self.open.iter().cloned().map(Arc::new)).collect())
    }
}

impl Snapshot {
    /// The names of the systems that were asked.
    pub fn systems(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.iter().map(|chunk| chunk.columns.system.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// One system's moments, the oldest first.
    pub fn records<'a>(&'a self, system: &'a str) -> impl DoubleEndedIterator<Item = Record<'a>> {
        self.0.iter().filter(move |chunk| chunk.columns.system == system).flat_map(|chunk| chunk.records())
    }

    /// One system's moments as a table.
    pub fn to_csv(&self, system: &str) -> io::Result<Vec<u8>> {
        let own = Self(self.0.iter().filter(|chunk| chunk.columns.system == system).cloned().collect());
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes, own.0.iter().rev().map(|chunk| &*chunk.columns))?.write(&own)?;
        Ok(bytes)
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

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
        for chunk in snapshot.0.iter() {
            let places: Vec<Option<usize>> = keys(&chunk.columns).map(|key| self.places.get(&key).copied()).collect();
            let mut cells = vec![Cell::Text(""); self.places.len()];
            for record in chunk.records() {
                let numbers =
                    chunk.columns.used_inputs(record.inputs).chain(record.outputs.iter().copied()).map(Cell::Number);
                let winners =
                    record.winners.iter().map(|&winner| Cell::Text(chunk.columns.winner(winner).unwrap_or("")));
                for (cell, place) in numbers.chain(winners).zip(&places) {
                    place.iter().for_each(|&place| cells[place] = cell);
                }
                let own = [Cell::Text(&chunk.columns.system), Cell::Text(record.agent), Cell::Number(record.time)];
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_drops_the_oldest_moments_and_keeps_the_rest_in_order() {
        let names = |count| (0..count).map(|index| format!("X{index}")).collect();
        let columns = RecordLayout {
            system: "Wide".into(),
            inputs: names(99),
            defaults: vec![0.0; 99],
            outputs: names(0),
            decisions: names(0),
            labels: names(0),
        };
        let (columns, mut recording, mut batch) = (Arc::new(columns), Recording::default(), Batch::default());
        let total = 2 * MAX_BYTES / 800;
        for time in 0..total {
            batch.push(&columns, "orc", time as f64, [&[0.5; 99], &[], &[]]);
            if time % 7 == 0 || time + 1 == total {
                recording.add(&mut batch);
            }
        }
        let snapshot = recording.snapshot();
        let count = snapshot.records("Wide").count();
        assert!((total * 2 / 5..=total / 2).contains(&count), "{count} of {total}");
        assert!(snapshot.records("Wide").map(|record| record.time as usize).eq(total - count..total));
    }
}
