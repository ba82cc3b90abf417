//! Rows laid out by column, which is how short rules are searched for and evaluated.

use crate::runtime::model::{InputKind, math};
use crate::tools::learn::examples::Examples;
use crate::tools::learn::rows::Rows;

/// Some rows of the examples, with all inputs and some outputs.
pub struct Sample {
    pub len: usize,
    /// The share of the rows that are real, and not drawn around those.
    pub real_share: f64,
    pub inputs: Vec<Axis>,
    pub targets: Vec<Targets>,
}

/// One input's column.
pub struct Axis {
    pub kind: InputKind,
    /// How many values a category or a yes/no input has, and 0 for a number.
    pub choices: usize,
    /// Each row's number from 0 to 1, or the index of its choice.
    pub values: Vec<f64>,
    /// The values in rising order.
    pub sorted: Vec<f64>,
}

/// One output's column.
pub enum Targets {
    /// Each row's distance from the mean, in standard deviations.
    Numbers(Vec<f64>),
    /// Each row's class, and each class's share of the rows.
    Classes { rows: Vec<usize>, shares: Vec<f64> },
}

impl Sample {
    pub fn new(examples: &Examples, rows: &Rows, outputs: &[usize]) -> Self {
        let axis = |input: usize| {
            let values: Vec<f64> = rows.iter().map(|(row, _)| row[input]).collect();
            let mut sorted = values.clone();
            sorted.sort_unstable_by(f64::total_cmp);
            let variable = &examples.inputs[input].variable;
            Axis { kind: variable.kind, choices: variable.sets.len(), values, sorted }
        };
        let targets = |&output: &usize| match examples.outputs[output].class_count() {
            None => Targets::Numbers(rows.targets(output).iter().map(|target| target.value()).collect()),
            Some(count) => {
                let classes: Vec<usize> = rows.targets(output).iter().filter_map(|target| target.class()).collect();
                let mut shares = vec![0.0; count];
                classes.iter().for_each(|&class| shares[class] += 1.0 / rows.len() as f64);
                Targets::Classes { rows: classes, shares }
            }
        };
        Self {
            len: rows.len(),
            real_share: 1.0,
            inputs: (0..rows.width()).map(axis).collect(),
            targets: outputs.iter().map(targets).collect(),
        }
    }
}

impl Axis {
    /// How much the best of a category's values gains by chance, beyond what one of two does, in deviance.
    pub fn gain_by_chance(&self) -> f64 {
        2.0 * math::ln(self.choices.max(2) as f64 / 2.0)
    }

    /// The value that has this share of the rows below it.
    pub fn quantile(&self, share: f64) -> f64 {
        self.sorted[(share.clamp(0.0, 1.0) * (self.sorted.len() - 1) as f64).round() as usize]
    }

    /// The share of the rows that lie below `value`.
    pub fn share_below(&self, value: f64) -> f64 {
        self.sorted.partition_point(|&own| own < value) as f64 / self.sorted.len() as f64
    }

    /// The two neighbouring values between which the rows are parted most nearly at this share, unless all are equal.
    pub fn gap_near(&self, share: f64) -> Option<(f64, f64)> {
        let (value, sorted) = (self.quantile(share), &self.sorted);
        let ends = [sorted.partition_point(|&own| own < value), sorted.partition_point(|&own| own <= value)];
        let miss = |end: &usize| (*end as f64 - share * sorted.len() as f64).abs();
        let inner = ends.into_iter().filter(|end| (1..sorted.len()).contains(end));
        inner.min_by(|a, b| miss(a).total_cmp(&miss(b))).map(|end| (sorted[end - 1], sorted[end]))
    }

    /// Whether the input takes just two values.
    pub fn is_switch(&self) -> bool {
        self.gap_near(0.5) == Some((self.quantile(0.0), self.quantile(1.0)))
    }

    /// Whether a formula may have the input as a term. A category's index means nothing as a number.
    pub fn suits_formulas(&self) -> bool {
        self.kind != InputKind::Category
    }
}
