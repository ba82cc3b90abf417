//! From the inputs to the strength of everything that the rules conclude.

use std::collections::{BTreeMap, BTreeSet};

use super::activation;
use super::defuzzify::Output;
use super::expression::{Membership, call, hedged, number};
use super::source::Source;
use super::words::snake;
use crate::engine::{CompiledRule, Conclusion, Node, RuleBase};
use crate::model::{Activation, ActivationMethod, Choice, RuleBlock, Side, System};

/// A longer run of ANDs or ORs is cut into steps, since compilers limit how deeply calls nest.
const MAX_RUN: usize = 16;

/// Writes the degrees and the rules, and tells `outputs` what they conclude.
/// `values` name the inputs.
pub fn write(source: &mut Source, system: &System, rules: &RuleBase, values: &[String], outputs: &mut [Output<'_>]) {
    let (blocks, read) = live_blocks(rules, outputs);
    let effects = blocks.iter().flat_map(|(_, rules)| rules).flat_map(|rule| &rule.effects);
    let fed: BTreeSet<usize> = effects.filter(|it| it.feeds_rules).map(|it| it.conclusion.slot.0).collect();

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
    for (activation, rules) in &blocks {
        if activation.is_general() {
            rules.iter().for_each(|rule| rule.write(source, system, &degrees, outputs));
        } else {
            write_block(source, system, *activation, rules, &degrees, outputs);
        }
    }
}

/// Writes rules that an activation method chooses among.
fn write_block(
    source: &mut Source,
    system: &System,
    activation: Activation,
    rules: &[LiveRule<'_>],
    degrees: &BTreeMap<usize, String>,
    outputs: &mut [Output<'_>],
) {
    source.comment(&format!("Activation: {activation}"));
    let candidate = |source: &mut Source, rule: &LiveRule<'_>| {
        let strength = rule.strength(source, system, degrees);
        rule.declare(source, "candidate", &strength)
    };
    if activation.method.compares_rules() {
        let candidates: Vec<String> = rules.iter().map(|rule| candidate(source, rule)).collect();
        let chosen = activation::compared(source, activation, &candidates);
        for (rule, strength) in rules.iter().zip(chosen).filter(|(rule, _)| !rule.effects.is_empty()) {
            let strength = rule.declare(source, "rule", &strength);
            rule.conclude(source, &strength, degrees, outputs);
        }
        return;
    }
    let mut fired = "0.0".to_owned();
    for (at, rule) in rules.iter().enumerate() {
        let strength = activation::admitted(activation, &candidate(source, rule), &fired);
        let strength = rule.declare(source, "rule", &strength);
        rule.conclude(source, &strength, degrees, outputs);
        if activation.method.has_count() && at + 1 < rules.len() {
            fired = rule.declare(source, "fired_up_to", &format!("{fired} + @gt({strength}, 0.0)"));
        }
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

/// The rules that matter, by block and in running order, and the slots that they read. Compilers
/// would warn of the rest.
fn live_blocks<'a>(
    base: &'a RuleBase,
    outputs: &[Output<'_>],
) -> (Vec<(Activation, Vec<LiveRule<'a>>)>, BTreeSet<usize>) {
    let all = [RuleBlock { activation: Activation::default(), rules: (0..base.rules.len()).collect() }];
    let (mut blocks, mut read) = (Vec::new(), BTreeSet::new());
    for block in if base.blocks.is_empty() { &all[..] } else { &base.blocks }.iter().rev() {
        let (method, mut live) = (block.activation.method, Vec::new());
        for rule in block.in_running_order().rev().map(|index| &base.rules[index]) {
            let effects = rule.conclusions.iter().map(|conclusion| Effect {
                conclusion,
                feeds_output: outputs[conclusion.output].counts(conclusion.term),
                feeds_rules: read.contains(&conclusion.slot.0),
            });
            let effects: Vec<_> = effects.filter(|effect| effect.feeds_output || effect.feeds_rules).collect();
            // A rule with no effect of its own can still take another's turn.
            let competes = match method {
                ActivationMethod::First | ActivationMethod::Last => !live.is_empty(),
                _ => method.compares_rules(),
            };
            if competes || !effects.is_empty() {
                read.extend(rule.condition.slots().into_iter().filter(|_| !method.compares_rules()));
                live.push(LiveRule { rule, effects });
            }
        }
        if live.iter().any(|rule| !rule.effects.is_empty()) {
            read.extend(live.iter().flat_map(|rule| rule.rule.condition.slots()));
            live.reverse();
            blocks.push((block.activation, live));
        }
    }
    blocks.reverse();
    (blocks, read)
}

impl LiveRule<'_> {
    /// Writes a rule that always fires.
    fn write(
        &self,
        source: &mut Source,
        system: &System,
        degrees: &BTreeMap<usize, String>,
        outputs: &mut [Output<'_>],
    ) {
        let mut strength = self.strength(source, system, degrees);
        let fits_one_line = matches!(&self.effects[..], [Effect { conclusion, feeds_rules: false, .. }]
            if conclusion.strength_hedges.is_empty() && outputs[conclusion.output].merges());
        if !fits_one_line {
            strength = self.declare(source, "rule", &strength);
        }
        self.conclude(source, &strength, degrees, outputs);
    }

    /// Writes the rule's text as a comment, and gives an expression for its strength.
    fn strength(&self, source: &mut Source, system: &System, degrees: &BTreeMap<usize, String>) -> String {
        let written = &system.rules[self.rule.index];
        source.comment(&format!("{}. {}", self.rule.index + 1, written.text()));
        source.comment(&written.about.note);
        let degree = condition(source, &self.rule.condition, degrees);
        if self.rule.weight == 1.0 { degree } else { format!("{degree} * {}", number(self.rule.weight)) }
    }

    /// Declares a constant that is named after the rule's number, and gives its name.
    fn declare(&self, source: &mut Source, stem: &str, value: &str) -> String {
        let name = source.names.claim(&format!("{stem}_{}", self.rule.index + 1));
        source.constant(&name, value);
        name
    }

    fn conclude(
        &self,
        source: &mut Source,
        strength: &str,
        degrees: &BTreeMap<usize, String>,
        outputs: &mut [Output<'_>],
    ) {
        for &Effect { conclusion, feeds_output, feeds_rules } in &self.effects {
            let strength = match &conclusion.strength_hedges[..] {
                [] => strength.to_owned(),
                hedges => format!("@only_if({strength}, {})", hedged(hedges, strength)),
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
