//! A control loop in real units: its description, and the controller and the PID that are made for it.
//!
//! [`make`] turns a [`Loop`] and a [`Wiring`] into a design's controller and its preview. The PID is designed first,
//! from the plant's frequency response and then by trial runs. The fuzzy controller gets the gains that make it act
//! like that PID near its zero, and more trials adjust those if its rules make it do worse.

mod controller;
mod description;
mod fuzzy_gains;
mod linear_model;
mod merge;
mod pid;
mod preview;
mod rule_base;
#[cfg(test)]
mod tests;
mod trial;
mod wiring;

use std::sync::Arc;

pub use controller::placeholder;
pub use description::{Loop, Model, OperatingPoint, Proposals};
pub use rule_base::{DEFAULT_SET_COUNT, SET_COUNTS, fill_rule_base, new_system};
pub use wiring::{Feed, Structure, Use, Wiring};

use crate::runtime::model::controller::Controller;
use crate::runtime::model::{Choice, Edit, System, name, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::plant::Plant;
use crate::tools::sim::{Scenario, Setup, TuningGoals, Until};
use description::Problem;
use pid::Terms;
use preview::{Layout, Timing};

/// A design in its loop.
#[derive(Clone, Debug)]
pub struct Made {
    /// The change that gives the design its controller, or brings the one that it keeps into line with the loop.
    pub edit: Edit,
    /// The design's preview.
    pub scenario: Scenario,
    /// The changed design in its preview, ready to run.
    pub setup: Setup,
    /// How long each setpoint lasts.
    pub hold: f64,
    /// Why the controller does not do its job, if it does not.
    pub shortfall: Option<String>,
    /// The names of the formulas that were written by hand in the earlier preview, and that this one replaces.
    pub replaced: Vec<String>,
}

/// Puts a design into a loop. If `earlier` is a preview that was made here, all that the description does not change
/// stays as it is there. The result is `None` if `progress` is cancelled.
///
/// # Errors
/// Fails with the cause and the fix, if there can be no such loop.
pub fn make(
    chain: &Chain,
    wiring: &Wiring,
    description: &Loop,
    earlier: Option<&Scenario>,
    progress: &Progress,
) -> Option<Result<Made, String>> {
    let made = make_unless_cancelled(chain, wiring, description, earlier, progress);
    (!progress.is_cancelled()).then_some(made)
}

fn make_unless_cancelled(
    chain: &Chain,
    wiring: &Wiring,
    description: &Loop,
    earlier: Option<&Scenario>,
    progress: &Progress,
) -> Result<Made, String> {
    wiring.check(chain)?;
    let own_step = chain.controllers().next().map(|(_, it)| it.step).filter(|_| wiring.structure.is_none());
    let problem = Problem::new(Loop { step: description.step.or(own_step), ..description.clone() })?;
    let old = earlier.and_then(|scenario| Plant::of(&scenario.constants)).and_then(|it| preview::read(it, chain));
    let kept_pid = old.as_ref().map(|old| old.pid).filter(|_| wiring.structure.is_none());
    let (pid, trial) = pid::design(&problem, Terms::Pid, kept_pid, progress).ok_or_else(|| problem.not_held("PID"))?;

    let (edit, changed, ports, trial) = match wiring.structure {
        None => {
            let controller = chain.interface().controller.as_ref().map(|it| controller::refitted(it, &problem));
            let changed =
                if controller.is_some() { chain.with_controller(None, controller.clone()) } else { chain.clone() };
            (Edit::SetController(controller), changed, wiring.clone(), trial)
        }
        Some(structure) => {
            let (linear, trial) = match Terms::of(structure) {
                Terms::Pid => (pid, trial),
                terms => {
                    pid::design(&problem, terms, None, progress).ok_or_else(|| problem.not_held(structure.caption()))?
                }
            };
            let (mut edits, bare) = controller::make_room(chain, wiring)?;
            let controller: Arc<Controller> =
                fuzzy_gains::find(&bare, wiring, &problem, linear, &trial, progress).into();
            edits.push(Edit::SetController(Some(controller.clone())));
            let changed = bare.with_controller(None, Some(controller));
            (Edit::All(edits), changed.clone(), Wiring::of_design(&changed), trial)
        }
    };

    let layout = Layout::new(&changed, &ports);
    let trial = trial.at_step(problem.step);
    let own = trial.of_design(&layout, &changed, progress);
    let shortfall =
        match own.as_ref().map_err(String::clone).and_then(|run| run.settles(problem.description.unit.trim())) {
            Err(_) if problem.model.is_unstable() && wiring.structure.is_some() => {
                return Err(problem.not_held(wiring.structure.map_or("", Structure::caption)));
            }
            Err(_) if problem.model.is_unstable() => {
                Some("the plant is unstable, and this controller does not hold it".into())
            }
            outcome => outcome.err(),
        };
    let needed = own.iter().chain(&trial.of_pid(pid, progress)).map(trial::Response::time_needed).fold(0.0, f64::max);
    let hold =
        description.hold.unwrap_or_else(|| problem.round_hold(if needed > 0.0 { needed } else { trial.timing.hold }));
    let new = layout.plant(&problem, pid, Timing { step: problem.step, hold });
    let (plant, replaced) = match &old {
        Some(old) => merge::plants(&old.as_made, &new, &old.as_it_is),
        None => (new, Vec::new()),
    };

    let setup = trial::setup(plant, Some(&changed))?;
    if let Some(fault) = setup.start(1).faults().first() {
        return Err(fault.message.clone());
    }
    let mut scenario = preview::scenario(setup.constants.clone(), earlier.filter(|_| old.is_some()));
    if old.is_none() {
        scenario
            .goals
            .limits
            .extend(overshoot_limit(&setup, progress).map(|most| (TuningGoals::OVERSHOOT.into(), most)));
    }
    Ok(Made { edit, scenario, setup, hold, shortfall: shortfall.or(wiring.doubt(chain)), replaced })
}

/// The overshoot that tuning a new loop should keep to, if both of its controllers have one. It is a round figure that
/// they meet with room to spare. With no limit, the tuner would buy a quick recovery from a load with a wild step.
fn overshoot_limit(setup: &Setup, progress: &Progress) -> Option<f64> {
    let overshoot = |setup: &Setup| {
        let run = setup.run(1, Until::Over, progress).filter(|run| run.has_arrived)?;
        run.earlier(TuningGoals::OVERSHOOT).or(run.get(setup.spec(), TuningGoals::OVERSHOOT))
    };
    let own = overshoot(setup)?.max(overshoot(&setup.baseline()?)?);
    Some((5.0 * (1.5 * own / 5.0).ceil()).max(10.0))
}

/// The description and the wiring of a design's own controller, if `scenario` is a preview that was made here.
pub fn read(scenario: &Scenario, chain: &Chain) -> Option<(Loop, Wiring)> {
    preview::read(Plant::of(&scenario.constants)?, chain).map(|old| (old.description, old.wiring))
}

impl Made {
    /// A system with its controller, and with the loop as its own preview.
    pub fn applied_to(&self, mut system: System) -> System {
        self.edit.clone().apply(&mut system);
        System { preview: Some(self.scenario.as_preview()), ..system }
    }

    /// The time between the controller's updates.
    pub fn step(&self) -> f64 {
        1.0 / self.setup.spec().clock.steps_per_second()
    }
}

/// A value for a message, with its unit if it has one.
fn quantity(value: f64, unit: &str) -> String {
    format!("{} {}", number::brief(value), name::excerpt(unit.trim())).trim_end().to_owned()
}
