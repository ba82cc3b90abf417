//! The Game tab for designs with a memory.

use std::io::{BufRead, Write};

use egui::Key;
use fuzzyforge::internal::model::{Edit, System};
use serde_json::{Value, json};

use super::Game;
use super::reviewing::{orc, serving};
use crate::editor::session::document::Change;
use crate::editor::session::live_link::LinkAction;
use crate::editor::session::review::Review;
use crate::editor::tests::{Action, Editor};

impl Game {
    fn answer(&mut self, agent: &str, time: f64, inputs: Value) -> Value {
        writeln!(self.0.get_mut(), "{}", json!({ "agent": agent, "time": time, "inputs": inputs })).unwrap();
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn action(&mut self, time: f64, health: f64, knight: &str) -> Value {
        self.answer("orc", time, json!({ "Health": health, "Distance": 5, "Knight": knight }))["decisions"]["Action"]
            .take()
    }

    /// The total of [`wounds`] for an agent that is hit at a steady rate.
    fn wounds(&mut self, agent: &str, time: f64) -> f64 {
        self.answer(agent, time, json!({ "Hits": 1, "Distance": 5, "Knight": 0 }))["outputs"]["Wounds"]
            .as_f64()
            .unwrap()
    }
}

impl Editor {
    /// The review of so many moments, once it is of the design as it is now.
    fn reviewed(&mut self, moments: usize) -> &Review {
        fn review(editor: &Editor) -> Option<&Review> {
            editor.app().session.live_link().review(editor.app().session.workspace())
        }
        self.until(|editor| {
            review(editor).is_some_and(|it| it.moments == moments && it.design.is(editor.document().design()))
        });
        review(self).unwrap()
    }

    fn edit_to(&mut self, preset: &Value) {
        let system = System::from_bytes(preset.to_string().as_bytes()).unwrap();
        let (document, change) = (self.document().id, Change::System(Edit::ReplaceSystem(system.into())));
        self.act(Action::Edit { document, name: "Edit".into(), change, gesture: None });
        self.settle();
    }
}

/// The orc in a controller that adds up its hits, and takes them off its health.
fn wounds(gain: f64) -> Value {
    let mut preset = orc();
    preset["SchemaVersion"] = json!(104);
    preset["Controller"] = json!({
        "Step": 1,
        "Inputs": [{ "Name": "Hits" }],
        "Parameters": { "Gain": gain },
        "Signals": { "Wounds": "integral(Gain * Hits)", "Health": "100 - Wounds" },
        "Outputs": ["Wounds"]
    });
    preset
}

#[test]
fn the_probe_explains_a_moment_by_what_the_agent_remembered() {
    let (_folder, mut editor, mut game) = serving(&orc());
    let actions = [(0.0, 100.0), (0.75, 20.0), (1.5, 20.0)].map(|(time, health)| game.action(time, health, "Open"));
    assert_eq!(actions, ["Attack", "Attack", "Flee"]);
    assert_eq!(editor.reviewed(3).differing, 0);
    editor.act(Action::Link(LinkAction::Seek(1)));
    editor.settle();
    assert!(editor.shows("eeping to Attack for 0.25 s more"));
    editor.key(Key::F6);
    assert!(!editor.shows("eeping to Attack"));
}

#[test]
fn a_least_time_is_tried_on_a_game_that_was_recorded_with_no_memory() {
    let mut forgetful = orc();
    forgetful["Editor"]["Decisions"][0] = json!({ "Name": "Action", "Outputs": ["Attack", "Flee", "Rest"] });
    let (_folder, mut editor, mut game) = serving(&forgetful);
    (0..8).for_each(|frame| _ = game.action(f64::from(frame) / 4.0, [100.0, 20.0][frame as usize % 2], "Open"));
    assert_eq!(editor.reviewed(8).differing, 0);

    forgetful["Editor"]["Decisions"][0]["MinTime"] = json!(1);
    editor.edit_to(&forgetful);
    let differing: Vec<bool> = editor.reviewed(8).timeline.moments.iter().map(|it| it.differs).collect();
    assert_eq!(differing, [false, true, false, true, false, false, true, false]);
}

#[test]
fn only_the_moments_before_an_edit_of_a_gain_would_differ() {
    let (_folder, mut editor, mut game) = serving(&wounds(1.0));
    (0..4).for_each(|time| _ = ["a", "b"].map(|agent| game.wounds(agent, time.into())));
    assert_eq!(editor.reviewed(8).differing, 0);
    assert_eq!(editor.document().probe.shown()[0], 97.0);

    editor.edit_to(&wounds(30.0));
    assert_eq!([4.0, 5.0, 6.0].map(|time| game.wounds("a", time)), [4.0, 34.0, 64.0]);
    let review = editor.reviewed(11);
    let replayed: Vec<f64> = review.timeline.moments.iter().map(|moment| moment.replayed[0]).collect();
    assert_eq!((replayed, review.differing), (vec![0.0, 30.0, 60.0, 90.0, 4.0, 34.0, 64.0], 6));
    // Health is low, under 60, after 60, 90 and 64 wounds.
    assert_eq!(review.firing[0][1], 5.0 / 11.0);
}

#[test]
fn a_replay_of_the_latest_moments_starts_from_the_states_that_the_agents_had() {
    let (_folder, mut editor, mut game) = serving(&wounds(1.0));
    (0..10).for_each(|time| _ = ["a", "b"].map(|agent| game.wounds(agent, time.into())));
    let design = editor.reviewed(20).design.clone();
    let review = Review::of(&editor.app().session.live_link().snapshot, "Orc", &design, None, 6);
    assert_eq!((review.moments, review.differing, review.is_cut_short), (6, 0, true));
}

#[test]
fn a_recorded_category_keeps_its_meaning_when_the_values_are_put_in_another_order() {
    let (_folder, mut editor, mut game) = serving(&orc());
    assert_eq!([game.action(0.0, 100.0, "Open"), game.action(1.0, 100.0, "Shielded")], ["Attack", "Flee"]);
    let mut swapped = orc();
    for (at, name) in ["Shielded", "Open"].into_iter().enumerate() {
        swapped["Inputs"][2]["Sets"][at]["Name"] = json!(name);
    }
    editor.edit_to(&swapped);
    let review = editor.reviewed(2);
    assert_eq!((review.differing, review.timeline.moments[0].update.inputs[2]), (0, 1.0));
}
