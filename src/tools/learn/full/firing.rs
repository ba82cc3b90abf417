//! A model run on a block of rows, a column at a time.

use super::model::{Conclusion, Family, Model, Rule, Set};
use crate::runtime::model::math;
use crate::tools::learn::rows::{Rows, Tally, Target, strongest};
use crate::tools::numerics::columns;

/// The most rows in a block.
const BLOCK_ROWS: usize = 512;

/// Some rows, laid out by column.
pub struct Block {
    pub inputs: Vec<Vec<f64>>,
    pub targets: Vec<Target>,
}

/// How a model's rules share out a block's rows.
pub struct Firing<'a> {
    model: &'a Model,
    block: &'a Block,
    sets: Vec<Membership>,
    /// For each rule, its share of each row's strength. A row's shares sum to 1, or are all 0 if no rule fires.
    pub shares: Vec<Vec<f64>>,
}

/// One set in each row.
struct Membership {
    /// The degrees or, for a Gaussian, their logarithms, since a product of Gaussians soon rounds to zero.
    degrees: Vec<f64>,
    /// For a bell, the logarithm of each row's odds against belonging.
    log_odds: Vec<f64>,
}

impl Block {
    pub fn all(rows: &Rows) -> Vec<Self> {
        let block = |first: usize| {
            let own = (first..rows.len().min(first + BLOCK_ROWS)).map(|row| rows.row(row));
            let column = |input: usize| own.clone().map(|(row, _)| row[input]).collect();
            Self { inputs: (0..rows.width()).map(column).collect(), targets: own.clone().map(|it| it.1).collect() }
        };
        (0..rows.len()).step_by(BLOCK_ROWS).map(block).collect()
    }

    /// Each row's value on a line, which has its value at the middle and then a slope for each leading input.
    pub fn along(&self, line: &[f64]) -> Vec<f64> {
        let mut values = vec![line[0]; self.targets.len()];
        for (slope, input) in line[1..].iter().zip(&self.inputs) {
            values.iter_mut().zip(input).for_each(|(sum, x)| *sum += slope * (x - 0.5));
        }
        values
    }

    /// How far each row's result lies below what it should be.
    pub fn misses(&self, results: &[f64]) -> Vec<f64> {
        self.targets.iter().zip(results).map(|(target, result)| target.value() - result).collect()
    }
}

impl Membership {
    fn new(family: Family, set: &Set, values: &[f64]) -> Self {
        let steepness = set.width.recip();
        let distances = values.iter().map(|x| (x - set.centre) * steepness);
        match family {
            Family::Gaussian => Self { degrees: distances.map(|z| -0.5 * z * z).collect(), log_odds: Vec::new() },
            Family::Triangle => {
                Self { degrees: distances.map(|z| (1.0 - z.abs()).max(0.0)).collect(), log_odds: Vec::new() }
            }
            Family::Bell => {
                let log_odds: Vec<f64> = distances.map(|z| math::ln((z * z).max(1e-30)) * set.slope).collect();
                let mut degrees = log_odds.clone();
                columns::exponentiate(&mut degrees);
                degrees.iter_mut().for_each(|odds| *odds = 1.0 / (1.0 + *odds));
                Self { degrees, log_odds }
            }
        }
    }
}

impl<'a> Firing<'a> {
    pub fn new(model: &'a Model, block: &'a Block) -> Self {
        let sets =
            Vec::from_iter(model.sets.iter().map(|it| Membership::new(model.family, it, &block.inputs[it.input])));
        let (rows, has_logarithms) = (block.targets.len(), model.family == Family::Gaussian);
        let (full, none) = if has_logarithms { (0.0, f64::MIN) } else { (1.0, 0.0) };
        let strengths = |rule: &Rule| {
            let mut strengths = vec![full; rows];
            for &set in &rule.conditions {
                let pairs = strengths.iter_mut().zip(&sets[set].degrees);
                pairs.for_each(|(own, degree)| *own = if has_logarithms { *own + degree } else { *own * degree });
            }
            for &(input, value) in &rule.choices {
                let pairs = strengths.iter_mut().zip(&block.inputs[input]);
                pairs.for_each(|(own, &x)| *own = if x == value as f64 { *own } else { none });
            }
            strengths
        };
        let mut shares: Vec<Vec<f64>> = model.rules.iter().map(strengths).collect();
        if has_logarithms {
            from_logarithms(&mut shares, rows);
        }
        let mut scales = vec![f64::MIN_POSITIVE; rows];
        shares.iter().for_each(|own| scales.iter_mut().zip(own).for_each(|(total, strength)| *total += strength));
        scales.iter_mut().for_each(|total| *total = total.recip());
        for own in &mut shares {
            // Products of tiny shares are subnormal, which processors are very slow at.
            own.iter_mut()
                .zip(&scales)
                .for_each(|(it, scale)| *it = if *it * scale < 1e-30 { 0.0 } else { *it * scale });
        }
        Self { model, block, sets, shares }
    }

    /// What each rule concludes for each row. For a class, that is 1 where it is the row's own and else 0.
    fn conclusions(&self) -> Vec<Vec<f64>> {
        let targets = &self.block.targets;
        let of_rule = |rule: &Rule| match rule.conclusion {
            Conclusion::Line(ref line) => self.block.along(line),
            Conclusion::Peak { value, .. } => vec![value; targets.len()],
            Conclusion::Class(class) => targets.iter().map(|&own| f64::from(own == Target::Class(class))).collect(),
        };
        self.model.rules.iter().map(of_rule).collect()
    }

    fn blend(&self, conclusions: &[Vec<f64>]) -> Vec<f64> {
        let mut results = vec![0.0; self.block.targets.len()];
        for (shares, values) in self.shares.iter().zip(conclusions) {
            results.iter_mut().zip(shares.iter().zip(values)).for_each(|(sum, (share, value))| *sum += share * value);
        }
        results
    }

    /// The weighted average of the conclusions. Where no rule fires it is 0, which is the targets' mean.
    pub fn results(&self) -> Vec<f64> {
        self.blend(&self.conclusions())
    }

    /// The derivatives of the results by each of [`Model::unknowns`], one column after another, and the results.
    pub fn derivatives(&self) -> (Vec<f64>, Vec<f64>) {
        let (conclusions, rows) = (self.conclusions(), self.block.targets.len());
        let (results, mut pulls) = (self.blend(&conclusions), vec![vec![0.0; rows]; self.sets.len()]);
        // A set's pull is the derivative of each result by the logarithm of its degree.
        for ((rule, shares), mut own) in self.model.rules.iter().zip(&self.shares).zip(conclusions) {
            own.iter_mut()
                .zip(shares.iter().zip(&results))
                .for_each(|(it, (share, result))| *it = share * (*it - result));
            for &set in &rule.conditions {
                pulls[set].iter_mut().zip(&own).for_each(|(sum, pull)| *sum += pull);
            }
        }
        let mut columns = Vec::with_capacity((self.sets.len() * self.model.family.unknowns() + 1) * rows);
        for ((set, own), mut pulls) in self.model.sets.iter().zip(&self.sets).zip(pulls) {
            let offsets = self.block.inputs[set.input].iter().map(|x| x - set.centre);
            match self.model.family {
                Family::Gaussian => {
                    let scale = math::powi(set.width, -2);
                    columns.extend(offsets.clone().zip(&pulls).map(|(offset, pull)| pull * scale * offset));
                    columns.extend(offsets.zip(&pulls).map(|(offset, pull)| pull * scale * offset * offset));
                }
                Family::Bell => {
                    pulls.iter_mut().zip(&own.degrees).for_each(|(pull, degree)| *pull *= 1.0 - degree);
                    let by_width = pulls.iter().map(|pull| 2.0 * set.slope * pull);
                    columns.extend(by_width.clone().zip(offsets).map(|(it, by)| if by == 0.0 { 0.0 } else { it / by }));
                    columns.extend(by_width);
                    columns.extend(pulls.iter().zip(&own.log_odds).map(|(pull, log_odds)| -pull * log_odds));
                }
                Family::Triangle => {}
            }
        }
        (columns, results)
    }

    /// What the numbers of the rules' lines multiply, one column after another. Each line has so many numbers.
    pub fn line_columns(&self, terms: usize) -> Vec<f64> {
        let mut columns = Vec::with_capacity((self.shares.len() * terms + 1) * self.block.targets.len());
        for shares in &self.shares {
            columns.extend(shares);
            for input in &self.block.inputs[..terms - 1] {
                columns.extend(shares.iter().zip(input).map(|(share, x)| share * (x - 0.5)));
            }
        }
        columns
    }

    pub fn tally(&self) -> Tally {
        let (misses, mut scores) = (self.block.misses(&self.results()), Vec::new());
        let mut is_right = |row: usize, own: usize| {
            scores.clear();
            for (rule, shares) in self.model.rules.iter().zip(&self.shares) {
                if let Conclusion::Class(class) = rule.conclusion {
                    scores.resize(scores.len().max(class + 1), 0.0);
                    scores[class] += shares[row];
                }
            }
            strongest(&scores) == Some(own)
        };
        let right =
            (0..).zip(&self.block.targets).filter(|(row, it)| it.class().is_some_and(|own| is_right(*row, own)));
        Tally { rows: misses.len(), squares: columns::dot(&misses, &misses), right: right.count() }
    }
}

/// Turns the logarithms of the rules' strengths into strengths, scaled so that each row's strongest is 1.
fn from_logarithms(strengths: &mut [Vec<f64>], rows: usize) {
    // This is far above the value that marks a rule for another category, which so stays at 0.
    let mut tops = vec![-1e100; rows];
    strengths.iter().for_each(|own| tops.iter_mut().zip(own).for_each(|(top, value)| *top = value.max(*top)));
    for own in strengths {
        own.iter_mut().zip(&tops).for_each(|(value, top)| *value -= top);
        columns::exponentiate(own);
    }
}
