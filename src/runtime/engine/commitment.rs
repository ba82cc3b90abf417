//! What a decision remembers between updates, so that it keeps to a choice.

use super::{Contender, Decision, Winner};

/// A time that is this near to having passed has passed, so that a sum of steps such as 0.1 comes out as meant.
pub const TIME_ALLOWANCE: f64 = 1e-9;

/// One decision's memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Commitment {
    /// The index among the contenders of the last update's winner.
    pub winner: Option<usize>,
    /// How much longer the winner stays, whatever the others score.
    pub kept_for: f64,
    /// The winner's lead over the best other contender, which is negative while it is kept against a higher one.
    pub lead: f64,
    /// For each contender, how much of its cooldown is left.
    pub cooldowns: Vec<f64>,
}

impl Commitment {
    /// The memory of a decision that has had no update.
    pub fn fresh(decision: &Decision) -> Self {
        Self { cooldowns: vec![0.0; decision.contenders.len()], ..Self::default() }
    }

    /// Lets `dt` pass, and picks the winner. `score` has a contender's value if a rule fired for it and no veto holds.
    pub fn update(&mut self, decision: &Decision, dt: f64, score: impl Fn(usize, &Contender) -> Option<f64>) {
        for time in self.cooldowns.iter_mut().chain([&mut self.kept_for]) {
            *time = if *time - dt > TIME_ALLOWANCE { *time - dt } else { 0.0 };
        }
        let entrant = |index: usize| {
            let value = (self.cooldowns[index] == 0.0).then(|| score(index, &decision.contenders[index]))??;
            (!value.is_nan()).then_some((index, value))
        };
        let best = decision.best((0..decision.contenders.len()).filter_map(entrant));
        let winner = best.map(|(index, ..)| index);
        self.lead = best.map_or(0.0, |(.., lead)| lead);
        if winner == self.winner {
            return;
        }
        let behind = self.winner.and_then(entrant).zip(best).map(|((_, own), (_, top, _))| decision.lead(top, own));
        match behind.filter(|&behind| self.kept_for > 0.0 || behind <= decision.margin) {
            Some(behind) => self.lead = 0.0 - behind,
            None => {
                if let Some(last) = std::mem::replace(&mut self.winner, winner) {
                    self.cooldowns[last] = decision.contenders[last].cooldown;
                }
                self.kept_for = if winner.is_some() { decision.min_time } else { 0.0 };
            }
        }
    }

    /// The winner of the last update.
    pub fn winner<'a>(&self, decision: &'a Decision) -> Option<Winner<'a>> {
        let contender = decision.contenders.get(self.winner?)?;
        Some(Winner { output: contender.output, label: &contender.label, margin: self.lead })
    }
}
