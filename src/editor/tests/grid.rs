//! Painting the rule grid, and views that must follow the things that they were set to.

use egui::{Key, Modifiers};
use fuzzyforge::internal::model::{Edit, Rule, Side};

use super::Editor;

impl Editor {
    /// Makes an edit without looking for the controls that would.
    pub(super) fn apply(&mut self, edit: Edit) {
        let (document, name) = (self.document().id, "Edit".to_owned());
        self.act(super::Action::Edit { document, name, change: edit.into(), gesture: None });
        self.settle();
    }

    /// Inputs `A` and `B` and outputs `Y` and `Z`, each with `Low`, `Medium` and `High`.
    pub(super) fn two_by_two(rules: &[&str]) -> Self {
        let mut editor = Self::new();
        editor.new_blank();
        for (button, name) in [("Add input", "A"), ("Add input", "B"), ("Add output", "Y"), ("Add output", "Z")] {
            editor.click(button);
            editor.enter(name);
        }
        editor.apply(Edit::InsertRules(0, rules.iter().copied().map(Rule::new).collect()));
        editor.click("Variables");
        editor
    }
}

#[test]
fn painting_changes_one_conclusion_of_a_rule_that_has_two() {
    let mut editor = Editor::two_by_two(&["if A is Low and B is Low then Y is Low and Z is Low with 0.5"]);
    editor.ctrl(Key::G);
    editor.click("Paint with High");
    editor.click("Cell Low, Low");
    assert_eq!(editor.rule_texts(), ["if A is Low and B is Low then Y is High and Z is Low with 0.5"]);
    editor.choose("Output", "Z");
    editor.click("Paint with Medium");
    editor.click("Cell Low, Low");
    assert_eq!(editor.rule_texts(), ["if A is Low and B is Low then Y is High and Z is Medium with 0.5"]);
    editor.click("Paint with Erase");
    editor.click("Cell Low, Low");
    assert_eq!(editor.rule_texts(), ["IF A IS Low AND B IS Low THEN Y IS High WITH 0.5"]);
}

#[test]
fn the_brush_and_the_axes_stay_with_what_was_chosen() {
    let mut editor = Editor::two_by_two(&["IF A IS Low AND B IS High THEN Y IS Medium"]);
    let y = Side::Output.at(0);
    editor.ctrl(Key::G);
    editor.click("Paint with High");
    let edits = [
        (Edit::RemoveSet(y.set(0)), "High"),
        (Edit::RenameSet(y.set(1), "Top".into()), "Top"),
        (Edit::MoveSet(y.set(1), 0), "Top"),
        (Edit::MoveVariable(Side::Input.at(0), 1), "Top"),
        (Edit::MoveVariable(y, 1), "Top"),
        (Edit::RemoveSet(Side::Output.at(1).set(0)), "Medium"),
    ];
    for (edit, painted) in edits {
        editor.apply(Edit::All(vec![
            edit,
            Edit::ReplaceRule(0, Rule::new("IF A IS Low AND B IS High THEN Y IS Medium")),
        ]));
        editor.click("Cell Low, High");
        assert_eq!(editor.rule_texts(), [format!("IF A IS Low AND B IS High THEN Y IS {painted}")]);
    }
}

#[test]
fn the_surface_keeps_its_axes_when_the_variables_are_reordered() {
    let mut editor = Editor::new();
    editor.click("Analysis");
    editor.click("Variables");
    editor.press(Modifiers::ALT, Key::ArrowDown);
    editor.click("Analysis");
    assert_eq!(editor.system().inputs[1].name, "AimError");
    assert_eq!(editor.control("First input").value().as_deref(), Some("AimError"));
}
