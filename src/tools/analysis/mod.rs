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
pub use reach::Reach;

use crate::runtime::engine::Engine;
use crate::runtime::model::{Code, Diagnostic, Range, System, math};
use crate::runtime::project::{Chain, Member};
use crate::tools::progress::Progress;
use crate::tools::proof::runner::clauses;

/// What analysis has to say of a system, besides the compiler's diagnostics and its tests.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Warnings, for what is probably not meant, and then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// For each output, the values that it reaches.
    pub reach: Vec<Option<Reach>>,
}

impl Findings {
    /// A system's findings, or a project's together with those of its members.
    pub fn of_chain(chain: &Chain, progress: &Progress) -> Self {
        let mut members = chain.members().iter().map(|member| (member, Self::of(member, progress)));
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

    /// The findings on one system. They are incomplete if `progress` is cancelled.
    pub fn of(member: &Member, progress: &Progress) -> Self {
        let (system, engine, alone): (&System, &Engine, _) =
            (&member.system, &member.engine, Chain::from(member.clone()));
        let cells = cells::Cells::of(system, engine.rules());
        let mut diagnostics = gaps::find(system, engine, &cells, progress);
        diagnostics.extend(relations::find(system, engine.rules(), &cells, progress));
        diagnostics.extend(exceptions::find(system, engine, progress));
        diagnostics.extend(order::find(system, engine.rules()));
        diagnostics.extend(usage::find(system, engine.rules()));
        diagnostics.extend(decisions::find(&alone, progress));
        let reach = reach::search(&alone, progress);
        diagnostics.extend(reach::notes(system, &reach));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        Self { diagnostics, reach }
    }
}

/// Points that fill a box evenly however many are taken, by Roberts's sequence.
pub fn spread(ranges: &[Range]) -> impl Iterator<Item = Vec<f64>> {
    let ratio = (0..30).fold(2.0f64, |x, _| math::pow(1.0 + x, 1.0 / (ranges.len() as f64 + 1.0)));
    (0u32..).map(move |n| {
        ranges
            .iter()
            .zip(1..)
            .map(|(range, axis)| range.at((0.5 + f64::from(n) * math::powi(ratio, -axis)).fract()))
            .collect()
    })
}

/// Roughly what one evaluation costs, in clauses.
fn evaluation_cost(engine: &Engine) -> usize {
    1 + engine.cost() + engine.rules().rules.iter().map(|rule| clauses(&rule.condition) - 1).sum::<usize>()
}
