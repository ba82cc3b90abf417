//! Things to try on the turret.

use egui::{Button, Ui};
use fuzzyforge::internal::model::{Edit, Place, System};
use fuzzyforge::internal::sim::worlds::turret::FIRE_CONTROL;
use fuzzyforge::internal::sim::worlds::turret::experiments::{self, Change, Experiment};

use crate::editor::session::document::{Document, ScenarioEdit};
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::Action;
use crate::editor::ui::widgets::layout;
use crate::editor::ui::worlds::WorldScene;

pub fn button(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let button = ui.button("Things to try");
    layout::flyout(&button, 420.0, |ui| {
        for experiment in &experiments::ALL {
            ui.push_id(experiment.title, |ui| {
                layout::heading(ui, experiment.title, |ui| match experiment.change {
                    Change::Constant(key, value) => constant(ui, scene, experiment, key, value),
                    Change::FireControl(edit) => fire_control(ui, scene, experiment, edit),
                });
                ui.add_space(-6.0);
                layout::hint(ui, experiment.watch);
            });
        }
        ui.separator();
        layout::hint(ui, "Each is one undo step. Compare shows what it does over many seeds.");
    });
}

fn action(ui: &mut Ui, verb: &str, experiment: &Experiment, disabled_reason: Option<&str>) -> bool {
    let button = ui.add_enabled(disabled_reason.is_none(), Button::new(verb).min_size(egui::vec2(52.0, 0.0)));
    button
        .accessible_name(format!("{verb}: {}", experiment.title))
        .on_disabled_hover_text(disabled_reason.unwrap_or_default())
        .clicked()
}

/// Shows an Undo button if the experiment is the document's latest step, and says whether it is.
fn offers_undo(ui: &mut Ui, scene: &mut WorldScene<'_>, experiment: &Experiment, document: &Document) -> bool {
    let is_latest = document.undo_name() == Some(experiment.title);
    if is_latest && action(ui, "Undo", experiment, None) {
        scene.out.push(Action::UndoIn(document.id));
    }
    is_latest
}

fn constant(ui: &mut Ui, scene: &mut WorldScene<'_>, experiment: &Experiment, key: &str, value: &str) {
    let is_in_force = scene.preview.setup.constants.get(key) == value.parse().ok();
    if !offers_undo(ui, scene, experiment, scene.document)
        && action(ui, "Try", experiment, is_in_force.then_some("It has that value already"))
    {
        scene.edit(experiment.title, ScenarioEdit::Constant(key.into(), value.into()), None);
        scene.act(PreviewAction::Run);
    }
}

fn fire_control(ui: &mut Ui, scene: &mut WorldScene<'_>, experiment: &Experiment, edit: fn(&System) -> Option<Edit>) {
    let Some(document) = scene.preview.roles()[FIRE_CONTROL].main.and_then(|id| scene.workspace.get(id)) else {
        action(ui, "Try", experiment, Some("Open FireControl first, under Roles"));
        return;
    };
    if offers_undo(ui, scene, experiment, document) {
        return;
    }
    let (system, edit) = (document.system(), edit(document.system()));
    let mut changed = System::clone(system);
    let place = edit.clone().and_then(|edit| edit.apply(&mut changed));
    let disabled_reason = match &edit {
        None => Some("The sets that it needs have been renamed or removed"),
        Some(_) => (changed == **system).then_some("The system is like that already"),
    };
    let (true, Some(edit)) = (action(ui, "Try", experiment, disabled_reason), edit) else { return };
    let place = if let Edit::Reshape(id, _) = edit { Place::Set(id) } else { place.unwrap_or(Place::System) };
    scene.out.document = document.id;
    scene.out.edit(experiment.title, edit);
    scene.out.reveal(place);
    scene.act(PreviewAction::Run);
}
