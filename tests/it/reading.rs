//! Presets as people type and save them, and the messages for those that cannot be read.

mod stray_keys;

use fuzzyforge::{Engine, System};
use serde_json::{Value, json};

use crate::support::{assert_mentions, fan, load, with};

fn refusal(text: impl AsRef<[u8]>) -> String {
    System::from_bytes(text.as_ref()).unwrap_err().to_string()
}

#[test]
fn encodings_make_no_difference() {
    let preset = with(fan(), "/Editor/Note", "Größe");
    let text = format!("{preset:#}").replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
    ] {
        assert_eq!(System::from_bytes(&bytes).unwrap(), load(&preset));
    }
}

#[test]
fn loose_spellings_make_no_difference() {
    let text = fan().to_string();
    for loose in [
        text.replace('}', ",}").replace(']', ", /* — */ ]"),
        text.replace(":80", ":\"80\"").replace(":201", ":201.0"),
        text.replace("DefaultValue", "default_value").replace("WeightedAverage", "weighted average"),
        text.replace("Ramp", "RAMP").replace("\"SchemaVersion\":2,", ""),
    ] {
        assert_eq!(System::from_bytes(loose.as_bytes()), Ok(load(&fan())), "{loose}");
    }
    let commented = format!("// über\n/* two\nlines */{text} // last");
    let mut noted = fan();
    noted["Editor"] = serde_json::json!({ "Note": "über\ntwo\nlines\nlast" });
    assert_eq!(System::from_bytes(commented.as_bytes()), Ok(load(&noted)));
}

#[test]
fn bad_syntax_has_a_line_a_column_and_a_cause() {
    assert_mentions(&refusal("/* a\nb */ {\n \"é\": ? }"), &["line 3, column 7", "not valid JSON"]);
    assert_mentions(&refusal("{\n\"Rules\": [],\n\"Rules\": [] }"), &["line 3", "duplicate key \"Rules\""]);
    assert_mentions(&refusal("{ \"Inputs\": ["), &["line 1", "ends too early"]);
    assert_mentions(&refusal(" \n"), &["empty"]);
    assert_mentions(&refusal("{}"), &["not a preset"]);
    assert_mentions(&refusal("[".repeat(100_000)), &["line 1", "recursion limit"]);
}

#[test]
fn bad_content_has_a_path_and_a_cause() {
    for (path, value, parts) in [
        ("/SchemaVersion", json!(3), ["SchemaVersion", "version 3 is not known"]),
        ("/Settings/SampleCount", json!(5), ["Settings.SampleCount", "11 to 4001"]),
        ("/Settings/AndOperator", json!("Prodcut"), ["Settings.AndOperator", "did you mean \"Product\""]),
        ("/Inputs/0/Range", json!({ "Min": 0, "Mxa": 1 }), ["Inputs[0].Range", "is \"Mxa\" a slip"]),
        ("/Inputs/0/Range/Max", json!("1,234"), ["Inputs[0].Range.Max", "decimal point"]),
        ("/Outputs/0/name", json!("Other"), ["Outputs[0]", "duplicate key"]),
        ("/Rules/1", json!(4), ["Rules[1]", "expected text"]),
        ("/Inputs", json!(vec![Value::Null; 1001]), ["Inputs", "limit is 1000"]),
    ] {
        assert_mentions(&refusal(with(fan(), path, value).to_string()), &parts);
    }
}

#[test]
fn a_bad_shape_is_a_diagnostic_that_names_its_parameter() {
    for (function, part) in [
        (json!({ "Type": "Ramp", "Foot": 1, "Shoulder": 1 }), "Shoulder"),
        (json!({ "Type": "Gaussian", "Center": 1, "Sigma": 0 }), "Sigma"),
        (json!({ "Type": "Gaussian", "Center": "NaN", "Sigma": 1 }), "Center"),
        (json!({ "Type": "Singleton", "Value": 1, "Tolerance": -1 }), "Tolerance"),
        (json!({ "Type": "Constant", "Level": 1.5 }), "Level"),
        (json!({ "Type": "Points", "Points": [[2, 0], [1, 1]] }), "point 2"),
        (json!({ "Type": "Triangel" }), "Triangle"),
    ] {
        let engine = Engine::new(&load(&with(fan(), "/Inputs/0/Sets/0/Function", function)));
        assert_eq!(engine.diagnostics()[0].code(), "bad-shape");
        assert_mentions(&engine.diagnostics()[0].to_string(), &[part]);
        assert_eq!(engine.trace(&[2.0]).unwrap().strengths(), [0.0, 0.25]);
    }
}

#[test]
fn a_slip_in_an_activation_is_refused() {
    for (activation, words) in [
        (json!({ "Method": "First", "Count": 1, "Threshold": null }), "\"Threshold\" is missing"),
        (json!({ "Method": "Highest", "Cuont": 2 }), "is \"Cuont\" a slip"),
        (json!({ "Method": "Proportional", "Group": "A" }), "Activation.Group: this key is not known"),
    ] {
        let preset = with(with(fan(), "/SchemaVersion", 103), "/Settings/Activation", activation);
        assert_mentions(&refusal(preset.to_string()), &["Settings.Activation", words]);
    }
}
