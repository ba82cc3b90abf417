//! The files that come with the swarm.

use crate::tools::presets::{Preset, preset};
use crate::tools::sim::Examples;

const PROBE: [f64; 4] = [8.0, 14.0, 30.0, 12.0];

pub const DWEEB: Preset = preset!("swarm" / "Dweeb", PROBE, "A dweeb written by hand");
pub const DECOY_DWEEB: Preset = preset!("swarm" / "DecoyDweeb", PROBE, "A dweeb designed to act as a decoy");
pub const BULLY: Preset = preset!("swarm" / "Bully", [3.0, 9.0, 2.0], "A bully that spreads out and leads its prey");

pub const EXAMPLES: Examples = Examples {
    systems: &[
        DWEEB,
        preset!("swarm" / "EvolvedDweeb", PROBE, "A dweeb evolved for median life alone"),
        preset!("swarm" / "DiagonalDweeb", PROBE, "A dweeb designed to run the diagonal"),
        DECOY_DWEEB,
        preset!("swarm" / "PossumDweeb", [2.5, 14.0, 30.0, 12.0], "A dweeb designed to freeze"),
        preset!("swarm" / "FlockingDweeb", [18.0, 14.0, 3.0], "A dweeb that keeps with its neighbours"),
        BULLY,
    ],
    projects: &[],
    scenarios: &[
        preset!("swarm/scenarios" / "fuzzy"),
        preset!("swarm/scenarios" / "evolved"),
        preset!("swarm/scenarios" / "massacre"),
        preset!("swarm/scenarios" / "twiddle"),
        preset!("swarm/scenarios" / "one-bully"),
        preset!("swarm/scenarios" / "drunk"),
        preset!("swarm/scenarios" / "mob"),
        preset!("swarm/scenarios" / "paralyzed"),
        preset!("swarm/scenarios" / "diagonal-run"),
        preset!("swarm/scenarios" / "self-sacrifice"),
        preset!("swarm/scenarios" / "possum"),
        preset!("swarm/scenarios" / "flock"),
        preset!("swarm/scenarios" / "fuzzy-bullies"),
    ],
};
