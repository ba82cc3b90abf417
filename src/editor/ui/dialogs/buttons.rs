//! The row of buttons at a dialog's foot. Each of them closes the dialog, unless its function says otherwise.

use egui::{Align, Key, Layout, Ui};

use crate::editor::ui::widgets::{enabled_unless, primary_button};

/// One button, for a dialog that asks nothing.
pub fn close(ui: &mut Ui, caption: &str) {
    row(ui, None, &[(caption, ())]);
}

/// A main button and Cancel. Says whether the main one was pressed.
pub fn confirm(ui: &mut Ui, caption: &str) -> bool {
    confirm_unless(ui, None, caption)
}

/// A main button, disabled while there is a reason, and Cancel. Says whether the main one was pressed.
pub fn confirm_unless(ui: &mut Ui, disabled_reason: Option<&str>, caption: &str) -> bool {
    row(ui, disabled_reason, &[(caption, true), ("Cancel", false)]) == Some(true)
}

/// As [`confirm_unless`], but the main button leaves the dialog open, for one that must finish its work first.
/// An Enter that `ends_typing` only commits its field.
pub fn confirm_later(ui: &mut Ui, disabled_reason: Option<&str>, caption: &str, ends_typing: bool) -> bool {
    if ends_typing {
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let given = pressed(ui, disabled_reason, &[(caption, true), ("Cancel", false)]);
    if given == Some(false) {
        ui.close();
    }
    given == Some(true)
}

/// A main button, a `second` way to confirm while the main one is enabled, and Cancel. Once the user
/// has confirmed, says whether it was by the second.
pub fn confirm_either(ui: &mut Ui, disabled_reason: Option<&str>, caption: &str, second: Option<&str>) -> Option<bool> {
    let second = second.filter(|_| disabled_reason.is_none()).map(|second| (second, Some(true)));
    let answers: Vec<_> = [(caption, Some(false))].into_iter().chain(second).chain([("Cancel", None)]).collect();
    row(ui, disabled_reason, &answers).flatten()
}

/// A button for each answer, the main one first. Returns the answer that was given.
pub fn choose<T: Copy>(ui: &mut Ui, answers: &[(&str, T)]) -> Option<T> {
    row(ui, None, answers)
}

fn row<T: Copy>(ui: &mut Ui, disabled_reason: Option<&str>, answers: &[(&str, T)]) -> Option<T> {
    pressed(ui, disabled_reason, answers).inspect(|_| ui.close())
}

/// Draws a button for each answer. Enter presses the first unless something else has the keyboard.
fn pressed<T: Copy>(ui: &mut Ui, disabled_reason: Option<&str>, answers: &[(&str, T)]) -> Option<T> {
    let (&(caption, main), others) = answers.split_first()?;
    let entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let mut given = None;
    ui.add_space(8.0);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let clicked = enabled_unless(ui, disabled_reason, |ui| primary_button(ui, caption)).clicked();
        if clicked || (entered && disabled_reason.is_none() && !ui.is_sizing_pass()) {
            given = Some(main);
        }
        for &(caption, answer) in others {
            given = ui.button(caption).clicked().then_some(answer).or(given);
        }
    });
    given
}
