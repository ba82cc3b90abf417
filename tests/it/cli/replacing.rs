//! A command replaces only a file of the kind that it writes.

use std::fs;

use super::Folder;
use crate::support::{fan, in_repository};

/// Each way to write a file, with `OUT` for its name, and that name.
const CALLS: &[(&str, &str)] = &[
    ("convert fan.json OUT", "out.json"),
    ("convert room.json OUT", "out.json"),
    ("convert fan.json OUT", "out.h"),
    ("convert fan.json OUT", "out.py"),
    ("convert fan.json OUT", "out.st"),
    ("convert fan.json OUT", "out.fis"),
    ("convert fan.json OUT", "out.fcl"),
    ("convert fan.json OUT", "out.fll"),
    ("report fan.json OUT", "out.html"),
    ("report fan.json OUT", "out.csv"),
    ("report fan.json OUT", "out.md"),
    ("report fan.json OUT", "out.tex"),
    ("report fan.json OUT --grid", "out.csv"),
    ("report fan.json OUT --grid", "out.tex"),
    ("report room.json OUT", "out.md"),
    ("learn data.csv --output Fan --method grid --sets 2 --out OUT", "out.json"),
    ("tune data --system fan.json --csv data.csv --iterations 1 --out OUT", "out.json"),
    ("tune plant --scenario plant.json --baseline --particles 2 --iterations 1 --scenario-out OUT", "out.json"),
    ("sim plant --scenario plant.json --baseline --trace OUT", "out.csv"),
];

const PLANT: &str = r#"{ "ScenarioVersion": 2, "World": "plant", "Plant": {
    "Step": 0.5, "Duration": 6, "Parameters": { "Kp": { "Value": 1, "Min": 0.1, "Max": 4 } },
    "TransferFunctions": { "Y": { "Input": "U", "Numerator": [1], "Denominator": [3, 1] } },
    "Signals": { "R": "20" }, "Baseline": { "U": "Kp * (R - Y)" },
    "Track": { "Actual": "Y", "Target": "R", "Effort": "U" } } }"#;

fn folder() -> Folder {
    let rows: String = (0..16).map(|row| format!("{},{}\n", f64::from(row) / 2.0, row * 4 + row % 3)).collect();
    Folder::new()
        .with("room.json", r#"{ "Systems": ["fan.json"], "Wires": [] }"#)
        .with("plant.json", PLANT)
        .with("data.csv", format!("Heat,Fan\n{rows}"))
}

#[track_caller]
fn assert_refused(folder: &Folder, call: &str, name: &str, parts: &[&str]) {
    let before = folder.read(name);
    let run = folder.run(call);
    assert_eq!(folder.read(name), before, "{call}");
    run.fails(1, &[name, "--force"]);
    run.fails(1, parts);
}

#[test]
fn a_users_own_file_is_replaced_only_by_force() {
    let log = "t,U,Y\n0,1,0\n0.5,1,0.15\n1,1,0.28\n";
    let readme = "# Notes\n\n| Rule | THEN Fan |\n| --- | --- |\n";
    for (call, name) in CALLS {
        let (folder, call) = (folder(), call.replace("OUT", name));
        for own in
            [log, readme, "int main(void) {}\n", r#"{ "name": "my-game", "schemaVersion": 2, "inputs": ["keyboard"] }"#]
        {
            fs::write(folder.path(name), own).unwrap();
            assert_refused(&folder, &call, name, &[]);
        }
        assert_eq!(folder.run(&format!("{call} --force")).status, 0, "{call}");
        assert!(!folder.read(name).contains("my-game"));
    }
}

#[test]
fn a_command_runs_again_over_its_own_result() {
    for (call, name) in CALLS {
        let (folder, call) = (folder().with(name, ""), call.replace("OUT", name));
        assert_eq!(folder.run(&call).status, 0, "{call}");
        let first = folder.read(name);
        // Git may change line ends, and every source changes between the runs.
        let mut changed = fan();
        changed["Editor"] = serde_json::json!({ "Note": "Now with a note" });
        let changed = changed.to_string().replace("High", "Hot");
        let data = folder.read("data.csv") + "3.3,70\n";
        let folder = folder.with(name, first.replace('\n', "\r\n")).with("fan.json", changed).with("data.csv", data);
        let folder = folder.with("plant.json", PLANT.replace(r#""R": "20""#, r#""R": "30", "E": "R - Y""#));
        for _ in 0..2 {
            let run = folder.run(&call);
            assert_eq!(run.status, 0, "{call}: {run:?}");
        }
        assert!(folder.read(name) != first || call.starts_with("convert room"), "{call}");
    }
}

#[test]
fn one_kind_of_ours_does_not_replace_another() {
    let folder = folder();
    let tune = "tune plant --scenario plant.json --particles 2 --iterations 1";
    let controller = fan().to_string().replace("Heat", "Y").replace("Fan", "U");
    let folder = folder.with("law.json", controller);
    assert_refused(&folder, &format!("{tune} --system law.json --out plant.json"), "plant.json", &["a scenario"]);
    assert_refused(&folder, &format!("{tune} --baseline --scenario-out law.json"), "law.json", &["a system"]);
    assert_refused(&folder, "convert fan.json room.json", "room.json", &["a project"]);
    assert_eq!(folder.run("sim plant --scenario plant.json --baseline --trace run.csv").status, 0);
    assert_refused(&folder, "report fan.json run.csv", "run.csv", &["a trace"]);
}

#[test]
fn an_export_that_was_edited_by_hand_is_kept() {
    for name in ["fan.h", "fan.cs", "fan.gd", "fan.rs", "fan.py", "fan.js", "fan.st", "fan.fcl", "fan.fll"] {
        let (folder, call) = (folder(), format!("convert fan.json {name}"));
        assert_eq!(folder.run(&call).status, 0);
        let edited = folder.read(name).replace("80", "85");
        assert_refused(&folder.with(name, edited), &call, name, &["edited"]);
    }
}

#[test]
fn a_copy_of_a_project_leaves_a_stranger_in_its_folder_alone() {
    let folder = folder();
    fs::create_dir(folder.path("Site")).unwrap();
    let folder = folder.with("Site/fan.json", fs::read(in_repository("presets/starters/Tipper.json")).unwrap());
    for call in ["convert room.json Site.json", "tune data --system room.json --csv data.csv --out Site.json"] {
        assert_refused(&folder, call, "Site/fan.json", &["not part of the project"]);
        assert!(!folder.path("Site.json").exists());
    }
}

#[test]
fn a_recording_is_added_to_and_replaces_nothing() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    // A server that is not refused would never end, so each is ended once it has answered.
    let record = |folder: &Folder, arguments: &str| {
        let mut command = folder.command(&format!("serve fan.json --port 0 --record {arguments}"));
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().map(Result::unwrap);
        if let Some(address) = line.as_deref().and_then(|line| line.strip_prefix("listening on ")) {
            let mut game = std::net::TcpStream::connect(address).unwrap();
            game.write_all(b"{\"inputs\": {\"Heat\": 3}}\n").unwrap();
            while !folder.read(arguments.split(' ').next().unwrap()).ends_with(",3,30\n") {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            server.kill().unwrap();
        }
        String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap()
    };
    let earlier = "system,agent,time,Heat,Fan\nfan,,0.5,7,70";
    let folder = folder().with("run.csv", earlier).with("other.csv", "system,agent,time,Hunger\norc,,1,2\n");
    for name in ["plant.json", "data.csv", "other.csv"] {
        let before = folder.read(name);
        assert!(record(&folder, name).contains("--force"));
        assert_eq!(folder.read(name), before);
    }
    record(&folder, "run.csv");
    assert!(folder.read("run.csv").starts_with(&format!("{earlier}\nfan,")));
    record(&folder, "other.csv --force");
    assert_eq!(folder.read("other.csv").lines().count(), 2);
}

#[test]
fn hand_written_rules_are_replaced_only_by_their_own_conversion() {
    for name in ["own.fcl", "own.fll"] {
        let folder = folder();
        assert_eq!(folder.run(&format!("convert fan.json {name}")).status, 0);
        let unsealed: String = folder.read(name).split_inclusive('\n').filter(|it| !it.contains("checksum")).collect();
        let folder = folder.with(name, unsealed.replace("80", "85"));
        assert_refused(&folder, &format!("convert fan.json {name}"), name, &["written by hand"]);
        assert_eq!(folder.run(&format!("convert {name} {name}")).status, 0);
    }
}

#[test]
fn code_that_has_lost_its_checksum_is_kept() {
    let folder = folder();
    assert_eq!(folder.run("convert fan.json fan.py").status, 0);
    let code = folder.read("fan.py");
    let edited = format!("{}\ndef mine(): pass\n", code.trim_end().rsplit_once('\n').unwrap().0);
    assert_refused(&folder.with("fan.py", edited), "convert fan.json fan.py", "fan.py", &["no checksum"]);
}
