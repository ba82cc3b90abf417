//! The selected variable's properties.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, OutputSettings, Place, Side, Variable, VariableId};

use super::{inference, range};
use crate::editor::authoring::naming;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::controller::choices::{self, Arrangement};
use crate::editor::ui::panels::{Scene, sets};
use crate::editor::ui::problems;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Number, choice, layout, name_field, one_of, text_field};

pub fn show(ui: &mut Ui, state: &mut range::State, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let document = scene.document;
    layout::heading(ui, &layout::sentence(id.side.noun()), |ui| scene.selection_buttons(ui));
    name(ui, scene, id, variable, scene.requests.contains(&ViewRequest::Rename));
    if variable.title() != variable.name {
        layout::hint(ui, format!("Files and code call it {}", variable.name));
    }
    if id.side == Side::Input {
        short_row(ui, "Kind", |ui| kind(ui, scene, id, variable));
    }
    if !variable.is_discrete() {
        short_row(ui, "Range", |ui| range::fields(ui, state, scene, id, variable));
    }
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

/// The drop-down for whether an input is a number, a category or yes/no.
pub fn kind(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    if let Some(kind) = choice(ui, "Kind of input", variable.kind, ui.available_width()) {
        scene.out.edit(format!("Change the kind of {}", variable.name), Edit::SetKind(id, kind));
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
        short_row(ui, "Default", |ui| {
            form.change("default", default(ui, variable), |variable, value| variable.default = value);
            if !variable.is_discrete() {
                unit(ui, form.scene, id, variable, "Unit");
            }
        });
    } else {
        short_row(ui, "Unit", |ui| unit(ui, form.scene, id, variable, ""));
    }
    choices::show(ui, form.scene, id, variable, Arrangement::Rows);
    let label = short_row(ui, "Label", |ui| text_field(ui, "Label", &variable.about.label, "Any text", 1));
    form.change("label", label, |variable, label| variable.about.label = label);
    form.change("note", text_field(ui, "Note", &variable.about.note, "Note", 2), |variable, note| {
        variable.about.note = note
    });

    ui.add_space(2.0);
    if variable.is_discrete() {
        layout::menu_heading(ui, "Values");
        return sets::values::list(ui, form.scene, id, variable);
    }
    ui.horizontal(|ui| {
        form.scene.command(ui, Command::ShowSets, |ui| ui.button("Edit sets"));
        form.scene.command(ui, Command::EvenSets, |ui| ui.button(Command::EvenSets.caption()));
    });
    let unusual = variable.clamp != id.side.clamps_by_default() || variable.output != OutputSettings::default();
    layout::fold(ui, "More settings", unusual, |ui| more(ui, form));
}

/// The field for an input's default, which leaves room for the unit, or the drop-down of its values.
fn default(ui: &mut Ui, input: &Variable) -> Option<Change<f64>> {
    let width = ui.available_width();
    if !input.is_discrete() {
        let half = (width - ui.spacing().item_spacing.x) / 2.0;
        return Number::new("Default", input.default, input.range).width(half).show(ui);
    }
    let values = (0..input.sets.len()).map(|index| index as f64);
    let picked = one_of(ui, "Default", input.default, values, width, |value| input.with_unit(value));
    picked.map(|value| Change { value, gesture: None })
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
