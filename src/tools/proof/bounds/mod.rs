//! Bounds on a chain's results over a box of its inputs. Every result that the engine gives in the box lies within them.
//!
//! A box gives each set an interval of degrees, and so each rule an interval of strength. The defuzzifiers then give the
//! least and the greatest result that those allow. The bounds close in on the truth as the box shrinks.

mod activation;
mod arithmetic;
mod curve;
mod defuzzify;
mod factored;
mod formula;
mod interval;
mod output;
mod ratio;
mod rules;
mod shapes;
mod slope;
mod system;
mod values;

pub use output::Outcome;
pub use shapes::degrees;
pub use system::SystemBounds;

use crate::runtime::engine::{Contender, VETO_STRENGTH};
use crate::runtime::model::Interval;
use crate::runtime::project::{Chain, Feed};

/// Bounds some of a chain's outputs, over one box after another.
pub struct Bounds<'a> {
    pub chain: &'a Chain,
    /// The members that the outputs depend on.
    members: Vec<Option<SystemBounds<'a>>>,
}

/// What is known of something that is true or false at each point of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Never,
    Perhaps,
    Always,
}

impl<'a> Bounds<'a> {
    /// Prepares to bound the chain's outputs at these indices.
    pub fn new(chain: &'a Chain, outputs: impl IntoIterator<Item = usize>) -> Self {
        let mut is_wanted = vec![false; chain.output_names().len()];
        outputs.into_iter().for_each(|output| is_wanted[output] = true);
        let mut members = Vec::from_iter(chain.members().iter().map(|_| None));
        for &index in chain.order().iter().rev() {
            let (member, own) = (&chain.members()[index], &is_wanted[chain.output_indices(index)]);
            if own.contains(&true) {
                members[index] = Some(SystemBounds::new(&member.system, &member.engine, own));
                // Even an input that no rule reads stops the system, if it is undefined.
                for input in chain.inputs_of(index) {
                    if let Feed::Output(from) = chain.feed(input) {
                        is_wanted[chain.output_index(from)] = true;
                    }
                }
            }
        }
        Self { chain, members }
    }

    /// The members that the outputs depend on, each with its index, in the order in which they run.
    pub fn members(&self) -> impl Iterator<Item = (usize, &SystemBounds<'a>)> {
        self.chain.order().iter().filter_map(|&index| Some((index, self.members[index].as_ref()?)))
    }

    /// The work that has been done so far, in units of about one clause.
    pub fn work(&self) -> usize {
        self.members.iter().flatten().map(SystemBounds::work).sum()
    }

    /// Works out the bounds over a box, which has an interval for each of the chain's inputs.
    pub fn enclose(&mut self, cell: &[Interval]) {
        for &index in self.chain.order() {
            let Some(mut member) = self.members[index].take() else { continue };
            member.enclose(self.chain.inputs_of(index).map(|input| match self.chain.feed(input) {
                Feed::Input(index) => Some(cell[index]),
                Feed::Output(from) => self.members[from.member].as_ref()?.passed_on(from.index),
            }));
            self.members[index] = Some(member);
        }
    }

    /// What the output at this index can come to over the last box.
    pub fn outcome(&self, output: usize) -> Outcome {
        let output = self.chain.output_port(output);
        self.members[output.member].as_ref().map_or(Outcome::UNKNOWN, |member| member.outcomes[output.index])
    }

    /// Whether a contender is in the running over the last box: it has a value from its rules, and no veto holds.
    pub fn contends(&mut self, contender: &Contender) -> Truth {
        let (outcome, port) = (self.outcome(contender.output), self.chain.output_port(contender.output));
        let veto = contender.veto.as_ref().map_or(Interval::ZERO, |veto| {
            self.members[port.member].as_mut().map_or(Interval::ANY, |member| member.veto(&veto.condition))
        });
        if outcome.fired.is_none() || veto.lower >= VETO_STRENGTH {
            Truth::Never
        } else if outcome.fallback.is_none() && !outcome.may_be_undefined && veto.upper < VETO_STRENGTH {
            Truth::Always
        } else {
            Truth::Perhaps
        }
    }

    /// How fast an output changes over the last box, as the input at index `along` rises.
    pub fn slope(&mut self, output: usize, along: usize) -> Interval {
        let (chain, mut slopes) = (self.chain, vec![Interval::ANY; self.chain.output_names().len()]);
        for &index in chain.order() {
            let Some(member) = &mut self.members[index] else { continue };
            let own = member.slopes(chain.inputs_of(index).map(|input| match chain.feed(input) {
                Feed::Input(index) => Interval::exactly(f64::from(index == along)),
                Feed::Output(from) => slopes[chain.output_index(from)],
            }));
            slopes[chain.output_indices(index)].copy_from_slice(&own);
        }
        if slopes[output].lower <= slopes[output].upper { slopes[output] } else { Interval::ANY }
    }
}
