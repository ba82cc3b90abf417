//! The strength that an activation method leaves each rule with, which is 0 if it is not chosen.

use super::expression::number;
use super::source::{Parameter, Source};
use crate::model::{Activation, ActivationMethod, Choice};

/// For a method that decides rule by rule. `fired` counts the rules that have fired so far.
pub fn admitted(activation: Activation, strength: &str, fired: &str) -> String {
    let threshold = number(activation.threshold);
    let condition = if activation.method.has_count() {
        format!("@lt({fired}, {}.0) * @ge({strength}, {threshold})", activation.count)
    } else {
        format!("@{}({strength}, {threshold})", activation.comparison.builtin().caption())
    };
    format!("@only_if({condition}, {strength})")
}

/// For a method that compares the rules, given the names of all their strengths.
pub fn compared(source: &mut Source, activation: Activation, strengths: &[String]) -> Vec<String> {
    if activation.method == ActivationMethod::Proportional {
        let total = source.names.claim("total_strength");
        source.variable(&total, "0.0");
        strengths.iter().for_each(|strength| source.statement(&format!("{total} += {strength}")));
        return strengths.iter().map(|strength| format!("@only_if({strength}, {strength} / {total})")).collect();
    }
    let function = source.claim_function("if_chosen");
    let parameters = [Parameter::List("strengths"), Parameter::Number("own"), Parameter::Number("place")];
    source.function(&function, &parameters, |source| {
        source.when("own == 0.0", |source| source.statement("return 0.0"));
        source.variable("ahead", "0.0");
        source.repeat(strengths.len(), |source, index| {
            let beats = if activation.method == ActivationMethod::Highest { ">" } else { "<" };
            source.constant("other", "strengths[i]");
            let is_ahead = format!("other > 0.0 && (other {beats} own || (other == own && place > {index}))");
            source.when(&is_ahead, |source| source.statement("ahead += 1.0"));
        });
        format!("@only_if(@lt(ahead, {}.0), own)", activation.count)
    });
    let list = source.names.claim("candidates");
    source.list(&list, strengths);
    strengths.iter().enumerate().map(|(at, strength)| format!("{function}({list}, {strength}, {at}.0)")).collect()
}
