//! Workbooks, pasted cells and tables of rules, and the rows of the Data tab.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use rust_xlsxwriter::Workbook;

use super::Editor;
use crate::editor::session::storage::Purpose;
use crate::editor::session::{Action, learning::Stage};

const MEALS: &str = "Table\tGuest\tService\tFood\n9\tP10\t9\t9\n10\tAnn\t1\t1\n2\tP9\t5\t5\n";
const RULES: &str = "Service\tFood\tTip\nGood\tGood\tHigh\nPoor\tany\tLow\nGood\tPoor\tMedium\n";

/// Saves a workbook whose sheets have these names, and these cells between tabs.
fn workbook(folder: &Path, sheets: &[(&str, &str)]) -> PathBuf {
    let mut workbook = Workbook::new();
    for (name, cells) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(cells.lines()) {
            for (column, cell) in (0..).zip(line.split('\t')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save(folder.join("book.xlsx")).unwrap();
    folder.join("book.xlsx")
}

/// A table of thirty cases with these two headings.
fn cases(input: &str, output: &str) -> String {
    (0..30).map(|row| row * 7 % 30).fold(format!("{input}\t{output}\n"), |all, it| format!("{all}{it}\t{}\n", it * it))
}

fn tipper(home: Option<&Path>) -> Editor {
    let mut editor = Editor::start(home, Vec::new());
    editor.run("open tipper");
    editor
}

impl Editor {
    fn paste_cells(&mut self, text: &str) {
        self.harness.event(egui::Event::Paste(text.into()));
        self.settle();
    }

    fn until_inputs_are(&mut self, inputs: &[f64]) {
        self.until(|editor| editor.document().data().is_some_and(|data| data.inputs == inputs));
        self.settle();
    }

    /// The names of the table's rows, from the top.
    fn listed(&self) -> Vec<String> {
        let rows = self.harness.query_all_by_role(Role::Row).filter_map(|row| row.accesskit_node().label());
        rows.filter_map(|label| Some(label.strip_prefix("Line ")?.split_once(", ")?.1.to_owned())).collect()
    }

    fn sorts(&mut self, column: &str, names: [&str; 3]) {
        self.click(&format!("Sort by {column}"));
        self.until(|editor| editor.listed() == names);
    }
}

#[test]
fn the_sheet_that_suits_is_read_and_a_choice_of_another_is_remembered() {
    let home = tempfile::tempdir().unwrap();
    let sheets = [("Notes", "About\tthe meals"), ("May", "Service\tFood\n1\t2"), ("June", "Service\tFood\n3\t4")];
    let mut editor = tipper(Some(home.path()));
    editor.open(&workbook(home.path(), &sheets[..2]));
    editor.until_inputs_are(&[1.0, 2.0]);
    assert_eq!(editor.control("Sheet").value().as_deref(), Some("May"));

    editor.open(&workbook(home.path(), &sheets));
    editor.until(|editor| editor.shows("may be on the sheet \"May\" or \"June\""));
    editor.settle();
    editor.click("May");
    editor.until_inputs_are(&[1.0, 2.0]);
    editor.choose("Sheet", "June");
    editor.until_inputs_are(&[3.0, 4.0]);
    editor.app_mut().session.remember();
    drop(editor);
    Editor::start(Some(home.path()), Vec::new()).until_inputs_are(&[3.0, 4.0]);
}

#[test]
fn a_workbook_that_is_stopped_leaves_the_table_that_was_there() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), tipper(None));
    editor.paste_cells("Service\tFood\n1\t2\n");
    editor.act(Action::UseFile(Purpose::Open, workbook(folder.path(), &[("A", MEALS)])));
    assert!(editor.app().session.unpacking().is_some());
    editor.act(Action::StopUnpacking);
    editor.until_inputs_are(&[1.0, 2.0]);
    assert!(editor.app().session.unpacking().is_none() && editor.harness.query_by_label("Sheet").is_none());
}

#[test]
fn learning_asks_for_the_sheet_and_keeps_it_beside_the_new_system() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new());
    editor.open(&workbook(folder.path(), &[("Cars", &cases("Mass", "Fuel")), ("Birds", &cases("Span", "Speed"))]));
    editor.until(|editor| editor.shows("Which is to be read?"));
    editor.settle();
    editor.click("Cars");
    editor.choose("Sheet", "Birds");
    editor.until(|editor| match &editor.app().session.learning().unwrap().stage {
        Stage::Read(attempt) => attempt.run.as_ref().is_ok_and(|run| run.job.is_none()),
        _ => false,
    });
    editor.settle();
    editor.click_containing("Open with");
    assert_eq!(editor.system().inputs[0].name, "Span");
    assert_eq!(editor.document().table.as_ref().unwrap().source().options.sheet.as_deref(), Some("Birds"));
}

#[test]
fn pasted_cells_are_data_and_come_back_after_a_crash() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(Some(home.path()), Vec::new());
    editor.paste_cells(RULES);
    editor.click("Open with 3 rules");
    editor.click("Sets");
    editor.paste_cells("Service\tFood\tRemark\r\n0,5\t1\tif only\r\n");
    editor.until_inputs_are(&[0.5, 1.0]);
    assert!(editor.shows("Pasted cells · 1 row"));
    drop(editor);

    let mut later = Editor::start(Some(home.path()), Vec::new());
    later.click("Recover");
    later.until_inputs_are(&[0.5, 1.0]);
}

#[test]
fn other_pasted_cells_are_learned_from_or_fitted() {
    let mut editor = Editor::new();
    editor.paste_cells(&cases("Mass", "Fuel"));
    editor.until(|editor| editor.shows("Pasted cells · 30 rows"));
    assert!(editor.app().session.learning().is_some());
    editor.click("Cancel");

    let row = |time: i32| format!("{time}\t{}\t{}\n", i32::from(time > 9), 1.0 - 0.9f64.powi((time - 10).max(0)));
    editor.paste_cells(&format!("Time\tPower\tWarmth\n{}", String::from_iter((0..80).map(row))));
    editor.until(|editor| editor.shows("First order"));
    editor.click("Learn rules instead");
    editor.until(|editor| editor.shows("New system from a table") && editor.shows("Pasted cells · 80 rows"));
}

#[test]
fn a_register_that_is_kept_by_date_is_no_log() {
    let row = |day: usize| format!("2026-03-{day:02}\t{}\t{}\n", day * day * day % 31, day * day * 5 % 17);
    let mut editor = Editor::new();
    editor.paste_cells(&format!("Admitted\tAge\tRisk\n{}", String::from_iter((1..=30).map(row))));
    assert!(editor.app().session.learning().is_some_and(|learning| !learning.is_time_log));
}

#[test]
fn a_table_of_words_is_offered_as_rules_and_as_cases() {
    let mut editor = tipper(None);
    editor.paste_cells(RULES);
    assert!(editor.shows("Low · Medium · High"));
    editor.click("Learn from it as cases instead");
    assert!(editor.app().session.learning().is_some());
    editor.click("Read it as rules instead");
    assert!(editor.app().session.learning().is_none());
    editor.click("Open with 3 rules");
    assert_eq!((&*editor.document().name(), editor.rule_texts()[1]), ("Pasted", "IF Service IS Poor THEN Tip IS Low"));

    editor.click("Data");
    editor.paste_cells(&format!("Sky\tPlay\n{}", "Sun\tYes\nRain\tNo\nSun\tNo\n".repeat(5)));
    assert!(editor.app().session.learning().is_some() && editor.shows("Read it as rules instead"));
}

#[test]
fn rows_keep_their_names_and_sort_by_any_column() {
    let mut editor = tipper(None);
    editor.paste_cells(MEALS);
    editor.until(|editor| editor.listed() == ["P10", "Ann", "P9"]);
    editor.sorts("Guest", ["Ann", "P9", "P10"]);
    editor.sorts("Table", ["P9", "P10", "Ann"]);
    editor.sorts("Tip", ["Ann", "P9", "P10"]);
    editor.sorts("Tip", ["P10", "P9", "Ann"]);
    editor.sorts("Tip", ["P10", "Ann", "P9"]);
    editor.click("In words");
    editor.sorts("In words for Tip", ["Ann", "P9", "P10"]);
    editor.click("Line 3, Ann");
    assert_eq!(editor.document().probe.shown(), [1.0, 1.0]);
}

#[test]
fn results_go_out_as_a_workbook_with_their_words() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), tipper(None));
    editor.paste_cells(MEALS);
    editor.until(|editor| editor.shows("In words"));
    editor.click("In words");
    editor.click("Export");
    editor.click_containing("As a workbook");
    let path = folder.path().join("tips.xlsx");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|editor| editor.shows("Wrote"));
    let read = fuzzyforge::internal::data::Sheet::read(&fs::read(path).unwrap(), &[], &Default::default()).unwrap();
    assert_eq!(read.columns[read.find("Tip (strongest)").unwrap()].sample, ["Large", "Small", "Usual"]);
    assert_eq!(read.columns[1].sample, ["P10", "Ann", "P9"]);
}

#[test]
fn the_results_stay_in_view_beside_many_inputs() {
    let line = |cell: &dyn Fn(usize) -> String, last: &str| format!("{}{last}\n", String::from_iter((0..30).map(cell)));
    let heading = |at| format!("Reading{at}\t");
    let mut editor = Editor::new();
    editor.paste_cells(
        &(line(&heading, "THEN Risk") + &line(&|_| "Low\t".into(), "Low") + &line(&|_| "High\t".into(), "High")),
    );
    editor.key(Key::Enter);
    editor.paste_cells(&(line(&heading, "Name") + &line(&|_| "0\t".into(), "Ann")));
    editor.until(|editor| editor.shows("Line 2, Ann"));
    let row = editor.control("Line 2, Ann").rect();
    for (column, is_in_view) in [("Name", true), ("Reading0", true), ("Reading29", false), ("Risk", true)] {
        assert_eq!(row.x_range().contains(editor.centre(&format!("Sort by {column}")).x), is_in_view, "{column}");
    }
}
