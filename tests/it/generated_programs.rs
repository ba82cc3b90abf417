//! Builds generated code into one program for each language, and compares it with the library.
//!
//! C and Rust are always tried. The other languages need the tools that `.ci/languages` installs,
//! and are tried by the test `in_the_other_languages`, which is ignored unless it is asked for.

use std::fs::{self, File};
use std::process::Command;

use fuzzyforge::internal::model::Range;
use fuzzyforge::{Chain, Design, State};
use serde_json::Value;

use crate::cli::{Folder, Run};
use crate::generated_drivers::{self as drivers, Call, Stateless};

pub const C_FLAGS: &str = "-Wall -Wextra -Werror -pedantic -Wshadow -Wconversion";

pub const GODOT_PROJECT: &str = "config_version=4
[debug]
gdscript/warnings/treat_warnings_as_errors=true
[logging]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
";

/// A preset, with rows to evaluate.
pub type Trial = (Value, Vec<Vec<f64>>);

/// A design, and the updates to give it and its code.
pub struct Script {
    pub design: Design,
    /// Each update's `dt` and inputs.
    pub updates: Vec<(f64, Vec<f64>)>,
}

impl Script {
    /// The rows as updates that are a tenth of a second apart.
    pub fn steady(chain: &Chain, rows: Vec<Vec<f64>>) -> Self {
        Self { design: Design::of(chain), updates: rows.into_iter().map(|row| (0.1, row)).collect() }
    }
}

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

/// Asserts that each language gives the library's winners, and its numbers to 1e-9 of each output's range.
pub fn agree(trials: &[Trial]) {
    let folder = Folder::new();
    let converted = trials.iter().enumerate().map(|(at, (preset, rows))| {
        convert(&folder, preset, &format!("s{at}"));
        Script::steady(&Chain::load(folder.path("system.json")).unwrap(), rows.clone())
    });
    let converted: Vec<_> = converted.collect();
    programs_agree(folder, &converted);
}

/// Asserts that each language agrees with the designs, whose code is in the folder with the stems `s0`, `s1` and so on.
pub fn programs_agree(folder: Folder, trials: &[Script]) {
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

/// Asserts that the headers in the folder agree with the designs. `compiler` is a command with its options.
pub fn c_agrees(folder: &Folder, trials: &[Script], compiler: &str) {
    let updates = trials.iter().flat_map(|script| &script.updates);
    let inputs = updates.flat_map(|(dt, row)| [dt].into_iter().chain(row)).flat_map(|it| it.to_le_bytes());
    fs::write(folder.path("inputs"), inputs.collect::<Vec<u8>>()).unwrap();
    fs::write(folder.path("main.c"), drivers::c(&calls(trials))).unwrap();
    build(folder, &format!("{compiler} main.c -lm -o program"));
    compare(trials, folder, program(folder), compiler);
}

fn calls(trials: &[Script]) -> Vec<Call> {
    let call = |(at, Script { design, updates }): (usize, &Script)| {
        let stateless = match design.decision_names().len() {
            _ if design.has_controller() => Stateless::None,
            0 => Stateless::Evaluate,
            _ => Stateless::Decide,
        };
        Call { at, rows: updates.len(), stateless }
    };
    trials.iter().enumerate().map(call).collect()
}

fn others_agree(folder: Folder, trials: &[Script], calls: &[Call]) {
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

/// Keeps only the last two of each run of lines of numbers, and the end of each line, since blark would spend minutes.
fn with_short_tables(code: &str) -> String {
    let is_numbers =
        |line: &str| line.contains(',') && line.chars().all(|c| c.is_ascii_digit() || " .,-+eE".contains(c));
    // A row of rules ends in a comment.
    let rows =
        code.lines().map(|line| line.split_once("  (* ").map(|it| it.0).filter(|it| is_numbers(it)).unwrap_or(line));
    let lines: Vec<&str> = rows.collect();
    let runs = lines.chunk_by(|a, b| is_numbers(a) && is_numbers(b));
    let kept = runs.flat_map(|run| &run[run.len().saturating_sub(2)..]);
    let start = |line: &str| line.rmatch_indices(' ').nth(8).filter(|_| is_numbers(line)).map_or(0, |(at, _)| at);
    kept.map(|line| format!("{}\n", &line[start(line)..])).collect()
}

/// Runs a driver, which reads the file `inputs` and writes the file `outputs`.
fn compare(trials: &[Script], folder: &Folder, mut driver: Command, language: &str) {
    File::create(folder.path("outputs")).unwrap();
    let run = Run::of(driver.current_dir(folder.path("")));
    let complains = run.stderr.contains("SCRIPT") || run.stdout.contains("Debugger Break");
    assert!(run.status == 0 && !complains, "{language}: {run:?}");
    let written = fs::read(folder.path("outputs")).unwrap();
    let mut written = written.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
    for Script { design, updates } in trials {
        let mut state = design.state();
        for (at, (dt, row)) in updates.iter().enumerate() {
            let mut check = |entry: &str, state: &mut State, dt: f64| {
                let got =
                    Vec::from_iter(written.by_ref().take(design.output_names().len() + design.decision_names().len()));
                let before = state.clone();
                let wanted = results(design, state, dt, row);
                // An operator that jumps can show the last bit of a language's own `exp`, or of a literal that Godot 3 has read.
                let nudged = |step| Vec::from_iter(row.iter().map(|value| value * (1.0 + f64::from(step) * 1e-15)));
                let around = (-20..=20).map(|step| results(design, &mut before.clone(), dt, &nudged(step)));
                let agrees = |index: usize| {
                    let is = |results: &[f64]| is_near(design, index, got[index], results[index]);
                    is(&wanted) || around.clone().any(|results| is(&results))
                };
                assert!(
                    got.len() == wanted.len() && (0..got.len()).all(agrees),
                    "{language}'s {entry} gave {got:?}, not {wanted:?}, in row {at}, which is {row:?} after {dt} s, of {}",
                    described(design)
                );
            };
            check("update", &mut state, *dt);
            if !design.has_controller() {
                check("stateless entry point", &mut design.state(), 1.0);
            }
        }
    }
    assert_eq!(written.next(), None);
}

/// The outputs of an update, which are NaN if it is refused, and then the state's winners.
pub fn results(design: &Design, state: &mut State, dt: f64, row: &[f64]) -> Vec<f64> {
    let mut results = vec![0.0; design.output_names().len()];
    if design.update(state, dt, row, &mut results, &mut design.scratch()).is_err() {
        results.fill(f64::NAN);
    }
    let winners = (0..design.decision_names().len()).map(|decision| design.winner(decision, state));
    results.extend(winners.map(|winner| winner.map_or(-1.0, |winner| winner.output as f64)));
    results
}

/// Whether the result at this index is within 1e-9 of its range or, if it has none, of its size.
fn is_near(design: &Design, index: usize, got: f64, wanted: f64) -> bool {
    let range = design.interface().outputs.get(index).map(|output| output.range).filter(|it| *it != Range::UNBOUNDED);
    // A result far outside its range can show the last bit of a language's own `exp`.
    let size = got.abs().min(f64::MAX);
    let room = 1e-9 * range.map_or(size.max(1.0), Range::span) + 1e-14 * size;
    (got - wanted).abs() <= room || got == wanted || (got.is_nan() && wanted.is_nan())
}

fn described(design: &Design) -> String {
    let chain = design.chain();
    let signals = chain.interface().controller.iter().flat_map(|it| &it.signals);
    let signals = signals.map(|it| format!("{} = {}\n", it.name, it.value.text()));
    signals.chain(chain.members().iter().map(|member| member.system.to_json())).collect()
}
