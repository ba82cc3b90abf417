//! How long a workbook takes to read and to write, and how its time and memory grow.

pub mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rust_xlsxwriter::{Format, Workbook};
use support::{Target, by_turns, heading, process, ratio, rounded, time_ratio};

const RUNS: usize = 3;
const HEADINGS: [&str; 6] = ["Guest", "Table", "Bill", "Service", "Food", "Tip"];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    for rows in [10_000, 100_000] {
        write_tables(folder.path(), rows);
    }
    let eval = |table: &str| {
        let mut command = process::fuzzyforge();
        let system = concat!(env!("CARGO_MANIFEST_DIR"), "/presets/starters/Tipper.json");
        command.current_dir(&folder).args(["eval", system, "--csv", table]);
        command
    };
    let times = |mut a: Command, mut b: Command| by_turns(RUNS, || process::run(&mut a), || process::run(&mut b));

    heading("eval on a workbook of 100,000 rows and 6 columns");
    time_ratio("Against the same table as CSV", times(eval("100000.xlsx"), eval("100000.csv")), Target::AtMost(20.0));
    time_ratio("Against 10,000 rows", times(eval("100000.xlsx"), eval("10000.xlsx")), Target::AtMost(12.0));
    if let [Some(large), Some(small)] = ["100000.xlsx", "10000.xlsx"].map(|it| process::peak_memory(&mut eval(it))) {
        let detail = format!("{} MB against {} MB", rounded(large), rounded(small));
        ratio("Peak memory, against 10,000 rows", large / small, Target::AtMost(10.0), &detail);
    }

    heading("eval of 100,000 rows into a workbook");
    let [large, small] = ["100000.csv", "10000.csv"].map(|table| {
        let mut command = eval(table);
        command.args(["--out", "results.xlsx", "--force"]);
        command
    });
    time_ratio("Against 10,000 rows", times(large, small), Target::AtMost(15.0));
}

/// Saves one table of meals as a workbook and as CSV, both named for their count of rows.
fn write_tables(folder: &Path, rows: u32) {
    let (mut random, mut workbook, mut text) = (Pcg64::seed_from_u64(1), Workbook::new(), HEADINGS.join(",") + "\n");
    let (sheet, percent) = (workbook.add_worksheet(), Format::new().set_num_format("0%"));
    sheet.write_row(0, 0, HEADINGS).unwrap();
    for row in 1..=rows {
        let [table, bill, service, food, tip] =
            [40, 20_000, 1000, 1000, 30].map(|most| f64::from(random.random_range(0..most)));
        let (guest, numbers) = (format!("Guest {row}"), [table, bill / 100.0, service / 100.0, food / 100.0]);
        sheet.write(row, 0, &guest).unwrap().write_row(row, 1, numbers).unwrap();
        sheet.write_with_format(row, 5, tip / 100.0, &percent).unwrap();
        text += &format!("{guest},{},{tip}%\n", numbers.map(|number| number.to_string()).join(","));
    }
    workbook.save(folder.join(format!("{rows}.xlsx"))).unwrap();
    fs::write(folder.join(format!("{rows}.csv")), text).unwrap();
}
