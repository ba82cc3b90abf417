//! A number for all that makes an output what it is within one box.
//!
//! Where two versions have the same number, nothing that was changed has any effect, so the search leaves the box and
//! spends its effort where the change is. That is how a change in a sliver is found.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::runtime::engine::{Node, RuleBase};
use crate::runtime::model::{Bound, Function, Interval, Range, Side, System, name};
use crate::runtime::project::{Chain, Feed, Port};
use crate::tools::proof::bounds::{Bounds, SystemBounds};

/// How far along an interval a set's degree is taken, besides at its corners.
const FRACTIONS: [f64; 4] = [0.0, 0.382, 0.707, 1.0];

pub struct Fingerprints {
    /// For each of the chain's inputs, a number that is the same in both versions.
    inputs: Vec<u64>,
    /// For each of the chain's outputs, its settings and each of its terms, which are the same in every box.
    settings: Vec<(u64, Vec<u64>)>,
    /// For each member, the number of each of its slots in the last box.
    slots: Vec<Vec<u64>>,
    /// The number of each of the chain's outputs in the last box.
    pub outputs: Vec<u64>,
    pub work: usize,
}

fn of_debug(value: impl std::fmt::Debug) -> u64 {
    of_hash(format!("{value:?}"))
}

fn of_hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Joins two numbers, in far less time than hashing them takes.
fn mixed(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

impl Fingerprints {
    /// `inputs` has the index of each of the chain's inputs among those of both versions.
    pub fn new(chain: &Chain, inputs: impl Iterator<Item = usize>) -> Self {
        let of_output = |port: Port| {
            let (member, output) = (&chain.members()[port.member], chain.output(port));
            let (system, base) = (&member.system, member.engine.rules());
            let samples = member.engine.fitted_samples(port.index).map(|fitted| &fitted.xs);
            let activations = Vec::from_iter(base.blocks.iter().map(|block| block.activation));
            let own = (system.inference(output), output.range, output.clamp, output.output.fallback);
            let term = |term: &crate::runtime::engine::Term| {
                of_debug((&output.sets[term.set].function, &term.hedges, term.implication))
            };
            let settings =
                of_debug((own, samples, activations, system.is_type_2().then_some(system.settings.reduction)));
            (settings, base.terms[port.index].iter().map(term).collect())
        };
        Self {
            inputs: inputs.map(of_hash).collect(),
            settings: chain.output_ports().map(of_output).collect(),
            slots: chain.members().iter().map(|it| (0..it.engine.rules().slots.len() as u64).collect()).collect(),
            outputs: vec![0; chain.output_names().len()],
            work: 0,
        }
    }

    /// Works out the numbers for the box that `bounds` last enclosed.
    pub fn update(&mut self, bounds: &Bounds<'_>) {
        let chain = bounds.chain;
        for (index, own) in bounds.members() {
            let member = &chain.members()[index];
            let feed = |input: Port| match chain.feed(input) {
                Feed::Input(input) => self.inputs[input],
                Feed::Output(from) => self.outputs[chain.output_index(from)],
            };
            let feeds = Vec::from_iter(chain.inputs_of(index).map(feed));
            self.update_slots(index, &member.system, member.engine.rules(), own, &feeds);

            let (base, outputs) = (member.engine.rules(), chain.output_indices(index));
            let (mut totals, mut in_order) = (vec![0u64; outputs.len()], 0);
            for rule in own.live_rules() {
                let strength = mixed(self.condition(index, &rule.condition), rule.weight.to_bits());
                for conclusion in &rule.conclusions {
                    let term = self.settings[outputs.start + conclusion.output].1[conclusion.term];
                    let firing =
                        conclusion.strength_hedges.iter().fold(mixed(strength, term), |all, &it| mixed(all, it as u64));
                    totals[conclusion.output] = totals[conclusion.output].wrapping_add(firing);
                    in_order = mixed(in_order, firing);
                }
                self.work += 12;
            }
            // A formula can read any input or earlier output, and tied rules bear on every output.
            let read = feeds.iter().zip(&own.variables).zip(&own.is_read).filter(|(_, is_read)| **is_read);
            let mut readable = read.fold(0u64, |all, ((feed, x), _)| {
                all.wrapping_add(mixed(mixed(*feed, x.lower.to_bits()), x.upper.to_bits()))
            });
            let tied = if base.chained || !base.blocks.is_empty() { in_order } else { 0 };
            for ((output, total), variable) in outputs.zip(totals).zip(&member.system.outputs) {
                let has_formula = variable.sets.iter().any(|set| !set.function.has_curve());
                self.outputs[output] = [total, tied, if has_formula { readable } else { 0 }]
                    .into_iter()
                    .fold(self.settings[output].0, mixed);
                readable = mixed(readable, self.outputs[output]);
            }
        }
    }

    fn update_slots(&mut self, member: usize, system: &System, base: &RuleBase, own: &SystemBounds<'_>, feeds: &[u64]) {
        for (slot, id) in
            self.slots[member].iter_mut().zip(&base.slots).filter(|(_, id)| id.variable.side == Side::Input)
        {
            let (index, input) = (id.variable.index, &system.inputs[id.variable.index]);
            let set = &input.sets[id.index];
            let curves = [Bound::Lower, Bound::Upper].map(|bound| set.function.bound(bound));
            *slot = match input.is_discrete() {
                true => mixed(feeds[index], of_hash(name::fold(&set.name))),
                false => curves
                    .into_iter()
                    .fold(feeds[index], |all, curve| mixed(all, of_curve(curve, own.variables[index]))),
            };
            self.work += 40;
        }
    }

    /// The number of a condition of the member at this index, in the last box.
    pub fn condition(&self, member: usize, node: &Node) -> u64 {
        let of_parts =
            |start: u64, parts: &[Node]| parts.iter().fold(start, |all, it| mixed(all, self.condition(member, it)));
        match node {
            Node::Is(slot) => self.slots[member][*slot],
            Node::Hedged(hedge, inner) => mixed(100 + *hedge as u64, self.condition(member, inner)),
            Node::All(norm, parts) => of_parts(200 + *norm as u64, parts),
            Node::Any(norm, parts) => of_parts(300 + *norm as u64, parts),
        }
    }
}

fn of_curve(function: &Function, x: Interval) -> u64 {
    let x = x.map(|end| Range::UNBOUNDED.clamp(end));
    let even = FRACTIONS.map(|fraction| Range::new(x.lower, x.upper).at(fraction));
    let corners = function.positions().into_iter().filter(|&at| x.lower < at && at < x.upper);
    let all = even.into_iter().fold(0, |all, at| mixed(all, function.degree(at).to_bits()));
    corners.fold(all, |all, at| mixed(mixed(all, at.to_bits()), function.degree(at).to_bits()))
}
