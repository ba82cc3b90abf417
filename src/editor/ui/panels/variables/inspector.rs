//! The selected variable's properties.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, OutputSettings, Place, Side, Variable, VariableId};

use super::{inference, range};
use crate::editor::authoring::naming;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Number, layout, name_field, text_field};

pub fn show(ui: &mut Ui, state: &mut range::State, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let document = scene.document;
    layout::heading(ui, &layout::sentence(id.side.noun()), |ui| scene.selection_buttons(ui));
    name(ui, scene, id, variable, scene.requests.contains(&ViewRequest::Rename));
    if variable.title() != variable.name {
        layout::hint(ui, format!("Files and code call it {}", variable.name));
    }
    short_row(ui, "Range", |ui| range::fields(ui, state, scene, id, variable));
    for fault in document.declaration_faults().filter(|fault| fault.place == Place::Variable(id)) {
        problems::banner(ui, document, fault, scene.out);
    }
    range::unstretch_offer(ui, state, scene, id, variable);
    range::rescale_offer(ui, state, scene, id, variable);
    layout::stable(ui, "properties", |ui| properties(ui, &mut Form { scene, id, variable }));
}

/// The field for a variable's name.
pub fn name(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable, focus: bool) {
    let read = |text: &str| naming::renaming_variable(scene.document.system(), id, variable, text);
    let typed = name_field(ui, "Variable name", variable.title(), focus, |text| read(text).err());
    if let Some(Ok(edit)) = typed.map(|text| read(&text)) {
        scene.out.edit(format!("Rename {}", variable.name), edit);
    }
}

/// The field for a variable's unit.
pub fn unit(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable, hint: &str) {
    let change = text_field(ui, "Unit", &variable.unit, hint, 1);
    Form { scene, id, variable }.change("unit", change, |variable, unit| variable.unit = unit);
}

fn properties(ui: &mut Ui, form: &mut Form<'_, '_>) {
    let (id, variable) = (form.id, form.variable);
    if id.side == Side::Input {
        let field =
            |ui: &mut Ui| Number::new("Default", variable.default, variable.range).width(ui.available_width()).show(ui);
        form.change("default", short_row(ui, "Default", field), |variable, value| variable.default = value);
    }
    short_row(ui, "Unit", |ui| unit(ui, form.scene, id, variable, ""));
    let label = short_row(ui, "Label", |ui| text_field(ui, "Label", &variable.about.label, "Any text", 1));
    form.change("label", label, |variable, label| variable.about.label = label);
    form.change("note", text_field(ui, "Note", &variable.about.note, "Note", 2), |variable, note| {
        variable.about.note = note
    });

    ui.add_space(2.0);
    ui.horizontal(|ui| {
        form.scene.command(ui, Command::ShowSets, |ui| ui.button("Edit sets"));
        form.scene.command(ui, Command::EvenSets, |ui| ui.button(Command::EvenSets.caption()));
    });
    let unusual = variable.clamp != id.side.clamps_by_default() || variable.output != OutputSettings::default();
    layout::fold(ui, "More settings", unusual, |ui| more(ui, form));
}

fn short_row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    layout::wide_row(ui, label, 48.0, control)
}

struct Form<'a, 's> {
    scene: &'a mut Scene<'s>,
    id: VariableId,
    variable: &'a Variable,
}

impl Form<'_, '_> {
    fn change<T>(&mut self, what: &str, change: Option<Change<T>>, set: impl FnOnce(&mut Variable, T)) {
        if let Some(Change { value, gesture }) = change {
            let mut changed = self.variable.clone();
            set(&mut changed, value);
            let name = format!("Change the {what} of {}", changed.name);
            self.scene.out.edit_during(gesture, name, Edit::ReplaceVariable(self.id, changed.into()));
        }
    }
}

fn more(ui: &mut Ui, form: &mut Form<'_, '_>) {
    let variable = form.variable;
    let mut clamp = variable.clamp;
    let clamped =
        ui.checkbox(&mut clamp, "Clamp to the range").changed().then_some(Change { value: clamp, gesture: None });
    form.change("clamping", clamped, |variable, clamp| variable.clamp = clamp);
    if form.id.side == Side::Output {
        let own = inference::for_output(ui, &form.scene.document.system().settings, variable);
        form.change("settings", own, |variable, own| variable.output = own);
    }
    if form.id.side == Side::Output && form.scene.session.settings.checks_unreal {
        let default = Number::new("Default", variable.default, variable.range).row(ui, "Default");
        form.change("default", default, |variable, value| variable.default = value);
        layout::hint(ui, "An output's default is kept for Unreal, and takes no part in inference.");
    }
}
