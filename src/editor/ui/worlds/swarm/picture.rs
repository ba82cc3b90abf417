//! Paints the swarm. All the agents go into one mesh, and all their trails into another.

use egui::{
    Color32, ColorImage, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, TextureId, Ui, Vec2, pos2, vec2,
};
use fuzzyforge::internal::sim::Point;
use fuzzyforge::internal::sim::worlds::swarm::{Bully, Dweeb, Swarm, voronoi};

use crate::editor::session::preview::{Run, TRAIL_STEPS};
use crate::editor::ui::theme::{Colors, colors};
use crate::editor::ui::widgets::curves;

/// The partition takes time in the square of the bullies, so past this many it is not drawn.
const MAX_CELLS: usize = 400;
/// Of more dweebs or bullies than this, each is only a dot, and does not show where it faces.
const MAX_DARTS: [usize; 2] = [400, 100];

/// What is drawn besides the agents.
#[derive(Clone, Copy)]
pub struct Layers {
    pub trails: bool,
    pub spots: bool,
    /// Whether to draw the partition. With `None`, it is drawn if the bullies stand still.
    pub partition: Option<bool>,
}

impl Default for Layers {
    fn default() -> Self {
        Self { trails: true, spots: true, partition: None }
    }
}

impl Layers {
    pub fn shows_partition(self, swarm: &Swarm) -> bool {
        self.partition.unwrap_or(swarm.params.bully_speed == 0.0)
    }
}

/// The colour of each kind of thing in the swarm.
pub struct Inks {
    pub dweeb: Color32,
    pub chased: Color32,
    pub bully: Color32,
    pub death: Color32,
}

impl Inks {
    pub fn of(colors: &Colors) -> Self {
        Self { dweeb: colors.series(0), chased: colors.strong, bully: colors.series(5), death: colors.series(3) }
    }
}

#[derive(Clone, Copy)]
pub struct View {
    /// The part of the screen that is drawn on.
    pub rect: Rect,
    /// Where the arena's corner at 0, 0 is on the screen.
    origin: Pos2,
    scale: f64,
    pub side: f64,
    /// How far the agents are between their last two places.
    pub between: f64,
}

impl View {
    /// A view that has `centre`, as a share of the arena, in its middle.
    pub fn new(rect: Rect, side: f64, centre: Point, zoom: f64, between: f64) -> Self {
        let size = f64::from((rect.size().min_elem() - 16.0).max(8.0)) * zoom;
        let origin = rect.center() - vec2((centre.x * size) as f32, (-centre.y * size) as f32);
        Self { rect, origin, scale: size / side, side, between }
    }

    pub fn screen(self, point: Point) -> Pos2 {
        self.origin + flipped(point * self.scale)
    }

    pub fn world(self, at: Pos2) -> Point {
        Point::new((at.x - self.origin.x).into(), (self.origin.y - at.y).into()) * (1.0 / self.scale)
    }

    pub fn dweeb(self, dweeb: &Dweeb) -> Pos2 {
        self.screen(dweeb.previous.lerp(dweeb.position, self.between))
    }

    pub fn bully(self, bully: &Bully) -> Pos2 {
        self.screen(bully.previous.lerp(bully.position, self.between))
    }

    pub fn painter(self, ui: &Ui) -> Painter {
        ui.painter().with_clip_rect(self.rect.shrink(1.0).intersect(ui.clip_rect()))
    }
}

/// A vector of the world as it points on the screen.
pub fn flipped(point: Point) -> Vec2 {
    vec2(point.x as f32, -point.y as f32)
}

/// A white disc with a soft edge, which makes each square of the mesh a dot.
pub fn disc(ctx: &egui::Context) -> TextureHandle {
    const SIZE: usize = 16;
    let pixel = |index: usize| {
        let from_centre = (vec2((index % SIZE) as f32, (index / SIZE) as f32) - Vec2::splat(7.5)).length();
        Color32::WHITE.gamma_multiply(((7.5 - from_centre) / 2.0).clamp(0.0, 1.0))
    };
    ctx.load_texture(
        "disc",
        ColorImage::new([SIZE; 2], (0..SIZE * SIZE).map(pixel).collect()),
        egui::TextureOptions::LINEAR,
    )
}

/// A dweeb as a drop that points along `facing`, which is a unit vector or zero.
pub fn paint_dweeb(painter: &Painter, at: Pos2, facing: Vec2, radius: f32, color: Color32) {
    painter.circle_filled(at, radius, color);
    if facing != Vec2::ZERO {
        let base = facing.rot90() * 0.85 * radius;
        painter.add(Shape::convex_polygon(vec![at + base, at + facing * 2.3 * radius, at - base], color, Stroke::NONE));
    }
}

/// A bully as an arrowhead, or as a ring while it stands still, so that it differs from a dweeb by more than colour.
pub fn paint_bully(painter: &Painter, at: Pos2, facing: Vec2, radius: f32, colors: &Colors) {
    let color = Inks::of(colors).bully;
    if facing == Vec2::ZERO {
        painter.circle_stroke(at, 0.7 * radius, (0.6 * radius, color));
    } else {
        let (back, aside) = (at - facing * radius, facing.rot90() * radius);
        painter.add(Shape::convex_polygon(
            vec![back + aside, at + facing * 1.4 * radius, back - aside],
            color,
            (0.8, colors.canvas),
        ));
    }
}

/// The place that a bully aims at, as a cross.
pub fn paint_aim(painter: &Painter, at: Pos2, color: Color32) {
    for arm in [vec2(3.0, 3.0), vec2(3.0, -3.0)] {
        painter.line_segment([at - arm, at + arm], (1.2, color));
    }
}

pub fn paint(ui: &Ui, view: View, run: &Run, layers: Layers, disc: TextureId) {
    let Some(swarm) = run.state().and_then(|state| state.downcast::<Swarm>()) else { return };
    let (colors, painter) = (colors(ui), &view.painter(ui));
    let (inks, clip) = (Inks::of(colors), painter.clip_rect());
    let floor = Rect::from_two_pos(view.screen(Point::default()), view.screen(Point::new(view.side, view.side)));
    painter.rect(floor, 0, colors.canvas, (1.0, colors.hover), egui::StrokeKind::Outside);

    if layers.shows_partition(swarm) && swarm.bullies.len() <= MAX_CELLS {
        let sites: Vec<Point> = swarm.bullies.iter().map(|it| it.previous.lerp(it.position, view.between)).collect();
        for own in 0..sites.len() {
            let corners = voronoi::cell(&sites, own, view.side).into_iter().map(|corner| view.screen(corner));
            painter.add(Shape::closed_line(corners.collect(), (1.0, colors.weak.gamma_multiply(0.3))));
        }
    }
    if layers.trails {
        paint_trails(painter, view, run, swarm.dweebs.len(), &inks);
    }

    let mut mesh = Mesh::with_texture(disc);
    let mut dot = |at: Pos2, radius: f32, color| {
        let rect = Rect::from_center_size(at, Vec2::splat(2.0 * radius + 1.0));
        if clip.intersects(rect) {
            mesh.add_rect_with_uv(rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), color);
        }
    };
    for &(at, deaths) in swarm.tally.spots.groups.iter().filter(|_| layers.spots) {
        dot(view.screen(at), 2.5 + 1.6 * (deaths as f32).powf(0.3), inks.death.gamma_multiply(0.38));
    }
    let radius = (0.15 * floor.width() / (swarm.population() as f32).sqrt())
        .clamp(0.9, 2.4)
        .max((view.scale as f32 * 0.3).min(5.0));
    let [has_dweeb_darts, has_bully_darts] = [swarm.population() <= MAX_DARTS[0], swarm.bullies.len() <= MAX_DARTS[1]];
    swarm.dweebs.iter().filter(|_| !has_dweeb_darts).for_each(|dweeb| dot(view.dweeb(dweeb), radius, inks.dweeb));
    for at in swarm.bullies.iter().filter(|_| !has_bully_darts).map(|bully| view.bully(bully)) {
        dot(at, radius + 1.0, inks.bully);
        dot(at, 0.35 * (radius + 1.0), colors.canvas);
    }
    painter.add(mesh);
    let facing = |dweeb: &Dweeb| flipped(dweeb.last_move().unit());
    for dweeb in swarm.dweebs.iter().filter(|_| has_dweeb_darts) {
        paint_dweeb(painter, view.dweeb(dweeb), facing(dweeb), radius, inks.dweeb);
    }

    let bullies = swarm.bullies.iter().filter(|_| has_bully_darts);
    let chases = bullies
        .clone()
        .filter(|_| swarm.params.bully_speed > 0.0)
        .filter_map(|it| Some((it, swarm.dweeb(it.target?)?)));
    for (bully, dweeb) in chases.clone() {
        painter.extend(Shape::dotted_line(
            &[view.bully(bully), view.dweeb(dweeb)],
            inks.bully,
            4.0_f32.max(floor.width() / 400.0),
            0.7,
        ));
    }
    for at in bullies.clone().filter_map(|bully| bully.mark).map(|mark| view.screen(mark)) {
        paint_aim(painter, at, inks.bully);
    }
    for bully in bullies {
        paint_bully(
            painter,
            view.bully(bully),
            flipped((bully.position - bully.previous).unit()),
            radius.max(2.0) + 2.4,
            colors,
        );
    }
    // A chased dweeb goes on top, since its bully is often all but on it.
    for (_, dweeb) in chases {
        painter.circle_filled(view.dweeb(dweeb), radius.max(1.8) + 1.0, colors.canvas);
        paint_dweeb(painter, view.dweeb(dweeb), facing(dweeb), radius.max(1.8), inks.chased);
    }
}

fn paint_trails(painter: &Painter, view: View, run: &Run, dweebs: usize, inks: &Inks) {
    let (mut mesh, faintness) = (Mesh::default(), (12.0 / (dweebs as f32).sqrt()).clamp(0.2, 1.0) * 0.45);
    for (age, trail) in run.trails.iter().rev().enumerate() {
        let (fade, walked) = (1.0 - age as f32 / TRAIL_STEPS as f32, if age == 0 { view.between } else { 1.0 });
        for (moves, color, width) in [
            (&trail[0], inks.dweeb.gamma_multiply(faintness * fade), 1.0),
            (&trail[1], inks.bully.gamma_multiply(0.7 * fade), 1.6),
        ] {
            for [from, to] in moves.iter().map(|&[from, to]| [from, from.lerp(to, walked)].map(|it| view.screen(it))) {
                if from != to {
                    let aside = (to - from).normalized().rot90() * width / 2.0;
                    curves::add_quad(&mut mesh, [from + aside, to + aside, to - aside, from - aside], color);
                }
            }
        }
    }
    painter.add(mesh);
}
