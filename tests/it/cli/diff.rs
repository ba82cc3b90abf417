//! `fuzzyforge diff`.

use serde_json::{Value, json};

use super::sim::preset;
use super::{Folder, Run, noise};
use crate::support::{assert_mentions, assert_near, engine, fan, with};

fn diff(old: &Value, new: &Value) -> Value {
    let run = Folder::new()
        .with("old.json", old.to_string())
        .with("new.json", new.to_string())
        .run("diff old.json new.json --json");
    assert_eq!(run.status, 0, "{run:?}");
    run.json()
}

fn parsed(name: &str) -> Value {
    serde_json::from_str(&preset(name)).unwrap()
}

fn push(list: &mut Value, item: impl Into<Value>) {
    list.as_array_mut().unwrap().push(item.into());
}

#[test]
fn a_design_does_not_differ_from_itself_in_any_format() {
    let folder = Folder::new();
    folder.run("diff fan.json fan.json").prints("No changes\n");
    let found = diff(&parsed("arena/Soldier"), &parsed("arena/Soldier"));
    assert_eq!((&found["changes"], &found["outputs"]["Heal"]["largest"]), (&json!([]), &json!(0.0)));
    assert_eq!(found["decisions"]["Action"], json!({ "share": 0.0 }));
    folder.run("diff fan.json none.json").fails(1, &["none.json"]);
}

#[test]
fn each_edit_is_one_sentence() {
    let old = parsed("turret/FireControl");
    let renamed = |from: &str, to: &str| serde_json::from_str(&old.to_string().replace(from, to)).unwrap();
    let rules = |change: fn(&mut Vec<Value>)| {
        let mut new = old.clone();
        change(new["Rules"].as_array_mut().unwrap());
        new
    };
    let edited = |path: &str, value: Value| with(old.clone(), path, value);
    for (new, words) in [
        (
            edited("/Inputs/0/Sets/0/Function/RightFoot", json!(12)),
            "set AimError.Locked: right foot changed from 9 to 12",
        ),
        (edited("/Inputs/0/Range/Max", json!(90)), "input AimError: range max changed from 180 to 90"),
        (edited("/Settings/AndOperator", json!("Product")), "AND changed from Minimum to Product"),
        (edited("/Editor/Variables/0/Unit", json!("deg")), "input AimError: unit changed from \"°\" to deg"),
        (
            edited("/Inputs/1/Sets/0/Function", json!({ "Type": "Gaussian", "Center": 0, "Sigma": 0.3 })),
            "set ThreatPriority.Low: the shape changed from Ramp (0.7, 0.05) to Gaussian (0, 0.3)",
        ),
        (
            with(edited("/SchemaVersion", json!(102)), "/Inputs/2/Clamp", false),
            "input WeaponHeat: clamp changed from on to off",
        ),
        (renamed("WeaponHeat", "Heat"), "input WeaponHeat was renamed Heat"),
        (renamed("Marginal", "Near"), "set AimError.Marginal was renamed Near"),
        (
            rules(|rules| drop(rules.remove(1))),
            "old rule 2 was removed: IF ThreatPriority IS Low THEN FireAuthorization IS Inhibit",
        ),
        (rules(|rules| rules.swap(0, 1)), "the rules are in another order"),
        (
            rules(|rules| rules[2] = "IF WeaponHeat IS NOT Safe THEN FireAuthorization IS Inhibit".into()),
            "rule 3 changed from \"IF WeaponHeat IS Hot THEN FireAuthorization IS Inhibit\" to \"IF WeaponHeat IS NOT Safe \
             THEN FireAuthorization IS Inhibit\"",
        ),
    ] {
        assert_eq!(diff(&old, &new)["changes"], json!([words]));
    }
}

#[test]
fn a_requirement_that_an_edit_breaks_mends_or_loosens_is_named() {
    let old = parsed("turret/FireControl");
    let wider = with(old.clone(), "/Inputs/0/Sets/0/Function/RightFoot", 30);
    let said = |old: &Value, new: &Value, key: &str| {
        let [only] = &diff(old, new)[key].as_array().unwrap().clone()[..] else { panic!("expected one sentence") };
        only.as_str().unwrap().to_owned()
    };
    assert_mentions(
        &said(&old, &wider, "requirements"),
        &["requirement 1, ", "is now broken: FireAuthorization is 0.6"],
    );
    assert_mentions(&said(&wider, &old, "requirements"), &["was broken, and is now proved"]);
    let loosened = with(old.clone(), "/Editor/Requirements/0/Max", 0.9);
    assert_mentions(&said(&old, &loosened, "changes"), &["requirement 1 changed from", "at most 0.64", "at most 0.9"]);
}

#[test]
fn the_largest_change_is_what_the_two_engines_give() {
    let old = parsed("turret/FireControl");
    let new = with(old.clone(), "/Inputs/0/Sets/0/Function/RightFoot", 14);
    let change = &diff(&old, &new)["outputs"]["FireAuthorization"];
    let engines = [engine(&old), engine(&new)];
    let gap =
        |at: &[f64]| (engines[1].trace(at).unwrap().outputs()[0] - engines[0].trace(at).unwrap().outputs()[0]).abs();
    let at = Vec::from_iter(change["at"].as_object().unwrap().values().map(|value| value.as_f64().unwrap()));
    assert_eq!(change["largest"], gap(&at));
    let grid = (0..8000).map(|n| [f64::from(n % 20), f64::from(n / 20 % 20) / 19.0, f64::from(n / 400) / 19.0]);
    assert!(grid.map(|at| gap(&at)).fold(0.0, f64::max) <= gap(&at) + 2e-3);
}

#[test]
fn a_change_in_a_sliver_of_four_inputs_is_found_and_measured() {
    let mut old = with(fan(), "/Editor/Decisions", json!([{ "Name": "Action", "Outputs": ["Rest", "Fan"] }]));
    let rest = with(old["Outputs"][0].clone(), "/Name", "Rest");
    push(&mut old["Outputs"], with(rest, "/Sets/1/Function/Value", 10));
    let band = json!({ "Name": "Band", "Function": { "Type": "Rectangle", "Left": 5.12, "Right": 5.2 } });
    push(&mut old["Inputs"][0]["Sets"], band);
    for name in ["A", "B", "C"] {
        let input = with(old["Inputs"][0].clone(), "/Name", name);
        push(&mut old["Inputs"], input);
    }
    let mut new = with(
        with(old, "/SchemaVersion", 102),
        "/Rules",
        json!(["IF Heat IS ANY Low THEN Fan IS Off AND Rest IS Full"]),
    );
    let old = new.clone();
    push(&mut new["Rules"], "IF Heat IS Band AND A IS Band AND B IS Band AND C IS Band THEN Fan IS Full");
    let found = diff(&old, &new);
    assert_eq!(
        (&found["outputs"]["Fan"]["largest"], &found["outputs"]["Rest"]["largest"]),
        (&json!(40.0), &json!(0.0))
    );
    let decision = &found["decisions"]["Action"];
    assert_near(decision["share"].as_f64().unwrap(), 1e-8, 1e-10);
    assert_eq!((&decision["old"], &decision["new"]), (&json!("Rest"), &json!("Fan")));
}

#[test]
fn the_share_with_another_winner_is_that_of_an_even_sample() {
    let old = parsed("arena/Soldier");
    let new = with(old.clone(), "/Inputs/0/Sets/0/Function/Foot", 90);
    let engines = [engine(&old), engine(&new)];
    let winner = |engine: &fuzzyforge::Engine, at: &[f64]| {
        let (mut outputs, mut scratch) = (vec![0.0; engine.output_names().len()], engine.scratch());
        engine.evaluate(at, &mut outputs, &mut scratch).unwrap();
        engine.winner(0, &outputs, &scratch).map(|winner| winner.output)
    };
    let ranges = Vec::from_iter(crate::support::load(&old).inputs.iter().map(|input| input.axis()));
    let system = crate::support::load(&old);
    let points = fuzzyforge::internal::analysis::spread(&ranges).take(20_000).map(|at| system.nearest_point(&at));
    let share = points.filter(|at| winner(&engines[0], at) != winner(&engines[1], at)).count() as f64 / 20_000.0;
    assert!(share > 0.02);
    assert_near(diff(&old, &new)["decisions"]["Action"]["share"].as_f64().unwrap(), share, 0.005);
}

#[test]
fn a_new_margin_is_not_said_to_change_no_winner() {
    let old = parsed("arena/Soldier");
    let said = |new: &Value| {
        let folder = Folder::new().with("old.json", old.to_string()).with("new.json", new.to_string());
        folder.run("diff old.json new.json").stdout.contains("can change later winners")
    };
    let mut new = old.clone();
    new["Editor"]["Decisions"][0]["Margin"] = 0.4.into();
    assert!(said(&new) && !said(&old));
}

#[test]
fn inputs_are_matched_by_name_and_one_may_be_new() {
    let mut new = fan();
    new["Inputs"].as_array_mut().unwrap().insert(0, with(fan()["Inputs"][0].clone(), "/Name", "Damp"));
    assert_eq!(diff(&fan(), &new)["outputs"]["Fan"]["largest"], 0.0);
    push(&mut new["Rules"], "IF Damp IS High THEN Fan IS Full");
    let found = diff(&fan(), &new);
    assert_eq!(found["changes"], json!(["input Damp was added", "rule 3 was added: IF Damp IS High THEN Fan IS Full"]));
    assert_eq!(
        found["outputs"]["Fan"],
        json!({ "largest": 40.0, "at": { "Damp": 8.0, "Heat": 0.0 }, "old": 0.0, "new": 40.0 })
    );
}

#[test]
fn a_project_shows_what_a_change_in_one_system_does_to_the_next() {
    let project = json!({ "Systems": ["fan.json", "noise.json"] }).to_string();
    let old = Folder::new().with("noise.json", noise()).with("p.json", &project);
    let quieter = with(fan(), "/Outputs/0/Sets/1/Function/Value", 40).to_string();
    let new = Folder::new().with("fan.json", quieter).with("noise.json", noise()).with("p.json", &project);
    let run = Run::of(new.command("diff").arg(old.path("p.json")).arg("p.json"));
    let lines = [
        "system fan: set Fan.Full: value changed from 80 to 40",
        "Noise changes by up to 40.00, from 80.00 to 40.00, at Heat = 0.8",
    ];
    assert_mentions(&run.stdout, &lines);
}

#[cfg(unix)]
#[test]
fn it_takes_what_git_difftool_passes() {
    let folder = Folder::new()
        .with("noise.json", noise())
        .with("p.json", json!({ "Systems": ["fan.json", "noise.json"] }).to_string());
    assert_mentions(&folder.run("diff /dev/null fan.json").stdout, &["input Heat was added", "rule 2 was added"]);
    let copy = Folder::new().with("p.json", json!({ "Systems": ["noise.json"] }).to_string());
    let run = Run::of(folder.command("diff").arg(copy.path("p.json")).arg("p.json").env("BASE", "p.json"));
    assert_mentions(&run.stdout, &["system fan was added", "the wire from fan.Fan to noise.Fan was added"]);
}

#[test]
fn a_renamed_decision_and_an_input_with_a_new_name_and_range_are_what_they_were() {
    let old = with(parsed("arena/Soldier"), "/Editor/Requirements", json!([{ "Decision": "Action", "Never": "Heal" }]));
    let new = old.to_string().replace("\"Action\"", "\"Move\"").replace("Health", "Life");
    let changes = diff(&old, &with(serde_json::from_str(&new).unwrap(), "/Inputs/0/Range/Max", 120))["changes"].clone();
    let expected = [
        "input Health was renamed Life",
        "decision Action was renamed Move",
        "input Life: range max changed from 100 to 120",
    ];
    assert_eq!(changes, json!(expected));
}

#[test]
fn a_projects_difference_names_the_broken_requirements_of_its_systems() {
    let system =
        with(fan(), "/Editor/Requirements", json!([{ "Where": { "Heat": { "Max": 2 } }, "Output": "Fan", "Max": 30 }]));
    let project = json!({ "ProjectVersion": 1, "Systems": ["Fan.json"] }).to_string();
    let mut folder = Folder::new();
    for (name, system) in [("new", with(system.clone(), "/Outputs/0/Sets/0/Function/Value", 40)), ("old", system)] {
        std::fs::create_dir(folder.path(name)).unwrap();
        folder =
            folder.with(&format!("{name}/Fan.json"), system.to_string()).with(&format!("{name}/Room.json"), &project);
    }
    let run = folder.run("diff old/Room.json new/Room.json");
    assert_mentions(&run.stdout, &["equirement 1 of Fan", "is now broken: Fan is 50"]);
}
