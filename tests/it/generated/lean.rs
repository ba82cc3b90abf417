//! Generated code is short enough to review, and an edit shows in it as a few lines.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::trial;
use crate::cli::Folder;
use crate::generated_programs::agree;
use crate::support::{in_repository, with};

const EXTENSIONS: [&str; 7] = ["h", "rs", "cs", "gd", "py", "js", "st"];

/// Sixteen rules, four inputs, and four outputs that are centroids.
fn raider() -> Value {
    serde_json::from_slice(&std::fs::read(in_repository("tests/samples/raider.json")).unwrap()).unwrap()
}

fn code(preset: &Value, extension: &str) -> String {
    let folder = Folder::new().with("raider.json", preset.to_string());
    let run = folder.run(&format!("convert raider.json raider.{extension}"));
    assert!(run.status == 0 && run.stderr.contains("Results are unchanged"), "{run:?}");
    folder.read(&format!("raider.{extension}"))
}

/// How many lines of `after` are not in `before`, with the checksum among them.
fn new_lines(before: &str, after: &str) -> usize {
    let known: BTreeSet<&str> = before.lines().collect();
    after.lines().filter(|line| !known.contains(line)).count()
}

#[test]
fn sixteen_rules_take_under_20_kb_in_each_language() {
    for extension in EXTENSIONS {
        let size = code(&raider(), extension).len();
        assert!(size < 20_000, "{extension} takes {size} bytes");
    }
    agree(&[trial(raider())]);
}

#[test]
fn a_change_of_one_number_alters_a_few_lines() {
    let curved = with(raider(), "/Outputs/3/Sets/1/Function", json!({ "Type": "Gaussian", "Center": 3.5, "Sigma": 1 }));
    let bisected = with(with(raider(), "/SchemaVersion", 102), "/Settings/DefuzzificationMethod", "Bisector");
    let edits = [
        (raider(), "/Inputs/0/Sets/1/Function/Peak", 62.5),
        (raider(), "/Outputs/3/Sets/1/Function/Peak", 3.8),
        (raider(), "/Outputs/3/Sets/0/Function/Right", 4.4),
        (curved, "/Outputs/3/Sets/1/Function/Sigma", 1.1),
        (bisected, "/Outputs/3/Sets/1/Function/Peak", 3.8),
    ];
    for (preset, place, number) in edits {
        assert!(
            code(&with(preset.clone(), place, number), "cs").contains(&format!(" {number}")),
            "{place} is not shown"
        );
        for extension in ["gd", "h"] {
            let count = new_lines(&code(&preset, extension), &code(&with(preset.clone(), place, number), extension));
            assert!((2..=6).contains(&count), "{place} alters {count} lines of {extension}");
        }
    }
}

#[test]
fn closed_sums_hold_for_every_straight_shape() {
    let shapes = [
        json!({ "Type": "Rectangle", "Left": 2.1, "Right": 4.2 }),
        json!({ "Type": "Ramp", "Foot": -400, "Shoulder": 900 }),
        json!({ "Type": "Triangle", "Left": 1.41, "Peak": 3.52, "Right": 9, "Inverted": true, "Height": 0.3 }),
        json!({ "Type": "Trapezoid", "LeftFoot": 2.1, "LeftShoulder": 2.11, "RightShoulder": 3, "RightFoot": 5.6 }),
        json!({ "Type": "Points", "Points": [[1, 0.2], [2, 0.9], [3, 1], [3, 0.1], [6, 0.6]] }),
        json!({ "Type": "Constant", "Level": 1e-9 }),
    ];
    let ways = [("Maximum", "Ends"), ("Maximum", "Midpoints"), ("Sum", "Ends")];
    let presets = shapes.iter().flat_map(|shape| {
        let preset = with(with(raider(), "/SchemaVersion", 102), "/Outputs/3/Sets/1/Function", shape.clone());
        ways.map(|(aggregation, grid)| {
            with(with(preset.clone(), "/Settings/Aggregation", aggregation), "/Settings/Sampling", grid)
        })
    });
    let presets: Vec<Value> = presets.collect();
    for preset in &presets {
        assert!(!code(preset, "py").contains("_sample("), "{preset} visits its samples");
    }
    agree(&Vec::from_iter(presets.into_iter().map(trial)));
}
