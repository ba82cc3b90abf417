//! Reading a document's file again: on request, or because another program has changed it.

use std::mem::discriminant;
use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::files::{self, FileError};
use fuzzyforge::internal::formats::{Location, NamedSystem, ReadError};
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::project::{Project, Source};

use super::open::{self, Read};
use crate::editor::session::document::{
    Change, Content, Document, DocumentId, FileConflict, Fingerprint, Origin, Revision,
};
use crate::editor::session::{Events, Workspace};

const CANNOT_READ: &str = "The file cannot be read again";

/// Which version to go on with, when both the document and its file have changed.
#[derive(Clone, Copy)]
pub enum Keep {
    Mine,
    TheFile,
}

/// Reloads a document whose file has changed or, if it has unsaved work, leaves that to the user.
pub fn compare_with_file(workspace: &mut Workspace, id: DocumentId, events: &mut Events) {
    workspace.get_mut(id).into_iter().for_each(|document| document.conflict = None);
    let Some((document, path)) = workspace.get(id).and_then(|it| Some((it, it.origin().file()?))) else { return };
    if files::read(path).is_ok_and(|bytes| Some(Fingerprint::of(&bytes)) == document.fingerprint) {
        return;
    }
    let would_lose_work = |file: &Read| match file.blocks[..] {
        [] => document.is_modified() && file.content != *document.content(Revision::Present),
        _ => document.is_modified() || workspace.named_by(document).any(Document::is_modified),
    };
    let conflict = match read_same_kind(document, path) {
        Err(error) => FileConflict::Unreadable(error.to_string()),
        Ok(file) if would_lose_work(&file) => FileConflict::Changed,
        Ok(_) => {
            events.status(format!("Reloaded {}, which changed on disk", document.name()));
            return resolve(workspace, id, Keep::TheFile, events);
        }
    };
    workspace.get_mut(id).into_iter().for_each(|document| document.conflict = Some(conflict.clone()));
}

pub fn resolve(workspace: &mut Workspace, id: DocumentId, keep: Keep, events: &mut Events) {
    match keep {
        Keep::TheFile => revert(workspace, id, "Reload from disk", events),
        Keep::Mine => _ = reread(workspace, id).map_err(|error| events.fail(CANNOT_READ, error)),
    }
}

/// Goes back to what the file holds now, as a step that can be undone.
pub fn revert(workspace: &mut Workspace, id: DocumentId, step: &str, events: &mut Events) {
    match reread(workspace, id) {
        Err(error) => events.fail(CANNOT_READ, error),
        Ok(documents) => {
            let to_saved = |id| Some((id, Change::Replace(workspace.get(id)?.content(Revision::Saved).clone())));
            let changes = documents.into_iter().filter_map(to_saved).collect();
            workspace.edit_together(step.into(), changes, None, events);
        }
    }
}

/// Takes what the document's file holds now as its saved state, leaving its content as it is.
/// Returns the documents that the file holds.
fn reread(workspace: &mut Workspace, id: DocumentId) -> Result<Vec<DocumentId>, FileError> {
    let Some((document, path)) = workspace.get(id).and_then(|it| Some((it, it.origin().file()?.to_owned()))) else {
        return Ok(vec![id]);
    };
    let Read { mut content, blocks, format, remarks, fingerprint } = read_same_kind(document, &path)?;
    let mut documents = Vec::new();
    if !blocks.is_empty() {
        let members = members_of(&blocks, document.content(Revision::Saved).sources());
        let systems: Vec<Source> =
            blocks.into_iter().zip(members).map(|(block, known)| reread_block(workspace, known, block)).collect();
        documents.extend(systems.iter().filter_map(|source| workspace.find(source)).map(|member| member.id));
        content = Content::Project(Arc::new(Project { systems, ..Project::default() }));
    }
    workspace.change(id, |document| {
        document.set_origin(Origin::of_file(path, format));
        (document.remarks, document.fingerprint, document.conflict) = (remarks, Some(fingerprint), None);
        document.set_saved(content);
    });
    documents.push(id);
    Ok(documents)
}

/// Pairs each block with the `known` member of its name. A member's name ends in a number if the block's was taken.
fn members_of(blocks: &[NamedSystem], known: &[Source]) -> Vec<Option<Source>> {
    let mut left = known.to_vec();
    let mut take =
        |is_it: &dyn Fn(&str) -> bool| left.iter().position(|it| is_it(&it.name())).map(|at| left.remove(at));
    let exact = Vec::from_iter(blocks.iter().map(|block| take(&|it| name::same(it, &block.name))));
    let stem = |text: &str| name::fold(text.trim_end_matches(|c: char| c.is_ascii_digit())).to_string();
    let numbered =
        |(exact, block): (Option<Source>, &NamedSystem)| exact.or_else(|| take(&|it| stem(it) == stem(&block.name)));
    exact.into_iter().zip(blocks).map(numbered).collect()
}

/// Updates `known`, the member that this block was opened as, or else adds a member for the block.
fn reread_block(workspace: &mut Workspace, known: Option<Source>, block: NamedSystem) -> Source {
    let open = known.as_ref().and_then(|source| workspace.find(source)).filter(|it| it.path().is_none());
    let Some((id, source)) = open.map(|it| (it.id, it.source().clone())) else {
        return open::add_block(workspace, block);
    };
    workspace.change(id, |member| {
        member.remarks = block.loaded.remarks;
        member.set_saved(Content::System(Arc::new(block.loaded.system)));
    });
    source
}

fn read_same_kind(document: &Document, path: &Path) -> Result<Read, FileError> {
    let (file, own) = (open::read(path)?, document.content(Revision::Present));
    let message = match (&file.content, own) {
        (Content::Scenario(file), Content::Scenario(own)) if file.kind != own.kind => {
            "it is for another world now".into()
        }
        (file, _) if discriminant(file) != discriminant(own) => format!("it holds a {} now", file.noun()),
        _ => return Ok(file),
    };
    Err(FileError::content(path, ReadError::new(Location::Whole, message)))
}
