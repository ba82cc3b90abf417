use super::sim::preset;
use super::{Folder, Run};
use crate::support::in_repository;

#[test]
fn systems_are_found_from_the_scenario_and_options_override_it() {
    let folder = Folder::new().with("never.json", preset("turret/FireControl").replace("IS Authorize", "IS Inhibit"));
    std::fs::create_dir(folder.path("runs")).unwrap();
    let scenario = r#"{ "World": "turret", "Seed": 5, "Systems": ["..\\never.json"], "Constants": { "drones": 3 } }"#;
    let folder = folder.with("runs/mine.json", scenario).with("stock.json", preset("turret/FireControl"));

    let own = folder.run("sim turret --scenario runs/mine.json --json").json();
    assert_eq!([&own["seed"], &own["shots"], &own["breaches"]], [5, 0, 3]);
    folder
        .run("sim turret --scenario runs/mine.json --system stock.json --set drones=4 --seed 1 --json")
        .prints(&folder.run("sim turret --set drones=4 --json").stdout);
    folder.run("sim swarm --scenario runs/mine.json").fails(1, &["mine.json", "for the turret"]);
}

#[test]
fn a_dweeb_that_the_scenario_would_not_consult_is_warned_of() {
    let scenario = r#"{ "World": "swarm", "Systems": ["dweeb.json"], "Constants": { "steps": 1 } }"#;
    let folder = Folder::new().with("mine.json", scenario).with("dweeb.json", preset("swarm/Dweeb"));
    folder.run("sim swarm --scenario mine.json").fails(0, &["warning", "brain=fuzzy"]);
    assert_eq!(folder.run("sim swarm --scenario mine.json --set brain=fuzzy").stderr, "");
}

#[test]
fn the_sample_runs_from_any_folder() {
    let sample = in_repository("tests/samples/scenario-1.json");
    let report = Run::of(Folder::new().command("sim turret --json --scenario").arg(sample)).json();
    assert_eq!(report["seed"], 42);
    assert_eq!(report["kills"].as_u64().unwrap() + report["breaches"].as_u64().unwrap(), 10);
}

#[test]
fn a_bad_file_is_refused_by_name() {
    for (keys, parts) in [
        (r#""Sed": 1"#, &["Sed", "Seed"][..]),
        (r#""Seed": -1"#, &["Seed", "whole number from 0"]),
        (r#""ScenarioVersion": 4"#, &["ScenarioVersion", "reads up to 3"]),
        (r#""Constants": { "gait": 0.5 }"#, &["gait", "gate"]),
        (r#""Constants": { "gate": -0.5 }"#, &["gate", "0 to 1"]),
        (r#""Constants": { "gate": "NaN" }"#, &["gate", "0 to 1"]),
        (r#""Constants": { "gate": null }"#, &["gate", "0 to 1"]),
        (r#""Constants": { "gate": 0.5, "Gate": 0.6 }"#, &["duplicate"]),
        (r#""Constants": { "waves": 1e30 }"#, &["waves", "1 to 100"]),
        (r#""Systems": [""]"#, &["Systems", "empty"]),
        (r#""Systems": ["gone.json"]"#, &["gone.json"]),
        (r#""Systems": ["built-in:FireControll"]"#, &["built in", "FireControl"]),
        (r#""Systems": ["built-in:FireControl", "built-in:FireControl"]"#, &["already gives this role"]),
    ] {
        let folder = Folder::new().with("bad.json", format!(r#"{{ "World": "turret", {keys} }}"#));
        folder.run("sim turret --scenario bad.json").fails(1, parts);
    }
    Folder::new().run("sim turret --scenario fan.json").fails(1, &["fan.json", "World"]);
    Folder::new().run("sim turret --scenario absent.json").fails(1, &["absent.json"]);
}
