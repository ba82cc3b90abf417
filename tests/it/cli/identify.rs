//! `fuzzyforge identify`, on logs from a simulator of the tests' own.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::{Folder, Run};
use crate::support::assert_mentions;

const COLUMNS: &str = "--time Time --input Drive --output Level";
/// How many steps of Euler's method the simulator takes in one unit of time, which is the usual time between rows.
const FINE: f64 = 200.0;

/// A plant `gain / (a s² + b s + c)` with a dead time, and an experiment on it. Times are in rows.
#[derive(Clone, Copy)]
struct Experiment {
    gain: f64,
    denominator: [f64; 3],
    delay: f64,
    /// The input at a time, given the output that was measured then. Both are counted from the operating point.
    input: fn(f64, f64) -> f64,
    rows: usize,
    /// How long the plant has run when the log begins.
    lead_in: usize,
    noise: f64,
    /// The share of its last value that the noise keeps.
    persistence: f64,
    /// How far a row may come early or late.
    jitter: f64,
    seed: u64,
}

const HEATER: Experiment = Experiment {
    gain: 2.5,
    denominator: [0.0, 30.0, 1.0],
    delay: 6.4,
    input: step,
    rows: 240,
    lead_in: 0,
    noise: 0.15,
    persistence: 0.0,
    jitter: 0.0,
    seed: 1,
};
const REST: [f64; 2] = [40.0, 20.0];

fn step(time: f64, _: f64) -> f64 {
    if time < 20.0 { 0.0 } else { 10.0 }
}

fn pulse(time: f64, _: f64) -> f64 {
    if (20.0..90.0).contains(&time) { 10.0 } else { 0.0 }
}

fn random_switching(time: f64, _: f64) -> f64 {
    if Pcg64::seed_from_u64(time as u64 / 9).random_bool(0.5) { 10.0 } else { -10.0 }
}

fn ramp(time: f64, _: f64) -> f64 {
    (time - 20.0).clamp(0.0, 40.0) / 4.0
}

fn closed_loop(time: f64, measured: f64) -> f64 {
    0.6 * (3.0 * pulse(time, 0.0) - measured)
}

impl Experiment {
    /// Each row's time, input and output.
    fn rows(self) -> Vec<[f64; 3]> {
        let (mut random, [a, b, c]) = (Pcg64::seed_from_u64(self.seed), self.denominator);
        let (mut held, mut rows) = (vec![0.0; (self.delay * FINE).round() as usize], Vec::new());
        let (mut output, mut rate, mut noise, mut steps) = (0.0, 0.0, 0.0, 0);
        for row in 0..self.lead_in + self.rows {
            let fresh = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
            noise = self.persistence * noise + self.noise * (1.0 - self.persistence.powi(2)).sqrt() * fresh;
            let time = steps as f64 / FINE;
            let input = (self.input)(time, output + noise);
            rows.extend((row >= self.lead_in).then_some([time, REST[0] + input, REST[1] + output + noise]));
            for _ in 0..(FINE * (1.0 + self.jitter * random.random_range(-1.0..1.0))) as usize {
                held.push(input);
                let force = self.gain * held[steps] - c * output;
                rate = if a == 0.0 { force / b } else { rate + (force - b * rate) / a / FINE };
                (output, steps) = (output + rate / FINE, steps + 1);
            }
        }
        rows
    }

    fn log(self) -> String {
        table("Time,Drive,Level", &self.rows(), |[time, input, output]| format!("{time},{input},{output}"))
    }
}

fn table(header: &str, rows: &[[f64; 3]], line: impl Fn([f64; 3]) -> String) -> String {
    rows.iter().fold(format!("{header}\n"), |text, &row| text + &line(row) + "\n")
}

fn identify(log: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::new().with("log.csv", log).run(&format!("identify log.csv {options}"))
}

#[track_caller]
fn fitted(log: impl AsRef<[u8]>) -> Value {
    let run = identify(log, &format!("{COLUMNS} --json"));
    assert_eq!(run.status, 0, "{run:?}");
    run.json()
}

fn doubts(fit: &Value) -> Vec<&str> {
    fit["doubts"].as_array().unwrap().iter().map(|doubt| doubt["kind"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_near(fit: &Value, pointer: &str, expected: f64, room: f64) {
    let got = fit.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN);
    assert!((got - expected).abs() <= room.abs(), "{pointer} should be {expected} in {fit:#}");
}

/// Asserts that a fit is the heater, with times in rows of so many `seconds` and a gain that is `scale` times its own.
#[track_caller]
fn assert_heater(fit: &Value, seconds: f64, scale: f64) {
    assert_eq!((&fit["model"], doubts(fit)), (&json!("firstorder"), vec![]), "{fit:#}");
    assert_near(fit, "/gain", 2.5 * scale, 0.06 * scale);
    assert_near(fit, "/time_constants/0", 30.0 * seconds, 1.2 * seconds);
    assert_near(fit, "/delay", 6.4 * seconds, 0.55 * seconds);
}

#[test]
fn a_first_order_plant_is_recovered_from_any_shape_of_input() {
    for (seed, input) in (0..).zip([step, pulse, random_switching, ramp, closed_loop]) {
        let fit = fitted(Experiment { input, seed, jitter: 0.3, ..HEATER }.log());
        assert_heater(&fit, 1.0, 1.0);
        assert_near(&fit, "/rms", 0.15, 0.03);
        assert_near(&fit, "/noise", 0.15, 0.03);
        assert_near(&fit, "/rest_output", REST[1], 0.6);
        assert_near(&fit, "/rest_input", REST[0], 0.25);
    }
}

#[test]
fn scales_and_signs_do_not_matter() {
    for (seconds, input_unit, output_unit) in [(0.001, 10_000.0, -0.001), (10_000.0, 0.001, 10_000.0)] {
        let line = |[time, input, output]: [f64; 3]| {
            format!("{:e},{:e},{:e}", time * seconds, input * input_unit, output * output_unit)
        };
        assert_heater(&fitted(table("Time,Drive,Level", &HEATER.rows(), line)), seconds, output_unit / input_unit);
    }
}

#[test]
fn each_kind_of_plant_is_told_from_the_others() {
    let cases: [(&str, [f64; 3], &[f64]); 4] = [
        ("secondorder", [200.0, 33.0, 1.0], &[25.0, 8.0]),
        ("underdamped", [64.0, 4.8, 1.0], &[8.0, 8.0]),
        ("integrator", [0.0, 40.0, 0.0], &[]),
        ("integratorwithlag", [480.0, 40.0, 0.0], &[12.0]),
    ];
    for (kind, denominator, time_constants) in cases {
        let fit = fitted(Experiment { denominator, gain: -2.5, delay: 31.7, input: pulse, noise: 0.1, ..HEATER }.log());
        let integrates = denominator[2] == 0.0;
        assert_eq!((&fit["model"], &fit["integrator"], doubts(&fit)), (&json!(kind), &json!(integrates), vec![]));
        let gain = if integrates { -2.5 / 40.0 } else { -2.5 };
        assert_near(&fit, "/gain", gain, 0.02 * gain);
        assert_near(&fit, "/delay", 31.7, 0.8);
        assert_eq!(fit["time_constants"].as_array().unwrap().len(), time_constants.len());
        for (at, expected) in time_constants.iter().enumerate() {
            assert_near(&fit, &format!("/time_constants/{at}"), *expected, 0.12 * expected);
        }
        if kind == "underdamped" {
            assert_near(&fit, "/damping", 0.3, 0.01);
        }
    }
}

#[test]
fn noise_that_drifts_does_not_buy_a_larger_model() {
    for seed in 0..4 {
        let fit = fitted(Experiment { noise: 0.4, persistence: 0.9, seed, ..HEATER }.log());
        assert_eq!(fit["model"], "firstorder", "{fit:#}");
        assert_near(&fit, "/gain", 2.5, 0.2);
    }
}

#[test]
fn a_log_need_not_begin_at_rest() {
    assert_heater(&fitted(Experiment { input: random_switching, lead_in: 100, ..HEATER }.log()), 1.0, 1.0);
    let fit = fitted(Experiment { input: pulse, lead_in: 20, ..HEATER }.log());
    assert_heater(&fit, 1.0, 1.0);
    assert_near(&fit, "/rest_input", REST[0], 0.2);
    assert_near(&fit, "/rest_output", REST[1], 0.2);

    let tank = Experiment { denominator: [0.0, 40.0, 0.0], input: pulse, lead_in: 45, ..HEATER };
    let fit = fitted(tank.log());
    assert_near(&fit, "/gain", 2.5 / 40.0, 0.002);
    assert_near(&fit, "/rest_input", REST[0], 0.1);
}

#[test]
fn a_gap_may_hide_moves_of_the_input() {
    let mut rows = Experiment { input: random_switching, rows: 300, ..HEATER }.rows();
    rows.drain(120..175);
    let fit = fitted(table("Time,Drive,Level", &rows, |[time, input, output]| format!("{time},{input},{output}")));
    assert_heater(&fit, 1.0, 1.0);
}

#[test]
fn times_may_be_in_any_unit_or_on_a_clock() {
    let rows = HEATER.rows();
    let log = |header: &str, time: &dyn Fn(usize) -> String| {
        let line = |[at, input, output]: [f64; 3]| format!("{};{input};{output:.1};OK", time(at as usize));
        table(&format!("{header};Drive;Level;State"), &rows, line)
    };
    let clock = |second: usize| format!("{:02}:{:02}:{:02}", second / 3600 % 24, second / 60 % 60, second % 60);
    assert_heater(&fitted(log("Time (ms)", &|row| format!("{}", 5000 + 20 * row))), 0.02, 1.0);
    assert_heater(&fitted(log("Time [min]", &|row| format!("{row}")).replace('.', ",")), 60.0, 1.0);
    assert_heater(&fitted(log("Time", &|row| clock(86_350 + row))), 1.0, 1.0);
    let stamp = |row: usize| format!("2026-02-{}T{}Z", if row < 25 { 27 } else { 28 }, clock(86_350 + 2 * row));
    assert_heater(&fitted(log("Time", &stamp)), 2.0, 1.0);
    assert_heater(&fitted(log("Time", &|row| format!("{:.9}", 46_369.5 + row as f64 / 2880.0))), 30.0, 1.0);
    // Five rows share each second.
    assert_heater(&fitted(log("Time", &|row| clock((row + 2) / 5))), 0.2, 1.0);
}

#[test]
fn the_slips_of_a_logger_are_left_out_and_named() {
    let line = |[time, input, output]: [f64; 3]| match time as usize {
        30 => format!("30,{input},inf"),
        40 => "# WDT reset\nTime,Drive,Level".into(),
        50 => "50,,".into(),
        60 => format!("60,{input},+9.9E+37"),
        70 => format!("70,{input},-127"),
        80 => format!("80,{input},3Time,Drive,Level"),
        _ => format!("{time},{input},{output:.2}"),
    };
    let header =
        "\"TOA5\",\"Site\",\"CR1000\",\"Std\"\n\"Time\",\"Drive\",\"Level\"\n\"s\",\"%\",\"m\"\n\"\",\"Smp\",\"Smp\"";
    let log = table(header, &HEATER.rows(), line) + "0,50,44.1\n1,50,44.2\n2,50,44.3\n3,50,4";
    let run = identify(log, &format!("{COLUMNS} --json"));
    assert_heater(&run.json(), 1.0, 1.0);
    assert_eq!((&run.json()["input"]["unit"], &run.json()["output"]["unit"]), (&json!("%"), &json!("m")));
    let notes = ["line 35: \"inf\"", "has no numbers", "leaps to -127", "5 cells", "starts again", "cut off"];
    assert_mentions(&run.stderr, &notes);
}

#[test]
fn what_a_log_leaves_open_is_said() {
    for (experiment, doubt) in [
        (Experiment { denominator: [0.0, 900.0, 1.0], noise: 0.05, ..HEATER }, "too_short"),
        (Experiment { denominator: [0.0, 9000.0, 1.0], noise: 0.05, ..HEATER }, "too_short"),
        (Experiment { noise: 8.0, ..HEATER }, "too_noisy"),
        (Experiment { gain: 0.0, ..HEATER }, "unexplained"),
        (Experiment { lead_in: 19, ..HEATER }, "step_at_start"),
        (Experiment { denominator: [0.0, 0.1, 1.0], ..HEATER }, "too_coarse"),
    ] {
        let run = identify(experiment.log(), &format!("{COLUMNS} --json"));
        assert!(
            doubts(&run.json()).contains(&doubt) && run.stderr.starts_with("warning: log.csv: "),
            "{doubt}: {run:?}"
        );
    }
    let run = identify(HEATER.log(), "--time Time --input Level --output Drive");
    assert!(run.stderr.contains("probably swapped") && !run.stdout.contains("new controller"), "{run:?}");
}

#[test]
fn a_log_that_can_give_no_model_is_an_error() {
    identify(Experiment { lead_in: 20, ..HEATER }.log(), COLUMNS).fails(1, &["log.csv", "Drive does not move", "50"]);
    let jittering = |[time, input, output]: [f64; 3]| format!("{time},{},{output}", input + (time * time).sin() / 50.0);
    let log = table("Time,Drive,Level", &Experiment { lead_in: 20, ..HEATER }.rows(), jittering);
    identify(log, COLUMNS).fails(1, &["Drive does not move"]);
    identify(Experiment { gain: 0.0, noise: 0.0, ..HEATER }.log(), COLUMNS).fails(1, &["Level does not move"]);
    identify(Experiment { rows: 5, ..HEATER }.log(), COLUMNS).fails(1, &["5 rows", "needs 8"]);
    identify(HEATER.log(), "--time Time --input Drvie --output Level").fails(1, &["Drvie", "Drive"]);
    identify(HEATER.log(), "--time Level --input Drive --output Time").fails(1, &["Level goes up and down"]);
    identify(HEATER.log(), "--time Time --input Level --output Level").fails(1, &["three different columns"]);
}

#[test]
fn the_figure_shows_the_log_and_the_model() {
    let folder = Folder::new().with("log.csv", HEATER.log().replacen("Level", "Level (<m>)", 1));
    assert_eq!(folder.run(&format!("identify log.csv {COLUMNS} --figure fit.svg")).status, 0);
    assert_mentions(&folder.read("fit.svg"), &["Level (&#60;m&#62;)", "Drive", "Time (s)", "First order: gain 2."]);
}

#[cfg(unix)]
#[test]
fn the_last_line_makes_a_controller_for_each_kind_of_model() {
    for denominator in [[0.0, 30.0, 1.0], [200.0, 33.0, 1.0], [64.0, 12.0, 1.0], [0.0, 40.0, 0.0], [480.0, 40.0, 0.0]] {
        let log = Experiment { denominator, gain: -2.5, input: pulse, ..HEATER }.log();
        let folder = Folder::new().with("log.csv", log.replacen("Drive,Level", "Drive (%),Level (`m`)", 1));
        let printed = folder.run(&format!("identify log.csv {COLUMNS}")).stdout;
        let line = printed.lines().last().unwrap().strip_prefix("fuzzyforge ").unwrap();
        assert!(line.contains("--drive 0:100 --drive-unit \"%\"") && !line.contains('`'), "{line}");
        let run = Run::of(&mut folder.script(&format!("\"$0\" {line}")));
        assert_eq!(run.status, 0, "{line}: {run:?}");
        let design: Value = serde_json::from_str(&folder.read("Controller.json")).unwrap();
        let block = &design["Editor"]["Preview"]["Plant"]["TransferFunctions"]["Response"];
        let read = Vec::from_iter(block["Denominator"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap()));
        let gain = block["Numerator"][0].as_f64().unwrap();
        for (got, wanted) in read.iter().rev().zip(denominator.iter().rev()) {
            assert!((got / gain - wanted / -2.5).abs() <= 0.15 * wanted / 2.5, "{line}: {block}");
        }
    }
}
