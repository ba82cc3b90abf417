//! One open system, with its history and all that is derived from it.

mod derived;
mod history;
mod origin;
mod probe;
mod selection;
mod sheet;

use std::path::Path;
use std::sync::Arc;

pub use derived::Derived;
pub use history::Gesture;
pub use origin::{Fingerprint, Origin, Upset};
pub use probe::Probe;
pub use selection::Selection;
pub use sheet::{Columns, Results, Sheet, TableEdit, TableSource};

use super::task::Crash;
use crate::analysis::{Findings, pins};
use crate::data::Data;
use crate::engine::Engine;
use crate::formats::json::schema::{self, Obstacle};
use crate::model::{Diagnostic, Edit, Place, Severity, System};
use crate::tune::Candidate;
use history::{History, Snapshot};

/// Names a document for as long as it is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DocumentId(pub u64);

/// One state of a document. Two are equal only if they are the very same, which is quick to tell.
#[derive(Clone)]
pub struct Version(pub Candidate);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.system, &other.0.system)
    }
}

pub struct Document {
    pub id: DocumentId,
    pub origin: Origin,
    /// What its file held when it was last read or written.
    pub fingerprint: Option<Fingerprint>,
    pub upset: Option<Upset>,
    pub selection: Selection,
    pub probe: Probe,
    /// What the reader had to say about the file.
    pub remarks: Vec<Diagnostic>,
    pub sheet: Option<Sheet>,
    system: Arc<System>,
    engine: Arc<Engine>,
    saved: Arc<System>,
    history: History,
    modified: bool,
    obstacles: Vec<Obstacle>,
    broken_pins: Vec<Diagnostic>,
    analysis: Derived<Version, Findings>,
}

impl Document {
    pub fn new(id: DocumentId, origin: Origin, system: System) -> Self {
        let engine = Arc::new(Engine::new(&system));
        let system = Arc::new(system);
        let mut selection = Selection::default();
        selection.settle(&system);
        Self {
            id,
            origin,
            fingerprint: None,
            upset: None,
            selection,
            probe: Probe::new(&system, &engine),
            remarks: Vec::new(),
            sheet: None,
            broken_pins: pins::check(&system, &engine),
            analysis: Derived::default(),
            obstacles: schema::obstacles(&system),
            saved: system.clone(),
            system,
            engine,
            history: History::default(),
            modified: false,
        }
    }

    pub fn name(&self) -> String {
        self.origin.name()
    }

    /// The file that Save writes, if it has one yet.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn system(&self) -> &Arc<System> {
        &self.system
    }

    /// The system as it was last saved or opened.
    pub fn saved(&self) -> &Arc<System> {
        &self.saved
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// The system and its engine together.
    pub fn candidate(&self) -> Candidate {
        Candidate { system: self.system.clone(), engine: self.engine.clone() }
    }

    /// Whether closing it would lose something: it differs from what was last saved or opened, or
    /// its file no longer holds that.
    pub fn is_modified(&self) -> bool {
        self.modified || self.upset.is_some()
    }

    /// What keeps it from being Unreal-compatible, as of the last finished gesture.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// Every diagnostic.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> + Clone {
        let found = self.findings().into_iter().flat_map(|findings| &findings.diagnostics);
        self.engine.diagnostics().iter().chain(&self.broken_pins).chain(&self.remarks).chain(found)
    }

    /// The loaded table, if it fits the system's variables.
    pub fn table(&self) -> Option<&Data> {
        Some(&self.sheet.as_ref()?.current(&self.system)?.ok()?.data)
    }

    pub fn broken_pins(&self) -> &[Diagnostic] {
        &self.broken_pins
    }

    pub fn version(&self) -> Version {
        Version(self.candidate())
    }

    /// Keeps up to date what only the document on show needs: the probe's exact values and, in the
    /// background, the findings and the table's results.
    pub fn analyse(&mut self, ctx: &egui::Context) {
        self.probe.check_sampling(&self.system);
        let version = self.version();
        self.sheet.iter_mut().for_each(|sheet| sheet.update(ctx, version.clone()));
        self.analysis
            .update(ctx, version, |Version(then), progress| Findings::of(&then.system, &then.engine, progress));
    }

    /// Whether the findings are for the system as it is now. Only then may their fixes be made.
    pub fn is_analysed(&self) -> bool {
        self.analysis.answer(&self.version()).is_some()
    }

    /// The latest findings, as long as only numbers have changed since and their places still hold.
    pub fn findings(&self) -> Option<&Findings> {
        let (Version(then), findings) = self.analysis.latest()?;
        std::ptr::eq(then.engine.rules(), self.engine.rules()).then_some(findings)
    }

    pub fn analysis_crash(&self) -> Option<&Crash> {
        self.analysis.crash()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems().filter(|problem| problem.severity == severity).count()
    }

    /// The compiler's diagnostics on one rule.
    pub fn rule_faults(&self, rule: usize) -> &[Diagnostic] {
        // Those on rules come last, in the rules' order.
        let key = |fault: &Diagnostic| if let Place::Rule(index, _) = fault.place { Some(index) } else { None };
        let all = self.engine.diagnostics();
        &all[all.partition_point(|fault| key(fault) < Some(rule))
            ..all.partition_point(|fault| key(fault) <= Some(rule))]
    }

    /// The compiler's diagnostics on the variables and sets.
    pub fn declaration_faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.engine.diagnostics().iter().take_while(|fault| !matches!(fault.place, Place::Rule(..)))
    }

    /// Makes an edit as a step called `name`, or as part of one if a gesture is under way.
    ///
    /// # Errors
    /// With the limit's description, if the system would grow too large to be opened again.
    pub fn apply(&mut self, name: String, edit: Edit, gesture: Option<Gesture>) -> Result<Option<Place>, String> {
        let mut system = System::clone(&self.system);
        let place = edit.apply(&mut system);
        if let Some(excess) = system.excess() {
            return Err(excess);
        }
        self.history.begin(name, gesture.unwrap_or(Gesture::Key), self.snapshot());
        let mut selection = self.selection;
        place.iter().for_each(|place| selection.select(place));
        self.restore(Snapshot { system: Arc::new(system), selection });
        if gesture.is_none() {
            self.end_gesture();
        }
        Ok(place)
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.history.gesture()
    }

    pub fn end_gesture(&mut self) {
        self.history.end(&self.system);
        self.obstacles = schema::obstacles(&self.system);
    }

    /// Takes back the gesture in progress.
    pub fn cancel_gesture(&mut self) {
        self.travel(|history, _| history.cancel());
    }

    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.history.undo_name()
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.history.redo_name()
    }

    /// Records that `system` is what the origin now holds.
    pub fn set_saved(&mut self, system: Arc<System>) {
        self.end_gesture();
        self.modified = *system != *self.system;
        self.saved = system;
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { system: self.system.clone(), selection: self.selection }
    }

    fn travel(&mut self, step: impl FnOnce(&mut History, Snapshot) -> Option<Snapshot>) {
        let now = self.snapshot();
        if let Some(snapshot) = step(&mut self.history, now) {
            self.restore(snapshot);
        }
        self.end_gesture();
    }

    fn restore(&mut self, snapshot: Snapshot) {
        (self.system, self.selection) = (snapshot.system, snapshot.selection);
        self.selection.settle(&self.system);
        self.engine = Arc::new(self.engine.recompiled(&self.system));
        self.probe.adapt(&self.system, &self.engine);
        self.modified = *self.system != *self.saved;
        self.broken_pins = pins::check(&self.system, &self.engine);
    }
}
