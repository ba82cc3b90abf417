//! Which of the open systems and projects take part in a preview, and how another gets a part.

use std::sync::Arc;

use fuzzyforge::internal::model::{Edit, name};
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Scenario, SystemSwitch};

use super::adoption::{self, Latest};
use super::{Preview, RoleState, roles};
use crate::editor::session::document::{Change, Content, Document, Origin, Revision, ScenarioEdit};
use crate::editor::session::{Events, Workspace};

impl Preview {
    /// Who has each of the world's roles.
    pub fn roles(&self) -> &[RoleState] {
        &self.roles.states
    }

    /// A message for each of the scenario's systems that cannot be read or gets no role.
    pub fn unused_systems(&self) -> &[String] {
        &self.roles.unused
    }

    /// The role that a document takes part in. Of several, this is the one whose outputs it has, or else the last.
    pub fn role_of(&self, document: &Document) -> Option<usize> {
        let own = self.roles().iter().position(|role| role.main == Some(document.id));
        own.or_else(|| self.roles().iter().rposition(|role| role.documents.contains(&document.id)))
    }

    /// The role that a document takes part in, or that a project's members do if each has a role by itself.
    pub fn part_of(&self, document: &Document) -> Option<usize> {
        let held_by = |member: &Source| self.roles().iter().position(|role| role.source.as_ref() == Some(member));
        let of_members = || document.sources().iter().map(held_by).collect::<Option<Vec<_>>>()?.into_iter().max();
        self.role_of(document).or_else(of_members)
    }

    /// The system or project that has the role at this index.
    pub fn holder(&self, role: usize) -> Option<Source> {
        let stock = || Some(Source::BuiltIn(self.setup.spec().roles.get(role)?.stock.clone()?));
        self.roles().get(role)?.source.clone().or_else(stock)
    }

    /// Whether a document has the variables to take the place of one of the systems that run.
    pub fn could_run(&self, document: &Document, workspace: &Workspace) -> bool {
        workspace
            .get(self.scenario)
            .filter(|_| !self.is_own())
            .and_then(|own| self.systems_with(own.sources(), document.source(), workspace))
            .is_some()
    }

    /// The design that could keep the scenario on show as its own preview, which is the only one that it needs.
    ///
    /// # Errors
    /// Fails with the reason why none can.
    pub fn keeper<'a>(&self, workspace: &'a Workspace) -> Result<&'a Document, &'static str> {
        let shown = workspace.get(self.scenario).filter(|_| !self.is_own()).ok_or("The design keeps it already")?;
        let mut designs =
            workspace.active().into_iter().flat_map(|it| [it].into_iter().chain(workspace.projects_of(it)));
        let keeper =
            designs.find(|it| shown.sources().contains(it.source())).ok_or("This scenario runs another design")?;
        let is_stock = |source: &Source| {
            let is_named =
                self.setup.spec().roles.iter().any(|it| it.stock.clone().map(Source::BuiltIn).as_ref() == Some(source));
            is_named && workspace.find(source).is_none_or(|it| !it.is_modified())
        };
        match shown.sources().iter().all(|source| source == keeper.source() || is_stock(source)) {
            true => Ok(keeper),
            false => Err("This scenario runs other systems too, which a design's own preview cannot name"),
        }
    }

    /// The open design that the world has gains or formulas around, which could move into it.
    pub fn taker_of_gains<'a>(&self, workspace: &'a Workspace) -> Option<&'a Document> {
        workspace.find(self.roles().first().filter(|_| self.outside_gains.is_some())?.source.as_ref()?)
    }

    /// The constant that keeps the scenario from using any system, if one does.
    pub fn switch_that_is_off(&self) -> Option<SystemSwitch> {
        self.setup.spec().switch_that_is_off(&self.setup.constants)
    }

    /// The constant that keeps the scenario from using the system of the role at this index, if one does.
    pub fn switch_of(&self, role: usize) -> Option<SystemSwitch> {
        self.setup.spec().roles.get(role)?.switch_that_is_off(&self.setup.constants)
    }

    /// `systems` with `new` in the place of those whose work it can do, if it can do any.
    pub(super) fn systems_with(&self, systems: &[Source], new: &Source, workspace: &Workspace) -> Option<Vec<Source>> {
        let spec = self.setup.spec();
        if spec.has_roles() {
            let is_suited = !roles::suited(spec, new, workspace).is_empty();
            return is_suited.then(|| roles::with_holder(spec, systems, new, workspace));
        }
        let (chain, mut systems) = (workspace.chain_of(new, Revision::Present, &[]).ok()?, systems.to_vec());
        let at = roles::counterpart(&systems, &chain, workspace)?;
        systems[at] = new.clone();
        Some(systems)
    }

    /// Has a system or a project run in the roles that it suits, as one edit. One that needs the controller of the
    /// system whose place it takes gets a copy of that.
    pub(in crate::editor::session) fn give_roles(
        &self,
        workspace: &mut Workspace,
        source: Source,
        events: &mut Events,
    ) {
        let Some(old) = workspace.get(self.scenario).and_then(|it| it.scenario(Revision::Present)) else { return };
        if self.is_own() && !old.systems.contains(&source) {
            return events.status("A design's own preview runs no other file; save it as a scenario first");
        }
        let Some(systems) = self.systems_with(&old.systems, &source, workspace) else { return };
        let mut constants = old.constants.clone();
        let spec = self.setup.spec();
        roles::suited(spec, &source, workspace).into_iter().for_each(|role| spec.roles[role].switch_on(&mut constants));
        let edits = [ScenarioEdit::Systems(systems), ScenarioEdit::Constants(constants)];
        let mut changes = Vec::from(edits.map(|edit| (self.scenario, Change::from(edit))));
        if let Some(document) = workspace.find(&source)
            && let Some((lender, controller)) = self.setup.controller_for(document.chain())
        {
            changes.push((document.id, Change::System(Edit::SetController(Some(controller.clone())))));
            events.status(format!("{} now has the controller of {lender}", document.name()));
        }
        workspace.edit_together(format!("Run {}", source.name()), changes, None, events);
    }

    /// Has a built-in scenario take up the user's own systems.
    pub(super) fn adopt(&mut self, workspace: &mut Workspace) {
        let selected = workspace.active().map(|document| document.id);
        if self.adopted == Some((workspace.generation(), selected)) {
            return;
        }
        let latest = if self.adopted.is_none() { Latest::ChoseScenario } else { Latest::Worked };
        self.change_built_in(workspace, |shipped, present, workspace| {
            Some(adoption::adopt(shipped, present, workspace, latest))
        });
        // After a scenario is chosen, whatever is selected by the next frame gets its turn.
        self.adopted = Some((workspace.generation(), selected.filter(|_| latest == Latest::Worked)));
    }

    /// Gives a built-in scenario other systems as no undo step, unless the user has chosen its systems.
    /// `choose` gets the scenario as it ships, and the systems that it has now.
    pub(super) fn change_built_in(
        &self,
        workspace: &mut Workspace,
        choose: impl FnOnce(&Scenario, &[Source], &Workspace) -> Option<Vec<Source>>,
    ) {
        if let Some(document) = workspace.get(self.scenario).filter(|it| it.is_scenario())
            && let Origin::Preset(preset) = document.origin()
            && let present = document.sources().to_vec()
            && present == document.content(Revision::Saved).sources()
            && let Some(chosen) = choose(&Scenario::built_in(preset), &present, workspace)
            && chosen != present
        {
            let replace = |content: &mut Content| match content {
                Content::Scenario(own) if own.systems == present => Arc::make_mut(own).systems.clone_from(&chosen),
                _ => {}
            };
            workspace.change(self.scenario, |document| document.rewrite(replace));
        }
    }
}

/// A sentence on the system that runs in a built-in scenario which was made for another, or for none.
pub(super) fn stand_in(document: &Document, scenario: &Scenario, workspace: &Workspace) -> Option<String> {
    let Origin::Preset(preset) = document.origin() else { return None };
    let (shipped, spec) = (document.is_scenario().then(|| Scenario::built_in(preset))?.systems, scenario.kind.spec());
    let is_used = |source: &Source| {
        let own = roles::suited(spec, source, workspace);
        own.is_empty() || own.into_iter().any(|role| spec.roles[role].switch_that_is_off(&scenario.constants).is_none())
    };
    let own = scenario.systems.iter().filter(|source| !shipped.contains(source) && is_used(source));
    let own: Vec<String> = own.map(Source::name).collect();
    let replaced = name::list(shipped.iter().filter(|it| !scenario.systems.contains(it)).map(Source::name), "and");
    let subject = name::list(&own, "and") + if own.len() == 1 { " runs" } else { " run" };
    let place = if replaced.is_empty() { "here".into() } else { format!("in place of {replaced}") };
    (!own.is_empty()).then(|| format!("{subject} {place}."))
}
