//! Makes a field commit what was typed into it before the input that leaves the field is handled.
//!
//! Every control builds its edit from the system as the frame found it. If a click on a checkbox
//! shared a frame with the field's commit, its edit would overwrite the typed value, and a click
//! that hides the field would leave it no frame to commit in. So such input waits for one frame,
//! in which the field loses the keyboard and nothing else happens.

use egui::{Context, Event, Id, Plugin, RawInput, Rect, Response, Ui};

use crate::editor::ui::command::Command;

/// Makes a field commit before the input that leaves it. Call for each field that holds its text back until then.
pub fn commit_before_leaving(field: &Response) {
    if field.ctx.memory(|memory| memory.has_focus(field.id)) {
        field.ctx.plugin_or_default::<CommitFirst>().lock().focused = Some(Field { id: field.id, rect: field.rect });
    }
}

#[derive(Default)]
struct CommitFirst {
    /// The field that had the keyboard in the last frame.
    focused: Option<Field>,
    /// The field that must commit in this frame.
    committing: Option<Id>,
    /// The input that waits for the next frame.
    delayed: Vec<Event>,
}

struct Field {
    id: Id,
    rect: Rect,
}

impl Field {
    fn is_left_by(&self, event: &Event) -> bool {
        match event {
            Event::PointerButton { pos, pressed: true, .. } => !self.rect.contains(*pos),
            Event::AccessKitActionRequest(request) => request.target_node != self.id.accesskit_id(),
            Event::WindowFocused(focused) => !focused,
            _ => Command::of_event(event, true).is_some(),
        }
    }
}

impl Plugin for CommitFirst {
    fn debug_name(&self) -> &'static str {
        "commit first"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        input.events.splice(..0, self.delayed.drain(..));
        let Some(field) = self.focused.take() else { return };
        let Some(leaving) = input.events.iter().position(|event| field.is_left_by(event)) else { return };
        self.delayed = input.events.split_off(leaving);
        // The last keystrokes need a frame in which the field still has the keyboard.
        let is_typing = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Key { .. } | Event::Paste(_) | Event::Cut | Event::Ime(_))
        };
        self.committing = (!input.events.iter().any(is_typing)).then_some(field.id);
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        if let Some(id) = self.committing.take() {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
        if !self.delayed.is_empty() {
            ui.request_repaint();
        }
    }
}
