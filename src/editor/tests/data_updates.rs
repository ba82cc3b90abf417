//! The Data tab for a design with memory, whose rows may be consecutive updates.

use std::fs;

use egui::Key;
use serde_json::json;
use tempfile::TempDir;

use super::{Editor, fixtures};

impl Editor {
    fn load_table(&mut self, folder: &TempDir, table: &str) {
        fs::write(folder.path().join("log.csv"), table).unwrap();
        self.run("load table");
        self.fill("Path", folder.path().join("log.csv").to_str().unwrap());
        self.until_table_is_read();
    }

    fn until_table_is_read(&mut self) {
        self.until(|editor| editor.shows("log.csv") && !editor.shows("Reading…"));
        self.settle();
    }
}

/// A controller whose Total adds up `1 / Flow`, loaded with this table.
fn summing(table: &str) -> (Editor, TempDir) {
    let system = fixtures::small_system(1, &["IF A IS ANY Low THEN Y IS Mid"]);
    let mut preset: serde_json::Value = serde_json::from_str(&system.to_json()).unwrap();
    preset["SchemaVersion"] = json!(104);
    preset["Controller"] = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Flow" }],
        "Signals": { "A": "Flow", "Total": "previous(Total, 0) + dt / Flow + 0 * Y" },
        "Outputs": ["Total"],
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Sum.json"), preset.to_string()).unwrap();
    let mut editor = Editor::start(None, vec![folder.path().join("Sum.json")]);
    editor.load_table(&folder, table);
    (editor, folder)
}

#[test]
fn a_controllers_rows_are_updates_and_a_refused_one_leaves_the_state() {
    let (mut editor, folder) = summing("Flow,Total\n1,0.5\n0,0.5\n0.5,1.5\n1,4\n");
    assert!(editor.shows("Line 3: the row has no result: the signal Total runs away") && editor.shows("Worst 2"));
    editor.click("Export");
    editor.click_containing("As CSV");
    editor.key(Key::Enter);
    editor.until(|editor| editor.shows("Wrote"));
    let written = fs::read_to_string(folder.path().join("log-results.csv")).unwrap();
    assert_eq!(written, "Flow,Total,Total (computed)\n1,0.5,0.5\n0,0.5,nan\n0.5,1.5,1.5\n1,4,2\n");

    editor.fill("Time between rows", "1");
    editor.until_table_is_read();
    assert_eq!(editor.document().results().unwrap().values[2..], [3.0, 4.0]);
}

#[test]
fn a_clicked_row_is_probed_with_the_state_that_it_had() {
    let rows: String =
        (1..=70).map(|row| format!("1,{}\n", if row == 69 { 0.0 } else { f64::from(row) / 2.0 })).collect();
    let (mut editor, _folder) = summing(&format!("Flow,Total\n{rows}"));
    editor.click("Worst rows first");
    editor.click("Line 70");
    assert_eq!(editor.document().probe.design_trace().unwrap().outputs, [34.5]);
}

#[test]
fn a_decision_keeps_to_its_choice_only_once_the_rows_are_given_a_time() {
    let (mut editor, folder) = (Editor::of_template("Game decision"), tempfile::tempdir().unwrap());
    editor.load_table(&folder, "Health,Distance\n100,0\n100,50\n100,50\n");
    let winners = |editor: &Editor| {
        let decided = &editor.document().results().unwrap().decisions[0];
        Vec::from_iter((0..3).filter_map(|row| decided.winner(row))).join(" ")
    };
    assert_eq!(winners(&editor), "Attack Patrol Patrol");
    editor.click("The rows are consecutive updates");
    editor.fill("Time between rows", "0.3");
    editor.until_table_is_read();
    assert_eq!(winners(&editor), "Attack Attack Patrol");
}
