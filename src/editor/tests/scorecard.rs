//! The scorecard of a live world.

use egui::Vec2;

use super::Editor;

#[test]
fn a_verdict_is_withdrawn_while_a_drag_changes_the_design() {
    let mut editor = Editor::new();
    editor.fill("Gate", "0.3");
    editor.click("Compare");
    editor.until(|editor| editor.shows(", over 50 seeds"));
    let handle = editor.centre("Right foot handle of Locked");
    editor.hold(handle, Vec2::new(40.0, 0.0));
    assert!(!editor.shows(", over 50 seeds") && editor.shows("Waiting for the edit to end"));
    editor.release(handle + Vec2::new(40.0, 0.0));
    editor.until(|editor| editor.shows(", over 50 seeds"));
}
