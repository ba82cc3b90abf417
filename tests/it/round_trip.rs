//! Saving and loading loses nothing, and picks the lowest schema that will do.

use fuzzyforge::{Engine, System};
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::generate::{for_all, schema_2, schema_102, schema_103};
use crate::support::{engine, fan, in_repository, load, saved, with};

/// What a preset is saved as, having checked that this loads and saves as the same again.
#[track_caller]
fn resaved(preset: &Value) -> Value {
    let system = load(preset);
    let text = system.to_json();
    let again = System::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(again, system);
    assert_eq!(again.to_json(), text);
    saved(&system)
}

fn sample(version: u32) -> Value {
    let path = in_repository(&format!("tests/samples/preset-{version}.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn generated_systems_survive() {
    for_all(100, schema_2(), |case| {
        prop_assert_eq!(&resaved(&with(case.system.to_json(2), "/SchemaVersion", 102))["SchemaVersion"], 2);
        Ok(())
    });
    for_all(100, schema_102(), |case| {
        let preset = case.system.to_json(102);
        prop_assert_eq!(&resaved(&preset)["Rules"], &preset["Rules"]);
        Ok(())
    });
    for_all(100, schema_103(), |case| {
        let preset = case.system.to_json(103);
        let back = resaved(&preset);
        prop_assert_eq!([&back["Rules"], &back["Settings"]], [&preset["Rules"], &preset["Settings"]]);
        Ok(())
    });
}

#[test]
fn numbers_keep_their_last_bit() {
    let whole = any::<i64>().prop_map(|whole| (whole >> (whole & 63)) as f64);
    for_all(300, prop_oneof![3 => POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, 1 => whole], |number| {
        let paths = ["/Inputs/0/DefaultValue", "/Inputs/0/Range/Max", "/Outputs/0/Sets/0/Function/Value", "/Odd"];
        let back = resaved(&paths.iter().fold(fan(), |preset, path| with(preset, path, number)));
        for path in paths {
            prop_assert_eq!(back.pointer(path).and_then(Value::as_f64).map(f64::to_bits), Some(number.to_bits()));
        }
        Ok(())
    });
}

#[test]
fn unknown_keys_survive_at_every_level() {
    let levels = "/Settings /Inputs/0 /Inputs/0/Range /Inputs/0/Sets/1 /Inputs/0/Sets/1/Function /Outputs/0 /Editor \
        /Editor/Variables/0 /Editor/Sets/0 /Editor/Sets/1/Tuning /Editor/Rules/0 /Editor/SwitchedOffRules/0 \
        /Editor/Pins/0 /Editor/Pins/0/Expect/0";
    let unknown = json!({ "Text": "// no comment, ]", "List": [1, 2.5, null, u64::MAX] });
    for level in levels.split_whitespace().chain([""]) {
        let preset = with(sample(2), &format!("{level}/Zq"), unknown.clone());
        assert_eq!(resaved(&preset), preset, "{level}");
    }
    let preset = with(sample(102), "/Rules/2/Zq", unknown);
    assert_eq!(resaved(&preset), preset);
}

#[test]
fn any_text_survives_in_notes_and_rules() {
    let text = proptest::collection::vec(any::<char>(), 1..20).prop_map(String::from_iter);
    for_all(200, text, |text| {
        let back = resaved(&with(with(sample(2), "/Editor/Note", text.clone()), "/Rules/0", text.clone()));
        prop_assert_eq!([&back["Editor"]["Note"], &back["Rules"][0]], [&text; 2]);
        Ok(())
    });
}

#[test]
fn faulty_rules_and_shapes_are_saved_as_they_were() {
    let function = "/Inputs/0/Sets/0/Function";
    for (path, fault) in [
        ("/Rules/0", json!("if Heat  IS THEN")),
        ("/Inputs/0/Name", json!("9 lives")),
        ("/Inputs/0/Range/Max", json!(-1)),
        (function, json!({ "Type": "Blob", "Size": 3 })),
        (function, json!({ "Type": "Triangle", "Left": 5, "Peak": 2, "Right": 3 })),
        (function, json!({ "Type": "Gaussian", "Center": "soon" })),
        (function, json!(7)),
    ] {
        let preset = with(fan(), path, fault);
        assert!(Engine::new(&load(&preset)).is_partial(), "{preset}");
        assert_eq!(resaved(&preset), preset);
    }
}

#[test]
fn each_extension_makes_the_schema_102() {
    assert_eq!(resaved(&with(fan(), "/SchemaVersion", 102)), fan());
    for (path, value) in [
        ("/Settings/AndOperator", json!("EinsteinProduct")),
        ("/Settings/OrOperator", json!("BoundedSum")),
        ("/Settings/Implication", json!("DrasticProduct")),
        ("/Settings/Aggregation", json!("Sum")),
        ("/Settings/DefuzzificationMethod", json!("WeightedSum")),
        ("/Settings/SampleCount", json!(10)),
        ("/Settings/SampleCount", json!(4002)),
        ("/Settings/Sampling", json!("Exact")),
        ("/Inputs/0/Clamp", json!(false)),
        ("/Outputs/0/Clamp", json!(true)),
        ("/Outputs/0/Fallback", json!(3)),
        ("/Outputs/0/HoldLastValue", json!(true)),
        ("/Outputs/0/Aggregation", json!("Maximum")),
        ("/Inputs/0/Sets/0/Function/Height", json!(0.5)),
        ("/Inputs/0/Sets/1/Function/Type", json!("SShape")),
        ("/Rules/1", json!("IF (Heat IS High) THEN Fan IS Full")),
        ("/Rules/1", json!("IF NOT Heat IS High THEN Fan IS Full")),
        ("/Rules/1", json!("IF Heat IS VERY High THEN Fan IS Full")),
        ("/Rules/1", json!("IF Heat IS NOT NOT High THEN Fan IS Full")),
        ("/Rules/1", json!("IF Fan IS Off THEN Fan IS Full")),
        ("/Rules/1", json!("IF Heat IS High THEN Fan IS Full AND Fan IS Off")),
        ("/Rules/1", json!({ "Text": "IF Heat IS High THEN Fan IS Full", "Implication": "Scale" })),
    ] {
        let preset = with(with(fan(), "/SchemaVersion", 102), path, value);
        assert_eq!(resaved(&preset), preset);
    }
}

#[test]
fn what_a_reader_of_102_would_get_wrong_makes_the_schema_103() {
    let latest = with(fan(), "/SchemaVersion", 103);
    assert_eq!(resaved(&latest), fan());
    assert_eq!(resaved(&with(latest.clone(), "/Inputs/0/Clamp", false))["SchemaVersion"], 102);
    let highest = json!({ "Method": "Highest", "Count": 1 });
    for (path, value) in [
        ("/Settings/Activation", highest.clone()),
        ("/Rules/1", json!({ "Text": "IF Heat IS High THEN Fan IS Full", "Activation": highest })),
        ("/Settings/Sampling", json!("LeftEnds")),
        ("/Settings/DefuzzificationMethod", json!("ValueAverage")),
        ("/Outputs/0/DefuzzificationMethod", json!("ValueAverage")),
        ("/Inputs/0/Sets/1/Function/Type", json!("Arc")),
        ("/Outputs/0/Sets/1/Function", json!({ "Type": "Formula", "Expression": "1 + gt(Heat, 2)" })),
    ] {
        let preset = with(latest.clone(), path, value);
        assert_eq!(resaved(&preset), preset);
    }
}

#[test]
fn an_older_preset_with_a_key_named_activation_computes_as_it_did() {
    let preset = with(fan(), "/Settings/Activation", json!({ "Method": "Highest", "Count": 1 }));
    assert_eq!(resaved(&preset), preset);
    assert_eq!(engine(&preset).trace(&[2.0]).unwrap().outputs(), [20.0]);
    assert_eq!(engine(&with(preset, "/SchemaVersion", 103)).trace(&[2.0]).unwrap().outputs(), [0.0]);
}

#[test]
fn a_switched_off_rule_keeps_its_place_when_another_tool_edits_the_rules() {
    let (low, high) = ("IF Heat IS Low THEN Fan IS Off", "IF Heat IS High THEN Fan IS Full");
    let off = json!([{ "Rule": "IF Heat IS VERY High THEN Fan IS Off", "After": low }]);
    let preset = with(fan(), "/Editor/SwitchedOffRules", off);
    assert_eq!(resaved(&preset), preset);
    for (rules, strengths) in [
        (vec![low, high], vec![0.75, 0.0, 0.25]),
        (vec![high, low], vec![0.25, 0.75, 0.0]),
        (vec!["if heat  is LOW then fan is off", high], vec![0.75, 0.0, 0.25]),
        (vec![high], vec![0.25, 0.0]),
    ] {
        let back = resaved(&with(preset.clone(), "/Rules", rules));
        assert_eq!(engine(&back).trace(&[2.0]).unwrap().strengths(), strengths);
    }
}

#[test]
fn editor_data_outlives_its_subject_and_finds_it_again() {
    let original = sample(2);
    let renamed = resaved(&with(with(original.clone(), "/Inputs/0/Name", "Warmth"), "/Rules/4", "IF"));
    assert_eq!(renamed["Editor"]["Variables"], original["Editor"]["Variables"]);
    assert_eq!(renamed["Editor"]["Rules"], original["Editor"]["Rules"]);
    let restored = with(with(renamed, "/Inputs/0/Name", "Heat"), "/Rules", original["Rules"].clone());
    let restored = resaved(&restored);
    for list in ["Variables", "Sets", "Rules"] {
        assert_eq!(restored["Editor"][list], original["Editor"][list]);
    }
}
