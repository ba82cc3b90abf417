//! Further rows that are drawn around the real ones, so that a border between classes follows their spread.
//!
//! In a small table the classes can often be parted by one sharp cut that passes close to a few rows. Rows that are
//! drawn as each row's neighbours vary (a smoothed bootstrap) bring in the inputs that also tell the classes apart.

use crate::tools::learn::rows::Rows;
use crate::tools::numerics::statistics::normal;
use crate::tools::sim::stream;

/// Only tables of up to so many rows are smoothed. They are filled up to so many times their rows, and to at most so
/// many in all.
pub const MAX_REAL_ROWS: usize = 600;
const FACTOR: usize = 8;
const MAX_ROWS: usize = 1000;
/// A row's neighbours are the nearest third of its class, and at least so many.
const MIN_NEIGHBOURS: usize = 25;
/// A drawn row keeps this share of its real row's distance from the neighbours' mean. The rest of the spread is random.
const KEPT: f64 = 0.45;
/// A number with fewer values than this is a code or a count, and keeps its value.
const MIN_VALUES: usize = 6;

/// The rows with drawn ones after them. The rows must have one output, which has classes.
pub fn smoothed(rows: &Rows) -> Rows {
    let is_free = |&input: &usize| rows.choices()[input] == 0 && rows.distinct(input) >= MIN_VALUES;
    let free: Vec<usize> = (0..rows.width()).filter(is_free).collect();
    let neighbours: Vec<Vec<usize>> = (0..rows.len()).map(|row| neighbours(rows, row)).collect();
    let (mut random, count) = (stream(0, 0), MAX_ROWS.min(FACTOR * rows.len()) - rows.len());
    let sources = (0..rows.len()).chain((0..count).map(|index| index * rows.len() / count));
    let mut cells: Vec<f64> = sources.clone().flat_map(|row| rows.row(row).0).copied().collect();
    for (drawn, source) in cells.chunks_mut(rows.width()).zip(sources.clone()).skip(rows.len()) {
        let near = &neighbours[source];
        let spread = ((1.0 - KEPT * KEPT) / near.len() as f64).sqrt();
        let mut weights: Vec<f64> = near.iter().map(|_| spread * normal(&mut random)).collect();
        // The weights then sum to what the real row leaves, so that the drawn rows are centred on the neighbours' mean.
        let shift = (1.0 - KEPT - weights.iter().sum::<f64>()) / near.len() as f64;
        weights.iter_mut().for_each(|weight| *weight += shift);
        for &input in &free {
            let mixed: f64 = near.iter().zip(&weights).map(|(&row, weight)| weight * rows.row(row).0[input]).sum();
            drawn[input] = (KEPT * drawn[input] + mixed).clamp(0.0, 1.0);
        }
    }
    Rows::new(rows.choices().to_vec(), cells, vec![sources.map(|row| rows.row(row).1).collect()])
}

/// The rows of a row's class that lie nearest to it, itself included.
fn neighbours(rows: &Rows, row: usize) -> Vec<usize> {
    let (own, class) = rows.row(row);
    let distance = |other: &[f64]| own.iter().zip(other).map(|(a, b)| (a - b).powi(2).min(1.0)).sum::<f64>();
    let alike = rows.iter().enumerate().filter(|(_, (_, target))| *target == class);
    let mut alike: Vec<(f64, usize)> = alike.map(|(index, (other, _))| (distance(other), index)).collect();
    alike.sort_by(|a, b| a.0.total_cmp(&b.0));
    alike.iter().take(MIN_NEIGHBOURS.max(alike.len() / 3)).map(|&(_, index)| index).collect()
}
