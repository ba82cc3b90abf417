//! Where fuzzylite 6 departs from the way that we, and MATLAB, read an export.

use crate::runtime::formats::names::PYFUZZYLITE_KINDS;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{
    Activation, ActivationMethod, Defuzzifier, Fallback, Kind, Place, Rule, Shape, Side, System,
};
use crate::tools::export::profile::FUZZYLITE_SAMPLING;
use crate::tools::export::reading::{Reading, halves};
use crate::tools::export::report::Losses;

/// Numbers that differ by less than this are equal to fuzzylite 6.
const TOLERANCE: f64 = 1e-6;

/// Names the departures of fuzzylite 6, and marks those that [`reading`] does not follow.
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
                       between rules another way";
        losses.unmeasured(Place::System, message);
    }
    if has_weak_rules(system) {
        let message = "fuzzylite 6 ignores a rule weaker than 1e-6, as far out on a smooth set";
        match system.chooses_rules() {
            true => losses.unmeasured(Place::System, message),
            false => losses.remark(Place::System, message),
        }
    }
    for (index, output) in system.outputs.iter().enumerate() {
        let mut kinds = output.sets.iter().filter_map(|set| Some(set.function.curve()?.kind));
        let place = Place::Variable(Side::Output.at(index));
        let departure = match system.inference(output).defuzzifier {
            Defuzzifier::Bisector => "finds the bisector between samples, and across a gap it may take another point",
            Defuzzifier::MeanOfMaxima => "takes the mean of the first top plateau only",
            Defuzzifier::SmallestOfMaxima | Defuzzifier::LargestOfMaxima => {
                "counts degrees within 1e-6 as equal maxima"
            }
            method if method.is_tsukamoto() && kinds.any(|kind| kind != Kind::Ramp) => {
                losses.unmeasured(place, "fuzzylite 6 agrees on Tsukamoto only where every set is a ramp");
                continue;
            }
            _ => continue,
        };
        losses.remark(place, format!("fuzzylite 6 {departure}"));
    }
}

/// A `.fis` as fuzzylite takes it: on its own samples, with no fallback, and with NOT in a conclusion acting on the
/// strength, for the later conclusions too.
pub fn reading_of_fis(mut system: System) -> Reading {
    system.outputs.iter_mut().for_each(|output| output.output.fallback = Fallback::Undefined);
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
    reading(system.resampled(|_| FUZZYLITE_SAMPLING))
}

/// The system as fuzzylite 6 runs it.
pub fn reading(mut system: System) -> Reading {
    if has_weak_rules(&system) && !system.chooses_rules() {
        system.settings.activation =
            Activation { method: ActivationMethod::Threshold, threshold: TOLERANCE, ..Activation::default() };
        system.rules.make_mut().iter_mut().for_each(|rule| rule.activation_group = None);
    }
    let mut reading = Reading::new(system, |defuzzifier, _| match defuzzifier {
        Defuzzifier::Bisector => Some(bisector),
        Defuzzifier::SmallestOfMaxima => Some(|samples| Some(first_top(samples)?.first()?[0])),
        Defuzzifier::MeanOfMaxima => {
            Some(|samples| first_top(samples).and_then(|top| Some(top.first()?[0].midpoint(top.last()?[0]))))
        }
        Defuzzifier::LargestOfMaxima => Some(last_top),
        _ => None,
    });
    reading.is_nan_without_area = true;
    reading
}

/// Whether a rule can be too weak for fuzzylite over more than a sliver of the inputs' ranges.
fn has_weak_rules(system: &System) -> bool {
    let has_tails = system.inputs.iter().flat_map(|input| &input.sets).any(|set| !set.function.is_straight());
    has_tails || system.rules.iter().any(|rule| rule.enabled && rule.syntax().weight < 1e-3)
}

/// The samples from the last that clearly beats all before it, for as long as they stay level.
fn first_top(samples: &[[f64; 2]]) -> Option<&[[f64; 2]]> {
    let start =
        (0..samples.len()).reduce(|top, at| if samples[at][1] - samples[top][1] < TOLERANCE { top } else { at })?;
    let level = samples[start..].iter().take_while(|[_, y]| samples[start][1] - y < TOLERANCE).count();
    Some(&samples[start..start + level])
}

/// The largest of maxima in fuzzylite 6. A sample that is nearly as high as the best so far replaces it, so the result
/// can slide down a gentle slope.
fn last_top(samples: &[[f64; 2]]) -> Option<f64> {
    samples.iter().reduce(|top, next| if top[1] - next[1] < TOLERANCE { next } else { top }).map(|[x, _]| *x)
}

/// The bisector in fuzzylite 6: between the two samples at which the halves meet, nearer to that of the smaller half.
fn bisector(samples: &[[f64; 2]]) -> Option<f64> {
    let [left, right] = halves(samples, TOLERANCE);
    let step = samples.get(1)?[0] - samples[0][0];
    let before = samples[left.count - 1][0];
    let after = samples.get(left.count).map_or(before + step / 2.0, |[x, _]| *x);
    (left.area + right.area > 0.0).then(|| before + (after - before) * left.area / (left.area + right.area))
}
