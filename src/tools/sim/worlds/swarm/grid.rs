//! Nearest-neighbour search on a uniform grid, which is quick for points that are spread out.
//!
//! It gives up on a crowded spot or a tie, and leaves those to the tree.

use super::tree::Neighbour;
use crate::runtime::model::{Range, greater, lesser};
use crate::tools::sim::Point;

/// The mean number of points in a cell. With so many, the nine cells around a place nearly always settle a search.
const POINTS_PER_CELL: f64 = 1.3;
/// A search gives up after looking at so many points, or so many cells to each side.
const MAX_POINTS: usize = 400;
const MAX_REACH: usize = 16;

pub struct Grid {
    origin: Point,
    cells_per_unit: f64,
    /// How many cells there are along each axis.
    side: usize,
    /// Where each cell's points start in `sorted`, row by row, and then their end.
    starts: Vec<u32>,
    /// Each point with its index in the list that was given.
    sorted: Vec<(Point, u32)>,
}

impl Grid {
    /// A grid of the points, unless there are none or they all lie on one spot.
    pub fn new(points: &[Point]) -> Option<Self> {
        let (xs, ys) = (Range::spanning(points.iter().map(|it| it.x))?, Range::spanning(points.iter().map(|it| it.y))?);
        let side = (points.len() as f64 / POINTS_PER_CELL).sqrt().ceil() as usize;
        let cells_per_unit = Some(side as f64 / xs.span().max(ys.span())).filter(|it| it.is_finite())?;
        let (starts, sorted) = (vec![0; side * side + 1], vec![Default::default(); points.len()]);
        let mut grid = Self { origin: Point::new(xs.min, ys.min), cells_per_unit, side, starts, sorted };
        let cell = |&point: &Point| grid.place(point).1.into_iter().rfold(0, |cell, along| cell * side + along) as u32;
        let cells: Vec<u32> = points.iter().map(cell).collect();
        cells.iter().for_each(|&cell| grid.starts[cell as usize] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        for ((&point, cell), index) in points.iter().zip(cells).zip(0..) {
            grid.starts[cell as usize] -= 1;
            grid.sorted[grid.starts[cell as usize] as usize] = (point, index);
        }
        Some(grid)
    }

    /// A point's place measured in cells, and the nearest cell's column and row.
    #[inline]
    fn place(&self, point: Point) -> ([f64; 2], [usize; 2]) {
        let place = [point.x - self.origin.x, point.y - self.origin.y].map(|along| along * self.cells_per_unit);
        (place, place.map(|along| (along as u32 as usize).min(self.side - 1)))
    }

    /// The one point that is nearest to `to`, unless the search gives up.
    #[inline]
    pub fn nearest(&self, to: Point) -> Option<Neighbour> {
        let ((place, cell), mut reach) = (self.place(to), 1);
        while reach <= MAX_REACH {
            let [columns, rows] = cell.map(|along| along.saturating_sub(reach)..(along + reach + 1).min(self.side));
            let (mut best, mut least, mut second, mut seen) = (0, f64::INFINITY, f64::INFINITY, 0);
            for row in rows.clone() {
                let [start, end] = [columns.start, columns.end].map(|it| self.starts[row * self.side + it] as usize);
                seen += end - start;
                if seen > MAX_POINTS {
                    return None;
                }
                for (at, &(point, _)) in (start..).zip(&self.sorted[start..end]) {
                    let square = (point - to).dot(point - to);
                    best = std::hint::select_unpredictable(square < least, at, best);
                    second = lesser(second, greater(square, least));
                    least = lesser(square, least);
                }
            }
            // Any point outside the cells that were searched is at least this far away.
            let to_edge = |along: f64, cells: std::ops::Range<usize>| {
                let below = if cells.start == 0 { f64::INFINITY } else { along - cells.start as f64 };
                lesser(below, if cells.end == self.side { f64::INFINITY } else { cells.end as f64 - along })
            };
            let distance = least.sqrt();
            if distance * self.cells_per_unit < 0.999 * to_edge(place[0], columns).min(to_edge(place[1], rows)) {
                let (position, index) = self.sorted[best];
                return (least < second).then_some(Neighbour { index: index as usize, position, distance });
            }
            reach *= 2;
        }
        None
    }
}
