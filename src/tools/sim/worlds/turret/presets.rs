//! The files that come with the turret.

use crate::tools::presets::{Preset, preset};
use crate::tools::sim::Examples;

pub const RADAR: Preset = preset!("turret" / "RadarAssessment", [1200.0, 500.0], "The turret rates a drone's threat");
pub const TRACKING: Preset =
    preset!("turret" / "TrackingControl", [1200.0, 10.0], "The turret chooses how fast to turn");
pub const FIRE_CONTROL: Preset =
    preset!("turret" / "FireControl", [5.0, 0.8, 0.3], "The turret decides whether to fire");

pub const EXAMPLES: Examples = Examples {
    systems: &[RADAR, TRACKING, FIRE_CONTROL],
    projects: &[preset!(
        "turret/projects" / "Turret",
        [1200.0, 500.0, 5.0, 0.3],
        "The turret's three systems, as one project"
    )],
    scenarios: &[
        preset!("turret/scenarios" / "stock"),
        preset!("turret/scenarios" / "waves"),
        preset!("turret/scenarios" / "rush"),
    ],
};
