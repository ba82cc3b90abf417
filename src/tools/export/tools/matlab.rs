//! Where MATLAB's manual departs from the way that we read a `.fis`.

use crate::runtime::engine::inspect::MAXIMUM_TOLERANCE;
use crate::runtime::model::{Defuzzifier, Place, System, Variable};
use crate::tools::export::reading::{Defuzzify, Reading, maxima};
use crate::tools::export::report::Losses;

pub fn list_departures(system: &System, losses: &mut Losses) {
    if system.outputs.iter().any(|output| by_magnitude(system.inference(output).defuzzifier, output).is_some()) {
        let message = "by its manual, MATLAB's som and lom take the maximum nearest to 0 and farthest from it, \
                       where we take the leftmost and the rightmost";
        losses.warn(Place::System, message);
    }
}

/// The system as MATLAB runs it.
pub fn reading(system: System) -> Reading {
    Reading::new(system, by_magnitude)
}

fn by_magnitude(defuzzifier: Defuzzifier, output: &Variable) -> Option<Defuzzify> {
    match defuzzifier {
        _ if output.range.min >= 0.0 => None,
        Defuzzifier::SmallestOfMaxima => {
            Some(|samples| maxima(samples, MAXIMUM_TOLERANCE).min_by(|a, b| a.abs().total_cmp(&b.abs())))
        }
        Defuzzifier::LargestOfMaxima => {
            Some(|samples| maxima(samples, MAXIMUM_TOLERANCE).min_by(|a, b| b.abs().total_cmp(&a.abs())))
        }
        _ => None,
    }
}
