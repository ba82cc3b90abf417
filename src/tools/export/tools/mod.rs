//! Where the real tools depart from the way that our importer reads an export.

mod fuzzylite;
pub mod jfuzzylogic;
mod matlab;
mod octave;

use super::Target;
use super::reading::Reading;
use super::report::Losses;
use crate::runtime::model::shape::Form;
use crate::runtime::model::{Defuzzifier, Kind, Place, SNorm, Side, System};

/// An export that was read back as `system`, as its format's home tool runs it, if that differs.
pub fn home_reading(system: &System, target: Target) -> Option<Reading> {
    match target {
        Target::Fis if !system.is_type_2() => Some(matlab::reading(system.clone())).filter(Reading::has_own_methods),
        Target::Fcl => Some(jfuzzylogic::reading(system.clone())),
        _ => None,
    }
}

/// An export that was read back as `system`, as each tool but the home tool runs it, by that tool's name.
pub fn other_readings(system: &System, target: Target) -> Vec<(&'static str, Reading)> {
    match target {
        Target::Fis if !system.is_type_2() => {
            let octave = octave::reading(system.clone()).map(|reading| ("Octave", reading));
            [("fuzzylite", fuzzylite::reading_of_fis(system.clone()))].into_iter().chain(octave).collect()
        }
        Target::Fll | Target::FclFuzzylite => vec![("fuzzylite", fuzzylite::reading(system.clone()))],
        _ => Vec::new(),
    }
}

/// Names the departures that apply to an export that was read back as `system`.
pub fn list_departures(system: &System, target: Target, losses: &mut Losses) {
    list_missed_sets(system, losses);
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
        Target::Fcl => jfuzzylogic::list_departures(system, losses),
        _ => fuzzylite::list_departures(system, losses),
    }
    if target == Target::Fll {
        list_pyfuzzylite_departures(system, losses);
    }
}

/// Names the outputs' sets that peak within the range, and yet are zero at every sample.
fn list_missed_sets(system: &System, losses: &mut Losses) {
    let curves = system.sets().filter(|(id, ..)| id.variable.side == Side::Output && system.uses_curves(id.variable));
    for (id, output, set) in curves {
        let is_above_zero = |x: f64| output.range.contains(x) && set.function.degree(x) > 0.0;
        let mut samples = system.inference(output).sampling.points(output.range);
        if set.function.positions().into_iter().any(is_above_zero) && !samples.any(is_above_zero) {
            let message = "the set lies between the samples that the file is read with, so its rules count for \
                           nothing; widen it, or use Weighted average";
            losses.warn(Place::Set(id), message);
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
        losses.unmeasured(Place::Variable(id), &format!("pyfuzzylite 8 {departure}"));
    }
}
