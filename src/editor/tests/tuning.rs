//! The Tune tab on a design that has its loop in its own file.

use std::fs;

use egui::Key;
use egui_kittest::kittest::Queryable;
use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::model::signal::Parameter;
use fuzzyforge::internal::sim::{Contender, Extent, Scenario, Setup};

use super::Editor;

impl Editor {
    pub(super) fn open_search_settings(&mut self) {
        if self.harness.query_by_label("Rounds").is_none() {
            self.control("Search").scroll_to_me();
            self.harness.run_steps(3);
            self.click("Search");
        }
        self.control("Rounds").scroll_to_me();
        self.harness.run_steps(3);
    }

    pub(super) fn set_budget(&mut self, candidates: usize, rounds: usize) {
        self.open_search_settings();
        self.fill("Candidates", &candidates.to_string());
        self.fill("Rounds", &rounds.to_string());
    }

    fn tuning_the_heater(folder: &tempfile::TempDir) -> Self {
        let (path, mut editor) = (folder.path().join("heater.json"), Self::new());
        fs::write(&path, include_str!("../../../tests/samples/heater-loop.json")).unwrap();
        editor.open(&path);
        editor.click("Tune");
        editor
    }

    fn kept_scenario(&self) -> Scenario {
        Scenario::of_design(self.system()).unwrap().unwrap()
    }

    fn pid_gains(&self) -> Vec<Parameter> {
        let setup = Setup::stock(self.kept_scenario().constants);
        setup.constants.world().gain_parameters(&setup, Contender::Baseline).into_iter().map(|it| it.value).collect()
    }

    fn tune_and_apply(&mut self) {
        self.click("Start tuning");
        self.until(|editor| editor.shows(" before, "));
        assert!(self.shows("Tuned to the same goal, the PID goes from") && self.shows("The gain margin is"));
        self.click("Apply");
    }
}

#[test]
fn one_apply_takes_both_controllers_and_moves_only_what_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::tuning_the_heater(&folder);
    assert!(!editor.shows("Candidates"));
    editor.click("Lock RateGain");
    editor.click("Lock Kd");
    editor.fill("Most for Kp", "1.2");
    editor.set_budget(8, 5);
    let (before, pid) = (editor.system().clone(), editor.pid_gains());
    assert_eq!(pid[0].bounds, Some(Range::new(0.1, 1.2)));

    editor.tune_and_apply();
    let (after, tuned_pid) = (editor.system().clone(), editor.pid_gains());
    assert!(after.inputs == before.inputs && after.outputs == before.outputs && after.rules == before.rules);
    assert!(after.parameters()[0] != before.parameters()[0] && after.parameters()[1] == before.parameters()[1]);
    assert!(tuned_pid[0].value > 1.0 && tuned_pid[0].value <= 1.2 && tuned_pid[2] == pid[2], "{tuned_pid:?}");
    editor.ctrl(Key::Z);
    assert_eq!(*editor.system(), before);

    editor.control("Gains").scroll_to_me();
    editor.harness.run_steps(3);
    editor.click("Gains");
    editor.harness.get_by_role_and_label(egui::Role::CheckBox, "Sets").click();
    editor.settle();
    editor.tune_and_apply();
    assert!(editor.system().parameters() == before.parameters() && editor.system().inputs != before.inputs);
}

#[test]
fn the_goals_have_undo_and_are_saved_with_the_design() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::tuning_the_heater(&folder);
    editor.fill("Least gain margin", "3");
    editor.choose("Tune over", "Target");
    editor.fill("Values of Target", "40, 90");
    editor.click("Let the drive move freely");
    assert!(!editor.kept_scenario().goals.keeps_drive_calm);
    editor.ctrl(Key::Z);
    editor.ctrl(Key::S);

    let saved = fuzzyforge::System::from_bytes(&fs::read(folder.path().join("heater.json")).unwrap()).unwrap();
    let goals = Scenario::of_design(&saved).unwrap().unwrap().goals;
    assert!(goals.keeps_drive_calm && goals.gain_margin == Some(3.0) && goals.over[0].value == [40.0, 90.0]);
    assert_eq!(goals.moving.map(|moving| moving.sets), Some(Extent::Nothing));

    editor.fill("Values of Target", &(1..=25).map(|value| value.to_string()).collect::<Vec<_>>().join(" "));
    assert!(editor.shows("25 cases to tune over, and the limit is 24"));
}
