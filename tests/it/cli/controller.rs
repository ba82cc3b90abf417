//! Designs with a controller or a memory, through `eval`, `sim`, `tune` and `report`.

use std::fs;

use serde_json::{Value, json};

use super::Folder;
use crate::support::{assert_mentions, fan, in_repository};

/// The fan behind a gain of 2, with its result added up within limits.
fn folder() -> Folder {
    let mut preset = fan();
    preset["SchemaVersion"] = json!(104);
    preset["Controller"] = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Sensor", "Unit": "V" }],
        "Parameters": { "Gain": { "Value": 2, "Min": 1, "Max": 4 } },
        "Signals": { "Heat": "Gain * Sensor", "Turns": "clamp(previous(Turns, 0) + Fan * dt, 0, 900)", "Ratio": "1 / (Sensor - 7)" },
        "Outputs": ["Turns", "Ratio"],
    });
    Folder::new().with("own.json", preset.to_string())
}

fn example(name: &str) -> String {
    fs::read_to_string(in_repository(&format!("presets/plant/{name}.json"))).unwrap()
}

/// The numbers in one column of a table.
fn column(table: &str, heading: &str) -> Vec<f64> {
    let mut lines = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let index = lines.next().unwrap().iter().position(|own| *own == heading).unwrap();
    lines.map(|cells| cells[index].parse().unwrap()).collect()
}

#[test]
fn one_row_is_a_first_update() {
    let folder = folder();
    let fan = folder.run("eval fan.json Heat=6 --json").json()["outputs"]["Fan"].as_f64().unwrap();
    let whole = folder.run("eval own.json Sensor=3 --json").json();
    assert_eq!(
        (&whole["outputs"], &whole["signals"]["Heat"]),
        (&json!({ "Turns": fan / 2.0, "Ratio": -0.25 }), &json!(6.0))
    );
    assert_mentions(
        &folder.run("eval own.json Sensor=3 --explain").stdout,
        &["Heat = 6  (Gain * Sensor)", "Ratio = -0.25"],
    );
    folder.run("eval own.json Heat=6").fails(2, &["worked out by the controller; give Sensor", "--no-controller"]);
    assert_eq!(folder.run("eval own.json Heat=6 --no-controller").stdout, folder.run("eval fan.json Heat=6").stdout);
    folder.run("eval own.json Sensor=7").fails(1, &["own.json", "the signal Ratio runs away"]);
}

#[test]
fn a_tables_rows_are_updates_and_a_missing_cell_spoils_no_state() {
    let rows = format!("Sensor,Note\n{}", "0.01,a\n".repeat(300));
    let folder = folder().with("rows.csv", rows).with("gap.csv", "Sensor,Note\n0.01,a\n,b\n0.01,c\n7,d\n1,e\n");
    let turns = column(&folder.run("eval own.json --csv rows.csv").stdout, "Turns");
    assert!(turns[0] > 0.0 && (turns[299] - (300.0 * turns[0]).min(900.0)).abs() < 1e-9, "{turns:?}");
    assert_eq!(column(&folder.run("eval own.json --csv rows.csv --dt 1 --activations").stdout, "Turns")[0], turns[1]);

    let gap = folder.run("eval own.json --csv gap.csv");
    gap.fails(1, &["gap.csv", "line 5", "the signal Ratio runs away"]);
    assert!(matches!(column(&gap.stdout, "Turns")[..], [_, skipped, second] if skipped.is_nan() && second == turns[1]));
    for dt in ["0", "-1", "nan", "inf"] {
        folder.run(&format!("eval own.json --csv rows.csv --dt {dt}")).fails(2, &["above 0"]);
    }
}

#[test]
fn a_later_file_reads_a_controllers_output() {
    let folder = folder().with("next.json", super::noise().replace("Fan", "Turns"));
    let both = folder.run("eval own.json next.json Sensor=0.1 --json").json();
    let alone = folder.run(&format!("eval next.json Turns={} --json", both["outputs"]["Turns"])).json();
    assert_eq!(both["outputs"]["Noise"], alone["outputs"]["Noise"]);
}

#[test]
fn each_example_gives_in_a_table_what_it_gave_in_its_preview() {
    for (scenario, system, output) in [
        ("tank", "TankControl", "Valve"),
        ("pendulum", "PendulumControl", "Command"),
        ("cruise", "CruiseControl", "Pedal"),
        ("director", "Director", "Spawning"),
    ] {
        let folder = Folder::new().with("own.json", example(system));
        assert_eq!(folder.run(&format!("sim plant --scenario {scenario} --trace run.csv")).status, 0);
        let table = folder.run("eval own.json --csv run.csv").stdout;
        let shown = column(&folder.read("run.csv"), output);
        let shipped = table.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse::<f64>().unwrap());
        assert!(shown.len() > 500 && shown.iter().copied().eq(shipped), "{scenario}");
    }
}

#[test]
fn a_scenario_with_the_gains_in_its_plant_gives_the_same_run() {
    let folder = Folder::new().with("old.json", fs::read(in_repository("tests/samples/scenario-2-tank.json")).unwrap());
    let gains = "--json --set RateGain=2 --set OutputGain=1.5 --set ResetTime=12";
    for options in ["", " --set ErrorGain=3", " --sweep ResetTime=5:20 --runs 2"] {
        let [old, new] =
            ["old.json", "tank"].map(|it| folder.run(&format!("sim plant --scenario {it} {gains}{options}")));
        assert_eq!((old.status, &old.stdout), (0, &new.stdout));
        assert!(old.stderr.contains("runs without its controller") && !new.stderr.contains("its controller"));
    }
    folder.run("sim plant --scenario tank --set ErorGain=3").fails(2, &["did you mean \"ErrorGain\"?"]);
}

#[test]
fn the_tuner_writes_the_gains_that_it_judged() {
    let folder = Folder::new().with("pd.json", example("FuzzyPD"));
    let tuned = folder.run("tune plant --scenario pendulum --system pd.json --out new.json --iterations 4");
    assert_mentions(&tuned.stderr, &["takes that of PendulumControl"]);
    let gains = |json: &str| serde_json::from_str::<Value>(json).unwrap()["Controller"]["Parameters"].clone();
    let [before, after] = [example("PendulumControl"), folder.read("new.json")].map(|json| gains(&json));
    assert!(before["OutputGain"] != after["OutputGain"] && before["ForceLimit"] == after["ForceLimit"]);
    assert_mentions(&tuned.stdout, &[&format!("OutputGain: 20.4 to {}", after["OutputGain"]["Value"])]);
    let itae = |file: &str| {
        folder.run(&format!("sim plant --scenario pendulum --system {file} --json")).json()["itae"].as_f64()
    };
    assert!(itae("new.json").unwrap() < itae("pd.json").unwrap());
}

#[test]
fn played_worlds_run_the_controller() {
    for (world, preset, output) in [
        ("turret", "turret/FireControl", "FireAuthorization"),
        ("swarm --scenario fuzzy --set steps=60", "swarm/Dweeb", "Speed"),
    ] {
        let text = fs::read_to_string(in_repository(&format!("presets/{preset}.json"))).unwrap();
        let mut preset: Value = serde_json::from_str(&text.replace(output, "Raw")).unwrap();
        let outputs =
            preset["Outputs"].as_array().unwrap().iter().map(|it| it["Name"].as_str().unwrap().replace("Raw", output));
        let outputs: Vec<String> = outputs.collect();
        preset["SchemaVersion"] = json!(104);
        let mut run = |formula: &str| {
            preset["Controller"] = json!({ "Step": 1, "Signals": { output: formula }, "Outputs": outputs });
            Folder::new().with("own.json", preset.to_string()).run(&format!("sim {world} --system own.json --json"))
        };
        let stock = Folder::new().run(&format!("sim {world} --json")).stdout;
        assert_eq!(run("lowpass(Raw, 0)").status, 0);
        assert_eq!(run("Raw").stdout, stock);
        assert_ne!(run("Raw * (integral(1) < 2)").stdout, stock);
        run("1e60 * previous(Raw * 1e60, 1)").fails(1, &["runs away"]);
    }
}

#[test]
fn a_report_has_the_controller_and_the_decisions_memory() {
    let sample = fs::read(in_repository("tests/samples/preset-104-controller.json")).unwrap();
    let folder = Folder::new().with("own.json", sample);
    assert_eq!(folder.run("report own.json own.md Setpoint=60 Measured=50 Door=open --no-findings").status, 0);
    let wanted =
        ["## Controller", "ErrorGain", "first update gives", "A winner stays for at least 2 s", "Door is Open"];
    assert_mentions(&folder.read("own.md"), &wanted);
}

#[test]
fn a_logs_own_times_are_held_against_the_step() {
    let log = |times: [&str; 3]| {
        times
            .iter()
            .fold("Timestamp,Time [ms],Sensor,Turns\n".to_owned(), |log, time| log + "14:02:07," + time + ",1,5\n")
    };
    let folder = folder()
        .with("even.csv", log(["0", "510", "990"]))
        .with("fast.csv", log(["0", "20", "40"]))
        .with("two.csv", log(["0", "0", "500"]));
    assert_eq!(folder.run("eval own.json --csv even.csv").stderr, "");
    assert_eq!(folder.run("eval own.json --csv fast.csv --dt 0.02").stderr, "");
    folder.run("eval own.json --csv fast.csv").fails(0, &["line 3", "goes on by 0.02 s here", "0.5 s apart", "--dt"]);
    folder.run("eval own.json --csv two.csv").fails(0, &["line 3", "one agent's updates"]);
    folder.run("tune data --system own.json --csv fast.csv --out new.json").fails(1, &["fast.csv", "say with --dt"]);
}
