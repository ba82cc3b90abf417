//! Sets and inputs that no rule or veto uses, and sets that the range, the samples or the method miss.

use std::collections::HashSet;

use crate::runtime::engine::RuleBase;
use crate::runtime::model::shape::{Form, Kind};
use crate::runtime::model::{
    Code, Diagnostic, Edit, Grid, Hedge, InputKind, Place, Sampling, SetId, Side, System, Variable, name,
};

pub fn find(system: &System, rules: &RuleBase) -> Vec<Diagnostic> {
    // Rules that are off or faulty count too: deleting what they name would break them further.
    let named: HashSet<(String, String)> =
        system.clauses().map(|clause| (name::fold(&clause.variable.text), name::fold(&clause.set.text))).collect();
    let named_variables: HashSet<&String> = named.iter().map(|(variable, _)| variable).collect();
    let negations = system.clauses().filter(|clause| clause.hedges.contains(&Hedge::Not));
    let negated: HashSet<String> = negations.map(|clause| name::fold(&clause.variable.text)).collect();
    let mut found = Vec::new();
    for (id, variable) in system.variables().filter(|(_, variable)| variable.range.is_sound()) {
        let folded = name::fold(&variable.name);
        if id.side == Side::Input && !named_variables.contains(&folded) {
            let is_in_controller = system.controller.as_ref().is_some_and(|it| it.reads(&variable.name));
            if !is_in_controller && !system.sets().any(|(.., set)| set.has_term(&variable.name)) {
                let unused =
                    Diagnostic::note(Code::UnusedInput, Place::Variable(id), "no rule uses it, so it has no effect");
                found.push(unused.with_fix("Delete the input", Edit::RemoveVariable(id)));
            }
            continue;
        }
        // A test of one value also sorts the others, if it is negated or there is only one other.
        let has_implied_values =
            variable.kind == InputKind::YesNo || (variable.is_discrete() && negated.contains(&folded));
        let mut is_fix_offered = false;
        for (index, set) in variable.sets.iter().enumerate() {
            let id = id.set(index);
            if !has_implied_values && !named.contains(&(folded.clone(), name::fold(&set.name))) {
                let unused = Diagnostic::note(Code::UnusedSet, Place::Set(id), "no rule uses it");
                // A game may still give a category's value, and deleting it would renumber the others.
                let deletion = Edit::RemoveSet(id);
                found.push(if variable.is_discrete() { unused } else { unused.with_fix("Delete the set", deletion) });
            }
            let is_concluded =
                id.variable.side == Side::Output && rules.terms[id.variable.index].iter().any(|term| term.set == index);
            found.extend(is_concluded.then(|| without_inverse(system, variable, id)).flatten());
            let Some(mut unseen) = out_of_sight(system, variable, id, is_concluded) else { continue };
            // The fix is for the whole output and holds a copy of it, so it is offered once.
            if unseen.code == Code::SetBetweenSamples && !std::mem::replace(&mut is_fix_offered, true) {
                let mut fixed = variable.clone();
                fixed.output.sampling = Some(Sampling { grid: Grid::Automatic, ..system.inference(variable).sampling });
                unseen = unseen.with_fix("Use automatic sampling", Edit::ReplaceVariable(id.variable, fixed.into()));
            }
            found.push(unseen);
        }
    }
    found
}

/// A warning for a set that Tsukamoto's method cannot read backwards, such as a hump.
fn without_inverse(system: &System, output: &Variable, id: SetId) -> Option<Diagnostic> {
    let function = &output.sets[id.index].function;
    let is_wide = function.is_drawable() && function.outline()?.width() > 0.0;
    if !is_wide || !system.inference(output).defuzzifier.is_tsukamoto() || function.inverse(0.5).is_some() {
        return None;
    }
    let message = "Tsukamoto needs a shape that only rises or only falls, so this stands for one fixed value";
    let ramp = Edit::Reshape(id, function.converted(Form::Curve(Kind::Ramp), output.range));
    Some(Diagnostic::warning(Code::NoInverse, Place::Set(id), message).with_fix("Make it a ramp", ramp))
}

fn out_of_sight(system: &System, variable: &Variable, id: SetId, is_concluded: bool) -> Option<Diagnostic> {
    let (function, range, inference) = (&variable.sets[id.index].function, variable.range, system.inference(variable));
    let is_value = id.variable.side == Side::Output && !inference.defuzzifier.uses_curve();
    if !function.is_drawable() || (is_value && function.value().is_some()) {
        return None;
    }
    let knots = function.knots(range);
    let height = |points: &mut dyn Iterator<Item = f64>| points.map(|x| function.degree(x)).fold(0.0, f64::max);
    let top = height(&mut knots.iter().copied().chain(knots.windows(2).map(|pair| pair[0].midpoint(pair[1]))));
    if top == 0.0 {
        return Some(Diagnostic::warning(
            Code::SetOutsideRange,
            Place::Set(id),
            format!("it is zero throughout the range of {range}; move it or widen the range"),
        ));
    }
    let has_fixed_grid = is_concluded && !is_value && !matches!(inference.sampling.grid, Grid::Automatic | Grid::Exact);
    if !has_fixed_grid || height(&mut inference.sampling.points(range)) >= 0.5 * top {
        return None;
    }
    let message = format!(
        "it is so narrow that the {} samples miss its top; widen it or use automatic sampling",
        inference.sampling.count
    );
    Some(Diagnostic::warning(Code::SetBetweenSamples, Place::Set(id), message))
}
