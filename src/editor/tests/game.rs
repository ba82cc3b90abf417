//! The live link in the window, with a client of the test's own.

mod remembering;
mod reviewing;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use egui::Key;
use serde_json::{Value, json};

use super::Editor;
use crate::editor::ui::action::UiAction;

struct Game(BufReader<TcpStream>);

impl Game {
    /// FireControl's answer for an agent that is sure of a threat, and cool.
    fn ask(&mut self, agent: &str, time: usize, aim_error: f64) -> f64 {
        let inputs = json!({ "AimError": aim_error, "ThreatPriority": 0.9, "WeaponHeat": 0.1 });
        let request = json!({ "system": "FireControl", "agent": agent, "time": time, "inputs": inputs });
        self.0.get_mut().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["outputs"]["FireAuthorization"].as_f64().unwrap()
    }
}

fn linked() -> (Editor, Game) {
    let mut editor = Editor::new();
    assert_eq!(editor.app().session.live_link().address(), None);
    editor.act(UiAction::LinkPort(0));
    editor.run("Game preview");
    editor.click("Turn on the link");
    let address = editor.app().session.live_link().address().unwrap();
    assert!(address.ip().is_loopback());
    (editor, Game(BufReader::new(TcpStream::connect(address).unwrap())))
}

#[test]
fn an_edit_reaches_the_game_and_a_faulty_one_does_not() {
    let (mut editor, mut game) = linked();
    // No frame is drawn while the game asks.
    let before = game.ask("turret", 0, 8.0);
    editor.until(|editor| editor.shows("Link on · 1 client"));
    editor.widen_locked();
    let after = game.ask("turret", 1, 8.0);
    assert!(after > before + 0.01, "{after} against {before}");

    editor.fill("Right foot", "-5");
    assert_eq!(game.ask("turret", 2, 8.0), after);
    editor.until(|editor| editor.shows("the game gets its last sound version"));

    editor.click("Turn off");
    assert_eq!(game.0.read_line(&mut String::new()).unwrap_or(0), 0);
}

#[test]
fn a_moment_is_explained_and_replayed_through_an_edit() {
    let (mut editor, mut game) = linked();
    let told: Vec<f64> = (0..10).map(|time| game.ask("turret-10", time, time as f64 * 8.0)).collect();
    game.ask("turret-9", 0, 100.0);
    editor.until(|editor| editor.shows("11 moments"));
    editor.click("Agent turret-10");
    editor.until(|editor| editor.document().probe.shown()[0] == 72.0);

    editor.fill("Right foot", "12");
    editor.until(|editor| editor.shows("1 of 11 moments would now differ"));
    editor.click_containing("would now differ");
    assert_eq!(editor.document().probe.shown()[0], 8.0);
    assert!(editor.result() > told[1]);

    // The pause holds the timeline while the game goes on.
    game.ask("turret-10", 10, 0.0);
    editor.key(Key::F6);
    assert_eq!((editor.document().probe.shown()[0], editor.result()), (16.0, told[2]));

    // Unsafe holds above 14 degrees, and the threat is never low.
    editor.until(|editor| editor.app().session.live_link().firing(editor.document()).is_some());
    assert_eq!(editor.app().session.live_link().firing(editor.document()).unwrap()[..2], [9.0 / 11.0, 0.0]);
}

#[test]
fn a_recording_saves_as_a_table_that_the_data_tab_opens() {
    let (folder, (mut editor, mut game)) = (tempfile::tempdir().unwrap(), linked());
    (0..3).for_each(|time| _ = game.ask("turret", time, time as f64));
    editor.until(|editor| editor.shows("3 moments"));
    let path = folder.path().join("run.csv");
    editor.click("Save the recording as CSV…");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|_| path.exists());
    editor.run("Load table");
    editor.fill("Path", path.to_str().unwrap());
    editor.until(|editor| editor.document().data().is_some_and(|data| data.has_expected()));
}

#[test]
fn a_port_in_use_is_named() {
    let (taken, mut editor) = (TcpListener::bind("127.0.0.1:0").unwrap(), Editor::new());
    editor.act(UiAction::LinkPort(taken.local_addr().unwrap().port()));
    editor.run("Live link");
    assert!(editor.shows("the port is in use") && editor.shows("Turn on the link"));
}
