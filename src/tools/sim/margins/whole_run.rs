//! Whether a loop's whole run still comes to rest with a greater gain.
//!
//! A fuzzy surface can be gentle at its zero and steep further out, which a small disturbance never meets.

use super::settled::watched;
use super::{Alteration, TappedLoop};
use crate::runtime::model::{Range, number};
use crate::tools::progress::Progress;
use crate::tools::sim::Setup;

/// The whole run should settle at this share of its gain margin. At the margin itself even a linear loop swings for ever.
pub const NEARLY: f64 = 0.9;
/// How often the bracket around the greatest gain is halved.
const HALVINGS: usize = 6;
/// A value has settled once it moves by less than this share of its whole swing in a quarter of a run.
const SETTLED: f64 = 0.002;
/// A run is given so many more quarters of its length to settle: while a search goes on, and before the user is told that
/// it does not. A linear loop near its margin rings for far longer than its own run.
const QUARTERS: usize = 12;
const PATIENT_QUARTERS: usize = 96;

/// The greatest factor on the plant's gain at which the whole run settles, if that is well short of its gain `margin`.
/// `None` if `progress` is cancelled.
pub fn gain_short_of(margin: f64, setup: &Setup, seed: u64, progress: &Progress) -> Option<Option<f64>> {
    let settles = |factor: f64| Some(swing_after(PATIENT_QUARTERS, setup, seed, factor, progress)?.is_none());
    let mut factors = Range::new(1.0, NEARLY * margin);
    if factors.max <= factors.min || settles(factors.max)? {
        return Some(None);
    }
    for _ in 0..HALVINGS {
        let middle = (factors.min * factors.max).sqrt();
        *(if settles(middle)? { &mut factors.min } else { &mut factors.max }) = middle;
    }
    Some(Some(number::significant(factors.min, 3)))
}

/// Runs a loop from its start with the plant's gain times `factor`. If it does not come to rest, this is the share of
/// its whole swing that it still moves by. `None` if `progress` is cancelled.
pub fn lasting_swing(setup: &Setup, seed: u64, factor: f64, progress: &Progress) -> Option<Option<f64>> {
    swing_after(QUARTERS, setup, seed, factor, progress)
}

/// The [`lasting_swing`] of a loop that is given so many more quarters of its run's length.
fn swing_after(quarters: usize, setup: &Setup, seed: u64, factor: f64, progress: &Progress) -> Option<Option<f64>> {
    let Ok(mut tapped) = setup.constants.world().tap(setup, seed) else { return Some(Some(1.0)) };
    // An alteration multiplies only the drive's departure from its present value, so a push makes up the rest.
    tapped.alter(Alteration::Gain(factor));
    for index in 0..tapped.drive_count() {
        tapped.push(index, (factor - 1.0) * tapped.drive(index));
    }
    let timing = tapped.timing();
    let quarter = (timing.run / 4).max(2 * timing.delays).max(16);
    let Some(whole) = spreads(tapped.as_mut(), timing.run, progress)? else { return Some(Some(1.0)) };
    let mut shares = Vec::new();
    while shares.len() < quarters {
        let Some(lately) = spreads(tapped.as_mut(), quarter, progress)? else { return Some(Some(1.0)) };
        let share = lately.iter().zip(&whole).map(|(lately, whole)| lately / whole).fold(0.0, f64::max);
        if share <= SETTLED {
            return Some(None);
        }
        shares.push(share);
    }
    // A short run may leave too little time to settle, so a swing that halves in the last third of the time passes too.
    let at = |end: usize| shares[end - quarters / QUARTERS..end].iter().copied().fold(0.0, f64::max);
    let [earlier, last] = [at(2 * quarters / 3), at(quarters)];
    Some((last > earlier / 2.0).then_some(last.min(1.0)))
}

/// Advances a loop by so many samples, and gives how far each drive and the controlled value moved, unless the run
/// fails. `None` if `progress` is cancelled.
fn spreads(tapped: &mut dyn TappedLoop, samples: usize, progress: &Progress) -> Option<Option<Vec<f64>>> {
    let mut ranges: Vec<Range> = watched(tapped).map(|value| Range::new(value, value)).collect();
    for _ in 0..samples {
        if progress.is_cancelled() {
            return None;
        }
        if tapped.step().is_err() {
            return Some(None);
        }
        for (range, value) in ranges.iter_mut().zip(watched(tapped)) {
            *range = Range::new(range.min.min(value), range.max.max(value));
        }
    }
    Some(Some(ranges.into_iter().map(Range::span).collect()))
}
