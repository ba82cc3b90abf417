//! Tunes the cuts, the weights and the levels of short rules, and solves for their formulas at each step.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::firing::{Blend, Firing, LEAST_SHARE, variance};
use super::lines;
use super::model::{Conclusion, Model, Style, Test};
use super::sample::{Sample, Targets};
use crate::runtime::model::{Range, math};
use crate::tools::numerics::columns::{cross, gram};
use crate::tools::numerics::least_squares::{NormalEquations, Solver, Unknown};

/// The weights that a rule may have, the one that it is drawn toward, and how far its logarithm may plausibly lie from that.
const WEIGHTS: Range = Range::new(0.03, 1.0);
const USUAL_WEIGHT: f64 = 0.5;
const LOG_WEIGHT_SPREAD: f64 = 0.25;
/// Several outputs share their sets and their number of rules. This is added to the variance of each, so that one that
/// can be matched almost exactly does not take them all.
const SHARED_VARIANCE: f64 = 0.002;

/// A model whose formulas suit its cuts.
pub struct Solved<'a> {
    pub model: Model,
    pub firing: Firing<'a>,
    pub outputs: Vec<SolvedOutput>,
}

pub struct SolvedOutput {
    pub blend: Blend,
    /// The [`variance`] of the blend's results.
    pub variance: f64,
    /// That variance with the charge for the formulas' own misses, which is what tuning lowers.
    pub charged_variance: f64,
    /// What the formulas' factors multiply, and their factorised equations.
    lines: Option<(Vec<f64>, Cholesky<f64, Dyn>)>,
}

impl<'a> Solved<'a> {
    /// Solves for a model's formulas. `None` if they have no solution.
    pub fn new(mut model: Model, sample: &'a Sample) -> Option<Self> {
        let firing = Firing::new(&model, sample);
        let (mut outputs, floor) = (Vec::new(), if sample.targets.len() > 1 { SHARED_VARIANCE } else { 0.0 });
        for (output, targets) in sample.targets.iter().enumerate() {
            let (base, mut lines) = (&mut model.bases[output], None);
            if let (Style::Formulas, Targets::Numbers(targets), false) = (base.style, targets, base.rules.is_empty()) {
                let equations = lines::Equations::of(base, sample, &firing.shares(&base.rules, 0.0).0, targets);
                let factors = equations.solve(base)?;
                lines = Some((equations.columns, factors));
            }
            let blend = firing.training_blend(&model, output);
            let own_misses = own_misses(&blend, targets).filter(|_| lines.is_some());
            let base = &model.bases[output];
            let charge = base.own_miss_weight * own_misses.flatten().sum::<f64>() / sample.len as f64;
            let variance = variance(&blend.results, targets);
            outputs.push(SolvedOutput { blend, variance, charged_variance: variance + charge + floor, lines });
        }
        Some(Self { model, firing, outputs })
    }

    /// The model after at most so many Levenberg-Marquardt steps.
    pub fn tuned(mut self, steps: usize) -> Self {
        let sample = self.firing.sample;
        let (unknowns, position): (Vec<Unknown>, Vec<f64>) = self.unknowns().into_iter().unzip();
        let (rows, steps) = (sample.len * self.outputs.len(), if unknowns.is_empty() { 0 } else { steps });
        let mut solver = Solver::new(unknowns, rows, self.squares(), 0.0).resumed_at(position);
        for _ in 0..steps {
            let measure = |position: &[f64]| {
                let next = Self::new(self.moved(position).with_distinct_sets(sample)?, sample)?;
                Some((next.squares(), next))
            };
            let Some(next) = solver.step(&self.equations(), measure) else { break };
            self = next;
            if solver.stalls() > 1 {
                break;
            }
        }
        self
    }

    /// The geometric mean of the outputs' variances, in which each output counts by how well it is known.
    fn mean_variance(&self) -> f64 {
        math::exp(self.outputs.iter().map(|it| math::ln(it.charged_variance)).sum::<f64>() / self.outputs.len() as f64)
    }

    pub(super) fn squares(&self) -> f64 {
        (self.firing.sample.len * self.outputs.len()) as f64 * self.mean_variance()
    }

    /// The numbers that tuning moves, each with its present value: two for each cut, and then the logarithms of the
    /// weights and the levels of each rule base in words.
    pub(super) fn unknowns(&self) -> Vec<(Unknown, f64)> {
        let (model, mut unknowns) = (&self.model, Vec::new());
        for (index, cut) in model.cuts.iter().enumerate() {
            unknowns.extend(cut.unknowns(&self.firing.sample.inputs[cut.input], model.room(index)));
        }
        for base in model.bases.iter().filter(|base| base.style == Style::Words) {
            let bounds = Range::new(math::ln(WEIGHTS.min), math::ln(WEIGHTS.max));
            let weight = Unknown { start: math::ln(USUAL_WEIGHT), spread: LOG_WEIGHT_SPREAD, bounds };
            unknowns.extend(base.rules.iter().map(|rule| (weight, math::ln(rule.weight))));
            let level = |bounds: Range| Unknown { start: bounds.middle(), spread: 1.0, bounds };
            unknowns.extend(base.levels.iter().map(|it| (level(it.bounds), it.value)));
        }
        unknowns
    }

    /// The model with a value for each of [`Self::unknowns`].
    pub(super) fn moved(&self, position: &[f64]) -> Model {
        let (mut model, mut values) = (self.model.clone(), position.iter().copied());
        let mut next = || values.next().unwrap_or_default();
        model.cuts.iter_mut().for_each(|cut| (cut.position, cut.width) = (next(), math::exp(next())));
        for base in model.bases.iter_mut().filter(|base| base.style == Style::Words) {
            base.rules.iter_mut().for_each(|rule| rule.weight = math::exp(next()));
            base.levels.iter_mut().for_each(|level| level.value = next());
        }
        model
    }

    /// The equations for all of [`Self::unknowns`].
    pub(super) fn equations(&self) -> NormalEquations {
        let shared = 2 * self.model.cuts.len();
        let own_count = |output: usize| match &self.model.bases[output] {
            base if base.style == Style::Words => base.rules.len() + base.levels.len(),
            _ => 0,
        };
        let count = shared + (0..self.outputs.len()).map(own_count).sum::<usize>();
        let (mut matrix, mut gradient, mut first_own) = (DMatrix::zeros(count, count), DVector::zeros(count), shared);
        for (output, solved) in self.outputs.iter().enumerate() {
            let (own, scale) = (self.equations_of(output), self.mean_variance() / solved.charged_variance);
            let places: Vec<usize> = (0..shared).chain(first_own..first_own + own_count(output)).collect();
            for (a, &row) in places.iter().enumerate() {
                gradient[row] += scale * own.gradient[a];
                places.iter().enumerate().for_each(|(b, &column)| matrix[(row, column)] += scale * own.matrix[(a, b)]);
            }
            first_own += own_count(output);
        }
        NormalEquations { matrix, gradient }
    }

    /// The equations of one output, for the cuts and its own numbers, less what its formulas could make up for a move.
    fn equations_of(&self, output: usize) -> NormalEquations {
        let (base, SolvedOutput { blend, lines, .. }) = (&self.model.bases[output], &self.outputs[output]);
        let (rows, targets) = (self.firing.sample.len, &self.firing.sample.targets[output]);
        // These are the derivatives of each row's result by the logarithm of each rule's strength.
        let pulls = |(shares, values): (&Vec<f64>, &Vec<f64>)| -> Vec<f64> {
            (0..rows).map(|row| shares[row] * (values[row] - blend.results[row])).collect()
        };
        let pulls: Vec<Vec<f64>> = blend.shares.iter().zip(&blend.values).map(pulls).collect();
        let mut columns = self.by_cuts(output, &pulls);
        if base.style == Style::Words {
            columns.extend(pulls.iter().flatten());
            for level in 0..base.levels.len() {
                let users =
                    || base.rules.iter().zip(&blend.shares).filter(|it| it.0.conclusion == Conclusion::Level(level));
                columns.extend((0..rows).map(|row| users().map(|(_, shares)| shares[row]).sum::<f64>()));
            }
        }
        let count = columns.len() / rows;
        match targets {
            Targets::Numbers(targets) => columns.extend(targets.iter().zip(&blend.results).map(|(a, b)| a - b)),
            Targets::Classes { .. } => {
                // Scaled so, the least-squares step is that of Fisher's scoring.
                let scale = |share: &f64| ((share + LEAST_SHARE) * (1.0 - share + 1e-9)).sqrt().recip();
                let scales: Vec<f64> = blend.results.iter().map(scale).collect();
                columns.extend(blend.results.iter().map(|share| 1.0 - share + 1e-9));
                columns.chunks_mut(rows).for_each(|it| it.iter_mut().zip(&scales).for_each(|(it, scale)| *it *= scale));
            }
        }
        let products = gram(&columns, rows);
        let mut matrix = products.view((0, 0), (count, count)).into_owned();
        let mut gradient = products.column(count).rows(0, count).into_owned();
        if let Some((of_lines, factors)) = lines {
            let mut shared = cross(of_lines, &columns[..count * rows], rows);
            factors.l_dirty().solve_lower_triangular_unchecked_mut(&mut shared);
            matrix -= shared.tr_mul(&shared);
            let charges = self.by_cuts(output, &charge_pulls(blend, targets));
            let slopes = charges.chunks(rows).map(|column| base.own_miss_weight / 2.0 * column.iter().sum::<f64>());
            gradient -= DVector::from_iterator(count, slopes);
        }
        NormalEquations { matrix, gradient }
    }

    /// The derivatives of something by each cut's two numbers, one column after another, given its derivatives by the
    /// logarithm of each rule's strength.
    fn by_cuts(&self, output: usize, pulls: &[Vec<f64>]) -> Vec<f64> {
        let rows = self.firing.sample.len;
        let mut columns = vec![0.0; 2 * self.model.cuts.len() * rows];
        for (rule, pulls) in self.model.bases[output].rules.iter().zip(pulls) {
            for &test in &rule.tests {
                let Test::Side { cut, is_above } = test else { continue };
                let (others, sign) =
                    (&self.firing.sides[cut][usize::from(!is_above)], if is_above { 1.0 } else { -1.0 });
                let by_logit = columns[2 * cut * rows..].iter_mut().zip(pulls.iter().zip(others));
                by_logit.for_each(|(sum, (pull, other))| *sum += sign * pull * other);
            }
        }
        for (cut, both) in self.model.cuts.iter().zip(columns.chunks_mut(2 * rows)) {
            let (by_position, by_width) = both.split_at_mut(rows);
            for ((a, b), &x) in by_position.iter_mut().zip(by_width).zip(&self.firing.sample.inputs[cut.input].values) {
                let by_logit = if a.abs() < 1e-30 { 0.0 } else { *a };
                [*a, *b] = cut.derivatives(x).map(|derivative| derivative * by_logit);
            }
        }
        columns
    }
}

/// For each rule, the square of its own miss in each row, times its share of the row.
fn own_misses<'a>(blend: &'a Blend, targets: &'a Targets) -> impl Iterator<Item = impl Iterator<Item = f64>> {
    let targets = if let Targets::Numbers(targets) = targets { &targets[..] } else { &[] };
    blend.shares.iter().zip(&blend.values).map(move |(shares, values)| {
        shares.iter().zip(values).zip(targets).map(|((share, value), target)| share * (value - target).powi(2))
    })
}

/// The derivatives of each row's own misses by the logarithm of each rule's strength.
fn charge_pulls(blend: &Blend, targets: &Targets) -> Vec<Vec<f64>> {
    let mut pulls: Vec<Vec<f64>> = own_misses(blend, targets).map(Vec::from_iter).collect();
    let sums: Vec<f64> = (0..blend.results.len()).map(|row| pulls.iter().map(|own| own[row]).sum()).collect();
    for (own, shares) in pulls.iter_mut().zip(&blend.shares) {
        own.iter_mut().zip(shares.iter().zip(&sums)).for_each(|(pull, (share, sum))| *pull -= share * sum);
    }
    pulls
}
