//! Where MATLAB's manual departs from the way that we read a `.fis`.

use crate::engine::inspect::MAXIMUM_TOLERANCE;
use crate::export::measure::{Defuzzify, Reading};
use crate::export::report::Losses;
use crate::model::{Defuzzifier, Place, System};

pub fn list_departures(system: &System, losses: &mut Losses) {
    if by_magnitude(system).is_some() {
        let message = "by its manual, MATLAB's som and lom take the maximum nearest to 0 and farthest from it, \
                       where we take the leftmost and the rightmost";
        losses.warn(Place::System, message);
    }
}

/// The system as MATLAB runs it, if that differs.
pub fn reading(system: &System) -> Option<Reading> {
    by_magnitude(system).map(|defuzzify| Reading { system: system.clone(), defuzzify: Some(defuzzify) })
}

fn by_magnitude(system: &System) -> Option<Defuzzify> {
    match system.settings.defuzzifier {
        _ if system.outputs.iter().all(|output| output.range.min >= 0.0) => None,
        Defuzzifier::SmallestOfMaxima => Some(|samples| maxima(samples).min_by(|a, b| a.abs().total_cmp(&b.abs()))),
        Defuzzifier::LargestOfMaxima => Some(|samples| maxima(samples).min_by(|a, b| b.abs().total_cmp(&a.abs()))),
        _ => None,
    }
}

fn maxima(samples: &[[f64; 2]]) -> impl Iterator<Item = f64> {
    let least = samples.iter().fold(0.0, |top, [_, y]| y.max(top)) * (1.0 - MAXIMUM_TOLERANCE);
    samples.iter().filter(move |[_, y]| *y >= least && *y > 0.0).map(|[x, _]| *x)
}
