//! `check`.

use serde_json::{Value, json};

use super::sim::preset;
use super::{Folder, Run};
use crate::support::{assert_mentions, fan, in_repository, with};

#[test]
fn the_samples_have_no_errors_or_unknown_keys() {
    for version in [2, 102] {
        let path = in_repository(&format!("tests/samples/preset-{version}.json"));
        let run = Run::of(Folder::new().command("check").arg(path));
        assert_eq!(run.status, 0, "{run:?}");
        assert!(!run.stdout.contains("not known"), "{run:?}");
    }
}

#[test]
fn a_misspelt_key_is_an_error_that_suggests_the_key() {
    let text = fan().to_string().replace("AndOperator", "AndOperater");
    let run = Folder::new().with("a.json", text).run("check a.json");
    assert_eq!(run.status, 1);
    assert_mentions(
        &run.stdout,
        &["error: a.json: \"AndOperater\" in Settings", "\"AndOperator\"", "a.json: 1 error,"],
    );
}

#[test]
fn every_file_is_checked_and_any_error_exits_with_1() {
    let preset = with(fan(), "/Rules/1", "IF Heat IS Hihg THEN Fan IS Full");
    let run = Folder::new().with("a.json", preset.to_string()).run("check gone.json a.json --json");
    assert_eq!((run.status, &*run.stderr), (1, ""));
    let found = &run.json()["diagnostics"];
    assert_eq!([&found[0]["code"], &found[0]["file"]], ["unreadable", "gone.json"]);
    let rule = ["severity", "code", "file", "rule", "span"].map(|key| &found[1][key]);
    assert_eq!(json!(rule), json!(["error", "unknown-set", "a.json", 2, [11, 15]]));
}

#[test]
fn the_radar_without_its_last_rule_has_a_gap_that_the_fix_closes() {
    let mut radar: Value = serde_json::from_str(&preset("turret/RadarAssessment")).unwrap();
    radar["Rules"].as_array_mut().unwrap().pop();
    let folder = Folder::new().with("a.json", radar.to_string());
    let run = folder.run("check a.json --json");
    let gap = &run.json()["diagnostics"][0];
    assert_eq!((run.status, &gap["code"], &gap["severity"]), (0, &json!("gap"), &json!("warning")));
    assert_mentions(gap["message"].as_str().unwrap(), &["TargetDistance is 1600 to 1900", "ClosingRate is up to 250"]);
    let at = format!("TargetDistance={} ClosingRate={}", gap["at"]["TargetDistance"], gap["at"]["ClosingRate"]);
    assert_eq!(folder.run(&format!("eval a.json {at} --json")).json()["warnings"][0]["code"], "no-rule-fired");

    let (_, rule) = gap["mends"][0].as_str().unwrap().split_once(": ").unwrap();
    radar["Rules"].as_array_mut().unwrap().push(rule.into());
    assert_mentions(&folder.with("a.json", radar.to_string()).run("check a.json").stdout, &["0 errors, 0 warnings"]);
}

#[test]
fn stock_tracking_has_notes_on_its_redundant_rule_and_unused_sets() {
    let run = Folder::new().with("a.json", preset("turret/TrackingControl")).run("check a.json");
    let notes = ["rule 4: it is redundant: rule 3", "TargetDistance.Near: no rule", "TargetDistance.Medium: no rule"];
    assert_mentions(&run.stdout, &notes);
    assert_mentions(&run.stdout, &["0 errors, 0 warnings, 4 notes"]);
}

#[test]
fn a_broken_pin_exits_with_1() {
    let check = |heat: f64| {
        let pins = json!([{ "Inputs": { "Heat": heat }, "Expect": [{ "Output": "Fan", "Min": 15, "Max": 25 }] }]);
        Folder::new().with("a.json", with(fan(), "/Editor/Pins", pins).to_string()).run("check a.json --json")
    };
    assert_eq!(check(2.0).status, 0);
    let broken = check(3.0);
    let found = &broken.json()["diagnostics"][0];
    assert_eq!((broken.status, &found["code"], &found["pin"]), (1, &json!("pin-broken"), &json!(1)));
    assert_mentions(found["message"].as_str().unwrap(), &["Fan is 30", "15 to 25", "Heat = 3"]);
}

#[test]
fn a_large_full_grid_is_searched_to_the_end_and_one_hole_in_it_found() {
    let set = |i: i32| json!({ "Name": format!("s{i}"), "Function": { "Type": "Triangle", "Left": i - 1, "Peak": i, "Right": i + 1 } });
    let input =
        |name| json!({ "Name": name, "Range": { "Min": 0, "Max": 99 }, "Sets": (0..100).map(set).collect::<Value>() });
    let rules = (0..10_000)
        .filter(|&i| i != 4217)
        .map(|i| format!("IF a IS s{} AND b IS s{} THEN Fan IS Off", i / 100, i % 100));
    let grid = with(with(fan(), "/Inputs", json!([input("a"), input("b")])), "/Rules", rules.collect::<Value>());
    let run = Folder::new().with("a.json", grid.to_string()).run("check a.json");
    assert_mentions(
        &run.stdout,
        &["where a is 42 and b is 17", "IF a IS s42 AND b IS s17 THEN Fan IS Off", "0 errors, 1 warning,"],
    );
}

#[test]
fn a_scenario_is_checked_with_its_systems_and_by_running_it() {
    let plant = std::fs::read_to_string(crate::support::in_repository("tests/samples/scenario-3.json")).unwrap();
    let law = crate::support::fan().to_string().replace("Heat", "Y").replace("Fan", "U");
    let with_law = plant.replace("\"Systems\": []", "\"Systems\": [\"law.json\"]");
    let folder = Folder::new().with("law.json", law).with("turret.json", r#"{ "World": "turret" }"#);
    let folder = folder.with("alone.json", &plant).with("sound.json", &with_law);
    let run = folder.run("check sound.json alone.json turret.json");
    assert_eq!(run.status, 0, "{run:?}");
    crate::support::assert_mentions(
        &run.stdout,
        &["law.json: 0 errors", "sound.json: 0 errors", "turret.json: 0 errors"],
    );

    for (sound, faulty, cause) in
        [("law.json", "gone.json", "gone.json"), ("R - Y", "R - Z", "Z"), ("Step", "Stpe", "Stpe")]
    {
        std::fs::write(folder.path("faulty.json"), with_law.replace(sound, faulty)).unwrap();
        let run = folder.run("check faulty.json");
        assert!(run.status == 1 && run.stdout.contains(cause), "{run:?}");
    }
}

#[test]
fn a_blended_exception_is_printed_with_the_rule_that_would_mend_it() {
    let rules = serde_json::json!([
        "IF Service IS Fair THEN Tip IS Usual",
        "IF Food IS Tasty AND Service IS Fair THEN Tip IS Large"
    ]);
    let tipper = std::fs::read(crate::support::in_repository("presets/starters/Tipper.json")).unwrap();
    let preset = with(serde_json::from_slice(&tipper).unwrap(), "/Rules", rules);
    let run = Folder::new().with("a.json", preset.to_string()).run("check a.json");
    assert_mentions(&run.stdout, &["Narrow rule 1: IF Service IS Fair AND Food IS NOT Tasty THEN Tip IS Usual"]);
}
