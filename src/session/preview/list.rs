//! A preview for each world, and which scenario each one runs.

use std::ops::{Index, IndexMut};

use super::Preview;
use crate::session::Workspace;
use crate::session::document::{DocumentId, Origin, Revision};
use crate::session::settings::{PreviewSize, Settings};
use crate::session::storage::open;
use crate::session::tuning::Tuning;
use crate::sim::{WorldKind, roles};

/// One for each of the listed worlds.
pub struct Previews {
    previews: Vec<Preview>,
    /// The document that the world on show was last chosen for.
    suited_to: Option<DocumentId>,
}

impl Previews {
    /// Opens each world's default scenario.
    pub(in crate::session) fn new(workspace: &mut Workspace) -> Self {
        let preview =
            |kind: WorldKind| Preview::new(kind, open::built_in_scenario(workspace, &kind.spec().scenarios[0]));
        Self { previews: WorldKind::all().map(preview).collect(), suited_to: None }
    }

    /// Has its world run a scenario, and says which world that is. The scenario that it replaces
    /// stays open if it has unsaved work or a file.
    pub(in crate::session) fn use_scenario(&mut self, workspace: &mut Workspace, id: DocumentId) -> Option<WorldKind> {
        let kind = workspace.get(id)?.scenario(Revision::Present)?.kind;
        let old = workspace.get(self[kind].scenario).filter(|old| old.id != id && !old.is_modified());
        // A tuning result may hold gains for a recorded world's scenario, so that stays as well.
        let is_live = kind.world().recorded().is_none();
        if let Some(old) = old.filter(|old| is_live && matches!(old.origin(), Origin::Preset(_))) {
            workspace.close(old.id);
        }
        self[kind].use_scenario(id);
        Some(kind)
    }

    /// When another document becomes active, shows the world that it has a role in. If there is none,
    /// the tabs get the room. A running world, and a size that the user chose, are left alone.
    pub(in crate::session) fn suit_to_active(&mut self, workspace: &Workspace, settings: &mut Settings) {
        let Some(document) = workspace.active() else { return };
        let is_free = (settings.preview == PreviewSize::Docked || settings.preview_is_parked) && !settings.shows_game;
        if self.suited_to.replace(document.id) == Some(document.id) || !is_free || self[settings.world].running {
            return;
        }
        let has_role = |kind: &WorldKind| {
            self[*kind].role_of(document).is_some() || !roles::suited(kind.spec(), document.chain()).is_empty()
        };
        let world = std::iter::once(settings.world).chain(WorldKind::all()).find(has_role);
        settings.world = world.unwrap_or(settings.world);
        settings.preview_is_parked = world.is_none();
        settings.preview = if world.is_none() { PreviewSize::Hidden } else { PreviewSize::Docked };
    }

    /// Takes in the documents' edits.
    pub(in crate::session) fn follow(&mut self, workspace: &mut Workspace, tuning: &Tuning) {
        self.previews.iter_mut().for_each(|preview| preview.adopt(workspace));
        self.previews
            .iter_mut()
            .for_each(|preview| preview.follow(workspace, tuning.previewed(preview.kind, preview.scenario)));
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
