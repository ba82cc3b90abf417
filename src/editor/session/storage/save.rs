//! Saving documents, each after those that it names.
//!
//! Each file is replaced atomically, and a document counts as saved only once its own file is
//! written. So when a plan stops part way, what it has not written is still unsaved work.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::files::{self, Consent, FileKind, paths};
use fuzzyforge::internal::model::name;

use super::open::has_extension;
use super::{Destination, Purpose};
use crate::editor::session::document::{Content, Document, DocumentId, Fingerprint, Origin, Revision};
use crate::editor::session::{Event, Events, Question, Workspace};

/// Something that would lose unsaved work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Then {
    Close(DocumentId),
    Quit,
}

/// Documents to save one after another, and what to go on with afterwards.
#[derive(Clone, Debug, Default)]
pub struct SavePlan {
    /// The steps that are left, in reverse: the last is taken next.
    steps: Vec<Step>,
    then: Option<Then>,
    /// Whether the user has agreed to saving the systems that a scenario names.
    saves_systems: bool,
    /// The names of what has been written so far.
    saved: Vec<String>,
}

#[derive(Clone, Debug)]
struct Step {
    document: DocumentId,
    /// Where the document goes, once the user has chosen that.
    path: Option<PathBuf>,
    /// What the document may replace at its path.
    consent: Consent,
    /// Whether to pass over the document if it has no unsaved work by its turn.
    only_if_modified: bool,
    /// Whether to ask where the document goes even if it has a file.
    asks_for_path: bool,
}

impl Step {
    fn new(document: DocumentId) -> Self {
        Self { document, path: None, consent: Consent::SameKind, only_if_modified: false, asks_for_path: false }
    }

    fn if_modified(document: &Document) -> Self {
        Self { only_if_modified: true, ..Self::new(document.id) }
    }
}

impl Then {
    /// The documents that going on would close. A project takes along the members that no other needs.
    pub fn documents(self, workspace: &Workspace) -> Vec<DocumentId> {
        let Self::Close(id) = self else { return workspace.documents().iter().map(|it| it.id).collect() };
        let project = workspace.get(id).filter(|document| document.project().is_some());
        let members = project.into_iter().flat_map(|project| workspace.named_by(project));
        [id].into_iter().chain(members.filter(|it| workspace.projects_of(it).count() == 1).map(|it| it.id)).collect()
    }
}

impl SavePlan {
    /// A plan that saves one document, and what it names.
    pub fn one(document: DocumentId) -> Self {
        Self { steps: vec![Step::new(document)], ..Self::default() }
    }

    /// A plan that saves a system or a project, and then the changed scenarios that hold its gains.
    pub fn with_loops(workspace: &Workspace, document: &Document) -> Self {
        let steps = loops_around(workspace, document).map(Step::if_modified).chain([Step::new(document.id)]);
        Self { steps: steps.collect(), ..Self::default() }
    }

    /// A plan for Save as: a system or a project, and then the scenarios that hold its gains. The original needs its
    /// own gains, so a copy's scenarios get new files too.
    pub fn copy_with_loops(workspace: &Workspace, document: &Document) -> Self {
        if document.path().is_none() {
            return Self::with_loops(workspace, document);
        }
        let copy = |scenario: &Document| Step { asks_for_path: true, ..Step::new(scenario.id) };
        Self {
            steps: loops_around(workspace, document).map(copy).chain([Step::new(document.id)]).collect(),
            ..Self::default()
        }
    }

    /// A plan that saves the unsaved work in some documents.
    pub fn all(workspace: &Workspace, documents: &[DocumentId], then: Option<Then>) -> Self {
        // Projects come first, so that members with no file yet are put beside theirs.
        let mut order: Vec<&Document> = documents.iter().rev().filter_map(|&id| workspace.get(id)).collect();
        order.sort_by_key(|document| (document.project().is_some(), document.is_system()));
        let steps = order.into_iter().map(Step::if_modified);
        Self { steps: steps.collect(), then, saves_systems: true, saved: Vec::new() }
    }

    /// The document that is to be saved next.
    pub fn next(&self) -> Option<DocumentId> {
        self.steps.last().map(|step| step.document)
    }

    /// This plan, with its next document going to `path`, which the user has chosen.
    pub fn at(mut self, path: &Path) -> Self {
        if let Some(step) = self.steps.last_mut() {
            step.path = Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
            step.consent = Consent::SameKind;
        }
        self
    }

    /// This plan, with its next document going to `path` whatever is there.
    pub fn replacing(self, path: &Path) -> Self {
        let mut plan = self.at(path);
        plan.steps.last_mut().into_iter().for_each(|step| step.consent = Consent::Anything);
        plan
    }

    /// This plan, now that the user has agreed to saving a scenario's systems.
    pub fn with_systems(self) -> Self {
        Self { saves_systems: true, ..self }
    }
}

/// The open scenario documents in which the user has written a world around a system or a project. A controller's gains are
/// parameters of such a world.
pub fn loops_around<'a>(workspace: &'a Workspace, document: &'a Document) -> impl Iterator<Item = &'a Document> {
    workspace.documents().iter().filter(move |it| {
        let is_written = it.scenario(Revision::Present).is_some_and(|it| it.constants.world().model().is_some());
        let mut designs = workspace.projects_of(document).chain([document]);
        // A cancelled "Save scenario as…" leaves a copy of the preview, which has no file and nothing to save.
        let is_spare = matches!(it.origin(), Origin::New(_)) && !it.is_modified();
        it.is_scenario() && is_written && !is_spare && designs.any(|design| it.sources().contains(design.source()))
    })
}

/// Carries out a plan until it needs an answer. If it gets to the end, returns what to go on with.
pub fn run(workspace: &mut Workspace, mut plan: SavePlan, events: &mut Events) -> Option<Then> {
    while let Some(step) = plan.steps.last().cloned() {
        let Some(document) = workspace.get(step.document).filter(|it| it.is_modified() || !step.only_if_modified)
        else {
            plan.steps.pop();
            continue;
        };
        let first: Vec<&Document> =
            workspace.named_by(document).filter(|it| must_precede(workspace, document, it)).collect();
        if !first.is_empty() && document.project().is_none() && !plan.saves_systems {
            events.ask(Question::SaveSystemsFirst { documents: first.iter().map(|it| it.id).collect(), plan });
            return None;
        }
        let (path, consent) = match (step.path, document.path().filter(|_| !step.asks_for_path)) {
            (Some(path), _) => (path, step.consent),
            // The watcher may not have seen the latest change yet, so the file itself is asked.
            (None, Some(path))
                if files::read(path).is_ok_and(|it| Some(Fingerprint::of(&it)) != document.fingerprint) =>
            {
                events.ask(Question::Overwrite(plan));
                return None;
            }
            (None, Some(path)) => (path.to_owned(), Consent::Anything),
            (None, None) => {
                events.push(Event::Pick(Purpose::SaveAs(plan)));
                return None;
            }
        };
        let (obstacle, kind) = (obstacle(workspace, document, &path), kind_of(document.content(Revision::Present)));
        let refusal = files::check_replace(&path, kind, None, consent).err().filter(|_| obstacle.is_none());
        if let Some(objection) = refusal.as_ref().and_then(|refusal| refusal.objection()) {
            events.ask(Question::SaveOver(plan, Destination::of(&path), objection.clone()));
            return None;
        }
        let written = match (obstacle, first.first()) {
            (Some(obstacle), _) => Err(obstacle),
            (None, Some(named)) => {
                let beside = path.with_file_name(format!("{}.json", named.name()));
                let is_free = named.path().is_none()
                    && !beside.exists()
                    && !name::same(&named.name(), &files::system_name(&path));
                plan.steps.last_mut().into_iter().for_each(|it| (it.path, it.consent) = (Some(path.clone()), consent));
                plan.steps.push(Step { path: is_free.then_some(beside), ..Step::new(named.id) });
                continue;
            }
            (None, None) => write(workspace, step.document, &path, consent),
        };
        let left_exports = match written {
            Ok(left_exports) => left_exports,
            Err(message) => {
                events.ask(Question::SaveFailed { message, plan });
                return None;
            }
        };
        plan.steps.pop();
        plan.saved.push(files::system_name(&path));
        let caveat = if left_exports { "; the remembered exports stay with the original" } else { "" };
        events.status(format!("Saved {}{caveat}", name::list(&plan.saved, "and")));
        events.used_file(path);
        events.saved.push(step.document);
    }
    plan.then
}

/// Whether `owner`'s file could not yet refer to `named` as it is. A scenario may name a built-in
/// system, and a project may not, since a game loads projects too.
fn must_precede(workspace: &Workspace, owner: &Document, named: &Document) -> bool {
    let lacks_file = match named.origin() {
        Origin::New(_) => true,
        Origin::Preset(_) => owner.project().is_some(),
        Origin::File(_) | Origin::Imported(..) => false,
    };
    let is_changed = |member: &Document| member.is_modified() || (named.path().is_none() && member.path().is_some());
    lacks_file || named.is_modified() || workspace.named_by(named).any(is_changed)
}

/// Why a document must not be written to `path`, if it must not.
fn obstacle(workspace: &Workspace, document: &Document, path: &Path) -> Option<String> {
    let open = workspace.with_file(path);
    let is_foreign = has_extension(path, &["fis", "t2fis", "fcl", "fll"])
        || open.is_some_and(|it| matches!(it.origin(), Origin::Imported(..)));
    let stem = files::system_name(path);
    let has_namesake = |project: &Document| {
        project.sources().iter().any(|source| source != document.source() && name::same(&source.name(), &stem))
    };
    let is_named = |source: &fuzzyforge::internal::project::Source| *source == Origin::File(path.to_owned()).source();
    let fix = match open {
        _ if is_foreign => {
            "is another tool's kind of file, and Save writes JSON. Choose a name that ends in .json, or use Export"
        }
        Some(other) if other.id != document.id => {
            "is open in the editor already. Close it first, or choose another name"
        }
        _ if document.sources().iter().any(is_named) => "is one of its own systems. Choose another name",
        _ if document.path() != Some(path) && workspace.projects_of(document).any(has_namesake) => {
            "would give a project two systems of one name. Choose another name"
        }
        _ => return None,
    };
    Some(format!("{} {fix}.", path.display()))
}

fn kind_of(content: &Content) -> FileKind {
    match content {
        Content::System(_) => FileKind::Preset,
        Content::Project(_) => FileKind::Project,
        Content::Scenario(_) => FileKind::Scenario,
    }
}

/// Writes a document, and says whether it is now a copy that has left exports to its original.
fn write(workspace: &mut Workspace, id: DocumentId, path: &Path, consent: Consent) -> Result<bool, String> {
    let Some(document) = workspace.get(id) else { return Ok(false) };
    // A copy that kept them would write its own code over the original's.
    let is_copy = document.path().is_some_and(|own| own.exists() && !paths::is_same_file(own, path));
    let old_path = document.path().filter(|old| *old != path).map(Path::to_owned);
    let move_exports =
        |content: &mut Content| match old_path.as_ref().and_then(|old| Some((old, content.exports_mut()?))) {
            Some((_, exports)) if is_copy => exports.clear(),
            Some((old, exports)) => exports.iter_mut().for_each(|it| it.path = old.with_file_name(&it.path)),
            None => {}
        };
    let mut content = document.content(Revision::Present).clone();
    let left_exports = is_copy && !content.exports().is_empty();
    move_exports(&mut content);
    let json = content.to_json(Some(path));
    files::save_result(path, kind_of(&content), json.as_bytes(), consent).map_err(|error| error.to_string())?;
    workspace.change(id, |document| {
        if document.path().is_none() {
            document.remarks.clear();
        }
        if is_copy {
            document.agreed_exports.clear();
        }
        if old_path.is_some() {
            document.rewrite(move_exports);
        }
        document.set_origin(Origin::File(path.to_owned()));
        (document.fingerprint, document.conflict) = (Some(Fingerprint::of(json.as_bytes())), None);
        document.set_saved(document.content(Revision::Present).clone());
    });
    Ok(left_exports)
}
