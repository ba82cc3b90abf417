//! Generated code against the engine and on a small chip, and a round trip over the live link.

pub mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use fuzzyforge::System;

use support::process::{fuzzyforge, run};
use support::systems::{Workload, full_grid, gaussians, preset};
use support::{Target, best_of, by_turns, controller, figure, heading, seconds, time_ratio};

const ROWS: usize = 100_000;
const RUNS: usize = 15;
const FIRE_CONTROL: &str = "turret/FireControl.json";

// Each prints the seconds that a row takes, on its second pass over the file `rows`.
const C: &str = r#"
#include <stdio.h>
#include <time.h>
#include "brain.h"
static double rows[ROWS][BRAIN_INPUTS];
int main(void) {
    void (*volatile eval)(const double *, double *) = brain_eval;
    struct timespec start, end;
    double out[BRAIN_OUTPUTS];
    if (fread(rows, sizeof rows, 1, fopen("rows", "rb")) != 1) return 1;
    for (int pass = 0; pass < 2; pass++) {
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int i = 0; i < ROWS; i++) eval(rows[i], out);
        clock_gettime(CLOCK_MONOTONIC, &end);
    }
    printf("%g", (end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) * 1e-9) / ROWS);
}
"#;
const RUST: &str = r#"
mod brain;
use std::hint::black_box;
fn main() {
    let values: Vec<f64> = std::fs::read("rows").unwrap().as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect();
    let pass = |()| {
        let start = std::time::Instant::now();
        values.as_chunks().0.iter().for_each(|row| _ = black_box(brain::eval(black_box(row))));
        start.elapsed().as_secs_f64() / ROWS as f64
    };
    print!("{}", [(); 2].map(pass)[1]);
}
"#;
/// Each language, its generated file, its program's file and source, and the command that builds those.
const LANGUAGES: [(&str, &str, &str, &str, &str); 2] = [
    ("C", "brain.h", "main.c", C, "cc -O2 main.c -lm -o timed"),
    ("Rust", "brain.rs", "main.rs", RUST, "rustc -O --edition 2024 main.rs -o timed"),
];
/// Prints the seconds for a row of the file that its argument names: `whole` for updates, or `fuzzy` for the fuzzy part.
const CONTROLLER: &str = r#"
#include <stdio.h>
#include <time.h>
#include "fuzzy.h"
#include "whole.h"
static double rows[ROWS][2];
int main(int count, char **arguments) {
    int (*volatile update)(whole_state *, double, const double *, double *) = whole_update;
    void (*volatile eval)(const double *, double *) = fuzzy_eval;
    struct timespec start, end;
    whole_state state;
    double out;
    if (count != 2 || fread(rows, sizeof rows, 1, fopen(arguments[1], "rb")) != 1) return 1;
    for (int pass = 0; pass < 2; pass++) {
        whole_reset(&state);
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (arguments[1][0] == 'f') for (int i = 0; i < ROWS; i++) eval(rows[i], &out);
        else for (int i = 0; i < ROWS; i++) if (!update(&state, WHOLE_STEP, rows[i], &out)) return 1;
        clock_gettime(CLOCK_MONOTONIC, &end);
    }
    printf("%g", (end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) * 1e-9) / ROWS);
}
"#;
/// The program for the ATmega328P, which sends the mean cycles of a row, and the deepest that the stack went, over the serial port.
const AVR: &str = r#"
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include "brain.h"
static void send(unsigned long number) {
    for (unsigned long place = 100000; place; place /= 10) { while (!(UCSR0A & _BV(UDRE0))) {} UDR0 = '0' + number / place % 10; }
    while (!(UCSR0A & _BV(UDRE0))) {}
    UDR0 = ' ';
}
__attribute__((noinline)) void evaluate(const float *in, float *out) {
#ifdef EMPTY
    __asm__ volatile("" : : "r"(in), "r"(out) : "memory");
#else
    brain_eval(in, out);
#endif
}
int main(void) {
    unsigned long ticks = 0;
    volatile unsigned char *bottom = (unsigned char *)SP - 512;
    int unused = 0;
    float in[3], out;
    for (int i = 0; i < 512; i++) bottom[i] = 0xA5;
    UCSR0B = _BV(TXEN0);
    TCCR1B = _BV(CS11);
    for (int i = 0; i < 125; i++) {
        in[0] = i % 5 * 9.0f + 1.0f;
        in[1] = i / 5 % 5 * 0.22f + 0.05f;
        in[2] = i / 25 * 0.22f + 0.05f;
        TCNT1 = 0;
        evaluate(in, &out);
        ticks += TCNT1;
    }
    while (bottom[unused] == 0xA5) unused++;
    send(ticks * 8 / 125);
    send(512 - unused);
    while (!(UCSR0A & _BV(UDRE0))) {}
    UDR0 = '\n';
    while (!(UCSR0A & _BV(TXC0))) {}
    cli();
    sleep_mode();
}
"#;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (fire_control, raider) = (preset(FIRE_CONTROL), preset("../tests/samples/raider.json"));
    let curves = folder.path().join("Gaussians.json");
    gaussians("Maximum", "Centroid").save(&curves).unwrap();
    let few_curves = folder.path().join("ThreeGaussians.json");
    three_gaussians().save(&few_curves).unwrap();
    generated_code(folder.path(), &fire_control, &Workload::fire_control(&fire_control, ROWS));
    for file in [raider, curves, few_curves] {
        generated_code(folder.path(), &file, &Workload::new(&System::load(&file).unwrap(), ROWS));
    }
    compiling(folder.path());
    generated_controller(folder.path());
    round_trip();
    small_chip(folder.path());
}

/// The Gaussians' rules with only three conclusions, for which the engine visits no samples.
fn three_gaussians() -> System {
    let mut system = gaussians("Maximum", "Centroid");
    let concluded: Vec<String> = system.outputs[0].sets.iter().step_by(2).map(|set| set.name.clone()).collect();
    system.rules.make_mut().retain(|rule| concluded.iter().any(|set| rule.text().ends_with(set)));
    system
}

/// What a command prints on both streams, unless it is not installed.
fn output(folder: &Path, line: &str) -> Option<String> {
    let words: Vec<&str> = line.split(' ').collect();
    let program = words[0].strip_prefix("./").map_or(words[0].into(), |own| folder.join(own));
    let output = Command::new(program).args(&words[1..]).current_dir(folder).output().ok()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}: {text}");
    Some(text)
}

fn convert(folder: &Path, file: &Path, arguments: &str) {
    run(fuzzyforge().current_dir(folder).arg("convert").arg(file).args(arguments.split(' ')).arg("--force"));
}

fn generated_code(folder: &Path, file: &Path, work: &Workload) {
    heading(&format!("The code of {}, against the engine's row alone", file.file_name().unwrap().display()));
    std::fs::write(folder.join("rows"), Vec::from_iter(work.inputs.iter().flat_map(|it| it.to_le_bytes()))).unwrap();
    for (language, code, main, source, build) in LANGUAGES {
        convert(folder, file, code);
        std::fs::write(folder.join(main), source.replace("ROWS", &ROWS.to_string())).unwrap();
        output(folder, build).expect("a compiler");
        let generated = || output(folder, "./timed").unwrap().parse().unwrap();
        time_ratio(language, by_turns(RUNS, generated, || work.time_alone()), Target::AtMost(1.25));
    }
}

fn compiling(folder: &Path) {
    heading("Compiling the code of 50,653 rules, against 4,913");
    for (language, code, main, source, build) in LANGUAGES {
        std::fs::write(folder.join(main), source.replace("ROWS", "1")).unwrap();
        let times = [37, 17].map(|sets| {
            full_grid(3, sets).save(folder.join("grid.json")).unwrap();
            convert(folder, &folder.join("grid.json"), code);
            best_of(2, || output(folder, build))
        });
        time_ratio(language, times, Target::AtMost(12.0));
    }
}

fn generated_controller(folder: &Path) {
    heading("An update of a 49-rule controller in generated C, against its fuzzy part alone");
    std::fs::write(folder.join("main.c"), CONTROLLER.replace("ROWS", &ROWS.to_string())).unwrap();
    for method in ["Centroid", "WeightedAverage"] {
        let presets = controller::presets(method);
        let rows = controller::rows(&controller::design(&presets[0]), ROWS);
        for ((stem, preset), rows) in ["whole", "fuzzy"].into_iter().zip(presets).zip(rows) {
            std::fs::write(folder.join(format!("{stem}.json")), preset.to_string()).unwrap();
            run(fuzzyforge().current_dir(folder).args(["convert", &format!("{stem}.json"), &format!("{stem}.h")]));
            std::fs::write(folder.join(stem), Vec::from_iter(rows.iter().flat_map(|it| it.to_le_bytes()))).unwrap();
        }
        output(folder, "cc -O2 main.c -lm -o timed").expect("a compiler");
        let time = |stem: &str| output(folder, &format!("./timed {stem}")).unwrap().parse().unwrap();
        time_ratio(method, by_turns(RUNS, || time("whole"), || time("fuzzy")), Target::AtMost(1.25));
    }
}

fn round_trip() {
    const TRIPS: usize = 5000;
    const LINE: &str = concat!(
        r#"{"system": "FireControl", "agent": "turret-3", "time": 12.5, "#,
        "\"inputs\": {\"AimError\": 5, \"ThreatPriority\": 0.8, \"WeaponHeat\": 0.3}}\n"
    );
    heading("The live link");
    let mut server =
        fuzzyforge().args(["serve", "--port", "0"]).arg(preset(FIRE_CONTROL)).stdout(Stdio::piped()).spawn().unwrap();
    let ready = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let link = TcpStream::connect(ready.trim_start_matches("listening on ")).unwrap();

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let echo = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    std::thread::spawn(move || {
        let (stream, mut line) = (listener.accept().unwrap().0, String::new());
        stream.set_nodelay(true).unwrap();
        let mut reader = BufReader::new(&stream);
        while reader.read_line(&mut line).is_ok_and(|count| count > 0) && (&stream).write_all(line.as_bytes()).is_ok() {
            line.clear();
        }
    });
    let trip = |mut stream: &TcpStream, expected: &str| {
        stream.set_nodelay(true).unwrap();
        let (mut reader, mut line) = (BufReader::new(stream), String::new());
        let all = seconds(|| {
            for _ in 0..TRIPS {
                line.clear();
                stream.write_all(LINE.as_bytes()).and_then(|()| reader.read_line(&mut line)).unwrap();
            }
        });
        assert!(line.contains(expected), "{line}");
        all / TRIPS as f64
    };
    let times = by_turns(RUNS, || trip(&link, "0.747"), || trip(&echo, LINE));
    time_ratio("A round trip, against a bare echo of the same line", times, Target::AtMost(2.0));
    server.kill().and_then(|()| server.wait()).unwrap();
}

fn small_chip(folder: &Path) {
    heading("FireControl on an ATmega328P under simavr, beyond a program that does nothing");
    std::fs::write(folder.join("chip.c"), AVR).unwrap();
    // The bytes of flash and of RAM, and the cycles.
    let measure = |flag: &str| -> Option<[usize; 3]> {
        output(folder, &format!("avr-gcc -mmcu=atmega328p -std=gnu99 -Os {flag} chip.c -lm -o chip.elf"))?;
        let numbers = |text: &str| {
            Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).map(str::to_owned))
        };
        let sizes: Vec<usize> =
            numbers(&output(folder, "avr-size chip.elf")?).iter().flat_map(|it| it.parse()).collect();
        let sent = numbers(&output(folder, "simavr -m atmega328p -f 16000000 chip.elf")?);
        let sent: Vec<usize> = sent.iter().filter(|it| it.len() == 6).flat_map(|it| it.parse()).collect();
        Some([sizes[0] + sizes[1], sizes[1] + sizes[2] + sent[1], sent[0]])
    };
    for options in ["--float", "--float --table 9", "--float --table 17"] {
        convert(folder, &preset(FIRE_CONTROL), &format!("brain.h {options}"));
        let Some((whole, empty)) = measure("-DWHOLE").zip(measure("-DEMPTY")) else {
            return println!("  It needs avr-gcc, avr-libc and simavr.");
        };
        let [flash, ram, cycles] = [0, 1, 2].map(|at| whole[at] - empty[at]);
        figure(options, format!("{flash} B of flash, {ram} B of RAM, {cycles} cycles"));
    }
}
