//! The area and moment of a fixed curve clipped at any strength, without visiting its samples.
//!
//! Sort the samples by degree. Those below the strength add their own degrees, which is a prefix
//! sum. The rest each add the strength, which is the strength times a suffix sum. Both are kept for
//! every place in the order, so all that is left to do is to find the place. Equal slices of the
//! curve's height lead to within a few places of it.

use super::Moments;
use super::tables::Point;

/// How many degrees are compared at once, which beats a search. Straight sides seldom put more in a slice.
const MIN_WINDOW: usize = 4;

#[derive(Debug)]
pub struct Clipped {
    /// The distinct degrees in rising order, then infinities to fill the last window.
    degrees: Vec<f64>,
    /// The sums at each degree, and at a strength above them all.
    splits: Vec<Split>,
    /// For each slice, how many degrees lie in the slices below it.
    starts: Vec<u32>,
    slices_per_degree: f64,
    /// The most degrees in one slice. Always searching this many keeps the loop predictable.
    window: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Split {
    /// The moments of the samples below the degree.
    below: Moments,
    /// The moments of the samples at or above the degree, if each had the degree 1.
    above: Moments,
}

impl Clipped {
    /// Sorts `points`, the samples above zero. `sign` multiplies every result.
    pub(super) fn new(points: impl Iterator<Item = Point>, sign: f64) -> Self {
        let mut points: Vec<Point> = points.collect();
        // The stable sort merges runs, and a set is mostly one rising and one falling run.
        points.sort_by(|a, b| a.degree.total_cmp(&b.degree));
        let (mut degrees, mut splits) = (Vec::with_capacity(points.len() + 8), Vec::with_capacity(points.len() + 1));
        let mut below = Moments::default();
        for equal in points.chunk_by(|a, b| a.degree == b.degree) {
            let mut above = Moments::default();
            equal.iter().for_each(|point| above += point.moments.times(sign));
            degrees.push(equal[0].degree);
            splits.push(Split { below, above });
            below += above.times(equal[0].degree);
        }
        splits.push(Split { below, above: Moments::default() });
        for index in (0..degrees.len()).rev() {
            let higher = splits[index + 1].above;
            splits[index].above += higher;
        }

        let slices = 2 * degrees.len() + 1;
        let slices_per_degree = slices as f64 / degrees.last().unwrap_or(&1.0);
        let mut clipped = Self { degrees, splits, starts: vec![0; slices], slices_per_degree, window: 0 };
        for index in 0..clipped.degrees.len() {
            let slice = clipped.slice_of(clipped.degrees[index]);
            clipped.starts[slice] += 1;
        }
        clipped.window = clipped.starts.iter().copied().fold(MIN_WINDOW as u32, u32::max) as usize;
        clipped.starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        clipped.degrees.extend(std::iter::repeat_n(f64::INFINITY, clipped.window));
        clipped
    }

    #[inline(always)]
    pub fn at(&self, strength: f64) -> Moments {
        let start = self.starts[self.slice_of(strength)] as usize;
        let near = &self.degrees[start..][..self.window];
        let place = start
            + match <&[f64; MIN_WINDOW]>::try_from(near) {
                Ok(near) => near.iter().filter(|&&degree| degree < strength).count(),
                Err(_) => near.partition_point(|&degree| degree < strength),
            };
        let Split { mut below, above } = self.splits[place];
        below += above.times(strength);
        below
    }

    #[inline(always)]
    fn slice_of(&self, degree: f64) -> usize {
        ((degree * self.slices_per_degree) as u32 as usize).min(self.starts.len() - 1)
    }
}
