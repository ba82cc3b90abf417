//! Run, pause, step, speed, seed and the scrubber, for any world.

use egui::{Align2, Role, Sense, Ui, WidgetInfo, vec2};
use fuzzyforge::internal::model::number;
use fuzzyforge::internal::sim::Pace;
use fuzzyforge::internal::sim::scenario::MAX_SEED;

use crate::editor::session::document::ScenarioEdit;
use crate::editor::session::preview::{PreviewAction, RunProbe};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{
    Icon, Named, Number, arrow_steps, dropdown, enabled_unless, hinted_icon_button, icon_toggle, layout,
    primary_pointer,
};
use crate::editor::ui::worlds::WorldScene;

const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 64.0];

/// In less width than this, the scrubber has a line of its own.
const ONE_LINE_FROM: f32 = 460.0;

pub fn height(width: f32) -> f32 {
    if width < ONE_LINE_FROM { 2.0 * ROW + 2.0 } else { ROW }
}

pub fn show(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let (preview, is_one_line) = (scene.preview, ui.available_width() >= ONE_LINE_FROM);
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    ui.horizontal(|ui| {
        let (icon, name) = if preview.running { (Icon::Pause, "Pause") } else { (Icon::Play, "Run") };
        for (icon, name, command) in [
            (icon, name, Command::RunOrPause),
            (Icon::Step, "Step", Command::Step),
            (Icon::Reset, "Reset", Command::Restart),
        ] {
            let shortcut = command.shortcut_text(ui.ctx());
            if hinted_icon_button(ui, icon, name, &shortcut).clicked() {
                scene.out.command(command);
            }
        }
        dropdown(ui, "Speed", speed_caption(preview.speed), Some(58.0), |ui| {
            for speed in SPEEDS {
                if ui.selectable_label(preview.speed == speed, speed_caption(speed)).clicked() {
                    scene.act(PreviewAction::Speed(speed));
                }
            }
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if let Some(seed) =
                Number::whole("Seed", preview.shown_seed() as usize, 0..=MAX_SEED as usize).width(48.0).show(ui)
            {
                scene.edit("Change the seed", ScenarioEdit::Seed(seed.value.round() as u64), seed.gesture);
                scene.act(PreviewAction::FirstSeed);
            }
            layout::hint(ui, "Seed");
            probe_toggle(ui, scene);
            if is_one_line {
                moment(ui, scene);
            }
        });
    });
    if !is_one_line {
        layout::sides(ui, |_| {}, |ui| moment(ui, scene));
    }
}

fn speed_caption(speed: f64) -> String {
    match speed {
        0.25 => "¼×".into(),
        0.5 => "½×".into(),
        _ => format!("{}×", number::short(speed)),
    }
}

/// The time on show and, to its left, the scrubber.
fn moment(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let (moment, (rect, response)) = (scene.preview.moment(), ui.allocate_exact_size(vec2(68.0, ROW), Sense::hover()));
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, &moment, theme::SMALL_NUMBER, colors(ui).text);
    response.named(Role::Label, &moment);
    scrubber(ui, scene);
}

/// The switch that makes the probe follow the run. It is lit only while the probe on show does follow.
fn probe_toggle(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let probe = scene.workspace.active().and_then(|active| scene.preview.probe(active));
    let follows = scene.preview.probe_follows && matches!(probe, Some(RunProbe::Follows(_)));
    let obstacle = match probe {
        None => Some("The selected system has no part in this run"),
        Some(RunProbe::Unable(reason)) => Some(reason),
        Some(_) => None,
    };
    if enabled_unless(ui, obstacle, |ui| icon_toggle(ui, Icon::Probe, "Follow in the probe", follows)).clicked() {
        scene.act(PreviewAction::ProbeFollows(!follows));
    }
}

fn scrubber(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let (colors, preview) = (colors(ui), scene.preview);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), ROW), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, preview.runs.position() as f64, "Moment"));
    let (rail, (first, last)) = (rect.shrink2(vec2(10.0, ROW / 2.0 - 2.0)), preview.runs.extent().into_inner());
    let span = (last - first).max(1) as f32;
    if let Some(pointer) = primary_pointer(&response) {
        response.request_focus();
        let share = ((pointer.x - rail.left()) / rail.width()).clamp(0.0, 1.0);
        let step = (first + (share * span).round() as usize).min(last);
        if step != preview.runs.position() || scene.preview.running || !scene.preview.probe_follows {
            scene.act(PreviewAction::Seek(step));
        }
    }
    let steps = arrow_steps(ui, &response);
    if steps != 0 {
        scene.act(PreviewAction::Seek(preview.runs.position().saturating_add_signed(steps)));
    }
    let fraction = (preview.runs.position() - first) as f32 / span;
    let lit = response.hovered() || response.has_focus();
    layout::bar(ui, rail, fraction.into(), colors.accent.gamma_multiply(0.7));
    ui.painter().circle_filled(
        rail.left_center() + vec2(fraction * rail.width(), 0.0),
        5.5,
        if lit { colors.accent } else { colors.strong },
    );
    if response.dragged() || response.has_focus() && ui.input(|input| !input.keys_down.is_empty()) {
        ui.request_repaint();
    }
    response.on_hover_text(match preview.pace() {
        Pace::Played => "Drag back to see why it did that. Running on from there replaces what followed.",
        Pace::Whole => "Drag to see why it did that",
    });
}
