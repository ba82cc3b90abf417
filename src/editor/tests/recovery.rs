//! Dropping an editor that has not quit stands for a crash here. `.ci/window` kills a real one.

use std::fs;
use std::path::{Path, PathBuf};

use egui::Key;
use fuzzyforge::internal::model::System;
use fuzzyforge::internal::sim::worlds::turret::presets::FIRE_CONTROL;

use super::Editor;

const OFFER: &str = "Recover unsaved work?";

fn start(home: &Path) -> Editor {
    Editor::start(Some(home), Vec::new())
}

fn drafts(home: &Path) -> Vec<PathBuf> {
    let paths = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = paths(home.join("recovery")).flat_map(paths);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

#[test]
fn work_in_a_file_a_preset_and_a_new_system_comes_back() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = start(home.path());
    editor.save_as(&home.path().join("Fire.json"));
    editor.widen_locked();
    editor.click("System RadarAssessment");
    editor.click("Add set");
    editor.new_blank();
    editor.click("Add input");
    let systems = |editor: &Editor| {
        let documents = editor.app().session.workspace().documents().iter();
        documents.map(|it| (it.origin().clone(), System::clone(it.system()), it.is_modified())).collect::<Vec<_>>()
    };
    let before = systems(&editor);
    drop(editor);

    let mut later = start(home.path());
    later.click("Later");
    later.run("recover");
    later.click("Recover");
    assert_eq!(systems(&later), before);
    assert_eq!(System::load(home.path().join("Fire.json")).unwrap(), FIRE_CONTROL.system());

    drop(later);
    assert_eq!(drafts(home.path()).len(), 3, "a second crash loses nothing, and doubles nothing");
    start(home.path()).click("Discard");
    assert!(!start(home.path()).shows(OFFER));
}

#[test]
fn two_editors_keep_to_their_own_work() {
    let home = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (start(home.path()), start(home.path()));
    first.widen_locked();
    second.fill("Right foot", "11");
    first.until(|_| drafts(home.path()).len() == 2);
    assert!(!start(home.path()).shows(OFFER));

    let lost = first.system().clone();
    drop(first);
    second.run("recover");
    assert!(!start(home.path()).shows(OFFER), "it is on offer in one editor at a time");
    second.click("Recover");
    assert_eq!((second.document().name().as_str(), second.system()), ("FireControl2", &lost));
    second.click_containing("System FireControl,");
    assert_eq!(second.params("AimError", "Locked")[3], 11.0);
}

#[test]
fn work_that_was_saved_or_given_up_is_not_offered() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = start(home.path());
    editor.widen_locked();
    editor.until(|_| drafts(home.path()).len() == 1);
    editor.save_as(&home.path().join("Fire.json"));
    editor.until(|_| drafts(home.path()).is_empty());
    editor.widen_locked();
    editor.until(|_| drafts(home.path()).len() == 1);
    editor.ctrl(Key::Q);
    editor.click("Don't save");
    drop(editor);
    assert_eq!(fs::read_dir(home.path().join("recovery")).unwrap().count(), 0);
}

#[test]
fn recovered_work_does_not_overwrite_a_file_that_has_moved_on() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, path) = (start(home.path()), home.path().join("Fire.json"));
    editor.save_as(&path);
    editor.widen_locked();
    drop(editor);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Marginal", "Close")).unwrap();

    let mut later = start(home.path());
    later.click("Recover");
    assert!(later.shows("The file has changed on disk"));
    later.ctrl(Key::S);
    assert!(later.shows("Overwrite") && fs::read_to_string(&path).unwrap().contains("Close"));
}

#[test]
fn the_sample_is_recovered_whole_beside_damaged_files() {
    let home = tempfile::tempdir().unwrap();
    let (store, preset) =
        (home.path().join("recovery/editor-1"), include_bytes!("../../../tests/samples/preset-102.json"));
    let files: [(&str, &[u8]); 5] = [
        ("1.json", preset),
        ("1.origin", include_bytes!("../../../tests/samples/recovery-1.origin")),
        ("2.json", preset),
        ("2.origin", b"{\"Name\": \xff"),
        ("3.json", &preset[..100]),
    ];
    fs::create_dir_all(&store).unwrap();
    for (name, bytes) in files {
        fs::write(store.join(name), bytes).unwrap();
    }
    fs::write(home.path().join("recovery/stray"), "").unwrap();

    let mut editor = start(home.path());
    assert!(editor.shows("no-such-folder/Gone.json") && editor.shows("A damaged recovery file was set aside"));
    editor.click("Recover");
    assert_eq!(editor.open_names(), ["Gone", "Recovered"]);
    assert_eq!(*editor.system(), System::from_bytes(preset).unwrap());
    drop(editor);
    assert_eq!(fs::read(store.join("3.damaged")).unwrap(), preset[..100]);
}

#[test]
fn a_failure_to_write_is_shown_until_it_ends() {
    const WARNING: &str = "Unsaved work is not safe from a crash";
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("recovery"), "a file in the folder's place").unwrap();
    let mut editor = start(home.path());
    editor.widen_locked();
    editor.until(|editor| editor.shows(WARNING));
    editor.click("System RadarAssessment");
    editor.run("recover");
    assert!(editor.shows(WARNING), "neither another system nor a later message takes its place");

    fs::remove_file(home.path().join("recovery")).unwrap();
    editor.until(|editor| !editor.shows(WARNING));
    assert_eq!(drafts(home.path()).len(), 1);
}

#[test]
fn recovery_files_that_are_removed_are_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("home");
    let mut editor = start(&home);
    editor.widen_locked();
    editor.until(|_| drafts(&home).len() == 1);
    fs::remove_file(&drafts(&home)[0]).unwrap();
    editor.until(|_| drafts(&home).len() == 1);
    fs::remove_dir_all(&home).unwrap();
    editor.until(|_| drafts(&home).len() == 1);
    assert!(!start(&home).shows(OFFER), "the new folder is locked too");

    fs::remove_dir_all(home.join("recovery")).unwrap();
    editor.fill("Right foot", "11");
    drop(editor);
    let mut later = start(&home);
    later.click("Recover");
    assert_eq!(later.params("AimError", "Locked")[3], 11.0);
}

#[test]
fn the_second_sample_brings_back_a_project_and_its_table() {
    let home = tempfile::tempdir().unwrap();
    let store = home.path().join("recovery/editor-1");
    fs::create_dir_all(&store).unwrap();
    let table = home.path().join("rows.csv");
    fs::write(&table, "TargetDistance;ClosingRate\n1.500;2\n").unwrap();
    let label = include_str!("../../../tests/samples/recovery-2.origin");
    fs::write(store.join("1.origin"), label.replace("\"rows.csv\"", &serde_json::to_string(&table).unwrap())).unwrap();
    fs::write(store.join("1.json"), r#"{ "ProjectVersion": 1, "Systems": ["built-in:RadarAssessment"] }"#).unwrap();

    let mut editor = start(home.path());
    editor.click("Recover");
    editor.click("Project Radar, with unsaved changes");
    editor.until(|editor| editor.document().data().is_some());
    assert_eq!(editor.document().data().unwrap().inputs, [1500.0, 2.0]);
}

#[test]
fn a_changed_scenario_is_asked_about_and_comes_back() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = start(home.path());
    editor.fill("Gate", "0.7");
    editor.ctrl(Key::Q);
    assert!(editor.shows("The changes to the scenario stock will be lost"));
    drop(editor);

    let mut later = start(home.path());
    later.click("Recover");
    assert_eq!(later.preview().setup.constants.get("gate"), Some(0.7));
    later.ctrl(Key::Z);
    assert_eq!(later.preview().setup.constants.get("gate"), Some(0.64));
}
