//! Whose test something is: a whole design's, or that of one of a project's systems.

use crate::runtime::model::{Diagnostic, Place, Requirement, System};
use crate::runtime::project::Chain;

/// For one of a project's systems, it has that member's index and its chain.
#[derive(Clone, Debug)]
pub struct Owner(Option<(usize, Chain)>);

impl Owner {
    /// The whole design, and then each of a project's systems that `has_tests`.
    pub fn all_of(chain: &Chain, has_tests: fn(&System) -> bool) -> impl Iterator<Item = Self> {
        let members =
            chain.members().iter().enumerate().filter(move |(_, it)| !chain.is_one_system() && has_tests(&it.system));
        let members = members.map(|(index, member)| Self(Some((index, Chain::from(member.clone())))));
        [Self(None)].into_iter().chain(members)
    }

    /// The whole design, and then each of a project's systems that has requirements.
    pub fn of_requirements(chain: &Chain) -> impl Iterator<Item = Self> {
        Self::all_of(chain, |system| !system.requirements.is_empty())
    }

    /// The index of the member, unless the owner is the whole design.
    pub fn member(&self) -> Option<usize> {
        self.0.as_ref().map(|(index, _)| *index)
    }

    /// The part of `chain` that the owner's tests are about.
    pub fn part_of(&self, chain: &Chain) -> Chain {
        self.0
            .as_ref()
            .map_or_else(|| chain.clone(), |(index, own)| own.with_members(vec![chain.members()[*index].clone()]))
    }

    /// A place in the owner, as one in the whole design.
    pub fn place(&self, own: Place) -> Place {
        self.member().into_iter().fold(own, |own, index| Place::Member(index, Box::new(own)))
    }

    /// A diagnostic on the owner, as one on the whole of `chain`.
    pub fn attribute(&self, chain: &Chain, own: Diagnostic) -> Diagnostic {
        self.member().into_iter().fold(own, |own, index| chain.members()[index].attribute(index, &own))
    }
}

/// A design's own requirements and then, in a project, those of each of its systems.
pub fn every_requirement(chain: &Chain) -> impl Iterator<Item = &Requirement> {
    let members = chain.members().iter().filter(|_| !chain.is_one_system());
    chain.interface().requirements.iter().chain(members.flat_map(|member| &member.system.requirements))
}
