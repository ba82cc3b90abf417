//! One column of a run as the few points that a plot needs.

use std::sync::Arc;

use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::sim::Timeline;

/// A curve is cut into at most so many stretches, of which only the extremes are drawn.
pub const STRETCHES: usize = 600;

/// The times and values within a window of time.
pub type Curve = Arc<[[f64; 2]]>;

/// The curves of the last frame. Thinning a long run takes too long to repeat in every one.
#[derive(Default)]
pub struct Curves {
    known: Vec<Entry>,
}

struct Entry {
    timeline: Arc<Timeline>,
    column: usize,
    window: Range,
    curve: Curve,
    is_used: bool,
}

impl Curves {
    pub fn get(&mut self, timeline: &Arc<Timeline>, column: usize, window: Range) -> Curve {
        let is_it = |it: &Entry| Arc::ptr_eq(&it.timeline, timeline) && it.column == column && it.window == window;
        let index = self.known.iter().position(is_it).unwrap_or_else(|| {
            let curve = thinned(timeline, column, window);
            self.known.push(Entry { timeline: timeline.clone(), column, window, curve, is_used: true });
            self.known.len() - 1
        });
        self.known[index].is_used = true;
        self.known[index].curve.clone()
    }

    /// Drops the curves that have not been asked for since this was last called.
    pub fn forget_unused(&mut self) {
        self.known.retain_mut(|entry| std::mem::take(&mut entry.is_used));
    }
}

/// The time between a run's samples.
pub fn step_of(timeline: &Timeline) -> f64 {
    1.0 / timeline.setup().spec().clock.steps_per_second()
}

/// The samples of `count` that lie in a window.
pub fn samples_in(window: Range, step: f64, count: usize) -> std::ops::Range<usize> {
    let [first, last] = [(window.min / step - 1e-6).ceil(), (window.max / step + 1e-6).floor()].map(|at| at as usize);
    first.min(count)..count.min(last.saturating_add(1))
}

fn thinned(timeline: &Timeline, column: usize, window: Range) -> Curve {
    let samples = samples_in(window, step_of(timeline), timeline.sample_count());
    let length = samples.len().div_ceil(STRETCHES).max(1);
    let point = |sample: usize| timeline.sample_or_last(sample).map(|row| [row[0], row[column]]);
    let mut points: Vec<[f64; 2]> = Vec::new();
    for first in samples.clone().step_by(length) {
        let stretch = || (first..samples.end.min(first + length)).filter_map(point);
        let by_value = |a: &[f64; 2], b: &[f64; 2]| a[1].total_cmp(&b[1]);
        let Some((low, high)) = stretch().min_by(by_value).zip(stretch().max_by(by_value)) else { continue };
        points.extend(if low[0] <= high[0] { [low, high] } else { [high, low] });
    }
    points.dedup();
    points.into()
}
