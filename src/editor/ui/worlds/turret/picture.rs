//! Paints the fight. Every effect is a function of the time since its event, so it looks the same
//! at any frame rate and when the run is wound back.

use std::f64::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use fuzzyforge::internal::sim::worlds::turret::{BREACH_DISTANCE, Drone, RADAR_RANGE, Shot, Turret, Wreck};
use fuzzyforge::internal::sim::{Point, stream};
use rand::RngExt;

use crate::editor::ui::theme::{self, Colors, colors};

/// Distances are drawn to this power, which leaves room for the gun and keeps bearings true.
const COMPRESSION: f64 = 0.7;
const CASING_LIFE: f64 = 14.0;
const CASING_FADE: f64 = 1.5;
const TRACER_LIFE: f64 = 0.22;
const WRECK_LIFE: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct View {
    centre: Pos2,
    radius: f32,
}

impl View {
    pub fn new(rect: Rect) -> Self {
        Self { centre: rect.center(), radius: (rect.height().min(rect.width() - 20.0) / 2.0 - 7.0).max(10.0) }
    }

    pub fn world(self, at: Pos2) -> Point {
        let offset = at - self.centre;
        Point::new(offset.x.into(), (-offset.y).into()).unit()
            * (RADAR_RANGE * f64::from(offset.length() / self.radius).powf(1.0 / COMPRESSION))
    }

    fn reach(self, distance: f64) -> f32 {
        self.radius * (distance / RADAR_RANGE).powf(COMPRESSION) as f32
    }

    fn screen(self, point: Point) -> Pos2 {
        self.centre + direction(point.angle()) * self.reach(point.length())
    }

    /// The length that sizes are measured in, which grows more slowly than the arena.
    fn unit(self) -> f32 {
        (self.radius / 120.0).powf(0.75)
    }
}

fn direction(angle: f64) -> Vec2 {
    Vec2::angled(-angle as f32)
}

struct Brush<'a> {
    painter: &'a Painter,
    colors: &'static Colors,
    view: View,
    time: f64,
}

/// Paints the fight. `between` is how far the world is drawn from its last step but one to its last.
pub fn paint(ui: &Ui, view: View, turret: &Turret, between: f64, time: f64) {
    let brush = Brush { painter: ui.painter(), colors: colors(ui), view, time };
    let barrel = turret.barrel[0] + (turret.barrel[1] - turret.barrel[0]) * between;
    brush.rings();
    brush.aim(barrel, turret.authorization > turret.params.gate);
    turret.wrecks.iter().for_each(|wreck| brush.wreck(wreck));
    turret.gun.recent.iter().for_each(|shot| brush.casing(shot));
    turret.drones.iter().for_each(|drone| brush.drone(drone, between, turret.target == Some(drone.id)));
    turret.gun.recent.iter().for_each(|shot| brush.tracer(shot));
    brush.gun(turret, barrel);
}

impl Brush<'_> {
    /// An effect's strength, from 1 at its event to 0 after `life` seconds.
    fn fade(&self, since: f64, life: f64) -> f32 {
        (1.0 - (self.time - since).max(0.0) / life).max(0.0) as f32
    }

    fn rings(&self) {
        let (Self { painter, colors, view, .. }, centre) = (self, self.view.centre);
        painter.circle(centre, view.radius, colors.canvas, (1.0, colors.hover));
        for spoke in 0..12 {
            let toward = direction(f64::from(spoke) * TAU / 12.0);
            painter.line_segment(
                [centre + toward * (view.radius - 4.0), centre + toward * view.radius],
                (1.0, colors.hover),
            );
        }
        for distance in [800.0, 1600.0, 2400.0] {
            painter.circle_stroke(centre, view.reach(distance), (1.0, colors.border));
            if view.radius > 90.0 {
                let at = centre + vec2(0.0, -view.reach(distance));
                painter.text(at, Align2::CENTER_BOTTOM, distance, theme::TINY, colors.weak.gamma_multiply(0.6));
            }
        }
        painter.circle(
            centre,
            view.reach(BREACH_DISTANCE),
            colors.error.gamma_multiply(0.06),
            (1.0, colors.error.gamma_multiply(0.4)),
        );
    }

    fn aim(&self, barrel: f64, authorized: bool) {
        let color = if authorized { self.colors.good } else { self.colors.weak };
        let edge = |aside: f64| self.view.centre + direction(barrel + aside) * self.view.radius;
        self.painter.add(Shape::convex_polygon(
            vec![self.view.centre, edge(0.035), edge(-0.035)],
            color.gamma_multiply(0.13),
            Stroke::NONE,
        ));
    }

    fn drone(&self, drone: &Drone, between: f64, targeted: bool) {
        let (at, unit) = (self.view.screen(drone.previous.lerp(drone.position, between)), self.view.unit());
        let heading = Some(self.view.screen(drone.position) - self.view.screen(drone.previous))
            .filter(|step| *step != Vec2::ZERO);
        let ahead = heading.unwrap_or(self.view.centre - at).normalized() * 6.0 * unit;
        let color = if drone.health() < 1.0 { self.colors.series(1) } else { self.colors.series(5) };
        let color = color.gamma_multiply((0.4 + 3.0 * drone.age as f32).min(1.0));
        self.painter.line_segment([at - ahead * 0.5, at - ahead * 2.6], (1.5 * unit, color.gamma_multiply(0.25)));
        // A wounded drone is hollow, so that its colour is not the only sign.
        let fill = color.gamma_multiply(if drone.health() < 1.0 { 0.2 } else { 1.0 });
        let wing = ahead.rot90() * 0.72;
        self.painter.add(Shape::convex_polygon(
            vec![at + ahead, at - ahead * 0.7 + wing, at - ahead * 0.7 - wing],
            fill,
            (1.2, color),
        ));
        if targeted {
            for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                let (tip, arm) = (at + corner * 10.0 * unit, corner * 4.0 * unit);
                self.painter.line(vec![tip - vec2(arm.x, 0.0), tip, tip - vec2(0.0, arm.y)], (1.2, self.colors.accent));
            }
        }
    }

    fn tracer(&self, shot: &Shot) {
        let (fade, unit) = (self.fade(shot.time, TRACER_LIFE), self.view.unit());
        if fade == 0.0 {
            return;
        }
        let (toward, glow) = (direction(shot.direction), self.colors.series(4));
        let (muzzle, end) = (
            self.view.centre + toward * 22.0 * unit,
            self.view.centre + toward * self.view.reach(shot.hit_at.unwrap_or(RADAR_RANGE)),
        );
        self.painter.line_segment([muzzle, end], (4.0 * unit, glow.gamma_multiply(0.18 * fade)));
        self.painter.line_segment([end.lerp(muzzle, fade), end], (1.4 * unit, glow.gamma_multiply(fade)));
        self.painter.circle_filled(muzzle, 5.0 * unit * fade.powi(3), glow);
        if shot.hit_at.is_some() {
            self.painter.circle_stroke(end, (11.0 - 8.0 * fade) * unit, (1.5, self.colors.strong.gamma_multiply(fade)));
        }
    }

    fn casing(&self, shot: &Shot) {
        let (fade, unit) = (self.fade(shot.time + CASING_LIFE, CASING_FADE), self.view.unit());
        let mut random = stream(shot.number as u64, 0);
        let [aside, far, spin]: [f32; 3] = std::array::from_fn(|_| random.random());
        let slid = 1.0 - (-6.0 * (self.time - shot.time).max(0.0)).exp() as f32;
        let at = self.view.centre
            + direction(shot.direction - 1.3 - 0.7 * f64::from(aside)) * (7.0 + (11.0 + 15.0 * far) * slid) * unit;
        let half = Vec2::angled(spin * 7.0 + 9.0 * slid) * 1.5 * unit;
        self.painter
            .line_segment([at - half, at + half], (1.3 * unit, self.colors.warning.gamma_multiply(0.75 * fade)));
    }

    fn wreck(&self, wreck: &Wreck) {
        let (at, unit) = (self.view.screen(wreck.drone.position), self.view.unit());
        let (blast, remains) = (self.fade(wreck.time, 0.55), self.fade(wreck.time, WRECK_LIFE));
        if wreck.breached {
            let radius = self.view.reach(BREACH_DISTANCE) * (3.0 - 2.0 * blast);
            self.painter.circle(
                self.view.centre,
                radius,
                self.colors.error.gamma_multiply(0.3 * blast),
                (2.0, self.colors.error.gamma_multiply(blast)),
            );
            return;
        }
        self.painter.circle_filled(
            at,
            (16.0 - 12.0 * blast * blast) * unit,
            self.colors.series(1).gamma_multiply(0.55 * blast),
        );
        let mut random = stream(wreck.drone.id, 1);
        for _ in 0..6 {
            let [angle, far, turn]: [f32; 3] = std::array::from_fn(|_| random.random());
            let shard = at + Vec2::angled(angle * 7.0) * (2.0 + 10.0 * far) * (1.0 - blast.powi(3)) * unit;
            let half = Vec2::angled(turn * 7.0) * 1.6 * unit;
            let color =
                self.colors.weak.lerp_to_gamma(self.colors.series(1), blast).gamma_multiply(remains.sqrt() * 0.8);
            self.painter.line_segment([shard - half, shard + half], (1.4 * unit, color));
        }
    }

    fn gun(&self, turret: &Turret, barrel: f64) {
        let (Self { painter, colors, view, .. }, gun) = (self, &turret.gun);
        let (ahead, unit) = (direction(barrel) * view.unit(), view.unit());
        let recoil = gun.last_shot.map_or(0.0, |time| 3.0 * self.fade(time, 0.12));
        let hot: Color32 = if gun.jammed {
            colors.error
        } else {
            colors.text.lerp_to_gamma(colors.series(5), (gun.heat * gun.heat) as f32)
        };
        painter.circle(view.centre, 10.0 * unit, colors.control, (1.2, colors.weak));
        // Three barrels seen from above as they turn about their common axis.
        for index in 0..3 {
            let (aside, depth) = ((gun.spun * 4.0 + f64::from(index) / 3.0) * TAU).sin_cos();
            let root = view.centre + ahead.rot90() * 2.2 * aside as f32;
            painter.line_segment(
                [root, root + ahead * (22.0 - recoil)],
                (1.7 * unit, hot.gamma_multiply(0.78 + 0.22 * depth as f32)),
            );
        }
        let band = view.centre + ahead * (16.0 - recoil);
        painter.line_segment([band - ahead.rot90() * 3.6, band + ahead.rot90() * 3.6], (2.0 * unit, colors.weak));
        painter.circle(view.centre, 5.5 * unit, colors.accent, (1.0, colors.canvas));
    }
}
