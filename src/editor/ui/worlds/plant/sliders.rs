//! A slider for each parameter that has bounds, grouped by whose it is.

use std::collections::HashSet;

use egui::Ui;
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{Edit, Range};
use fuzzyforge::internal::sim::Contender;
use fuzzyforge::internal::sim::worlds::plant::Plant;

use crate::editor::session::document::{Document, ScenarioEdit};
use crate::editor::session::tuning::{Goal, TuningAction};
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Change, gain_slider, layout};
use crate::editor::ui::worlds::WorldScene;

pub fn show(ui: &mut Ui, plant: &Plant, scene: &mut WorldScene<'_>) {
    let setup = &scene.preview.setup;
    let world = setup.constants.world();
    let gains = [Contender::Systems, Contender::Baseline].map(|contender| (contender, world.gains(setup, contender)));
    let owner =
        |name: &str| gains.iter().find(|(_, gains)| gains.iter().any(|gain| gain.key == name)).map(|(it, _)| *it);
    let of_baseline = format!("{} gains", world.baseline_name());
    for (title, group) in
        [("Fuzzy gains", Some(Contender::Systems)), (&of_baseline, Some(Contender::Baseline)), ("Plant", None)]
    {
        let own = plant.parameters.iter().filter(|parameter| owner(&parameter.name) == group);
        let bounded: Vec<_> =
            own.filter_map(|it| Some((it, it.value.bounds.filter(|bounds| bounds.is_sound())?))).collect();
        let own = if group == Some(Contender::Systems) { controller_gains(scene) } else { Vec::new() };
        if bounded.is_empty() && own.is_empty() {
            continue;
        }
        ui.add_space(2.0);
        layout::heading(ui, title, |ui| group.into_iter().for_each(|contender| tune_button(ui, contender, scene)));
        for (document, index, bounds) in own {
            let Named { name, value } = &document.chain().interface().parameters()[index];
            let changed = ui.push_id(document.id, |ui| gain_slider(ui, name, value.value, bounds)).inner;
            if let Some(Change { value, gesture }) = changed {
                let (name, change) = (format!("Change {name}"), Edit::SetParameter(index, value).into());
                scene.out.push(Action::Edit { document: document.id, name, change, gesture });
            }
        }
        for (parameter, bounds) in bounded {
            if let Some(Change { value, gesture }) = gain_slider(ui, &parameter.name, parameter.value.value, bounds) {
                let edit = if bounds.contains(value) {
                    ScenarioEdit::Numbers(vec![(parameter.name.clone(), value)])
                } else {
                    // The bounds follow the value, and stay wide when it comes back.
                    let mut widened = plant.clone();
                    let own = widened.parameters.iter_mut().filter(|it| it.name == parameter.name);
                    own.for_each(|it| it.value.set(value));
                    ScenarioEdit::Constants(widened.into_constants())
                };
                scene.edit(format!("Change {}", parameter.name), edit, gesture);
            }
        }
    }
}

/// The bounded parameters of the controllers that run: each one's open document, its index there and its bounds.
fn controller_gains<'a>(scene: &WorldScene<'a>) -> Vec<(&'a Document, usize, Range)> {
    let (world, mut seen) = (scene.preview.setup.constants.world(), HashSet::new());
    let documents = scene.preview.roles().iter().flat_map(|role| &role.documents).filter(|&&id| seen.insert(id));
    let documents =
        documents.filter_map(|&id| scene.workspace.get(id)).filter(|it| world.runs_controller_of(it.chain()));
    let gains = documents.flat_map(|document| {
        let parameters = document.chain().interface().parameters().iter().enumerate();
        parameters.filter_map(move |(index, it)| Some((document, index, it.value.bounds.filter(|it| it.is_sound())?)))
    });
    gains.collect()
}

/// Leads to the Tune tab, with this side as its goal.
fn tune_button(ui: &mut Ui, contender: Contender, scene: &mut WorldScene<'_>) {
    let button = egui::Button::new(egui::RichText::new("Tune…").color(colors(ui).accent)).frame_when_inactive(false);
    let owner = match contender {
        Contender::Systems => "fuzzy",
        Contender::Baseline => scene.preview.setup.constants.world().baseline_noun(),
    };
    let is_possible = !scene.preview.roles().is_empty();
    let response = ui.add_enabled(is_possible, button).accessible_name(format!("Tune the {owner} gains"));
    if response.on_disabled_hover_text("Put a system in the loop first").clicked() {
        scene.out.push(Action::OpenRoles(scene.preview.kind));
        scene.out.push(Action::Tuning(TuningAction::Goal(Goal::Measure(scene.preview.kind, contender))));
        scene.out.command(Command::ShowTune);
    }
}
