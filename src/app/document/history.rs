//! Undo and redo, as named snapshots. One gesture makes one step.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Selection;
use crate::model::System;

/// Snapshots share their rules, so this many are cheap.
const MAX_STEPS: usize = 10_000;
/// Older steps go once they hold this many sets and unshared rules, which bounds the memory.
const MAX_PARTS: usize = 3_000_000;

/// Something that the user keeps doing, whose edits all belong to one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Until the button is released.
    Pointer,
    /// Until the keys are released.
    Key,
    /// Until this widget loses the keyboard.
    Focus(egui::Id),
}

#[derive(Clone)]
pub struct Snapshot {
    pub system: Arc<System>,
    pub selection: Selection,
}

/// A state to go back or forward to, and the name of the edit between there and here.
struct Step {
    name: String,
    snapshot: Snapshot,
    parts: usize,
}

#[derive(Default)]
pub struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// The gesture in progress. It becomes a step only if it leaves the system changed.
    open: Option<(Gesture, String, Snapshot)>,
}

impl History {
    /// Call before an edit, with the state that it starts from.
    pub fn begin(&mut self, name: String, gesture: Gesture, before: Snapshot) {
        if !self.open.as_ref().is_some_and(|(open, open_name, _)| *open == gesture && *open_name == name) {
            self.end(&before.system);
            self.open = Some((gesture, name, before));
        }
    }

    /// Ends the gesture in progress, if any.
    pub fn end(&mut self, now: &System) {
        let Some((_, name, snapshot)) = self.open.take().filter(|(.., before)| *before.system != *now) else {
            return;
        };
        let before = &snapshot.system;
        let parts = before.sets().count() + if before.rules.is(&now.rules) { 0 } else { before.rules.len() };
        self.future.clear();
        self.past.push_back(Step { name, snapshot, parts });
        let mut held: usize = self.past.iter().map(|step| step.parts).sum();
        while self.past.len() > MAX_STEPS || (held > MAX_PARTS && self.past.len() > 1) {
            held -= self.past.pop_front().map_or(0, |step| step.parts);
        }
    }

    /// Abandons the gesture in progress, and returns the state before it.
    pub fn cancel(&mut self) -> Option<Snapshot> {
        self.open.take().map(|(.., before)| before)
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.open.as_ref().map(|open| open.0)
    }

    pub fn undo(&mut self, now: Snapshot) -> Option<Snapshot> {
        self.end(&now.system);
        let mut step = self.past.pop_back()?;
        let target = std::mem::replace(&mut step.snapshot, now);
        self.future.push(step);
        Some(target)
    }

    pub fn redo(&mut self, now: Snapshot) -> Option<Snapshot> {
        self.end(&now.system);
        let mut step = self.future.pop()?;
        let target = std::mem::replace(&mut step.snapshot, now);
        self.past.push_back(step);
        Some(target)
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.open.as_ref().map(|open| &open.1).or(self.past.back().map(|step| &step.name)).map(String::as_str)
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.future.last().map(|step| step.name.as_str())
    }
}
