//! `eval` on one row.

use serde_json::json;

use super::{Folder, noise};
use crate::support::{assert_mentions, fan, with};

#[test]
fn prints_the_outputs() {
    Folder::new().run("eval fan.json heat=2.5").prints("Fan = 25\n");
}

#[test]
fn an_input_that_is_left_out_takes_its_default_with_a_warning() {
    let run = Folder::new().run("eval fan.json");
    assert_eq!((run.status, &*run.stdout), (0, "Fan = 10\n"));
    assert_eq!(run.stderr, "warning: Heat is not given, so its default of 1 is used\n");

    // The two files share Heat, and the third's input is fed.
    let warnings =
        &Folder::new().with("b.json", noise()).run("eval fan.json fan.json b.json --json").json()["warnings"];
    assert_eq!(warnings.as_array().unwrap().iter().filter(|each| each["code"] == "input-defaulted").count(), 1);
}

#[test]
fn the_first_of_equally_strong_sets_is_the_strongest() {
    let strongest = |heat| Folder::new().run(&format!("eval fan.json Heat={heat} --json")).json()["strongest"].take();
    assert_eq!([4, 5].map(strongest), [json!({ "Fan": "Off" }), json!({ "Fan": "Full" })]);
}

#[test]
fn a_warning_goes_to_stderr_and_is_no_failure() {
    let run = Folder::new().run("eval fan.json Heat=9");
    assert_eq!((run.status, &*run.stdout), (0, "Fan = 80\n"));
    assert_mentions(&run.stderr, &["warning", "Heat = 9", "8 is used"]);
}

#[test]
fn a_wrong_call_exits_with_2() {
    for (arguments, part) in [
        ("eval fan.json Haet=1", "did you mean \"Heat\""),
        ("eval fan.json Heat=nan", "not a finite number"),
        ("eval fan.json Heat=1 heat=2", "twice"),
        ("eval Heat=1", "system file"),
        ("eval fan.json --samples 1", "from 2 to"),
        ("eval fan.json --samples 50 --exact", "--exact"),
        ("eval fan.json --csv - --json", "--json"),
        ("eval fan.json --missing stop", "--csv"),
        ("eval fan.json --decimal comma", "--csv"),
        ("eval fan.json --activations", "--csv"),
        ("evla fan.json", "did you mean \"eval\""),
    ] {
        let run = Folder::new().run(arguments);
        run.fails(2, &[part]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_bad_file_exits_with_1_and_is_named() {
    let odd = with(fan(), "/Inputs/0/Range", 3).to_string();
    let folder = Folder::new().with("cut.json", "{\n  oops").with("odd.json", odd);
    for (file, cause) in [
        ("cut.json", "line 2, column 3: not valid JSON"),
        ("odd.json", "Inputs[0].Range: expected an object"),
        ("gone.json", "cannot be read: there is no such file"),
    ] {
        let run = folder.run(&format!("eval {file}"));
        run.fails(1, &[&format!("{file}: {cause}")]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_faulty_rule_gives_a_partial_result_and_exits_with_1() {
    let preset = with(fan(), "/Rules/0", format!("IF Heat IS Lwo{}THEN Fan IS Off", " ".repeat(5000)));
    let run = Folder::new().with("a.json", preset.to_string()).run("eval a.json");
    run.fails(1, &["a.json: rule 1", "^^^", "leaves out"]);
    assert_eq!(run.stdout, "Fan = 80\n");
    assert!(run.stderr.len() < 500, "{}", run.stderr);
}

#[test]
fn a_chain_feeds_outputs_to_later_inputs() {
    let folder = Folder::new().with("noise.json", noise());
    folder.run("eval fan.json noise.json Heat=0.5").prints("Fan = 5\nNoise = 50\n");
    folder.run("eval fan.json noise.json Fan=3").fails(2, &["earlier file"]);
}

#[test]
fn json_has_every_stage_and_the_warnings() {
    let run = Folder::new().run("eval fan.json Heat=2 --json");
    let memberships = json!({ "Heat.Low": 0.75, "Heat.High": 0.25 });
    let expected = json!({
        "outputs": { "Fan": 20.0 }, "memberships": memberships, "rules": [0.75, 0.25], "warnings": [],
        "activations": { "Fan.Off": 0.75, "Fan.Full": 0.25 }, "strongest": { "Fan": "Off" }
    });
    assert_eq!(run.json(), expected);

    let preset = with(with(fan(), "/Outputs/0/Fallback", "Undefined"), "/Rules", json!([]));
    let run = Folder::new().with("a.json", preset.to_string()).run("eval a.json Heat=-1 --json");
    let printed = run.json();
    assert_eq!((run.status, &printed["outputs"]), (0, &json!({ "Fan": null })));
    assert_eq!(printed["strongest"], json!({ "Fan": null }));
    assert_eq!([0, 1].map(|at| &printed["warnings"][at]["code"]), ["input-clamped", "no-rule-fired"]);
}

#[test]
fn explain_shows_degrees_and_strengths() {
    let run = Folder::new().run("eval fan.json Heat=2 --explain");
    assert_mentions(&run.stdout, &["Low   0.750", "2  0.250", "IF Heat IS High THEN", "Fan = 20  (weighted average)"]);
}

#[test]
fn samples_and_exact_override_the_file() {
    let preset = with(fan(), "/Settings/DefuzzificationMethod", "Centroid");
    let preset = with(preset, "/Outputs/0/Sets/1/Function", json!({ "Type": "Ramp", "Foot": 20, "Shoulder": 80 }));
    let folder = Folder::new().with("a.json", preset.to_string());
    folder.run("eval a.json Heat=8 --samples 3").prints("Fan = 70\n");
    folder.run("eval a.json Heat=8 --exact").prints("Fan = 60\n");
}
