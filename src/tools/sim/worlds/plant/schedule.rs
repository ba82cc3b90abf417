//! Which of a plant's nodes are worked out when.

use super::delay::{Delay, Memory, STEP_TICKS};
use super::graph::{Graph, Variation};
use super::linear::LinearRates;
use super::program::{CompiledState, Node, Slot};

/// The parts of a [`super::program::Program`] that have the same names.
pub struct Schedule {
    pub at_sample: Vec<(Slot, Node)>,
    pub at_stop: Vec<(Slot, Node)>,
    pub between_samples: Vec<(Slot, Node)>,
    pub delays: Vec<Delay>,
    pub linear: Option<LinearRates>,
}

impl Schedule {
    /// The schedule of a graph. Every slot must be resolved, and vary as its delays make it.
    pub fn of(graph: &Graph, states: &[CompiledState], step: f64) -> Self {
        let delay = |(output, node): (Slot, &Node)| {
            let Node::Delay { value: input, time } = *node else { return None };
            let memory = if graph.variation(input) == Variation::Continuous { Memory::Samples } else { Memory::Jumps };
            Some(Delay { input, output, length: graph.ticks(time)?, memory })
        };
        let mut delays: Vec<Delay> = graph.nodes.iter().enumerate().filter_map(delay).collect();
        let rates = || states.iter().map(|state| state.rate);
        let taken_between = delays.iter().filter(|it| !it.length.is_multiple_of(STEP_TICKS)).map(|it| it.input);
        let is_read_between = moving_behind(graph, rates().chain(taken_between));
        delays.iter_mut().filter(|it| is_read_between[it.output]).for_each(|it| it.memory = Memory::Course);

        let followed: Vec<Slot> = delays.iter().filter(|it| it.memory == Memory::Course).map(|it| it.input).collect();
        let is_solved = moving_behind(graph, rates().chain(followed.iter().copied()));
        let nodes = |is_wanted: &dyn Fn(Slot) -> bool| -> Vec<(Slot, Node)> {
            let wanted = graph.order.iter().filter(|&&slot| is_wanted(slot)).map(|&slot| (slot, graph.nodes[slot]));
            wanted.filter(|(_, node)| !matches!(node, Node::Given | Node::Output(_) | Node::Delay { .. })).collect()
        };
        let between_samples = nodes(&|slot| is_solved[slot]);
        Self {
            at_sample: nodes(&|slot| graph.variation(slot) >= Variation::Sampled),
            at_stop: nodes(&|slot| graph.variation(slot) >= Variation::Stepwise),
            linear: followed.is_empty().then(|| LinearRates::of(graph, &between_samples, states, step)).flatten(),
            between_samples,
            delays,
        }
    }
}

/// For each slot, whether it moves all the time and one of `roots` depends on it, even through a delay.
fn moving_behind(graph: &Graph, roots: impl Iterator<Item = Slot>) -> Vec<bool> {
    let (mut is_behind, mut pending) = (vec![false; graph.nodes.len()], Vec::from_iter(roots));
    while let Some(slot) = pending.pop() {
        if graph.variation(slot) == Variation::Continuous && !std::mem::replace(&mut is_behind[slot], true) {
            match graph.nodes[slot] {
                Node::Delay { value, .. } => pending.push(value),
                _ => pending.extend(graph.all_needed(slot)),
            }
        }
    }
    is_behind
}
