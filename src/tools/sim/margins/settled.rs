//! A loop that has come to rest at its operating point.

use super::{Halt, NoMargins, TappedLoop, Timing};
use crate::runtime::model::math;
use crate::tools::progress::Progress;

/// A value is at rest once it moves by less than this share of its whole swing in an eighth of the time so far.
const AT_REST: f64 = 2e-5;
/// A value that only creeps may move by more as time passes, up to this share.
const CREEPING: f64 = 1e-3;
/// A loop is given so many times a run's length to settle, within these numbers of samples.
const PATIENCE: usize = 64;
const SAMPLES: [usize; 2] = [20_000, 4_000_000];
/// A push is this share of the drive's whole swing. It is small enough to leave a fuzzy surface straight, and large
/// enough to stand out from rounding.
const PUSH: f64 = 3e-4;
/// A push is at least so many times what the drive still moves by.
const PUSH_OVER_DRIFT: f64 = 10.0;
/// The push on a drive that has been 0 throughout, so that its units are unknown.
const BLIND_PUSH: f64 = 1e-7;
/// An overshoot that has not grown by so many times the time of its peak is taken to be the greatest.
const PAST_PEAK: usize = 4;

pub struct Settled<'a> {
    pub timing: Timing,
    /// How many samples the loop has been run for.
    pub elapsed: usize,
    /// For how many samples it was seen to be at rest.
    pub window: usize,
    tapped: Box<dyn TappedLoop>,
    drives: Vec<Drive>,
    /// The controlled value's whole swing, with the sign of the way back to the middle of that.
    way_back: f64,
    progress: &'a Progress,
}

struct Drive {
    rest: f64,
    push: f64,
}

/// A copy of a settled loop, to be disturbed.
pub struct Disturbed<'a> {
    pub tapped: Box<dyn TappedLoop>,
    settled: &'a Settled<'a>,
}

/// How a value has moved over some samples.
#[derive(Clone, Copy)]
struct Movement {
    least: f64,
    most: f64,
    last: f64,
    travel: f64,
}

impl Movement {
    fn at(value: f64) -> Self {
        Self { least: value, most: value, last: value, travel: 0.0 }
    }

    fn add(&mut self, value: f64) {
        let travel = self.travel + (value - self.last).abs();
        *self = Self { least: self.least.min(value), most: self.most.max(value), last: value, travel };
    }

    fn spread(&self) -> f64 {
        self.most - self.least
    }

    /// The size that a movement is compared with. A value that started at rest has only its own size.
    fn scale(&self) -> f64 {
        self.spread().max(1e-3 * self.last.abs())
    }
}

/// Each drive, and then the controlled value.
pub(super) fn watched(tapped: &dyn TappedLoop) -> impl Iterator<Item = f64> {
    (0..tapped.drive_count()).map(|index| tapped.drive(index)).chain([tapped.actual()])
}

fn advance(tapped: &mut dyn TappedLoop, progress: &Progress) -> Result<(), Halt> {
    if progress.is_cancelled() { Err(Halt::Cancelled) } else { Ok(tapped.step()?) }
}

impl<'a> Settled<'a> {
    /// Runs a loop for the length of an ordinary run, and then until it is at rest.
    pub fn of(mut tapped: Box<dyn TappedLoop>, progress: &'a Progress) -> Result<Self, Halt> {
        let timing = tapped.timing();
        let mut whole: Vec<Movement> = watched(tapped.as_ref()).map(Movement::at).collect();
        let mut watch = |samples: usize, whole: &mut [Movement]| -> Result<Vec<Movement>, Halt> {
            let mut lately: Vec<Movement> = watched(tapped.as_ref()).map(Movement::at).collect();
            for _ in 0..samples {
                advance(tapped.as_mut(), progress)?;
                for ((whole, lately), value) in whole.iter_mut().zip(&mut lately).zip(watched(tapped.as_ref())) {
                    whole.add(value);
                    lately.add(value);
                }
            }
            Ok(lately)
        };
        watch(timing.run, &mut whole)?;
        let patience = (PATIENCE * timing.run).clamp(SAMPLES[0], SAMPLES[1]);
        // Each earlier window's end, and how far each value moved in it.
        let (mut elapsed, mut earlier) = (timing.run, Vec::<(usize, Vec<Movement>)>::new());
        loop {
            let window = (elapsed / 8).max(2 * timing.delays).max(16);
            let lately = watch(window, &mut whole).map_err(|halt| match halt {
                Halt::NoMargins(NoMargins::Fails) => NoMargins::Unstable.into(),
                other => other,
            })?;
            elapsed += window;
            let creeping = (AT_REST * math::powi(elapsed as f64 / timing.run as f64, 4)).min(CREEPING);
            let is_at_rest = |(index, (lately, whole)): (usize, (&Movement, &Movement))| {
                let has_slowed = earlier.last().is_some_and(|(_, before)| lately.spread() < before[index].spread());
                let is_creeping = has_slowed && lately.travel <= 1.5 * lately.spread();
                lately.spread() <= whole.scale() * if is_creeping { creeping } else { AT_REST }
            };
            if lately.iter().zip(&whole).enumerate().all(is_at_rest) {
                let drive = |(lately, whole): (&Movement, &Movement)| {
                    let push = (PUSH * whole.scale()).max(PUSH_OVER_DRIFT * lately.spread());
                    Drive { rest: lately.last, push: if push > 0.0 { push } else { BLIND_PUSH } }
                };
                let drives = lately.iter().zip(&whole).take(tapped.drive_count()).map(drive).collect();
                let actual = whole[whole.len() - 1];
                let way_back = actual.scale().copysign(actual.least.midpoint(actual.most) - actual.last);
                return Ok(Self { timing, elapsed, window, tapped, drives, way_back, progress });
            }
            let actual = lately[lately.len() - 1];
            let at_half_time = earlier.iter().rfind(|(end, _)| 2 * end <= elapsed).and_then(|(_, it)| it.last());
            let growth = at_half_time.map_or(0.0, |before| actual.spread() / before.spread());
            let is_moving = actual.spread() > AT_REST * whole[whole.len() - 1].scale();
            let keeps_swinging = is_moving && growth > 0.98 && actual.travel > 6.0 * actual.spread();
            if keeps_swinging || elapsed >= patience {
                return Err(if growth > 3.0 { NoMargins::Unstable } else { NoMargins::Unsettled }.into());
            }
            earlier.push((elapsed, lately));
        }
    }

    pub fn copy(&self) -> Disturbed<'_> {
        Disturbed { tapped: self.tapped.clone(), settled: self }
    }

    /// How far the loop goes past a step of its target, as a share of the step. The step is a `share` of the way back.
    /// It is followed for a run's length, or until the run ends or its peak is long past.
    pub fn overshoot(&self, share: f64) -> Result<f64, Halt> {
        let (mut tapped, step) = (self.tapped.clone(), share * self.way_back);
        let (from, mut peak, mut peak_time) = (tapped.actual(), 0.0, 0);
        tapped.shift_target(step);
        for time in 0..self.timing.run {
            match advance(tapped.as_mut(), self.progress) {
                Err(Halt::NoMargins(_)) => break,
                other => other?,
            }
            let reached = (tapped.actual() - from) / step;
            if reached > peak {
                (peak, peak_time) = (reached, time);
            } else if peak > 1.0 && time > PAST_PEAK * peak_time + self.timing.delays {
                break;
            }
        }
        Ok((peak - 1.0).max(0.0))
    }

    /// Checks that the drive answers a push in each direction. It is known to answer one within `answer` samples.
    pub fn check_closed(&self, answer: usize) -> Result<(), Halt> {
        let mut copies = [0.0, 1.0, -1.0].map(|size| {
            let mut copy = self.copy();
            copy.push(size);
            copy
        });
        let mut answers = [0.0f64; 2];
        for _ in 0..2 * answer {
            let [still, up, down] = copies.each_mut().map(Disturbed::step);
            let still = still?;
            answers = [answers[0].max((up? - still).abs()), answers[1].max((down? - still).abs())];
        }
        let [up, down] = answers;
        if up.min(down) > 0.01 * up.max(down) { Ok(()) } else { Err(NoMargins::Open.into()) }
    }
}

/// A drive's share in a push and in what is watched. The shares differ, so that two drives do not cancel.
fn weight(index: usize) -> f64 {
    1.0 / (1.0 + 0.618 * index as f64)
}

impl Disturbed<'_> {
    /// Holds a push of so many times the usual size on the plant.
    pub fn push(&mut self, size: f64) {
        for (index, drive) in self.settled.drives.iter().enumerate() {
            self.tapped.push(index, size * weight(index) * drive.push);
        }
    }

    /// Advances by one sample, and gives how far the drive is from its rest, in pushes.
    pub fn step(&mut self) -> Result<f64, Halt> {
        advance(self.tapped.as_mut(), self.settled.progress)?;
        let departure = |(index, it): (usize, &Drive)| weight(index) * (self.tapped.drive(index) - it.rest) / it.push;
        Ok(self.settled.drives.iter().enumerate().map(departure).sum())
    }
}
