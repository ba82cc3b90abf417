//! Keeping a gain margin: for a small disturbance of the settled loop, and for the whole run.
//!
//! The first alone is not enough, since a fuzzy controller can be gentle at its zero and violent just off it.

use rayon::prelude::*;

use super::{Audit, Limit};
use crate::runtime::model::{Range, number};
use crate::tools::progress::Progress;
use crate::tools::sim::margins::{self, Alteration, GREATEST_GAIN, NoMargins, TappedLoop};
use crate::tools::sim::{Setup, TuningCase};

/// A search keeps this much more than the margin, so that the figure which is found for its result is not under it.
const HEADROOM: f64 = 1.01;
/// The whole run must settle at this share of the margin. At the margin itself even a linear loop swings for ever.
const NEARLY: f64 = 0.9;
/// A margin that is beyond reach gives way to this share of the best that was reached.
const EASED: f64 = 0.95;
/// A value has settled once it moves by less than this share of its whole swing in a quarter of a run.
const SETTLED: f64 = 0.002;
/// A run is given so many more quarters of its length to settle.
const QUARTERS: usize = 12;
/// Each worse way to miss the margin adds so much to the excess, which is more than any limit on a measure can.
const GRADE: f64 = 1e5;

/// The gain margin that a loop must keep.
#[derive(Clone, Copy, Debug)]
pub struct GainMargin {
    least: f64,
    /// The factor on the plant's gain at which the whole run must settle, if it must.
    settles_at: Option<f64>,
}

impl GainMargin {
    pub fn new(least: f64) -> Self {
        Self { least, settles_at: Some(number::tidy((NEARLY * least).max(1.0))) }
    }

    /// The limit that a loop breaks, with how badly, if it breaks one. `None` if `progress` is cancelled.
    pub fn breach(self, setup: &Setup, seed: u64, progress: &Progress) -> Option<Option<(Limit, f64)>> {
        let margin = Limit::GainMargin(self.least);
        Some(match (margins::growth(setup, seed, HEADROOM * self.least, progress)?, self.settles_at) {
            (Err(NoMargins::Untracked), _) => None,
            (Err(_), _) => Some((margin, 3.0 * GRADE)),
            (Ok(growth), _) if growth >= 0.0 => Some((margin, 2.0 * GRADE + growth.ln_1p())),
            (Ok(_), None) => None,
            (Ok(_), Some(factor)) => {
                lasting_swing(setup, seed, factor, progress)?.map(|swing| (Limit::Settling(factor), GRADE + swing))
            }
        })
    }

    /// What to keep in place of a margin that is beyond reach, given the greatest that was reached.
    pub fn eased(self, reached: f64) -> Option<Self> {
        let least = if reached > HEADROOM * self.least { self.least } else { number::significant(EASED * reached, 3) };
        (least > 1.0).then_some(Self { least, settles_at: None })
    }

    /// How some loops stand, by the margins that `sim --margins` finds. `None` if `progress` is cancelled.
    pub fn audit(self, loops: &[(&TuningCase, Setup)], seed: u64, progress: &Progress) -> Option<Audit> {
        let (mut audit, margin) = (Audit::default(), Limit::GainMargin(self.least));
        match least_margin(loops, seed, progress)? {
            (_, Err(NoMargins::Untracked)) => return Some(audit),
            (case, Err(why)) => audit.lapses.push((margin, format!("there is no gain margin{case}, since {why}"))),
            (case, Ok(found)) if found < self.least => {
                let [found, least] = [found, self.least].map(number::brief);
                audit.lapses.push((margin, format!("the gain margin is {found}{case}, under {least}")));
            }
            (_, Ok(found)) if found >= GREATEST_GAIN => audit.gain_margin = Some(format!("over {GREATEST_GAIN}")),
            (case, Ok(found)) => {
                // A fuzzy surface can be gentle at its zero and steep further out, which a small disturbance never meets.
                let factor = number::significant(NEARLY * found, 3);
                let (_, setup) = loops.iter().find(|(own, _)| std::ptr::eq(*own, case))?;
                let caveat = lasting_swing(setup, seed, factor, progress)?.map(|_| {
                    format!(" (for small disturbances only: the whole run does not settle at {factor} times the gain)")
                });
                audit.gain_margin = Some(number::brief(found) + &caveat.unwrap_or_default());
            }
        }
        // A loop that lacks the margin cannot be expected to settle near it.
        if let Some(factor) = self.settles_at.filter(|_| audit.lapses.is_empty()) {
            for (case, setup) in loops {
                if lasting_swing(setup, seed, factor, progress)?.is_some() {
                    let how = format!("it does not settle at {factor} times the plant's gain{case}");
                    audit.lapses.push((Limit::Settling(factor), how));
                    break;
                }
            }
        }
        Some(audit)
    }
}

/// The least gain margin of some loops, of which there is at least one, and its case. `None` if `progress` is cancelled.
pub fn least_margin<'a>(
    loops: &[(&'a TuningCase, Setup)],
    seed: u64,
    progress: &Progress,
) -> Option<(&'a TuningCase, Result<f64, NoMargins>)> {
    let margin = |(case, setup): &(&'a TuningCase, Setup)| {
        Some((*case, margins::of(setup, seed, progress)?.map(|found| found.gain.unwrap_or(GREATEST_GAIN))))
    };
    let found: Vec<_> = loops.par_iter().map(margin).collect::<Option<_>>()?;
    found.into_iter().min_by(|(_, a), (_, b)| a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)))
}

/// Runs a loop from its start with the plant's gain times `factor`. If it does not come to rest, this is the share of
/// its whole swing that it still moves by. `None` if `progress` is cancelled.
fn lasting_swing(setup: &Setup, seed: u64, factor: f64, progress: &Progress) -> Option<Option<f64>> {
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
    while shares.len() < QUARTERS {
        let Some(lately) = spreads(tapped.as_mut(), quarter, progress)? else { return Some(Some(1.0)) };
        let share = lately.iter().zip(&whole).map(|(lately, whole)| lately / whole).fold(0.0, f64::max);
        if share <= SETTLED {
            return Some(None);
        }
        shares.push(share);
    }
    // A short run may leave too little time to settle, so a swing that halves in the length of a run passes too.
    let [earlier, last] = [shares[QUARTERS - 5], shares[QUARTERS - 1]];
    Some((last > earlier / 2.0).then_some(last.min(1.0)))
}

/// Advances a loop by so many samples, and gives how far each drive and the controlled value moved, unless the run
/// fails. `None` if `progress` is cancelled.
fn spreads(tapped: &mut dyn TappedLoop, samples: usize, progress: &Progress) -> Option<Option<Vec<f64>>> {
    let watched = |tapped: &dyn TappedLoop, index| {
        if index < tapped.drive_count() { tapped.drive(index) } else { tapped.actual() }
    };
    let at_start = (0..=tapped.drive_count()).map(|index| watched(tapped, index));
    let mut ranges: Vec<Range> = at_start.map(|value| Range::new(value, value)).collect();
    for _ in 0..samples {
        if progress.is_cancelled() {
            return None;
        }
        if tapped.step().is_err() {
            return Some(None);
        }
        for (index, range) in ranges.iter_mut().enumerate() {
            let value = watched(tapped, index);
            *range = Range::new(range.min.min(value), range.max.max(value));
        }
    }
    Some(Some(ranges.into_iter().map(Range::span).collect()))
}
