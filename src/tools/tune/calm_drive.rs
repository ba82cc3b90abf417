//! The limit on the drive's travel that the tuner keeps unasked.
//!
//! It is counted in *swings*, the distance between the least and the greatest effort, so it suits any units. The swing
//! is that of the controllers before tuning, which makes the limit one number for the design and its baseline.

use crate::runtime::model::Range;
use crate::tools::progress::Progress;
use crate::tools::sim::{Outcome, Setup, Timeline, TuningGoals, margins};

/// The drive may travel so many swings for each move of the target. A kick and a way back take about two.
const SWINGS_PER_MOVE: f64 = 4.0;
/// Where chance plays a part, the drive may also move by this share of a swing at each sample.
const JITTER: f64 = 0.005;
/// A controller with less gain margin than this rings too much to set a limit by.
const STEADY_MARGIN: f64 = 1.2;

/// The limit for one case. It has no number if no controller did its job before tuning, and each run is then held to
/// its own swing.
#[derive(Clone, Copy, Debug)]
pub struct DriveLimit(pub Option<f64>);

/// How the drive moved in one run.
pub struct DriveRun {
    pub travel: f64,
    /// The travel that the run's own swing allows.
    allowance: f64,
}

impl DriveLimit {
    /// The limit that the controllers before tuning set, unless `progress` is cancelled. The calmest of them keeps it.
    pub fn set_by(controllers: &[Setup], seeds: std::ops::Range<u64>, progress: &Progress) -> Option<Self> {
        let (mut allowances, mut travels) = (Vec::new(), Vec::new());
        for setup in controllers {
            let record = |seed| Timeline::whole(setup, seed, &progress.part());
            let runs: Vec<Timeline> = seeds.clone().map(record).collect::<Option<_>>()?;
            let drives: Option<Vec<DriveRun>> =
                runs.iter().map(|run| DriveRun::of(run).filter(|_| run.summary().has_arrived)).collect();
            if let Some(drives) = drives
                && margins::keeps_gain_margin(setup, seeds.start, STEADY_MARGIN, progress)?
            {
                let mean = |part: fn(&DriveRun) -> f64| drives.iter().map(part).sum::<f64>() / drives.len() as f64;
                allowances.push(mean(|drive| drive.allowance));
                travels.push(mean(|drive| drive.travel));
            }
        }
        // The larger swing sets the limit, which is never less than the travel of the calmer controller.
        let calmest = travels.into_iter().reduce(f64::min);
        Some(Self(allowances.into_iter().chain(calmest).reduce(f64::max).filter(|&most| most > 0.0)))
    }

    /// The travel of some runs as a share of what they are allowed, which is above 1 if they break the limit.
    pub fn share_used<'a>(self, runs: impl Iterator<Item = &'a DriveRun>) -> f64 {
        let add = |(travel, allowed), run: &DriveRun| (travel + run.travel, allowed + self.0.unwrap_or(run.allowance));
        let (travel, allowed) = runs.fold((0.0, 0.0), add);
        if travel > 0.0 { travel / allowed } else { 0.0 }
    }
}

impl DriveRun {
    /// How the drive moved in a run, if that is whole and has an effort.
    pub fn of(run: &Timeline) -> Option<Self> {
        let (tracked, setup) = (run.channels.tracked?, run.setup());
        let summary = Some(run.summary()).filter(|summary| summary.outcome == Outcome::Whole)?;
        let swing = Range::spanning(run.channel(tracked.effort?))?.span();
        let targets: Vec<f64> = run.channel(tracked.actual).take(1).chain(run.channel(tracked.target)).collect();
        let jitter = if setup.constants.world().is_random() { JITTER * run.sample_count() as f64 } else { 0.0 };
        let allowance = swing * (SWINGS_PER_MOVE * moves(&targets) + jitter);
        Some(Self { travel: summary.get(setup.spec(), TuningGoals::DRIVE_TRAVEL)?, allowance })
    }
}

/// How many moves a target makes, which is at least one. A step or a ramp is one, and so is each half of a wave.
fn moves(targets: &[f64]) -> f64 {
    let changes: Vec<f64> = targets.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let before = std::iter::once(&0.0).chain(&changes);
    let starts = changes.iter().zip(before).filter(|(now, before)| **now > 0.0 && **before == 0.0).count();
    let crossings = changes.iter().sum::<f64>() / Range::spanning(targets.iter().copied()).map_or(0.0, Range::span);
    (starts as f64).max(crossings).max(1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn steps_ramps_and_the_halves_of_a_wave_each_count_as_a_move() {
        assert_eq!(super::moves(&[0.0, 0.0, 0.0]), 1.0);
        assert_eq!(super::moves(&[20.0, 70.0, 70.0, 90.0, 90.0]), 2.0);
        assert_eq!(super::moves(&[0.0, 0.0, 1.0, 2.0, 3.0, 3.0]), 1.0);
        assert_eq!(super::moves(&[0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 2.0]), 3.0);
    }
}
