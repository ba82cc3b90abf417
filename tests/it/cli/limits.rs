//! Files that would take far more memory than their size.

use serde_json::{Value, json};

use super::{Folder, Run};
use crate::import::FLL;
use crate::support::{engine, fan, load, with};

#[test]
fn too_many_words_are_refused() {
    let preset = with(fan(), "/Rules", vec![",".repeat(60_000); 84]);
    let foreign = FLL.replace("RuleBlock:", &format!("term: t Function {}\n", "-".repeat(60_000)).repeat(84));
    let folder = Folder::new().with("a.json", preset.to_string());
    let folder = folder.with("a.fll", &foreign[..foreign.find("conjunction").unwrap()]);
    for name in ["a.json", "a.fll"] {
        folder.run(&format!("eval {name}")).fails(1, &[name, "line", "5000000 words"]);
    }
}

#[test]
fn a_preset_that_could_not_be_read_again_is_not_written() {
    // It is as many values as may be, but for the settings that saving spells out.
    let text = format!("{{\"Inputs\":[],\"Extra\":[0{}]}}", ",0".repeat(999_995));
    let folder = Folder::new().with("a.json", &text);
    folder.run("convert a.json a.json").fails(1, &["a.json: is not saved", "1000000 values"]);
    assert!(folder.read("a.json") == text);
}

#[test]
fn a_flood_of_faults_is_cut_to_one_for_each_rule() {
    let rule = format!("IF {} THEN Fan IS Off", ["Heat IS Tepid"; 100].join(" OR "));
    let engine = fuzzyforge::Engine::new(&load(&with(fan(), "/Rules", vec![rule; 150])));
    assert_eq!(engine.diagnostics().len(), 100 * 100 + 50);
}

#[test]
fn hedges_are_limited_like_brackets() {
    let hedged =
        |count| with(fan(), "/Rules", json!([format!("IF Heat IS {}Low THEN Fan IS Off", "NOT ".repeat(count))]));
    assert_eq!(engine(&hedged(64)).trace(&[2.0]).unwrap().strengths(), [0.75]);
    Folder::new().with("a.json", hedged(16_000).to_string()).run("eval a.json").fails(1, &["at most 64 deep"]);
}

#[test]
fn a_row_that_is_too_wide_or_too_long_is_refused() {
    let commas = ",".repeat(20_000);
    for (table, parts) in [
        (format!("Heat{commas}Id\n2\n"), ["line 1", "limit is 20000"]),
        (format!("Heat\n2{commas}\n"), ["line 2", "limit is 20000"]),
        (format!("Heat\n\"{}", "2\n".repeat(1 << 20)), ["line 2", "1 MiB"]),
    ] {
        Folder::new().with("t.csv", table).run("eval fan.json --csv t.csv").fails(1, &parts);
    }
}

/// A system whose sets times samples come to a little under the limit.
fn finely_sampled(samples: usize) -> String {
    let set = |at: u32| json!({ "Name": format!("S{at}"), "Function": { "Type": "Gaussian", "Center": 40, "Sigma": 9 + at } });
    let rules: Vec<String> = (0..290).map(|at| format!("IF Heat IS Low THEN Fan IS S{at}")).collect();
    let preset = with(with(fan(), "/Rules", rules), "/Outputs/0/Sets", Vec::from_iter((0..290).map(set)));
    with(with(preset, "/SchemaVersion", 102), "/Settings", json!({ "SampleCount": samples })).to_string()
}

#[test]
#[cfg(target_os = "linux")]
fn grids_take_no_room_for_each_rule_times_each_input() {
    let heat = &fan()["Inputs"][0];
    let spare = (0..990).map(|at| with(heat.clone(), "/Name", format!("X{at}")));
    let rules =
        (0..40_000).map(|at| format!("IF X0 IS Low AND X1 IS Low AND X{} IS High THEN Fan IS Off", 2 + at % 988));
    let preset = with(with(fan(), "/Inputs", spare.collect::<Value>()), "/Rules", rules.collect::<Value>());
    let folder = Folder::new().with("wide.json", preset.to_string());
    // A place for each input in each rule would take 630 MB.
    let script = "ulimit -d 400000; RAYON_NUM_THREADS=2 \"$0\" report wide.json wide.md --grid";
    Run::of(&mut folder.script(script)).prints("");
}

#[test]
#[cfg(target_os = "linux")]
fn the_limit_on_samples_holds_for_all_systems_together() {
    let terms: String = (0..400).map(|at| format!("TERM t{at} := gauss 5 {};\n", 2 + at)).collect();
    let rules: String = (0..400).map(|at| format!("RULE {at} : IF x IS a THEN y IS t{at};\n")).collect();
    let block = format!(
        "FUNCTION_BLOCK b\nVAR_INPUT x : REAL; END_VAR\nVAR_OUTPUT y : REAL; END_VAR\n\
         FUZZIFY x TERM a := (0, 0) (1, 1); END_FUZZIFY\n\
         DEFUZZIFY y {terms} METHOD : COG; RANGE := (0 .. 10); END_DEFUZZIFY\n\
         RULEBLOCK r\n{rules}END_RULEBLOCK\nEND_FUNCTION_BLOCK\n"
    );
    let mut folder = Folder::new().with("blocks.fcl", block.repeat(80));
    for (stem, samples) in [("fine", 100_001), ("usual", 201)] {
        let names: Vec<String> = (0..10).map(|at| format!("{stem}{at}.json")).collect();
        folder = names.iter().fold(folder, |folder, name| folder.with(name, finely_sampled(samples)));
        folder = folder.with(&format!("{stem}.json"), json!({ "Systems": names }).to_string());
    }
    for call in ["eval fine.json", "check fine.json", "eval usual.json --samples 100001", "eval blocks.fcl"] {
        // One system's tables would not fit in this much, so the refusal must come before any are made.
        let run = Run::of(&mut folder.script(&format!("ulimit -v 200000; $0 {call} 1>&2")));
        run.fails(1, &["together", "30000000"]);
    }
    let folder = folder.with("both.json", r#"{ "World": "turret", "Systems": ["fine0.json", "fine1.json"] }"#);
    folder.run("sim turret --scenario both.json").fails(1, &["fine1.json", "together", "30000000"]);
}
