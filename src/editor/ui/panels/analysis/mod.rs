//! The Analysis tab: the control surface, beside the findings, the tests or what has changed.

mod changes;
mod controls;
mod curve;
mod findings;
mod heat_map;
mod palette;
mod pins;
mod region;
mod relief;
mod requirement_form;
mod sampling;
mod scales;
mod test_list;
mod winners;

use std::sync::Arc;

use egui::{CentralPanel, Role, Sense, Ui};
use fuzzyforge::internal::analysis::surface::{Quantity, Slice, Surface, main_inputs};
use fuzzyforge::internal::diff::Matching;
use fuzzyforge::internal::figure::Subject;
use fuzzyforge::internal::model::{Edit, Range, Requirement, Side, System, Variable, name};
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::proof::{Assertion, Statement, every_requirement};

use super::Scene;
use crate::editor::authoring::requirement::proposal;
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
use region::{Drawing, Region};
use test_list::Picked;

#[derive(Default)]
pub struct State {
    /// The axes, and the state of the document that their indices refer to.
    axes: Option<(DocumentId, Arc<System>, Choice)>,
    in_relief: bool,
    hides_rows: bool,
    pane: Pane,
    /// The requirement that is picked out, and the document that it is in.
    picked: (DocumentId, Option<Picked>),
    /// The requirement whose card is to be brought into view.
    sought: Option<usize>,
    drawing: Option<Drawing>,
    pub comparison: changes::Comparison,
    camera: relief::Camera,
    /// The surface on show.
    pub sampling: sampling::Sampling,
}

/// What is listed beside the plot, which also decides what the plot shows and what a drag on it does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Pane {
    #[default]
    Findings,
    Tests,
    Changes,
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

    /// What a requirement is about, against the input of its trend and those that it holds to a part of their range.
    fn of_requirement(chain: &Chain, requirement: &Requirement) -> Option<Self> {
        let (statement, quantity) = (Statement::of(chain, requirement).ok()?, subject_of(chain, requirement)?);
        let (across, up) = main_inputs(chain, quantity)?;
        let rising = if let Assertion::Trend { input, .. } = statement.assertion { Some(input) } else { None };
        let named = requirement.region.iter().filter_map(|(input, _)| chain.interface().find_on(Side::Input, input));
        let mut inputs = rising.into_iter().chain(named).chain([across]).chain(up);
        let across = inputs.next()?;
        Some(Self { quantity, across, up: inputs.find(|&input| input != across).filter(|_| rising.is_none()) })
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

/// The output or the decision that a requirement is about, if the chain has it.
fn subject_of(chain: &Chain, requirement: &Requirement) -> Option<Quantity> {
    let subject = requirement.subject()?;
    let decision = chain.decision_names().position(|it| name::same(it, subject)).map(Quantity::Winner);
    decision.or(chain.interface().outputs.iter().position(|it| it.answers_to(subject)).map(Quantity::Output))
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
    /// The region of a requirement.
    region: Option<Region>,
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
    let mut choice = kept_choice(state, document);
    if state.picked.0 != document.id {
        state.picked = (document.id, None);
    }
    follow_requests(state, &mut choice, scene);
    let count = system.pins.len() + every_requirement(document.chain()).count();
    let heading = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
            let tests = if count == 0 { "Tests".into() } else { format!("Tests ({count})") };
            ui.selectable_value(&mut state.pane, Pane::Findings, "Findings");
            ui.selectable_value(&mut state.pane, Pane::Tests, tests);
            ui.selectable_value(&mut state.pane, Pane::Changes, "Changes");
        });
        state.pane
    };
    layout::headed_inspector(ui, heading, |ui, pane| match pane {
        Pane::Findings => findings::show(ui, scene),
        Pane::Tests => test_list::show(ui, &mut state.picked.1, &mut state.sought, scene),
        Pane::Changes => {
            if let Some(quantity) = changes::show(ui, &mut state.comparison, scene) {
                let (across, up) = main_inputs(document.chain(), quantity).unwrap_or_default();
                choice = Some(choice.filter(|it| it.quantity == quantity).unwrap_or(Choice { quantity, across, up }));
            }
        }
    });

    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        surface(ui, state, choice, state.pane, scene, controls::toolbar);
    });
}

fn follow_requests(state: &mut State, choice: &mut Option<Choice>, scene: &mut Scene<'_>) {
    let (chain, system) = (scene.document.chain(), scene.document.system());
    for request in scene.requests {
        match *request {
            ViewRequest::ShowChanges => state.pane = Pane::Changes,
            ViewRequest::ShowPin(_) => state.pane = Pane::Tests,
            ViewRequest::ShowRequirement { index, is_edited } => {
                state.sought = Some(index);
                let was_edited = state.picked.1 == Some(Picked { index, is_edited: true });
                (state.pane, state.picked.1) =
                    (Pane::Tests, Some(Picked { index, is_edited: is_edited || was_edited }));
                // A requirement that is to be edited may just have been drawn on the plot as it is.
                let requirement = system.requirements.get(index).filter(|_| !is_edited);
                *choice = requirement.and_then(|it| Choice::of_requirement(chain, it)).or(*choice);
            }
            ViewRequest::AddRequirement => {
                let quantity = choice.map_or(Quantity::first(chain), |choice| choice.quantity);
                scene.out.edit(
                    "Add a requirement",
                    Edit::AddRequirement(proposal(chain, quantity, Vec::new(), scene.document.probe.shown())),
                );
                scene.out.request(ViewRequest::ShowRequirement { index: system.requirements.len(), is_edited: true });
            }
            _ => {}
        }
    }
}

/// The surface alone, for the Overview.
pub fn pane(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let choice = kept_choice(state, scene.document);
    surface(ui, state, choice, Pane::Findings, scene, controls::heading);
}

/// The axes that were last chosen, if the document still has them.
fn kept_choice(state: &State, document: &Document) -> Option<Choice> {
    let (_, before, choice) = state.axes.as_ref().filter(|(id, ..)| *id == document.id)?;
    let choice = choice.tracked(Tracker { before, now: document.system() }, document.chain().decisions().len())?;
    controls::quantities(document.chain()).iter().any(|(each, _)| *each == choice.quantity).then_some(choice)
}

/// Draws `controls`, and below them the plot that they choose.
fn surface(
    ui: &mut Ui,
    state: &mut State,
    kept: Option<Choice>,
    pane: Pane,
    scene: &mut Scene<'_>,
    controls: impl FnOnce(&mut Ui, &mut State, &mut Choice, &mut Scene<'_>),
) {
    let (document, system) = (scene.document, scene.document.system());
    let mut choice = kept.unwrap_or_else(|| Choice::first(document.chain()));
    controls(ui, state, &mut choice, scene);
    if let Some(crash) = &state.sampling.crash {
        layout::crash_banner(ui, crash);
    }
    plot(ui, state, choice, pane, scene);
    // A curve that nobody chose becomes a surface once there is a second input.
    let is_provisional = system.inputs.len() == 1 || system.rules.is_empty();
    let is_chosen = kept.is_some() || choice != Choice::first(document.chain());
    state.axes = (is_chosen || !is_provisional).then(|| (document.id, system.clone(), choice));
}

fn plot(ui: &mut Ui, state: &mut State, choice: Choice, pane: Pane, scene: &mut Scene<'_>) {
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
    let earlier = (pane == Pane::Changes).then(|| document.earlier_version());
    let earlier_value = earlier.as_ref().and_then(|earlier| value_then(&earlier.0, document, choice.quantity));
    let since = earlier.filter(|_| earlier_value.is_some());
    let Some(surface) = state.sampling.surface(scene.session.jobs(), document, &slice, since) else { return };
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
    } else if earlier_value.is_some() {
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
        probe: (
            &inputs,
            interval.map_or(document.probe.outputs()[index] - earlier_value.unwrap_or(0.0), |it| it.upper - it.lower),
        ),
        path: scene.session.run_path(document),
        table: document.results().filter(|it| it.are_of_fuzzy_part() && !state.hides_rows && earlier_value.is_none()),
        region: state.drawing.as_ref().map(|drawing| drawing.region(system)).or_else(|| {
            let requirement = system.requirements.get(state.picked.1.filter(|_| pane == Pane::Tests)?.index)?;
            Some(Region::of(&Statement::of(document.chain(), requirement).ok()?))
        }),
    };
    let moved = match (decision, choice.up, state.in_relief) {
        (Some(decision), ..) => winners::show(ui, &response, &picture, decision),
        (_, None, _) => curve::show(ui, &response, &picture),
        (_, Some(_), false) => heat_map::show(ui, &response, &picture),
        (_, Some(_), true) => relief::show(ui, &response, &picture, &mut state.camera),
    };
    let is_flat = decision.is_some() || choice.up.is_none() || !state.in_relief;
    if pane == Pane::Tests && is_flat {
        Drawing::follow(&mut state.drawing, &response, &moved, choice.quantity, scene);
        if !response.clicked() {
            return;
        }
    }
    for (input, value) in moved.into_iter().filter(|&(input, value)| document.probe.shown()[input] != value) {
        scene.out.probe(input, value);
    }
}

/// What an output came to at the probe in an earlier version, or 0 for a decision. There is nothing if that version
/// lacks the quantity, which is then plotted as it is.
fn value_then(earlier: &Chain, document: &Document, quantity: Quantity) -> Option<f64> {
    let matching = Matching::of(earlier, document.chain());
    match quantity.in_old_version(&matching)? {
        Quantity::Output(output) => {
            let trace = matching.old_point(document.probe.shown()).and_then(|point| earlier.trace(&point).ok());
            Some(trace.map_or(f64::NAN, |trace| trace.outputs[output]))
        }
        Quantity::Winner(_) => Some(0.0),
        Quantity::Width(_) => None,
    }
}
