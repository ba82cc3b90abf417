//! The probe: choose the inputs, and see each stage of the inference.

mod controller;
mod decision;
mod inputs;
mod outputs;
mod rules;
mod source;

use egui::{Frame, Margin, ScrollArea, Ui};
use fuzzyforge::internal::model::{Severity, name};
use fuzzyforge::internal::proof::every_requirement;

use crate::editor::session::Session;
use crate::editor::session::document::Document;
use crate::editor::session::probing::ProbeAction;
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, MARGIN, colors};
use crate::editor::ui::widgets::{Icon, icon_button, icon_toggle, layout};

pub fn show(ui: &mut Ui, session: &Session, document: &Document, out: &mut Outbox) {
    let (system, workspace) = (document.system(), session.workspace());
    let inset = Frame::NONE.inner_margin(Margin::symmetric(MARGIN + 2, 0));
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.add_space(4.0);
    inset.show(ui, |ui| {
        layout::heading(ui, "Probe", |ui| {
            if icon_button(ui, Icon::Reset, "Reset the inputs to their defaults").clicked() {
                out.push(Action::Probe(document.id, ProbeAction::Reset));
            }
            if icon_button(ui, Icon::Pin, Command::Pin.caption()).clicked() {
                out.command(Command::Pin);
            }
            broken_tests(ui, document, out);
        });
        source::show(ui, session, document, out);
    });

    // The results always get their room. Inputs and outputs take less each before the rules get too little.
    let (height, decisions) = (ui.available_height(), document.chain().decisions());
    let is_undecided = |&output: &usize| !decisions.iter().flat_map(|it| &it.contenders).any(|it| it.output == output);
    let outputs: Vec<usize> = (0..system.outputs.len()).filter(is_undecided).filter(|_| document.is_system()).collect();
    let for_rules =
        if document.is_system() { 54.0 + rules::HEIGHT * system.rules.len().min(3) as f32 } else { height * 0.4 };
    let for_decisions = decisions.iter().map(decision::height).sum::<f32>();
    let for_results =
        |size: Size| for_decisions + size.output() * outputs.len() as f32 + controller::outputs_height(document);
    let for_inputs = |size: Size| {
        let each = system.inputs.iter().map(|input| if input.is_discrete() { theme::ROW + 4.0 } else { size.input() });
        each.sum::<f32>() + controller::inputs_height(document)
    };
    let fits = |(input, output): &(Size, Size)| for_inputs(*input) + for_results(*output) + for_rules + 20.0 <= height;
    let sizes = [(Size::Roomy, Size::Roomy), (Size::Medium, Size::Medium), (Size::Compact, Size::Medium)];
    let (input_size, size) = sizes.into_iter().find(fits).unwrap_or((Size::Compact, Size::Compact));
    let for_rules = for_rules.min(height * if document.is_system() { 0.27 } else { 0.3 });

    let section = |ui: &mut Ui, name: &str, height: f32, contents: &mut dyn FnMut(&mut Ui)| {
        let area = ScrollArea::vertical().id_salt((name, document.id)).max_height(height).min_scrolled_height(40.0);
        area.auto_shrink([false, true]).show(ui, |ui| inset.show(ui, contents));
        ui.separator();
    };
    section(ui, "inputs", height - for_rules - for_results(size).min(height * 0.55) - 20.0, &mut |ui| {
        if system.inputs.is_empty() {
            ui.weak("Each input gets a slider here");
        }
        controller::inputs(ui, document, out);
        inputs::show(ui, workspace, document, input_size, out);
    });
    if document.is_system() || !decisions.is_empty() || document.design().has_controller() {
        section(ui, "outputs", ui.available_height() - for_rules * 0.7, &mut |ui| {
            if system.outputs.is_empty() {
                ui.weak("Each output shows its result here");
            }
            (0..decisions.len()).for_each(|index| decision::show(ui, document, index, out));
            outputs.iter().for_each(|&index| outputs::show(ui, document, index, size, out));
            controller::outputs(ui, document, size, out);
            controller::signals(ui, document, out);
            if !document.design().program().is_sound() {
                layout::banner(ui, Severity::Error, "The controller has errors, so only the fuzzy part runs", |_| {});
            } else if let Some(refusal) = document.probe.refusal() {
                layout::banner(ui, Severity::Error, &format!("The update is refused: {refusal}"), |_| {});
            } else if document.engine().is_partial() {
                layout::banner(ui, Severity::Error, "Partial result: the system has errors", |_| {});
            }
        });
    }
    if !document.is_system() {
        return super::project::explain(ui, document, out);
    }
    let sorted = session.settings.sort_by_strength;
    inset.show(ui, |ui| {
        layout::heading(ui, "Rule strengths", |ui| {
            if icon_button(ui, Icon::Sum, "Show the worked calculation").clicked() {
                out.command(Command::ShowCalculation);
            }
            if system.rules.len() > rules::MAX_UNSORTED {
                let firing = document.probe.trace.strengths().iter().filter(|&&strength| strength > 0.0).count();
                layout::hint(ui, format!("{firing} of {} fire", system.rules.len()));
            } else if icon_toggle(ui, Icon::Sort, "Strongest first", sorted).clicked() {
                out.command(Command::SortByStrength);
            }
        });
    });
    rules::show(ui, document, sorted, out);
}

/// How much room each input and output takes.
#[derive(Clone, Copy, PartialEq)]
enum Size {
    Roomy,
    /// Inputs and outputs have lower plots.
    Medium,
    /// An input names only its strongest set, and an output is one line.
    Compact,
}

impl Size {
    /// About how tall an input is.
    fn input(self) -> f32 {
        match self {
            Self::Roomy => 88.0,
            Self::Medium => 76.0,
            Self::Compact => 43.0,
        }
    }

    /// About how tall an output is.
    fn output(self) -> f32 {
        match self {
            Self::Roomy => 105.0,
            Self::Medium => 85.0,
            Self::Compact => 28.0,
        }
    }
}

fn broken_tests(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    let (system, requirements) = (document.system(), document.verdicts().diagnostics(&document.version()));
    let faults = Vec::from_iter(requirements.iter().filter(|it| it.is_error()).chain(document.broken_pins()));
    let broken: Vec<_> = faults.chunk_by(|a, b| a.place == b.place).collect();
    if let Some(first) = broken.first() {
        let words = format!(
            "{} of {} broken",
            broken.len(),
            name::count(system.pins.len() + every_requirement(document.chain()).count(), "test")
        );
        if ui
            .add(
                egui::Button::new(egui::RichText::new(words).small().color(colors(ui).error))
                    .frame_when_inactive(false),
            )
            .on_hover_text(layout::sentence(&first[0].located(system)))
            .clicked()
        {
            out.reveal(first[0].place.clone());
        }
    }
}

/// A variable's name, which leads to its sets.
fn name_link(ui: &mut Ui, document: &Document, id: fuzzyforge::internal::model::VariableId, out: &mut Outbox) {
    let Some(variable) = document.system().variable(id) else { return };
    let font = layout::fitting_font(ui.painter(), variable.title(), theme::BODY, ui.available_width());
    let label =
        egui::Label::new(egui::RichText::new(variable.title()).font(font)).truncate().sense(egui::Sense::click());
    let response = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
    let about = [variable.about.label.as_str(), &variable.about.note].into_iter();
    let about = about.filter(|text| !text.is_empty() && *text != variable.title());
    let response = about.fold(response, |response, text| response.on_hover_text(text));
    if response.clicked() {
        out.push(UiAction::Reveal(document.id, fuzzyforge::internal::model::Place::Set(id.set(0))));
    }
}

/// A variable's unit, to go beside its name or its value.
fn unit(ui: &mut Ui, unit: &str) {
    if !unit.trim().is_empty() && ui.available_width() > 16.0 {
        let job = egui::text::LayoutJob::simple_singleline(unit.into(), theme::SMALL, colors(ui).weak);
        ui.label(layout::one_line(ui.painter(), job, ui.available_width().min(56.0)));
    }
}
