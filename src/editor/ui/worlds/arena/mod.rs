//! The arena's views, and what the pointer and the keys do in it.

mod bindings;
mod picture;
mod timeline;

use egui::{EventFilter, Key, PointerButton, Pos2, Response, RichText, Role, Sense, Ui, vec2};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::Domain;
use fuzzyforge::internal::sim::worlds::arena::{BODY, Fight, Params, Style};

use super::{RunSide, WorldScene, WorldView};
use crate::editor::session::document::ScenarioEdit;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Named, dropdown, layout};
use picture::View;

/// The key of the constant that says how the player fights.
const STYLE: &str = "player";

#[derive(Default)]
struct ArenaView {
    /// Whether the player is being dragged.
    is_holding: bool,
    bindings: bindings::Table,
}

pub fn view() -> Box<dyn WorldView> {
    Box::<ArenaView>::default()
}

impl WorldView for ArenaView {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = response.named(Role::Canvas, &format!("{} arena", scene.title(side).unwrap_or("Enemy")));
        layout::card(ui, rect);
        let Some(fight) = scene.state::<Fight>(side) else { return };
        let (view, followed) = (View::new(rect), scene.preview.followed.filter(|_| side == RunSide::Edited));
        let hovered = response.hover_pos().filter(|_| side == RunSide::Edited).and_then(|at| agent_at(fight, view, at));
        let singled_out = [followed.map(|index| index as usize), hovered];
        picture::paint(ui, view, fight, scene.preview.between, singled_out, scene.title(side));

        if hovered.is_some() {
            ui.set_cursor_icon(egui::CursorIcon::PointingHand);
        }
        if response.clicked() && side == RunSide::Edited {
            // From the keyboard there is no pointer, so the next agent is meant.
            let next =
                || Some(followed.map_or(0, |index| index as usize + 1)).filter(|&index| index < fight.agents.len());
            let agent = response.interact_pointer_pos().map_or_else(next, |at| agent_at(fight, view, at));
            scene.act(PreviewAction::Follow(agent.map(|index| index as u32)));
            response.request_focus();
        }
        self.drag_player(ui, &response, view, fight, scene);
        if side == RunSide::Edited {
            steer_player(ui, &response, view, fight, scene);
        }
    }

    fn aspect(&self) -> f32 {
        1.42
    }

    fn instruments(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        layout::card(ui, ui.max_rect());
        let ui = &mut layout::child(ui, ui.max_rect().shrink2(vec2(8.0, 4.0)), "actions");
        ui.spacing_mut().item_spacing.y = 3.0;
        layout::heading(ui, "Actions", |ui| style_picker(ui, scene));
        let Some(fight) = scene.state::<Fight>(RunSide::Edited) else { return };
        if ui.available_height() > 150.0 {
            ui.allocate_ui(vec2(ui.available_width(), 30.0), |ui| {
                ui.set_min_height(30.0);
                ui.label(RichText::new(story(fight, scene)).small());
            });
        }
        timeline::show(ui, fight, scene);
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        self.bindings.button(ui, scene);
    }
}

impl ArenaView {
    fn drag_player(&mut self, ui: &Ui, response: &Response, view: View, fight: &Fight, scene: &mut WorldScene<'_>) {
        let at =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()).or(response.hover_pos());
        let is_on_player = at.is_some_and(|at| view.screen(fight.player.body.position).distance(at) < reach(view));
        if is_on_player {
            ui.set_cursor_icon(egui::CursorIcon::Grab);
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.is_holding = is_on_player;
            response.request_focus();
        }
        if self.is_holding && (response.dragged() || response.drag_stopped()) {
            let place = response.interact_pointer_pos().filter(|_| response.dragged()).map(|at| view.world(at));
            self.is_holding = place.is_some();
            if place.is_none() || response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
                scene.intervene(move |fight: &mut Fight| fight.hold_player(place));
            }
            ui.request_repaint();
        }
    }
}

/// Steers the player by the arrows, or by W, A, S and D, while the arena has the keyboard and runs.
fn steer_player(ui: &Ui, response: &Response, view: View, fight: &Fight, scene: &mut WorldScene<'_>) {
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let is_down = |keys: [Key; 2]| {
        f32::from(
            response.has_focus() && ui.input(|it| !it.modifiers.any() && keys.iter().any(|&key| it.key_down(key))),
        )
    };
    let x = is_down([Key::ArrowRight, Key::D]) - is_down([Key::ArrowLeft, Key::A]);
    let y = is_down([Key::ArrowDown, Key::S]) - is_down([Key::ArrowUp, Key::W]);
    let steering = view.heading(vec2(x, y)).unit();
    if scene.preview.running && steering != fight.player.steering {
        scene.intervene(move |fight: &mut Fight| fight.player.steering = steering);
    }
}

/// How near the pointer must be to the middle of a body. It is generous, since bodies move.
fn reach(view: View) -> f32 {
    view.length(BODY) + 12.0
}

/// The index of the agent under the pointer. One that is alive comes before one that has fallen.
fn agent_at(fight: &Fight, view: View, pointer: Pos2) -> Option<usize> {
    let distances =
        fight.agents.iter().map(|it| (!it.body.is_alive(), view.screen(it.body.position).distance(pointer)));
    let near = distances.enumerate().filter(|(_, (_, distance))| *distance < reach(view));
    near.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal)).map(|(index, _)| index)
}

fn style_picker(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let Some((constant, value)) = scene.preview.setup.constants.iter().find(|(it, _)| it.key == STYLE) else { return };
    let Domain::Word(words) = constant.domain else { return };
    let helps = [
        "Circles the nearest agent, and heals when hurt",
        "Fights at arm's length",
        "Keeps its distance, and hides to reload",
        "Shoots, and moves only as you drag or steer it",
        "Neither moves nor shoots",
    ];
    dropdown(ui, "Player", layout::sentence(words[value as usize]), Some(84.0), |ui| {
        for (index, (word, help)) in words.iter().zip(helps).enumerate() {
            let item = egui::Button::selectable(index == value as usize, layout::sentence(word));
            if ui.add(item.shortcut_text(RichText::new(help).small())).clicked() {
                scene.edit("Change the player", ScenarioEdit::Constant(STYLE.into(), (*word).into()), None);
            }
        }
    });
    ui.label(RichText::new("Player").small().color(colors(ui).weak));
}

/// What the followed agent does and since when, or else what there is to do.
fn story(fight: &Fight, scene: &WorldScene<'_>) -> String {
    let followed = scene.preview.followed.map(|index| index as usize).filter(|&index| index < fight.agents.len());
    let Some((index, choice)) = followed.and_then(|index| Some((index, fight.record.choices[index].last()?))) else {
        return match Params::of(&scene.preview.setup.constants).player {
            Style::Manual => "Drag the player, or click the floor and steer with the arrow keys.".into(),
            _ => "Click an agent to see why it acts, or a band to go back to that choice.".into(),
        };
    };
    let (action, when) =
        (name::excerpt(&fight.record.actions[choice.action].label), scene.preview.describe(choice.step));
    let fate = if fight.agents[index].body.is_alive() { "" } else { ", and fell" };
    format!("Agent {} took up {action} at {when}{fate}. The probe shows why.", index + 1)
}
