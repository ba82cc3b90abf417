//! A loop's margins beside its measures.

use egui::{Key, Vec2};
use fuzzyforge::internal::sim::margins;

use super::Editor;
use crate::editor::session::preview::Run;

/// The sample heater, with coarse samples so that its margins are found quickly.
fn with_heater(change: impl FnOnce(String) -> String) -> Editor {
    let sample = include_str!("../../../tests/samples/preset-104-preview.json").replace("\"Step\": 0.5", "\"Step\": 4");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Heater.json");
    std::fs::write(&path, change(sample)).unwrap();
    Editor::start(None, vec![path])
}

fn has_margins(editor: &Editor) -> bool {
    let runs = &editor.preview().runs;
    [&runs.edited, &runs.compared, &runs.baseline].iter().all(|run| run.timeline.is_none() || run.margins.is_current)
}

/// The gain margin of a run's own setup, as a table shows it.
fn gain_margin(run: &Run) -> String {
    let found = margins::of(run.timeline.as_ref().unwrap().setup(), 1, &Default::default()).unwrap();
    found.unwrap();
    margins::cells(found)[0].clone()
}

#[test]
fn margins_wait_for_the_end_of_a_drag_and_then_follow_it() {
    let mut editor = with_heater(|sample| sample);
    editor.until(has_margins);
    editor.settle();
    let (before, of_pid) = (gain_margin(&editor.preview().runs.edited), gain_margin(&editor.preview().runs.baseline));
    assert!(editor.shows(&format!("Gain margin: {before}, {of_pid}")) && editor.shows("IAE (°C·s): "));

    editor.ctrl(Key::Num2);
    editor.run("go to error ps");
    let handle = editor.centre("Peak handle of PS");
    editor.hold(handle, Vec2::new(-30.0, 0.0));
    let runs = &editor.preview().runs;
    assert!(!runs.edited.margins.is_current && runs.baseline.margins.is_current);
    assert!(editor.shows(&format!("Gain margin: {before}, …, {of_pid}")));

    editor.release(handle);
    editor.until(has_margins);
    editor.settle();
    let after = gain_margin(&editor.preview().runs.edited);
    assert!(after != before && editor.shows(&format!("Gain margin: {after}, {before}, {of_pid}")));
}

#[test]
fn a_drive_at_its_limit_has_no_margins_and_the_other_measures_unfold() {
    let mut editor = with_heater(|sample| sample.replace("20 + Response", "0.1 * Response"));
    editor.until(has_margins);
    editor.settle();
    assert!(editor.shows("Gain margin: loop open, loop open") && !editor.shows("Undershoot"));
    editor.click("More measures");
    assert!(editor.shows("Undershoot %: 0, 0"));
}
