//! A `.fis` rule: `2 -1 0, 3 (0.5) : 1` is a set for each variable, the weight and the connective.

use crate::runtime::formats::import::naming::Scope;
use crate::runtime::formats::import::rules::Reading;
use crate::runtime::formats::import::{Remarks, number, polyline};
use crate::runtime::formats::names::FIS_HEDGES;
use crate::runtime::model::rule::{Clause, Conclusion, Condition, Connective, Statement};
use crate::runtime::model::{Hedge, Set, Side, System, VariableId, limits, math, name};

/// Reads a rule's row. `added_sets` counts the point lists that it adds to `system`.
pub fn read(
    text: &str,
    line: usize,
    scope: &Scope,
    system: &mut System,
    added_sets: &mut usize,
    report: &mut Remarks,
) -> Result<Reading, String> {
    let (text, connective) = text.split_once(':').unwrap_or((text, "1"));
    let connective = match number(connective.trim_end_matches(';'))? {
        1.0 => Connective::And,
        2.0 => Connective::Or,
        _ => return Err("the connective must be 1 for AND or 2 for OR".into()),
    };
    let (text, weight) = text.split_once('(').unwrap_or((text, "1"));
    let weight = number(weight.trim().trim_end_matches(')'))?;

    let (indices, inputs, outputs) = (super::numbers(text)?, system.inputs.len(), system.outputs.len());
    let before_comma = text.split_once(',').filter(|(_, after)| !after.contains(','));
    if indices.len() != inputs + outputs || before_comma.is_some_and(|(it, _)| it.split_whitespace().count() != inputs)
    {
        return Err(format!(
            "it needs numbers for {} and {}",
            name::count(inputs, "input"),
            name::count(outputs, "output")
        ));
    }

    let mut reading = Reading::default();
    let (mut conditions, mut conclusions, mut strength_hedges) = (Vec::new(), Vec::new(), Vec::new());
    let ids: Vec<VariableId> = system.variables().map(|(id, _)| id).collect();
    for (id, index) in ids.into_iter().zip(indices).filter(|(_, index)| *index != 0.0) {
        let mut clause = match hedges(index) {
            Some(hedges) => clause(id, index, hedges, scope, &mut reading),
            None => {
                let set = raised_set(id, index, system, added_sets)?;
                let steps = polyline::STEPS;
                report.warn(line, format!("Octave's power of a set becomes a new set of {steps} straight pieces"));
                Clause { hedges: negation(index).collect(), ..Clause::new(scope.variable(id), &set) }
            }
        };
        if clause.hedges.contains(&Hedge::Extremely) {
            report.note(line, "an index ending in .3 is FuzzyLite's EXTREMELY; Octave takes the cube");
        }
        if id.side == Side::Input {
            conditions.push(Condition::Is(clause));
            continue;
        }
        // NOT complements a curve. The hedges are FuzzyLite's, and act on the strength from here on.
        let complements =
            usize::from(index < 0.0 && system.inference(&system.outputs[id.index]).defuzzifier.uses_curve());
        strength_hedges.splice(..0, clause.hedges.drain(complements..));
        if strength_hedges.len() > limits::NESTING {
            return Err("it has too many hedges".into());
        }
        conclusions.push(Conclusion { strength_hedges: strength_hedges.clone(), clause });
    }
    if conditions.is_empty() || conclusions.is_empty() {
        return Err(format!("it names no {}", if conditions.is_empty() { "input" } else { "output" }));
    }
    reading.statements.push(Statement { condition: Condition::joined(connective, conditions), conclusions, weight });
    Ok(reading)
}

/// The hundredths of an index, which give a hedge. The sign is NOT, and the whole part the set.
fn hundredths(index: f64) -> f64 {
    (index.abs().fract() * 100.0).round()
}

fn hedges(index: f64) -> Option<&'static [Hedge]> {
    FIS_HEDGES.iter().find(|(known, _)| f64::from(*known) == hundredths(index)).map(|(_, hedges)| *hedges)
}

fn negation(index: f64) -> impl Iterator<Item = Hedge> {
    (index < 0.0).then_some(Hedge::Not).into_iter()
}

/// The name of a set raised to the power x.y, as Octave reads hundredths `xy` that are no hedge.
fn raised_set(id: VariableId, index: f64, system: &mut System, added_sets: &mut usize) -> Result<String, String> {
    let has_curves = id.side == Side::Input || system.inference(&system.outputs[id.index]).defuzzifier.uses_curve();
    let (variable, power) = (&mut system.side_mut(id.side)[id.index], hundredths(index) / 10.0);
    let base = (index.abs() as usize).checked_sub(1).and_then(|set| variable.sets.get(set));
    let Some(base) = base.filter(|set| has_curves && power < 10.0 && set.function.is_drawable()) else {
        return Err(format!("the fraction of {} is no known hedge", crate::runtime::model::number::short(index)));
    };
    let note = format!("{} to the power {power}", base.name);
    if let Some(made) = variable.sets.iter().find(|set| set.about.note == note) {
        return Ok(made.name.clone());
    }
    let name = variable.unused_set_name(&format!("{}_power_{}", base.name, power.to_string().replace('.', "_")));
    let mut set = Set::new(&name, polyline::following(variable.range, |x| math::pow(base.function.degree(x), power)));
    set.about.note = note;
    variable.sets.push(set);
    *added_sets += 1;
    Ok(name)
}

fn clause(id: VariableId, index: f64, hedges: &[Hedge], scope: &Scope, reading: &mut Reading) -> Clause {
    let (variable, whole) = (scope.variable(id), index.abs() as usize);
    let set = match whole.checked_sub(1).and_then(|set| scope.sets(id).name(set)) {
        Some(set) => set.to_owned(),
        None if hedges == [Hedge::Any] => scope.any_set(id).to_owned(),
        None => {
            reading.fault.get_or_insert_with(|| format!("{variable} has no set number {whole}"));
            format!("Missing{whole}")
        }
    };
    Clause { hedges: negation(index).chain(hedges.iter().copied()).collect(), ..Clause::new(variable, &set) }
}
