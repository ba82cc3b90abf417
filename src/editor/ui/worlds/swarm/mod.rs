//! The swarm's views, and what the pointer does in its arena.

mod charts;
mod picture;

use egui::{Align2, PointerButton, Pos2, Response, Role, Sense, Ui, vec2};
use fuzzyforge::internal::sim::worlds::swarm::{Steering, Swarm};
use fuzzyforge::internal::sim::{Point, State};

use super::{RunSide, WorldScene, WorldView};
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Named, layout};
use picture::{Layers, View};

struct SwarmView {
    /// The point in the middle of the view, as a share of the arena.
    centre: Point,
    zoom: f64,
    layers: Layers,
    /// The index of the bully that is being dragged.
    held: Option<usize>,
    disc: Option<egui::TextureHandle>,
}

pub fn view() -> Box<dyn WorldView> {
    Box::new(SwarmView { centre: Point::new(0.5, 0.5), zoom: 1.0, layers: Layers::default(), held: None, disc: None })
}

impl WorldView for SwarmView {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = response.named(Role::Canvas, &format!("{} arena", scene.title(side).unwrap_or("Swarm")));
        let (Some(swarm), run) = (scene.state::<Swarm>(side), scene.run(side)) else { return };
        let view = View::new(rect, swarm.params.arena, self.centre, self.zoom);
        let disc = self.disc.get_or_insert_with(|| picture::disc(ui.ctx())).id();
        layout::card(ui, rect);
        let between = if swarm.is_over() { 1.0 } else { scene.preview.between };
        picture::paint(ui, view, run, self.layers, between, disc);
        let followed = scene.preview.followed.filter(|_| side == RunSide::Edited).and_then(|id| swarm.dweeb(id));
        let steering =
            scene.preview.runs.observation.as_ref().ok().and_then(|it| it.detail.as_ref()?.downcast_ref::<Steering>());
        if let Some((dweeb, steering)) = followed.zip(steering) {
            picture::paint_steering(ui, view.screen(dweeb.previous.lerp(dweeb.position, between)), steering);
        }
        if let Some(title) = scene.title(side) {
            let text = format!("{title} · {} free", swarm.dweebs.len());
            let galley = ui.painter().layout_no_wrap(text, theme::SMALL, colors(ui).strong);
            let plate = Align2::LEFT_TOP.anchor_size(rect.min + vec2(4.0, 4.0), galley.size() + vec2(10.0, 6.0));
            ui.painter().rect_filled(plate, 4, colors(ui).card.gamma_multiply(0.85));
            ui.painter().galley(plate.min + vec2(5.0, 3.0), galley, colors(ui).strong);
        }
        pointer(ui, &response, view, self, swarm, scene);
    }

    fn aspect(&self) -> f32 {
        1.4
    }

    fn instruments(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let Some(swarm) = scene.state::<Swarm>(RunSide::Edited) else { return };
        let (preview, summary) = (scene.preview, &scene.preview.summary);
        let is_probed = scene.workspace.active().is_some_and(|active| preview.probed_inputs(active).is_some());
        ui.spacing_mut().item_spacing = vec2(10.0, 2.0);
        let line = match preview.followed {
            Some(id) if swarm.dweeb(id).is_none() => format!("Dweeb {id} was caught. Step back to see how."),
            Some(id) if preview.switch_that_is_off().is_some() => format!("Following dweeb {id}."),
            Some(id) if is_probed => {
                format!("Following dweeb {id}. The arrows are its pulls, and the probe shows its rules.")
            }
            Some(id) => format!("Following dweeb {id}. The arrows are its pulls."),
            None if summary.is_empty() => "Click a dweeb to follow it. Drag a bully to move it.".into(),
            None => summary.clone(),
        };
        ui.allocate_ui(vec2(ui.available_width(), 30.0), |ui| {
            ui.set_min_height(30.0);
            ui.label(egui::RichText::new(line).small())
                .on_hover_text("Click a dweeb to follow it, drag a bully to move it, and use the wheel to zoom.");
        });
        ui.horizontal_wrapped(|ui| {
            let layers = &mut self.layers;
            let mut partition = layers.shows_partition(swarm);
            ui.checkbox(&mut layers.trails, "Trails");
            ui.checkbox(&mut layers.spots, "Death spots");
            if ui.checkbox(&mut partition, "Voronoi").changed() {
                layers.partition = Some(partition);
            }
        });
        charts::show(ui, swarm);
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
        let followed = clicked_dweeb(swarm, view, response.interact_pointer_pos(), scene.preview.followed);
        scene.act(PreviewAction::Follow(followed));
    }
    if let Some(index) = state.held.filter(|_| response.dragged() || response.drag_stopped()) {
        let place = response.interact_pointer_pos().filter(|_| response.dragged()).map(|at| view.world(at));
        state.held = place.map(|_| index);
        if place.is_none() || response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
            scene.intervene(move |swarm: &mut Swarm| swarm.hold_bully(index, place));
        }
    } else if response.dragged() {
        let moved = view.world(view.screen(Point::default()) - response.drag_delta());
        state.centre = state.centre + moved * (1.0 / view.side);
    }
    let factor = ui.input(|input| f64::from((input.smooth_scroll_delta.y / 250.0).exp() * input.zoom_delta()));
    if let Some(at) = response.hover_pos().filter(|_| factor != 1.0) {
        let (pivot, zoom) = (view.world(at) * (1.0 / view.side), (state.zoom * factor).clamp(1.0, 200.0));
        (state.centre, state.zoom) = (pivot.lerp(state.centre, state.zoom / zoom), zoom);
    }
    let half = 0.5 / state.zoom;
    state.centre = Point::new(state.centre.x.clamp(half, 1.0 - half), state.centre.y.clamp(half, 1.0 - half));
    if response.clicked() || response.dragged() || response.drag_stopped() {
        ui.request_repaint();
    }
}

/// The dweeb under the pointer or, from the keyboard, the next one.
fn clicked_dweeb(swarm: &Swarm, view: View, at: Option<Pos2>, followed: Option<u32>) -> Option<u32> {
    let index = match at {
        Some(at) => nearest(view, at, swarm.dweebs.iter().map(|dweeb| dweeb.position))?,
        None => swarm.dweebs.partition_point(|dweeb| Some(dweeb.id) <= followed),
    };
    swarm.dweebs.get(index).map(|dweeb| dweeb.id)
}

/// The index of the agent that is nearest to the pointer, if any is within reach.
fn nearest(view: View, pointer: Pos2, agents: impl Iterator<Item = Point>) -> Option<usize> {
    let distances = agents.map(|agent| view.screen(agent).distance(pointer)).enumerate();
    distances.filter(|(_, distance)| *distance < 12.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
