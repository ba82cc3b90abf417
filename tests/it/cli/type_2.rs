//! Type-2 systems on the command line.

use serde_json::json;

use super::Folder;
use crate::support::{assert_mentions, assert_near, with};
use crate::type_2::{lagged_fis, unsure_fan};

#[test]
fn eval_gives_intervals_only_for_a_type_2_system() {
    let folder = Folder::new().with("two.json", unsure_fan().to_string());
    let result = folder.run("eval two.json Heat=4 --json").json();
    assert_near(result["intervals"]["Fan"][0].as_f64().unwrap(), 80.0 / 3.0, 1e-12);
    assert_near(result["outputs"]["Fan"].as_f64().unwrap(), 40.0, 1e-12);
    assert_mentions(
        &folder.run("eval two.json Heat=4 --explain").stdout,
        &["0.250–0.500", "the middle of 26.6667 to 53.3333"],
    );
    assert!(folder.run("eval fan.json Heat=4 --json").json().get("intervals").is_none());
}

#[test]
fn a_fis_keeps_its_lags_and_other_formats_say_what_is_lost() {
    let folder = Folder::new().with("in.fis", lagged_fis());
    assert_mentions(&folder.run("convert in.fis two.json").stderr, &["\"high\"", "how it lags a curved one"]);
    assert_mentions(&folder.run("convert two.json out.fis").stderr, &["No change in results was found"]);
    assert_mentions(&folder.read("out.fis"), &["Version=3.0", "karnikmendel", "[0.8],[0.2 0.2]", "[0.5],[0.25 0.25]"]);
    assert_mentions(
        &folder.run("convert two.json out.fll").stderr,
        &["the lower curves are lost", "y changes by up to"],
    );
}

#[test]
fn a_negated_set_leaves_a_gap_only_where_its_lower_curve_is_1() {
    let always = json!({ "Type": "Constant", "Level": 1 });
    let preset = with(
        with(unsure_fan(), "/Rules", json!(["IF Heat IS NOT High THEN Fan IS Off"])),
        "/Inputs/0/Sets/1/Function",
        always,
    );
    let closed = Folder::new().with("a.json", preset.to_string()).run("check a.json");
    assert!(
        !format!("{closed:?}").contains("no rule fires") && !format!("{closed:?}").contains("never fires"),
        "{closed:?}"
    );
    let sure = with(preset, "/Inputs/0/Sets/1/LowerFunction", json!({ "Type": "Ramp", "Foot": 0, "Shoulder": 6 }));
    assert_mentions(
        &format!("{:?}", Folder::new().with("a.json", sure.to_string()).run("check a.json")),
        &["no rule fires"],
    );
}

#[test]
fn tuning_moves_the_lower_curves_and_keeps_them_under() {
    let rows: String =
        (0..=32).map(|step| f64::from(step) / 4.0).map(|heat| format!("{heat},{}\n", 10.0 * heat)).collect();
    let folder = Folder::new().with("a.json", unsure_fan().to_string()).with("t.csv", format!("Heat,Fan\n{rows}"));
    assert_mentions(&folder.run("tune data --system a.json --csv t.csv --out b.json").stdout, &["Better."]);
    let tuned: serde_json::Value = serde_json::from_str(&folder.read("b.json")).unwrap();
    assert_ne!(tuned["Inputs"][0]["Sets"][0]["LowerFunction"], unsure_fan()["Inputs"][0]["Sets"][0]["LowerFunction"]);
    assert_eq!(folder.run("eval b.json Heat=1").status, 0);
}
