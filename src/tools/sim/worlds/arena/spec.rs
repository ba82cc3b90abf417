//! What the arena offers and measures. Lengths are in metres, and times in seconds.

use super::STEP;
use crate::runtime::model::choices;
use crate::tools::sim::Better::{Higher, Lower, Neither};
use crate::tools::sim::constant::{FromNumber, constants, number, whole};
use crate::tools::sim::{Clock, Domain, Measure, Pace, Role, Spec, TuningSpec};

choices! {
    /// Something that an agent knows, which an input can be bound to.
    Signal {
        Health: "Health", "The agent's own health";
        Ammo: "Ammo", "The rounds left in its magazine";
        Distance: "Distance", "How far away the player is";
        Allies: "Allies", "How many of its squad are within 6 m";
        Survivors: "Survivors", "How much of its squad is alive";
        PlayerHealth: "Player's health", "The player's health";
        CanSee: "Can see", "Whether no obstacle hides the player";
        InRange: "In range", "Whether its weapon reaches the player";
        HasCover: "Has cover", "Whether there is a place to hide within 6 m";
        InCover: "In cover", "Whether it is beside an obstacle that hides it";
        UnderFire: "Under fire", "Whether it was shot at in the last second. A number fades over two";
        Weapon: "Weapon", "A blade or a gun. A category hands out its own values in turn";
        CoverDistance: "Cover distance", "How far away the nearest place to hide is";
        HealthDistance: "Health kit distance", "How far away the nearest health kit is";
        AmmoDistance: "Ammo box distance", "How far away the nearest box of ammunition is";
    }
}

choices! {
    /// How an agent carries out an action.
    Behaviour {
        Attack: "Attack", "Closes in, and strikes or shoots";
        Chase: "Chase", "Runs at the player, and does not shoot";
        Flee: "Flee", "Runs away from the player";
        TakeCover: "Take cover", "Runs behind the nearest obstacle";
        Patrol: "Patrol", "Walks from one random place to the next";
        Reload: "Reload", "Fills its magazine, or takes a box that is near";
        Heal: "Heal", "Runs to the nearest health kit, and takes it";
        Regroup: "Regroup", "Runs to the middle of its squad";
        Idle: "Idle", "Stands still";
    }
}

choices! {
    /// What a numeric output can set.
    Skill {
        Speed: "Speed", "From standing still at 0 to full speed at the top of its range";
        Aim: "Aim", "From three times the usual spread to a third of it";
    }
}

choices! {
    /// What an agent fights with.
    Weapon {
        Gun: "Gun", "Shoots from afar, and needs ammunition";
        Blade: "Blade", "Strikes at arm's length, for twice the damage";
    }
}

/// How the player fights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Hunter,
    Rusher,
    Sniper,
    /// The player shoots, and moves only when the user moves it.
    Manual,
    /// The player neither moves nor shoots.
    Dummy,
}

impl FromNumber for Style {
    fn from_number(index: f64) -> Self {
        [Self::Hunter, Self::Rusher, Self::Sniper, Self::Manual, Self::Dummy][index as usize]
    }
}

constants! {
    /// The arena's constants.
    Params {
        agents: usize = 5.0, whole(1, 500), Initial, "How many agents the squad has";
        health: f64 = 100.0, number(1.0, 1e6), Initial, "An agent's full health";
        speed: f64 = 4.0, number(0.0, 20.0), Live, "An agent's full speed, in metres a second";
        range: f64 = 11.0, number(1.0, 50.0), Live, "How far an agent's gun reaches, in metres";
        damage: f64 = 7.0, number(0.0, 1e6), Live, "The damage of an agent's shot. A blade does twice as much";
        fire_interval: f64 = 0.5, number(0.05, 10.0), Live, "Seconds between an agent's shots or blows";
        ammo: usize = 8.0, whole(1, 1000), Initial, "The rounds in an agent's magazine";
        reload_time: f64 = 1.5, number(0.0, 30.0), Live, "Seconds that it takes to fill a magazine";
        blades: f64 = 0.0, number(0.0, 1.0), Live, "The share of the squad that has a blade in place of a gun";
        think_interval: f64 = 0.1, number(0.0, 10.0), Live, "Seconds between an agent's decisions, unless its controller has a Step";
        player: Style = 0.0, Domain::Word(&["hunter", "rusher", "sniper", "manual", "dummy"]), Live, "How the player fights";
        player_health: f64 = 240.0, number(1.0, 1e6), Initial, "The player's full health";
        player_speed: f64 = 3.6, number(0.0, 20.0), Live, "The player's full speed, in metres a second";
        player_range: f64 = 12.0, number(1.0, 50.0), Live, "How far the player's gun reaches, in metres";
        player_damage: f64 = 12.0, number(0.0, 1e6), Live, "The damage of the player's shot";
        spread: f64 = 3.0, number(0.0, 45.0), Live, "The standard deviation of any shot's direction, in degrees";
        obstacles: usize = 7.0, whole(0, 12), Initial, "How many obstacles there are";
        health_kits: usize = 3.0, whole(0, 20), Initial, "How many health kits there are";
        ammo_boxes: usize = 2.0, whole(0, 20), Initial, "How many boxes of ammunition there are";
        time_limit: f64 = 60.0, number(1.0, 3600.0), Live, "The squad has lost after so many seconds";
    }
}

pub fn spec() -> Spec {
    Spec {
        key: "arena".into(),
        caption: "Arena".into(),
        help: "A squad of your own enemy fights a player".into(),
        constants: Params::declared(),
        signals: Vec::new(),
        roles: vec![Role { caption: "Enemy".into(), ..Role::default() }],
        measures: vec![
            Measure::new("score", "Score", 2, Higher),
            Measure::of_any_size("won", "Won", "", Higher),
            Measure::new("damage_dealt", "Damage dealt", 0, Higher),
            Measure::new("survivors", "Survivors", 0, Higher),
            Measure::new("duration", "Duration, s", 1, Neither),
            Measure::new("switches_per_minute", "Switches a minute", 1, Lower),
            Measure::of_any_size(TuningSpec::TIMED_OUT, "Out of time", "", Lower),
        ],
        pace: Pace::Played,
        clock: Clock::Seconds(STEP),
        comparison_seeds: 50,
        tuning: TuningSpec {
            goal: "The strongest squad".into(),
            seeds: 16,
            counts_wins: true,
            ..TuningSpec::default()
        },
    }
}
