//! Point lists for curves that the model has no shape for.

use crate::runtime::model::{Range, Shape, greater, lesser};

/// How many straight pieces stand for the curve.
pub const STEPS: u32 = 2000;

/// Follows `degree` over `range`. Degrees are kept from 0 to 1, and NaN counts as 0.
pub fn following(range: Range, degree: impl Fn(f64) -> f64) -> Shape {
    let points: Vec<[f64; 2]> = range.steps(STEPS).map(|x| [x, lesser(greater(degree(x), 0.0), 1.0)]).collect();
    // A level run needs only its two ends.
    let runs = points.chunk_by(|a, b| a[1] == b[1]);
    Shape::Points(runs.flat_map(|run| run.iter().step_by((run.len() - 1).max(1))).copied().collect())
}
