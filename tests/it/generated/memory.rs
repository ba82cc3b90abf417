//! Generated updates give the library's outputs and winners, and refuse what it refuses.

use fuzzyforge::Chain;
use serde_json::{Value, json};

use super::random_designs::{self, RandomDesign};
use crate::cli::Folder;
use crate::generated_programs::{Script, convert, programs_agree, results};
use crate::support::{assert_mentions, fan, with};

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
fn a_faulty_controller_is_refused() {
    let looped = with(accumulating(), "/Controller/Signals/Heat", "Fan");
    let folder = Folder::new().with("in.json", looped.to_string());
    folder.run("convert in.json brain.h").fails(1, &["loop", "Heat", "was not written"]);
}
