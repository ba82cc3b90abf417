//! Two versions of a design, run and bounded side by side on the inputs of both.

use super::fingerprint::Fingerprints;
use super::matching::{Matching, Source};
use crate::runtime::model::Interval;
use crate::runtime::project::Chain;
use crate::tools::proof::bounds::Bounds;
use crate::tools::proof::runner::Runner;
use crate::tools::proof::space::{Axis, Space, whole_extent};

/// Each of its arrays has the old version and then the new.
pub struct Pair<'a> {
    pub matching: &'a Matching,
    pub bounds: [Bounds<'a>; 2],
    pub runners: [Runner<'a>; 2],
    pub fingerprints: [Fingerprints; 2],
}

impl<'a> Pair<'a> {
    /// Prepares to compare some outputs of each version.
    pub fn new(chains: [&'a Chain; 2], matching: &'a Matching, [old_outputs, new_outputs]: [Vec<usize>; 2]) -> Self {
        let [old, new] = chains;
        let old_inputs = matching.sources.iter().map(|source| source.input);
        Self {
            matching,
            bounds: [Bounds::new(old, old_outputs), Bounds::new(new, new_outputs)],
            runners: chains.map(Runner::new),
            fingerprints: [Fingerprints::new(old, old_inputs), Fingerprints::new(new, 0..new.input_names().len())],
        }
    }

    /// The whole of the inputs' ranges, with the corners of both versions' sets.
    pub fn space(&self) -> Space {
        let inputs = &self.matching.inputs;
        let mut axes = Vec::from_iter(inputs.iter().map(Axis::new));
        Space::learn(&mut axes, &self.bounds[0], |input| self.matching.sources[input].input);
        Space::learn(&mut axes, &self.bounds[1], |input| input);
        Space::of_axes(axes, inputs, &Vec::from_iter(inputs.iter().map(whole_extent)))
    }

    /// Runs both versions at a point, unless the old one has no such point.
    pub fn run(&mut self, point: &[f64]) -> Option<()> {
        let [old, new] = &mut self.runners;
        new.run(&point[..new.chain.input_names().len()]);
        old.run(&self.matching.old_point(point)?);
        Some(())
    }

    /// Bounds both versions over a box, unless the old one has none of its points.
    pub fn enclose(&mut self, cell: &[Interval]) -> Option<()> {
        let side = |Source { input, choices }: &Source| {
            let (side, Some(choices)) = (cell[*input], choices) else { return Some(cell[*input]) };
            let known = choices.iter().take(side.upper as usize + 1).skip(side.lower as usize).flatten();
            known.map(|&index| Interval::exactly(index as f64)).reduce(Interval::hull)
        };
        let old_cell: Vec<Interval> = self.matching.sources.iter().map(side).collect::<Option<_>>()?;
        for ((bounds, fingerprints), cell) in self.bounds.iter_mut().zip(&mut self.fingerprints).zip([&old_cell, cell])
        {
            bounds.enclose(cell);
            fingerprints.update(bounds);
        }
        Some(())
    }

    pub fn work(&self) -> usize {
        (0..2)
            .map(|version| self.bounds[version].work() + self.runners[version].work + self.fingerprints[version].work)
            .sum()
    }
}
