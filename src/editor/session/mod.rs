//! What the editor is, apart from its window: documents, undo, runs, jobs and recovery.
//!
//! Whoever drives a [`Session`] reads its state, hands it [`Action`]s, calls [`Session::update`]
//! once a frame, and answers its [`Event`]s. Nothing here knows egui.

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
pub mod pasting;
pub mod preview;
pub mod probing;
pub mod review;
pub mod settings;
pub mod storage;
pub mod tuning;
mod workspace;

pub use action::{Action, Event, Events, Question};
pub use derived::Derived;
pub use job::{Crash, Job, Jobs};
pub use workspace::{Direction, Workspace};

use std::path::{Path, PathBuf};

use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Contender, Controller, Gain, Setup, WorldKind};

use crate::editor::authoring::project_edit::ProjectEdit;
use document::{Change, Content, Document, DocumentId, Origin, Revision};
use learning::Learning;
use live_link::{LinkAction, LiveLink};
use preview::{Preview, PreviewAction, Previews, RunPath};
use settings::{PreviewSize, Settings, Tab};
use storage::{Occasion, Order, Purpose, Storage, Then, open, recovery, reload, remembered, save, startup};
use tuning::{Tuning, TuningAction};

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
            storage,
            jobs,
            events,
            quitting: false,
        };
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
        self.tuning.update(&self.workspace, &self.jobs);
        self.learning.iter_mut().for_each(|learning| learning.update(&self.jobs));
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

    /// The gains that an open loop puts around a system or a project, which no export holds.
    pub fn gains_around(&self, document: &Document) -> Vec<Gain> {
        let gains = |scenario: &Document| {
            let constants = scenario.scenario(Revision::Present)?.constants.clone();
            let setup = Setup { constants, controllers: vec![Controller::whole(document.chain()).ok()?.into()] };
            Some(setup.constants.world().gains(&setup, Contender::Systems))
        };
        let is_on_show = |scenario: &&Document| scenario.id == self.preview().scenario;
        save::loops_around(&self.workspace, document).max_by_key(is_on_show).and_then(gains).unwrap_or_default()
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

    /// Carries out what the user asked for.
    pub fn act(&mut self, action: Action) {
        let moves_on = matches!(
            action,
            Action::NewSystem(..)
                | Action::NewProject
                | Action::OpenBuiltIn(_)
                | Action::UseFile(Purpose::Open, _)
                | Action::Learning(_)
                | Action::Recover(_)
        );
        let opened = self.workspace.opened();
        self.carry_out(action);
        if moves_on && self.workspace.opened() > opened {
            self.dismiss_examples();
        }
    }

    fn dismiss_examples(&mut self) {
        let with_results: Vec<DocumentId> = self.tuning.unapplied(&self.workspace).collect();
        let with_search = self.tuning.running().map(|search| search.document);
        let with_game = self.live_link.subject.filter(|_| self.live_link.address().is_some());
        let in_use: Vec<DocumentId> = with_results.into_iter().chain(with_search).chain(with_game).collect();
        examples::dismiss_untouched(&mut self.workspace, &in_use);
    }

    fn carry_out(&mut self, action: Action) {
        let (workspace, events) = (&mut self.workspace, &mut self.events);
        match action {
            Action::Edit { document, name, change, gesture } => workspace.edit(document, name, change, gesture, events),
            Action::EndGesture(id) => workspace.end_gesture(id),
            Action::CancelGesture(id) => workspace.cancel_gesture(id),
            Action::Undo => self.travel(Direction::Back),
            Action::Redo => self.travel(Direction::Forward),
            Action::UndoIn(id) => workspace.travel(&[id], Direction::Back, events),
            Action::Select(id, place) => workspace.select(id, &place, &[]),
            Action::SelectSeveral(id, place, others) => workspace.select(id, &place, &others),
            Action::Cycle(by) => workspace.cycle(by),
            Action::Probe(id, action) => {
                self.keep_probe();
                probing::act(&mut self.workspace, id, action);
            }
            Action::KeepProbe => self.keep_probe(),
            Action::Table(id, edit) => workspace.get_mut(id).into_iter().for_each(|it| it.edit_table(edit.clone())),
            Action::Preview(kind, action) => self.previews[kind].act(action),
            Action::Link(action) => self.live_link.act(action, workspace, &self.jobs),
            Action::Tuning(action) => self.tune(action),
            Action::Learning(action) => {
                if let Some(learning) = &mut self.learning {
                    learning.act(action, workspace, &self.jobs, events);
                }
            }
            Action::EndLearning => self.learning = None,

            Action::NewSystem(name, system) => workspace.add_generated(&name, system),
            Action::NewProject => _ = workspace.add_new_project(),
            Action::NewMember(project, name) => {
                let member = workspace.add_new_system(&name);
                let (id, source) = (member.id, member.source().clone());
                self.add_member(project, source, None);
                self.workspace.activate(id);
            }
            Action::Extract(id, name, plan) => extracting::extract(workspace, id, &name, &plan, events),
            Action::Open(source) => _ = open::or_report(workspace, &source, events),
            Action::OpenMember(project, index) => open::member(workspace, project, index, events),
            Action::OpenBuiltIn(preset) => {
                open::fresh_copy(workspace, preset);
                self.previews.feature(workspace);
            }
            Action::OpenRoles(kind) => {
                self.previews.open_roles(workspace, kind);
                self.previews.keep_for_active(workspace);
            }
            Action::OpenScenario(preset) => {
                let id = open::built_in_scenario(workspace, preset);
                self.use_scenario(id);
            }
            Action::NewScenario(name, scenario) => {
                let id = workspace.add_new(&name, Content::Scenario((*scenario).into())).id;
                self.use_scenario(id);
            }
            Action::UseScenario(id) => self.use_scenario(id),
            Action::GiveRoles(kind, source) => self.previews[kind].give_roles(workspace, source, events),

            Action::UseFile(purpose, path) => self.use_file(purpose, &path),
            Action::Save(plan) => {
                let then = save::run(workspace, plan, events);
                if self.tuning.unapplied(workspace).any(|id| events.saved.contains(&id)) {
                    events.status("Saved without the tuner's result, which has not been applied");
                }
                self.export_saved();
                then.into_iter().for_each(|then| self.proceed(then));
            }
            Action::Revert(id) => reload::revert(workspace, id, "Revert", events),
            Action::Resolve(id, keep) => reload::resolve(workspace, id, keep, events),
            Action::ExportAgain(id) => self.export_again(id, Occasion::Asked),
            Action::AllowExports(id, targets, occasion) => {
                if let Some(document) = workspace.get_mut(id) {
                    remembered::agree(document, targets, &mut self.settings);
                }
                self.export_again(id, occasion);
            }
            Action::Export(order) => {
                self.storage.queue_export(order);
                self.storage.start_next_export(workspace, &self.jobs, events);
            }
            Action::StopExport => self.storage.stop_exports(),
            Action::Proceed(then) => self.proceed(then),
            Action::Discard(then) => self.finish(then),
            Action::FindRecovery => {
                if !recovery::offer(self.storage.home(), events) {
                    events.status("There is no unsaved work to recover");
                }
            }
            Action::Recover(mut abandoned) => {
                let scenarios = recovery::recover(workspace, &mut abandoned, events);
                scenarios.into_iter().for_each(|id| self.use_scenario(id));
                self.keep_drafts(Some(abandoned));
            }
            Action::DiscardRecovery(abandoned) => abandoned.clear(),
        }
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

    fn travel(&mut self, direction: Direction) {
        self.workspace.travel(&self.undo_scope(), direction, &mut self.events);
    }

    /// Has the probe let go of the game or the run that is on show, and stay where that had it.
    fn keep_probe(&mut self) {
        if self.settings.shows_game {
            return self.live_link.act(LinkAction::ProbeFollows(false), &self.workspace, &self.jobs);
        }
        let preview = &mut self.previews[self.settings.world];
        probing::keep(&mut self.workspace, preview);
        preview.act(PreviewAction::ProbeFollows(false));
    }

    fn tune(&mut self, action: TuningAction) {
        if matches!(action, TuningAction::Start) {
            // The search starts from the documents, and not from a result that the preview is trying.
            self.tuning.end_preview();
            self.previews.follow(&mut self.workspace, &self.tuning);
        }
        self.tuning.act(action, &mut self.workspace, &self.previews, &self.jobs, &mut self.events);
    }

    fn use_file(&mut self, purpose: Purpose, path: &Path) {
        let (workspace, events) = (&mut self.workspace, &mut self.events);
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::SaveAs(plan) => self.act(Action::Save(plan.at(path))),
            Purpose::LoadTable(id) => open::table(workspace, id, path, events),
            Purpose::Learn => self.learn(path),
            Purpose::Export(payload) => self.act(Action::Export(Order::new(payload, path))),
            Purpose::RememberedExport(payload, id, export) => {
                self.act(Action::Export(Order { remembered_by: Some((id, export)), ..Order::new(payload, path) }));
            }
            Purpose::AddMember(project, replacing) => {
                if let Some(member) = open::system(workspace, path, events) {
                    self.add_member(project, member, replacing);
                }
            }
        }
    }

    fn export_again(&mut self, id: DocumentId, occasion: Occasion) {
        let Some(document) = self.workspace.get(id) else { return };
        remembered::export_again(&mut self.storage, document, occasion, &self.settings, &mut self.events);
        self.storage.start_next_export(&self.workspace, &self.jobs, &mut self.events);
    }

    /// Makes the exports that the latest saves call for. Saving a system also changes its projects.
    fn export_saved(&mut self) {
        let mut due = std::mem::take(&mut self.events.saved);
        for &id in &due {
            self.workspace.get_mut(id).into_iter().for_each(|it| remembered::agree(it, Vec::new(), &mut self.settings));
        }
        let projects =
            due.iter().filter_map(|&id| self.workspace.get(id)).flat_map(|it| self.workspace.projects_of(it));
        due.extend(projects.map(|project| project.id).collect::<Vec<_>>());
        due.sort_by_key(|id| id.0);
        due.dedup();
        due.into_iter().for_each(|id| self.export_again(id, Occasion::Saved));
    }

    /// Puts a system into a project, in the place of the member at `replacing` if there is one.
    fn add_member(&mut self, project: DocumentId, member: Source, replacing: Option<usize>) {
        let name = format!("Add {}", member.name());
        let edit = match replacing {
            Some(index) => ProjectEdit::ReplaceSystem(index, member),
            None => ProjectEdit::AddSystem(member),
        };
        self.workspace.edit(project, name, Change::Project(edit), None, &mut self.events);
        self.workspace.activate(project);
    }

    fn learn(&mut self, path: &Path) {
        match Learning::start(path, &self.jobs) {
            Ok(learning) => {
                self.learning = Some(learning);
                self.events.push(Event::LearningStarted);
            }
            Err(error) => self.events.fail(open::CANNOT_OPEN_TABLE, error),
        }
    }

    fn open(&mut self, path: &Path) {
        if open::has_extension(path, &["csv", "tsv"]) {
            // A table for the system on show is its data. Any other is one to learn from.
            return match self.workspace.active().filter(|active| open::is_table_for(active, path)) {
                Some(active) => self.use_file(Purpose::LoadTable(active.id), path),
                None => self.learn(path),
            };
        }
        let opened = open::chosen_file(&mut self.workspace, path, &mut self.events);
        opened.into_iter().for_each(|id| self.use_scenario(id));
    }

    /// Has the preview run a scenario, and opens its systems. Does nothing for a document that is no scenario.
    fn use_scenario(&mut self, id: DocumentId) {
        let Some(kind) = self.previews.use_scenario(&mut self.workspace, id) else { return };
        self.previews.follow(&mut self.workspace, &self.tuning);
        self.previews.open_systems(&mut self.workspace, kind);
        self.previews.keep_for_active(&self.workspace);
        self.events.push(Event::ScenarioChosen(kind));
    }

    /// Goes on with closing or quitting, asking first about anything that would be lost.
    fn proceed(&mut self, then: Then) {
        let at_stake = then.documents(&self.workspace);
        let unsaved: Vec<DocumentId> =
            self.workspace.modified().map(|it| it.id).filter(|id| at_stake.contains(id)).collect();
        if let Some(document) = self.tuning.unapplied(&self.workspace).find(|id| at_stake.contains(id)) {
            self.events.ask(Question::UnappliedTuning { document, then });
        } else if !unsaved.is_empty() {
            self.events.ask(Question::Unsaved { documents: unsaved, then });
        } else if then == Then::Quit && self.storage.export.is_some() {
            self.storage.quits_after_exports = true;
            self.events.status("Quitting once the export is written or stopped");
        } else {
            self.finish(then);
        }
    }

    fn finish(&mut self, then: Then) {
        match then {
            Then::Close(_) => then.documents(&self.workspace).into_iter().for_each(|id| self.workspace.close(id)),
            Then::Quit => {
                self.quitting = true;
                self.keep_drafts(None);
                self.events.push(Event::Quit);
            }
        }
    }

    /// Brings the recovery files up to date. `replaced` is work that has just been recovered.
    pub fn keep_drafts(&mut self, replaced: Option<storage::Abandoned>) {
        // Quitting has asked about each document, so what is still unsaved was given up.
        let unsaved =
            self.workspace.documents().iter().filter(|it| !self.quitting && recovery::is_at_risk(&self.workspace, it));
        self.storage.recovery.keep(unsaved.map(|it| (it.id.0, recovery::draft(it))).collect(), replaced);
    }
}
