//! Every control on show is clicked, since one that no other test clicks could still be broken.

use egui::{Key, Pos2, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use fuzzyforge::internal::model::{Place, Side};
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::WorldKind;

use super::Editor;
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::command::Command::*;

impl Editor {
    /// The name and place of each enabled control.
    fn controls(&self) -> Vec<(String, Pos2)> {
        let roles = [Role::Button, Role::CheckBox, Role::ComboBox, Role::Link];
        let nodes = roles.into_iter().flat_map(|role| self.harness.query_all_by_role(role));
        let enabled = nodes.filter(|node| !node.accesskit_node().is_disabled());
        enabled.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect().center())).collect()
    }

    /// Returns to a view from wherever a click has led, and takes back what the click changed.
    fn return_to(&mut self, view: &dyn Fn() -> UiAction, place: &Place) {
        self.harness.key_press(Key::Escape);
        self.harness.step();
        self.app_mut().dialogs.clear();
        let edited = |editor: &Self| {
            editor.app().session.workspace().documents().iter().find(|it| it.undo_name().is_some()).map(|it| it.id)
        };
        while let Some(id) = edited(self) {
            self.act(Action::UndoIn(id));
        }
        self.act(Action::Open(Source::BuiltIn("Turret".into())));
        self.act(Action::Open(Source::BuiltIn("FireControl".into())));
        let id = self.document().id;
        self.act(Action::Select(id, place.clone()));
        self.act(view());
        self.harness.run_steps(2);
    }
}

#[test]
fn no_control_stops_the_editor() {
    let (input, output) = (Side::Input.at(0), Side::Output.at(0));
    let views: [(&dyn Fn() -> UiAction, Place); 11] = [
        (&|| UiAction::Command(ShowOverview), Place::Set(input.set(0))),
        (&|| UiAction::Command(ShowVariables), Place::Variable(input)),
        (&|| UiAction::Command(ShowVariables), Place::Variable(output)),
        (&|| UiAction::Command(ShowSets), Place::Set(output.set(0))),
        (&|| UiAction::Command(ShowRules), Place::Rule(3, None)),
        (&|| UiAction::Command(ShowGrid), Place::System),
        (&|| UiAction::Command(ShowAnalysis), Place::System),
        (&|| UiAction::Command(ShowData), Place::System),
        (&|| UiAction::Command(ShowTune), Place::System),
        (&|| UiAction::Command(ShowDiagram), Place::System),
        (&|| UiAction::ShowWorld(WorldKind::find("swarm").unwrap()), Place::System),
    ];
    let mut clicked: Vec<String> = Vec::new();
    for (view, place) in views {
        let mut editor = Editor::new();
        editor.return_to(view, &place);
        while let Some((name, at)) = editor.controls().into_iter().find(|(name, _)| !clicked.contains(name)) {
            editor.click_at(at);
            editor.return_to(view, &place);
            clicked.push(name);
        }
    }
    for fold in ["More settings", "Label, note and height"] {
        assert!(clicked.iter().any(|name| name == fold), "{fold} was not reached among {clicked:?}");
    }
}

#[test]
fn a_list_in_a_dialog_opens_on_top_every_time() {
    let mut editor = Editor::new();
    for (format, help) in [("GDScript", "Godot 3"), ("Rust module", "no dependencies"), ("MATLAB .fis", "Toolbox")] {
        editor.run("export system");
        editor.choose("Format", format);
        assert!(editor.shows(help), "{format}");
        editor.key(Key::Escape);
    }
}
