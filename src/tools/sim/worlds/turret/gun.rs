//! The gun: heat, jams, cooldown and shots that can miss.

use std::collections::VecDeque;

use rand_pcg::Pcg64Mcg;

use super::{MEMORY, Params, STEP};
use crate::runtime::model::math;
use crate::tools::numerics::statistics::normal;
use crate::tools::sim::{ratio, stream};

#[derive(Clone, Debug)]
pub struct Gun {
    /// The gun's heat, from 0 to 1. At 1 the gun jams.
    pub heat: f64,
    /// Whether the gun has overheated and not yet cooled.
    pub jammed: bool,
    /// From 0 to 1, how fast the barrels spin. Spin does not affect shots.
    pub spin: f64,
    /// How far the barrels have turned.
    pub spun: f64,
    /// The latest shots, for drawing.
    pub recent: VecDeque<Shot>,
    /// The time of the latest shot, in seconds.
    pub last_shot: Option<f64>,
    /// The time of the first shot, in seconds.
    pub first_shot: Option<f64>,
    /// How many shots have been fired.
    pub shots: usize,
    /// How many shots have hit.
    pub hits: usize,
    /// How often the gun has jammed.
    pub jams: usize,
    /// The highest heat so far.
    pub peak_heat: f64,
    /// The largest aim error at any shot.
    pub worst_error: f64,
    /// The authorization at each shot, added up.
    pub authorization_sum: f64,
    /// The target's distance at each shot, added up.
    pub distance_sum: f64,
    random: Pcg64Mcg,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// The shot's number, counted from 1.
    pub number: usize,
    /// When the shot was fired, in seconds since the run began.
    pub time: f64,
    /// The shot's direction, in radians.
    pub direction: f64,
    /// The distance of the drone that the shot hit, if it hit one.
    pub hit_at: Option<f64>,
}

/// How things stand as a shot is fired. Angles are in radians.
pub struct Aim {
    /// The barrel's direction.
    pub barrel: f64,
    /// The angle from the barrel to the target.
    pub error: f64,
    /// The distance to the target.
    pub distance: f64,
    /// What fire control gave.
    pub authorization: f64,
}

impl Gun {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            heat: 0.0,
            jammed: false,
            spin: 0.0,
            spun: 0.0,
            recent: VecDeque::new(),
            last_shot: None,
            first_shot: None,
            shots: 0,
            hits: 0,
            jams: 0,
            peak_heat: 0.0,
            worst_error: 0.0,
            authorization_sum: 0.0,
            distance_sum: 0.0,
            random: stream(seed, 1),
        }
    }

    pub fn hit_rate(&self) -> Option<f64> {
        ratio(self.hits as f64, self.shots as f64)
    }

    /// Lets one step pass.
    pub(super) fn rest(&mut self, time: f64, authorization: f64, params: &Params) {
        self.heat = (self.heat - params.cooling * STEP).max(0.0);
        self.jammed &= self.heat > params.unjam_heat;
        let about_to_fire = !self.jammed && authorization > 0.75 * params.gate;
        self.spin = (self.spin + STEP * if about_to_fire { 3.0 } else { -1.0 }).clamp(0.0, 1.0);
        self.spun += self.spin * STEP;
        while self.recent.pop_front_if(|shot| time - shot.time > MEMORY).is_some() {}
    }

    pub(super) fn is_ready(&self, time: f64, params: &Params) -> bool {
        // The allowance keeps rounding from adding a step to a cooldown of a whole number of them.
        !self.jammed && self.last_shot.is_none_or(|last| time - last >= params.cooldown - STEP * 1e-3)
    }

    /// Fires a shot, and says whether it hit.
    pub(super) fn fire(&mut self, time: f64, aim: Aim, params: &Params) -> bool {
        // A shot strays by a normally distributed angle, and hits at once if it is within the angle of the drone's
        // radius.
        let stray = normal(&mut self.random) * params.spread.to_radians();
        let hit = (aim.error - stray).abs() <= math::atan(params.drone_radius / aim.distance);
        self.heat = (self.heat + params.heat_per_shot).min(1.0);
        self.jammed = self.heat >= 1.0;

        self.shots += 1;
        self.hits += usize::from(hit);
        self.jams += usize::from(self.jammed);
        self.peak_heat = self.peak_heat.max(self.heat);
        self.worst_error = self.worst_error.max(aim.error.abs());
        self.authorization_sum += aim.authorization;
        self.distance_sum += aim.distance;
        self.first_shot.get_or_insert(time);
        self.last_shot = Some(time);
        self.recent.push_back(Shot {
            number: self.shots,
            time,
            direction: aim.barrel + stray,
            hit_at: hit.then_some(aim.distance),
        });
        hit
    }
}
