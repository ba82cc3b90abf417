//! The controller's part of the probe: the design's own inputs and outputs, its signals, and what it remembers.

use egui::{Align2, Label, RichText, Role, Sense, Slider, SliderClamping, Ui, vec2};
use fuzzyforge::internal::design::{Design, Remembered};
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::controller::program::Label as Declared;
use fuzzyforge::internal::model::signal::Function;
use fuzzyforge::internal::model::{Choice, Place, Range, Side, Variable, name, number};

use super::Size;
use crate::editor::session::document::Document;
use crate::editor::session::probing::ProbeAction;
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Named, Number, layout};

/// The height of a signal's line.
const LINE: f32 = 17.0;
/// The most lines that are listed. The controller's own form has every signal's value.
const MAX_LINES: usize = 60;
/// With more lines than this, the list starts folded.
const MAX_UNFOLDED: usize = 5;
/// What stands for a value that the update on show does not have.
const NONE: &str = "–";

/// The indices of the design's inputs that are no fuzzy inputs.
fn own_inputs(document: &Document) -> impl Iterator<Item = usize> {
    (0..document.probe.design_inputs.len()).filter(|&index| document.probe.fuzzy_input_of(index).is_none())
}

/// The indices of the design's outputs that a controller declares, each with its declaration.
fn own_outputs(design: &Design) -> impl Iterator<Item = (usize, &Declared)> {
    let declaration = |(variable, slot): &(Variable, usize)| {
        let plain = variable.name.rsplit('.').next().unwrap_or_default();
        design.program().labels.iter().find(|label| label.slot == *slot && name::same(&label.name, plain))
    };
    design.program().outputs.iter().map(declaration).enumerate().filter_map(|(index, label)| Some((index, label?)))
}

/// About how tall the design's own inputs are.
pub fn inputs_height(document: &Document) -> f32 {
    own_inputs(document).count() as f32 * (ROW + 2.0)
}

/// About how tall the design's own outputs are, with its signals.
pub fn outputs_height(document: &Document) -> f32 {
    let lines = lines(document).take(MAX_UNFOLDED + 1).count();
    let rows = own_outputs(document.design()).count() + usize::from(lines > 0);
    rows as f32 * (ROW + 2.0) + if lines <= MAX_UNFOLDED { lines as f32 * (LINE + 2.0) } else { 0.0 }
}

/// Draws a line for each of the design's inputs that is no fuzzy input.
pub fn inputs(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    let probe = &document.probe;
    let values = probe.update().map_or_else(|| probe.design_values(probe.shown()), |update| update.inputs.clone());
    for index in own_inputs(document) {
        let row = |ui: &mut Ui| {
            // While the controller is left out, its inputs have no effect until one is moved.
            ui.multiply_opacity(if probe.update().is_some() { 1.0 } else { 0.5 });
            input(ui, document, &document.design().interface().inputs[index], values[index], out)
        };
        if let Some(value) = ui.push_id((document.id, "design", index), row).inner {
            out.push(Action::Probe(document.id, ProbeAction::SetDesignInput(index, value)));
        }
    }
    if own_inputs(document).next().is_some() {
        ui.add_space(4.0);
    }
}

/// One line with an input's name, a slider if it has a range, and its value.
fn input(ui: &mut Ui, document: &Document, variable: &Variable, value: f64, out: &mut Outbox) -> Option<f64> {
    let is_bounded = variable.range != Range::UNBOUNDED;
    let (width, mut moved) = (ui.available_width(), None);
    let right = |ui: &mut Ui| {
        let name = format!("{} value", variable.name);
        let field = match is_bounded {
            true => Number::new(&name, value, variable.range).steady(),
            false => Number::new(&name, value, Range::new(0.0, (4.0 * value.abs()).max(4.0))),
        };
        moved = field.width(64.0).show(ui).map(|change| change.value);
        if is_bounded {
            ui.spacing_mut().slider_width = width * 0.32;
            let mut slid = value;
            let slider = Slider::new(&mut slid, variable.range.min..=variable.range.max);
            let slider = slider.clamping(SliderClamping::Never).smart_aim(false).show_value(false);
            if ui.add(slider).accessible_name(format!("{} slider", variable.name)).changed() {
                moved = Some(variable.range.clamp(variable.range.round(slid)));
            }
        }
    };
    let left = |ui: &mut Ui| {
        let mut labels = document.design().program().labels.iter();
        name_link(ui, document, variable, labels.find(|label| name::same(&label.name, &variable.name)), out);
        super::unit(ui, variable.unit_after_title());
    };
    layout::sides(ui, left, right);
    moved.filter(|&new| new != value)
}

/// Draws the value of each of the design's outputs that is no fuzzy output.
pub fn outputs(ui: &mut Ui, document: &Document, size: Size, out: &mut Outbox) {
    let (design, trace) = (document.design(), document.probe.design_trace());
    for (index, label) in own_outputs(design) {
        let (variable, value) = (&design.interface().outputs[index], trace.map(|trace| trace.outputs[index]));
        let number = |ui: &mut Ui| {
            let figure = value.map_or(NONE.into(), |value| variable.range.format(value));
            let font = if size == Size::Compact { theme::NUMBER } else { theme::LARGE_NUMBER };
            let tip = value.map_or_else(|| why_no_value(document), number::exact);
            let response = ui.label(RichText::new(&figure).font(font).color(colors(ui).strong));
            response.named(Role::Label, &format!("{} is {figure}", variable.name)).on_hover_text(tip);
        };
        layout::sides(ui, |ui| name_link(ui, document, variable, Some(label), out), number);
    }
}

fn why_no_value(document: &Document) -> String {
    let left_out = "The fuzzy inputs are set directly, so the controller is left out";
    document.probe.refusal().map_or(left_out.into(), layout::sentence)
}

/// A name that leads to where a controller declares it.
fn name_link(ui: &mut Ui, document: &Document, variable: &Variable, label: Option<&Declared>, out: &mut Outbox) {
    let response = ui.add(Label::new(variable.title()).truncate().sense(Sense::click()));
    if let Some(label) = label.filter(|_| response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()) {
        out.push(UiAction::Reveal(document.id, place(document, label)));
    }
}

fn place(document: &Document, label: &Declared) -> Place {
    let own = Place::Controller(label.part);
    match label.owner.filter(|_| !document.is_system()) {
        Some(member) => Place::Member(member, own.into()),
        None => own,
    }
}

/// A signal, or something that the design remembers, as one line.
struct Line {
    caption: String,
    value: Option<String>,
    tip: String,
    origin: Origin,
}

/// What a line leads to.
enum Origin {
    Signal(Place),
    /// The decision at this index.
    Decision(usize),
}

/// Lists the signals that have no row of their own, and what the update on show brought from the one before.
pub fn signals(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    let lines: Vec<Line> = lines(document).take(MAX_LINES).collect();
    if lines.is_empty() {
        return;
    }
    let title = if inner_signals(document).next().is_some() { "Signals and memory" } else { "Memory" };
    let probe = &document.probe;
    let is_first = probe.update().map_or(!probe.is_direct, |update| update.state == document.design().state());
    layout::counted_fold(ui, title, if is_first { "first update" } else { "" }, lines.len() <= MAX_UNFOLDED, |ui| {
        for Line { caption, value, tip, origin } in lines {
            let (colors, figure) = (colors(ui), value.as_deref().unwrap_or(NONE));
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::click());
            layout::highlight(ui, rect.expand2(vec2(4.0, 1.0)), &response, false);
            let (half, painter) = (rect.with_min_x(rect.center().x), ui.painter());
            let end = layout::text_in(painter, half, Align2::RIGHT_CENTER, figure, theme::SMALL_NUMBER, colors.text);
            let room = rect.with_max_x(end.left() - 6.0);
            layout::text_in(painter, room, Align2::LEFT_CENTER, &caption, theme::SMALL, colors.weak);
            if response.named(Role::Link, &format!("{caption} is {figure}")).on_hover_text(tip).clicked() {
                match origin {
                    Origin::Signal(place) => out.reveal(place),
                    Origin::Decision(index) => super::decision::reveal(document, index, out),
                }
            }
        }
    });
}

fn lines(document: &Document) -> impl Iterator<Item = Line> {
    inner_signals(document).chain(remembered(document))
}

/// The signals that are neither a fuzzy input nor an output.
fn inner_signals(document: &Document) -> impl Iterator<Item = Line> {
    let (design, trace) = (document.design(), document.probe.design_trace());
    let is_inner = |label: &&Declared| {
        matches!(label.part, ControllerPart::Signal(_))
            && document.system().find_on(Side::Input, &label.name).is_none()
            && design.output_index(&label.name).is_none()
    };
    design.program().labels.iter().filter(is_inner).map(move |label| Line {
        caption: label.name.clone(),
        value: trace.map(|trace| Range::UNBOUNDED.format(trace.values[label.slot])),
        tip: format!("{} = {}", label.name, label.formula),
        origin: Origin::Signal(place(document, label)),
    })
}

/// What each call with a memory, and each decision that keeps to a choice, brought from the update before.
fn remembered(document: &Document) -> impl Iterator<Item = Line> {
    let (design, probe) = (document.design(), &document.probe);
    let calls = design.program().cells.iter().enumerate().map(|(index, cell)| {
        let (label, function) = (&design.program().labels[cell.label], cell.call.function());
        let value = probe.design_trace().and_then(|trace| trace.remembered.get(index));
        let (brief, what) = match function {
            Function::Rate => ("last input to rate", "argument"),
            Function::Previous => ("previous value", "argument"),
            Function::Lowpass => ("last smoothed value", "result"),
            _ => ("last integral", "result"),
        };
        Line {
            caption: format!("{}: {brief}", label.name),
            value: value.and_then(|it: &Remembered| it.value).map(|value| Range::UNBOUNDED.format(value)),
            tip: format!("The {what} of {} at the update before, in {}", function.caption(), label.formula),
            origin: Origin::Signal(place(document, label)),
        }
    });
    let decisions = design.decisions().iter().enumerate().filter(|(_, decision)| decision.has_memory());
    calls.chain(decisions.map(|(index, decision)| {
        let winner = probe.update().and_then(|update| design.winner(index, &update.state));
        Line {
            caption: format!("Last winner of {}", decision.name),
            value: winner.map(|winner| winner.label.to_owned()),
            tip: "The winner of the update before".into(),
            origin: Origin::Decision(index),
        }
    }))
}
