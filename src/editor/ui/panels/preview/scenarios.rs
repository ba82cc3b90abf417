//! The list of a world's scenarios: the design's own, those that are built in, and the user's files that are open.

use egui::{Button, RichText, Ui, vec2};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::sim::{Pace, Scenario};

use crate::editor::session::document::{Document, Origin, Revision};
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::Action;
use crate::editor::ui::availability::Availability;
use crate::editor::ui::command::Command;
use crate::editor::ui::widgets::{dropdown, enabled_unless, layout};
use crate::editor::ui::worlds::WorldScene;

/// What the scenario that a design keeps is called.
const OWN: &str = "Own preview";

pub fn picker(ui: &mut Ui, availability: Availability<'_>, scene: &mut WorldScene<'_>) {
    let (kind, current, is_own) = (scene.preview.kind, scene.document, scene.preview.is_own());
    let shown = if is_own { OWN.into() } else { caption(&current.name(), Some(current)) };
    dropdown(ui, "Scenario", shown, None, |ui| {
        let item = |ui: &mut Ui, title: String, document: Option<&Document>, summary: &str| {
            let title = egui::Atom { size: Some(vec2(104.0, 16.0)), align: egui::Align2::LEFT_CENTER, ..title.into() };
            let is_current = document.is_some_and(|document| document.id == current.id);
            ui.add(Button::selectable(is_current, (title, RichText::new(summary).small().weak()))).clicked()
        };
        if let Some(owner) = availability.session.preview_owner().filter(|it| it.preview_fault().is_none())
            && item(ui, OWN.into(), Some(owner), &format!("Kept in {}", name::excerpt(&owner.name())))
        {
            scene.out.push(Action::UseScenario(owner.id));
        }
        // The examples of a world that users write are other designs, and have no place beside the user's own.
        let is_example = !is_own && matches!(current.origin(), Origin::Preset(_));
        let is_of_world = |it: &&Document| it.scenario(Revision::Present).is_some_and(|scenario| scenario.kind == kind);
        let open: Vec<&Document> =
            scene.workspace.documents().iter().filter(|it| it.is_scenario()).filter(is_of_world).collect();
        for preset in kind.examples().scenarios.iter().filter(|_| is_example || kind.world().written().is_none()) {
            let document = open.iter().copied().find(|it| *it.origin() == Origin::Preset(preset));
            if item(ui, caption(preset.name, document), document, &Scenario::built_in(preset).summary) {
                scene.out.push(Action::OpenScenario(preset));
                play(scene);
            }
        }
        for document in open.into_iter().filter(|it| !matches!(it.origin(), Origin::Preset(_))) {
            let file = document.path().map_or("Not saved yet".into(), |path| path.to_string_lossy());
            if item(ui, caption(&document.name(), Some(document)), Some(document), &name::excerpt(&file)) {
                scene.out.push(Action::UseScenario(document.id));
            }
        }
        ui.separator();
        commands(ui, availability, scene);
    });
}

/// Starts a world that is watched step by step, since whoever chooses its scenario wants to see it.
fn play(scene: &mut WorldScene<'_>) {
    if scene.preview.pace() == Pace::Played {
        scene.act(PreviewAction::Run);
    }
}

/// What can be done with the scenario on show.
fn commands(ui: &mut Ui, availability: Availability<'_>, scene: &mut WorldScene<'_>) {
    use Command::{KeepScenario, Open, RemovePreview, SaveScenario, SaveScenarioAs};
    let commands: &[Command] = match scene.preview.is_own() {
        true => &[Open, SaveScenarioAs, RemovePreview],
        false => &[Open, SaveScenario, SaveScenarioAs, KeepScenario],
    };
    for &command in commands {
        if enabled_unless(ui, availability.disabled_reason(command), |ui| ui.button(command.caption())).clicked() {
            scene.out.command(command);
        }
    }
    if !scene.preview.is_own() {
        let revert = ui.add_enabled(scene.document.is_modified(), Button::new("Revert this scenario"));
        if revert.on_disabled_hover_text("Nothing has changed").clicked() {
            scene.out.push(Action::Revert(scene.document.id));
        }
    }
}

/// A scenario's name, with the unsaved mark if its document has one.
fn caption(name: &str, document: Option<&Document>) -> String {
    layout::sentence(&name.replace('-', " ")) + if document.is_some_and(Document::is_modified) { " •" } else { "" }
}
