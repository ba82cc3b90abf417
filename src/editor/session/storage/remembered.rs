//! Making a document's remembered exports again.
//!
//! A file from someone else can name any place, so nothing is written until this user has agreed to
//! that document writing there. Choosing the path in the export dialog counts as agreeing. An
//! agreement is about the file that a symbolic link leads to, and never about the link.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::export::Format;
use fuzzyforge::internal::files::{Checksum, Consent, paths};
use fuzzyforge::internal::model::{MAX_EXPORTS, RememberedExport};

use super::{Destination, Order, Payload, Storage};
use crate::editor::session::document::{Change, Document, DocumentId, Revision};
use crate::editor::session::settings::{AgreedExport, Settings, WrittenExport};
use crate::editor::session::{Events, Question, Workspace};

/// What calls for a document's exports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    /// The user asked, so all exports are made, from the document as it is.
    Asked,
    /// The document was saved, so the exports that are marked `on_save` are made, from what was saved.
    Saved,
}

/// Where an export goes, if that can be told.
pub fn target(document: &Document, export: &RememberedExport) -> Option<PathBuf> {
    let beside = || Some(document.origin().file()?.with_file_name(&export.path));
    let path = if export.path.is_absolute() { Some(export.path.clone()) } else { beside() };
    path.map(|path| paths::normalized(&path))
}

fn is_agreed(document: &Document, target: &Path, settings: &Settings) -> bool {
    let target = &paths::destination(target);
    let is_listed = |it: &AgreedExport| Some(&*it.document) == document.path() && it.target == *target;
    document.agreed_exports.iter().any(|agreed| agreed == target) || settings.agreed_exports.iter().any(is_listed)
}

/// Lets a document write to these places, now and, once it has a file, in later sessions.
pub fn agree(document: &mut Document, targets: Vec<PathBuf>, settings: &mut Settings) {
    document.agreed_exports.extend(targets.iter().map(|target| paths::destination(target)));
    let Some(path) = document.path().filter(|path| path.to_str().is_some()) else { return };
    for target in document.agreed_exports.iter().filter(|target| target.to_str().is_some()) {
        settings.agree(AgreedExport { document: path.into(), target: target.clone() });
    }
}

/// Adds an export whose path the user has just chosen, in the place of any to the same file.
pub fn remember(
    workspace: &mut Workspace,
    id: DocumentId,
    export: RememberedExport,
    settings: &mut Settings,
    events: &mut Events,
) {
    let Some(document) = workspace.get_mut(id) else { return };
    let mut new = RememberedExport { path: paths::normalized(&export.path), ..export };
    agree(document, vec![new.path.clone()], settings);
    let mut exports = document.content(Revision::Present).exports().to_vec();
    match exports.iter().position(|old| target(document, old).as_ref() == Some(&new.path)) {
        Some(at) => {
            (new.path, new.extras) = (exports[at].path.clone(), exports[at].extras.clone());
            exports[at] = new;
        }
        None if exports.len() < MAX_EXPORTS => exports.push(new),
        None => return events.status(format!("At most {MAX_EXPORTS} exports can be remembered")),
    }
    workspace.edit(id, "Remember the export".into(), Change::Exports(exports), None, events);
}

/// Keeps the checksum of a file that has just been exported, if an open document remembers it.
pub fn note_written(workspace: &Workspace, path: &Path, checksum: Checksum, settings: &mut Settings) {
    let written = paths::destination(path);
    let goes_there = |document: &Document| {
        let targets = document.content(Revision::Present).exports().iter().filter_map(|it| target(document, it));
        targets.map(|target| paths::destination(&target)).any(|target| target == written)
    };
    if written.to_str().is_some() && workspace.documents().iter().any(goes_there) {
        settings.note_export(WrittenExport { target: written, checksum });
    }
}

/// Queues the exports, or asks about those that have not been agreed to.
pub fn export_again(
    storage: &mut Storage,
    document: &Document,
    occasion: Occasion,
    settings: &Settings,
    events: &mut Events,
) {
    let revision = if occasion == Occasion::Saved { Revision::Saved } else { Revision::Present };
    let mut unagreed = Vec::new();
    for export in document.content(revision).exports().iter().filter(|it| it.on_save || occasion == Occasion::Asked) {
        match (Format::of_remembered(export), target(document, export)) {
            (Some(format), Some(path)) if is_agreed(document, &path, settings) => {
                let payload = Payload::of_chain(document.name(), document.chain_at(revision).clone(), format);
                let written = paths::destination(&path);
                let last = settings.written_exports.iter().find(|it| it.target == written);
                let consent = last.map_or(Consent::SameKind, |last| Consent::Unedited(last.checksum));
                storage.queue_export(Order { consent, ..Order::new(payload, &path) });
            }
            (Some(_), Some(path)) => unagreed.push(Destination::of(&path)),
            (None, _) => events.fail(
                "An export was skipped",
                format!("{} does not end as any format's files do.", export.path.display()),
            ),
            (_, None) => events.fail(
                "An export was skipped",
                format!("Save {} first, since {} is relative to its file.", document.name(), export.path.display()),
            ),
        }
    }
    if !unagreed.is_empty() {
        events.ask(Question::AllowExports { document: document.id, targets: unagreed, occasion });
    }
}
