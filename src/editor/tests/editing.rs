use egui::{Key, Modifiers, vec2};
use fuzzyforge::internal::model::{Kind, Range};

use super::Editor;

#[test]
fn a_two_input_system_is_built_from_nothing_saved_and_reopened() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.new_blank();
    for (button, name, maximum) in
        [("Add input", "Heat", "100"), ("Add input", "Load", "10"), ("Add output", "Fan", "50")]
    {
        editor.click(button);
        editor.enter(name);
        editor.fill("Maximum", maximum);
    }
    assert_eq!(editor.params("Heat", "Medium"), [0.0, 50.0, 100.0]);

    editor.click("Rules");
    editor.click("Add rule");
    editor.enter("if heat is high or load is high then fan is high");
    editor.click("Add rule");
    editor.key(Key::Enter);
    editor.choose("Set of condition 1", "Medium");
    editor.choose("Add a condition or a conclusion", "AND another condition");
    editor.choose("Verb of condition 2", "IS NOT");
    editor.choose("Set of condition 2", "High");
    assert_eq!(editor.rule_texts()[1], "IF Heat IS Medium AND Load IS NOT High THEN Fan IS Low");

    let probe = |editor: &mut Editor| {
        editor.fill("Heat value", "70");
        editor.fill("Load value", "2,5");
    };
    probe(&mut editor);
    assert_eq!(editor.document().probe.trace.strengths(), [0.4, 0.6]);
    let before_drag = editor.result();

    editor.run("go to heat high");
    let scale = editor.scale(["Left handle of High", "Right handle of High"], Range::new(50.0, 100.0));
    editor.drag(editor.centre("Left handle of High"), vec2(-30.0 * scale, 0.0));
    assert_eq!(editor.params("Heat", "High"), [20.0, 100.0, 100.0]);
    let result = editor.result();
    assert!(result > before_drag + 1.0);

    editor.fill("Name of High", "Scorching");
    assert_eq!(editor.rule_texts()[0], "if heat is Scorching or load is high then fan is high");
    assert_eq!(editor.document().undo_name(), Some("Rename High"));
    editor.ctrl(Key::Z);
    assert_eq!(editor.rule_texts()[0], "if heat is high or load is high then fan is high");

    let (path, built) = (folder.path().join("Cooling.json"), editor.system().clone());
    editor.save_as(&path);
    assert!(!editor.document().is_modified());

    let mut reopened = Editor::new();
    reopened.open(&path);
    probe(&mut reopened);
    assert_eq!(*reopened.system(), built);
    assert_eq!(reopened.result(), result);
    assert!(reopened.shows(&format!("Fan is {result:.2}")));
}

#[test]
fn the_output_follows_a_drag_which_is_one_step_and_escape_takes_it_back() {
    let mut editor = Editor::new();
    let (stock, before) = (editor.system().clone(), editor.result());
    let handle = editor.centre("Right foot handle of Locked");
    editor.hold(handle, vec2(40.0, 0.0));
    assert!(editor.result() > before && editor.document().is_modified());
    editor.key(Key::Escape);
    editor.release(handle + vec2(40.0, 0.0));
    assert_eq!((editor.system(), editor.document().undo_name()), (&stock, None));

    editor.widen_locked();
    let widened = editor.system().clone();
    editor.ctrl(Key::Z);
    assert_eq!((editor.system(), editor.document().is_modified()), (&stock, false));
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(editor.system(), &widened);
}

#[test]
fn handles_snap_to_neighbours_never_cross_and_take_nudges() {
    let mut editor = Editor::new();
    editor.click("Marginal");
    let scale = editor.scale(["Left handle of Marginal", "Right handle of Marginal"], Range::new(3.0, 34.0));
    editor.drag(editor.centre("Right handle of Marginal"), vec2(41.0 * scale + 4.0, 0.0));
    assert_eq!(editor.params("AimError", "Marginal"), [3.0, 14.0, 75.0], "the shoulder of Unsafe is at 75");
    editor.key(Key::ArrowRight);
    assert_eq!(editor.params("AimError", "Marginal"), [3.0, 14.0, 75.5]);
    editor.drag(editor.centre("Left handle of Marginal"), vec2(37.0 * scale, 0.0));
    assert_eq!(editor.params("AimError", "Marginal"), [40.0, 40.0, 75.5]);

    editor.drag(editor.centre("Left handle of Marginal") + vec2(20.0, -20.0), vec2(60.0 * scale, 0.0));
    assert_eq!(editor.params("AimError", "Marginal"), [100.0, 100.0, 135.5]);
}

#[test]
fn a_typed_fault_shows_at_once_and_a_change_of_shape_keeps_its_place() {
    let mut editor = Editor::new();
    editor.click("Marginal");
    editor.fill("Peak", "50");
    assert!(editor.shows("must be at least Peak") && editor.shows("Partial result"));
    editor.ctrl(Key::Z);
    editor.choose("Shape", "Trapezoid");
    assert_eq!(editor.params("AimError", "Marginal"), [3.0, 14.0, 14.0, 34.0]);
    assert_eq!(editor.system().inputs[0].sets[1].function.curve().unwrap().kind, Kind::Trapezoid);
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let mut editor = Editor::new();
    for name in ["marginal", "Marginal!"] {
        editor.fill("Set name", name);
        editor.key(Key::Escape);
    }
    assert!(!editor.document().is_modified());
}

#[test]
fn a_deletion_lists_its_rules_and_can_keep_them() {
    let mut editor = Editor::new();
    editor.click("Delete");
    assert!(editor.shows("It is used by 1 rule") && editor.shows("Rule 4"));
    editor.click("Delete, keep the rules");
    assert!(editor.document().engine().is_partial());
    editor.ctrl(Key::Z);
    editor.click("Delete");
    editor.click("Delete with 1 rule");
    assert_eq!((editor.system().rules.len(), editor.document().engine().is_partial()), (4, false));
}

#[test]
fn a_diagnostic_leads_to_its_rule_and_fixes_it() {
    let mut editor = Editor::new();
    editor.click("Rules");
    editor.harness.event(egui::Event::Paste(
        "\"IF WeaponHeat IS Hto THEN FireAuthorization IS Inhibit\",\n\n2. IF AimError".into(),
    ));
    editor.settle();
    assert_eq!(editor.rule_texts()[1..3], ["IF WeaponHeat IS Hto THEN FireAuthorization IS Inhibit", "IF AimError"]);
    editor.click("Sets");
    editor.click_containing("2 errors");
    editor.click_containing("Go to: Rule 2");
    assert!(editor.control("Rule text").is_focused());
    editor.click("Use Hot");
    assert_eq!(editor.rule_texts()[1], "IF WeaponHeat IS Hot THEN FireAuthorization IS Inhibit");
}

#[test]
fn a_rule_is_completed_weighted_moved_switched_off_and_filtered() {
    let mut editor = Editor::new();
    editor.ctrl(Key::R);
    for start in ["i", "aim", "i", "lo", "th", "f", "i", "st"] {
        editor.write(start);
        editor.key(Key::Tab);
    }
    editor.key(Key::Enter);
    editor.click("Weight, group and note");
    editor.fill("Weight", "0.5");
    assert_eq!(editor.rule_texts()[1], "IF AimError IS Locked THEN FireAuthorization IS Standby WITH 0.5");
    editor.click("Move up");
    assert!(editor.shows("Strength of rule 1: 0.31"));
    editor.key(Key::Escape);
    editor.click("Rule 1 is on");
    editor.click("Not firing");
    assert!(editor.shows("Strength of rule 1: 0.00"));
    editor.fill("Filter", "standby locked");
    assert!(editor.shows("1 of 6 rules") && !editor.shows("Rule 2:"));
}

#[test]
fn shoulders_on_one_spot_part_in_either_direction() {
    for (by, moved) in [(-20.0, 1), (20.0, 2)] {
        let mut editor = Editor::new();
        editor.click("Marginal");
        editor.choose("Shape", "Trapezoid");
        let before = editor.params("AimError", "Marginal").to_vec();
        editor.drag(editor.centre("Right shoulder handle of Marginal"), egui::vec2(by, 0.0));
        let after = editor.params("AimError", "Marginal");
        assert!(after[moved] != before[moved] && after[3 - moved] == before[3 - moved], "{after:?}");
    }
}

#[test]
fn even_sets_keep_the_names_that_rules_use() {
    let mut editor = Editor::new();
    editor.click("Even sets…");
    editor.click("Replace the sets");
    assert_eq!(editor.params("AimError", "Marginal"), [0.0, 90.0, 180.0]);
    editor.click("Even sets…");
    editor.click("5");
    assert!(editor.shows("3 rules will name a set that is gone"));
    editor.click("Replace the sets");
    assert_eq!(editor.params("AimError", "VeryHigh"), [135.0, 180.0, 180.0]);
}

#[test]
fn only_the_rules_in_view_are_laid_out() {
    let mut editor = Editor::new();
    editor.click("Rules");
    editor.harness.event(egui::Event::Paste("IF WeaponHeat IS Hot THEN FireAuthorization IS Inhibit\n".repeat(5000)));
    editor.settle();
    editor.key(Key::End);
    assert_eq!(editor.document().selection.rules(), [5004]);
    assert!(editor.shows("Rule 5005:"));
    assert!(!editor.shows("Rule 4900:") && !editor.shows("Strength of rule 100:"));
}

#[test]
fn a_handle_is_gripped_even_if_the_pointer_leaves_it_within_the_frame() {
    let mut editor = Editor::new();
    let (from, by) = (editor.centre("Right foot handle of Locked"), vec2(60.0, 0.0));
    let press = egui::Event::PointerButton {
        pos: from,
        button: egui::PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    };
    let events = [egui::Event::PointerMoved(from), press, egui::Event::PointerMoved(from + by / 2.0)];
    editor.harness.input_mut().events.extend(events);
    editor.settle();
    editor.harness.hover_at(from + by);
    editor.release(from + by);
    assert_eq!(editor.document().undo_name(), Some("Reshape Locked"));
}
