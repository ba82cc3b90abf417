//! From the inputs to the strength of everything that the rules conclude.

use std::collections::{BTreeMap, BTreeSet};

use super::output::Output;
use super::sets::{self, Membership};
use super::{Builder, activation, condition, rule_tables};
use crate::runtime::engine::{CompiledRule, Conclusion, Engine, Node, RuleBase, Veto};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Activation, ActivationMethod, Bound, RuleBlock, Side, System, TNorm};
use crate::tools::codegen::program::{Local, Real};
use crate::tools::codegen::words::snake;

/// What the rules are written with.
struct Writer<'a, 'b> {
    builder: &'a mut Builder,
    system: &'a System,
    /// The ends that degrees have, which is only the upper in a type-1 system.
    bounds: &'static [Bound],
    /// By slot, each degree that a rule reads.
    degrees: BTreeMap<(usize, Bound), Local>,
    outputs: &'a mut [Output<'b>],
}

/// Writes the degrees and the rules, and tells `outputs` what they conclude. Each veto's strength goes in its local.
pub fn write(
    builder: &mut Builder,
    system: &System,
    engine: &Engine,
    inputs: &[Local],
    outputs: &mut [Output<'_>],
    vetoes: &[(&Veto, Local)],
) {
    let (rules, bounds) =
        (engine.rules(), if engine.is_type_2() { &[Bound::Upper, Bound::Lower][..] } else { &[Bound::Upper] });
    let (mut blocks, read) =
        live_blocks(rules, outputs, vetoes.iter().flat_map(|(veto, _)| veto.condition.slots()).collect());
    let mut degrees = BTreeMap::new();
    builder.blank();
    for slot in read {
        let id = rules.slots[slot];
        let variable = &system.side(id.variable.side)[id.variable.index];
        let set = &variable.sets[id.index];
        builder.comment(&set.about.note);
        for &bound in bounds {
            let (suffix, degree) = match (id.variable.side, degrees.get(&(slot, Bound::Upper))) {
                (Side::Output, _) => ("_so_far", Real::Number(0.0)),
                (Side::Input, Some(&upper)) if set.function.lower.is_none() => ("", Real::Local(upper)),
                (Side::Input, upper) => {
                    let membership = Membership::new(builder, variable, set, set.function.bound(bound));
                    let degree = membership.at(builder, inputs[id.variable.index].into());
                    ("", upper.map_or(degree.clone(), |&upper| builder.apply(TNorm::Minimum, degree, upper)))
                }
            };
            let name = format!("{}_is_{}{suffix}{}", snake(&variable.name), snake(&set.name), sets::suffix(bound));
            degrees.insert((slot, bound), builder.declare(&name, degree));
        }
    }

    builder.blank();
    outputs.iter_mut().for_each(|output| output.declare_levels(builder));
    builder.blank();
    let always = blocks.iter_mut().filter(|(activation, _)| activation.is_general()).map(|(_, rules)| rules);
    let tables = rule_tables::take(always.collect(), rules.input_slots, outputs);
    tables.write(builder, system, bounds, &|slot, bound| degree_in(&degrees, slot, bound), outputs);
    let mut writer = Writer { builder, system, bounds, degrees, outputs };
    for (activation, rules) in &blocks {
        if activation.is_general() {
            rules.iter().for_each(|rule| writer.rule(rule));
        } else {
            writer.block(*activation, rules);
        }
    }
    vetoes.iter().for_each(|&(veto, strength)| writer.veto(veto, strength));
}

/// A rule, with those of its conclusions that can change a result.
pub struct LiveRule<'a> {
    pub rule: &'a CompiledRule,
    pub effects: Vec<Effect<'a>>,
}

pub struct Effect<'a> {
    pub conclusion: &'a Conclusion,
    pub feeds_output: bool,
    /// Whether a later rule has the concluded set in its condition.
    pub feeds_rules: bool,
}

/// One end of the degree in a slot. A type-1 system has only the upper, which stands for both.
fn degree_in(degrees: &BTreeMap<(usize, Bound), Local>, slot: usize, bound: Bound) -> Real {
    degrees.get(&(slot, bound)).copied().unwrap_or_else(|| degrees[&(slot, Bound::Upper)]).into()
}

/// The rules that matter, by block and in running order, and the slots that they read. Compilers
/// would warn of the rest. `read` starts as the slots that are read after all the rules.
fn live_blocks<'a>(
    base: &'a RuleBase,
    outputs: &[Output<'_>],
    mut read: BTreeSet<usize>,
) -> (Vec<(Activation, Vec<LiveRule<'a>>)>, BTreeSet<usize>) {
    let all = [RuleBlock { activation: Activation::default(), rules: (0..base.rules.len()).collect() }];
    let mut blocks = Vec::new();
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

impl Writer<'_, '_> {
    /// Writes a rule that always fires.
    fn rule(&mut self, rule: &LiveRule<'_>) {
        let mut strength = self.strength(rule);
        if self.bounds.len() > 1 {
            let lower = self.weighted(rule, Bound::Lower);
            let [upper, lower] =
                [("rule", strength), ("rule_lower", lower)].map(|(stem, it)| self.declare(rule, stem, it));
            return self.conclude_ends(rule, &lower.into(), &upper.into());
        }
        let fits_one_line = matches!(&rule.effects[..], [Effect { conclusion, feeds_rules: false, .. }]
            if conclusion.strength_hedges.is_empty() && self.outputs[conclusion.output].merges());
        if !fits_one_line {
            strength = self.declare(rule, "rule", strength).into();
        }
        self.conclude(rule, &strength);
    }

    /// Writes rules that an activation method chooses among.
    fn block(&mut self, activation: Activation, rules: &[LiveRule<'_>]) {
        self.builder.comment(&format!("Activation: {activation}"));
        let candidate = |writer: &mut Self, rule| {
            let strength = writer.strength(rule);
            writer.declare(rule, "candidate", strength)
        };
        if activation.method.compares_rules() {
            let candidates: Vec<Local> = rules.iter().map(|rule| candidate(self, rule)).collect();
            let chosen = activation::compared(self.builder, activation, &candidates);
            for (rule, strength) in rules.iter().zip(chosen).filter(|(rule, _)| !rule.effects.is_empty()) {
                let strength = self.declare(rule, "rule", strength);
                self.conclude(rule, &strength.into());
            }
            return;
        }
        let mut fired = Real::Number(0.0);
        for (at, rule) in rules.iter().enumerate() {
            let strength = candidate(self, rule);
            let strength = activation::admitted(self.builder, activation, strength, fired.clone());
            let strength = self.declare(rule, "rule", strength);
            self.conclude(rule, &strength.into());
            if activation.method.has_count() && at + 1 < rules.len() {
                let count = fired + self.builder.math(Builtin::Above, vec![strength.into(), 0.0.into()]);
                fired = self.declare(rule, "fired_up_to", count).into();
            }
        }
    }

    /// Sets `strength` to that of the veto's condition, which in a type-2 system is the middle of its interval.
    fn veto(&mut self, veto: &Veto, strength: Local) {
        self.builder.comment(&format!("The veto: {}", veto.words));
        let mut degree = self.condition(&veto.condition, Bound::Upper);
        if self.bounds.len() > 1 {
            degree = (self.condition(&veto.condition, Bound::Lower) + degree) / 2.0;
        }
        self.builder.set(strength, degree);
    }

    /// Writes the rule's text as a comment, and gives an expression for its strength.
    fn strength(&mut self, rule: &LiveRule<'_>) -> Real {
        let written = &self.system.rules[rule.rule.index];
        self.builder.comment(&format!("{}. {}", rule.rule.index + 1, written.text()));
        self.builder.comment(&written.about.note);
        self.weighted(rule, Bound::Upper)
    }

    fn weighted(&mut self, LiveRule { rule, .. }: &LiveRule<'_>, bound: Bound) -> Real {
        let degree = self.condition(&rule.condition, bound);
        if rule.weight == 1.0 { degree } else { degree * rule.weight }
    }

    /// Declares a local that is named after the rule's number.
    fn declare(&mut self, rule: &LiveRule<'_>, stem: &str, value: Real) -> Local {
        self.builder.declare(&format!("{stem}_{}", rule.rule.index + 1), value)
    }

    fn conclude(&mut self, rule: &LiveRule<'_>, strength: &Real) {
        self.conclude_ends(rule, strength, strength);
    }

    fn conclude_ends(&mut self, rule: &LiveRule<'_>, lower: &Real, upper: &Real) {
        let effects = rule.effects.iter().flat_map(|effect| self.bounds.iter().map(move |&bound| (effect, bound)));
        for (&Effect { conclusion, feeds_output, feeds_rules }, bound) in effects.collect::<Vec<_>>() {
            let feeds_output = feeds_output && self.outputs[conclusion.output].gathering(bound).is_some();
            if !feeds_output && !feeds_rules {
                continue;
            }
            let strength = condition::concluded(self.builder, &conclusion.strength_hedges, bound, [lower, upper]);
            if feeds_rules {
                let degree = self.degrees[&(conclusion.slot.0, bound)];
                let accumulated = self.builder.apply(conclusion.slot.1, degree, strength.clone());
                self.builder.set(degree, accumulated);
            }
            if let Some(output) = self.outputs[conclusion.output].gathering(bound).filter(|_| feeds_output) {
                output.conclude(self.builder, conclusion.term, strength);
            }
        }
    }

    fn condition(&mut self, node: &Node, bound: Bound) -> Real {
        condition::degree(self.builder, node, bound, &|slot, bound| degree_in(&self.degrees, slot, bound))
    }
}
