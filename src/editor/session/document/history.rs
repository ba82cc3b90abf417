//! Undo and redo, as named snapshots. One gesture makes one step.

use std::collections::VecDeque;

use super::{Content, Rescaling, Selection};

/// The most steps that a history keeps. Snapshots share their rules, so this many are cheap.
const MAX_STEPS: usize = 10_000;
/// Older steps go once they hold this many sets and unshared rules, which bounds the memory.
const MAX_PARTS: usize = 3_000_000;

/// Something that the user keeps doing, whose edits all belong to one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A drag, which lasts until the button is released.
    Pointer,
    /// A key press, which lasts until the keys are released.
    Key,
    /// Typing, which lasts until the widget with this id loses the keyboard.
    Focus(u64),
}

/// Which way to go through the history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Back,
    Forward,
}

/// When a step was last made, undone or redone. It orders the steps of all documents, and steps
/// that share one are undone together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(pub u64);

/// A state of a document, with what was selected in it.
#[derive(Clone)]
pub struct Snapshot {
    /// What the document held.
    pub content: Content,
    /// What was selected.
    pub selection: Selection,
    /// The changes of units that had led to the content.
    pub rescalings: Vec<Rescaling>,
}

/// A state to go back or forward to, and the name of the edit between there and here.
struct Step {
    name: String,
    tick: Tick,
    snapshot: Snapshot,
    parts: usize,
}

/// One document's steps.
#[derive(Default)]
pub struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// The gesture in progress. It becomes a step only if it leaves the document changed.
    open: Option<(Gesture, Step)>,
}

impl History {
    /// Starts a step from the state `before` an edit, unless the edit continues the gesture in progress.
    pub fn begin(&mut self, name: String, tick: Tick, gesture: Gesture, before: Snapshot) {
        if !self.open.as_ref().is_some_and(|(open, step)| *open == gesture && step.name == name) {
            self.end(&before.content);
            self.open = Some((gesture, Step { name, tick, snapshot: before, parts: 0 }));
        }
    }

    /// Ends the gesture in progress, if any.
    pub fn end(&mut self, now: &Content) {
        let Some((_, step)) = self.open.take().filter(|(_, step)| step.snapshot.content != *now) else { return };
        self.future.clear();
        self.past.push_back(Step { parts: step.snapshot.content.size_beside(now), ..step });
        let mut held: usize = self.past.iter().map(|step| step.parts).sum();
        while self.past.len() > MAX_STEPS || (held > MAX_PARTS && self.past.len() > 1) {
            held -= self.past.pop_front().map_or(0, |step| step.parts);
        }
    }

    /// Abandons the gesture in progress, and returns the state before it.
    pub fn cancel(&mut self) -> Option<Snapshot> {
        self.open.take().map(|(_, step)| step.snapshot)
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.open.as_ref().map(|open| open.0)
    }

    /// The tick and name of the step that lies next in a direction.
    pub fn next(&self, direction: Direction) -> Option<(Tick, &str)> {
        let step = match direction {
            Direction::Back => self.open.as_ref().map(|open| &open.1).or(self.past.back()),
            Direction::Forward => self.future.last(),
        };
        step.map(|step| (step.tick, step.name.as_str()))
    }

    /// Whether a step with this tick lies anywhere in a direction.
    pub fn has(&self, direction: Direction, tick: Tick) -> bool {
        match direction {
            Direction::Back => self.past.iter().any(|step| step.tick == tick),
            Direction::Forward => self.future.iter().any(|step| step.tick == tick),
        }
    }

    /// Undoes or redoes one step, and returns the state to go to.
    pub fn travel(&mut self, direction: Direction, tick: Tick, now: Snapshot) -> Option<Snapshot> {
        self.end(&now.content);
        let step = if direction == Direction::Back { self.past.pop_back() } else { self.future.pop() }?;
        let reverse = Step { name: step.name, tick, snapshot: now, parts: step.parts };
        match direction {
            Direction::Back => self.future.push(reverse),
            Direction::Forward => self.past.push_back(reverse),
        }
        Some(step.snapshot)
    }

    /// The content of every snapshot in the history.
    pub fn contents_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let steps = self.past.iter_mut().chain(&mut self.future).chain(self.open.as_mut().map(|open| &mut open.1));
        steps.map(|step| &mut step.snapshot.content)
    }
}
