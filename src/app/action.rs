//! What the views ask for. They change nothing themselves; the app acts when the frame is drawn.

use std::path::PathBuf;

use super::command::Command;
use super::dialogs::Dialog;
use super::document::{DocumentId, Gesture, TableEdit};
use super::storage::{Abandoned, Choose, Next, Purpose};
use super::svg::Plot;
use crate::model::{Edit, Place};
use crate::presets::Preset;
use crate::sim::Scenario;

pub enum Action {
    Command(Command),
    Edit {
        document: DocumentId,
        name: String,
        edit: Edit,
        gesture: Option<Gesture>,
    },
    /// Activates a document and selects something in it.
    Select(DocumentId, Place),
    /// As `Select`, and brings it into view.
    Reveal(DocumentId, Place),
    /// Gives one of the probe's inputs a value.
    Probe(DocumentId, usize, f64),
    /// Makes one of the probe's inputs follow another system's output, or stop.
    Follow(DocumentId, usize, bool),
    ResetProbe(DocumentId),
    /// Moves the sliders to where the run has the probe, and lets go of the run.
    KeepProbe,
    OpenScenario(String, Scenario),
    OpenPreset(&'static Preset),
    /// Asks for a file.
    Pick(Purpose),
    /// Does something with a file whose path is known.
    UseFile(Purpose, PathBuf),
    /// Changes how a document's table is read.
    EditTable(DocumentId, TableEdit),
    ExportPlot(Plot),
    Save(DocumentId, Next),
    /// Settles a clash between a document and its changed file.
    Choose(DocumentId, Choose),
    Recover(Abandoned),
    /// Goes on with closing or quitting, asking first if work would be lost.
    Proceed(Next),
    /// Goes on whatever would be lost.
    Discard(Next),
    Ask(Dialog),
}

/// The frame's actions.
#[derive(Default)]
pub struct Outbox {
    /// The document that the helpers below refer to.
    pub document: DocumentId,
    actions: Vec<Action>,
}

impl Outbox {
    pub fn push(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn command(&mut self, command: Command) {
        self.push(Action::Command(command));
    }

    /// An edit that is one undo step.
    pub fn edit(&mut self, name: impl Into<String>, edit: Edit) {
        self.edit_during(None, name, edit);
    }

    /// An edit that may be part of a gesture.
    pub fn edit_during(&mut self, gesture: Option<Gesture>, name: impl Into<String>, edit: Edit) {
        self.push(Action::Edit { document: self.document, name: name.into(), edit, gesture });
    }

    pub fn select(&mut self, place: Place) {
        self.push(Action::Select(self.document, place));
    }

    pub fn reveal(&mut self, place: Place) {
        self.push(Action::Reveal(self.document, place));
    }

    pub fn probe(&mut self, input: usize, value: f64) {
        self.push(Action::Probe(self.document, input, value));
    }

    /// The actions, edits first: a field commits as it is left, and the click or key that left it
    /// must find the edit made.
    pub fn into_actions(mut self) -> Vec<Action> {
        self.actions.sort_by_key(|action| !matches!(action, Action::Edit { .. }));
        self.actions
    }
}
