//! Nearest-neighbour search: by a grid where that is quick and clear, and else by a tree.

use std::sync::OnceLock;

use super::grid::Grid;
use super::tree::{Neighbour, Tree};
use crate::tools::sim::Point;

/// A tree of fewer points is as quick as a grid.
const MIN_GRID_POINTS: usize = 64;

pub struct Index {
    points: Vec<Point>,
    grid: Option<Grid>,
    /// The tree, which is built only once a search needs it.
    tree: OnceLock<Tree>,
}

impl Index {
    pub fn new(points: impl Iterator<Item = Point>) -> Self {
        let points: Vec<Point> = points.collect();
        let grid = (points.len() >= MIN_GRID_POINTS).then(|| Grid::new(&points)).flatten();
        Self { points, grid, tree: OnceLock::new() }
    }

    /// Builds the tree now. That uses several threads, and so must not happen while others wait for it.
    pub fn for_many_threads(self) -> Self {
        self.tree();
        self
    }

    /// The point nearest to `to`, leaving out the one at index `except`.
    #[inline(always)]
    pub fn nearest(&self, to: Point, except: Option<usize>) -> Option<Neighbour> {
        let by_grid = self.grid.as_ref().filter(|_| except.is_none()).and_then(|grid| grid.nearest(to));
        by_grid.or_else(|| self.tree().nearest(to, except))
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(self.points.iter().copied()))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_grid_changes_no_answer() {
        let mut random = crate::tools::sim::stream(1, 0);
        // Rounding makes ties and shared spots, and the power makes a crowd and a void.
        for shape in [|x: f64| x, |x: f64| (x * 12.0).round() / 12.0, |x: f64| x.powi(6)] {
            let mut point = || Point::new(shape(random.random()), shape(random.random()));
            let points: Vec<Point> = (0..900).map(|_| point()).collect();
            let (index, mut settled) = (Index::new(points.iter().copied()), 0);
            for to in (0..3000).map(|_| point() * 1.25 - Point::new(0.125, 0.125)) {
                assert_eq!(index.nearest(to, None), index.tree().nearest(to, None));
                settled += usize::from(index.grid.as_ref().unwrap().nearest(to).is_some());
            }
            assert!(settled > 10);
        }
    }
}
