//! Saving loses no other file, and the title says whether work is unsaved.

use std::fs;

use egui::Key;

use super::{Action, Editor};
use crate::editor::session::document::{Revision, ScenarioEdit};

#[test]
fn save_as_asks_before_replacing_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let (path, scenario) = (folder.path().join("oven.json"), include_str!("../../../tests/samples/scenario-2.json"));
    fs::write(&path, scenario).unwrap();
    let mut editor = Editor::new();
    editor.save_as(&path);
    assert_eq!(fs::read_to_string(&path).unwrap(), scenario);
    assert!(editor.shows("oven.json holds a scenario"));
    editor.click("Replace");
    assert_eq!(fs::read_to_string(&path).unwrap(), editor.system().to_json());
}

#[test]
fn typing_replaces_the_name_that_is_proposed() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::with_loop();
    editor.ctrl(Key::S);
    editor.fill("Path", folder.path().join("Servo.json").to_str().unwrap());
    editor.run("Save as");
    editor.enter("Slower.json");
    assert!(folder.path().join("Slower.json").exists());
}

#[test]
fn save_takes_along_the_loop_and_the_title_is_marked_until_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (system, scenario) = (folder.path().join("Servo.json"), folder.path().join("Rig.json"));
    let is_marked = |editor: &Editor| editor.app().title.contains('•');
    let mut editor = Editor::with_loop();
    editor.ctrl(Key::S);
    editor.fill("Path", system.to_str().unwrap());
    editor.run("Save scenario as");
    editor.fill("Path", scenario.to_str().unwrap());
    editor.open(&scenario);
    assert!(!is_marked(&editor));

    let document = editor.preview().scenario;
    let open = editor.app().session.workspace().get(document).unwrap().scenario(Revision::Present).unwrap();
    let mut constants = open.constants.clone();
    let gain = constants.iter().next().unwrap().0.key.clone();
    constants.set(&gain, "0.8125").unwrap();
    let change = ScenarioEdit::Constants(constants).into();
    editor.act(Action::Edit { document, name: "Tune".into(), change, gesture: None });
    editor.settle();
    assert!(is_marked(&editor));
    editor.ctrl(Key::S);
    assert!(!is_marked(&editor) && fs::read_to_string(&scenario).unwrap().contains("0.8125"));

    editor.run("export system");
    editor.until(|editor| editor.shows("How to call it"));
    assert!(!editor.shows("without its loop"), "the design has its own gains");
    editor.click("Cancel");

    // The earlier version goes on needing its own loop.
    let earlier = fs::read_to_string(&scenario).unwrap();
    editor.save_as(&folder.path().join("Servo v1.2"));
    editor.fill("Path", folder.path().join("Rig v1.2").to_str().unwrap());
    assert_eq!(fs::read_to_string(&scenario).unwrap(), earlier);
    assert!(fs::read_to_string(folder.path().join("Rig v1.2.json")).unwrap().contains("Servo v1.2.json"));
    assert!(!is_marked(&editor));
}

#[test]
fn an_export_lists_the_gains_that_a_scenario_keeps_in_its_plant() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.json");
    let scenario = include_str!("../../../tests/samples/scenario-2-tank.json");
    fs::write(&path, scenario.replace("TankControl", "FuzzyPD")).unwrap();
    let mut editor = Editor::new();
    editor.open(&path);
    editor.run("export system");
    editor.until(|editor| editor.shows("How to call it"));
    assert!(editor.shows("without its loop") && editor.shows("ResetTime = 12"));
}
