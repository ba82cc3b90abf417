use std::fs;
use std::path::PathBuf;

use egui::Key;
use fuzzyforge::internal::model::System;
use fuzzyforge::internal::sim::worlds::turret::presets::FIRE_CONTROL;
use tempfile::TempDir;

use super::Editor;

/// An editor with a copy of FireControl open from a file.
fn with_file() -> (Editor, PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Fire.json");
    fs::write(&path, FIRE_CONTROL.system().to_json()).unwrap();
    (Editor::start(None, vec![path.clone()]), path, folder)
}

/// FireControl as someone else has changed it.
fn theirs() -> String {
    FIRE_CONTROL.system().to_json().replace("Marginal", "Close")
}

#[test]
fn an_unedited_document_follows_its_file() {
    let (mut editor, path, _folder) = with_file();
    fs::write(path, theirs()).unwrap();
    editor.until(|editor| editor.shows("Reloaded Fire"));
    assert_eq!((editor.system().to_json(), editor.document().is_modified()), (theirs(), false));
    assert_eq!(editor.document().undo_name(), Some("Reload from disk"));
}

#[test]
fn an_edited_document_asks_and_either_answer_loses_nothing() {
    let (mut editor, path, _folder) = with_file();
    editor.widen_locked();
    let mine = editor.system().clone();
    fs::write(&path, theirs()).unwrap();
    editor.until(|editor| editor.shows("The file has changed on disk"));
    assert_eq!(*editor.system(), mine);
    editor.click("Reload");
    assert_eq!(editor.system().to_json(), theirs());
    editor.ctrl(Key::Z);
    assert_eq!(*editor.system(), mine);

    fs::write(&path, theirs().replace("Unsafe", "Wide")).unwrap();
    editor.until(|editor| editor.shows("The file has changed on disk"));
    editor.click("Keep mine");
    editor.ctrl(Key::S);
    assert_eq!(System::load(&path).unwrap(), mine);
}

#[test]
fn save_asks_before_overwriting_a_change_that_has_only_just_been_made() {
    let (mut editor, path, _folder) = with_file();
    editor.widen_locked();
    fs::write(&path, theirs()).unwrap();
    editor.ctrl(Key::S);
    assert!(editor.shows("Fire has changed on disk"));
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs());
    editor.click("Overwrite");
    assert_eq!((&System::load(&path).unwrap(), editor.document().is_modified()), (editor.system(), false));
}

#[test]
fn a_document_whose_file_is_ruined_or_gone_stays_and_counts_as_unsaved() {
    let (mut editor, path, _folder) = with_file();
    let original = fs::read(&path).unwrap();
    fs::write(&path, "{\n<<<<<<< HEAD").unwrap();
    editor.until(|editor| editor.shows("Fire.json: line 2"));
    fs::write(&path, &original).unwrap();
    editor.until(|editor| !editor.document().is_modified());

    fs::remove_file(&path).unwrap();
    editor.until(|editor| editor.shows("no such file"));
    editor.ctrl(Key::W);
    editor.click("Save");
    assert_eq!(fs::read(&path).unwrap(), original);
}
