//! The little that the solvers need of small square matrices.

use std::ops::{Index, IndexMut};

/// Its rows lie one after another.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub fn from_fn(size: usize, cell: impl Fn(usize, usize) -> f64) -> Self {
        Self { size, cells: (0..size * size).map(|index| cell(index / size, index % size)).collect() }
    }

    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, |row, column| f64::from(row == column))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    pub fn is_finite(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_finite())
    }

    /// The greatest sum of sizes in a row, which no eigenvalue exceeds.
    pub fn norm(&self) -> f64 {
        (0..self.size).map(|row| self.row(row).iter().map(|cell| cell.abs()).sum()).fold(0.0, f64::max)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { size: self.size, cells: self.cells.iter().map(|cell| cell * factor).collect() }
    }

    /// This matrix plus the product of two others.
    pub fn plus_product(mut self, left: &Self, right: &Self) -> Self {
        for (row, sums) in self.cells.chunks_exact_mut(self.size.max(1)).enumerate() {
            for (inner, factor) in left.row(row).iter().enumerate().filter(|(_, factor)| **factor != 0.0) {
                sums.iter_mut().zip(right.row(inner)).for_each(|(sum, cell)| *sum += factor * cell);
            }
        }
        self
    }

    /// Replaces it by its LU factors, with partial pivoting. A singular matrix leaves factors with
    /// which [`Self::solve`] gives no finite result.
    pub fn factorise(&mut self, pivots: &mut [usize]) {
        for (column, pivot) in pivots.iter_mut().enumerate() {
            let size_at = |row: usize| self[(row, column)].abs();
            *pivot = (column..self.size).max_by(|&a, &b| size_at(a).total_cmp(&size_at(b))).unwrap_or(column);
            (0..self.size).for_each(|at| self.cells.swap(column * self.size + at, *pivot * self.size + at));
            for row in column + 1..self.size {
                let factor = self[(row, column)] / self[(column, column)];
                self[(row, column)] = factor;
                if factor != 0.0 {
                    (column + 1..self.size).for_each(|at| self[(row, at)] -= factor * self[(column, at)]);
                }
            }
        }
    }

    /// Of the factorised matrix.
    pub fn has_positive_determinant(&self, pivots: &[usize]) -> bool {
        let flips = pivots.iter().enumerate().filter(|&(row, &pivot)| (row != pivot) != (self[(row, row)] < 0.0));
        flips.count().is_multiple_of(2)
    }

    /// Solves the factorised system in place.
    pub fn solve(&self, pivots: &[usize], values: &mut [f64]) {
        pivots.iter().enumerate().for_each(|(row, &pivot)| values.swap(row, pivot));
        for row in 0..self.size {
            values[row] -= dot(&self.row(row)[..row], values);
        }
        for row in (0..self.size).rev() {
            values[row] = (values[row] - dot(&self.row(row)[row + 1..], &values[row + 1..])) / self[(row, row)];
        }
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}
