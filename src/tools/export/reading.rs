//! An export as some tool runs it: the file read back, with that tool's own ways in place of ours.

use crate::runtime::engine::{Engine, Scratch};
use crate::runtime::model::{Defuzzifier, System, Variable};

/// The work of finding one term's degree at one sample, in the units of [`Engine::cost`].
const SAMPLE_COST: usize = 10;

/// A tool's own way from the samples of a curve, as `[x, degree]`, to a result, if it finds one.
pub type Defuzzify = fn(&[[f64; 2]]) -> Option<f64>;

/// An export as some tool runs it.
pub struct Reading {
    /// The export read back, with the original's inputs and outputs in their order.
    system: System,
    /// For each output, what the tool does in place of our defuzzifier, if it has a way of its own.
    methods: Vec<Option<Defuzzify>>,
    /// Whether the tool reaches each sample by adding a step to the last, so that rounding builds up.
    pub adds_up_steps: bool,
    /// Whether the tool gives NaN, and not the fallback, where rules fire but leave no area.
    pub is_nan_without_area: bool,
}

/// A reading that is ready to evaluate rows.
pub struct Runner<'a> {
    reading: &'a Reading,
    engine: Engine,
    scratch: Scratch,
}

impl From<System> for Reading {
    fn from(system: System) -> Self {
        Self::new(system, |_, _| None)
    }
}

impl Reading {
    /// A reading in which `method` gives the tool's own way, if any, for an output and its defuzzifier.
    pub fn new(system: System, method: impl Fn(Defuzzifier, &Variable) -> Option<Defuzzify>) -> Self {
        let methods = system.outputs.iter().map(|it| method(system.inference(it).defuzzifier, it)).collect();
        Self { system, methods, adds_up_steps: false, is_nan_without_area: false }
    }

    /// Whether the tool defuzzifies any output in a way of its own.
    pub fn has_own_methods(&self) -> bool {
        self.methods.iter().any(Option::is_some)
    }

    pub fn runner(&self) -> Runner<'_> {
        let engine = Engine::fuzzy_part(&self.system);
        Runner { reading: self, scratch: engine.scratch(), engine }
    }
}

impl Runner<'_> {
    /// The work of one row, in the units of [`Engine::cost`].
    pub fn cost(&self) -> usize {
        let Reading { system, methods, .. } = self.reading;
        let sampled = system.outputs.iter().zip(methods).filter(|(_, method)| method.is_some());
        let cells = sampled.map(|(output, _)| system.inference(output).sampling.count * output.sets.len().min(8));
        self.engine.cost() + SAMPLE_COST * cells.sum::<usize>()
    }

    /// Whether a rule gave the output its value in the last row.
    pub fn fired(&self, output: usize) -> bool {
        self.scratch.fired(output)
    }

    /// Evaluates a row as the tool would. The results are all NaN if the row is refused.
    pub fn evaluate(&mut self, row: &[f64], results: &mut [f64]) {
        let Reading { system, methods, is_nan_without_area, .. } = self.reading;
        if self.engine.evaluate(row, results, &mut self.scratch).is_err() {
            return results.fill(f64::NAN);
        }
        let may_differ = |&index: &usize| {
            let has_curve = || system.inference(&system.outputs[index]).defuzzifier.uses_curve();
            methods[index].is_some() || (*is_nan_without_area && !self.fired(index) && has_curve())
        };
        let mut outputs = (0..results.len()).filter(may_differ).peekable();
        let Some(trace) = outputs.peek().and_then(|_| self.engine.trace(row).ok()) else { return };
        for index in outputs {
            let (output, any_rule_fired) = (&system.outputs[index], trace.outputs[index].any_rule_fired());
            let found = methods[index]
                .filter(|_| any_rule_fired || !is_nan_without_area)
                .and_then(|defuzzify| defuzzify(&self.samples(output, |x| self.engine.aggregated(&trace, index, x))));
            let fallback = output.output.fallback.value(output.range);
            let value = found.unwrap_or(if any_rule_fired && *is_nan_without_area { f64::NAN } else { fallback });
            results[index] = if output.clamp && !value.is_nan() { output.range.clamp(value) } else { value };
        }
    }

    fn samples(&self, output: &Variable, degree: impl Fn(f64) -> f64) -> Vec<[f64; 2]> {
        let sampling = self.reading.system.inference(output).sampling;
        let step = output.range.span() / sampling.count as f64;
        let reached = std::iter::successors(Some(output.range.min), |x| Some(x + step));
        let sample = |(x, reached)| [x, degree(if self.reading.adds_up_steps { reached } else { x })];
        sampling.points(output.range).zip(reached).map(sample).collect()
    }
}

/// The points whose degrees are above 0 and within this share of the highest.
pub fn maxima(samples: &[[f64; 2]], tolerance: f64) -> impl Iterator<Item = f64> {
    let least = samples.iter().fold(0.0, |top, [_, y]| y.max(top)) * (1.0 - tolerance);
    samples.iter().filter(move |[_, y]| *y >= least && *y > 0.0).map(|[x, _]| *x)
}

/// The mean of the points, each weighted by its degree.
pub fn centroid<'a>(samples: impl IntoIterator<Item = &'a [f64; 2]>) -> Option<f64> {
    let (area, moment) = samples.into_iter().fold((0.0, 0.0), |(area, moment), [x, y]| (area + y, moment + x * y));
    (area > 0.0).then(|| moment / area)
}

/// One side of a curve that has been shared out from both ends.
#[derive(Default)]
pub struct Half {
    /// How many samples the side has.
    pub count: usize,
    /// The sum of the degrees of the side's samples.
    pub area: f64,
}

/// Shares samples out from both ends. The left takes the next unless its area leads by over `tolerance`.
pub fn halves(samples: &[[f64; 2]], tolerance: f64) -> [Half; 2] {
    let [mut left, mut right] = <[Half; 2]>::default();
    while left.count + right.count < samples.len() {
        let (index, half) = match left.area - right.area <= tolerance {
            true => (left.count, &mut left),
            false => (samples.len() - 1 - right.count, &mut right),
        };
        half.count += 1;
        half.area += samples[index][1];
    }
    [left, right]
}
