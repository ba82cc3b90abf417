//! What the swarm's world offers and measures.

use super::presets;
use crate::tools::sim::Better::{Higher, Lower, Neither};
use crate::tools::sim::constant::{FromNumber, constants, number, whole};
use crate::tools::sim::{self, Clock, Domain, Measure, Pace, Role, Spec, SystemSwitch, TuningSpec};

/// What steers the dweebs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    /// Dweebs run straight away from the nearest bully.
    Flee,
    Fuzzy,
}

impl FromNumber for Behaviour {
    fn from_number(index: f64) -> Self {
        if index == 0.0 { Self::Flee } else { Self::Fuzzy }
    }
}

/// What steers the bullies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tactics {
    /// Bullies head for the nearest dweeb.
    Chase,
    Fuzzy,
}

impl FromNumber for Tactics {
    fn from_number(index: f64) -> Self {
        if index == 0.0 { Self::Chase } else { Self::Fuzzy }
    }
}

constants! {
    /// The swarm's constants.
    Params {
        brain: Behaviour = 0.0, Domain::Word(&["flee", "fuzzy"]), Design, "Whether dweebs simply flee, or run the fuzzy system";
        bully_brain: Tactics = 0.0, Domain::Word(&["chase", "fuzzy"]), Design, "Whether bullies simply chase, or run a fuzzy system";
        bullies: usize = 25.0, whole(0, 10_000), Initial, "How many bullies there are";
        dweebs: usize = 2000.0, whole(0, 1_000_000), Initial, "How many dweebs there are at the start";
        steps: usize = 750.0, whole(1, 1_000_000), Live, "The run ends after so many steps";
        arena: f64 = 150.0, number(0.001, 100_000.0), Initial, "The side of the square arena";
        dweeb_twiddle: f64 = 0.2, number(0.0, 1.0), Design, "The chance that a fleeing dweeb steps at random instead";
        bully_twiddle: f64 = 0.0, number(0.0, 1.0), Live, "The chance that a chasing bully steps at random instead";
        dweeb_speed: f64 = 1.0, number(0.0, 100.0), Live, "The length of a dweeb's full step";
        bully_speed: f64 = 1.0, number(0.0, 100.0), Live, "The length of a bully's full step";
        anticipate: bool = 0.0, Domain::Flag, Live, "Whether chasing bullies aim one dweeb's step beyond their target";
        capture_radius: f64 = 0.5, number(0.0, 100.0), Live, "A dweeb this near a bully after the moves is caught";
        freeze_within: f64 = 0.0, number(0.0, 100.0), Design, "A fleeing dweeb stands still when a bully is nearer than this";
        sight: f64 = 12.0, number(0.0, 100_000.0), Live, "How far a fuzzy agent sees the dweebs around it";
    }
}

/// The signals, in the order of [`spec`].
#[derive(Clone, Copy)]
pub enum Signal {
    BullyDistance,
    WallDistance,
    CornerDistance,
    PursuedDistance,
    Pursuers,
    Survivors,
    DweebDistance,
    DweebSpeed,
    Neighbours,
}

pub const SIGNALS: usize = Signal::Neighbours as usize + 1;
/// The most dweebs that an agent takes notice of.
pub const NEIGHBOURS: usize = 7;
pub const DWEEB: usize = 0;
pub const BULLY: usize = 1;

/// A dweeb's outputs, in the order of its role. Each but `Speed` is the weight of a pull.
#[derive(Clone, Copy, PartialEq)]
pub enum DweebOutput {
    FleeBully,
    AvoidWall,
    Momentum,
    Twiddle,
    Speed,
    AvoidCorner,
    AvoidPursued,
    Separate,
    Align,
    Cohere,
}

/// A bully's outputs, in the order of its role.
#[derive(Clone, Copy)]
pub enum BullyOutput {
    Chase,
    Lead,
    Spread,
    Stagger,
    Pace,
}

pub fn spec() -> Spec {
    Spec {
        key: "swarm".into(),
        caption: "Swarm".into(),
        help: "Bullies chase dweebs".into(),
        constants: Params::declared(),
        signals: vec![
            sim::Signal::new("BullyDistance", 0.0, 40.0, "", "To the nearest bully, other than itself"),
            sim::Signal::new("WallDistance", 0.0, 30.0, "", "To the nearest wall"),
            sim::Signal::new("CornerDistance", 0.0, 50.0, "", "To the nearest corner"),
            sim::Signal::new(
                "PursuedDistance",
                0.0,
                40.0,
                "",
                "To the nearest dweeb that a bully is after, other than itself or its own target",
            ),
            sim::Signal::new(
                "Pursuers",
                0.0,
                4.0,
                "",
                "How many bullies are after this dweeb, or after this bully's target",
            ),
            sim::Signal::new("Survivors", 0.0, 1.0, "", "The share of the dweebs that are still free"),
            sim::Signal::new("DweebDistance", 0.0, 20.0, "", "To the nearest dweeb, other than itself"),
            sim::Signal::new("DweebSpeed", 0.0, 1.0, "", "That dweeb's last step, as a share of a full one"),
            sim::Signal::new("Neighbours", 0.0, NEIGHBOURS as f64, "", "How many dweebs it sees, up to seven"),
        ],
        roles: vec![
            Role {
                optional: ["AvoidCorner", "AvoidPursued", "Separate", "Align", "Cohere"].map(String::from).into(),
                switch: Some(SystemSwitch { key: "brain", on: "fuzzy", otherwise: "these dweebs simply flee" }),
                ..Role::new("Dweeb", &["FleeBully", "AvoidWall", "Momentum", "Twiddle", "Speed"], presets::DWEEB.name)
            },
            Role {
                switch: Some(SystemSwitch { key: "bully_brain", on: "fuzzy", otherwise: "these bullies simply chase" }),
                is_opponent: true,
                ..Role::new("Bully", &["Chase", "Lead", "Spread", "Stagger", "Pace"], presets::BULLY.name)
            },
        ],
        measures: vec![
            Measure::new("score", "Score", 1, Higher),
            Measure::new("median_life", "Median life", 0, Higher),
            Measure::new("caught", "Caught", 0, Lower),
            Measure::new("dweebs", "Dweebs", 0, Neither),
            Measure::new("steps", "Steps", 0, Neither),
            Measure::new("death_spots", "Death spots", 0, Neither),
            Measure::new("worst_ten_share", "Worst 10 steps", 2, Neither),
            Measure::new("killing_steps", "Killing steps", 0, Neither),
            Measure::new("single_kill_share", "Single kills", 2, Neither),
            Measure::new("massacres", "Massacres", 0, Neither),
            Measure::new("straightness", "Straightness", 2, Neither),
            Measure::new("bully_positions", "Bully positions", 1, Neither),
            Measure::new("on_voronoi", "On the partition", 2, Neither),
            Measure::new("corner_watch", "Corner watch", 2, Neither),
            Measure::new("on_diagonal", "On diagonal", 2, Neither),
            Measure::new("crossings", "Crossings", 1, Neither),
            Measure::new("decoy", "Decoy", 2, Neither),
            Measure::new("playing_dead", "Playing dead", 2, Neither),
            Measure::new("alignment", "Alignment", 2, Neither),
        ],
        pace: Pace::Played,
        clock: Clock::Steps(30.0),
        comparison_seeds: 20,
        tuning: TuningSpec {
            goal: "The dweebs' median life".into(),
            rewards: PATTERNS.map(String::from).into(),
            seeds: 3,
            ..TuningSpec::default()
        },
    }
}

/// The measures of a pattern of behaviour, which tuning can reward.
const PATTERNS: [&str; 4] = ["corner_watch", "on_diagonal", "crossings", "decoy"];
