//! Holds bounds and verdicts to the engine, by dense sampling and hill climbing that share nothing with the prover.

use fuzzyforge::internal::model::{Ends, Interval, Range};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, ChainScratch};
use fuzzyforge::internal::proof::bounds::{Bounds, Truth};
use fuzzyforge::internal::proof::extreme::Way;
use fuzzyforge::internal::proof::space::whole_extent;
use fuzzyforge::internal::proof::{Assertion, Effort, Statement, Verdict, Witness};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::generate::{Case, Random, case, place};

/// What a result may pass a bound by, as a share of its range.
const ROUNDING: f64 = 1e-9;

pub struct Trial {
    seed: u64,
    pub family: &'static str,
    pub chain: Chain,
    random: Random,
    scratch: ChainScratch,
    outputs: Vec<f64>,
    /// For each input, its sets' corners and the numbers beside them.
    corners: Vec<Vec<f64>>,
    /// The values of a category that the last region leaves out, each after its input's index.
    skipped: Vec<(usize, f64)>,
    /// How many points a search samples, and then climbs through.
    points: usize,
    effort: Effort,
}

impl Trial {
    pub fn new(seed: u64, points: usize, effort: Effort) -> Self {
        let Case { chain, family, random } = case(seed);
        let corners = chain.interface().inputs.iter().map(|input| {
            let positions = input.sets.iter().flat_map(|set| set.function.positions());
            positions.flat_map(|x| [x, x, x.next_down(), x.next_up()]).filter(|x| !x.is_subnormal()).collect()
        });
        let (scratch, outputs) = (chain.scratch(), vec![0.0; chain.output_names().len()]);
        Self {
            seed,
            family,
            corners: corners.collect(),
            skipped: Vec::new(),
            chain,
            random,
            scratch,
            outputs,
            points,
            effort,
        }
    }

    fn output(&self) -> usize {
        self.outputs.len() - 1
    }

    fn span(&self) -> f64 {
        self.chain.interface().outputs[self.output()].range.span()
    }

    fn result(&mut self, point: &[f64]) -> f64 {
        self.chain.evaluate(point, &mut self.outputs, &mut self.scratch).unwrap();
        self.outputs[self.output()]
    }

    fn wins(&mut self, point: &[f64]) -> bool {
        self.result(point);
        let winner = self.chain.winner(self.chain.decisions().len() - 1, &self.outputs, &self.scratch);
        winner.is_some_and(|winner| winner.output == self.output())
    }

    /// A region in which each input is held to a part of its range with this chance.
    fn region(&mut self, chance: f64) -> Vec<Interval> {
        let mut region = Vec::new();
        for input in &self.chain.interface().inputs {
            let whole = whole_extent(input);
            let [a, b] =
                [(); 2].map(|()| input.nearest_value(place(&mut self.random, Range::new(whole.lower, whole.upper))));
            region.push(if self.random.random_bool(chance) { Interval::between(a, b) } else { whole });
        }
        self.skipped.clear();
        for (index, (side, input)) in region.iter().zip(&self.chain.interface().inputs).enumerate() {
            // Every other design leaves out a value, and that takes no random number.
            let skips = input.is_discrete() && side.width() >= 2.0 && self.seed.is_multiple_of(2);
            self.skipped.extend(skips.then_some((index, side.lower + 1.0)));
        }
        region
    }

    /// A point with each value that is left out replaced by the one before it.
    fn unskipped(&self, mut point: Vec<f64>) -> Vec<f64> {
        self.skipped.iter().for_each(|&(input, value)| point[input] -= f64::from(point[input] == value));
        point
    }

    fn point(&mut self, region: &[Interval]) -> Vec<f64> {
        let each = region.iter().zip(&self.corners).zip(&self.chain.interface().inputs);
        let coordinate =
            |((side, corners), input): ((&Interval, &Vec<f64>), &fuzzyforge::internal::model::Variable)| {
                let x = match (self.random.random_range(0..10), corners.choose(&mut self.random)) {
                    (0, _) => side.lower,
                    (1, _) => side.upper,
                    (2..5, Some(&corner)) if side.contains(corner) => corner,
                    _ => side.lower + side.width() * self.random.random::<f64>(),
                };
                side.clamp(input.nearest_value(x))
            };
        each.map(coordinate).collect()
    }

    /// The greatest value that sampling and climbing find for a measure of two points. An undefined one is infinite.
    fn greatest(&mut self, region: &[Interval], measure: impl Fn(&mut Self, &[f64], &[f64]) -> f64) -> f64 {
        let mut best = (f64::NEG_INFINITY, [self.point(region), self.point(region)]);
        for step in 0..2 * self.points {
            let mut pair = [self.point(region), self.point(region)];
            if step >= self.points {
                let stride = 1e-7f64.powf(self.random.random());
                for (point, from) in pair.iter_mut().zip(&best.1) {
                    let moved = point
                        .iter()
                        .zip(from)
                        .zip(region)
                        .map(|((to, from), side)| side.clamp(from + stride * (to - from)));
                    *point = self.chain.interface().nearest_point(&Vec::from_iter(moved));
                }
            }
            let pair = pair.map(|point| self.unskipped(point));
            let value = Some(measure(self, &pair[0], &pair[1])).filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY);
            if value > best.0 {
                best = (value, pair);
            }
        }
        best.0
    }

    /// Settles a statement. A point that breaks it must lie in its region.
    fn settle(&self, region: &[Interval], assertion: Assertion) -> Verdict {
        let statement = Statement { region: region.to_vec(), skipped: self.skipped.clone(), assertion };
        let verdict = statement.settle(&self.chain, self.effort, &Progress::default()).verdict;
        if let Verdict::Broken(Witness { at, against }) = &verdict {
            for point in [at].into_iter().chain(against) {
                assert!(point.iter().zip(region).all(|(&x, side)| side.contains(x)), "seed {}: {point:?}", self.seed);
                assert_eq!(*point, self.unskipped(self.chain.interface().nearest_point(point)), "seed {}", self.seed);
            }
        }
        verdict
    }

    /// Checks the bounds, slopes and vetoes of some boxes, large and tiny, against the engine at points in them.
    pub fn check_bounds(&mut self, boxes: usize) {
        let chain = self.chain.clone();
        let mut bounds = Bounds::new(&chain, 0..self.outputs.len());
        for _ in 0..boxes {
            let (whole, is_tiny) = (self.region(0.5), self.random.random_bool(0.3));
            let (from, to) = (self.point(&whole), self.point(&whole));
            let mut cell = Vec::new();
            for ((&from, &to), input) in from.iter().zip(&to).zip(&chain.interface().inputs) {
                let share = if is_tiny { 1e-12f64 } else { 1e-2 }.powf(self.random.random());
                cell.push(Interval::between(from, input.nearest_value(from + share * (to - from))));
            }
            bounds.enclose(&cell);
            let along = self.random.random_range(..cell.len());
            let slope = bounds.slope(self.output(), along);
            for _ in 0..12 {
                let (point, seed) = (self.point(&cell), self.seed);
                let before = self.result(&point);
                for (output, &value) in self.outputs.iter().enumerate() {
                    let (outcome, fired) = (bounds.outcome(output), self.scratch.fired(chain.output_port(output)));
                    let slack = ROUNDING * chain.interface().outputs[output].range.span().max(1e-3 * value.abs());
                    let is_within = match fired {
                        _ if outcome.may_be_undefined => true,
                        true => outcome.fired.is_some_and(|it| it.lower - slack <= value && value <= it.upper + slack),
                        false => outcome.fallback.is_some_and(|it| it.total_cmp(&value).is_eq()),
                    };
                    assert!(
                        is_within,
                        "seed {seed}: output {output} is {value} at {point:?}, but {outcome:?} over {cell:?}"
                    );
                }
                for contender in chain.decisions().iter().flat_map(|decision| &decision.contenders) {
                    let ruled_out = if chain.contends(contender, &self.scratch) { Truth::Never } else { Truth::Always };
                    assert_ne!(bounds.contends(contender), ruled_out, "seed {seed}: at {point:?} in {cell:?}");
                }
                let mut other = point.clone();
                other[along] = self.point(&cell)[along];
                let (change, allowed) = (self.result(&other) - before, slope * (other[along] - point[along]));
                let slack = ROUNDING * self.span().max(1e-3 * before.abs());
                let is_outside = change < allowed.lower - slack || change > allowed.upper + slack;
                assert!(
                    !is_outside,
                    "seed {seed}: it changes by {change} from {point:?} to {other:?}, but {slope:?} over {cell:?}"
                );
            }
        }
    }

    /// States a bound that lies `spare` of the range beyond the worst known value, and gives the verdict. There is none if
    /// the result can be undefined. Where the prover finds a worse value, the bound is stated again from that.
    pub fn bound(&mut self, spare: f64) -> Option<Verdict> {
        let (region, sign) = (self.region(0.4), *[-1.0, 1.0].choose(&mut self.random).unwrap());
        let mut worst = self.greatest(&region, |trial, point, _| sign * trial.result(point));
        for _ in 0..6 {
            let limit = if worst.is_finite() { worst + spare * self.span() } else { 0.0 };
            let ends =
                if sign > 0.0 { Ends { min: None, max: Some(limit) } } else { Ends { min: Some(-limit), max: None } };
            match self.settle(&region, Assertion::Within { output: self.output(), ends }) {
                Verdict::Broken(witness) => {
                    let value = sign * self.result(&witness.at);
                    assert!(value > limit || !value.is_finite(), "seed {}: {witness:?} keeps {ends:?}", self.seed);
                    if spare < 0.0 || !value.is_finite() || !worst.is_finite() {
                        return (spare < 0.0).then_some(Verdict::Broken(witness));
                    }
                    worst = value;
                }
                Verdict::Proved => {
                    let worst = worst.max(self.greatest(&region, |trial, point, _| sign * trial.result(point)));
                    assert!(
                        worst <= limit + 2.0 * ROUNDING * self.span(),
                        "seed {}: {worst} in {region:?} breaks {ends:?}",
                        self.seed
                    );
                    return Some(Verdict::Proved);
                }
                undecided => return worst.is_finite().then_some(undecided),
            }
        }
        None
    }

    /// States that the last output always wins a region, or never does, whichever is so at one point of it.
    pub fn winner(&mut self) -> Verdict {
        let region = self.region(0.8);
        let point = self.point(&region);
        let wins = self.wins(&self.unskipped(point));
        let verdict =
            self.settle(&region, Assertion::Winner { decision: self.chain.decisions().len() - 1, contender: 1, wins });
        match &verdict {
            Verdict::Broken(witness) => assert_ne!(self.wins(&witness.at), wins, "seed {}", self.seed),
            Verdict::Proved => {
                let nearness = |trial: &mut Self, point: &[f64], _: &[f64]| match trial.wins(point) == wins {
                    true => (-(trial.outputs[trial.output()] - trial.outputs[trial.output() - 1]).abs()).max(f64::MIN),
                    false => 1.0,
                };
                assert!(self.greatest(&region, nearness) <= 0.0, "seed {}: {wins} is not so in {region:?}", self.seed);
            }
            Verdict::Undecided(_) => {}
        }
        verdict
    }

    /// States a trend whose slack lies `spare` of the range beyond the worst setback that is found.
    pub fn trend(&mut self, spare: f64) -> Verdict {
        let region = self.region(0.4);
        let (input, way) =
            (self.random.random_range(..region.len()), *[Way::Up, Way::Down].choose(&mut self.random).unwrap());
        let setback = |trial: &mut Self, point: &[f64], other: &[f64]| {
            let [mut lower, mut higher] = [point.to_vec(), point.to_vec()];
            (lower[input], higher[input]) = (point[input].min(other[input]), point[input].max(other[input]));
            way.sign() * (trial.result(&lower) - trial.result(&higher))
        };
        let worst = self.greatest(&region, setback);
        let slack = if worst.is_finite() { (worst + spare * self.span()).max(0.0) } else { 0.0 };
        let verdict = self.settle(&region, Assertion::Trend { output: self.output(), input, way, slack });
        match &verdict {
            Verdict::Broken(Witness { at, against }) => {
                let against = against.as_ref().unwrap();
                assert!(
                    (0..at.len()).all(|axis| at[axis] == against[axis] || (axis == input && at[axis] < against[axis]))
                );
                let found = setback(self, at, against);
                assert!(found > slack || !found.is_finite(), "seed {}: {found} is within {slack}", self.seed);
            }
            Verdict::Proved => {
                let worst = worst.max(self.greatest(&region, setback));
                assert!(worst <= slack + 2.0 * ROUNDING * self.span(), "seed {}: {worst} is past {slack}", self.seed);
            }
            Verdict::Undecided(_) => {}
        }
        verdict
    }
}
