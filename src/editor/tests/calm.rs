//! The window shows the user's own work and what bears on it, and nothing else.

use egui::Key;
use fuzzyforge::internal::presets::TIPPER;

use super::Editor;

const TURRET: [&str; 4] = ["Turret", "RadarAssessment", "TrackingControl", "FireControl"];

#[test]
fn untouched_examples_leave_and_come_back_from_the_gallery() {
    let mut editor = Editor::new();
    editor.key(Key::F5);
    editor.click("A rating…");
    assert_eq!(editor.open_names(), TURRET, "they stay while the user may still cancel");
    editor.click("Create");
    assert_eq!(editor.open_names(), ["Rating"]);
    assert!(editor.shows("Plot of Food") && !editor.shows("arena") && !editor.shows("Unreal"));

    editor.run("Examples");
    editor.click("Open Turret");
    assert_eq!(editor.open_names()[1..], TURRET);
    assert!(editor.shows("Turret arena"));
}

#[test]
fn an_example_that_was_edited_stays_with_its_project() {
    let mut editor = Editor::new();
    editor.widen_locked();
    editor.click("A blank system");
    assert_eq!(editor.open_names()[..4], TURRET);
    assert!(!editor.shows("arena"));
}

#[test]
fn a_restart_with_ones_own_file_shows_only_that_and_a_failed_open_changes_nothing() {
    let (home, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("Mine.json");
    let mut first = Editor::start(Some(home.path()), Vec::new());
    first.open(&path);
    assert_eq!(first.open_names(), TURRET);
    drop(first);
    std::fs::write(&path, TIPPER.json).unwrap();
    assert_eq!(Editor::start(Some(home.path()), vec![path]).open_names(), ["Mine"]);
}

#[test]
fn each_design_brings_its_own_preview() {
    let mut editor = Editor::with_loop();
    let own_loop = editor.preview().scenario;
    editor.run("Open TankControl");
    assert!(editor.shows("Response") && editor.preview().scenario != own_loop);
    editor.run("Open PossumDweeb");
    assert!(editor.shows("Swarm arena") && editor.preview().role_of(editor.document()).is_some());
    editor.run("Open Guard");
    assert!(!editor.shows("arena") && !editor.shows("Response") && editor.shows("Add a preview"));
    editor.key(Key::F5);
    assert!(!editor.preview().running);

    editor.click_containing("System Controller");
    assert!(editor.shows("Response") && editor.preview().scenario == own_loop);
}

#[test]
fn the_world_is_the_largest_thing_in_its_preview_and_no_plot_is_portrait() {
    let mut editor = Editor::new();
    let (arena, charts) = (editor.control("Turret arena").rect(), editor.control("Strip charts").rect());
    assert!(arena.size().min_elem() > 320.0 && arena.area() > 2.0 * charts.area(), "{arena:?}");
    editor.run("Open CruiseControl");
    assert!(editor.control("Response").rect().height() > 270.0);
    editor.run("Open Tipper");
    for (tab, plot) in [(Key::Num2, "Plot of Service"), (Key::Num4, "Control surface"), (Key::Num7, "Control surface")]
    {
        editor.ctrl(tab);
        let size = editor.control(plot).rect().size();
        assert!(size.x > size.y, "{plot} is {size:?}");
    }
}

#[test]
fn idle_rules_are_folded_away_in_the_probe() {
    let mut editor = Editor::new();
    assert!(editor.shows("Strength of rule 4") && !editor.shows("Strength of rule 1"));
    editor.click("Not firing");
    assert!(editor.shows("Strength of rule 1: 0.00"));
}

#[test]
fn export_proposes_the_format_that_suits_the_design_and_unreal_is_checked_on_request() {
    let mut editor = Editor::new();
    for (example, format) in [("TankControl", "C header"), ("Dweeb", "C# class"), ("Tipper", "MATLAB .fis")] {
        editor.run(&format!("Open {example}"));
        editor.run("Export system");
        assert_eq!(editor.control("Format").value().as_deref(), Some(format));
        editor.click("Cancel");
    }
    assert!(!editor.shows("Unreal-compatible"));
    editor.run("Export system");
    editor.click("For Unreal's plugin…");
    assert!(editor.shows("Unreal-compatible"));
}
