//! Numbers for a compiler that works in double precision, but reads only literals that fit in single.
//!
//! Such a number is written as one that fits, times a power of two. That rounds nothing.

use crate::runtime::model::math;
use crate::tools::codegen::program::Table;

/// The step between exponents. Single precision reaches further than this in both directions.
const EXPONENT_STEP: i32 = 100;

/// Whether a literal can stand for the number.
pub fn fits(number: f64) -> bool {
    number == 0.0 || (f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX)).contains(&number.abs())
}

/// A number that fits, and the power of two that takes it to `finite`.
pub fn split(finite: f64) -> (f64, i32) {
    let (mut scaled, mut exponent) = (finite, 0);
    while scaled.is_finite() && !fits(scaled) {
        let step = if scaled.abs() < 1.0 { -EXPONENT_STEP } else { EXPONENT_STEP };
        (scaled, exponent) = (scaled * math::powi(2.0, -step), exponent + step);
    }
    (scaled, exponent)
}

/// The table's columns that have a number that does not fit.
pub fn unfit_columns(table: &Table) -> Vec<usize> {
    (0..table.width).filter(|&column| table.cells.chunks(table.width).any(|row| !fits(row[column]))).collect()
}

/// A row with its numbers made to fit, and then the power of two for each of `columns`.
pub fn split_row<'a>(row: &'a [f64], columns: &'a [usize]) -> impl Iterator<Item = f64> + 'a {
    let scaled = row.iter().enumerate().map(|(at, &cell)| if columns.contains(&at) { split(cell).0 } else { cell });
    scaled.chain(columns.iter().map(|&column| f64::from(split(row[column]).1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_loses_nothing() {
        for number in [f64::MAX, f64::MIN, 5e-324, -1.1e-38, 3.5e38, 1e-300, 0.1, 0.0] {
            let (scaled, exponent) = split(number);
            assert!(fits(scaled), "{number}");
            assert_eq!(scaled * 2f64.powf(exponent.into()), number);
        }
    }
}
