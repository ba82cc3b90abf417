//! The probe: choose the inputs, and see each stage of the inference.

mod inputs;
mod outputs;
mod rules;

use egui::{Frame, Margin, ScrollArea, Ui};

use crate::app::action::{Action, Outbox, UiAction};
use crate::app::command::Command;
use crate::app::theme::{MARGIN, colors};
use crate::app::widgets::{Icon, icon_button, icon_toggle, layout};
use crate::model::{Severity, name};
use crate::session::Session;
use crate::session::document::Document;
use crate::session::preview::Preview;
use crate::session::probing::ProbeAction;

pub fn show(ui: &mut Ui, session: &Session, document: &Document, out: &mut Outbox) {
    let (system, workspace, preview) = (document.system(), session.workspace(), session.preview());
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
            broken_pins(ui, document, out);
        });
    });

    if preview.probed_inputs(document).is_some() {
        inset.show(ui, |ui| run_notice(ui, document, preview, out));
    }

    // The outputs stay in view however many inputs there are, and the rules get what is left.
    let height = ui.available_height();
    let for_rules = (36.0 + rules::HEIGHT * system.rules.len() as f32).min(height * 0.26);
    let for_outputs = (outputs::HEIGHT * system.outputs.len() as f32).min(height * 0.36);
    let section = |ui: &mut Ui, name: &str, height: f32, contents: &mut dyn FnMut(&mut Ui)| {
        let area = ScrollArea::vertical().id_salt((name, document.id)).max_height(height).min_scrolled_height(40.0);
        area.auto_shrink([false, true]).show(ui, |ui| inset.show(ui, contents));
        ui.separator();
    };
    let for_inputs = if document.is_system() { height - for_rules - for_outputs - 16.0 } else { height * 0.5 };
    section(ui, "inputs", for_inputs, &mut |ui| {
        if system.inputs.is_empty() {
            ui.weak("Each input gets a slider here");
        }
        inputs::show(ui, workspace, document, out);
    });
    if !document.is_system() {
        return super::project::explain(ui, document, out);
    }
    section(ui, "outputs", ui.available_height() - for_rules - 8.0, &mut |ui| {
        if system.outputs.is_empty() {
            ui.weak("Each output shows its result here");
        }
        (0..system.outputs.len()).for_each(|index| outputs::show(ui, document, index, out));
        if document.engine().is_partial() {
            layout::banner(ui, Severity::Error, "Partial result: faulty rules are left out", |_| {});
        }
    });
    let sorted = session.settings.sort_by_strength;
    inset.show(ui, |ui| {
        layout::heading(ui, "Rule strengths", |ui| {
            if icon_toggle(ui, Icon::Sort, "Strongest first", sorted).clicked() {
                out.command(Command::SortByStrength);
            }
        });
    });
    rules::show(ui, document, sorted, out);
}

fn broken_pins(ui: &mut Ui, document: &Document, out: &mut Outbox) {
    let broken: Vec<_> = document.broken_pins().chunk_by(|a, b| a.place == b.place).collect();
    if let Some(first) = broken.first() {
        let words = format!("{} of {} broken", broken.len(), name::count(document.system().pins.len(), "pin"));
        if ui
            .add(
                egui::Button::new(egui::RichText::new(words).small().color(colors(ui).error))
                    .frame_when_inactive(false),
            )
            .clicked()
        {
            out.reveal(first[0].place.clone());
        }
    }
}

/// Says that the values are the run's, and whether the system has been edited since.
fn run_notice(ui: &mut Ui, document: &Document, preview: &Preview, out: &mut Outbox) {
    let then = preview.role_of(document).map(|role| preview.runs.edited.timeline.setup().controllers[role].chain());
    let ran = |then: &crate::project::Chain| then.members().iter().any(|member| member.system == *document.system());
    let edited = !preview.running && document.is_system() && then.is_some_and(|then| !ran(then));
    let words =
        if edited { format!("Edited since {}", preview.moment()) } else { format!("The run at {}", preview.moment()) };
    let text = egui::RichText::new(words).small().color(colors(ui).accent);
    let label = |ui: &mut Ui| {
        ui.add(egui::Label::new(text).truncate())
            .on_hover_text("These are the run's inputs, worked through the system as it is now");
    };
    layout::sides(ui, label, |ui| {
        if ui.button("Copy to sliders").clicked() {
            out.push(Action::KeepProbe);
        }
    });
}

/// A variable's name, which leads to its sets.
fn name_link(ui: &mut Ui, document: &Document, id: crate::model::VariableId, out: &mut Outbox) {
    let Some(variable) = document.system().variable(id) else { return };
    let label = egui::Label::new(&variable.name).truncate().sense(egui::Sense::click());
    let response = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
    let about = [variable.about.label.as_str(), &variable.about.note].into_iter().filter(|text| !text.is_empty());
    let response = about.fold(response, |response, text| response.on_hover_text(text));
    if response.clicked() {
        out.push(UiAction::Reveal(document.id, crate::model::Place::Set(id.set(0))));
    }
    if !variable.unit.is_empty() && ui.available_width() > 16.0 {
        ui.add(egui::Label::new(egui::RichText::new(&variable.unit).small().weak()).truncate());
    }
}
