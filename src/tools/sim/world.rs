//! The contract that every world keeps.
//!
//! Worlds differ in three ways, and each is independent of the others: whether the user writes the world
//! ([`World::written`]), whether it has roles ([`Spec::roles`]), and whether it is played or computed whole
//! ([`Spec::pace`]).

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde_json::Value;

use super::margins::{NoMargins, TappedLoop};
use super::{Aim, Constants, Fault, Outline, OutsideGains, RunSummary, Setup, Spec, State};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::model::signal::{Named, Parameter};
use crate::runtime::model::{Range, Side};
use crate::runtime::project::Chain;

/// A simulation that systems can control.
pub trait World: Any + Debug + Send + Sync {
    /// What the world offers and needs.
    fn spec(&self) -> &Spec;

    /// A run before its first step.
    ///
    /// # Errors
    /// Fails with all that keeps the run from starting.
    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>>;

    /// The world's own section of a scenario, if the user writes the world and does not only set its constants.
    fn written(&self) -> Option<&dyn Written> {
        None
    }

    /// Whether a world that has no roles uses an output of this name.
    fn reads(&self, _output: &str) -> bool {
        true
    }

    /// Whether a run has the chain's controller, which it has unless the world itself stands in for that.
    fn runs_controller_of(&self, _chain: &Chain) -> bool {
        true
    }

    /// Whether a world that has no roles offers a value of this name.
    fn offers(&self, _input: &str) -> bool {
        true
    }

    /// Whether a setup with no systems runs a controller of the world's own, to compare with. The editor and `sim` show
    /// that run for a world that is computed whole.
    fn has_baseline(&self) -> bool {
        false
    }

    /// What people are shown the baseline as.
    fn baseline_name(&self) -> &'static str {
        "Baseline"
    }

    /// The setup's loop at its first sample, prepared for finding its margins.
    ///
    /// # Errors
    /// Fails if there is no such loop.
    fn tap(&self, _setup: &Setup, _seed: u64) -> Result<Box<dyn TappedLoop>, NoMargins> {
        Err(NoMargins::Untracked)
    }

    /// The constants in a world that spends no work on the measures that an aim leaves out, which may then be wrong.
    fn measuring_only(&self, _aim: &Aim, constants: &Constants) -> Constants {
        constants.clone()
    }

    /// Whether the seed makes a difference.
    fn is_random(&self) -> bool {
        true
    }

    /// Whether the editor goes on to the next seed when a run ends, as suits runs that take only seconds.
    fn plays_on(&self) -> bool {
        false
    }

    /// A remark on each part of a setup's designs that the world leaves unused or unfed.
    fn loose_ends(&self, _setup: &Setup) -> Vec<String> {
        Vec::new()
    }

    /// Why a role's decisions make no difference to a run, if they make none.
    fn idleness(&self, _role: usize, _setup: &Setup) -> Option<Idleness> {
        None
    }

    /// What tuning maximises. `rewards` are the chosen ones of [`TuningSpec::rewards`].
    fn fitness(&self, report: &RunSummary, _constants: &Constants, _rewards: &[String]) -> Option<f64> {
        report.values[0]
    }

    /// A mean fitness as the figure that people are shown.
    fn fitness_figure(&self, fitness: f64, _constants: &Constants, _rewards: &[String]) -> f64 {
        fitness
    }

    /// What people are shown the fitness as, such as "Score".
    fn fitness_caption(&self, _rewards: &[String]) -> String {
        self.spec().measures[0].caption.clone()
    }

    /// Whether the measure with this key grows for a run that never arrives at its target.
    fn counts_the_error(&self, _key: &str) -> bool {
        false
    }

    /// Whether the measure with this key is a sum that grows with the size of the target's steps.
    fn grows_with_the_target(&self, _key: &str) -> bool {
        false
    }

    /// The constants that the tuner moves to improve one side of a setup, and those that it would but for their locks.
    fn gain_parameters(&self, _setup: &Setup, _contender: Contender) -> Vec<Named<Parameter>> {
        Vec::new()
    }

    /// The constants of a world like this one, in which one of [`Self::gain_parameters`] is replaced.
    fn with_parameter(&self, _constants: &Constants, _key: &str, _parameter: Parameter) -> Option<Constants> {
        None
    }

    /// The keys of the constants that have bounds and no lock, and that stay put as part of the world itself.
    fn own_constants(&self) -> Vec<String> {
        Vec::new()
    }
}

/// How a world that the user writes is kept in a scenario.
pub trait Written {
    /// The scenario's key under which the world is written.
    fn section(&self) -> &'static str;

    /// Whether the section is the world's whole model, with its constants. Otherwise it only says how a design is wired
    /// to a world that is given, and may be left out.
    fn is_model(&self) -> bool {
        true
    }

    /// The lowest version of a scenario file that holds the world.
    fn version(&self) -> usize {
        2
    }

    /// Reads another world of this kind from a scenario's section.
    fn read(&self, section: Node) -> Read<Arc<dyn World>>;

    /// The world's section, with these values for its constants.
    fn write(&self, constants: &Constants) -> Value;

    /// The world in words, with a setup's values and around its controllers.
    fn outline(&self, _setup: &Setup) -> Option<Outline> {
        None
    }

    /// Whether another world differs from this one in no more than its constants' defaults.
    fn is_same(&self, other: &dyn World) -> bool;

    /// The constants of a world like this one, which has followed the renaming of a system's variable.
    fn renamed(&self, constants: &Constants, side: Side, old: &str, new: &str) -> Constants;

    /// The constants of a world like this one, which has followed the renaming of a category's value.
    fn with_renamed_value(&self, constants: &Constants, _old: &str, _new: &str) -> Constants {
        constants.clone()
    }

    /// The constants of a world like this one, which wires a design as `own` does where this one does not say.
    fn wired_as(&self, constants: &Constants, _own: &dyn World) -> Constants {
        constants.clone()
    }

    /// What the world has around a setup's system, if that is its only one and runs with no controller.
    fn outside_gains(&self, _setup: &Setup) -> Option<OutsideGains> {
        None
    }

    /// The constants of a world like this one, which has followed a change of a controller's step, if it had that step.
    fn retimed(&self, constants: &Constants, _old: f64, _new: f64) -> Constants {
        constants.clone()
    }
}

/// Why a role has no effect on a run.
#[derive(Clone, Copy, Debug)]
pub struct Idleness {
    /// The cause, as a clause.
    pub cause: &'static str,
    /// The key of the constant whose default would give the role an effect, if a constant is the cause.
    pub constant: Option<&'static str>,
}

/// Who controls a world: the user's systems, or the world's own baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Systems,
    Baseline,
}

/// A constant that is part of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct Gain {
    /// The constant's key.
    pub key: String,
    /// The constant's present value.
    pub value: f64,
    /// The values that the tuner may give the constant, which include the present one.
    pub bounds: Range,
}

impl dyn World {
    /// The constants that the tuner may move to improve one side of a setup.
    pub fn gains(&self, setup: &Setup, contender: Contender) -> Vec<Gain> {
        let free = self.gain_parameters(setup, contender).into_iter().filter(|it| it.value.is_locked != Some(true));
        free.filter_map(|it| Some(Gain { key: it.name, value: it.value.value, bounds: it.value.bounds? })).collect()
    }

    /// What the baseline is called in a sentence, after "the".
    pub fn baseline_noun(&self) -> &'static str {
        Some(self.baseline_name()).filter(|&name| name != "Baseline").unwrap_or("baseline")
    }

    /// The world's section, if the user writes the world's whole model there.
    pub fn model(&self) -> Option<&dyn Written> {
        self.written().filter(|written| written.is_model())
    }
}
