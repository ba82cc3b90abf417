//! The swarm as a world: how it starts, and what tuning aims for in it.

use std::sync::Arc;

use super::spec::{BULLY, DWEEB};
use super::{Params, Swarm, spec};
use crate::runtime::model::name;
use crate::tools::sim::{Constants, Fault, Idleness, RunSummary, Setup, Spec, State, World};

pub fn world() -> Arc<dyn World> {
    Arc::new(SwarmWorld(spec::spec()))
}

#[derive(Debug)]
struct SwarmWorld(Spec);

impl World for SwarmWorld {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>> {
        Ok(Box::new(Swarm::new(&setup.constants, seed)))
    }

    fn idleness(&self, role: usize, setup: &Setup) -> Option<Idleness> {
        let (cause, constant) = match Params::of(&setup.constants) {
            Params { dweebs: 0, .. } => ("there are no dweebs", "dweebs"),
            Params { dweeb_speed: 0.0, .. } if role == DWEEB => ("the dweebs cannot move", "dweeb_speed"),
            Params { bullies: 0, .. } if role == BULLY => ("there are no bullies", "bullies"),
            Params { bully_speed: 0.0, .. } if role == BULLY => ("the bullies cannot move", "bully_speed"),
            _ => return None,
        };
        Some(Idleness { cause, constant: Some(constant) })
    }

    fn fitness(&self, report: &RunSummary, constants: &Constants, rewards: &[String]) -> Option<f64> {
        let score = report.values[0]?;
        if rewards.is_empty() {
            return Some(score);
        }
        // Life as a share of the run's length and each pattern, capped at 1, weigh the same.
        let patterns: f64 = rewards.iter().map(|key| report.get(&self.0, key).unwrap_or(0.0).min(1.0)).sum();
        Some(score / Params::of(constants).steps as f64 + patterns)
    }

    fn fitness_figure(&self, fitness: f64, constants: &Constants, rewards: &[String]) -> f64 {
        // The survivors that break ties would show as a life longer than the run.
        if rewards.is_empty() { fitness.min(Params::of(constants).steps as f64) } else { fitness }
    }

    fn fitness_caption(&self, rewards: &[String]) -> String {
        if rewards.is_empty() { "Median life".into() } else { format!("Life plus {}", name::list(rewards, "and")) }
    }
}
