//! Which of a compiled plant's values bear on which, at once or in time.

use super::graph::Graph;
use super::program::{CompiledState, Node, Slot, TIME_SLOT, TrackSlots};
use crate::runtime::model::formula::Builtin;

/// For each slot, the slots that bear on it directly. A state's is its rate.
pub struct Paths(Vec<Vec<Slot>>);

impl Paths {
    /// The paths of a graph whose slots are all resolved. Nothing passes through a product with a constant 0.
    pub fn of(graph: &Graph, states: &[CompiledState]) -> Self {
        let is_zero = |slot: Slot| graph.constant(slot) == Some(0.0);
        let sources = |(slot, node): (Slot, &Node)| match *node {
            Node::Apply(Builtin::Multiply, a, b) if is_zero(a) || is_zero(b) => Vec::new(),
            Node::Sampled(call) => call.needs().chain([call.argument()]).collect(),
            Node::Delay { value, .. } => vec![value],
            _ => graph.all_needed(slot).collect(),
        };
        let mut sources: Vec<Vec<Slot>> = graph.nodes.iter().enumerate().map(sources).collect();
        states.iter().for_each(|state| sources[state.slot].push(state.rate));
        Self(sources)
    }

    /// The same paths, leading from each slot to those that it bears on.
    pub fn reversed(&self) -> Self {
        let mut readers = vec![Vec::new(); self.0.len()];
        for (slot, sources) in self.0.iter().enumerate() {
            sources.iter().for_each(|&source| readers[source].push(slot));
        }
        Self(readers)
    }

    /// For each slot, whether a path leads to it from one of `roots` over slots that all are `is_open`, as it is itself.
    pub fn reach(&self, roots: impl IntoIterator<Item = Slot>, is_open: impl Fn(Slot) -> bool) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.0.len()], Vec::from_iter(roots));
        while let Some(slot) = pending.pop() {
            if is_open(slot) && !std::mem::replace(&mut is_reached[slot], true) {
                pending.extend(&self.0[slot]);
            }
        }
        is_reached
    }
}

/// The slots that switch a load: the steps, and the comparisons of the time with a constant, that bear on the
/// controlled value by some other way than the controller, and do not bear on the target.
pub fn load_switches(graph: &Graph, states: &[CompiledState], track: TrackSlots) -> Vec<Slot> {
    let paths = Paths::of(graph, states);
    let [of_actual, of_target] =
        [track.actual, track.target].map(|root| paths.reach([root], |slot| !graph.nodes[slot].is_output()));
    let is_timed = |a: Slot, b: Slot| a == TIME_SLOT && graph.constant(b).is_some();
    let is_switch = |slot: Slot| match graph.nodes[slot] {
        Node::Step { .. } => true,
        Node::Apply(builtin, a, b) => builtin.is_comparison() && (is_timed(a, b) || is_timed(b, a)),
        _ => false,
    };
    (0..graph.nodes.len()).filter(|&slot| of_actual[slot] && !of_target[slot] && is_switch(slot)).collect()
}
