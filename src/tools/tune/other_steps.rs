//! The limits on the overshoot of other steps than the run's own, which the tuner keeps whenever that one's is limited.
//!
//! A drive that is at its limit for most of a step hides how much the same gains overshoot when it is not. A fuzzy
//! surface can also be calm for the one step that it was tuned on, and wild for any other.

use super::Limit;
use crate::runtime::model::{math, number};
use crate::tools::progress::Progress;
use crate::tools::sim::{Setup, TuningCase, margins};

/// The steps from the settled loop, as shares of the span of its response. One below 0 leads further on.
const STEPS: [f64; 7] = [0.01, 0.1, 0.25, 0.5, 1.5, 2.0, -1.5];
/// A limit that the controllers before tuning set is a multiple of so many percent.
const GRAIN: f64 = 5.0;
/// A loop that does not settle counts as so many times over a limit.
const UNSETTLED: f64 = 100.0;

/// For each of the steps, the most that it may overshoot in percent.
#[derive(Clone, Copy, Debug)]
pub struct StepLimits([f64; STEPS.len()]);

/// How some loops break the limits.
pub struct Breach {
    pub limit: Limit,
    /// The logarithm of the worst overshoot as a share of its limit.
    pub excess: f64,
    /// The worst overshoot in a clause.
    pub how: String,
}

impl StepLimits {
    /// The limits that go with the user's limit of `asked` percent, unless `progress` is cancelled. Each of `controllers`
    /// is the loops of one controller before tuning, and the calmest of them keeps each limit. There are none if no
    /// controller settles.
    pub fn set_by(
        asked: f64,
        controllers: &[Vec<(&TuningCase, Setup)>],
        seed: u64,
        progress: &Progress,
    ) -> Option<Option<Self>> {
        let worst = |loops: &Vec<(&TuningCase, Setup)>| {
            let of_loop = |(_, setup): &(_, Setup)| margins::overshoots(setup, seed, STEPS, progress)?.ok();
            loops.iter().map(of_loop).collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| each(a, b, f64::max))
        };
        let calmest = controllers.iter().filter_map(worst).reduce(|a, b| each(a, b, f64::min));
        // A step may overshoot by the user's limit or, if that is more, by the worst that the calmest controller did on
        // it or on a small step, raised to the next multiple of the grain.
        let limits = |calmest: [f64; STEPS.len()]| {
            // A linear controller overshoots all small steps alike, so limits that differed would favour a fuzzy one.
            let of_smaller = calmest.into_iter().zip(STEPS).filter(|(_, step)| step.abs() < 1.0);
            let common = of_smaller.map(|(overshoot, _)| overshoot).fold(0.0, f64::max);
            Self(calmest.map(|own| (GRAIN * (own.max(common) / GRAIN).floor() + GRAIN).max(asked)))
        };
        (!progress.is_cancelled()).then(|| calmest.map(limits))
    }

    /// The worst way in which some loops break the limits, if they do. `None` if `progress` is cancelled.
    pub fn breach(self, loops: &[(&TuningCase, Setup)], seed: u64, progress: &Progress) -> Option<Option<Breach>> {
        let (limit, mut breaches) = (|| Limit::OtherSteps(self.0[0]), Vec::new());
        for (case, setup) in loops {
            let Ok(found) = margins::overshoots(setup, seed, STEPS, progress)? else {
                breaches.push(Breach {
                    limit: limit(),
                    excess: math::ln(UNSETTLED),
                    how: format!("the loop does not settle{case}"),
                });
                continue;
            };
            for ((found, most), step) in found.into_iter().zip(self.0).zip(STEPS).filter(|((it, most), _)| it > most) {
                let [size, shown, allowed] = [step.abs(), number::significant(found, 3), most].map(number::brief);
                let how =
                    format!("a step of {size} times the response's span overshoots by {shown}%{case}, over {allowed}%");
                breaches.push(Breach { limit: limit(), excess: math::ln(found / most), how });
            }
        }
        Some(breaches.into_iter().max_by(|a, b| a.excess.total_cmp(&b.excess)))
    }
}

fn each<const COUNT: usize>(a: [f64; COUNT], b: [f64; COUNT], join: impl Fn(f64, f64) -> f64) -> [f64; COUNT] {
    std::array::from_fn(|index| join(a[index], b[index]))
}
