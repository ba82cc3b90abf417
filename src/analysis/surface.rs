//! An output over a grid of one or two inputs.

use rayon::prelude::*;

use crate::model::Range;
use crate::progress::Progress;
use crate::project::Chain;

/// Which output to show, against which inputs, and where the others stand.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    /// The output's index.
    pub output: usize,
    /// An input's index and range.
    pub across: (usize, Range),
    /// The same for the second axis, if there is one.
    pub up: Option<(usize, Range)>,
    /// A value for every input.
    pub point: Vec<f64>,
}

/// Values at evenly spaced points, both ends included, row by row from the bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// How many points there are across.
    pub columns: usize,
    /// How many points there are going up.
    pub rows: usize,
    /// The output at each point.
    pub values: Vec<f64>,
    /// Whether a rule gave each value, rather than the fallback.
    pub fired: Vec<bool>,
}

impl Surface {
    /// `side` points along each axis. `None` if it is cancelled, or the slice does not fit the chain.
    pub fn of(chain: &Chain, slice: &Slice, side: usize, progress: &Progress) -> Option<Self> {
        let port = chain.output_ports().nth(slice.output)?;
        let rows = if slice.up.is_some() { side } else { 1 };
        let along = |(input, range): (usize, Range), index: usize, point: &mut [f64]| {
            point[input] = range.at(index as f64 / (side - 1) as f64)
        };
        let row = |row: usize| {
            let (mut point, mut outputs, mut scratch) =
                (slice.point.clone(), vec![0.0; chain.output_names().len()], chain.scratch());
            if let Some(up) = slice.up {
                along(up, row, &mut point);
            }
            let cell = |column| {
                along(slice.across, column, &mut point);
                chain.evaluate(&point, &mut outputs, &mut scratch).ok().filter(|()| !progress.is_cancelled())?;
                Some((outputs[slice.output], scratch.fired(port)))
            };
            (0..side).map(cell).collect::<Option<Vec<_>>>()
        };
        let cells: Vec<Vec<(f64, bool)>> =
            (0..rows).into_par_iter().with_min_len(32).map(row).collect::<Option<_>>()?;
        let (values, fired) = cells.into_iter().flatten().unzip();
        Some(Self { columns: side, rows, values, fired })
    }

    /// This surface less another of the same size.
    pub fn minus(mut self, other: &Self) -> Self {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value -= other);
        self
    }
}
