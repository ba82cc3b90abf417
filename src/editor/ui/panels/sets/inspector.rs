//! The selected set's properties.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Place, Range, Set, SetId, Variable, name};

use super::shape::{self, ShapeChoice};
use super::{color, lower, parameters};
use crate::editor::authoring::naming;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Number, layout, name_field, text_field};

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let count = scene.document.selection.sets().len();
    layout::heading(ui, &if count > 1 { name::count(count, "set") } else { "Set".into() }, |ui| {
        scene.selection_buttons(ui)
    });
    if count > 1 {
        return drop(layout::hint(ui, "Cut, copy, duplicate, move or delete them together. Select one to edit it."));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        color::button(ui, scene, id, variable);
        name(ui, "Set name", scene, id, variable, scene.requests.contains(&ViewRequest::Rename));
    });
    layout::row(ui, "Shape", |ui| shape::show(ui, "Shape", scene, id, variable));
    numbers(ui, scene, id, variable);
    details(ui, scene, id, variable);
}

/// What a set's row in the table has no column for.
pub fn beyond_the_table(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    if variable.sets[id.index].function.curve().is_none() {
        egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| numbers(ui, scene, id, variable));
    }
    details(ui, scene, id, variable);
}

/// The field for a set's name.
pub fn name(ui: &mut Ui, field: &str, scene: &mut Scene<'_>, id: SetId, variable: &Variable, focus: bool) {
    let set = &variable.sets[id.index];
    let read = |text: &str| naming::renaming_set(variable, id, text);
    if let Some(Ok(edit)) = name_field(ui, field, set.title(), focus, |text| read(text).err()).map(|text| read(&text)) {
        scene.out.edit(format!("Rename {}", set.name), edit);
    }
}

fn numbers(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let (system, set) = (scene.document.system(), &variable.sets[id.index]);
    let is_constant = ShapeChoice::of_set(system, id, variable) == Some(ShapeChoice::Constant);
    if let Some(Change { value, gesture }) = parameters::show(ui, system, variable, &set.function, is_constant) {
        let value = set.function.with_upper(&value, variable.range.or_drawable());
        scene.out.edit_during(gesture, format!("Reshape {}", set.name), Edit::Reshape(id, value));
    }
}

fn details(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let (document, set) = (scene.document, &variable.sets[id.index]);
    let function = &set.function;
    let is_constant = ShapeChoice::of_set(document.system(), id, variable) == Some(ShapeChoice::Constant);
    if (function.has_curve() && !is_constant) || function.inverted {
        let mut inverted = function.inverted;
        if layout::row(ui, "", |ui| {
            ui.checkbox(&mut inverted, "Inverted").on_hover_text("Use one minus the degree").changed()
        }) {
            scene.out.edit(format!("Invert {}", set.name), Edit::Reshape(id, function.complement()));
        }
    }
    lower::show(ui, scene, id, variable);
    for fault in document.declaration_faults().filter(|fault| fault.place == Place::Set(id)) {
        problems::banner(ui, document, fault, scene.out);
    }
    let unusual = function.height != 1.0 || !set.about.note.is_empty();
    layout::fold(ui, "Label, note and height", unusual, |ui| {
        more(ui, scene, id, set);
        lower::offer(ui, scene, id, variable);
    });
}

fn more(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, set: &Set) {
    let mut changed = set.clone();
    let label = layout::row(ui, "Label", |ui| text_field(ui, "Label", &set.about.label, "Any text", 1));
    let field = Number::new("Height", set.function.height, Range::UNIT).within(Range::new(0.001, 1.0));
    let height = field.row(ui, "Height");
    let note = text_field(ui, "Note", &set.about.note, "Note", 2);
    let (what, gesture) = match (label, height, note) {
        (Some(label), ..) => ("label", label.store(&mut changed.about.label)),
        (_, Some(height), _) => ("height", height.store(&mut changed.function.height)),
        (.., Some(note)) => ("note", note.store(&mut changed.about.note)),
        _ => return,
    };
    scene.out.edit_during(gesture, format!("Change the {what} of {}", set.name), Edit::ReplaceSet(id, changed.into()));
}
