//! Editing a rule in its row, by typing and by picking.

use egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::Queryable;

use super::Editor;

impl Editor {
    fn row(&self, number: usize) -> Rect {
        self.harness.get_by_label_contains(&format!("Rule {number}: IF")).rect()
    }
}

#[test]
fn rules_are_typed_one_after_another_and_each_joins_the_group_of_its_conclusion() {
    let mut editor = Editor::listing();
    editor.ctrl(Key::R);
    editor.write("IF Health IS Low THEN Patrol IS Low");
    editor.ctrl(Key::R);
    editor.enter("IF Distance IS High THEN Flee IS Low");
    assert_eq!((editor.groups().as_str(), editor.document().selection.rules()), ("AAAFFFFPPPP", &[6][..]));
    assert_eq!(editor.rule_texts()[10], "IF Health IS Low THEN Patrol IS Low");
    editor.ctrl(Key::Z);
    assert_eq!((editor.groups().as_str(), editor.document().undo_name()), ("AAAFFFPPPPP", Some("Add rule")));
}

#[test]
fn a_picked_conclusion_files_a_new_rule_unless_its_group_was_chosen() {
    let mut editor = Editor::listing();
    editor.choose("Variable of conclusion 1", "Flee");
    assert_eq!(editor.groups(), "AAAFFFPPP", "an old rule stays where it is");
    editor.ctrl(Key::Z);
    editor.ctrl(Key::R);
    editor.key(Key::Escape);
    editor.choose("Variable of conclusion 1", "Patrol");
    assert_eq!((editor.groups().as_str(), editor.document().selection.rules()), ("AAAFFFPPPP", &[9][..]));

    editor.click("Weight, group and note");
    editor.choose("Group", "Flee");
    editor.key(Key::Escape);
    editor.choose("Variable of conclusion 1", "Attack");
    assert_eq!(editor.groups(), "AAAFFFFPPP");
}

#[test]
fn clauses_are_added_joined_and_removed_by_picking() {
    let mut editor = Editor::listing();
    editor.choose("Add a condition or a conclusion", "AND another condition");
    editor.choose("Connective 1", "OR");
    editor.choose("Add a condition or a conclusion", "Another conclusion");
    assert_eq!(editor.rule_texts()[0], "IF Distance IS Low OR Health IS Low THEN Attack IS High AND Flee IS Low");
    editor.choose("Variable of condition 1", "Remove this condition");
    editor.choose("Variable of conclusion 1", "Remove this conclusion");
    assert_eq!(editor.rule_texts()[0], "IF Health IS Low THEN Flee IS Low");
}

#[test]
fn escape_takes_back_what_was_typed() {
    let mut editor = Editor::listing();
    let before = editor.system().clone();
    editor.key(Key::Enter);
    editor.write("IF Health IS Low THEN Flee IS Low");
    assert_ne!(editor.system(), &before);
    editor.key(Key::Escape);
    assert!(editor.system() == &before && !editor.shows("Rule text"));
}

#[test]
fn a_long_rule_wraps_within_its_row_and_selecting_it_moves_nothing() {
    let mut editor = Editor::listing();
    editor.harness.set_size(vec2(1024.0, 640.0));
    let conditions = ["Distance IS NOT VERY Medium"; 6].join(" AND ");
    editor.paste_text(&format!("IF {conditions} THEN Attack IS High"));
    let rows = [2, 3].map(|number| editor.row(number));
    assert!(rows[0].height() > 2.0 * rows[1].height());
    for word in ["Variable of condition 1", "Set of condition 6", "Set of conclusion 1"] {
        assert!(rows[0].contains_rect(editor.control(word).rect()), "{word}");
    }
    editor.key(Key::ArrowDown);
    assert_eq!([2, 3].map(|number| editor.row(number)), rows);
}

#[test]
fn the_selection_stays_in_view_at_the_end_of_a_long_list_when_the_bar_appears() {
    let mut editor = Editor::listing();
    let long = format!("IF {} THEN Patrol IS High\n", ["Health IS Low"; 9].join(" AND "));
    editor.paste_text(&long.repeat(300));
    editor.key(Key::End);
    editor.press(Modifiers::SHIFT, Key::ArrowUp);
    let (row, bar) = (editor.row(308), editor.control("More for these rules").rect());
    assert!(row.bottom() <= bar.top(), "{row:?} is under {bar:?}");
}

#[test]
fn labels_are_shown_and_typed_and_names_are_stored() {
    let mut editor = Editor::new();
    editor.new_blank();
    editor.paste_text("IF LDL-Level IS very high THEN Risk IS high\nIF LDL-Level IS low THEN Risk IS low");
    editor.key(Key::Home);
    assert_eq!(editor.control("Set of condition 1").value().as_deref(), Some("very high"));
    editor.press(Modifiers::NONE, Key::F2);
    assert_eq!(editor.control("Rule text").value().as_deref(), Some("IF LDL-Level IS very high THEN Risk IS high"));
    editor.write("IF ldl-");
    editor.key(Key::Tab);
    editor.enter("IS NOT very high THEN Risk IS low");
    assert_eq!(editor.rule_texts()[0], "IF LDL_Level IS NOT very_high THEN Risk IS low");
}
