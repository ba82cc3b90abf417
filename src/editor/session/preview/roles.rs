//! Which documents have a world's roles. The scenario says, and [`Assignment`] decides, as for `sim`.

use std::sync::Arc;

use fuzzyforge::internal::model::{Side, name};
use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::sim::roles::{self, Assignment, Refusal};
use fuzzyforge::internal::sim::{BindFault, BoundChain, Scenario, Setup, Spec};

use crate::editor::session::Workspace;
use crate::editor::session::document::{DocumentId, Revision};

/// Who has one role.
#[derive(Clone, Default)]
pub struct RoleState {
    /// The system or project that the scenario gives the role to. With none, the stock system has it.
    pub source: Option<Source>,
    /// The open system that has the role's outputs.
    pub main: Option<DocumentId>,
    /// Every open document that takes part: the project, and the systems that the outputs depend on.
    pub documents: Vec<DocumentId>,
    /// Why the role's systems cannot run now, so that their last sound version does.
    pub faults: Vec<BindFault>,
}

/// Who has each role, and what is wrong with the scenario's other systems.
#[derive(Clone)]
pub struct Roles {
    /// A state for each of the world's roles or, if it has none, for each of the scenario's systems.
    pub states: Vec<RoleState>,
    /// A message for each of the scenario's systems that cannot be read or gets no role.
    pub unused: Vec<String>,
}

impl Roles {
    /// The roles of a world in which the stock systems have them all.
    pub fn stock(spec: &Spec) -> Self {
        Self { states: vec![RoleState::default(); spec.roles.len()], unused: Vec::new() }
    }

    /// Gives `setup` the scenario's systems. A role whose system cannot run keeps what it had.
    pub fn assign(
        &mut self,
        setup: &mut Setup,
        scenario: &Scenario,
        chains: &[Result<Arc<Chain>, String>],
        workspace: &Workspace,
    ) {
        if !scenario.constants.world().spec().has_roles() {
            return self.take_all(setup, scenario, chains, workspace);
        }
        let spec = scenario.constants.world().spec();
        let found = scenario.systems.iter().zip(chains);
        let offered: Vec<(&Source, &Chain)> =
            found.filter_map(|(source, it)| Some((source, &**it.as_ref().ok()?))).collect();
        let mut assignment = Assignment::of(spec, offered.iter().map(|(_, chain)| *chain));

        for (index, role) in spec.roles.iter().enumerate() {
            let state = &mut self.states[index];
            // A system keeps its role while it lacks the outputs, as it does in the middle of an edit.
            let had_it =
                |(at, why): &(usize, Refusal)| *why == Refusal::NoRole && state.source.as_ref() == Some(offered[*at].0);
            let holder =
                assignment.holders[index].take().map(|holder| (holder.index, holder.controller)).or_else(|| {
                    let (at, _) = assignment.refused.remove(assignment.refused.iter().position(had_it)?);
                    Some((at, BoundChain::bind(spec, role, offered[at].1)))
                });
            let Some((at, controller)) = holder else {
                if std::mem::take(state).source.is_some() {
                    setup.controllers[index] = Arc::new(BoundChain::stock(spec, role));
                }
                continue;
            };
            let (source, chain) = offered[at];
            // In an open role, another design's last sound version would be another enemy altogether.
            if role.is_open() && state.source.as_ref() != Some(source) {
                setup.controllers[index] = Arc::default();
            }
            state.follow(source, chain, role.outputs.first(), controller.as_ref().ok(), workspace);
            state.faults = controller.as_ref().err().cloned().unwrap_or_default();
            controller.into_iter().for_each(|sound| setup.controllers[index] = Arc::new(sound));
        }

        let refused = assignment.refused.iter().map(|&(at, why)| {
            format!("{}: {}", offered[at].0.name(), assignment.explain(spec, why, |other| offered[other].0.name()))
        });
        self.unused = chains.iter().filter_map(|chain| chain.as_ref().err().cloned()).chain(refused).collect();
    }

    /// Gives a world that has no roles all of the scenario's systems, each in a part of its own.
    fn take_all(
        &mut self,
        setup: &mut Setup,
        scenario: &Scenario,
        chains: &[Result<Arc<Chain>, String>],
        workspace: &Workspace,
    ) {
        (self.states, setup.controllers) = (Vec::new(), Vec::new());
        for (source, chain) in scenario.systems.iter().zip(chains) {
            let mut state = RoleState::default();
            state.follow(source, chain.as_deref().unwrap_or(&Chain::default()), None, None, workspace);
            match chain.clone().map_err(BindFault::new).and_then(|chain| BoundChain::whole(&chain)) {
                Ok(controller) => setup.controllers.push(Arc::new(controller)),
                Err(fault) => state.faults.push(fault),
            }
            self.states.push(state);
        }
    }
}

impl RoleState {
    fn follow(
        &mut self,
        source: &Source,
        whole: &Chain,
        output: Option<&String>,
        sound: Option<&BoundChain>,
        workspace: &Workspace,
    ) {
        let holder = workspace.find(source);
        let document_of = |member: &Member| match holder?.project() {
            Some(project) => workspace.find(&project.systems[project.find(&member.name)?]),
            None => holder,
        };
        let has_output =
            |member: &&Member| output.is_some_and(|it| member.design_outputs().iter().any(|own| name::same(own, it)));
        let main = whole.members().iter().find(has_output).map_or(holder.filter(|it| it.is_system()), document_of);
        let members = sound.map_or(whole, BoundChain::chain).members().iter().filter_map(document_of);
        self.documents = members.chain(holder).map(|document| document.id).collect();
        (self.source, self.main) = (Some(source.clone()), main.map(|document| document.id));
    }
}

/// The roles that the system or project at `source` has the outputs for.
pub fn suited(spec: &Spec, source: &Source, workspace: &Workspace) -> Vec<usize> {
    workspace.chain_of(source, Revision::Present, &[]).map(|chain| roles::suited(spec, &chain)).unwrap_or_default()
}

/// A scenario's systems with `new` in the place of those that have any of its roles, or none at all.
pub fn with_holder(spec: &Spec, systems: &[Source], new: &Source, workspace: &Workspace) -> Vec<Source> {
    let wanted = suited(spec, new, workspace);
    let is_displaced = |source: &Source| {
        let own = suited(spec, source, workspace);
        own.is_empty() || own.iter().any(|role| wanted.contains(role))
    };
    let place = systems.iter().position(is_displaced).unwrap_or(systems.len());
    let mut kept: Vec<Source> = systems.iter().filter(|source| !is_displaced(source)).cloned().collect();
    kept.insert(place, new.clone());
    kept
}

/// In a world that has no roles, the index of the scenario's system that `chain` could stand in for.
/// It must have all of that design's outputs or, with no controller, all of its fuzzy outputs and a fuzzy input.
pub fn counterpart(systems: &[Source], chain: &Chain, workspace: &Workspace) -> Option<usize> {
    let has = |side, variable: &str| chain.interface().find_on(side, variable).is_some();
    let gives = |output: &str| chain.design_outputs().iter().any(|own| name::same(own, output));
    let is_alike = |own: Arc<Chain>| {
        if chain.has_controller() {
            return own.design_outputs().into_iter().all(gives);
        }
        own.output_names().all(|it| has(Side::Output, it)) && own.input_names().any(|it| has(Side::Input, it))
    };
    systems.iter().position(|source| workspace.chain_of(source, Revision::Present, &[]).is_ok_and(is_alike))
}
