//! The examples that come with the plant.

use crate::tools::presets::preset;
use crate::tools::sim::Examples;

pub const EXAMPLES: Examples = Examples {
    systems: &[
        preset!(
            "plant" / "FuzzyPD",
            [0.3, -0.2],
            "An untuned PD controller, which runs in each of the plant's examples"
        ),
        preset!("plant" / "TankControl", [0.3, -0.2], "Works the valve that fills a water tank"),
        preset!("plant" / "PendulumControl", [0.3, -0.2], "Pushes a cart to keep a pendulum upright"),
        preset!("plant" / "CruiseControl", [0.3, -0.2], "Holds a car's speed on hills"),
        preset!("plant" / "Director", [0.3, -0.2], "Paces a game's enemies by the player's stress"),
    ],
    projects: &[],
    scenarios: &[
        preset!("plant/scenarios" / "tank"),
        preset!("plant/scenarios" / "pendulum"),
        preset!("plant/scenarios" / "cruise"),
        preset!("plant/scenarios" / "director"),
    ],
};
