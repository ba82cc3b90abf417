//! Carrying out each [`Action`].

use std::path::Path;

use fuzzyforge::internal::files;
use fuzzyforge::internal::project::Source;

use super::document::{Change, Content, DocumentId, Revision, TableOrigin, TableSource};
use super::live_link::LinkAction;
use super::preview::{PreviewAction, Previews};
use super::storage::{Occasion, Order, Purpose, SavePlan, Then, open, recovery, reload, remembered, save};
use super::tables::{self, TableUse};
use super::tuning::TuningAction;
use super::{Action, Direction, Event, Question, Session, examples, extracting, probing};
use crate::editor::authoring::project_edit::ProjectEdit;

impl Session {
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

    pub(super) fn dismiss_examples(&mut self) {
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
            Action::EditTogether(name, changes) => workspace.edit_together(name, changes, None, events),
            Action::SetPreview { document, name, edit, scenario } => {
                let changes = edit.map(Change::System).into_iter().chain([Change::Preview(Some(scenario))]);
                workspace.edit(document, name, Change::All(changes.collect()), None, events);
                self.use_scenario(document);
            }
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
            Action::StopProving(id) => workspace.get_mut(id).into_iter().for_each(|it| it.stop_proving()),
            Action::CompareWithSaved(id) => workspace.get_mut(id).into_iter().for_each(|it| it.other_version = None),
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
            Action::LogFit(action) => {
                if let Some(fitting) = &mut self.log_fitting {
                    fitting.act(action, &self.jobs);
                }
            }
            Action::EndLogFit => self.log_fitting = None,

            Action::NewSystem(name, system) => {
                let id = workspace.add_generated(&name, system);
                self.use_scenario(id);
            }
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
            Action::UseScenario(id) => self.use_scenario(id),
            Action::GiveRoles(kind, source) => self.previews[kind].give_roles(workspace, source, events),

            Action::UseFile(purpose, path) => self.use_file(purpose, &path),
            Action::PasteTable(text) => self.open_table(TableUse::Any, TableSource::of(TableOrigin::Pasted(text))),
            Action::UseTable(wanted, table) => self.use_table(wanted, table),
            Action::StopUnpacking => self.unpacking.clear(),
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
            Purpose::SavePreviewAs(id) => {
                let Some(own) = workspace.get(id).and_then(|it| it.scenario(Revision::Present)).cloned() else {
                    return;
                };
                let copy = workspace.add_new(&files::system_name(path), Content::Scenario(own)).id;
                self.act(Action::Save(SavePlan::one(copy).at(path)));
            }
            Purpose::Table(wanted) => self.open_table(wanted, TableSource::of(TableOrigin::Path(path.into()))),
            Purpose::Export(payload) => self.act(Action::Export(Order::new(payload, path))),
            Purpose::RememberedExport(payload, id, export) => {
                self.act(Action::Export(Order { remembered_by: Some((id, export)), ..Order::new(payload, path) }));
            }
            Purpose::Compare(id) => match files::load_chain(path, |system| system) {
                Ok(loaded) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                    if let Some(document) = workspace.get_mut(id) {
                        document.other_version = Some((name, loaded.chain.into()));
                    }
                }
                Err(error) => events.fail("Cannot compare", error),
            },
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

    pub(super) fn open(&mut self, path: &Path) {
        if tables::is_table(path) {
            return self.open_table(TableUse::Any, TableSource::of(TableOrigin::Path(path.into())));
        }
        let opened = open::chosen_file(&mut self.workspace, path, &mut self.events);
        opened.into_iter().for_each(|id| self.use_scenario(id));
    }

    /// Has the preview run a scenario, and opens its systems. Does nothing for a design that keeps none.
    fn use_scenario(&mut self, id: DocumentId) {
        let Some(kind) = self.previews.use_scenario(&mut self.workspace, id) else { return };
        if Previews::owner_for_active(&self.workspace).is_none_or(|(owner, _)| owner != id) {
            self.workspace.activate(id);
        }
        self.previews.follow(&mut self.workspace, &self.tuning);
        self.previews.open_systems(&mut self.workspace, kind);
        self.previews.keep_for_active(&self.workspace);
        self.events.push(Event::ScenarioChosen(kind));
    }

    /// Goes on with closing or quitting, asking first about anything that would be lost.
    pub(super) fn proceed(&mut self, then: Then) {
        let at_stake = then.documents(&self.workspace);
        let unsaved: Vec<DocumentId> =
            self.workspace.modified().map(|it| it.id).filter(|id| at_stake.contains(id)).collect();
        // The export comes first, since an answer to either question can quit at once.
        if then == Then::Quit && self.storage.export.is_some() {
            self.storage.quits_after_exports = true;
            self.events.status("Quitting once the export is written or stopped");
        } else if let Some(document) = self.tuning.unapplied(&self.workspace).find(|id| at_stake.contains(id)) {
            self.events.ask(Question::UnappliedTuning { document, then });
        } else if !unsaved.is_empty() {
            self.events.ask(Question::Unsaved { documents: unsaved, then });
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
}
