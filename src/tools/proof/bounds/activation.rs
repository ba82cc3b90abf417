//! Which rules an activation method may choose over a box.

use super::formula;
use crate::runtime::model::{Activation, ActivationMethod, Interval};

/// What becomes of a rule whose strength may be above zero.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// The rule fires with its own strength throughout the box.
    Fires,
    /// The rule's strength is changed, or may be, to something within these bounds.
    Within(Interval),
    PassedOver,
}

impl Verdict {
    fn of(strength: Interval, may_fire: bool, must_fire: bool) -> Self {
        match (may_fire, must_fire) {
            (false, _) => Self::PassedOver,
            (true, false) => Self::Within(strength.including(0.0)),
            (true, true) => Self::Fires,
        }
    }
}

/// A method that decides on each rule as it comes.
pub struct Choosing {
    activation: Activation,
    /// How many of the rules so far surely reached the threshold, and how many may have.
    reached: [usize; 2],
}

impl Choosing {
    pub fn new(activation: Activation) -> Self {
        Self { activation, reached: [0; 2] }
    }

    pub fn next(&mut self, strength: Interval) -> Verdict {
        let Activation { method, count, threshold, comparison } = self.activation;
        match method {
            ActivationMethod::First | ActivationMethod::Last => {
                let (must_reach, may_reach) = (strength.lower >= threshold, strength.upper >= threshold);
                let [fewest, most] = self.reached;
                self.reached =
                    [fewest + usize::from(must_reach && strength.lower > 0.0), most + usize::from(may_reach)];
                Verdict::of(strength, may_reach && fewest < count, must_reach && most < count)
            }
            ActivationMethod::Threshold => {
                let passes = formula::apply(comparison.builtin(), strength, Interval::exactly(threshold));
                Verdict::of(strength, passes != Some(Interval::ZERO), passes == Some(Interval::ONE))
            }
            _ => Verdict::Fires,
        }
    }
}

/// The verdict on each rule, under a method that needs all their strengths first.
pub fn compare(activation: Activation, strengths: &[Interval]) -> Vec<Verdict> {
    if activation.method == ActivationMethod::Proportional {
        let total: Interval = strengths.iter().copied().sum();
        let share = |own: &Interval| Interval::new(own.lower / total.upper, (own.upper / total.lower).min(1.0));
        return strengths.iter().map(|own| Verdict::Within(share(own).padded())).collect();
    }
    // A rule's rank is the lower, the sooner it is chosen.
    let rank = |strength: Interval| if activation.method == ActivationMethod::Highest { -strength } else { strength };
    let sorted = |mut ends: Vec<f64>| {
        ends.sort_by(f64::total_cmp);
        ends
    };
    let best_ranks = sorted(strengths.iter().map(|&it| rank(it).lower).collect());
    let worst_ranks = sorted(strengths.iter().filter(|it| it.lower > 0.0).map(|&it| rank(it).upper).collect());
    let verdict = |&strength: &Interval| {
        let surely_ahead = worst_ranks.partition_point(|&worst| worst < rank(strength).lower);
        // This count has the rule itself in it.
        let perhaps_ahead = best_ranks.partition_point(|&best| best <= rank(strength).upper);
        Verdict::of(strength, surely_ahead < activation.count, perhaps_ahead <= activation.count)
    };
    strengths.iter().map(verdict).collect()
}
