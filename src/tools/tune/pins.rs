//! The pins that a tuned design must keep.

use crate::runtime::model::{Expectation, ExpectedWinner, Pin, Range, Side};
use crate::runtime::project::Chain;
use crate::tools::analysis::pins;
use crate::tools::proof::Owner;

/// A solver aims so far inside a pin's range, as a share of that range, so that it ends within it.
const MARGIN: f64 = 0.1;

/// The expectations of a design's pins that hold. In a project those are its own pins and its systems'.
#[derive(Debug, Default)]
pub struct HeldPins(Vec<HeldPin>);

#[derive(Debug)]
struct HeldPin {
    owner: Owner,
    /// The pin without what did not hold.
    pin: Pin,
}

impl HeldPins {
    pub fn of(chain: &Chain) -> Self {
        let mut held = Vec::new();
        for whose in Owner::all_of(chain, |system| !system.pins.is_empty()) {
            let owner = &whose.part_of(chain);
            for whole in &owner.interface().pins {
                let (mut pin, mut results) = (whole.clone(), pins::results(owner, whole).into_iter());
                pin.expectations.retain(|expected| is_met(expected, results.next().flatten()));
                pin.winners.retain(|expected| wins(owner, whole, expected));
                if !pin.expectations.is_empty() || !pin.winners.is_empty() {
                    held.push(HeldPin { owner: whose.clone(), pin });
                }
            }
        }
        Self(held)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the pins all hold in a chain that differs from the original only in its numbers.
    pub fn hold_in(&self, chain: &Chain) -> bool {
        self.each_in(chain).all(|(owner, pin)| {
            pin.expectations.iter().zip(pins::results(&owner, pin)).all(|(expected, result)| is_met(expected, result))
                && pin.winners.iter().all(|expected| wins(&owner, pin, expected))
        })
    }

    /// For each expected value, how far it is from lying well within its pin, as a share of its output's range.
    pub fn misses(&self, chain: &Chain) -> Vec<f64> {
        let mut misses = Vec::new();
        for (owner, pin) in self.each_in(chain) {
            for (Expectation { output, range, .. }, result) in pin.expectations.iter().zip(pins::results(&owner, pin)) {
                let system = owner.interface();
                let span = system.find_on(Side::Output, output).map_or(1.0, |index| system.outputs[index].range.span());
                let margin = MARGIN * range.span().min(span);
                let miss = result.map(|it| (it - Range::new(range.min + margin, range.max - margin).clamp(it)) / span);
                misses.push(miss.filter(|miss| miss.is_finite()).unwrap_or(1.0));
            }
        }
        misses
    }

    /// Each pin, with the part of `chain` that it is about.
    fn each_in(&self, chain: &Chain) -> impl Iterator<Item = (Chain, &Pin)> {
        self.0.iter().map(|HeldPin { owner, pin }| (owner.part_of(chain), pin))
    }
}

fn is_met(expected: &Expectation, result: Option<f64>) -> bool {
    result.is_some_and(|value| expected.range.contains(value))
}

fn wins(chain: &Chain, pin: &Pin, expected: &ExpectedWinner) -> bool {
    pins::decision(chain, expected).is_some_and(|decision| {
        decision.find(&expected.output).is_some_and(|wanted| pins::winner(chain, pin, decision) == Some(wanted))
    })
}
