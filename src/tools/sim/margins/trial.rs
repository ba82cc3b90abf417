//! Whether a small disturbance of an altered loop dies away.
//!
//! The plant is pushed until the drive answers, which suits any scale of time. The drive's changes from sample to
//! sample are then compared between the quarters of the time so far. Changes hide a slow creep and show a swing. The
//! time is doubled until the comparison leaves no doubt.

use std::f64::consts::PI;

use super::settled::Settled;
use super::{Alteration, Halt, NoMargins};
use crate::runtime::model::math;

/// The push ends once the drive has moved by this share of it.
const ANSWER: f64 = 0.25;
/// A drive that moves by less than this share of the push has not answered at all.
const NO_ANSWER: f64 = 1e-6;
/// A drive that moves by so many pushes has run away.
const RUNAWAY: f64 = 40.0;
/// The time is doubled at most so often, and not beyond so many samples.
const DOUBLINGS: usize = 6;
const MOST_SAMPLES: usize = 4_000_000;
/// A swing whose logarithm falls by less than this in ten cycles or more is not dying away.
const LEAST_DECAY: f64 = 0.004;

pub struct Trial {
    /// The logarithm of the disturbance's growth in one sample, which is below 0 if it dies away.
    pub growth: f64,
    /// How many samples the drive took to answer the push.
    pub answer: usize,
}

/// The drive's course since the push began, in pushes.
#[derive(Default)]
struct Course {
    changes: Vec<f64>,
    departure: f64,
    farthest: f64,
    /// The greatest size that the changes have had over some stretch.
    peak: f64,
}

pub fn run(settled: &Settled<'_>, alteration: Alteration) -> Result<Trial, Halt> {
    let (size, added) = match alteration {
        Alteration::Gain(factor) => (factor, 0),
        Alteration::Delay(time) => (1.0, (time / settled.timing.step).ceil() as usize),
    };
    let (mut copy, mut course) = (settled.copy(), Course::default());
    copy.tapped.alter(alteration);
    copy.push(size);
    let (mut answer, mut length, mut doublings) = (None, usize::MAX, 0);
    loop {
        let departure = match copy.step() {
            Err(Halt::NoMargins(_)) => f64::INFINITY,
            other => other?,
        };
        course.add(departure);
        let samples = course.changes.len();
        if departure.abs() > RUNAWAY {
            return Ok(Trial { growth: math::ln(RUNAWAY) / samples as f64, answer: answer.unwrap_or(samples) });
        }
        if answer.is_none() && (departure.abs() >= ANSWER || samples >= settled.window) {
            copy.push(0.0);
            answer = Some(samples);
            length = (16 * (samples + added)).max(settled.timing.run / 2).max(64);
        }
        if let Some(answer) = answer.filter(|_| samples == length) {
            if course.farthest < NO_ANSWER {
                return Err(NoMargins::Open.into());
            }
            if let Some(growth) = course.growth(answer, doublings == DOUBLINGS || length > MOST_SAMPLES) {
                return Ok(Trial { growth, answer });
            }
            (length, doublings) = (2 * length, doublings + 1);
        }
    }
}

/// The root of the mean square, weighted by Hann's window so that it hardly depends on where a swing is cut.
fn size(changes: &[f64]) -> f64 {
    let count = changes.len() as f64;
    let weighted = |(index, change): (usize, &f64)| (change * math::sin(PI * (index as f64 + 0.5) / count)).powi(2);
    (2.0 * changes.iter().enumerate().map(weighted).sum::<f64>() / count).sqrt()
}

/// How often some changes turn round. A swing does so twice in a cycle.
fn turns(changes: &[f64]) -> usize {
    let signs = changes.iter().filter(|&&change| change != 0.0).map(|&change| change > 0.0);
    signs.clone().zip(signs.skip(1)).filter(|(before, after)| before != after).count()
}

impl Course {
    fn add(&mut self, departure: f64) {
        self.changes.push(departure - self.departure);
        (self.departure, self.farthest) = (departure, self.farthest.max(departure.abs()));
    }

    /// The growth in one sample, if it is plain by now or `is_last`.
    fn growth(&mut self, answer: usize, is_last: bool) -> Option<f64> {
        let (samples, quarter) = (self.changes.len(), self.changes.len() / 4);
        let sizes = [0, 1, 2, 3].map(|index| size(&self.changes[index * quarter..][..quarter]));
        self.peak = sizes.into_iter().fold(self.peak.max(size(&self.changes[..4 * answer])), f64::max);
        // Each quarter's size as a share of the peak. Below the floor there is only rounding.
        let [first, second, third, left] = sizes.map(|size| (size / self.peak).max(1e-12));
        let (early, late) = (math::ln(third / second), math::ln(left / third));

        // A slow drift away has small changes too, so the drive must also have come back.
        let is_back = self.departure.abs() < 0.1 * self.farthest;
        let has_faded = (left < 1e-3 && late < 0.7) || (left < 1e-2 && early.max(late) <= 0.0);
        if left < 1e-6 || (has_faded && is_back) {
            return Some(math::ln(left) / samples as f64);
        }
        let turns = turns(&self.changes[2 * quarter..]);
        // A quarter must hold several cycles, or none, for its size to say much.
        let least_change = if (1..12).contains(&turns) { 1.0 } else { 0.02 };
        let is_steady = late.abs() > least_change && (late - early).abs() < 0.25 * late.abs();
        // A swing that has grown to a limit may ebb for a while, and noise in the last digits may swell.
        let is_credible = if late < 0.0 { left < first } else { turns == 0 || left > 1e-3 };
        if is_steady && is_credible {
            return Some(late / quarter as f64);
        }
        let is_level = turns >= 40 && early.abs().max(late.abs()) <= 0.02;
        (is_level || is_last).then(|| match left < 0.02 && late < 0.02 {
            true => math::ln(left) / samples as f64,
            false if left < first => (early.midpoint(late) + LEAST_DECAY) / quarter as f64,
            false => (early.midpoint(late).max(0.0) + LEAST_DECAY) / quarter as f64,
        })
    }
}
