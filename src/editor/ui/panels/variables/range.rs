//! The fields for a variable's range, which even sets follow, and the offer to rescale any others.

use std::sync::Arc;

use egui::Ui;
use fuzzyforge::internal::model::{Edit, Fallback, Range, Severity, Side, System, Variable, VariableId};
use fuzzyforge::internal::scaffold::Partition;

use crate::editor::session::document::{Document, DocumentId, Gesture};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::tracking::Tracker;
use crate::editor::ui::widgets::{Change, Number, layout, primary_button};

#[derive(Default)]
pub struct State {
    /// The system before a variable's range was changed, and that variable's id in it.
    before_change: Option<(DocumentId, Arc<System>, VariableId)>,
    /// The variable whose even sets have followed its range, by name, and the range that it had.
    followed: Option<(DocumentId, String, Range)>,
}

impl State {
    /// The range that a variable had before its sets followed it, unless they have been touched since.
    fn followed_from(&self, document: &Document, now: &Variable) -> Option<Range> {
        let (.., range) =
            self.followed.as_ref().filter(|(owner, name, _)| *owner == document.id && *name == now.name)?;
        (*range != now.range && !now.is_discrete() && Partition::of(now).is_some()).then_some(*range)
    }

    /// The variable before its range changed, unless its sets have been touched since.
    fn original(&self, document: &Document, id: VariableId) -> Option<&Variable> {
        let (_, before, old_id) = self.before_change.as_ref().filter(|(owner, ..)| *owner == document.id)?;
        let (old, now) = (before.variable(*old_id)?, document.system().variable(id)?);
        let is_same = Tracker { before, now: document.system() }.variable(*old_id) == Some(id);
        (is_same && !now.is_discrete() && old.sets == now.sets && old.range.is_sound() && old.range != now.range)
            .then_some(old)
    }
}

/// The two ends of the range, side by side.
pub fn fields(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let (document, range) = (scene.document, variable.range);
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    let mut end = |name, value, set: fn(Range, f64) -> Range| {
        let change = Number::new(name, value, range).width(width).show(ui)?;
        let new = set(range, change.value);
        (new.is_sound() || !change.is_dragged()).then_some(Change { value: new, gesture: change.gesture })
    };
    let min = end("Minimum", range.min, |range, min| Range { min, ..range });
    let Some(change) = min.or(end("Maximum", range.max, |range, max| Range { max, ..range })) else { return };

    if state.original(document, id).is_none() {
        state.before_change = Some((document.id, document.system().clone(), id));
    }
    let old = state.original(document, id).unwrap_or(variable);
    let default = if has_own_default(old, variable) { variable.default } else { default_in(old, change.value) };
    let changed = Variable { range: change.value, default, ..variable.clone() };
    let name = format!("Change the range of {}", variable.name);
    if Partition::of(old).is_some() && change.value.is_sound() {
        // Nobody has shaped these sets, so there is nothing to ask.
        rescale(scene, change.gesture, name, id, old, &changed);
        let from = state.followed_from(document, old).unwrap_or(old.range);
        (state.before_change, state.followed) = (None, Some((document.id, variable.name.clone(), from)));
    } else {
        scene.out.edit_during(change.gesture, name, Edit::ReplaceVariable(id, changed.into()));
    }
}

/// The default of `old` once its range is `range`. One that was the middle, or would be left
/// outside, moves with the range at once. Any other waits for the user to rescale.
fn default_in(old: &Variable, range: Range) -> f64 {
    let is_left_outside = old.range.contains(old.default) && !range.contains(old.default);
    let moves = old.range.is_sound() && range.is_sound() && (old.default == old.range.middle() || is_left_outside);
    if moves && range != old.range { old.range.map_to(range, old.default) } else { old.default }
}

/// Whether the user has typed a default since the range began to change.
fn has_own_default(old: &Variable, now: &Variable) -> bool {
    now.default != default_in(old, now.range)
}

/// After a change of range, asks whether the sets should follow.
pub fn rescale_offer(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, id: VariableId, now: &Variable) {
    let original = state.original(scene.document, id);
    let Some(old) = original.filter(|old| !old.sets.is_empty() && now.range.is_sound()) else { return };
    let (mut rescaled, mut kept) = (false, false);
    layout::banner(ui, Severity::Note, &format!("The sets were made for {}", old.range), |ui| {
        ui.horizontal(|ui| {
            let help = "The default, fallback, formulas, tests and tuning bounds follow too";
            rescaled = primary_button(ui, "Rescale sets").on_hover_text(help).clicked();
            kept = ui.button("Keep").clicked();
        });
    });
    if rescaled {
        rescale(scene, None, format!("Rescale the sets of {}", now.name), id, old, now);
    } else if kept {
        keep(scene, id, old, now);
    } else {
        return;
    }
    state.before_change = None;
}

/// After even sets have followed the range, offers to leave them where they were.
pub fn unstretch_offer(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, id: VariableId, now: &Variable) {
    let Some(from) = state.followed_from(scene.document, now) else { return };
    ui.horizontal_wrapped(|ui| {
        let system = scene.document.system();
        let what = if system.pins.is_empty() && system.requirements.is_empty() { "sets" } else { "sets and tests" };
        layout::hint(ui, format!("The {what} were stretched to the new range."));
        if ui.link(egui::RichText::new(format!("Leave them on {from}")).small()).clicked() {
            let shrunk = Variable { range: from, ..now.clone() };
            let mut edits = vec![Edit::ReplaceVariable(id, shrunk.into()), Edit::RescaleSets(id, now.range)];
            let mut after = System::clone(system);
            Edit::All(edits.clone()).apply(&mut after);
            let mut variable = after.side(id.side)[id.index].clone();
            (variable.range, variable.default) = (now.range, now.range.clamp(variable.default));
            edits.push(Edit::ReplaceVariable(id, variable.into()));
            scene.out.edit(format!("Leave the sets of {} on {from}", now.name), Edit::All(edits));
            state.followed = None;
        }
    });
}

fn rescale(
    scene: &mut Scene<'_>,
    gesture: Option<Gesture>,
    step: String,
    id: VariableId,
    old: &Variable,
    now: &Variable,
) {
    // Rescaling takes every number to be in the old units, but one typed since is in the new.
    let in_old_units = |value| old.range.at(now.range.fraction(value));
    let mut unscaled = now.clone();
    unscaled.default = if has_own_default(old, now) { in_old_units(now.default) } else { old.default };
    if let Fallback::Value(value) = now.output.fallback
        && now.output.fallback != old.output.fallback
    {
        unscaled.output.fallback = Fallback::Value(in_old_units(value));
    }
    let edits = vec![Edit::ReplaceVariable(id, unscaled.into()), Edit::RescaleSets(id, old.range)];
    scene.out.edit_during(gesture, step, Edit::All(edits));

    let slider = scene.document.probe.inputs.get(id.index).filter(|input| id.side == Side::Input && !input.follows);
    if let Some(value) = slider.and_then(|input| input.value).filter(|&value| old.range.contains(value)) {
        scene.out.probe(id.index, old.range.map_to(now.range, value));
    }
}

/// Gives a default that rules already depend on its old value back, since the units have not changed.
fn keep(scene: &mut Scene<'_>, id: VariableId, old: &Variable, now: &Variable) {
    let is_used = !scene.document.system().rules_using(&now.name, None).is_empty();
    if is_used && now.default != old.default && !has_own_default(old, now) && now.range.contains(old.default) {
        let restored = Variable { default: old.default, ..now.clone() };
        scene.out.edit(format!("Keep the default of {}", now.name), Edit::ReplaceVariable(id, restored.into()));
    }
}
