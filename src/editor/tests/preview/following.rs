//! The probe shows the moment on show, or says that it does not.

use egui::Key;
use fuzzyforge::internal::sim::worlds::turret::Channel;

use crate::editor::session::preview::PreviewAction;
use crate::editor::tests::Editor;
use crate::editor::ui::action::Action;

#[test]
fn pausing_or_stepping_the_turret_puts_the_guns_own_figure_in_the_probe() {
    let mut editor = Editor::new();
    editor.run_to(30);
    assert_eq!(editor.result(), editor.turret().authorization);
    assert!(editor.shows(&format!("The run at {}", editor.preview().moment())));

    editor.fill("AimError value", "3");
    assert!(editor.shows("Not the run's inputs") && !editor.shows("The run at"));
    editor.key(Key::F6);
    assert_eq!(editor.result(), editor.turret().authorization);

    editor.click("Project Turret");
    assert_eq!(editor.document().probe.outputs()[2], editor.turret().authorization);
    editor.click("Hide the preview");
    assert!(!editor.shows("The run at"));
}

#[test]
fn with_no_target_the_probe_says_when_its_inputs_are_from() {
    let mut editor = Editor::new();
    editor.click("World");
    editor.fill("Spawn interval", "20");
    editor.key(Key::Escape);
    editor.choose("Speed", "8×");
    editor.run_to(8 * 60);
    let is_engaged = |&step: &usize| editor.timeline().sample(step).unwrap()[Channel::Authorization as usize] >= 0.0;
    let last = (0..8 * 60).find(|step| is_engaged(step) && !is_engaged(&(step + 1))).unwrap();
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Seek(last + 5)));
    editor.settle();
    let then = editor.preview().setup.spec().clock.describe(last);
    assert!(editor.shows(&format!("Last asked at {then}")) && !editor.shows("The run at"));
}

#[test]
fn the_swarm_says_that_the_probe_follows_only_while_it_does() {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.run_to(5);
    assert!(editor.shows("Click a dweeb or a bully to probe it"));
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Follow(Some(3))));
    editor.settle();
    assert!(editor.shows("the probe shows its rules"));
    editor.fill("BullyDistance value", "3");
    assert!(editor.shows("Following dweeb 3") && !editor.shows("the probe shows its rules"));
}

#[test]
fn pausing_a_plants_response_puts_that_instant_in_the_probe() {
    let mut editor = Editor::new();
    editor.run("Plant preview");
    editor.run_to(20);
    let path = editor.preview().path(editor.document()).unwrap();
    assert_eq!(Some(editor.document().probe.shown()[0]), path.value(0, editor.preview().runs.position()));
}
