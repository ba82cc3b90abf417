//! Timing and printing, shared by the benchmarks.
//!
//! Other work on the machine only ever adds time, so a figure is the best of several runs. The
//! two sides of a ratio take turns, so that a busy spell falls on both.
//!
//! Each benchmark uses only a part of this module, and so declares it `pub`.

pub mod controller;
pub mod crowd;
pub mod process;
pub mod systems;

use std::fmt::Display;
use std::time::Instant;

/// The bound that a ratio should keep.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

/// The seconds that one run of `work` takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The seconds that the quickest of so many runs takes.
pub fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..runs).map(|_| seconds(&mut work)).fold(f64::INFINITY, f64::min)
}

/// The least that each of two measurements gives, when they take turns so many times.
pub fn by_turns(runs: usize, mut first: impl FnMut() -> f64, mut second: impl FnMut() -> f64) -> [f64; 2] {
    (0..runs).fold([f64::INFINITY; 2], |[a, b], _| [a.min(first()), b.min(second())])
}

/// Seconds in the unit that suits them, to about three digits.
pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", rounded(seconds / size))
}

/// A number to about three digits.
pub fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

/// Starts a group of lines.
pub fn heading(text: &str) {
    println!("\n{text}");
}

/// Prints a figure that has no target.
pub fn figure(caption: &str, value: impl Display) {
    println!("  {caption:<58}{value:>10}");
}

/// Prints a ratio beside its target. `detail` gives the figures that it came from.
pub fn ratio(caption: &str, value: f64, target: Target, detail: &str) {
    let (is_met, bound) = match target {
        Target::AtLeast(least) => (value >= least, format!("at least {least}×")),
        Target::AtMost(most) => (value <= most, format!("at most {most}×")),
    };
    let verdict = if is_met { "met" } else { "MISSED" };
    println!("  {caption:<58}{:>9}×  {bound:<14}{verdict:<8}{detail}", rounded(value));
}

/// Prints how many times longer the first of two times is than the second.
pub fn time_ratio(caption: &str, [first, second]: [f64; 2], target: Target) {
    ratio(caption, first / second, target, &format!("{} against {}", time(first), time(second)));
}
