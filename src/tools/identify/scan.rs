//! Rough dynamics and dead times, from trying a grid of both on a few views of the log.
//!
//! A dead time has many false minima, so no search could start without this. Each view has a fixed number of cells:
//! the first covers the whole log, and the others ever less of it around the input's first move.

use super::dynamics::{Change, Dynamics};
use super::projection::{Basis, Guess, dot};
use super::{ModelKind, Series};

const CELLS: usize = 240;
/// How much narrower each view's cells are than those of the one before.
const ZOOM: f64 = 5.0;
const MAX_VIEWS: usize = 6;

/// A stretch of the log, averaged in cells of one width.
pub struct View {
    width: f64,
    /// The mean input in each cell, from `max_shift` cells before the first.
    inputs: Vec<Change>,
    /// The mean output in each cell less the mean of all, or 0 if the cell has no row.
    outputs: Vec<f64>,
    /// For each cell 1, or 0 if it has no row.
    weights: Vec<f64>,
    /// The longest dead time that is tried, in cells.
    max_shift: usize,
}

/// A guess, and the share of a view's variance that it leaves unexplained.
#[derive(Clone, Copy)]
pub struct Scored {
    /// The dynamics and the dead time.
    pub guess: Guess,
    /// The share of the variance that is left.
    pub unexplained: f64,
}

impl View {
    /// The views of a series, the widest first.
    pub fn all(series: &Series) -> Vec<Self> {
        let mut views = vec![Self::whole(series)];
        while let Some(wider) = views.last().filter(|it| it.width > 1.5 * series.row_step && views.len() < MAX_VIEWS) {
            let width = (wider.width / ZOOM).max(series.row_step);
            let start = (series.first_move() - width * CELLS as f64 / 8.0).max(0.0);
            views.push(Self::new(series, start, width));
        }
        views
    }

    pub fn whole(series: &Series) -> Self {
        Self::new(series, 0.0, (series.duration() / (CELLS - 1) as f64).max(series.row_step))
    }

    fn new(series: &Series, start: f64, width: f64) -> Self {
        let cells = CELLS.min(((series.duration() - start) / width).round() as usize + 1);
        let (mut sums, mut counts) = (vec![0.0; cells], vec![0.0; cells]);
        for (time, output) in series.times.iter().zip(&series.outputs) {
            let cell = ((time - start) / width).round();
            if (0.0..cells as f64).contains(&cell) {
                sums[cell as usize] += output - series.output.range.min;
                counts[cell as usize] += 1.0;
            }
        }
        let weights: Vec<f64> = counts.iter().map(|&count| f64::min(count, 1.0)).collect();
        let means: Vec<f64> = sums.iter().zip(&counts).map(|(sum, &count)| sum / f64::max(count, 1.0)).collect();
        let mean = means.iter().sum::<f64>() / weights.iter().sum::<f64>().max(1.0);
        let outputs = means.iter().zip(&weights).map(|(own, weight)| weight * (own - mean)).collect();

        let max_shift = cells * 2 / 3;
        let edges = Vec::from_iter((0..=cells + max_shift).map(|at| start + (at as f64 - max_shift as f64) * width));
        let integrator = Dynamics { kind: ModelKind::Integrator, lag: 0.0, damping: 1.0 };
        let areas = integrator.forced(&series.changes, 0.0, &edges);
        let held = |(at, pair): (usize, &[f64])| Change { time: at as f64 * width, value: (pair[1] - pair[0]) / width };
        Self { width, inputs: areas.windows(2).enumerate().map(held).collect(), outputs, weights, max_shift }
    }

    /// The best guess of a kind for a plant that begins at rest, and the best for one that may not.
    pub fn best(&self, kind: ModelKind) -> [Option<Scored>; 2] {
        let mut best = [None::<Scored>; 2];
        for dynamics in self.grid(kind) {
            self.try_delays(dynamics, |beginning, scored| {
                if best[beginning].is_none_or(|known| scored.unexplained < known.unexplained - 1e-9) {
                    best[beginning] = Some(scored);
                }
            });
        }
        best
    }

    /// The width of a cell in seconds.
    pub fn width(&self) -> f64 {
        self.width
    }

    fn grid(&self, kind: ModelKind) -> Vec<Dynamics> {
        let (ratio, longest, dampings): (f64, f64, &[f64]) = match kind {
            ModelKind::Integrator => (2.0, 0.0, &[1.0]),
            ModelKind::FirstOrder => (2.0, 4.0, &[1.0]),
            ModelKind::SecondOrder => (2.0, 2.0, &[1.1]),
            ModelKind::IntegratorWithLag => (2.5, 0.5, &[1.0]),
            ModelKind::Underdamped => (1.4, 0.2, &[0.15, 0.5]),
        };
        let longest = longest * self.width * self.outputs.len() as f64;
        let lags = std::iter::successors(Some(self.width / 2.0), |lag| Some(lag * ratio).filter(|&it| it < longest));
        lags.flat_map(|lag| dampings.iter().map(move |&damping| Dynamics { kind, lag, damping })).collect()
    }

    /// Scores every dead time of whole cells, as 0 for a beginning at rest and as 1 for any beginning.
    fn try_delays(&self, dynamics: Dynamics, mut take: impl FnMut(usize, Scored)) {
        let times = Vec::from_iter(self.inputs.iter().map(|change| change.time));
        let (own_times, mut basis) = (&times[..self.outputs.len()], Basis::default());
        let ramp = dynamics.kind.integrates().then(|| own_times.to_vec());
        let free = dynamics.unit_states().iter().map(|&state| dynamics.free(state, 0.0, own_times));
        for column in [self.weights.clone()].into_iter().chain(ramp).chain(free) {
            basis.add(column.iter().zip(&self.weights).map(|(value, weight)| value * weight).collect());
        }
        let (parts, total) = (basis.remove_from(&mut self.outputs.clone()), dot(&self.outputs, &self.outputs));
        let response = dynamics.forced(&self.inputs, 0.0, &times);
        let squared = Vec::from_iter(response.iter().map(|value| value * value));
        for shift in 0..=self.max_shift {
            let from = self.max_shift - shift;
            let whole = dot(&squared[from..], &self.weights);
            let (mut shared, mut own, mut left) = (dot(&response[from..], &self.outputs), whole, total);
            for (at, (column, part)) in basis.columns.iter().zip(&parts).enumerate() {
                let along = dot(&response[from..], column);
                (shared, own, left) = (shared - along * part, own - along * along, left - part * part);
                if (at == 0 || at + 1 == parts.len()) && own > 1e-9 * whole && total > 0.0 {
                    let guess = Guess { dynamics, delay: shift as f64 * self.width };
                    take(at.min(1), Scored { guess, unexplained: (left - shared * shared / own) / total });
                }
            }
        }
    }
}
