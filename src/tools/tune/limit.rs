//! The limits that a candidate can break, and how a search learns which of them cost it something.

use std::collections::VecDeque;
use std::fmt;

use crate::runtime::model::number;

/// A limit has held a search back if breaking it gains at least this share on the goal.
const NOTABLE_GAIN: f64 = 0.01;
/// The most candidates that are remembered as evidence, and the most of those that are looked into at the end.
const REMEMBERED: usize = 400;
const LOOKED_INTO: usize = 24;

/// Something that a result should keep to.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// The user's limit on the measure with this key.
    Measure(String),
    /// The gain margin is at least this.
    GainMargin(f64),
    /// The whole run still settles with the plant's gain multiplied by this.
    Settling(f64),
    /// The tuner's own limit on the drive's travel, with its value if that is the same in every run.
    CalmDrive(Option<f64>),
    /// The tuner's own limits on the overshoot of other steps than the run's, with that for the smaller ones in percent.
    OtherSteps(f64),
}

/// How a candidate does on the training cases.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The rank, which puts the limits before the goal. Higher is better.
    pub fitness: f64,
    /// The goal alone, if nothing but the limits in `broken` is wrong with the candidate. Higher is better.
    pub goal: Option<f64>,
    pub broken: Vec<Limit>,
    /// How far the limits in `broken` are exceeded, as a sum of logarithms of shares.
    pub excess: f64,
}

/// The places where a search did better than its best by breaking a limit.
#[derive(Default)]
pub(super) struct Temptations(VecDeque<(Vec<f64>, Assessment)>);

impl Assessment {
    /// The assessment of a candidate for an objective that has no limits.
    pub fn plain(fitness: f64) -> Self {
        Self { fitness, goal: Some(fitness), broken: Vec::new(), excess: 0.0 }
    }

    /// What the candidate loses on the goal as a share of `best`'s, plus its excess at a `price`. It has no loss unless
    /// both have a goal, and `best` keeps the limits.
    pub(super) fn loss_beside(&self, best: &Self, price: f64) -> Option<f64> {
        let theirs = best.goal.filter(|goal| best.broken.is_empty() && goal.is_normal())?;
        Some((theirs - self.goal?) / theirs.abs() + price * self.excess)
    }

    /// Whether this candidate would be clearly better than `best` but for the limits that it breaks.
    fn would_beat(&self, best: &Self) -> bool {
        let Some(goal) = self.goal.filter(|_| !self.broken.is_empty()) else { return false };
        match best.goal {
            Some(theirs) if best.broken.is_empty() => goal > theirs + NOTABLE_GAIN * theirs.abs(),
            _ => !self.broken.iter().any(|limit| best.broken.contains(limit)),
        }
    }
}

impl Temptations {
    /// Takes in an iteration's candidates, and forgets those that the best has caught up with.
    pub fn note<'a>(&mut self, tried: impl Iterator<Item = (&'a [f64], &'a Assessment)>, best: &Assessment) {
        self.0.extend(tried.map(|(position, assessment)| (position.to_vec(), assessment.clone())));
        self.0.retain(|(_, assessment)| assessment.would_beat(best));
        self.0.drain(..self.0.len().saturating_sub(REMEMBERED));
    }

    /// The limits that each stood alone between the search and a better result or, if none did, the fewest that did so
    /// together. `assess` tries a place against every limit, which the search may not have done.
    pub fn held_back_by(&self, best: &Assessment, assess: impl Fn(&[f64]) -> Option<Assessment>) -> Vec<Limit> {
        let mut latest: Vec<_> = self.0.iter().rev().collect();
        latest.sort_by_key(|(_, assessment)| assessment.broken.len());
        let (mut alone, mut together, mut looked_into) = (Vec::new(), Vec::<Vec<Limit>>::new(), 0);
        for (position, known) in latest {
            if looked_into == LOOKED_INTO || known.broken.iter().any(|limit| alone.contains(limit)) {
                continue;
            }
            looked_into += 1;
            match assess(position).filter(|whole| whole.would_beat(best)).map(|whole| whole.broken) {
                Some(broken) if broken.len() == 1 => alone.extend(broken),
                broken => together.extend(broken),
            }
        }
        if alone.is_empty() { together.into_iter().min_by_key(Vec::len).unwrap_or_default() } else { alone }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Measure(key) => write!(f, "the limit on {key}"),
            Self::GainMargin(least) => write!(f, "the gain margin of {}", number::brief(*least)),
            Self::Settling(factor) => {
                write!(f, "having to settle at {} times the plant's gain", number::brief(*factor))
            }
            Self::OtherSteps(most) => write!(f, "the limit of {}% on other steps' overshoot", number::brief(*most)),
            Self::CalmDrive(None) => write!(f, "the limit on the drive's travel"),
            Self::CalmDrive(Some(most)) => write!(f, "the limit of {} on the drive's travel", number::brief(*most)),
        }
    }
}
