//! Defuzzifying the samples of the aggregated curve.

use super::aggregation::Outcome;
use super::equation::{Equation, cell, cell_within, product_cells, sum};
use super::{Evaluation, Math, Step};
use crate::runtime::engine::Sample;
use crate::runtime::engine::inspect::{HALF_TOLERANCE, MAXIMUM_TOLERANCE};
use crate::runtime::model::{Defuzzifier, Grid, name};

/// The most heights of single curves that are worked out for the sums of one output.
const MAX_WORK: usize = 200_000;
/// A table has every sample that is above zero if there are no more than this.
const MAX_ROWS: usize = 21;
/// The rows of a table that has only some of the samples.
const SOME_ROWS: usize = 10;

impl Outcome<'_> {
    pub fn of_curve(&self, step: &mut Step, result: f64) {
        if self.evaluation.engine.is_exact(self.index) {
            return self.of_continuous_curve(step, result);
        }
        let Some(samples) = self.samples(step, result) else { return };
        match self.inference.defuzzifier {
            Defuzzifier::Centroid => self.centroid(step, &samples, result),
            Defuzzifier::Bisector => self.bisector(step, &samples, result),
            _ => self.maxima(step, &samples, result),
        }
    }

    /// Says where the samples lie, and returns those at which the curve is above zero. If they are too much work,
    /// it gives the result alone.
    pub fn samples(&self, step: &mut Step, result: f64) -> Option<Vec<Sample>> {
        let (Evaluation { engine, trace, .. }, range) = (self.evaluation, self.output.range);
        let all = engine.samples(trace, self.index, range);
        let count = all.len();
        if count * engine.firing_count(trace, self.index) > MAX_WORK {
            self.state(step, result, &format!("the sums over {count} samples are too long to set out"));
            return None;
        }
        let samples: Vec<Sample> = all.filter(|sample| sample.height.upper > 0.0).collect();
        let places = match self.inference.sampling.grid {
            _ if self.is_uneven() => {
                format!("{count} values of y, which lie closer where a set is narrow, so each counts by its width d")
            }
            Grid::Midpoints => format!("the middles of {count} equal slices of the range from {range}"),
            Grid::LeftEnds => format!("the left ends of {count} equal slices of the range from {range}"),
            _ => format!("{count} values of y from {range}, {} apart", cell(range.span() / (count - 1) as f64)),
        };
        step.say(format!("The aggregate is sampled at {places}. It is above 0 at {} of them.", samples.len()));
        Some(samples)
    }

    pub fn is_uneven(&self) -> bool {
        self.evaluation.engine.fitted_samples(self.index).is_some()
    }

    /// `term` times the samples' width, where they differ in that.
    pub fn by_width(&self, term: Math) -> Math {
        if self.is_uneven() { term * Math::letter("d") } else { term }
    }

    /// The samples that a table has room for, evenly picked. It says so if some are left out.
    pub fn rows<'s>(&self, step: &mut Step, samples: &'s [Sample]) -> impl Iterator<Item = &'s Sample> + use<'s> {
        let stride = if samples.len() <= MAX_ROWS { 1 } else { samples.len().div_ceil(SOME_ROWS).next_multiple_of(5) };
        if stride > 1 {
            step.say(format!("The table shows one in {stride} of those. The sums are over all of them."));
        }
        samples.iter().skip(stride - 1).step_by(stride)
    }

    fn centroid(&self, step: &mut Step, samples: &[Sample], result: f64) {
        let rows = self.rows(step, samples);
        match self.is_uneven() {
            true => step.tabulate(
                ["y", "μ(y)", "d", "y · μ(y) · d"],
                rows.map(|it| product_cells(&[it.x, it.height.upper, it.width])),
            ),
            false => step.tabulate(["y", "μ(y)", "y · μ(y)"], rows.map(|it| product_cells(&[it.x, it.height.upper]))),
        }
        let moment = step.state_sum(
            self.by_width(Math::letter("y") * aggregate()).total(),
            samples.iter().map(|it| it.x * weight(it)),
        );
        let area = step.state_sum(self.by_width(aggregate()).total(), samples.iter().map(weight));
        self.conclude(step, &(moment / area), result);
    }

    fn bisector(&self, step: &mut Step, samples: &[Sample], result: f64) {
        let area = step.state_sum(self.by_width(aggregate()).total(), samples.iter().map(weight));
        let total = sum(samples.iter().map(weight));
        step.write(Equation::working(Math::letter("H"), &(area / 2.0), total / 2.0));
        let running: Vec<f64> =
            samples.iter().scan(0.0, |sum, it| Some(*sum + weight(it)).inspect(|next| *sum = *next)).collect();
        let reached = running.partition_point(|&sum| sum < total * (0.5 - HALF_TOLERANCE));
        step.say("The bisector is the first sample at which the running sum reaches that half.");
        let near = samples.iter().zip(&running).take(reached + 3).skip(reached.saturating_sub(2));
        let rows =
            near.map(|(it, &sum)| vec![cell_within(it.x, Some(self.output.range)), cell(it.height.upper), cell(sum)]);
        step.tabulate(["y", "μ(y)", "Running sum"], rows);
        self.conclude(step, &Math::indexed("y", "half").worth(samples.get(reached).map_or(result, |it| it.x)), result);
    }

    fn maxima(&self, step: &mut Step, samples: &[Sample], result: f64) {
        let height = samples.iter().map(|it| it.height.upper).fold(0.0, f64::max);
        let top: Vec<&Sample> =
            samples.iter().filter(|it| it.height.upper >= height * (1.0 - MAXIMUM_TOLERANCE)).collect();
        let [first, last] = [top.first(), top.last()].map(|end| end.map_or(result, |sample| sample.x));
        step.say(format!(
            "Its greatest height is {}, at {}: {}.",
            cell(height),
            name::count(top.len(), "sample"),
            self.stretch(first, last)
        ));
        let formula = match self.inference.defuzzifier {
            Defuzzifier::SmallestOfMaxima => Math::indexed("y", "first").worth(first),
            Defuzzifier::LargestOfMaxima => Math::indexed("y", "last").worth(last),
            _ => {
                let places =
                    step.state_sum(self.by_width(Math::letter("y")).total(), top.iter().map(|it| it.x * it.width));
                let count = if self.is_uneven() { Math::letter("d").total() } else { Math::letter("n") };
                places / step.state_sum(count, top.iter().map(|it| it.width))
            }
        };
        self.conclude(step, &formula, result);
    }

    /// Where the maxima lie, in words.
    pub fn stretch(&self, first: f64, last: f64) -> String {
        let [first, last] = [first, last].map(|end| cell_within(end, Some(self.output.range)));
        if first == last { format!("y = {first}") } else { format!("first at y = {first} and last at y = {last}") }
    }
}

fn aggregate() -> Math {
    Math::letter("μ").of(Math::letter("y"))
}

fn weight(sample: &Sample) -> f64 {
    sample.height.upper * sample.width
}
