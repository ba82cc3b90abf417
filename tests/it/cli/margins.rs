//! `sim plant --margins`, and a design's loop in its report.

use serde_json::{Value, json};

use super::Folder;
use crate::support::assert_mentions;

/// A PI on a lag with a dead time. Its exact margins are 2.281 and 1.104 s.
fn dead_time() -> Value {
    json!({ "ScenarioVersion": 3, "World": "plant", "Plant": {
        "Step": 0.5, "Duration": 30, "Parameters": { "Gain": 2, "Kp": { "Value": 1.2, "Min": 0.1, "Max": 9 } },
        "TransferFunctions": { "Y": { "Input": "U", "Numerator": ["Gain"], "Denominator": [3, 1], "Delay": 0.74 } },
        "Signals": { "E": "1 - Y" },
        "Baseline": { "U": "Kp * E + 0.4 * integral(E)" },
        "Track": { "Actual": "Y", "Target": 1, "Effort": "U", "Unit": "°C", "EffortUnit": "kW" } } })
}

fn folder() -> Folder {
    Folder::new().with("loop.json", dead_time().to_string())
}

fn line<'a>(table: &'a str, caption: &str) -> Vec<&'a str> {
    table.lines().find_map(|line| line.strip_prefix(caption)).expect(table).split_whitespace().collect()
}

#[test]
fn each_run_of_a_sweep_has_its_margins() {
    let run = folder().run("sim plant --scenario loop.json --baseline --margins --sweep Gain=2:6 --runs 3 --json");
    let runs: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let is_near =
        |index: usize, key: &str, wanted: f64| (runs[index][key].as_f64().unwrap() / wanted - 1.0).abs() < 0.005;
    assert!(is_near(0, "gain_margin", 2.281) && is_near(0, "delay_margin", 1.104), "{run:?}");
    assert!(is_near(1, "gain_margin", 2.281 / 2.0) && runs[1].get("no_margins").is_none(), "{run:?}");
    assert_eq!((runs[2]["gain_margin"].as_f64(), runs[2]["no_margins"].as_str()), (Some(0.0), Some("unstable")));
    assert!(run.stderr.contains("no margins with Gain = 6, since the loop is unstable"), "{run:?}");
}

#[test]
fn the_table_tells_no_limit_from_no_margins() {
    let table =
        |settings: &str| folder().run(format!("sim plant --scenario loop.json --margins {settings}").trim()).stdout;
    let (sound, unstable) = (table(""), table("--set Gain=6"));
    assert_eq!(
        [line(&sound, "Controller")[0], line(&sound, "IAE")[1], line(&sound, "Delay margin")[1]],
        ["PID", "°C·s", "s"]
    );
    assert_eq!(line(&unstable, "Gain margin"), ["unstable"]);
    let weak = folder().with("loop.json", dead_time().to_string().replace("Kp * E + 0.4 * integral(E)", "0.2 * E"));
    assert_eq!(line(&weak.run("sim plant --scenario loop.json --margins").stdout, "Delay margin"), ["no", "limit"]);
    assert_eq!(
        weak.run("sim plant --scenario loop.json --margins --json").json().get("delay_margin"),
        Some(&Value::Null)
    );
}

#[test]
fn margins_need_a_tracked_loop() {
    let mut untracked = dead_time();
    untracked["Plant"].as_object_mut().unwrap().remove("Track");
    let folder = folder().with("loop.json", untracked.to_string());
    folder.run("sim plant --scenario loop.json --margins").fails(1, &["loop.json", "no Track"]);
    folder.run("sim turret --margins").fails(2, &["--margins goes with"]);
}

const HEATER: &str = include_str!("../../samples/preset-104-preview.json");

#[test]
fn a_report_has_the_loop_with_the_figures_that_sim_gives() {
    let folder = Folder::new().with("heater.json", HEATER.replace("\"%\"", "\"<%>\""));
    folder.run("report heater.json heater.md --full --no-findings").prints("");
    let report = folder.read("heater.md");
    let tables =
        ["", "--baseline"].map(|side| folder.run(format!("sim plant --scenario heater.json --margins {side}").trim()));
    for (caption, unit) in [("ITAE", " (°C·s²)"), ("Gain margin", ""), ("Delay margin", " (s)")] {
        let [fuzzy, pid] = tables.each_ref().map(|table| line(&table.stdout, caption)[0]);
        assert_mentions(&report, &[&format!("| {caption}{unit} | {fuzzy} | {pid} |")]);
    }
    assert_mentions(&report, &["| Measure | Fuzzy controller | PID |", "| Kp | 1.5 |", "| ErrorGain |", "(60 s + 1)"]);
    assert_mentions(&folder.read("heater-figure-1.svg"), &[">70 °C<", ">0 to 100 &#60;%&#62;<", ">60 s + 1<"]);
    assert_mentions(&folder.read("heater-figure-2.svg"), &[">Actual (°C)<", ">PID<"]);
}

#[test]
fn a_report_says_what_is_wrong_with_a_loop() {
    let report = |old: &str, new: &str| {
        assert!(HEATER.contains(old), "{old}");
        let folder = Folder::new().with("heater.json", HEATER.replace(old, new));
        let run = folder.run("report heater.json heater.html --no-findings");
        (folder.read("heater.html"), run.stderr)
    };
    assert_mentions(&report("20 + Response", "20 + Respons").0, &["Fuzzy controller: the run fails", "Respons"]);
    assert_mentions(
        &report("20 + Response", "0.1 * Response").0,
        &["PID: the run never nears", "PID: there are no margins"],
    );
    let (page, warning) = report("\"Duration\"", "\"Length\"");
    assert!(page.contains("preview cannot be read") && warning.contains("Editor.Preview"), "{warning}");
}

#[test]
fn a_linear_loop_whose_run_is_short_has_no_caveat_on_its_gain_margin() {
    let folder = Folder::new();
    let boiler = "--plant -0.08512*exp(-4.874*s)/(42.25*s+1) --rest 6.201 --rest-drive 35 --setpoint 5.4";
    folder.run(&format!("new controller {boiler} --drive 0:100 --noise 0.012 --out d.json"));
    let run = folder.run("sim plant --scenario d.json --baseline --margins");
    assert!(run.stdout.contains("Gain margin") && run.stderr.is_empty(), "{run:?}");
}
