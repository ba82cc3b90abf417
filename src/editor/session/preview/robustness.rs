//! The sweep that shows how a design's run varies, which follows each edit in the background.

use std::sync::Arc;

use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::sweep::{Band, Sweep};
use fuzzyforge::internal::sim::{Aim, Setup};

use crate::editor::session::{Derived, Jobs};

#[derive(Default)]
pub struct Robustness {
    /// The sweep that is on show, and the aim by which its worst case is chosen.
    pub sweep: Option<(Sweep, Aim)>,
    bands: Derived<Question, Option<Bands>>,
}

/// The setup and the first seed that a sweep is made for.
type Question = (Arc<Setup>, u64, (Sweep, Aim));

/// What a sweep found for the systems, and for the baseline.
pub struct Bands {
    pub edited: Band,
    pub baseline: Option<Band>,
}

impl Robustness {
    /// The latest result of the sweep, which may be for a design that has changed since.
    pub fn bands(&self) -> Option<&Bands> {
        self.bands.latest()?.1.as_ref()
    }

    /// How far the sweep has got, while it is running.
    pub fn progress(&self) -> Option<f64> {
        self.bands.fraction()
    }

    pub(super) fn set_sweep(&mut self, sweep: Option<(Sweep, Aim)>) {
        // Another range of the same constant keeps the old band on show until there is a new one.
        let varied =
            |sweep: &Option<(Sweep, Aim)>| sweep.as_ref().map(|(it, _)| it.constant.clone().map(|(key, _)| key));
        if varied(&self.sweep) != varied(&sweep) {
            self.bands = Derived::default();
        }
        self.sweep = sweep;
    }

    /// Keeps the sweep up to date. With no `setup`, as while the design cannot run, there is nothing to show.
    pub(super) fn update(&mut self, setup: Option<&Arc<Setup>>, seed: u64, jobs: &Jobs) {
        match setup.zip(self.sweep.clone()) {
            Some((setup, sweep)) => self.bands.update(jobs, (setup.clone(), seed, sweep), Bands::of),
            None => self.bands = Derived::default(),
        }
    }
}

impl Bands {
    fn of((setup, seed, (sweep, aim)): Question, progress: &Progress) -> Option<Self> {
        let baseline = setup.baseline().filter(|it| *it != *setup);
        progress.expect(sweep.count * (1 + baseline.iter().count()));
        let band = |setup: &Setup| sweep.band(setup, seed, &aim, progress);
        Some(Self { edited: band(&setup)?, baseline: baseline.as_ref().and_then(band) })
    }
}
