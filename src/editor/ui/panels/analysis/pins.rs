//! A pin's card in the list of tests.

use egui::{RichText, Ui};
use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::model::{Edit, ExpectedWinner, Pin, Place};
use fuzzyforge::internal::project::Chain;

use super::requirement_form::two_ends;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, dropdown, icon_button, layout, text_field};

pub fn card(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, pin: &Pin, is_broken: bool) {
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
            .map(|(input, value)| format!("{input}\u{a0}{}", pins::spelling(system, input, *value)))
            .collect::<Vec<_>>()
            .join(", "),
    );

    let mut changed = pin.clone();
    let mut gesture = None;
    let mut dropped = None;
    let is_last = pin.expectations.len() + pin.winners.len() == 1;
    changed.winners.retain_mut(|expected| winner(ui, scene.document.chain(), pin, expected, is_last));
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
        layout::labelled(ui, &expected.output, |ui| {
            if !is_last && icon_button(ui, Icon::Close, &format!("Stop testing {}", expected.output)).clicked() {
                dropped = Some(at);
            }
            ui.label(value);
        });
        if let Some(change) = two_ends(ui, &expected.output, expected.range, scale) {
            gesture = change.store(&mut expected.range);
        }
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

/// Shows who wins a decision at the pin, and who should. Says whether to go on testing the decision.
fn winner(ui: &mut Ui, chain: &Chain, pin: &Pin, expected: &mut ExpectedWinner, is_last: bool) -> bool {
    let decision = pins::decision(chain, expected);
    let found = decision.and_then(|decision| pins::winner(chain, pin, decision));
    let holds = found.is_some() && found == decision.and_then(|decision| decision.find(&expected.output));
    let color = if holds { colors(ui).text } else { colors(ui).error };
    let mut keeps = true;
    layout::labelled(ui, &expected.decision, |ui| {
        keeps = is_last || !icon_button(ui, Icon::Close, &format!("Stop testing {}", expected.decision)).clicked();
        ui.colored_label(color, found.map_or("no winner", |winner| &winner.name));
    });
    layout::wide_row(ui, "Should be", 64.0, |ui| {
        let name = format!("Expected winner of {}", expected.decision);
        dropdown(ui, &name, expected.output.clone(), Some(ui.available_width()), |ui| {
            for contender in decision.iter().flat_map(|decision| &decision.contenders) {
                ui.selectable_value(&mut expected.output, contender.name.clone(), &contender.name);
            }
        });
    });
    keeps
}
