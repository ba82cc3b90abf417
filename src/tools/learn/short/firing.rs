//! A model of short rules run on a whole sample at once.

use super::model::{Conclusion, Model, Rule, Test};
use super::sample::{Sample, Targets};
use crate::runtime::model::math;
use crate::tools::learn::draft::Line;
use crate::tools::learn::rows::{Tally, strongest};

/// In training for classes, a rule of this strength is imagined to fire everywhere. A row for which no real rule fires
/// then counts as unexplained, and is not settled by the far tails of the sets.
const TRAINING_STRENGTH: f64 = 0.008;
/// A class's share counts as at least this, so that a wrongly labelled row cannot drag the sets far.
pub const LEAST_SHARE: f64 = 0.01;
/// This is added to the mean deviance of classes, so that those that can be parted perfectly have no boundless gain.
const LEAST_DEVIANCE: f64 = 0.2;
/// The mean square miss below which rows count as exact.
const LEAST_VARIANCE: f64 = 1e-8;

/// The degrees of a model's sets in each row.
pub struct Firing<'a> {
    pub sample: &'a Sample,
    /// For each cut, the rows' degrees below it and above it.
    pub sides: Vec<[Vec<f64>; 2]>,
}

/// A rule that is imagined to fire everywhere.
#[derive(Clone, Copy, PartialEq)]
pub enum Background {
    /// There is none, as in the written system.
    Absent,
    /// It has this strength, and gives the mean or each class's share of the rows.
    Usual(f64),
    /// It has this strength, and favours no class.
    Blank(f64),
}

impl Background {
    /// The background that an output is trained against. Rules for a number have a real rule in its place.
    pub fn in_training(targets: &Targets) -> Self {
        if let Targets::Classes { .. } = targets { Self::Blank(TRAINING_STRENGTH) } else { Self::Absent }
    }

    fn strength(self) -> f64 {
        if let Self::Usual(strength) | Self::Blank(strength) = self { strength } else { 0.0 }
    }
}

/// What one rule base makes of each row.
pub struct Blend {
    /// For each rule, its share of each row's strength.
    pub shares: Vec<Vec<f64>>,
    /// Each row's strength, over all rules and the background.
    pub totals: Vec<f64>,
    /// For each rule, what it concludes for each row. For a class, that is 1 where it is the row's own and else 0.
    pub values: Vec<Vec<f64>>,
    /// Each row's result. For classes, that is the share of the row's own.
    pub results: Vec<f64>,
}

impl<'a> Firing<'a> {
    pub fn new(model: &Model, sample: &'a Sample) -> Self {
        let sides = model.cuts.iter().map(|cut| cut.degrees(&sample.inputs[cut.input].values));
        Self { sample, sides: sides.collect() }
    }

    /// How far all of the tests hold in each row.
    pub fn strengths(&self, tests: &[Test]) -> Vec<f64> {
        let mut strengths = vec![1.0; self.sample.len];
        for &test in tests {
            match test {
                Test::Side { cut, is_above } => {
                    let degrees = &self.sides[cut][usize::from(is_above)];
                    strengths.iter_mut().zip(degrees).for_each(|(strength, degree)| *strength *= degree);
                }
                Test::Choice { input, value, is_negated } => {
                    let holds = self.sample.inputs[input].values.iter().map(|&x| (x == value as f64) != is_negated);
                    strengths.iter_mut().zip(holds).for_each(|(strength, holds)| *strength *= f64::from(holds));
                }
            }
        }
        strengths
    }

    /// Each rule's share of each row, and each row's whole strength.
    pub fn shares(&self, rules: &[Rule], background: f64) -> (Vec<Vec<f64>>, Vec<f64>) {
        let mut shares: Vec<Vec<f64>> = rules.iter().map(|rule| self.strengths(&rule.tests)).collect();
        let mut totals = vec![background.max(f64::MIN_POSITIVE); self.sample.len];
        for (own, rule) in shares.iter_mut().zip(rules) {
            own.iter_mut().for_each(|strength| *strength *= rule.weight);
            totals.iter_mut().zip(&*own).for_each(|(total, strength)| *total += strength);
        }
        for own in &mut shares {
            // Products of tiny shares are subnormal, which processors are very slow at.
            own.iter_mut()
                .zip(&totals)
                .for_each(|(it, total)| *it = if *it < 1e-30 * total { 0.0 } else { *it / total });
        }
        (shares, totals)
    }

    /// What an output's rules make of each row, beside a background.
    pub fn blend(&self, model: &Model, output: usize, background: Background) -> Blend {
        let (base, targets) = (&model.bases[output], &self.sample.targets[output]);
        let (shares, totals) = self.shares(&base.rules, background.strength());
        let values = |rule: &Rule| match (&rule.conclusion, targets) {
            (Conclusion::Line(line), _) => self.along(line),
            (&Conclusion::Level(level), _) => vec![base.levels[level].value; self.sample.len],
            (Conclusion::Class(class), Targets::Classes { rows, .. }) => {
                rows.iter().map(|own| f64::from(own == class)).collect()
            }
            (Conclusion::Class(_), Targets::Numbers(_)) => vec![0.0; self.sample.len],
        };
        let values: Vec<Vec<f64>> = base.rules.iter().map(values).collect();
        let mut results = match targets {
            Targets::Numbers(_) => vec![0.0; self.sample.len],
            Targets::Classes { rows, shares } => {
                let blank = 1.0 / shares.len() as f64;
                let share = |class: usize| if let Background::Usual(_) = background { shares[class] } else { blank };
                rows.iter().zip(&totals).map(|(&class, total)| share(class) * background.strength() / total).collect()
            }
        };
        for (shares, values) in shares.iter().zip(&values) {
            results.iter_mut().zip(shares.iter().zip(values)).for_each(|(sum, (share, value))| *sum += share * value);
        }
        Blend { shares, totals, values, results }
    }

    /// The blend that training sees.
    pub fn training_blend(&self, model: &Model, output: usize) -> Blend {
        self.blend(model, output, Background::in_training(&self.sample.targets[output]))
    }

    /// A line's value in each row.
    pub fn along(&self, line: &Line) -> Vec<f64> {
        let mut values = vec![line.middle; self.sample.len];
        for &(input, slope) in &line.slopes {
            values.iter_mut().zip(&self.sample.inputs[input].values).for_each(|(sum, x)| *sum += slope * (x - 0.5));
        }
        values
    }

    /// How an output's rules do as they would be written.
    pub fn tally(&self, model: &Model, output: usize) -> Tally {
        let (blend, rows) = (self.blend(model, output, Background::Absent), self.sample.len);
        match &self.sample.targets[output] {
            Targets::Numbers(targets) => Tally { rows, squares: squared_misses(&blend.results, targets), right: 0 },
            Targets::Classes { rows: classes, shares } => {
                let is_right = |&row: &usize| {
                    let mut scores = vec![0.0; shares.len()];
                    for (rule, shares) in model.bases[output].rules.iter().zip(&blend.shares) {
                        if let Conclusion::Class(class) = rule.conclusion {
                            scores[class] += shares[row];
                        }
                    }
                    strongest(&scores) == Some(classes[row])
                };
                let squares = blend.results.iter().map(|share| (1.0 - share).powi(2)).sum();
                Tally { rows, squares, right: (0..rows).filter(is_right).count() }
            }
        }
    }
}

pub fn squared_misses(results: &[f64], targets: &[f64]) -> f64 {
    results.iter().zip(targets).map(|(result, target)| (result - target).powi(2)).sum()
}

/// The mean square miss, or for classes the mean deviance. The rows times its logarithm are the deviance in units of
/// the noise, by which models are compared.
pub fn variance(results: &[f64], targets: &Targets) -> f64 {
    match targets {
        Targets::Numbers(targets) => squared_misses(results, targets) / results.len() as f64 + LEAST_VARIANCE,
        Targets::Classes { .. } => {
            // One logarithm serves a product of several shares.
            let product = |shares: &[f64]| shares.iter().map(|it| (it + LEAST_SHARE) / (1.0 + LEAST_SHARE)).product();
            LEAST_DEVIANCE - 2.0 * results.chunks(32).map(product).map(math::ln).sum::<f64>() / results.len() as f64
        }
    }
}
