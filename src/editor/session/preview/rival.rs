//! Another open design, run in the place of the previewed one so that the two can be compared.

use std::sync::Arc;

use fuzzyforge::internal::model::Side;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::{BoundChain, Scenario, Setup};

use super::{Preview, roles};
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, DocumentId, Revision};

/// A design that the previewed one is compared with.
pub struct Rival {
    pub document: DocumentId,
    /// What the design's run is called.
    pub name: String,
    /// What the run of the design whose place it takes is called.
    pub(super) replaces: String,
    /// The preview's world with the design in it, or why the design cannot run there now.
    pub setup: Result<Setup, String>,
}

impl Preview {
    /// The other open designs that could run in this world, in the place of one that does.
    pub fn possible_rivals<'a>(&self, workspace: &'a Workspace) -> Vec<&'a Document> {
        let scenario = workspace.get(self.scenario).and_then(|it| it.scenario(Revision::Present));
        let listed = workspace.listed().into_iter().map(|(document, _)| document);
        listed.filter(|it| scenario.is_some_and(|own| self.place_for(it, own, workspace).is_some())).collect()
    }

    /// The index of the scenario's system whose place a design could take, in a world that has no roles.
    fn place_for(&self, document: &Document, scenario: &Scenario, workspace: &Workspace) -> Option<usize> {
        let (world, chain) = (self.setup.constants.world(), document.chain());
        let is_offered = |input: &str| world.offers(input) || self.others_give(input);
        let inputs = if world.runs_controller_of(chain) { document.design().interface() } else { chain.interface() };
        let is_fed = inputs.names(Side::Input).all(is_offered) || self.setup.controller_for(chain).is_some();
        let is_other = !world.spec().has_roles() && self.role_of(document).is_none();
        (is_other && is_fed).then(|| roles::counterpart(&scenario.systems, chain, workspace))?
    }

    /// Whether one of the designs that run has an output of this name.
    fn others_give(&self, input: &str) -> bool {
        self.setup.controllers.iter().any(|it| it.design().output_index(input).is_some())
    }

    pub(super) fn forget_rival(&mut self) {
        self.rivals.remove(&self.scenario);
        self.assigned = None;
    }

    /// The design that the user has chosen to compare with, while it is open and does not run here itself.
    pub(super) fn rival(&self, scenario: &Scenario, workspace: &Workspace) -> Option<Rival> {
        let document = workspace.get(*self.rivals.get(&self.scenario)?).filter(|it| self.role_of(it).is_none())?;
        let place = self.place_for(document, scenario, workspace);
        let replaced = scenario.systems.get(place.unwrap_or(0))?;
        let (mut name, replaces) = (document.name(), replaced.name());
        // Files in two folders may have one name.
        if name == replaces {
            name += " (other)";
        }
        let setup = match place.filter(|_| self.setup.controllers.len() == scenario.systems.len()) {
            Some(place) => self.setup_with(document.chain(), place),
            None => Err(format!("its inputs and outputs do not fit the place of {replaces}")),
        };
        Some(Rival { document: document.id, name, replaces, setup })
    }

    /// The edited setup with `chain` at `place`. A system that needs a controller there gets that of the one it replaces.
    fn setup_with(&self, chain: &Chain, place: usize) -> Result<Setup, String> {
        let lent = self.setup.controller_for(chain).map(|(_, it)| chain.with_controller(None, Some(it.clone())));
        let mut setup = Setup::clone(&self.setup);
        setup.controllers[place] =
            Arc::new(BoundChain::whole(lent.as_ref().unwrap_or(chain)).map_err(|it| it.message)?);
        Ok(setup)
    }
}
