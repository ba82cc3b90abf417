//! Builds generated code into one program for each language, and compares it with the engine.

use std::fs::{self, File};
use std::process::Command;

use fuzzyforge::Chain;
use serde_json::Value;

use crate::cli::{Folder, Run};

const C_FLAGS: &str = "-Wall -Wextra -Werror -pedantic -Wshadow -Wconversion";

/// Both drivers read and print numbers as their bits, in hexadecimal.
const C_DRIVER: &str = r#"
#include <stdio.h>
#include <string.h>
static void run(void (*eval)(const double *, double *), int inputs, int outputs, int rows) {
    double in[64], out[64];
    unsigned long long bits;
    while (rows--) {
        for (int i = 0; i < inputs && scanf("%llx", &bits) == 1; i++) memcpy(&in[i], &bits, 8);
        eval(in, out);
        for (int i = 0; i < outputs; i++) { memcpy(&bits, &out[i], 8); printf("%llx\n", bits); }
    }
}
"#;
const RUST_DRIVER: &str = r#"
fn next() -> f64 {
    f64::from_bits(u64::from_str_radix(&std::io::stdin().lines().next().unwrap().unwrap(), 16).unwrap())
}
fn run<const I: usize, const O: usize>(eval: fn(&[f64; I]) -> [f64; O], rows: usize) {
    for _ in 0..rows {
        for value in eval(&[0; I].map(|_| next())) { println!("{:x}", value.to_bits()); }
    }
}
"#;

/// A preset, with rows to evaluate.
pub type Trial = (Value, Vec<Vec<f64>>);

/// Writes `system.json` as both `stem.h` and `stem.rs`.
pub fn convert(folder: &Folder, preset: &Value, stem: &str) {
    fs::write(folder.path("system.json"), preset.to_string()).unwrap();
    convert_file(folder, "system.json", stem);
}

/// Writes a system's or a project's file as both `stem.h` and `stem.rs`.
pub fn convert_file(folder: &Folder, file: &str, stem: &str) {
    for extension in ["h", "rs"] {
        let run = Run::of(folder.command("convert").arg(file).arg(format!("{stem}.{extension}")));
        assert_eq!(run.status, 0, "{run:?} from {}", folder.read(file));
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

fn build(folder: &Folder, line: &str) {
    let words: Vec<_> = line.split_whitespace().collect();
    let run = Run::of(Command::new(words[0]).args(&words[1..]).current_dir(folder.path("")));
    assert_eq!((run.status, &*run.stderr), (0, ""), "{line}");
}

pub fn program(folder: &Folder) -> Command {
    Command::new(folder.path("program"))
}

/// Asserts that both languages give the engine's numbers, to 1e-9 of each output's range.
pub fn agree(trials: &[Trial]) {
    let folder = Folder::new();
    let converted = trials.iter().enumerate().map(|(at, (preset, rows))| {
        convert(&folder, preset, &format!("s{at}"));
        (Chain::load(folder.path("system.json")).unwrap(), rows.clone())
    });
    let converted: Vec<_> = converted.collect();
    programs_agree(folder, &converted);
}

/// As [`agree`], for chains whose code is in the folder already, with the stems `s0`, `s1` and so on.
pub fn programs_agree(folder: Folder, trials: &[(Chain, Vec<Vec<f64>>)]) {
    let (mut c, mut rust, mut c_calls, mut rust_calls) = Default::default();
    let add = |text: &mut String, line: String| *text += &line;
    for (at, (_, rows)) in trials.iter().enumerate() {
        add(&mut c, format!("#include \"s{at}.h\"\n"));
        add(&mut rust, format!("mod s{at};\n"));
        add(&mut c_calls, format!("run(s{at}_eval, S{at}_INPUTS, S{at}_OUTPUTS, {});\n", rows.len()));
        add(&mut rust_calls, format!("run(s{at}::eval, {});\n", rows.len()));
    }
    let inputs = trials.iter().flat_map(|(_, rows)| rows.concat()).map(|value| format!("{:x}\n", value.to_bits()));
    let folder = folder
        .with("inputs", inputs.collect::<String>())
        .with("main.c", format!("{c}{C_DRIVER}int main(void) {{\n{c_calls}return 0;\n}}\n"))
        .with("main.rs", format!("{rust}{RUST_DRIVER}fn main() {{\n{rust_calls}}}\n"));

    build_cpp(&folder);
    build_c(&folder, "");
    compare(trials, &folder, "main.c");
    build_rust(&folder);
    compare(trials, &folder, "main.rs");
}

fn compare(trials: &[(Chain, Vec<Vec<f64>>)], folder: &Folder, main: &str) {
    let run = Run::of(program(folder).stdin(File::open(folder.path("inputs")).unwrap()));
    let mut printed = run.stdout.lines().map(|line| f64::from_bits(u64::from_str_radix(line, 16).unwrap()));
    for (chain, rows) in trials {
        let systems: Vec<_> = (0..).map_while(|index| chain.system(index)).collect();
        let ranges = chain
            .engines()
            .zip(&systems)
            .flat_map(|((_, engine), system)| engine.output_names().map(|name| system.range(name).unwrap()));
        let outputs: Vec<_> = chain.output_names().zip(ranges).collect();
        for row in rows {
            let mut expected = vec![0.0; outputs.len()];
            if chain.evaluate(row, &mut expected, &mut chain.scratch()).is_err() {
                expected.fill(f64::NAN);
            }
            for ((name, range), expected) in outputs.iter().zip(expected) {
                let got = printed.next().unwrap();
                let near = (got - expected).abs() <= 1e-9 * (range.end() - range.start());
                let agrees = near || got == expected || (got.is_nan() && expected.is_nan());
                let presets = || systems.iter().map(|system| system.to_json()).collect::<String>();
                assert!(agrees, "{main} gave {name} = {got}, not {expected}, at {row:?} of {}", presets());
            }
        }
    }
    assert_eq!(printed.next(), None);
}
