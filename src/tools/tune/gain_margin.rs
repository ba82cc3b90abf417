//! Keeping a gain margin: for a small disturbance of the settled loop, and for the whole run.
//!
//! The first alone is not enough, since a fuzzy controller can be gentle at its zero and violent just off it.

use rayon::prelude::*;

use super::{Audit, Limit};
use crate::runtime::model::{math, number};
use crate::tools::progress::Progress;
use crate::tools::sim::margins::{self, Finding, GREATEST_GAIN, Margins, NEARLY, NoMargins, lasting_swing};
use crate::tools::sim::{Setup, TuningCase};

/// A search keeps this much more than the margin, so that the figure which is found for its result is not under it.
const HEADROOM: f64 = 1.01;
/// A margin that is beyond reach gives way to this share of the best that was reached.
const EASED: f64 = 0.95;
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
            (Ok(growth), _) if growth >= 0.0 => Some((margin, 2.0 * GRADE + math::ln_1p(growth))),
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
            (case, Ok(Margins { gain: Some(found), .. })) if found < self.least => {
                let [found, least] = [found, self.least].map(number::brief);
                audit.lapses.push((margin, format!("the gain margin is {found}{case}, under {least}")));
            }
            (_, Ok(found)) => {
                let size = found.gain.map_or(format!("over {GREATEST_GAIN}"), number::brief);
                let caveat = found.caveat().map(|caveat| format!(" (for small disturbances; {caveat})"));
                audit.gain_margin = Some(size + &caveat.unwrap_or_default());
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

/// The case with the least gain margin, and its margins. There must be at least one loop. `None` if `progress` is cancelled.
pub fn least_margin<'a>(
    loops: &[(&'a TuningCase, Setup)],
    seed: u64,
    progress: &Progress,
) -> Option<(&'a TuningCase, Finding)> {
    let margins = |(case, setup): &(&'a TuningCase, Setup)| Some((*case, margins::of(setup, seed, progress)?));
    let found: Vec<_> = loops.par_iter().map(margins).collect::<Option<_>>()?;
    found.into_iter().min_by(|(_, a), (_, b)| margins::sizes(*a)[0].total_cmp(&margins::sizes(*b)[0]))
}
