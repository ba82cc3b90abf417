//! The closest parametric shape to a curve that a format cannot hold.

use super::curve::Goal;
use crate::runtime::model::shape::{Curve, Outline, Role};
use crate::runtime::model::{Function, Kind, Range, Shape, math, number};
use crate::tools::numerics::least_squares::{NormalEquations, Solver, Unknown, sum_of_squares};

const KINDS: [Kind; 7] =
    [Kind::Trapezoid, Kind::Ramp, Kind::Gaussian, Kind::Bell, Kind::Sigmoid, Kind::PiShape, Kind::Constant];
const EVEN_SAMPLES: u32 = 48;
const MAX_STEPS: usize = 10;
/// How far a parameter may move: in widths of the outline for a position, and in powers of e for a size or a slope.
const REACH: f64 = 8.0;
/// How far a parameter is moved each way to find a derivative in each search, in the units of [`REACH`].
/// A long way sees past the corners of a trapezoid, at which a short one would stop.
const NUDGES: [f64; 3] = [0.1, 0.01, 0.001];

/// The least-squares best of the functions that pass `allowed`, which a plain trapezoid must.
pub fn closest(goal: &Goal, allowed: impl Fn(&Function) -> bool) -> Function {
    let knots: Vec<f64> = goal.probes(2).collect();
    let even = goal.domain.steps(EVEN_SAMPLES);
    let xs: Vec<f64> = knots.iter().copied().step_by(knots.len() / 32 + 1).chain(even).collect();
    let mut fits = Vec::new();
    for inverted in [false, true] {
        let wanted = |&x: &f64| [x, if inverted { 1.0 - goal.degree(x) } else { goal.degree(x) }];
        let samples: Vec<[f64; 2]> = xs.iter().map(wanted).collect();
        let function = |curve| Function { inverted, ..Shape::Curve(curve).into() };
        let outline = outline(&samples, goal.domain);
        let starts = KINDS.iter().map(|&kind| Curve::fitted(kind, outline)).filter(|&start| allowed(&function(start)));
        fits.extend(
            starts.map(|start| improved(start, &samples, outline.width())).map(|(e, curve)| (e, function(curve))),
        );
    }
    let best = fits.into_iter().filter(|(error, _)| error.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(|| Shape::new(Kind::Trapezoid, &[goal.domain.middle(); 4]).into(), |(_, function)| function)
}

fn outline(samples: &[[f64; 2]], domain: Range) -> Outline {
    let top = samples.iter().fold(0.0, |top, sample| sample[1].max(top));
    let above = |share: f64| {
        Range::spanning(samples.iter().filter(|sample| sample[1] >= top * share).map(|sample| sample[0]))
            .unwrap_or(domain)
    };
    let (base, plateau) = (above(0.05), above(0.95));
    let least = domain.span() / 100.0;
    Outline::sorted([base.min - least, plateau.min, plateau.max, base.max + least])
}

/// The curve of `start`'s kind that is closest to the samples, with its squared error.
fn improved(start: Curve, samples: &[[f64; 2]], width: f64) -> (f64, Curve) {
    let (least, best) = NUDGES.iter().fold((0.0, start), |(_, curve), &nudge| searched(curve, samples, width, nudge));
    let grain = number::round_step(width / 1e4);
    let neat = best
        .mapped(|role, it| if role.is_position() { number::round_to(it, grain) } else { number::significant(it, 4) });
    (least, if neat.fault().is_none() { neat } else { best })
}

/// The curve at which a least-squares search from `start` stalls, with its squared error.
fn searched(start: Curve, samples: &[[f64; 2]], width: f64, nudge: f64) -> (f64, Curve) {
    let misses = |moves: &[f64]| -> Vec<f64> {
        let curve = moved(start, moves, width);
        samples.iter().map(|&[x, y]| curve.degree(x) - y).collect()
    };
    let measure = |moves: &[f64]| {
        let misses = moved(start, moves, width).fault().is_none().then(|| misses(moves))?;
        Some((sum_of_squares(&misses), misses))
    };
    let unknown = Unknown { start: 0.0, spread: REACH, bounds: Range::new(-REACH, REACH) };
    let count = start.values().len();
    let Some((least, mut current)) = measure(&vec![0.0; count]) else { return (f64::INFINITY, start) };
    let mut solver = Solver::new(vec![unknown; count], samples.len(), least, 1e-12);
    for _ in 0..MAX_STEPS {
        let derivatives = |index: usize| {
            let [before, after] = [-nudge, nudge].map(|nudge| {
                let mut moves = solver.position().to_vec();
                moves[index] += nudge;
                misses(&moves)
            });
            before.iter().zip(after).map(|(before, after)| (after - before) / (2.0 * nudge)).collect()
        };
        let equations = NormalEquations::of(&Vec::from_iter((0..count).map(derivatives)), &current);
        current = solver.step(&equations, measure).unwrap_or(current);
        if solver.stalls() > 0 {
            break;
        }
    }
    (sum_of_squares(&current), moved(start, solver.position(), width))
}

/// `curve` with each parameter moved, in the units of [`REACH`]. Signs are kept, and vertices stay in order.
fn moved(mut curve: Curve, moves: &[f64], width: f64) -> Curve {
    for (index, ((role, value), by)) in curve.roles().zip(moves).enumerate() {
        curve.params[index] = match role {
            Role::Level => (value + by).clamp(0.0, 1.0),
            role if role.is_position() => value + by * width,
            _ => value * math::exp(*by),
        };
    }
    let vertices = curve.roles().take_while(|(role, _)| *role == Role::Vertex).count();
    curve.params[..vertices].sort_by(f64::total_cmp);
    curve
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_finds_a_shape_of_its_own_kind_at_any_scale() {
        for domain in [Range::UNIT, Range::new(1e6, 1e6 + 3.0), Range::new(-1e-5, 1e-5)] {
            for kind in [Kind::Trapezoid, Kind::Ramp, Kind::Gaussian, Kind::Bell, Kind::Sigmoid, Kind::PiShape] {
                let wanted = Curve::fitted(kind, Outline([0.2, 0.5, 0.6, 0.7].map(|share| domain.at(share))));
                let goal = Goal::of(&Shape::Curve(wanted).into(), domain);
                let fit = closest(&goal, |it| it.curve().is_some_and(|curve| curve.kind == kind));
                let is_close = goal.probes(7).all(|x| (fit.degree(x) - goal.degree(x)).abs() < 0.01);
                assert!(fit.fault().is_none() && is_close, "{fit:?} for {wanted:?}");
            }
        }
    }
}
