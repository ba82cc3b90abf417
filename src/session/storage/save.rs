//! Saving documents, each after those that it names.
//!
//! Each file is replaced atomically, and a document counts as saved only once its own file is
//! written. So when a plan stops part way, what it has not written is still unsaved work.

use std::path::{Path, PathBuf};

use super::Purpose;
use super::open::has_extension;
use crate::files;
use crate::model::name;
use crate::session::document::{Content, Document, DocumentId, Fingerprint, Origin, Revision};
use crate::session::{Event, Events, Question, Workspace};

/// Something that would lose unsaved work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Then {
    Close(DocumentId),
    Quit,
}

/// Documents to save one after another, and what to go on with afterwards.
#[derive(Clone, Debug, Default)]
pub struct SavePlan {
    /// The next is the last.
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
    /// Where it goes, once that is settled and may be overwritten.
    path: Option<PathBuf>,
    /// Whether to pass over it if it has no unsaved work by its turn.
    only_if_modified: bool,
}

impl Then {
    /// The documents that it would close. A project takes along the members that no other needs.
    pub fn documents(self, workspace: &Workspace) -> Vec<DocumentId> {
        let Self::Close(id) = self else { return workspace.documents().iter().map(|it| it.id).collect() };
        let project = workspace.get(id).filter(|document| document.project().is_some());
        let members = project.into_iter().flat_map(|project| workspace.named_by(project));
        [id].into_iter().chain(members.filter(|it| workspace.projects_of(it).count() == 1).map(|it| it.id)).collect()
    }
}

impl SavePlan {
    /// Saves one document, and what it names.
    pub fn one(document: DocumentId) -> Self {
        Self { steps: vec![Step { document, path: None, only_if_modified: false }], ..Self::default() }
    }

    /// Saves the unsaved work in some documents.
    pub fn all(workspace: &Workspace, documents: &[DocumentId], then: Option<Then>) -> Self {
        // Projects come first, so that members with no file yet are put beside theirs.
        let mut order: Vec<&Document> = documents.iter().rev().filter_map(|&id| workspace.get(id)).collect();
        order.sort_by_key(|document| (document.project().is_some(), document.is_system()));
        let steps = order.into_iter().map(|it| Step { document: it.id, path: None, only_if_modified: true });
        Self { steps: steps.collect(), then, saves_systems: true, saved: Vec::new() }
    }

    /// The document that is to be saved next.
    pub fn next(&self) -> Option<DocumentId> {
        self.steps.last().map(|step| step.document)
    }

    /// This plan, with its next document going to `path` whatever is there.
    pub fn at(mut self, path: &Path) -> Self {
        if let Some(step) = self.steps.last_mut() {
            step.path = Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        }
        self
    }

    /// This plan, now that the user has agreed to saving a scenario's systems.
    pub fn with_systems(self) -> Self {
        Self { saves_systems: true, ..self }
    }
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
        let path = match (step.path, document.path()) {
            (Some(path), _) => path,
            // The watcher may not have seen the latest change yet, so the file itself is asked.
            (None, Some(path))
                if files::read(path).is_ok_and(|it| Some(Fingerprint::of(&it)) != document.fingerprint) =>
            {
                events.ask(Question::Overwrite(plan));
                return None;
            }
            (None, Some(path)) => path.to_owned(),
            (None, None) => {
                events.push(Event::Pick(Purpose::SaveAs(plan)));
                return None;
            }
        };
        let written = match (objection(workspace, document, &path), first.first()) {
            (Some(objection), _) => Err(objection),
            (None, Some(named)) => {
                let beside = path.with_file_name(format!("{}.json", named.name()));
                let is_free = named.path().is_none()
                    && !beside.exists()
                    && !name::same(&named.name(), &files::system_name(&path));
                plan = plan.at(&path);
                plan.steps.push(Step { document: named.id, path: is_free.then_some(beside), only_if_modified: false });
                continue;
            }
            (None, None) => write(workspace, step.document, &path),
        };
        if let Err(message) = written {
            events.ask(Question::SaveFailed { message, plan });
            return None;
        }
        plan.steps.pop();
        plan.saved.push(files::system_name(&path));
        events.status(format!("Saved {}", name::list(&plan.saved, "and")));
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
fn objection(workspace: &Workspace, document: &Document, path: &Path) -> Option<String> {
    let open = workspace.with_file(path);
    let is_foreign = has_extension(path, &["fis", "t2fis", "fcl", "fll"])
        || open.is_some_and(|it| matches!(it.origin(), Origin::Imported(..)));
    let stem = files::system_name(path);
    let has_namesake = |project: &Document| {
        project.sources().iter().any(|source| source != document.source() && name::same(&source.name(), &stem))
    };
    let is_named = |source: &crate::project::Source| *source == Origin::File(path.to_owned()).source();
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

fn write(workspace: &mut Workspace, id: DocumentId, path: &Path) -> Result<(), String> {
    // An export goes on going to the same place when the document moves.
    let has_exports = |it: &&Document| !it.content(Revision::Present).exports().is_empty();
    if let Some(old) =
        workspace.get(id).filter(has_exports).and_then(Document::path).filter(|old| *old != path).map(Path::to_owned)
    {
        let anchor = |content: &mut Content| {
            content.exports_mut().iter_mut().for_each(|it| it.path = old.with_file_name(&it.path))
        };
        workspace.change(id, |document| document.rewrite(anchor));
    }
    let Some(content) = workspace.get(id).map(|it| it.content(Revision::Present).clone()) else { return Ok(()) };
    let json = content.to_json(Some(path));
    files::save_preset(path, &json).map_err(|error| error.to_string())?;
    workspace.change(id, |document| {
        if document.path().is_none() {
            document.remarks.clear();
        }
        document.set_origin(Origin::File(path.to_owned()));
        (document.fingerprint, document.conflict) = (Some(Fingerprint::of(json.as_bytes())), None);
        document.set_saved(content);
    });
    Ok(())
}
