//! Built-in examples leave the window once the user has moved on, unless they hold any of the user's work.

use super::Workspace;
use super::document::{Direction, Document, DocumentId, Origin};

/// Closes the built-in systems and projects that the user has not touched and that the active document does not need.
/// Those that are `in_use` stay too.
pub(super) fn dismiss_untouched(workspace: &mut Workspace, in_use: &[DocumentId]) {
    let is_example = |document: &Document| matches!(document.origin(), Origin::Preset(_));
    let is_wanted = |document: &&Document| {
        let has_history = [Direction::Back, Direction::Forward].iter().any(|&way| document.next_step(way).is_some());
        let is_active = workspace.active().is_some_and(|active| active.id == document.id);
        let is_in_use = is_active || in_use.contains(&document.id);
        !is_example(document) || document.is_modified() || has_history || document.table.is_some() || is_in_use
    };
    let wanted: Vec<&Document> = workspace.documents().iter().filter(is_wanted).collect();
    let named = wanted.iter().flat_map(|owner| workspace.named_by(owner));
    // A project stays or leaves with all of its systems.
    let projects: Vec<&Document> =
        wanted.iter().copied().chain(named).flat_map(|it| workspace.projects_of(it).chain([it])).collect();
    let members = projects.iter().flat_map(|project| workspace.named_by(project));
    let kept: Vec<DocumentId> = members.chain(projects.iter().copied()).map(|document| document.id).collect();

    let listed = workspace.listed().into_iter().map(|(document, _)| document.id);
    for id in listed.filter(|id| !kept.contains(id)).collect::<Vec<_>>() {
        workspace.close(id);
    }
}
