//! A room with a heater: the smallest world, which shows what any world gets for free.
//!
//! Its scenario's section says whether it has roles and how it runs, so that tests can try each combination.

use std::any::Any;
use std::sync::Arc;

use fuzzyforge::internal::formats::json::fields::{Node, Read};
use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::model::Side;
use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::sim::{
    Better, Channels, Clock, Constant, Constants, Domain, Effect, Examples, Fault, Measure, Observation, Pace, Reading,
    Role, Setup, Signal, Spec, State, TuningSpec, World, Written, stream, worlds,
};
use rand::RngExt;
use serde_json::Value;

pub const TARGET: f64 = 20.0;
pub const LENGTH: usize = 100;
pub const HEATER: Preset = Preset { name: "Heater", summary: "", probe: &[], json: include_str!("Heater.json") };
const WINTER: Preset = Preset {
    name: "winter",
    summary: "",
    probe: &[],
    json: r#"{ "World": "toy", "Summary": "A cold room.", "Room": "played, with a stock role" }"#,
};

#[ctor::ctor(unsafe)]
fn add_to_the_list() {
    let examples = Examples { systems: &[HEATER], projects: &[], scenarios: &[WINTER] };
    worlds::add((Toy::described("played, with a stock role"), examples));
}

#[derive(Debug)]
struct Toy {
    description: String,
    spec: Spec,
}

impl Toy {
    fn described(description: &str) -> Arc<dyn World> {
        let stock = description.contains("stock").then(|| HEATER.name.into());
        let role = Role { caption: "Thermostat".into(), outputs: vec!["Heating".into()], stock, ..Role::default() };
        let spec = Spec {
            key: "toy".into(),
            caption: "Toy".into(),
            help: "A heater warms a room".into(),
            constants: vec![Constant {
                key: "loss".into(),
                help: "The share of its heat that the room loses in a step".into(),
                default: 0.1,
                domain: Domain::Number(Range::UNIT),
                effect: Effect::Live,
            }],
            signals: vec![Signal::new("Chill", -20.0, 20.0, "°", "How far the room is below its target")],
            roles: Vec::from_iter(description.contains("role").then_some(role)),
            measures: vec![Measure::new("comfort", "Comfort", 1, Better::Higher)],
            pace: if description.contains("whole") { Pace::Whole } else { Pace::Played },
            clock: Clock::Seconds(0.1),
            comparison_seeds: 8,
            tuning: TuningSpec { goal: "The room's comfort".into(), seeds: 2, ..TuningSpec::default() },
        };
        Arc::new(Self { description: description.into(), spec })
    }
}

impl World for Toy {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>> {
        if setup.controllers.len() != 1 {
            return Err(vec![Fault::new(Fault::SYSTEMS, "the room needs one system")]);
        }
        let temperature = stream(seed, 0).random_range(0.0..10.0);
        Ok(Box::new(Room { temperature, is_sampled: self.spec.pace == Pace::Whole, ..Room::default() }))
    }

    fn written(&self) -> Option<&dyn Written> {
        Some(self)
    }
}

impl Written for Toy {
    fn section(&self) -> &'static str {
        "Room"
    }

    fn read(&self, section: Node) -> Read<Arc<dyn World>> {
        Ok(Self::described(&section.text()?))
    }

    fn write(&self, _: &Constants) -> Value {
        self.description.as_str().into()
    }

    fn is_same(&self, other: &dyn World) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.description == self.description)
    }

    fn renamed(&self, constants: &Constants, _: Side, _: &str, _: &str) -> Constants {
        constants.clone()
    }
}

#[derive(Clone, Debug, Default)]
struct Room {
    temperature: f64,
    /// Whether the probe gets the system's input from the samples, and not from an observation.
    is_sampled: bool,
    steps: usize,
    chill: f64,
    discomfort: f64,
    reading: Reading,
}

impl State for Room {
    fn step(&mut self, setup: &Setup) {
        self.chill = TARGET - self.temperature;
        let heating = setup.controllers[0].update(&[self.chill], self.steps as f64, 1.0, &mut self.reading).unwrap();
        self.temperature += heating - setup.constants.get("loss").unwrap() * self.temperature;
        self.discomfort += self.chill.abs();
        self.steps += 1;
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn is_over(&self) -> bool {
        self.steps >= LENGTH
    }

    fn measures(&self) -> Vec<Option<f64>> {
        vec![Some(-self.discomfort)]
    }

    fn channels(&self) -> Arc<Channels> {
        let inputs = Vec::from_iter(self.is_sampled.then(|| vec![vec![1]]));
        Arc::new(Channels { names: vec!["Temperature".into()], width: 2, inputs, ..Channels::default() })
    }

    fn push_sample(&self, values: &mut Vec<f64>) {
        values.extend([self.temperature, self.chill]);
    }

    fn observe(&self, _: Option<u32>, _: &Setup) -> Result<Observation, &'static str> {
        Ok(Observation { step: self.steps, signals: vec![vec![self.chill]], moments: Vec::new(), detail: None })
    }
}
