//! Where fuzzylite 6 departs from the way that we, and MATLAB, read an export.

use crate::export::profile::FUZZYLITE_SAMPLING;
use crate::export::report::Losses;
use crate::formats::names::PYFUZZYLITE_KINDS;
use crate::model::formula::Builtin;
use crate::model::{Defuzzifier, Kind, Place, Rule, Shape, Side, System};

/// Names what reading the export back cannot measure.
pub fn list_departures(system: &System, losses: &mut Losses) {
    let mut compares = system.chooses_rules();
    for (id, _, set) in system.sets() {
        match &set.function.shape {
            Shape::Curve(curve) if PYFUZZYLITE_KINDS.contains(&curve.kind) => {
                losses.remark(
                    Place::Variable(id.variable),
                    "only pyfuzzylite 8 has Arc and SemiEllipse; fuzzylite 6 refuses them",
                );
            }
            Shape::Formula(formula) => compares |= formula.builtins().into_iter().any(Builtin::is_comparison),
            _ => {}
        }
    }
    if compares {
        let message = "in a comparison, fuzzylite 6 counts numbers within 1e-6 as equal, and it may break a tie \
                       between rules another way; this is not measured";
        losses.remark(Place::System, message);
    }
    let has_tails = system.inputs.iter().flat_map(|input| &input.sets).any(|set| !set.function.is_straight());
    if has_tails || system.rules.iter().any(|rule| rule.enabled && rule.syntax().weight < 1e-3) {
        let message = "fuzzylite 6 ignores a rule weaker than 1e-6, as far out on a smooth set; this is not measured";
        losses.remark(Place::System, message);
    }
    for (index, output) in system.outputs.iter().enumerate() {
        let mut kinds = output.sets.iter().filter_map(|set| Some(set.function.curve()?.kind));
        let departure = match system.inference(output).defuzzifier {
            Defuzzifier::Bisector => "finds the bisector between samples, and across a gap it may take another point",
            Defuzzifier::MeanOfMaxima => "takes the mean of the first top plateau only",
            Defuzzifier::SmallestOfMaxima | Defuzzifier::LargestOfMaxima => {
                "counts degrees within 1e-6 as equal maxima"
            }
            method if method.is_tsukamoto() && kinds.any(|kind| kind != Kind::Ramp) => {
                "agrees on Tsukamoto only where every set is a ramp"
            }
            _ => continue,
        };
        losses
            .remark(Place::Variable(Side::Output.at(index)), format!("fuzzylite 6 {departure}; this is not measured"));
    }
}

/// A `.fis` as fuzzylite takes it: on its own samples, and with NOT in a conclusion acting on the
/// strength, for the later conclusions too.
pub fn reading_of_fis(mut system: System) -> System {
    for rule in system.rules.make_mut() {
        let mut statement = rule.syntax().clone();
        let mut carried = Vec::new();
        for conclusion in &mut statement.conclusions {
            carried.append(&mut conclusion.clause.hedges);
            conclusion.strength_hedges.clone_from(&carried);
        }
        if !carried.is_empty() {
            *rule = Rule::from(&statement);
        }
    }
    system.resampled(|_| FUZZYLITE_SAMPLING)
}
