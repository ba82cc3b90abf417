//! How long work reports its progress and learns that it should stop, without a clock or I/O.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// How far some work has got and whether it should stop, shared between the work and whoever watches it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// The progress of a part of the work that counts in units of its own. It is cancelled with the whole.
    pub fn part(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
    }

    /// Announces so many more units of work.
    pub fn expect(&self, units: usize) {
        self.total.fetch_add(units as u64, Relaxed);
    }

    /// Reports one unit as done.
    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).min(1.0)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
