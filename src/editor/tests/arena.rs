//! A designer's own enemy in the arena.

use std::fs;

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use fuzzyforge::internal::model::{Edit, Side, Variable};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::worlds::arena::{Behaviour, Bindings, Feed, Fight, SIZE, Signal, Weapon, presets};
use fuzzyforge::internal::sim::{Point, Until, load};
use fuzzyforge::internal::tune::Verdict;
use tempfile::TempDir;

use super::Editor;
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::Action;

impl Editor {
    /// The game's template, two clicks from a fresh start.
    fn fighting() -> Self {
        let mut editor = Self::new();
        editor.click_containing("A game enemy…");
        editor.click("Create");
        editor
    }

    fn fight(&self) -> &Fight {
        self.timeline().state().downcast().unwrap()
    }

    /// The index of an agent that is alive and carries out a behaviour.
    fn agent_that(&self, behaviour: Behaviour) -> Option<usize> {
        self.fight().agents.iter().position(|agent| agent.body.is_alive() && agent.behaviour == behaviour)
    }

    /// Where a place on the floor is on the screen, to within a few points.
    fn on_floor(&self, at: Point) -> egui::Pos2 {
        let rect = self.control("Enemy arena").rect();
        let room = rect.shrink(5.0).with_min_y(rect.top() + 22.0);
        let scale = (room.size() / vec2(SIZE.x as f32, SIZE.y as f32)).min_elem();
        room.center() + vec2((at.x - SIZE.x / 2.0) as f32, (SIZE.y / 2.0 - at.y) as f32) * scale
    }

    fn pause(&mut self) {
        self.key(Key::F5);
        assert!(!self.preview().running);
    }
}

/// A soldier with no preview, two of whose names mean nothing to the arena.
fn with_strange_names() -> (Editor, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut json: serde_json::Value =
        serde_json::from_str(&presets::SOLDIER.json.replace("Ammo", "Juice").replace("Chase", "Swoop")).unwrap();
    json["Editor"].as_object_mut().unwrap().remove("Preview");
    fs::write(folder.path().join("Drone.json"), json.to_string()).unwrap();
    (Editor::start(None, vec![folder.path().join("Drone.json")]), folder)
}

#[test]
fn the_template_fights_at_once_and_a_click_on_one_that_flees_says_why() {
    let mut editor = Editor::fighting();
    assert!(editor.preview().running && editor.preview().departures.is_empty());
    let decided = &editor.document().probe.decided[0];
    assert!(decided.verdict.winner == Some(0) && decided.lead > 0.1, "the probe starts on no tie");

    editor.until(|editor| editor.agent_that(Behaviour::Flee).is_some_and(|_| editor.fight().damage_dealt > 0.0));
    editor.pause();
    let Some(agent) = editor.agent_that(Behaviour::Flee) else { panic!("one that flees lives for a moment") };
    editor.click_at(editor.on_floor(editor.fight().agents[agent].body.position));
    assert!(editor.shows(&format!("Agent {} took up Flee", agent + 1)) && editor.shows("Action: Flee"));
    assert_eq!(editor.document().probe.shown()[0], editor.fight().agents[agent].asked.as_ref().unwrap().1.inputs[0]);
}

#[test]
fn stretching_low_over_all_of_health_makes_the_squad_flee_within_a_second() {
    let mut editor = Editor::fighting();
    editor.until(|editor| editor.agent_that(Behaviour::Attack).is_some());
    editor.pause();
    editor.click("Sets");
    editor.fill("Right", "1000");
    editor.run_to(editor.fight().steps + 60);
    assert_eq!(editor.agent_that(Behaviour::Attack).or(editor.agent_that(Behaviour::Patrol)), None);
}

#[test]
fn a_click_on_a_band_goes_back_to_that_choice_and_the_later_ones_stay_in_view() {
    let mut editor = Editor::fighting();
    editor.until(|editor| editor.fight().steps > 420);
    editor.pause();
    let record = editor.fight().record.clone();
    let agent = (0..5).find(|&agent| record.switches(agent) > 0).unwrap();
    let (choice, name) = (record.choices[agent][1], format!("Agent {}: ", agent + 1));
    let (lane, words) = editor
        .harness
        .query_by_label_contains(&name)
        .map(|it| (it.rect(), format!("{name}{} change", record.switches(agent))))
        .unwrap();
    let x = lane.left() + 20.0 + (lane.width() - 44.0) * (choice.step as f32 + 12.0) / 1200.0;
    editor.click_at(egui::pos2(x, lane.center().y));
    assert_eq!((editor.fight().steps, editor.preview().followed), (choice.step, Some(agent as u32)));
    assert!(editor.shows(&words) && editor.shows(&format!("Action: {}", record.actions[choice.action].label)));
}

#[test]
fn the_next_fight_follows_on_the_next_seed_and_changes_no_document() {
    let (mut editor, _folder) = with_strange_names();
    editor.run("Preview this system");
    editor.ctrl(Key::S);
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Speed(64.0)));
    editor.until(|editor| editor.preview().shown_seed() == 3);
    assert!(editor.preview().running && !editor.document().is_modified());
}

#[test]
fn what_is_unbound_is_shown_and_its_binding_is_kept_in_the_design() {
    let (mut editor, folder) = with_strange_names();
    assert!(!editor.app().session.has_preview());
    editor.run("Preview this system");
    assert!(editor.shows("Bindings: 2 unbound") && editor.shows("Swoop is unbound"));
    for (field, item) in [("Signal for Juice", "Ammo The rounds"), ("Behaviour for Swoop", "Chase Runs at")] {
        editor.click(field);
        editor.click_containing(item);
    }
    assert!(!editor.shows("unbound") && editor.preview().departures.is_empty());
    editor.key(Key::Escape);
    editor.ctrl(Key::S);

    let saved = load::setup(&load::scenario(&folder.path().join("Drone.json")).unwrap()).unwrap();
    assert_eq!(Bindings::of(saved.constants.world()).inputs[0].value, Feed::Signal(Signal::Ammo));
    let run = |setup: &fuzzyforge::internal::sim::Setup| setup.run(1, Until::Over, &Progress::default()).unwrap();
    assert_eq!(run(&saved), run(&editor.preview().setup));
    editor.ctrl(Key::Z);
    assert!(editor.shows("Bindings: 1 unbound"));
}

#[test]
fn an_enemy_with_an_error_says_so_and_no_other_runs_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let broken = presets::SOLDIER.json.replace("IF Ammo IS Low THEN", "IF Ammo IS Lwo THEN");
    fs::write(folder.path().join("Broken.json"), broken).unwrap();
    let mut editor = Editor::start(None, vec![folder.path().join("Broken.json")]);
    editor.key(Key::F5);
    editor.settle();
    assert!(editor.shows("Broken: ") && editor.preview().runs.position() == 0);
}

#[test]
fn a_renamed_input_keeps_its_signal() {
    let mut editor = Editor::fighting();
    editor.pause();
    editor.click("Variables");
    editor.key(Key::F2);
    editor.enter("Zest");
    assert_eq!(editor.system().inputs[0].name, "Zest");
    assert!(editor.preview().departures.is_empty());
    editor.run_to(10);
    assert_eq!(editor.fight().wiring.feeds[0], Some(Feed::Signal(Signal::Health)));
}

#[test]
fn a_renamed_weapon_stays_a_blade_and_a_new_action_gets_the_others_range() {
    let mut system = presets::SOLDIER.system();
    system.inputs.push(Variable::category("Weapon", ["Sword", "Bow"]));
    system.outputs.iter_mut().for_each(|output| output.range.max = 10.0);
    let mut editor = Editor::new();
    editor.act(Action::NewSystem("Corsair".into(), system.into()));
    editor.settle();
    editor.apply(Edit::RenameSet(Side::Input.at(4).set(0), "Hook".into()));
    editor.run_to(1);
    assert_eq!(editor.fight().wiring.weapons, [Some(Weapon::Blade), Some(Weapon::Gun)]);
    editor.run("Add output");
    assert_eq!(editor.system().outputs[5].range.max, 10.0);
}

#[test]
fn the_player_can_be_dragged_and_steered() {
    let mut editor = Editor::fighting();
    editor.click("Player");
    editor.click_containing("Manual");
    editor.pause();
    let to = Point::new(2.0, 2.0);
    let from = editor.on_floor(editor.fight().player.body.position);
    editor.drag(from, editor.on_floor(to) - from);
    assert!(editor.fight().player.body.position.distance(to) < 0.2);
    editor.key(Key::F5);
    editor.click_at(editor.on_floor(Point::new(1.0, 23.0)));
    editor.harness.key_down(Key::ArrowUp);
    let end = editor.fight().steps + 90;
    editor.until(|editor| editor.fight().steps >= end);
    let moved = editor.fight().player.body.position - to;
    assert!(moved.y > 2.0 && moved.x.abs() < 1.0, "{moved:?}");
}

#[test]
fn a_project_fights_and_a_members_probe_shows_its_own_part() {
    let folder = tempfile::tempdir().unwrap();
    let morale = r#"{ "Inputs": [{ "Name": "HP", "Range": { "Min": 0, "Max": 10 }, "Sets": [
            { "Name": "Low", "Function": { "Type": "Ramp", "Foot": 10, "Shoulder": 0 } }] }],
        "Outputs": [{ "Name": "Nerve", "Range": { "Min": 0, "Max": 100 }, "Sets": [
            { "Name": "None", "Function": { "Type": "Singleton", "Value": 0, "Tolerance": 0 } },
            { "Name": "Full", "Function": { "Type": "Singleton", "Value": 100, "Tolerance": 0 } }] }],
        "Settings": { "DefuzzificationMethod": "WeightedAverage" },
        "Rules": ["IF HP IS Low THEN Nerve IS None", "IF HP IS NOT Low THEN Nerve IS Full"] }"#;
    let mut brain: serde_json::Value = serde_json::from_str(&presets::SOLDIER.json.replace("Health", "Nerve")).unwrap();
    brain["Editor"].as_object_mut().unwrap().remove("Preview");
    let project = r#"{ "ProjectVersion": 1, "Systems": ["Morale.json", "Brain.json"] }"#;
    for (name, text) in [("Morale.json", morale), ("Brain.json", &brain.to_string()), ("Orc.json", project)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut editor = Editor::start(None, vec![folder.path().join("Orc.json")]);
    editor.click("Project Orc");
    editor.run("Preview this system");
    assert!(editor.preview().departures.is_empty());
    editor.until(|editor| editor.agent_that(Behaviour::Heal).is_some());
    editor.pause();
    let agent = (0..5)
        .min_by(|&a, &b| editor.fight().agents[a].body.health.total_cmp(&editor.fight().agents[b].body.health))
        .unwrap();
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Follow(Some(agent as u32))));
    editor.click("Nerve of Brain");
    let given = editor.fight().agents[agent].asked.as_ref().unwrap().1.inputs[0];
    assert!(given < 10.0 && (editor.document().probe.shown()[0] - 10.0 * given).abs() < 1e-9);
}

#[test]
fn comparing_calls_a_timid_squad_weaker_and_tuning_wins_the_asked_share_back() {
    let mut editor = Editor::fighting();
    editor.click("Sets");
    editor.fill("Right", "100");
    editor.click("Compare");
    editor.pause();
    editor.until(|editor| editor.shows("Weaker, over 50 seeds"));
    assert!(editor.shows("Time in Flee"));

    editor.click("Compare");
    editor.click("Tune");
    editor.fill("Share of wins", "40");
    assert_eq!(editor.system().preview.as_ref().unwrap()["Tuning"]["Wins"], 0.4);
    editor.click("Start tuning");
    let judged =
        |editor: &Editor| editor.app().session.tuning().search(editor.document().id)?.judgement().map(|it| it.verdict);
    editor.until(|editor| judged(editor).is_some());
    assert_eq!(judged(&editor), Some(Verdict::Better));
    editor.click("Apply");
    let runs = editor.preview().setup.run_seeds(1, 400, Until::Over, &Progress::default()).unwrap();
    let won = runs.iter().filter(|run| run.values[1] == Some(1.0)).count();
    assert!((130..=190).contains(&won), "{won} of 400");
}
