//! The largest change in an output.

use super::matching::Matching;
use super::pair::Pair;
use crate::runtime::model::{Interval, math, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::extreme::span;
use crate::tools::proof::search::{Aim, Goal, maximise};

/// A change under this share of the range is rounding.
const ROUNDING: f64 = 1e-12;
/// The largest change is looked for to this share of the range.
const PRECISION: f64 = 1e-3;

#[derive(Clone, Debug)]
pub struct OutputChange {
    /// The output's index in the new version.
    pub output: usize,
    /// The size of the largest change that was found. It is infinite if only one version has a result there.
    pub largest: f64,
    /// Where that change is.
    pub at: Vec<f64>,
    /// The old result and the new at that point.
    pub results: [f64; 2],
}

struct Gap<'a> {
    pair: Pair<'a>,
    outputs: [usize; 2],
    span: f64,
}

impl OutputChange {
    pub(super) fn of(
        chains: [&Chain; 2],
        matching: &Matching,
        outputs: [usize; 2],
        effort: usize,
        progress: &Progress,
    ) -> Self {
        let pair = Pair::new(chains, matching, outputs.map(|output| vec![output]));
        let (space, span) = (pair.space(), span(chains[1], outputs[1]));
        let mut gap = Gap { pair, outputs, span };
        let aim = Aim { floor: ROUNDING, precision: PRECISION, effort, effort_above_floor: effort };
        let found = maximise(&mut gap, &space, aim, progress);
        let least = (found.value - PRECISION / 2.0).max(0.99 * found.value);
        let at = space.rounded(found.at, |point| gap.value(point) >= least);
        let largest = Some(gap.value(&at)).filter(|&share| share > ROUNDING).map_or(0.0, |_| gap.size());
        Self { output: outputs[1], largest, at, results: gap.results() }
    }

    /// The change in a sentence, without the point that it is at.
    pub fn words(&self, new: &Chain) -> String {
        let output = &new.interface().outputs[self.output];
        let shown = |value: f64| match self.largest < math::powi(10.0, 1 - output.range.decimals() as i32)
            && value.is_finite()
        {
            true => number::with_unit(
                &number::exact(number::round_to(value, number::round_step(self.largest) / 100.0)),
                &output.unit,
            ),
            false if value.is_finite() => output.with_unit(value),
            false => "undefined".into(),
        };
        let (title, [old, now]) = (output.title(), self.results);
        match self.largest {
            0.0 => format!("{title}: no change was found"),
            f64::INFINITY => format!("{title} goes from {} to {}", shown(old), shown(now)),
            size => format!("{title} changes by up to {}, from {} to {}", shown(size), shown(old), shown(now)),
        }
    }
}

impl Gap<'_> {
    fn results(&self) -> [f64; 2] {
        [0, 1].map(|version| self.pair.runners[version].outputs[self.outputs[version]])
    }

    /// The size of the change at the last point.
    fn size(&self) -> f64 {
        match self.results() {
            [old, new] if old.is_finite() && new.is_finite() => (new - old).abs(),
            [old, new] if old.is_finite() || new.is_finite() => f64::INFINITY,
            _ => 0.0,
        }
    }
}

impl Goal for Gap<'_> {
    fn value(&mut self, point: &[f64]) -> f64 {
        self.pair.run(point).map_or(f64::NEG_INFINITY, |()| self.size() / self.span)
    }

    fn bound(&mut self, cell: &[Interval], _enough: f64) -> f64 {
        let is_shared = self.pair.enclose(cell).is_some();
        let [old, new] = [0, 1].map(|version| self.pair.fingerprints[version].outputs[self.outputs[version]]);
        match [0, 1].map(|version| self.pair.bounds[version].outcome(self.outputs[version]).values()) {
            _ if !is_shared || old == new => 0.0,
            [Some(old), Some(new)] => (new - old).abs().upper / self.span,
            _ => f64::INFINITY,
        }
    }

    fn work(&self) -> usize {
        self.pair.work()
    }
}
