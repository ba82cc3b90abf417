//! What one agent remembers between updates.

use std::collections::HashMap;

use super::Design;
use crate::runtime::engine::Commitment;
use crate::runtime::model::name;
use crate::runtime::model::signal::{Function, Last};

/// What one agent remembers between updates of a [`Design`]. Make one with [`Design::state`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// For each call with a memory, what it kept from the last update, if there was one.
    pub(super) cells: Vec<Option<Last>>,
    /// The last value of each output that holds it, which is NaN before there is one.
    pub(super) held: Vec<f64>,
    pub(super) commitments: Vec<Commitment>,
}

impl State {
    /// Forgets everything, so that the next update is a first one. This does not allocate.
    pub fn reset(&mut self) {
        self.cells.fill(None);
        self.held.fill(f64::NAN);
        for commitment in &mut self.commitments {
            commitment.cooldowns.fill(0.0);
            (commitment.winner, commitment.kept_for, commitment.lead) = (None, 0.0, 0.0);
        }
    }

    /// Whether the state remembers nothing, so that its next update is like a first one.
    #[doc(hidden)]
    pub fn is_fresh(&self) -> bool {
        let is_idle = |it: &Commitment| it.winner.is_none() && it.cooldowns.iter().all(|&left| left == 0.0);
        self.cells.iter().all(Option::is_none)
            && self.held.iter().all(|it| it.is_nan())
            && self.commitments.iter().all(is_idle)
    }

    /// Each decision's memory.
    #[doc(hidden)]
    pub fn commitments(&self) -> &[Commitment] {
        &self.commitments
    }

    /// About how many bytes the state takes.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        let decisions = self.commitments.iter().map(|it| size_of_val(it) + size_of_val(&it.cooldowns[..]));
        size_of::<Self>() + size_of_val(&self.cells[..]) + size_of_val(&self.held[..]) + decisions.sum::<usize>()
    }
}

/// A call with a memory as its author would know it: by member, signal, function, and which such call it is.
type CellKey = (String, String, Function, usize);

impl Design {
    /// The state of an agent that has had no update.
    pub fn state(&self) -> State {
        State {
            cells: vec![None; self.0.program.cells.len()],
            held: vec![f64::NAN; self.0.held.len()],
            commitments: self.0.decisions.iter().map(Commitment::fresh).collect(),
        }
    }

    /// A state of the `old` design, carried over to this edited one. Whatever has kept its name keeps its memory, and
    /// the rest starts afresh. A system also adopts its share of the state of a project that it is in.
    pub fn adopt(&self, old: &Self, state: &State) -> State {
        let mut new = self.state();
        let by_member = !(self.0.chain.is_one_system() && old.0.chain.is_one_system());
        let cells: HashMap<CellKey, &Option<Last>> = old.cell_keys(by_member).into_iter().zip(&state.cells).collect();
        for (cell, key) in new.cells.iter_mut().zip(self.cell_keys(by_member)) {
            *cell = cells.get(&key).and_then(|last| **last);
        }
        let held: HashMap<String, &f64> = old.held_keys().zip(&state.held).collect();
        for (value, key) in new.held.iter_mut().zip(self.held_keys()) {
            *value = held.get(&key).map_or(f64::NAN, |value| **value);
        }
        for (commitment, decision) in new.commitments.iter_mut().zip(&self.0.decisions) {
            let mut known = old.0.decisions.iter().zip(&state.commitments);
            let qualified = format!("{}.{}", self.0.chain.members()[0].name, decision.name);
            let is_meant = |was: &str| name::same(was, &decision.name) || name::same(was, &qualified);
            let Some((was, kept)) = known.find(|(was, _)| is_meant(&was.name)) else { continue };
            for (index, contender) in decision.contenders.iter().enumerate() {
                let Some(at) = was.contenders.iter().position(|it| name::same(&it.name, &contender.name)) else {
                    continue;
                };
                commitment.cooldowns[index] = kept.cooldowns.get(at).map_or(0.0, |left| left.min(contender.cooldown));
                if kept.winner == Some(at) {
                    (commitment.winner, commitment.lead) = (Some(index), kept.lead);
                    commitment.kept_for = kept.kept_for.min(decision.min_time);
                }
            }
        }
        new
    }

    /// Whether a state has room for just what this design remembers.
    #[inline]
    pub(super) fn fits(&self, state: &State) -> bool {
        let decisions = &self.0.decisions;
        state.cells.len() == self.0.program.cells.len()
            && state.held.len() == self.0.held.len()
            && state.commitments.len() == decisions.len()
            && state.commitments.iter().zip(decisions).all(|(own, it)| own.cooldowns.len() == it.contenders.len())
    }

    fn cell_keys(&self, by_member: bool) -> Vec<CellKey> {
        let (chain, program, mut counts) = (&self.0.chain, &self.0.program, HashMap::new());
        let keys = program.cells.iter().map(|cell| {
            let (label, function) = (&program.labels[cell.label], cell.call.function());
            let owner = label.owner.filter(|_| by_member).map_or("", |it| &chain.members()[it].name);
            let count = counts.entry((cell.label, function)).and_modify(|count| *count += 1).or_insert(0);
            (name::fold(owner), name::fold(&label.name), function, *count)
        });
        keys.collect()
    }

    fn held_keys(&self) -> impl Iterator<Item = String> {
        let chain = &self.0.chain;
        self.0.held.iter().map(|&port| name::fold(&chain.interface().outputs[chain.output_index(port)].name))
    }
}
