//! The outlines of the part of a grid that reaches a level, by marching squares.

use std::collections::BTreeMap;

use super::canvas::Point;

/// A grid point's column and row. A ring of points that are always outside surrounds the grid.
type Node = [isize; 2];
/// A side of a cell that an outline crosses: the node inside the region, and the one outside.
type Crossing = [Node; 2];

/// Closed outlines around the points of a square grid at which `value` reaches `level`, as fractions of the grid's
/// side. `value` takes a point's index, counted row by row.
pub fn outlines(side: usize, value: impl Fn(usize) -> f64, level: f64) -> Vec<Vec<Point>> {
    let last = side as isize - 1;
    let at = |[column, row]: Node| match (0..=last).contains(&column) && (0..=last).contains(&row) {
        true => value(row as usize * side + column as usize),
        false => f64::NAN,
    };
    let mut next = BTreeMap::<Crossing, Crossing>::new();
    for (column, row) in (-1..=last).flat_map(|row| (-1..=last).map(move |column| (column, row))) {
        let corners = [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]];
        let inside = corners.map(|node| at(node) >= level);
        // Going round the cell, each way out of the region is joined to the next way in.
        for out in (0..4).filter(|&at| inside[at] && !inside[(at + 1) % 4]) {
            let back = (out + 2..).find(|at| inside[at % 4]).expect("the corner that was left is inside");
            next.insert([corners[out], corners[(out + 1) % 4]], [corners[back % 4], corners[(back - 1) % 4]]);
        }
    }
    let place = |[inner, outer]: Crossing| {
        let share = Some((at(inner) - level) / (at(inner) - at(outer))).filter(|it| it.is_finite()).unwrap_or(0.5);
        [0, 1].map(|axis| {
            ((inner[axis] as f64 + share * (outer[axis] - inner[axis]) as f64) / last as f64).clamp(0.0, 1.0)
        })
    };
    let mut found = Vec::new();
    while let Some((start, mut crossing)) = next.pop_first() {
        let mut outline = vec![place(start)];
        while let Some(following) = next.remove(&crossing) {
            outline.push(place(crossing));
            crossing = following;
        }
        found.push(outline);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_has_an_outer_and_an_inner_outline() {
        let from_middle = |[x, y]: Point| (x - 0.5).hypot(y - 0.5);
        let radius = |index: usize| from_middle([(index % 41) as f64 / 40.0, (index / 41) as f64 / 40.0]);
        let found = outlines(41, |index| -(radius(index) - 0.3).abs(), -0.1);
        assert_eq!(found.len(), 2);
        for (outline, expected) in found.iter().zip([0.4, 0.2]) {
            assert!(outline.len() > 40 && outline.iter().all(|&point| (from_middle(point) - expected).abs() < 0.002));
        }
    }
}
