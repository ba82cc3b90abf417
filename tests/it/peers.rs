//! The `fuzzylite` program loads our exports and gives our numbers, within what was reported.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::cli::Run;
use crate::export::{
    Exported, FOREIGN, awkward_names, concluding, distance, evaluate, extended, range, rows_in_range, tied,
};
use crate::generated::trial;
use crate::support::{engine, fan, in_repository, with};

fn fuzzylite(exported: &Exported, rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let line = |row: &Vec<f64>| row.iter().map(|x| format!("{x} ")).collect::<String>() + "\n";
    fs::write(exported.folder.path("rows.fld"), rows.iter().map(line).collect::<String>()).unwrap();
    let arguments = format!("-i {} -of fld -d rows.fld -decimals 12 -dheader false -dinputs false", exported.file);
    let run = Run::of(Command::new("fuzzylite").args(arguments.split(' ')).current_dir(exported.folder.path("")));
    // It complains on stdout, and goes on.
    let number = |word: &str| word.parse().unwrap_or_else(|_| panic!("{run:?} from {}", exported.text()));
    let results: Vec<Vec<f64>> = run.stdout.lines().map(|line| line.split_whitespace().map(number).collect()).collect();
    assert_eq!(results.len(), rows.len(), "{run:?}");
    results
}

fn agrees(preset: &Value, targets: &[&str]) {
    let (ours, rows) = (engine(preset), rows_in_range(&trial(preset.clone())));
    for target in targets {
        let exported = Exported::new(preset, target);
        for (row, theirs) in rows.iter().zip(fuzzylite(&exported, &rows)) {
            for (index, (a, b)) in evaluate(&ours, row).into_iter().zip(theirs).enumerate() {
                let output = &preset["Outputs"][index];
                let ([min, max], name) = (range(output), output["Name"].as_str().unwrap());
                let allowed = exported.reported(name, true) + 1e-6 * (max - min);
                assert!(
                    distance(a, b) <= allowed,
                    "{name}: {a}, {b} at {row:?}\n{}{}",
                    exported.report,
                    exported.text()
                );
            }
        }
    }
}

#[test]
#[ignore = "needs fuzzylite, which .ci/peers installs"]
fn turret_presets() {
    for name in ["RadarAssessment", "TrackingControl", "FireControl"] {
        let bytes = fs::read(in_repository(&format!("presets/turret/{name}.json"))).unwrap();
        agrees(&serde_json::from_slice(&bytes).unwrap(), &FOREIGN[..3]);
    }
}

#[test]
#[ignore = "needs fuzzylite, which .ci/peers installs"]
fn names_formulas_hedges_and_chains() {
    agrees(&awkward_names(), &FOREIGN[..3]);
    let formula = "-Heat ^ 2 - (1 - -pi) / (2 * (Heat + 1)) + 1e-7 * max(-Heat, -3) + log(Heat + 1) % 0.7";
    let rules = extended(&[
        "IF Heat IS NOT VERY Low AND (Heat IS ANY Low OR Heat IS SELDOM High) THEN Fan IS Full WITH 0.5",
        "IF NOT (Heat IS High AND Heat IS Low) THEN VERY (Fan IS Off) AND Fan IS Full",
        "IF Heat IS Low AND Fan IS Full THEN Fan IS Off",
    ]);
    let step = json!({ "Type": "StepDown", "Edge": 3.1, "Height": 0.5 });
    let ramp = concluding(json!({ "Type": "Ramp", "Foot": 10, "Shoulder": 70 }));
    for preset in [
        concluding(json!({ "Type": "Formula", "Expression": formula })),
        with(rules, "/Settings/Aggregation", "Sum"),
        with(ramp.clone(), "/Inputs/0/Sets/0/Function", step),
    ] {
        agrees(&preset, &[FOREIGN[0], FOREIGN[2]]);
    }
    agrees(&with(ramp, "/Settings/DefuzzificationMethod", "Tsukamoto"), &FOREIGN[..1]);
}

#[test]
#[ignore = "needs fuzzylite, which .ci/peers installs"]
fn activation_methods() {
    // The weights keep strengths from tying, and from lying on a threshold.
    let rules = extended(&[
        "IF Heat IS Low THEN Fan IS Off WITH 0.93",
        "IF Heat IS High THEN Fan IS Full WITH 0.71",
        "IF Heat IS Low AND Heat IS High THEN Fan IS Full WITH 0.37",
    ]);
    for method in ["Highest", "Lowest", "First", "Last", "Threshold", "Proportional"] {
        let activation = json!({ "Method": method, "Count": 2, "Comparison": "Above", "Threshold": 0.123 });
        let preset = with(with(rules.clone(), "/SchemaVersion", 103), "/Settings/Activation", activation);
        agrees(&with(preset, "/Settings/DefuzzificationMethod", "WeightedSum"), &FOREIGN[..1]);
    }
}

#[test]
#[ignore = "needs fuzzylite, which .ci/peers installs"]
fn tied_maxima_and_bisectors() {
    for method in ["MeanOfMaxima", "SmallestOfMaxima", "LargestOfMaxima", "Bisector"] {
        // With the fan's own inputs, the two sets tie as plateaus at half their height.
        agrees(&with(tied(method), "/Inputs", fan()["Inputs"].clone()), &FOREIGN[..3]);
        agrees(&tied(method), &FOREIGN[..3]);
    }
}

#[test]
#[ignore = "needs fuzzylite, which .ci/peers installs"]
fn rules_too_weak_to_fire_there() {
    let far = json!({ "Type": "Gaussian", "Center": 8, "Sigma": 1 });
    let preset = with(extended(&["IF Heat IS High THEN Fan IS Full"]), "/Inputs/0/Sets/1/Function", far);
    agrees(&preset, &[FOREIGN[0], FOREIGN[2]]);
}
