//! Generated C gives the engine's results in a program that is compiled with fast maths, as Unreal's are.

use fuzzyforge::Chain;
use serde_json::{Value, json};

use super::claims::tied;
use super::{concluding, extended};
use crate::cli::{Folder, Run, noise};
use crate::generated::{random_designs, trial};
use crate::generated_programs::{Script, build, c_agrees, convert_file, program};
use crate::support::{fan, with};

/// A system in which no rule fires while `Heat` is 0.
fn with_gap() -> Value {
    extended(&["IF Heat IS High THEN Fan IS Full"])
}

fn agrees_under(compiler: &str) {
    let undefined = with(with_gap(), "/Outputs/0/Fallback", "Undefined");
    let outputs = ["Fan", "Vent"].map(|name| with(undefined["Outputs"][0].clone(), "/Name", name));
    let rules = ["IF Heat IS High THEN Fan IS Full", "IF Heat IS Low THEN Vent IS Full"];
    let deciding = with(extended(&rules), "/Outputs", outputs.as_slice());
    let sigmoid = concluding(json!({ "Type": "Sigmoid", "Center": 30, "Slope": 0.2 }));
    let systems = [
        with(with_gap(), "/Outputs/0/HoldLastValue", true),
        with(undefined.clone(), "/Outputs/0/Clamp", true),
        with(deciding, "/Editor", json!({ "Decisions": [{ "Name": "Action", "Outputs": ["Fan", "Vent"] }] })),
        with(sigmoid, "/Settings/DefuzzificationMethod", "Tsukamoto"),
        concluding(json!({ "Type": "Formula", "Expression": "max(sqrt(Heat - 4), 1) + 1 / (Heat - 2)" })),
        tied("LargestOfMaxima"),
        tied("Bisector"),
    ];
    let folder = Folder::new().with("gap.json", undefined.to_string()).with("noise.json", noise());
    let projects = [json!({ "Systems": ["gap.json", "noise.json"] })];
    let trials = systems.iter().chain(&projects).enumerate().map(|(at, preset)| {
        let file = format!("s{at}.json");
        std::fs::write(folder.path(&file), preset.to_string()).unwrap();
        convert_file(&folder, &file, &format!("s{at}"));
        Script::steady(&Chain::load(folder.path(&file)).unwrap(), trial(fan()).1)
    });
    let mut trials: Vec<_> = trials.collect();
    for design in random_designs::controllers(6).iter().chain(&random_designs::decisions(3)) {
        trials.push(design.convert(&folder, trials.len()));
    }
    c_agrees(&folder, &trials, &format!("{compiler} -O2 -ffast-math"));

    // The compiler can see that nothing is held at first.
    let main = r#"#include <stdio.h>
        #include "s0.h"
        int main(void) {
            double in[1], out[1];
            s0_state state;
            s0_reset(&state);
            in[0] = 0; s0_eval(in, out); printf("%g ", out[0]);
            in[0] = 1; s0_update(&state, 1, in, out); printf("%g ", out[0]);
            in[0] = 0; s0_update(&state, 1, in, out); printf("%g", out[0]);
            return 0;
        }
    "#;
    let folder = folder.with("held.c", main.trim().to_owned() + "\n");
    build(&folder, &format!("{compiler} -O2 -ffast-math held.c -lm -o program"));
    Run::of(&mut program(&folder)).prints("40 80 80");
}

#[test]
fn in_c() {
    agrees_under("cc -std=c99");
}

#[test]
fn in_cpp() {
    agrees_under("c++ -std=c++11 -x c++");
}

#[test]
#[ignore = "needs clang, which .ci/languages installs"]
fn in_clang() {
    agrees_under("clang -std=c99");
    agrees_under("clang -std=c++17 -x c++");
}
