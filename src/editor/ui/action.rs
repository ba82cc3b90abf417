//! What the views ask for. They change nothing themselves; the editor acts once the frame is drawn.

use std::path::PathBuf;
use std::sync::Arc;

use fuzzyforge::internal::control::Structure;
use fuzzyforge::internal::identify::Fit;
use fuzzyforge::internal::model::Place;
use fuzzyforge::internal::sim::WorldKind;

use super::command::Command;
use super::file_request::FileRequest;
use super::view::{RulesView, ViewRequest};
use crate::editor::authoring::template::TemplateKind;
pub use crate::editor::session::Action;
use crate::editor::session::document::{Change, DocumentId, Gesture};
use crate::editor::session::editing::Step;
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::probing::ProbeAction;
use crate::editor::session::storage::Purpose;

/// An [`Action`] for the session, or something that concerns the window as well.
pub enum UiAction {
    Session(Action),
    Command(Command),
    /// Activates a document, selects something in it and brings that into view.
    Reveal(DocumentId, Place),
    /// Shows a world's preview, with its systems open and ready to edit.
    ShowWorld(WorldKind),
    /// Turns the check for Unreal's plugin on, and offers to rewrite the active system if that is needed.
    ForUnreal,
    /// Sets the port for the next time that the live link is turned on.
    LinkPort(u16),
    /// Asks for a file.
    Pick(Purpose),
    /// Asks for a file with the dialog for a typed path, which starts with this path.
    TypePath(FileRequest, PathBuf),
    /// Goes on with a typed path, or asks again from there if it is a folder.
    UseTypedPath(FileRequest, PathBuf),
    /// Opens the dialog for figures with this one chosen.
    ExportFigure(FigureChoice),
    CopyFigure {
        choice: FigureChoice,
        /// Whether the figure is at the probe's inputs, if the user has said.
        marks_probe: Option<bool>,
    },
    /// Text from the clipboard.
    Paste(String),
    ShowRules(RulesView),
    /// Something for the tab on show to do in the next frame.
    Request(ViewRequest),
    /// A message for the status bar.
    Toast(String),
    /// Shows a dialog with an error.
    Fail {
        title: &'static str,
        message: String,
    },
    /// Opens the dialog for a new system, with one template chosen.
    NewSystem(TemplateKind),
    /// Opens the loop form for a design.
    EditLoop(DocumentId),
    /// Opens the loop form for the active system, which has just been made with the variables of a structure.
    CloseLoop(Structure),
    /// Puts a plant that was fitted to a log into the loop form.
    UseFit(Arc<Fit>),
    /// Asks for the name of a project's new system.
    NewMember(DocumentId),
}

impl From<Action> for UiAction {
    fn from(action: Action) -> Self {
        Self::Session(action)
    }
}

/// The frame's actions.
#[derive(Default)]
pub struct Outbox {
    /// The document that the outbox's edits and selections refer to.
    pub document: DocumentId,
    actions: Vec<UiAction>,
}

impl Outbox {
    pub fn push(&mut self, action: impl Into<UiAction>) {
        self.actions.push(action.into());
    }

    pub fn command(&mut self, command: Command) {
        self.push(UiAction::Command(command));
    }

    /// Asks for an edit that is one undo step.
    pub fn edit(&mut self, name: impl Into<String>, change: impl Into<Change>) {
        self.edit_during(None, name, change);
    }

    /// Asks for an edit that may be part of a gesture.
    pub fn edit_during(&mut self, gesture: Option<Gesture>, name: impl Into<String>, change: impl Into<Change>) {
        self.push(Action::Edit { document: self.document, name: name.into(), change: change.into(), gesture });
    }

    /// Asks for an edit that is one undo step, and may select what it makes.
    pub fn take(&mut self, step: Step) {
        step.actions(self.document).for_each(|action| self.push(action));
    }

    pub fn request(&mut self, request: ViewRequest) {
        self.push(UiAction::Request(request));
    }

    pub fn select_several(&mut self, place: Place, others: Vec<usize>) {
        self.push(Action::SelectSeveral(self.document, place, others));
    }

    pub fn select(&mut self, place: Place) {
        self.push(Action::Select(self.document, place));
    }

    pub fn reveal(&mut self, place: Place) {
        self.push(UiAction::Reveal(self.document, place));
    }

    pub fn probe(&mut self, input: usize, value: f64) {
        self.push(Action::Probe(self.document, ProbeAction::Set(input, value)));
    }

    /// The actions, edits first: a field commits as it is left, and the click or key that left it
    /// must find the edit made.
    pub fn into_actions(mut self) -> Vec<UiAction> {
        self.actions.sort_by_key(|action| !matches!(action, UiAction::Session(Action::Edit { .. })));
        self.actions
    }
}
