//! The plant: a world that users write, as formulas and transfer functions in a loop with any systems.
//!
//! A [`Plant`] is what the scenario says. For each run, `compile` turns it and the systems into a
//! `program`, which `run` steps: exactly if it is `linear`, and with the `solver` if not.

pub mod closed_loop;
mod compile;
pub mod definition;
mod dynamics;
pub mod formula;
mod graph;
mod json;
pub mod limits;
mod linear;
mod matrix;
pub mod measures;
mod presets;
mod program;
#[cfg(any(test, feature = "gui"))]
pub mod rational;
mod run;
mod solver;
#[cfg(any(test, feature = "gui"))]
pub mod template;
#[cfg(test)]
mod tests;
mod transfer;

use std::any::Any;
use std::sync::Arc;

pub use definition::Plant;
use formula::Function;
use serde_json::Value;

use crate::formats::json::fields::{Node, Read};
use crate::model::{self, name};
use crate::sim::constant::number;
use crate::sim::{
    Clock, Constant, Constants, Contender, Effect, Fault, Gain, Mode, RecordedWorld, Setup, Spec, Stepper, TuningSpec,
    World,
};

/// Candidates are trained on so many seeds, if the seed makes a difference.
const TRAINING_SEEDS: usize = 4;

/// The plant of the list of worlds, which has nothing in it. Each scenario brings its own.
pub fn world() -> Arc<dyn World> {
    Arc::new(PlantWorld::new(Plant::default()))
}

#[derive(Debug)]
struct PlantWorld {
    /// Its parameters' values are all 0, since the constants hold them.
    plant: Plant,
    spec: Spec,
}

impl Plant {
    /// The plant that a scenario's constants belong to, with their values. `None` for another world's.
    pub fn of(constants: &Constants) -> Option<Self> {
        let mut plant = (constants.world() as &dyn Any).downcast_ref::<PlantWorld>()?.plant.clone();
        plant.parameters.iter_mut().zip(constants.values()).for_each(|(own, &value)| own.value.value = value);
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
        let constants = plant.parameters.iter_mut().map(|parameter| Constant {
            key: parameter.name.clone(),
            help: "A parameter of the plant".into(),
            default: std::mem::take(&mut parameter.value.value),
            domain: number(-model::limits::MAGNITUDE, model::limits::MAGNITUDE),
            effect: if parameter.value.is_gain() { Effect::Design } else { Effect::Initial },
        });
        let constants = constants.collect();
        let tracking = plant.track.iter().flat_map(|_| measures::tracking());
        let seeds = if plant.is_random() { TRAINING_SEEDS } else { 1 };
        let spec = Spec {
            key: "plant".into(),
            caption: "Plant".into(),
            help: "Your own formulas or transfer function, in a loop with any system".into(),
            constants,
            signals: Vec::new(),
            roles: Vec::new(),
            measures: tracking.chain(plant.stop.iter().map(|_| measures::stopping())).collect(),
            clock: Clock::Seconds(plant.step),
            comparison_seeds: seeds,
            tuning: TuningSpec {
                goal: "The plant's response".into(),
                rewards: Vec::new(),
                measure: Some("itae".into()),
                seeds,
            },
            systems: presets::SYSTEMS,
            projects: &[],
            scenarios: presets::SCENARIOS,
        };
        Self { plant, spec }
    }
}

impl World for PlantWorld {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn mode(&self) -> Mode<'_> {
        Mode::Recorded(self)
    }
}

impl RecordedWorld for PlantWorld {
    fn section(&self) -> &'static str {
        definition::SECTION
    }

    fn read(&self, section: Node) -> Read<Arc<dyn World>> {
        Ok(Arc::new(Self::new(json::read(section)?)))
    }

    fn write(&self, constants: &Constants) -> Value {
        Plant::of(constants).as_ref().map_or(Value::Null, json::write)
    }

    fn is_same(&self, other: &dyn World) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.plant == self.plant)
    }

    fn reads(&self, output: &str) -> bool {
        self.plant.formulas().flat_map(|formula| formula.names()).any(|own| name::same(own, output))
    }

    fn renamed(&self, constants: &Constants, old: &str, new: &str) -> Constants {
        match Plant::of(constants).filter(|plant| plant.name_fault(new).is_none() || name::same(old, new)) {
            Some(mut plant) => {
                plant.rename(old, new);
                plant.into_constants()
            }
            None => constants.clone(),
        }
    }

    fn has_baseline(&self) -> bool {
        !self.plant.baseline.is_empty()
    }

    fn is_random(&self) -> bool {
        self.plant.is_random()
    }

    /// The baseline's gains are those that the systems' run does not use, so tuning one side never
    /// changes the other's own. Neither side may move the target.
    fn gains(&self, setup: &Setup, contender: Contender) -> Vec<Gain> {
        let plant = &self.plant;
        let inputs = setup.controllers.iter().flat_map(|controller| controller.chain().input_names());
        let dynamics = plant.dynamics().chain(plant.track.iter().flat_map(|track| &track.effort));
        let shared = plant.reached_from(dynamics.flat_map(|formula| formula.names()).chain(inputs));
        let of_baseline = plant.reached_from(plant.baseline.iter().flat_map(|entry| entry.value.names()));
        let judged = plant.track.iter().flat_map(|track| [&track.target, &track.actual]).chain(&plant.stop);
        let fixed = plant.reached_from(judged.flat_map(|formula| formula.names()));
        let is_own = |name: &String| match contender {
            Contender::Baseline => of_baseline.contains(name) && !shared.contains(name),
            Contender::Systems => shared.contains(name),
        };
        let gain = |(parameter, &value): (&definition::Named<definition::Parameter>, &f64)| {
            let folded = name::fold(&parameter.name);
            let is_free = parameter.value.is_gain() && is_own(&folded) && !fixed.contains(&folded);
            Some(Gain { key: parameter.name.clone(), value, bounds: parameter.value.bounds.filter(|_| is_free)? })
        };
        plant.parameters.iter().zip(setup.constants.values()).filter_map(gain).collect()
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn Stepper>, Vec<Fault>> {
        let chains: Vec<_> = setup.controllers.iter().map(|controller| controller.chain()).collect();
        let program = compile::compile(&self.plant, setup.constants.values(), &chains, seed)?;
        Ok(Box::new(run::Run::new(program, seed)))
    }
}
