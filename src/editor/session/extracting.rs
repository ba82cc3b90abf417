//! Carries out an extraction: one undo step that changes a system and its projects, and makes new documents.
//!
//! Undo closes the documents that it made, and later changes to any of the documents must be undone first.

use fuzzyforge::internal::project::{Project, Source};

use super::document::{Change, Content, Document, DocumentId, Origin, Revision, ScenarioEdit};
use super::probing::{self, ProbeAction};
use super::{Events, Workspace};
use crate::editor::authoring::extraction::Extraction;

/// The name of the project that is made for a system which is in none.
pub fn project_name(workspace: &Workspace, system: &Document) -> String {
    workspace.unused_name(&format!(
        "{}{}",
        system.name(),
        if system.name().contains(' ') { " project" } else { "Project" }
    ))
}

/// Parts a system in two, calls the new part `name`, and activates the project that holds both.
pub(super) fn extract(workspace: &mut Workspace, id: DocumentId, name: &str, plan: &Extraction, events: &mut Events) {
    let Some(document) = workspace.get(id) else { return };
    let (old, project_name) = (document.source().clone(), project_name(workspace, document));
    let home = workspace.home_project(document).map(|(project, _)| project.id);
    let probed: Vec<f64> = document.probe.shown().to_vec();
    let inputs = document.system().clone();
    let own = |project: &Document| Some((project.id, Project::clone(project.project()?)));
    let mut projects: Vec<(DocumentId, Project)> = workspace.projects_of(document).filter_map(own).collect();

    let part = workspace.add_new_system(name);
    let (mut made, new) = (vec![part.id], part.source().clone());
    // A new project is the whole design from now on, so the preview goes there.
    let mut rest = Content::System(plan.rest.clone());
    rest.set_preview(inputs.preview.clone().filter(|_| home.is_some()));
    let mut changes = vec![(part.id, Change::Replace(Content::System(plan.part.clone()))), (id, Change::Replace(rest))];
    // What runs in the old system's place in a scenario.
    let mut successors = vec![new.clone(), old.clone()];
    if home.is_none() {
        let project = workspace.add_new(&project_name, Content::Project(Default::default()));
        projects.push((
            project.id,
            Project { systems: vec![old.clone()], preview: inputs.preview.clone(), ..Project::default() },
        ));
        made.push(project.id);
        successors = vec![project.source().clone()];
    }
    let shown = home.unwrap_or(projects[0].0);
    for (id, mut project) in projects {
        plan.join(&mut project, &old, &new);
        changes.push((id, Change::Replace(Content::Project(project.into()))));
    }
    for scenario in workspace.documents().iter().filter(|it| has_chosen_systems(it) && it.sources().contains(&old)) {
        let replaced = |source: &Source| if *source == old { successors.clone() } else { vec![source.clone()] };
        let systems = scenario.sources().iter().flat_map(replaced).collect();
        changes.push((scenario.id, ScenarioEdit::Systems(systems).into()));
    }
    workspace.edit_making(&made, format!("Extract {name}"), changes, events);
    workspace.activate(shown);

    if let Some(project) = workspace.get(shown).filter(|_| home.is_none()) {
        let value = |input: &str| inputs.find(input).and_then(|id| probed.get(id.index)).copied().unwrap_or(f64::NAN);
        let values = project.chain().input_names().map(value).collect();
        probing::act(workspace, shown, ProbeAction::SetAll(values));
    }
}

/// Whether a document is a scenario that keeps to the systems it names. A built-in one adopts the user's by itself.
fn has_chosen_systems(document: &Document) -> bool {
    let adopts = matches!(document.origin(), Origin::Preset(_))
        && document.sources() == document.content(Revision::Saved).sources();
    document.is_scenario() && !adopts
}
