//! How far a loop is from instability, found by running it.
//!
//! The world offers its loop as a [`TappedLoop`]. That is left to settle. Each trial then takes a copy, alters the way
//! from the controller to the plant, gives the plant a small push, and watches whether the drive comes to rest again.

mod settled;
mod trial;
mod whole_run;

use std::fmt;

use dyn_clone::DynClone;
pub use whole_run::{NEARLY, lasting_swing};

use super::{Better, Measure, Setup};
use crate::runtime::model::number;
use crate::tools::progress::Progress;
use settled::Settled;

/// The largest factor on the plant's gain that is tried.
pub const GREATEST_GAIN: f64 = 1000.0;

/// A margin is bracketed to this share of itself, and then interpolated.
const BRACKET: f64 = 0.01;
/// The most times that a bracket is halved, which only a margin of nearly 0 needs.
const HALVINGS: usize = 16;

/// How much a settled loop can take. A margin is `None` if the loop was stable as far as the search went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// The largest factor on the plant's gain, up to [`GREATEST_GAIN`].
    pub gain: Option<f64>,
    /// The most added dead time, up to the time that the loop was given to settle. That is more than a run's length.
    pub delay: Option<f64>,
    /// The largest factor at which the whole run settles, if that is well short of `gain`.
    pub whole_run_gain: Option<f64>,
}

/// Why a loop has no margins. Each but [`Self::Untracked`] is a fault of the loop, and never means that it has no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoMargins {
    /// The world steers no value to a target.
    Untracked,
    /// The run cannot start, or fails within its own length.
    Fails,
    /// The world ends the run before the loop has settled.
    Stops,
    /// The loop keeps swinging or drifting.
    Unsettled,
    /// The loop runs away, by itself or after a small disturbance.
    Unstable,
    /// The drive does not answer a small disturbance in both directions.
    Open,
}

/// A loop that runs without end and without noise, and whose target and loads keep the values that they had at the end
/// of a run. Each *drive* is a value that passes from the controller to the plant.
pub trait TappedLoop: DynClone + Send + Sync {
    fn timing(&self) -> Timing;

    /// Advances by one sample.
    ///
    /// # Errors
    /// Fails if the run cannot go on.
    fn step(&mut self) -> Result<(), NoMargins>;

    /// The controlled value.
    fn actual(&self) -> f64;

    fn drive_count(&self) -> usize;

    /// A drive as the controller gives it, before any alteration.
    fn drive(&self, index: usize) -> f64;

    /// Alters how each drive's departure from its present value reaches the plant. This is done at most once.
    fn alter(&mut self, alteration: Alteration);

    /// From the next sample on, adds so much to a drive where it enters the plant.
    fn push(&mut self, index: usize, amount: f64);

    /// From the next sample on, adds so much to the target.
    fn shift_target(&mut self, amount: f64);
}

dyn_clone::clone_trait_object!(TappedLoop);

/// The times of a [`TappedLoop`].
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The time between two samples.
    pub step: f64,
    /// How many steps an ordinary run has.
    pub run: usize,
    /// How many steps all of the loop's own delays come to.
    pub delays: usize,
}

/// A change to the way from the controller to the plant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alteration {
    /// The drive's action is multiplied by this factor.
    Gain(f64),
    /// The drive arrives later by this time, which is above 0.
    Delay(f64),
}

/// Why a search ended with no answer.
enum Halt {
    Cancelled,
    NoMargins(NoMargins),
}

/// What a search for margins comes to.
pub type Finding = Result<Margins, NoMargins>;

/// The gain margin and the delay margin as measures, for tables.
pub fn measures() -> [Measure; 2] {
    let gain = format!(
        "The largest factor on the plant's gain at which a small disturbance still dies away, tried up to {GREATEST_GAIN}"
    );
    let delay =
        "The most added dead time at which a small disturbance still dies away, tried up to more than the run's length";
    [
        Measure::of_any_size("gain_margin", "Gain margin", &gain, Better::Higher),
        Measure::of_any_size("delay_margin", "Delay margin", delay, Better::Higher).with_unit("s"),
    ]
}

/// The values of [`measures`]. A margin that has no limit is infinite, and a loop that has no margins gets 0.
pub fn sizes(finding: Finding) -> [f64; 2] {
    finding.map_or([0.0; 2], |it| [it.gain, it.delay].map(|margin| margin.unwrap_or(f64::INFINITY)))
}

/// One of [`sizes`] as it is shown in a table.
pub fn describe(size: f64) -> String {
    if size.is_finite() { number::brief(size) } else { "no limit".into() }
}

/// The values of [`measures`] as they are shown in a table.
pub fn cells(finding: Finding) -> [String; 2] {
    sizes(finding).map(|size| finding.map_or_else(|why| why.caption().into(), |_| describe(size)))
}

/// The margins of a setup's loop, unless `progress` is cancelled.
pub fn of(setup: &Setup, seed: u64, progress: &Progress) -> Option<Finding> {
    with_settled(setup, seed, progress, |settled| {
        let (nominal, step) = (trial::run(settled, Alteration::Gain(1.0))?, settled.timing.step);
        if nominal.growth >= 0.0 {
            return Err(NoMargins::Unstable.into());
        }
        settled.check_closed(nominal.answer)?;
        let limit = |alteration: fn(f64) -> Alteration, none: f64, first: f64, last: f64| {
            edge(|amount| Ok(trial::run(settled, alteration(amount))?.growth), (none, nominal.growth), first, last)
        };
        let gain = limit(Alteration::Gain, 1.0, 2.0, GREATEST_GAIN)?;
        let delay = limit(Alteration::Delay, 0.0, step * nominal.answer as f64 / 8.0, step * settled.elapsed as f64)?;
        let whole_run_gain = gain.map_or(Some(None), |gain| whole_run::gain_short_of(gain, setup, seed, progress));
        Ok(Margins { gain, delay, whole_run_gain: whole_run_gain.ok_or(Halt::Cancelled)? })
    })
}

/// How fast a small disturbance grows with the plant's gain times `factor`, unless `progress` is cancelled.
///
/// It is the logarithm of the growth in the length of one run, so it is below 0 where the gain margin is above
/// `factor`. Its size is rough away from 0. This costs a few runs, where [`of`] costs dozens.
pub fn growth(setup: &Setup, seed: u64, factor: f64, progress: &Progress) -> Option<Result<f64, NoMargins>> {
    with_settled(setup, seed, progress, |settled| {
        Ok(trial::run(settled, Alteration::Gain(factor))?.growth * settled.timing.run as f64)
    })
}

/// Whether the loop settles and has a gain margin above `factor`, unless `progress` is cancelled.
pub fn keeps_gain_margin(setup: &Setup, seed: u64, factor: f64, progress: &Progress) -> Option<bool> {
    Some(growth(setup, seed, factor, progress)?.is_ok_and(|growth| growth < 0.0))
}

/// How far the settled loop overshoots each of some steps of its target, in percent, unless `progress` is cancelled. A
/// step is given as a share of the controlled value's swing in its run, and one above 0 leads back the way that came.
pub fn overshoots<const COUNT: usize>(
    setup: &Setup,
    seed: u64,
    steps: [f64; COUNT],
    progress: &Progress,
) -> Option<Result<[f64; COUNT], NoMargins>> {
    with_settled(setup, seed, progress, |settled| {
        let mut found = [0.0; COUNT];
        for (found, step) in found.iter_mut().zip(steps) {
            *found = 100.0 * settled.overshoot(step)?;
        }
        Ok(found)
    })
}

fn with_settled<T>(
    setup: &Setup,
    seed: u64,
    progress: &Progress,
    search: impl FnOnce(&Settled<'_>) -> Result<T, Halt>,
) -> Option<Result<T, NoMargins>> {
    let tapped = setup.constants.world().tap(setup, seed).map_err(Halt::from);
    match tapped.and_then(|tapped| search(&Settled::of(tapped, progress)?)) {
        Ok(found) => Some(Ok(found)),
        Err(Halt::NoMargins(why)) => Some(Err(why)),
        Err(Halt::Cancelled) => None,
    }
}

/// The amount at which `growth` first rises through 0. `stable` is an amount and its growth, which is below 0. The
/// amounts that are tried double from `first` to `last`.
fn edge(
    growth: impl Fn(f64) -> Result<f64, Halt>,
    mut stable: (f64, f64),
    first: f64,
    last: f64,
) -> Result<Option<f64>, Halt> {
    let tried = |amount: f64| growth(amount).map(|growth| (amount, growth));
    let mut unstable = tried(first.min(last))?;
    while unstable.1 < 0.0 {
        if unstable.0 >= last {
            return Ok(None);
        }
        (stable, unstable) = (unstable, tried((2.0 * unstable.0).min(last))?);
    }
    for _ in 0..HALVINGS {
        if unstable.0 - stable.0 <= BRACKET * stable.0 {
            break;
        }
        let middle = tried(stable.0.midpoint(unstable.0))?;
        *(if middle.1 < 0.0 { &mut stable } else { &mut unstable }) = middle;
    }
    let share = stable.1 / (stable.1 - unstable.1);
    Ok(Some(number::significant(stable.0 + share * (unstable.0 - stable.0), 4)))
}

impl Margins {
    /// A clause on how the whole run falls short of the gain margin, if it does.
    pub fn caveat(self) -> Option<String> {
        let factor = number::brief(self.whole_run_gain?);
        Some(format!("the whole run settles only up to {factor} times the plant's gain"))
    }
}

impl NoMargins {
    /// The reason as it fits in a table's cell.
    pub fn caption(self) -> &'static str {
        if self == Self::Open { "loop open" } else { self.key() }
    }

    /// The reason in one word, for JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Untracked => "untracked",
            Self::Fails => "fails",
            Self::Stops => "stops",
            Self::Unsettled => "unsettled",
            Self::Unstable => "unstable",
            Self::Open => "open",
        }
    }
}

impl fmt::Display for NoMargins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Untracked => "there is no Track to say which value the loop controls",
            Self::Fails => "the run fails",
            Self::Stops => "the run stops before the loop has settled",
            Self::Unsettled => "the loop does not settle, even with no noise and a steady target",
            Self::Unstable => "the loop is unstable as it is",
            Self::Open => "the drive does not answer a small disturbance, as when it rests at a limit",
        })
    }
}

impl From<NoMargins> for Halt {
    fn from(why: NoMargins) -> Self {
        Self::NoMargins(why)
    }
}
