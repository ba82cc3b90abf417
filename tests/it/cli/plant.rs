//! `sim plant` and `tune plant`.

use std::fs;

use super::{Folder, Run};
use crate::support::in_repository;

/// A folder with the sample plant as `loop.json` after one replacement, and its controller as `pd.json`.
fn folder_with(old: &str, new: &str) -> Folder {
    let sample = fs::read_to_string(in_repository("tests/samples/scenario-2.json")).unwrap();
    assert!(sample.contains(old));
    let controller = fs::read(in_repository("presets/plant/FuzzyPD.json")).unwrap();
    Folder::new().with("loop.json", sample.replacen(old, new, 1)).with("pd.json", controller)
}

fn folder() -> Folder {
    folder_with("built-in:FuzzyPD", "pd.json")
}

fn figure(run: &Run, key: &str) -> f64 {
    run.json()[key].as_f64().unwrap_or_else(|| panic!("{run:?}"))
}

#[test]
fn the_measures_follow_from_the_trace() {
    let folder = folder();
    let run = folder.run("sim plant --scenario loop.json --set Gain=0.5 --trace run.csv --json");
    let keys: Vec<String> = run.json().as_object().unwrap().keys().cloned().collect();
    assert_eq!(
        keys.join(" "),
        "seed iae ise itae effort final_error overshoot rise_time settling_time undershoot drive_travel stopped_at"
    );
    let trace = folder.read("run.csv");
    let mut lines = trace.lines();
    assert_eq!(lines.next(), Some("t,Level,Flow,Target,Error,ErrorRate,Control"));
    let rows: Vec<Vec<f64>> = lines.map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert_eq!((rows.len(), rows[3][0]), (101, 0.3));
    let itae: f64 = rows[..100].iter().map(|row| 0.1 * row[0] * (row[3] - row[1]).abs()).sum();
    assert!((figure(&run, "itae") - itae).abs() < 1e-12);
    assert_eq!(figure(&run, "final_error"), rows[100][3] - rows[100][1]);
}

#[test]
fn each_side_answers_to_its_own_gains() {
    let folder = folder();
    let itae = |options: &str| figure(&folder.run(&format!("sim plant --scenario loop.json --json{options}")), "itae");
    assert_eq!(itae(""), itae(" --set kp=50 --system pd.json"));
    assert_ne!(itae(""), itae(" --set Gain=0.05"));
    assert_eq!(itae(" --baseline"), itae(" --baseline --set Gain=2"));
    assert_ne!(itae(" --baseline"), itae(" --baseline --set Kp=0.5"));
}

#[test]
fn a_sweep_gives_each_case_and_names_the_worst() {
    let folder = folder();
    let run = folder.run("sim plant --scenario loop.json --sweep lag=0.5:1.5 --runs 3 --json");
    let cases: Vec<serde_json::Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((cases.len(), &cases[1]["set"]), (3, &serde_json::json!({ "Lag": 1 })));
    assert_eq!(cases[1]["itae"], folder.run("sim plant --scenario loop.json --set Lag=1 --json").json()["itae"]);
    assert!(
        folder.run("sim plant --scenario loop.json --sweep Lag=0.5:1.5").stdout.ends_with("Worst by itae: Lag = 1.5\n")
    );
}

#[test]
fn a_bad_plant_is_refused_with_its_file_and_its_place() {
    for (old, new, parts) in [
        ("Leak * Level", "Leak * Levl", &["Plant.States.Level.Rate", "did you mean \"Level\""][..]),
        ("-0.1 * rate(Level)", "Control", &["algebraic loop", "ErrorRate → Control → ErrorRate"]),
        ("\"Numerator\": [1]", "\"Numerator\": [1, 0, 0]", &["Plant.TransferFunctions.Flow", "not proper"]),
        ("0.2 + step(1)", "sqrt(2 - t)", &["Plant.Signals.Target", "at t = 2.1"]),
        ("\"Duration\": 10", "\"Duration\": 1e9", &["Plant.Duration", "limit"]),
        ("\"Signals\"", "\"Singals\"", &["Plant.Singals", "Signals"]),
        ("\"Plant\"", "\"Plnt\"", &["\"Plant\" is missing"]),
    ] {
        let run = folder_with(old, new).run("sim plant --scenario loop.json --json");
        run.fails(1, &[&["loop.json"], parts].concat());
        assert_eq!(run.stdout, "");
    }
    let folder = folder();
    folder.run("sim plant --scenario loop.json --system fan.json").fails(1, &["fan.json", "reads no output named Fan"]);
    folder.run("sim plant --scenario loop.json --set Lagg=1").fails(2, &["Lagg", "Lag"]);
    folder.run("sim plant --scenario loop.json --trace a.csv --runs 2").fails(2, &["one run"]);
    folder.run("sim turret --baseline").fails(2, &["--baseline goes with `sim plant`"]);
    folder.run("tune plant --system pd.json --out a.json --measure itea").fails(1, &["itea", "itae"]);
    folder.run("tune plant --system pd.json --out a.json --scenario-out a.json").fails(2, &["name of its own"]);
}

#[test]
fn tuning_keeps_a_limit_and_writes_a_scenario_that_runs_the_result() {
    let folder = folder();
    fs::create_dir(folder.path("out")).unwrap();
    let before = folder.run("sim plant --scenario loop.json --set Gain=4 --json");
    let tuned = folder.run(
        "tune plant --scenario loop.json --system pd.json --out better.json --scenario-out out/loop.json \
         --set Gain=4 --limit overshoot=2 --particles 12 --iterations 25",
    );
    assert!(tuned.stdout.contains("over its limit) before") && !tuned.stdout.contains(") after"), "{tuned:?}");
    let after = folder.run("sim plant --scenario out/loop.json --json");
    assert!(figure(&before, "overshoot") > 2.0 && figure(&after, "overshoot") <= 2.0);
    let written = folder.read("out/loop.json");
    assert!(written.contains("../better.json") && !written.contains("pd.json") && !written.contains(r#""Value": 4,"#));
    assert!(written.contains(r#""Lag": { "Value": 0.5,"#) && !written.contains(r#""Kp": { "Value": 0.3,"#));
}

#[test]
fn tuning_the_baseline_leaves_the_systems_run_as_it_was() {
    let folder = folder();
    let tuned =
        folder.run("tune plant --scenario loop.json --baseline --scenario-out fair.json --measure ise --iterations 4");
    assert!(tuned.stdout.contains("Kp: 0.3 to "), "{tuned:?}");
    let ise = |options: &str| figure(&folder.run(&format!("sim plant --json --scenario {options}")), "ise");
    assert!(ise("fair.json --baseline") < 0.9 * ise("loop.json --baseline"));
    assert_eq!(ise("fair.json"), ise("loop.json"));
}

#[test]
fn each_example_comes_with_a_robust_controller_that_beats_the_untuned_one_by_a_fifth() {
    let folder = folder();
    for example in ["tank", "pendulum", "cruise", "director"] {
        let itae =
            |options: &str| figure(&folder.run(&format!("sim plant --scenario {example} --json{options}")), "itae");
        assert!(itae("") < 0.8 * itae(" --system pd.json"), "{example}");
        assert!(itae(" --baseline") < 0.8 * itae(" --system pd.json"), "{example}");
        for side in ["", " --baseline"] {
            let run = folder.run(&format!("sim plant --scenario {example} --json --margins{side}"));
            assert!(figure(&run, "gain_margin") > 2.0, "{example}{side}");
        }
    }
}

#[test]
fn the_samples_at_which_an_input_is_clamped_are_counted() {
    let folder = folder();
    let run = folder.run("sim plant --scenario loop.json --set Gain=3 --trace run.csv --json");
    let trace = folder.read("run.csv");
    let errors = trace.lines().skip(1).map(|line| line.split(',').nth(4).unwrap().parse::<f64>().unwrap());
    let outside = errors.filter(|error| error.abs() > 1.0).count();
    assert!(outside > 1 && run.json()["clamped"] == serde_json::json!({ "Error": outside }), "{run:?}");
    let twice = folder.run("sim plant --scenario loop.json --set Gain=3 --runs 2");
    twice.fails(0, &[&format!("Error lay outside its range of -1 to 1 and got clamped at {} samples", 2 * outside)]);
    let weak = folder.run("sim plant --scenario loop.json --set Gain=0.5");
    assert!(weak.stderr.starts_with("warning: the target is never reached") && !weak.stderr.contains("clamped"));
}
