//! Generated updates give the library's outputs and winners, and refuse what it refuses.

use fuzzyforge::{Chain, Design};
use serde_json::{Value, json};

use super::random_designs::{self, RandomDesign};
use crate::cli::Folder;
use crate::export::structured_text::blocks_agree;
use crate::generated_programs::{Script, convert, convert_file, programs_agree, results};
use crate::support::{assert_mentions, fan, in_repository, with};

/// Asserts that each language follows the designs, and gives the results that it was held to.
fn agree(designs: &[RandomDesign]) -> Vec<Vec<f64>> {
    let folder = Folder::new();
    let scripts: Vec<Script> = designs.iter().enumerate().map(|(at, design)| design.convert(&folder, at)).collect();
    programs_agree(folder, &scripts);
    scripts.iter().flat_map(expected).collect()
}

fn expected(Script { design, updates }: &Script) -> Vec<Vec<f64>> {
    let mut state = design.state();
    updates.iter().map(|(dt, row)| results(design, &mut state, *dt, row)).collect()
}

/// Asserts that most updates were accepted, and that some were refused.
fn assert_mostly_accepted(rows: &[Vec<f64>]) {
    let share = rows.iter().filter(|row| row[0].is_nan()).count() as f64 / rows.len() as f64;
    assert!((0.1..0.4).contains(&share), "{share}");
}

#[test]
fn random_controllers() {
    assert_mostly_accepted(&agree(&random_designs::controllers(40)));
}

#[test]
fn random_projects_with_controllers() {
    assert_mostly_accepted(&agree(&random_designs::projects(15)));
}

#[test]
fn random_decisions_that_keep_to_a_choice() {
    let rows = agree(&random_designs::decisions(30));
    assert_mostly_accepted(&rows);
    for winner in -1..4 {
        assert!(rows.iter().any(|row| row[4] == f64::from(winner)), "{winner} never wins");
    }
}

#[test]
fn each_control_example_gives_the_outputs_of_its_preview() {
    let examples = [
        ("tank", "TankControl"),
        ("pendulum", "PendulumControl"),
        ("cruise", "CruiseControl"),
        ("director", "Director"),
    ];
    let folder = Folder::new();
    let script = |(at, (scenario, preset)): (usize, (&str, &str))| {
        let file = format!("s{at}.json");
        std::fs::copy(in_repository(&format!("presets/plant/{preset}.json")), folder.path(&file)).unwrap();
        convert_file(&folder, &file, &format!("s{at}"));
        let design = Design::of(&Chain::load(folder.path(&file)).unwrap());

        let run = folder.run(&format!("sim plant --scenario {scenario} --trace {scenario}.csv"));
        assert_eq!(run.status, 0, "{run:?}");
        let trace = csv::Reader::from_path(folder.path(&format!("{scenario}.csv"))).unwrap();
        let rows: Vec<std::collections::HashMap<String, f64>> = trace.into_deserialize().map(Result::unwrap).collect();
        let updates = rows.iter().map(|row| (design.step().unwrap(), design.input_names().map(|it| row[it]).collect()));
        let script = Script { updates: updates.collect(), design: design.clone() };
        // The code is held to the library's results, and those are the very numbers of the run.
        let previewed = rows.iter().map(|row| Vec::from_iter(design.output_names().map(|name| row[name])));
        assert!(rows.len() > 400 && previewed.eq(expected(&script)), "{scenario}");
        script
    };
    let scripts: Vec<Script> = examples.into_iter().enumerate().map(script).collect();
    let blocks = Folder::new();
    for file in (0..scripts.len()).map(|at| format!("s{at}.json")) {
        std::fs::copy(folder.path(&file), blocks.path(&file)).unwrap();
    }
    programs_agree(folder, &scripts);
    blocks_agree(&blocks, &scripts);
}

/// A fan whose speed is accumulated from a gain.
pub fn accumulating() -> Value {
    let controller = json!({
        "Step": 0.5,
        "Inputs": [{ "Name": "Measured" }],
        "Parameters": { "HeatGain": 0.25 },
        "Signals": { "Heat": "HeatGain * Measured", "Speed": "previous(Speed, 0) + Fan * Measured * dt" },
        "Outputs": ["Speed"]
    });
    with(with(fan(), "/SchemaVersion", 104), "/Controller", controller)
}

#[test]
fn a_runaway_value_spoils_no_state() {
    let folder = Folder::new();
    convert(&folder, &accumulating(), "s0");
    let script = Script::steady(
        &Chain::load(folder.path("system.json")).unwrap(),
        [4.0, 1e101, 1e308, 4.0].map(|it| vec![it]).into(),
    );
    let speeds: Vec<String> = expected(&script).iter().map(|row| format!("{:.3}", row[0])).collect();
    assert_eq!(speeds, ["4.000", "NaN", "NaN", "8.000"]);
    programs_agree(folder, &[script]);
}

#[test]
fn a_controller_reads_like_its_design_and_has_no_stateless_entry_point() {
    let folder = Folder::new().with("in.json", accumulating().to_string());
    for extension in ["h", "rs", "cs", "gd", "py", "js", "st"] {
        assert_mentions(&folder.run(&format!("convert in.json brain.{extension}")).stderr, &["Results are unchanged"]);
        let code = folder.read(&format!("brain.{extension}"));
        assert_mentions(&code, &["Heat = HeatGain * Measured", "0.25"]);
        assert!(!code.to_lowercase().contains("eval") && !code.to_lowercase().contains("decide"), "{code}");
    }
    let formula =
        "    // Heat = HeatGain * Measured\n    const double signal_heat = BRAIN_PARAM_HEAT_GAIN * in_measured;\n";
    let constants = ["#define BRAIN_PARAM_HEAT_GAIN (0.25)", "#define BRAIN_STEP (0.5)"];
    assert_mentions(&folder.read("brain.h"), &[&constants[..], &[formula]].concat());
}

#[test]
fn unusual_controllers_and_names() {
    let changed = |changes: &[(&str, Value)]| {
        changes
            .iter()
            .fold(accumulating(), |preset, (path, value)| with(preset, &format!("/Controller/{path}"), value.clone()))
    };
    let names =
        ["state", "class", "self", "winners", "is_valid", "IsValid", "Inputs", "has_run", "Größe", "update", "float"];
    let inputs: Value =
        names.iter().chain(&["Measured"]).map(|name| json!({ "Name": name, "Unit": "*/ *) \\" })).collect();
    let named_outputs = names.iter().map(|&name| (name.to_owned(), json!("rate(lowpass(Fan, 1))")));
    let named_outputs: Value = named_outputs.chain([("Heat".into(), json!("Measured"))]).collect();
    let mut category = changed(&[]);
    category["Inputs"]
        .as_array_mut()
        .unwrap()
        .push(random_designs::discrete("Type", &["Self", "class", "aB", "a_b", "é"]));
    category["Editor"] = json!({ "Variables": [{ "Name": "Type", "Kind": "Category" }] });
    let presets = [
        changed(&[("Inputs", inputs), ("Signals/Heat", names.join("\n+ ").into())]),
        changed(&[("Signals", named_outputs), ("Outputs", names.as_slice().into())]),
        changed(&[
            ("Signals/Heat", "3".into()),
            ("Signals/Speed", "dt".into()),
            ("Outputs", json!(["Speed", "HeatGain", "Heat"])),
        ]),
        changed(&[("Signals", json!({})), ("Inputs", json!([])), ("Outputs", json!([]))]),
        changed(&[
            ("Parameters", json!({ "HeatGain": -1e-60, "Vast": 1e60 })),
            ("Signals/Heat", "-HeatGain * Vast * Measured".into()),
        ]),
        changed(&[("Signals/Heat", format!("Measured{}", " / HeatGain % 7".repeat(200)).into())]),
        category,
    ];
    let (folder, blocks) = (Folder::new(), Folder::new());
    let script = |(at, preset): (usize, &Value)| {
        convert(&folder, preset, &format!("s{at}"));
        std::fs::write(blocks.path(&format!("s{at}.json")), preset.to_string()).unwrap();
        let chain = Chain::load(folder.path("system.json")).unwrap();
        let width = Design::of(&chain).input_names().len();
        Script::steady(&chain, [0.0, 4.0, 1.0, 0.5, 2.0].map(|value| vec![value; width]).into())
    };
    let scripts: Vec<Script> = presets.iter().enumerate().map(script).collect();
    programs_agree(folder, &scripts);
    blocks_agree(&blocks, &scripts);
}

#[test]
fn a_faulty_controller_is_refused() {
    let looped = with(accumulating(), "/Controller/Signals/Heat", "Fan");
    let folder = Folder::new().with("in.json", looped.to_string());
    folder.run("convert in.json brain.h").fails(1, &["loop", "Heat", "was not written"]);
}
