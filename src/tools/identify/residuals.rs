//! What a fit's misses say about the noise.

use super::projection::dot;

/// The misses are averaged in so many blocks, in which a slow disturbance stands out from fast noise.
const BLOCKS: usize = 200;
const MIN_INDEPENDENT_ROWS: f64 = 8.0;

/// The standard deviation of the part of some values that is new in each row.
pub fn noise(values: &[f64]) -> f64 {
    let squares: f64 = values.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    (squares / (2 * values.len().saturating_sub(1).max(1)) as f64).sqrt()
}

/// How many rows of white noise would tell as much as these do. Misses that drift together count as fewer.
pub fn independent_rows(misses: &[f64]) -> f64 {
    let (rows, size) = (misses.len() as f64, misses.len().div_ceil(BLOCKS));
    let sums: Vec<f64> = misses.chunks(size).map(|block| block.iter().sum()).collect();
    let covariances = (1..sums.len()).map(|lag| dot(&sums, &sums[lag..])).take_while(|&covariance| covariance > 0.0);
    let rows_as_one = (dot(&sums, &sums) + 2.0 * covariances.sum::<f64>()) / dot(misses, misses);
    (rows / rows_as_one.max(1.0)).max(MIN_INDEPENDENT_ROWS.min(rows))
}
