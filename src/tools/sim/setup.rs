//! A world's constants and controllers together, and running them to the end.

use std::sync::Arc;

use super::recorded::Clamping;
use super::{Constants, Controller, EarlierFigure, Mode, Outcome, Spec, State, recording};
use crate::tools::progress::Progress;

/// Everything that a run depends on but its seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The constants, which also say which world it is.
    pub constants: Constants,
    /// One for each of the world's roles or, in a recorded world, for each system or project.
    pub controllers: Vec<Arc<Controller>>,
}

/// The figures of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunSummary {
    /// The run's seed.
    pub seed: u64,
    /// In the order of the world's measures. One is `None` where it has no meaning, such as the
    /// hit rate of no shots.
    pub values: Vec<Option<f64>>,
    /// How it ended. A run that failed has no values.
    pub outcome: Outcome,
    /// Whether it came near its target, or had none to go to.
    pub has_arrived: bool,
    /// A measure that was worse before the target's last step, which a limit must hold for too.
    pub worse_earlier: Option<EarlierFigure>,
    /// In a recorded world, the systems' inputs that were clamped.
    pub clamped: Vec<Clamping>,
}

/// How far to run a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    Over,
    /// Until the score can no longer change.
    Scored,
}

impl RunSummary {
    /// The report of a whole run that has nothing to tell but its measures.
    pub fn new(seed: u64, values: Vec<Option<f64>>) -> Self {
        Self { seed, values, outcome: Outcome::Whole, has_arrived: true, worse_earlier: None, clamped: Vec::new() }
    }

    /// The value of a measure at an earlier step, if it was worse there than at the last.
    pub fn earlier(&self, key: &str) -> Option<f64> {
        self.worse_earlier.filter(|earlier| earlier.key == key).map(|earlier| earlier.value)
    }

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

    /// The setup that runs a recorded world's baseline, if it has one.
    pub fn baseline(&self) -> Option<Self> {
        let has_one = self.constants.world().recorded()?.has_baseline();
        has_one.then(|| Self { constants: self.constants.clone(), controllers: Vec::new() })
    }

    /// A live world before its first step.
    pub fn start(&self, seed: u64) -> Box<dyn State> {
        match self.constants.world().mode() {
            Mode::Live(world) => world.start(&self.constants, seed),
            Mode::Recorded(_) => unreachable!("a recorded world is never put on a timeline"),
        }
    }

    /// Runs one seed, unless it is cancelled.
    pub fn run(&self, seed: u64, until: Until, progress: &Progress) -> Option<RunSummary> {
        if let Some(world) = self.constants.world().recorded() {
            return recording::run(world.start(self, seed), self, seed, progress, |_| {});
        }
        let mut state = self.start(seed);
        while !(state.is_over() || (until == Until::Scored && state.is_scored())) {
            if progress.is_cancelled() {
                return None;
            }
            state.step(self);
        }
        Some(RunSummary::new(seed, state.measures()))
    }
}
