//! The line above the preview, and the list of the previews that a design can have.

use egui::{Button, Popup, RichText, Ui};
use fuzzyforge::internal::sim::Pace;

use super::{constants, rivals, roles, scenarios};
use crate::editor::session::Session;
use crate::editor::session::settings::PreviewSize;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::availability::Availability;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::game;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, dropdown, enabled_unless, icon_button, icon_toggle, labelled_button, layout};
use crate::editor::ui::worlds::{WorldScene, WorldView};

const GAME: &str = "Your game";

pub fn show(ui: &mut Ui, availability: Availability<'_>, view: &mut dyn WorldView, scene: &mut WorldScene<'_>) {
    let session = availability.session;
    let (size, shows_game) = (session.settings.preview, session.settings.shows_game);
    ui.horizontal(|ui| {
        ui.set_height(theme::ROW + 10.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        let title = if shows_game { GAME } else { &scene.preview.kind.spec().caption };
        let title = RichText::new(title).color(colors(ui).strong);
        dropdown(ui, "Preview in", title, None, |ui| choices(ui, availability, scene.out));
        if size != PreviewSize::Hidden && !shows_game {
            scenarios::picker(ui, availability, scene);
            view.header(ui, scene);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (icon, name) = match size {
                PreviewSize::Hidden => (Icon::Up, "Show the preview"),
                _ => (Icon::Down, "Hide the preview"),
            };
            if icon_button(ui, icon, name).clicked() {
                scene.out.command(Command::TogglePreview);
            }
            if size != PreviewSize::Hidden {
                tools(ui, session, scene);
            }
        });
    });
}

/// The controls at the right, from right to left.
fn tools(ui: &mut Ui, session: &Session, scene: &mut WorldScene<'_>) {
    let is_full = session.settings.preview == PreviewSize::Full;
    if icon_toggle(ui, Icon::Expand, Command::EnlargePreview.caption(), is_full).clicked() {
        scene.out.command(Command::EnlargePreview);
    }
    if session.settings.shows_game {
        return game::header(ui, session, scene.out);
    }
    if scene.preview.pace() == Pace::Whole {
        if !scene.preview.setup.spec().has_roles() {
            rivals::picker(ui, scene);
        }
        return;
    }
    let is_roomy = ui.available_width() > 200.0;
    let mut flyout_button = |caption, icon| match is_roomy {
        true => ui.add(Button::new(caption).frame_when_inactive(false)),
        false => icon_button(ui, icon, caption),
    };
    let world = flyout_button("World", Icon::Sliders);
    let spec = scene.preview.setup.spec();
    let roles = (spec.has_roles() && !spec.has_open_role()).then(|| flyout_button("Roles", Icon::Link));
    layout::flyout(&world, 440.0, |ui| constants::form(ui, scene));
    roles.iter().for_each(|button| layout::flyout(button, 400.0, |ui| roles::form(ui, scene)));
    let compare = Button::selectable(scene.preview.comparison.is_some(), "Compare");
    if ui.add(compare).on_hover_text("Is my edit better?").clicked() {
        scene.out.command(Command::Compare);
    }
}

/// The button that a design with no preview has in its place.
pub fn offer(ui: &mut Ui, availability: Availability<'_>, out: &mut Outbox) {
    let button = enabled_unless(ui, availability.disabled_reason(Command::PreviewSystem), |ui| {
        labelled_button(ui, Icon::Play, "Preview").accessible_name("Add a preview")
    });
    Popup::menu(&button).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        choices(ui, availability, out);
    });
}

fn choices(ui: &mut Ui, availability: Availability<'_>, out: &mut Outbox) {
    let session = availability.session;
    let shows_game = session.settings.shows_game;
    if session.has_world() {
        let kind = session.preview().kind;
        if ui.selectable_label(!shows_game, &kind.spec().caption).on_hover_text(&kind.spec().help).clicked() {
            out.push(UiAction::ShowWorld(kind));
        }
    }
    if !(session.has_world() && session.preview().kind.spec().has_open_role()) {
        let reason = availability.disabled_reason(Command::PreviewFight);
        let fight = enabled_unless(ui, reason, |ui| ui.selectable_label(false, "A fight in the arena"));
        if fight.on_hover_text("Watch a squad of this enemy fight a player").clicked() {
            out.command(Command::PreviewFight);
        }
    }
    let reason = availability.disabled_reason(Command::PreviewLoop);
    let new_loop = enabled_unless(ui, reason, |ui| ui.selectable_label(false, "A control loop…"));
    if new_loop.on_hover_text("Close a loop around your own plant").clicked() {
        out.command(Command::PreviewLoop);
    }
    if ui.selectable_label(shows_game, GAME).on_hover_text("Your own running game, over the live link").clicked() {
        out.command(Command::ShowGame);
    }
    if shows_game && !session.has_world() && ui.selectable_label(false, "No preview").clicked() {
        out.command(Command::HideGame);
    }
}
