//! Which kinds of numbers move.

use crate::runtime::model::{Side, Tuning, choices};
use crate::tools::sim::{Extent, Moving};

choices! {
    /// The common choices of what moves, which the command line has a word for.
    Scope {
        Gains: "Gains", "Only the gains";
        Outputs: "Output sets", "The gains and the outputs' sets";
        Sets: "All sets", "The gains, and the inputs' and the outputs' sets";
        Everything: "Sets and weights", "The gains, every set, and every rule's weight";
        Nothing: "Only those chosen", "The gains, and only the sets and rules that are marked as free";
    }
}

impl From<Scope> for Moving {
    fn from(scope: Scope) -> Self {
        let (sets, weights) = match scope {
            Scope::Gains => return Self::GAINS,
            Scope::Outputs => (Extent::Outputs, Extent::Marked),
            Scope::Sets => (Extent::All, Extent::Marked),
            Scope::Everything => (Extent::All, Extent::All),
            Scope::Nothing => (Extent::Marked, Extent::Marked),
        };
        Self { gains: true, sets, weights }
    }
}

impl Moving {
    pub fn frees_set(self, side: Side, tuning: Tuning) -> bool {
        frees(self.sets, tuning, side == Side::Output)
    }

    pub fn frees_weight(self, tuning: Tuning) -> bool {
        frees(self.weights, tuning, false)
    }
}

fn frees(extent: Extent, tuning: Tuning, is_of_output: bool) -> bool {
    match (extent, tuning) {
        (Extent::Nothing, _) | (_, Tuning::Locked) | (Extent::Marked, Tuning::Default) => false,
        (Extent::Outputs, Tuning::Default) => is_of_output,
        (Extent::All, _) | (_, Tuning::Within(_)) => true,
    }
}
