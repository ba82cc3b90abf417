//! FuzzyLite's `.fll`.

use super::{Spelling, Text, constant, factors, formula, number, numbers, rules, shape, word};
use crate::runtime::formats::names::{FLL_AND, FLL_DEFUZZIFIERS, FLL_OR, FLL_SHAPES};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Defuzzifier, Inference, Kind, SNorm, SetId, Shape, Side};

/// The functions that are written by name, because pyfuzzylite's `%` has the sign of the divisor.
const FUNCTIONS: &[(Builtin, &str)] = &[(Builtin::Remainder, "fmod")];

pub fn fll(names: &Spelling<'_>) -> String {
    let (system, read) = (names.system, rules::outputs_read(names));
    let mut text = Text::default();
    text.comment("#", &system.about, "");
    text.line(format!("Engine: {}", names.title));

    for (id, variable) in system.variables() {
        let section = if id.side == Side::Input { "InputVariable" } else { "OutputVariable" };
        text.comment("#", &variable.about, &variable.unit);
        text.line(format!("{section}: {}\n  enabled: true", names.variable(id)));
        text.line(format!("  range: {}", numbers([variable.range.min, variable.range.max])));
        text.line(format!("  lock-range: {}", variable.clamp));
        if id.side == Side::Output {
            let inference = system.inference(variable);
            let aggregation = aggregation(inference, read.contains(&id.index));
            text.line(format!("  aggregation: {}", aggregation.map_or("none", |it| word(FLL_OR, it))));
            text.line(format!("  defuzzifier: {}", defuzzifier(inference)));
            text.line(format!("  default: {}", number(variable.output.fallback.value(variable.range))));
            text.line(format!("  lock-previous: {}", variable.output.hold));
        }
        for set in (0..variable.sets.len()).map(|index| id.set(index)) {
            text.line(format!("  term: {} {}", names.set(set), term(names, set)));
        }
    }

    for (index, (operators, statements)) in rules::blocks(names, |_| None).into_iter().enumerate() {
        text.line(format!("RuleBlock: rules{}\n  enabled: true", index + 1));
        text.line(format!("  conjunction: {}", word(FLL_AND, operators.and)));
        text.line(format!("  disjunction: {}", word(FLL_OR, operators.or)));
        text.line(format!("  implication: {}", word(FLL_AND, operators.implication)));
        text.line(format!("  activation: {}", operators.activation));
        for statement in statements {
            text.line(format!("  rule: {}", rules::FUZZYLITE.sentence(names, statement)));
        }
    }
    text.0
}

/// The aggregation to write. Later versions of FuzzyLite merge a weighted output's rules if it has one, so it has one
/// only where a condition reads the output.
pub fn aggregation(inference: Inference, is_read: bool) -> Option<SNorm> {
    (inference.defuzzifier.uses_curve() || is_read).then_some(inference.aggregation)
}

/// The method that FuzzyLite names, where it tells Tsukamoto apart by other means.
pub fn family(method: Defuzzifier) -> Defuzzifier {
    match method {
        Defuzzifier::Tsukamoto => Defuzzifier::WeightedAverage,
        Defuzzifier::TsukamotoSum => Defuzzifier::WeightedSum,
        other => other,
    }
}

fn defuzzifier(inference: Inference) -> String {
    let detail = match inference.defuzzifier {
        method if method.uses_curve() => inference.sampling.count.to_string(),
        method if method.is_tsukamoto() => "Tsukamoto".into(),
        _ => "TakagiSugeno".into(),
    };
    format!("{} {detail}", word(FLL_DEFUZZIFIERS, family(inference.defuzzifier)))
}

/// A set's shape in FuzzyLite's words.
pub fn term(names: &Spelling<'_>, id: SetId) -> String {
    let (system, side) = (names.system, id.variable.side);
    let variable = &system.side(side)[id.variable.index];
    let function = &variable.sets[id.index].function;
    let (kind, values) = match (constant(system, side, variable, function), &function.shape) {
        (Some(value), _) => return format!("Constant {}", number(value)),
        (_, Shape::Curve(curve)) => match curve.kind {
            Kind::StepUp => ("Binary", vec![curve.params[0], f64::INFINITY]),
            Kind::StepDown => ("Binary", vec![curve.params[0], f64::NEG_INFINITY]),
            _ => shape(FLL_SHAPES, curve),
        },
        (_, Shape::Points(points)) => ("Discrete", points.concat()),
        (_, Shape::Linear(linear)) => ("Linear", factors(system, linear)),
        (_, other) => return format!("Function {}", formula(names, id.variable.index, other, FUNCTIONS)),
    };
    format!("{kind} {}", numbers(values.into_iter().chain(Some(function.height).filter(|&height| height != 1.0))))
}
