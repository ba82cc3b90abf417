//! What makes one run better than another: a measure to lower, and limits on others.

use super::{Better, Measure, Outcome, RunSummary, Spec, World};
use crate::runtime::model::{math, name, number};

/// A cost lies in one of these bands, so that any run of a worse kind costs more than any of a
/// better. They are far enough apart for that to hold of a mean over seeds too.
/// From best to worst, runs keep the limits, break one or lack a measure, never arrive, are stopped, or fail.
const WITHIN_LIMITS: f64 = 1e100;
const OUTSIDE_LIMITS: f64 = 1e110;
const IDLE: f64 = 1e120;
const STOPPED: f64 = 1e130;
const FAILED: f64 = 1e140;
/// A measure that has no value counts as so many times its limit.
const NO_VALUE: f64 = 1e3;

#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    /// The key of the measure whose size is to be least.
    pub measure: String,
    /// The keys of measures, each with the greatest size that it may have.
    pub limits: Vec<(String, f64)>,
}

impl Spec {
    /// The measures that an aim can be about.
    pub fn aimable(&self) -> impl Iterator<Item = &Measure> + Clone {
        self.measures.iter().filter(|measure| measure.better == Better::NearerZero)
    }

    /// The measure that an aim can be about, by its key as a user may type it.
    ///
    /// # Errors
    /// Fails with the keys on offer.
    pub fn aimable_measure(&self, key: &str) -> Result<&Measure, String> {
        let keys = self.aimable().map(|measure| measure.key.as_str());
        let found = self.aimable().find(|measure| name::same_key(&measure.key, &key.replace('-', "_")));
        found.ok_or_else(|| match keys.clone().next() {
            Some(_) => name::unknown("measure", key, keys),
            None => format!("this {} has no measures; give it a Track", self.key),
        })
    }
}

impl Aim {
    /// The aim of lowering the world's default measure, if it has one.
    pub fn stock(spec: &Spec) -> Option<Self> {
        Some(Self { measure: spec.tuning.measure.clone()?, limits: Vec::new() })
    }

    /// The greatest size that the measure with this key may have, if it has a limit.
    pub fn limit(&self, key: &str) -> Option<f64> {
        self.limits.iter().find(|(own, _)| own == key).map(|(_, most)| *most)
    }

    /// Whether a cost, or a mean of costs, is that of whole runs within the limits. It is then the
    /// size of the measure.
    pub fn is_met(cost: f64) -> bool {
        cost <= WITHIN_LIMITS
    }

    /// The cost of runs that also break some limit beside the aim's, by an excess of 0 or more.
    pub fn with_excess(cost: f64, excess: f64) -> f64 {
        match Self::is_met(cost) {
            _ if excess == 0.0 => cost,
            true => OUTSIDE_LIMITS * (1.0 + excess),
            false => cost + OUTSIDE_LIMITS * excess,
        }
    }

    /// Whether a cost, or a mean of costs, is that of whole runs that may break a limit but do their job.
    pub fn is_sound(cost: f64) -> bool {
        cost < IDLE / 100.0
    }

    /// The keys of the measures whose limits a run breaks.
    pub fn broken_limits(&self, spec: &Spec, report: &RunSummary) -> impl Iterator<Item = &String> {
        let size = |key: &str| report.earlier(key).or(report.get(spec, key).map(f64::abs));
        self.limits.iter().filter(move |(key, limit)| size(key).is_none_or(|size| size > *limit)).map(|(key, _)| key)
    }

    /// How badly a run does at the aim. Lower is better.
    pub fn cost(&self, world: &dyn World, report: &RunSummary) -> f64 {
        match report.outcome {
            Outcome::Failed(_) => return FAILED,
            Outcome::Stopped(share) => return STOPPED * (2.0 - share),
            Outcome::Whole => {}
        }
        let size = |key: &str| report.get(world.spec(), key).map(f64::abs);
        // Among runs that lack a value, such as those that never settle, the default measure leads the way.
        let lead = world.spec().tuning.measure.as_deref().and_then(size).unwrap_or(0.0);
        let no_value = NO_VALUE + math::ln_1p(lead.min(WITHIN_LIMITS) * WITHIN_LIMITS);
        if self.is_idle(world, report) {
            return IDLE * no_value;
        }
        match (size(&self.measure), self.excess_with(world.spec(), report, no_value)) {
            (Some(size), 0.0) => size.min(WITHIN_LIMITS),
            (Some(_), excess) => OUTSIDE_LIMITS * (1.0 + excess),
            (None, excess) => OUTSIDE_LIMITS * (1.0 + excess + no_value),
        }
    }

    /// How far a run exceeds the limits, as a sum of logarithms of shares.
    pub fn excess(&self, spec: &Spec, report: &RunSummary) -> f64 {
        self.excess_with(spec, report, NO_VALUE)
    }

    /// The excess, where a measure that has no value counts as `no_value`.
    fn excess_with(&self, spec: &Spec, report: &RunSummary, no_value: f64) -> f64 {
        let excess = |(key, limit): &(String, f64)| match report.earlier(key).or(report.get(spec, key).map(f64::abs)) {
            Some(size) => math::ln_1p((size - limit).max(0.0) / if *limit > 0.0 { *limit } else { 1.0 }).min(NO_VALUE),
            None => no_value,
        };
        self.limits.iter().map(excess).sum()
    }

    /// Whether a run never arrives, where that would flatter it. Doing nothing has no overshoot and
    /// takes no effort, so it meets no limit and is best at no such measure.
    fn is_idle(&self, world: &dyn World, report: &RunSummary) -> bool {
        let is_punished = world.counts_the_error(&self.measure);
        let would_be_flattered = !is_punished || !self.limits.is_empty();
        would_be_flattered && !report.has_arrived
    }

    /// What keeps a run from meeting the aim, in a few words.
    pub fn shortfall(&self, world: &dyn World, report: &RunSummary) -> Option<String> {
        let figure = |value: f64| number::short(number::significant(value, 4));
        let broken = |(key, limit): &(String, f64)| match (report.earlier(key), report.get(world.spec(), key)) {
            (_, None) => Some(format!("{key} has no value")),
            (_, Some(value)) if value.abs() > *limit => Some(format!("{key} is {}, over its limit", figure(value))),
            (Some(value), _) if value > *limit => {
                Some(format!("{key} is {} at an earlier step, over its limit", figure(value)))
            }
            _ => None,
        };
        match report.outcome {
            Outcome::Failed(_) => Some("the run fails".into()),
            Outcome::Stopped(_) => Some("the run stops early".into()),
            Outcome::Whole if self.is_idle(world, report) => Some("it never reaches the target".into()),
            Outcome::Whole => {
                let goal = (self.measure.clone(), f64::INFINITY);
                let mut all: Vec<String> = self.limits.iter().chain([&goal]).filter_map(broken).collect();
                all.dedup();
                (!all.is_empty()).then(|| all.join("; "))
            }
        }
    }
}
