//! Arithmetic on whole columns of numbers, where learning spends its time.

use multiversion::multiversion;
use nalgebra::DMatrix;

use crate::runtime::model::math;

/// So many rows are summed side by side, which the processor does at once.
const LANES: usize = 8;
type Lanes = [f64; LANES];

/// Replaces each value with its exponential. One below -700 gives 0, since subnormal numbers slow all later sums.
#[multiversion(targets = "simd")]
pub fn exponentiate(values: &mut [f64]) {
    for value in values {
        *value = math::exp(if *value < -700.0 { f64::NEG_INFINITY } else { *value });
    }
}

#[multiversion(targets = "simd")]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let sums = chunks(a).zip(chunks(b)).fold([0.0; LANES], |sums, (a, b)| add_products(sums, a, b));
    total(sums, a, b)
}

/// AᵀA, for a matrix A that is given column by column. A general product would work out both of its halves.
pub fn gram(columns: &[f64], rows: usize) -> DMatrix<f64> {
    let mut products = products(columns, columns, rows, true);
    products.fill_upper_triangle_with_lower_triangle();
    products
}

/// AᵀB, for matrices that are given column by column.
pub fn cross(a: &[f64], b: &[f64], rows: usize) -> DMatrix<f64> {
    products(a, b, rows, false)
}

/// Multiplies three columns with two others in each pass, so that each load serves several products.
#[multiversion(targets = "simd")]
fn products(a: &[f64], b: &[f64], rows: usize, is_lower_half: bool) -> DMatrix<f64> {
    let (height, width) = (a.len() / rows, b.len() / rows);
    let mut products = DMatrix::zeros(height, width);
    for top in (0..height).step_by(3) {
        let down = [top, (top + 1).min(height - 1), (top + 2).min(height - 1)];
        let [a0, a1, a2] = [&a[down[0] * rows..][..rows], &a[down[1] * rows..][..rows], &a[down[2] * rows..][..rows]];
        for left in (0..if is_lower_half { down[2] + 1 } else { width }).step_by(2) {
            let across = [left, (left + 1).min(width - 1)];
            let [b0, b1] = [&b[across[0] * rows..][..rows], &b[across[1] * rows..][..rows]];
            let mut sums = [[[0.0; LANES]; 2]; 3];
            for (((a0, a1), a2), (b0, b1)) in chunks(a0).zip(chunks(a1)).zip(chunks(a2)).zip(chunks(b0).zip(chunks(b1)))
            {
                sums = [
                    [add_products(sums[0][0], a0, b0), add_products(sums[0][1], a0, b1)],
                    [add_products(sums[1][0], a1, b0), add_products(sums[1][1], a1, b1)],
                    [add_products(sums[2][0], a2, b0), add_products(sums[2][1], a2, b1)],
                ];
            }
            for ((row, a), sums) in down.into_iter().zip([a0, a1, a2]).zip(sums) {
                (products[(row, across[0])], products[(row, across[1])]) =
                    (total(sums[0], a, b0), total(sums[1], a, b1));
            }
        }
    }
    products
}

#[inline(always)]
fn chunks(column: &[f64]) -> std::slice::Iter<'_, Lanes> {
    column.as_chunks().0.iter()
}

#[inline(always)]
fn add_products(mut sums: Lanes, a: &Lanes, b: &Lanes) -> Lanes {
    for lane in 0..LANES {
        sums[lane] += a[lane] * b[lane];
    }
    sums
}

/// The dot product of two columns, given the sums of their whole chunks.
#[inline(always)]
fn total(sums: Lanes, a: &[f64], b: &[f64]) -> f64 {
    let rest = a.as_chunks::<LANES>().1.iter().zip(b.as_chunks::<LANES>().1);
    rest.fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_any_length_and_number_give_what_plain_loops_do() {
        for (rows, count) in [(1, 1), (7, 2), (8, 3), (29, 4), (64, 8)] {
            let values = Vec::from_iter((0..rows * count).map(|index| (index as f64).sin()));
            let matrix = DMatrix::from_column_slice(rows, count, &values);
            assert!((gram(&values, rows) - matrix.tr_mul(&matrix)).amax() < 1e-12, "{rows} by {count}");
            let first = cross(&values, &values[..rows], rows);
            assert!((first - matrix.tr_mul(&matrix.column(0))).amax() < 1e-12, "{rows} by {count}");
            assert!((dot(&values, &values) - matrix.norm_squared()).abs() < 1e-12);
        }
    }

    #[test]
    fn exponentials_agree_with_the_platforms() {
        let values = Vec::from_iter((-9999..10_000).map(|step| f64::from(step) * 0.07));
        let mut powers = [&values[..], &[-701.0, f64::MIN]].concat();
        exponentiate(&mut powers);
        assert!(values.iter().zip(&powers).all(|(value, power)| (power / value.exp() - 1.0).abs() < 1e-13));
        assert_eq!(powers[values.len()..], [0.0; 2]);
    }
}
