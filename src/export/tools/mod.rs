//! Where the real tools depart from the way that our importer reads an export.

pub mod fuzzylite;
pub mod matlab;
pub mod octave;

use super::Target;
use super::report::Losses;
use crate::model::shape::Form;
use crate::model::{Defuzzifier, Fallback, Kind, Place, SNorm, Side, System};

/// Names the departures that apply to `system`, which is within the target's profile.
pub fn list_departures(system: &System, target: Target, losses: &mut Losses) {
    if system.is_type_2() {
        return losses.remark(Place::System, "of the tools that read a .fis, only MATLAB has type-2 sets");
    }
    if target == Target::Fis {
        let message = "when no rule fires, MATLAB gives the middle of the range and fuzzylite gives nan; \
                       in Octave a centroid is NaN and a Sugeno system stops";
        losses.remark(Place::System, message);
        matlab::list_departures(system, losses);
        octave::list_departures(system, losses);
    }
    match target {
        Target::Fcl => list_jfuzzylogic_departures(system, losses),
        _ => fuzzylite::list_departures(system, losses),
    }
    if target == Target::Fll {
        list_pyfuzzylite_departures(system, losses);
    }
}

fn list_jfuzzylogic_departures(system: &System, losses: &mut Losses) {
    for (index, output) in system.outputs.iter().enumerate() {
        let place = || Place::Variable(Side::Output.at(index));
        if output.output.fallback == Fallback::Undefined && !output.output.hold {
            losses.warn(place(), "when no rule fires, jFuzzyLogic keeps the last value in place of giving none");
        }
        if system.inference(output).defuzzifier == Defuzzifier::Bisector {
            losses.remark(place(), "jFuzzyLogic may take a neighbouring sample as the bisector; this is not measured");
        }
    }
}

fn list_pyfuzzylite_departures(system: &System, losses: &mut Losses) {
    let conditions = system.rules.iter().filter(|rule| rule.enabled).flat_map(|rule| rule.syntax().condition.clauses());
    let read: std::collections::HashSet<_> = conditions.filter_map(|it| system.find(&it.variable.text)).collect();
    for (index, output) in system.outputs.iter().enumerate() {
        let (id, inference) = (Side::Output.at(index), system.inference(output));
        let has = |form| output.sets.iter().any(|set| set.function.form() == Some(form));
        let departure = match inference.defuzzifier {
            Defuzzifier::Bisector => "takes the sample that comes nearest to halving the area",
            Defuzzifier::MeanOfMaxima | Defuzzifier::SmallestOfMaxima | Defuzzifier::LargestOfMaxima => {
                "counts only degrees that are equal to the last bit as tied maxima"
            }
            method if method.is_tsukamoto() && has(Form::Curve(Kind::Sigmoid)) => "inverts a sigmoid at 1 to infinity",
            method if method.is_tsukamoto() && output.sets.iter().any(|set| set.function.inverse(0.5).is_none()) => {
                "stops at a Tsukamoto set that is not monotonic"
            }
            method if !method.uses_curve() && inference.aggregation != SNorm::Sum && read.contains(&id) => {
                "merges the rules on each set by the aggregation"
            }
            _ if has(Form::Formula) => "gives another result wherever a formula has no finite value",
            _ => continue,
        };
        losses.remark(Place::Variable(id), format!("pyfuzzylite 8 {departure}; this is not measured"));
    }
}
