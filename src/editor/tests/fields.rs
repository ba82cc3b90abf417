//! What is typed into a field takes effect however the field is left.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::Editor;

impl Editor {
    /// Replaces a field's text, and stays in the field.
    fn type_into(&mut self, field: &str, text: &str) {
        self.click(field);
        self.ctrl(Key::A);
        self.write(text);
    }
}

#[test]
fn a_typed_number_survives_a_click_on_a_checkbox() {
    let mut editor = Editor::new();
    editor.type_into("Right foot", "11");
    editor.click("Inverted");
    assert!(editor.params("AimError", "Locked")[3] == 11.0 && editor.system().inputs[0].sets[0].function.inverted);

    editor.click("Variables");
    editor.run("preview panel");
    editor.click("More settings");
    // The commit makes the offer to rescale appear above the checkbox, in the middle of the click.
    editor.type_into("Maximum", "200");
    editor.click("Clamp to the range");
    assert_eq!((editor.system().inputs[0].range.max, editor.system().inputs[0].clamp), (200.0, false));

    editor.click("Rules");
    editor.click("Weight, group and note");
    editor.type_into("Weight", "0.5");
    editor.click("Rule 1 is on");
    assert_eq!((editor.system().rules[0].syntax().weight, editor.system().rules[0].enabled), (0.5, false));
}

#[test]
fn the_last_keystroke_and_the_whole_click_may_share_a_frame() {
    let mut editor = Editor::new();
    editor.type_into("Right foot", "1");
    let pos = editor.centre("Inverted");
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    editor.harness.input_mut().events.extend([
        Event::Text("2".into()),
        Event::PointerMoved(pos),
        button(true),
        button(false),
    ]);
    editor.settle();
    assert!(editor.params("AimError", "Locked")[3] == 12.0 && editor.system().inputs[0].sets[0].function.inverted);
}

#[test]
fn a_field_commits_when_it_is_folded_away_or_left_for_a_drag_or_another_window() {
    let mut editor = Editor::new();
    editor.click("Label, note and height");
    editor.type_into("Height", "0.5");
    editor.click("Label, note and height");
    assert_eq!(editor.system().inputs[0].sets[0].function.height, 0.5);

    editor.type_into("Right shoulder", "1");
    editor.widen_locked();
    assert!(editor.params("AimError", "Locked")[2] == 1.0 && editor.params("AimError", "Locked")[3] > 12.0);

    editor.type_into("Right foot", "9");
    editor.harness.event(Event::WindowFocused(false));
    editor.settle();
    assert_eq!(editor.params("AimError", "Locked")[3], 9.0);
}

#[test]
fn a_command_sees_the_value_that_was_just_typed() {
    let mut editor = Editor::new();
    editor.type_into("AimError value", "7");
    editor.ctrl(Key::P);
    editor.type_into("AimError value", "8");
    editor.click("Pin this point");
    assert_eq!(editor.system().pins.iter().map(|pin| pin.inputs[0].1).collect::<Vec<_>>(), [7.0, 8.0]);
}

#[test]
fn a_key_cannot_swap_the_set_under_a_drag() {
    let mut editor = Editor::new();
    let (handle, stock) = (editor.centre("Right foot handle of Locked"), editor.system().clone());
    editor.hold(handle, vec2(20.0, 0.0));
    editor.press(Modifiers::ALT, Key::ArrowDown);
    editor.harness.hover_at(handle + vec2(40.0, 0.0));
    editor.release(handle + vec2(40.0, 0.0));
    assert_eq!(editor.system().inputs[0].sets[1..], stock.inputs[0].sets[1..]);
}
