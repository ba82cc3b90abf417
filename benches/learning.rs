//! How long `learn` takes as a whole process, how that grows, and anfis-toolbox beside it.
//!
//! `cargo bench --bench learning -- FOLDER` also learns each `NAME-train.csv` in FOLDER, and checks it
//! on `NAME-test.csv`. `FUZZYFORGE_PYTHON` may name an interpreter that has anfis-toolbox.

pub mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rand::{RngExt, SeedableRng};

use support::process::{fuzzyforge, peak_memory, python_peer, run};
use support::{Target, by_turns, figure, heading, ratio, rounded, time, time_ratio};

/// The table on which ANFIS is usually shown, with 16 rules.
const SERIES: &str = "mackey-glass";
const GRID: [&str; 4] = ["--method", "grid", "--sets", "2"];

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("Learned.json");
    for folder in std::env::args_os().skip(1).filter(|argument| argument != "--bench") {
        public_tables(Path::new(&folder), &out);
    }

    heading("1,000 generated rows of many inputs that vary together, with default options on one core");
    for (inputs, budget) in [(30, 3.0), (100, 10.0)] {
        for (kind, has_classes) in [("a number", false), ("three classes", true)] {
            let table = scratch.path().join("wide.csv");
            fs::write(&table, wide(inputs, has_classes)).unwrap();
            let seconds = run(learn(&table, &out).env("RAYON_NUM_THREADS", "1"));
            let caption = format!("{inputs} inputs for {kind}, against a budget of {budget} s");
            time_ratio(&caption, [seconds, budget], Target::AtMost(1.0));
        }
    }

    heading("Generated rows of 8 inputs, with default options");
    let [mut long, mut short] = [100_000, 10_000].map(|rows| {
        let table = scratch.path().join(format!("{rows}.csv"));
        fs::write(&table, generated(rows)).unwrap();
        learn(&table, &out)
    });
    let times = by_turns(2, || run(&mut long), || run(&mut short));
    time_ratio("100,000 rows, against a budget of 20 s", [times[0], 20.0], Target::AtMost(1.0));
    time_ratio("100,000 rows against 10,000", times, Target::AtMost(10.0));
    if let Some(peak) = peak_memory(&mut long) {
        figure("Peak memory for 100,000 rows", format!("{} MB", rounded(peak)));
    }
}

fn public_tables(folder: &Path, out: &Path) {
    heading(&format!("The tables in {}, against a budget of 2 s", folder.display()));
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for training in paths {
        let Some(name) = training.file_name().and_then(|name| name.to_str()?.strip_suffix("-train.csv")) else {
            continue;
        };
        let test = folder.join(format!("{name}-test.csv"));
        let mut command = learn(&training, out);
        command.args(if name == SERIES { &GRID[..] } else { &[] });
        let seconds = (0..3).map(|_| run(&mut command)).fold(f64::INFINITY, f64::min);
        let output = command.arg("--check").arg(&test).arg("--json").stdout(Stdio::piped()).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let checked = report["check"].as_f64().unwrap();
        let detail = format!("{}; {} rules, {} {checked:.5}", time(seconds), report["rules"], report["measure"]);
        ratio(name, seconds / 2.0, Target::AtMost(1.0), &detail);

        if let Some((theirs, results)) = (name == SERIES).then(|| python_peer("anfis", [&training, &test])).flatten() {
            let misses = results.iter().flatten().zip(last_column(&test)).map(|(result, wanted)| result - wanted);
            let rms = (misses.map(|miss| miss * miss).sum::<f64>() / results.len() as f64).sqrt();
            let detail = format!("{} against {}; rms {rms:.5} against {checked:.5}", time(theirs), time(seconds));
            ratio("The same in anfis-toolbox, against ours", theirs / seconds, Target::AtLeast(50.0), &detail);
        }
    }
}

/// The command that predicts a table's last column.
fn learn(table: &Path, out: &Path) -> Command {
    let text = fs::read_to_string(table).unwrap();
    let output = text.lines().next().and_then(|header| header.rsplit(',').next()).unwrap();
    let mut command = fuzzyforge();
    command.arg("learn").arg(table).args(["--output", output, "--out"]).arg(out);
    command
}

fn last_column(table: &Path) -> Vec<f64> {
    let text = fs::read_to_string(table).unwrap();
    text.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().unwrap()).collect()
}

/// A smooth function of all eight inputs, with a little noise.
fn generated(rows: usize) -> String {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let row = |_| {
        let [a, b, c, d, e, f, g, h, noise]: [f64; 9] = std::array::from_fn(|_| random.random_range(0.0..1.0));
        let y = 10.0 * (3.0 * a * b).sin() + 20.0 * (c - 0.5).powi(2) + 10.0 * d + 5.0 * e * f + 4.0 * (g - h).abs();
        [a, b, c, d, e, f, g, h, y + noise].map(|value| format!("{value:.5}")).join(",") + "\n"
    };
    std::iter::once("A,B,C,D,E,F,G,H,Y\n".to_owned()).chain((0..rows).map(row)).collect()
}

/// A thousand rows whose output depends on the first ten of many inputs.
fn wide(inputs: usize, has_classes: bool) -> String {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let row = |_| {
        let shared: f64 = random.random_range(-1.0..1.0);
        let x: Vec<f64> = (0..inputs).map(|_| shared + random.random_range(-1.5..1.5)).collect();
        let y = x[0].sin() + x[1] * x[2] / 2.0 + x[3..10].iter().sum::<f64>() / 4.0 + random.random_range(-0.5..0.5);
        let class = ["low", "middle", "high"][usize::from(y > -0.7) + usize::from(y > 1.0)];
        let cells: String = x.iter().map(|value| format!("{value:.4},")).collect();
        if has_classes { format!("{cells}{class}\n") } else { format!("{cells}{y:.4}\n") }
    };
    let header: String = (1..=inputs).map(|input| format!("X{input},")).collect();
    format!("{header}Y\n{}", (0..1000).map(row).collect::<String>())
}
