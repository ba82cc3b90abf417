//! Only the left button moves the probe.

use egui::{Event, Modifiers, PointerButton, Pos2, vec2};

use super::Editor;

impl Editor {
    fn right_click_at(&mut self, pos: Pos2) {
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            let button = PointerButton::Secondary;
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }
}

#[test]
fn a_right_click_in_the_rule_viewer_leaves_the_probe_alone() {
    let mut editor = Editor::new();
    editor.run("rule viewer");
    let probed = |editor: &Editor| editor.document().probe.shown().to_vec();
    let (before, at) = (probed(&editor), editor.centre("Line of AimError") + vec2(20.0, 0.0));
    editor.right_click_at(at);
    assert_eq!(probed(&editor), before);
    editor.key(egui::Key::Escape);
    editor.click_at(at);
    assert_ne!(probed(&editor), before);
}
