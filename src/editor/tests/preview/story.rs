//! The swarm shows what each of its scenarios is about.

use egui::Key;
use fuzzyforge::internal::model::Edit;
use fuzzyforge::internal::sim::worlds::swarm::{bully_id, presets};

use crate::editor::session::preview::PreviewAction;
use crate::editor::tests::Editor;
use crate::editor::ui::action::Action;

fn watching(scenario: &str) -> Editor {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.watch(scenario);
    editor
}

impl Editor {
    fn watch(&mut self, scenario: &str) {
        self.click("Scenario");
        self.click_containing(scenario);
    }
}

#[test]
fn a_chosen_scenario_runs_at_its_own_speed_and_starts_unzoomed() {
    let mut editor = watching("Possum ");
    assert!(editor.preview().running && editor.preview().speed == 0.25);
    editor.until(|editor| editor.shows("Close up"));
    editor.harness.hover_at(editor.centre("Swarm arena"));
    editor.harness.event(egui::Event::Zoom(3.0));
    editor.until(|editor| editor.shows("Zoomed"));
    editor.watch("Twiddle A random");
    assert!(!editor.shows("Zoomed") && editor.preview().speed == 1.0 && editor.shows("Legend: Chased"));
}

#[test]
fn a_dweebs_rule_reads_as_the_number_that_it_concludes() {
    let mut editor = Editor::new();
    editor.run("Swarm preview");
    editor.click("Rules");
    (0..2).for_each(|_| editor.key(Key::ArrowDown));
    assert_eq!(editor.document().selection.rules(), [2]);
    assert_eq!(editor.control("Set of conclusion 1").value().unwrap(), "0.6");
}

#[test]
fn the_probe_follows_a_fuzzy_bully_and_says_when_bullies_do_not_run_its_rules() {
    let mut editor = watching("Fuzzy bullies ");
    editor.key(Key::F5);
    editor.click("System Bully");
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Follow(Some(bully_id(2)))));
    editor.settle();
    let steering = editor.swarm().steering(bully_id(2), &editor.preview().setup).unwrap();
    assert!(editor.shows("Following bully 2") && editor.document().probe.shown()[1] == steering.signals[0]);
    editor.act(Action::Preview(editor.preview().kind, PreviewAction::Follow(Some(0))));
    editor.settle();
    assert!(editor.shows("That agent runs another system"));

    editor.click("World");
    editor.choose("Bully brain", "Chase");
    editor.key(Key::Escape);
    assert!(editor.shows("These bullies simply chase, so Bully does not run here"));
    editor.click("Run Bully");
    assert_eq!(editor.preview().setup.constants.get("bully_brain"), Some(1.0));
}

#[test]
fn a_scenario_with_plain_bullies_is_not_disturbed_by_an_open_bully() {
    let mut editor = watching("Fuzzy bullies ");
    editor.click("System Bully");
    editor.watch("Possum ");
    assert_eq!(editor.document().name(), "PossumDweeb");
    assert!(editor.shows("play dead") && !editor.shows("does not run here"));
}

#[test]
fn a_slower_bully_is_worse_although_the_score_is_higher() {
    let mut editor = watching("Fuzzy bullies ");
    editor.key(Key::F5);
    editor.click("World");
    editor.fill("Steps", "200");
    editor.key(Key::Escape);
    editor.click("System Bully");
    editor.apply(Edit::RemoveRules(vec![0, 1]));
    editor.click("Compare");
    editor.until(|editor| editor.shows(", over 20 seeds"));
    assert!(editor.shows("Worse, over 20 seeds"));
}

#[test]
fn the_run_starts_again_when_another_dweeb_takes_over() {
    let mut editor = watching("Fuzzy bullies ");
    editor.until(|editor| editor.preview().runs.position() > 20);
    editor.key(Key::F5);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Mine.json"), presets::DECOY_DWEEB.json).unwrap();
    editor.open(&folder.path().join("Mine.json"));
    assert!(editor.shows("Mine runs in place of Dweeb") && editor.preview().runs.position() == 0);
}
