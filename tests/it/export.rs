//! Exports say what they lose, and read back within what they reported.

mod claims;
mod fast_maths;
mod memory;
pub mod structured_text;

use std::fs;

use fuzzyforge::{Engine, System};
use serde_json::{Value, json};

use crate::cli::{Folder, Run};
use crate::generate::{schema_2, schema_102, schema_103};
use crate::generated::{HOSTILE, presets, random, trial};
use crate::generated_programs::Trial;
use crate::support::{assert_mentions, fan, load, with};
pub use claims::tied;

/// The ends of the `convert` calls for the foreign formats.
pub const FOREIGN: [&str; 4] = ["out.fll", "out.fis", "out.fcl --dialect fuzzylite", "out.fcl"];
pub const UNREAL: &str = "out.json --unreal";

/// A preset after `convert`.
pub struct Exported {
    pub folder: Folder,
    pub file: String,
    pub report: String,
}

impl Exported {
    #[track_caller]
    pub fn new(preset: &Value, target: &str) -> Self {
        let (folder, run) = attempt(preset, target);
        assert_eq!(run.status, 0, "{target}: {run:?} from {preset}");
        Self { folder, file: target.split(' ').next().unwrap().into(), report: run.stderr }
    }

    pub fn text(&self) -> String {
        self.folder.read(&self.file)
    }

    pub fn engine(&self) -> Engine {
        Engine::new(&System::load(self.folder.path(&self.file)).unwrap())
    }

    /// The change that the report gives for an output. One in fuzzylite counts only if `in_fuzzylite`.
    pub fn reported(&self, output: &str, in_fuzzylite: bool) -> f64 {
        let sentences = self.report.lines().flat_map(|line| line.split("; "));
        let sentences =
            sentences.filter(|sentence| !sentence.contains("in Octave, ") && !sentence.contains("in the plugin, "));
        let sentences = sentences.filter(|sentence| in_fuzzylite || !sentence.contains("in fuzzylite, "));
        let size = |sentence: &str| match sentence.split_once(&format!(" {output} changes by up to ")) {
            Some((_, rest)) => rest.split(' ').next().unwrap().parse().unwrap(),
            None if sentence.contains(&format!(" {output} gains or loses a value")) => f64::INFINITY,
            None => 0.0,
        };
        sentences.map(size).fold(0.0, f64::max)
    }
}

pub fn attempt(preset: &Value, target: &str) -> (Folder, Run) {
    let folder = Folder::new().with("in.json", preset.to_string());
    let run = folder.run(&format!("convert in.json {target}"));
    (folder, run)
}

pub fn range(variable: &Value) -> [f64; 2] {
    ["Min", "Max"].map(|end| variable["Range"][end].as_f64().unwrap())
}

/// The trial's finite rows, brought within the ranges, which is as far as a report speaks.
pub fn rows_in_range((preset, rows): &Trial) -> Vec<Vec<f64>> {
    let ranges: Vec<[f64; 2]> = preset["Inputs"].as_array().unwrap().iter().map(range).collect();
    let finite = rows.iter().filter(|row| row.iter().all(|x| x.is_finite()));
    finite.map(|row| row.iter().zip(&ranges).map(|(x, [min, max])| x.clamp(*min, *max)).collect()).collect()
}

pub fn evaluate(engine: &Engine, row: &[f64]) -> Vec<f64> {
    let mut results = vec![0.0; engine.output_names().len()];
    engine.evaluate(row, &mut results, &mut engine.scratch()).unwrap();
    results
}

pub fn distance(a: f64, b: f64) -> f64 {
    match (a.is_nan(), b.is_nan()) {
        (true, true) => 0.0,
        (false, false) => (a - b).abs(),
        _ => f64::INFINITY,
    }
}

#[track_caller]
fn reads_back_as_reported(trial: &Trial, target: &str) -> Exported {
    let (preset, exported) = (&trial.0, Exported::new(&trial.0, target));
    let (ours, theirs) = (Engine::fuzzy_part(&load(preset)), exported.engine());
    assert!(!theirs.is_partial(), "{:?} in {}", theirs.diagnostics(), exported.text());
    for row in rows_in_range(trial) {
        let results = evaluate(&ours, &row).into_iter().zip(evaluate(&theirs, &row));
        for (output, (a, b)) in preset["Outputs"].as_array().unwrap().iter().zip(results) {
            let ([min, max], name) = (range(output), output["Name"].as_str().unwrap());
            let allowed = exported.reported(name, false) + 1e-9 * (max - min);
            assert!(distance(a, b) <= allowed, "{target}: {name} {a} to {b} at {row:?}\n{}{preset}", exported.report);
        }
    }
    exported
}

/// Asserts that results stay, and that the report says so.
#[track_caller]
pub fn is_exact(preset: &Value, target: &str) -> Exported {
    let exported = reads_back_as_reported(&trial(preset.clone()), target);
    assert_eq!(exported.reported("Fan", false), 0.0, "{target}: {}", exported.report);
    exported
}

pub fn extended(rules: &[&str]) -> Value {
    with(with(fan(), "/SchemaVersion", 102), "/Rules", rules)
}

pub fn concluding(function: Value) -> Value {
    with(with(fan(), "/SchemaVersion", 102), "/Outputs/0/Sets/1/Function", function)
}

#[test]
fn presets_read_back_as_reported() {
    for trial in presets() {
        FOREIGN.iter().for_each(|target| drop(reads_back_as_reported(&trial, target)));
    }
}

#[test]
fn random_systems_read_back_as_reported() {
    for trial in [random(8, schema_2(), 2), random(24, schema_102(), 102), random(16, schema_103(), 103)].concat() {
        let has_formula = trial.0.to_string().contains("\"Formula\"");
        let reads_output = ["+ Y0", "+ Y1"].iter().any(|end| trial.0.to_string().contains(end));
        let is_refused = |target| (has_formula && target == "out.fis") || (reads_output && target == "out.fcl");
        for target in FOREIGN.into_iter().filter(|&target| !is_refused(target)) {
            reads_back_as_reported(&trial, target);
        }
    }
}

#[test]
fn any_system_can_be_made_unreal_compatible() {
    for trial in [random(40, schema_102(), 102), random(16, schema_103(), 103)].concat() {
        let text = reads_back_as_reported(&trial, UNREAL).text();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["SchemaVersion"], 2, "{text}");
    }
    let exported = Exported::new(&fan(), UNREAL);
    assert_eq!(exported.report, "out.json: Results are unchanged.\n");
}

#[test]
fn what_has_an_equivalent_is_rewritten_exactly() {
    let several = extended(&["IF NOT (Heat IS Low) THEN Fan IS Full AND Fan IS Off", "IF Heat IS Low THEN Fan IS Off"]);
    assert_mentions(&is_exact(&several, UNREAL).report, &["note: in.json: rule 1: the rule is split"]);
    let inverted = with(fan(), "/Inputs/0/Sets/0/Function", json!({ "Type": "Gaussian", "Center": 8, "Sigma": 3 }));
    let inverted = with(inverted, "/Inputs/0/Sets/0/Function/Inverted", true);
    let linear = concluding(json!({ "Type": "Formula", "Expression": "-(Heat - 1e-7) * -3 + 2 ^ 3" }));
    for target in FOREIGN {
        [&fan(), &several, &inverted, &linear].into_iter().for_each(|preset| drop(is_exact(preset, target)));
    }
}

#[test]
fn nothing_is_dropped_silently() {
    let preset = extended(&["IF Heat IS High THEN Fan IS Full WITH 0.5", "IF Fan IS Full THEN Fan IS Off"]);
    let preset = with(with(preset, "/Outputs/0/Fallback", 7), "/Outputs/0/HoldLastValue", true);
    let editor = json!({ "Note": "Mine", "SwitchedOffRules": [{ "Rule": "IF Heat IS Low THEN Fan IS Off" }] });
    let report = Exported::new(&with(preset, "/Editor", editor), "out.fis").report;
    let parts = ["switched off", "an output as a condition", "in place of 7", "the last value", "notes"];
    assert_mentions(&report, &parts);
    assert_mentions(&report, &["does not clamp inputs", "out.fis: Output Fan changes by up to 40 (50% of its range)"]);
}

#[test]
fn a_changed_fallback_does_not_hide_the_rest() {
    let preset = with(extended(&["IF Heat IS High THEN Fan IS Full"]), "/Outputs/0/Fallback", "Undefined");
    let report = Exported::new(&preset, "out.fis").report;
    assert_mentions(&report, &["out.fis: Output Fan gains or loses a value for some inputs, but not where rules fire"]);
}

#[test]
fn a_linear_conclusion_becomes_its_value_where_its_rule_peaks() {
    let preset = concluding(json!({ "Type": "Linear", "Coefficients": { "Heat": 9 }, "Constant": 1 }));
    let exported = reads_back_as_reported(&trial(preset), UNREAL);
    assert_eq!(evaluate(&exported.engine(), &[8.0]), [73.0]);
}

#[test]
fn what_cannot_be_held_is_refused_by_name() {
    let (folder, run) = attempt(&concluding(json!({ "Type": "Formula", "Expression": "sin(Heat)" })), "out.fis");
    run.fails(1, &["set Fan.Full", "not linear", "use .fll", "out.fis was not written"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    attempt(&with(fan(), "/Inputs/0/Name", "a'\nb"), "out.fll").1.fails(1, &["a name has only letters"]);
}

/// A system whose names mean something else in one format or another.
pub fn awkward_names() -> Value {
    let names = ["x", "min", "Größe", "Gru00f6u00dfe", "温度", "very", "RANGE", "END_VAR", "Sum", "any", "eq", "Last"];
    let input = |name: &&str| with(with(fan()["Inputs"][0].clone(), "/Name", *name), "/Sets/1/Name", *name);
    let rule = |name| format!("IF {name} IS {name} AND Last IS Low THEN Fan IS Full");
    let rules: Vec<String> = names[..names.len() - 1].iter().map(rule).collect();
    let rules = [&rules[..], &["IF x IS x THEN Fan IS Off".into(), "IF x IS Low THEN Fan IS Off".into()]].concat();
    let preset = concluding(json!({ "Type": "Formula", "Expression": "2 * x + min - Größe" }));
    with(with(preset, "/Inputs", names.iter().map(input).collect::<Value>()), "/Rules", rules)
}

#[test]
fn names_and_notes_stay_in_their_places() {
    let note = HOSTILE.concat() + "\n[System]\nFUNCTION_BLOCK a (* \nEngine: b\nRuleBlock:";
    let editor = json!({ "Label": note, "Variables": [{ "Name": "x", "Unit": note, "Note": note }] });
    for target in FOREIGN {
        let exported = is_exact(&with(awkward_names(), "/Editor", editor.clone()), target);
        assert_mentions(&exported.report, &["input min: the name is written as \"min_\""]);
    }
}
