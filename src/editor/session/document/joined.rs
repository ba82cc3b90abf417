//! A project's members as its wires meet them. One that has a controller offers that one's inputs and outputs.

use std::borrow::Cow;

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::{Side, name};
use fuzzyforge::internal::project::{Chain, ChainTrace, Member, Port, Project};

use super::Document;

/// A chain of the members' interfaces, which is only for drawing. There is none unless a member has a controller.
pub(super) fn of(project: &Project, chain: &Chain) -> Option<Chain> {
    chain.controllers().find(|(owner, _)| owner.is_some())?;
    let outside = |(index, member): (usize, &Member)| match (chain.why_missing(index), &member.system.controller) {
        (Some(fault), _) => Err(fault.message.clone()),
        (None, Some(_)) => Ok(Member::new(&member.name, Design::of(&member.clone().into()).interface().clone())),
        (None, None) => Ok(member.clone()),
    };
    let members = chain.members().iter().enumerate().map(outside).collect();
    Some(Chain::of_project(&Project { controller: None, ..project.clone() }, members))
}

impl Document {
    /// A project's members and wires as its diagram has them, with the values at the probe.
    pub fn joined(&self) -> (&Chain, Cow<'_, ChainTrace>) {
        let Some(joined) = &self.joined else { return (&self.chain, Cow::Borrowed(&self.probe.chain_trace)) };
        let given = |member: usize| {
            joined.inputs_of(member).map(|port| self.value_at(member, Side::Input, &joined.input(port).name)).collect()
        };
        let outputs =
            joined.output_ports().map(|port| self.value_at(port.member, Side::Output, &joined.output(port).name));
        let given = (0..joined.members().len()).map(given).collect();
        (joined, Cow::Owned(ChainTrace { given, members: Vec::new(), outputs: outputs.collect() }))
    }

    /// The value at the probe of an input or an output of a member's whole design, which is NaN if it has none there.
    fn value_at(&self, member: usize, side: Side, wanted: &str) -> f64 {
        let mut labels = self.design().program().labels.iter().filter(|label| label.owner == Some(member));
        let label = labels.find(|label| name::same(&label.name, wanted));
        let declared = label.zip(self.probe.design_trace()).map(|(label, trace)| trace.values[label.slot]);
        let is_fuzzy = label.is_none_or(|label| matches!(label.part, ControllerPart::Input(_)));
        let index = self.chain.members()[member].system.find_on(side, wanted).filter(|_| is_fuzzy);
        let fuzzy = index.map(|index| match side {
            Side::Input => self.probe.chain_trace.given[member][index],
            Side::Output => self.probe.outputs()[self.chain.output_index(Port { member, index })],
        });
        declared.or(fuzzy).unwrap_or(f64::NAN)
    }
}
