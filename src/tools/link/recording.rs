//! What the game asked and was told, in a ring of bounded size.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use super::agents::Past;
use super::layout::RecordLayout;
use super::table::CsvWriter;
use crate::runtime::design::{Design, State};

/// The most bytes that the ring holds. The oldest moments go first.
const MAX_BYTES: usize = 32 << 20;
/// A chunk of this many bytes is closed, and from then on shared rather than copied.
const CHUNK_BYTES: usize = 64 << 10;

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
    /// For each moment of a design with a memory, what its agent brought to it.
    pasts: Vec<Past>,
    /// The size of `pasts`, with what their states own.
    past_bytes: usize,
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
    /// Each decision's winner as an index among the layout's actions, or NaN.
    pub winners: &'a [f64],
    /// What the agent brought to the moment, if the design had a memory.
    pub past: Option<&'a Past>,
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

/// Each decision's winner after an update, as a [`Record`] has them.
pub fn winners(design: &Design, state: &State) -> impl Iterator<Item = f64> {
    (0..design.decisions().len()).map(|index| design.winner(index, state).map_or(f64::NAN, |it| it.output as f64))
}

impl Chunk {
    fn new(columns: &Arc<RecordLayout>) -> Self {
        Self {
            columns: columns.clone(),
            numbers: Vec::new(),
            agents: String::new(),
            ends: Vec::new(),
            connections: Vec::new(),
            pasts: Vec::new(),
            past_bytes: 0,
        }
    }

    /// The chunk's size, with something for its columns, so that many tiny chunks cannot outgrow the ring.
    fn bytes(&self) -> usize {
        self.numbers.len() * 8 + self.agents.len() + self.ends.len() * 8 + self.past_bytes + self.columns.width() * 64
    }

    fn push(&mut self, connection: u32, agent: &str, time: f64, parts: [&[f64]; 3], past: Option<Past>) {
        self.past_bytes += past.as_ref().map_or(0, |past| size_of_val(past) + past.state.size());
        self.pasts.extend(past);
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
            let (connection, time, past) = (self.connections[at], numbers[0], self.pasts.get(at));
            Record { columns: &self.columns, agent, connection, time, inputs, outputs, winners, past }
        })
    }
}

impl Batch {
    /// Adds a moment. `parts` are its inputs, outputs and winners.
    pub fn push(
        &mut self,
        columns: &Arc<RecordLayout>,
        agent: &str,
        time: f64,
        parts: [&[f64]; 3],
        past: Option<Past>,
    ) {
        let chunks = &mut self.chunks;
        let at = chunks.iter().position(|chunk| Arc::ptr_eq(&chunk.columns, columns)).unwrap_or(chunks.len());
        if at == chunks.len() {
            chunks.push(Chunk::new(columns));
        }
        chunks[at].push(self.connection, agent, time, parts, past);
    }

    /// Whether the batch should be recorded before it gets more moments, since their states take much room.
    pub fn is_full(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.past_bytes >= CHUNK_BYTES)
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
                        let parts = [it.inputs, it.outputs, it.winners];
                        self.open[at].push(it.connection, it.agent, it.time, parts, it.past.cloned());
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

    /// Every moment, in stretches that have one layout each.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (&RecordLayout, impl Iterator<Item = Record<'_>>)> {
        self.0.iter().map(|chunk| (&*chunk.columns, chunk.records()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_drops_the_oldest_moments_and_keeps_the_rest_in_order() {
        let inputs = (0..99).map(|index| format!("X{index}")).collect();
        let columns = RecordLayout { system: "Wide".into(), inputs, ..RecordLayout::default() };
        let (columns, mut recording, mut batch) = (Arc::new(columns), Recording::default(), Batch::default());
        let total = 2 * MAX_BYTES / 800;
        for time in 0..total {
            batch.push(&columns, "orc", time as f64, [&[0.5; 99], &[], &[]], None);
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
