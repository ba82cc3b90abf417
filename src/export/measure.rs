//! Searching the inputs' ranges for the largest difference between two systems.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Change;
use crate::engine::Engine;
use crate::model::{Range, System, Variable};

/// The rows to spread over the ranges. Half as many again go to closing in on the worst.
const ROWS: std::ops::RangeInclusive<usize> = 16..=4096;
/// The work allowed for those rows, in the units of [`Engine::cost`].
const BUDGET: usize = 20_000_000;
/// A smaller share of the range than this is rounding.
const NOISE: f64 = 1e-9;

/// A tool's own way from the samples of a curve, as `[x, degree]`, to a result. `None` leaves ours.
pub type Defuzzify = fn(&[[f64; 2]]) -> Option<f64>;

/// An export as some tool runs it.
pub struct Reading {
    /// It has the original's inputs and outputs, in the same order.
    pub system: System,
    /// What the tool does in place of every output's defuzzifier, if the engine has no such method.
    pub defuzzify: Option<Defuzzify>,
}

impl From<System> for Reading {
    fn from(system: System) -> Self {
        Self { system, defuzzify: None }
    }
}

/// What two ways of evaluating give for one row.
pub struct Outcome {
    pub values: [Vec<f64>; 2],
    /// For each output, whether a rule fired on either side.
    pub fired: Vec<bool>,
}

/// How `reading` departs from `system`.
pub fn changes(system: &System, engine: &Engine, reading: &Reading) -> Vec<Change> {
    let (other, count) = (&Engine::new(&reading.system), system.outputs.len());
    // Sampling a curve point by point costs far more than the engine's tables do.
    let other_cost = other.cost() * if reading.defuzzify.is_some() { 100 } else { 1 };
    let mut sides = [engine, other].map(|engine| (engine, engine.scratch()));
    search(system, engine.cost() + other_cost, |row| {
        let mut values = sides.each_mut().map(|(engine, scratch)| {
            let mut results = vec![0.0; count];
            if engine.evaluate(row, &mut results, scratch).is_err() {
                results.fill(f64::NAN);
            }
            results
        });
        reading.defuzzify_as_the_tool_does(other, row, &mut values[1]);
        Outcome {
            values,
            fired: (0..count).map(|index| sides.iter().any(|(_, scratch)| scratch.fired(index))).collect(),
        }
    })
}

impl Reading {
    fn defuzzify_as_the_tool_does(&self, engine: &Engine, row: &[f64], results: &mut [f64]) {
        let Some(defuzzify) = self.defuzzify else { return };
        let Ok(trace) = engine.trace(row) else { return };
        for (index, (output, result)) in self.system.outputs.iter().zip(results).enumerate() {
            let points = self.system.inference(output).sampling.points(output.range);
            let samples: Vec<[f64; 2]> = points.map(|x| [x, engine.aggregated(&trace, index, x)]).collect();
            *result = defuzzify(&samples).unwrap_or(*result);
        }
    }
}

/// The largest difference in each output of `system`. One call of `evaluate` is `cost` units of work.
pub fn search(system: &System, cost: usize, mut evaluate: impl FnMut(&[f64]) -> Outcome) -> Vec<Change> {
    let rows = (BUDGET / (cost + 1)).clamp(*ROWS.start(), *ROWS.end());
    let axes: Vec<Axis> = system.inputs.iter().map(Axis::of).collect();
    let none = |output: &Variable| Change { output: output.name.clone(), ..Change::default() };
    let mut search = Search { system, evaluate: &mut evaluate, worst: system.outputs.iter().map(none).collect() };
    let mut random = Pcg64::seed_from_u64(0);

    for fraction in [0.0, 0.5, 1.0] {
        search.visit(axes.iter().map(|axis| axis.range.at(fraction)));
    }
    let corners = axes.iter().try_fold(1usize, |count, axis| count.checked_mul(axis.corners.len()));
    let corners = corners.filter(|&count| count <= rows / 2).unwrap_or(0);
    for mut index in 0..corners {
        search.visit(axes.iter().map(|axis| {
            let corner = axis.corners[index % axis.corners.len()];
            index /= axis.corners.len();
            corner
        }));
    }
    for row in corners..rows {
        let on_corner = [0.0, 0.5, 0.9][row % 3];
        search.visit(axes.iter().map(|axis| match random.random_bool(on_corner) {
            true => axis.corners[random.random_range(0..axis.corners.len())],
            false => axis.range.at(random.random()),
        }));
    }

    let changed: Vec<usize> = (0..system.outputs.len()).filter(|&index| search.has_changed(index)).collect();
    let steps = rows / 2 / changed.len().max(1);
    for &output in &changed {
        for step in 0..steps {
            let reach = 0.1 * 1e-4f64.powf(step as f64 / steps as f64);
            let from = search.worst[output].at.clone();
            search.visit(axes.iter().zip(from).map(|(axis, x)| match random.random_bool(0.6) {
                true => axis.range.clamp(x + axis.range.span() * reach * random.random_range(-1.0..1.0)),
                false => x,
            }));
        }
    }
    search.worst.into_iter().filter(|change| change.share_of_range > NOISE).collect()
}

struct Axis {
    range: Range,
    /// The ends of the range and the sets' corners within it.
    corners: Vec<f64>,
}

impl Axis {
    fn of(input: &Variable) -> Self {
        let range = input.range.or_drawable();
        let positions = input.sets.iter().flat_map(|set| set.function.positions());
        let mut corners: Vec<f64> = positions.filter(|&x| range.contains(x)).chain([range.min, range.max]).collect();
        corners.sort_by(f64::total_cmp);
        corners.dedup();
        Self { range, corners }
    }
}

struct Search<'a> {
    system: &'a System,
    evaluate: &'a mut dyn FnMut(&[f64]) -> Outcome,
    worst: Vec<Change>,
}

impl Search<'_> {
    fn has_changed(&self, output: usize) -> bool {
        self.worst[output].share_of_range > NOISE
    }

    fn visit(&mut self, row: impl Iterator<Item = f64>) {
        let row: Vec<f64> = row.collect();
        let Outcome { values, fired } = (self.evaluate)(&row);
        for (index, worst) in self.worst.iter_mut().enumerate() {
            let difference = match (values[0][index], values[1][index]) {
                (a, b) if a == b || (a.is_nan() && b.is_nan()) => 0.0,
                (a, b) if a.is_nan() || b.is_nan() => f64::INFINITY,
                (a, b) => (a - b).abs(),
            };
            let span = self.system.outputs[index].range.or_drawable().span();
            if difference > NOISE * span && fired[index] {
                worst.while_firing = worst.while_firing.max(difference);
            }
            if difference > worst.largest {
                (worst.largest, worst.share_of_range) = (difference, difference / span);
                worst.at.clone_from(&row);
            }
        }
    }
}
