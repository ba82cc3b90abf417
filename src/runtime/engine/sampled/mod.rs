//! Defuzzifying on sample points.
//!
//! [`Tables`] can do it for any operators. For the commonest centroids, [`Overlaps`] and [`Summed`]
//! get the same sums without visiting the samples.

mod across;
mod clipped;
mod curve;
mod dense;
mod fitted;
mod overlaps;
mod summed;
mod tables;

use std::ops::AddAssign;

use super::quotient::Quotient;
pub use across::{MAX_SAMPLES as MAX_COLUMN_SAMPLES, Rows};
pub use curve::MAXIMUM_TOLERANCE;
pub use curve::{HALF_TOLERANCE, moments};
pub use fitted::Fitted;
pub use overlaps::Overlaps;
pub use summed::Summed;
pub use tables::Tables;

/// How many samples one engine keeps sorted. Sorting more would be felt when a set is dragged.
pub const SORTED_CELLS: usize = 1 << 18;

/// The sums of y and of x times y over the samples of a curve.
#[derive(Clone, Copy, Debug, Default)]
struct Moments {
    area: f64,
    moment: f64,
}

impl Moments {
    #[inline]
    fn times(self, factor: f64) -> Self {
        Self { area: self.area * factor, moment: self.moment * factor }
    }

    #[inline]
    fn centroid(self) -> Quotient {
        Quotient { sum: self.moment, weight: self.area }
    }
}

impl AddAssign for Moments {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.area += other.area;
        self.moment += other.moment;
    }
}
