//! What a document's sets and outputs come to at the probe, whether it is a system or a project.

use fuzzyforge::internal::engine::{Engine, Trace};
use fuzzyforge::internal::model::{Interval, SetId, Side};

use super::Document;

impl Document {
    /// The degree of an input's set at the probe.
    pub fn degree(&self, set: SetId) -> f64 {
        self.probed(set, Engine::degree).unwrap_or(0.0)
    }

    /// Both ends of the degree of an input's set at the probe, in a type-2 system.
    pub fn degree_interval(&self, set: SetId) -> Option<Interval> {
        self.probed(set, Engine::degree_interval).flatten()
    }

    fn probed<T>(&self, set: SetId, read: impl Fn(&Engine, &Trace, SetId) -> T) -> Option<T> {
        let reader = self.chain.first_reader(set.variable.index);
        let trace = if self.is_system() {
            Some(&self.probe.trace)
        } else {
            self.probe.chain_trace.members[reader.member].as_ref()
        };
        let set = Side::Input.at(reader.index).set(set.index);
        trace.map(|trace| read(&self.chain.members()[reader.member].engine, trace, set))
    }

    /// The interval that a type-2 output is the middle of at the probe.
    pub fn interval(&self, output: usize) -> Option<Interval> {
        match self.is_system() {
            true => self.probe.trace.outputs.get(output)?.interval,
            false => self.probe.chain_trace.interval(self.chain.output_port(output)),
        }
    }

    /// Whether the rules gave an output its value at the probe.
    pub fn fired(&self, output: usize) -> bool {
        let port = self.chain.output_port(output);
        let trace = if self.is_system() {
            Some(&self.probe.trace)
        } else {
            self.probe.chain_trace.members[port.member].as_ref()
        };
        trace.is_some_and(|trace| !trace.outputs[port.index].fell_back)
    }

    /// The probe's value for an input, once it has been clamped.
    pub fn used_input(&self, index: usize) -> f64 {
        let (input, value) = (&self.system().inputs[index], self.probe.shown()[index]);
        let clamped = if input.clamp { input.range.or_drawable().clamp(value) } else { value };
        self.probe.trace.inputs().get(index).copied().unwrap_or(clamped)
    }
}
