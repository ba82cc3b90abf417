//! Remembered exports keep a game's copy current, and write only where the user has agreed.

use std::fs;

use egui::Key;

use super::Editor;

impl Editor {
    fn finish_exports(&mut self) {
        self.until(|editor| editor.app().session.storage().export.is_none());
    }
}

#[test]
fn an_export_is_remembered_beside_its_system_and_made_on_each_save() {
    let [home, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (system, code) = (folder.path().join("design/Fire.json"), folder.path().join("brain.gd"));
    fs::create_dir(system.parent().unwrap()).unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    editor.save_as(&system);
    editor.run("export system");
    editor.choose("Format", "GDScript");
    editor.until(|editor| editor.shows("static func") || editor.shows("const INPUTS"));
    editor.click("How to call it");
    assert!(editor.shows("Fire.evaluate("));
    editor.choose("When to export", "Export again on each save");
    editor.click("Export…");
    editor.fill("Path", code.to_str().unwrap());
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert!(fs::read_to_string(&system).unwrap().contains(r#""Path": "../brain.gd""#));
    let first = fs::read_to_string(&code).unwrap();
    drop(editor);

    // The agreement outlasts the session.
    let mut editor = Editor::start(Some(home.path()), vec![system]);
    editor.widen_locked();
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert_ne!(fs::read_to_string(&code).unwrap(), first);

    // A copy elsewhere still means the same file.
    editor.save_as(&folder.path().join("Copy.json"));
    assert!(fs::read_to_string(folder.path().join("Copy.json")).unwrap().contains(r#""Path": "brain.gd""#));
}

#[test]
fn a_file_from_someone_else_writes_nothing_until_that_is_allowed() {
    let folder = tempfile::tempdir().unwrap();
    let (system, code) = (folder.path().join("Theirs.json"), folder.path().join("mine.h"));
    let exports = r#""Editor": { "Exports": [{ "Path": "mine.h", "Float": true, "OnSave": true }],"#;
    fs::write(&system, Editor::new().system().to_json().replace(r#""Editor": {"#, exports)).unwrap();
    fs::write(&code, "my own work").unwrap();
    let mut editor = Editor::start(None, vec![system]);
    editor.ctrl(Key::S);
    assert!(editor.shows("mine.h (replaces the file there)"));
    editor.key(Key::Enter);
    editor.finish_exports();
    assert_eq!(fs::read_to_string(&code).unwrap(), "my own work");

    editor.run("Export again");
    editor.click("Allow");
    editor.finish_exports();
    assert!(fs::read_to_string(&code).unwrap().contains("void mine_eval(const float *in"));
}
