//! A plant and a system in a loop, for the benchmarks.

use std::sync::Arc;

use crate::runtime::model::System;
use crate::runtime::project::Member;
use crate::tools::progress::Progress;
use crate::tools::sim::{Controller, Recording, Scenario, Setup};

/// A scenario's plant with one system in place of its own.
pub struct ClosedLoop(Setup);

impl ClosedLoop {
    /// `scenario` is the text of a scenario file.
    ///
    /// # Panics
    /// If the scenario or the system has an error.
    pub fn new(scenario: &str, system: System) -> Self {
        let constants = Scenario::read(scenario.as_bytes()).expect("the scenario is sound").constants;
        let controller = Controller::whole(&Member::new("Controller", system).into()).expect("the system is sound");
        Self(Setup { constants, controllers: vec![Arc::new(controller)] })
    }

    /// Compiles the plant and records a whole run, as the window does after an edit. It gives the
    /// tracked value at each sample.
    ///
    /// # Panics
    /// If the run fails.
    pub fn response(&self) -> Vec<f64> {
        let world = self.0.constants.world().recorded().expect("the scenario is a plant's");
        let recording = Recording::of(world, &self.0, 1, &Progress::default()).expect("nothing cancels it");
        assert_eq!(recording.report.outcome.faults(), []);
        recording.column(recording.columns.tracked.expect("the plant has a Track").actual).collect()
    }
}
