//! Generated code compiles without a warning and gives the engine's numbers.

pub mod large;
mod lean;
pub mod memory;
mod named;
mod narrow_sets;
mod python_tables;
pub mod random_designs;
mod reductions;
mod test_rows;
mod ties;
mod unfired_actions;

use std::cell::RefCell;
use std::fs;

use proptest::strategy::Strategy;
use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::fast_paths::far_tail;
use crate::generate::{Case, for_all, schema_2, schema_102, schema_103};
use crate::generated_programs::{Trial, agree, build_c, build_rust, convert, program};
use crate::naive::Method;
use crate::support::{assert_mentions, fan, in_repository, with};
use crate::type_2::{bands, unsure_fan};

/// Rows that wander over the inputs' ranges and beyond, often right on a vertex, then some that
/// are not finite.
pub fn trial(preset: Value) -> Trial {
    let inputs = preset["Inputs"].as_array().unwrap();
    let row = |row: usize| -> Vec<f64> {
        let value = |(at, input): (usize, &Value)| {
            let [min, max] = ["Min", "Max"].map(|end| input["Range"][end].as_f64().unwrap());
            let fraction = (row as f64 * (at as f64 * 3.0 + 2.0).sqrt()).fract() * 1.25 - 0.125;
            min + (max - min) * if row.is_multiple_of(2) { (fraction * 8.0).round() / 8.0 } else { fraction }
        };
        inputs.iter().enumerate().map(value).collect()
    };
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(|odd| {
        let mut row = row(1);
        row.iter_mut().rev().take(1).for_each(|last| *last = odd);
        row
    });
    let rows = (0..60).map(row).chain(odd).collect();
    (preset, rows)
}

pub fn random(count: u32, strategy: impl Strategy<Value = Case>, version: u32) -> Vec<Trial> {
    let trials = RefCell::new(Vec::new());
    for_all(count, strategy, |Case { system, rows }| {
        let (preset, more) = trial(system.to_json(version));
        trials.borrow_mut().push((preset, [rows, more].concat()));
        Ok(())
    });
    trials.into_inner()
}

fn extended() -> Value {
    with(fan(), "/SchemaVersion", 102)
}

pub fn presets() -> Vec<Trial> {
    let folders = fs::read_dir(in_repository("presets")).unwrap().filter_map(|it| fs::read_dir(it.ok()?.path()).ok());
    let files = folders.flatten().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let trials: Vec<_> = files.map(|path| trial(serde_json::from_slice(&fs::read(path).unwrap()).unwrap())).collect();
    assert!(trials.len() >= 9);
    trials
}

#[test]
fn every_preset() {
    agree(&presets());
}

#[test]
fn schema_2_systems() {
    agree(&random(100, schema_2(), 2));
}

#[test]
fn schema_102_systems() {
    agree(&random(250, schema_102(), 102));
}

#[test]
fn schema_103_systems() {
    agree(&random(150, schema_103(), 103));
}

#[test]
fn type_2_systems() {
    let trials = RefCell::new(Vec::new());
    for_all(40, bands(), |(Case { system, .. }, lower)| {
        trials.borrow_mut().push(trial(crate::type_2::preset(&system, &lower)));
        Ok(())
    });
    let by_method =
        ["WeightedSum", "SetAverage"].map(|method| with(unsure_fan(), "/Settings/DefuzzificationMethod", method));
    let line = json!({ "Type": "Linear", "Coefficients": { "Heat": -20 }, "Constant": 90 });
    let sample: Value = serde_json::from_slice(&fs::read(in_repository("tests/samples/type-2.json")).unwrap()).unwrap();
    let others = [
        with(unsure_fan(), "/Outputs/0/Sets/1/LowerFunction", line),
        with(sample.clone(), "/Settings/SampleCount", 3001),
        sample,
    ];
    agree(&[trials.into_inner(), by_method.into_iter().chain(others).map(trial).collect()].concat());
}

#[test]
fn subnormal_strengths() {
    let method = |defuzzifier| Method {
        implication: "Clip",
        aggregation: "Maximum",
        defuzzifier,
        sampling: "Ends",
        samples: 11,
    };
    agree(&["WeightedAverage", "Centroid"].map(|name| (far_tail(method(name)), vec![vec![38.55], vec![3.0]])));
}

#[test]
fn capitals_stay_together() {
    let preset = fan().to_string().replace("Low", "NB").replace("Heat", "PID").replace("Fan", "AB");
    let mut preset: Value = serde_json::from_str(&preset).unwrap();
    let other = with(preset["Outputs"][0].clone(), "/Name", "A_b_");
    preset["Outputs"].as_array_mut().unwrap().push(other);
    let folder = Folder::new();
    convert(&folder, &preset, "brain");
    let header = folder.read("brain.h");
    let constants: Vec<&str> = header.lines().filter_map(|line| line.strip_prefix("#define BRAIN_")).collect();
    assert_eq!(constants[..5], ["INPUTS 1", "IN_PID 0", "OUTPUTS 2", "OUT_AB 0", "OUT_A_B 1"]);
    assert_mentions(&folder.read("brain.rs"), &["let pid_is_nb =", "pub const IN_PID: usize = 0;"]);
    agree(&[trial(preset)]);
}

#[test]
fn formulas_and_inverses() {
    let unary =
        "abs sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh floor ceil round log1p asinh acosh atanh"
            .split(' ');
    let others = [
        "min(Heat, 3) + max(sqrt(Heat - 4), 1) + atan2(Heat, -2)",
        "(Heat - 5) % 3 - -Heat ^ 2 - (1 - (2 - Heat)) / (2 * (Heat + 1)) * -(-e)",
        "1 / (Heat - 4) + 1e-320 + 7 / 2",
        "1 / 0",
        "gt(Heat, 4) + 2 * ge(Heat, 4) + 4 * lt(Heat, 2) + 8 * le(Heat, 2) + 16 * eq(Heat, 1) + 32 * neq(Heat, 3)",
    ];
    let formulas = unary.map(|function| format!("{function}(Heat / 2 - 1.5)")).chain(others.map(String::from));
    let mut presets: Vec<_> = formulas
        .map(|text| with(extended(), "/Outputs/0/Sets/1/Function", json!({ "Type": "Formula", "Expression": text })))
        .collect();
    for function in [
        json!({ "Type": "Ramp", "Foot": 70, "Shoulder": 10 }),
        json!({ "Type": "Sigmoid", "Center": 30, "Slope": -0.2 }),
        json!({ "Type": "JShape", "Threshold": 10, "Steepness": 0.01 }),
        json!({ "Type": "SShape", "Foot": 10, "Shoulder": 70 }),
        json!({ "Type": "ZShape", "Shoulder": 10, "Foot": 70 }),
        json!({ "Type": "Concave", "Inflection": 50, "End": 70 }),
        json!({ "Type": "Arc", "Foot": 70, "Shoulder": 10 }),
    ] {
        let tsukamoto = with(extended(), "/Settings/DefuzzificationMethod", "Tsukamoto");
        for function in [function.clone(), with(with(function, "/Inverted", true), "/Height", 0.75)] {
            presets.push(with(tsukamoto.clone(), "/Outputs/0/Sets/1/Function", function));
        }
    }
    agree(&presets.into_iter().map(trial).collect::<Vec<_>>());
}

#[test]
fn degenerate_and_unusual_systems() {
    let ruled = |rules: &[&str]| with(extended(), "/Rules", rules);
    let spare = with(fan()["Inputs"][0].clone(), "/Name", "Spare");
    let never = json!({ "Type": "Constant", "Level": 0 });
    let cliffs =
        json!({ "Type": "Points", "Points": [[1, 0.5], [1, 1], [1, 0.25], [4, 0.75], [4, 0], [7, 1], [7, 0]] });
    let long = format!("IF {} THEN Fan IS Full", ["Heat IS High"; 2000].join(" AND "));
    let strength_hedges =
        ["IF Heat IS Low THEN NOT (Fan IS Off) AND VERY (Fan IS Full)", "IF Fan IS Off THEN Fan IS Full"];
    let by_rule = with(ruled(&strength_hedges), "/Settings/DefuzzificationMethod", "Centroid");
    let presets = [
        ruled(&[]),
        with(ruled(&[]), "/Inputs", json!([])),
        with(ruled(&[]), "/Outputs", json!([])),
        with(with(ruled(&[]), "/Inputs", json!([])), "/Outputs", json!([])),
        with(ruled(&["IF Fan IS NOT Off THEN Fan IS Full"]), "/Inputs", json!([])),
        with(ruled(&["IF Heat IS Low THEN Fan IS Off"]), "/Inputs", json!([spare, fan()["Inputs"][0]])),
        with(extended(), "/Outputs/0/Sets/0/Function", never),
        with(extended(), "/Inputs/0/Sets/0/Function", cliffs),
        with(extended(), "/Inputs/0/Sets/0/Function", json!({ "Type": "Points", "Points": [[2, 0.5]] })),
        with(extended(), "/Inputs/0/Clamp", false),
        with(extended(), "/Outputs/0/HoldLastValue", true),
        with(ruled(&["IF Heat IS High OR Heat IS High THEN Fan IS Full"]), "/Settings/OrOperator", "Sum"),
        ruled(&[&long, "IF Heat IS ANY Low THEN Fan IS Off"]),
        ruled(&strength_hedges),
        with(by_rule, "/Settings/Aggregation", "Sum"),
    ];
    agree(&presets.map(trial));
}

/// Texts that would stop the compiler if they got out of a comment.
pub const HOSTILE: [&str; 10] = [
    "coding: rot13 \"\"\" broken",
    "type: broken",
    "*) broken (* { </summary>",
    "*/ broken /* broken",
    "ends in a backslash \\ ",
    "trigraph ??/",
    "one\nbroken\rbroken\u{2028}broken\u{85}broken\0",
    "\u{202e}reversed\u{2066}",
    "/ ! @minimum( {0} \"",
    "```\n#error broken\n```",
];

#[test]
fn names_and_notes_stay_in_their_places() {
    let names = "int fn Self NAN def class var END_IF Outputs Equals Math heat1 heat_1 a_b a__b aB Größe 温度 clamp INPUTS eval x in rule_1".split(' ');
    let names: Vec<_> = names.map(String::from).chain([1, 2].map(|n| format!("{}{n}", "long".repeat(30)))).collect();
    let trials = HOSTILE.map(|note| {
        let inputs = names.iter().map(|name| with(fan()["Inputs"][0].clone(), "/Name", name.as_str()));
        let rules = names.iter().map(|name| format!("IF {name} IS Low\nTHEN Fan IS Off"));
        let rules: Vec<_> = rules.chain(["IF int IS High THEN Fan IS Full".into()]).collect();
        let editor = json!({
            "Label": note, "Note": note,
            "Variables": [{ "Name": "int", "Unit": note, "Label": note, "Note": note }, { "Name": "Fan", "Unit": note }],
            "Sets": [{ "Variable": "int", "Name": "Low", "Note": note }, { "Variable": "Fan", "Name": "Off", "Note": note }],
            "Rules": [{ "Text": "IF int IS High THEN Fan IS Full", "Note": note }]
        });
        trial(with(with(with(fan(), "/Inputs", inputs.collect::<Value>()), "/Rules", rules), "/Editor", editor))
    });
    agree(&trials);
}

#[test]
fn any_stem_gives_a_header_that_can_be_included_with_others_and_twice() {
    let stems =
        [("3d brain-v1.2", "fuzzy_3d_brain_v1_2"), ("é", "u00e9"), ("è", "u00e8"), ("in", "in"), ("int", "int")];
    // Under the stem `in`, this input and a helper want the same name.
    let preset = serde_json::from_str(&fan().to_string().replace("Heat", "Clamp")).unwrap();
    let folder = Folder::new();
    stems.iter().for_each(|(stem, _)| convert(&folder, &preset, stem));
    let includes = stems.map(|(stem, _)| format!("#include \"{stem}.h\"\n")).concat().repeat(2);
    let calls = stems.map(|(_, prefix)| format!("{prefix}_eval(&x, &y); sum += y;\n")).concat();
    let total = |name| format!("double {name}(double x) {{ double y, sum = 0;\n{calls}return sum; }}\n");
    let main = "#include <stdio.h>\ndouble other(double);\nint main(void) { printf(\"%g %g\", own(1), other(2)); }\n";
    let folder =
        folder.with("main.c", includes.clone() + &total("own") + main).with("other.c", includes + &total("other"));
    build_c(&folder, "other.c");
    Run::of(&mut program(&folder)).prints("50 100");
}

#[test]
fn update_holds_the_last_value_and_eval_falls_back() {
    let preset = with(
        with(extended(), "/Outputs/0/HoldLastValue", true),
        "/Rules",
        ["IF Heat IS High THEN Fan IS Full"].as_slice(),
    );
    let c = r#"
        #include <stdio.h>
        #include "brain.h"
        int main(void) {
            double in[BRAIN_INPUTS] = {0}, out[BRAIN_OUTPUTS];
            brain_state state;
            brain_reset(&state);
            for (int i = 0; i < 3; i++) {
                in[BRAIN_IN_HEAT] = i % 2;
                brain_update(&state, 1, in, out);
                printf("%g ", out[BRAIN_OUT_FAN]);
            }
            brain_eval(in, out);
            printf("%g", out[BRAIN_OUT_FAN]);
        }
    "#;
    let rust = r#"
        include!("brain.rs");
        fn clamp() -> State { State::new() } // A helper has this name too.
        fn main() {
            let mut state = clamp();
            for heat in [0.0, 1.0, 0.0] {
                print!("{} ", update(&mut state, 1.0, &[heat]).unwrap()[OUT_FAN]);
            }
            print!("{}", eval(&[0.0])[OUT_FAN]);
        }
    "#;
    let folder = Folder::new().with("main.c", c.trim()).with("main.rs", rust);
    convert(&folder, &preset, "brain");
    build_c(&folder, "");
    Run::of(&mut program(&folder)).prints("40 80 80 40");
    build_rust(&folder);
    Run::of(&mut program(&folder)).prints("40 80 80 40");
    assert_mentions(&folder.run("convert system.json brain.h").stderr, &["call update"]);
}

#[test]
fn the_code_reads_like_the_system() {
    let folder = Folder::new();
    convert(&folder, &fan(), "brain");
    let header = folder.read("brain.h");
    let rule = "    // 2. IF Heat IS High THEN Fan IS Full\n    fan_is_full += heat_is_high;\n";
    assert_mentions(&header, &["void brain_eval(const double *in, double *out)", rule]);
    assert!(!header.contains("triangle"), "{header}");
}

#[test]
fn what_cannot_be_generated_is_refused_by_name() {
    let exact = with(extended(), "/Settings/Sampling", "Exact");
    let folder = Folder::new()
        .with("exact.json", with(exact.clone(), "/Settings/DefuzzificationMethod", "Centroid").to_string())
        .with("faulty.json", with(fan(), "/Rules/0", "IF Heat IS Lwo THEN Fan IS Off").to_string());
    folder.run("convert exact.json brain.h").fails(1, &["Fan", "exact sampling", "Even samples"]);
    folder.run("convert faulty.json brain.rs").fails(1, &["rule 1", "Lwo"]);
    assert!(!folder.path("brain.h").exists() && !folder.path("brain.rs").exists());
    // A weighted average takes no samples, so the setting is no obstacle.
    convert(&folder, &exact, "brain");
}

#[test]
fn decisions_have_the_engines_winners() {
    let output = |name| with(fan()["Outputs"][0].clone(), "/Name", name);
    let rules =
        ["IF Heat IS High THEN Flee IS Full AND Tied IS Full", "IF Heat IS Low AND Heat IS High THEN Stay IS Full"];
    let mut preset =
        with(with(extended(), "/Outputs", ["Stay", "Flee", "Tied"].map(output).as_slice()), "/Rules", rules.as_slice());
    preset["Editor"] = json!({ "Decisions": [
        { "Name": "Action", "Outputs": ["Stay", "Tied", "Flee"] },
        { "Name": "class", "Outputs": ["Flee", "Stay"] }
    ] });
    let undefined = with(preset.clone(), "/Outputs/0/Fallback", "Undefined");
    let centroid = with(preset.clone(), "/Settings/DefuzzificationMethod", "Centroid");
    agree(&[preset, undefined, centroid].map(trial));
}

#[test]
fn structured_text_refuses_what_needs_nan() {
    let folder = Folder::new().with("gap.json", with(extended(), "/Outputs/0/Fallback", "Undefined").to_string());
    folder.run("convert gap.json gap.st").fails(1, &["Fan", "no NaN", "set a fallback"]);
}

#[test]
fn check_writes_nothing_and_tells_whether_the_file_is_current() {
    let folder = Folder::new().with("fan.json", fan().to_string());
    folder.run("convert fan.json Fan.cs --check").fails(1, &["Fan.cs does not exist"]);
    assert_eq!(folder.run("convert fan.json Fan.cs").status, 0);
    let code = folder.read("Fan.cs").replace('\n', "\r\n");
    let folder = folder.with("Fan.cs", code.clone());
    assert_eq!(folder.run("convert fan.json Fan.cs --check").status, 0);
    let folder = folder.with("fan.json", with(fan(), "/Outputs/0/Sets/1/Function/Value", 75).to_string());
    folder.run("convert fan.json Fan.cs --check").fails(1, &["Fan.cs is out of date"]);
    assert_eq!(folder.read("Fan.cs"), code);
}
