//! Plants are written here as in a scenario, and run as `sim` runs them.

mod accuracy;
mod faults;
mod gains;
mod language;
mod loads;
mod margins;
mod parting;
mod rational;

use std::sync::Arc;

use super::Plant;
use crate::runtime::formats::json::fields::Node;
use crate::runtime::formats::json::syntax;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{BoundChain, Setup, Timeline};

/// A plant from the keys of its section.
fn plant(keys: &str) -> Plant {
    super::json::read(Node::root(syntax::parse(&format!("{{ {keys} }}")).unwrap())).unwrap()
}

fn setup(plant: Plant, chains: &[&Chain]) -> Setup {
    let controllers = chains.iter().map(|chain| Arc::new(BoundChain::whole(chain).unwrap())).collect();
    Setup { constants: plant.into_constants(), controllers }
}

fn record(setup: &Setup, seed: u64) -> Timeline {
    Timeline::whole(setup, seed, &Progress::default()).unwrap()
}

/// A run with no systems, which must not fail.
fn run(keys: &str) -> Timeline {
    let recording = record(&setup(plant(keys), &[]), 1);
    assert_eq!(recording.summary().outcome.faults(), []);
    recording
}

fn values(recording: &Timeline, name: &str) -> Vec<f64> {
    recording.channel(recording.channels.find(name).unwrap()).collect()
}

fn measure(recording: &Timeline, key: &str) -> Option<f64> {
    recording.summary().get(recording.setup().spec(), key)
}
