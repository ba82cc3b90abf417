//! Firing only the rules that an activation method chooses.
//!
//! A system whose rules all fire never comes here.

use super::{Engine, Scratch};
use crate::runtime::model::{Activation, ActivationMethod};

/// A rule whose strength is above zero, but which may yet be passed over.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    rule: usize,
    strength: f64,
}

impl Engine {
    /// Runs the rule base a block at a time. A trace passes `strengths`.
    #[inline(never)]
    pub(super) fn fire_blocks(&self, scratch: &mut Scratch, mut strengths: Option<&mut [f64]>) {
        let Scratch { degrees, stack, levels, conclusions, candidates, .. } = scratch;
        let base = &*self.rules;
        let mut fire = |Candidate { rule, strength }, degrees: &mut [f64]| {
            if let Some(strengths) = &mut strengths {
                strengths[base.rules[rule].index] = strength;
            }
            for conclusion in base.program.conclusions(rule) {
                conclusion.activate(strength, degrees);
                if let Some(firing) = conclusion.firing(strength) {
                    self.outputs[conclusion.output].conclude(firing, levels, &mut conclusions[conclusion.output]);
                }
            }
        };
        for block in &base.blocks {
            let (activation, mut fired) = (block.activation, 0);
            candidates.clear();
            for rule in block.in_running_order() {
                let candidate = Candidate { rule, strength: base.program.strength(rule, degrees, stack) };
                if candidate.strength > 0.0 && activation.method.compares_rules() {
                    candidates.push(candidate);
                } else if candidate.strength > 0.0 && admits(activation, candidate.strength, fired) {
                    fired += 1;
                    fire(candidate, degrees);
                }
            }
            choose(activation, candidates);
            candidates.iter().for_each(|&candidate| fire(candidate, degrees));
        }
    }
}

/// Whether a rule fires after `fired` others, under a method that decides as it goes.
fn admits(activation: Activation, strength: f64, fired: usize) -> bool {
    match activation.method {
        ActivationMethod::First | ActivationMethod::Last => {
            fired < activation.count && strength >= activation.threshold
        }
        ActivationMethod::Threshold => activation.comparison.builtin().apply(strength, activation.threshold) > 0.0,
        _ => true,
    }
}

/// Leaves the candidates that fire, in their own order. Of equals, the earlier is chosen.
fn choose(activation: Activation, candidates: &mut Vec<Candidate>) {
    if activation.method == ActivationMethod::Proportional {
        let total: f64 = candidates.iter().map(|candidate| candidate.strength).sum();
        candidates.iter_mut().for_each(|candidate| candidate.strength /= total);
    } else if candidates.len() > activation.count {
        let sign = if activation.method == ActivationMethod::Highest { -1.0 } else { 1.0 };
        candidates.select_nth_unstable_by(activation.count, |a, b| {
            (sign * a.strength).total_cmp(&(sign * b.strength)).then(a.rule.cmp(&b.rule))
        });
        candidates.truncate(activation.count);
        candidates.sort_unstable_by_key(|candidate| candidate.rule);
    }
}
