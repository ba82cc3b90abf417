//! The exact step of a plant that is linear between samples.
//!
//! If `x' = A·x + b`, where `b` is held, then `x` moves by `Ψ·x'` in a step of `h`, with `Ψ` the
//! integral of `exp(A·s)` from 0 to `h`. That is exact however fast the poles are.

use std::collections::HashMap;

use super::delay::{STEP_TICKS, Ticks};
use super::graph::{Graph, Variation};
use super::matrix::{self, Matrix};
use super::program::{CompiledState, Node, Slot};
use crate::runtime::model::formula::Builtin;

/// Enough terms of the exponential's series for a matrix whose norm is at most a half.
const TERMS: usize = 14;

/// Delays cut a step into only a few different lengths, so this many matrices are nearly always enough.
const KEPT_PARTS: usize = 64;

/// Rates that are linear in the states.
#[derive(Clone, Debug)]
pub struct LinearRates {
    /// The matrix `A`.
    system: Matrix,
    step: f64,
    /// The matrix `Ψ` for a whole step, and for the parts of one that were taken lately.
    whole: Matrix,
    parts: HashMap<Ticks, Matrix>,
}

impl LinearRates {
    /// `None` unless every rate is linear in the states with constant coefficients, and none is bounded.
    /// `moving` are the nodes that the rates depend on and that move between samples.
    pub fn of(graph: &Graph, moving: &[(Slot, Node)], states: &[CompiledState], step: f64) -> Option<Self> {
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
        for &(slot, node) in moving {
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
        let whole = Some(integrated_exponential(&system, step)).filter(Matrix::is_finite)?;
        Some(Self { system, step, whole, parts: HashMap::new() })
    }

    /// Moves the states on by a step or by a part of one, from their present rates.
    pub fn advance(&mut self, length: Ticks, states: &mut [f64], rates: &[f64]) {
        if self.parts.len() > KEPT_PARTS {
            self.parts.clear();
        }
        let part = || integrated_exponential(&self.system, self.step * length as f64 / STEP_TICKS as f64);
        let integral = if length == STEP_TICKS { &self.whole } else { self.parts.entry(length).or_insert_with(part) };
        states.iter_mut().enumerate().for_each(|(row, state)| *state += matrix::dot(integral.row(row), rates));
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
