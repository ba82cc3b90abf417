//! The Analysis tab: the control surface, the findings and the pinned points.

mod controls;
mod curve;
mod findings;
mod heat_map;
mod palette;
mod pins;
mod relief;
mod sampling;
mod scales;
mod winners;

use std::sync::Arc;

use egui::{CentralPanel, Role, Sense, Ui};
use fuzzyforge::internal::analysis::surface::{Quantity, Slice, Surface, main_inputs};
use fuzzyforge::internal::figure::Subject;
use fuzzyforge::internal::model::{Range, Side, System, Variable};
use fuzzyforge::internal::project::Chain;

use super::Scene;
use crate::editor::session::document::{Document, DocumentId, Results};
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::preview::RunPath;
use crate::editor::ui::command::Command;
use crate::editor::ui::figure_menu::figure_menu;
use crate::editor::ui::theme::colors;
use crate::editor::ui::tracking::Tracker;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Named, layout, primary_button};
use palette::Palette;

#[derive(Default)]
pub struct State {
    /// The axes, and the state of the document that their indices refer to.
    axes: Option<(DocumentId, Arc<System>, Choice)>,
    in_relief: bool,
    as_difference: bool,
    hides_rows: bool,
    show_pins: bool,
    camera: relief::Camera,
    /// The surface on show.
    pub sampling: sampling::Sampling,
}

impl State {
    /// The figure of the surface that was last shown, if that was of the document as it is now.
    pub fn figure(&self, document: &Document) -> Option<FigureChoice> {
        let (id, system, choice) = self.axes.as_ref()?;
        (*id == document.id && Arc::ptr_eq(system, document.system())).then(|| choice.figure(self.in_relief))
    }
}

/// The indices of the variables on show.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    quantity: Quantity,
    across: usize,
    up: Option<usize>,
}

impl Choice {
    fn figure(self, in_relief: bool) -> FigureChoice {
        let map = Subject::Surface { quantity: self.quantity, across: self.across, up: self.up };
        FigureChoice::Of(map.in_relief().filter(|_| in_relief).unwrap_or(map))
    }

    /// The first decision or output, against the inputs that its rules test most.
    fn first(chain: &Chain) -> Self {
        let quantity = Quantity::first(chain);
        let (across, up) = main_inputs(chain, quantity).unwrap_or_default();
        Self { quantity, across, up }
    }

    /// The chosen variables' indices after an edit, unless the output or the first input is gone.
    fn tracked(self, tracker: Tracker<'_>, decisions: usize) -> Option<Self> {
        let quantity = match self.quantity {
            Quantity::Output(index) => Quantity::Output(tracker.index(Side::Output, index)?),
            Quantity::Width(index) => Quantity::Width(tracker.index(Side::Output, index)?),
            Quantity::Winner(index) => (index < decisions).then_some(self.quantity)?,
        };
        let across = tracker.index(Side::Input, self.across)?;
        let up = self.up.and_then(|up| tracker.index(Side::Input, up)).filter(|&up| up != across);
        Some(Self { quantity, across, up })
    }
}

/// What the kinds of plot draw from.
struct Picture<'a> {
    system: &'a System,
    /// The output on show, or the first one under a map of winners.
    output: &'a Variable,
    slice: &'a Slice,
    surface: &'a Surface,
    palette: Palette,
    /// The probe's inputs, and the value there.
    probe: (&'a [f64], f64),
    /// The way that the run on show took through the inputs.
    path: Option<RunPath>,
    /// The loaded table, if its rows are to be drawn.
    table: Option<&'a Results>,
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

    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        surface(ui, state, scene, controls::toolbar);
    });
}

/// The surface alone, for the Overview.
pub fn pane(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    surface(ui, state, scene, controls::heading);
}

/// Draws `controls`, and below them the plot that they choose.
fn surface(
    ui: &mut Ui,
    state: &mut State,
    scene: &mut Scene<'_>,
    controls: impl FnOnce(&mut Ui, &mut State, &mut Choice, &mut Scene<'_>),
) {
    let (document, system) = (scene.document, scene.document.system());
    let kept = state.axes.take().filter(|(id, ..)| *id == document.id);
    let kept = kept.and_then(|(_, before, choice)| {
        choice.tracked(Tracker { before: &before, now: system }, document.chain().decisions().len())
    });
    let is_offered =
        |choice: &Choice| controls::quantities(document.chain()).iter().any(|(each, _)| *each == choice.quantity);
    let kept = kept.filter(is_offered);
    let mut choice = kept.unwrap_or_else(|| Choice::first(document.chain()));
    controls(ui, state, &mut choice, scene);
    if let Some(crash) = &state.sampling.crash {
        layout::crash_banner(ui, crash);
    }
    plot(ui, state, choice, scene);
    // A curve that nobody chose becomes a surface once there is a second input.
    let is_provisional = system.inputs.len() == 1 || system.rules.is_empty();
    let is_chosen = kept.is_some() || choice != Choice::first(document.chain());
    state.axes = (is_chosen || !is_provisional).then(|| (document.id, system.clone(), choice));
}

fn plot(ui: &mut Ui, state: &mut State, choice: Choice, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    let (rect, response) = ui.allocate_exact_size(
        layout::landscape(ui.available_size(), 0.92).max(egui::vec2(160.0, 100.0)),
        Sense::click_and_drag(),
    );
    let response = response.named(Role::Canvas, "Control surface");
    response.context_menu(|ui| figure_menu(ui, choice.figure(state.in_relief), scene.out));
    layout::card(ui, rect);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);

    let at_defaults = Slice::at_defaults(system, choice.quantity, choice.across, choice.up);
    let mut slice = Slice { point: document.probe.shown().to_vec(), ..at_defaults };
    // The probe's place along the axes is no part of the picture, so moving it there redraws nothing.
    [Some(choice.across), choice.up].into_iter().flatten().for_each(|input| slice.point[input] = 0.0);
    let Some((surface, saved_value)) =
        state.sampling.surface(scene.session.jobs(), document, &slice, state.as_difference)
    else {
        return;
    };
    let (index, decision) = match choice.quantity {
        Quantity::Output(index) | Quantity::Width(index) => (index, None),
        Quantity::Winner(index) => (0, document.chain().decisions().get(index)),
    };
    let output = &system.outputs[index];
    let inputs: Vec<f64> = (0..system.inputs.len()).map(|index| document.used_input(index)).collect();
    let is_width = matches!(choice.quantity, Quantity::Width(_));
    let interval = document.interval(index).filter(|_| is_width);
    let palette = if is_width {
        Palette::values(surface, Range::new(0.0, output.range.span() / 100.0))
    } else if state.as_difference {
        Palette::difference(surface, output.range, colors(ui))
    } else {
        Palette::values(surface, output.range)
    };
    let picture = Picture {
        system,
        output,
        slice: &slice,
        surface,
        palette,
        probe: (&inputs, interval.map_or(document.probe.outputs()[index] - saved_value, |it| it.upper - it.lower)),
        path: scene.session.run_path(document),
        table: document.results().filter(|it| it.are_of_fuzzy_part() && !state.hides_rows && !state.as_difference),
    };
    let moved = match (decision, choice.up, state.in_relief) {
        (Some(decision), ..) => winners::show(ui, &response, &picture, decision),
        (_, None, _) => curve::show(ui, &response, &picture),
        (_, Some(_), false) => heat_map::show(ui, &response, &picture),
        (_, Some(_), true) => relief::show(ui, &response, &picture, &mut state.camera),
    };
    for (input, value) in moved.into_iter().filter(|&(input, value)| document.probe.shown()[input] != value) {
        scene.out.probe(input, value);
    }
}
