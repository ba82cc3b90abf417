//! Plants are written here as in a scenario, and run as `sim` runs them.

mod accuracy;
mod faults;
mod gains;
mod language;
mod templates;

use std::sync::Arc;

use super::Plant;
use crate::runtime::formats::json::fields::Node;
use crate::runtime::formats::json::syntax;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{Controller, Recording, Setup};

/// A plant from the keys of its section.
fn plant(keys: &str) -> Plant {
    super::json::read(Node::root(syntax::parse(&format!("{{ {keys} }}")).unwrap())).unwrap()
}

fn setup(plant: Plant, chains: &[&Chain]) -> Setup {
    let controllers = chains.iter().map(|chain| Arc::new(Controller::whole(chain).unwrap())).collect();
    Setup { constants: plant.into_constants(), controllers }
}

fn record(setup: &Setup, seed: u64) -> Recording {
    Recording::of(setup.constants.world().recorded().unwrap(), setup, seed, &Progress::default()).unwrap()
}

/// A run with no systems, which must not fail.
fn run(keys: &str) -> Recording {
    let recording = record(&setup(plant(keys), &[]), 1);
    assert_eq!(recording.report.outcome.faults(), []);
    recording
}

fn values(recording: &Recording, name: &str) -> Vec<f64> {
    recording.column(recording.find(name).unwrap()).collect()
}

fn measure(recording: &Recording, key: &str) -> Option<f64> {
    recording.report.get(recording.setup.spec(), key)
}
