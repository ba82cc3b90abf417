//! Where Octave's fuzzy-logic-toolkit 0.4.6 departs from MATLAB in reading a `.fis`.

use crate::runtime::engine::inspect::MAXIMUM_TOLERANCE;
use crate::runtime::model::rule::Connective;
use crate::runtime::model::{Defuzzifier, Kind, Place, SNorm, Shape, System};
use crate::tools::export::reading::{Reading, centroid, maxima};
use crate::tools::export::report::Losses;

/// Names what [`reading`] cannot measure.
pub fn list_departures(system: &System, losses: &mut Losses) {
    let settings = &system.settings;
    let uses_or = system.rules.iter().any(|rule| rule.enabled && rule.syntax().condition.uses(Connective::Or));
    let operators = [uses_or.then_some(settings.or), settings.defuzzifier.uses_curve().then_some(settings.aggregation)];
    if operators.contains(&Some(SNorm::ProbabilisticSum)) {
        losses.remark(Place::System, "Octave has no probor; to run the file there, change that to algebraic_sum");
    }
    if settings.defuzzifier == Defuzzifier::Bisector {
        let message = "for the bisector, Octave's toolkit 0.4.6 gives a sample's number and not its position";
        losses.unmeasured(Place::System, message);
    }
    for (id, _, set) in system.sets() {
        if set.function.curve().is_some_and(|curve| curve.kind == Kind::Bell && curve.params[2].fract() != 0.0) {
            losses.remark(Place::Variable(id.variable), "Octave refuses a bell whose slope is not a whole number");
        }
    }
}

/// The system as Octave runs it, if that differs.
pub fn reading(mut system: System) -> Option<Reading> {
    let mut is_floored = false;
    for set in system.inputs.iter_mut().chain(&mut system.outputs).flat_map(|variable| &mut variable.sets) {
        if let Shape::Curve(curve) = &mut set.function.shape
            && curve.kind == Kind::SigmoidDifference
        {
            (curve.kind, is_floored) = (Kind::FlooredSigmoidDifference, true);
        }
    }
    // The trapezoid rule counts the two end samples by half, and every sample of an empty curve is a maximum.
    let reading = Reading::new(system, |defuzzifier, _| match defuzzifier {
        Defuzzifier::Centroid => Some(|samples| centroid(samples.windows(2).flatten())),
        Defuzzifier::SmallestOfMaxima => Some(|it| maxima(it, MAXIMUM_TOLERANCE).next().or(Some(it.first()?[0]))),
        Defuzzifier::LargestOfMaxima => Some(|it| maxima(it, MAXIMUM_TOLERANCE).last().or(Some(it.last()?[0]))),
        _ => None,
    });
    (is_floored || reading.has_own_methods()).then_some(reading)
}
