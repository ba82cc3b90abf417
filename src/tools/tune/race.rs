//! Which numbers a search by evolution moves in each iteration, and how far.
//!
//! A loop's gains matter most, and have several valleys between narrow limits. So searches with short and with long
//! steps first take turns on the gains alone. The rest of the iterations go on from the best that any of them found.

use super::evolution::Strategy;
use super::{Assessment, Space};
use crate::runtime::model::Range;
use crate::tools::sim::stream;

/// The share of the iterations in which the runners take turns on the gains.
const RACE: f64 = 0.5;
/// Each runner's first steps, as a share of the bounds. Long steps find another valley, but seldom keep narrow limits.
const RUNNERS_STEPS: [f64; 2] = [0.03, 0.25];
/// A race is run only if each runner gets so many turns. A shorter search moves all the numbers from its start.
const LEAST_TURNS: usize = 15;
/// The first steps of a search of all the numbers: after a race, and with none before it.
const STEP_AFTER_RACE: f64 = 0.025;
const STEP_WITHOUT_RACE: f64 = 0.05;

/// The price of an excess rises by a factor whenever more than a share of the better candidates break a limit, and falls
/// by it otherwise.
const FIRST_PRICE: f64 = 0.4;
const PRICES: Range = Range::new(0.02, 100.0);
const PRICE_CHANGE: f64 = 1.3;
const BEYOND: f64 = 0.75;

/// One search, and what it charges for breaking a limit.
///
/// The best often lies in a corner between limits. A search that only ever learns from what keeps them shrinks to nothing
/// at the first wall. So it also learns from what is just beyond, at a price that keeps it near.
struct Runner<'a> {
    strategy: Strategy<'a>,
    price: f64,
}

impl<'a> From<Strategy<'a>> for Runner<'a> {
    fn from(strategy: Strategy<'a>) -> Self {
        Self { strategy, price: FIRST_PRICE }
    }
}

/// The searches that propose a space's candidates, one iteration at a time.
pub struct Race<'a> {
    space: &'a Space,
    seed: u64,
    /// How many iterations are left for the gains alone.
    turns_left: usize,
    /// The searches that are still going. They all move the numbers from `first` on.
    runners: Vec<Runner<'a>>,
    first: usize,
    /// The indices of the runner that proposed the last positions, and of the one that found the best.
    turn: usize,
    leader: usize,
}

impl<'a> Race<'a> {
    /// A search from `start` that lasts for so many iterations.
    pub fn new(space: &'a Space, start: &[f64], iterations: usize, seed: u64) -> Self {
        let turns = (RACE * iterations as f64) as usize;
        let (turns_left, first, steps) = match space.gain_count() {
            gains if gains == 0 || turns < LEAST_TURNS * RUNNERS_STEPS.len() => (0, 0, &[STEP_WITHOUT_RACE][..]),
            gains => (turns, space.dimensions().len() - gains, &RUNNERS_STEPS[..]),
        };
        let runner = |(index, &step): (u64, &f64)| {
            Strategy::new(&space.dimensions()[first..], &start[first..], step, stream(seed, u64::MAX - 1 - index))
                .into()
        };
        Self { space, seed, turns_left, runners: (0..).zip(steps).map(runner).collect(), first, turn: 0, leader: 0 }
    }

    /// So many positions to try next, given the best so far.
    pub fn ask(&mut self, count: usize, best: &[f64]) -> Vec<Vec<f64>> {
        if self.turns_left > 0 {
            self.turns_left -= 1;
            self.turn = self.turns_left % self.runners.len();
        } else if self.first > 0 {
            self.runners =
                vec![Strategy::new(self.space.dimensions(), best, STEP_AFTER_RACE, stream(self.seed, u64::MAX)).into()];
            (self.first, self.turn, self.leader) = (0, 0, 0);
        } else {
            self.turn = self.leader;
        }
        let moved = self.runners[self.turn].strategy.ask(count);
        moved.into_iter().map(|moved| [&best[..self.first], &moved].concat()).collect()
    }

    /// What an excess costs among the last positions, as a share of the goal.
    pub fn price(&self) -> f64 {
        self.runners[self.turn].price
    }

    /// Learns from the indices and the assessments of the last positions, which come from the best down. `best` is the
    /// best of all so far, and `is_new` tells whether it was among them.
    pub fn tell(&mut self, ranked: &[(usize, &Assessment)], best: &[f64], is_new: bool) {
        self.leader = if is_new { self.turn } else { self.leader };
        let (runner, elite) = (&mut self.runners[self.turn], &ranked[..Strategy::elite(ranked.len())]);
        let beyond = elite.iter().filter(|(_, it)| !it.broken.is_empty()).count();
        let change = if beyond as f64 > BEYOND * elite.len() as f64 { PRICE_CHANGE } else { PRICE_CHANGE.recip() };
        runner.price = PRICES.clamp(runner.price * change);
        runner.strategy.tell(ranked.iter().map(|(index, _)| *index), &best[self.first..]);
    }
}
