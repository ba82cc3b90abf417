//! Giving systems their roles and signals, and saying when one cannot run.

use egui::{Button, Frame, Label, Panel, Rect, RichText, Ui};
use fuzzyforge::internal::model::{About, Edit, Place, Severity, Side, Variable, name};
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::scaffold::Partition;
use fuzzyforge::internal::sim::{Role, Signal, Spec};

use crate::editor::session::document::Document;
use crate::editor::session::preview::RoleState;
use crate::editor::ui::action::Action;
use crate::editor::ui::widgets::{dropdown, layout};
use crate::editor::ui::worlds::WorldScene;

pub fn form(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let spec = scene.preview.setup.spec();
    layout::heading(ui, "Roles", |_| {});
    let advice = "feeds each input that is named like one of its signals, and reads the outputs by name.";
    layout::hint(ui, format!("The {} {advice}", spec.key));
    for (role, state) in spec.roles.iter().zip(scene.preview.roles()) {
        ui.add_space(4.0);
        layout::wide_row(ui, &role.caption, 76.0, |ui| holder(ui, role, state, scene));
        let optional = Some(name::list(&role.optional, "and")).filter(|names| !names.is_empty());
        let optional = optional.map(|names| format!(", and may give {names}")).unwrap_or_default();
        let gives = RichText::new(format!("Gives {}{optional}", name::list(&role.outputs, "and"))).small().weak();
        layout::wide_row(ui, "", 76.0, |ui| ui.add(Label::new(gives).wrap()));
        if let Some(switch) = role.switch_that_is_off(&scene.preview.setup.constants) {
            let unused = format!("Unused, since {}. Choose a system to run it", switch.otherwise);
            layout::wide_row(ui, "", 76.0, |ui| ui.add(Label::new(RichText::new(unused).small()).wrap()));
        }
    }
}

/// Who has a role, and a way to give them another signal.
fn holder(ui: &mut Ui, role: &Role, state: &RoleState, scene: &mut WorldScene<'_>) {
    let source = state.source.clone().or_else(|| role.stock.clone().map(Source::BuiltIn));
    dropdown(
        ui,
        &format!("System for {}", role.caption),
        source.as_ref().map_or("None".into(), Source::name),
        Some(190.0),
        |ui| {
            for (each, _) in scene.workspace.listed() {
                let item = ui.add_enabled(
                    role.suits(each.chain()),
                    Button::selectable(Some(each.source()) == source.as_ref(), each.name()),
                );
                if item
                    .on_disabled_hover_text(format!("It needs the outputs {}", name::list(&role.outputs, "and")))
                    .clicked()
                {
                    scene.out.push(Action::GiveRoles(scene.preview.kind, each.source().clone()));
                }
            }
        },
    );
    let Some(document) = state.main.and_then(|id| scene.workspace.get(id)) else {
        if let Some(source) = source.filter(|_| ui.button("Open it").clicked()) {
            scene.out.push(Action::Open(source));
        }
        return;
    };
    let name = format!("Add a signal to {}", role.caption);
    if let Some(signal) = signal_picker(ui, &name, "Add a signal", scene.preview.setup.spec(), document) {
        let edit = Edit::InsertVariable(Side::Input.at(usize::MAX), input_for(signal).into());
        scene.out.document = document.id;
        scene.out.edit(format!("Add {}", signal.name), edit);
        scene.out.select(Place::Variable(Side::Input.at(document.system().inputs.len())));
    }
}

/// The signals that the document does not have yet.
fn signal_picker<'a>(
    ui: &mut Ui,
    name: &str,
    caption: &str,
    spec: &'a Spec,
    document: &Document,
) -> Option<&'a Signal> {
    let mut picked = None;
    dropdown(ui, name, caption, None, |ui| {
        for signal in spec.signals.iter().filter(|signal| document.system().find(&signal.name).is_none()) {
            if ui.add(Button::new(&signal.name).shortcut_text(RichText::new(&signal.help).small())).clicked() {
                picked = Some(signal);
            }
        }
    });
    picked
}

fn input_for(signal: &Signal) -> Variable {
    Variable {
        sets: Partition::default().sets(signal.range),
        unit: signal.unit.clone(),
        about: About { note: signal.help.clone(), ..About::default() },
        ..Variable::new(Side::Input, &signal.name, signal.range)
    }
}

/// Draws the faults over the foot of the preview, so that nothing moves as they come and go.
pub fn faults(ui: &mut Ui, over: Rect, scene: &mut WorldScene<'_>) {
    let preview = scene.preview;
    let is_faulty = preview.roles().iter().any(|state| !state.faults.is_empty());
    let stoppage = preview.runs.edited.faults.first();
    if is_faulty || stoppage.is_some() || preview.crash.is_some() || !preview.unused_systems().is_empty() {
        let foot = Panel::bottom("faults").frame(Frame::NONE).resizable(false).show_separator_line(false);
        foot.show(&mut layout::child(ui, over, "faults"), |ui| {
            preview.crash.iter().for_each(|crash| layout::crash_banner(ui, crash));
            if let Some(unused) = preview.unused_systems().first() {
                layout::banner(
                    ui,
                    Severity::Warning,
                    &format!("Running without one of the scenario's systems. {unused}"),
                    |_| {},
                );
            }
            if let Some(fault) = stoppage {
                return layout::banner(ui, Severity::Error, &layout::sentence(&fault.message), |_| {});
            }
            // A project's fault is the same in each role that it has.
            let mut faulty: Vec<&RoleState> = preview.roles().iter().filter(|state| !state.faults.is_empty()).collect();
            faulty.dedup_by_key(|state| &state.faults[0].message);
            faulty.into_iter().for_each(|state| fault_banner(ui, state, scene));
        });
    }
}

fn fault_banner(ui: &mut Ui, state: &RoleState, scene: &mut WorldScene<'_>) {
    let (fault, name) = (&state.faults[0], state.source.as_ref().map(Source::name).unwrap_or_default());
    let message = format!("Running on the last sound version of {name}. {}", layout::sentence(&fault.message));
    layout::banner(ui, Severity::Warning, &message, |ui| {
        let mut documents = scene.workspace.documents().iter();
        if let Some((system, input)) = &fault.input
            && let Some(document) = documents.find(|it| std::sync::Arc::ptr_eq(it.system(), system))
            && let Some(signal) =
                signal_picker(ui, "Rename to a signal", "Rename to a signal", scene.preview.setup.spec(), document)
        {
            scene.out.document = document.id;
            scene.out.edit(format!("Rename to {}", signal.name), Edit::RenameVariable(*input, signal.name.clone()));
        }
    });
}
