//! Stepwise regression: which columns of a least-squares problem are worth having.
//!
//! Each function takes the products of the columns, with the target as the last column. The sweep operator (Beaton,
//! 1964) takes a column into the fit or out of it.

use nalgebra::DMatrix;

/// A column is left out if the others explain all but this share of it.
const MIN_OWN_SHARE: f64 = 1e-7;
/// The mean square miss below which a fit counts as exact, so that rounding earns no column a place.
const LEAST_VARIANCE: f64 = 1e-8;

/// A column's part in the fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Required,
    Chosen,
    Left,
}

struct Sweep {
    matrix: DMatrix<f64>,
    /// Each column's product with itself, before any sweep.
    sizes: Vec<f64>,
}

impl Sweep {
    fn new(matrix: DMatrix<f64>) -> Self {
        Self { sizes: matrix.diagonal().as_slice().to_vec(), matrix }
    }

    /// The sum of the squared misses.
    fn squares(&self) -> f64 {
        self.matrix[self.matrix.len() - 1]
    }

    /// Whether a column that is out of the fit has anything of its own to add.
    fn can_enter(&self, column: usize) -> bool {
        self.matrix[(column, column)] > MIN_OWN_SHARE * self.sizes[column]
    }

    /// How far the squares would fall if a column entered, or rise if it left.
    fn worth(&self, column: usize) -> f64 {
        self.matrix[(column, self.sizes.len() - 1)].powi(2) / self.matrix[(column, column)].abs()
    }

    fn toggle(&mut self, column: usize) {
        let (pivot, own) = (self.matrix[(column, column)], self.matrix.column(column).into_owned());
        self.matrix.ger(-1.0 / pivot, &own, &own, 1.0);
        let scaled = own / pivot.abs();
        self.matrix.set_column(column, &scaled);
        self.matrix.set_row(column, &scaled.transpose());
        self.matrix[(column, column)] = -1.0 / pivot;
    }
}

/// The columns after the first `required`, in the order in which they would enter. Those that add nothing are left out.
pub fn order(products: DMatrix<f64>, required: usize) -> Vec<usize> {
    let (mut left, mut sweep) = (Vec::from_iter(required..products.nrows() - 1), Sweep::new(products));
    (0..required).for_each(|column| sweep.toggle(column));
    let next = || {
        left.retain(|&column| sweep.can_enter(column));
        let best = (0..left.len()).rev().max_by(|&a, &b| sweep.worth(left[a]).total_cmp(&sweep.worth(left[b])))?;
        sweep.toggle(left[best]);
        Some(left.remove(best))
    };
    std::iter::from_fn(next).collect()
}

/// The sum of squared misses that is left when all columns are in the fit.
pub fn least_squares(products: DMatrix<f64>) -> f64 {
    let (count, mut sweep) = (products.nrows() - 1, Sweep::new(products));
    for column in 0..count {
        if sweep.can_enter(column) {
            sweep.toggle(column);
        }
    }
    sweep.squares().max(0.0)
}

/// Adds and drops columns until each that is chosen lowers the squares by its price times the variance of the misses.
pub fn choose(products: DMatrix<f64>, mut roles: Vec<Role>, rows: usize, prices: &[f64]) -> Vec<Role> {
    let mut sweep = Sweep::new(products);
    for starting in [Role::Required, Role::Chosen] {
        for column in (0..roles.len()).filter(|&column| roles[column] == starting).collect::<Vec<_>>() {
            match sweep.can_enter(column) {
                true => sweep.toggle(column),
                false if starting == Role::Chosen => roles[column] = Role::Left,
                false => {}
            }
        }
    }
    // The variance changes as columns come and go, so a column could otherwise do so for ever.
    for _ in 0..3 * roles.len() {
        let freedom = rows.saturating_sub(roles.iter().filter(|&&role| role != Role::Left).count()).max(1);
        let least = sweep.squares().max(0.0) / freedom as f64 + LEAST_VARIANCE;
        let worths = |role: Role| {
            let columns =
                (0..roles.len()).filter(|&it| roles[it] == role && (role == Role::Chosen || sweep.can_enter(it)));
            Vec::from_iter(columns.map(|column| (column, sweep.worth(column) / prices[column])))
        };
        let weakest = worths(Role::Chosen).into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 < least);
        let strongest =
            || worths(Role::Left).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > 1.1 * least);
        let Some((column, _)) = weakest.or_else(strongest) else { break };
        sweep.toggle(column);
        roles[column] = if roles[column] == Role::Left { Role::Chosen } else { Role::Left };
    }
    roles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::numerics::least_squares::gram;

    #[test]
    fn the_columns_that_make_the_target_are_found_among_their_likes() {
        let row = |index: i32| {
            let [a, b, c, noise] = [1.3, 2.9, 4.7, 7.1].map(|rate| (rate * f64::from(index)).sin());
            [1.0, a + b + 0.3 * c, a, b, 2.0 * b, 5.0 + 3.0 * a + 2.0 * b + 0.01 * noise]
        };
        let products = gram(&(0..60).flat_map(row).collect::<Vec<_>>(), 6);
        assert_eq!(order(products.clone(), 1)[0], 1, "the mixture says most by itself");
        let start = vec![Role::Required, Role::Chosen, Role::Left, Role::Chosen, Role::Chosen];
        let roles = choose(products.clone(), start, 60, &[6.0; 5]);
        assert_eq!(roles, [Role::Required, Role::Left, Role::Chosen, Role::Chosen, Role::Left]);
        assert!((least_squares(products) - 60.0 * 0.01 * 0.01 / 2.0).abs() < 3e-4);
    }
}
