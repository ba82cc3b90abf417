//! The inputs that a run gave one system or project.

use std::sync::Arc;

use fuzzyforge::internal::sim::Timeline;

/// A run's way through a document's inputs.
#[derive(Clone)]
pub struct RunPath {
    /// The run that gave the inputs.
    pub timeline: Arc<Timeline>,
    /// For each of the document's inputs, its channel. A stale run may lack one.
    pub channels: Vec<Option<usize>>,
    /// The sample on show.
    pub position: usize,
}

impl RunPath {
    /// An input's value at a sample.
    pub fn value(&self, input: usize, sample: usize) -> Option<f64> {
        Some(self.timeline.sample_or_last(sample)?[(*self.channels.get(input)?)?])
    }

    /// About `most` evenly spread samples, or all if there are fewer.
    pub fn samples(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        self.timeline.extent().step_by(self.timeline.sample_count().div_ceil(most).max(1))
    }
}
