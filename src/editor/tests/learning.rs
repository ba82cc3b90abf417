//! New system from a table.

use std::fs;

use tempfile::TempDir;

use super::Editor;
use crate::editor::session::learning::Stage;

/// The editor with this table opened, once it has learned all it can.
fn learned_from(table: String) -> (Editor, TempDir) {
    let (mut editor, folder) = (Editor::new(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("fruit.csv"), table).unwrap();
    editor.open(&folder.path().join("fruit.csv"));
    wait(&mut editor);
    (editor, folder)
}

fn wait(editor: &mut Editor) {
    editor.until(|editor| match &editor.app().session.learning().unwrap().stage {
        Stage::Read(attempt) => attempt.run.iter().all(|run| run.job.is_none()),
        stage => matches!(stage, Stage::Unreadable(_)),
    });
    editor.settle();
}

fn fruit() -> String {
    let line = |row: u32| {
        let (kind, weight) = [("cherry", 8.0), ("plum", 60.0), ("apple", 150.0)][row as usize % 3];
        let weight = weight + f64::from(row * 7 % 11);
        format!("{row},{weight},{},{kind}\n", f64::sqrt(weight))
    };
    format!("Id,Weight,Width,Kind\n{}", (0..45).map(line).collect::<String>())
}

#[test]
fn a_table_of_classes_becomes_a_classifier_with_its_confusion_matrix() {
    let (mut editor, _folder) = learned_from(fruit());
    editor.click("Open with 3 rules");
    assert!(editor.app().session.learning().is_none() && editor.document().is_modified());
    assert_eq!((editor.document().name().as_str(), editor.system().decisions[0].name.as_str()), ("fruit", "Kind"));
    let probed = editor.document().probe.shown().to_vec();
    editor.click("Data");
    editor.until(|editor| editor.shows("Rows right 100.0%"));
    assert!(editor.shows("Rows that it learned from flatter") && editor.shows("Sort by In table for Kind"));
    assert!(probed.iter().zip(editor.document().data().unwrap().row(0)).all(|(a, b)| (a - b).abs() < 1e-9));
    editor.click("15 of plum taken for plum");
    assert_eq!(editor.document().probe.shown(), editor.document().data().unwrap().row(1));
}

#[test]
fn other_columns_and_any_candidate_can_be_chosen() {
    let (mut editor, _folder) = learned_from(fruit());
    editor.choose("Column to predict", "Width");
    wait(&mut editor);
    editor.click("Kind");
    editor.click("Weight");
    assert!(editor.shows("There is no input"));
    editor.click("Weight");
    wait(&mut editor);
    editor.click("2 rules, 1 input, formulas");
    assert_eq!((editor.system().rules.len(), editor.system().outputs[0].name.as_str()), (2, "Width"));
    editor.click("Data");
    editor.until(|editor| editor.shows("R² ") && editor.shows("Mean absolute"));
    editor.click("Residuals");
    assert!(editor.shows("Error of Width against expected"));
}

#[test]
fn codes_are_proposed_as_classes_and_a_second_column_can_be_predicted_too() {
    let (mut editor, _folder) = learned_from(fruit().replace("cherry", "4").replace("plum", "1").replace("apple", "9"));
    assert!(editor.shows("Rows right by size") && editor.shows("On new rows, expect 70% to 100%"));
    editor.click("Kind has codes for classes");
    wait(&mut editor);
    assert!(editor.shows("RMS error by size"));
    editor.choose("Further columns to predict", "Width");
    wait(&mut editor);
    editor.choose("Output to judge by", "Width");
    assert!(editor.shows("RMS error by size"));
    let Stage::Read(attempt) = &editor.app().session.learning().unwrap().stage else { panic!("the table was read") };
    let outcome = attempt.run.as_ref().unwrap().outcome.as_ref().unwrap();
    let caption = format!("Open with {} rules", outcome.candidates[outcome.chosen].size.rules);
    editor.click(&caption);
    assert_eq!((editor.system().decisions.len(), editor.system().outputs[3].name.as_str()), (1, "Width"));
}

#[test]
fn each_input_of_a_grid_has_its_own_number_of_sets() {
    let (mut editor, _folder) = learned_from(fruit());
    editor.choose("Method", "Plain rules");
    editor.choose("Sets on each input", "2 sets each");
    editor.choose("Sets on Width", "4 sets");
    wait(&mut editor);
    editor.click("Open with 3 rules");
    assert!(editor.system().inputs[1].find_set("VeryHigh").is_some() && editor.system().inputs[0].sets.len() == 2);
}

#[test]
fn an_unclear_decimal_mark_is_asked_for_before_anything_is_learned() {
    let line = |row: u32| format!("{};{}.{};{}\n", row % 3, 1 + row % 7, 100 + 37 * row, row % 7 * 5);
    let (mut editor, _folder) = learned_from(format!("Lane;Far;Time\n{}", (0..20).map(line).collect::<String>()));
    assert!(editor.shows("may be 1.1") && !editor.shows("Open with"));
    editor.click("Comma (1.234,5)");
    wait(&mut editor);
    editor.click("Open with 1 rule");
    assert!(editor.system().inputs.iter().any(|input| input.name == "Far" && input.range.max > 7000.0));
}

#[test]
fn a_table_that_cannot_be_read_is_named_and_changes_nothing() {
    let (mut editor, _folder) = learned_from("Weight,Kind\n8,\"\n9,cherry\n".into());
    assert!(editor.shows("fruit.csv: line 2: a quote opens"));
    editor.click("Close");
    assert!(editor.app().session.learning().is_none() && !editor.app().session.has_unsaved_work());
}

#[test]
fn the_report_on_a_learned_system_says_how_well_it_matches_its_table() {
    let (mut editor, folder) = learned_from(fruit());
    editor.click("Open with 3 rules");
    editor.until(|editor| editor.document().results().is_some());
    let path = folder.path().join("fruit.html");
    editor.run("Export report");
    editor.click("Export…");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|editor| editor.shows("Wrote"));
    let report = fs::read_to_string(path).unwrap();
    assert!(report.contains("45 rows of fruit.csv") && report.contains("Kind is right for 45 of 45 rows"));
}

#[test]
fn rows_with_a_new_value_can_be_left_out_and_a_row_that_no_rule_fits_says_so() {
    let line = |row: usize| {
        let (soil, size) = (["clay", "sand"][row % 2], row * 7 % 50);
        format!(
            "{soil},{size},{}\n",
            if size < 25 {
                "small"
            } else if soil == "clay" {
                "fat"
            } else {
                "tall"
            }
        )
    };
    let (mut editor, _folder) = learned_from(format!("Soil,Size,Kind\n{}", String::from_iter((0..100).map(line))));
    editor.click_containing("Open with");
    editor.click("Data");
    editor.harness.event(egui::Event::Paste("Soil\tSize\nchalk\t3\nclay\t45\n".into()));
    editor.until(|editor| editor.shows("Leave such rows out"));
    editor.click("Leave such rows out");
    editor.until(|editor| editor.shows("Line 3"));
    editor.click("Line 3");
    assert!(editor.document().data().unwrap().rows() == 1 && !editor.shows("No rule fits"));

    editor.click("Rules");
    let is_for_large = |rule: &&fuzzyforge::internal::model::Rule| !rule.text().contains("THEN small");
    let numbers =
        Vec::from_iter((1..).zip(editor.system().rules.iter()).filter(|it| is_for_large(&it.1)).map(|it| it.0));
    numbers.into_iter().for_each(|number: usize| editor.click(&format!("Rule {number} is on")));
    assert!(editor.shows("No rule fits"));
}
