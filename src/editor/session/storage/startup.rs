//! Restoring what was open, and noting it for next time.

use std::sync::Arc;

use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{WorldKind, built_in};

use super::open;
use crate::editor::authoring::project_edit::{ProjectEdit, Rename, follow_rename};
use crate::editor::session::document::{Content, Document, DocumentId, Origin, Revision};
use crate::editor::session::preview::Previews;
use crate::editor::session::settings::{Location, Remembered, RememberedScenario, Settings};
use crate::editor::session::{Events, Workspace};

/// Opens the first world's systems, for a first start with no file.
pub fn open_examples(workspace: &mut Workspace) {
    let kind = WorldKind::default();
    let project = kind.examples().projects.first().map(|preset| preset.name);
    for name in project.into_iter().chain(kind.spec().roles.iter().filter_map(|role| role.stock.as_deref())) {
        let _ = open::source(workspace, &Source::BuiltIn(name.into()));
    }
}

/// Opens what was open last time. Returns the documents.
pub fn restore(workspace: &mut Workspace, settings: &Settings, events: &mut Events) -> Vec<DocumentId> {
    let remembered = settings.open.clone().unwrap_or_default();
    let (mut restored, mut probes) = (Vec::new(), Vec::new());
    for Remembered { source, probe, table, systems } in remembered {
        let id = match source {
            Location::File(path) => {
                open::file_alone(workspace, &path).map_err(|error| events.status(format!("Not reopened: {error}"))).ok()
            }
            Location::Preset(name) => built_in::find(&name).map(|preset| {
                let open = workspace.find(&Source::BuiltIn(preset.name.into())).map(|open| open.id);
                open.unwrap_or_else(|| open::built_in(workspace, preset))
            }),
        };
        id.into_iter().for_each(|id| restore_systems(workspace, id, &systems));
        probes.extend(id.map(|id| (id, probe)));
        open::remembered_table(id.unwrap_or_default(), table, events);
        restored.push(id);
    }
    for (id, probe) in probes {
        // A project's file may name other members than were open, if its changes were not saved.
        open::members(workspace, id);
        let inputs = workspace.get_mut(id).into_iter().flat_map(|document| &mut document.probe.inputs);
        inputs.zip(probe).for_each(|(input, value)| (input.value, input.follows) = (value, value.is_none()));
    }
    let scenarios = settings.scenarios.iter().filter_map(|remembered| {
        let id = open::built_in_scenario(workspace, remembered.world.scenario(&remembered.name)?);
        restore_systems(workspace, id, &remembered.systems);
        Some(id)
    });
    let scenarios: Vec<DocumentId> = scenarios.collect();
    restored.get(settings.active).into_iter().flatten().for_each(|&id| workspace.activate(id));
    scenarios.into_iter().chain(restored.into_iter().flatten()).collect()
}

/// Puts the user's systems back in the places that they had in a built-in project or scenario, which
/// has no file to keep that in. The variables that they have renamed keep their connections.
fn restore_systems(workspace: &mut Workspace, id: DocumentId, remembered: &[Location]) {
    let shipped = workspace.get(id).map(Document::sources).unwrap_or_default().to_vec();
    if shipped.len() != remembered.len() {
        return;
    }
    let system = |workspace: &Workspace, source: &Source| {
        workspace.chain_of(source, Revision::Present, &[]).ok().map(|chain| chain.interface().clone())
    };
    let Some(mut systems) = shipped.iter().map(|it| system(workspace, it)).collect::<Option<Vec<_>>>() else { return };
    for (index, own) in remembered.iter().cloned().map(Location::source).enumerate() {
        let Some(after) = system(workspace, &own).filter(|_| own != shipped[index]) else { continue };
        let renames = Rename::between(&systems[index], &after);
        systems[index] = after;
        let put_back = |content: &mut Content| match content {
            Content::Project(project) => {
                let project = Arc::make_mut(project);
                ProjectEdit::ReplaceSystem(index, own.clone()).apply(project);
                renames.iter().for_each(|rename| follow_rename(project, index, rename, &systems));
            }
            Content::Scenario(scenario) => {
                let scenario = Arc::make_mut(scenario);
                scenario.systems[index] = own.clone();
                for Rename { side, old, new } in &renames {
                    if let Some(world) = scenario.constants.world().written() {
                        scenario.constants = world.renamed(&scenario.constants, *side, old, new);
                    }
                }
            }
            Content::System(_) => {}
        };
        workspace.change(id, |document| document.rewrite(put_back));
    }
}

/// Lists the open documents in the settings.
pub fn note_open(settings: &mut Settings, workspace: &Workspace, previews: &Previews) {
    let is_wanted = |document: &&Document| match document.content(Revision::Present) {
        Content::Scenario(scenario) => previews[scenario.kind].shared == document.id && document.path().is_some(),
        _ => true,
    };
    let open: Vec<_> = workspace
        .documents()
        .iter()
        .filter(is_wanted)
        .filter_map(|it| Some((it.id, remember(workspace, it)?)))
        .collect();
    let active = workspace.active().map(|document| document.id);
    settings.active = open.iter().position(|(id, _)| Some(*id) == active).unwrap_or(0);
    settings.open = Some(open.into_iter().map(|(_, remembered)| remembered).collect());

    let mut scenarios: Vec<_> =
        workspace.documents().iter().filter_map(|it| Some((it.id, remember_scenario(it)?))).collect();
    scenarios.sort_by_key(|(id, scenario)| previews[scenario.world].shared == *id);
    settings.scenarios = scenarios.into_iter().map(|(_, scenario)| scenario).collect();
}

fn remember_scenario(document: &Document) -> Option<RememberedScenario> {
    let Origin::Preset(preset) = document.origin() else { return None };
    let world = document.scenario(Revision::Present).filter(|_| document.is_scenario())?.kind;
    Some(RememberedScenario { world, name: preset.name.into(), systems: systems_of_built_in(document) })
}

/// What a built-in project or scenario names, leaving out the user's unsaved edits of it.
fn systems_of_built_in(document: &Document) -> Vec<Location> {
    let sources = document.content(Revision::Saved).sources().iter();
    let own = sources.filter(|_| matches!(document.origin(), Origin::Preset(_)));
    own.map(Location::of_source).collect::<Option<_>>().unwrap_or_default()
}

fn remember(workspace: &Workspace, document: &Document) -> Option<Remembered> {
    let is_member = workspace.home_project(document).is_some();
    Some(Remembered {
        source: Location::of(document.origin())?,
        probe: document
            .probe
            .inputs
            .iter()
            .map(|input| input.value.filter(|_| !(is_member && input.follows)))
            .collect(),
        table: document.table.as_ref().and_then(|table| table.storable_source()),
        systems: systems_of_built_in(document),
    })
}
