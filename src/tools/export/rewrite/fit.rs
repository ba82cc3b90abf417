//! The closest parametric shape to a curve that a format cannot hold.

use super::curve::Goal;
use crate::runtime::model::shape::{Curve, Outline, Role};
use crate::runtime::model::{Function, Kind, Range, Shape, number};

const KINDS: [Kind; 7] =
    [Kind::Trapezoid, Kind::Ramp, Kind::Gaussian, Kind::Bell, Kind::Sigmoid, Kind::PiShape, Kind::Constant];
const EVEN_SAMPLES: u32 = 48;
const ROUNDS: usize = 24;

/// The least-squares best of the functions that pass `allowed`, which a plain trapezoid must.
pub fn closest(goal: &Goal, allowed: impl Fn(&Function) -> bool) -> Function {
    let knots: Vec<f64> = goal.probes(2).collect();
    let even = (0..=EVEN_SAMPLES).map(|step| goal.domain.at(f64::from(step) / f64::from(EVEN_SAMPLES)));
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

/// A pattern search, one parameter at a time. Returns the squared error too.
fn improved(start: Curve, samples: &[[f64; 2]], width: f64) -> (f64, Curve) {
    let error = |curve: &Curve| match curve.fault() {
        Some(_) => f64::INFINITY,
        None => samples.iter().map(|&[x, y]| (curve.degree(x) - y).powi(2)).sum(),
    };
    let (mut least, mut best, mut step) = (error(&start), start, 0.25);
    for _ in 0..ROUNDS {
        let before = least;
        for (index, (role, value)) in best.roles().enumerate() {
            for step in [step, -step] {
                let mut trial = best;
                trial.params[index] = match role {
                    role if role.is_position() => value + step * width,
                    Role::Level => value + step,
                    _ => value * (1.0 + 2.0 * step),
                };
                let error = error(&trial);
                if error < least {
                    (least, best) = (error, trial);
                }
            }
        }
        if least == before {
            step /= 2.0;
        }
    }
    let grain = number::round_step(width / 1e4);
    let neat = best
        .mapped(|role, it| if role.is_position() { number::round_to(it, grain) } else { number::significant(it, 4) });
    (least, if neat.fault().is_none() { neat } else { best })
}
