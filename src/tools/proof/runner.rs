//! Runs the engine itself at single points, and counts the work.

use crate::runtime::engine::{Contender, Decision, Node};
use crate::runtime::project::{Chain, ChainScratch};

pub struct Runner<'a> {
    pub chain: &'a Chain,
    scratch: ChainScratch,
    /// The results at the last point.
    pub outputs: Vec<f64>,
    cost: usize,
    pub work: usize,
}

impl<'a> Runner<'a> {
    pub fn new(chain: &'a Chain) -> Self {
        let rules = chain.engines().flat_map(|(_, engine)| &engine.rules().rules);
        let cost = 30 + chain.cost() + rules.map(|rule| clauses(&rule.condition)).sum::<usize>() / 4;
        Self { chain, scratch: chain.scratch(), outputs: vec![f64::NAN; chain.output_names().len()], cost, work: 0 }
    }

    pub fn run(&mut self, point: &[f64]) {
        self.work += self.cost;
        if self.chain.evaluate(point, &mut self.outputs, &mut self.scratch).is_err() {
            self.outputs.fill(f64::NAN);
        }
    }

    /// Whether the rules gave the output at this index its value at the last point.
    pub fn fired(&self, output: usize) -> bool {
        self.scratch.fired(self.chain.output_port(output))
    }

    /// Whether a contender could win at the last point.
    pub fn contends(&self, contender: &Contender) -> bool {
        self.chain.contends(contender, &self.scratch) && !self.outputs[contender.output].is_nan()
    }

    /// The index of the output that wins a decision at the last point, from a fresh state.
    pub fn winner(&self, decision: &Decision) -> Option<usize> {
        decision.winner(&self.outputs, |contender| self.contends(contender)).map(|winner| winner.output)
    }
}

/// The clauses in a condition. Searches are budgeted in clauses, since a rule may have thousands.
pub fn clauses(node: &Node) -> usize {
    match node {
        Node::Is(_) => 1,
        Node::Hedged(_, inner) => clauses(inner),
        Node::All(_, parts) | Node::Any(_, parts) => parts.iter().map(clauses).sum(),
    }
}
