//! The exact step of a plant that is linear between samples.
//!
//! If `x' = A·x + b`, where `b` is held, then `x` moves by `Ψ·x'` in a step of `h`, with `Ψ` the
//! integral of `exp(A·s)` from 0 to `h`. That is exact however fast the poles are.

use std::collections::HashMap;

use nalgebra::{DMatrix, DVectorView, DVectorViewMut};

use super::delay::{STEP_TICKS, Ticks};
use super::graph::{Graph, Variation};
use super::program::{CompiledState, Node, Slot};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::math;

/// Enough terms of the exponential's series for a matrix whose norm is at most a half.
const TERMS: usize = 14;

/// The most matrices that are kept for parts of a step. Delays cut a step into only a few different lengths.
const KEPT_PARTS: usize = 64;

/// Rates that are linear in the states.
#[derive(Clone, Debug)]
pub struct LinearRates {
    /// The matrix `A` in `x' = A·x + b`.
    system: DMatrix<f64>,
    step: f64,
    /// The matrix `Ψ` for a whole step.
    whole: DMatrix<f64>,
    /// The matrix `Ψ` for each part of a step that was taken lately.
    parts: HashMap<Ticks, DMatrix<f64>>,
}

impl LinearRates {
    /// The rates, if all are linear in the states with constant coefficients, and no state is bounded. `moving` are the
    /// nodes that the rates depend on and that move between samples.
    pub fn of(graph: &Graph, moving: &[(Slot, Node)], states: &[CompiledState], step: f64) -> Option<Self> {
        if states.iter().any(|state| state.bounds.min.is_finite() || state.bounds.max.is_finite()) {
            return None;
        }
        let size = states.len();
        let unit = |index: usize| (0..size).map(|at| f64::from(at == index)).collect();
        // How each slot changes with each state. The time has no entry, so what reads it is not linear.
        let mut slopes: HashMap<Slot, Vec<f64>> =
            states.iter().enumerate().map(|(index, state)| (state.slot, unit(index))).collect();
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
        let is_finite = |matrix: &DMatrix<f64>| matrix.iter().all(|cell| cell.is_finite());
        let system = Some(DMatrix::from_fn(size, size, |row, column| rows[row][column])).filter(is_finite)?;
        let whole = Some(integrated_exponential(&system, step)).filter(is_finite)?;
        Some(Self { system, step, whole, parts: HashMap::new() })
    }

    /// Moves the states on by a step or by a part of one, from their present rates.
    pub fn advance(&mut self, length: Ticks, states: &mut [f64], rates: &[f64]) {
        if self.parts.len() > KEPT_PARTS {
            self.parts.clear();
        }
        let part = || integrated_exponential(&self.system, self.step * length as f64 / STEP_TICKS as f64);
        let integral = if length == STEP_TICKS { &self.whole } else { self.parts.entry(length).or_insert_with(part) };
        DVectorViewMut::from(states).gemv(1.0, integral, &DVectorView::from(rates), 1.0);
    }
}

/// The matrix `Ψ`, by scaling and squaring.
///
/// It doubles `exp(A·s) − I`. [`DMatrix::exp`] squares `exp(A·s)`, in which a slow pole beside a very fast one is
/// rounded away, and has no limit on its work for a huge matrix.
fn integrated_exponential(system: &DMatrix<f64>, step: f64) -> DMatrix<f64> {
    // No eigenvalue exceeds the greatest sum of sizes in a row.
    let norm = system.abs().column_sum().max();
    let doublings = math::log2(2.0 * norm * step).ceil().clamp(0.0, 1000.0) as i32;
    let (short, identity) = (step * math::powi(0.5, doublings), DMatrix::identity(system.nrows(), system.ncols()));
    let horner = |sum: DMatrix<f64>, term: usize| system * (short / term as f64) * sum + &identity;
    let mut integral = (2..=TERMS).rev().fold(identity.clone(), horner) * short;
    let mut growth = system * &integral;
    for _ in 0..doublings {
        integral = &growth * &integral + integral * 2.0;
        growth = &growth * &growth + growth * 2.0;
    }
    integral
}
