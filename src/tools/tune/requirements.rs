//! The requirements that a tuned design must keep.

use super::pins::Owner;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::{Effort, Statement, Verdict, Witness};

/// Each candidate gets so many times the work that the original's proof took, within these bounds.
const LEEWAY: usize = 8;
const EFFORTS: [usize; 2] = [300_000, Effort::BRIEF.0];
/// A solver aims so far inside a requirement, as a share of its output's range, so that it ends where a proof is quick.
const MARGIN: f64 = 0.005;

/// A design's requirements that are not broken. In a project those are its own and its systems'.
#[derive(Debug, Default)]
pub struct HeldRequirements(Vec<Held>);

#[derive(Debug)]
struct Held {
    owner: Owner,
    statement: Statement,
    /// The effort that each candidate gets.
    effort: Effort,
    standard: Standard,
}

/// What is asked of a tuned design.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Standard {
    /// Every candidate is proved to keep the requirement.
    QuickProof,
    /// The proof takes too long for every candidate. They are searched for a failing point, and only the best are proved.
    SlowProof,
    /// The original is undecided, so no more is asked than that no failing point is found.
    Unbroken,
}

/// A place where one of the requirements was seen to fail.
pub struct WeakPoint(usize, Witness);

impl HeldRequirements {
    pub fn of(chain: &Chain) -> Self {
        let mut held = Vec::new();
        for owner in Owner::all_of(chain, |system| !system.requirements.is_empty()) {
            let own = owner.part_of(chain);
            for statement in own.interface().requirements.iter().filter_map(|it| Statement::of(&own, it).ok()) {
                let settled = statement.screen(&own, Effort::FULL, &Progress::default());
                let standard = match settled.verdict {
                    Verdict::Broken(_) => continue,
                    Verdict::Proved if 2 * settled.work <= EFFORTS[1] => Standard::QuickProof,
                    Verdict::Proved => Standard::SlowProof,
                    Verdict::Undecided(_) => Standard::Unbroken,
                };
                let effort = Effort(settled.work.saturating_mul(LEEWAY).clamp(EFFORTS[0], EFFORTS[1]));
                held.push(Held { owner: owner.clone(), statement, effort, standard });
            }
        }
        Self(held)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a chain that differs from the original only in its numbers passes the checks that every candidate gets.
    pub fn admit(&self, chain: &Chain) -> bool {
        self.0.iter().all(|held| held.passes(chain, held.effort, held.standard == Standard::QuickProof))
    }

    /// Whether `check` would say of a chain that is admitted all that it says of the original. This can take seconds.
    pub fn confirm(&self, chain: &Chain) -> bool {
        let mut unsure = self.0.iter().filter(|held| held.standard != Standard::QuickProof);
        unsure.all(|held| held.passes(chain, Effort::FULL, held.standard == Standard::SlowProof))
    }

    /// Whether `check` would say of any chain all that it says of the original.
    pub fn hold_in(&self, chain: &Chain) -> bool {
        self.0.iter().all(|held| held.passes(chain, Effort::FULL, held.standard != Standard::Unbroken))
    }

    /// The worst point that is found for each requirement that a chain breaks.
    pub fn weak_points(&self, chain: &Chain) -> Vec<WeakPoint> {
        let weak = |(index, Held { owner, statement, .. }): (usize, &Held)| {
            let verdict =
                statement.settle(&owner.part_of(chain), Effort(20 * Effort::BRIEF.0), &Progress::default()).verdict;
            if let Verdict::Broken(witness) = verdict { Some(WeakPoint(index, witness)) } else { None }
        };
        self.0.iter().enumerate().filter_map(weak).collect()
    }

    /// For each point, how far a chain is from keeping its requirement well there, as a share of the output's range.
    pub fn misses(&self, chain: &Chain, points: &[WeakPoint]) -> impl Iterator<Item = f64> {
        points.iter().map(|WeakPoint(index, witness)| {
            let Held { owner, statement, .. } = &self.0[*index];
            (statement.excess(&owner.part_of(chain), witness) + MARGIN).clamp(0.0, 1.0)
        })
    }
}

impl Held {
    fn passes(&self, chain: &Chain, effort: Effort, needs_proof: bool) -> bool {
        match self.statement.screen(&self.owner.part_of(chain), effort, &Progress::default()).verdict {
            Verdict::Proved => true,
            Verdict::Undecided(_) => !needs_proof,
            Verdict::Broken(_) => false,
        }
    }
}
