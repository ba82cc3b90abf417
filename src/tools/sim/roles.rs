//! Which of a scenario's systems takes which role. The editor and the command line both ask here.

use std::sync::Arc;

use super::{BindFault, BoundChain, Role, Setup, Spec};
use crate::runtime::model::name;
use crate::runtime::project::Chain;

/// The roles of some systems and projects, which are known by their indices.
#[derive(Debug)]
pub struct Assignment {
    /// For each role, who takes it. With none, the role's stock system does.
    pub holders: Vec<Option<Holder>>,
    /// The systems and projects that take no role, or would take one that is already taken.
    pub refused: Vec<(usize, Refusal)>,
}

/// The system or project that takes a role.
#[derive(Debug)]
pub struct Holder {
    /// The holder's index among the systems and projects that were offered.
    pub index: usize,
    /// The holder bound to the role, or why it cannot run.
    pub controller: Result<BoundChain, Vec<BindFault>>,
}

/// Why a system or a project does not get a role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    NoRole,
    /// The system or project at this index has the same outputs, and came first.
    Taken(usize),
    /// The system or project has the outputs for this role, and cannot run.
    Faulty(usize),
}

/// The roles that a chain has the outputs for. A system takes the first, and a project all. An open role is not
/// among them, since nothing marks a design as meant for it.
pub fn suited(spec: &Spec, chain: &Chain) -> Vec<usize> {
    let roles = (0..spec.roles.len()).filter(|&role| spec.roles[role].suits(chain));
    roles.take(if chain.is_one_system() { 1 } else { usize::MAX }).collect()
}

/// Whether there are any roles at these indices, and all of them play against the score.
pub fn are_opponents(spec: &Spec, roles: &[usize]) -> bool {
    !roles.is_empty() && roles.iter().all(|&role| spec.roles[role].is_opponent)
}

impl Assignment {
    pub fn of<'a>(spec: &Spec, offered: impl IntoIterator<Item = &'a Chain>) -> Self {
        let mut assignment = Self { holders: spec.roles.iter().map(|_| None).collect(), refused: Vec::new() };
        for (index, chain) in offered.into_iter().enumerate() {
            let mut roles = suited(spec, chain);
            roles.extend(spec.roles.iter().position(Role::is_open).filter(|_| roles.is_empty()));
            assignment.refused.extend(roles.is_empty().then_some((index, Refusal::NoRole)));
            for role in roles {
                match &mut assignment.holders[role] {
                    Some(earlier) => assignment.refused.push((index, Refusal::Taken(earlier.index))),
                    free => {
                        *free = Some(Holder { index, controller: BoundChain::bind(spec, &spec.roles[role], chain) })
                    }
                }
            }
        }
        assignment
    }

    /// Puts every holder into `setup`, in place of what it had for that role.
    ///
    /// # Errors
    /// Fails with the first system or project that takes no role or cannot run, and why.
    pub fn apply(&self, setup: &mut Setup) -> Result<(), (usize, Refusal)> {
        let holders = || self.holders.iter().enumerate().filter_map(|(role, holder)| Some((role, holder.as_ref()?)));
        let faulty = holders().filter(|(_, holder)| holder.controller.is_err());
        let faulty = faulty.map(|(role, holder)| (holder.index, Refusal::Faulty(role)));
        if let Some(first) = self.refused.iter().copied().chain(faulty).min_by_key(|(index, _)| *index) {
            return Err(first);
        }
        for (role, controller) in holders().filter_map(|(role, holder)| Some((role, holder.controller.as_ref().ok()?)))
        {
            setup.controllers[role] = Arc::new(controller.clone());
        }
        Ok(())
    }

    /// A refusal in words. `name_of` says what to call the system or project at an index.
    pub fn explain(&self, spec: &Spec, refusal: Refusal, name_of: impl Fn(usize) -> String) -> String {
        match refusal {
            Refusal::NoRole => no_role(spec),
            Refusal::Taken(by) => format!("the scenario already gives this role to {}; name only one", name_of(by)),
            Refusal::Faulty(role) => {
                let faults = self.holders[role].iter().filter_map(|holder| holder.controller.as_ref().err()).flatten();
                faults.take(3).map(|fault| fault.message.as_str()).collect::<Vec<_>>().join(". Also, ")
            }
        }
    }
}

/// What to say of a system that has the outputs for no role.
pub fn no_role(spec: &Spec) -> String {
    let needed = name::list(spec.roles.iter().map(|role| name::list(&role.outputs, "and")), "or");
    format!("it has no role in the {}, which reads the outputs {needed}", spec.key)
}
