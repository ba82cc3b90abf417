//! The strength that an activation method leaves each rule with, which is 0 if it is not chosen.

use super::Builder;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Activation, ActivationMethod, Comparison};
use crate::tools::codegen::program::{Local, Real, Test, compare, is_positive};

/// A rule's strength under a method that decides rule by rule. `fired` counts the rules that have fired so far.
pub fn admitted(builder: &mut Builder, activation: Activation, strength: Local, fired: Real) -> Real {
    let comparison = if activation.method.has_count() { Comparison::AtLeast } else { activation.comparison };
    let mut condition = builder.math(comparison.builtin(), vec![strength.into(), activation.threshold.into()]);
    if activation.method.has_count() {
        condition = builder.math(Builtin::Below, vec![fired, (activation.count as f64).into()]) * condition;
    }
    builder.call("only_if", [condition, strength.into()])
}

/// The rules' strengths under a method that compares them all.
pub fn compared(builder: &mut Builder, activation: Activation, strengths: &[Local]) -> Vec<Real> {
    if activation.method == ActivationMethod::Proportional {
        let total = builder.declare("total_strength", 0.0);
        strengths.iter().for_each(|&strength| builder.increase(total, strength));
        builder.when(compare(total, Comparison::Equal, 0.0), |builder| builder.set(total, 1.0));
        return strengths.iter().map(|&strength| strength / total).collect();
    }
    if activation.count >= strengths.len() {
        return strengths.iter().map(|&strength| strength.into()).collect();
    }

    let beats = if activation.method == ActivationMethod::Highest { Comparison::Above } else { Comparison::Below };
    let about =
        "1 if a rule's turn comes after another's. Of equals the earlier goes first, and a place below 0 is no rule.";
    let parameters = ["strength", "place", "other", "other_place"];
    let comes_after = builder.function(["comes_after", about], &parameters, |builder, given| {
        let [strength, place, other, other_place] = [given[0], given[1], given[2], given[3]];
        let is_later_equal = Test::All(vec![
            compare(other, Comparison::Equal, strength),
            compare(place, Comparison::Above, other_place),
        ]);
        let is_after = Test::Any(vec![
            compare(other_place, Comparison::Below, 0.0),
            compare(other, beats, strength),
            is_later_equal,
        ]);
        builder.when(is_after, |builder| builder.give(1.0));
        0.0.into()
    });
    let after = |strength: Local, place: usize, [other, other_place]: [Local; 2]| {
        Real::Call(comes_after, vec![strength.into(), Real::Number(place as f64), other.into(), other_place.into()])
    };
    builder.comment("Each turn finds the next rule to fire. Those up to the last one found are chosen.");
    let last = [builder.declare("last_strength", 0.0), builder.declare("last_place", -1.0)];
    // Godot warns of a loop's counter that nothing reads.
    let turns = builder.declare("turns", activation.count.min(strengths.len()) as f64);
    builder.repeat_while(is_positive(turns), |builder| {
        builder.set(turns, Real::from(turns) - Real::Number(1.0));
        let next = [builder.declare("next_strength", 0.0), builder.declare("next_place", -1.0)];
        for (place, &strength) in strengths.iter().enumerate() {
            let is_best = Test::Any(vec![compare(next[1], Comparison::Below, 0.0), compare(strength, beats, next[0])]);
            builder.when(
                Test::All(vec![is_positive(strength), is_positive(after(strength, place, last)), is_best]),
                |builder| {
                    builder.set(next[0], Real::from(strength));
                    builder.set(next[1], place as f64);
                },
            );
        }
        builder.when(compare(next[1], Comparison::AtLeast, 0.0), |builder| {
            last.into_iter().zip(next).for_each(|(last, next)| builder.set(last, Real::from(next)));
        });
    });
    let chosen = |(place, &strength): (usize, &Local)| {
        builder.call("only_if", [Real::Number(1.0) - after(strength, place, last), strength.into()])
    };
    strengths.iter().enumerate().map(chosen).collect()
}
