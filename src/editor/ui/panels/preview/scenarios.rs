//! The list of a world's scenarios: those that are built in, and the user's own that are open.

use egui::{Button, RichText, Ui, vec2};
use fuzzyforge::internal::sim::Scenario;

use crate::editor::session::document::{Document, Origin, Revision};
use crate::editor::ui::action::Action;
use crate::editor::ui::command::Command;
use crate::editor::ui::widgets::{dropdown, layout};
use crate::editor::ui::worlds::WorldScene;

pub fn picker(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let (kind, current) = (scene.preview.kind, scene.document);
    dropdown(ui, "Scenario", caption(&current.name(), Some(current)), None, |ui| {
        // The examples of a world that users write are other designs, and have no place beside the user's own.
        let is_example = matches!(current.origin(), Origin::Preset(_));
        let is_own = |it: &&Document| it.scenario(Revision::Present).is_some_and(|scenario| scenario.kind == kind);
        let open: Vec<&Document> = scene.workspace.documents().iter().filter(is_own).collect();
        let item = |ui: &mut Ui, name: &str, document: Option<&Document>, summary: &str| {
            let title = caption(name, document).into();
            let title = egui::Atom { size: Some(vec2(104.0, 16.0)), align: egui::Align2::LEFT_CENTER, ..title };
            let is_current = document.is_some_and(|document| document.id == current.id);
            ui.add(Button::selectable(is_current, (title, RichText::new(summary).small().weak()))).clicked()
        };
        for preset in kind.examples().scenarios.iter().filter(|_| is_example || kind.world().written().is_none()) {
            let document = open.iter().copied().find(|it| *it.origin() == Origin::Preset(preset));
            if item(ui, preset.name, document, &Scenario::built_in(preset).summary) {
                scene.out.push(Action::OpenScenario(preset));
            }
        }
        for document in open.into_iter().filter(|it| !matches!(it.origin(), Origin::Preset(_))) {
            let file = document.path().map_or("Not saved yet".into(), |path| path.to_string_lossy());
            if item(ui, &document.name(), Some(document), &fuzzyforge::internal::model::name::excerpt(&file)) {
                scene.out.push(Action::UseScenario(document.id));
            }
        }
        ui.separator();
        for command in [Command::Open, Command::SaveScenario, Command::SaveScenarioAs] {
            if ui.button(command.caption()).clicked() {
                scene.out.command(command);
            }
        }
        let revert = ui.add_enabled(current.is_modified(), Button::new("Revert this scenario"));
        if revert.on_disabled_hover_text("Nothing has changed").clicked() {
            scene.out.push(Action::Revert(current.id));
        }
    });
}

/// A scenario's name, with the unsaved mark if its document has one.
fn caption(name: &str, document: Option<&Document>) -> String {
    layout::sentence(&name.replace('-', " ")) + if document.is_some_and(Document::is_modified) { " •" } else { "" }
}
