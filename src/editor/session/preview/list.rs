//! A preview for each world, and which scenario each one runs.

use std::ops::{Index, IndexMut};

use fuzzyforge::internal::presets::Preset;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Constants, Scenario, WorldKind, roles};

use super::Preview;
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, DocumentId, Origin, Revision};
use crate::editor::session::settings::Settings;
use crate::editor::session::storage::open;
use crate::editor::session::tuning::Tuning;

/// A preview for each of the listed worlds.
pub struct Previews {
    previews: Vec<Preview>,
    /// The document that the world on show was last chosen for, and whose own preview in which world it had then.
    suited_to: Option<(DocumentId, Option<(DocumentId, WorldKind)>)>,
    /// Whether that document has a preview in the world on show. Otherwise no world is shown.
    has_world: bool,
}

impl Previews {
    /// Opens each world's default scenario.
    pub(in crate::editor::session) fn new(workspace: &mut Workspace) -> Self {
        let preview =
            |kind: WorldKind| Preview::new(kind, open::built_in_scenario(workspace, &kind.examples().scenarios[0]));
        Self { previews: WorldKind::all().map(preview).collect(), suited_to: None, has_world: false }
    }

    /// The design whose own preview belongs to the active document, and its world: that document, or else its project.
    pub fn owner_for_active(workspace: &Workspace) -> Option<(DocumentId, WorldKind)> {
        let active = workspace.active()?;
        let home = workspace.home_project(active).map(|(project, _)| project);
        let mut designs = [active].into_iter().chain(home).chain(workspace.projects_of(active));
        designs.find_map(|it| Some((it.id, it.scenario(Revision::Present)?.kind)))
    }

    /// Has a scenario's world run it, and says which world that is. The scenario that it replaces stays open if it has
    /// unsaved work or a file, or if users write that world.
    pub(in crate::editor::session) fn use_scenario(
        &mut self,
        workspace: &mut Workspace,
        id: DocumentId,
    ) -> Option<WorldKind> {
        let document = workspace.get(id)?;
        let kind = document.scenario(Revision::Present)?.kind;
        let shared = if document.is_scenario() { id } else { self[kind].shared };
        let old = workspace
            .get(std::mem::replace(&mut self[kind].shared, shared))
            .filter(|old| old.id != shared && !old.is_modified());
        // A tuning result may hold gains for a written world's scenario, so that stays as well.
        let is_written = kind.world().written().is_some();
        if let Some(old) = old.filter(|old| !is_written && matches!(old.origin(), Origin::Preset(_))) {
            workspace.close(old.id);
        }
        self[kind].use_scenario(id);
        Some(kind)
    }

    /// Opens the systems that a world's scenario names and selects one, unless the scenario uses none.
    /// If the selected document is among them, it stays selected.
    pub(in crate::editor::session) fn open_systems(&self, workspace: &mut Workspace, kind: WorldKind) {
        let scenario = workspace.get(self[kind].scenario).and_then(|it| it.scenario(Revision::Present));
        let sources = scenario.map(|it| it.systems.clone()).unwrap_or_default();
        self.open(workspace, kind, &sources);
        // A preview is drawn only beside a document, so an empty window gets a stock system.
        if let Some(stock) = self[kind].holder(0).filter(|_| workspace.active().is_none()) {
            let _ = open::source(workspace, &stock);
        }
    }

    /// Gets a world ready to be shown. A selected document that can run there stays selected, and runs
    /// unless the user has chosen otherwise. Any other makes way for the systems that do run.
    pub(in crate::editor::session) fn open_roles(&mut self, workspace: &mut Workspace, kind: WorldKind) {
        let preview = &self[kind];
        match workspace.active() {
            Some(active) if preview.part_of(active).is_some() => {}
            _ if let Some((owner, _)) = Self::owner_for_active(workspace).filter(|(_, own)| *own == kind) => {
                self.use_scenario(workspace, owner);
            }
            Some(active) if let Some(home) = kind.world().written().and_then(|_| Home::of(active, kind, workspace)) => {
                self.go_home(workspace, home);
            }
            Some(active) if preview.could_run(active, workspace) => {
                // A world that has roles takes up the selected system by itself.
                let selected = active.source().clone();
                // One that needs a controller waits to be asked, since that changes its own document.
                let is_taken_up =
                    !preview.setup.spec().has_roles() && preview.setup.controller_for(active.chain()).is_none();
                preview.change_built_in(workspace, |_, present, workspace| {
                    preview.systems_with(present, &selected, workspace).filter(|_| is_taken_up)
                });
            }
            _ => {
                let in_use = (0..preview.roles().len()).filter(|&role| preview.switch_of(role).is_none());
                let holders: Vec<Source> = in_use.filter_map(|role| preview.holder(role)).collect();
                self.open(workspace, kind, &holders);
            }
        }
    }

    fn open(&self, workspace: &mut Workspace, kind: WorldKind, sources: &[Source]) {
        if self[kind].switch_that_is_off().is_some() {
            return;
        }
        let selected = workspace.active().filter(|active| self[kind].part_of(active).is_some()).map(|active| active.id);
        let is_in_use = |source: &&Source| {
            let role = self[kind].roles().iter().position(|role| role.source.as_ref() == Some(*source));
            role.is_none_or(|role| self[kind].switch_of(role).is_none())
        };
        let selected = selected.filter(|&id| workspace.get(id).is_some_and(|it| is_in_use(&it.source())));
        for source in sources.iter().filter(is_in_use) {
            // The preview says in its own place why a system cannot be opened.
            let _ = open::source(workspace, source);
        }
        selected.into_iter().for_each(|id| workspace.activate(id));
    }

    pub fn has_world(&self) -> bool {
        self.has_world
    }

    /// Keeps the world that the user has just asked for on show, for as long as the active document is.
    pub(in crate::editor::session) fn keep_for_active(&mut self, workspace: &Workspace) {
        self.suited_to = workspace.active().map(|document| (document.id, Self::owner_for_active(workspace)));
        self.has_world = true;
    }

    /// When another document becomes active, or its own preview comes or goes, shows the world and the scenario that it
    /// runs in, or none. Says whether one document has taken another's place.
    pub(in crate::editor::session) fn suit_to_active(
        &mut self,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> bool {
        let Some(document) = workspace.active() else { return false };
        let owner = Self::owner_for_active(workspace);
        let before = self.suited_to.replace((document.id, owner));
        let is_another = before.is_some_and(|(id, _)| id != document.id);
        if before == self.suited_to {
            // An edit can give a design the outputs that a world asks for.
            let suits = |kind: &WorldKind| !roles::suited(kind.spec(), document.chain()).is_empty();
            if !self.has_world
                && let Some(kind) = WorldKind::all().find(suits)
            {
                (settings.world, self.has_world) = (kind, true);
            }
            return false;
        }
        if let Some((owner, kind)) = owner {
            if self[kind].scenario != owner {
                self.use_scenario(workspace, owner);
            }
            (settings.world, self.has_world) = (kind, true);
            return is_another;
        }
        let mut kinds = std::iter::once(settings.world).chain(WorldKind::all());
        let has_role = |kind: &WorldKind| {
            self[*kind].part_of(document).is_some() || !roles::suited(kind.spec(), document.chain()).is_empty()
        };
        let owners: Vec<&Document> = [document].into_iter().chain(workspace.projects_of(document)).collect();
        let home_in = |kind: WorldKind| {
            let home = kind.world().written().and(owners.iter().find_map(|it| Home::of(it, kind, workspace)));
            Some((kind, Some(home?)))
        };
        let found = kinds.clone().find(has_role).map(|kind| (kind, None)).or_else(|| kinds.find_map(home_in));
        self.has_world = found.is_some();
        if let Some((kind, home)) = found {
            settings.world = kind;
            home.into_iter().for_each(|home| self.go_home(workspace, home));
        }
        is_another
    }

    /// Has the world of a built-in system run the scenario that was made to show it, unless it already runs there.
    pub(in crate::editor::session) fn feature(&mut self, workspace: &mut Workspace) {
        let Some(system) = workspace.active() else { return };
        let is_elsewhere = |kind: &WorldKind| {
            let is_named = workspace.get(self[*kind].scenario).is_some_and(|it| it.sources().contains(system.source()));
            !is_named || !is_consulted(system, &self[*kind].setup.constants)
        };
        let home = WorldKind::all().filter(is_elsewhere).find_map(|kind| Home::of(system, kind, workspace));
        home.into_iter().for_each(|home| self.go_home(workspace, home));
    }

    fn go_home(&mut self, workspace: &mut Workspace, home: Home) {
        let id = match home {
            Home::Open(id) => id,
            Home::BuiltIn(preset) => open::built_in_scenario(workspace, preset),
        };
        self.use_scenario(workspace, id);
    }

    /// Takes in the documents' edits.
    pub(in crate::editor::session) fn follow(&mut self, workspace: &mut Workspace, tuning: &Tuning) {
        // A design's own preview runs only while that design is worked on.
        let owner = Self::owner_for_active(workspace);
        let is_left = |it: &&mut Preview| it.is_own() && owner != Some((it.scenario, it.kind));
        self.previews.iter_mut().filter(is_left).for_each(|preview| preview.use_scenario(preview.shared));
        self.previews.iter_mut().for_each(|preview| preview.adopt(workspace));
        self.previews
            .iter_mut()
            .for_each(|preview| preview.follow(workspace, tuning.previewed(preview.kind, preview.scenario)));
    }
}

/// Whether no constant keeps a run from consulting a system in the roles that it suits.
fn is_consulted(system: &Document, constants: &Constants) -> bool {
    let spec = constants.world().spec();
    roles::suited(spec, system.chain()).into_iter().all(|role| spec.roles[role].switch_that_is_off(constants).is_none())
}

/// The scenario that was made for a system. Written worlds differ so much that the system belongs there.
enum Home {
    Open(DocumentId),
    BuiltIn(&'static Preset),
}

impl Home {
    fn of(system: &Document, kind: WorldKind, workspace: &Workspace) -> Option<Self> {
        let names_it = |scenario: &Scenario| {
            scenario.kind == kind
                && scenario.systems.contains(system.source())
                && is_consulted(system, &scenario.constants)
        };
        let mut scenarios = workspace.documents().iter().filter(|it| it.is_scenario());
        let open = scenarios.rfind(|it| it.scenario(Revision::Present).is_some_and(|it| names_it(it)));
        let is_closed =
            |preset: &&'static Preset| workspace.documents().iter().all(|it| *it.origin() != Origin::Preset(preset));
        let built_in =
            || kind.examples().scenarios.iter().filter(is_closed).find(|it| names_it(&Scenario::built_in(it)));
        open.map(|it| Self::Open(it.id)).or_else(|| built_in().map(Self::BuiltIn))
    }
}

impl Index<WorldKind> for Previews {
    type Output = Preview;

    fn index(&self, kind: WorldKind) -> &Preview {
        &self.previews[kind.index()]
    }
}

impl IndexMut<WorldKind> for Previews {
    fn index_mut(&mut self, kind: WorldKind) -> &mut Preview {
        &mut self.previews[kind.index()]
    }
}
