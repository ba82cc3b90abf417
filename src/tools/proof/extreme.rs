//! The goal of finding how high or how low an output goes.

use super::bounds::Bounds;
use super::runner::Runner;
use super::search::Goal;
use crate::runtime::model::Interval;
use crate::runtime::project::Chain;

/// One of the two ways along an output's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Down,
    Up,
}

impl Way {
    pub fn sign(self) -> f64 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}

/// Which of an output's results count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counted {
    /// Every result counts, and one that is undefined is past any limit.
    All,
    /// Only the finite results that rules give count.
    Fired,
    /// Only the fallback counts, and as 1 whatever it is.
    Fallback,
}

/// How far an output goes past a limit, as a share of its range.
pub struct Extreme<'a> {
    pub bounds: Bounds<'a>,
    runner: Runner<'a>,
    output: usize,
    limit: f64,
    /// The factor that turns a difference from the limit into the measure.
    scale: f64,
    counted: Counted,
}

/// The width of the range of the chain's output at this index.
pub fn span(chain: &Chain, output: usize) -> f64 {
    chain.interface().outputs[output].range.or_drawable().span()
}

impl<'a> Extreme<'a> {
    pub fn new(chain: &'a Chain, output: usize, way: Way, limit: f64, counted: Counted) -> Self {
        let (bounds, runner) = (Bounds::new(chain, [output]), Runner::new(chain));
        Self { bounds, runner, output, limit, scale: way.sign() / span(chain, output), counted }
    }

    /// The output's value that a measure stands for.
    pub fn result(&self, measure: f64) -> f64 {
        self.limit + measure / self.scale
    }

    fn measure(&self, results: Interval) -> f64 {
        ((results - Interval::exactly(self.limit)) * self.scale).upper
    }
}

impl Goal for Extreme<'_> {
    fn value(&mut self, point: &[f64]) -> f64 {
        self.runner.run(point);
        let (result, fired) = (self.runner.outputs[self.output], self.runner.fired(self.output));
        match self.counted {
            Counted::Fallback => f64::from(!fired),
            Counted::All if !result.is_finite() => f64::INFINITY,
            Counted::Fired if !(fired && result.is_finite()) => f64::NEG_INFINITY,
            Counted::All | Counted::Fired => self.measure(Interval::exactly(result)),
        }
    }

    fn bound(&mut self, cell: &[Interval], _enough: f64) -> f64 {
        self.bounds.enclose(cell);
        let outcome = self.bounds.outcome(self.output);
        match self.counted {
            Counted::All => outcome.values().map_or(f64::INFINITY, |results| self.measure(results)),
            Counted::Fired => outcome.fired.map_or(f64::NEG_INFINITY, |results| self.measure(results)),
            Counted::Fallback => f64::from(outcome.fallback.is_some()),
        }
    }

    fn work(&self) -> usize {
        self.bounds.work() + self.runner.work
    }
}
