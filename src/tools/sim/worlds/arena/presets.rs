//! The files that come with the arena.

use crate::tools::presets::{Preset, preset};
use crate::tools::sim::Examples;

pub const SOLDIER: Preset =
    preset!("arena" / "Soldier", [80.0, 6.0, 8.0, 1.0], "Shoots, reloads, ducks under fire and falls back to heal");

pub const EXAMPLES: Examples = Examples {
    systems: &[
        SOLDIER,
        preset!("arena" / "Berserker", [45.0, 6.0], "Charges with a blade, and runs faster the more it is hurt"),
        preset!(
            "arena" / "Jackal",
            [85.0, 4.0, 8.0, 70.0],
            "Brave in a pack or against the wounded, and a coward alone"
        ),
    ],
    projects: &[],
    scenarios: &[
        preset!("arena/scenarios" / "skirmish"),
        preset!("arena/scenarios" / "duel"),
        preset!("arena/scenarios" / "horde"),
    ],
};
