//! Restoring what was open, and noting it for next time.

use super::open;
use crate::project::Source;
use crate::session::document::{Document, DocumentId, Revision};
use crate::session::preview::Previews;
use crate::session::settings::{Location, Remembered, Settings};
use crate::session::{Events, Workspace};
use crate::sim::{WorldKind, built_in};

/// Opens the first world's systems, for a first start with no file.
pub fn open_examples(workspace: &mut Workspace) {
    let spec = WorldKind::default().spec();
    for preset in spec.projects.iter().take(1).chain(spec.roles.iter().map(|role| role.stock)) {
        let _ = open::source(workspace, &Source::BuiltIn(preset.name.into()));
    }
}

/// Opens what was open last time. Returns the documents.
pub fn restore(workspace: &mut Workspace, settings: &Settings, events: &mut Events) -> Vec<DocumentId> {
    let remembered = settings.open.clone().unwrap_or_default();
    let mut restored = Vec::new();
    for Remembered { source, probe, table } in remembered {
        let id = match source {
            Location::File(path) => {
                open::file_alone(workspace, &path).map_err(|error| events.status(format!("Not reopened: {error}"))).ok()
            }
            Location::Preset(name) => built_in::find(&name).map(|preset| {
                let open = workspace.find(&Source::BuiltIn(preset.name.into())).map(|open| open.id);
                open.unwrap_or_else(|| open::built_in(workspace, preset))
            }),
        };
        if let Some(document) = id.and_then(|id| workspace.get_mut(id)) {
            for (input, value) in document.probe.inputs.iter_mut().zip(probe) {
                (input.value, input.follows) = (value, value.is_none());
            }
        }
        open::remembered_table(workspace, id.unwrap_or_default(), table, events);
        restored.push(id);
    }
    restored.get(settings.active).into_iter().flatten().for_each(|&id| workspace.activate(id));
    restored.into_iter().flatten().collect()
}

/// Lists the open documents in the settings.
pub fn note_open(settings: &mut Settings, workspace: &Workspace, previews: &Previews) {
    let is_wanted = |document: &&Document| match document.scenario(Revision::Present) {
        Some(scenario) => previews[scenario.kind].scenario == document.id && document.path().is_some(),
        None => true,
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
    })
}
