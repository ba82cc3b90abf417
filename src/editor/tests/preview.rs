mod following;
mod holders;
mod story;

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, vec2};
use fuzzyforge::internal::model::{Edit, Side, System};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::worlds::swarm::Swarm;
use fuzzyforge::internal::sim::worlds::turret::{Channel, FIRE_CONTROL, Signal, Turret};
use fuzzyforge::internal::sim::{Scenario, State, Timeline, Until, WorldKind, load};

use super::Editor;
use crate::editor::session::preview::Preview;
use crate::editor::ui::action::Action;

impl Editor {
    pub(super) fn preview(&self) -> &Preview {
        self.app().session.preview()
    }

    pub(super) fn timeline(&self) -> &Timeline {
        self.preview().runs.edited.timeline.as_ref().unwrap()
    }

    pub(super) fn turret(&self) -> &Turret {
        self.timeline().state().downcast().unwrap()
    }

    pub(super) fn swarm(&self) -> &Swarm {
        self.timeline().state().downcast().unwrap()
    }

    /// The system that the next step will run in a role.
    fn running_system(&self, role: usize) -> &System {
        self.preview().setup.controllers[role].chain().interface()
    }

    /// Draws frames until something is so, giving background work time to get there.
    pub(super) fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(started.elapsed() < Duration::from_secs(300), "it never happened");
            self.harness.step();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub(super) fn run_to(&mut self, step: usize) {
        self.key(Key::F5);
        self.until(|editor| editor.preview().runs.position() >= step);
        self.key(Key::F5);
    }
}

#[test]
fn a_drag_during_a_run_changes_the_next_steps_that_are_ordered() {
    let mut editor = Editor::new();
    editor.click("FireAuthorization of FireControl");
    editor.click("Start");
    editor.until(|editor| editor.turret().signals[Signal::AimError as usize] > 40.0);
    let handle = editor.centre("Right handle of Inhibit");
    editor.hold(handle, vec2(0.0, 0.0));
    let (mut untouched, stock) = (editor.turret().clone(), editor.preview().setup.clone());

    // Each of the test's frames is worth up to seven steps, and two frames' worth may be under way.
    let (before, under_way) = (untouched.steps, 14);
    editor.harness.hover_at(handle + vec2(150.0, 0.0));
    editor.until(|editor| editor.preview().runs.position() > before + under_way);
    let is_changed = |&step: &usize| {
        untouched.step(&stock);
        editor.timeline().sample(step).unwrap()[Channel::Authorization as usize] != untouched.authorization
    };
    assert!((before + 1..=before + under_way + 1).find(is_changed).is_some());
    assert!(editor.preview().running && editor.document().gesture().is_some());
}

#[test]
fn scrubbing_back_puts_that_steps_inputs_in_the_probe() {
    let mut editor = Editor::new();
    editor.choose("Speed", "8×");
    editor.run_to(40 * 60);
    let latest = editor.preview().runs.position();
    let rail = editor.control("Moment").rect();
    editor.drag(rail.center(), vec2(-0.35 * rail.width(), 0.0));
    while editor.turret().target.is_none() {
        editor.key(Key::ArrowLeft);
    }
    let step = editor.preview().runs.position();
    assert!(step + 30 * 60 < latest);
    let recorded = editor.timeline().sample(step).unwrap()[Channel::Authorization as usize];
    assert_eq!(editor.result(), recorded);
    assert_eq!(editor.document().probe.shown(), editor.turret().readings[FIRE_CONTROL].inputs);

    editor.click("Copy to sliders");
    editor.click("Reset");
    assert_eq!(editor.result(), recorded);
}

#[test]
fn a_seed_gives_the_same_result_at_any_speed_as_without_a_window() {
    let mut scenario = Scenario::stock(WorldKind::default());
    scenario.constants.set("drones", "12").unwrap();
    let setup = load::setup(&scenario).unwrap();
    let expected = setup.run(7, Until::Over, &Progress::default()).unwrap();
    for speed in ["½×", "64×"] {
        let mut editor = Editor::new();
        editor.click("World");
        editor.fill("Drones", "12");
        editor.fill("Seed", "7");
        editor.choose("Speed", speed);
        editor.key(Key::F5);
        editor.until(|editor| editor.preview().runs.is_over());
        assert_eq!(editor.timeline().state().measures(), expected.values, "{speed}");
    }
}

#[test]
fn a_faulty_system_leaves_its_last_sound_version_running_and_a_missing_signal_is_explained() {
    let mut editor = Editor::new();
    editor.fill("Right foot", "20");
    let sound = editor.system().clone();
    editor.fill("Right foot", "1");
    assert!(editor.shows("Running on the last sound version of FireControl"));
    assert_eq!(*editor.running_system(FIRE_CONTROL), sound);
    editor.ctrl(Key::Z);

    editor.ctrl(Key::I);
    editor.enter("Crowd");
    assert!(editor.shows("has no signal \"Crowd\"; it offers TargetDistance"));
    editor.click("Rename to a signal");
    editor.click_containing("DronesInRange How many");
    editor.click("Roles");
    editor.click("Add a signal to Fire control");
    editor.click_containing("TargetHealth");
    editor.key(Key::F6);
    assert_eq!(editor.turret().readings[FIRE_CONTROL].inputs[3..], [1.0, 1.0]);
}

#[test]
fn a_click_in_the_arena_adds_a_drone() {
    let mut editor = Editor::new();
    editor.click_at(editor.centre("Turret arena") + vec2(0.0, -80.0));
    let [drone] = editor.turret().drones[..] else { panic!() };
    assert!(drone.position.y > 1000.0 && drone.position.x.abs() < 1.0);
}

#[test]
fn experiments_are_scored_against_what_is_saved_and_can_be_undone() {
    let mut editor = Editor::new();
    editor.click("Compare");
    editor.click("Things to try");
    editor.click("Try: Widen Locked");
    editor.click("Try: Lower the gate to 0.50");
    editor.until(|editor| editor.shows("Worse, over 50 seeds"));
    let baseline = &editor.preview().comparison.as_ref().unwrap().setup;
    assert_eq!(
        (baseline.constants.get("gate"), baseline.controllers[FIRE_CONTROL].chain().interface()),
        (Some(0.64), editor.document().earlier_version().0.interface())
    );

    editor.ctrl(Key::Z);
    assert_eq!((editor.preview().setup.constants.get("gate"), editor.document().is_modified()), (Some(0.64), true));
    editor.choose("Compare with", "Pin the present ones");
    editor.ctrl(Key::Z);
    editor.until(|editor| editor.shows("Better, over 50 seeds"));
}

#[test]
fn a_saved_scenario_opens_its_whole_chain_from_wherever_it_is_moved() {
    let folder = tempfile::tempdir().unwrap();
    let (first, moved) = (folder.path().join("first"), folder.path().join("moved"));
    std::fs::create_dir_all(first.join("systems")).unwrap();
    let mut editor = Editor::new();
    editor.widen_locked();
    editor.fill("Gate", "0.7");
    editor.run("save scenario");
    assert!(editor.shows("must be saved before it"));
    editor.click("Cancel");
    editor.save_as(&first.join("systems/Mine.json"));
    editor.run("save scenario");
    editor.fill("Path", first.join("duel.json").to_str().unwrap());
    std::fs::rename(&first, &moved).unwrap();

    let opened = Editor::start(None, vec![moved.join("duel.json")]);
    assert_eq!(opened.document().name(), "Mine");
    assert_eq!(opened.preview().setup, editor.preview().setup);
}

#[test]
fn a_dweeb_is_followed_and_a_bully_dragged() {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    assert_eq!(editor.document().name(), "Dweeb");
    editor.run_to(20);
    let arena = editor.control("Swarm arena").rect();
    let on_screen = |at: fuzzyforge::internal::sim::Point| {
        arena.center() + vec2(at.x as f32 - 75.0, 75.0 - at.y as f32) * (arena.height() - 16.0) / 150.0
    };

    let dweeb = editor.swarm().dweebs[7];
    editor.click_at(on_screen(dweeb.position));
    let nearest = |editor: &Editor| {
        editor.swarm().bullies.iter().map(|bully| bully.position.distance(dweeb.position)).fold(f64::MAX, f64::min)
    };
    assert_eq!((editor.preview().followed, editor.document().probe.shown()[0]), (Some(dweeb.id), nearest(&editor)));

    let bully = on_screen(editor.swarm().bullies[0].position);
    editor.drag(bully, on_screen(dweeb.position) - bully);
    assert!(editor.document().probe.shown()[0] < 0.01);
    let step = editor.preview().runs.position();
    editor.press(Modifiers::SHIFT, Key::F6);
    assert_eq!(editor.preview().runs.position(), step - 1);
}

#[test]
fn tuning_is_previewed_applied_as_one_step_and_spares_what_the_user_changed() {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.click("Tune");
    editor.set_budget(8, 3);
    editor.click("Start tuning");
    editor.run("go to momentum always");
    editor.fill("Value", "0.25");
    let mine = editor.system().clone();
    editor.click("Tune");
    editor.until(|editor| editor.shows("unseen seeds"));
    editor.click("Run it in the preview");
    assert_ne!(*editor.running_system(0), mine);
    assert!(editor.shows("You have changed Momentum.Always"));

    editor.click("Apply, keeping mine");
    assert_eq!(editor.params("Momentum", "Always")[0], 0.25);
    assert_ne!(*editor.system(), mine);
    editor.ctrl(Key::Z);
    assert_eq!(*editor.system(), mine);
}

#[test]
fn a_tuning_result_outlasts_other_searches_and_renames_but_yields_the_preview_to_an_edit() {
    let mut editor = Editor::new();
    let search = |editor: &mut Editor| {
        editor.click("Tune");
        editor.set_budget(8, 3);
        editor.click("Start tuning");
        editor.until(|editor| editor.shows("unseen seeds"));
    };
    editor.run("Swarm preview");
    search(&mut editor);
    let (document, tuned) =
        (editor.document().id, editor.app().session.tuning().best_for(editor.document().id).unwrap().clone());
    assert_ne!(tuned.outputs[0].sets, editor.system().outputs[0].sets);
    editor.click("System FireControl");
    search(&mut editor);

    editor.click("System Dweeb");
    editor.click("Run it in the preview");
    assert!(editor.preview().is_tuned);
    let output = Side::Output.at(0);
    let renames = vec![Edit::RenameVariable(output, "Flee".into()), Edit::RenameSet(output.set(0), "Renamed".into())];
    editor.act(Action::Edit { document, name: "Rename".into(), change: Edit::All(renames).into(), gesture: None });
    editor.settle();
    assert!(!editor.preview().is_tuned);
    editor.click("Apply");
    assert!(editor.system().sets().zip(tuned.sets()).all(|(now, tuned)| now.2.function == tuned.2.function));
}

#[test]
fn a_hidden_preview_stays_hidden_for_another_design() {
    let mut editor = Editor::new();
    editor.run("open possum");
    assert!(editor.shows("Swarm arena"));
    editor.click("Hide the preview");
    editor.run("open turret");
    assert!(!editor.shows("arena") && editor.shows("Show the preview"));
}

#[test]
fn turning_on_compare_keeps_the_run_and_brings_the_baseline_level_with_it() {
    let mut editor = Editor::new();
    editor.choose("Speed", "8×");
    editor.run_to(300);
    editor.click_at(editor.centre("Turret arena") + vec2(0.0, -80.0));
    editor.run_to(600);
    let before = (editor.turret().steps, editor.turret().measures());
    editor.click("Compare");
    let baseline = editor.preview().runs.compared.state().unwrap();
    assert_eq!((editor.turret().steps, editor.turret().measures()), before);
    assert_eq!((baseline.steps(), baseline.measures()), before);
}

#[test]
fn quitting_asks_about_a_tuning_that_was_not_applied() {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.click("Tune");
    editor.set_budget(8, 3);
    editor.click("Start tuning");
    editor.until(|editor| editor.shows("unseen seeds"));
    editor.ctrl(Key::Q);
    assert!(editor.shows("What the tuner found for Dweeb will be lost"));
    editor.click("Apply");
    assert!(editor.shows("The changes to Dweeb will be lost") && !editor.app().session.is_quitting());
}
