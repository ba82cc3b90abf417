//! Searching the inputs' ranges for the largest difference between two systems.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Change;
use crate::engine::{Engine, Scratch};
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

/// How `reading` departs from `system`.
pub fn changes(system: &System, engine: &Engine, reading: &Reading) -> Vec<Change> {
    let other = &Engine::new(&reading.system);
    // Sampling a curve point by point costs far more than the engine's tables do.
    let other_cost = other.cost() * if reading.defuzzify.is_some() { 100 } else { 1 };
    let rows = (BUDGET / (engine.cost() + other_cost + 1)).clamp(*ROWS.start(), *ROWS.end());
    let axes: Vec<Axis> = system.inputs.iter().map(Axis::of).collect();
    let mut search = Search::new(system, reading, [engine, other]);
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
    reading: &'a Reading,
    sides: [(&'a Engine, Scratch, Vec<f64>); 2],
    worst: Vec<Change>,
}

impl<'a> Search<'a> {
    fn new(system: &'a System, reading: &'a Reading, engines: [&'a Engine; 2]) -> Self {
        let none = |output: &Variable| Change { output: output.name.clone(), ..Change::default() };
        let sides = engines.map(|engine| (engine, engine.scratch(), vec![0.0; system.outputs.len()]));
        Self { system, reading, sides, worst: system.outputs.iter().map(none).collect() }
    }

    fn has_changed(&self, output: usize) -> bool {
        self.worst[output].share_of_range > NOISE
    }

    fn defuzzify_as_the_tool_does(&mut self, row: &[f64]) {
        let (Some(defuzzify), (engine, _, results)) = (self.reading.defuzzify, &mut self.sides[1]) else { return };
        let (Ok(trace), system) = (engine.trace(row), &self.reading.system) else { return };
        for (index, (output, result)) in system.outputs.iter().zip(results).enumerate() {
            let points = system.inference(output).sampling.points(output.range);
            let samples: Vec<[f64; 2]> = points.map(|x| [x, engine.aggregated(&trace, index, x)]).collect();
            *result = defuzzify(&samples).unwrap_or(*result);
        }
    }

    fn visit(&mut self, row: impl Iterator<Item = f64>) {
        let row: Vec<f64> = row.collect();
        for (engine, scratch, results) in &mut self.sides {
            if engine.evaluate(&row, results, scratch).is_err() {
                results.fill(f64::NAN);
            }
        }
        self.defuzzify_as_the_tool_does(&row);
        for (index, worst) in self.worst.iter_mut().enumerate() {
            let difference = match (self.sides[0].2[index], self.sides[1].2[index]) {
                (a, b) if a == b || (a.is_nan() && b.is_nan()) => 0.0,
                (a, b) if a.is_nan() || b.is_nan() => f64::INFINITY,
                (a, b) => (a - b).abs(),
            };
            let span = self.system.outputs[index].range.or_drawable().span();
            if difference > NOISE * span && self.sides.iter().any(|(_, scratch, _)| scratch.fired(index)) {
                worst.while_firing = worst.while_firing.max(difference);
            }
            if difference > worst.largest {
                (worst.largest, worst.share_of_range) = (difference, difference / span);
                worst.at.clone_from(&row);
            }
        }
    }
}
