//! How far results are from what a table expects.

use super::Data;

/// How far an output is from what is expected, over the rows that have both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorMeasures {
    /// The root of the mean square.
    pub rms: f64,
    /// The size of the largest miss.
    pub worst: f64,
    /// How many rows were measured.
    pub rows: usize,
    /// Rows with an expected value for which the output is undefined.
    pub undefined: usize,
}

impl Data {
    /// An output's result less what is expected of it, for each row. It is NaN where either is missing.
    pub fn misses<'a>(&'a self, results: &'a [f64], output: usize) -> impl Iterator<Item = f64> + Clone + 'a {
        let computed = results.iter().skip(output).step_by(self.expected.len());
        computed.zip(self.expected[output].iter().flatten()).map(|(computed, expected)| computed - expected)
    }

    /// `None` unless some row has both a result and an expected value.
    pub fn error(&self, results: &[f64], output: usize) -> Option<ErrorMeasures> {
        let misses = self.misses(results, output).filter(|miss| miss.is_finite());
        let rms = crate::statistics::mean(misses.clone().map(|miss| miss * miss))?.sqrt();
        let (rows, known) =
            (misses.clone().count(), self.expected[output].iter().flatten().filter(|value| !value.is_nan()).count());
        Some(ErrorMeasures {
            rms,
            worst: misses.fold(0.0, |worst, miss| miss.abs().max(worst)),
            rows,
            undefined: known - rows,
        })
    }
}
