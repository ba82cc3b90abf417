//! The Data tab.

use std::fs;

use egui::Key;
use tempfile::TempDir;

use super::Editor;

/// The tipper, with this table loaded from `meals.csv`.
fn with_table(table: &str) -> (Editor, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("meals.csv"), table).unwrap();
    let mut editor = Editor::new();
    editor.run("open tipper");
    editor.run("load table");
    editor.fill("Path", folder.path().join("meals.csv").to_str().unwrap());
    editor.until(|editor| editor.shows("meals.csv") && !editor.shows("Reading…"));
    (editor, folder)
}

#[test]
fn any_column_can_be_chosen_for_a_variable() {
    let (mut editor, folder) = with_table("Waiter,Kitchen,food_,Paid\n2,3,4,5\n");
    assert!(editor.shows("no column for the input Service"));
    editor.click("Columns");
    editor.choose("Column for Service", "Waiter");
    editor.until(|editor| editor.document().data().is_some_and(|data| data.inputs == [2.0, 4.0]));
    editor.choose("Column for Food", "Kitchen");
    editor.choose("Column for Tip", "Paid");
    editor.until(|editor| editor.shows("RMS error"));
    assert_eq!(editor.document().data().unwrap().inputs, [2.0, 3.0]);
    editor.key(Key::Escape);

    editor.open(&folder.path().join("meals.csv"));
    editor.until(|editor| editor.shows("RMS error"));
    editor.click("Export");
    editor.click_containing("As CSV");
    editor.key(Key::Enter);
    editor.until(|editor| editor.shows("Wrote"));
    let tip = editor.document().engine().trace(&[2.0, 3.0]).unwrap().outputs()[0];
    let written = fs::read_to_string(folder.path().join("meals-results.csv")).unwrap();
    assert_eq!(written, format!("Waiter,Kitchen,food_,Paid,Tip\n2,3,4,5,{tip}\n"));
}

#[test]
fn an_unclear_decimal_mark_is_asked_for() {
    let (mut editor, _folder) = with_table("Service;Food;Date\n1.500;2;01.03\n");
    assert!(editor.shows("may be 1.5") && editor.document().data().is_none());
    editor.click("Comma (1.234,5)");
    editor.until(|editor| editor.document().data().is_some_and(|data| data.inputs == [1500.0, 2.0]));
    editor.click("Columns");
    editor.choose("Decimal mark", "Point (1,234.5)");
    editor.until(|editor| editor.document().data().is_some_and(|data| data.inputs == [1.5, 2.0]));
}

#[test]
fn a_column_in_another_unit_is_used_only_on_request() {
    let (mut editor, _folder) = with_table("Service,Food,Tip ($)\n1,2,7\n");
    assert!(editor.shows("is in $, but Tip is in %") && editor.document().data().is_none());
    editor.click("Use its numbers as they are");
    editor.until(|editor| editor.shows("RMS error"));
}

#[test]
fn a_row_of_totals_is_not_counted_in_the_error() {
    let (editor, _folder) = with_table("Service,Food,Tip\n1.5,2,7%\n6,3,12%\n8,9.5,21%\nYhteensä,14.5,40%\n");
    assert!(editor.shows("meals.csv · 3 rows") && editor.shows("Line 5: the row has the totals"));
}

#[test]
fn rows_that_are_left_out_are_counted() {
    let (editor, _folder) = with_table("Service,Food\nstars,stars\n1,2\n,3\nNA,4\n");
    assert!(["meals.csv · 1 row", "2 rows (the first on line 4)", "units"].iter().all(|words| editor.shows(words)));
}

#[test]
fn an_unclosed_quote_is_named() {
    let (editor, _folder) = with_table("Service,Food,Note\n1,2,ok\n3,4,\"\n5,6,fine\n");
    assert!(editor.shows("line 3: a quote opens here") && editor.document().data().is_none());
}

#[test]
fn a_system_with_no_inputs_is_offered_one() {
    let mut editor = Editor::new();
    editor.new_blank();
    editor.click("Data");
    assert!(editor.shows("no inputs yet") && !editor.shows("a column for ."));
    editor.click("Add input");
    assert_eq!(editor.system().inputs.len(), 1);
}
