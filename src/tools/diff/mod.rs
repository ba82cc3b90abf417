//! The difference between two versions of a design: what changed in words, and where the results changed.

mod changes;
mod fingerprint;
mod matching;
mod outputs;
mod pair;
mod rules;
mod verdicts;
mod winners;

pub use changes::Change;
pub use matching::Matching;
pub use outputs::OutputChange;
pub use winners::WinnerChange;

use crate::runtime::model::Variable;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::Effort;

#[derive(Clone, Debug)]
pub struct Difference {
    pub changes: Vec<Change>,
    /// The requirements that have been broken or mended.
    pub verdicts: Vec<Change>,
    /// The inputs that the points are in: the new version's, and then those that only the old one has.
    pub inputs: Vec<Variable>,
    /// How each output that both versions have has changed.
    pub outputs: Vec<OutputChange>,
    /// How each decision that both versions have has changed.
    pub decisions: Vec<WinnerChange>,
    /// Whether a controller changed. The results are the fuzzy part's, so they do not show that.
    pub has_other_controller: bool,
}

impl Difference {
    /// Compares two versions. The outputs share half of the effort, the decisions half, and the requirements as much again.
    pub fn of(old: &Chain, new: &Chain, effort: Effort, progress: &Progress) -> Self {
        let matching = Matching::of(old, new);
        let pairs = |matches: &[Option<usize>]| {
            let pairs = Vec::from_iter(matches.iter().enumerate().filter_map(|(new, old)| Some([(*old)?, new])));
            let share = effort.0 / 2 / pairs.len().max(1);
            pairs.into_iter().take_while(|_| !progress.is_cancelled()).map(move |pair| (pair, share))
        };
        let chains = [old, new];
        let output = |(pair, effort)| OutputChange::of(chains, &matching, pair, effort, progress);
        let outputs = Vec::from_iter(pairs(&matching.outputs).map(output));
        let decision = |(pair, effort)| WinnerChange::of(chains, &matching, pair, &outputs, effort, progress);
        Self {
            changes: changes::between(old, new),
            verdicts: verdicts::between(old, new, effort, progress),
            decisions: pairs(&matching.decisions).map(decision).collect(),
            outputs,
            has_other_controller: !old.controllers().map(|it| it.1).eq(new.controllers().map(|it| it.1)),
            inputs: matching.inputs,
        }
    }
}
