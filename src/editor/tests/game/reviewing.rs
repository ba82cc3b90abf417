//! What the Game tab says of a recording.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::ops::Range;

use egui::{Key, Shape};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Game, linked};
use crate::editor::tests::Editor;
use crate::editor::ui::action::UiAction;

impl Game {
    fn join(editor: &Editor) -> Self {
        Self(BufReader::new(TcpStream::connect(editor.app().session.live_link().address().unwrap()).unwrap()))
    }

    /// Asks for one orc at each of these frames.
    fn play(&mut self, frames: Range<usize>, inputs: impl Fn(usize) -> Value) {
        for batch in frames.collect::<Vec<_>>().chunks(200) {
            let request = |&frame: &usize| json!({ "agent": "orc", "time": frame, "inputs": inputs(frame) });
            let lines: String = batch.iter().map(|frame| format!("{}\n", request(frame))).collect();
            self.0.get_mut().write_all(lines.as_bytes()).unwrap();
            batch.iter().for_each(|_| assert!(self.0.read_line(&mut String::new()).unwrap() > 0));
        }
    }
}

/// The example's orc, which attacks at full health and flees at low health.
pub(super) fn orc() -> Value {
    serde_json::from_str(include_str!("../../../../examples/link/Orc.json")).unwrap()
}

/// An editor that serves a preset as `Orc`, and the folder that the preset is in.
pub(super) fn serving(preset: &Value) -> (TempDir, Editor, Game) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Orc.json");
    std::fs::write(&path, preset.to_string()).unwrap();
    let mut editor = Editor::start(None, vec![path]);
    editor.act(UiAction::LinkPort(0));
    editor.run("Live link");
    let game = Game::join(&editor);
    (folder, editor, game)
}

/// An editor that serves the orc with no memory and no knight.
fn with_orc() -> (TempDir, Editor, Game) {
    let mut preset = orc();
    preset["Inputs"].as_array_mut().unwrap().pop();
    preset["Editor"] = json!({ "Decisions": [{ "Name": "Action", "Outputs": ["Attack", "Flee", "Rest"] }] });
    serving(&preset)
}

fn near(health: f64) -> Value {
    json!({ "Health": health, "Distance": 12 })
}

#[test]
fn an_action_that_wins_every_sixth_frame_gets_a_sixth_of_the_band() {
    let (_folder, mut editor, mut game) = with_orc();
    let inputs = |frame: usize| near(if frame % 6 == 5 { 5.0 } else { 100.0 });
    game.play(0..6, inputs);
    editor.until(|editor| editor.shows("6 moments"));
    let plot = editor.control("Timeline").rect();
    let count = 6 * plot.width() as usize;
    game.play(6..count, inputs);
    editor.until(|editor| editor.shows(&format!("{count} moments")));

    let mut areas = std::collections::HashMap::<egui::Color32, f32>::new();
    for clipped in &editor.harness.output().shapes {
        if let Shape::Rect(shape) = &clipped.shape
            && plot.expand(1.0).contains_rect(shape.rect)
        {
            *areas.entry(shape.fill).or_default() += shape.rect.area();
        }
    }
    let least = areas.values().copied().fold(f32::MAX, f32::min) / areas.values().sum::<f32>();
    assert!(areas.len() == 2 && (least - 1.0 / 6.0).abs() < 0.01, "{areas:?}");
}

#[test]
fn a_restart_is_marked_whether_the_clock_goes_back_or_the_game_connects_anew() {
    let (_folder, mut editor, mut game) = with_orc();
    game.play(0..20, |_| near(90.0));
    editor.until(|editor| editor.shows("20 moments"));
    assert!(!editor.shows("Restarted") && !editor.shows("Reconnected"));
    game.play(0..20, |_| near(90.0));
    Game::join(&editor).play(50..70, |_| near(90.0));
    editor.until(|editor| editor.shows("60 moments"));
    assert!(editor.shows("Restarted after 19.00 s") && editor.shows("Reconnected after 19.00 s"));
}

#[test]
fn only_another_action_counts_as_a_difference() {
    let (_folder, mut editor, mut game) = with_orc();
    game.play(0..10, |frame| near(if frame < 7 { 100.0 } else { 20.0 }));
    editor.until(|editor| editor.shows("10 moments"));
    let mut differing_with = |set: &str, score: &str| {
        editor.run(&format!("go to {set}"));
        editor.fill("Value", score);
        let wanted: f64 = score.parse().unwrap();
        let review = |editor: &Editor| {
            let session = &editor.app().session;
            let review = session.live_link().review(session.workspace())?;
            let has_edit = review.timeline.moments.iter().any(|moment| moment.replayed.contains(&wanted));
            has_edit.then_some(review.differing)
        };
        editor.until(|editor| review(editor).is_some());
        review(&editor).unwrap()
    };
    assert_eq!(differing_with("attack yes", "0.875"), 0);
    assert_eq!(differing_with("flee no", "0.9375"), 7);
}

#[test]
fn a_design_with_errors_never_reaches_the_game_and_so_makes_no_difference() {
    let (mut editor, mut game) = linked();
    game.ask("turret", 0, 8.0);
    editor.fill("Right foot", "12");
    editor.until(|editor| editor.shows("1 of 1 moment would now differ"));
    editor.fill("Right foot", "-5");
    editor.until(|editor| !editor.shows("would now differ"));
}

#[test]
fn an_input_that_is_left_out_or_out_of_range_is_shown_until_the_design_fits_the_game() {
    let (_folder, mut editor, mut game) = with_orc();
    game.play(0..10, |frame| json!({ "Health": 20 * frame }));
    editor.until(|editor| editor.shows("10 moments"));
    assert!(editor.shows("Distance was not sent in 10 of 10 moments"));
    assert!(editor.shows("Health went up to 180, outside its range of 0 to 100, in 4 of 10 moments"));

    editor.click("Health of Orc");
    editor.click("Variables");
    editor.fill("Maximum", "200");
    editor.until(|editor| !editor.shows("outside its range"));
}

#[test]
fn the_probe_shows_the_games_moment_while_that_is_on_show_and_says_so() {
    let (mut editor, mut game) = linked();
    editor.run("Turret preview");
    editor.run_to(30);
    editor.press(egui::Modifiers::SHIFT, Key::F6);
    editor.run("Game preview");
    let told = game.ask("turret", 7, 8.0);
    editor.until(|editor| editor.shows("1 moment"));
    editor.key(Key::F5);
    assert_eq!(editor.result(), told);
    assert!(editor.shows("turret at 7.00 s") && !editor.shows("The run at"));

    editor.fill("AimError value", "3");
    assert!(editor.shows("Not the game's inputs"));
    editor.click("Follow the game");
    assert_eq!(editor.result(), told);
    editor.run("Turret preview");
    assert_eq!(editor.result(), editor.turret().authorization);
}
