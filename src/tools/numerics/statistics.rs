//! Paired comparisons and confidence intervals, for saying how sure a figure is.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::runtime::model::{Range, math};

/// The 97.5th percentile of the normal distribution.
const NORMAL_QUANTILE: f64 = 1.95996;

/// Two things measured on the same cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The mean of the first value of each pair.
    pub before: f64,
    /// The mean of the second value of each pair.
    pub after: f64,
    /// Half the width of the 95% confidence interval of the difference, by Student's t.
    /// It is infinite for a single case.
    pub margin: f64,
}

impl Comparison {
    /// Compares paired values. `None` if there are no pairs.
    pub fn of(pairs: &[(f64, f64)]) -> Option<Self> {
        let (before, after) = (mean(pairs.iter().map(|pair| pair.0))?, mean(pairs.iter().map(|pair| pair.1))?);
        let squares: f64 = pairs.iter().map(|(a, b)| (b - a - (after - before)).powi(2)).sum();
        let count = pairs.len() as f64;
        let margin = if pairs.len() > 1 {
            t_quantile(pairs.len() - 1) * (squares / (count - 1.0) / count).sqrt()
        } else {
            f64::INFINITY
        };
        Some(Self { before, after, margin })
    }

    pub fn difference(&self) -> f64 {
        self.after - self.before
    }

    /// Whether chance alone would rarely give so large a difference.
    pub fn is_clear(&self) -> bool {
        self.difference().abs() > self.margin
    }
}

/// The mean, or `None` if there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The share of some cases, with its 95% confidence interval (Wilson, 1927).
pub fn share_interval(count: usize, cases: usize) -> (f64, Range) {
    let (share, spread) = (count as f64 / cases as f64, NORMAL_QUANTILE.powi(2) / cases as f64);
    let margin = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt();
    let end = |sign: f64| Range::UNIT.clamp((share + spread / 2.0 + sign * margin) / (1.0 + spread));
    (share, Range::new(end(-1.0), end(1.0)))
}

/// The root mean square of at least two misses, with its 95% confidence interval (after Bonett, 2006).
///
/// The interval is for the logarithm of the mean square, whose variance follows from the misses' kurtosis. A small
/// sample seldom has the rare large miss, so the kurtosis counts as at least the normal distribution's, and the upper end
/// lies further out.
pub fn rms_interval(misses: &[f64]) -> (f64, Range) {
    let (count, square) = (misses.len() as f64, mean(misses.iter().map(|miss| miss * miss)).unwrap_or_default());
    let kurtosis = mean(misses.iter().map(|miss| (miss * miss / square).powi(2))).unwrap_or_default().max(3.0);
    let variance = (kurtosis - 1.0) / count;
    let margin = t_quantile(misses.len().max(2) - 1) * variance.sqrt();
    let end = |log_factor: f64| (square * math::exp(log_factor)).sqrt();
    (square.sqrt(), Range::new(end(-margin), end(margin + 3.0 * variance)))
}

/// The 97.5th percentile of Student's t: from a table for few degrees of freedom, and from its
/// expansion about the normal's for more.
fn t_quantile(freedom: usize) -> f64 {
    let v = freedom as f64;
    [12.706, 4.303, 3.182, 2.776]
        .get(freedom - 1)
        .copied()
        .unwrap_or(NORMAL_QUANTILE + (2.37227 + (2.8225 + 2.556 / v) / v) / v)
}

/// A draw from the standard normal distribution.
///
/// It has single precision, which drops the last bits that the platform's logarithm gives a draw in the tails.
pub fn normal(random: &mut impl Rng) -> f64 {
    random.sample::<f32, _>(StandardNormal).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twenty_rows_that_are_all_right_promise_only_five_in_six() {
        let (share, interval) = share_interval(20, 20);
        assert!(share == 1.0 && (interval.min - 0.8389).abs() < 1e-4 && interval.max > 0.999_999);
    }

    #[test]
    fn the_margin_is_that_of_the_paired_differences() {
        assert!((t_quantile(9) - 2.262).abs() < 1e-3 && (t_quantile(29) - 2.045).abs() < 1e-3);
        // The differences 1, 2 and 3 have a standard error of 1 / √3.
        let comparison = Comparison::of(&[(0.0, 1.0), (100.0, 102.0), (50.0, 53.0)]).unwrap();
        assert_eq!(comparison.difference(), 2.0);
        assert!((comparison.margin - 4.303 / 3f64.sqrt()).abs() < 1e-9 && !comparison.is_clear());
    }
}
