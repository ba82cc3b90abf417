//! Snapping to round values and to the corners of other sets.

use fuzzyforge::internal::model::{Variable, number};

use crate::editor::ui::widgets::Axes;

/// How near, in points on the screen, a corner draws a handle to it.
const REACH: f64 = 6.0;

pub struct Snap {
    targets: Vec<f64>,
    per_point: f64,
}

/// Where something was dropped.
pub struct Snapped {
    pub value: f64,
    /// The neighbour's corner or the range's end that was snapped to, to be shown as a guide.
    pub guide: Option<f64>,
}

impl Snap {
    /// The snapping for a drag of the set at `dragged`.
    pub fn new(axes: &Axes, variable: &Variable, dragged: usize) -> Self {
        let others = variable.sets.iter().enumerate().filter(|(index, _)| *index != dragged);
        let corners = others.flat_map(|(_, set)| set.function.positions());
        Self { targets: corners.chain([variable.range.min, variable.range.max]).collect(), per_point: axes.per_point() }
    }

    /// Snaps one point. With `free` it is only rounded to what a pointer can mean.
    pub fn point(&self, x: f64, free: bool) -> Snapped {
        let guide =
            self.targets.iter().copied().filter(|_| !free).min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()));
        let guide = guide.filter(|target| (target - x).abs() <= REACH * self.per_point);
        let step = number::round_step(self.per_point * if free { 0.2 } else { 2.5 });
        Snapped { value: guide.unwrap_or_else(|| number::round_to(x, step)), guide }
    }

    /// Snaps a move of a whole shape, so that one of its `positions` meets a neighbour or else the
    /// move is round.
    pub fn shift(&self, positions: &[f64], by: f64, free: bool) -> Snapped {
        let meetings = positions.iter().filter_map(|x| self.point(x + by, free).guide.map(|guide| (guide - x, guide)));
        match meetings.min_by(|a, b| (a.0 - by).abs().total_cmp(&(b.0 - by).abs())) {
            Some((value, guide)) => Snapped { value, guide: Some(guide) },
            None => Self { targets: Vec::new(), ..*self }.point(by, free),
        }
    }
}
