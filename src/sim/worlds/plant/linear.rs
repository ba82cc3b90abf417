//! The exact step of a plant that is linear between samples.
//!
//! If `x' = A·x + b`, where `b` is held, then `x` moves by `Ψ·x'` in a step of `h`, with `Ψ` the
//! integral of `exp(A·s)` from 0 to `h`. That is exact however fast the poles are.

use std::collections::HashMap;

use super::graph::{Graph, Variation};
use super::matrix::{self, Matrix};
use super::program::{CompiledState, Node, Slot};
use crate::model::formula::Builtin;

/// Enough terms of the exponential's series for a matrix whose norm is at most a half.
const TERMS: usize = 14;

#[derive(Debug)]
pub struct LinearStep(Matrix);

impl LinearStep {
    /// `None` unless every rate is linear in the states with constant coefficients, and none is bounded.
    pub fn of(graph: &Graph, between_samples: &[(Slot, Node)], states: &[CompiledState], step: f64) -> Option<Self> {
        if states.iter().any(|state| state.bounds.min.is_finite() || state.bounds.max.is_finite()) {
            return None;
        }
        let (size, identity) = (states.len(), Matrix::identity(states.len()));
        // How each slot changes with each state. The time has no entry, so what reads it is not linear.
        let mut slopes: HashMap<Slot, Vec<f64>> =
            states.iter().enumerate().map(|(index, state)| (state.slot, identity.row(index).to_vec())).collect();
        let slope = |slopes: &HashMap<Slot, Vec<f64>>, slot: Slot| match graph.variation(slot) {
            Variation::Continuous => slopes.get(&slot).cloned(),
            _ => Some(vec![0.0; size]),
        };
        for &(slot, node) in between_samples {
            let terms = match node {
                Node::Copy(from) => vec![(1.0, from)],
                Node::Apply(Builtin::Negate, a, _) => vec![(-1.0, a)],
                Node::Apply(Builtin::Add, a, b) => vec![(1.0, a), (1.0, b)],
                Node::Apply(Builtin::Subtract, a, b) => vec![(1.0, a), (-1.0, b)],
                Node::Apply(Builtin::Multiply, a, b) => {
                    vec![graph.constant(a).zip(Some(b)).or(graph.constant(b).zip(Some(a)))?]
                }
                Node::Apply(Builtin::Divide, a, b) => vec![(1.0 / graph.constant(b)?, a)],
                _ => return None,
            };
            let mut sum = vec![0.0; size];
            for (factor, term) in terms {
                sum.iter_mut().zip(slope(&slopes, term)?).for_each(|(sum, part)| *sum += factor * part);
            }
            slopes.insert(slot, sum);
        }
        let rows: Vec<Vec<f64>> = states.iter().map(|state| slope(&slopes, state.rate)).collect::<Option<_>>()?;
        let system = Some(Matrix::from_fn(size, |row, column| rows[row][column])).filter(Matrix::is_finite)?;
        Some(integrated_exponential(&system, step)).filter(Matrix::is_finite).map(Self)
    }

    pub fn advance(&self, states: &mut [f64], rates: &[f64]) {
        states.iter_mut().enumerate().for_each(|(row, state)| *state += matrix::dot(self.0.row(row), rates));
    }
}

/// By scaling and squaring. It doubles `exp(A·s) − I` and not `exp(A·s)`, in which a slow pole
/// beside a very fast one would be rounded away.
fn integrated_exponential(system: &Matrix, step: f64) -> Matrix {
    let doublings = (2.0 * system.norm() * step).log2().ceil().clamp(0.0, 1000.0) as i32;
    let (short, identity) = (step * 0.5f64.powi(doublings), Matrix::identity(system.size()));
    let horner = |sum: Matrix, term: usize| identity.clone().plus_product(&system.scaled(short / term as f64), &sum);
    let mut integral = (2..=TERMS).rev().fold(identity.clone(), horner).scaled(short);
    let mut growth = identity.scaled(0.0).plus_product(system, &integral);
    for _ in 0..doublings {
        integral = integral.scaled(2.0).plus_product(&growth, &integral);
        growth = growth.scaled(2.0).plus_product(&growth, &growth);
    }
    integral
}
