//! Two setups on the same seeds, with each difference and its uncertainty.

use fuzzyforge::internal::numerics::statistics::Comparison;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::{Measure, RunSummary, Setup, Until};

#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// How many seeds each side was run on.
    pub seeds: usize,
    /// Each measure with its comparison. A measure that no seed has on both sides has no row.
    pub rows: Vec<(Measure, Comparison)>,
    /// For each row, on how many seeds both sides have the measure. Its figures are for those alone.
    pub paired_seeds: Vec<usize>,
}

impl Scorecard {
    /// Runs both setups on `seeds` seeds from `first_seed` on and compares them, unless `progress` is cancelled.
    pub fn compute(
        baseline: &Setup,
        edited: &Setup,
        first_seed: u64,
        seeds: usize,
        progress: &Progress,
    ) -> Option<Self> {
        progress.expect(if baseline == edited { seeds } else { 2 * seeds });
        let before = baseline.run_seeds(first_seed, seeds, Until::Over, progress)?;
        let after = if baseline == edited {
            before.clone()
        } else {
            edited.run_seeds(first_seed, seeds, Until::Over, progress)?
        };
        let rows = RunSummary::columns(edited.spec(), &[before, after].concat()).into_iter().filter_map(
            |(measure, values)| {
                let (before, after) = values.split_at(seeds);
                let pairs: Vec<(f64, f64)> =
                    before.iter().zip(after).filter_map(|(before, after)| before.zip(*after)).collect();
                Some(((measure, Comparison::of(&pairs)?), pairs.len()))
            },
        );
        let (rows, paired_seeds) = rows.unzip();
        Some(Self { seeds, rows, paired_seeds })
    }
}
