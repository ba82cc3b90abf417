//! What can be asked of a session, and what it has to tell in return.

use std::path::PathBuf;
use std::sync::Arc;

use fuzzyforge::internal::files::Objection;
use fuzzyforge::internal::model::{Edit, Place, System};
use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Scenario, WorldKind};

use super::document::{Change, DocumentId, Gesture, OpenTable, TableEdit, TableSource};
use super::learning::LearningAction;
use super::live_link::LinkAction;
use super::log_fitting::LogFitAction;
use super::preview::PreviewAction;
use super::probing::ProbeAction;
use super::storage::{Abandoned, Destination, Keep, Occasion, Order, Purpose, SavePlan, Then};
use super::tables::TableUse;
use super::tuning::TuningAction;
use crate::editor::authoring::extraction::Extraction;

/// Something that the user asks for. [`Session::act`](super::Session::act) carries it out.
pub enum Action {
    /// Changes a document, as an undo step called `name` or as part of one during a gesture.
    Edit {
        document: DocumentId,
        name: String,
        change: Change,
        gesture: Option<Gesture>,
    },
    /// Changes several documents as one undo step with this name.
    EditTogether(String, Vec<(DocumentId, Change)>),
    /// Makes or replaces the preview that a system or a project keeps, and shows it. That and an `edit` of the design
    /// are one undo step called `name`. The scenario's systems do not count.
    SetPreview {
        document: DocumentId,
        name: String,
        edit: Option<Edit>,
        scenario: Box<Scenario>,
    },
    EndGesture(DocumentId),
    /// Takes back what the gesture in progress has changed.
    CancelGesture(DocumentId),
    Undo,
    Redo,
    /// Undoes this document's latest step, whatever has been done to others since.
    UndoIn(DocumentId),
    /// Activates a document and selects something in it.
    Select(DocumentId, Place),
    /// Activates a document and selects a set or a rule in it, along with the others at these indices.
    SelectSeveral(DocumentId, Place, Vec<usize>),
    /// Activates the document so many places on in the list.
    Cycle(isize),
    Probe(DocumentId, ProbeAction),
    /// Moves the sliders to where the run has the probe, and lets go of the run.
    KeepProbe,
    /// Gives up on the requirements that are still being proved.
    StopProving(DocumentId),
    /// Goes back to comparing a document with its saved version, and not with another file.
    CompareWithSaved(DocumentId),
    Table(DocumentId, TableEdit),
    Preview(WorldKind, PreviewAction),
    Link(LinkAction),
    Tuning(TuningAction),
    Learning(LearningAction),
    /// Gives up the table that is being learned from.
    EndLearning,
    LogFit(LogFitAction),
    /// Gives up the log that a plant is being fitted to.
    EndLogFit,

    /// Opens a system that has no file yet, under this name, and shows its preview if it has one.
    NewSystem(String, Arc<System>),
    NewProject,
    /// Makes an empty system of this name a member of a project, and activates it.
    NewMember(DocumentId, String),
    /// Parts a system in two, of which the new one gets this name.
    Extract(DocumentId, String, Box<Extraction>),
    /// Activates the system or project, opening it first if it is not open.
    Open(Source),
    /// Opens a project's member, and has its probe follow the project's.
    OpenMember(DocumentId, usize),
    /// Opens a built-in system or project as it ships, even if a copy has been edited.
    OpenBuiltIn(&'static Preset),
    /// Opens the systems that have a world's roles, and activates one.
    OpenRoles(WorldKind),
    /// Has the preview run a world's built-in scenario.
    OpenScenario(&'static Preset),
    /// Has the preview run an open scenario, or the one that a design keeps.
    UseScenario(DocumentId),
    /// Gives a system or a project the roles that it suits, in the world's present scenario.
    GiveRoles(WorldKind, Source),

    /// Does something with a file whose path the user has given.
    UseFile(Purpose, PathBuf),
    /// Does what dropping a file would with this text, which is a table from the clipboard.
    PasteTable(Arc<str>),
    /// Puts a table that is open already to another use.
    UseTable(TableUse, OpenTable),
    /// Gives up the workbooks that are being unpacked.
    StopUnpacking,
    Save(SavePlan),
    /// Goes back to what the document's file holds, as a step that can be undone.
    Revert(DocumentId),
    /// Settles a clash between a document and its changed file.
    Resolve(DocumentId, Keep),
    /// Makes the document's remembered exports.
    ExportAgain(DocumentId),
    /// Lets the document write to these places, and goes on with its exports.
    AllowExports(DocumentId, Vec<PathBuf>, Occasion),
    /// Makes an export that has been asked about.
    Export(Order),
    StopExport,
    /// Goes on with closing or quitting, asking first if work would be lost.
    Proceed(Then),
    /// Goes on with closing or quitting, whatever would be lost.
    Discard(Then),
    /// Looks for work that a crash left.
    FindRecovery,
    Recover(Abandoned),
    DiscardRecovery(Abandoned),
}

/// Something that whoever drives the session should show or do.
pub enum Event {
    /// A short message that needs no answer.
    Status(String),
    /// Something that the user asked for could not be done.
    Failed {
        title: &'static str,
        message: String,
    },
    Ask(Question),
    /// A path is needed, and [`Action::UseFile`] should bring it.
    Pick(Purpose),
    /// The user opened this document.
    Opened(DocumentId),
    /// A document was changed. If `selects`, the change also moved its selection.
    Changed {
        document: DocumentId,
        selects: bool,
    },
    TableLoaded,
    /// A table is being read, to learn a new system from.
    LearningStarted,
    /// A log is being read, to fit a plant to.
    LogFitStarted,
    /// This table is to be shown as the rules of a new system.
    RuleTable(OpenTable),
    /// A learned system has been opened.
    Learned,
    /// This world has a new scenario.
    ScenarioChosen(WorldKind),
    /// The user has agreed to end the session.
    Quit,
}

/// A choice that stands between the user and losing something.
pub enum Question {
    /// These documents must be saved, or given up, before going on.
    Unsaved { documents: Vec<DocumentId>, then: Then },
    /// This document's tuning result must be applied, or given up, before going on.
    UnappliedTuning { document: DocumentId, then: Then },
    /// The plan's next document names these documents, which would have to be saved first.
    SaveSystemsFirst { documents: Vec<DocumentId>, plan: SavePlan },
    /// Another program has changed the file that the plan is about to write.
    Overwrite(SavePlan),
    /// The plan's next document would replace a file of another kind.
    SaveOver(SavePlan, Destination, Objection),
    /// An export would replace a file that cannot be made again.
    ExportOver(Order, Destination, Objection),
    /// The plan's next document could not be written.
    SaveFailed { message: String, plan: SavePlan },
    /// The document's exports go to places that the user has not agreed to.
    AllowExports { document: DocumentId, targets: Vec<Destination>, occasion: Occasion },
    /// Work that a crash left is on offer.
    Recover(Abandoned),
}

/// The events that have not been taken yet, in order.
#[derive(Default)]
pub struct Events {
    events: Vec<Event>,
    used_files: Vec<PathBuf>,
    /// The documents that have just been saved, whose exports may be due.
    pub(super) saved: Vec<DocumentId>,
    /// The documents that have just been reopened or recovered, each with the table that it had.
    pub(super) remembered_tables: Vec<(DocumentId, TableSource)>,
}

impl Events {
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn status(&mut self, message: impl Into<String>) {
        self.push(Event::Status(message.into()));
    }

    pub fn fail(&mut self, title: &'static str, message: impl ToString) {
        self.push(Event::Failed { title, message: message.to_string() });
    }

    pub fn ask(&mut self, question: Question) {
        self.push(Event::Ask(question));
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Notes a file that was opened or saved, and so belongs among the recent ones.
    pub fn used_file(&mut self, path: PathBuf) {
        self.used_files.push(path);
    }

    pub fn take_files(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.used_files)
    }
}
