//! Which of the open systems a built-in scenario runs, when the user has not chosen them by hand.
//!
//! The selected system takes the roles that it suits. The user's other systems take the place of
//! untouched built-in ones, and give it back when they are closed. A scenario file is never changed
//! in this way.

use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Scenario, Spec, roles};

use super::roles::{suited, with_holder};
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, Origin};

/// What the user did last.
#[derive(Clone, Copy, PartialEq)]
pub enum Latest {
    /// The user chose the scenario, so a system that it was made to show keeps its role.
    ChoseScenario,
    /// The user selected, opened, closed or edited a document.
    Worked,
}

/// The systems that a built-in scenario should have. It ships as `shipped`, and has `present`.
pub fn adopt(shipped: &Scenario, present: &[Source], workspace: &Workspace, latest: Latest) -> Vec<Source> {
    let spec = shipped.constants.world().spec();
    let is_at_hand = |source: &Source| shipped.systems.contains(source) || workspace.find(source).is_some();
    let mut systems = if present.iter().all(is_at_hand) { present } else { &shipped.systems }.to_vec();
    let is_stock = |holder: &Source| {
        spec.roles.iter().any(|role| role.stock.clone().map(Source::BuiltIn).as_ref() == Some(holder))
    };
    let is_featured = |holder: &Source| shipped.systems.contains(holder) && !is_stock(holder);

    let mut candidates: Vec<&Document> = workspace.documents().iter().rev().collect();
    candidates.retain(|candidate| is_users(candidate) || is_stock(candidate.source()));
    candidates.sort_by_key(|candidate| (candidate.is_system(), !is_users(candidate)));
    // A holder may lack its outputs in the middle of an edit, and must not lose its place for that.
    if systems.iter().all(|source| !suited(spec, source, workspace).is_empty()) {
        for candidate in &candidates {
            let gives_way = |holder: &Source| {
                let is_untouched =
                    matches!(holder, Source::BuiltIn(_)) && !workspace.find(holder).is_some_and(is_users);
                (is_untouched && is_users(candidate) && !is_featured(holder)) || candidate.sources().contains(holder)
            };
            offer(spec, &mut systems, candidate, workspace, gives_way);
        }
    }
    for selected in selected(spec, workspace) {
        let gives_way = |holder: &Source| latest == Latest::Worked || (is_users(selected) && !is_featured(holder));
        offer(spec, &mut systems, selected, workspace, gives_way);
    }
    // A project that lost one role to the selected system has left its others free.
    candidates.into_iter().for_each(|candidate| offer(spec, &mut systems, candidate, workspace, |_| false));
    systems
}

/// Whether a document is anything but an untouched copy of a built-in one.
fn is_users(document: &Document) -> bool {
    !matches!(document.origin(), Origin::Preset(_)) || document.is_modified()
}

/// What must run so that the selected document does. A member runs in the user's project, and an
/// untouched built-in project is no more than its members.
fn selected<'a>(spec: &Spec, workspace: &'a Workspace) -> Vec<&'a Document> {
    let Some(active) = workspace.active() else { return Vec::new() };
    let home = workspace.home_project(active).map(|(project, _)| project);
    match home.filter(|project| is_users(project) && !roles::suited(spec, project.chain()).is_empty()) {
        Some(project) => vec![project],
        None if active.is_system() || is_users(active) => vec![active],
        None => workspace.named_by(active).collect(),
    }
}

/// Gives a candidate the roles that it suits, if all who have them give way.
fn offer(
    spec: &Spec,
    systems: &mut Vec<Source>,
    candidate: &Document,
    workspace: &Workspace,
    gives_way: impl Fn(&Source) -> bool,
) {
    let has_it = |holder: &Source| {
        holder == candidate.source()
            || workspace.find(holder).is_some_and(|it| it.sources().contains(candidate.source()))
    };
    if !systems.iter().any(has_it) && !roles::suited(spec, candidate.chain()).is_empty() {
        let adopted = with_holder(spec, systems, candidate.source(), workspace);
        if systems.iter().all(|holder| adopted.contains(holder) || gives_way(holder)) {
            *systems = adopted;
        }
    }
}
