//! Exports avoid, or report, what a real tool would refuse or read differently.

use serde_json::{Value, json};

use crate::cli::Folder;
use crate::export::{Exported, FOREIGN, UNREAL, attempt, concluding, evaluate, extended, is_exact};
use crate::import::{FIS, changed};
use crate::support::{assert_mentions, engine, fan, with};

fn formula(text: &str) -> Value {
    concluding(json!({ "Type": "Formula", "Expression": text }))
}

/// The fan with a second output, `Vent`, which is a copy of the first.
fn with_vent(mut preset: Value) -> Value {
    let vent = with(fan()["Outputs"][0].clone(), "/Name", "Vent");
    preset["Outputs"].as_array_mut().unwrap().push(vent);
    preset
}

#[test]
fn jfuzzylogic_is_given_only_its_own_functions() {
    let unary = "sqrt log1p sinh cosh tanh asinh acosh".split(' ').map(|name| format!("{name}(Heat / 4 + 1)"));
    let rounding = "floor ceil round".split(' ').map(|name| format!("{name}(Heat / 2 - 2)"));
    let binary = "min max gt ge lt le eq neq".split(' ').map(|name| format!("{name}(Heat, 3)"));
    for text in unary.chain(rounding).chain(binary).chain(["atanh(Heat / 9) + log10(Heat + 1) + log(2)".into()]) {
        let written = is_exact(&formula(&text), "out.fcl").text();
        let term = written.lines().find(|line| line.contains("TERM Full")).unwrap();
        let mut words = term.split(|c: char| !c.is_alphanumeric()).filter(|it| it.starts_with(char::is_lowercase));
        assert!(words.all(|word| ["exp", "ln", "log", "abs"].contains(&word)), "{term}");
    }
    assert_mentions(
        &is_exact(&formula("2 * Heat % 3 + 2 ^ 3 ^ 0.5"), "out.fcl").text(),
        &["(2 * Heat) % 3 + 2 ^ (3 ^ 0.5)"],
    );
}

#[test]
fn what_jfuzzylogic_cannot_compute_is_refused() {
    attempt(&formula("atan(Heat)"), "out.fcl").1.fails(1, &["set Fan.Full", "no atan", "use .fll"]);
    let nested = format!("{}Heat{}", "floor(".repeat(40), ")".repeat(40));
    attempt(&formula(&nested), "out.fcl").1.fails(1, &["set Fan.Full", "too long"]);
    let reading =
        with(with_vent(formula("1")), "/Outputs/1/Sets/0/Function", json!({ "Type": "Formula", "Expression": "Fan" }));
    attempt(&reading, "out.fcl").1.fails(1, &["set Vent.Off", "before any output"]);
}

#[test]
fn equal_singletons_stay_apart_in_jfuzzylogic() {
    let rules =
        ["IF Heat IS Low THEN Fan IS Off", "IF Heat IS High THEN Fan IS Full", "IF Heat IS High THEN Fan IS Same"];
    let mut preset = with(extended(&rules), "/Settings/DefuzzificationMethod", "SetAverage");
    let same = with(fan()["Outputs"][0]["Sets"][1].clone(), "/Name", "Same");
    preset["Outputs"][0]["Sets"].as_array_mut().unwrap().push(same);
    assert_mentions(&is_exact(&preset, "out.fcl").report, &["set Fan.Same", "last digit"]);
}

#[test]
fn a_fis_has_no_vertical_side_and_more_than_one_rule_for_octave() {
    let wedge = json!({ "Type": "Triangle", "Left": 40, "Peak": 40, "Right": 80 });
    let preset = with(concluding(wedge), "/Rules", ["IF Heat IS High THEN Fan IS Full"].as_slice());
    let preset = with(with(preset, "/Settings/DefuzzificationMethod", "Centroid"), "/Settings/SampleCount", 101);
    let text = is_exact(&preset, "out.fis").text();
    for line in text.lines().filter(|line| line.starts_with("MF")) {
        let numbers = line.split(['[', ']']).nth(1).unwrap().split(' ').map(|word| word.parse().unwrap());
        let numbers: Vec<f64> = numbers.collect();
        assert!(numbers[0] < numbers[1] && numbers[numbers.len() - 2] < numbers[numbers.len() - 1], "{line}");
    }
    assert_mentions(&text, &["NumRules=2", "2, 2 (0) : 1"]);
}

#[test]
fn the_end_sets_of_a_clamped_input_go_on_firing_beyond_its_range() {
    let low = json!({ "Type": "Trapezoid", "LeftFoot": -15, "LeftShoulder": -15, "RightShoulder": -9, "RightFoot": 6 });
    let high = json!({ "Type": "Triangle", "Left": -4, "Peak": 15, "Right": 15 });
    let preset = with(fan(), "/Inputs/0/Range", json!({ "Min": -15, "Max": 15 }));
    let preset = with(with(preset, "/Inputs/0/Sets/0/Function", low), "/Inputs/0/Sets/1/Function", high);
    for target in FOREIGN {
        let (ours, theirs) = (engine(&preset), is_exact(&preset, target).engine());
        for heat in [-200.0, -15.14, 15.14, 200.0] {
            assert_eq!(evaluate(&theirs, &[heat]), evaluate(&ours, &[heat]), "{target} at {heat}");
        }
    }
}

#[test]
fn the_report_measures_matlab_s_maxima_and_octave_s_centroid() {
    let plateau =
        json!({ "Type": "Trapezoid", "LeftFoot": -20, "LeftShoulder": -10, "RightShoulder": -2, "RightFoot": -1.9 });
    let preset = with(concluding(plateau), "/Outputs/0/Range", json!({ "Min": -10, "Max": 10 }));
    let preset =
        with(with(preset, "/Rules", ["IF Heat IS High THEN Fan IS Full"].as_slice()), "/Settings/SampleCount", 101);
    let report =
        |method| Exported::new(&with(preset.clone(), "/Settings/DefuzzificationMethod", method), "out.fis").report;
    assert_mentions(&report("SmallestOfMaxima"), &["nearest to 0", "out.fis: Output Fan changes by up to 8 "]);
    // Of 41 equal samples, the one at -10 counts by half.
    assert_mentions(&report("Centroid"), &["in Octave, Fan changes by up to 0.0494"]);
}

#[test]
fn pyfuzzylite_gets_a_tsukamoto_set_for_each_rule_and_no_name_of_its_own() {
    let preset = with(
        concluding(json!({ "Type": "Ramp", "Foot": 0, "Shoulder": 80 })),
        "/Rules/0",
        "IF Heat IS Low THEN Fan IS Full",
    );
    let preset = with(preset, "/Settings/DefuzzificationMethod", "Tsukamoto").to_string().replace("Heat", "pi");
    let text = is_exact(&serde_json::from_str(&preset).unwrap(), "out.fll").text();
    assert_mentions(&text, &["if pi_ is Low then Fan is Full\n", "if pi_ is High then Fan is Full2\n"]);
    assert_mentions(
        &is_exact(&formula("(Heat - 5) % 3 + ge(Heat, 2)"), "out.fll").text(),
        &["fmod(Heat - 5, 3) + 1 * ge(Heat, 2)"],
    );
}

#[test]
fn only_an_fll_keeps_an_activation() {
    let preset =
        with(with(fan(), "/SchemaVersion", 103), "/Settings/Activation", json!({ "Method": "Highest", "Count": 1 }));
    assert_mentions(&is_exact(&preset, "out.fll").text(), &["activation: Highest 1"]);
    for target in ["out.fis", "out.fcl", "out.fcl --dialect fuzzylite", UNREAL] {
        assert_mentions(&Exported::new(&preset, target).report, &["every rule fires", "Fan changes by up to 40 "]);
    }
}

#[test]
fn unreal_is_told_of_names_outside_ascii() {
    let preset = serde_json::from_str(&fan().to_string().replace("Heat", "Température")).unwrap();
    assert_mentions(&Exported::new(&preset, UNREAL).report, &["warning: in.json: input Température", "ASCII"]);
}

#[test]
fn a_chain_is_written_out_or_its_loss_is_in_the_summary() {
    let chain =
        |first| with_vent(extended(&[first, "IF Heat IS Low THEN Fan IS Off", "IF Fan IS NOT Full THEN Vent IS Full"]));
    let exported = is_exact(&chain("IF Heat IS High THEN Fan IS Full"), UNREAL);
    assert_mentions(&exported.text(), &["IF Heat IS NOT High THEN Vent IS Full"]);
    assert_eq!(exported.reported("Vent", false), 0.0);
    let report = Exported::new(&chain("IF Heat IS High THEN Fan IS Full WITH 0.5"), UNREAL).report;
    assert_mentions(
        &report,
        &["out.json: No rule is left for Vent. Output Vent changes by up to 40 (50% of its range)."],
    );
}

#[test]
fn a_fis_keeps_its_own_names_even_by_way_of_a_preset() {
    let mut text = FIS.to_owned();
    for (from, to) in [
        ("'kiln'", "'Anna''s kiln'"),
        ("'draught'", "'тяга'"),
        ("'cool'", "'-1'"),
        ("'strong'", "'max'"),
        ("'high'", "'low'"),
    ] {
        text = changed(&text, from, to);
    }
    let names = |text: &str| {
        let lines = text.lines().filter(|line| line.starts_with("Name") || line.starts_with("MF"));
        Vec::from_iter(lines.map(|line| line.split(':').next().unwrap().to_owned()))
    };
    let folder = Folder::new().with("in.fis", &text);
    assert_eq!(folder.run("convert in.fis between.json").status, 0);
    let run = folder.run("convert between.json out.fis");
    assert_eq!(names(&folder.read("out.fis")), names(&text));
    assert_mentions(&run.stderr, &["fuzzylite may misread", "Octave refuses its space"]);
    assert!(!run.stderr.contains("labels"), "{run:?}");

    let renamed = folder.read("between.json").replace("wall_heat", "lining");
    let folder = folder.with("renamed.json", renamed);
    folder.run("convert renamed.json out.fis");
    assert_mentions(&folder.read("out.fis"), &["Name='lining'"]);
}
