use std::fs;
use std::sync::Arc;

use egui::Key;
use fuzzyforge::internal::model::System;

use super::Editor;

#[test]
fn the_first_start_opens_the_turret_and_later_ones_what_was_open() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    assert_eq!(editor.open_names(), ["Turret", "RadarAssessment", "TrackingControl", "FireControl"]);
    editor.run("open guard");
    editor.save_as(&home.path().join("Mine"));
    editor.run("open tipper");

    let later = Editor::start(Some(home.path()), Vec::new());
    assert_eq!(later.open_names(), ["Mine", "Tipper"]);
    assert_eq!(later.document().name(), "Tipper");
    assert_eq!(later.app().session.settings.recent, [home.path().join("Mine.json")]);
}

#[test]
fn the_settings_sample_opens_whole_and_damaged_settings_do_not_stop_the_start() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.json"), include_str!("../../../tests/samples/settings-1.json")).unwrap();
    let editor = Editor::start(Some(home.path()), Vec::new());
    assert_eq!((editor.open_names(), editor.document().probe.shown()), (vec!["Tipper".to_owned()], &[2.5, 7.0][..]));
    assert!(editor.shows("Not reopened") && editor.shows("Filter") && editor.app().session.settings.sort_by_strength);

    fs::write(home.path().join("settings.json"), b"{\"Open\": [\xff").unwrap();
    assert_eq!(Editor::start(Some(home.path()), Vec::new()).open_names().len(), 4);
}

#[test]
fn an_unreadable_file_is_explained_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Broken.json");
    fs::write(&path, "{\n  \"Inputs\": [oops]\n}").unwrap();
    let mut editor = Editor::new();
    editor.widen_locked();
    let before = editor.system().clone();
    editor.open(&path);
    assert!(editor.shows("Broken.json: line 2, column 14"));
    editor.click("OK");
    assert_eq!((editor.system(), editor.open_names().len()), (&before, 4));
}

#[test]
fn a_dropped_file_with_faults_opens_and_saves_as_it_is() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Faulty.json");
    let text = fuzzyforge::internal::presets::TIPPER
        .system()
        .to_json()
        .replace("\"Ramp\"", "\"Rump\"")
        .replace("IS Fair", "IS IS");
    fs::write(&path, &text).unwrap();
    let mut editor = Editor::new();
    editor.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
    editor.settle();
    assert!(editor.shows("did you mean \"Ramp\"?") && editor.shows("Go to: Rule 2"));
    fs::remove_file(&path).unwrap();
    editor.ctrl(Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_failed_save_says_why_and_keeps_the_unsaved_mark() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.widen_locked();
    editor.save_as(&folder.path().join("gone/Fire.json"));
    assert!(editor.shows("no such file or folder"));
    editor.click("Cancel");
    assert!(editor.shows("System FireControl, with unsaved changes"));
}

#[test]
fn closing_or_quitting_with_unsaved_work_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.widen_locked();
    editor.ctrl(Key::W);
    editor.click("Cancel");
    assert!(editor.document().is_modified());

    let root = editor.harness.input_mut().viewports.get_mut(&egui::ViewportId::ROOT).unwrap();
    root.events.push(egui::ViewportEvent::Close);
    editor.settle();
    assert!(editor.shows("The changes to FireControl will be lost") && !editor.app().session.is_quitting());
    editor.click("Save");
    let path = folder.path().join("Kept.json");
    editor.fill("Path", path.to_str().unwrap());
    assert!(editor.app().session.is_quitting());
    assert_eq!(System::load(&path).unwrap(), *editor.system());
}

#[test]
fn the_typed_path_says_when_its_folder_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.ctrl(Key::O);
    editor.write(folder.path().join("nowhere/Kept.json").to_str().unwrap());
    editor.until(|editor| editor.shows("There is no such folder"));
    editor.ctrl(Key::A);
    editor.write(folder.path().join("Kept.json").to_str().unwrap());
    editor.until(|editor| editor.shows("..") && !editor.shows("There is no such folder"));
}

#[test]
fn save_includes_a_half_typed_name_and_revert_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Fire.json");
    let mut editor = Editor::new();
    editor.save_as(&path);
    editor.key(Key::F2);
    editor.write("OnTarget");
    editor.ctrl(Key::S);
    assert!(fs::read_to_string(&path).unwrap().contains("IS OnTarget"));

    editor.fill("Right foot", "20");
    editor.run("revert");
    assert_eq!((editor.params("AimError", "OnTarget")[3], editor.document().is_modified()), (9.0, false));
    editor.ctrl(Key::Z);
    assert_eq!(editor.params("AimError", "OnTarget")[3], 20.0);
}
