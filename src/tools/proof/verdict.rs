//! Settles a statement: proves it, breaks it, or gives up.

use super::bounds::Bounds;
use super::extreme::{Counted, Extreme, Way, span};
use super::search::{Aim, Found, Goal, maximise};
use super::space::{Space, roundings};
use super::statement::{Assertion, Statement, TOLERANCE, Witness};
use super::trend::Setback;
use super::winner::Lead;
use crate::runtime::project::{Chain, Feed};
use crate::tools::progress::Progress;

/// Once a statement is broken, a worse point is looked for to this share of the range.
const PRECISION_OF_WORST: f64 = 5e-4;

/// The work that a search may do, in units of about one clause.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Effort(pub usize);

impl Effort {
    /// The effort that a frame can spare, a few milliseconds.
    pub const BRIEF: Self = Self(2_000_000);
    /// The effort after which a requirement is undecided, a few seconds at most.
    pub const FULL: Self = Self(600_000_000);
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The statement holds at every point of its region.
    Proved,
    /// The engine itself breaks the statement here.
    Broken(Witness),
    Undecided(Doubt),
}

/// Why a statement is neither proved nor broken.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// The effort ran out. Both numbers are the output's value for a bound, how far it goes the wrong way for a trend,
    /// and the lead that would break it for a winner.
    Effort { worst: f64, at: Witness, bound: f64 },
    /// The output at this index keeps its last value where no rule fires, which may be so in the region.
    Held(usize),
    /// The chain has an error, so a part of it does not run.
    Faulty,
}

impl Verdict {
    /// The verdict as `check --json` spells it.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Broken(_) => "broken",
            Self::Undecided(_) => "undecided",
        }
    }
}

/// A verdict, and the work that it took.
pub struct Settled {
    pub verdict: Verdict,
    pub work: usize,
}

struct Prover<'a> {
    chain: &'a Chain,
    statement: &'a Statement,
    effort: Effort,
    /// The further work that is allowed once the statement is broken, to find where it is broken worst.
    effort_for_worst: usize,
    progress: &'a Progress,
    work: usize,
}

impl Statement {
    /// Settles the statement in `chain`, which it was resolved in or which differs from that only in its numbers. If it
    /// is broken, the witness is the worst point that is found, in round numbers.
    pub fn settle(&self, chain: &Chain, effort: Effort, progress: &Progress) -> Settled {
        self.settle_with(chain, effort, Effort::BRIEF.0, progress)
    }

    /// Gives the verdict of [`Self::settle`] sooner, with the first failing point that is found.
    pub fn screen(&self, chain: &Chain, effort: Effort, progress: &Progress) -> Settled {
        self.settle_with(chain, effort, 0, progress)
    }

    fn settle_with(&self, chain: &Chain, effort: Effort, effort_for_worst: usize, progress: &Progress) -> Settled {
        let mut prover = Prover { chain, statement: self, effort, effort_for_worst, progress, work: 0 };
        let verdict = match prover.verdict() {
            Verdict::Broken(witness) if effort_for_worst > 0 => Verdict::Broken(prover.rounded(witness)),
            Verdict::Proved if chain.is_partial() => Verdict::Undecided(Doubt::Faulty),
            Verdict::Proved => {
                prover.held_output().map_or(Verdict::Proved, |output| Verdict::Undecided(Doubt::Held(output)))
            }
            other => other,
        };
        Settled { verdict, work: prover.work }
    }
}

impl Prover<'_> {
    fn search(&mut self, goal: &mut dyn Goal, space: &Space, floor: f64) -> Found {
        let aim = Aim {
            floor,
            precision: PRECISION_OF_WORST,
            effort: self.effort.0,
            effort_above_floor: self.effort_for_worst,
        };
        let found = maximise(goal, space, aim, self.progress);
        self.work += found.work;
        found
    }

    /// What a search for a measure above `floor` has shown. `in_units` turns the measure into what a doubt tells.
    fn judge(&self, found: &Found, floor: f64, witness: Witness, in_units: impl Fn(f64) -> f64) -> Verdict {
        if found.bound <= floor {
            Verdict::Proved
        } else if self.statement.excess(self.chain, &witness) > 0.0 {
            Verdict::Broken(witness)
        } else {
            Verdict::Undecided(Doubt::Effort {
                worst: in_units(found.value),
                at: witness,
                bound: in_units(found.bound),
            })
        }
    }

    fn verdict(&mut self) -> Verdict {
        let (chain, statement) = (self.chain, self.statement);
        let only = |found: &Found| Witness { at: found.at.clone(), against: None };
        match self.statement.assertion {
            Assertion::Within { output, ends } => {
                let mut verdict = Verdict::Proved;
                for (way, limit) in [(Way::Up, ends.max), (Way::Down, ends.min)] {
                    let Some(limit) = limit else { continue };
                    let mut goal = Extreme::new(chain, output, way, limit, Counted::All);
                    let space = statement.space(&goal.bounds);
                    let found = self.search(&mut goal, &space, TOLERANCE);
                    match self.judge(&found, TOLERANCE, only(&found), |measure| goal.result(measure)) {
                        Verdict::Proved => {}
                        broken @ Verdict::Broken(_) => return broken,
                        undecided => verdict = undecided,
                    }
                }
                verdict
            }
            Assertion::Winner { decision, contender, wins } => {
                let decision = &chain.decisions()[decision];
                let mut goal = Lead::new(chain, decision, contender, wins);
                let space = statement.space(&goal.bounds);
                let found = self.search(&mut goal, &space, 0.0);
                self.judge(&found, 0.0, only(&found), |measure| {
                    measure * span(chain, decision.contenders[contender].output)
                })
            }
            Assertion::Trend { output, input, way, slack } => {
                let mut goal = Setback::new(chain, output, input, way, statement);
                let (space, floor) = (goal.space.clone(), slack / span(chain, output) + TOLERANCE);
                let found = self.search(&mut goal, &space, floor);
                goal.value(&found.at);
                let [at, against] = goal.pair.map(|x| {
                    let mut point = found.at.clone();
                    point[input] = x;
                    point
                });
                self.judge(&found, floor, Witness { at, against: Some(against) }, |measure| {
                    measure * span(chain, output)
                })
            }
        }
    }

    /// An output that the statement depends on, and that may keep a value from outside the region in a running design.
    fn held_output(&mut self) -> Option<usize> {
        let (chain, statement) = (self.chain, self.statement);
        let own = self.statement.outputs(chain);
        let bounds = Bounds::new(chain, own.iter().copied());
        let feeds = bounds.members().flat_map(|(member, _)| chain.inputs_of(member)).map(|input| chain.feed(input));
        let mut watched = Vec::from_iter(feeds.filter_map(|feed| match feed {
            Feed::Output(from) => Some(chain.output_index(from)),
            Feed::Input(_) => None,
        }));
        for (member, own_bounds) in bounds.members() {
            watched.extend(own_bounds.outputs_in_formulas().map(|output| chain.output_indices(member).start + output));
        }
        // An output for which no rule fires cannot win, whatever it keeps.
        if !matches!(self.statement.assertion, Assertion::Winner { .. }) {
            watched.extend(own);
        }
        watched.into_iter().filter(|&output| chain.interface().outputs[output].output.hold).find(|&output| {
            let mut goal = Extreme::new(chain, output, Way::Up, 0.0, Counted::Fallback);
            let space = statement.space(&goal.bounds);
            self.search(&mut goal, &space, 0.0).bound > 0.0
        })
    }

    /// The witness with as few digits in each input as leave it about as bad, so that it can be read and typed.
    fn rounded(&self, mut witness: Witness) -> Witness {
        let least = self.statement.excess(self.chain, &witness);
        let least = (least - PRECISION_OF_WORST).max(0.9 * least);
        let sides = self.statement.region.iter().enumerate().take_while(|_| !self.progress.is_cancelled());
        for (input, &side) in sides.filter(|(input, _)| !self.chain.interface().inputs[*input].is_discrete()) {
            let higher = witness.against.as_ref().unwrap_or(&witness.at)[input];
            let mut each = roundings(witness.at[input], side).zip(roundings(higher, side)).map(|(at, higher)| {
                let mut rounded = witness.clone();
                rounded.at[input] = at;
                rounded.against.iter_mut().for_each(|point| point[input] = higher);
                rounded
            });
            if let Some(found) = each.find(|it| *it == witness || self.statement.excess(self.chain, it) >= least) {
                witness = found;
            }
        }
        witness
    }
}
