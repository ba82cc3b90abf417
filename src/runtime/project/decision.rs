//! The decisions of a chain, which are those of its members.

use std::collections::HashMap;

use super::{Chain, ChainScratch, Port};
use crate::runtime::engine::{Contender, Decision, Winner};
use crate::runtime::model::name;

impl Chain {
    /// The names of all the systems' decisions, in the order that [`Self::winner`] counts them in.
    /// One that several systems share is written `System.Decision`.
    pub fn decision_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.decisions().iter().map(|decision| decision.name.as_str())
    }

    /// The winner of the decision at this index: see [`Engine::winner`](crate::Engine::winner).
    pub fn winner(&self, decision: usize, outputs: &[f64], scratch: &ChainScratch) -> Option<Winner<'_>> {
        self.decisions().get(decision)?.winner(outputs, |contender| self.contends(contender, scratch))
    }

    pub(super) fn gather_decisions(&self) -> Vec<Decision> {
        let mut counts = HashMap::<String, usize>::new();
        for decision in self.members().iter().flat_map(|member| member.engine.decision_names()) {
            *counts.entry(name::fold(decision)).or_default() += 1;
        }
        let mut all = Vec::new();
        for (index, member) in self.members().iter().enumerate() {
            for mut decision in member.engine.decisions().iter().cloned() {
                if counts[&name::fold(&decision.name)] > 1 {
                    decision.name = format!("{}.{}", member.name, decision.name);
                }
                decision.contenders.iter_mut().for_each(|it| it.output += self.wiring.first_outputs[index]);
                all.push(decision);
            }
        }
        all
    }
}

#[doc(hidden)]
impl Chain {
    /// Evaluates a row for the winner of each decision, which a batch does not tell. With no row,
    /// or one that is refused, there are no winners.
    pub fn decide(&self, inputs: Option<&[f64]>, scratch: &mut ChainScratch) -> Vec<Option<Winner<'_>>> {
        if self.decisions().is_empty() {
            return Vec::new();
        }
        let mut outputs = vec![0.0; self.output_names().len()];
        let is_evaluated = inputs.is_some_and(|inputs| self.evaluate(inputs, &mut outputs, scratch).is_ok());
        (0..self.decisions().len())
            .map(|index| self.winner(index, &outputs, scratch).filter(|_| is_evaluated))
            .collect()
    }

    /// Whether a contender could win in the last single evaluation: a rule fired for it, and its veto did not hold.
    pub fn contends(&self, contender: &Contender, scratch: &ChainScratch) -> bool {
        let port = self.output_port(contender.output);
        scratch.fired(port) && !scratch.is_vetoed(port, contender)
    }

    /// The decisions, with the chain's indices for their outputs.
    pub fn decisions(&self) -> &[Decision] {
        if self.is_one_system() { self.members()[0].engine.decisions() } else { &self.joint_decisions }
    }

    /// What each output is called when it wins a decision.
    pub fn output_labels(&self) -> Vec<String> {
        let outputs = self.members().iter().flat_map(|member| &member.system.outputs);
        outputs
            .map(|output| {
                Some(output.about.label.trim()).filter(|label| !label.is_empty()).unwrap_or(&output.name).into()
            })
            .collect()
    }

    /// The member's output that has this index among the chain's.
    pub fn output_port(&self, output: usize) -> Port {
        let member = self.wiring.first_outputs.partition_point(|&first| first <= output) - 1;
        Port { member, index: output - self.wiring.first_outputs[member] }
    }
}
