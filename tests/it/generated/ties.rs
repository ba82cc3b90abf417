//! Scores that only rounding parts are a tie, however their decision is run.

use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::generated_programs::{agree, build_c, program};
use crate::support::{engine, fan, with};

/// Two actions that conclude the same symmetric set with other strengths, and so both score the middle of the range.
fn twins(min: f64, max: f64) -> Value {
    let triangle = json!({ "Type": "Triangle", "Left": min, "Peak": (min + max) / 2.0, "Right": max });
    let sets = json!([{ "Name": "Medium", "Function": triangle }]);
    let action = |name: &str| json!({ "Name": name, "Range": { "Min": min, "Max": max }, "Sets": sets });
    json!({
        "Inputs": fan()["Inputs"], "Outputs": [action("Wait"), action("Walk")],
        "Rules": ["IF Heat IS Low THEN Wait IS Medium", "IF Heat IS High THEN Walk IS Medium"],
        "Editor": { "Decisions": [{ "Name": "Action", "Outputs": ["Wait", "Walk"] }] }
    })
}

const RANGES: [(f64, f64); 3] = [(0.0, 1.0), (-1.0, 1.0), (30.0, 700.0)];

fn heats() -> impl Iterator<Item = f64> {
    (1..80).map(|tenths| f64::from(tenths) / 10.0)
}

#[test]
fn the_first_action_wins_whichever_way_the_last_digit_falls() {
    for (min, max) in RANGES {
        let engine = engine(&twins(min, max));
        let (mut outputs, mut scratch, mut is_second_ever_higher) = ([0.0; 2], engine.scratch(), false);
        for heat in heats() {
            engine.evaluate(&[heat], &mut outputs, &mut scratch).unwrap();
            is_second_ever_higher |= outputs[1] > outputs[0];
            let winner = engine.winner(0, &outputs, &scratch).unwrap();
            assert_eq!((winner.label, winner.margin), ("Wait", 0.0), "{outputs:?}");
        }
        assert!(is_second_ever_higher, "rounding never favours the second from {min} to {max}");
    }
}

#[test]
fn tiny_scores_and_those_in_a_vast_range_are_told_apart() {
    for (low, high) in [(1e-40, 1e-30), (0.5, 0.500_000_001)] {
        let mut preset = with(twins(-1e30, 1e30), "/Settings/DefuzzificationMethod", "WeightedAverage");
        for (at, value) in [low, high].into_iter().enumerate() {
            let singleton = json!({ "Type": "Singleton", "Value": value, "Tolerance": 0 });
            preset["Outputs"][at]["Sets"][0]["Function"] = singleton;
        }
        let folder = Folder::new().with("a.json", preset.to_string());
        assert_eq!(folder.run("eval a.json Heat=3 --json").json()["decisions"]["Action"], "Walk");
    }
}

#[test]
fn generated_code_has_the_same_ties() {
    // `Walk` wins alone at a heat of 8, and then stays as the last winner.
    let rows: Vec<Vec<f64>> = heats().chain([8.0]).chain(heats()).map(|heat| vec![heat]).collect();
    agree(&RANGES.map(|(min, max)| (twins(min, max), rows.clone())));
}

#[test]
fn single_precision_has_the_same_ties() {
    let main = r#"#include <stdio.h>
        #include "brain.h"
        int main(void) {
            int walks = 0;
            for (int tenths = 1; tenths <= 80; tenths++) {
                float heat = (float)tenths / 10, scores[2];
                int winners[1];
                brain_decide(&heat, scores, winners);
                walks += winners[0] == BRAIN_OUT_WALK;
            }
            printf("%d", walks);
            return 0;
        }"#;
    for (min, max) in RANGES {
        let folder = Folder::new().with("a.json", twins(min, max).to_string()).with("main.c", main);
        let report = folder.run("convert a.json brain.h --float").stderr;
        assert!(!report.contains("another winner"), "{report}");
        build_c(&folder, "");
        Run::of(&mut program(&folder)).prints("1");
    }
}
