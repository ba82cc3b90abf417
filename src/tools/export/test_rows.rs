//! Chooses the few updates that come with generated code, and works out what the design gives for them.

use super::measure;
use super::runs::{self, Update};
use crate::runtime::design::Design;
use crate::runtime::model::{Range, number};
use crate::tools::codegen::{Approximation, Precision, Program, TestRow, TestRows};
use crate::tools::progress::Progress;
use crate::tools::sim::{BoundChain, Pace, Scenario, Setup, Timeline};

/// How many runs are chosen and how long each is, for a design with a memory and for one without.
const WITH_MEMORY: (usize, usize) = (3, 12);
const WITHOUT_MEMORY: (usize, usize) = (16, 1);
/// The most runs that they are chosen from.
const MAX_CANDIDATES: usize = 128;
/// A preview whose rows give fewer different results than this does not exercise the code by itself.
const MIN_DIFFERENT_RESULTS: usize = 8;
/// What a difference in the inputs counts for in the choice, beside one in the results.
const INPUT_WEIGHT: f64 = 0.05;
/// How many times the miss that was measured here an approximation may have on its target.
const HEADROOM: f64 = 1.5;

/// What rounding may do to a result on another machine, in one precision.
struct Rounding {
    /// The tolerance as a share of an output's range, and the part that is added as a share of its size.
    tolerance: [f64; 2],
    /// The share by which inputs are moved to find a result that leaps.
    nudge: f64,
    /// The share of an output's range that counts as a leap.
    leap: f64,
}

const DOUBLE: Rounding = Rounding { tolerance: [1e-9, 1e-11], nudge: 1e-12, leap: 1e-7 };
const SINGLE: Rounding = Rounding { tolerance: [1e-5, 2e-6], nudge: 2e-6, leap: 1e-2 };

/// Consecutive updates from a fresh state.
type Run = Vec<TestRow>;

struct Chooser<'a> {
    design: &'a Design,
    program: &'a Program,
    approximation: Approximation,
    rounding: Rounding,
}

/// Rows that give results as different as can be found, from the design's preview if it has one. There are none if the
/// design refuses every update that is tried, or gives no numbers.
pub fn choose(design: &Design, program: &Program, approximation: Approximation) -> Option<TestRows> {
    let rounding = if approximation.precision == Precision::Single { SINGLE } else { DOUBLE };
    let chooser = Chooser { design, program, approximation, rounding };
    let (count, length) = if design.has_memory() { WITH_MEMORY } else { WITHOUT_MEMORY };
    let tried = (measure::affordable_rows(design.chain().cost()) / (4 * length)).clamp(count, MAX_CANDIDATES);
    let mut candidates = chooser.sound(stretches_of_preview(design, tried, length).unwrap_or_default());
    let results = candidates.iter().flatten().flat_map(|row| row.outputs.iter().copied());
    if number::distinct(results).len() < MIN_DIFFERENT_RESULTS * design.output_names().len().max(1) {
        let seeded = runs::seeded(design, tried).map(|run| run.into_iter().take(length).collect());
        candidates.extend(chooser.sound(seeded.collect()));
    }
    let chosen = most_varied(candidates, count);
    let tolerances = chooser.tolerances(&chosen);
    (!chosen.is_empty()).then(|| TestRows { rows: chosen.concat(), tolerances })
}

/// So many stretches of the updates that the design gets in its own preview. They are closest together at the start,
/// where a response does most.
fn stretches_of_preview(design: &Design, count: usize, length: usize) -> Option<Vec<Vec<Update>>> {
    let scenario = Scenario::of_design(design.chain().interface())?.ok()?;
    let setup =
        Setup { constants: scenario.constants, controllers: vec![BoundChain::whole(design.chain()).ok()?.into()] };
    let is_whole = setup.spec().pace == Pace::Whole;
    let run = is_whole.then(|| Timeline::whole(&setup, scenario.seed, &Progress::default()))??;
    let channels = match design.has_controller() {
        true => run.channels.design_inputs.first()?.clone()?,
        false => design.input_names().map(|input| run.input(0, None, input)).collect::<Option<_>>()?,
    };
    let (dt, last) = (setup.spec().clock.step_length(design), run.sample_count().saturating_sub(length));
    let update = |step: usize| {
        let sample = run.sample(step)?;
        Some(Update { dt, inputs: channels.iter().map(|&channel| sample[channel]).collect() })
    };
    let mut starts = Vec::from_iter((0..count).map(|at| last * at * at / (count * count)));
    starts.dedup();
    Some(starts.into_iter().map(|start| (start..start + length).map_while(update).collect()).collect())
}

impl Chooser<'_> {
    /// The design's results for some runs, each as far as any correct port would repeat them.
    fn sound(&self, runs: Vec<Vec<Update>>) -> Vec<Run> {
        let written = |value: f64| self.approximation.precision.round(number::significant(value, 7));
        let round_dt = |dt: f64| if Some(dt) == self.design.step() { dt } else { number::significant(dt, 4) };
        let as_written =
            |it: Update| Update { dt: round_dt(it.dt), inputs: it.inputs.into_iter().map(written).collect() };
        let runs: Vec<Vec<Update>> = runs.into_iter().map(|run| run.into_iter().map(as_written).collect()).collect();
        let mut results: Vec<Run> = runs.iter().map(|run| self.expected(run, 1.0)).collect();
        let spans = self.spans(&results);
        for (updates, run) in runs.iter().zip(&mut results) {
            // A tie or a threshold may tip the other way on another machine.
            for factor in [1.0 - self.rounding.nudge, 1.0 + self.rounding.nudge] {
                keep_alike(run, &self.expected(updates, factor), &spans, self.rounding.leap);
            }
            if !self.approximation.is_exact() {
                let most = if self.approximation.table.is_some() { 0.25 } else { self.rounding.leap };
                let approximate = self.approximate(run);
                keep_alike(run, &approximate, &spans, most);
            }
        }
        results.retain(|run| !run.is_empty());
        results
    }

    /// What the design gives with the inputs that are not discrete multiplied by `factor`, until it gives no number.
    fn expected(&self, updates: &[Update], factor: f64) -> Run {
        let (design, mut state, mut scratch) = (self.design, self.design.state(), self.design.scratch());
        let row = |(at, update): (usize, &Update)| {
            let inputs = update.inputs.iter().zip(&design.interface().inputs);
            let inputs = Vec::from_iter(inputs.map(|(value, it)| value * if it.is_discrete() { 1.0 } else { factor }));
            let mut outputs = vec![0.0; design.output_names().len()];
            design.update(&mut state, update.dt, &inputs, &mut outputs, &mut scratch).ok()?;
            let winners =
                (0..design.decision_names().len()).map(|it| Some(design.winner(it, &state)?.output)).collect();
            let is_finite = outputs.iter().all(|output| output.is_finite());
            let outputs = outputs.into_iter().map(number::tidy).collect();
            is_finite.then_some(TestRow { is_fresh: at == 0, dt: update.dt, inputs, outputs, winners })
        };
        updates.iter().enumerate().map_while(row).collect()
    }

    /// What the program gives for a run's updates, which bears only on the tolerances.
    fn approximate(&self, run: &[TestRow]) -> Run {
        let mut state = self.program.state();
        let row = |row: &TestRow| {
            let outputs = self.program.update(&mut state, self.approximation.precision.round(row.dt), &row.inputs)?;
            Some(TestRow { outputs, winners: state.winners.clone(), ..row.clone() })
        };
        run.iter().map_while(row).collect()
    }

    /// Each output's range or, if it has none, the size of its values in some runs.
    fn spans(&self, runs: &[Run]) -> Vec<f64> {
        let outputs = self.design.interface().outputs.iter().enumerate();
        outputs.map(|(at, it)| if it.range == Range::UNBOUNDED { largest(runs, at) } else { it.range.span() }).collect()
    }

    fn tolerances(&self, runs: &[Run]) -> Vec<f64> {
        let approximate = runs.iter().filter(|_| !self.approximation.is_exact()).flat_map(|run| self.approximate(run));
        let (approximate, [of_span, of_size]) = (Vec::from_iter(approximate), self.rounding.tolerance);
        let tolerance = |(at, span): (usize, f64)| {
            let misses = runs.iter().flatten().zip(&approximate).map(|(a, b)| (a.outputs[at] - b.outputs[at]).abs());
            let own = of_span * span + of_size * largest(runs, at) + HEADROOM * misses.fold(0.0, f64::max);
            number::significant(own.max(1e-30), 2)
        };
        self.spans(runs).into_iter().enumerate().map(tolerance).collect()
    }
}

fn largest(runs: &[Run], output: usize) -> f64 {
    runs.iter().flatten().map(|row| row.outputs[output].abs()).fold(0.0, f64::max)
}

/// Ends a run where `other` has another winner, or an output that differs by more than a `share` of its span.
fn keep_alike(run: &mut Run, other: &[TestRow], spans: &[f64], share: f64) {
    let is_alike = |(a, b): &(&TestRow, &TestRow)| {
        let mut outputs = a.outputs.iter().zip(&b.outputs).zip(spans);
        a.winners == b.winners && outputs.all(|((a, b), span)| (a - b).abs() <= share * span + 1e-11 * a.abs())
    };
    run.truncate(run.iter().zip(other).take_while(is_alike).count());
}

/// So many of the runs, in their order. Each in turn is the one whose rows are furthest from all rows before them, so
/// a run that stays at a limit counts for little.
fn most_varied(candidates: Vec<Run>, count: usize) -> Vec<Run> {
    let numbers = |row: &TestRow| Vec::from_iter(row.outputs.iter().chain(&row.inputs).copied());
    let all: Vec<Vec<f64>> = candidates.iter().flatten().map(numbers).collect();
    let span = |at: usize| Range::spanning(all.iter().map(|row| row[at])).map_or(1.0, Range::span).max(1e-300);
    let spans = Vec::from_iter((0..all.first().map_or(0, Vec::len)).map(span));
    let distance = |a: &TestRow, b: &TestRow| {
        let pairs = a.outputs.iter().zip(&b.outputs).chain(a.inputs.iter().zip(&b.inputs)).zip(&spans).enumerate();
        // The root favours many small differences over one large one.
        let parts = pairs.map(|(at, ((x, y), span))| {
            ((x - y).abs() / span).sqrt() * if at < a.outputs.len() { 1.0 } else { INPUT_WEIGHT }
        });
        parts.sum::<f64>() + f64::from(a.winners != b.winners)
    };
    let mut chosen: Vec<usize> = Vec::new();
    for _ in 0..count {
        let novelty = |&candidate: &usize| {
            let (run, known) = (&candidates[candidate], chosen.iter().flat_map(|&at| &candidates[at]));
            let nearest = |at: usize| known.clone().chain(&run[..at]).map(|it| distance(it, &run[at])).reduce(f64::min);
            (0..run.len()).filter_map(nearest).sum::<f64>()
        };
        let others = (0..candidates.len()).rev().filter(|it| !chosen.contains(it)).map(|it| (novelty(&it), it));
        let best = others.max_by(|a, b| a.0.total_cmp(&b.0));
        chosen.extend(best.map(|(_, candidate)| candidate));
    }
    candidates.into_iter().enumerate().filter(|(at, _)| chosen.contains(at)).map(|(_, run)| run).collect()
}
