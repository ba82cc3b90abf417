//! Projects on the command line.

use serde_json::{Value, json};

use super::sim::preset;
use super::{Folder, noise};
use crate::support::{assert_mentions, fan, in_repository, with};

/// `fan.json` with other names, so that `output` is ten times `input`, up to an `input` of 8.
fn tenfold(input: &str, output: &str) -> Value {
    let text = fan().to_string().replace("Heat", "\0").replace("Fan", output).replace('\0', input);
    serde_json::from_str(&text).unwrap()
}

fn project(systems: &[&str], wires: &[(&str, &str)]) -> String {
    let wires: Vec<Value> = wires.iter().map(|(from, to)| json!({ "From": from, "To": to })).collect();
    json!({ "ProjectVersion": 1, "Systems": systems, "Wires": wires }).to_string()
}

/// `room.json`, in which Heat gives Fan, which gives Noise by its name and Wear by a wire.
fn room() -> Folder {
    Folder::new()
        .with("noise.json", noise())
        .with("wear.json", tenfold("Speed", "Wear").to_string())
        .with("room.json", project(&["noise.json", "wear.json", "fan.json"], &[("fan.Fan", "wear.Speed")]))
}

/// The lines of a successful run's results.
#[track_caller]
fn results(folder: &Folder, arguments: &str) -> String {
    let run = folder.run(arguments);
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout
}

const AT_A_HALF: &str = "Noise = 50\nWear = 50\nFan = 5\n";

#[test]
fn eval_runs_in_dependency_order_and_prints_in_the_order_of_the_list() {
    let folder = room();
    assert_eq!(results(&folder, "eval room.json heat=0.5"), AT_A_HALF);
    let explained = results(&folder, "eval room.json Heat=0.5 --explain");
    assert!(explained.starts_with("fan\n"), "{explained}");
    assert_mentions(&explained, &["\nwear\nInputs\n  Speed = 5  (from fan.Fan)\n"]);
    folder.run("eval room.json Speed=1").fails(2, &["\"Speed\" is fed by fan.Fan", "wear alone"]);
    folder.run("eval room.json Haet=1").fails(2, &["did you mean \"Heat\""]);
}

#[test]
fn a_project_can_be_one_of_several_files() {
    let folder = room().with("bill.json", tenfold("Wear", "Bill").to_string());
    assert_eq!(results(&folder, "eval room.json bill.json Heat=0.05"), "Noise = 5\nWear = 5\nFan = 0.5\nBill = 50\n");
}

#[test]
fn names_that_systems_share_are_qualified() {
    let other = with(fan(), "/Outputs/0/Sets/1/Function/Value", 40);
    let folder = Folder::new().with("b.json", other.to_string()).with("p.json", project(&["fan.json", "b.json"], &[]));
    let printed = folder.run("eval p.json Heat=2 --json").json();
    assert_eq!(printed["outputs"], json!({ "fan.Fan": 20.0, "b.Fan": 10.0 }));
    assert_eq!([&printed["memberships"]["b.Heat.Low"], &printed["activations"]["b.Fan.Full"]], [0.75, 0.25]);
    assert_eq!(printed["rules"], json!([0.75, 0.25, 0.75, 0.25]));
    let folder = folder.with("t.csv", "Heat\n2\n");
    folder.run("eval p.json --csv t.csv").prints("Heat,fan.Fan,b.Fan\n2,20,10\n");
}

#[test]
fn a_table_gives_what_single_rows_give() {
    let rows: Vec<f64> = (0..600).map(|row| f64::from(row % 9) / 8.0).collect();
    let folder = room().with("t.csv", rows.iter().fold("Heat\n".to_owned(), |text, heat| format!("{text}{heat}\n")));
    let run = folder.run("eval room.json --csv t.csv");
    let expected = rows.iter().map(|heat| {
        let fed = (heat * 100.0).min(80.0);
        format!("{heat},{fed},{fed},{}\n", heat * 10.0)
    });
    assert_eq!(run.stdout, format!("Heat,Noise,Wear,Fan\n{}", expected.collect::<String>()));
    // Two ninths of the rows give a Fan above 8, and two systems clamp it.
    assert_mentions(&run.stderr, &["264 input values lay outside the range"]);
}

#[test]
fn an_undefined_value_leaves_only_the_systems_that_it_feeds_without_results() {
    let gap = with(with(fan(), "/Outputs/0/Fallback", "Undefined"), "/Rules", [fan()["Rules"][1].clone()].as_slice());
    let gap = with(with(gap, "/SchemaVersion", 102), "/Outputs/0/Sets/1/Function/Value", 4);
    let folder = Folder::new()
        .with("fan.json", gap.to_string())
        .with("noise.json", noise())
        .with("glow.json", tenfold("Heat", "Glow").to_string())
        .with("p.json", project(&["fan.json", "noise.json", "glow.json"], &[]))
        .with("t.csv", "Heat\n0\n1\n");
    let printed = folder.run("eval p.json Heat=0 --json").json();
    assert_eq!(printed["outputs"], json!({ "Fan": null, "Noise": null, "Glow": 0.0 }));
    assert_eq!(printed["rules"], json!([0.0, null, null, 1.0, 0.0]));
    let skipped =
        json!({ "code": "undefined-input", "message": "noise is not run, because it gets no value from fan.Fan" });
    assert_eq!(printed["warnings"][1], skipped);

    let run = folder.run("eval p.json --csv t.csv");
    assert_eq!((run.status, &*run.stdout), (0, "Heat,Fan,Noise,Glow\n0,nan,nan,0\n1,4,40,10\n"));
    assert_mentions(&run.stderr, &["no rule fired for 1 result,", "in 1 row a system was fed an undefined value"]);
    // Between files of the command line, it ends the run.
    folder.run("eval fan.json noise.json Heat=0").fails(1, &["noise.json: Fan is undefined"]);
}

#[test]
fn faulty_wiring_is_refused_by_name_and_gives_no_numbers() {
    let folder = room()
        .with("heater.json", tenfold("Noise", "Heat").to_string())
        .with("ring.json", project(&["fan.json", "noise.json", "heater.json"], &[]))
        .with("gone.json", project(&["lost.json", "noise.json"], &[]))
        .with("typo.json", project(&["fan.json", "wear.json"], &[("fan.Fan", "wear.Sped")]))
        .with("nested.json", project(&["room.json"], &[]))
        .with("t.csv", "Heat\n1\n");
    for (file, words) in [
        ("ring.json", &["cycle", "fan.Fan feeds noise.Fan", "noise.Noise feeds heater.Noise", "heater.Heat feeds"][..]),
        ("gone.json", &["lost.json: cannot be read"]),
        ("typo.json", &["wire 1", "did you mean \"Speed\""]),
        ("nested.json", &["room.json: it holds several systems"]),
    ] {
        for command in [format!("eval {file}"), format!("eval {file} --csv t.csv"), format!("convert {file} out.h")] {
            let run = folder.run(&command);
            run.fails(1, words);
            assert!(run.stdout.is_empty() && !folder.path("out.h").exists(), "{command}");
        }
    }
}

#[test]
fn a_member_with_a_faulty_rule_gives_a_partial_result_under_its_own_name() {
    let folder = room().with("noise.json", noise().replace("IS Low", "IS Lwo"));
    let run = folder.run("eval room.json Heat=0.5");
    run.fails(1, &["noise.json: rule 1", "leaves out"]);
    assert_eq!(run.stdout, "Noise = 80\nWear = 50\nFan = 5\n");
    folder.run("convert room.json out.rs").fails(1, &["room.json: noise: rule 1", "was not written"]);
}

#[test]
fn convert_copies_a_project_with_its_systems_or_tidies_it_in_place() {
    let folder = room();
    folder.run("convert room.json copy.json").fails(0, &["wrote", "wear.json"]);
    for original in ["room.json", "fan.json", "noise.json", "wear.json"] {
        std::fs::remove_file(folder.path(original)).unwrap();
    }
    assert_eq!(results(&folder, "eval copy.json Heat=0.5"), AT_A_HALF);

    let (tidy, member) = (folder.read("copy.json"), folder.read("copy/fan.json") + "// Mine\n");
    let folder = folder.with("copy.json", tidy.replace('\n', "")).with("copy/fan.json", &member);
    assert_eq!(results(&folder, "convert copy.json copy.json"), "");
    assert_eq!([folder.read("copy.json"), folder.read("copy/fan.json")], [tidy, member]);
}

#[test]
fn convert_never_writes_a_copy_over_the_project_s_own_systems() {
    let folder = room();
    results(&folder, "convert room.json parts.json");
    std::fs::rename(folder.path("parts.json"), folder.path("whole.json")).unwrap();
    folder.run("convert whole.json parts.json --unreal").fails(1, &["would replace", "noise.json"]);
    folder.run("convert room.json fan.json").fails(1, &["would replace", "fan.json"]);
    assert_eq!(folder.read("fan.json"), fan().to_string());

    std::fs::remove_file(folder.path("wear.json")).unwrap();
    folder.run("convert room.json other.json").fails(1, &["wear.json: cannot be read", "was not written"]);
    assert!(!folder.path("other").exists());
}

#[test]
fn unreal_rewrites_each_system_of_a_copy() {
    let smooth = json!({ "Type": "SShape", "Foot": 0, "Shoulder": 8 });
    let extended = with(with(fan(), "/SchemaVersion", 102), "/Inputs/0/Sets/1/Function", smooth);
    let folder = room().with("fan.json", extended.to_string());
    folder.run("convert room.json game.json --unreal").fails(0, &["room.json: fan: set Heat.High", "Fan changes by"]);
    assert_mentions(&folder.read("game/fan.json"), &["\"SchemaVersion\": 2,"]);
}

#[test]
fn fcl_holds_a_project_as_function_blocks_and_they_open_as_one() {
    let folder = room();
    let run = folder.run("convert room.json room.fcl");
    run.fails(0, &["evaluate fan, noise and then wear", "wear: input Speed: the name is written as \"Fan\""]);
    assert_eq!(folder.read("room.fcl").matches("END_FUNCTION_BLOCK").count(), 3);
    assert_eq!(results(&folder, "eval room.fcl Heat=0.5"), AT_A_HALF);

    let whole = folder.read("room.fcl");
    for lossy in ["first.fis", "first.fll", "room.fcl --dialect fuzzylite"] {
        folder.run(&format!("convert room.fcl {lossy}")).fails(1, &["holds one system", "has 3"]);
    }
    folder.run("convert fan.json room.fcl").fails(1, &["3 function blocks", "--force"]);
    assert_eq!(folder.read("room.fcl"), whole);

    results(&folder, "convert room.fcl blocks.json");
    assert_eq!(results(&folder, "eval blocks.json Heat=0.5"), AT_A_HALF);
    assert_eq!(results(&folder, "eval blocks/wear.json Fan=1"), "Wear = 10\n");
}

#[test]
fn a_format_that_cannot_hold_the_project_is_refused_with_the_reason() {
    let folder = room()
        .with("twin.json", fan().to_string())
        .with("chosen.json", project(&["fan.json", "twin.json", "noise.json"], &[("twin.Fan", "noise.Fan")]))
        .with("one.json", project(&["fan.json"], &[]));
    for out in ["out.fis", "out.fll", "out.fcl --dialect fuzzylite"] {
        folder.run(&format!("convert room.json {out}")).fails(1, &["holds one system, and this project has 3"]);
    }
    folder.run("convert chosen.json out.fcl").fails(1, &["FCL has no wires", "noise.Fan"]);
    assert!(["out.fis", "out.fll", "out.fcl"].iter().all(|out| !folder.path(out).exists()));

    results(&folder, "convert one.json out.fis");
    assert_eq!(results(&folder, "eval out.fis Heat=2"), "Fan = 20\n");
}

#[test]
fn the_turret_s_project_gives_what_its_files_give_in_a_row() {
    let outputs = |files: &[&str]| {
        let folder = Folder::new();
        let mut command = folder.command("eval --json TargetDistance=900 ClosingRate=700 AimError=3");
        command.args(files.iter().map(|file| in_repository(&format!("presets/turret/{file}.json"))));
        super::Run::of(&mut command).json()["outputs"].take()
    };
    let whole = outputs(&["projects/Turret"]);
    assert_eq!(whole, outputs(&["RadarAssessment", "TrackingControl", "FireControl"]));
    assert!(whole["FireAuthorization"].is_f64(), "{whole}");
}

#[test]
fn check_covers_the_wiring_the_pins_and_each_system() {
    let pin = json!({ "Inputs": { "Heat": 0.5 }, "Expect": [{ "Output": "Wear", "Min": 0, "Max": 10 }] });
    let pinned = with(serde_json::from_str(&room().read("room.json")).unwrap(), "/Editor", json!({ "Pins": [pin] }));
    let folder = room()
        .with("pinned.json", pinned.to_string())
        .with("faulty.json", noise().replace("IS Low", "IS Lwo"))
        .with("heater.json", tenfold("Noise", "Heat").to_string())
        .with("bad.json", project(&["fan.json", "faulty.json", "heater.json", "lost.json"], &[("fan.Fun", "lost.X")]));
    let found = |file: &str, severity: &str| {
        let run = folder.run(&format!("check {file} --json"));
        let all = run.json()["diagnostics"].as_array().unwrap().clone();
        let chosen = all.iter().filter(|it| it["severity"] == severity);
        let mut found: Vec<_> = chosen.map(|it| format!("{} {}", it["file"], it["code"]).replace('"', "")).collect();
        found.sort();
        (run.status, found.join(", "))
    };
    assert_eq!(found("room.json", "warning"), (0, "room.json range-mismatch, room.json range-mismatch".into()));
    assert_eq!(found("pinned.json", "error"), (1, "pinned.json pin-broken".into()));
    let errors = "bad.json bad-wire, bad.json cycle, bad.json missing-system, faulty.json unknown-set";
    assert_eq!(found("bad.json", "error"), (1, errors.into()));
    assert_mentions(&folder.run("check room.json").stdout, &["wear.json: 0 errors", "room.json: 0 errors, 2 warnings"]);
}

#[test]
fn a_project_past_a_limit_is_refused() {
    let wires = vec![("fan.Fan", "fan.Heat"); 10_001];
    let folder = Folder::new()
        .with("many.json", project(&["fan.json"; 257], &[]))
        .with("wired.json", project(&["fan.json"], &wires))
        .with("large.json", project(&["a.json", "b.json"], &[]));
    for name in ["a.json", "b.json"] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(17 << 20).unwrap();
    }
    folder.run("eval many.json").fails(1, &["257 systems", "limit is 256"]);
    folder.run("eval wired.json").fails(1, &["10001 wires", "limit is 10000"]);
    folder.run("eval large.json").fails(1, &["together", "32 MiB"]);
}

/// The turret's project as `turret.json`, with its fire control changed.
fn turret(change: impl Fn(String) -> String) -> Folder {
    Folder::new()
        .with("radar.json", preset("turret/RadarAssessment"))
        .with("tracking.json", preset("turret/TrackingControl"))
        .with("fire.json", change(preset("turret/FireControl")))
        .with("turret.json", project(&["fire.json", "radar.json", "tracking.json"], &[]))
}

#[test]
fn sim_takes_a_project_as_it_takes_its_systems() {
    let scenario = json!({ "World": "turret", "Systems": ["turret.json"] });
    let folder = turret(|fire| fire.replace("IS Authorize", "IS Standby")).with("scenario.json", scenario.to_string());
    let measures = |systems: &str| results(&folder, &format!("sim turret --set drones=4 --json{systems}"));
    let apart = measures(" --system fire.json");
    assert_ne!(apart, measures(""));
    assert_eq!(measures(" --system turret.json"), apart);
    assert_eq!(measures(" --scenario scenario.json"), apart);

    std::fs::remove_file(folder.path("radar.json")).unwrap();
    folder.run("sim turret --system turret.json").fails(1, &["radar.json: cannot be read"]);
}

#[test]
fn tune_fits_across_the_chain_and_writes_a_copy() {
    // The table has only the last system's output, and it is the first system that is off.
    let rows: String = (0..=40).map(|row| format!("{},{}\n", f64::from(row) / 5.0, row)).collect();
    let first = with(with(fan(), "/Outputs/0/Range/Max", 8), "/Outputs/0/Sets/1/Function/Value", 6);
    let locked = ["Off", "Full"].map(|set| json!({ "Variable": "Noise", "Name": set, "Tuning": "Locked" }));
    let second = with(serde_json::from_str(&noise()).unwrap(), "/Editor", json!({ "Sets": locked }));
    let folder = Folder::new()
        .with("fan.json", first.to_string())
        .with("noise.json", second.to_string())
        .with("p.json", project(&["noise.json", "fan.json"], &[]))
        .with("t.csv", format!("Heat,Noise\n{rows}"));
    let call = "tune data --system p.json --csv t.csv --move outputs --iterations 60 --out";
    assert_mentions(&results(&folder, &format!("{call} new.json")), &["Better.", "the tuned project"]);
    let noise = |file| folder.run(&format!("eval {file} Heat=4 --json")).json()["outputs"]["Noise"].as_f64().unwrap();
    assert!(noise("p.json") == 30.0 && (noise("new.json") - 20.0).abs() < 0.5, "{}", noise("new.json"));

    folder.run(&format!("{call} fan.json")).fails(1, &["would replace the project's own fan.json"]);
    assert_eq!(folder.read("fan.json"), first.to_string());
}

#[test]
fn tune_takes_a_project_in_a_world() {
    let folder = turret(|fire| fire);
    let budget = "--set drones=2 --particles 2 --iterations 1 --runs 1";
    let verdict = results(&folder, &format!("tune turret --system turret.json --out new.json {budget}"));
    assert_mentions(&verdict, &["project", "new.json"]);
    assert!(folder.run("sim turret --system new.json --set drones=2 --json").json()["score"].is_number());
}
