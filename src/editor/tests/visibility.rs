//! Commands act only on what can be seen.

use egui::{Key, Modifiers};

use super::Editor;

impl Editor {
    /// Presses the key of each command that acts on the selection, and says if one changed anything.
    fn selection_keys_act(&mut self) -> bool {
        self.press(Modifiers::ALT, Key::ArrowDown);
        self.ctrl(Key::E);
        self.ctrl(Key::D);
        self.key(Key::Delete);
        self.document().undo_name().is_some() || !self.app().dialogs.is_empty()
    }
}

#[test]
fn a_rule_that_the_filter_hides_is_not_acted_on() {
    let mut editor = Editor::new();
    editor.click("Rules");
    editor.fill("Filter", "locked");
    assert!(editor.shows("1 of 5 rules") && !editor.shows("Edit as text"));
    assert!(!editor.selection_keys_act());

    editor.click_containing("Rule 4: IF");
    editor.key(Key::Delete);
    editor.key(Key::Delete);
    assert_eq!(editor.system().rules.len(), 4, "the selection has moved on to a hidden rule");
}

#[test]
fn a_rule_stays_open_while_it_is_typed_out_of_the_filter() {
    let mut editor = Editor::new();
    editor.click("Rules");
    editor.fill("Filter", "unsafe");
    editor.click("Edit as text");
    editor.write("IF WeaponHeat IS Hot");
    editor.write(" THEN FireAuthorization IS Standby");
    assert_eq!(editor.rule_texts()[0], "IF WeaponHeat IS Hot THEN FireAuthorization IS Standby");
}

#[test]
fn nothing_behind_the_grid_or_the_enlarged_preview_is_acted_on() {
    let mut editor = Editor::new();
    editor.ctrl(Key::G);
    assert!(!editor.selection_keys_act());
    editor.ctrl(Key::G);
    for tab in [Key::Num1, Key::Num2, Key::Num3] {
        editor.ctrl(tab);
        editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::J);
        assert!(!editor.selection_keys_act(), "{tab:?}");
    }
    editor.ctrl(Key::Num3);
    assert!(editor.selection_keys_act());
}

#[test]
fn a_reload_withdraws_a_question_about_what_was_there_before() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = (Editor::new(), folder.path().join("Fire.json"));
    editor.save_as(&path);
    editor.click("Delete");
    assert!(editor.shows("Delete Locked?"));
    let mut reordered = editor.system().clone();
    reordered.inputs[0].sets.reverse();
    std::fs::write(&path, reordered.to_json()).unwrap();
    editor.until(|editor| *editor.system() == reordered);
    assert!(editor.app().dialogs.is_empty());
}
