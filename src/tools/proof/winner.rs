//! The goal of finding where a contender wins its decision, or where it does not.

use super::bounds::{Bounds, Truth};
use super::extreme::span;
use super::runner::Runner;
use super::search::Goal;
use crate::runtime::engine::{Decision, TIE_SHARE};
use crate::runtime::model::Interval;
use crate::runtime::project::Chain;

/// The measure of a win with no rival. Any lead counts for no more.
pub const UNOPPOSED: f64 = 1e3;
/// The least measure of a win, which is what one by a tie has.
const NARROWEST: f64 = 1e-300;

/// A contender's lead over the best of its rivals, as a share of its range. It is above zero just where the contender wins.
pub struct Lead<'a> {
    pub bounds: Bounds<'a>,
    runner: Runner<'a>,
    decision: &'a Decision,
    /// The contender's index in the decision.
    contender: usize,
    /// Whether the measure is turned round, so that it is above zero just where the contender does not win.
    seeks_loss: bool,
    span: f64,
}

impl<'a> Lead<'a> {
    pub fn new(chain: &'a Chain, decision: &'a Decision, contender: usize, seeks_loss: bool) -> Self {
        let bounds = Bounds::new(chain, decision.contenders.iter().map(|it| it.output));
        let span = span(chain, decision.contenders[contender].output);
        Self { bounds, runner: Runner::new(chain), decision, contender, seeks_loss, span }
    }
}

/// The bounds of a contender's lead over the last box, as a share of `span`. It surely wins if the lower end is above
/// zero, and surely does not if the upper end is below.
pub fn lead(bounds: &mut Bounds<'_>, decision: &Decision, contender: usize, span: f64) -> Interval {
    let mut entrant = |index: usize| {
        let own = &decision.contenders[index];
        (bounds.contends(own), bounds.outcome(own.output).fired.unwrap_or(Interval::ANY))
    };
    let (contends, score) = entrant(contender);
    if contends == Truth::Never {
        return Interval::exactly(-UNOPPOSED);
    }
    let mut lead = Interval::new(if contends == Truth::Always { UNOPPOSED } else { -UNOPPOSED }, UNOPPOSED);
    for index in (0..decision.contenders.len()).filter(|&index| index != contender) {
        let (rival_contends, rival) = entrant(index);
        // The earlier of two wins a tie. A later one must lead by more than the engine's tie, with room for rounding.
        let is_later = index < contender;
        let judged = |own: f64, other: f64| {
            let tie = TIE_SHARE * (own.abs().min(other.abs()) + decision.negative_reach);
            let later_lead = if is_later { own - other } else { other - own };
            let later_leads = [later_lead - 4.0 * tie - TIE_SHARE * span, later_lead - tie / 4.0];
            let [least, most] =
                later_leads.map(|it| if it > 0.0 { (it / span).max(NARROWEST) } else { (it / span).min(-NARROWEST) });
            let of_later = if later_lead.is_finite() { Interval::new(least, most) } else { Interval::ANY };
            if is_later { of_later } else { -of_later }
        };
        if rival_contends != Truth::Never {
            lead.lower = lead.lower.min(judged(score.lower, rival.upper).lower);
        }
        if rival_contends == Truth::Always {
            lead.upper = lead.upper.min(judged(score.upper, rival.lower).upper);
        }
    }
    lead.map(|end| end.max(-UNOPPOSED))
}

impl Goal for Lead<'_> {
    fn value(&mut self, point: &[f64]) -> f64 {
        self.runner.run(point);
        let (runner, own) = (&self.runner, &self.decision.contenders[self.contender]);
        let rivals = self.decision.contenders.iter().filter(|it| it.output != own.output && runner.contends(it));
        let best = rivals.map(|rival| runner.outputs[rival.output]).fold(f64::NEG_INFINITY, f64::max);
        let gap = ((runner.outputs[own.output] - best) / self.span).abs();
        let gap = if runner.contends(own) && !gap.is_nan() { gap.clamp(NARROWEST, UNOPPOSED) } else { UNOPPOSED };
        if (runner.winner(self.decision) == Some(own.output)) == self.seeks_loss { -gap } else { gap }
    }

    fn bound(&mut self, cell: &[Interval], _enough: f64) -> f64 {
        self.bounds.enclose(cell);
        let lead = lead(&mut self.bounds, self.decision, self.contender, self.span);
        if self.seeks_loss { -lead.lower } else { lead.upper }
    }

    fn work(&self) -> usize {
        self.bounds.work() + self.runner.work
    }
}
