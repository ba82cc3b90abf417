//! Finds the rules that can fire, without looking at the others.
//!
//! Most rules need some sets to be above zero: all of those that they join by AND. The rules are
//! kept in a tree by those sets, so that rules which need the same ones share a path. A search
//! follows only the branches whose set is above zero. In a full grid of triangles that is two for
//! each input, however many rules there are. A rule that needs nothing lies at the root.
//!
//! The sets that are above zero are bits, and so are the branches of a node, so one AND picks among
//! up to 64 of them.

use std::collections::VecDeque;
use std::ops::Range;

use multiversion::multiversion;

use super::program::part;
use super::rule_base::{Node, Rule};
use crate::runtime::model::Hedge;

/// The fewest rules that are quicker to search than to run.
const MIN_RULES: usize = 24;
/// The most sets in a rule's path. More would rule out little.
const MAX_PATH: usize = 8;
const WORD: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub struct Index {
    /// The tree, root first. A node's children lie together, in the order of their slots.
    nodes: Vec<Fork>,
    fans: Vec<Fan>,
    rules: Vec<u32>,
}

#[derive(Debug)]
struct Fork {
    /// The rules that need no more than the path so far.
    rules: Range<u32>,
    fans: Range<u32>,
}

/// A node's branches for the slots in one word.
#[derive(Debug)]
struct Fan {
    word: u32,
    first_child: u32,
    slots: u64,
}

/// Room for a search.
#[derive(Debug, Default)]
pub struct Search {
    /// A bit for each slot whose degree is above zero.
    live: Vec<u64>,
    reached: Vec<u32>,
    found: Vec<u32>,
}

impl Index {
    /// Indexes the rules, if that pays. Slots from `input_slots` on belong to outputs.
    pub fn new(rules: &[Rule], input_slots: usize) -> Option<Self> {
        if rules.len() < MIN_RULES {
            return None;
        }
        let path = |rule: &Rule| {
            let mut slots = Vec::new();
            needed(&rule.condition, input_slots, &mut slots);
            slots.sort_unstable();
            slots.dedup();
            slots.truncate(MAX_PATH);
            slots
        };
        let mut paths: Vec<(Vec<usize>, u32)> = rules.iter().map(path).zip(0..).collect();
        paths.sort_unstable();

        let mut index = Self::default();
        let mut waiting = VecDeque::from([(&paths[..], 0)]);
        while let Some((group, depth)) = waiting.pop_front() {
            let (own, deeper) = group.split_at(group.partition_point(|(path, _)| path.len() == depth));
            let (first_rule, first_fan) = (index.rules.len(), index.fans.len());
            index.rules.extend(own.iter().map(|(_, rule)| rule));
            for child in deeper.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
                waiting.push_back((child, depth + 1));
                let (slot, first_child) = (child[0].0[depth], (index.nodes.len() + waiting.len()) as u32);
                let (word, bit) = ((slot / WORD) as u32, 1 << (slot % WORD));
                match index.fans[first_fan..].last_mut() {
                    Some(fan) if fan.word == word => fan.slots |= bit,
                    _ => index.fans.push(Fan { word, first_child, slots: bit }),
                }
            }
            index.nodes.push(Fork {
                rules: first_rule as u32..index.rules.len() as u32,
                fans: first_fan as u32..index.fans.len() as u32,
            });
        }
        Some(index)
    }

    /// The most nodes or rules that a search can list.
    pub fn size(&self) -> usize {
        self.nodes.len().max(self.rules.len())
    }

    /// The rules that may fire, in the system's order, on which sums and chains depend.
    #[inline]
    pub fn candidates<'a>(&self, degrees: &[f64], search: &'a mut Search) -> &'a [u32] {
        let count = walk(self, degrees, search);
        search.found[..count].sort_unstable();
        &search.found[..count]
    }
}

/// Lists the rules that may fire, and counts them. Newer processors count bits in one instruction.
#[multiversion(targets = "simd")]
fn walk(index: &Index, degrees: &[f64], search: &mut Search) -> usize {
    let (live, reached, found) = (&mut search.live[..], &mut search.reached[..], &mut search.found[..]);
    for (live, degrees) in live.iter_mut().zip(degrees.chunks(WORD)) {
        *live = degrees.iter().zip(0..).fold(0, |bits, (&degree, bit): (_, u64)| bits | u64::from(degree > 0.0) << bit);
    }
    let (mut next, mut reached_count, mut found_count) = (0, 1, 0);
    reached[0] = 0;
    while next < reached_count {
        let node = &index.nodes[reached[next] as usize];
        next += 1;
        for &rule in part(&index.rules, &node.rules) {
            found[found_count] = rule;
            found_count += 1;
        }
        for fan in part(&index.fans, &node.fans) {
            let mut open = fan.slots & live[fan.word as usize];
            while open != 0 {
                let earlier_slots = fan.slots & !open & (open - 1);
                reached[reached_count] = fan.first_child + earlier_slots.count_ones();
                reached_count += 1;
                open &= open - 1;
            }
        }
    }
    found_count
}

impl Search {
    pub fn make_room(&mut self, slots: usize, index_size: usize) {
        self.live.resize(slots.div_ceil(WORD), 0);
        self.reached.resize(index_size, 0);
        self.found.resize(index_size, 0);
    }
}

/// Adds input slots without which the condition is zero.
fn needed(node: &Node, input_slots: usize, slots: &mut Vec<usize>) {
    match node {
        Node::Is(slot) if *slot < input_slots => slots.push(*slot),
        Node::Is(_) | Node::Any(..) | Node::Hedged(Hedge::Not | Hedge::Any, _) => {}
        Node::Hedged(_, inner) => needed(inner, input_slots, slots),
        // Joined to a number above 1, a zero need not stay one.
        Node::All(..) if node.may_pass_one(input_slots) => {}
        Node::All(_, parts) => parts.iter().for_each(|part| needed(part, input_slots, slots)),
    }
}
