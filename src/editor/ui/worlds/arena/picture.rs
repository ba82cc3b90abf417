//! Paints a fight.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::worlds::arena::{
    AFTERGLOW, Action, BODY, Behaviour, Fight, Fighter, Pickup, RESPAWN, SIZE, STEP, Shot, Supply, Weapon,
};
use fuzzyforge::internal::sim::{Point, State};

use crate::editor::ui::theme::{self, Colors, colors};
use crate::editor::ui::widgets::layout;
use crate::editor::ui::worlds::plate::Plates;

/// The height of the line above the floor, which has the two sides' strengths.
const TALLY: f32 = 20.0;
/// In a larger squad, only an agent that is singled out has a number and words.
const FEW: usize = 16;
/// Seconds for which a body flashes when it is hurt.
const FLASH: f64 = 0.12;

#[derive(Clone, Copy)]
pub struct View {
    floor: Rect,
    /// Whether the floor is turned a quarter, with the player's end at the bottom, to fill a tall place.
    is_turned: bool,
    /// Points on the screen for each metre.
    scale: f32,
}

impl View {
    pub fn new(rect: Rect) -> Self {
        let room = rect.shrink(5.0).with_min_y(rect.top() + TALLY + 2.0);
        let (is_turned, size) = (room.height() > room.width(), vec2(SIZE.x as f32, SIZE.y as f32));
        let size = if is_turned { size.yx() } else { size };
        let scale = (room.size() / size).min_elem().max(0.1);
        Self { floor: Rect::from_center_size(room.center(), size * scale), is_turned, scale }
    }

    pub fn length(self, metres: f64) -> f32 {
        metres as f32 * self.scale
    }

    /// A direction of the world as it points on the screen.
    fn direction(self, Point { x, y }: Point) -> Vec2 {
        if self.is_turned { vec2(-y as f32, -x as f32) } else { vec2(x as f32, -y as f32) }
    }

    /// A direction on the screen as it points in the world.
    pub fn heading(self, Vec2 { x, y }: Vec2) -> Point {
        if self.is_turned { Point::new((-y).into(), (-x).into()) } else { Point::new(x.into(), (-y).into()) }
    }

    pub fn screen(self, point: Point) -> Pos2 {
        self.floor.center() + self.direction(point - SIZE * 0.5) * self.scale
    }

    pub fn world(self, at: Pos2) -> Point {
        SIZE * 0.5 + self.heading((at - self.floor.center()) / self.scale)
    }
}

/// An action's colour, which is that of its bar in the probe.
pub fn action_color(action: Option<&Action>, colors: &Colors) -> Color32 {
    action.and_then(|it| it.place).map_or(colors.weak.gamma_multiply(0.7), |place| colors.series(place))
}

struct Picture<'a> {
    painter: &'a Painter,
    colors: &'a Colors,
    view: View,
    fight: &'a Fight,
    /// How far the bodies are between their last two places, and the time that that stands for.
    between: f64,
    time: f64,
}

/// Paints a fight. `singled_out` has the index of the followed agent, and of the one under the pointer.
pub fn paint(ui: &Ui, view: View, fight: &Fight, between: f64, singled_out: [Option<usize>; 2], title: Option<&str>) {
    let (colors, painter) = (colors(ui), &ui.painter().with_clip_rect(view.floor.intersect(ui.clip_rect())));
    // The last shots of a fight fade at once, since no time passes after it.
    let (between, rest) = if fight.is_over() { (1.0, AFTERGLOW) } else { (between, 0.0) };
    let picture = Picture { painter, colors, view, fight, between, time: fight.time() - (1.0 - between) * STEP + rest };
    picture.ground();
    fight.pickups.0.iter().for_each(|pickup| picture.pickup(pickup));
    let (living, fallen): (Vec<usize>, Vec<usize>) =
        (0..fight.agents.len()).partition(|&it| fight.agents[it].body.is_alive());
    fallen.iter().for_each(|&index| picture.remains(&fight.agents[index].body));

    let mut plates = Plates::new(painter, colors.canvas);
    let bodies = living.iter().filter(|_| living.len() <= FEW).map(|&index| &fight.agents[index].body);
    for body in bodies.chain([&fight.player.body]) {
        plates.avoid(Rect::from_center_size(picture.place(body), Vec2::splat(2.0 * picture.radius())));
    }
    let captioned = [singled_out[0], singled_out[1].filter(|_| singled_out[1] != singled_out[0])];
    let singled_out = captioned.into_iter().zip([1.0, 0.45]).filter_map(|(index, ink)| Some((index?, ink)));
    for (index, ink) in singled_out.filter(|(index, _)| *index < fight.agents.len()) {
        let at = picture.place(&fight.agents[index].body);
        painter.circle_stroke(at, picture.radius() + 5.0, (1.5, colors.strong.gamma_multiply(ink)));
        picture.caption(index, &mut plates);
    }
    let is_captioned = |index: &&usize| living.len() <= FEW && !captioned.contains(&Some(**index));
    living.iter().filter(is_captioned).for_each(|&index| picture.caption(index, &mut plates));
    plates.add(picture.below(&fight.player.body), Align2::CENTER_TOP, "Player", theme::TINY, colors.strong);
    fight.shots.iter().for_each(|shot| picture.shot(shot));
    living.iter().for_each(|&index| picture.agent(index));
    picture.player();
    if fight.is_over() && fight.faults().is_empty() {
        let outcome = match fight.survivors() {
            _ if fight.is_won() => "The squad wins",
            0 => "The player wins",
            _ => "Time is up, so the player wins",
        };
        let at = view.floor.center_top() + vec2(0.0, 14.0);
        Plates::new(painter, colors.canvas).add(at, Align2::CENTER_TOP, outcome, theme::HEADING, colors.strong);
    }
    tally(ui, view, fight, title);
}

impl Picture<'_> {
    fn radius(&self) -> f32 {
        self.view.length(BODY).max(3.0)
    }

    fn place(&self, body: &Fighter) -> Pos2 {
        self.view.screen(body.previous.lerp(body.position, self.between))
    }

    fn below(&self, body: &Fighter) -> Pos2 {
        self.place(body) + vec2(0.0, self.radius() + 3.0)
    }

    /// The floor and the obstacles. What the player cannot see is in shadow.
    fn ground(&self) {
        let (painter, colors, view) = (self.painter, self.colors, self.view);
        let (lit, shadow) = match colors.canvas.r() < 128 {
            true => (colors.card.lerp_to_gamma(colors.control, 0.25), colors.canvas.lerp_to_gamma(colors.card, 0.45)),
            false => (colors.card, colors.panel.lerp_to_gamma(colors.control, 0.5)),
        };
        painter.rect_filled(view.floor, 0, lit);
        let eye = self.place(&self.fight.player.body);
        for obstacle in &self.fight.terrain.obstacles {
            let (centre, radius) = (view.screen(obstacle.centre), view.length(obstacle.radius));
            let (offset, far) = (centre - eye, 8.0 * view.floor.width());
            let half = (radius / offset.length().max(radius)).asin();
            let [left, middle, right] = [-half, 0.0, half].map(|turn| Vec2::angled(offset.angle() + turn));
            let near = offset.length() * half.cos();
            let corners =
                vec![eye + left * near, eye + left * far, eye + middle * far, eye + right * far, eye + right * near];
            painter.add(Shape::convex_polygon(corners, shadow, Stroke::NONE));
        }
        for (x, y) in (1..SIZE.x as usize / 3).flat_map(|x| (1..SIZE.y as usize / 3).map(move |y| (x, y))) {
            painter.circle_filled(view.screen(Point::new(x as f64, y as f64) * 3.0), 0.8, colors.edge);
        }
        for obstacle in &self.fight.terrain.obstacles {
            painter.circle(
                view.screen(obstacle.centre),
                view.length(obstacle.radius),
                colors.hover,
                (1.0, colors.weak.gamma_multiply(0.4)),
            );
        }
        painter.rect_stroke(view.floor, 0, (1.0, colors.edge), egui::StrokeKind::Inside);
    }

    /// A health kit is a cross and a box of ammunition three rounds. One that is taken is a ring that fills again.
    fn pickup(&self, pickup: &Pickup) {
        let (at, size) = (self.view.screen(pickup.position), 0.55 * self.radius());
        let color = if pickup.supply == Supply::Health { self.colors.good } else { self.colors.warning };
        if pickup.ready_at > self.time {
            return self.arc(
                at,
                size + 1.0,
                1.0 - (pickup.ready_at - self.time) / RESPAWN,
                (1.0, color.gamma_multiply(0.4)).into(),
            );
        }
        self.painter.rect(
            Rect::from_center_size(at, Vec2::splat(2.0 * size + 5.0)),
            2,
            self.colors.canvas,
            (1.0, color.gamma_multiply(0.5)),
            egui::StrokeKind::Inside,
        );
        let upright = |aside: f32| [at + vec2(aside, -size), at + vec2(aside, size)];
        let lines = match pickup.supply {
            Supply::Health => vec![upright(0.0), [at - vec2(size, 0.0), at + vec2(size, 0.0)]],
            Supply::Ammo => [-0.7, 0.0, 0.7].map(|aside| upright(aside * size)).into(),
        };
        let width = if pickup.supply == Supply::Health { 0.6 * size } else { 0.35 * size };
        lines.into_iter().for_each(|line| _ = self.painter.line_segment(line, (width, color)));
    }

    /// A share of a circle, clockwise from its top.
    fn arc(&self, at: Pos2, radius: f32, share: f64, stroke: Stroke) {
        let point =
            |step: u8| at + Vec2::angled(TAU * (share.clamp(0.0, 1.0) as f32 * f32::from(step) / 20.0 - 0.25)) * radius;
        self.painter.line((0..=20).map(point).collect(), stroke);
    }

    fn remains(&self, body: &Fighter) {
        let (at, size) = (self.place(body), 0.55 * self.radius());
        for arm in [vec2(size, size), vec2(size, -size)] {
            self.painter.line_segment([at - arm, at + arm], (1.5, self.colors.weak.gamma_multiply(0.7)));
        }
        let age = ((self.time - body.hurt_at) / 0.5) as f32;
        if age < 1.0 && !self.fight.is_over() {
            self.painter.circle_stroke(
                at,
                self.radius() * (1.0 + 2.0 * age),
                (2.0, self.colors.strong.gamma_multiply(1.0 - age.max(0.0))),
            );
        }
    }

    fn shot(&self, shot: &Shot) {
        let (age, [from, to]) = (
            ((self.time - shot.time) / AFTERGLOW).clamp(0.0, 1.0) as f32,
            [shot.from, shot.to].map(|it| self.view.screen(it)),
        );
        let color =
            shot.by.map_or(self.colors.strong, |index| action_color(self.fight.record.action_of(index), self.colors));
        let color = color.gamma_multiply(1.0 - age);
        if shot.weapon == Weapon::Blade {
            let swing = |turn: f32| from + Vec2::angled((to - from).angle() + turn) * 2.4 * self.radius();
            self.painter.line([-0.8, -0.4, 0.0, 0.4, 0.8].map(swing).into(), (2.0, color));
        } else {
            self.painter.line_segment([from.lerp(to, age), to], (if shot.is_hit { 1.5 } else { 0.8 }, color));
        }
    }

    /// A body's weapon, which shows where it faces, and its health as a bar above it.
    fn arms(&self, body: &Fighter, weapon: Weapon, color: Color32, full_health: f64) {
        let (at, radius, facing) = (self.place(body), self.radius(), self.view.direction(body.facing));
        if weapon == Weapon::Gun {
            self.painter.line_segment([at, at + facing * 1.75 * radius], (0.4 * radius, color));
        } else {
            let base = facing.rot90() * 0.7 * radius;
            self.painter.add(Shape::convex_polygon(
                vec![at + base, at + facing * 2.0 * radius, at - base],
                color,
                Stroke::NONE,
            ));
        }
        let share = (body.health / full_health).min(1.0) as f32;
        if share < 1.0 || self.fight.agents.len() <= FEW {
            let bar = Rect::from_center_size(at - vec2(0.0, radius + 5.0), vec2(2.6 * radius, 2.5));
            self.painter.rect_filled(bar, 1, self.colors.edge);
            let fill = if share > 0.3 { self.colors.good } else { self.colors.error };
            self.painter.rect_filled(bar.with_max_x(bar.left() + share * bar.width()), 1, fill);
        }
    }

    fn flashing(&self, body: &Fighter, color: Color32, flash: Color32) -> Color32 {
        color.lerp_to_gamma(flash, (1.0 - (self.time - body.hurt_at) / FLASH).clamp(0.0, 0.8) as f32)
    }

    fn agent(&self, index: usize) {
        let (fight, body, radius) = (self.fight, &self.fight.agents[index].body, self.radius());
        let (at, color) = (self.place(body), action_color(fight.record.action_of(index), self.colors));
        self.arms(body, fight.wiring.weapon(index, &fight.params), color, fight.params.health);
        self.painter.circle(at, radius, self.flashing(body, color, self.colors.strong), (1.0, self.colors.canvas));
        if body.reloading > 0.0 {
            self.arc(at, radius + 2.0, body.reloading / fight.params.reload_time, (1.5, self.colors.warning).into());
        }
        if fight.agents.len() <= FEW && radius >= 5.5 {
            self.painter.text(
                at,
                Align2::CENTER_CENTER,
                index + 1,
                egui::FontId::proportional(1.35 * radius),
                self.colors.on_accent,
            );
        }
    }

    /// The player is a diamond, so that it differs from the agents by more than colour.
    fn player(&self) {
        let (body, colors) = (&self.fight.player.body, self.colors);
        if !body.is_alive() {
            return self.remains(body);
        }
        self.arms(body, Weapon::Gun, colors.strong, self.fight.params.player_health);
        let corners =
            [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|it| self.place(body) + it * 1.3 * self.radius());
        self.painter.add(Shape::convex_polygon(
            corners.into(),
            self.flashing(body, colors.strong, colors.error),
            (1.0, colors.canvas),
        ));
    }

    /// An agent's action in words, with the reason if it comes to nothing.
    fn caption(&self, index: usize, plates: &mut Plates<'_>) {
        let (fight, agent) = (self.fight, &self.fight.agents[index]);
        let Some(action) = fight.record.action_of(index) else { return };
        let hitch = match agent.behaviour {
            Behaviour::Idle if action.place.is_some_and(|it| fight.wiring.behaviours.get(it) == Some(&None)) => {
                " (unbound)"
            }
            Behaviour::Attack if agent.body.ammo == 0 && fight.wiring.reloads() => " (no ammo)",
            Behaviour::Heal if fight.pickups.nearest(Supply::Health, agent.body.position, fight.time()).is_none() => {
                " (no kit)"
            }
            _ => "",
        };
        let (words, color) = (name::excerpt(&action.label) + hitch, action_color(Some(action), self.colors));
        let (at, gap) = (self.place(&agent.body), self.radius() + 5.0);
        let places = [
            (self.below(&agent.body), Align2::CENTER_TOP),
            (at + vec2(gap, 0.0), Align2::LEFT_CENTER),
            (at - vec2(gap, 0.0), Align2::RIGHT_CENTER),
        ];
        places.into_iter().any(|(at, anchor)| plates.add(at, anchor, &words, theme::TINY, color));
    }
}

/// The player's health and the squad's strength, above the floor.
fn tally(ui: &Ui, view: View, fight: &Fight, title: Option<&str>) {
    let (colors, painter, floor) = (colors(ui), ui.painter(), view.floor);
    let y = floor.top() - TALLY / 2.0;
    let name = painter.text(pos2(floor.left(), y), Align2::LEFT_CENTER, "Player", theme::SMALL, colors.text);
    let bar = Rect::from_min_size(pos2(name.right() + 6.0, y - 3.0), vec2(0.2 * floor.width(), 6.0));
    layout::bar(ui, bar, fight.player.body.health / fight.params.player_health, colors.strong);
    let squad = format!("{} · {} of {}", title.unwrap_or("Squad"), fight.survivors(), fight.agents.len());
    painter.text(pos2(floor.right(), y), Align2::RIGHT_CENTER, squad, theme::SMALL, colors.strong);
}
