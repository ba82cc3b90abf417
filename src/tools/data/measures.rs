//! How far results are from what a table expects.

use super::Data;
use crate::runtime::model::{Range, Variable, name, number};
use crate::runtime::project::Chain;
use crate::tools::numerics::statistics::mean;

/// How far an output is from what is expected, over the rows that have both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorMeasures {
    /// The root of the mean square miss.
    pub rms: f64,
    /// The mean size of a miss.
    pub mean_absolute: f64,
    /// The share of the expected values' variance that the results account for, unless they do not vary.
    pub r_squared: Option<f64>,
    /// The size of the largest miss.
    pub worst: f64,
    /// How many rows were measured.
    pub rows: usize,
    /// Rows with an expected value for which the output is undefined.
    pub undefined: usize,
}

/// A decision's winners against a column of classes. Contenders go by their index in the decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    /// The contender that each row expects. One past the last stands for a class that is no contender.
    pub expected: Vec<Option<usize>>,
    /// For each expected class, how often each contender won. One past the last counts rows with no winner.
    pub counts: Vec<Vec<usize>>,
}

impl Confusion {
    /// How many rows expect a winner.
    pub fn rows(&self) -> usize {
        self.counts.iter().flatten().sum()
    }

    /// How many rows get the winner that they expect.
    pub fn right(&self) -> usize {
        (0..self.counts.len() - 1).map(|class| self.counts[class][class]).sum()
    }

    pub fn accuracy(&self) -> f64 {
        self.right() as f64 / self.rows() as f64
    }
}

impl Data {
    /// An output's result less what is expected of it, for each row. It is NaN where either is missing.
    pub fn misses<'a>(&'a self, results: &'a [f64], output: usize) -> impl Iterator<Item = f64> + Clone + 'a {
        let computed = results.iter().skip(output).step_by(self.expected.len());
        computed.zip(self.expected[output].iter().flatten()).map(|(computed, expected)| computed - expected)
    }

    /// An output's error, if some row has both a result and an expected value.
    pub fn error(&self, results: &[f64], output: usize) -> Option<ErrorMeasures> {
        let column = self.expected[output].as_ref()?;
        let measured = self.misses(results, output).zip(column).filter(|(miss, _)| miss.is_finite());
        let (misses, expected) = (measured.clone().map(|(miss, _)| miss), measured.map(|(_, value)| *value));
        let (mean_square, middle) = (mean(misses.clone().map(|miss| miss * miss))?, mean(expected.clone())?);
        let (variance, rows) = (mean(expected.map(|value| (value - middle).powi(2)))?, misses.clone().count());
        Some(ErrorMeasures {
            rms: mean_square.sqrt(),
            mean_absolute: mean(misses.clone().map(f64::abs))?,
            r_squared: (variance > 0.0).then(|| 1.0 - mean_square / variance),
            worst: misses.fold(0.0, |worst, miss| miss.abs().max(worst)),
            rows,
            undefined: column.iter().filter(|value| !value.is_nan()).count() - rows,
        })
    }

    /// The range against which an output's misses are large or small: its own or, if it has none, that of what is expected.
    pub fn scale(&self, output: usize, variable: &Variable) -> Range {
        let expected = || Range::spanning(self.expected[output].iter().flatten().copied()).unwrap_or(Range::UNIT);
        if variable.range == Range::UNBOUNDED { expected().or_drawable() } else { variable.range }
    }

    /// Compares one decision's `winners` with the expected classes, if some row expects one.
    pub fn confusion(&self, chain: &Chain, decision: usize, winners: &[Option<usize>]) -> Option<Confusion> {
        let (labels, decision) = (self.classes.get(decision)?.as_ref()?, &chain.decisions()[decision]);
        let other = decision.contenders.len();
        let contender = |class: &String| {
            let by_label = decision.contenders.iter().find(|it| name::same(&it.label, class));
            // A code is the same class however it is written, as 2 or 2.0.
            let value = |text: &str| number::parse_in(text, number::Mark::Unknown).ok();
            let by_value =
                || decision.contenders.iter().find(|it| value(class).is_some() && value(&it.label) == value(class));
            let by_truth = || decision.contenders.iter().find(|it| super::cell::are_same_truth(&it.label, class));
            let found = by_label.or_else(|| decision.find(class)).or_else(by_value).or_else(by_truth);
            decision.contenders.iter().position(|it| Some(it) == found).unwrap_or(other)
        };
        let contenders: Vec<usize> = labels.classes.iter().map(contender).collect();
        let expected: Vec<Option<usize>> = labels.rows.iter().map(|class| Some(contenders[(*class)?])).collect();
        let mut counts = vec![vec![0; other + 1]; other + 1];
        for (expected, winner) in expected.iter().zip(winners) {
            expected.iter().for_each(|&class| counts[class][winner.unwrap_or(other)] += 1);
        }
        Some(Confusion { expected, counts }).filter(|confusion| confusion.rows() > 0)
    }
}
