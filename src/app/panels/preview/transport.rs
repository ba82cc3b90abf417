//! Run, pause, step, speed, seed and the scrubber, for either world.

use egui::{Align2, Role, Sense, Ui, WidgetInfo, vec2};

use crate::app::action::Outbox;
use crate::app::command::Command;
use crate::app::stage::Stage;
use crate::app::theme::{self, ROW, colors};
use crate::app::widgets::{Icon, Named, Number, arrow_steps, dropdown, icon_button, icon_toggle, layout};
use crate::model::Range;
use crate::sim::scenario::MAX_SEED;

const SPEEDS: [(f64, &str); 7] =
    [(0.1, "0.1×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (8.0, "8×"), (64.0, "64×")];

pub fn show(ui: &mut Ui, stage: &mut Stage, out: &mut Outbox) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (icon, name) = if stage.running { (Icon::Pause, "Pause") } else { (Icon::Play, "Run") };
        for (icon, name, command) in [
            (icon, name, Command::RunOrPause),
            (Icon::Step, "Step", Command::Step),
            (Icon::Reset, "Reset", Command::Restart),
        ] {
            if icon_button(ui, icon, name).on_hover_text(command.shortcut_text(ui.ctx())).clicked() {
                out.command(command);
            }
        }
        let shown = SPEEDS.iter().find(|(speed, _)| *speed == stage.speed).map_or("", |(_, caption)| caption);
        dropdown(ui, "Speed", shown, Some(56.0), |ui| {
            for (speed, caption) in SPEEDS {
                ui.selectable_value(&mut stage.speed, speed, caption);
            }
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if let Some(seed) = Number::whole("Seed", stage.seed as usize, 0..=MAX_SEED as usize).width(44.0).show(ui) {
                stage.seed = seed.value.round() as u64;
                stage.reset();
            }
            layout::hint(ui, "Seed");
            if let Some(gate) = stage.setup.constants.get("gate") {
                if let Some(change) = Number::new("Gate", gate, Range::UNIT).within(Range::UNIT).width(48.0).show(ui) {
                    stage.set_constant("gate", &change.value.to_string());
                }
                layout::hint(ui, "Gate");
            }
            stage.probe_follows ^= icon_toggle(ui, Icon::Probe, "Probe follows the run", stage.probe_follows).clicked();
            let (rect, response) = ui.allocate_exact_size(vec2(64.0, ROW), Sense::hover());
            ui.painter().text(
                rect.right_center(),
                Align2::RIGHT_CENTER,
                stage.moment(),
                theme::SMALL_NUMBER,
                colors(ui).text,
            );
            response.named(Role::Label, &stage.moment());
            scrubber(ui, stage);
        });
    });
}

fn scrubber(ui: &mut Ui, stage: &mut Stage) {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), ROW), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, stage.position() as f64, "Moment"));
    let (rail, (first, last)) = (rect.shrink2(vec2(10.0, ROW / 2.0 - 2.0)), stage.reach().into_inner());
    let span = (last - first).max(1) as f32;
    if let Some(pointer) = response.interact_pointer_pos() {
        response.request_focus();
        stage.seek(first + (((pointer.x - rail.left()) / rail.width()).clamp(0.0, 1.0) * span).round() as usize);
    }
    let steps = arrow_steps(ui, &response);
    if steps != 0 {
        stage.seek(stage.position().saturating_add_signed(steps));
    }
    let fraction = (stage.position() - first) as f32 / span;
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
    response.on_hover_text("Drag back to see why it did that. Running on from there replaces what followed.");
}
