//! The gains and formulas that a written world has around a system with no controller, and moving them into that system.

use std::sync::Arc;

use super::{BoundChain, Constants, Setup, Timeline};
use crate::runtime::model::controller::Controller;
use crate::runtime::model::{Range, number};
use crate::tools::progress::Progress;

/// Two runs are the same if no value differs by more than this share of its largest. A solver's steps may differ.
const TOLERANCE: f64 = 1e-6;

/// What a world has around a system, which an export of that system lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct OutsideGains {
    /// The world's parameters that are the system's gains, each with its value.
    pub gains: Vec<(String, f64)>,
    /// The formulas that could be the system's own, with their parameters.
    pub controller: Controller,
    /// The world without that controller, or why the two cannot be parted.
    pub rest: Result<Constants, String>,
}

/// A controller and a world that together run as the world with its gains did.
#[derive(Clone, Debug)]
pub struct MovedGains {
    pub controller: Arc<Controller>,
    pub constants: Constants,
}

impl Setup {
    /// What the world has around its system, if that runs with no controller of its own.
    pub fn outside_gains(&self) -> Option<OutsideGains> {
        self.constants.world().written()?.outside_gains(self)
    }

    /// Parts the world from its system's gains, and proves by running both ways that nothing changes.
    ///
    /// # Errors
    /// Fails with the reason why the run would not be the same.
    pub fn move_gains(&self, seed: u64, progress: &Progress) -> Result<MovedGains, String> {
        let OutsideGains { mut controller, rest, .. } =
            self.outside_gains().ok_or("the scenario has no gains to move")?;
        let (constants, before) = (rest?, sound_run(self, seed, progress)?);
        for input in &mut controller.inputs {
            let Some(seen) = before.channels.find(&input.name).and_then(|it| Range::spanning(before.channel(it)))
            else {
                continue;
            };
            let shown = Range::new(seen.round(seen.min), seen.round(seen.max));
            (input.range, input.default) =
                if shown.is_sound() { (Some(shown), shown.clamp(0.0)) } else { (None, seen.min) };
        }
        let controller = Arc::new(controller);
        let chain = self.controllers[0].chain().with_controller(None, Some(controller.clone()));
        let design = BoundChain::whole(&chain).map_err(|fault| fault.message)?;
        let moved = Setup { constants: constants.clone(), controllers: vec![design.into()] };
        compare(&before, &sound_run(&moved, seed, progress)?)?;
        // A baseline that fails as it is has no run to keep.
        if let Some(Ok(before)) = self.baseline().map(|it| sound_run(&it, seed, progress))
            && let Some(moved) = moved.baseline()
        {
            let same = sound_run(&moved, seed, progress).and_then(|after| compare(&before, &after));
            same.map_err(|why| format!("in the baseline's run, {why}"))?;
        }
        Ok(MovedGains { controller, constants })
    }
}

impl OutsideGains {
    /// Each gain and then each formula, as `name = value`.
    pub fn lines(&self) -> Vec<String> {
        let own = self.controller.parameters.iter().map(|it| (&it.name, it.value.value));
        let others = self.gains.iter().filter(|(gain, _)| self.controller.find(gain).is_none());
        let numbers = own.chain(others.map(|(gain, value)| (gain, *value)));
        let formulas = self.controller.signals.iter().map(|it| format!("{} = {}", it.name, it.value.text()));
        numbers.map(|(name, value)| format!("{name} = {}", number::exact(value))).chain(formulas).collect()
    }
}

fn sound_run(setup: &Setup, seed: u64, progress: &Progress) -> Result<Timeline, String> {
    let run = Timeline::whole(setup, seed, progress).ok_or("the trial was stopped")?;
    match run.state().faults().first() {
        Some(fault) => Err(format!("the run fails: {fault}")),
        None => Ok(run),
    }
}

/// Fails with the first value that two runs both have, and that differs.
fn compare(before: &Timeline, after: &Timeline) -> Result<(), String> {
    const CAUSE: &str = "since a controller works only at its samples, and a plant between them too";
    if before.sample_count() != after.sample_count() {
        return Err(format!("the run would end at another time, {CAUSE}"));
    }
    for (own, name) in before.channels.names.iter().enumerate() {
        let Some(other) = after.channels.find(name) else { continue };
        let size = before.channel(own).map(f64::abs).fold(0.0, f64::max);
        let change = before.channel(own).zip(after.channel(other)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        if change > TOLERANCE * size {
            return Err(format!("{name} would change by up to {}, {CAUSE}", number::brief(change)));
        }
    }
    Ok(())
}
