//! An action for which no rule fires cannot win, however its decision is run.

use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::generated_programs::{agree, build_c, program};
use crate::support::{engine, with};

/// A guard whose `Rest` scores 0.2 below a `Danger` of 8. `Flee` scores 0.9 from 4 to 6, and falls back to 0.5.
fn guard() -> Value {
    let between = |name: &str, left: f64, right: f64| json!({ "Name": name, "Function": { "Type": "Rectangle", "Left": left, "Right": right } });
    let action = |name: &str, score: f64| json!({ "Name": name, "Range": { "Min": 0, "Max": 1 }, "Sets": [between("Score", score, score)] });
    json!({
        "SchemaVersion": 102, "Settings": { "DefuzzificationMethod": "WeightedAverage" },
        "Inputs": [{ "Name": "Danger", "Range": { "Min": 0, "Max": 10 },
            "Sets": [between("Bearable", 0.0, 8.0), between("Near", 4.0, 6.0)] }],
        "Outputs": [action("Flee", 0.9), action("Rest", 0.2)],
        "Rules": ["IF Danger IS Bearable THEN Rest IS Score", "IF Danger IS Near THEN Flee IS Score"],
        "Editor": { "Decisions": [{ "Name": "Action", "Outputs": ["Flee", "Rest"] }] }
    })
}

#[test]
fn neither_a_fallback_nor_a_held_value_wins() {
    let engine = engine(&with(guard(), "/Outputs/0/HoldLastValue", true));
    let (mut outputs, mut scratch) = ([f64::NAN; 2], engine.scratch());
    let winners = [1.0, 5.0, 7.0, 9.0].map(|danger| {
        engine.step(&[danger], &mut outputs, &mut scratch).unwrap();
        engine.winner(0, &outputs, &scratch).map(|winner| (winner.label, winner.margin.is_finite()))
    });
    assert_eq!(winners, [Some(("Rest", false)), Some(("Flee", true)), Some(("Rest", false)), None]);
}

#[test]
fn the_command_line_and_generated_code_agree() {
    let folder = Folder::new().with("a.json", guard().to_string()).with("p.json", r#"{ "Systems": ["a.json"] }"#);
    for file in ["a.json", "p.json"] {
        assert_eq!(folder.run(&format!("eval {file} Danger=1 --json")).json()["decisions"]["Action"], "Rest");
    }
    agree(&[(guard(), [1.0, 5.0, 7.0, 9.0].map(|danger| vec![danger]).into())]);
}

#[test]
fn a_look_up_table_knows_where_rules_fire() {
    let main = r#"#include <stdio.h>
        #include "guard.h"
        int main(void) {
            const double dangers[] = {1.0, 3.7, 5.0, 7.0, 9.5};
            for (int i = 0; i < 5; i++) {
                double scores[2];
                int winners[1];
                guard_decide(&dangers[i], scores, winners);
                printf("%d ", winners[0]);
            }
            return 0;
        }"#;
    let folder = Folder::new().with("a.json", guard().to_string()).with("main.c", main);
    assert_eq!(folder.run("convert a.json guard.h --table 11").status, 0);
    build_c(&folder, "");
    Run::of(&mut program(&folder)).prints("1 1 0 1 -1 ");
}
