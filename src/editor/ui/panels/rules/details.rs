//! What a rule has besides its sentence: its weight, group, note and operators, behind a button in its row.

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Range, RuleOperators};

use super::group;
use crate::editor::ui::panels::{Scene, activation};
use crate::editor::ui::widgets::{Icon, Number, icon_toggle, layout, optional_choice, text_field};

/// The button, which is lit while the rule has operators of its own, and the form that it opens.
pub fn button(ui: &mut Ui, scene: &mut Scene<'_>, index: usize) {
    let rule = &scene.document.system().rules[index];
    let has_own = rule.operators != RuleOperators::default() || rule.activation_group.is_some();
    layout::flyout(&icon_toggle(ui, Icon::More, "Weight, group and note", has_own), 280.0, |ui| {
        layout::heading(ui, &format!("Rule {}", index + 1), |ui| scene.selection_buttons(ui));
        weight(ui, scene, index);
        layout::row(ui, "Group", |ui| group::choice(ui, scene, ui.available_width()));
        note_and_operators(ui, scene, index);
    });
}

/// A form's row with a rule's weight.
pub fn weight(ui: &mut Ui, scene: &mut Scene<'_>, index: usize) {
    let rule = &scene.document.system().rules[index];
    if let Some(weight) = Number::new("Weight", rule.syntax().weight, Range::UNIT).within(Range::UNIT).row(ui, "Weight")
    {
        let edit = Edit::ReplaceRule(index, rule.with_weight(weight.value));
        scene.out.edit_during(weight.gesture, format!("Weight rule {}", index + 1), edit);
    }
}

fn note_and_operators(ui: &mut Ui, scene: &mut Scene<'_>, index: usize) {
    let system = scene.document.system();
    let (rule, settings) = (&system.rules[index], &system.settings);
    let concluded = rule.syntax().conclusions.first().and_then(|first| system.find(&first.clause.variable.text));
    let output = concluded.and_then(|id| system.variable(id));
    let implication = output.map_or(settings.implication, |output| system.inference(output).implication);
    let mut changed = rule.clone();
    let note = text_field(ui, "Rule note", &rule.about.note, "Note", 2);
    let gesture = note.and_then(|note| note.store(&mut changed.about.note));
    layout::hint(ui, "Operators of its own");
    let own = &mut changed.operators;
    layout::row(ui, "AND", |ui| optional_choice(ui, "Own AND", &mut own.and, settings.and));
    layout::row(ui, "OR", |ui| optional_choice(ui, "Own OR", &mut own.or, settings.or));
    layout::row(ui, "Implication", |ui| optional_choice(ui, "Own implication", &mut own.implication, implication));
    activation::block_of_rule(ui, system, &mut changed);
    if changed != *rule {
        scene.out.edit_during(gesture, format!("Change rule {}", index + 1), Edit::ReplaceRule(index, changed));
    }
}
