//! Keeping unsaved work, and offering it back after a crash.

use std::mem::discriminant;
use std::path::Path;

use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::Scenario;

use super::recovery_store::{Abandoned, Draft, Label};
use super::{open, reload};
use crate::editor::session::document::{Change, Content, Document, DocumentId, Revision};
use crate::editor::session::settings::Location;
use crate::editor::session::{Events, Question, Workspace};

/// What to write to a document's recovery file.
pub fn draft(document: &Document) -> Draft {
    let label = Label {
        name: document.name(),
        source: Location::of(document.origin()),
        fingerprint: document.fingerprint,
        table: document.table.as_ref().and_then(|table| table.storable_source()),
        ..Label::default()
    };
    Draft { label, content: document.content(Revision::Present).clone() }
}

/// Whether a document needs a recovery file. An untouched new member has no work in it, but the
/// project that names it could not be recovered without it.
pub fn is_at_risk(workspace: &Workspace, document: &Document) -> bool {
    let is_named = || workspace.modified().any(|owner| owner.sources().contains(document.source()));
    document.is_modified() || (matches!(document.source(), Source::Unsaved(_)) && is_named())
}

/// Offers any abandoned work, and says whether there was anything to tell.
pub fn offer(home: Option<&Path>, events: &mut Events) -> bool {
    let found = home.map(Abandoned::find).unwrap_or_default();
    if let Some(path) = found.damaged.first() {
        events.status(format!("A damaged recovery file was set aside as {}", path.display()));
    }
    let told = !(found.damaged.is_empty() && found.drafts.is_empty());
    if found.drafts.is_empty() {
        found.clear()
    } else {
        events.ask(Question::Recover(found))
    }
    told
}

/// Puts each draft into its document, as a step that can be undone, and returns those documents.
pub fn recover(workspace: &mut Workspace, abandoned: &mut Abandoned, events: &mut Events) -> Vec<DocumentId> {
    let mut drafts: Vec<Draft> = std::mem::take(&mut abandoned.drafts).into_iter().map(|(draft, _)| draft).collect();
    // Systems come first, then projects, so that each draft finds what it names.
    drafts.sort_by_key(|draft| {
        (matches!(draft.content, Content::Scenario(_)), matches!(draft.content, Content::Project(_)))
    });
    let (mut moved, mut recovered) = (Vec::<(Source, Source)>::new(), Vec::new());
    for Draft { label, mut content } in drafts {
        moved.iter().for_each(|(old, new)| content.replace_source(old, new));
        let id =
            owner(workspace, &label, &content).unwrap_or_else(|| workspace.add_new(&label.name, blank(&content)).id);
        workspace.edit(id, "Recover".into(), Change::Replace(content), None, events);
        open::remembered_table(id, label.table.clone(), events);
        let Some(document) = workspace.get_mut(id) else { continue };
        moved.push((label.source.map_or(Source::Unsaved(label.name), Location::source), document.source().clone()));
        // The file may have moved on since the work began.
        if document.is_modified() {
            document.fingerprint = label.fingerprint;
            reload::compare_with_file(workspace, id, events);
        }
        recovered.push(id);
    }
    recovered
}

/// The document that a draft belongs in, unless that cannot be opened or has work of its own.
fn owner(workspace: &mut Workspace, label: &Label, content: &Content) -> Option<DocumentId> {
    let id = match (label.source.clone(), content) {
        (Some(Location::Preset(name)), Content::Scenario(it)) => {
            open::built_in_scenario(workspace, it.kind.scenario(&name)?)
        }
        (Some(location), _) => open::source(workspace, &location.source()).ok()?,
        (None, _) => workspace.find(&Source::Unsaved(label.name.clone()))?.id,
    };
    let is_same_kind = |document: &&Document| match (document.content(Revision::Present), content) {
        (Content::Scenario(own), Content::Scenario(draft)) => own.kind == draft.kind,
        (own, draft) => discriminant(own) == discriminant(draft),
    };
    workspace.get(id).filter(is_same_kind).filter(|document| !document.is_modified()).map(|_| id)
}

/// An empty document of the same kind, beside which the draft counts as unsaved work.
fn blank(content: &Content) -> Content {
    match content {
        Content::System(_) => Content::System(Default::default()),
        Content::Project(_) => Content::Project(Default::default()),
        Content::Scenario(scenario) => Content::Scenario(Scenario::stock(scenario.kind).into()),
    }
}
