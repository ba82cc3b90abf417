//! A world's constants and controllers together, and running them to the end.

use std::sync::Arc;

use super::{Constants, Controller, Spec, State};
use crate::progress::Progress;

/// Everything that a run depends on but its seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The constants, which also say which world it is.
    pub constants: Constants,
    /// One for each of the world's roles.
    pub controllers: Vec<Arc<Controller>>,
}

/// The figures of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The run's seed.
    pub seed: u64,
    /// In the order of the world's measures. One is `None` where it has no meaning, such as the
    /// hit rate of no shots.
    pub values: Vec<Option<f64>>,
}

/// How far to run a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    Over,
    /// Until the score can no longer change.
    Scored,
}

impl Report {
    /// The measure with this key, in the world that `spec` describes.
    pub fn get(&self, spec: &Spec, key: &str) -> Option<f64> {
        self.values[spec.measures.iter().position(|measure| measure.key == key)?]
    }
}

impl Setup {
    /// The world's built-in systems, with these constants.
    pub fn stock(constants: Constants) -> Self {
        let spec = constants.world().spec();
        Self { controllers: spec.roles.iter().map(|role| Arc::new(Controller::stock(spec, role))).collect(), constants }
    }

    pub fn spec(&self) -> &Spec {
        self.constants.world().spec()
    }

    /// The world before its first step.
    pub fn start(&self, seed: u64) -> Box<dyn State> {
        self.constants.world().start(&self.constants, seed)
    }

    /// Runs one seed, unless it is cancelled.
    pub fn run(&self, seed: u64, until: Until, progress: &Progress) -> Option<Report> {
        let mut state = self.start(seed);
        while !(state.is_over() || (until == Until::Scored && state.is_scored())) {
            if progress.is_cancelled() {
                return None;
            }
            state.step(self);
        }
        Some(Report { seed, values: state.measures() })
    }
}
