//! Keeps a search from opening a gap between an input's sets.

use super::parameters;
use crate::runtime::model::{Side, System, number};
use crate::runtime::project::Member;

/// An input whose range is wholly covered by the sets that rules use.
#[derive(Debug)]
pub struct CoveredInput {
    index: usize,
    /// The indices of the sets that rules use.
    sets: Vec<usize>,
}

impl CoveredInput {
    pub fn all_of(member: &Member) -> Vec<Self> {
        let mut inputs = Vec::from_iter((0..member.system.inputs.len()).map(|index| Self { index, sets: Vec::new() }));
        for ((id, ..), is_used) in member.system.sets().zip(parameters::used_sets(member)) {
            if is_used && id.variable.side == Side::Input {
                inputs[id.variable.index].sets.push(id.index);
            }
        }
        inputs.retain(|input| !input.has_gap(&member.system));
        inputs
    }

    /// Puts the input's sets back as they are in `original`, if they have a gap in `system`.
    pub fn restore_if_gapped(&self, system: &mut System, original: &System) {
        if self.has_gap(system) {
            system.inputs[self.index].sets.clone_from(&original.inputs[self.index].sets);
        }
    }

    /// Whether the used sets leave a gap. One begins and ends at a corner, so only the midpoints of corners are tried.
    fn has_gap(&self, system: &System) -> bool {
        let input = &system.inputs[self.index];
        let functions = || self.sets.iter().map(|&set| &input.sets[set].function);
        let corners = functions().flat_map(|function| function.positions()).filter(|&x| input.range.contains(x));
        let corners = number::distinct(corners.chain([input.range.min, input.range.max]));
        corners.windows(2).any(|pair| functions().all(|function| function.degree(pair[0].midpoint(pair[1])) <= 0.0))
    }
}
