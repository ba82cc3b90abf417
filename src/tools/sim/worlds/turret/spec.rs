//! What the turret's world offers and measures.

use super::{STEP, presets};
use crate::tools::sim::Better::{Higher, Lower, Neither};
use crate::tools::sim::constant::{constants, number, whole};
use crate::tools::sim::{self, Clock, Measure, Pace, Role, Spec, TuningSpec};

constants! {
    /// The turret's constants.
    Params {
        gate: f64 = 0.64, number(0.0, 1.0), Design, "The gun fires while FireAuthorization is above this";
        drones: usize = 100.0, whole(0, 10_000), Live, "Drones in each wave";
        waves: usize = 1.0, whole(1, 100), Live, "Waves in a run";
        wave_pause: f64 = 5.0, number(0.0, 60.0), Live, "Seconds between one wave's last drone and the next wave's first";
        wave_pace: f64 = 1.12, number(1.0, 3.0), Live, "How much quicker each wave's drones come than the last's";
        spawn_interval: f64 = 1.5, number(0.05, 60.0), Live, "Mean seconds between drones in the first wave";
        drone_speed: f64 = 650.0, number(50.0, 5000.0), Live, "Mean inward speed; each drone's is within about 30% of it";
        weave: f64 = 250.0, number(0.0, 2000.0), Live, "Top sideways speed";
        drone_radius: f64 = 60.0, number(1.0, 200.0), Live, "How large a target a drone is";
        drone_health: usize = 2.0, whole(1, 100), Live, "Hits that kill a drone";
        turn_rate: f64 = 20.0, number(0.0, 1000.0), Live, "Degrees a second for each unit of TrackingSpeed";
        cooldown: f64 = 0.15, number(0.0, 10.0), Live, "Seconds between shots";
        spread: f64 = 1.0, number(0.0, 45.0), Live, "Standard deviation of a shot's direction, in degrees";
        heat_per_shot: f64 = 0.12, number(0.0, 1.0), Live, "Heat that a shot adds; the gun jams at 1";
        cooling: f64 = 0.2, number(0.0, 10.0), Live, "Heat lost each second";
        unjam_heat: f64 = 0.3, number(0.0, 1.0), Live, "A jammed gun works again at this heat";
    }
}

/// The signals, in the order of [`spec`].
#[derive(Clone, Copy)]
pub enum Signal {
    TargetDistance,
    ClosingRate,
    AimError,
    ThreatPriority,
    WeaponHeat,
    DronesInRange,
    TargetHealth,
    TimeToBreach,
    TimeSinceShot,
}

pub const SIGNALS: usize = Signal::TimeSinceShot as usize + 1;
pub const RADAR: usize = 0;
pub const TRACKING: usize = 1;
pub const FIRE_CONTROL: usize = 2;

pub fn spec() -> Spec {
    Spec {
        key: "turret".into(),
        caption: "Turret".into(),
        help: "A turret defends itself against drones".into(),
        constants: Params::declared(),
        signals: vec![
            sim::Signal::new("TargetDistance", 0.0, 3200.0, "", "From the turret to the nearest drone"),
            sim::Signal::new("ClosingRate", 0.0, 1200.0, "", "How fast that distance shrinks, per second"),
            sim::Signal::new(
                "AimError",
                0.0,
                180.0,
                "°",
                "Between the barrel and the target; fire control reads it after the turn",
            ),
            sim::Signal::new("ThreatPriority", 0.0, 1.0, "", "What the radar system made of the target"),
            sim::Signal::new("WeaponHeat", 0.0, 1.0, "", "The gun jams at 1"),
            sim::Signal::new("DronesInRange", 0.0, 8.0, "", "How many drones the radar sees"),
            sim::Signal::new("TargetHealth", 0.0, 1.0, "", "The share of its hits that the target has left"),
            sim::Signal::new("TimeToBreach", 0.0, 8.0, "s", "Until the target breaches, at its present speed"),
            sim::Signal::new("TimeSinceShot", 0.0, 3.0, "s", "Since the gun last fired"),
        ],
        roles: vec![
            Role::new("Radar", &["ThreatPriority"], presets::RADAR.name),
            Role::new("Tracking", &["TrackingSpeed"], presets::TRACKING.name),
            Role::new("Fire control", &["FireAuthorization"], presets::FIRE_CONTROL.name),
        ],
        measures: vec![
            Measure::new("score", "Score", 2, Higher),
            Measure::new("kills", "Kills", 0, Higher),
            Measure::new("breaches", "Breaches", 0, Lower),
            Measure::new("shots", "Shots", 0, Neither),
            Measure::new("hit_rate", "Hit rate", 2, Higher),
            Measure::new("first_shot_s", "First shot, s", 2, Neither),
            Measure::new("max_aim_error_at_shot", "Worst aim, °", 1, Lower),
            Measure::new("mean_authorization_at_shot", "Authorization", 2, Neither),
            Measure::new("mean_shot_distance", "Shot distance", 0, Neither),
            Measure::new("peak_heat", "Peak heat", 2, Lower),
            Measure::new("jams", "Jams", 0, Lower),
        ],
        pace: Pace::Played,
        clock: Clock::Seconds(STEP),
        comparison_seeds: 50,
        tuning: TuningSpec { goal: "The turret's score".into(), seeds: 4, ..TuningSpec::default() },
    }
}
