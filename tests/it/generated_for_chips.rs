//! C with `--float` and `--table` loses what its report says, and no more.

use fuzzyforge::{Design, Engine, System};
use serde_json::json;

use crate::cli::{Folder, Run};
use crate::generated_programs::{build, build_c, program, results, tool, tries_every_language};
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

/// The program for the ATmega328P. It sends the bits of each update's output over the serial port, in hexadecimal.
const CHIP: &str = r#"
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <string.h>
#include "brain.h"
static const float rows[][BRAIN_INPUTS] = {ROWS};
static void send(char letter) { while (!(UCSR0A & _BV(UDRE0))) {} UDR0 = letter; }
int main(void) {
    brain_state state;
    brain_reset(&state);
    UCSR0B = _BV(TXEN0);
    for (unsigned row = 0; row < sizeof rows / sizeof *rows; row++) {
        float out[BRAIN_OUTPUTS];
        unsigned long bits;
        brain_update(&state, BRAIN_STEP, rows[row], out);
        memcpy(&bits, out, 4);
        send('=');
        for (int shift = 28; shift >= 0; shift -= 4) send("0123456789abcdef"[bits >> shift & 15]);
        send('\n');
    }
    while (!(UCSR0A & _BV(TXC0))) {}
    cli();
    sleep_mode();
}
"#;

#[test]
#[ignore = "needs avr-gcc and simavr, which .ci/languages installs"]
fn a_whole_controller_runs_on_the_chip() {
    let controller = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Setpoint" }, { "Name": "Measured" }],
        "Parameters": { "Gain": 0.2 },
        "Signals": {
            "Heat": "4 + Gain * (Setpoint - Measured) - rate(lowpass(Measured, 2)) + integral(Setpoint - Measured, -9, 9) / 9",
            "Drive": "clamp(previous(Drive, 0) + (Fan - 40) * dt / 4, 0, 100)"
        },
        "Outputs": ["Drive"]
    });
    let preset = with(with(fan(), "/SchemaVersion", 104), "/Controller", controller);
    let folder = Folder::new().with("in.json", preset.to_string());
    let design = Design::new(System::load(folder.path("in.json")).unwrap());
    // The library runs a tank, and one reading is lost on the way.
    let (mut state, mut level, mut rows, mut wanted) = (design.state(), 0.0, Vec::new(), Vec::new());
    for update in 0..80 {
        let row = [50.0, if update == 30 { f64::NAN } else { level }];
        let drive = results(&design, &mut state, 0.5, &row)[0];
        level += if drive.is_nan() { 0.0 } else { (drive - level) / 10.0 };
        rows.push(format!("{{{:?}, {:?}}}", row[0], row[1]).replace("NaN", "NAN"));
        wanted.push(drive);
    }
    assert!(wanted[30].is_nan() && (level - 50.0).abs() < 10.0, "{level}");

    let folder = folder.with("chip.c", CHIP.replace("ROWS", &rows.join(", ")));
    for options in ["--float", "--float --table 5"] {
        assert_eq!(folder.run(&format!("convert in.json brain.h {options}")).status, 0);
        build(&folder, "avr-gcc -mmcu=atmega328p -std=gnu99 -Os -Wall -Wextra -Werror chip.c -lm -o chip.elf");
        let run = Run::of(&mut tool(&folder, "timeout 60 simavr -m atmega328p -f 16000000 chip.elf"));
        let sent = run.stdout + &run.stderr;
        let bits = sent.split('=').skip(1).filter_map(|rest| u32::from_str_radix(rest.get(..8)?, 16).ok());
        let got: Vec<f64> = bits.map(|bits| f32::from_bits(bits).into()).collect();
        let is_near = |(got, wanted): (&f64, &f64)| (got - wanted).abs() < 1e-3 || (got.is_nan() && wanted.is_nan());
        assert!(
            got.len() == wanted.len() && got.iter().zip(&wanted).all(is_near),
            "{options}: {got:?}, not {wanted:?}"
        );
    }
}

#[test]
fn a_timer_in_single_precision_ends_at_the_same_update() {
    let main = r#"#include <stdio.h>
        #include "brain.h"
        int main(void) {
            const float steps[] = {0.1f, 0.02f, 0.001f, 1.0f / 60, 0.3f};
            for (int i = 0; i < 5; i++) {
                brain_state state;
                float heat = 8, out[BRAIN_OUTPUTS];
                long updates = -1;
                brain_reset(&state);
                do {
                    brain_update(&state, steps[i], &heat, out);
                    heat = 1;
                    updates++;
                } while (state.winners[0] == BRAIN_OUT_FAN);
                printf("%ld ", updates);
            }
            return 0;
        }
    "#;
    let rules = ["IF Heat IS Low THEN Fan IS Off AND Rest IS Full", "IF Heat IS High THEN Fan IS Full AND Rest IS Off"];
    let outputs = ["Fan", "Rest"].map(|name| with(fan()["Outputs"][0].clone(), "/Name", name));
    let preset = with(with(fan(), "/Outputs", outputs.as_slice()), "/Rules", rules.as_slice());
    for (time, counts) in [(0.9, "9 45 900 54 3 "), (600.0, "6000 30000 600000 36000 2000 ")] {
        let decisions = json!([{ "Name": "Action", "Outputs": ["Fan", "Rest"], "MinTime": time }]);
        let preset = with(preset.clone(), "/Editor", json!({ "Decisions": decisions }));
        let folder = Folder::new().with("in.json", preset.to_string()).with("main.c", main.trim().to_owned() + "\n");
        let report = folder.run("convert in.json brain.h --float").stderr;
        assert!(!report.contains("another winner"), "{report}");
        for options in ["-Wdouble-promotion", "-O2 -ffast-math"] {
            build_c(&folder, options);
            Run::of(&mut program(&folder)).prints(counts);
        }
    }
}
