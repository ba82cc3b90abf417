//! The selected set's properties.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Place, Range, Set, SetId, Variable, name};

use super::shape::{self, ShapeChoice};
use super::{lower, parameters};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Number, layout, name_field, text_field};

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable, set: &Set) {
    let (document, function) = (scene.document, &set.function);
    let count = document.selection.sets().len();
    layout::heading(ui, &if count > 1 { name::count(count, "set") } else { "Set".into() }, |ui| {
        scene.selection_buttons(ui)
    });
    if count > 1 {
        return drop(layout::hint(ui, "Cut, copy, duplicate, move or delete them together. Select one to edit it."));
    }
    let taken = |text: &str| {
        variable.find_set(text).filter(|&other| other != id.index).map(|_| "another set has this name".into())
    };
    let focus = scene.requests.contains(&ViewRequest::Rename);
    if let Some(new) = name_field(ui, "Set name", &set.name, focus, |text| name::fault(text).or_else(|| taken(text))) {
        scene.out.edit(format!("Rename {}", set.name), Edit::RenameSet(id, new));
    }
    let is_constant = shape::show(ui, scene, id, variable) == Some(ShapeChoice::Constant);
    if let Some(Change { value, gesture }) = parameters::show(ui, document.system(), variable, function, is_constant) {
        let value = function.with_upper(&value, variable.range.or_drawable());
        scene.out.edit_during(gesture, format!("Reshape {}", set.name), Edit::Reshape(id, value));
    }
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
    let unusual = function.height != 1.0 || set.about != Default::default();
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
