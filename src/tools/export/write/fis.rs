//! MATLAB's `.fis`.

use super::{Spelling, Text, constant, factors, number, numbers, shape, word};
use crate::runtime::formats::names::{FIS_AND, FIS_DEFUZZIFIERS, FIS_OR, FIS_SHAPES};
use crate::runtime::model::rule::{Clause, Connective, Statement};
use crate::runtime::model::{SNorm, Shape, Side, TNorm};

pub fn fis(names: &Spelling<'_>) -> String {
    let (system, settings) = (names.system, &names.system.settings);
    let rules: Vec<&Statement> = system.rules.iter().filter(|rule| rule.enabled).map(|rule| rule.syntax()).collect();
    // Octave would apply other methods to a Sugeno system, where MATLAB ignores them.
    let (kind, implication, aggregation) = match settings.defuzzifier.uses_curve() {
        true => ("mamdani", settings.implication.norm(), settings.aggregation),
        false => ("sugeno", TNorm::Product, SNorm::Sum),
    };
    let (mut text, is_type_2) = (Text::default(), system.is_type_2());
    let version = if is_type_2 { "3.0" } else { "2.0" };
    text.line(format!("[System]\nName='{}'\nType='{kind}'\nVersion={version}", names.title));
    text.line(format!("NumInputs={}\nNumOutputs={}", system.inputs.len(), system.outputs.len()));
    text.line(format!("NumRules={}", rules.len()));
    text.line(format!("AndMethod='{}'\nOrMethod='{}'", word(FIS_AND, settings.and), word(FIS_OR, settings.or)));
    text.line(format!("ImpMethod='{}'\nAggMethod='{}'", word(FIS_AND, implication), word(FIS_OR, aggregation)));
    text.line(format!("DefuzzMethod='{}'", word(FIS_DEFUZZIFIERS, settings.defuzzifier)));
    if is_type_2 {
        text.line("TypeReductionMethod='karnikmendel'");
    }

    for (id, variable) in system.variables() {
        let section = if id.side == Side::Input { "Input" } else { "Output" };
        text.line(format!("\n[{section}{}]\nName='{}'", id.index + 1, names.variable(id)));
        text.line(format!("Range=[{}]", numbers([variable.range.min, variable.range.max])));
        text.line(format!("NumMFs={}", variable.sets.len()));
        for (index, set) in variable.sets.iter().enumerate() {
            let (kind, values) = match (constant(system, id.side, variable, &set.function), &set.function.shape) {
                (Some(value), _) => ("constant", vec![value]),
                (_, Shape::Linear(linear)) => ("linear", factors(system, linear)),
                (_, Shape::Curve(curve)) => shape(FIS_SHAPES, curve),
                _ => unreachable!("the profile admits no other shapes"),
            };
            let has_lag = is_type_2 && !matches!(kind, "constant" | "linear");
            let lag = has_lag.then(|| set.function.nearest_lag(variable.range));
            let lag = lag.map_or(String::new(), |lag| format!(",[{}],[{}]", number(lag.scale), numbers(lag.sides)));
            text.line(format!("MF{}='{}':'{kind}',[{}]{lag}", index + 1, names.set(id.set(index)), numbers(values)));
        }
    }

    text.line("\n[Rules]");
    for statement in rules {
        let (connective, conditions) = statement.condition.flat().expect("the profile admits no brackets");
        let conditions = indices(names, Side::Input, conditions);
        let conclusions = indices(names, Side::Output, statement.conclusions.iter().map(|it| &it.clause));
        let connective = if connective == Connective::And { 1 } else { 2 };
        text.line(format!("{conditions}, {conclusions} ({}) : {connective}", number(statement.weight)));
    }
    text.0
}

/// For each variable, its set's number: 0 for none, and negative for NOT.
fn indices<'a>(names: &Spelling<'_>, side: Side, clauses: impl IntoIterator<Item = &'a Clause>) -> String {
    let mut row = vec!["0".to_owned(); names.system.side(side).len()];
    for clause in clauses {
        let id = names.id(clause);
        row[id.variable.index] = format!("{}{}", if clause.hedges.is_empty() { "" } else { "-" }, id.index + 1);
    }
    row.join(" ")
}
