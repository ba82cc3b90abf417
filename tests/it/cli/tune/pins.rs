//! A pin that held before tuning holds after it.

use serde_json::{Value, json};

use crate::cli::sim::preset;
use crate::cli::{Folder, noise};
use crate::support::{assert_mentions, engine, fan, with};

fn pin(inputs: Value, output: &str, [min, max]: [f64; 2]) -> Value {
    json!({ "Inputs": inputs, "Expect": [{ "Output": output, "Min": min, "Max": max }] })
}

/// A table in which `output` is 20 + 2 Heat, far from the fan's 10 Heat.
fn table(output: &str) -> String {
    (0..=40).fold(format!("Heat,{output}\n"), |text, row| {
        format!("{text}{},{}\n", f64::from(row) / 5.0, 20.0 + 0.4 * f64::from(row))
    })
}

#[track_caller]
fn assert_tuned_within_pins(folder: &Folder, call: &str) {
    let run = folder.run(&format!("tune {call} --out new.json"));
    assert_mentions(&run.stdout, &["Wrote the tuned"]);
    let check = folder.run("check new.json");
    assert_eq!(check.status, 0, "{call}: {check:?}");
}

fn value(folder: &Folder, heat: f64) -> f64 {
    let system = serde_json::from_str(&folder.read("new.json")).unwrap();
    engine(&system).trace(&[heat]).unwrap().outputs()[0]
}

#[test]
fn a_fit_gets_as_close_to_the_table_as_its_pins_allow() {
    let pinned = with(fan(), "/Editor/Pins", json!([pin(json!({ "Heat": 8 }), "Fan", [76.0, 84.0])]));
    let folder = Folder::new().with("a.json", pinned.to_string()).with("t.csv", table("Fan"));
    for method in ["", " --particles 12 --iterations 30"] {
        assert_tuned_within_pins(&folder, &format!("data --system a.json --csv t.csv --move outputs{method}"));
        // With the pin's end at 76, the best line starts at about 0, and not at the table's 20.
        assert!(value(&folder, 8.0) < 77.0 && value(&folder, 0.0) < 5.0, "{method}: {}", folder.read("new.json"));
    }
}

#[test]
fn a_pin_that_was_broken_holds_nothing_back() {
    let pins = json!([pin(json!({ "Heat": 8 }), "Fan", [0.0, 1.0]), pin(json!({ "Heat": 0 }), "Fan", [-5.0, 5.0])]);
    let folder =
        Folder::new().with("a.json", with(fan(), "/Editor/Pins", pins).to_string()).with("t.csv", table("Fan"));
    folder.run("tune data --system a.json --csv t.csv --out new.json");
    assert!((3.0..=5.0).contains(&value(&folder, 0.0)) && (40.0..50.0).contains(&value(&folder, 8.0)));
}

#[test]
fn a_project_keeps_its_own_pins_and_those_of_its_systems() {
    let member = with(fan(), "/Editor/Pins", json!([pin(json!({ "Heat": 0 }), "Fan", [-1.0, 1.0])]));
    let project = json!({ "ProjectVersion": 1, "Systems": ["a.json", "noise.json"], "Wires": [],
        "Editor": { "Pins": [pin(json!({ "Heat": 8 }), "Fan", [70.0, 90.0])] } });
    let folder = Folder::new().with("a.json", member.to_string()).with("noise.json", noise());
    let folder = folder.with("p.json", project.to_string()).with("t.csv", table("Fan"));
    for method in ["", " --particles 12 --iterations 10"] {
        assert_tuned_within_pins(&folder, &format!("data --system p.json --csv t.csv{method}"));
    }
}

#[test]
fn an_expected_winner_still_wins() {
    let mut system = fan();
    let rival = with(with(system["Outputs"][0].clone(), "/Name", "Rest"), "/Sets/1/Function/Value", 60);
    system["Outputs"].as_array_mut().unwrap().push(rival);
    system["Rules"].as_array_mut().unwrap().push("IF Heat IS High THEN Rest IS Full".into());
    system["Editor"] = json!({
        "Sets": [{ "Variable": "Rest", "Name": "Full", "Tuning": "Locked" }],
        "Decisions": [{ "Name": "Action", "Outputs": ["Fan", "Rest"] }],
        "Pins": [{ "Inputs": { "Heat": 8 }, "Expect": [], "Winners": { "Action": "Fan" } }],
    });
    let folder = Folder::new().with("a.json", system.to_string()).with("t.csv", table("Fan"));
    assert_tuned_within_pins(&folder, "data --system a.json --csv t.csv --move outputs");
}

#[test]
fn tuning_in_any_world_keeps_the_pins() {
    for (name, world, shares) in [
        ("plant/FuzzyPD", "plant --scenario pendulum --iterations 2", [0.6, 0.8]),
        ("turret/FireControl", "turret --set drones=20 --iterations 2 --runs 2", [0.1, 0.3]),
        ("swarm/Dweeb", "swarm --set dweebs=10 --set steps=300 --iterations 2 --runs 1", [0.1, 0.3]),
    ] {
        let system: Value = serde_json::from_str(&preset(name)).unwrap();
        let ends = |variable: &Value| ["Min", "Max"].map(|end| variable["Range"][end].as_f64().unwrap());
        let name_of = |variable: &Value| variable["Name"].as_str().unwrap().to_owned();
        let pins = shares.map(|share| {
            let inputs = system["Inputs"].as_array().unwrap();
            let values: Vec<f64> = inputs.iter().map(ends).map(|[min, max]| min + share * (max - min)).collect();
            let (output, result) = (&system["Outputs"][0], engine(&system).trace(&values).unwrap().outputs()[0]);
            let leeway = 0.02 * (ends(output)[1] - ends(output)[0]);
            let inputs = inputs.iter().map(name_of).zip(values).collect();
            pin(inputs, &name_of(output), [result - leeway, result + leeway])
        });
        let folder = Folder::new().with("a.json", with(system, "/Editor/Pins", json!(pins)).to_string());
        assert_tuned_within_pins(&folder, &format!("{world} --system a.json --particles 6"));
    }
}
