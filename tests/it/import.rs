//! What the three importers share: detection, refusals, limits, the report and surviving any input.

use fuzzyforge::{Engine, System};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{assert_mentions, assert_near};

pub const FIS: &str = include_str!("../samples/import/kiln.fis");
pub const FCL: &str = include_str!("../samples/import/kiln.fcl");
pub const FLL: &str = include_str!("../samples/import/kiln.fll");

/// The system, which must come through saving as JSON unchanged.
#[track_caller]
pub fn import(text: &str) -> System {
    let system = System::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(System::from_bytes(system.to_json().as_bytes()).unwrap(), system, "{text}");
    system
}

#[track_caller]
pub fn outputs(text: &str, inputs: &[f64]) -> Vec<f64> {
    let engine = Engine::new(&import(text));
    assert!(!engine.is_partial(), "{:?}", engine.diagnostics());
    let mut outputs = vec![0.0; engine.output_names().len()];
    engine.evaluate(inputs, &mut outputs, &mut engine.scratch()).unwrap();
    outputs
}

#[track_caller]
pub fn assert_gives(text: &str, inputs: &[f64], expected: f64) {
    assert_near(outputs(text, inputs)[0], expected, 1e-9);
}

#[track_caller]
pub fn assert_refused(text: &str, parts: &[&str]) {
    assert_mentions(&System::from_bytes(text.as_bytes()).unwrap_err().to_string(), parts);
}

#[track_caller]
pub fn changed(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not there");
    text.replace(from, to)
}

/// Asserts that the import report has a remark with these words.
#[track_caller]
pub fn assert_reported(text: &str, parts: &[&str]) {
    assert_mentions(&crate::cli::Folder::new().with("system.txt", text).run("check system.txt").stdout, parts);
}

/// The samples' burner at a heat of 3 and a draught of 1, from the definitions.
fn burner(samples: impl Iterator<Item = f64>) -> f64 {
    let curve = |x: f64| {
        let (low, high) = ((60.0 - x) / 44.5, ((x - 30.0) / 50.0).min((100.0 - x) / 20.0));
        low.clamp(0.0, 0.3).max(high.clamp(0.0, 0.7))
    };
    let (area, moment) = samples.fold((0.0, 0.0), |(area, moment), x| (area + curve(x), moment + x * curve(x)));
    moment / area
}

#[test]
fn each_format_samples_as_its_home_tool_does() {
    let midpoints = |count: u32| (0..count).map(move |i| (f64::from(i) + 0.5) * 100.0 / f64::from(count));
    assert_gives(FIS, &[3.0, 1.0], burner((0..=100).map(f64::from)));
    assert_gives(FLL, &[3.0, 1.0], burner(midpoints(20)));
    assert_gives(&changed(FLL, "Centroid 20", "Centroid"), &[3.0, 1.0], burner(midpoints(1000)));
    assert_gives(FCL, &[3.0, 1.0], burner((0..1000).map(|i| f64::from(i) / 10.0)));
    assert_gives(&changed(FCL, "1.5;", "1.5; RANGE := (0 .. 4);"), &[3.0, 1.0], burner(midpoints(1000)));
}

#[test]
fn each_format_falls_back_as_its_home_tool_does_and_none_clamps() {
    let far = [50.0, 1000.0];
    assert_gives(FIS, &far, 50.0);
    assert_gives(FCL, &far, 7.0);
    assert!(outputs(FLL, &far)[0].is_nan());
    assert!(outputs(&changed(FCL, "DEFAULT := 7;", ""), &far)[0].is_nan());
}

#[test]
fn encoding_line_ends_and_letter_case_change_nothing() {
    for text in [FIS, FCL, FLL] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<u8> = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
        for bytes in [utf16, latin1, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into()] {
            assert_eq!(System::from_bytes(&bytes).unwrap(), import(text));
        }
        for other in [text.to_uppercase(), text.to_lowercase()] {
            assert_eq!(outputs(&other, &[3.0, 1.0]), outputs(text, &[3.0, 1.0]));
        }
    }
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    assert_refused("<?xml version=\"1.0\"?>\n<fuzzySystem/>", &["XML"]);
    assert_refused("MATLAB 5.0 MAT-file, Platform: x", &["MAT-file", "writeFIS"]);
    assert_refused("fis = mamfis('Name', 'x');", &["MATLAB script"]);
    assert_refused("[System]\nName='t'\nNinputs=1\n[Input1]\nMF1='a','triangular',[0,1,2]", &["line 3", "FisPro"]);
    assert_refused("Dear sir,\n", &[".fis", ".fcl", ".fll"]);
}

#[test]
fn limits_hold_and_declared_counts_are_not_believed() {
    assert_refused(&"InputVariable: x\n".repeat(1001), &["line 1001", "limit of 1000"]);
    assert_refused(&format!("InputVariable: x\n{}", "term: a Ramp 0 1\n".repeat(1001)), &["line 1002", "sets"]);
    assert_refused(&changed(FIS, "NumInputs=2", "NumInputs=99999999999"), &["line 6", "has 2"]);
    assert_eq!(import(&changed(FIS, "NumMFs=2", "NumMFs=1e18")), import(FIS));
    assert_mentions(&import(&changed(FLL, "Centroid 20", "Centroid 1e18")).to_json(), &["100001"]);
}

#[test]
fn deep_rules_are_faulty() {
    let clause = "heat IS hot";
    let alternating = format!("{}{clause}", format!("{clause} AND {clause} OR ").repeat(2000));
    let hedged = format!("heat IS {}hot", "very ".repeat(10_000));
    for condition in ["(".repeat(60_000), "NOT ".repeat(15_000), alternating, hedged] {
        let text = changed(FCL, "IF heat IS hot THEN", &format!("IF {condition} THEN"));
        let system = fuzzyforge::System::from_bytes(text.as_bytes()).unwrap();
        assert!(fuzzyforge::Engine::new(&system).is_partial());
    }
}

#[test]
fn mutated_files_never_panic_and_survive_saving() {
    let pieces = "( ) [ ] ' : ; = , . .. - 0 1 -1 0.99 7 1e308 -inf inf nan é # % (* *) // \n any not very and or \
                  with is then burner heat Linear Function Discrete PiShape Constant COGS wtaver pimf none false";
    let pieces: Vec<&str> = pieces.split(' ').collect();
    let mut random = Pcg64::seed_from_u64(6);
    let mut opened = 0;
    for text in [FIS, FCL, FLL].repeat(500) {
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '[', '\'', '=', ',', ';']).collect();
        let piece = |random: &mut Pcg64| format!("{} ", pieces[random.random_range(0..pieces.len())]);
        let new: Vec<String> = (0..random.random_range(1..4)).map(|_| piece(&mut random)).collect();
        for piece in &new {
            let [at, other] = [(); 2].map(|()| random.random_range(0..words.len()));
            match random.random_range(0..8) {
                0 => words.swap(at, other),
                1 => words.truncate(at + 1),
                2 | 3 => words.insert(at, piece),
                _ => words[at] = piece,
            }
        }
        let text = words.concat();
        if System::from_bytes(text.as_bytes()).is_ok() {
            let engine = Engine::new(&import(&text));
            let mut outputs = vec![0.0; engine.output_names().len()];
            engine.evaluate(&engine.default_inputs(), &mut outputs, &mut engine.scratch()).unwrap();
            opened += 1;
        }
    }
    assert!(opened > 300, "only {opened} files opened");
}

#[test]
fn the_report_gives_lines_and_counts_repeats() {
    let text = changed(FLL, "burner is low", "burner is lwo");
    let folder =
        crate::cli::Folder::new().with("kiln.txt", changed(&text, "hot Triangle 0 10 20", "hot Triangle 20 10 0"));
    let run = folder.run("check kiln.txt");
    let rule = "line 25: the rule is switched off: burner has no set \"lwo\" (and in 1 more place)";
    assert_mentions(&run.stdout, &["note: kiln.txt: read as FuzzyLite's .fll", "line 8: the set \"hot\" is 0", rule]);

    let folder = folder.with("kiln.fcl", changed(FCL, "(80, 1)", "(8o, 1)")).with("kiln.fis", FIS);
    let run = folder.run("check kiln.fcl");
    assert_mentions(&run.stdout, &["line 22", "\"8o\" is not a number", "error: kiln.fcl: set burner.high"]);
    assert_mentions(&folder.run("check kiln.fis").stdout, &["renamed \"wall heat\" to wall_heat"]);
    assert_eq!(folder.run("eval kiln.fis wall_heat=3 draught=1").stderr, "");
}
