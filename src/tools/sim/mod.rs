//! Seeded worlds that fuzzy systems control.
//!
//! A [`World`] declares its constants, signals, roles and measures. A [`Scenario`] chooses values
//! and systems, and a [`Setup`] has those systems bound to the world. A run goes from one [`State`] to the
//! next, and a [`Timeline`] keeps it. Nothing here knows any one world: they are listed in [`worlds`].

mod aim;
mod bound_chain;
pub mod built_in;
mod constant;
mod geometry;
mod goals;
pub mod load;
pub mod margins;
mod moment;
mod outline;
mod outside_gains;
pub mod roles;
pub mod scenario;
mod setup;
mod shared_parameters;
mod spec;
mod state;
mod summary;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod timeline;
mod trace;
mod world;
pub mod worlds;

pub use aim::Aim;
pub use bound_chain::{BindFault, BoundChain, Reading};
pub use constant::{Constant, Constants, Domain, Effect};
pub use geometry::Point;
pub use goals::{Extent, Moving, TuningCase, TuningGoals};
pub use moment::Moment;
pub use outline::{LoopDiagram, Outline, PlantBlock};
pub use outside_gains::{MovedGains, OutsideGains};
pub use scenario::Scenario;
pub use setup::{Setup, Until};
pub use spec::{Better, Clock, Measure, Pace, Role, Signal, Spec, SystemSwitch, TuningSpec, titled};
pub use state::{Channels, Observation, State, Tracked, Trail};
pub use summary::{Clamping, EarlierFigure, Fault, Outcome, RunSummary};
pub use timeline::Timeline;
pub use world::{Contender, Gain, Idleness, World, Written};
pub use worlds::{Examples, WorldKind};

/// One of many independent random streams of a seed. The generator is the same on every platform.
pub fn stream(seed: u64, stream: u64) -> rand_pcg::Pcg64Mcg {
    // SplitMix64's finaliser, so that neighbouring seeds and streams have nothing in common.
    let mix = |z: u64| {
        let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    let high = mix(mix(seed) ^ stream);
    rand_pcg::Pcg64Mcg::new(u128::from(high) << 64 | u128::from(mix(high)))
}

/// `part / whole`, unless there is no whole.
fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
