//! Weights above 1, which other tools take and our rules do not.

use super::Remarks;
use super::rules::{Ids, Pending};
use crate::runtime::model::{ActivationMethod, Defuzzifier, Implication, SNorm, Side, System, number};

/// Divides every weight by the greatest, where that leaves the results as they were. Else caps them.
pub fn bring_within_one(rules: &mut [Pending], ids: &Ids, system: &mut System, report: &mut Remarks) {
    let weight = |pending: &Pending| pending.statement.as_ref().map_or(1.0, |statement| statement.weight);
    let heavy = rules.iter().filter(|pending| pending.rule.enabled && weight(pending) > 1.0);
    let Some((line, greatest)) = heavy.map(|it| (it.line, weight(it))).max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return;
    };
    let Some(clipped) = clipped_outputs(rules, ids, system) else {
        for pending in rules {
            if let Some(statement) = pending.statement.as_mut().filter(|statement| statement.weight > 1.0) {
                statement.weight = 1.0;
                report.warn(pending.line, "a weight above 1 is lowered to 1, which changes the results");
            }
        }
        return;
    };
    for statement in rules.iter_mut().filter_map(|pending| pending.statement.as_mut()) {
        statement.weight /= greatest;
    }
    // min(strength, degree) keeps its shape only if both shrink.
    for (output, _) in system.outputs.iter_mut().zip(&clipped).filter(|(_, clipped)| **clipped) {
        output.sets.iter_mut().filter(|set| set.function.has_curve()).for_each(|set| set.function.height /= greatest);
    }
    let heights = if clipped.contains(&true) { " and the height of every clipped set" } else { "" };
    let by = number::short(greatest);
    report.warn(
        line,
        format!("weights go up to 1, so every weight{heights} is divided by {by}; the results are the same"),
    );
}

/// For each output, whether its rules clip its sets; unless some result depends on the strengths' scale.
fn clipped_outputs(rules: &[Pending], ids: &Ids, system: &System) -> Option<Vec<bool>> {
    let mut clipped = vec![None; system.outputs.len()];
    for Pending { rule, statement, .. } in rules.iter().filter(|pending| pending.rule.enabled) {
        let statement = statement.as_ref()?;
        let method = system.activation(rule).method;
        if method.has_threshold() || method == ActivationMethod::Proportional {
            return None;
        }
        if statement.condition.clauses().iter().any(|clause| ids[&clause.variable.text].side == Side::Output) {
            return None;
        }
        for conclusion in &statement.conclusions {
            let index = ids[&conclusion.clause.variable.text].index;
            let inference = system.inference(&system.outputs[index]);
            let scales = matches!(inference.aggregation, SNorm::Maximum | SNorm::Sum);
            let clips = match (inference.defuzzifier, rule.operators.implication.unwrap_or(inference.implication)) {
                (Defuzzifier::WeightedAverage, _) => false,
                (Defuzzifier::SetAverage | Defuzzifier::ValueAverage, _) if scales => false,
                (method, Implication::Scale) if scales && method.uses_curve() => false,
                (method, Implication::Clip) if scales && method.uses_curve() && conclusion.clause.hedges.is_empty() => {
                    true
                }
                _ => return None,
            };
            if !conclusion.strength_hedges.is_empty() || *clipped[index].get_or_insert(clips) != clips {
                return None;
            }
        }
    }
    Some(clipped.into_iter().map(|clips| clips == Some(true)).collect())
}
