//! Designs that keep a preview in their own files.

use fuzzyforge::internal::link::Served;
use fuzzyforge::{Design, System};
use serde_json::{Value, json};

use super::Folder;
use super::sim::preset;
use crate::support::assert_mentions;

const HEATER: &str = include_str!("../../samples/preset-104-preview.json");

/// The heater after a change to it and its preview.
fn heater(change: impl FnOnce(&mut Value)) -> String {
    let mut design: Value = serde_json::from_str(HEATER).unwrap();
    change(&mut design);
    design.to_string()
}

fn preview_of(design: &mut Value) -> &mut Value {
    &mut design["Editor"]["Preview"]
}

/// A folder with the heater, and with its preview as the scenario file `loop.json`.
fn folder() -> Folder {
    let mut scenario = preview_of(&mut serde_json::from_str(HEATER).unwrap()).take();
    scenario["Systems"] = json!(["heater.json"]);
    Folder::new().with("heater.json", HEATER).with("loop.json", scenario.to_string())
}

#[test]
fn a_design_runs_in_its_own_preview_as_in_a_scenario_file() {
    let folder = folder();
    let expected = folder.run("sim plant --scenario loop.json --json");
    assert!(expected.json()["final_error"].as_f64().unwrap().abs() < 1.0, "{expected:?}");
    for call in ["--scenario heater.json", "--system heater.json", "--scenario heater.json --system heater.json"] {
        assert_eq!(folder.run(&format!("sim plant --json {call}")).stdout, expected.stdout, "{call}");
    }
    let baseline = folder.run("sim plant --scenario heater.json --baseline --json").json();
    assert_eq!(baseline, folder.run("sim plant --scenario loop.json --baseline --json").json());

    assert_eq!(folder.run("plot heater.json own.svg --response").status, 0);
    assert_eq!(folder.run("plot loop.json file.svg --response").status, 0);
    assert_eq!(folder.read("own.svg"), folder.read("file.svg"));
    folder.run("sim turret --scenario heater.json").fails(1, &["heater.json", "for the plant"]);
}

#[test]
fn a_system_takes_the_place_of_the_design_and_leaves_its_own_preview_aside() {
    let other = heater(|it| {
        it["Controller"]["Parameters"]["OutputGain"]["Value"] = json!(0.4);
        preview_of(it)["Plant"]["Duration"] = json!(5);
    });
    let folder = folder().with("other.json", other);
    let replaced = folder.run("sim plant --scenario heater.json --system other.json --json").json();
    assert_eq!(replaced, folder.run("sim plant --scenario heater.json --set OutputGain=0.4 --json").json());
    assert_ne!(replaced, folder.run("sim plant --scenario heater.json --json").json());
}

#[test]
fn a_project_and_a_design_for_another_world_have_previews_too() {
    let mut design: Value = serde_json::from_str(HEATER).unwrap();
    let preview = preview_of(&mut design).take();
    let project = json!({ "ProjectVersion": 1, "Systems": ["member.json"], "Editor": { "Preview": preview } });
    let mut gunner: Value = serde_json::from_str(&preset("turret/FireControl")).unwrap();
    *preview_of(&mut gunner) = json!({ "World": "turret", "Seed": 9, "Constants": { "drones": 2, "waves": 1 } });
    let folder = folder().with("member.json", design.to_string()).with("project.json", project.to_string());
    let folder = folder.with("gunner.json", gunner.to_string());

    let own = folder.run("sim plant --scenario heater.json --json").json();
    assert_eq!(folder.run("sim plant --scenario project.json --json").json()["iae"], own["iae"]);
    assert_eq!(folder.run("check project.json").status, 0);
    assert_eq!(folder.run("sim turret --system gunner.json --json").json()["seed"], 9);
}

#[test]
fn tuning_needs_only_the_design_and_keeps_its_preview() {
    let folder = Folder::new().with("short.json", heater(|it| preview_of(it)["Plant"]["Duration"] = json!(20)));
    let run = folder.run("tune plant --scenario short.json --out better.json --particles 4 --iterations 1 --runs 1");
    assert_eq!(run.status, 0, "{run:?}");
    let mut tuned: Value = serde_json::from_str(&folder.read("better.json")).unwrap();
    assert_eq!(preview_of(&mut tuned)["Plant"]["Duration"], 20);
    folder.run("tune plant --scenario tank --out better.json").fails(2, &["--system"]);
}

#[test]
fn a_design_with_no_preview_is_told_how_to_get_one() {
    let folder = Folder::new();
    folder.run("sim plant --scenario fan.json").fails(1, &["fan.json", "no preview", "Preview this system"]);
    folder.run("plot fan.json a.svg --response").fails(2, &["fan.json", "no preview", "new controller"]);
}

#[test]
fn a_faulty_preview_is_found_by_check_and_harms_nothing_else() {
    type Spoil = fn(&mut Value);
    let cases: [(Spoil, i32, &[&str]); 5] = [
        (|it| it["Plant"]["Duraton"] = json!(1), 1, &["Editor.Preview.Plant", "Duraton"]),
        (|it| it["Systems"] = json!(["other.json"]), 1, &["Editor.Preview", "names no other"]),
        (|it| it["Plant"]["Signals"]["Actual"] = json!("20 + Respons"), 1, &["Editor.Preview.Plant.Signals.Actual"]),
        (|it| it["Plant"]["Step"] = json!(1), 0, &["warning", "Editor.Preview", "Step is 0.5"]),
        (|it| it["Plant"]["Parameters"]["DriveMax"] = json!(80), 0, &["DriveMax is 100 in the controller but 80"]),
    ];
    let sound = folder();
    assert!(!sound.run("check heater.json").stdout.contains("Preview"));
    let evaluated = sound.run("eval heater.json Setpoint=70 Measured=50").stdout;
    for (spoil, status, parts) in cases {
        let text = heater(|it| spoil(preview_of(it)));
        let folder = Folder::new().with("bad.json", &text);
        let checked = folder.run("check bad.json");
        assert_eq!(checked.status, status, "{checked:?}");
        assert_mentions(&checked.stdout, parts);
        folder.run("sim plant --system bad.json").fails(status, if status == 0 { &[] } else { &["bad.json"] });
        folder.run("eval bad.json Setpoint=70 Measured=50").prints(&evaluated);
        folder.run("convert bad.json copy.json").prints("");
        let [mut before, mut after] = [text, folder.read("copy.json")].map(|it| serde_json::from_str(&it).unwrap());
        assert_eq!(preview_of(&mut before), preview_of(&mut after));
    }
}

#[test]
fn exports_leave_the_preview_out_and_do_not_change_with_it() {
    let longer = heater(|it| preview_of(it)["Plant"]["Duration"] = json!(900));
    for (target, is_listed) in [("out.h", false), ("out.fll", true), ("out.json --unreal", true)] {
        let folder = folder();
        let run = folder.run(&format!("convert heater.json {target}"));
        assert_eq!((run.status, run.stderr.contains("the preview")), (0, is_listed), "{run:?}");
        let run = folder.with("heater.json", &longer).run(&format!("convert heater.json {target} --check"));
        run.fails(0, &["up to date"]);
    }
}

#[test]
fn the_live_link_keeps_its_version_when_only_the_preview_changes() {
    let mut served = Served::new("heater".into());
    let mut offer = |text: String| served.offer(&Design::new(System::from_bytes(text.as_bytes()).unwrap()));
    assert!(offer(HEATER.into()));
    assert!(!offer(heater(|it| preview_of(it)["Seed"] = json!(2))));
    assert!(offer(heater(|it| it["Controller"]["Step"] = json!(1))));
}
