//! Where jFuzzyLogic departs from the way that we read its FCL.

use crate::runtime::model::{
    Defuzzifier, Fallback, Function, Kind, Place, SetId, Shape, Side, System, Variable, name, number,
};
use crate::tools::export::reading::{Defuzzify, Reading, centroid, halves, maxima};
use crate::tools::export::report::{Change, Losses};
use crate::tools::numerics::statistics::mean;

pub fn list_departures(system: &System, losses: &mut Losses) {
    for (index, output) in system.outputs.iter().enumerate() {
        if output.output.fallback == Fallback::Undefined && !output.output.hold {
            let message = "when no rule fires, jFuzzyLogic keeps the last value in place of giving none";
            losses.warn(Place::Variable(Side::Output.at(index)), message);
        }
    }
    for id in sets_of_no_width(system) {
        let message = "jFuzzyLogic finds no area in a triangle of no width, and gives the default where no other \
                       set fires; widen the set, or use Weighted average";
        losses.warn(Place::Set(id), message);
    }
}

/// Says what jFuzzyLogic's way with maxima does. `changes` are between `original` and its [`reading`].
pub fn explain_maxima(original: &System, written: &System, changes: &[Change], losses: &mut Losses) {
    use Defuzzifier::*;
    const CAUSE: &str = "jFuzzyLogic compares maxima exactly, so rounding decides between those that tie";
    for (index, (output, as_written)) in original.outputs.iter().zip(&written.outputs).enumerate() {
        if !matches!(written.inference(as_written).defuzzifier, MeanOfMaxima | SmallestOfMaxima | LargestOfMaxima) {
            continue;
        }
        let place = Place::Variable(Side::Output.at(index));
        let Some(Change { at, values, .. }) = changes.iter().find(|change| change.output == output.name) else {
            losses.remark(place, CAUSE);
            continue;
        };
        let inputs = name::values(original.names(Side::Input).zip(at.iter().copied()));
        let [ours, theirs] = values.map(number::short);
        losses.warn(place, format!("{CAUSE}; at worst it gives {theirs} for our {ours} at {inputs}"));
    }
}

/// The system as jFuzzyLogic runs it.
pub fn reading(mut system: System) -> Reading {
    for id in sets_of_no_width(&system) {
        system.outputs[id.variable.index].sets[id.index].function = Shape::new(Kind::Constant, &[0.0]).into();
    }
    let mut reading = Reading::new(system, method);
    reading.adds_up_steps = true;
    reading
}

fn method(defuzzifier: Defuzzifier, output: &Variable) -> Option<Defuzzify> {
    match defuzzifier {
        Defuzzifier::SmallestOfMaxima => Some(|samples| maxima(samples, 0.0).next()),
        Defuzzifier::LargestOfMaxima => Some(|samples| maxima(samples, 0.0).last()),
        Defuzzifier::MeanOfMaxima => Some(|samples| mean(maxima(samples, 0.0))),
        Defuzzifier::Bisector => Some(bisector),
        // Only a vertical side shows the rounding in a sample's position.
        Defuzzifier::Centroid if output.sets.iter().any(|set| has_vertical_side(&set.function)) => {
            Some(|samples| centroid(samples))
        }
        _ => None,
    }
}

/// The bisector in jFuzzyLogic, in which the two end samples take no part.
fn bisector(samples: &[[f64; 2]]) -> Option<f64> {
    let [left, right] = halves(&samples[1..samples.len() - 1], 0.0);
    (left.area + right.area > 0.0).then(|| samples[left.count + usize::from(left.area <= right.area)][0])
}

/// The corners of a triangle or a trapezoid, from left to right.
fn corners(function: &Function) -> Option<&[f64]> {
    Some(function.curve().filter(|curve| matches!(curve.kind, Kind::Triangle | Kind::Trapezoid))?.values())
}

fn has_vertical_side(function: &Function) -> bool {
    corners(function).is_some_and(|it| it[0] == it[1] || it[it.len() - 2] == it[it.len() - 1])
}

/// The triangles and trapezoids of no width, in the outputs that are defuzzified from a curve.
fn sets_of_no_width(system: &System) -> Vec<SetId> {
    let curves = system.sets().filter(|(id, ..)| id.variable.side == Side::Output && system.uses_curves(id.variable));
    let points = curves.filter(|(.., set)| corners(&set.function).is_some_and(|it| it.first() == it.last()));
    points.map(|(id, ..)| id).collect()
}
