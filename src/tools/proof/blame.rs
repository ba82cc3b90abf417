//! The rules that are to blame where a requirement is broken.

use super::bounds::Bounds;
use super::runner::Runner;
use super::statement::{Assertion, Statement, Witness};
use crate::runtime::model::{Place, System};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;

/// How many of the strongest rules are tried, and how many are named.
const MAX_TRIED: usize = 16;
const MAX_NAMED: usize = 4;
/// Rules are switched off one by one only while that compiles no more rules than this.
const MAX_COMPILED: usize = 50_000;
/// A rule is named if it does at least this share of the harm that the worst one does.
const LEAST_SHARE: f64 = 0.2;

/// A rule that fires at a witness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Culprit {
    /// The index of the chain's member that has the rule.
    pub member: usize,
    /// The rule's index in its system.
    pub rule: usize,
    /// The rule's strength at the witness.
    pub strength: f64,
    /// For a trend, the rule's strength at the higher point.
    pub later_strength: Option<f64>,
}

impl Culprit {
    /// How much part the rule has: its strength or, in a trend, how far that changes.
    fn part(&self) -> f64 {
        (self.strength - self.later_strength.unwrap_or(0.0)).abs()
    }

    pub fn place(&self, chain: &Chain) -> Place {
        let own = Place::Rule(self.rule, None);
        if chain.is_one_system() { own } else { Place::Member(self.member, Box::new(own)) }
    }
}

/// The rules without which the statement would be less broken, the worst first. If there are none, it is the strongest
/// rules that bear on it. A trend is blamed only on rules whose strength changes.
pub fn culprits(chain: &Chain, statement: &Statement, witness: &Witness, progress: &Progress) -> Vec<Culprit> {
    if let Assertion::Winner { decision, contender, wins: true } = statement.assertion {
        let mut runner = Runner::new(chain);
        runner.run(&witness.at);
        // No rule that fires is to blame where the one that should win is vetoed, or has no rule.
        if !runner.contends(&chain.decisions()[decision].contenders[contender]) {
            return Vec::new();
        }
    }
    let mut suspects = firing(chain, statement, witness);
    suspects.sort_by(|a, b| b.part().total_cmp(&a.part()));
    let rules: usize = chain.members().iter().map(|member| member.system.rules.len()).sum();
    let excess = statement.excess(chain, witness);
    let harm = |suspect: &Culprit| {
        let mut members = chain.members().to_vec();
        let mut system = System::clone(&members[suspect.member].system);
        system.rules.make_mut()[suspect.rule].enabled = false;
        members[suspect.member] = members[suspect.member].with_system(system);
        (excess - statement.excess(&chain.with_members(members), witness), *suspect)
    };
    let tried =
        suspects.iter().take(MAX_TRIED.min(MAX_COMPILED / rules.max(1))).take_while(|_| !progress.is_cancelled());
    let mut harmful = Vec::from_iter(tried.map(harm).filter(|(harm, _)| *harm > 1e-9));
    harmful.sort_by(|a, b| b.0.total_cmp(&a.0));
    if let Some(&(most, _)) = harmful.first() {
        suspects = harmful.into_iter().filter(|(harm, _)| *harm >= LEAST_SHARE * most).map(|(_, it)| it).collect();
    }
    suspects.truncate(MAX_NAMED);
    suspects
}

/// The rules that fire at a witness, and that the statement's outputs depend on.
fn firing(chain: &Chain, statement: &Statement, witness: &Witness) -> Vec<Culprit> {
    let points = [&witness.at].into_iter().chain(&witness.against);
    let traces = Vec::from_iter(points.filter_map(|point| chain.trace(point).ok()));
    let mut found = Vec::new();
    for (member, own) in Bounds::new(chain, statement.outputs(chain)).members() {
        for rule in own.needed_rules() {
            let mut strengths =
                traces.iter().map(|trace| trace.members[member].as_ref().map_or(0.0, |it| it.strengths()[rule]));
            found.push(Culprit {
                member,
                rule,
                strength: strengths.next().unwrap_or(0.0),
                later_strength: strengths.next(),
            });
        }
    }
    // Where no strength changes, a trend is broken by what the rules conclude.
    let has_part = found.iter().any(|it| it.part() > 0.0);
    found.retain(|it| if has_part { it.part() > 0.0 } else { it.strength > 0.0 });
    found
}
