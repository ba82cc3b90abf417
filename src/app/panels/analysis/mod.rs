//! The Analysis tab: the control surface, the findings and the pinned points.

mod curve;
mod findings;
mod heat_map;
mod palette;
mod pins;
mod relief;
mod sampling;

use std::sync::Arc;

use egui::{Button, CentralPanel, Role, Sense, Ui};

use super::{Scene, ViewRequest};
use crate::analysis::surface::{Slice, Surface};
use crate::app::command::Command;
use crate::app::svg;
use crate::app::theme::colors;
use crate::app::tracking::Tracker;
use crate::app::widgets::{Icon, Named, dropdown, icon_button, layout, primary_button};
use crate::model::{Severity, Side, System};
use crate::session::document::DocumentId;
use palette::Palette;

#[derive(Default)]
pub struct State {
    /// The axes, and the state of the document that their indices refer to.
    axes: Option<(DocumentId, Arc<System>, Choice)>,
    in_relief: bool,
    as_difference: bool,
    show_pins: bool,
    camera: relief::Camera,
    sampling: sampling::Sampling,
}

/// The indices of the variables on show.
#[derive(Clone, Copy)]
struct Choice {
    output: usize,
    across: usize,
    up: Option<usize>,
}

impl Choice {
    /// The same variables after an edit, unless the output or the first input is gone.
    fn tracked(self, tracker: Tracker<'_>) -> Option<Self> {
        let (output, across) = (tracker.index(Side::Output, self.output)?, tracker.index(Side::Input, self.across)?);
        let up = self.up.and_then(|up| tracker.index(Side::Input, up)).filter(|&up| up != across);
        Some(Self { output, across, up })
    }
}

/// What the three kinds of plot draw from.
struct Picture<'a> {
    system: &'a System,
    slice: &'a Slice,
    surface: &'a Surface,
    palette: Palette,
    /// The probe's inputs, and the value there.
    probe: (&'a [f64], f64),
}

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    if system.inputs.is_empty() || system.outputs.is_empty() {
        let command = if system.inputs.is_empty() { Command::AddInput } else { Command::AddOutput };
        let command = if document.is_system() { command } else { Command::ShowDiagram };
        return layout::empty(
            ui,
            "Nothing to analyse yet",
            "The control surface shows an output against the inputs.",
            |ui| {
                scene.command(ui, command, |ui| primary_button(ui, command.caption()));
            },
        );
    }
    state.show_pins |= scene.requests.contains(&ViewRequest::ShowPins);
    layout::inspector(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut state.show_pins, false, "Findings");
            ui.selectable_value(
                &mut state.show_pins,
                true,
                if system.pins.is_empty() { "Pins".into() } else { format!("Pins ({})", system.pins.len()) },
            );
        });
        ui.add_space(4.0);
        if state.show_pins { pins::show(ui, scene) } else { findings::show(ui, scene) }
    });

    let kept = state.axes.take().filter(|(id, ..)| *id == document.id);
    let kept = kept.and_then(|(_, before, choice)| choice.tracked(Tracker { before: &before, now: system }));
    let mut choice = kept.unwrap_or(Choice { output: 0, across: 0, up: (system.inputs.len() > 1).then_some(1) });
    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        toolbar(ui, state, &mut choice, scene);
        if let Some(crash) = &state.sampling.crash {
            layout::banner(ui, Severity::Error, &crash.to_string(), |_| {});
        }
        plot(ui, state, choice, scene);
    });
    state.axes = Some((document.id, system.clone(), choice));
}

fn toolbar(ui: &mut Ui, state: &mut State, choice: &mut Choice, scene: &mut Scene<'_>) {
    let (system, before) = (scene.document.system(), *choice);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = Some(((ui.available_width() - 56.0) / 3.0).min(170.0));
        let pick = |ui: &mut Ui, name: &str, side: Side, current: &mut usize| {
            dropdown(ui, name, &system.side(side)[*current].name, width, |ui| {
                system
                    .names(side)
                    .enumerate()
                    .for_each(|(index, name)| drop(ui.selectable_value(current, index, name)));
            });
        };
        pick(ui, "Output to plot", Side::Output, &mut choice.output);
        layout::hint(ui, "by");
        pick(ui, "First input", Side::Input, &mut choice.across);
        layout::hint(ui, "and");
        dropdown(ui, "Second input", choice.up.map_or("Nothing else", |up| &system.inputs[up].name), width, |ui| {
            ui.selectable_value(&mut choice.up, None, "Nothing else");
            for (index, name) in system.names(Side::Input).enumerate().filter(|(index, _)| *index != choice.across) {
                ui.selectable_value(&mut choice.up, Some(index), name);
            }
        });
    });
    if choice.up == Some(choice.across) {
        choice.up = Some(before.across);
    }
    let comparable = sampling::saved_is_comparable(scene.document);
    let switches = |ui: &mut Ui| {
        for (in_relief, caption) in [(false, "Map"), (true, "3-D")] {
            let button = ui.add_enabled(
                choice.up.is_some(),
                Button::selectable(choice.up.is_some() && state.in_relief == in_relief, caption),
            );
            if button.on_disabled_hover_text("Choose a second input").clicked() {
                state.in_relief = in_relief;
            }
        }
        ui.add_space(6.0);
        let checkbox =
            ui.add_enabled(comparable, egui::Checkbox::new(&mut state.as_difference, "Difference from saved"));
        checkbox.on_disabled_hover_text("The saved system has other variables");
    };
    layout::sides(ui, switches, |ui| {
        scene.command(ui, Command::ExportPlot, |ui| icon_button(ui, Icon::Export, Command::ExportPlot.caption()))
    });
    state.as_difference &= comparable;
}

fn plot(ui: &mut Ui, state: &mut State, choice: Choice, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    let (rect, response) =
        ui.allocate_exact_size(ui.available_size().max(egui::vec2(160.0, 100.0)), Sense::click_and_drag());
    let response = response.named(Role::Canvas, "Control surface");
    layout::card(ui, rect);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);

    let axis = |input: usize| (input, system.inputs[input].range.or_drawable());
    let mut slice = Slice {
        output: choice.output,
        across: axis(choice.across),
        up: choice.up.map(axis),
        point: document.probe.shown().to_vec(),
    };
    // The probe's place along the axes is no part of the picture, so moving it there redraws nothing.
    [Some(choice.across), choice.up].into_iter().flatten().for_each(|input| slice.point[input] = 0.0);
    let Some((surface, saved_value)) =
        state.sampling.surface(scene.session.jobs(), document, &slice, state.as_difference)
    else {
        return;
    };
    let output = &system.outputs[choice.output];
    let inputs: Vec<f64> = (0..system.inputs.len()).map(|index| document.used_input(index)).collect();
    let palette = if state.as_difference {
        Palette::difference(surface, output.range, colors(ui))
    } else {
        Palette::values(surface, output.range)
    };
    let picture = Picture {
        system,
        slice: &slice,
        surface,
        palette,
        probe: (&inputs, document.probe.outputs()[choice.output] - saved_value),
    };
    let moved = match (choice.up, state.in_relief) {
        (None, _) => curve::show(ui, &response, &picture),
        (Some(_), false) => heat_map::show(ui, &response, &picture),
        (Some(_), true) => relief::show(ui, &response, &picture, &mut state.camera),
    };
    for (input, value) in moved.into_iter().filter(|&(input, value)| document.probe.shown()[input] != value) {
        scene.out.probe(input, value);
    }
    svg::offer(ui, rect, format!("Control surface of {}", output.name));
}
