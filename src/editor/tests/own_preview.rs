//! A design and its preview as one document, two designs side by side, and the gains of an older scenario.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Key, Vec2};
use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::model::{Edit, Place, System};
use fuzzyforge::internal::sim::{RunSummary, Scenario, Until, load};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Action, Editor};
use crate::editor::session::document::{Change, Revision, ScenarioEdit};

/// The sample heater with a short run, after a change.
fn heater(change: impl FnOnce(&mut Value)) -> String {
    let sample = include_str!("../../../tests/samples/preset-104-preview.json");
    let mut design: Value = serde_json::from_str(sample).unwrap();
    design["Editor"]["Preview"]["Plant"]["Duration"] = json!(40);
    change(&mut design);
    design.to_string()
}

/// An editor with these files open.
fn with_files(files: &[(&str, &str)]) -> (Editor, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let open: Vec<PathBuf> = files.iter().map(|it| folder.path().join(it.0)).collect();
    (Editor::start(Some(&folder.path().join("home")), open), folder)
}

fn with_heater() -> (Editor, TempDir) {
    with_files(&[("Heater.json", &heater(|_| {}))])
}

/// What the command line gives for a scenario or a design.
fn run_of(path: PathBuf) -> RunSummary {
    let scenario = load::scenario(&path).unwrap();
    load::setup(&scenario).unwrap().run(scenario.seed, Until::Over, &Default::default()).unwrap()
}

impl Editor {
    fn change(&mut self, change: impl Into<Change>) {
        let document = self.document().id;
        self.act(Action::Edit { document, name: "Edit".into(), change: change.into(), gesture: None });
        self.settle();
    }

    fn change_controller(&mut self, change: impl FnOnce(&mut Controller)) {
        let mut controller = Controller::clone(self.system().controller.as_ref().unwrap());
        change(&mut controller);
        self.change(Edit::SetController(Some(controller.into())));
    }

    fn own_scenario(&self) -> Arc<Scenario> {
        self.document().scenario(Revision::Present).unwrap().clone()
    }

    fn shown_run(&self) -> RunSummary {
        assert_eq!(self.preview().runs.edited.faults, []);
        self.preview().runs.edited.timeline.as_ref().unwrap().summary().clone()
    }

    fn unsaved_names(&self) -> Vec<String> {
        self.app().session.workspace().modified().map(|it| it.name()).collect()
    }
}

#[test]
fn a_design_and_its_preview_have_one_history_one_mark_and_one_save() {
    let (mut editor, folder) = with_heater();
    let (path, first) = (folder.path().join("Heater.json"), editor.shown_run());
    assert!(editor.shows("Response") && editor.preview().scenario == editor.document().id);
    assert_eq!(first, run_of(path.clone()));

    editor.change(ScenarioEdit::Numbers(vec![("PlantGain".into(), 1.5)]));
    assert_eq!(editor.unsaved_names(), ["Heater"]);
    assert!(editor.preview().runs.compared.timeline.is_none(), "the design itself is as it was saved");
    editor.change(ScenarioEdit::Numbers(vec![("PlantGain".into(), 1.0)]));
    assert!(editor.unsaved_names().is_empty());
    editor.change(Edit::SetParameter(2, 2.0));
    editor.change(ScenarioEdit::Seed(5));
    let edited = editor.shown_run();
    editor.ctrl(Key::S);
    assert!(editor.unsaved_names().is_empty() && run_of(path.clone()) == edited && edited != first);

    editor.ctrl(Key::Z);
    editor.ctrl(Key::Z);
    assert_eq!(editor.shown_run(), first);
    editor.save_as(&folder.path().join("Copy.json"));
    assert_eq!((run_of(folder.path().join("Copy.json")), run_of(path)), (first.clone(), edited));
    assert_eq!(editor.shown_run(), first);
}

#[test]
fn neither_half_is_worked_out_again_when_only_the_other_changes() {
    let (mut editor, _folder) = with_heater();
    let scenario = editor.own_scenario();
    editor.run("go to error ps");
    editor.drag(editor.centre("Peak handle of PS"), Vec2::new(-20.0, 0.0));
    assert!(editor.document().is_modified() && Arc::ptr_eq(&scenario, &editor.own_scenario()));

    editor.until(|editor| editor.document().is_analysed());
    let (document, design) = (editor.document().id, editor.document().design().clone());
    editor.act(Action::Edit { document, name: "Seed".into(), change: ScenarioEdit::Seed(9).into(), gesture: None });
    assert!(editor.document().is_analysed() && editor.document().design().is(&design));
    assert_eq!(Scenario::of_design(editor.system()).unwrap().unwrap().seed, 9);
    editor.act(Action::Undo);
    assert!(editor.document().is_analysed() && editor.own_scenario().seed == 1);
}

#[test]
fn names_the_step_and_shared_numbers_follow_within_one_undo_step() {
    let (mut editor, _folder) = with_heater();
    let (original, first) = (editor.system().clone(), editor.shown_run());
    let both = |editor: &Editor, name: &str| {
        [editor.document().chain().parameter(name), editor.own_scenario().constants.get(name)]
    };
    let undo = |editor: &mut Editor| {
        assert!(editor.preview().departures.is_empty() && editor.preview().runs.edited.faults.is_empty());
        editor.ctrl(Key::Z);
        assert!(*editor.system() == original && editor.shown_run() == first && editor.document().undo_name().is_none());
    };
    editor.change_controller(|it| it.rename("Drive", "Power"));
    assert_eq!(editor.shown_run().values, first.values);
    undo(&mut editor);
    editor.change_controller(|it| it.step = 0.25);
    undo(&mut editor);
    editor.change(Edit::SetParameter(4, 60.0));
    assert_eq!(both(&editor, "DriveMax"), [Some(60.0); 2]);
    undo(&mut editor);
    editor.change(ScenarioEdit::Numbers(vec![("DriveMax".into(), 5.0)]));
    assert_eq!(both(&editor, "DriveMax"), [Some(5.0); 2]);
    undo(&mut editor);
    editor.change_controller(|it| it.rename("DriveMax", "Top"));
    assert_eq!(both(&editor, "Top"), [Some(100.0); 2]);
    undo(&mut editor);
}

#[test]
fn a_preview_is_recovered_and_reloaded_with_its_design() {
    let (mut editor, folder) = with_heater();
    fs::write(folder.path().join("Heater.json"), heater(|it| it["Editor"]["Preview"]["Seed"] = json!(33))).unwrap();
    editor.until(|editor| editor.preview().seed == 33);
    editor.change(ScenarioEdit::Seed(4));
    let edited = editor.shown_run();
    drop(editor);

    let mut editor = Editor::start(Some(&folder.path().join("home")), Vec::new());
    assert_eq!(editor.preview().seed, 33);
    editor.click("Recover");
    assert_eq!((editor.shown_run(), editor.unsaved_names()), (edited, vec!["Heater".into()]));
}

#[test]
fn a_faulty_preview_is_reported_and_saved_as_it_is() {
    let text = heater(|it| it["Editor"]["Preview"]["Sed"] = json!(3));
    let (mut editor, folder) = with_files(&[("Heater.json", &text)]);
    assert!(editor.shows("Editor.Preview") && !editor.app().session.has_world() && editor.result().is_finite());
    editor.change(Edit::ReplaceSystem(System { preview: None, ..editor.system().clone() }.into()));
    editor.change(Edit::SetParameter(4, 60.0));
    editor.ctrl(Key::S);
    let saved = System::load(folder.path().join("Heater.json")).unwrap();
    assert_eq!(saved.preview, System::from_bytes(text.as_bytes()).unwrap().preview);
    assert_eq!(saved.parameters()[4].value.value, 60.0);
}

#[test]
fn giving_up_on_saving_a_preview_as_a_file_leaves_nothing_to_save() {
    let (mut editor, folder) = with_heater();
    editor.change(Edit::SetParameter(4, 60.0));
    editor.choose("Scenario", "Save scenario as…");
    editor.fill("Path", folder.path().join("Rig.json").to_str().unwrap());
    editor.click("Cancel");
    editor.ctrl(Key::S);
    assert!(editor.unsaved_names().is_empty() && !editor.shows("Cancel"));
}

#[test]
fn a_preview_goes_out_to_a_file_is_removed_and_comes_back_in() {
    let (mut editor, folder) = with_heater();
    let (path, first) = (folder.path().join("Rig.json"), editor.shown_run());
    editor.choose("Scenario", "Save scenario as…");
    editor.fill("Path", path.to_str().unwrap());
    assert!(run_of(path.clone()) == first && editor.preview().is_own() && editor.unsaved_names().is_empty());

    editor.choose("Scenario", "Remove the design's preview");
    assert!(editor.system().preview.is_none() && !editor.preview().is_own() && editor.shown_run() == first);
    editor.choose("Scenario", "Keep this scenario in the design");
    assert!(editor.preview().is_own() && editor.shown_run() == first && editor.unsaved_names().is_empty());

    // A scenario that is opened runs, although its design has one of its own.
    editor.open(&path);
    assert!(!editor.preview().is_own());
    editor.click("Scenario");
    editor.click_containing("Own preview");
    assert!(editor.preview().is_own());
}

#[test]
fn a_design_for_a_played_world_brings_its_scenario_and_takes_it_away_again() {
    let mut gunner: Value = serde_json::from_str(include_str!("../../../presets/turret/FireControl.json")).unwrap();
    let plain = gunner.to_string();
    gunner["Editor"]["Preview"] = json!({ "World": "turret", "Seed": 77 });
    let (mut editor, _folder) = with_files(&[("Plain.json", &plain), ("Gunner.json", &gunner.to_string())]);
    assert!(editor.shows("Turret arena") && editor.preview().seed == 77);
    editor.click("System Plain");
    assert!(editor.preview().seed != 77 && editor.preview().role_of(editor.document()).is_some());
    editor.click("System Gunner");
    assert!(editor.preview().seed == 77 && editor.unsaved_names().is_empty());
}

#[test]
fn an_extraction_takes_the_preview_to_the_project() {
    let text = heater(|it| {
        let mut spare = it["Outputs"][0].clone();
        spare["Name"] = json!("Spare");
        it["Outputs"].as_array_mut().unwrap().push(spare);
        it["Rules"].as_array_mut().unwrap().insert(0, json!("IF Error IS PB THEN Spare IS PB"));
    });
    let (mut editor, _folder) = with_files(&[("Heater.json", &text)]);
    let first = editor.shown_run();
    editor.ctrl(Key::Num3);
    editor.act(Action::Select(editor.document().id, Place::Rule(0, None)));
    editor.run("extract rules");
    editor.until(|editor| !editor.shows("Looking…"));
    editor.settle();
    editor.enter("Front");
    let project = editor.document().id;
    assert!(editor.document().project().is_some() && editor.preview().scenario == project);
    assert_eq!(editor.shown_run().values, first.values);

    editor.click_containing("System Front");
    assert_eq!(editor.preview().scenario, project);
    editor.ctrl(Key::Z);
    assert!(editor.document().is_system() && editor.preview().is_own() && editor.shown_run() == first);
}

#[test]
fn a_projects_preview_follows_a_rename_in_its_member_there_and_back() {
    let mut member: Value = serde_json::from_str(&heater(|_| {})).unwrap();
    let project = json!({ "ProjectVersion": 1, "Systems": ["Inner.json"], "Editor": member["Editor"].take() });
    member.as_object_mut().unwrap().remove("Editor");
    let (mut editor, _folder) = with_files(&[("Inner.json", &member.to_string()), ("Rig.json", &project.to_string())]);
    let first = editor.shown_run();
    editor.click("System Inner");
    editor.change_controller(|it| it.rename("Drive", "Power"));
    assert_eq!((editor.shown_run().values, editor.unsaved_names().len()), (first.values.clone(), 2));
    editor.ctrl(Key::Z);
    assert!(editor.shown_run() == first && editor.unsaved_names().is_empty());
}

#[test]
fn two_designs_run_side_by_side_under_their_own_names() {
    let bold = heater(|it| {
        it["Controller"]["Parameters"]["OutputGain"]["Value"] = json!(3);
        it["Editor"]["Preview"]["Plant"]["Duration"] = json!(9);
    });
    let (mut editor, folder) = with_files(&[("Bold.json", &bold), ("Mild.json", &heater(|_| {}))]);
    editor.choose("Compare", "With Bold");
    assert!(editor.shows(": Mild, Bold, "));
    let alone = folder.path().join("Alone.json");
    fs::write(&alone, heater(|it| it["Controller"]["Parameters"]["OutputGain"]["Value"] = json!(3))).unwrap();
    assert_eq!(*editor.preview().runs.compared.timeline.as_ref().unwrap().summary(), run_of(alone));

    // The choice outlasts a visit to the other design, and follows what was done there.
    editor.click("System Bold");
    editor.change(Edit::SetParameter(2, 0.8));
    editor.click("System Mild");
    assert_eq!(*editor.preview().runs.compared.timeline.as_ref().unwrap().summary(), editor.shown_run());
    editor.click_containing("System Bold");
    editor.change_controller(|it| it.signals[0].value = "1 +".into());
    editor.click("System Mild");
    assert!(editor.shows("Bold cannot be compared"));
    editor.choose("Compare", "With the saved design");
    assert!(editor.shows(": Fuzzy, ") && !editor.shows("cannot be compared"));
}

#[test]
fn designs_whose_long_names_start_alike_are_told_apart_in_the_measures() {
    let design = heater(|_| {});
    let (mut editor, _folder) = with_files(&[("DryerLoop_v12.json", &design), ("DryerLoop_v13.json", &design)]);
    editor.choose("Compare", "With DryerLoop_v12");
    assert!(editor.shows(": …13, …12, "));
}

#[test]
fn the_gains_of_an_older_scenario_move_into_its_design_as_one_step() {
    let scenario = include_str!("../../../tests/samples/scenario-2.json").replace("built-in:FuzzyPD", "Mine.json");
    let system = include_str!("../../../presets/plant/FuzzyPD.json");
    let (mut editor, folder) = with_files(&[("Mine.json", system), ("Old.json", &scenario)]);
    let (first, constants) = (editor.shown_run(), editor.preview().setup.constants.clone());
    assert!(editor.shows("an export of Mine leaves them out"));
    editor.click("Move the gains into the design");
    editor.until(|editor| editor.shows("The run stays the same"));
    editor.click("Move");
    assert_eq!(
        (editor.document().chain().parameter("Gain"), editor.shown_run().values),
        (Some(1.0), first.values.clone())
    );
    assert!(!editor.shows("leaves them out") && editor.preview().setup.constants.get("Gain").is_none());

    editor.ctrl(Key::Z);
    assert!(editor.unsaved_names().is_empty() && editor.preview().setup.constants == constants);
    editor.ctrl(Key::Y);
    editor.ctrl(Key::S);
    assert_eq!(run_of(folder.path().join("Old.json")).values, first.values);
}
