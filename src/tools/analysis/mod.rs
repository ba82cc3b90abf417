//! Questions about a system: its gaps, its rules' relations and its surface.

mod cells;
mod decisions;
mod exceptions;
mod gap_report;
mod gaps;
pub mod grid;
mod order;
pub mod pins;
pub mod project;
mod reach;
mod relations;
mod seeds;
pub mod surface;
#[cfg(test)]
mod tests;
mod usage;

pub use gaps::classes_with;
pub use reach::{Reach, spread};

use crate::runtime::engine::{Engine, Node};
use crate::runtime::model::{Code, Diagnostic, System};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;

/// What analysis has to say of a system, besides the compiler's diagnostics and its pins.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Warnings, for what is probably not meant, and then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// For each output, the values that it was seen to reach.
    pub reach: Vec<Option<Reach>>,
}

impl Findings {
    /// A system's findings, or a project's together with those of its members.
    pub fn of_chain(chain: &Chain, progress: &Progress) -> Self {
        let mut members =
            chain.members().iter().map(|member| (member, Self::of(&member.system, &member.engine, progress)));
        if chain.is_one_system() {
            return members.next().map(|(_, findings)| findings).unwrap_or_default();
        }
        let mut findings = project::findings(chain, progress);
        for (index, (member, mut own)) in members.enumerate() {
            // What a member could reach on its own says little about what it reaches here.
            own.diagnostics.retain(|diagnostic| diagnostic.code != Code::OutputReach);
            let is_read = |input: &str| chain.interface().controller.as_ref().is_some_and(|it| it.reads(input));
            own.diagnostics
                .retain(|it| it.code != Code::UnusedInput || !it.variable(&member.system).is_some_and(is_read));
            findings.diagnostics.extend(project::of_member(index, member, &own.diagnostics));
        }
        findings.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        findings
    }

    /// The findings on `system`, which `engine` is compiled from. They are incomplete if `progress` is cancelled.
    pub fn of(system: &System, engine: &Engine, progress: &Progress) -> Self {
        let cells = cells::Cells::of(system, engine.rules());
        let mut diagnostics = gaps::find(system, engine, &cells, progress);
        diagnostics.extend(relations::find(system, engine.rules(), &cells, progress));
        diagnostics.extend(exceptions::find(system, engine, progress));
        diagnostics.extend(order::find(system, engine.rules()));
        diagnostics.extend(usage::find(system, engine.rules()));
        diagnostics.extend(decisions::find(system, engine, progress));
        let reach = reach::search(system, engine, progress);
        diagnostics.extend(reach::notes(system, engine, &reach));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        Self { diagnostics, reach }
    }
}

/// The clauses in a condition. Searches are budgeted in clauses, since a rule may have thousands.
fn clauses(node: &Node) -> usize {
    match node {
        Node::Is(_) => 1,
        Node::Hedged(_, inner) => clauses(inner),
        Node::All(_, parts) | Node::Any(_, parts) => parts.iter().map(clauses).sum(),
    }
}

/// Roughly what one evaluation costs, in clauses.
fn evaluation_cost(engine: &Engine) -> usize {
    1 + engine.cost() + engine.rules().rules.iter().map(|rule| clauses(&rule.condition) - 1).sum::<usize>()
}
