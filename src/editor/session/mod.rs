//! What the editor is, apart from its window: documents, undo, runs, jobs and recovery.
//!
//! Whoever drives a [`Session`] reads its state, hands it [`Action`]s, calls [`Session::update`]
//! once a frame, and answers its [`Event`]s. Nothing here knows egui.

mod acting;
mod action;
mod derived;
pub mod document;
pub mod editing;
mod examples;
pub mod extracting;
pub mod figures;
mod job;
pub mod learning;
mod links;
pub mod live_link;
pub mod log_fitting;
pub mod pasting;
pub mod preview;
pub mod probing;
mod project_tests;
mod renaming;
pub mod review;
pub mod settings;
pub mod storage;
pub mod tables;
pub mod tuning;
mod workspace;

pub use action::{Action, Event, Events, Question};
pub use derived::Derived;
pub use job::{Crash, Job, Jobs};
pub use workspace::{Direction, Workspace};

use std::path::PathBuf;

use fuzzyforge::internal::model::number;
use fuzzyforge::internal::sim::{BoundChain, Contender, Gain, Setup, WorldKind};

use document::{Document, DocumentId, Origin, Revision};
use learning::Learning;
use live_link::LiveLink;
use log_fitting::LogFitting;
use preview::{Preview, Previews, RunPath};
use settings::{PreviewSize, Settings, Tab};
use storage::{Storage, Then, recovery, save, startup};
use tables::Unpacking;
use tuning::Tuning;

/// Everything that the editor has open, and all that is running.
pub struct Session {
    /// The user's preferences, which the window may change as it likes.
    pub settings: Settings,
    workspace: Workspace,
    previews: Previews,
    live_link: LiveLink,
    tuning: Tuning,
    /// The table that a new system is being learned from, if there is one.
    learning: Option<Learning>,
    /// The log that a plant is being fitted to, if there is one.
    log_fitting: Option<LogFitting>,
    /// The workbooks that are being unpacked, in the order in which they are used.
    unpacking: Vec<Unpacking>,
    storage: Storage,
    jobs: Jobs,
    events: Events,
    /// Whether the user has agreed to end the session.
    quitting: bool,
}

impl Session {
    /// Restores what was open last time, opens `files` as well, and offers any work that a crash
    /// left. `home` is the folder for settings and recovery files; with none, nothing is kept.
    pub fn new(home: Option<PathBuf>, files: &[PathBuf], jobs: Jobs) -> Self {
        let (settings, mut workspace, mut events) =
            (Settings::load(home.as_deref()), Workspace::default(), Events::default());
        let mut previews = Previews::new(&mut workspace);
        if files.is_empty() && settings.open.is_none() {
            startup::open_examples(&mut workspace);
        }
        for scenario in startup::restore(&mut workspace, &settings, &mut events) {
            previews.use_scenario(&mut workspace, scenario);
        }
        let storage = Storage::new(home, &jobs);
        let mut session = Self {
            settings,
            workspace,
            previews,
            live_link: LiveLink::default(),
            tuning: Tuning::default(),
            learning: None,
            log_fitting: None,
            unpacking: Vec::new(),
            storage,
            jobs,
            events,
            quitting: false,
        };
        session.update_tables();
        files.iter().for_each(|path| session.open(path));
        if session.workspace.active().is_some_and(|active| !matches!(active.origin(), Origin::Preset(_))) {
            session.dismiss_examples();
        }
        recovery::offer(session.storage.home(), &mut session.events);
        session
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The preview of the world that is on show, or would be.
    pub fn preview(&self) -> &Preview {
        &self.previews[self.settings.world]
    }

    /// Whether the active document runs in the world of [`Self::preview`]. If not, that world is not shown.
    pub fn has_world(&self) -> bool {
        self.previews.has_world()
    }

    /// Whether the active document has a preview: a world, or the user's own game.
    pub fn has_preview(&self) -> bool {
        self.has_world() || self.settings.shows_game
    }

    /// The design that keeps the active document's own preview, sound or not: that document, or else its project.
    pub fn preview_owner(&self) -> Option<&Document> {
        let faulty = self.workspace.active().filter(|it| it.preview_fault().is_some());
        faulty.or_else(|| self.workspace.get(Previews::owner_for_active(&self.workspace)?.0))
    }

    /// The inputs that the run on show gave a document.
    pub fn run_path(&self, document: &Document) -> Option<RunPath> {
        self.previews[self.shown_world()?].path(document)
    }

    pub fn preview_of(&self, kind: WorldKind) -> &Preview {
        &self.previews[kind]
    }

    pub fn live_link(&self) -> &LiveLink {
        &self.live_link
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn learning(&self) -> Option<&Learning> {
        self.learning.as_ref()
    }

    pub fn log_fitting(&self) -> Option<&LogFitting> {
        self.log_fitting.as_ref()
    }

    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    pub fn jobs(&self) -> &Jobs {
        &self.jobs
    }

    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    /// Takes in what jobs and other programs have done, and starts the work that is due. `elapsed`
    /// is the seconds since the last call, for which a running world moves on.
    pub fn update(&mut self, elapsed: f64) {
        self.storage.update(&mut self.workspace, &mut self.settings, &self.jobs, &mut self.events);
        if self.storage.export.is_none() && std::mem::take(&mut self.storage.quits_after_exports) {
            self.proceed(Then::Quit);
        }
        self.update_tables();
        self.tuning.update(&self.workspace, &self.jobs);
        self.learning.iter_mut().for_each(|learning| learning.update(&self.jobs));
        self.log_fitting.iter_mut().for_each(|fitting| fitting.update(&self.jobs));
        self.previews.follow(&mut self.workspace, &self.tuning);
        if self.previews.suit_to_active(&mut self.workspace, &mut self.settings) {
            self.settings.shows_game &= self.live_link.address().is_some();
        }
        // The active document may have brought its own scenario.
        self.previews.follow(&mut self.workspace, &self.tuning);
        let shown = self.shown_world();
        for kind in WorldKind::all() {
            let elapsed = (shown == Some(kind)).then_some(elapsed);
            self.previews[kind].update(&self.workspace, &self.jobs, elapsed);
        }
        self.live_link.update(&self.workspace, &self.jobs);
        if self.settings.shows_game {
            self.live_link.lead_probe(&mut self.workspace);
        }
        probing::refresh(&mut self.workspace, &self.previews[self.settings.world]);
        if let Some(document) = self.workspace.active_mut() {
            document.analyse(&self.jobs);
        }
        if self.settings.tab == Tab::Tune {
            self.tuning.prepare(&self.workspace, &self.previews);
        }
        self.keep_drafts(None);
    }

    /// What has happened since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.take_files().iter().for_each(|path| self.settings.note_recent(path));
        self.events.take()
    }

    /// Writes the settings and the list of what is open, if they have changed.
    pub fn remember(&mut self) {
        startup::note_open(&mut self.settings, &self.workspace, &self.previews);
        self.storage.store_settings(&self.settings, &mut self.events);
    }

    /// The name of the step that Undo, or Redo, would act on.
    pub fn step_name(&self, direction: Direction) -> Option<&str> {
        self.workspace.step_name(&self.undo_scope(), direction)
    }

    /// The gains and formulas that an open scenario puts around a system or a project, which no export holds. Each is
    /// written as `name = value`.
    pub fn left_in_scenario(&self, document: &Document) -> Vec<String> {
        let lines = |scenario: &Document| {
            let constants = scenario.scenario(Revision::Present)?.constants.clone();
            let setup = Setup { constants, controllers: vec![BoundChain::whole(document.chain()).ok()?.into()] };
            let line = |gain: Gain| format!("{} = {}", gain.key, number::exact(gain.value));
            let gains = || setup.constants.world().gains(&setup, Contender::Systems).into_iter().map(line).collect();
            Some(setup.outside_gains().map_or_else(gains, |outside| outside.lines()))
        };
        let own = Some(document).filter(|it| it.scenario(Revision::Present).is_some());
        let is_on_show = |scenario: &&Document| scenario.id == self.preview().scenario;
        let scenarios = save::loops_around(&self.workspace, document).chain(own);
        scenarios.max_by_key(is_on_show).and_then(lines).unwrap_or_default()
    }

    /// Whether Save would write changes of this document's, or of one that it saves with it.
    pub fn is_unsaved(&self, document: &Document) -> bool {
        document.is_modified()
            || self.workspace.named_by(document).any(Document::is_modified)
            || save::loops_around(&self.workspace, document).any(Document::is_modified)
    }

    /// Whether quitting now would lose something.
    pub fn has_unsaved_work(&self) -> bool {
        self.workspace.modified().next().is_some() || self.tuning.unapplied(&self.workspace).next().is_some()
    }

    fn shown_world(&self) -> Option<WorldKind> {
        let is_shown = self.settings.preview != PreviewSize::Hidden && self.has_world() && !self.settings.shows_game;
        is_shown.then_some(self.settings.world)
    }

    /// The documents whose effects are on show: the active one, its members, and the scenario.
    fn undo_scope(&self) -> Vec<DocumentId> {
        let active = self.workspace.active().into_iter();
        let documents = active.flat_map(|active| std::iter::once(active).chain(self.workspace.named_by(active)));
        documents
            .map(|document| document.id)
            .chain(self.shown_world().map(|kind| self.previews[kind].scenario))
            .collect()
    }

    /// Brings the recovery files up to date. `replaced` is work that has just been recovered.
    pub fn keep_drafts(&mut self, replaced: Option<storage::Abandoned>) {
        // Quitting has asked about each document, so what is still unsaved was given up.
        let unsaved =
            self.workspace.documents().iter().filter(|it| !self.quitting && recovery::is_at_risk(&self.workspace, it));
        self.storage.recovery.keep(unsaved.map(|it| (it.id.0, recovery::draft(it))).collect(), replaced);
    }
}
