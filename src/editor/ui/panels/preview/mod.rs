//! The preview: a world that runs on the open systems, under the editor.

mod constants;
mod notice;
mod roles;
mod scenarios;
mod scorecard;
mod transport;

use egui::{Button, CentralPanel, Frame, Margin, Panel, Rect, Ui, UiBuilder, vec2};
use fuzzyforge::internal::sim::{Pace, WorldKind};

use super::game;
use crate::editor::session::Session;
use crate::editor::session::document::Document;
use crate::editor::session::preview::PreviewAction;
use crate::editor::session::settings::PreviewSize;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, MARGIN, colors};
use crate::editor::ui::widgets::layout::{GAP, child, split, split_down};
use crate::editor::ui::widgets::{Icon, icon_button, icon_toggle, layout, primary_button, tab};
use crate::editor::ui::worlds::{RunSide, WorldScene, WorldView, WorldViews};

/// Draws the preview in its share of the centre, and says whether any is left for the tabs.
pub fn panel(ui: &mut Ui, session: &Session, views: &mut WorldViews, out: &mut Outbox) -> bool {
    let (preview, workspace, size) = (session.preview(), session.workspace(), session.settings.preview);
    let Some(document) = workspace.get(preview.scenario) else { return true };
    let (view, scene) = (views.of(preview.kind), &mut WorldScene { preview, workspace, document, out });
    let frame = Frame::NONE.fill(colors(ui).panel);
    let contents = |ui: &mut Ui| {
        let bar = frame.inner_margin(Margin { left: MARGIN - 6, right: MARGIN - 4, top: 0, bottom: 0 });
        Panel::top("preview header")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| header(ui, session, view, scene));
        if size != PreviewSize::Hidden && session.settings.shows_game {
            let (_, rect) = ui.allocate_space(ui.available_size());
            game::body(ui, rect.shrink2(vec2(f32::from(MARGIN), 0.0)).with_min_y(rect.top() + 4.0), session, scene.out);
        } else if size != PreviewSize::Hidden {
            let bar = frame.inner_margin(Margin::symmetric(MARGIN - 4, 4));
            Panel::bottom("transport")
                .frame(bar)
                .show_separator_line(false)
                .show(ui, |ui| transport::show(ui, view, scene));
            let (_, rect) = ui.allocate_space(ui.available_size());
            body(ui, rect.shrink2(vec2(f32::from(MARGIN), 0.0)).with_min_y(rect.top() + 4.0), view, scene);
        }
    };
    let height = ui.available_height();
    let bottom = |name: &str| Panel::bottom((name.to_owned(), height < 650.0)).frame(frame);
    match size {
        PreviewSize::Hidden => bottom("preview bar").resizable(false).exact_size(34.0).show(ui, contents),
        PreviewSize::Docked => {
            let range = 190.0..=(height - 270.0).max(190.0);
            bottom("preview").resizable(true).default_size(height * 0.44).size_range(range).show(ui, contents)
        }
        PreviewSize::Full => CentralPanel::default().frame(frame).show(ui, contents),
    };
    size != PreviewSize::Full
}

fn header(ui: &mut Ui, session: &Session, view: &mut dyn WorldView, scene: &mut WorldScene<'_>) {
    let size = session.settings.preview;
    let [shows_world, shows_game] =
        [false, true].map(|game| size != PreviewSize::Hidden && session.settings.shows_game == game);
    ui.horizontal(|ui| {
        ui.set_height(theme::ROW + 8.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        for kind in WorldKind::all() {
            let response = tab(ui, &kind.spec().caption, scene.preview.kind == kind && shows_world);
            if response.on_hover_text(&kind.spec().help).clicked() {
                scene.out.push(UiAction::ShowWorld(kind));
            }
        }
        if tab(ui, "Game", shows_game).on_hover_text("Your own running game, over the live link").clicked() {
            scene.out.command(Command::ShowGame);
        }
        ui.spacing_mut().item_spacing.x = 4.0;
        if shows_world {
            ui.add_space(6.0);
            scenarios::picker(ui, scene);
            view.header(ui, scene);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (icon, name) = if size == PreviewSize::Hidden {
                (Icon::Up, "Show the preview")
            } else {
                (Icon::Down, "Hide the preview")
            };
            if icon_button(ui, icon, name).clicked() {
                scene.out.command(Command::TogglePreview);
            }
            if size == PreviewSize::Hidden {
                return offer_preview(ui, scene);
            }
            if icon_toggle(ui, Icon::Expand, Command::EnlargePreview.caption(), size == PreviewSize::Full).clicked() {
                scene.out.command(Command::EnlargePreview);
            }
            if shows_game {
                return game::header(ui, session, scene.out);
            }
            if scene.preview.pace() == Pace::Whole {
                return offer_preview(ui, scene);
            }
            let quiet = |caption| Button::new(caption).frame_when_inactive(false);
            let roomy = ui.available_width() > 230.0;
            let mut flyout_button =
                |caption, icon| if roomy { ui.add(quiet(caption)) } else { icon_button(ui, icon, caption) };
            let world = flyout_button("World", Icon::Sliders);
            let roles = scene.preview.setup.spec().has_roles().then(|| flyout_button("Roles", Icon::Link));
            layout::flyout(&world, 440.0, |ui| constants::form(ui, scene));
            roles.iter().for_each(|button| layout::flyout(button, 400.0, |ui| roles::form(ui, scene)));
            if ui
                .add(Button::selectable(scene.preview.comparison.is_some(), "Compare"))
                .on_hover_text("Is my edit better?")
                .clicked()
            {
                scene.out.command(Command::Compare);
            }
        });
    });
}

/// A button for a system or a project that has no part in the world on show.
fn offer_preview(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let is_left_out =
        |document: &Document| scene.preview.role_of(document).is_none() && !document.system().outputs.is_empty();
    let caption = if ui.available_width() > 160.0 { Command::PreviewSystem.caption() } else { "Preview…" };
    if scene.workspace.active().is_some_and(is_left_out) && ui.button(caption).clicked() {
        scene.out.command(Command::PreviewSystem);
    }
}

fn body(ui: &mut Ui, rect: Rect, view: &mut dyn WorldView, scene: &mut WorldScene<'_>) {
    let rect = notice::show(ui, rect, scene);
    if scene.preview.pace() == Pace::Whole {
        return view.arena(&mut child(ui, rect, "whole runs"), RunSide::Edited, scene);
    }
    let is_wide = rect.width() > 1.6 * rect.height();
    if scene.preview.comparison.is_some() {
        let (arenas, card) = if is_wide {
            split(rect, rect.width() - 262.0)
        } else {
            split_down(rect, (rect.width() / 2.0).min(rect.height() * 0.6))
        };
        let (left, right) = split(arenas, (arenas.width() - GAP) / 2.0);
        arena(ui, left, RunSide::Compared, view, scene);
        arena(ui, right, RunSide::Edited, view, scene);
        scorecard::show(&mut child(ui, card, "scorecard"), scene);
    } else {
        let width = (rect.height() * view.aspect()).min(rect.width() * 0.55);
        let (main, rest) = if is_wide { split(rect, width) } else { split_down(rect, rect.height() * 0.66) };
        arena(ui, main, RunSide::Edited, view, scene);
        view.instruments(&mut child(ui, rest, "instruments"), scene);
    }
    roles::faults(ui, rect, scene);
}

fn arena(ui: &mut Ui, rect: Rect, side: RunSide, view: &mut dyn WorldView, scene: &mut WorldScene<'_>) {
    let ui = &mut child(ui, rect, side);
    if scene.run(side).timeline.is_some() {
        view.arena(ui, side, scene);
    } else {
        layout::card(ui, rect);
        let row = Rect::from_center_size(rect.center(), vec2(rect.width() - 24.0, theme::ROW));
        let done = scene.preview.catching_up();
        if done.is_some_and(|done| layout::progress(&mut child(ui, row, "progress"), done, "Catching up")) {
            scene.act(PreviewAction::ToggleComparison);
        }
        ui.request_repaint_after(std::time::Duration::from_millis(100));
    }
    if side == RunSide::Edited {
        start_button(ui, rect, scene);
    }
}

/// A button in the middle of an arena that has not started, or has finished.
fn start_button(ui: &mut Ui, arena: Rect, scene: &mut WorldScene<'_>) {
    let (preview, is_new) = (scene.preview, scene.preview.runs.position() == 0);
    if !preview.running && (is_new || preview.runs.is_over()) {
        // In a narrow arena it stands above whatever is in the corners, rather than between.
        let lift = if arena.width() < 190.0 { 52.0 } else { 26.0 };
        let rect = Rect::from_center_size(arena.center_bottom() - vec2(0.0, lift), vec2(88.0, 26.0));
        let ui = &mut ui.new_child(
            UiBuilder::new().max_rect(rect).layout(egui::Layout::centered_and_justified(egui::Direction::TopDown)),
        );
        if primary_button(ui, if is_new { "Start" } else { "Run again" }).clicked() {
            scene.act(PreviewAction::Run);
        }
    }
}
