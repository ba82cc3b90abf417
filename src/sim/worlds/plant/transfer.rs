//! A transfer function as states.

use super::graph::Graph;
use super::program::{CompiledState, Node, Slot};
use crate::model::Range;
use crate::model::formula::Builtin;

/// The observer canonical form, in which the first state is the output:
/// `z[k]' = feedback[k]·z[0] + gain[k]·input + frequency·z[k + 1]`.
///
/// The states are scaled by the poles' mean frequency. They then all have about the output's size,
/// however fast or slow the plant is.
#[derive(Debug)]
pub struct ObserverForm {
    feedback: Vec<f64>,
    gain: Vec<f64>,
    frequency: f64,
}

/// The coefficients without leading zeros.
pub fn trimmed(coefficients: &[f64]) -> &[f64] {
    &coefficients[coefficients.iter().take_while(|&&coefficient| coefficient == 0.0).count()..]
}

/// The geometric mean of the sizes of a polynomial's roots that are not 0, if it has any.
pub fn mean_root(coefficients: &[f64]) -> Option<f64> {
    let coefficients = trimmed(coefficients);
    let count = coefficients.iter().rposition(|&coefficient| coefficient != 0.0).filter(|&count| count > 0)?;
    Some((coefficients[count] / coefficients[0]).abs().powf(1.0 / count as f64))
}

/// # Errors
/// With the reason, if the function is not strictly proper.
pub fn realise(numerator: &[f64], denominator: &[f64]) -> Result<ObserverForm, String> {
    let (numerator, denominator) = (trimmed(numerator), trimmed(denominator));
    let Some((&leading, rest)) = denominator.split_first() else { return Err("the denominator is 0".into()) };
    let order = rest.len();
    if numerator.len() > order || order == 0 {
        return Err(format!(
            "it is not strictly proper: the numerator's degree ({}) must be below the denominator's ({order}), or the \
             output would follow the input with no lag; add a fast pole, or write the direct part as a signal",
            numerator.len().saturating_sub(1)
        ));
    }
    let frequency = mean_root(denominator).unwrap_or(1.0);
    let scaled = |(index, coefficient): (usize, f64)| coefficient / leading / frequency.powi(index as i32);
    let padded = std::iter::repeat_n(0.0, order - numerator.len()).chain(numerator.iter().copied());
    let feedback: Vec<f64> = rest.iter().map(|coefficient| -coefficient).enumerate().map(scaled).collect();
    let gain: Vec<f64> = padded.enumerate().map(scaled).collect();
    if !feedback.iter().chain(&gain).all(|value| value.is_finite()) {
        return Err("its coefficients differ too much in size to work with; use other units".into());
    }
    Ok(ObserverForm { feedback, gain, frequency })
}

impl ObserverForm {
    /// Adds the nodes of its states and their rates. The first state has the slot `output`.
    pub fn add_states(&self, graph: &mut Graph, input: Slot, output: Slot) -> Vec<CompiledState> {
        let slots: Vec<Slot> =
            std::iter::once(output).chain(self.gain[1..].iter().map(|_| graph.add(Node::Given))).collect();
        let state = |(index, &slot): (usize, &Slot)| {
            let next = slots.get(index + 1).map(|&next| (self.frequency, next));
            let terms = [(self.feedback[index], output), (self.gain[index], input)].into_iter().chain(next);
            let mut rate = None;
            for (factor, value) in terms.filter(|(factor, _)| *factor != 0.0) {
                let factor = graph.number(factor);
                let product = graph.apply(Builtin::Multiply, factor, value);
                rate = Some(rate.map_or(product, |sum| graph.apply(Builtin::Add, sum, product)));
            }
            let rate = rate.unwrap_or_else(|| graph.number(0.0));
            CompiledState { slot, rate, bounds: Range::new(f64::NEG_INFINITY, f64::INFINITY), named: output }
        };
        slots.iter().enumerate().map(state).collect()
    }
}
