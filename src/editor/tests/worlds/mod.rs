//! The toy world keeps the contract of a world, and gets everything else.

mod toy;

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use fuzzyforge::internal::model::{Edit, Rule};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Scenario, Setup, Until, WorldKind, load};

use super::Editor;
use super::fixtures::chain;
use crate::editor::session::preview::PreviewAction;
use crate::editor::session::preview::scorecard::Scorecard;
use crate::editor::ui::action::Action;

#[test]
fn a_new_world_gets_roles_rewinding_comparing_and_tuning() {
    let mut editor = Editor::new();
    editor.run("toy preview");
    assert_eq!(editor.document().name(), "Heater");
    editor.click("Roles");
    assert!(editor.shows("System for Thermostat") && editor.shows("Gives Heating"));
    editor.key(Key::Escape);

    editor.run_to(10);
    let latest = editor.preview().runs.position();
    editor.press(Modifiers::SHIFT, Key::F6);
    editor.settle();
    let earlier = editor.timeline().sample(latest - 2).unwrap()[0];
    assert_eq!(editor.preview().runs.position(), latest - 1);
    assert!((editor.document().probe.shown()[0] - (toy::TARGET - earlier)).abs() < 1e-4, "the probe shows that step");

    editor.click("Compare");
    editor.run("go to heating on");
    editor.fill("Value", "1");
    editor.until(|editor| editor.shows("Worse, over 8 seeds"));
    assert!(editor.shows("Saved: Temperature") && editor.shows("Edited: Temperature"));

    editor.click("Tune");
    editor.click("Start tuning");
    editor.until(|editor| editor.shows("Better. Comfort on 30 unseen seeds"));
    editor.click("Apply");
    editor.until(|editor| editor.shows("Better, over 8 seeds"));
}

/// Saves the user's own heater, and a scenario that gives `systems` a room of this description.
fn own_room(folder: &Path, description: &str, systems: &[&str]) -> PathBuf {
    std::fs::write(folder.join("Mine.json"), toy::HEATER.json).unwrap();
    let scenario = serde_json::json!({ "World": "toy", "Room": description, "Systems": systems });
    std::fs::write(folder.join("room.json"), scenario.to_string()).unwrap();
    folder.join("room.json")
}

impl Editor {
    fn steer(&mut self, action: PreviewAction) {
        self.act(Action::Preview(self.preview().kind, action));
        self.settle();
    }

    /// Shows the run's last step, and gives its comfort.
    fn final_comfort(&mut self) -> Option<f64> {
        self.steer(PreviewAction::Restart);
        self.steer(PreviewAction::Speed(64.0));
        self.steer(PreviewAction::Run);
        self.until(|editor| !editor.preview().running && !editor.preview().is_pending());
        assert_eq!(self.preview().runs.position(), toy::LENGTH);
        self.timeline().summary().values[0]
    }
}

#[test]
fn a_written_world_runs_alike_with_or_without_roles_and_at_either_pace() {
    let mut comforts = Vec::new();
    for description in ["played", "played, with a role", "whole", "whole, with a role"] {
        let folder = tempfile::tempdir().unwrap();
        let path = own_room(folder.path(), description, &["Mine.json"]);
        let scenario = load::scenario(&path).unwrap();
        assert_eq!(Scenario::read(scenario.write().as_bytes()).unwrap(), scenario);
        let summary = load::setup(&scenario).unwrap().run(1, Until::Over, &Progress::default()).unwrap();

        let mut editor = Editor::start(None, vec![path]);
        assert_eq!(editor.document().name(), "Mine");
        assert_eq!(editor.final_comfort(), summary.values[0], "{description}");
        editor.steer(PreviewAction::Seek(7));
        let chill = toy::TARGET - editor.timeline().sample(6).unwrap()[0];
        assert_eq!(editor.document().probe.shown(), [chill], "{description}");

        editor.run("go to heating on");
        editor.fill("Value", "1");
        comforts.push([summary.values[0], editor.final_comfort()].map(Option::unwrap));
    }
    assert!(comforts[0][1] < comforts[0][0] && comforts.iter().all(|it| *it == comforts[0]), "{comforts:?}");
}

#[test]
fn a_role_with_no_stock_system_waits_for_the_users_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = own_room(folder.path(), "played, with a role", &[]);
    let mut setup = load::setup(&load::scenario(&path).unwrap()).unwrap();
    assert_eq!(setup.start(1).faults()[0].path, "Systems");
    load::assign_roles(&mut setup, &[Source::Unsaved("Mine".into())], &[chain(&toy::HEATER.system())]).unwrap();
    assert_eq!(setup.start(1).faults(), []);

    let mut editor = Editor::new();
    editor.open(&path);
    editor.steer(PreviewAction::Step(1));
    assert!(editor.shows("No system has the role Thermostat") && editor.preview().runs.position() == 0);

    editor.open(&folder.path().join("Mine.json"));
    editor.click("Run Mine");
    assert!(editor.final_comfort().is_some() && !editor.shows("No system has"));
}

#[test]
fn a_scenario_that_names_no_system_is_shown_with_the_stock_one() {
    let folder = tempfile::tempdir().unwrap();
    let editor = Editor::start(None, vec![own_room(folder.path(), "played, with a stock role", &[])]);
    assert_eq!(editor.open_names(), ["Heater"]);
    assert!(editor.shows("Compare"));
}

#[test]
fn a_played_world_without_roles_waits_while_its_system_is_broken() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(None, vec![own_room(folder.path(), "played", &["Mine.json"])]);
    editor.steer(PreviewAction::Step(1));
    let (document, rule) = (editor.document().id, Rule::new("IF Chill IS Icy THEN Heating IS On"));
    let change = Edit::ReplaceRule(1, rule).into();
    editor.act(Action::Edit { document, name: "Break a rule".into(), change, gesture: None });
    editor.steer(PreviewAction::Step(1));
    assert!(editor.preview().runs.position() == 1 && editor.shows("Mine: "));

    editor.ctrl(Key::Z);
    editor.steer(PreviewAction::Step(1));
    assert_eq!(editor.preview().runs.position(), 2);
}

#[test]
fn the_scorecard_tells_a_real_difference_from_none_and_can_be_cancelled() {
    let mut stock = Setup::stock(Scenario::stock(WorldKind::default()).constants);
    stock.constants.set("drones", "30").unwrap();
    let mut careless = stock.clone();
    careless.constants.set("gate", "0").unwrap();
    let progress = Progress::default();
    let score = |edited| Scorecard::compute(&stock, edited, 1, 5, &progress).map(|card| card.rows[0].1);
    assert!(score(&careless).is_some_and(|score| score.is_clear() && score.difference() < 0.0));
    assert!(score(&stock).is_some_and(|score| !score.is_clear() && score.difference() == 0.0));
    progress.cancel();
    assert_eq!(score(&careless), None);
}
