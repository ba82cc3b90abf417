//! The requirements that a tuned design must keep.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::{Effort, Owner, Settled, Statement, Verdict, Witness};

/// A proof that takes no more work than this is made of every candidate, which gets so many times what the original took.
const QUICK: usize = 100_000;
const LEEWAY: usize = 8;
/// The least work for each candidate, which is also what it gets where it is only searched for a failing point.
const LEAST_EFFORT: usize = 50_000;
/// The work of looking for a failing point in a search's best so far.
const EFFORT_FOR_BEST: Effort = Effort(10 * Effort::BRIEF.0);
/// A search keeps so far inside a requirement at its weak points, as a share of the output's range, so that it ends where
/// a proof is quick.
const MARGIN: f64 = 0.005;

/// A design's requirements that are not broken. In a project those are its own and its systems'.
#[derive(Debug, Default)]
pub struct HeldRequirements {
    held: Vec<Held>,
    /// The points at which earlier bests failed. They are added only between a search's rounds, so a seed still gives one
    /// outcome on any number of threads.
    weak_points: RwLock<Vec<WeakPoint>>,
}

#[derive(Debug)]
struct Held {
    owner: Owner,
    /// The part of the original design that the requirement is about.
    original: Chain,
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
    /// The proof takes too long for every candidate. They are tried at the weak points, and only the result is proved.
    SlowProof,
    /// The original is undecided, so no more is asked than that no failing point is found.
    Unbroken,
}

#[derive(Clone, Debug)]
struct WeakPoint {
    /// The requirement's index among those that are held.
    held: usize,
    witness: Witness,
    /// The most excess that a candidate may have there, which the original has too.
    allowed: f64,
}

impl HeldRequirements {
    pub fn of(chain: &Chain) -> Self {
        let mut held = Vec::new();
        for owner in Owner::of_requirements(chain) {
            let original = owner.part_of(chain);
            for statement in original.interface().requirements.iter().filter_map(|it| Statement::of(&original, it).ok())
            {
                let Settled { verdict, work } = statement.screen(&original, Effort::FULL, &Progress::default());
                let (standard, effort) = match verdict {
                    Verdict::Broken(_) => continue,
                    Verdict::Proved if work <= QUICK => (Standard::QuickProof, (LEEWAY * work).max(4 * LEAST_EFFORT)),
                    Verdict::Proved => (Standard::SlowProof, LEAST_EFFORT),
                    Verdict::Undecided(_) => (Standard::Unbroken, LEAST_EFFORT),
                };
                held.push(Held {
                    owner: owner.clone(),
                    original: original.clone(),
                    statement,
                    effort: Effort(effort),
                    standard,
                });
            }
        }
        Self { held, ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.held.len()
    }

    /// Whether a chain that differs from the original only in its numbers passes the checks that every candidate gets.
    pub fn admit(&self, chain: &Chain) -> bool {
        self.weak_points().iter().all(|point| self.excess(chain, point) <= point.allowed)
            && self.held.iter().all(|held| held.passes(chain, held.effort, held.standard == Standard::QuickProof))
    }

    /// Whether `check` would say of a chain all that it says of the original. This can take seconds.
    pub fn hold_in(&self, chain: &Chain) -> bool {
        self.held.iter().all(|held| held.passes(chain, Effort::FULL, held.standard != Standard::Unbroken))
    }

    /// Looks for a failing point of each requirement in a chain, and keeps those that it finds. Says whether it found any.
    pub fn learn_from(&self, chain: &Chain, progress: &Progress) -> bool {
        let weak_point = |(index, held): (usize, &Held)| {
            let verdict = held.statement.settle(&held.owner.part_of(chain), EFFORT_FOR_BEST, progress).verdict;
            let Verdict::Broken(witness) = verdict else { return None };
            Some(WeakPoint {
                held: index,
                allowed: held.statement.excess(&held.original, &witness).max(-MARGIN),
                witness,
            })
        };
        let found = Vec::from_iter(self.held.iter().enumerate().filter_map(weak_point));
        self.weak_points.write().unwrap_or_else(PoisonError::into_inner).extend_from_slice(&found);
        !found.is_empty()
    }

    /// For each weak point, how far a chain is from keeping well inside its requirement there.
    pub fn misses(&self, chain: &Chain) -> Vec<f64> {
        self.weak_points().iter().map(|point| (self.excess(chain, point) + 2.0 * MARGIN).clamp(0.0, 1.0)).collect()
    }

    fn weak_points(&self) -> RwLockReadGuard<'_, Vec<WeakPoint>> {
        self.weak_points.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn excess(&self, chain: &Chain, point: &WeakPoint) -> f64 {
        let Held { owner, statement, .. } = &self.held[point.held];
        statement.excess(&owner.part_of(chain), &point.witness)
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
