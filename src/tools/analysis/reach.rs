//! The values that each output really reaches.
//!
//! The search starts where the rules that conclude the outermost sets hold, and at the sets' corners
//! and an even spread of points. It then climbs from the best. So every value that it reports is
//! reached, though a narrow extreme may lie beyond.

use rand::RngExt;

use super::seeds::{Seed, Seeds};
use crate::runtime::engine::Engine;
use crate::runtime::model::{Code, Diagnostic, Place, Range, Side, System, Variable};
use crate::runtime::project::{Chain, Feed, Port};
use crate::tools::progress::Progress;

const POINTS: usize = 6000;
/// Fewer points are tried where the rules are many, to keep the work within this many clauses.
const WORK: usize = 15_000_000;
/// However large the system, each end of each output is tried from this many of its rules.
const MIN_SEEDS: usize = 2;
/// An output that stays this share of its range away from an end gets a note.
const SHORTFALL: f64 = 0.02;

/// An output's extremes, each with inputs that give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// The lowest value, and the inputs there.
    pub least: (f64, Vec<f64>),
    /// The highest value, and the inputs there.
    pub most: (f64, Vec<f64>),
}

impl Reach {
    pub fn range(&self) -> Range {
        Range::new(self.least.0, self.most.0)
    }

    /// The inputs at the low end for an even `extreme`, and at the high end for an odd one.
    fn point(&self, extreme: usize) -> Vec<f64> {
        if extreme.is_multiple_of(2) { self.least.1.clone() } else { self.most.1.clone() }
    }
}

/// Points that fill a box evenly however many are taken, by Roberts's sequence.
pub fn spread(ranges: &[Range]) -> impl Iterator<Item = Vec<f64>> {
    let ratio = (0..30).fold(2.0f64, |x, _| (1.0 + x).powf(1.0 / (ranges.len() as f64 + 1.0)));
    (0u32..).map(move |n| {
        ranges.iter().zip(1..).map(|(range, axis)| range.at((0.5 + f64::from(n) * ratio.powi(-axis)).fract())).collect()
    })
}

/// What each of a system's outputs reaches. Results that are only the fallback do not count.
pub fn search(system: &System, engine: &Engine, progress: &Progress) -> Vec<Option<Reach>> {
    let (seeds, mut scratch) = (Seeds::new(system, engine.rules()), engine.scratch());
    let evaluate = |point: &[f64], outputs: &mut [f64]| {
        let ran = engine.evaluate(point, outputs, &mut scratch).is_ok();
        let unfired = outputs.iter_mut().enumerate().filter(|(output, _)| !(ran && scratch.fired(*output)));
        unfired.for_each(|(_, value)| *value = f64::NAN);
    };
    explore(system, tries(engine), |output, count| seeds.outermost(output, count).collect(), evaluate, progress)
}

/// What each of a project's outputs reaches. A member's rules seed those of its inputs that are the project's own.
pub fn search_chain(chain: &Chain, progress: &Progress) -> Vec<Option<Reach>> {
    let (ports, mut scratch): (Vec<Port>, _) = (chain.output_ports().collect(), chain.scratch());
    let seeds: Vec<Seeds> = chain.members().iter().map(|it| Seeds::new(&it.system, it.engine.rules())).collect();
    let seeds_for = |output: usize, count| {
        let Port { member, index } = ports[output];
        let shared = |(index, value)| match chain.feed(Port { member, index }) {
            Feed::Input(input) => Some((input, value)),
            Feed::Output(_) => None,
        };
        seeds[member].outermost(index, count).map(|seed| seed.into_iter().filter_map(shared).collect()).collect()
    };
    let evaluate = |point: &[f64], outputs: &mut [f64]| {
        let ran = chain.evaluate(point, outputs, &mut scratch).is_ok();
        let unfired = outputs.iter_mut().zip(&ports).filter(|(_, port)| !(ran && scratch.fired(**port)));
        unfired.for_each(|(value, _)| *value = f64::NAN);
    };
    let cost: usize = chain.engines().map(|(_, engine)| super::evaluation_cost(engine)).sum();
    explore(chain.interface(), (WORK / cost.max(1)).min(2 * POINTS), seeds_for, evaluate, progress)
}

/// Searches for each output's extremes. `seeds_for` gives up to so many seeds for each end of an output, and `evaluate`
/// gives NaN for an output that no rule concluded.
fn explore(
    system: &System,
    tries: usize,
    seeds_for: impl Fn(usize, usize) -> Vec<Seed>,
    mut evaluate: impl FnMut(&[f64], &mut [f64]),
    progress: &Progress,
) -> Vec<Option<Reach>> {
    let ranges: Vec<Range> = system.inputs.iter().map(Variable::axis).collect();
    let corners = system.inputs.iter().zip(&ranges).map(|(input, range)| {
        let positions = input.sets.iter().flat_map(|set| set.function.positions()).filter(|&x| range.contains(x));
        positions.chain([range.min, range.max]).collect::<Vec<f64>>()
    });
    let corners: Vec<Vec<f64>> = corners.collect();
    let mut search = Search {
        system,
        evaluate: &mut evaluate,
        outputs: vec![0.0; system.outputs.len()],
        reach: vec![None; system.outputs.len()],
    };
    let mut random = rand_pcg::Pcg64Mcg::new(1);
    for even in spread(&ranges).take(tries / 4 + 1).take_while(|_| !progress.is_cancelled()) {
        search.consider(&even);
        search.consider(
            &corners.iter().map(|corners| corners[random.random_range(..corners.len())]).collect::<Vec<f64>>(),
        );
    }
    let extremes = 2 * system.outputs.len();
    let share = tries / 8 / extremes.max(1);
    search.try_seeds(seeds_for, &ranges, share.max(MIN_SEEDS), progress);
    for extreme in (0..extremes).take_while(|_| !progress.is_cancelled()) {
        search.try_corners(extreme, &corners, share);
    }
    for (extreme, round) in (0..tries / 2)
        .map(|step| (step % extremes.max(1), step as f64 / tries as f64))
        .take_while(|_| !progress.is_cancelled())
    {
        let Some(reach) = search.reach.get(extreme / 2).and_then(Option::as_ref).filter(|_| !ranges.is_empty()) else {
            continue;
        };
        let mut point = reach.point(extreme);
        for input in [(); 2].map(|()| random.random_range(..ranges.len())) {
            let stride = ranges[input].span() * 0.3 * 1e-8f64.powf(round);
            point[input] = ranges[input].clamp(point[input] + stride * (2.0 * random.random::<f64>() - 1.0));
        }
        search.consider(&point);
    }
    search.reach
}

fn tries(engine: &Engine) -> usize {
    (WORK / super::evaluation_cost(engine)).min(2 * POINTS)
}

struct Search<'a> {
    system: &'a System,
    evaluate: &'a mut dyn FnMut(&[f64], &mut [f64]),
    outputs: Vec<f64>,
    reach: Vec<Option<Reach>>,
}

impl Search<'_> {
    /// Tries up to `count` rules for each end of each output. The inputs that a rule does not test
    /// take their middles first, and values from an even spread if there are tries to spare.
    fn try_seeds(
        &mut self,
        seeds_for: impl Fn(usize, usize) -> Vec<Seed>,
        ranges: &[Range],
        count: usize,
        progress: &Progress,
    ) {
        const MAX_FILLS: usize = 8;
        let fills: Vec<Vec<f64>> = spread(ranges).take(MAX_FILLS).collect();
        for output in (0..self.outputs.len()).take_while(|_| !progress.is_cancelled()) {
            let seeds = seeds_for(output, count);
            let trials = fills.iter().flat_map(|fill| seeds.iter().map(move |seed| (fill, seed)));
            for (fill, seed) in trials.take(2 * count) {
                let mut point = fill.clone();
                seed.iter().for_each(|&(input, value)| point[input] = value);
                self.consider(&point);
            }
        }
    }

    /// Moves each input in turn to its sets' corners, from the best point so far for one end of an
    /// output. That finds where the rules that pull the other way stop firing.
    fn try_corners(&mut self, extreme: usize, corners: &[Vec<f64>], count: usize) {
        // Each input's corners take turns with the others', so a short search still moves every input.
        let most = corners.iter().map(Vec::len).max().unwrap_or(0);
        let moves = (0..most).flat_map(|turn| {
            corners.iter().enumerate().filter_map(move |(input, own)| Some((input, *own.iter().nth_back(turn)?)))
        });
        for (input, value) in moves.take(count) {
            let Some(mut point) = self.reach[extreme / 2].as_ref().map(|reach| reach.point(extreme)) else { return };
            point[input] = value;
            self.consider(&point);
        }
    }

    fn consider(&mut self, point: &[f64]) {
        let point = self.system.nearest_point(point);
        (self.evaluate)(&point, &mut self.outputs);
        for (output, &value) in self.outputs.iter().enumerate().filter(|(_, value)| value.is_finite()) {
            let here = || (value, point.clone());
            let reach = self.reach[output].get_or_insert_with(|| Reach { least: here(), most: here() });
            if value < reach.least.0 {
                reach.least = here();
            } else if value > reach.most.0 {
                reach.most = here();
            }
        }
    }
}

pub fn notes(system: &System, engine: &Engine, reach: &[Option<Reach>]) -> Vec<Diagnostic> {
    let verb = if tries(engine) < POINTS { "in a short search it reached" } else { "it reaches" };
    let note = |(index, reach): (usize, &Option<Reach>)| {
        let (range, reached) = (system.outputs[index].range, reach.as_ref()?.range());
        let is_whole =
            range.fraction(reached.min).abs() <= SHORTFALL && (range.fraction(reached.max) - 1.0).abs() <= SHORTFALL;
        let (least, most) = (range.format(reached.min), range.format(reached.max));
        let values = if least == most { format!("only {least}") } else { format!("{least} to {most}") };
        let message = format!("{verb} {values}, in a range of {range}");
        (!is_whole).then(|| Diagnostic::note(Code::OutputReach, Place::Variable(Side::Output.at(index)), message))
    };
    reach.iter().enumerate().filter_map(note).collect()
}
