//! Which system a world runs, and what the window says when edits cannot show in it.

use std::path::Path;

use egui::Key;
use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::sim::Scenario;
use fuzzyforge::internal::sim::worlds::swarm::presets::EXAMPLES;

use crate::editor::tests::Editor;

impl Editor {
    fn choose_scenario(&mut self, name: &str) {
        self.click("Scenario");
        let is_item = |label: &str| label.starts_with(&format!("{name} "));
        let items = egui_kittest::kittest::by()
            .role(egui::Role::Button)
            .predicate(move |node| node.label().is_some_and(|label| is_item(&label)));
        egui_kittest::kittest::Queryable::get_all(&self.harness, items).next().unwrap().click();
        self.settle();
    }

    /// Ends the program as closing its window does, and starts it again.
    fn restarted(mut self, home: &Path) -> Self {
        self.app_mut().session.remember();
        drop(self);
        Self::start(Some(home), Vec::new())
    }

    fn runs_the_selected_system(&self) -> bool {
        let mut members = self.preview().setup.controllers.iter().flat_map(|it| it.chain().members());
        members.any(|member| std::sync::Arc::ptr_eq(&member.system, self.document().system()))
    }

    fn scenario_name(&self) -> String {
        self.app().session.workspace().get(self.preview().scenario).unwrap().name()
    }

    /// The names of a project's members, as the list of systems has them and as its diagram does.
    fn members(&self) -> [Vec<String>; 2] {
        let listed = self.app().session.workspace().listed();
        let project = listed.iter().find(|(it, _)| it.project().is_some()).unwrap().0;
        [
            listed.iter().filter(|(_, is_member)| *is_member).map(|(it, _)| it.name()).collect(),
            project.chain().members().iter().map(|member| member.name.clone()).collect(),
        ]
    }
}

#[test]
fn the_users_dweeb_runs_and_stays_selected_after_another_scenario_and_a_restart() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    editor.run("Swarm preview");
    editor.save_as(&home.path().join("MyDweeb.json"));
    editor.choose_scenario("Possum");
    assert!(editor.document().name() == "PossumDweeb" && editor.runs_the_selected_system());

    let mut editor = editor.restarted(home.path());
    editor.click("System MyDweeb");
    editor.run("Swarm preview");
    assert!(editor.document().name() == "MyDweeb" && editor.runs_the_selected_system());
    assert!(editor.shows("MyDweeb runs in place of PossumDweeb") && !editor.shows("play dead"));

    editor.click("System PossumDweeb");
    assert!(editor.runs_the_selected_system());
    editor.choose_scenario("Fuzzy");
    assert!(editor.document().name() == "MyDweeb" && editor.runs_the_selected_system());
}

#[test]
fn whichever_of_two_systems_for_a_role_is_selected_runs_in_any_built_in_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["First.json", "Second.json"].map(|name| folder.path().join(name));
    let radar = fuzzyforge::internal::sim::worlds::turret::presets::RADAR.json;
    files.iter().for_each(|file| std::fs::write(file, radar).unwrap());
    let mut editor = Editor::start(None, files.into());
    for (name, scenario) in [("First", "Waves"), ("Second", "Rush"), ("First", "Stock")] {
        editor.click(&format!("System {name}"));
        assert!(editor.runs_the_selected_system(), "{name}");
        editor.choose_scenario(scenario);
        assert!(editor.document().name() == name && editor.runs_the_selected_system(), "{name} in {scenario}");
    }
}

#[test]
fn the_users_controller_goes_back_to_its_plant_after_another_scenario_and_a_restart() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    editor.run("Plant preview");
    editor.choose_scenario("Cruise");
    editor.save_as(&home.path().join("MyCruise.json"));
    editor.choose_scenario("Tank");

    let mut editor = editor.restarted(home.path());
    editor.click("System MyCruise");
    editor.run("Plant preview");
    assert_eq!([editor.document().name(), editor.scenario_name()], ["MyCruise", "cruise"]);
    assert!(editor.runs_the_selected_system());
}

#[test]
fn a_scenario_file_keeps_its_own_systems_and_offers_to_run_the_selected_one() {
    let folder = tempfile::tempdir().unwrap();
    let [scenario, mine] = ["chase.json", "Mine.json"].map(|name| folder.path().join(name));
    let text = r#"{ "World": "swarm", "Systems": ["built-in:DecoyDweeb"], "Constants": { "brain": "fuzzy" } }"#;
    std::fs::write(&scenario, text).unwrap();
    std::fs::write(&mine, fuzzyforge::internal::sim::worlds::swarm::presets::DWEEB.json).unwrap();
    let mut editor = Editor::start(None, vec![scenario, mine]);
    editor.run("Swarm preview");
    assert!(editor.document().name() == "Mine" && !editor.runs_the_selected_system());
    assert!(editor.shows("Edits to Mine do not show here"));
    editor.click("Run Mine");
    assert!(editor.runs_the_selected_system() && !editor.shows("do not show here"));
}

#[test]
fn a_scenario_that_uses_no_system_says_so_selects_none_and_offers_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.save_as(&folder.path().join("MyDweeb.json"));
    let flees = |preset: &&Preset| Scenario::built_in(preset).constants.get("brain") == Some(0.0);
    let fleeing: Vec<&Preset> = EXAMPLES.scenarios.iter().filter(flees).collect();
    assert_eq!(fleeing.len(), 6);
    editor.click("System FireControl");
    for preset in fleeing {
        editor.act(crate::editor::ui::action::Action::OpenScenario(preset));
        editor.settle();
        editor.run("Swarm preview");
        assert_eq!(editor.document().name(), "FireControl", "{}", preset.name);
        assert!(editor.shows("These dweebs simply flee"), "{}", preset.name);
    }

    editor.click("System MyDweeb");
    editor.click("Run MyDweeb");
    assert_eq!(editor.preview().setup.constants.get("brain"), Some(1.0));
    assert!(editor.runs_the_selected_system() && !editor.shows("simply flee"));
    editor.ctrl(Key::Z);
    assert!(editor.shows("These dweebs simply flee"));
}

#[test]
fn a_constant_that_leaves_a_role_without_effect_is_named_and_can_be_put_back() {
    let mut editor = Editor::new();
    for (field, value, words, fix) in [
        ("Turn rate", "0", "The barrel cannot turn, so edits to TrackingControl", "Set turn rate to 20"),
        ("Drones", "0", "No drones come, so edits to FireControl", "Set drones to 100"),
        ("Gate", "1", "The gun can never fire, so edits to FireControl", "Set gate to 0.64"),
    ] {
        editor.click("World");
        editor.fill(field, value);
        editor.key(Key::Escape);
        assert!(editor.shows(words), "{field}");
        editor.click(fix);
        assert!(!editor.shows("so edits to"), "{field}");
    }
}

#[test]
fn a_member_of_a_built_in_project_that_was_saved_under_another_name_is_still_its_member_after_a_restart() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    editor.click("ThreatPriority of FireControl");
    editor.click("Variables");
    editor.key(Key::F2);
    editor.enter("Danger");
    editor.save_as(&home.path().join("MyFire.json"));
    let project = |editor: &Editor| editor.app().session.workspace().listed()[0].0.project().cloned().unwrap();
    let before = project(&editor);
    assert_eq!(before.wires.len(), 1);

    let editor = editor.restarted(home.path());
    assert_eq!(editor.members(), [["RadarAssessment", "TrackingControl", "MyFire"]; 2]);
    assert_eq!(project(&editor), before);
    assert!(!editor.app().session.has_unsaved_work());
}

#[test]
fn a_project_that_was_not_saved_after_save_as_on_a_member_lists_the_members_of_its_file() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("Whole.json");
    std::fs::write(home.path().join("Old.json"), fuzzyforge::internal::sim::worlds::turret::presets::RADAR.json)
        .unwrap();
    std::fs::write(&path, r#"{ "Systems": ["Old.json"] }"#).unwrap();
    let mut editor = Editor::start(Some(home.path()), vec![path]);
    editor.click("System Old");
    editor.save_as(&home.path().join("New.json"));
    editor.act(crate::editor::ui::action::Action::Discard(crate::editor::session::storage::Then::Quit));

    let editor = editor.restarted(home.path());
    assert_eq!(editor.members(), [["Old"]; 2]);
}
