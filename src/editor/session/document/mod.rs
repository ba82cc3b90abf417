//! One open system, project or scenario, with its history and all that is derived from it.

mod content;
mod controlled;
mod edited;
mod history;
mod joined;
mod moment;
mod open_table;
mod origin;
mod own_preview;
mod probe;
mod readings;
mod rescaling;
mod row_order;
mod selection;
mod table;
mod verdicts;

pub use content::{Change, Content, ScenarioEdit};
pub use controlled::inside_controller;
pub use edited::EditedState;
pub use history::{Direction, Gesture, Tick};
pub use moment::{ProbedMoment, Update, given_to_member};
pub use open_table::{MAX_KEPT_BYTES, OpenTable, TableOrigin, TableSource};
pub use origin::{FileConflict, Fingerprint, Origin};
pub use probe::{Decided, Probe, ProbePoint};
pub use rescaling::Rescaling;
pub use row_order::{ResultColumn, Sort};
pub use selection::{Part, Selection};
pub use table::{LoadedTable, MatchedColumns, Results, TableEdit, TableMatch};

use std::path::Path;
use std::sync::{Arc, LazyLock};

use fuzzyforge::internal::analysis::{self, Findings, pins};
use fuzzyforge::internal::data::Data;
use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::export::UnrealCheck;
use fuzzyforge::internal::formats::json::schema::Obstacle;
use fuzzyforge::internal::model::{Diagnostic, Place, SetId, Severity, System};
use fuzzyforge::internal::project::{Chain, Member, Project, Source};
use fuzzyforge::internal::sim::Scenario;

use super::{Crash, Derived, Jobs};
use history::{History, Snapshot};
use own_preview::OwnPreview;
use verdicts::Verdicts;

/// Names a document for as long as it is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DocumentId(pub u64);

/// One state of a document, compiled. Two are equal only if they were compiled as one, which is quick to tell. A change
/// to nothing but a design's preview makes no new version.
#[derive(Clone)]
pub struct Version(pub Arc<Chain>);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        let mut members = self.0.members().iter().zip(other.0.members());
        Arc::ptr_eq(&self.0, &other.0)
            || (members.all(|(a, b)| Arc::ptr_eq(&a.engine, &b.engine)) && self.0.is_same_design(&other.0))
    }
}

/// Which of a document's two states is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Revision {
    Present,
    /// The document as it was last saved or opened.
    Saved,
}

/// Something that the user can change and would miss.
pub struct Document {
    /// The document's id in the workspace.
    pub id: DocumentId,
    /// What the document's file held when it was last read or written.
    pub fingerprint: Option<Fingerprint>,
    /// What another program has done to the document's file.
    pub conflict: Option<FileConflict>,
    /// What is selected in the document.
    pub selection: Selection,
    /// The point at which the document is being probed.
    pub probe: Probe,
    /// What the reader had to say about the file.
    pub remarks: Vec<Diagnostic>,
    /// The table that is loaded beside the document.
    pub table: Option<LoadedTable>,
    /// The places that the user has let the document export to since it was opened.
    pub agreed_exports: Vec<std::path::PathBuf>,
    /// The file that the document is being compared with in place of its saved version, by its name.
    pub other_version: Option<(String, Arc<Chain>)>,
    origin: Origin,
    source: Source,
    content: Content,
    saved: Content,
    /// The previews in `content` and in `saved`.
    preview: Option<OwnPreview>,
    saved_preview: Option<OwnPreview>,
    /// `content` and `saved` compiled. The workspace links a project's, and a scenario's are empty.
    chain: Arc<Chain>,
    saved_chain: Arc<Chain>,
    /// The inputs and outputs that the document's controller is around.
    inside_controller: Arc<System>,
    /// A project's members by their whole designs, if any of them has a controller.
    joined: Option<Chain>,
    history: History,
    /// The changes of units that have led to `content`.
    rescalings: Vec<Rescaling>,
    modified: bool,
    unreal_check: UnrealCheck,
    broken_pins: Vec<Diagnostic>,
    verdicts: Verdicts,
    /// For a project, what is wrong with its wiring and its members.
    project_faults: Vec<Diagnostic>,
    analysis: Derived<Version, Findings>,
}

impl Document {
    pub(super) fn new(id: DocumentId, origin: Origin, content: Content) -> Self {
        let chain = Arc::new(match &content {
            Content::System(system) => Member::new(origin.name(), system.clone()).into(),
            _ => Chain::default(),
        });
        let mut document = Self {
            id,
            fingerprint: None,
            conflict: None,
            selection: Selection::default(),
            probe: Probe::default(),
            remarks: Vec::new(),
            table: None,
            agreed_exports: Vec::new(),
            other_version: None,
            source: origin.source(),
            origin,
            saved: content.clone(),
            content,
            preview: None,
            saved_preview: None,
            saved_chain: chain.clone(),
            chain: chain.clone(),
            inside_controller: Arc::default(),
            joined: None,
            history: History::default(),
            rescalings: Vec::new(),
            modified: false,
            unreal_check: UnrealCheck::default(),
            broken_pins: Vec::new(),
            verdicts: Verdicts::default(),
            project_faults: Vec::new(),
            analysis: Derived::default(),
        };
        document.read_previews();
        document.set_chain(Revision::Present, chain);
        document.end_gesture();
        document
    }

    pub fn name(&self) -> String {
        self.origin.name()
    }

    /// The document's name in a sentence. A scenario's name alone would say too little.
    pub fn title(&self) -> String {
        if self.is_scenario() { format!("the scenario {}", self.name()) } else { self.name() }
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// How a project or a scenario refers to the document.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The file that Save writes, if the document has one yet.
    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn content(&self, revision: Revision) -> &Content {
        if revision == Revision::Present { &self.content } else { &self.saved }
    }

    /// The systems and projects that a project or a scenario names.
    pub fn sources(&self) -> &[Source] {
        self.content.sources()
    }

    pub fn is_system(&self) -> bool {
        matches!(self.content, Content::System(_))
    }

    pub fn project(&self) -> Option<&Arc<Project>> {
        if let Content::Project(project) = &self.content { Some(project) } else { None }
    }

    /// Whether the document is a scenario by itself, and no system or project.
    pub fn is_scenario(&self) -> bool {
        matches!(self.content, Content::Scenario(_))
    }

    /// The scenario that the document is, or that it keeps as its own preview. Until a preview of that world has been
    /// saved, the present one counts as the saved one too.
    pub fn scenario(&self, revision: Revision) -> Option<&Arc<Scenario>> {
        if let Content::Scenario(scenario) = self.content(revision) {
            return Some(scenario);
        }
        let present = self.preview.as_ref()?.sound()?;
        let saved = self.saved_preview.as_ref().and_then(OwnPreview::sound);
        Some(saved.filter(|it| revision == Revision::Saved && it.kind == present.kind).unwrap_or(present))
    }

    /// Why the design's own preview cannot be read, if it cannot.
    pub fn preview_fault(&self) -> Option<&Diagnostic> {
        self.preview.as_ref()?.scenario.as_ref().err()
    }

    pub fn chain(&self) -> &Arc<Chain> {
        &self.chain
    }

    pub fn chain_at(&self, revision: Revision) -> &Arc<Chain> {
        if revision == Revision::Present { &self.chain } else { &self.saved_chain }
    }

    /// The whole design, with its controllers and its memory.
    pub fn design(&self) -> &Design {
        self.probe.design()
    }

    /// The system or, for a project, its inputs, outputs and tests.
    pub fn system(&self) -> &Arc<System> {
        self.chain.interface()
    }

    /// A system's engine. Other documents have no rules of their own, and so an empty one.
    pub fn engine(&self) -> &Engine {
        static EMPTY: LazyLock<Engine> = LazyLock::new(|| Engine::new(&System::default()));
        if self.is_system() { &self.chain.members()[0].engine } else { &EMPTY }
    }

    /// The name of the step that Undo would take back in this document.
    pub fn undo_name(&self) -> Option<&str> {
        self.next_step(Direction::Back).map(|(_, name)| name)
    }

    pub fn version(&self) -> Version {
        Version(self.chain.clone())
    }

    /// Whether closing the document would lose something: it differs from what was last saved or opened, or its file no
    /// longer holds that.
    pub fn is_modified(&self) -> bool {
        self.modified || self.conflict.is_some()
    }

    /// What a system has that Unreal's plugin cannot load, as of the last finished gesture.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.unreal_check.obstacles
    }

    /// Whether Unreal's plugin runs a system as we do, as of the last finished gesture.
    pub fn unreal_check(&self) -> &UnrealCheck {
        &self.unreal_check
    }

    /// Every diagnostic on the document.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> + Clone {
        let found = self.findings().into_iter().flat_map(|findings| &findings.diagnostics);
        let compiled = self.engine().diagnostics().iter().chain(&self.project_faults);
        let tests = self.broken_pins.iter().chain(self.verdicts.diagnostics(&self.version()));
        compiled.chain(tests).chain(&self.remarks).chain(self.preview_fault()).chain(found)
    }

    /// The loaded table's rows, if they fit the variables.
    pub fn data(&self) -> Option<&Data> {
        Some(&self.results()?.data)
    }

    /// The latest results on the loaded table, if it fits the variables.
    pub fn results(&self) -> Option<&Results> {
        self.table.as_ref()?.current(&self.chain)?.ok().map(Arc::as_ref)
    }

    pub fn broken_pins(&self) -> &[Diagnostic] {
        &self.broken_pins
    }

    pub(super) fn rescalings(&self) -> &[Rescaling] {
        &self.rescalings
    }

    /// The version that the document is compared with.
    pub fn earlier_version(&self) -> Version {
        Version(self.other_version.as_ref().map_or(&self.saved_chain, |(_, chain)| chain).clone())
    }

    /// Whether the findings are for the document as it is now. Only then may their fixes be made.
    pub fn is_analysed(&self) -> bool {
        self.analysis.answer(&self.version()).is_some()
    }

    /// The latest findings, as long as only numbers have changed since and their places still hold.
    pub fn findings(&self) -> Option<&Findings> {
        let (then, findings) = self.analysis.latest()?;
        let has_same_rules = || std::ptr::eq(then.0.members()[0].engine.rules(), self.engine().rules());
        (*then == self.version() || (self.is_system() && has_same_rules())).then_some(findings)
    }

    pub fn analysis_crash(&self) -> Option<&Crash> {
        self.analysis.crash()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems().filter(|problem| problem.severity == severity).count()
    }

    /// The compiler's diagnostics on one rule.
    pub fn rule_faults(&self, rule: usize) -> &[Diagnostic] {
        // Those on rules are together, in the rules' order.
        let key = |fault: &Diagnostic| if let Place::Rule(index, _) = fault.place { Some(index) } else { None };
        let all = self.engine().diagnostics();
        let all = &all[..all.iter().rposition(|fault| key(fault).is_some()).map_or(0, |last| last + 1)];
        &all[all.partition_point(|fault| key(fault) < Some(rule))
            ..all.partition_point(|fault| key(fault) <= Some(rule))]
    }

    /// The compiler's diagnostics on the variables and sets.
    pub fn declaration_faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.engine().diagnostics().iter().take_while(|fault| !matches!(fault.place, Place::Rule(..)))
    }

    /// Whether a variable, or any of its sets, has a fault.
    pub fn is_faulty(&self, id: fuzzyforge::internal::model::VariableId) -> bool {
        let is_about = |place: &Place| matches!(*place, Place::Variable(own) | Place::Set(SetId { variable: own, .. }) if own == id);
        self.declaration_faults().any(|fault| is_about(&fault.place))
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.history.gesture()
    }

    /// The tick and name of the step that Undo, or Redo, would act on in this document.
    pub fn next_step(&self, direction: Direction) -> Option<(Tick, &str)> {
        self.history.next(direction)
    }

    /// Whether Undo, or Redo, would come to the step with this tick sooner or later.
    pub(super) fn has_step(&self, direction: Direction, tick: Tick) -> bool {
        self.history.has(direction, tick)
    }

    /// Keeps up to date what only the document on show needs: the probe's exact values and, in the
    /// background, the verdicts, the findings and the table's results.
    pub(super) fn analyse(&mut self, jobs: &Jobs) {
        self.probe.check_sampling();
        let version = self.version();
        self.table.iter_mut().for_each(|table| table.update(jobs, version.clone()));
        self.verdicts.update(jobs, &version);
        self.analysis.update(jobs, version, |Version(chain), progress| Findings::of_chain(&chain, progress));
    }

    pub(super) fn edit_table(&mut self, edit: TableEdit) {
        if let Some(table) = &mut self.table {
            table.apply(edit);
        }
    }

    /// Takes new content as a step called `name`, or as part of one if a gesture is under way.
    pub(super) fn commit(&mut self, name: String, tick: Tick, gesture: Option<Gesture>, new: EditedState) {
        self.history.begin(name, tick, gesture.unwrap_or(Gesture::Key), self.snapshot());
        let mut selection = self.selection.clone();
        if let Content::System(system) = &new.content {
            selection.narrow(self.system(), system);
        }
        new.place.iter().for_each(|place| selection.select(place, &[]));
        self.preview = new.preview;
        self.restore(Snapshot { content: new.content, selection, rescalings: new.rescalings });
        if gesture.is_none() {
            self.end_gesture();
        }
    }

    /// Takes new content as a part of the step that was just made.
    pub(super) fn amend(&mut self, new: EditedState) {
        self.preview = new.preview;
        self.restore(Snapshot { content: new.content, ..self.snapshot() });
    }

    pub(super) fn end_gesture(&mut self) {
        self.history.end(&self.content);
        self.unreal_check =
            if self.is_system() { UnrealCheck::of(self.system(), self.engine()) } else { UnrealCheck::default() };
    }

    pub(super) fn cancel_gesture(&mut self) {
        self.history.cancel().into_iter().for_each(|before| self.restore(before));
        self.end_gesture();
    }

    pub(super) fn travel(&mut self, direction: Direction, tick: Tick) {
        self.history.travel(direction, tick, self.snapshot()).into_iter().for_each(|target| self.restore(target));
        self.end_gesture();
    }

    /// Changes the present and every state in the history alike, as no step. This is how a document
    /// keeps up with what it refers to. A built-in file has nothing to go stale, so the change is
    /// no unsaved work there.
    pub(super) fn rewrite(&mut self, change: impl Fn(&mut Content)) {
        let saved = matches!(self.origin, Origin::Preset(_)).then_some(&mut self.saved);
        self.history.contents_mut().chain([&mut self.content]).chain(saved).for_each(change);
        self.read_previews();
        self.modified = self.content != self.saved;
    }

    pub(super) fn set_origin(&mut self, origin: Origin) {
        (self.source, self.origin) = (origin.source(), origin);
        self.read_previews();
    }

    /// Records what the origin now holds.
    pub(super) fn set_saved(&mut self, saved: Content) {
        self.end_gesture();
        self.modified = saved != self.content;
        if let Content::System(system) = &saved {
            self.saved_chain = if self.modified { self.compile(system) } else { self.chain.clone() };
        }
        self.saved = saved;
        self.read_previews();
    }

    pub(super) fn set_chain(&mut self, revision: Revision, chain: Arc<Chain>) {
        if revision == Revision::Saved {
            return self.saved_chain = chain;
        }
        self.selection.settle(chain.interface());
        if chain.differs_only_in_preview(&self.chain) {
            return self.chain = chain;
        }
        (self.inside_controller, self.chain) = (inside_controller(&chain), chain);
        self.joined = self.project().and_then(|project| joined::of(project, &self.chain));
        self.probe.adapt(&self.chain);
        self.broken_pins = pins::check(&self.chain);
        self.project_faults = analysis::project::faults(&self.chain);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            content: self.content.clone(),
            selection: self.selection.clone(),
            rescalings: self.rescalings.clone(),
        }
    }

    fn restore(&mut self, snapshot: Snapshot) {
        (self.content, self.selection, self.rescalings) = (snapshot.content, snapshot.selection, snapshot.rescalings);
        self.modified = self.content != self.saved;
        self.read_previews();
        match &self.content {
            Content::System(system) if Arc::ptr_eq(system, self.chain.interface()) => self.selection.settle(system),
            Content::System(system) => self.set_chain(Revision::Present, self.compile(system)),
            _ => {}
        }
    }

    fn read_previews(&mut self) {
        let known = [&self.preview, &self.saved_preview];
        [self.preview, self.saved_preview] =
            [&self.content, &self.saved].map(|it| OwnPreview::of(it, &self.source, known));
    }

    fn compile(&self, system: &Arc<System>) -> Arc<Chain> {
        let old = &self.chain.members()[0];
        let member = match system.preview != old.system.preview && system.is_same_design(&old.system) {
            true => Member { system: system.clone(), ..old.clone() },
            false => old.with_system(system.clone()),
        };
        Arc::new(member.into())
    }
}
