//! Rules that test an output before every rule that concludes it has run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::runtime::engine::RuleBase;
use crate::runtime::model::{Code, Diagnostic, Edit, Place, Severity, Side, System};

/// The most findings that carry the fix, which holds a copy of the system and settles them all.
const MAX_FIXES: usize = 20;

/// The slots of the outputs' sets that one rule tests, and of those that it concludes.
#[derive(Clone, Default)]
struct Uses {
    reads: Vec<usize>,
    writes: Vec<usize>,
}

pub fn find(system: &System, base: &RuleBase) -> Vec<Diagnostic> {
    // An activation method runs the rules in an order of its own, and reordering changes its choice.
    if !base.chained || !base.blocks.is_empty() {
        return Vec::new();
    }
    let uses = uses(system, base);
    let mut last_writer = vec![0; base.slots.len()];
    for (index, rule) in uses.iter().enumerate() {
        rule.writes.iter().for_each(|&slot| last_writer[slot] = index);
    }
    let sorted = sorted(&uses, base.slots.len());
    let mut is_sorted = vec![false; uses.len()];
    sorted.iter().for_each(|&index| is_sorted[index] = true);
    let order = sorted.into_iter().chain((0..uses.len()).filter(|&index| !is_sorted[index]));
    let reordered = System { rules: order.map(|index| system.rules[index].clone()).collect(), ..system.clone() };

    let mut found = Vec::new();
    for (index, rule) in uses.iter().enumerate() {
        let Some(&slot) = rule.reads.iter().max_by_key(|&&slot| last_writer[slot]) else { continue };
        if last_writer[slot] <= index {
            continue;
        }
        let id = base.slots[slot];
        let output = &system.outputs[id.variable.index];
        let (variable, set, writer) = (&output.name, &output.sets[id.index].name, last_writer[slot] + 1);
        let (severity, advice) = match is_sorted[index] {
            true => (Severity::Warning, "move it below that rule"),
            false => (Severity::Note, "no order avoids that, because rules depend on each other in a cycle"),
        };
        let message = format!("it tests {variable} IS {set} before rule {writer} has added to that; {advice}");
        let finding = Diagnostic::new(severity, Code::RuleOrder, Place::Rule(index, None), message);
        found.push(match is_sorted[index] && found.len() < MAX_FIXES {
            true => finding.with_fix("Reorder the rules", Edit::ReplaceSystem(reordered.clone().into())),
            false => finding,
        });
    }
    found
}

/// What each of the system's rules uses. A rule that cannot fire uses nothing.
fn uses(system: &System, base: &RuleBase) -> Vec<Uses> {
    let distinct = |mut slots: Vec<usize>| {
        slots.retain(|&slot| base.slots[slot].variable.side == Side::Output);
        slots.sort_unstable();
        slots.dedup();
        slots
    };
    let mut uses = vec![Uses::default(); system.rules.len()];
    for rule in base.rules.iter().filter(|rule| rule.weight > 0.0) {
        let writes = rule.conclusions.iter().map(|conclusion| conclusion.slot.0).collect();
        uses[rule.index] = Uses { reads: distinct(rule.condition.slots()), writes: distinct(writes) };
    }
    uses
}

/// The rules in an order in which each follows all that conclude what it tests, and which is
/// otherwise their own. Rules that are in a cycle, or depend on one, are left out.
fn sorted(uses: &[Uses], slots: usize) -> Vec<usize> {
    let (mut writers_left, mut readers) = (vec![0usize; slots], vec![Vec::new(); slots]);
    for (index, rule) in uses.iter().enumerate() {
        rule.writes.iter().for_each(|&slot| writers_left[slot] += 1);
        rule.reads.iter().for_each(|&slot| readers[slot].push(index));
    }
    // A rule that concludes what it tests does not wait for itself.
    let own_writes = |index: usize, slot: usize| usize::from(uses[index].writes.binary_search(&slot).is_ok());
    let waits = |(index, rule): (usize, &Uses)| {
        rule.reads.iter().filter(|&&slot| writers_left[slot] > own_writes(index, slot)).count()
    };
    let mut waits: Vec<usize> = uses.iter().enumerate().map(waits).collect();
    let mut ready: BinaryHeap<_> = (0..uses.len()).filter(|&index| waits[index] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &slot in &uses[index].writes {
            writers_left[slot] -= 1;
            if writers_left[slot] > 1 {
                continue;
            }
            for &reader in readers[slot].iter().filter(|&&reader| reader != index) {
                if waits[reader] > 0 && writers_left[slot] == own_writes(reader, slot) {
                    waits[reader] -= 1;
                    ready.extend((waits[reader] == 0).then_some(Reverse(reader)));
                }
            }
        }
    }
    order
}
