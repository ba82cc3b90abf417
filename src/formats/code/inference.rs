//! From the inputs to the strength of everything that the rules conclude.

use std::collections::{BTreeMap, BTreeSet};

use super::defuzzify::Output;
use super::expression::{Membership, call, hedged, number};
use super::source::Source;
use super::words::snake;
use crate::engine::{CompiledRule, Conclusion, Node, RuleBase};
use crate::model::{Choice, Side, System};

/// A longer run of ANDs or ORs is cut into steps, since compilers limit how deeply calls nest.
const MAX_RUN: usize = 16;

/// Writes the degrees and the rules, and tells `outputs` what they conclude.
/// `values` name the inputs.
pub fn write(source: &mut Source, system: &System, rules: &RuleBase, values: &[String], outputs: &mut [Output<'_>]) {
    let (live, read) = live_rules(rules, outputs);
    let fed: BTreeSet<usize> =
        live.iter().flat_map(|rule| &rule.effects).filter(|it| it.feeds_rules).map(|it| it.conclusion.slot.0).collect();

    let mut degrees = BTreeMap::new();
    source.blank();
    for slot in read {
        let id = rules.slots[slot];
        let variable = &system.side(id.variable.side)[id.variable.index];
        let set = &variable.sets[id.index];
        let suffix = if id.variable.side == Side::Input { "" } else { "_so_far" };
        let name = source.names.claim(&format!("{}_is_{}{suffix}", snake(&variable.name), snake(&set.name)));
        source.comment(&set.about.note);
        match id.variable.side {
            Side::Input => {
                let degree = Membership::new(source, variable, set).at(&values[id.variable.index]);
                source.constant(&name, &degree);
            }
            Side::Output if fed.contains(&slot) => source.variable(&name, "0.0"),
            Side::Output => source.constant(&name, "0.0"),
        }
        degrees.insert(slot, name);
    }

    source.blank();
    outputs.iter_mut().for_each(|output| output.declare_levels(source));
    source.blank();
    for rule in &live {
        rule.write(source, system, &degrees, outputs);
    }
}

/// A rule, with those of its conclusions that can change a result.
struct LiveRule<'a> {
    rule: &'a CompiledRule,
    effects: Vec<Effect<'a>>,
}

struct Effect<'a> {
    conclusion: &'a Conclusion,
    feeds_output: bool,
    /// Whether a later rule has the concluded set in its condition.
    feeds_rules: bool,
}

/// The rules that matter and the slots that they read. Compilers would warn of the rest.
fn live_rules<'a>(rules: &'a RuleBase, outputs: &[Output<'_>]) -> (Vec<LiveRule<'a>>, BTreeSet<usize>) {
    let (mut live, mut read) = (Vec::new(), BTreeSet::new());
    for rule in rules.rules.iter().rev() {
        let effects = rule.conclusions.iter().map(|conclusion| Effect {
            conclusion,
            feeds_output: outputs[conclusion.output].counts(conclusion.term),
            feeds_rules: read.contains(&conclusion.slot.0),
        });
        let effects: Vec<_> = effects.filter(|effect| effect.feeds_output || effect.feeds_rules).collect();
        if !effects.is_empty() {
            read.extend(rule.condition.slots());
            live.push(LiveRule { rule, effects });
        }
    }
    live.reverse();
    (live, read)
}

impl LiveRule<'_> {
    fn write(
        &self,
        source: &mut Source,
        system: &System,
        degrees: &BTreeMap<usize, String>,
        outputs: &mut [Output<'_>],
    ) {
        let (written, ordinal) = (&system.rules[self.rule.index], self.rule.index + 1);
        source.comment(&format!("{ordinal}. {}", written.text()));
        source.comment(&written.about.note);
        let mut strength = condition(source, &self.rule.condition, degrees);
        if self.rule.weight != 1.0 {
            strength = format!("{strength} * {}", number(self.rule.weight));
        }

        let fits_one_line = matches!(&self.effects[..], [Effect { conclusion, feeds_rules: false, .. }]
            if conclusion.strength_hedges.is_empty() && outputs[conclusion.output].merges());
        if !fits_one_line {
            let name = source.names.claim(&format!("rule_{ordinal}"));
            source.constant(&name, &strength);
            strength = name;
        }
        for &Effect { conclusion, feeds_output, feeds_rules } in &self.effects {
            let strength = match &conclusion.strength_hedges[..] {
                [] => strength.clone(),
                hedges => format!("@if_fired({strength}, {})", hedged(hedges, &strength)),
            };
            if feeds_rules {
                let (degree, accumulation) = (&degrees[&conclusion.slot.0], conclusion.slot.1);
                source.statement(&format!("{degree} = {}", call(accumulation, &[degree, &strength])));
            }
            if feeds_output {
                outputs[conclusion.output].conclude(source, conclusion.term, strength);
            }
        }
    }
}

fn condition(source: &mut Source, node: &Node, degrees: &BTreeMap<usize, String>) -> String {
    match node {
        Node::Is(slot) => degrees[slot].clone(),
        Node::Hedged(hedge, inner) => call(*hedge, &[&condition(source, inner, degrees)]),
        Node::All(and, parts) => joined(source, *and, parts, degrees),
        Node::Any(or, parts) => joined(source, *or, parts, degrees),
    }
}

fn joined(source: &mut Source, operator: impl Choice, parts: &[Node], degrees: &BTreeMap<usize, String>) -> String {
    let mut run = condition(source, &parts[0], degrees);
    for (index, part) in parts.iter().enumerate().skip(1) {
        if index % MAX_RUN == 0 {
            let name = source.names.claim("rule_part");
            source.constant(&name, &run);
            run = name;
        }
        run = call(operator, &[&run, &condition(source, part, degrees)]);
    }
    run
}
