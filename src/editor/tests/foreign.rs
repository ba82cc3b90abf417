use std::fs;

use egui::Key;
use fuzzyforge::internal::model::{Choice, Grid, System};

use super::Editor;

const FAN: &str = "\
[System]
Name='fan'
Type='mamdani'
NumInputs=1
NumOutputs=2
NumRules=2
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='room heat'
Range=[0 40]
NumMFs=2
MF1='cool':'trimf',[0 0 40]
MF2='warm':'trimf',[0 40 40]

[Output1]
Name='speed'
Range=[0 10]
NumMFs=2
MF1='slow':'trimf',[0 2 6]
MF2='fast':'trimf',[4 8 10]

[Output2]
Name='vent'
Range=[0 1]
NumMFs=1
MF1='open':'trimf',[0.5 1 1]

[Rules]
1, 1 0 (1) : 1
2, 2 1 (1) : 1
";

fn with_fan(folder: &std::path::Path) -> Editor {
    fs::write(folder.join("fan.fis"), FAN).unwrap();
    Editor::start(None, vec![folder.join("fan.fis")])
}

#[test]
fn an_import_is_reported_and_never_overwritten_by_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_fan(folder.path());
    editor.click("Import report");
    assert!(editor.shows("Read as MATLAB's .fis") && editor.shows("room heat"));
    editor.click("Close");

    editor.fill("Right of cool", "30");
    editor.save_as(&folder.path().join("fan.fis"));
    assert!(editor.shows("Choose a name that ends in .json"));
    editor.click("Cancel");
    editor.ctrl(Key::S);
    editor.key(Key::Enter);
    assert_eq!(System::load(folder.path().join("fan.json")).unwrap(), *editor.system());
    assert_eq!(fs::read_to_string(folder.path().join("fan.fis")).unwrap(), FAN);
}

#[test]
fn an_export_says_what_is_lost_before_it_writes() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new();
    editor.run("export system");
    editor.choose("Format", "MATLAB .fis");
    editor.until(|editor| editor.shows("FireAuthorization changes by up to"));
    editor.choose("Format", "C header");
    editor.until(|editor| editor.shows("Results are unchanged"));
    editor.click("Export…");
    editor.key(Key::End);
    (0.."FireControl.h".len()).for_each(|_| editor.key(Key::Backspace));
    editor.enter(folder.path().join("brain").to_str().unwrap());
    editor.until(|editor| editor.shows("Wrote"));
    assert!(fs::read_to_string(folder.path().join("brain.h")).unwrap().contains("void brain_eval("));

    editor.fill("Right foot", "-5");
    editor.run("export system");
    editor.choose("Format", "Rust module");
    editor.until(|editor| editor.shows("This cannot be exported as it is"));
}

#[test]
fn making_a_system_unreal_compatible_splits_its_rules_in_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_fan(folder.path());
    editor.fill("room_heat value", "25");
    let before = editor.result();
    editor.run("check for unreal");
    editor.click_containing("Not for Unreal");
    editor.click("Make Unreal-compatible…");
    editor.until(|editor| !editor.shows("Trying the rewrite"));
    editor.click("Rewrite");
    assert_eq!((editor.system().rules.len(), editor.document().obstacles().len(), editor.result()), (3, 0, before));
    editor.ctrl(Key::Z);
    assert!(!editor.document().is_modified());
}

#[test]
fn the_probe_shows_when_sampling_is_off_and_offers_the_exact_result() {
    let mut editor = Editor::new();
    assert!(!editor.shows("exact "));
    editor.click("Hide the preview");
    editor.click("Variables");
    editor.choose("Sampling", Grid::Ends.caption());
    editor.fill("Samples", "5");
    let exact = editor.document().probe.exact_if_off(editor.system(), 0).unwrap();
    editor.click(&format!("exact {exact:.3}"));
    assert_eq!((editor.result(), editor.system().outputs[0].output.sampling.unwrap().grid), (exact, Grid::Exact));
    assert!(!editor.shows("exact 0"));
}

#[test]
fn a_faulty_system_is_neither_exported_nor_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_fan(folder.path());
    editor.fill("Left of cool", "50");
    editor.run("export system");
    editor.until(|editor| !editor.shows("Trying the export"));
    assert!(editor.shows("This cannot be exported as it is"));
    editor.click("Cancel");
    editor.run("make unreal");
    editor.until(|editor| !editor.shows("Trying the rewrite"));
    assert!(editor.shows("This cannot be rewritten as it is"));
}

#[test]
fn what_the_plugin_warns_of_is_not_called_unreal_compatible() {
    let folder = tempfile::tempdir().unwrap();
    let tipper = include_str!("../../../presets/starters/Tipper.json");
    let spare = r#""Outputs": [{ "Name": "Spare", "Range": { "Min": 0, "Max": 1 }, "Sets": [] },"#;
    for (from, to, verdict) in [
        ("Food", "Food", "Unreal-compatible"),
        ("Food", "Café", "Check for Unreal: a name outside ASCII"),
        (r#""Outputs": ["#, spare, "Check for Unreal: an output with no rule"),
    ] {
        fs::write(folder.path().join("Own.json"), tipper.replace(from, to)).unwrap();
        let mut editor = Editor::start(None, vec![folder.path().join("Own.json")]);
        editor.run("check for unreal");
        assert!(editor.shows(verdict), "{verdict}");
        assert_eq!(editor.shows("Unreal-compatible"), from == to);
    }
}
