//! Decisions: their bars, their map, their pins and their form.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use fuzzyforge::internal::model::{Edit, Rule};

use super::Editor;

#[test]
fn the_probe_ranks_the_contenders_and_leads_with_the_winners_rules() {
    let mut editor = Editor::of_template("Game decision");
    editor.fill("Health value", "0");
    editor.fill("Distance value", "25");
    assert!(editor.shows("Action: Flee by 0.42"));
    editor.click("Not firing");
    let top = |name| editor.harness.get_by_label_contains(name).rect().top();
    assert!(top("Flee is 0.835") < top("Attack is 0.41") && top("Attack is 0.41") < top("Patrol is 0.41"));
    let rules = ["Strength of rule 5: 1.00", "Strength of rule 2: 1.00", "Strength of rule 1: 0.00"].map(top);
    assert!(rules.is_sorted(), "{rules:?}");
}

#[test]
fn a_click_on_the_map_probes_there_and_a_pin_expects_that_winner() {
    let mut editor = Editor::of_template("Game decision");
    editor.click_at(editor.control("Control surface").rect().right_top() + vec2(-40.0, 40.0));
    assert!(editor.shows("Action: Patrol by"));
    editor.ctrl(Key::P);
    assert!(editor.shows("Pin 1 holds") && editor.system().pins[0].expectations.is_empty());
    editor.choose("Expected winner of Action", "Flee");
    assert!(editor.shows("Pin 1 is broken"));
}

#[test]
fn a_decision_follows_its_outputs_as_they_are_added_renamed_and_taken_out() {
    let mut editor = Editor::of_template("Game decision");
    editor.click("Variables");
    editor.click("Add output");
    editor.enter("Heal");
    editor.click("Take Patrol out of Action");
    editor.fill("Decision name", "Move");
    let decision = &editor.system().decisions[0];
    assert_eq!((decision.name.as_str(), decision.outputs.join(" ").as_str()), ("Move", "Attack Flee Heal"));
    editor.click("Variable Heal");
    editor.key(Key::Delete);
    assert!(editor.system().decisions[0].outputs.len() == 2 && !editor.document().engine().is_partial());
}

#[test]
fn an_action_with_no_rule_comes_last_and_cannot_win() {
    let mut editor = Editor::of_template("Game decision");
    let rules = editor.system().rules.len();
    editor.apply(Edit::RemoveRules((0..rules).collect()));
    assert!(editor.shows("Action: No winner"));
    editor.apply(Edit::InsertRules(0, vec![Rule::new("IF Health IS ANY Low THEN Patrol IS Low")]));
    assert!(editor.shows("Action: Patrol"));
    let top = |name| editor.control(name).rect().top();
    assert!(top("Patrol is 0.165") < top("Attack cannot win") && top("Attack cannot win") < top("Flee cannot win"));
}
