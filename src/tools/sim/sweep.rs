//! How robust a design is: its runs over many seeds, or over a constant's values.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Aim, RunSummary, Setup, Timeline};
use crate::runtime::model::{Range, number};
use crate::tools::progress::Progress;

/// What differs between the runs of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The name of a constant or of a controller's parameter, and the range that it goes evenly through. With none, the seed counts up.
    pub constant: Option<(String, Range)>,
    /// How many runs there are.
    pub count: usize,
}

/// One of a sweep's runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub setup: Setup,
    pub seed: u64,
    /// The swept constant's value.
    pub value: Option<f64>,
}

/// What a sweep found.
#[derive(Debug)]
pub struct Band {
    /// Each run's figures.
    pub reports: Vec<RunSummary>,
    /// For each sample, the values that the runs' controlled value had there.
    pub envelope: Vec<Range>,
    /// The run that did worst: its description and its timeline.
    pub worst: (String, Arc<Timeline>),
}

impl Sweep {
    pub const COUNTS: std::ops::RangeInclusive<usize> = 2..=1000;

    /// The run at `index`, for a setup whose first seed is `seed`.
    pub fn case(&self, setup: &Setup, seed: u64, index: usize) -> Case {
        let mut case = Case { setup: setup.clone(), seed, value: None };
        match &self.constant {
            Some((key, range)) => {
                let value = number::tidy(range.at(index as f64 / (self.count - 1).max(1) as f64));
                case.setup.set_number(key, value);
                case.value = Some(value);
            }
            None => case.seed += index as u64,
        }
        case
    }

    /// What sets a run apart, such as "Mass = 1200".
    pub fn describe(&self, case: &Case) -> String {
        match self.constant.as_ref().zip(case.value) {
            Some(((key, _), value)) => format!("{key} = {}", number::short(value)),
            None => format!("seed {}", case.seed),
        }
    }

    /// Makes every run of the sweep on all cores, unless `progress` is cancelled.
    pub fn band(&self, setup: &Setup, seed: u64, aim: &Aim, progress: &Progress) -> Option<Band> {
        let record = |case: &Case| Timeline::whole(&case.setup, case.seed, &progress.part());
        let one = |index: usize| {
            let run = record(&self.case(setup, seed, index)).inspect(|_| progress.advance())?;
            let actual = run.channels.tracked.into_iter().flat_map(|tracked| run.channel(tracked.actual));
            Some((actual.map(|value| Range::new(value, value)).collect(), vec![run.summary().clone()]))
        };
        let joined = |(envelope, reports): (Vec<Range>, Vec<RunSummary>),
                      (other, more): (Vec<Range>, Vec<RunSummary>)| {
            let (mut longer, shorter) =
                if envelope.len() < other.len() { (other, envelope) } else { (envelope, other) };
            for (own, other) in longer.iter_mut().zip(shorter) {
                *own = Range::new(own.min.min(other.min), own.max.max(other.max));
            }
            Some((longer, [reports, more].concat()))
        };
        let (envelope, reports) = (0..self.count).into_par_iter().map(one).try_reduce(Default::default, joined)?;
        let worst = self.case(setup, seed, worst(setup, aim, &reports)?);
        Some(Band { reports, envelope, worst: (self.describe(&worst), record(&worst)?.into()) })
    }
}

/// The index of the first of the runs that do worst.
pub fn worst(setup: &Setup, aim: &Aim, reports: &[RunSummary]) -> Option<usize> {
    let cost = |index: &usize| aim.cost(setup.constants.world(), &reports[*index]);
    (0..reports.len()).rev().max_by(|a, b| cost(a).total_cmp(&cost(b)))
}
