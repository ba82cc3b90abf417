//! Keys that are misspelt or misplaced, and those that are another tool's.

use fuzzyforge::{Chain, Engine, System};
use serde_json::json;

use super::refusal;
use crate::import::{FCL, FIS, FLL};
use crate::support::{assert_mentions, engine, fan, load, saved, with};

#[test]
fn a_key_that_was_meant_to_change_results_is_an_error_that_survives_saving() {
    let ramp = json!({ "Type": "Ramp", "Foot": 4, "Shoulder": 0 });
    let rule = "IF Heat IS Low THEN Fan IS Off";
    let decisions = json!([{ "Name": "Action", "Outputs": ["Fan"] }]);
    for (path, value, advice) in [
        ("/Settings/DefuzzMethod", json!("Bisector"), "did you mean \"DefuzzificationMethod\"?"),
        ("/Settings/Method", json!("Bisector"), "\"DefuzzificationMethod\""),
        ("/Settings/and-operater", json!("prod"), "\"AndOperator\""),
        ("/Settings/Samples", json!(501), "\"SampleCount\""),
        ("/Settings/Clamp", json!(false), "an input or an output"),
        ("/Aggregation", json!("BoundedSum"), "belongs in Settings or an output"),
        ("/Setings", json!({ "Implication": "Scale" }), "\"Settings\""),
        ("/Rule", json!([rule]), "\"Rules\""),
        ("/Decisions", decisions.clone(), "belongs in Editor"),
        ("/Editor/Decision", decisions, "\"Decisions\""),
        ("/Inputs/0/Default", json!(3), "\"DefaultValue\""),
        ("/Inputs/0/Fallback", json!(3), "belongs in an output"),
        ("/Outputs/0/Fallbak", json!("Undefined"), "\"Fallback\""),
        ("/Outputs/0/Range/Clamp", json!(true), "an input or an output"),
        ("/Inputs/0/Sets/0/Inverted", json!(true), "belongs in a set's Function"),
        ("/Inputs/0/Sets/0/Lower", ramp.clone(), "\"LowerFunction\""),
        ("/Inputs/0/Sets/0/Function/LowerFunction", ramp, "belongs in a set"),
        ("/Inputs/0/Sets/0/Function/Heigth", json!(0.5), "\"Height\""),
        ("/Rules/0", json!({ "Text": rule, "Weight": 0.5 }), "WITH"),
        ("/Rules/0", json!({ "Text": rule, "Enabled": false }), "SwitchedOffRules"),
    ] {
        let system = load(&with(fan(), path, value));
        for system in [load(&saved(&system)), system] {
            let engine = Engine::new(&system);
            let [fault] = engine.diagnostics() else { panic!("{path} gave {:?}", engine.diagnostics()) };
            assert!(engine.is_partial() && fault.code() == "unknown-key", "{path}");
            assert_mentions(&fault.to_string(), &[advice]);
        }
    }
}

#[test]
fn other_tools_keys_are_no_fault_and_are_kept() {
    for (path, value) in [
        ("/ToolSettings", json!({ "Zoom": 2 })),
        ("/Samples", json!(5000)),
        ("/Roles", json!(["Guard"])),
        ("/OldRules", json!(["IF Heat IS Low THEN Fan IS Full"])),
        ("/Sampling", json!("10 ms")),
        ("/Settings/Comment", json!("Tuned in May")),
        ("/Settings/DebugDraw", json!(true)),
        ("/Inputs/0/Height", json!(120)),
        ("/Inputs/0/Settings", json!({ "Pin": 4 })),
        ("/Outputs/0/Category", json!("Product")),
        ("/Inputs/0/Sets/0/Color", json!([1, 0, 0])),
        ("/Inputs/0/Sets/0/Function/Guid", json!("A1")),
    ] {
        let preset = with(fan(), path, value.clone());
        assert_eq!(engine(&preset).diagnostics(), [], "{path}");
        assert_eq!(saved(&load(&preset)).pointer(path), Some(&value));
    }
}

#[test]
fn a_projects_misspelt_wires_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let project = json!({ "Systems": ["a.json"], "Wire": [{ "From": "a.Fan", "To": "a.Heat" }] });
    for (name, contents) in [("a.json", fan()), ("p.json", project)] {
        std::fs::write(folder.path().join(name), contents.to_string()).unwrap();
    }
    let chain = Chain::load(folder.path().join("p.json")).unwrap();
    assert!(chain.is_partial());
    assert_mentions(&chain.diagnostics()[0].to_string(), &["did you mean \"Wires\"?"]);
}

#[test]
fn an_import_refuses_a_setting_that_it_would_lose() {
    for (text, key, slip, advice) in [
        (FIS, "AndMethod", "AndMetod", "\"AndMethod\""),
        (FIS, "[Output1]", "[Output1]\nDefuzzMethod='mom'", "another section"),
        (FIS, "OrMethod='max'", "OrMethod='max'\nOrMethod='probor'", "duplicate key"),
        (FCL, "DEFAULT", "DEFUALT", "\"DEFAULT\""),
        (FLL, "lock-range", "lock_range", "\"lock-range\""),
        (FLL, "conjunction", "defuzzifier: Bisector\nconjunction", "another section"),
    ] {
        assert_mentions(&refusal(text.replacen(key, slip, 1)), &["line ", advice]);
    }
    assert!(System::from_bytes(FIS.replace("[System]", "[System]\nAuthor='Me'").as_bytes()).is_ok());
}

#[test]
fn every_schema_from_103_on_has_activations() {
    for version in [103, 104] {
        let strongest = json!({ "Method": "Highest", "Count": 1 });
        let preset = with(with(fan(), "/SchemaVersion", version), "/Settings/Activation", strongest);
        assert_eq!(engine(&preset).trace(&[2.0]).unwrap().strengths(), [0.75, 0.0]);
    }
}
