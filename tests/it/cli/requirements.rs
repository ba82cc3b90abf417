//! Requirements in `check` and in reports.

use serde_json::{Value, json};

use super::sim::preset;
use super::{Folder, Run, noise};
use crate::support::{assert_mentions, assert_near, engine, fan, load, saved, with};

fn check(system: Value, requirements: Value) -> Run {
    Folder::new()
        .with("a.json", with(system, "/Editor/Requirements", requirements).to_string())
        .run("check a.json --json")
}

fn verdicts(run: &Run) -> Vec<String> {
    run.json()["requirements"].as_array().unwrap().iter().map(|it| it["verdict"].as_str().unwrap().to_owned()).collect()
}

fn point(at: &Value) -> Vec<f64> {
    at.as_object().unwrap().values().map(|value| value.as_f64().unwrap()).collect()
}

fn fire_control() -> Value {
    serde_json::from_str(&preset("turret/FireControl")).unwrap()
}

/// The fan with a second output, `Rest`, which is 80 less `Fan`. They tie at a `Heat` of 4.
fn rivals() -> Value {
    let mut system = with(fan(), "/Editor/Decisions", json!([{ "Name": "Action", "Outputs": ["Fan", "Rest"] }]));
    let rival = with(system["Outputs"][0].clone(), "/Name", "Rest");
    system["Outputs"].as_array_mut().unwrap().push(rival);
    let rules = ["IF Heat IS Low THEN Fan IS Off AND Rest IS Full", "IF Heat IS High THEN Fan IS Full AND Rest IS Off"];
    with(system, "/Rules", json!(rules))
}

#[test]
fn the_turret_never_fires_at_nine_degrees_and_does_at_seven() {
    let run = Folder::new().with("a.json", preset("turret/FireControl")).run("check a.json");
    assert_eq!((run.status, run.stdout.matches("proved: a.json: requirement").count()), (0, 3), "{run:?}");
    assert_mentions(&run.stdout, &["requirement 1: Where AimError is at least 9°, FireAuthorization is at most 0.64"]);

    let off_target = json!({ "Where": { "AimError": { "Min": 7 } }, "Output": "FireAuthorization", "Max": 0.64 });
    let run = check(fire_control(), json!([off_target, { "Output": "FireAuthorization", "Max": 0.88 }]));
    assert_eq!((run.status, verdicts(&run)), (1, vec!["broken".to_owned(), "proved".into()]));
    let at = point(&run.json()["requirements"][0]["at"]);
    assert_near(engine(&fire_control()).trace(&at).unwrap().outputs()[0], 0.662, 1e-3);
    let error = &run.json()["diagnostics"][0];
    assert_eq!((&error["code"], &error["requirement"]), (&json!("requirement-broken"), &json!(1)));
    assert_mentions(
        error["message"].as_str().unwrap(),
        &["FireAuthorization is 0.662 at AimError = 7°", "; see rule 4"],
    );
}

#[test]
fn a_breach_in_a_sliver_is_found() {
    let mut system = with(fan(), "/Rules/1", "IF Heat IS High THEN Fan IS Off");
    let needle = json!({ "Name": "Needle", "Function": { "Type": "Triangle", "Left": 3.3, "Peak": 3.3000001, "Right": 3.3000002 } });
    system["Inputs"][0]["Sets"].as_array_mut().unwrap().push(needle);
    system["Rules"].as_array_mut().unwrap().push("IF Heat IS Needle THEN Fan IS Full".into());
    let run = check(
        system,
        json!([{ "Output": "Fan", "Max": 39 }, { "Output": "Fan", "Max": 41 }, { "Output": "Fan", "Rises": "Heat" }]),
    );
    assert_eq!(verdicts(&run), ["broken", "proved", "broken"]);
}

#[test]
fn a_fallback_counts_and_an_undefined_result_breaks_a_bound() {
    let gapped = with(with(fan(), "/Rules", json!(["IF Heat IS Low THEN Fan IS Off"])), "/SchemaVersion", 102);
    let requirements =
        json!([{ "Output": "Fan", "Max": 10 }, { "Where": { "Heat": { "Max": 7.9 } }, "Output": "Fan", "Max": 10 }]);
    let run = check(gapped.clone(), requirements.clone());
    assert_eq!(verdicts(&run), ["broken", "proved"]);
    assert_mentions(&run.stdout, &["Fan is 40.00 at Heat = 8, where no rule fires"]);
    let run = check(with(gapped.clone(), "/Outputs/0/Fallback", "Undefined"), requirements.clone());
    assert_mentions(&run.stdout, &["Fan is undefined at Heat = 8"]);

    let holding = with(with(gapped, "/Outputs/0/Fallback", 0), "/Outputs/0/HoldLastValue", true);
    let run = check(holding, requirements);
    assert_eq!((run.status, verdicts(&run)), (0, vec!["undecided".to_owned(), "proved".into()]));
    assert_mentions(&run.stdout, &["requirement-undecided", "Fan keeps its last value where no rule fires"]);
}

#[test]
fn the_first_contender_wins_a_tie_and_a_veto_overrules_it() {
    let claim = |heat: Value, key: &str, contender: &str| json!({ "Where": { "Heat": heat }, "Decision": "Action", key: contender });
    let requirements = json!([
        claim(json!({ "Min": 4 }), "Always", "Fan"),
        claim(json!({ "Max": 4 }), "Never", "Fan"),
        claim(json!({ "Max": 3.99 }), "Always", "Rest"),
        claim(json!(6), "Never", "Rest"),
    ]);
    let run = check(rivals(), requirements.clone());
    assert_eq!(verdicts(&run), ["proved", "broken", "proved", "proved"]);
    assert_near(point(&run.json()["requirements"][1]["at"])[0], 4.0, 1e-9);
    let vetoed = with(rivals(), "/Editor/Decisions/0/Vetoes", json!({ "Fan": "Heat IS High" }));
    // A hair below 4 the scores still count as tied, and the veto does not yet apply.
    let run = check(vetoed, requirements);
    assert_eq!(verdicts(&run), ["broken", "broken", "proved", "broken"]);
    assert!((3.999_999..4.0).contains(&point(&run.json()["requirements"][1]["at"])[0]), "{run:?}");
}

#[test]
fn a_proof_about_a_decision_with_memory_says_what_it_leaves_out() {
    let requirement = json!([{ "Where": { "Heat": { "Min": 5 } }, "Decision": "Action", "Never": "Rest" }]);
    let run = check(with(rivals(), "/Editor/Decisions/0/Margin", 30), requirement);
    assert_eq!(verdicts(&run), ["proved"]);
    assert_mentions(&run.stdout, &["only from a fresh state"]);
}

#[test]
fn a_trend_is_proved_with_no_slack_or_broken_between_two_points() {
    let trend = |key: &str, slack: f64| json!({ "Output": "Fan", key: "Heat", "Slack": slack });
    let run = check(fan(), json!([trend("Rises", 0.0), trend("Falls", 79.0), trend("Falls", 80.5)]));
    assert_eq!(verdicts(&run), ["proved", "broken", "proved"]);
    let broken = &run.json()["requirements"][1];
    assert_eq!((point(&broken["at"]), point(&broken["against"])), (vec![0.0], vec![8.0]));
}

#[test]
fn a_project_is_proved_through_its_wires_and_its_systems_on_their_own() {
    let member = with(fan(), "/Editor/Requirements", json!([{ "Output": "Fan", "Min": 1 }]));
    let requirements = json!([
        { "Where": { "Heat": { "Max": 0.5 } }, "Output": "Noise", "Max": 50.5 },
        { "Where": { "Heat": { "Max": 0.5 } }, "Output": "Noise", "Max": 49.5 },
        { "Output": "Noise", "Rises": "Heat" },
    ]);
    let project = json!({ "Systems": ["a.json", "noise.json"], "Editor": { "Requirements": requirements } });
    let folder = Folder::new()
        .with("a.json", member.to_string())
        .with("noise.json", noise())
        .with("p.json", project.to_string());
    let run = folder.run("check p.json --json");
    assert_eq!(verdicts(&run), ["broken", "proved", "broken", "proved"]);
    assert_mentions(run.json()["requirements"][2]["reason"].as_str().unwrap(), &["Noise is 50.00 at Heat = 0.5"]);

    folder.run("report p.json p.md --full");
    let rows =
        [r"In a alone\: Fan is at least 1 | Broken\: Fan is 0.00 at Heat", "Noise never falls as Heat rises | Proved"];
    assert_mentions(&folder.read("p.md"), &rows);
}

#[test]
fn a_requirement_that_cannot_mean_what_it_says_is_an_error_and_is_saved_as_it_was() {
    for (requirement, words) in [
        (json!({ "Output": "Fan", "Min": 0, "Mx": 1 }), "did you mean \"Max\"?"),
        (json!({ "When": { "Heat": 1 }, "Output": "Fan", "Max": 90 }), "When: this key is not known"),
        (json!({ "Output": "Fan" }), "a requirement makes one claim"),
        (json!({ "Output": "Fan", "Rises": "Heat", "Falls": "Heat" }), "give each a requirement of its own"),
        (json!({ "Output": "Fun", "Max": 90 }), "there is no output \"Fun\""),
        (json!({ "Output": "Fan", "Min": 9, "Max": 1 }), "swap them"),
        (
            json!({ "Where": { "Heat": { "Min": 9 } }, "Output": "Fan", "Max": -1 }),
            "no value of Heat is at least 9; its range is 0 to 8",
        ),
        (json!({ "Where": { "Heat": "High" }, "Output": "Fan", "Max": 90 }), "Heat cannot be \"High\""),
        (json!({ "Decision": "Action", "Never": "Fan" }), "there is no decision"),
        (json!("The fan must be quiet"), "expected an object"),
    ] {
        let run = check(fan(), json!([requirement]));
        assert_eq!((run.status, &run.json()["diagnostics"][0]["code"]), (1, &json!("bad-requirement")), "{run:?}");
        assert_eq!(verdicts(&run), ["undecided"]);
        assert_mentions(run.json()["diagnostics"][0]["message"].as_str().unwrap(), &[words]);
        let system = load(&with(fan(), "/Editor/Requirements", json!([requirement])));
        assert_eq!(saved(&system)["Editor"]["Requirements"], json!([requirement]));
    }
}

#[test]
fn nothing_is_proved_of_a_system_with_an_error() {
    let run =
        check(with(fan(), "/Rules/1", "IF Heat IS Hihg THEN Fan IS Full"), json!([{ "Output": "Fan", "Max": 50 }]));
    assert_eq!(verdicts(&run), ["undecided"]);
}

#[test]
fn the_sample_has_every_kind_of_requirement_and_is_saved_as_it_was() {
    let text = include_str!("../../samples/preset-102-requirements.json");
    let run = Folder::new().with("a.json", text).run("check a.json --json");
    assert_eq!((run.status, verdicts(&run)), (0, vec!["proved".to_owned(); 6]), "{run:?}");
    assert_eq!(fuzzyforge::System::from_bytes(text.as_bytes()).unwrap().to_json(), text);
}

#[test]
fn a_proof_does_not_seem_to_reach_past_the_range_of_an_input_that_is_not_clamped() {
    let loose = with(with(fan(), "/SchemaVersion", 102), "/Inputs/0/Clamp", false);
    let run = check(loose, json!([{ "Where": { "Heat": { "Min": 6 } }, "Output": "Fan", "Min": 59 }]));
    assert_mentions(&run.stdout, &["Where Heat is from 6 to 8, Fan is", "nothing of values past the range of Heat"]);
}

#[test]
fn a_reach_that_leaves_out_a_fallback_says_so() {
    let run = check(with(fan(), "/Rules", json!(["IF Heat IS Low THEN Fan IS Off"])), json!([]));
    assert_mentions(&run.stdout, &["it reaches only 0.00, in a range of 0 to 80 (proved where a rule fires;"]);
}

#[test]
fn requirements_outside_the_editor_object_are_an_error() {
    let requirements = json!([{ "Output": "Fan", "Max": 1 }]);
    let project = json!({ "Systems": ["fan.json"], "Requirements": requirements });
    let folder = Folder::new()
        .with("a.json", with(fan(), "/Requirements", requirements).to_string())
        .with("p.json", project.to_string());
    for run in ["check a.json", "check p.json"].map(|call| folder.run(call)) {
        assert!(run.status == 1 && run.stdout.contains("would be ignored") && run.stdout.contains("Editor"), "{run:?}");
    }
}

#[test]
fn a_veto_is_named_as_the_cause_and_no_rule_is_blamed_for_it() {
    let system = with(rivals(), "/Editor/Decisions/0/Vetoes", json!({ "Fan": "Heat IS High" }));
    let hot = json!({ "Heat": { "Min": 6 } });
    let claims = json!([{ "Where": hot, "Decision": "Action", "Always": "Fan" }, { "Where": hot, "Decision": "Action", "Never": "Rest" }]);
    let found = check(system, claims).json();
    let [always, never] = [0, 1].map(|index| found["requirements"][index]["reason"].as_str().unwrap());
    assert!(always.ends_with("where Fan is vetoed (Heat is High)"), "{always}");
    assert_mentions(never, &["Rest wins at", "where Fan is vetoed"]);
}

#[test]
fn a_list_of_values_leaves_out_those_between_them() {
    let value = |(at, name): (i32, &str)| json!({ "Name": name, "Function": { "Type": "Triangle", "Left": at - 1, "Peak": at, "Right": at + 1 } });
    let values = Vec::from_iter((0..).zip(["Low", "High", "Idle", "Lost"]).map(value));
    let mut system = with(with(fan(), "/Inputs/0/Sets", values), "/Inputs/0/Range/Max", 3);
    system["Rules"][0] = "IF Heat IS NOT High THEN Fan IS Off".into();
    let system = with(system, "/Editor/Variables", json!([{ "Name": "Heat", "Kind": "Category" }]));
    let [apart, together, unknown, none] =
        [json!(["Lost", "Low"]), json!(["Low", "High", "Lost"]), json!(["Low", "Hot"]), json!([])]
            .map(|names| json!({ "Where": { "Heat": names }, "Output": "Fan", "Max": 1 }));
    let trend = json!({ "Where": { "Heat": ["Low", "Idle"] }, "Output": "Fan", "Rises": "Heat" });
    let run = check(system, json!([apart, together, unknown, none, trend]));
    assert_eq!(verdicts(&run), ["proved", "broken", "undecided", "undecided", "proved"], "{run:?}");
    assert_mentions(&run.stdout, &["Where Heat is Lost or Low,", "Hot", "none of the values of Heat"]);
}
