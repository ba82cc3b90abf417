//! The preview: a world that runs on the open systems, under the editor.

mod constants;
mod header;
mod notice;
mod rivals;
mod roles;
mod scenarios;
mod scorecard;
mod transport;

pub use header::offer;

use egui::{CentralPanel, Frame, Margin, Panel, Rect, Ui, UiBuilder, vec2};
use fuzzyforge::internal::sim::Pace;

use super::game;
use crate::editor::session::preview::PreviewAction;
use crate::editor::session::settings::PreviewSize;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::availability::Availability;
use crate::editor::ui::theme::{self, MARGIN, colors};
use crate::editor::ui::widgets::layout::{GAP, child, split, split_down};
use crate::editor::ui::widgets::{layout, primary_button};
use crate::editor::ui::worlds::{RunSide, WorldScene, WorldView, WorldViews};

/// The width of the scorecard, and the least that the column beside a world has.
const SIDE_WIDTH: f32 = 262.0;

/// Draws the design's preview, if it has one, and says whether any of the centre is left for the tabs.
pub fn panel(ui: &mut Ui, availability: Availability<'_>, views: &mut WorldViews, out: &mut Outbox) -> bool {
    let session = availability.session;
    let (preview, workspace, size) = (session.preview(), session.workspace(), session.settings.preview);
    let Some(document) = workspace.get(preview.scenario).filter(|_| session.has_preview()) else { return true };
    let (view, scene) = (views.of(preview.kind), &mut WorldScene { preview, workspace, document, out });
    let frame = Frame::NONE.fill(colors(ui).panel);
    let contents = |ui: &mut Ui| {
        let bar = frame.inner_margin(Margin { left: MARGIN, right: MARGIN - 4, top: 0, bottom: 0 });
        Panel::top("preview header")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| header::show(ui, availability, view, scene));
        let (_, rect) = ui.allocate_space(ui.available_size());
        let rect = rect.shrink2(vec2(f32::from(MARGIN), 0.0));
        match size {
            PreviewSize::Hidden => {}
            _ if session.settings.shows_game => game::body(ui, rect, session, scene.out),
            _ => body(ui, rect.with_max_y(rect.bottom() - 6.0), view, scene),
        }
    };
    let height = ui.available_height();
    let bottom = |name: &str| Panel::bottom((name.to_owned(), height < 650.0)).frame(frame);
    match size {
        PreviewSize::Hidden => bottom("preview bar").resizable(false).exact_size(36.0).show(ui, contents),
        PreviewSize::Docked => {
            let range = 190.0..=(height - 270.0).max(190.0);
            bottom("preview").resizable(true).default_size(height * 0.52).size_range(range).show(ui, contents)
        }
        PreviewSize::Full => CentralPanel::default().frame(frame).show(ui, contents),
    };
    size != PreviewSize::Full
}

/// The world takes all of the height that it can use. All else, the transport too, is beside it or, if the preview is
/// tall, below it.
fn body(ui: &mut Ui, rect: Rect, view: &mut dyn WorldView, scene: &mut WorldScene<'_>) {
    let rect = notice::show(ui, rect, scene);
    let is_played = scene.preview.pace() == Pace::Played;
    let is_paired = is_played && scene.preview.comparison.is_some();
    let aspect = view.aspect() * if is_paired { 1.6 } else { 1.0 };
    let (main, side) = if rect.width() > 1.5 * rect.height() || view.needs_height_beside() {
        let least = if is_paired { SIDE_WIDTH } else { view.side_width(rect.width()).max(SIDE_WIDTH) };
        let (main, side) = split(rect, (rect.height() * aspect).min(rect.width() - least - GAP));
        (Rect::from_min_size(main.min, layout::landscape(main.size(), if is_played { 1.2 } else { 0.9 })), side)
    } else {
        split_down(rect, (rect.width() / aspect).min(rect.height() * 0.66))
    };
    let (side, controls) = split_down(side, side.height() - transport::height(side.width()) - GAP);

    if is_paired {
        let (left, right) = split(main, (main.width() - GAP) / 2.0);
        arena(ui, left, RunSide::Compared, view, scene);
        arena(ui, right, RunSide::Edited, view, scene);
        scorecard::show(&mut child(ui, side, "scorecard"), scene);
    } else {
        match is_played {
            true => arena(ui, main, RunSide::Edited, view, scene),
            false => view.arena(&mut child(ui, main, "whole runs"), RunSide::Edited, scene),
        }
        view.instruments(&mut child(ui, side, "instruments"), scene);
    }
    transport::show(&mut child(ui, controls, "transport"), scene);
    if is_played {
        roles::faults(ui, rect, scene);
    }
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
