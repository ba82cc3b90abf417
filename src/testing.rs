//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// A property test's settings: so many cases, and the same ones on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The worlds' systems, which tests of every layer use as examples.
#[cfg(feature = "tools")]
pub mod presets {
    pub use crate::sim::worlds::swarm::presets::DWEEB;
    pub use crate::sim::worlds::turret::presets::{FIRE_CONTROL, RADAR};
}

/// A system on its own, compiled.
#[cfg(feature = "tools")]
pub fn chain(system: &crate::model::System) -> crate::project::Chain {
    crate::project::Member::new("Test", system.clone()).into()
}
