//! Where Octave's fuzzy-logic-toolkit 0.4.6 departs from MATLAB in reading a `.fis`.

use crate::export::measure::{Defuzzify, Reading};
use crate::export::report::Losses;
use crate::model::rule::Connective;
use crate::model::{Defuzzifier, Kind, Place, SNorm, Shape, System};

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
        losses.remark(Place::System, message);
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
    // To Octave, every sample of an empty curve is a maximum.
    let defuzzify: Option<Defuzzify> = match system.settings.defuzzifier {
        Defuzzifier::Centroid => Some(trapezoid_centroid),
        Defuzzifier::SmallestOfMaxima => Some(|samples| samples.first().filter(|_| is_empty(samples)).map(|[x, _]| *x)),
        Defuzzifier::LargestOfMaxima => Some(|samples| samples.last().filter(|_| is_empty(samples)).map(|[x, _]| *x)),
        _ => None,
    };
    (is_floored || defuzzify.is_some()).then_some(Reading { system, defuzzify })
}

fn is_empty(samples: &[[f64; 2]]) -> bool {
    samples.iter().all(|[_, y]| *y == 0.0)
}

/// The trapezoid rule counts the two end samples by half.
fn trapezoid_centroid(samples: &[[f64; 2]]) -> Option<f64> {
    let (mut area, mut moment) = (0.0, 0.0);
    for &[x, y] in samples.windows(2).flatten() {
        area += y;
        moment += x * y;
    }
    (area > 0.0).then(|| moment / area)
}
