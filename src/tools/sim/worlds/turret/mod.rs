//! A turret that defends itself with three chained systems: radar, tracking and fire control.

mod drones;
pub mod experiments;
mod gun;
pub mod presets;
mod spec;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

pub use drones::RADAR_RANGE;
pub use drones::{BREACH_DISTANCE, Drone};
pub use gun::Shot;
pub use spec::{FIRE_CONTROL, Params, Signal};

use crate::runtime::model::number;
use crate::tools::sim::{
    Channels, Constants, Fault, Idleness, Observation, Point, Reading, Setup, Spec, State, World, ratio,
};
use drones::Spawner;
use gun::Gun;
use spec::{RADAR, SIGNALS, TRACKING};

/// Seconds in one step.
pub const STEP: f64 = 1.0 / 60.0;
/// Seconds for which shots and wrecks are remembered, so that a view can show what they left.
pub const MEMORY: f64 = 16.0;

pub fn world() -> Arc<dyn World> {
    Arc::new(TurretWorld(spec::spec()))
}

#[derive(Debug)]
struct TurretWorld(Spec);

impl World for TurretWorld {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn start(&self, setup: &Setup, seed: u64) -> Result<Box<dyn State>, Vec<Fault>> {
        Ok(Box::new(Turret::new(&setup.constants, seed)))
    }

    fn idleness(&self, role: usize, setup: &Setup) -> Option<Idleness> {
        let (params, design) = (Params::of(&setup.constants), |role: usize| setup.controllers[role].design());
        let authorization = setup.controllers[FIRE_CONTROL].output_variable(0)?;
        let reads_threat = |role| {
            let threat = &self.0.roles[RADAR].outputs[0];
            design(role).input_index(threat).is_some() || design(role).has_controller()
        };
        let (cause, constant) = match role {
            _ if params.drones == 0 => ("no drones come", Some("drones")),
            RADAR if !reads_threat(TRACKING) && !reads_threat(FIRE_CONTROL) => ("no system reads ThreatPriority", None),
            TRACKING if params.turn_rate == 0.0 => ("the barrel cannot turn", Some("turn_rate")),
            FIRE_CONTROL if params.gate >= authorization.range.max.max(1.0) => ("the gun can never fire", Some("gate")),
            _ => return None,
        };
        Some(Idleness { cause, constant })
    }
}

/// The fight at one instant.
#[derive(Clone, Debug)]
pub struct Turret {
    /// How many steps have been taken.
    pub steps: usize,
    /// The constants of the last step.
    pub params: Params,
    /// The drones in the air.
    pub drones: Vec<Drone>,
    /// What sends more drones.
    pub spawner: Spawner,
    /// The gun's heat, shots and counts.
    pub gun: Gun,
    /// The barrel's direction in radians, before and after the last step.
    pub barrel: [f64; 2],
    /// The id of the drone that the radar has.
    pub target: Option<u64>,
    /// Each signal as it was last measured.
    pub signals: [f64; SIGNALS],
    /// Each role's last evaluation. Nothing is evaluated without a target, so it may be old or empty.
    pub readings: [Reading; 3],
    /// What fire control last gave.
    pub authorization: f64,
    /// The drones that ended lately, for drawing.
    pub wrecks: VecDeque<Wreck>,
    /// How many drones were shot down.
    pub kills: usize,
    /// How many drones got through.
    pub breaches: usize,
    /// The signals as each role last read them. The aim error changes within a step.
    read: [[f64; SIGNALS]; 3],
    /// The latest step that had a target.
    last_engaged: Option<usize>,
    /// Why a design refused an update, which ends the run.
    faults: Vec<Fault>,
}

/// Where a drone ended.
#[derive(Clone, Copy, Debug)]
pub struct Wreck {
    /// When the drone ended, in seconds since the run began.
    pub time: f64,
    /// The drone as it was at its end.
    pub drone: Drone,
    /// Whether the drone got through, and was not shot down.
    pub breached: bool,
}

/// The channels of the turret's samples. The last three are NaN without a target.
#[derive(Clone, Copy)]
pub enum Channel {
    Fired,
    Hit,
    Heat,
    Authorization,
    AimError,
    Threat,
}

impl Turret {
    pub fn new(constants: &Constants, seed: u64) -> Self {
        Self {
            steps: 0,
            params: Params::of(constants),
            drones: Vec::new(),
            spawner: Spawner::new(seed),
            gun: Gun::new(seed),
            barrel: [0.0; 2],
            target: None,
            signals: [0.0; SIGNALS],
            readings: Default::default(),
            authorization: 0.0,
            wrecks: VecDeque::new(),
            kills: 0,
            breaches: 0,
            read: Default::default(),
            last_engaged: None,
            faults: Vec::new(),
        }
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.steps as f64 * STEP
    }

    /// Kills, with the hit rate to break ties.
    pub fn score(&self) -> f64 {
        self.kills as f64 + self.gun.hit_rate().unwrap_or(0.0)
    }

    /// Adds a drone by hand. The seeded drones stay the same.
    pub fn add_drone(&mut self, at: Point) {
        self.drones.push(self.spawner.by_hand(at, &self.params));
    }

    fn engage(&mut self, index: usize, setup: &Setup) {
        let (drone, params, time) = (self.drones[index], self.params, self.time());
        self.last_engaged = Some(self.steps);
        let distance = drone.position.length();
        let is_new = self.target.replace(drone.id) != Some(drone.id);
        let closing = if is_new { 0.0 } else { (drone.previous.length() - distance) / STEP };
        let mut error = (drone.position.angle() - self.barrel[1] + PI).rem_euclid(TAU) - PI;
        for (signal, value) in [
            (Signal::TargetDistance, distance),
            (Signal::ClosingRate, closing.clamp(0.0, 1200.0)),
            (Signal::AimError, error.abs().to_degrees()),
            (Signal::WeaponHeat, self.gun.heat),
            (Signal::DronesInRange, self.drones.len() as f64),
            (Signal::TargetHealth, drone.health()),
            (Signal::TimeToBreach, (distance - BREACH_DISTANCE) / drone.speed),
            (Signal::TimeSinceShot, time - self.gun.last_shot.unwrap_or(0.0)),
        ] {
            self.signals[signal as usize] = value;
        }

        self.signals[Signal::ThreatPriority as usize] = self.evaluate(RADAR, setup);
        let reach = (self.evaluate(TRACKING, setup).max(0.0) * params.turn_rate * STEP).to_radians();
        let turn = error.max(-reach).min(reach);
        self.barrel[1] += turn;
        error -= turn;
        self.signals[Signal::AimError as usize] = error.abs().to_degrees();
        self.authorization = self.evaluate(FIRE_CONTROL, setup);

        if self.authorization > params.gate && self.gun.is_ready(time, &params) {
            let aim = gun::Aim { barrel: self.barrel[1], error, distance, authorization: self.authorization };
            if self.gun.fire(time, aim, &params) && self.drones[index].wound() {
                self.wrecks.push_back(Wreck { time, drone: self.drones.remove(index), breached: false });
                self.kills += 1;
            }
        }
    }

    fn evaluate(&mut self, role: usize, setup: &Setup) -> f64 {
        self.read[role] = self.signals;
        let time = self.time();
        setup.controllers[role].update(&self.signals, time, STEP, &mut self.readings[role]).unwrap_or_else(|why| {
            self.faults.push(Fault::new(Fault::SYSTEMS, format!("at t = {}, {why}", number::short(time))));
            0.0
        })
    }
}

impl State for Turret {
    fn step(&mut self, setup: &Setup) {
        self.params = Params::of(&setup.constants);
        self.drones.extend(self.spawner.due(self.time(), &self.params));
        self.steps += 1;
        let (time, params) = (self.time(), self.params);
        self.drones.iter_mut().for_each(|drone| drone.fly(&params));
        for drone in self.drones.extract_if(.., |drone| drone.position.length() <= BREACH_DISTANCE) {
            self.wrecks.push_back(Wreck { time, drone, breached: true });
            self.breaches += 1;
        }
        while self.wrecks.pop_front_if(|wreck| time - wreck.time > MEMORY).is_some() {}
        self.gun.rest(time, self.authorization, &params);
        self.barrel[0] = self.barrel[1];

        let distance = |index: &usize| self.drones[*index].position.length();
        match (0..self.drones.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) => self.engage(nearest, setup),
            None => (self.target, self.authorization) = (None, 0.0),
        }
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn is_over(&self) -> bool {
        (self.drones.is_empty() && self.spawner.is_spent(&self.params)) || !self.faults.is_empty()
    }

    fn faults(&self) -> &[Fault] {
        &self.faults
    }

    fn observe(&self, _: Option<u32>, _: &Setup) -> Result<Observation, &'static str> {
        let step = self.last_engaged.ok_or("The turret has had no target yet")?;
        Ok(Observation {
            step,
            signals: self.read.map(Vec::from).into(),
            moments: self.readings.iter().map(Reading::moment).collect(),
            detail: None,
        })
    }

    fn measures(&self) -> Vec<Option<f64>> {
        let (gun, count) = (&self.gun, |count: usize| Some(count as f64));
        vec![
            Some(self.score()),
            count(self.kills),
            count(self.breaches),
            count(gun.shots),
            gun.hit_rate(),
            gun.first_shot,
            gun.first_shot.map(|_| gun.worst_error.to_degrees()),
            ratio(gun.authorization_sum, gun.shots as f64),
            ratio(gun.distance_sum, gun.shots as f64),
            Some(gun.peak_heat),
            count(gun.jams),
        ]
    }

    fn channels(&self) -> Arc<Channels> {
        Channels::named(&["Fired", "Hit", "Heat", "Authorization", "AimError", "Threat"])
    }

    fn push_sample(&self, values: &mut Vec<f64>) {
        let shot = self.gun.recent.back().filter(|shot| shot.time == self.time());
        let engaged = |value: f64| if self.target.is_some() { value } else { f64::NAN };
        let [error, threat] =
            [Signal::AimError, Signal::ThreatPriority].map(|signal| engaged(self.signals[signal as usize]));
        let [fired, hit] = [shot.is_some(), shot.is_some_and(|shot| shot.hit_at.is_some())].map(f64::from);
        values.extend([fired, hit, self.gun.heat, engaged(self.authorization), error, threat]);
    }

    fn size(&self) -> usize {
        const SCRATCH: usize = 16 << 10;
        SCRATCH + (self.drones.len() + self.wrecks.len() + self.gun.recent.len()) * size_of::<Wreck>()
    }
}
