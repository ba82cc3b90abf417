//! The nodes of a plant that is being compiled, and the order in which they can be worked out.

use rand::RngExt;

use super::delay::{self, Ticks};
use super::program::{CompiledSystem, Node, Slot, TIME_SLOT};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::signal::{Function, range_between};
use crate::tools::sim::stream;

/// When a slot's value can change.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Variation {
    Constant,
    /// The value changes only at samples.
    Sampled,
    /// The value changes at samples, and where a delay brings a jump between two of them.
    Stepwise,
    Continuous,
}

/// Why a slot has no place in the order.
#[derive(Debug)]
pub enum Obstacle {
    /// Each of these slots needs the next, and the last needs the first.
    Loop(Vec<Slot>),
    /// The node in this slot has an argument that is not allowed.
    Argument(Slot, &'static str),
}

#[derive(Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Each slot's value, which is known once the slot is resolved, if it is constant.
    pub values: Vec<f64>,
    /// The resolved slots, each after those that it needs.
    pub order: Vec<Slot>,
    pub systems: Vec<CompiledSystem>,
    marks: Vec<Mark>,
    step: f64,
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    New,
    /// The slot waits for another that it needs.
    Open,
    Resolved(Variation),
}

impl Graph {
    pub fn new(step: f64, seed: u64) -> Self {
        Self {
            nodes: vec![Node::Given],
            values: vec![0.0],
            order: vec![TIME_SLOT],
            systems: Vec::new(),
            marks: vec![Mark::Resolved(Variation::Continuous)],
            step,
            seed,
        }
    }

    pub fn add(&mut self, node: Node) -> Slot {
        self.nodes.push(node);
        self.values.push(0.0);
        self.marks.push(Mark::New);
        self.nodes.len() - 1
    }

    pub fn number(&mut self, value: f64) -> Slot {
        let slot = self.add(Node::Number);
        self.values[slot] = value;
        slot
    }

    pub fn apply(&mut self, builtin: Builtin, a: Slot, b: Slot) -> Slot {
        self.add(Node::Apply(builtin, a, b))
    }

    /// Forgets the order, since some slots are about to get other nodes.
    pub fn unresolve(&mut self) {
        self.marks[TIME_SLOT + 1..].fill(Mark::New);
        self.order = vec![TIME_SLOT];
    }

    /// When a resolved slot's value can change.
    pub fn variation(&self, slot: Slot) -> Variation {
        if let Mark::Resolved(variation) = self.marks[slot] { variation } else { Variation::Continuous }
    }

    /// A resolved slot's value, if it never changes.
    pub fn constant(&self, slot: Slot) -> Option<f64> {
        (self.variation(slot) == Variation::Constant).then_some(self.values[slot])
    }

    /// Whether a resolved slot is a constant that leads to a delay's time or to the bounds of a `uniform`.
    pub fn must_be_constant(&self, wanted: Slot) -> bool {
        let mut leads_there = vec![false; self.nodes.len()];
        for &slot in self.order.iter().rev() {
            match self.nodes[slot] {
                Node::Delay { time, .. } => leads_there[time] = true,
                node if leads_there[slot] || matches!(node, Node::Uniform { .. }) => {
                    self.all_needed(slot).for_each(|needed| leads_there[needed] = true);
                }
                _ => {}
            }
        }
        leads_there[wanted]
    }

    /// Puts a slot into the order, after all that it needs. A chain of signals can be long, so
    /// this keeps a stack of its own.
    pub fn resolve(&mut self, root: Slot) -> Result<(), Obstacle> {
        let mut stack = vec![(root, 0)];
        while let Some(&mut (slot, ref mut next)) = stack.last_mut() {
            if matches!(self.marks[slot], Mark::Resolved(_)) {
                stack.pop();
                continue;
            }
            self.marks[slot] = Mark::Open;
            let needed = self.needed(slot, *next);
            *next += 1;
            match needed {
                Some(needed) if self.marks[needed] == Mark::Open => {
                    let slots = stack.iter().map(|(slot, _)| *slot).skip_while(|&slot| slot != needed);
                    return Err(Obstacle::Loop(slots.collect()));
                }
                Some(needed) => stack.push((needed, 0)),
                None => self.finish(slot).map_err(|why| Obstacle::Argument(slot, why))?,
            }
        }
        Ok(())
    }

    /// The slots that a resolved one is worked out from, at the same instant.
    pub fn all_needed(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        (0..).map_while(move |index| self.needed(slot, index))
    }

    /// The slot at `index` among those that `slot` is worked out from. The earlier ones must be
    /// resolved, since a delay's length decides whether it needs its input now.
    fn needed(&self, slot: Slot, index: usize) -> Option<Slot> {
        let among = |slots: &[Slot]| slots.get(index).copied();
        match self.nodes[slot] {
            Node::Number | Node::Given | Node::Knob => None,
            Node::Copy(from) | Node::Hold(from) | Node::Output(from) => among(&[from]),
            Node::Step { time: from } | Node::Noise { sigma: from, .. } => among(&[from]),
            Node::Apply(_, a, b) => among(&[a, b]),
            Node::Clamp { value, bounds: [low, high] } => among(&[value, low, high]),
            Node::Uniform { bounds, .. } => among(&bounds),
            Node::Sampled(call) => call.needs().nth(index),
            Node::Delay { value, time } if self.ticks(time) == Some(0) => among(&[time, value]),
            Node::Delay { time, .. } => among(&[time]),
            Node::System(system) => among(&self.systems[system].inputs),
        }
    }

    /// The time in a resolved slot, if it is a constant of 0 or more.
    pub fn ticks(&self, time: Slot) -> Option<Ticks> {
        self.constant(time).filter(|&time| time >= 0.0).map(|time| delay::ticks(time, self.step))
    }

    /// Lets each delay's output vary as its input does, and all that reads it too. This needs every
    /// slot resolved, since an input may itself depend on its delay.
    pub fn vary_with_delays(&mut self) {
        let mut readers = vec![Vec::new(); self.nodes.len()];
        let mut pending = Vec::new();
        for (slot, &node) in self.nodes.iter().enumerate() {
            match node {
                Node::Copy(_) | Node::Apply(..) | Node::Clamp { .. } => {
                    self.all_needed(slot).for_each(|needed| readers[needed].push(slot));
                }
                Node::Delay { value, time } => {
                    readers[value].push(slot);
                    pending.push((slot, self.variation(value)));
                    let is_whole = self.ticks(time).is_some_and(|length| length.is_multiple_of(delay::STEP_TICKS));
                    pending.extend((!is_whole).then_some((slot, Variation::Stepwise)));
                }
                _ => {}
            }
        }
        while let Some((slot, variation)) = pending.pop() {
            if self.variation(slot) < variation {
                self.marks[slot] = Mark::Resolved(variation);
                pending.extend(readers[slot].iter().map(|&reader| (reader, variation)));
            }
        }
    }

    fn finish(&mut self, slot: Slot) -> Result<(), &'static str> {
        if let Node::Delay { value, time } = self.nodes[slot]
            && self.ticks(time).ok_or("a delay must be 0 or more, and made of numbers and parameters")? == 0
        {
            self.nodes[slot] = Node::Copy(value);
        }
        let most = |a: Variation, b: Variation| if a < b { b } else { a };
        let of_arguments = self.all_needed(slot).map(|it| self.variation(it)).fold(Variation::Constant, most);
        let node = self.nodes[slot];
        if let Node::Clamp { bounds, .. } | Node::Uniform { bounds, .. } = node
            && let [Some(low), Some(high)] = bounds.map(|bound| self.constant(bound))
            && low > high
        {
            return Err(Function::CROSSED_BOUNDS);
        }
        if let Node::Sampled(call) = node {
            call.fault(|slot| self.constant(slot)).map_or(Ok(()), Err)?;
        }
        let variation = match node {
            Node::Given => Variation::Continuous,
            Node::Number | Node::Copy(_) | Node::Apply(..) | Node::Clamp { .. } => of_arguments,
            Node::Uniform { .. } if of_arguments != Variation::Constant => {
                return Err("uniform draws once for the whole run, so its bounds must be numbers or parameters");
            }
            Node::Uniform { bounds, stream: own } => {
                self.values[slot] = range_between(bounds, &self.values).at(stream(self.seed, own).random());
                Variation::Constant
            }
            _ => Variation::Sampled,
        };
        if variation == Variation::Constant {
            self.values[slot] = node.evaluate(&self.values).unwrap_or(self.values[slot]);
        }
        self.marks[slot] = Mark::Resolved(variation);
        self.order.push(slot);
        Ok(())
    }
}
