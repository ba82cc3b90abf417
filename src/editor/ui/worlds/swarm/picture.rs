//! Paints the swarm. All the agents go into one mesh, and all their trails into another.

use egui::{Align2, Color32, ColorImage, Mesh, Pos2, Rect, Shape, TextureHandle, TextureId, Ui, Vec2, pos2, vec2};
use fuzzyforge::internal::sim::Point;
use fuzzyforge::internal::sim::worlds::swarm::{Steering, Swarm, voronoi};

use crate::editor::session::preview::{Run, TRAIL_STEPS};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::curves;

/// The partition takes time in the square of the bullies, so past this many it is not drawn.
const MAX_CELLS: usize = 400;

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

#[derive(Clone, Copy)]
pub struct View {
    /// Where the arena's corner at 0, 0 is on the screen.
    origin: Pos2,
    scale: f64,
    pub side: f64,
}

impl View {
    pub fn new(rect: Rect, side: f64, centre: Point, zoom: f64) -> Self {
        let size = f64::from((rect.size().min_elem() - 16.0).max(8.0)) * zoom;
        Self {
            origin: rect.center() - vec2((centre.x * size) as f32, (-centre.y * size) as f32),
            scale: size / side,
            side,
        }
    }

    pub fn screen(self, point: Point) -> Pos2 {
        self.origin + flipped(point * self.scale)
    }

    pub fn world(self, at: Pos2) -> Point {
        Point::new((at.x - self.origin.x).into(), (self.origin.y - at.y).into()) * (1.0 / self.scale)
    }
}

fn flipped(point: Point) -> Vec2 {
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

pub fn paint(ui: &Ui, view: View, run: &Run, layers: Layers, between: f64, disc: TextureId) {
    let Some(swarm) = run.state().and_then(|state| state.downcast::<Swarm>()) else { return };
    let (colors, clip) = (colors(ui), ui.max_rect().shrink(1.0));
    let painter = ui.painter().with_clip_rect(clip);
    let (dweeb_color, bully_color) = (colors.series(0), colors.series(5));
    let floor = Rect::from_two_pos(view.screen(Point::default()), view.screen(Point::new(view.side, view.side)));
    painter.rect(floor, 0, colors.canvas, (1.0, colors.hover), egui::StrokeKind::Outside);

    if layers.shows_partition(swarm) && swarm.bullies.len() <= MAX_CELLS {
        let sites: Vec<Point> =
            swarm.bullies.iter().map(|bully| bully.previous.lerp(bully.position, between)).collect();
        for own in 0..sites.len() {
            let corners = voronoi::cell(&sites, own, view.side).into_iter().map(|corner| view.screen(corner));
            painter.add(Shape::closed_line(corners.collect(), (1.0, colors.weak.gamma_multiply(0.3))));
        }
    }
    if layers.trails {
        let mut mesh = Mesh::default();
        let faintness = (12.0 / (swarm.dweebs.len() as f32).sqrt()).clamp(0.2, 1.0) * 0.45;
        for (age, trail) in run.trails.iter().rev().enumerate() {
            let (fade, walked) = (1.0 - age as f32 / TRAIL_STEPS as f32, if age == 0 { between } else { 1.0 });
            for (moves, color, width) in [
                (&trail[0], dweeb_color.gamma_multiply(faintness * fade), 1.0),
                (&trail[1], bully_color.gamma_multiply(0.7 * fade), 1.6),
            ] {
                moves.iter().for_each(|&[from, to]| {
                    add_segment(&mut mesh, view.screen(from), view.screen(from.lerp(to, walked)), width, color)
                });
            }
        }
        painter.add(mesh);
    }

    let mut mesh = Mesh::with_texture(disc);
    let mut dot = |at: Point, radius: f32, color| {
        let rect = Rect::from_center_size(view.screen(at), Vec2::splat(2.0 * radius + 1.0));
        if clip.intersects(rect) {
            mesh.add_rect_with_uv(rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), color);
        }
    };
    for &(at, deaths) in swarm.tally.spots.groups.iter().filter(|_| layers.spots) {
        dot(at, 2.5 + 1.6 * (deaths as f32).powf(0.3), colors.series(3).gamma_multiply(0.38));
    }
    let radius = (0.15 * floor.width() / (swarm.population() as f32).sqrt())
        .clamp(0.9, 2.8)
        .max((view.scale as f32 * 0.3).min(5.0));
    swarm.dweebs.iter().for_each(|dweeb| dot(dweeb.previous.lerp(dweeb.position, between), radius, dweeb_color));
    let bully_radius = if swarm.bullies.len() > 100 { radius + 1.0 } else { radius.max(2.0) + 2.2 };
    for at in swarm.bullies.iter().map(|bully| bully.previous.lerp(bully.position, between)) {
        // A ring, so that bullies differ from dweebs by more than colour.
        dot(at, bully_radius, bully_color);
        dot(at, bully_radius * 0.35, colors.canvas);
    }
    painter.add(mesh);
}

fn add_segment(mesh: &mut Mesh, from: Pos2, to: Pos2, width: f32, color: Color32) {
    if from != to {
        let aside = (to - from).normalized().rot90() * width / 2.0;
        curves::add_quad(mesh, [from + aside, to + aside, to - aside, from - aside], color);
    }
}

/// The followed dweeb's pulls as labelled arrows, and the step that they add up to.
pub fn paint_steering(ui: &Ui, at: Pos2, steering: &Steering) {
    const LENGTH: f32 = 44.0;
    let (colors, painter) = (colors(ui), ui.painter());
    let names = ["bully", "wall", "corner", "pursued", "momentum", "twiddle"];
    let pulls = steering
        .pulls
        .iter()
        .zip(names)
        .zip([5, 1, 2, 3, 6, 7])
        .map(|((pull, name), color)| (*pull, name, colors.series(color), 1.4));
    let mut labels: Vec<(Rect, _)> = Vec::new();
    for (pull, name, color, width) in std::iter::once((steering.step, "step", colors.strong, 2.2)).chain(pulls) {
        let arrow = flipped(pull.unit() * pull.length().min(1.5)) * LENGTH;
        if arrow.length() < 4.0 {
            continue;
        }
        let (tip, back) = (at + arrow, -arrow.normalized() * 6.0);
        painter.line_segment([at, tip], (width, color));
        painter.line(vec![tip + back + back.rot90() * 0.5, tip, tip + back - back.rot90() * 0.5], (width, color));
        let galley = painter.layout_no_wrap(name.into(), theme::TINY, color);
        let label = Align2::CENTER_CENTER
            .anchor_size(tip + arrow.normalized() * (galley.size() / 2.0 + Vec2::splat(4.0)), galley.size());
        if labels.iter().all(|(other, _)| !other.intersects(label)) {
            labels.push((label, galley));
        }
    }
    // Last, and on plates, since a longer arrow may run through a shorter one's label.
    for (label, galley) in labels {
        painter.rect_filled(label.expand2(Vec2::X * 2.0), 3, colors.canvas.gamma_multiply(0.85));
        painter.galley(label.min, galley, colors.text);
    }
    painter.circle_stroke(at, 6.0, (1.5, colors.strong));
}
