use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;

use super::Editor;

#[test]
fn probing_is_not_an_edit() {
    let mut editor = Editor::new();
    assert!(editor.shows("FireAuthorization is 0.747"));
    editor.drag(editor.centre("AimError slider"), vec2(30.0, 0.0));
    editor.key(Key::ArrowRight);
    assert!(editor.document().probe.shown()[0] > 100.0 && editor.result() < 0.2);
    assert_eq!((editor.document().is_modified(), editor.document().undo_name()), (false, None));
}

#[test]
fn an_input_follows_another_systems_output() {
    let mut editor = Editor::new();
    editor.click("Follow RadarAssessment");
    assert!((editor.document().probe.shown()[1] - 0.680).abs() < 5e-4);
    editor.fill("TargetDistance value", "3200");
    editor.fill("ClosingRate value", "0");
    assert!((editor.document().probe.shown()[1] - 0.190).abs() < 5e-4);
    assert!(editor.result() < 0.25);
}

#[test]
fn no_rule_fired_is_said_outright() {
    let mut editor = Editor::new();
    editor.click("System RadarAssessment");
    editor.fill("TargetDistance value", "1700");
    editor.fill("ClosingRate value", "100");
    assert!(!editor.shows("No rule fired"));
    editor.click("Rules");
    editor.click("Rule 5 is on");
    assert!(editor.shows("No rule fired"));
}

#[test]
fn rules_sort_by_strength_and_lead_to_the_editor() {
    let mut editor = Editor::new();
    editor.fill("AimError value", "8");
    let top = |editor: &Editor, rule| editor.harness.get_by_label_contains(rule).rect().top();
    assert!(top(&editor, "Strength of rule 4") < top(&editor, "Strength of rule 5"));
    editor.click("Strongest first");
    assert!(top(&editor, "Strength of rule 5") < top(&editor, "Strength of rule 4"));
    editor.click_containing("Strength of rule 5");
    assert!(editor.shows("Edit as text"));
    assert_eq!(editor.document().selection.rule, Some(4));
}

#[test]
fn looking_at_everything_changes_nothing_and_then_nothing_repaints() {
    let mut editor = Editor::new();
    editor.run("open guard");
    for tab in ["Variables", "Sets", "Rules"] {
        for variable in ["Health of Guard", "Advance of Guard"] {
            editor.click(variable);
            editor.click(tab);
        }
        editor.harness.remove_cursor();
        editor.harness.run();
    }
    assert!(editor.app().session.workspace().modified().next().is_none());
}
