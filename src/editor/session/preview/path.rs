//! The inputs that a recorded run gave one system or project.

use std::sync::Arc;

use fuzzyforge::internal::sim::Recording;

/// A run's way through a document's inputs.
#[derive(Clone)]
pub struct RunPath {
    /// The run.
    pub recording: Arc<Recording>,
    /// For each of the document's inputs, its column. A stale run may lack one.
    pub columns: Vec<Option<usize>>,
    /// The sample on show.
    pub position: usize,
}

impl RunPath {
    /// An input's value at a sample.
    pub fn value(&self, input: usize, sample: usize) -> Option<f64> {
        Some(self.recording.row(sample)?[(*self.columns.get(input)?)?])
    }

    /// About `most` evenly spread samples, or all if there are fewer.
    pub fn samples(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let rows = self.recording.rows();
        (0..rows).step_by(rows.div_ceil(most).max(1))
    }
}
