//! A room with a heater: the smallest world, which tests use to show what any world gets for free.

use std::sync::Arc;

use rand::RngExt;

use crate::tools::presets::Preset;
use crate::tools::sim::constant::{constants, number, whole};
use crate::tools::sim::{
    Better, Clock, Constants, LiveWorld, Measure, Mode, Observation, Reading, Role, Sample, Setup, Signal, Spec, State,
    TuningSpec, World, stream,
};

const TARGET: f64 = 20.0;

pub const HEATER: Preset = Preset { name: "Heater", summary: "", probe: &[], json: include_str!("Heater.json") };
const WINTER: Preset =
    Preset { name: "winter", summary: "", probe: &[], json: r#"{ "World": "toy", "Summary": "A cold room." }"# };

constants! {
    Params {
        length: usize = 100.0, whole(1, 1000), Live, "Steps in a run";
        loss: f64 = 0.1, number(0.0, 1.0), Live, "The share of its heat that the room loses in a step";
    }
}

pub fn world() -> Arc<dyn World> {
    Arc::new(Toy(Spec {
        key: "toy".into(),
        caption: "Toy".into(),
        help: "A heater warms a room".into(),
        constants: Params::declared(),
        signals: vec![Signal::new("Chill", -20.0, 20.0, "°", "How far the room is below its target")],
        roles: vec![Role::new("Thermostat", &["Heating"], &HEATER)],
        measures: vec![Measure::new("comfort", "Comfort", 1, Better::Higher)],
        clock: Clock::Seconds(0.1),
        comparison_seeds: 8,
        tuning: TuningSpec { goal: "The room's comfort".into(), rewards: Vec::new(), measure: None, seeds: 2 },
        systems: &[HEATER],
        projects: &[],
        scenarios: &[WINTER],
    }))
}

#[derive(Debug)]
struct Toy(Spec);

impl LiveWorld for Toy {
    fn start(&self, constants: &Constants, seed: u64) -> Box<dyn State> {
        let temperature = stream(seed, 0).random_range(0.0..10.0);
        let params = Params::of(constants);
        Box::new(Room { temperature, params, steps: 0, chill: 0.0, discomfort: 0.0, reading: Reading::default() })
    }
}

impl World for Toy {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn mode(&self) -> Mode<'_> {
        Mode::Live(self)
    }
}

#[derive(Clone, Debug)]
pub struct Room {
    /// What the heater controls.
    pub temperature: f64,
    params: Params,
    steps: usize,
    chill: f64,
    discomfort: f64,
    reading: Reading,
}

impl State for Room {
    fn step(&mut self, setup: &Setup) {
        (self.params, self.chill) = (Params::of(&setup.constants), TARGET - self.temperature);
        let heating = setup.controllers[0].evaluate(&[self.chill], &mut self.reading);
        self.temperature += heating - self.params.loss * self.temperature;
        self.discomfort += self.chill.abs();
        self.steps += 1;
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn is_over(&self) -> bool {
        self.steps >= self.params.length
    }

    fn measures(&self) -> Vec<Option<f64>> {
        vec![Some(-self.discomfort)]
    }

    fn sample(&self) -> Sample {
        [self.temperature as f32; 6]
    }

    fn observe(&self, _: Option<u32>, _: &Setup) -> Result<Observation, &'static str> {
        Ok(Observation { step: self.steps, signals: vec![vec![self.chill]], detail: None })
    }

    fn size(&self) -> usize {
        size_of::<Self>()
    }

    fn boxed_clone(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}
