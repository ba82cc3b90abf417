//! The pinned points: tests that are saved with the system.

use egui::{Frame, RichText, Ui};

use crate::analysis::pins;
use crate::app::command::Command;
use crate::app::panels::Scene;
use crate::app::theme::{self, RADIUS, colors};
use crate::app::widgets::{Icon, Number, icon_button, labelled_button, layout, text_field};
use crate::model::{Edit, Pin, Place, Range, number};

const MAX_LISTED: usize = 200;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    scene.command(ui, Command::Pin, |ui| labelled_button(ui, Icon::Pin, Command::Pin.caption()));
    if system.pins.is_empty() {
        layout::hint(
            ui,
            "A pin holds the probe's inputs and the outputs that you expect there. It turns red when an edit breaks it, and fails the check command.",
        );
    }
    // The newest first, since that is the one to fill in.
    for (index, pin) in system.pins.iter().enumerate().rev().take(MAX_LISTED) {
        let is_broken = scene.document.broken_pins().iter().any(|fault| fault.place == Place::Pin(index));
        let edge = if is_broken { colors(ui).error } else { colors(ui).border };
        Frame::NONE.fill(colors(ui).card).stroke((1.0, edge)).corner_radius(RADIUS).inner_margin(6).show(ui, |ui| {
            ui.push_id(index, |ui| card(ui, scene, index, pin, is_broken));
        });
    }
}

fn card(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, pin: &Pin, is_broken: bool) {
    let (colors, system) = (colors(ui), scene.document.system());
    let name = format!("pin {}", index + 1);
    let (state, color) = if is_broken { ("is broken", colors.error) } else { ("holds", colors.good) };
    layout::sides(
        ui,
        |ui| drop(ui.colored_label(color, format!("Pin {} {state}", index + 1))),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, Icon::Delete, &format!("Delete {name}")).clicked() {
                scene.out.edit(format!("Delete {name}"), Edit::RemovePin(index));
            }
            if icon_button(ui, Icon::Probe, &format!("Probe at {name}")).clicked() {
                scene.out.reveal(Place::Pin(index));
            }
        },
    );
    layout::hint(
        ui,
        pin.inputs
            .iter()
            .map(|(input, value)| format!("{input}\u{a0}{}", number::short(*value)))
            .collect::<Vec<_>>()
            .join(", "),
    );

    let mut changed = pin.clone();
    let mut gesture = None;
    let mut dropped = None;
    for (at, (expected, result)) in
        changed.expectations.iter_mut().zip(pins::results(scene.document.chain(), pin)).enumerate()
    {
        let scale = system
            .find(&expected.output)
            .and_then(|id| system.variable(id))
            .map_or(expected.range, |output| output.range);
        let color = if result.is_some_and(|value| expected.range.contains(value)) { colors.text } else { colors.error };
        let value =
            RichText::new(result.map_or("gone".into(), |value| scale.format(value))).font(theme::NUMBER).color(color);
        layout::sides(
            ui,
            |ui| drop(ui.add(egui::Label::new(&expected.output).truncate())),
            |ui| {
                if pin.expectations.len() > 1
                    && icon_button(ui, Icon::Close, &format!("Stop testing {}", expected.output)).clicked()
                {
                    dropped = Some(at);
                }
                ui.label(value);
            },
        );
        ui.horizontal(|ui| {
            let (Range { min, max }, width) = (expected.range, (ui.available_width() - 26.0) / 2.0);
            let least = Number::new(&format!("Least {}", expected.output), min, scale).width(width).show(ui);
            ui.weak("to");
            let most = Number::new(&format!("Most {}", expected.output), max, scale).width(width).show(ui);
            let change = least.map(|change| change.map(|min| Range::new(min, max.max(min))));
            if let Some(change) = change.or(most.map(|change| change.map(|max| Range::new(min.min(max), max)))) {
                gesture = change.store(&mut expected.range);
            }
        });
    }
    if let Some(at) = dropped {
        drop(changed.expectations.remove(at));
    }
    if let Some(note) = text_field(ui, "Pin note", &pin.note, "Why it matters", 1) {
        gesture = note.store(&mut changed.note);
    }
    if changed != *pin {
        scene.out.edit_during(gesture, format!("Change {name}"), Edit::ReplacePin(index, changed));
    }
}
