//! Least squares and gradients, for an objective that is a sum of squared misses.
//!
//! The derivatives are differences between runs of the engine, so any shape, operator, formula or
//! project can be fitted.

use rayon::prelude::*;

use super::parameters::DimensionRole;
use super::{Candidate, Space};
use crate::tools::numerics::least_squares::{NormalEquations, Solver, Unknown, sum_of_squares};
use crate::tools::progress::Progress;

/// The most numbers that least squares may move. A step's time grows with their square.
pub const MAX_DIMENSIONS: usize = 1500;
/// How many stalled steps end a search. Numbers in the table's own units differ so much in effect that some move only
/// once the damping has fallen.
const MAX_STALLS: usize = 16;
/// The share of its bounds by which a number is moved to find a derivative.
const NUDGE: f64 = 1e-7;
/// The digits of its bounds that a number may be rounded to, from few to many.
const DIGITS: std::ops::RangeInclusive<i32> = 3..=9;
/// Rounding may raise the sum of squares by this share.
const ROUNDING_SHARE: f64 = 0.005;

/// A miss at a pin, or where a requirement fails, weighs so many times as much as the same miss in every row: lightly
/// while the search finds its way, and then so much that the tests hold.
const LIGHT_PINS: f64 = 1.0;
const HEAVY_PINS: f64 = 30.0;
/// A requirement is about endless points, so the search is run in so many rounds, each of which learns where it fails.
const ROUNDS: usize = 12;

/// Searches by least squares, and returns the last position. Calls `observe` with the start, and after each step.
/// `misses` gives `None` once the search is cancelled.
pub fn minimise(
    space: &Space,
    steps: usize,
    progress: &Progress,
    misses: impl Fn(&Candidate) -> Option<Vec<f64>> + Sync,
    mut observe: impl FnMut(Candidate),
) -> Vec<f64> {
    let (mut position, mut taken) = (space.start(), 0);
    progress.expect(steps);
    observe(space.original().clone());
    // The conclusions go first. While they are far off, the sets would only be bent to make up for them.
    let mut stages = vec![(false, LIGHT_PINS, steps.div_ceil(2)), (true, LIGHT_PINS, steps)];
    if !space.pins().is_empty() {
        stages = vec![(false, LIGHT_PINS, steps / 3), (true, LIGHT_PINS, 2 * steps / 3), (true, HEAVY_PINS, steps)];
    }
    if space.requirements().count() > 0 {
        let rounds = (1..=ROUNDS).map(|round| (true, HEAVY_PINS, steps / 4 + round * (steps - steps / 4) / ROUNDS));
        stages = [(false, LIGHT_PINS, steps / 8), (true, LIGHT_PINS, steps / 4)].into_iter().chain(rounds).collect();
    }
    for (moves_sets, pin_weight, last) in stages {
        space.requirements().learn_from(&space.design(&position, None).chain, progress);
        let misses = |candidate: &Candidate| {
            let mut all = misses(candidate)?;
            let weight = pin_weight * (all.len() as f64).sqrt();
            let of_requirements = space.requirements().misses(&candidate.chain);
            all.extend(
                space.pins().misses(&candidate.chain).into_iter().chain(of_requirements).map(|miss| weight * miss),
            );
            Some(all)
        };
        let dimensions = space.dimensions().iter().enumerate();
        let moving: Vec<usize> =
            dimensions.filter(|(_, it)| moves_sets || it.role == DimensionRole::Conclusion).map(|it| it.0).collect();
        let start = position.clone();
        let whole = |values: &[f64]| {
            let mut position = start.clone();
            moving.iter().zip(values).for_each(|(&index, &value)| position[index] = value);
            position
        };
        let misses_at = |values: &[f64]| misses(&space.design(&whole(values), None));
        let unknown = |&index: &usize| {
            let bounds = space.dimensions()[index].bounds;
            Unknown { start: bounds.clamp(start[index]), spread: bounds.span() / 4.0, bounds }
        };
        let unknowns: Vec<Unknown> = moving.iter().map(unknown).collect();
        let Some(mut current) = misses_at(&Vec::from_iter(unknowns.iter().map(|it| it.start))) else { break };
        let mut solver = Solver::new(unknowns.clone(), current.len(), sum_of_squares(&current), 1e-18);
        while !moving.is_empty() && taken < last && solver.stalls() < MAX_STALLS {
            let Some(equations) = equations(&unknowns, solver.position(), &current, &misses_at) else { break };
            if let Some(next) = solver.step(&equations, |values| misses_at(values).map(|it| (sum_of_squares(&it), it)))
            {
                (current, position, taken) = (next, whole(solver.position()), taken + 1);
                let allowed = sum_of_squares(&current) * (1.0 + ROUNDING_SHARE);
                let rounded = |digits: i32| misses(&space.design(&position, Some(digits)));
                let digits =
                    DIGITS.clone().find(|&digits| rounded(digits).is_some_and(|it| sum_of_squares(&it) <= allowed));
                observe(space.rounded_candidate(&position, digits.unwrap_or(*DIGITS.end())));
                progress.advance();
            }
        }
    }
    position
}

fn equations(
    unknowns: &[Unknown],
    position: &[f64],
    current: &[f64],
    misses_at: &(impl Fn(&[f64]) -> Option<Vec<f64>> + Sync),
) -> Option<NormalEquations> {
    let derivatives = |index: usize| {
        let (mut nudged, bounds) = (position.to_vec(), unknowns[index].bounds);
        let nudge = (NUDGE * bounds.span()).copysign(bounds.middle() - position[index]);
        nudged[index] += nudge;
        // A miss that leaps has crossed a jump, such as the edge of a gap, where there is no derivative.
        let slope =
            |(after, before): (f64, &f64)| Some(after - before).filter(|it| it.abs() < 1e-2).unwrap_or(0.0) / nudge;
        Some(misses_at(&nudged)?.into_iter().zip(current).map(slope).collect::<Vec<f64>>())
    };
    let columns: Vec<Vec<f64>> = (0..unknowns.len()).into_par_iter().map(derivatives).collect::<Option<_>>()?;
    Some(NormalEquations::of(&columns, current))
}
