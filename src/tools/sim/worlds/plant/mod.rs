//! The plant: a world that users write, as formulas and transfer functions in a loop with any systems.
//!
//! A [`Plant`] is what the scenario says. For each run, `compile` turns it and the systems into a
//! `program`, which `run` steps: exactly if it is `linear`, and with the `solver` if not.

mod compile;
pub mod definition;
mod delay;
mod dynamics;
mod gains;
mod graph;
mod json;
pub mod limits;
mod linear;
pub mod measures;
mod outline;
mod parting;
mod paths;
pub mod presets;
mod program;
pub mod rational;
mod recognise;
mod run;
mod schedule;
mod solver;
mod systems;
mod tap;
#[cfg(test)]
mod tests;
pub mod transfer;

use std::any::Any;
use std::sync::Arc;

use compile::Purpose;
pub use definition::Plant;
use gains::Network;
use serde_json::Value;

use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::model::signal::{Function, Named, Parameter, TIME};
use crate::runtime::model::{self, Side, name};
use crate::runtime::project::Chain;
use crate::tools::sim::constant::number;
use crate::tools::sim::margins::{NoMargins, TappedLoop};
use crate::tools::sim::{
    Aim, Clock, Constant, Constants, Contender, Effect, Fault, Outline, OutsideGains, Pace, Setup, Spec, State,
    TuningSpec, World, Written,
};

/// Candidates are trained on so many seeds, if the seed makes a difference.
const TRAINING_SEEDS: usize = 4;

/// The plant of the list of worlds, which has nothing in it. Each scenario brings its own.
pub fn world() -> Arc<dyn World> {
    Arc::new(PlantWorld::new(Plant::default()))
}

#[derive(Debug)]
struct PlantWorld {
    /// The plant, with all its parameters' values at 0, since the constants hold them.
    plant: Plant,
    network: Network,
    has_load: bool,
    /// Whether anyone reads the recovery time.
    times_recovery: bool,
    baseline_is_pid: bool,
    spec: Spec,
}

impl Plant {
    /// The plant that a scenario's constants belong to, with their values. `None` for another world's.
    pub fn of(constants: &Constants) -> Option<Self> {
        let mut plant = (constants.world() as &dyn Any).downcast_ref::<PlantWorld>()?.plant.clone();
        plant.parameters.iter_mut().zip(constants.values()).for_each(|(own, &value)| own.value.set(value));
        Some(plant)
    }

    /// The plant as a scenario holds it: a world, with its parameters as that world's constants.
    pub fn into_constants(self) -> Constants {
        Constants::defaults(&(Arc::new(PlantWorld::new(self)) as Arc<dyn World>))
    }

    pub fn is_random(&self) -> bool {
        self.formulas().any(|formula| formula.calls(Function::Noise) || formula.calls(Function::Uniform))
    }
}

impl PlantWorld {
    fn new(mut plant: Plant) -> Self {
        plant.parameters.iter_mut().for_each(|parameter| parameter.value.set(parameter.value.value));
        let network = Network::of(&plant);
        let constants = plant.parameters.iter_mut().map(|parameter| Constant {
            key: parameter.name.clone(),
            help: "A parameter of the plant".into(),
            default: std::mem::take(&mut parameter.value.value),
            domain: number(-model::limits::MAGNITUDE, model::limits::MAGNITUDE),
            effect: if network.is_gain(parameter) { Effect::Design } else { Effect::Initial },
        });
        let constants = constants.collect();
        let tracking = plant.track.iter().flat_map(measures::tracking);
        let (has_load, baseline_is_pid) = (plant.has_load(), plant.baseline_is_pid());
        let tracking = tracking.chain(plant.track.iter().filter(|_| has_load).flat_map(measures::loading));
        let seeds = if plant.is_random() { TRAINING_SEEDS } else { 1 };
        let spec = Spec {
            key: "plant".into(),
            caption: "Plant".into(),
            help: "Your own formulas or transfer function, in a loop with any system".into(),
            constants,
            signals: Vec::new(),
            roles: Vec::new(),
            measures: tracking.chain(plant.stop.iter().map(|_| measures::stopping())).collect(),
            pace: Pace::Whole,
            clock: Clock::Seconds(plant.step),
            comparison_seeds: seeds,
            tuning: TuningSpec {
                goal: "The plant's response".into(),
                measure: Some("itae".into()),
                seeds,
                ..TuningSpec::default()
            },
        };
        Self { plant, network, has_load, times_recovery: true, baseline_is_pid, spec }
    }

    fn compile(&self, setup: &Setup, seed: u64, purpose: Purpose) -> Result<program::Program, Vec<Fault>> {
        let designs: Vec<_> = setup.controllers.iter().map(|controller| controller.design()).collect();
        compile::compile(&self.plant, setup.constants.values(), &designs, seed, purpose)
    }
}

impl World for PlantWorld {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn written(&self) -> Option<&dyn Written> {
        Some(self)
    }

    fn reads(&self, output: &str) -> bool {
        self.plant.formulas().flat_map(|formula| formula.names()).any(|own| name::same(own, output))
    }

    fn runs_controller_of(&self, chain: &Chain) -> bool {
        !self.plant.stands_in_for_controller(chain)
    }

    fn offers(&self, input: &str) -> bool {
        name::same(input, TIME) || self.plant.names().any(|(_, own)| name::same(own, input))
    }

    fn has_baseline(&self) -> bool {
        !self.plant.baseline.is_empty()
    }

    fn baseline_name(&self) -> &'static str {
        if self.baseline_is_pid { "PID" } else { "Baseline" }
    }

    fn tap(&self, setup: &Setup, seed: u64) -> Result<Box<dyn TappedLoop>, NoMargins> {
        let program = self.compile(setup, seed, Purpose::Margins).map_err(|_| NoMargins::Fails)?;
        Ok(Box::new(tap::TappedRun::new(program, seed)?))
    }

    fn measuring_only(&self, aim: &Aim, constants: &Constants) -> Constants {
        let times_recovery = aim.measure == measures::RECOVERY_TIME || aim.limit(measures::RECOVERY_TIME).is_some();
        let world = |plant| Arc::new(Self { times_recovery, ..Self::new(plant) }) as Arc<dyn World>;
        Plant::of(constants).map_or_else(|| constants.clone(), |plant| Constants::defaults(&world(plant)))
    }

    fn is_random(&self) -> bool {
        self.plant.is_random()
    }

    fn counts_the_error(&self, key: &str) -> bool {
        measures::OF_THE_ERROR.contains(&key)
    }

    /// One side's gains. The baseline's are those that the systems' run does not use, so tuning one side never changes
    /// the other's own.
    fn gain_parameters(&self, setup: &Setup, contender: Contender) -> Vec<Named<Parameter>> {
        let inputs = setup.controllers.iter().flat_map(|it| match self.runs_controller_of(it.chain()) {
            true => it.design().interface().names(model::Side::Input),
            false => it.chain().interface().names(model::Side::Input),
        });
        let (shared, of_baseline) = (self.network.used_with(inputs), self.network.used_by_baseline());
        let gain = |(named, &value): (&Named<Parameter>, &f64)| {
            let (folded, mut parameter) = (name::fold(&named.name), named.value);
            let is_own = match contender {
                Contender::Baseline => of_baseline.contains(&folded) && !shared.contains(&folded),
                Contender::Systems => shared.contains(&folded),
            };
            parameter.set(value);
            (is_own && self.network.is_gain_but_for_a_lock(named)).then(|| Named::new(&named.name, parameter))
        };
        self.plant.parameters.iter().zip(setup.constants.values()).filter_map(gain).collect()
    }

    fn with_parameter(&self, constants: &Constants, key: &str, parameter: Parameter) -> Option<Constants> {
        let mut plant = Plant::of(constants)?;
        plant.parameters.iter_mut().find(|it| it.name == key)?.value = parameter;
        Some(plant.into_constants())
    }

    fn grows_with_the_target(&self, key: &str) -> bool {
        ["iae", "ise", "itae", "effort", "drive_travel"].contains(&key)
    }

    fn own_constants(&self) -> Vec<String> {
        let open = self.plant.parameters.iter().filter(|it| it.value.bounds.is_some() && it.value.is_locked.is_none());
        open.filter(|it| !self.network.is_gain(it)).map(|it| it.name.clone()).collect()
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>> {
        let program = self.compile(
            setup,
            seed,
            Purpose::Response { has_load: self.has_load, times_recovery: self.times_recovery },
        )?;
        Ok(Box::new(run::Run::new(program, seed)))
    }
}

impl Written for PlantWorld {
    fn section(&self) -> &'static str {
        definition::SECTION
    }

    fn version(&self) -> usize {
        let has_units = self.plant.track.as_ref().is_some_and(|it| !(it.unit.is_empty() && it.effort_unit.is_empty()));
        if has_units { 3 } else { 2 }
    }

    fn read(&self, section: Node) -> Read<Arc<dyn World>> {
        Ok(Arc::new(Self::new(json::read(section)?)))
    }

    fn write(&self, constants: &Constants) -> Value {
        Plant::of(constants).as_ref().map_or(Value::Null, json::write)
    }

    fn outline(&self, setup: &Setup) -> Option<Outline> {
        let inputs = setup.controllers.iter().flat_map(|it| it.design().input_names());
        Some(Plant::of(&setup.constants)?.outline(inputs))
    }

    fn is_same(&self, other: &dyn World) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.plant == self.plant)
    }

    fn outside_gains(&self, setup: &Setup) -> Option<OutsideGains> {
        let [only] = &setup.controllers[..] else { return None };
        let is_bare = !only.chain().has_controller() || !self.runs_controller_of(only.chain());
        is_bare.then(|| parting::outside_gains(&Plant::of(&setup.constants)?, &self.network, only.chain()))?
    }

    fn retimed(&self, constants: &Constants, old: f64, new: f64) -> Constants {
        let plant = Plant::of(constants).filter(|plant| plant.step == old);
        plant.map_or_else(|| constants.clone(), |plant| Plant { step: new, ..plant }.into_constants())
    }

    fn renamed(&self, constants: &Constants, _: Side, old: &str, new: &str) -> Constants {
        match Plant::of(constants).filter(|plant| plant.name_fault(new).is_none() || name::same(old, new)) {
            Some(mut plant) => {
                plant.rename(old, new);
                plant.into_constants()
            }
            None => constants.clone(),
        }
    }
}
