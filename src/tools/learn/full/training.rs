//! Tunes a model's sets, and solves for its lines at each step (variable projection).

use nalgebra::{Cholesky, DMatrix, Dyn};
use rayon::prelude::*;

use super::firing::{Block, Firing};
use super::model::{Conclusion, Model};
use crate::tools::learn::rows::Rows;
use crate::tools::numerics::columns::{cross, gram};
use crate::tools::numerics::least_squares::{NormalEquations, Solver};
use crate::tools::progress::Progress;

/// Training ends after so many steps in a row that gain next to nothing.
const MAX_STALLS: usize = 3;
/// The least variance for classes. Ever narrower sets can often part them perfectly, but do worse on new rows.
const CLASS_VARIANCE: f64 = 0.05;

/// Trains models on one set of rows.
pub struct Trainer {
    blocks: Vec<Block>,
    rows: usize,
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

impl Trainer {
    pub fn new(rows: &Rows, ridge: f64) -> Self {
        Self { blocks: Block::all(rows), rows: rows.len(), ridge, global: rows.linear_fit() }
    }

    /// The model before any step and after each of at most so many. It is empty if the lines cannot be found.
    pub fn history(&self, start: Model, steps: usize, progress: &Progress) -> Vec<Model> {
        let Some(mut solved) = self.solve(start) else { return Vec::new() };
        let (mut history, unknowns) = (vec![solved.model.clone()], solved.model.unknowns());
        let steps = if unknowns.is_empty() { 0 } else { steps };
        let min_variance = if solved.model.has_lines() { 1e-12 } else { CLASS_VARIANCE };
        let mut solver = Solver::new(unknowns, self.rows, solved.squares, min_variance);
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
            return Some(Solved { squares: model.tally_of(&self.blocks).squares, model, factors: None });
        }
        let count = self.line_unknowns(&model);
        // The shares sum to 1, so each rule need only make up what the global line leaves.
        let products = self.sum(|block| {
            let mut columns = Firing::new(&model, block).line_columns(self.global.len());
            columns.extend(block.misses(&block.along(&self.global)));
            gram(&columns, block.targets.len())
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
        let products = self.sum(|block| {
            let (firing, rows) = (Firing::new(model, block), block.targets.len());
            let (mut columns, results) = firing.derivatives();
            columns.extend(block.misses(&results));
            let mut products = gram(&columns, rows).resize_vertically(sets + 1 + lines, 0.0);
            if lines > 0 {
                let with_lines = cross(&firing.line_columns(self.global.len()), &columns[..sets * rows], rows);
                products.view_mut((sets + 1, 0), (lines, sets)).copy_from(&with_lines);
            }
            products
        });
        let mut matrix = products.view((0, 0), (sets, sets)).into_owned();
        if let Some(factors) = &solved.factors {
            let mut shared = products.view((sets + 1, 0), (lines, sets)).into_owned();
            factors.l_dirty().solve_lower_triangular_unchecked_mut(&mut shared);
            matrix -= gram(shared.as_slice(), lines);
        }
        NormalEquations { matrix, gradient: products.column(sets).rows(0, sets).into_owned() }
    }

    fn line_unknowns(&self, model: &Model) -> usize {
        if model.has_lines() { model.rules.len() * self.global.len() } else { 0 }
    }

    /// Adds up the blocks' matrices in their order, so the number of threads changes nothing.
    fn sum(&self, of_block: impl Fn(&Block) -> DMatrix<f64> + Sync) -> DMatrix<f64> {
        let matrices = self.blocks.chunks(8).flat_map(|some| some.par_iter().map(&of_block).collect::<Vec<_>>());
        matrices.reduce(|sum, matrix| sum + matrix).unwrap_or_default()
    }
}
