//! C with `--float` and `--table` loses what its report says, and no more.

use fuzzyforge::{Engine, System};

use crate::cli::{Folder, Run};
use crate::generated_programs::{build, build_c, program, tries_every_language};
use crate::support::{fan, in_repository, with};

/// Each input takes so many values.
const STEPS: usize = 23;

/// The number that follows `words` in `text`.
fn number_after(text: &str, words: &str) -> f64 {
    text.split_once(words)
        .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok())
        .unwrap_or_else(|| panic!("{text}"))
}

/// Converts FireControl. Gives the report, and the largest change that the compiled code shows.
fn fire_control(options: &str, real: &str) -> (Folder, String, f64) {
    let system = System::load(in_repository("presets/turret/FireControl.json")).unwrap();
    let folder = Folder::new().with("fire.json", system.to_json());
    let report = folder.run(&format!("convert fire.json brain.h {options}")).stderr;
    let engine = Engine::new(&system);
    let ranges: Vec<_> = engine.input_names().map(|name| system.range(name).unwrap()).collect();
    let value = |row: usize, axis: usize| {
        let share = (row / STEPS.pow(axis as u32) % STEPS) as f64 / (STEPS - 1) as f64;
        ranges[axis].start() + share * (ranges[axis].end() - ranges[axis].start())
    };
    let rows: Vec<[f64; 3]> = (0..STEPS.pow(3)).map(|row| [0, 1, 2].map(|axis| value(row, axis))).collect();
    let cells: String =
        rows.iter().map(|row| format!("{{{}}},", row.map(|it| format!("({real}){it:?}")).join(","))).collect();
    let main = format!(
        "#include <stdio.h>\n#include \"brain.h\"\nstatic const {real} rows[][3] = {{{cells}}};\n\
         int main(void) {{ {real} out; for (int i = 0; i < {}; i++) {{ brain_eval(rows[i], &out); printf(\"%.12g\\n\", (double)out); }} }}\n",
        rows.len()
    );
    let folder = folder.with("main.c", main);
    build_c(&folder, "-Wdouble-promotion");
    let printed = Run::of(&mut program(&folder)).stdout;
    assert_eq!(printed.lines().count(), rows.len());
    let change = |(line, row): (&str, &[f64; 3])| {
        let mut wanted = [0.0];
        engine.evaluate(row, &mut wanted, &mut engine.scratch()).unwrap();
        (line.parse::<f64>().unwrap() - wanted[0]).abs()
    };
    let largest = printed.lines().zip(&rows).map(change).max_by(f64::total_cmp).unwrap();
    (folder, report, largest)
}

#[test]
fn float_has_no_double_and_changes_little() {
    let (folder, report, largest) = fire_control("--float", "float");
    assert!(!folder.read("brain.h").to_lowercase().contains("double"));
    assert!(largest > 0.0 && largest < 1e-5, "{largest}");
    assert!(number_after(&report, "by up to ") > largest / 2.0, "{report} against {largest}");
    if tries_every_language() {
        let main = "#include \"brain.h\"\nfloat given[3], got;\nint main(void) { brain_eval(given, &got); }\n";
        build(&folder.with("chip.c", main), "avr-gcc -mmcu=atmega328p -std=c99 -Os -Wall -Wextra -Werror chip.c -lm");
    }
}

#[test]
fn a_table_reports_its_change_and_its_size() {
    for (options, real, bytes) in [("--table 9", "double", 8.0), ("--table 9 --float", "float", 4.0)] {
        let (_, report, largest) = fire_control(options, real);
        let reported = number_after(&report, "by up to ");
        assert!(largest <= reported && reported < 2.0 * largest, "{report} against {largest}");
        assert_eq!(number_after(&report, "data takes "), 729.0 * bytes);
    }
    let (_, _, on_its_points) = fire_control(&format!("--table {STEPS}"), "double");
    assert!(on_its_points < 1e-9, "{on_its_points}");
}

#[test]
fn a_table_that_cannot_be_made_is_refused() {
    let inputs = ["Heat", "B", "C", "D"].map(|name| with(fan()["Inputs"][0].clone(), "/Name", name));
    let wide = with(fan(), "/Inputs", inputs.as_slice());
    let folder = Folder::new().with("wide.json", wide.to_string()).with("fan.json", fan().to_string());
    folder.run("convert wide.json brain.h --table 5").fails(1, &["from 1 to 3 inputs", "there are 4"]);
    folder.run("convert fan.json brain.h --table 4000000000").fails(1, &["use fewer points"]);
    folder.run("convert fan.json brain.h --table 1").fails(2, &["--table"]);
    folder.run("convert fan.json brain.rs --float").fails(2, &["ends in .h"]);
}
