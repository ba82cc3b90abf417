//! Choosing a setting to stand in for one that a format lacks.

use std::collections::BTreeMap;

use crate::runtime::model::{Choice, Defuzzifier, Grid, Sampling};
use crate::tools::export::profile::Samples;

/// The samples that stand in for the continuous curve.
const DENSE: usize = 1001;

/// The commonest choice. Ties go to the one that sorts first.
pub fn commonest<C: Ord>(choices: impl Iterator<Item = C>) -> Option<C> {
    let mut counts = BTreeMap::new();
    choices.for_each(|choice| *counts.entry(choice).or_insert(0usize) += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(choice, _)| choice)
}

/// The allowed operator whose results are closest to those of `wanted`.
pub fn nearest<C: Choice>(wanted: C, allowed: &[C], apply: impl Fn(C, f64, f64) -> f64) -> C {
    const DEGREES: [f64; 5] = [0.1, 0.3, 0.55, 0.75, 0.95];
    if allowed.contains(&wanted) {
        return wanted;
    }
    let distance = |other: C| -> f64 {
        let pairs = DEGREES.iter().flat_map(|&a| DEGREES.map(|b| (a, b)));
        pairs.map(|(a, b)| (apply(wanted, a, b) - apply(other, a, b)).abs()).sum()
    };
    allowed.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(wanted)
}

pub fn nearest_defuzzifier(wanted: Defuzzifier, allowed: &[Defuzzifier]) -> Defuzzifier {
    let plainer = if wanted.is_sum() { Defuzzifier::WeightedSum } else { Defuzzifier::WeightedAverage };
    [wanted, plainer].into_iter().find(|method| allowed.contains(method)).unwrap_or(Defuzzifier::WeightedAverage)
}

pub fn nearest_sampling(wanted: Sampling, samples: Samples) -> Sampling {
    match samples {
        Samples::Fixed(sampling) => sampling,
        Samples::Counted(grid, least, most) => {
            // Otherwise the spacing is kept, and n slices have n + 1 ends.
            let count = match (wanted.plain().grid, grid) {
                (Grid::Exact, _) => DENSE,
                (Grid::Midpoints | Grid::LeftEnds, Grid::Automatic) => wanted.count + 1,
                (Grid::Ends, Grid::Midpoints) => wanted.count - 1,
                _ => wanted.count,
            };
            Sampling { grid, count: count.clamp(least, most) }
        }
    }
}
