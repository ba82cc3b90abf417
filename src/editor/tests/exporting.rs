//! Remembered exports keep a game's copy current, and write only where the user has agreed.

use std::fs;
use std::path::Path;

use egui::Key;

use super::Editor;

impl Editor {
    fn finish_exports(&mut self) {
        self.until(|editor| editor.app().session.storage().export.is_none());
        self.settle();
    }

    /// Opens FireControl from a file in `folder` that asks for an export on each save.
    fn exporting_to(folder: &Path, export: &str) -> Self {
        let exports = format!(r#""Editor": {{ "Exports": [{{ "Path": "{export}", "OnSave": true }}],"#);
        let text = fuzzyforge::internal::sim::worlds::turret::presets::FIRE_CONTROL
            .system()
            .to_json()
            .replace(r#""Editor": {"#, &exports);
        fs::write(folder.join("Fire.json"), text).unwrap();
        Self::start(None, vec![folder.join("Fire.json")])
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
    assert!(editor.shows("Fire.evaluate"));
    editor.click("Add test rows");
    editor.until(|editor| editor.shows("Fire.self_test()"));
    editor.choose("When to export", "Export again on each save");
    editor.click("Export…");
    editor.fill("Path", code.to_str().unwrap());
    editor.finish_exports();
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert!(fs::read_to_string(&system).unwrap().contains(r#""Path": "../brain.gd""#));
    assert!(fs::read_to_string(&system).unwrap().contains(r#""TestRows": true"#));
    let first = fs::read_to_string(&code).unwrap();
    drop(editor);

    // The agreement outlasts the session.
    let mut editor = Editor::start(Some(home.path()), vec![system]);
    editor.widen_locked();
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert_ne!(fs::read_to_string(&code).unwrap(), first);
    assert!(fs::read_to_string(&code).unwrap().contains("static func self_test()"));

    // A copy must not write its own code over the original's, and the original goes on as before.
    let (original, second) = (editor.document().path().unwrap().to_owned(), fs::read_to_string(&code).unwrap());
    editor.widen_locked();
    editor.save_as(&folder.path().join("Copy.json"));
    editor.finish_exports();
    assert_eq!(fs::read_to_string(&code).unwrap(), second);
    assert!(editor.shows("exports stay with the original"));
    editor.ctrl(Key::Z);
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert_eq!(fs::read_to_string(&code).unwrap(), second);
    assert!(!fs::read_to_string(folder.path().join("Copy.json")).unwrap().contains("brain.gd"));
    assert!(fs::read_to_string(original).unwrap().contains("brain.gd"));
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
    assert!(editor.shows("mine.h is not code that fuzzyforge generated"));
    assert_eq!(fs::read_to_string(&code).unwrap(), "my own work");
    editor.click("Replace");
    editor.finish_exports();
    assert!(fs::read_to_string(&code).unwrap().contains("void mine_eval(const float *in"));
}

#[test]
fn an_export_that_was_edited_by_hand_is_replaced_only_after_a_question() {
    for name in ["fire.py", "fire.fll", "fire.fis"] {
        let folder = tempfile::tempdir().unwrap();
        let (mut editor, export) = (Editor::exporting_to(folder.path(), name), folder.path().join(name));
        editor.ctrl(Key::S);
        editor.click("Allow");
        editor.finish_exports();
        let edited = fs::read_to_string(&export).unwrap().replace("AimError", "AimSlip");
        fs::write(&export, &edited).unwrap();

        editor.widen_locked();
        editor.ctrl(Key::S);
        editor.finish_exports();
        assert_eq!(fs::read_to_string(&export).unwrap(), edited, "{name}");
        assert!(editor.shows("has been edited since it was exported"), "{name}");
        editor.click("Replace");
        editor.finish_exports();
        let replaced = fs::read_to_string(&export).unwrap();
        assert_ne!(replaced, edited);

        editor.widen_locked();
        editor.ctrl(Key::S);
        editor.finish_exports();
        assert_ne!(fs::read_to_string(&export).unwrap(), replaced, "{name} is its own again");
    }
}

#[cfg(unix)]
#[test]
fn the_question_names_the_file_that_a_link_leads_to_and_the_answer_holds_only_for_that() {
    let folder = tempfile::tempdir().unwrap();
    let link = |target: &str| {
        let _ = fs::remove_file(folder.path().join("harmless.py"));
        std::os::unix::fs::symlink(target, folder.path().join("harmless.py")).unwrap();
    };
    link("startup.py");
    let mut editor = Editor::exporting_to(folder.path(), "harmless.py");
    editor.ctrl(Key::S);
    assert!(editor.shows("startup.py (through the link"));
    editor.click("Allow");
    editor.finish_exports();
    assert!(folder.path().join("startup.py").exists());

    link("other.py");
    editor.ctrl(Key::S);
    editor.finish_exports();
    assert!(editor.shows("other.py (through the link") && !folder.path().join("other.py").exists());
}

#[test]
fn an_export_that_is_not_written_is_not_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let code = folder.path().join("player.gd");
    fs::write(&code, "extends Node").unwrap();
    let mut editor = Editor::new();
    editor.save_as(&folder.path().join("Fire.json"));
    editor.run("export system");
    editor.choose("Format", "GDScript");
    editor.until(|editor| editor.shows("How to call it"));
    editor.click("Export…");
    editor.fill("Path", code.to_str().unwrap());
    editor.finish_exports();
    assert_eq!(fs::read_to_string(&code).unwrap(), "extends Node");
    editor.click("Cancel");
    assert!(editor.system().exports.is_empty());
}
