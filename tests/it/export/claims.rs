//! What an export's report claims is what the written file does.

use std::fs;

use serde_json::{Value, json};

use super::{Exported, FOREIGN, UNREAL, attempt, concluding, extended};
use crate::cli::Folder;
use crate::support::{assert_mentions, fan, with};
use crate::type_2::unsure_fan;

/// Two rules that are equally strong at the middle of the range, on triangles that peak at 5 and 20.
pub fn tied(method: &str) -> Value {
    let triangle = |left, peak, right| json!({ "Type": "Triangle", "Left": left, "Peak": peak, "Right": right });
    let preset = with(fan(), "/Outputs/0/Range/Max", 25);
    let preset = with(preset, "/Outputs/0/Sets/0/Function", triangle(0, 5, 11));
    let preset = with(preset, "/Outputs/0/Sets/1/Function", triangle(15, 20, 25));
    let preset = with(preset, "/Inputs/0/Sets/0/Function", json!({ "Type": "Ramp", "Foot": 8, "Shoulder": 4 }));
    let preset = with(preset, "/Inputs/0/Sets/1/Function", json!({ "Type": "Ramp", "Foot": 0, "Shoulder": 4 }));
    with(preset, "/Settings/DefuzzificationMethod", method)
}

#[test]
fn a_faulty_part_refuses_every_export() {
    let crossed = json!({ "Type": "Triangle", "Left": 9, "Peak": 2, "Right": 5 });
    let unused = json!({ "Name": "Spare", "Function": crossed });
    let sets = [fan()["Inputs"][0]["Sets"].as_array().unwrap().clone(), vec![unused]].concat();
    let faults = [
        (with(fan(), "/Rules/0", "IF Heat IS Lwo THEN Fan IS Off"), "rule 1"),
        (with(fan(), "/Rules/1", "IF Heat High THEN Fan IS Full"), "rule 2"),
        (concluding(crossed), "Fan.Full"),
        (with(fan(), "/Inputs/0/Sets", sets), "Heat.Spare"),
    ];
    for (preset, place) in faults {
        for target in FOREIGN.into_iter().chain([UNREAL, "out.h"]) {
            let (folder, run) = attempt(&preset, target);
            run.fails(1, &[place, "was not written"]);
            assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "{target}");
        }
    }
}

#[test]
fn a_faulty_member_refuses_its_project() {
    let faulty = with(fan(), "/Rules/0", "IF Heat IS Lwo THEN Fan IS Off");
    let project = json!({ "Systems": ["fan.json", "faulty.json"] });
    let folder = Folder::new().with("faulty.json", faulty.to_string()).with("both.json", project.to_string());
    for target in ["out.fcl", UNREAL] {
        folder.run(&format!("convert both.json {target}")).fails(1, &["Lwo", "was not written"]);
    }
}

#[test]
fn float_changes_a_weighted_type_2_system_by_rounding_alone() {
    let change = Exported::new(&unsure_fan(), "out.h --float").reported("Fan", false);
    assert!(change > 0.0 && change < 1e-4, "{change}");
}

#[test]
fn a_fis_says_that_it_has_no_nie_tan_reduction() {
    let preset = with(with(unsure_fan(), "/SchemaVersion", 104), "/Settings/TypeReduction", "NieTan");
    let exported = super::reads_back_as_reported(&crate::generated::trial(preset), "out.fis");
    assert_mentions(&exported.report, &["Nie-Tan becomes Karnik-Mendel", "Fan changes by up to"]);
}

#[test]
fn a_table_says_that_it_changes_winners() {
    let output = |name| with(fan()["Outputs"][0].clone(), "/Name", name);
    let rules = ["IF Heat IS High THEN Flee IS Full", "IF Heat IS High THEN Stay IS Off"];
    let preset = with(extended(&rules), "/Outputs", ["Stay", "Flee"].map(output).as_slice());
    let preset = with(preset, "/Editor", json!({ "Decisions": [{ "Name": "Action", "Outputs": ["Stay", "Flee"] }] }));
    assert_mentions(&Exported::new(&preset, "out.h --table 9").report, &["Action has another winner"]);
    assert_eq!(Exported::new(&preset, "out.h").report, "out.h: Results are unchanged.\n");
}

#[test]
fn jfuzzylogic_breaks_a_tie_by_rounding() {
    let exported = Exported::new(&tied("LargestOfMaxima"), "out.fcl");
    assert_mentions(&exported.report, &["jFuzzyLogic compares maxima exactly", "gives 5 for our 20 at Heat = 4"]);
    assert_eq!(exported.reported("Fan", false), 15.0);
    assert!(Exported::new(&tied("MeanOfMaxima"), "out.fcl").reported("Fan", false) >= 7.5);
    assert!(Exported::new(&tied("Centroid"), "out.fcl").reported("Fan", false) < 0.1);
}

#[test]
fn jfuzzylogic_gives_its_default_for_singletons_under_a_centroid() {
    let preset = with(fan(), "/Settings/DefuzzificationMethod", "Centroid");
    let exported = Exported::new(&with(preset, "/Outputs/0/Range/Max", 1000), "out.fcl");
    assert_mentions(&exported.report, &["set Fan.Off", "triangle of no width", "default"]);
    // The default is the middle of the range, and ours is 0 where only the first rule fires.
    assert_eq!(exported.reported("Fan", false), 500.0);
}

#[test]
fn what_was_not_measured_is_not_called_unchanged() {
    let preset = with(with(tied("Bisector"), "/SchemaVersion", 102), "/Settings/Sampling", "Midpoints");
    let report = Exported::new(&preset, "out.fll").report;
    assert!(report.contains("not measured") && !report.contains("unchanged"), "{report}");
}

#[test]
fn a_project_in_fcl_is_measured_from_its_inputs_to_its_outputs() {
    // A shift in the fan's result is ten times as large in the noise that it feeds.
    let centroid = with(with(tied("Centroid"), "/Settings/SampleCount", 11), "/Outputs/0/Range/Max", 30);
    let mut noise: Value = serde_json::from_str(&crate::cli::noise()).unwrap();
    for end in ["Range/Max", "Sets/0/Function/Foot", "Sets/1/Function/Shoulder"] {
        noise = with(noise, &format!("/Inputs/0/{end}"), 40);
    }
    let folder = Folder::new().with("first.json", centroid.to_string());
    let folder = folder.with(
        "noise.json",
        with(with(noise, "/Outputs/0/Range/Max", 400), "/Outputs/0/Sets/1/Function/Value", 400).to_string(),
    );
    let folder = folder.with("both.json", json!({ "Systems": ["first.json", "noise.json"] }).to_string());
    let report = folder.run("convert both.json out.fcl").stderr;
    let exported = Exported { folder, file: "out.fcl".into(), report };
    let [fan, noise] = ["Fan", "Noise"].map(|output| exported.reported(output, false));
    assert!(fan > 0.01 && (noise / fan - 10.0).abs() < 0.5, "{}", exported.report);
}

#[test]
fn unreal_is_told_of_an_output_that_no_rule_concludes() {
    let outputs = ["Fan", "Vent"].map(|name| with(fan()["Outputs"][0].clone(), "/Name", name));
    let report = Exported::new(&with(fan(), "/Outputs", outputs.as_slice()), UNREAL).report;
    assert_mentions(&report, &["warning: in.json: output Vent: no rule concludes", "not yet Unreal-compatible"]);
}

#[test]
fn unreal_is_told_where_its_samples_miss_a_set() {
    let preset =
        with(with(fan(), "/Settings/DefuzzificationMethod", "Centroid"), "/Outputs/0/Sets/0/Function/Value", 1);
    let exported = Exported::new(&preset, UNREAL);
    assert_mentions(
        &exported.report,
        &["set Fan.Off", "the plugin may differ", "in the plugin, Fan changes by up to 7"],
    );
    assert_eq!(serde_json::from_str::<Value>(&exported.text()).unwrap()["SchemaVersion"], 2);
    assert!(Exported::new(&preset, "out.fis").reported("Fan", false) > 30.0);
}
