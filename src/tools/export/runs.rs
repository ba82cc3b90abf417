//! Seeded runs of updates, on which code that has a memory is measured.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::runtime::design::Design;
use crate::runtime::model::{Range, Variable, math};

/// The updates in one run, which starts from a fresh state.
pub const LENGTH: usize = 64;

/// One update's `dt` and inputs.
pub struct Update {
    pub dt: f64,
    pub inputs: Vec<f64>,
}

/// So many runs. The inputs creep in some and leap in others, so that rates and integrals are small and large.
pub fn seeded(design: &Design, count: usize) -> impl Iterator<Item = Vec<Update>> {
    let (mut random, steps, inputs) = (Pcg64::seed_from_u64(0), steps(design), &design.interface().inputs);
    (0..count).map(move |run| {
        let (step, is_steady) = (steps[run % steps.len()], random.random_bool(0.5));
        let [size, pace] = [-1.0..3.0, -3.0..0.0].map(|powers| math::pow(10.0, random.random_range(powers)));
        let ranges: Vec<Range> = inputs.iter().map(|input| range_to_try(input, size)).collect();
        let mut shares: Vec<f64> = inputs.iter().map(|_| random.random()).collect();
        let update = |_| {
            for share in &mut shares {
                let crept = (*share + pace * random.random_range(-1.0..1.0)).clamp(0.0, 1.0);
                *share = if random.random_bool(0.05) { random.random() } else { crept };
            }
            let values = inputs.iter().zip(&ranges).zip(&shares);
            let inputs = values.map(|((input, range), &share)| nearest_value(input, range.at(share))).collect();
            Update { dt: if is_steady { step } else { step * random.random_range(0.5..2.0) }, inputs }
        };
        (0..LENGTH).map(update).collect()
    })
}

/// The value nearest to `x` that the input can take, which for a discrete one is an index.
pub fn nearest_value(input: &Variable, x: f64) -> f64 {
    if input.is_discrete() { x.round().clamp(0.0, input.sets.len().saturating_sub(1) as f64) } else { x }
}

/// The times between updates to try: the controller's own, and for each timer one with which it ends within a run.
fn steps(design: &Design) -> Vec<f64> {
    let decisions = design.decisions().iter();
    let timers = decisions.flat_map(|it| it.contenders.iter().map(|it| it.cooldown).chain([it.min_time]));
    let steps: Vec<f64> =
        design.step().into_iter().chain(timers.map(|time| time / 10.0)).filter(|it| *it > 0.0).collect();
    if steps.is_empty() { vec![1.0] } else { steps }
}

/// The input's own range or, if it has none, one that reaches `size` to each side of its default.
fn range_to_try(input: &Variable, size: f64) -> Range {
    match input.range {
        Range::UNBOUNDED => Range::new(input.default - size, input.default + size),
        range => range.or_drawable(),
    }
}
