//! Nearest-neighbour search that is never slow, however the points lie.
//!
//! This is a k-d tree that prunes by each node's bounding box. Trees that prune by the splitting
//! plane, as the usual crates do, visit every point when thousands lie on one spot or one wall.

use std::hint::select_unpredictable;

use crate::runtime::model::{greater, lesser};
use crate::tools::sim::Point;

const LEAF: usize = 8;
/// A smaller tree is not worth a second thread.
const PARALLEL: usize = 8192;

pub struct Tree {
    /// Each point with its index in the list that was given. A node is a stretch of these.
    points: Vec<(Point, usize)>,
    /// Each node's least and greatest corner, a node before its two halves.
    boxes: Vec<[Point; 2]>,
}

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The neighbour's place among the points that were indexed.
    pub index: usize,
    pub position: Point,
    /// How far the neighbour is from the point that was asked about.
    pub distance: f64,
}

impl Tree {
    pub fn new(points: impl Iterator<Item = Point>) -> Self {
        let mut points: Vec<(Point, usize)> = points.zip(0..).collect();
        let mut boxes = vec![[Point::default(); 2]; 2 * points.len().div_ceil(LEAF).next_power_of_two() - 1];
        build(&mut points, &mut boxes);
        Self { points, boxes }
    }

    /// The point nearest to `to`, leaving out the one at index `except`.
    #[inline(always)]
    pub fn nearest(&self, to: Point, except: Option<usize>) -> Option<Neighbour> {
        let mut search =
            Search { tree: self, to, except: except.unwrap_or(usize::MAX), best: usize::MAX, square: f64::INFINITY };
        match self.boxes.len() {
            1 => search.scan_leaf(0, self.points.len()),
            nodes => search.visit(0, self.points.len(), 0, nodes),
        }
        let &(position, index) = self.points.get(search.best)?;
        Some(Neighbour { index, position, distance: search.square.sqrt() })
    }

    /// Up to `N` points nearer to `to` than `radius`, the nearest first, leaving out the one at index `except`.
    pub fn around<const N: usize>(
        &self,
        to: Point,
        radius: f64,
        except: Option<usize>,
    ) -> impl Iterator<Item = Neighbour> {
        let mut best = [(radius * radius, usize::MAX); N];
        let search = Search { tree: self, to, except: except.unwrap_or(usize::MAX), best: usize::MAX, square: 0.0 };
        search.gather((0, self.points.len(), 0), self.boxes.len(), &mut best);
        best.into_iter().map_while(|(square, place)| {
            self.points.get(place).map(|&(position, index)| Neighbour { index, position, distance: square.sqrt() })
        })
    }
}

/// The point nearest to `to`, by looking at each one. For a few searches that is quicker than building a [`Tree`].
pub fn scan(points: impl Iterator<Item = Point>, to: Point) -> Option<Neighbour> {
    let (mut best, mut least) = (None, f64::INFINITY);
    for (index, position) in points.enumerate() {
        let square = (position - to).dot(position - to);
        if square < least {
            (best, least) = (Some((index, position)), square);
        }
    }
    best.map(|(index, position)| Neighbour { index, position, distance: least.sqrt() })
}

fn build(points: &mut [(Point, usize)], boxes: &mut [[Point; 2]]) {
    let empty = [Point::new(f64::INFINITY, f64::INFINITY), Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY)];
    let grow = |[min, max]: [Point; 2], (p, _): &(Point, usize)| {
        [Point::new(lesser(min.x, p.x), lesser(min.y, p.y)), Point::new(greater(max.x, p.x), greater(max.y, p.y))]
    };
    let Some((own, below)) = boxes.split_first_mut() else { return };
    *own = points.iter().fold(empty, grow);
    if below.is_empty() {
        return;
    }
    let (size, middle) = (own[1] - own[0], points.len() / 2);
    if size.x > size.y {
        points.select_nth_unstable_by(middle, |a, b| a.0.x.total_cmp(&b.0.x));
    } else {
        points.select_nth_unstable_by(middle, |a, b| a.0.y.total_cmp(&b.0.y));
    }
    let ((left, right), (left_boxes, right_boxes)) = (points.split_at_mut(middle), below.split_at_mut(below.len() / 2));
    if middle >= PARALLEL {
        rayon::join(|| build(left, left_boxes), || build(right, right_boxes));
    } else {
        build(left, left_boxes);
        build(right, right_boxes);
    }
}

/// One search of a tree. Which half is nearer, and which point, are chosen without branches: the processor could not
/// foresee them, and a wrong guess costs as much as a whole leaf.
struct Search<'a> {
    tree: &'a Tree,
    to: Point,
    except: usize,
    /// The place of the nearest point so far among the tree's points, or past their end if there is none yet.
    best: usize,
    /// The square of the distance to `best`.
    square: f64,
}

impl Search<'_> {
    /// Searches a node, given the start and the length of its stretch of points and of boxes.
    fn visit(&mut self, start: usize, count: usize, node: usize, nodes: usize) {
        if nodes <= 1 {
            return self.scan_leaf(start, count);
        }
        for ((start, count, node), square) in self.halves(start, count, node, nodes) {
            if square < self.square {
                self.visit(start, count, node, nodes / 2);
            }
        }
    }

    /// Searches a node for several points. `best` has the square of each one's distance and its place, the nearest first.
    fn gather(&self, (start, count, node): (usize, usize, usize), nodes: usize, best: &mut [(f64, usize)]) {
        let last = best.len() - 1;
        if nodes <= 1 {
            for (place, &(point, index)) in (start..).zip(&self.tree.points[start..][..count]) {
                let square = (point - self.to).dot(point - self.to);
                if square < best[last].0 && index != self.except {
                    let at = best.partition_point(|(other, _)| *other <= square);
                    best.copy_within(at..last, at + 1);
                    best[at] = (square, place);
                }
            }
            return;
        }
        for (half, square) in self.halves(start, count, node, nodes) {
            if square < best[last].0 {
                self.gather(half, nodes / 2, best);
            }
        }
    }

    /// The start, the count and the node of each half of a node, with the square of its distance. The nearer is first.
    #[inline(always)]
    fn halves(&self, start: usize, count: usize, node: usize, nodes: usize) -> [((usize, usize, usize), f64); 2] {
        let middle = count / 2;
        let halves = [(start, middle, node + 1), (start + middle, count - middle, node + 1 + nodes / 2)];
        let squares = [self.square_to(halves[0].2), self.square_to(halves[1].2)];
        let nearer = usize::from(squares[1] < squares[0]);
        [nearer, 1 - nearer].map(|half| (halves[half], squares[half]))
    }

    #[inline(always)]
    fn scan_leaf(&mut self, start: usize, count: usize) {
        let (mut best, mut least) = (self.best, self.square);
        for (place, &(point, index)) in (start..).zip(&self.tree.points[start..][..count]) {
            if index != self.except {
                let square = (point - self.to).dot(point - self.to);
                (best, least) = (select_unpredictable(square < least, place, best), lesser(square, least));
            }
        }
        (self.best, self.square) = (best, least);
    }

    #[inline]
    fn square_to(&self, node: usize) -> f64 {
        let [min, max] = self.tree.boxes[node];
        let gap = |min: f64, at: f64, max: f64| at - greater(lesser(at, max), min);
        let gap = Point::new(gap(min.x, self.to.x, max.x), gap(min.y, self.to.y, max.y));
        gap.dot(gap)
    }
}
