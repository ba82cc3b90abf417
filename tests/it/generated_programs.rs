//! Builds generated code into one program for each language, and compares it with the engine.
//!
//! C and Rust are always tried. The other languages need the tools that `.ci/languages` installs,
//! and are tried by the test `in_the_other_languages`, which is ignored unless it is asked for.

use std::fs::{self, File};
use std::process::Command;

use fuzzyforge::Chain;
use serde_json::Value;

use crate::cli::{Folder, Run};
use crate::generated_drivers::{self as drivers, Call};

const C_FLAGS: &str = "-Wall -Wextra -Werror -pedantic -Wshadow -Wconversion";

pub const GODOT_PROJECT: &str = "config_version=4
[debug]
gdscript/warnings/treat_warnings_as_errors=true
[logging]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
";

/// A preset, with rows to evaluate.
pub type Trial = (Value, Vec<Vec<f64>>);

pub fn tries_every_language() -> bool {
    std::env::var_os("FUZZYFORGE_LANGUAGES").is_some()
}

/// Runs the tests of generated code again, with every language's tools.
#[test]
#[ignore = "needs the tools of .ci/languages; without them only C and Rust are run"]
fn in_the_other_languages() {
    let mut tests = Command::new(std::env::current_exe().unwrap());
    assert!(tests.arg("generated").env("FUZZYFORGE_LANGUAGES", "1").status().unwrap().success());
}

/// Writes `system.json` as code with this stem, in each language.
pub fn convert(folder: &Folder, preset: &Value, stem: &str) {
    fs::write(folder.path("system.json"), preset.to_string()).unwrap();
    convert_file(folder, "system.json", stem);
}

/// Writes a system's or a project's file as code with this stem, in each language.
pub fn convert_file(folder: &Folder, file: &str, stem: &str) {
    let extensions = ["h", "rs", "cs", "gd", "py", "js", "st"];
    for extension in &extensions[..if tries_every_language() { 7 } else { 2 }] {
        let run = Run::of(folder.command("convert").arg(file).arg(format!("{stem}.{extension}")));
        let lacks_nan = *extension == "st" && run.status == 1 && run.stderr.contains("has no NaN");
        assert!(run.status == 0 || lacks_nan, "{run:?} from {}", folder.read(file));
    }
}

/// Compiles `main.c` and any other `files`, with every warning an error.
pub fn build_c(folder: &Folder, files: &str) {
    build(folder, &format!("cc -std=c99 {C_FLAGS} main.c {files} -lm -o program"));
}

pub fn build_cpp(folder: &Folder) {
    build(folder, &format!("c++ -std=c++11 {C_FLAGS} -fsyntax-only -x c++ main.c"));
}

/// Compiles `main.rs`, having checked it in the older edition too.
pub fn build_rust(folder: &Folder) {
    build(folder, "rustc -D warnings --edition 2021 --emit metadata main.rs");
    build(folder, "rustc -D warnings --edition 2024 main.rs -o program");
}

pub fn tool(folder: &Folder, line: &str) -> Command {
    let words: Vec<_> = line.split_whitespace().collect();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(folder.path(""));
    command
}

/// Runs `main.gd`. Only the debugger reports warnings, and it waits for a command at each one.
pub fn godot(folder: &Folder) -> Command {
    let mut command = tool(folder, "sh -c");
    command.arg("yes quit | timeout 300 godot3-server --debug --script main.gd");
    command
}

/// Runs a tool that must succeed without a complaint.
pub fn build(folder: &Folder, line: &str) {
    let run = Run::of(&mut tool(folder, line));
    assert_eq!((run.status, &*run.stderr), (0, ""), "{line}\n{}", run.stdout);
}

pub fn program(folder: &Folder) -> Command {
    Command::new(folder.path("program"))
}

/// Asserts that each language gives the engine's winners, and its numbers to 1e-9 of each output's range.
pub fn agree(trials: &[Trial]) {
    let folder = Folder::new();
    let converted = trials.iter().enumerate().map(|(at, (preset, rows))| {
        convert(&folder, preset, &format!("s{at}"));
        (Chain::load(folder.path("system.json")).unwrap(), rows.clone())
    });
    let converted: Vec<_> = converted.collect();
    programs_agree(folder, &converted);
}

/// Asserts that each language agrees with the chains, whose code is in the folder with the stems `s0`, `s1` and so on.
pub fn programs_agree(folder: Folder, trials: &[(Chain, Vec<Vec<f64>>)]) {
    c_agrees(&folder, trials, &format!("cc -std=c99 {C_FLAGS}"));
    build_cpp(&folder);
    let calls = calls(trials);
    let folder = folder.with("main.rs", drivers::rust(&calls));
    build_rust(&folder);
    compare(trials, &folder, program(&folder), "Rust");
    if tries_every_language() {
        others_agree(folder, trials, &calls);
    }
}

/// Asserts that the headers in the folder agree with the chains. `compiler` is a command with its options.
pub fn c_agrees(folder: &Folder, trials: &[(Chain, Vec<Vec<f64>>)], compiler: &str) {
    let inputs = trials.iter().flat_map(|(_, rows)| rows.concat()).flat_map(f64::to_le_bytes);
    fs::write(folder.path("inputs"), inputs.collect::<Vec<u8>>()).unwrap();
    fs::write(folder.path("main.c"), drivers::c(&calls(trials))).unwrap();
    build(folder, &format!("{compiler} main.c -lm -o program"));
    compare(trials, folder, program(folder), compiler);
}

fn calls(trials: &[(Chain, Vec<Vec<f64>>)]) -> Vec<Call> {
    let call = |(at, (chain, rows)): (usize, &(Chain, Vec<_>))| Call {
        at,
        rows: rows.len(),
        decides: chain.decision_names().len() > 0,
    };
    trials.iter().enumerate().map(call).collect()
}

fn others_agree(folder: Folder, trials: &[(Chain, Vec<Vec<f64>>)], calls: &[Call]) {
    let folder = folder
        .with("Main.cs", drivers::csharp(calls))
        .with("main.py", drivers::python(calls))
        .with("main.js", drivers::javascript(calls))
        .with("package.json", r#"{ "type": "module" }"#)
        .with("main.gd", drivers::gdscript(calls))
        .with("project.godot", GODOT_PROJECT);
    let files = |extension: &str| {
        let names = calls.iter().map(|call| format!("s{}.{extension}", call.at));
        names.filter(|name| folder.path(name).exists()).collect::<Vec<_>>()
    };
    build(&folder, &format!("mcs -langversion:7 -warn:4 -warnaserror Main.cs {}", files("cs").join(" ")));
    compare(trials, &folder, tool(&folder, "mono Main.exe"), "C#");
    build(&folder, &format!("ruff check --quiet --no-cache --select E9,F {}", files("py").join(" ")));
    build(&folder, &format!("mypy --strict {}", files("py").join(" ")));
    compare(trials, &folder, tool(&folder, "python3 -W error main.py"), "Python");
    compare(trials, &folder, tool(&folder, "node main.js"), "JavaScript");
    compare(trials, &folder, godot(&folder), "GDScript");

    // These parsers take seconds for a file, so each gets a few.
    let few = |extension, count| files(extension).into_iter().step_by(calls.len().div_ceil(count));
    build(&folder, &format!("gdparse {}", few("gd", 16).collect::<Vec<_>>().join(" ")));
    let blocks: String = few("st", 4).map(|name| with_short_tables(&folder.read(&name))).collect();
    assert_ne!(blocks, "");
    build(&folder.with("blocks.st", blocks), "blark parse blocks.st");
}

/// Keeps only the last two of each run of lines of numbers, on which blark would spend minutes.
fn with_short_tables(code: &str) -> String {
    let is_numbers =
        |line: &str| line.contains(',') && line.chars().all(|c| c.is_ascii_digit() || " .,-+eE".contains(c));
    let lines: Vec<&str> = code.lines().collect();
    let runs = lines.chunk_by(|a, b| is_numbers(a) && is_numbers(b));
    runs.flat_map(|run| &run[run.len().saturating_sub(2)..]).map(|line| format!("{line}\n")).collect()
}

/// Runs a driver, which reads the file `inputs` and writes the file `outputs`.
fn compare(trials: &[(Chain, Vec<Vec<f64>>)], folder: &Folder, mut driver: Command, language: &str) {
    File::create(folder.path("outputs")).unwrap();
    let run = Run::of(driver.current_dir(folder.path("")));
    let complains = run.stderr.contains("SCRIPT") || run.stdout.contains("Debugger Break");
    assert!(run.status == 0 && !complains, "{language}: {run:?}");
    let written = fs::read(folder.path("outputs")).unwrap();
    let mut written = written.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
    for (chain, rows) in trials {
        let systems: Vec<_> = (0..).map_while(|index| chain.system(index)).collect();
        let ranges = chain
            .engines()
            .zip(&systems)
            .flat_map(|((_, engine), system)| engine.output_names().map(|name| system.range(name).unwrap()));
        let outputs: Vec<_> = chain.output_names().zip(ranges).collect();
        let presets = || systems.iter().map(|system| system.to_json()).collect::<String>();
        for row in rows {
            let (mut expected, mut scratch) = (vec![0.0; outputs.len()], chain.scratch());
            let is_refused = chain.evaluate(row, &mut expected, &mut scratch).is_err();
            if is_refused {
                expected.fill(f64::NAN);
            }
            for (index, (name, range)) in outputs.iter().enumerate() {
                let got = written.next().unwrap_or_else(|| panic!("{language} ended early: {run:?}"));
                // A result far outside its range can show the last bit of a language's own `exp`.
                let room = 1e-9 * (range.end() - range.start()) + 1e-14 * got.abs().min(f64::MAX);
                let is =
                    |wanted: f64| (got - wanted).abs() <= room || got == wanted || (got.is_nan() && wanted.is_nan());
                // So can an operator that jumps, as it can the last bit of a literal that Godot 3 has read.
                let agrees = is(expected[index])
                    || ["JavaScript", "GDScript"].contains(&language)
                        && results_around(chain, row).any(|results| is(results[index]));
                assert!(agrees, "{language} gave {name} = {got}, not {}, at {row:?} of {}", expected[index], presets());
            }
            for decision in 0..chain.decision_names().len() {
                let winner = chain.winner(decision, &expected, &scratch).filter(|_| !is_refused);
                let wanted = winner.map_or(-1.0, |winner| winner.output as f64);
                assert_eq!(written.next(), Some(wanted), "{language}'s winner at {row:?} of {}", presets());
            }
        }
    }
    assert_eq!(written.next(), None);
}

/// The engine's results for rows that differ from this one only in their last digits.
fn results_around(chain: &Chain, row: &[f64]) -> impl Iterator<Item = Vec<f64>> {
    (-20..=20).filter_map(|step| {
        let nudged: Vec<f64> = row.iter().map(|value| value * (1.0 + f64::from(step) * 1e-15)).collect();
        let mut results = vec![0.0; chain.output_names().len()];
        chain.evaluate(&nudged, &mut results, &mut chain.scratch()).ok().map(|()| results)
    })
}
