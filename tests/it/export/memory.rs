//! An export of a design that has a memory says what it keeps of it.

use fuzzyforge::{Chain, Design};
use serde_json::{Value, json};

use super::{Exported, FOREIGN, UNREAL, attempt, extended};
use crate::cli::Folder;
use crate::generated::memory::accumulating;
use crate::support::{assert_mentions, fan, with};

const FORMULAS: [&str; 3] =
    ["HeatGain = 0.25", "Heat = HeatGain * Measured", "Speed = previous(Speed, 0) + Fan * Measured * dt"];

fn assert_only_the_fuzzy_part(report: &str, left_out: &[&str]) {
    assert_mentions(report, &[left_out, &["Only the fuzzy part is written"]].concat());
    assert!(!report.contains("unchanged") && !report.contains("No change in results"), "{report}");
}

fn vetoing() -> Value {
    let decision = json!({
        "Name": "Action", "Outputs": ["Fan"],
        "Margin": 0.05, "MinTime": 0.5, "Cooldowns": { "Fan": 2 }, "Vetoes": { "Fan": "Heat IS Low" }
    });
    with(fan(), "/Editor", json!({ "Decisions": [decision] }))
}

#[test]
fn a_format_with_no_controller_lists_each_formula() {
    for target in FOREIGN.into_iter().chain([UNREAL]) {
        let exported = Exported::new(&accumulating(), target);
        assert_only_the_fuzzy_part(&exported.report, &FORMULAS);
        let (engine, mut fan) = (exported.engine(), [0.0]);
        engine.evaluate(&[6.0], &mut fan, &mut engine.scratch()).unwrap();
        assert!((fan[0] - 60.0).abs() < 1e-9, "{target}: {fan:?}");
    }
}

#[test]
fn a_format_with_no_decisions_lists_what_kept_them_to_a_choice() {
    for target in FOREIGN {
        let left_out = ["margin of 0.05", "least time of 0.5", "cooldown of 2", "veto, Heat IS Low"];
        assert_only_the_fuzzy_part(&Exported::new(&vetoing(), target).report, &left_out);
    }
}

#[test]
fn a_project_lists_its_own_formulas_and_those_of_its_systems() {
    let own = json!({ "ProjectVersion": 2, "Systems": ["fan.json"], "Controller": accumulating()["Controller"] });
    let folder = Folder::new()
        .with("own.json", own.to_string())
        .with("member.json", accumulating().to_string())
        .with("inner.json", json!({ "Systems": ["member.json"] }).to_string());
    for project in ["own.json", "inner.json"] {
        for target in ["out.fll", "out.fcl", "plain.json --unreal"] {
            let run = folder.run(&format!("convert {project} {target} --force"));
            assert_eq!(run.status, 0, "{run:?}");
            assert_only_the_fuzzy_part(&run.stderr, &FORMULAS);
        }
        assert_eq!(folder.run(&format!("convert {project} whole.json --force")).status, 0);
        let step = |file| Design::of(&Chain::load(folder.path(file)).unwrap()).step();
        assert_eq!((step("plain.json"), step("whole.json")), (None, Some(0.5)));
    }
}

#[test]
fn json_keeps_the_controller() {
    let written: Value = serde_json::from_str(&Exported::new(&accumulating(), "out.json").text()).unwrap();
    assert_eq!(written["Controller"], accumulating()["Controller"]);
}

#[test]
fn the_report_on_code_comes_from_updates_in_a_row() {
    // A table has no memory, and is exact for a first update.
    let holding = with(extended(&["IF Heat IS High THEN Fan IS Full"]), "/Outputs/0/HoldLastValue", true);
    let holding = with(holding, "/Outputs/0/Fallback", 80);
    let holding = with(
        holding,
        "/Outputs/0/Sets/1/Function",
        json!({ "Type": "Linear", "Coefficients": { "Heat": -10 }, "Constant": 80 }),
    );
    assert!(Exported::new(&holding, "out.h --table 3").reported("Fan", false) > 1.0);
    assert_mentions(&Exported::new(&holding, "out.h").report, &["Results are unchanged"]);

    // Single precision loses a small change to a large sum, which no first update shows.
    let creeping = with(accumulating(), "/Controller/Signals/Speed", "previous(Speed + 1, 16777216) + 0 * Fan");
    assert_eq!(Exported::new(&creeping, "out.h --float").reported("Speed", false), 63.0);
}

#[test]
fn a_table_stands_for_the_fuzzy_part_alone() {
    let exported = Exported::new(&accumulating(), "out.h --table 3");
    assert_mentions(&exported.text(), &[FORMULAS[1], FORMULAS[2], "out_results[3] "]);
    assert_mentions(&exported.report, &["Results are unchanged"]);
    attempt(&vetoing(), "out.h --table 3").1.fails(1, &["veto", "--float alone"]);

    let project = json!({ "ProjectVersion": 2, "Systems": ["fan.json"], "Controller": accumulating()["Controller"] });
    attempt(&project, "out.h --table 3").1.fails(1, &["controller", "--float alone"]);
}

#[test]
fn a_table_has_a_point_for_each_value_of_a_category() {
    let weapon = crate::generated::random_designs::discrete("Weapon", &["Sword", "Bow", "Staff", "Sling"]);
    let rules = ["IF Heat IS Low THEN Fan IS Off", "IF Heat IS High AND Weapon IS NOT Bow THEN Fan IS Full"];
    let preset = with(extended(&rules), "/Inputs", json!([weapon, fan()["Inputs"][0]]));
    let preset = with(preset, "/Settings/DefuzzificationMethod", "WeightedSum");
    let preset = with(preset, "/Outputs/0/Fallback", 0);
    let preset = with(preset, "/Editor", json!({ "Variables": [{ "Name": "Weapon", "Kind": "Category" }] }));
    assert_mentions(&Exported::new(&preset, "out.h --table 3").report, &["Results are unchanged", "takes 96 bytes"]);
}
