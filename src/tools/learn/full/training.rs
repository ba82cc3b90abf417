//! Tunes a model's sets, and solves for its lines at each step (variable projection).

use nalgebra::{Cholesky, DMatrix, Dyn};
use rayon::prelude::*;

use super::model::{Conclusion, Firing, Model};
use crate::tools::learn::rows::{Rows, Target, line_terms, on_line};
use crate::tools::numerics::least_squares::{NormalEquations, Solver, gram};
use crate::tools::progress::Progress;

/// Rows are summed in blocks of this size, in order, so the number of threads changes nothing.
const BLOCK: usize = 512;
/// Training ends after so many steps in a row that gain next to nothing.
const MAX_STALLS: usize = 3;
/// The least variance for classes. Ever narrower sets can often part them perfectly, but do worse on new rows.
const CLASS_VARIANCE: f64 = 0.05;

/// Trains models on one set of rows.
pub struct Trainer<'a> {
    rows: &'a Rows,
    /// How strongly each rule's line is drawn toward `global`.
    ridge: f64,
    /// The line that fits all rows best.
    global: Vec<f64>,
}

/// A model whose lines suit its sets.
struct Solved {
    model: Model,
    /// The sum of squared misses, with the ridge's penalty.
    squares: f64,
    /// The factors of the lines' normal equations.
    factors: Option<Cholesky<f64, Dyn>>,
}

impl<'a> Trainer<'a> {
    pub fn new(rows: &'a Rows, ridge: f64) -> Self {
        Self { rows, ridge, global: rows.linear_fit() }
    }

    /// The model before any step and after each of at most so many. It is empty if the lines cannot be found.
    pub fn history(&self, start: Model, steps: usize, progress: &Progress) -> Vec<Model> {
        let Some(mut solved) = self.solve(start) else { return Vec::new() };
        let (mut history, unknowns) = (vec![solved.model.clone()], solved.model.unknowns());
        let steps = if unknowns.is_empty() { 0 } else { steps };
        let min_variance = if solved.model.has_lines() { 1e-12 } else { CLASS_VARIANCE };
        let mut solver = Solver::new(unknowns, self.rows.len(), solved.squares, min_variance);
        while history.len() <= steps && solver.stalls() < MAX_STALLS && !progress.is_cancelled() {
            let measure = |position: &[f64]| self.solve(solved.model.moved(position)).map(|next| (next.squares, next));
            if let Some(next) = solver.step(&self.equations(&solved), measure) {
                history.push(next.model.clone());
                solved = next;
            }
        }
        history
    }

    pub fn train(&self, start: Model, steps: usize, progress: &Progress) -> Option<Model> {
        self.history(start, steps, progress).pop()
    }

    fn solve(&self, mut model: Model) -> Option<Solved> {
        if !model.has_lines() {
            return Some(Solved { squares: model.tally(self.rows).squares, model, factors: None });
        }
        let count = self.line_unknowns(&model);
        // The shares sum to 1, so each rule need only make up what the global line leaves.
        let products = self.products(&model, 1, |row, target, _, rest| {
            rest[0] = target.value() - on_line(&self.global, row);
        });
        let mut matrix = products.view((0, 0), (count, count)).into_owned();
        matrix.set_diagonal(&matrix.diagonal().add_scalar(self.ridge));
        let (factors, wanted) = (matrix.cholesky()?, products.view((0, count), (count, 1)));
        let departures = factors.solve(&wanted);
        for (rule, own) in model.rules.iter_mut().zip(departures.as_slice().chunks(self.global.len())) {
            rule.conclusion =
                Conclusion::Line(own.iter().zip(&self.global).map(|(own, global)| own + global).collect());
        }
        let squares = (products[(count, count)] - departures.dot(&wanted)).max(0.0);
        Some(Solved { model, squares, factors: Some(factors) })
    }

    /// The equations for the sets, less what the lines could make up for a move (Kaufman, 1975).
    fn equations(&self, solved: &Solved) -> NormalEquations {
        let model = &solved.model;
        let (lines, sets) = (self.line_unknowns(model), model.sets.len() * model.family.unknowns());
        let products = self.products(model, sets + 1, |row, target, firing, rest| {
            rest[sets] = target.value() - model.gradient(row, target, firing, &mut rest[..sets]);
        });
        let mut matrix = products.view((lines, lines), (sets, sets)).into_owned();
        if let Some(factors) = &solved.factors {
            let mut shared = products.view((0, lines), (lines, sets)).into_owned();
            factors.l_dirty().solve_lower_triangular_unchecked_mut(&mut shared);
            matrix -= shared.transpose() * shared;
        }
        NormalEquations { matrix, gradient: products.column(lines + sets).rows(lines, sets).into_owned() }
    }

    fn line_unknowns(&self, model: &Model) -> usize {
        if model.has_lines() { model.rules.len() * self.global.len() } else { 0 }
    }

    /// AᵀA, where a row of A has what the lines' numbers multiply, and then `more` values from `fill`.
    fn products(
        &self,
        model: &Model,
        more: usize,
        fill: impl Fn(&[f64], Target, &Firing, &mut [f64]) + Sync,
    ) -> DMatrix<f64> {
        let (lines, terms) = (self.line_unknowns(model), self.global.len());
        let width = lines + more;
        let of_block = |&first: &usize| {
            let (mut design, mut firing) = (vec![0.0; width * BLOCK.min(self.rows.len() - first)], Firing::default());
            for (index, values) in design.chunks_mut(width).enumerate() {
                let ((row, target), (of_lines, rest)) = (self.rows.row(first + index), values.split_at_mut(lines));
                model.fire(row, &mut firing);
                for (own, &share) in of_lines.chunks_mut(terms).zip(&firing.shares) {
                    own.iter_mut().zip(line_terms(row)).for_each(|(own, term)| *own = share * term);
                }
                fill(row, target, &firing, rest);
            }
            // Products of tiny values are subnormal, which processors are very slow at.
            design.iter_mut().filter(|value| value.abs() < 1e-30).for_each(|value| *value = 0.0);
            gram(&design, width)
        };
        let (blocks, mut sum) = (Vec::from_iter((0..self.rows.len()).step_by(BLOCK)), DMatrix::zeros(width, width));
        for some in blocks.chunks(8) {
            some.par_iter().map(of_block).collect::<Vec<_>>().into_iter().for_each(|block| sum += block);
        }
        sum
    }
}
