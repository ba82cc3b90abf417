//! A system while it is learned: on scaled inputs, with conditions joined by product.
//!
//! Training needs derivatives, which the engine does not give. A test holds the two to each other.

use super::firing::{Block, Firing};
use crate::runtime::model::{Range, math};
use crate::tools::learn::rows::{Rows, Tally};
use crate::tools::numerics::least_squares::Unknown;

/// The widths that a set may have. Narrower sets would follow single rows, and leave places where every strength rounds
/// to zero.
pub const WIDTHS: Range = Range::new(0.04, 2.0);
/// A centre may lie outside its input's range by so many times its set's least width. A set that must
/// stay wide can then still follow a steep, smooth tail.
const REACH: f64 = 2.5;
const SLOPES: Range = Range::new(0.7, 5.0);

/// The shape of all of a model's sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Gaussian,
    Bell,
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Set {
    pub input: usize,
    pub centre: f64,
    /// A Gaussian's sigma, a bell's width, or half a triangle's base.
    pub width: f64,
    /// The least width that training may give the set.
    pub min_width: f64,
    /// A bell's slope. Other families ignore it.
    pub slope: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Indices of sets, at most one for each input, in the order of the inputs.
    pub conditions: Vec<usize>,
    /// Each category that the rule tests, with the value that it must have.
    pub choices: Vec<(usize, usize)>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    /// A line in the form that [`Block::along`] takes. It is empty until the lines are solved for.
    Line(Vec<f64>),
    /// One of a Mamdani output's sets, and the target at its peak.
    Peak {
        index: usize,
        value: f64,
    },
    Class(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub family: Family,
    pub sets: Vec<Set>,
    pub rules: Vec<Rule>,
}

impl Family {
    /// How many of a set's numbers training moves.
    pub fn unknowns(self) -> usize {
        match self {
            Self::Gaussian => 2,
            Self::Bell => 3,
            Self::Triangle => 0,
        }
    }

    pub fn log_degree(self, set: &Set, x: f64) -> f64 {
        let z = (x - set.centre) / set.width;
        match self {
            Self::Gaussian => -0.5 * z * z,
            Self::Bell => -math::ln(1.0 + math::pow(z * z, set.slope)),
            Self::Triangle => math::ln((1.0 - z.abs()).max(0.0)),
        }
    }
}

impl Set {
    /// Where the set's centre may lie.
    fn centres(&self) -> Range {
        Range::new(-REACH * self.min_width, 1.0 + REACH * self.min_width)
    }
}

impl Model {
    pub fn has_lines(&self) -> bool {
        matches!(self.rules[0].conclusion, Conclusion::Line(_))
    }

    /// The sets' numbers that training moves: each centre, and the logarithms of the width and of a bell's slope.
    pub fn unknowns(&self) -> Vec<Unknown> {
        let logarithm = |value: f64, spread: f64, bounds: Range| Unknown {
            start: math::ln(value),
            spread,
            bounds: Range::new(math::ln(bounds.min), math::ln(bounds.max)),
        };
        // A class's sets start with the spread of its own rows, which is seldom far off.
        let width_spread = if self.has_lines() { 0.5 } else { 0.2 };
        let of_set = |set: &Set| {
            // A class's clusters stay where its rows are. Moved, they could part the classes better and say what is false.
            let is_fixed = self.family == Family::Gaussian && !self.has_lines();
            let bounds = if is_fixed { Range::new(set.centre, set.centre) } else { set.centres() };
            let centre = Unknown { start: set.centre, spread: set.min_width.max(0.15), bounds };
            [
                centre,
                logarithm(set.width, width_spread, Range::new(set.min_width, WIDTHS.max)),
                logarithm(set.slope, 0.4, SLOPES),
            ]
        };
        self.sets.iter().flat_map(|set| of_set(set).into_iter().take(self.family.unknowns())).collect()
    }

    /// The model with a value for each of [`Self::unknowns`].
    pub fn moved(&self, position: &[f64]) -> Self {
        let mut model = self.clone();
        for (set, values) in model.sets.iter_mut().zip(position.chunks(self.family.unknowns())) {
            (set.centre, set.width) = (values[0], math::exp(values[1]));
            set.slope = values.get(2).map_or(set.slope, |&slope| math::exp(slope));
        }
        model
    }

    pub fn tally(&self, rows: &Rows) -> Tally {
        self.tally_of(&Block::all(rows))
    }

    pub fn tally_of(&self, blocks: &[Block]) -> Tally {
        blocks.iter().map(|block| Firing::new(self, block).tally()).sum()
    }

    /// The sum of each rule's shares of all rows.
    pub fn support(&self, rows: &Rows) -> Vec<f64> {
        let mut support = vec![0.0; self.rules.len()];
        for block in Block::all(rows) {
            let shares = Firing::new(self, &block).shares;
            support.iter_mut().zip(shares).for_each(|(own, shares)| *own += shares.iter().sum::<f64>());
        }
        support
    }

    /// Takes in another model's rules. Sets that both have are shared.
    pub fn append(&mut self, other: Self) {
        let mut place = |set: &Set| {
            self.sets.iter().position(|own| own == set).unwrap_or_else(|| {
                self.sets.push(*set);
                self.sets.len() - 1
            })
        };
        let places: Vec<usize> = other.sets.iter().map(&mut place).collect();
        let moved = |rule: Rule| Rule { conditions: rule.conditions.iter().map(|&set| places[set]).collect(), ..rule };
        self.rules.extend(other.rules.into_iter().map(moved));
    }
}
