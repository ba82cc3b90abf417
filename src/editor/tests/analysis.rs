use std::fs;

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use fuzzyforge::Engine;
use fuzzyforge::internal::model::Severity;
use fuzzyforge::internal::presets;

use super::Editor;

impl Editor {
    fn analysed(&mut self) {
        self.until(|editor| editor.document().is_analysed());
        self.settle();
    }
}

#[test]
fn a_complete_five_by_five_controller_is_painted_on_the_grid() {
    const SETS: [&str; 5] = ["VeryLow", "Low", "Medium", "High", "VeryHigh"];
    let mut editor = Editor::new();
    editor.new_blank();
    for (button, name) in [("Add input", "Error"), ("Add input", "Change"), ("Add output", "Power")] {
        editor.click(button);
        editor.enter(name);
        editor.click("Even sets…");
        editor.click("5");
        editor.click("Replace the sets");
    }
    editor.click("Rules");
    editor.click("Paint a grid");
    for row in [0, 1, 3, 4] {
        editor.click(&format!("Paint with {}", SETS[row]));
        let [first, last] = [0, 4].map(|column| editor.centre(&format!("Cell {}, {}", SETS[column], SETS[row])));
        editor.drag(first, last - first);
    }
    editor.click("Cell VeryLow, High");
    editor.click("Paint with Medium");
    editor.choose("Fill", "Fill 5 empty cells");

    assert_eq!(editor.system().rules.len(), 25);
    assert!(editor.rule_texts().contains(&"IF Error IS VeryLow AND Change IS High THEN Power IS VeryHigh"));
    editor.fill("Change value", "0.25");
    assert!((editor.result() - 0.25).abs() < 1e-9);
    editor.analysed();
    assert_eq!([Severity::Error, Severity::Warning].map(|severity| editor.document().count(severity)), [0, 0]);

    (0..3).for_each(|_| editor.ctrl(Key::Z));
    assert_eq!(editor.system().rules.len(), 15, "a stroke is one step");
}

#[test]
fn the_grid_lists_and_spares_the_rules_that_it_cannot_hold() {
    let mut editor = Editor::new();
    editor.click("System RadarAssessment");
    editor.click("Rules");
    editor.click("Grid");
    assert!(editor.shows("1 rule that no cell can hold") && editor.shows("Rule 3: IF TargetDistance IS Critical"));
    editor.click("Paint with Erase");
    editor.click("Cell Tactical, Slow");
    assert_eq!(editor.system().rules[..], editor.document().earlier_version().0.interface().rules[..4]);
}

#[test]
fn an_empty_cell_that_a_wider_rule_covers_says_so() {
    let mut editor = Editor::new();
    editor.ctrl(Key::G);
    editor.harness.hover_at(editor.centre("Cell Unsafe, High"));
    editor.until(|editor| editor.shows("rule 1 covers it"));
    editor.ctrl(Key::G);
    editor.click("Rule 1 is on");
    editor.ctrl(Key::G);
    editor.harness.hover_at(editor.centre("Cell Unsafe, High"));
    editor.until(|editor| editor.shows("No rule. Paint one"));
}

#[test]
fn a_gap_leads_to_its_point_and_its_fix_closes_it() {
    let mut editor = Editor::new();
    editor.click("System RadarAssessment");
    editor.click("Rules");
    editor.click("Rule 5 is on");
    editor.click("Analysis");
    editor.analysed();
    editor.click_containing("Go to: No rule fires for ThreatPriority where TargetDistance is 1600 to 1900");
    assert!(editor.shows("No rule fired"));
    editor.click("Add the missing rule");
    editor.analysed();
    assert!(editor.shows("No gaps, conflicts or faults") && !editor.shows("No rule fired"));
}

#[test]
fn a_click_on_the_surface_moves_the_probe_in_every_view() {
    let mut editor = Editor::new();
    editor.click("Analysis");
    for view in ["Map", "3-D"] {
        editor.click("Reset the inputs to their defaults");
        editor.click(view);
        editor.click_at(editor.centre("Control surface") + vec2(-10.0, 30.0));
        assert!(editor.document().probe.shown()[1] > 0.0 && editor.document().probe.shown()[0] != 90.0, "{view}");
    }
    editor.choose("Second input", "Nothing else");
    editor.click("Changes");
    editor.click_at(editor.control("Control surface").rect().right_center() - vec2(4.0, 0.0));
    assert_eq!((editor.document().probe.shown()[0], editor.document().is_modified()), (180.0, false));
}

#[test]
fn a_pin_turns_red_when_an_edit_breaks_it() {
    let mut editor = Editor::new();
    editor.click("Pin this point");
    assert!(editor.shows("Pin 1 holds"));
    editor.click("Sets");
    editor.fill("Right foot", "5.2");
    assert!(editor.shows("1 error"));
    editor.fill("AimError value", "100");
    editor.click("1 of 4 tests broken");
    assert!(editor.shows("Pin 1 is broken"));
    assert_eq!(editor.document().probe.shown(), [5.0, 0.8, 0.3]);
}

#[test]
fn a_table_is_shown_probed_fitted_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::new(&presets::TIPPER.system());
    let rows = (0..121).map(|row| [f64::from(row % 11), f64::from(row / 11)]);
    let lines: String =
        rows.map(|row| format!("{};{};{}\n", row[0], row[1], engine.trace(&row).unwrap().outputs()[0])).collect();
    fs::write(folder.path().join("meals.csv"), format!("Service;Food;Tip\n{}", lines.replace('.', ","))).unwrap();

    let mut editor = Editor::new();
    editor.run("open tipper");
    editor.open(&folder.path().join("meals.csv"));
    editor.until(|editor| editor.shows("Worst rows first") && editor.harness.query_by_label("RMS error 0").is_some());
    editor.click("Line 4");
    assert_eq!(editor.document().probe.shown(), [2.0, 0.0]);

    editor.run("go to tip usual");
    editor.fill("Right of Usual", "24");
    editor.click("Tune");
    editor.until(|editor| editor.shows("What may move"));
    editor.open_search_settings();
    editor.fill("Rounds", "40");
    editor.click("Data");
    editor.until(|editor| editor.shows("RMS error") && editor.harness.query_by_label("RMS error 0").is_none());
    editor.click("Fit");
    editor.until(|editor| editor.shows("Better. RMS error of Tip on 30 rows kept out of the fit"));
    editor.click("Apply");

    editor.click("Data");
    editor.until(|editor| editor.shows("RMS error"));
    editor.click("Export");
    editor.click_containing("As CSV");
    editor.key(Key::Enter);
    editor.until(|editor| editor.shows("Wrote"));
    let written = fs::read_to_string(folder.path().join("meals-results.csv")).unwrap();
    assert_eq!((written.lines().next(), written.lines().count()), (Some("Service,Food,Tip,Tip (computed)"), 122));
}
