//! Nie-Tan reduction and lower curves that are cut to the upper, in the engine and in generated code.

use fuzzyforge::{Engine, System};
use serde_json::{Value, json};

use crate::agreement::same_every_way;
use crate::generated_programs::agree;
use crate::support::{assert_mentions, assert_near, engine, load, saved, with};

/// A type-2 `.fis`. At x = 2 the strengths are 0.25 to 0.75 for 10, and 0.2 to 0.25 for 20 to 40.
fn t2fis(reduction: &str) -> String {
    format!(
        "[System]\nType='sugeno'\nDefuzzMethod='wtaver'\nTypeRedMethod='{reduction}'\n\
         [Input1]\nName='x'\nRange=[0 8]\n\
         MF1U='a':'trimf',[-8 0 8 1]\nMF1L='aL':'trimf',[-4 0 4 0.5]\n\
         MF2U='b':'trimf',[0 8 16 1]\nMF2L='bL':'trimf',[0 8 16 0.8]\n\
         [Output1]\nName='y'\nRange=[0 40]\nMF1='p':'constant',[10 10]\nMF2='q':'constant',[20 40]\n\
         [Rules]\n1, 1 (1) : 1\n2, 2 (1) : 1\n"
    )
}

fn imported(reduction: &str) -> Value {
    saved(&System::from_bytes(t2fis(reduction).as_bytes()).unwrap())
}

/// A system whose lower curves are Gaussians, whose tails pass the feet of the upper triangles by about 0.01.
fn tails() -> Value {
    let band = |name: &str, at: f64| {
        json!({ "Name": name,
            "Function": { "Type": "Triangle", "Left": at - 3.0, "Peak": at, "Right": at + 3.0 },
            "LowerFunction": { "Type": "Gaussian", "Center": at, "Sigma": 1.05, "Height": 0.6 } })
    };
    let variable = |name: &str| json!([{ "Name": name, "Range": { "Min": 0, "Max": 10 }, "Sets": [band("A", 3.0), band("B", 7.0)] }]);
    json!({
        "SchemaVersion": 103, "Inputs": variable("X"), "Outputs": variable("Y"),
        "Rules": ["IF X IS A THEN Y IS A", "IF X IS B THEN Y IS NOT B"]
    })
}

#[test]
fn nie_tan_weighs_by_the_middle_of_each_strength_and_is_saved() {
    let preset = imported("NT");
    assert_eq!((&preset["SchemaVersion"], &preset["Settings"]["TypeReduction"]), (&json!(104), &json!("NieTan")));
    assert_near(engine(&preset).trace(&[2.0]).unwrap().outputs()[0], (10.0 + 0.45 * 30.0) / 1.45, 1e-12);
    assert_eq!(imported("KM")["SchemaVersion"], 103);
}

#[test]
fn a_reduction_that_we_lack_is_refused() {
    for reduction in ["WM", "BMM", "Custom"] {
        let refusal = System::from_bytes(t2fis(reduction).as_bytes()).unwrap_err().to_string();
        assert_mentions(&refusal, &["line 4", reduction, "NT"]);
    }
}

#[test]
fn a_slight_excess_of_the_lower_curve_is_cut_and_a_large_one_is_a_fault() {
    let one_rule = with(tails(), "/Rules", json!(["IF X IS A THEN Y IS A"]));
    let interval = engine(&one_rule).trace(&[3.0]).unwrap().interval(0).unwrap();
    // Only a band that is cut at both feet is symmetric about its peak, since the range is not.
    assert_near(interval.start().midpoint(*interval.end()), 3.0, 1e-9);
    let wide = with(one_rule, "/Inputs/0/Sets/0/LowerFunction/Sigma", 2);
    assert_mentions(&Engine::new(&load(&wide)).diagnostics()[0].to_string(), &["rises above the upper"]);
}

#[test]
fn generated_code_and_batches_reduce_and_cut_alike() {
    let nie_tan = |preset| with(with(preset, "/SchemaVersion", 104), "/Settings/TypeReduction", "NieTan");
    let presets = [
        imported("NT"),
        with(imported("NT"), "/Settings/DefuzzificationMethod", "WeightedSum"),
        tails(),
        nie_tan(tails()),
        with(tails(), "/Settings/SampleCount", 4001),
    ];
    let rows: Vec<Vec<f64>> = [0.0, 2.0, 4.5, 6.5, 10.0].map(|x| vec![x]).into();
    for engine in presets.iter().map(engine) {
        same_every_way(&engine, &rows, &mut engine.scratch()).unwrap();
    }
    agree(&presets.map(|preset| (preset, rows.clone())));
}

#[test]
fn the_sample_of_schema_104_opens_whole_and_gives_the_centroid_of_its_middle_curve() {
    let text = include_str!("../../samples/preset-104.json");
    let system = System::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(saved(&system), serde_json::from_str::<Value>(text).unwrap());

    let rise = |x: f64, foot: f64, top: f64| ((x - foot) / (top - foot)).clamp(0.0, 1.0);
    let loud = |sigma: f64| (-0.5 * (30.0 / sigma).powi(2)).exp();
    let (mut area, mut moment) = (0.0, 0.0);
    for x in (0..=100).map(|step| f64::from(step) / 10.0) {
        let soft = rise(x, 0.0, 3.0).min(rise(x, 6.0, 3.0));
        let upper = soft.min(0.5).max(rise(x, 4.0, 7.0).min(rise(x, 10.0, 9.0)).min(loud(22.0)));
        let lower = soft.min(0.9 * 8.0 / 33.0).max((0.8 * rise(x, 6.0, 8.0).min(rise(x, 9.5, 8.0))).min(loud(15.0)));
        (area, moment) = (area + lower + upper, moment + x * (lower + upper));
    }
    assert_near(Engine::new(&system).trace(&[60.0]).unwrap().outputs()[0], moment / area, 1e-12);
}
