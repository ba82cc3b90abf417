//! The swarm's views, and what the pointer does in its arena.

mod charts;
mod marks;
mod picture;

use egui::{Align2, PointerButton, Popup, Pos2, Rect, Response, Role, Sense, Ui, vec2};
use fuzzyforge::internal::sim::worlds::swarm::{Part, Steering, Swarm, Tactics, bully_id};
use fuzzyforge::internal::sim::{Point, State};

use super::plate::Plates;
use super::{RunSide, WorldScene, WorldView};
use crate::editor::session::document::DocumentId;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::Action;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};
use picture::{Layers, View};

/// A bully that twiddles at least this often is worth a close-up.
const DRUNK: f64 = 0.5;
const WHOLE: Camera = Camera { centre: Point::new(0.5, 0.5), zoom: 1.0 };

#[derive(Clone, Copy)]
struct Camera {
    /// The point in the middle of the view, as a share of the arena.
    centre: Point,
    zoom: f64,
}

struct SwarmView {
    /// The document whose scenario the camera is for.
    scenario: Option<DocumentId>,
    camera: Camera,
    layers: Layers,
    /// The index of the bully that is being dragged.
    held: Option<usize>,
    disc: Option<egui::TextureHandle>,
}

pub fn view() -> Box<dyn WorldView> {
    Box::new(SwarmView { scenario: None, camera: WHOLE, layers: Layers::default(), held: None, disc: None })
}

impl WorldView for SwarmView {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        if self.scenario.replace(scene.document.id) != Some(scene.document.id) {
            (self.camera, self.layers.partition) = (WHOLE, None);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = response.named(Role::Canvas, &format!("{} arena", scene.title(side).unwrap_or("Swarm")));
        let (Some(swarm), preview) = (scene.state::<Swarm>(side), scene.preview) else { return };
        let between = if swarm.is_over() { 1.0 } else { preview.between };
        let view = View::new(rect, swarm.params.arena, self.camera.centre, self.camera.zoom, between);
        let disc = self.disc.get_or_insert_with(|| picture::disc(ui.ctx())).id();
        layout::card(ui, rect);
        picture::paint(ui, view, scene.run(side), self.layers, disc);
        marks::paint(ui, view, swarm, preview.speed);
        let place = |id| swarm.dweeb(id).map(|it| view.dweeb(it)).or_else(|| Some(view.bully(swarm.bully(id)?)));
        let steering =
            preview.runs.observation.as_ref().ok().and_then(|it| it.detail.as_ref()?.downcast_ref::<Steering>());
        if let Some((at, steering)) = preview.followed.filter(|_| side == RunSide::Edited).and_then(place).zip(steering)
        {
            marks::paint_steering(ui, view, at, steering);
        }
        let zoom = (self.camera.zoom > 1.0).then(|| format!("Zoomed {:.1}×", self.camera.zoom));
        let title = scene.title(side).map(|title| format!("{title} · {} free", swarm.dweebs.len()));
        if let Some(words) = title.or(zoom) {
            let (painter, at) = (view.painter(ui), rect.min + vec2(5.0, 5.0));
            Plates::new(&painter, colors(ui).card).add(at, Align2::LEFT_TOP, &words, theme::SMALL, colors(ui).strong);
            ui.interact(Rect::from_min_size(at, vec2(1.0, 1.0)), response.id.with("title"), Sense::hover())
                .named(Role::Label, &words);
        }
        pointer(ui, &response, view, self, swarm, scene);
    }

    fn instruments(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let Some(swarm) = scene.state::<Swarm>(RunSide::Edited) else { return };
        ui.spacing_mut().item_spacing = vec2(10.0, 2.0);
        ui.allocate_ui(vec2(ui.available_width(), 30.0), |ui| {
            ui.set_min_height(30.0);
            ui.label(egui::RichText::new(story(swarm, scene)).small())
                .on_hover_text("Click an agent to follow it, drag a bully to move it, and use the wheel to zoom.");
        });
        marks::legend(ui, swarm);
        ui.add_space(4.0);
        let mut room = ui.available_rect_before_wrap();
        if let Some(subject) = subject(swarm, scene.preview.between).filter(|_| room.height() > 110.0) {
            let (close_up, rest) =
                layout::split_down(room, if room.height() > 190.0 { room.height() - 80.0 } else { room.height() });
            self.close_up(ui, close_up, subject, swarm, scene);
            room = rest;
        }
        if room.height() > 50.0 {
            charts::show(&mut layout::child(ui, room, "charts"), swarm);
        }
    }

    fn aspect(&self) -> f32 {
        1.2
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let Some(swarm) = scene.state::<Swarm>(RunSide::Edited) else { return };
        let button = ui.add(egui::Button::new("Show").frame_when_inactive(false));
        Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let (mut partition, layers) = (self.layers.shows_partition(swarm), &mut self.layers);
            ui.checkbox(&mut layers.trails, "Trails");
            ui.checkbox(&mut layers.spots, "Death spots");
            if ui.checkbox(&mut partition, "Voronoi").changed() {
                layers.partition = Some(partition);
            }
        });
    }
}

impl SwarmView {
    /// Draws so many of a bully's steps around one place, since the whole arena is too small to show a leap or a stagger.
    fn close_up(&self, ui: &mut Ui, rect: Rect, (at, steps): (Point, f64), swarm: &Swarm, scene: &WorldScene<'_>) {
        let (side, Some(disc)) = (swarm.params.arena, &self.disc) else { return };
        let zoom = side / (steps * swarm.params.bully_speed.max(1.0));
        let view = View::new(rect, side, at * (1.0 / side), zoom, scene.preview.between);
        layout::card(ui, rect);
        picture::paint(ui, view, scene.run(RunSide::Edited), self.layers, disc.id());
        marks::paint(ui, view, swarm, scene.preview.speed);
        ui.painter().rect_stroke(rect, theme::RADIUS, colors(ui).outline(), egui::StrokeKind::Inside);
        ui.painter().text(rect.min + vec2(6.0, 4.0), Align2::LEFT_TOP, "Close up", theme::TINY, colors(ui).weak);
        ui.interact(rect, ui.scope_id().with("close-up"), Sense::hover()).named(Role::Image, "Close up");
    }
}

/// What is worth a close-up, with how many of a bully's steps to show: the dweeb that has played dead the longest, or
/// else a drunk bully.
fn subject(swarm: &Swarm, between: f64) -> Option<(Point, f64)> {
    let marks = swarm.marks().iter().filter(|mark| mark.part == Part::PlayingDead && mark.is_lasting());
    let possum = marks.filter_map(|mark| swarm.dweeb(mark.dweeb)).next().map(|dweeb| (dweeb.position, 1.6));
    let is_drunk = swarm.params.bully_twiddle >= DRUNK && swarm.params.bully_brain == Tactics::Chase;
    possum.or(swarm.bullies.first().filter(|_| is_drunk).map(|it| (it.previous.lerp(it.position, between), 12.0)))
}

/// Whom the user follows, or else what to watch for.
fn story(swarm: &Swarm, scene: &WorldScene<'_>) -> String {
    let preview = scene.preview;
    let Some(id) = preview.followed else {
        let advice = "Click an agent to follow it. Drag a bully to move it.";
        return if preview.summary.is_empty() { advice.into() } else { preview.summary.clone() };
    };
    let (role, who) = match swarm.role_of(id) {
        (role, number) if swarm.bully(id).is_some() => (role, format!("bully {number}")),
        (role, _) if swarm.dweeb(id).is_some() => (role, format!("dweeb {id}")),
        _ => return format!("Dweeb {id} was caught. Step back to see how."),
    };
    match scene.workspace.active().is_some_and(|active| preview.probed_inputs(active).is_some()) {
        _ if preview.switch_of(role).is_some() => format!("Following {who}."),
        true => format!("Following {who}. The arrows are its pulls, and the probe shows its rules."),
        false => format!("Following {who}. The arrows are its pulls."),
    }
}

fn pointer(ui: &Ui, response: &Response, view: View, state: &mut SwarmView, swarm: &Swarm, scene: &mut WorldScene<'_>) {
    let at =
        ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()).or(response.hover_pos());
    let bully = at.and_then(|at| nearest(view, at, swarm.bullies.iter().map(|bully| bully.position)));
    if bully.is_some() {
        ui.set_cursor_icon(egui::CursorIcon::Grab);
    }
    if response.drag_started_by(PointerButton::Primary) {
        state.held = bully;
    }
    if response.clicked() {
        let followed = clicked_agent(swarm, view, response.interact_pointer_pos(), scene);
        scene.act(PreviewAction::Follow(followed));
        // The probe shows the selected system, so a click on the other side's agent selects the other side's.
        let (preview, role) = (scene.preview, followed.map(|id| swarm.role_of(id).0));
        let selected = scene.workspace.active().and_then(|active| preview.part_of(active));
        let other = role.filter(|&role| selected.is_some_and(|own| own != role) && preview.switch_of(role).is_none());
        other.and_then(|role| preview.holder(role)).into_iter().for_each(|source| scene.out.push(Action::Open(source)));
    }
    if let Some(index) = state.held.filter(|_| response.dragged() || response.drag_stopped()) {
        let place = response.interact_pointer_pos().filter(|_| response.dragged()).map(|at| view.world(at));
        state.held = place.map(|_| index);
        if place.is_none() || response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
            scene.intervene(move |swarm: &mut Swarm| swarm.hold_bully(index, place));
        }
    } else if response.dragged() {
        let moved = view.world(view.screen(Point::default()) - response.drag_delta());
        state.camera.centre = state.camera.centre + moved * (1.0 / view.side);
    }
    let factor = ui.input(|input| f64::from((input.smooth_scroll_delta.y / 250.0).exp() * input.zoom_delta()));
    if let Some(at) = response.hover_pos().filter(|_| factor != 1.0) {
        let (pivot, zoom) = (view.world(at) * (1.0 / view.side), (state.camera.zoom * factor).clamp(1.0, 200.0));
        (state.camera.centre, state.camera.zoom) = (pivot.lerp(state.camera.centre, state.camera.zoom / zoom), zoom);
    }
    let half = 0.5 / state.camera.zoom;
    state.camera.centre =
        Point::new(state.camera.centre.x.clamp(half, 1.0 - half), state.camera.centre.y.clamp(half, 1.0 - half));
    if response.clicked() || response.dragged() || response.drag_stopped() {
        ui.request_repaint();
    }
}

/// The id of the dweeb or the fuzzy bully under the pointer or, from the keyboard, of the next dweeb.
fn clicked_agent(swarm: &Swarm, view: View, at: Option<Pos2>, scene: &WorldScene<'_>) -> Option<u32> {
    let is_fuzzy = |&(id, _): &(u32, Point)| scene.preview.switch_of(swarm.role_of(id).0).is_none();
    let bullies = swarm.bullies.iter().enumerate().map(|(index, it)| (bully_id(index), it.position)).filter(is_fuzzy);
    let mut agents = swarm.dweebs.iter().map(|dweeb| (dweeb.id, dweeb.position)).chain(bullies);
    let index = match at {
        Some(at) => nearest(view, at, agents.clone().map(|(_, position)| position))?,
        None => swarm.dweebs.partition_point(|dweeb| Some(dweeb.id) <= scene.preview.followed),
    };
    agents.nth(index).map(|(id, _)| id)
}

/// The index of the agent that is nearest to the pointer, if any is within reach.
fn nearest(view: View, pointer: Pos2, agents: impl Iterator<Item = Point>) -> Option<usize> {
    let distances = agents.map(|agent| view.screen(agent).distance(pointer)).enumerate();
    distances.filter(|(_, distance)| *distance < 12.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
