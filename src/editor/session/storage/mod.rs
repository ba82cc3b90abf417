//! All that a session does with files: opening, saving, exporting and watching them, and keeping
//! unsaved work safe.

pub mod browser;
mod export;
pub(super) mod open;
pub(super) mod recovery;
mod recovery_store;
mod recovery_writer;
pub(super) mod reload;
pub(super) mod remembered;
pub(super) mod save;
pub(super) mod startup;
mod watcher;

pub use export::{Export, Order, Payload};
pub use recovery_store::Abandoned;
pub use reload::Keep;
pub use remembered::Occasion;
pub use save::{SavePlan, Then};

use std::collections::VecDeque;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fuzzyforge::internal::files::paths;
use fuzzyforge::internal::model::RememberedExport;

use super::document::DocumentId;
use super::settings::Settings;
use super::tables::TableUse;
use super::{Events, Jobs, Workspace};
use recovery_writer::RecoveryWriter;
use watcher::WatcherThread;

/// What a file is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// The file is where the plan's next document is to be saved.
    SaveAs(SavePlan),
    /// The file is to be a scenario, which is a copy of the preview that this design keeps.
    SavePreviewAs(DocumentId),
    /// The file is a table, which is wanted for this.
    Table(TableUse),
    Export(Arc<Payload>),
    /// The file is for an export, which the document then remembers under the path that is chosen.
    RememberedExport(Arc<Payload>, DocumentId, RememberedExport),
    /// The file is another version, which this document is to be compared with.
    Compare(DocumentId),
    /// The file is to be a member of this project, in the place of the one at the index if there is one.
    AddMember(DocumentId, Option<usize>),
}

/// A place that the user is asked about writing to. `Display` names the file that would change.
pub struct Destination {
    /// The path as it was given.
    pub path: PathBuf,
    /// The file that the path leads to, through any symbolic links.
    pub file: PathBuf,
    /// Whether there is a file at the path now.
    pub exists: bool,
    is_link: bool,
}

impl Destination {
    fn of(path: &Path) -> Self {
        Self { path: path.into(), file: paths::destination(path), exists: path.exists(), is_link: path.is_symlink() }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.display().fmt(f)?;
        if self.is_link { write!(f, " (through the link {})", self.path.display()) } else { Ok(()) }
    }
}

/// The parts of a session that wait on the disk.
pub struct Storage {
    /// The export that is being written.
    pub export: Option<Export>,
    /// The exports that wait for the one that is being written.
    queued: VecDeque<Order>,
    /// Whether to quit once all exports are written.
    pub(super) quits_after_exports: bool,
    pub(super) recovery: RecoveryWriter,
    home: Option<PathBuf>,
    watcher: WatcherThread,
    /// The settings as they were last written.
    stored_settings: Option<Settings>,
}

impl Storage {
    pub(super) fn new(home: Option<PathBuf>, jobs: &Jobs) -> Self {
        let (recovery, watcher) = (RecoveryWriter::new(jobs, home.clone()), WatcherThread::new(jobs));
        Self {
            export: None,
            queued: VecDeque::new(),
            quits_after_exports: false,
            recovery,
            home,
            watcher,
            stored_settings: None,
        }
    }

    /// The folder for settings and recovery files.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// Why unsaved work cannot be written to a recovery file, for as long as it cannot.
    pub fn recovery_failure(&self) -> Option<&str> {
        self.recovery.failure()
    }

    /// Takes in a finished export, and the files that other programs have changed.
    pub(super) fn update(
        &mut self,
        workspace: &mut Workspace,
        settings: &mut Settings,
        jobs: &Jobs,
        events: &mut Events,
    ) {
        if let Some(is_written) = self.export.as_ref().and_then(|export| export.poll(workspace, settings, events)) {
            // The user must get to see why it failed.
            (self.export, self.quits_after_exports) = (None, self.quits_after_exports && is_written);
        }
        self.start_next_export(workspace, jobs, events);
        let open = workspace.documents().iter().filter_map(|document| document.origin().file());
        for path in self.watcher.watch(open.chain(workspace.closed_files())) {
            match workspace.with_file(&path).map(|document| document.id) {
                Some(id) => reload::compare_with_file(workspace, id, events),
                None => workspace.reload_closed(&path),
            }
        }
    }

    /// Queues an export, in the place of any to the same file that is still waiting.
    pub(super) fn queue_export(&mut self, order: Order) {
        self.queued.retain(|other| other.path != order.path);
        self.queued.push_back(order);
    }

    pub(super) fn start_next_export(&mut self, workspace: &Workspace, jobs: &Jobs, events: &mut Events) {
        while let Some(order) = self.queued.pop_front_if(|_| self.export.is_none()) {
            if workspace.with_file(&order.path).is_some_and(|open| open.path().is_some()) {
                events.fail(
                    "Nothing was exported",
                    format!("{} is open in the editor. Choose another name.", order.path.display()),
                );
            } else {
                self.export = Some(Export::start(order, jobs));
            }
        }
    }

    pub(super) fn stop_exports(&mut self) {
        self.export = None;
        self.queued.clear();
    }

    /// Writes the settings if they have changed.
    pub(super) fn store_settings(&mut self, settings: &Settings, events: &mut Events) {
        let Some(home) = self.home.as_ref().filter(|_| self.stored_settings.as_ref() != Some(settings)) else { return };
        let is_first_try = self.stored_settings.replace(settings.clone()).is_none();
        if let (Err(error), true) = (settings.save(home), is_first_try) {
            events.status(format!("Settings will not be remembered: {error}"));
        }
    }
}
