//! A transfer function as states.

use super::graph::Graph;
use super::program::{CompiledState, Node, Slot};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Range, math};

/// The observer canonical form, in which the output is `z[0] + direct·input`, and
/// `z[k]' = feedback[k]·z[0] + gain[k]·input + frequency·z[k + 1]`.
///
/// The states are scaled by the poles' mean frequency. They then all have about the output's size,
/// however fast or slow the plant is.
#[derive(Debug)]
pub struct ObserverForm {
    feedback: Vec<f64>,
    gain: Vec<f64>,
    frequency: f64,
    /// The share of the input that reaches the output with no lag.
    pub direct: f64,
}

/// The coefficients without leading zeros.
pub fn trimmed(coefficients: &[f64]) -> &[f64] {
    &coefficients[coefficients.iter().take_while(|&&coefficient| coefficient == 0.0).count()..]
}

/// The geometric mean of the sizes of a polynomial's roots that are not 0, if it has any.
pub fn mean_root(coefficients: &[f64]) -> Option<f64> {
    let coefficients = trimmed(coefficients);
    let count = coefficients.iter().rposition(|&coefficient| coefficient != 0.0).filter(|&count| count > 0)?;
    Some(math::pow((coefficients[count] / coefficients[0]).abs(), 1.0 / count as f64))
}

/// The observer form of a transfer function.
///
/// # Errors
/// Fails with the reason, if the function is not proper.
pub fn realise(numerator: &[f64], denominator: &[f64]) -> Result<ObserverForm, String> {
    let (numerator, denominator) = (trimmed(numerator), trimmed(denominator));
    let Some((&leading, rest)) = denominator.split_first() else { return Err("the denominator is 0".into()) };
    let order = rest.len();
    if numerator.len() > denominator.len() {
        return Err(format!(
            "it is not proper: the numerator's degree ({}) must not be above the denominator's ({order}), or a step \
             would make the output infinite; add a fast pole, or use rate(x) in a signal",
            numerator.len() - 1
        ));
    }
    let padded: Vec<f64> =
        std::iter::repeat_n(0.0, denominator.len() - numerator.len()).chain(numerator.iter().copied()).collect();
    let direct = padded[0] / leading;
    let lagging = padded[1..].iter().zip(rest).map(|(above, below)| above - direct * below);
    let frequency = mean_root(denominator).unwrap_or(1.0);
    let scaled = |(index, coefficient): (usize, f64)| coefficient / leading / math::powi(frequency, index as i32);
    let feedback: Vec<f64> = rest.iter().map(|coefficient| -coefficient).enumerate().map(scaled).collect();
    let gain: Vec<f64> = lagging.enumerate().map(scaled).collect();
    if !feedback.iter().chain(&gain).chain([&direct]).all(|value| value.is_finite()) {
        return Err("its coefficients differ too much in size to work with; use other units".into());
    }
    Ok(ObserverForm { feedback, gain, frequency, direct })
}

impl ObserverForm {
    /// Adds the nodes of the function's states and their rates, and makes the slot `output` its output.
    pub fn add_states(&self, graph: &mut Graph, input: Slot, output: Slot) -> Vec<CompiledState> {
        let is_output = |index: usize| index == 0 && self.direct == 0.0;
        let slots: Vec<Slot> =
            (0..self.gain.len()).map(|index| if is_output(index) { output } else { graph.add(Node::Given) }).collect();
        if slots.first() != Some(&output) {
            let terms = slots.first().map(|&first| (1.0, first)).into_iter().chain([(self.direct, input)]);
            graph.nodes[output] = Node::Copy(weighted_sum(graph, terms));
        }
        let state = |(index, &slot): (usize, &Slot)| {
            let next = slots.get(index + 1).map(|&next| (self.frequency, next));
            let terms = [(self.feedback[index], slots[0]), (self.gain[index], input)].into_iter().chain(next);
            let rate = weighted_sum(graph, terms);
            CompiledState { slot, rate, bounds: Range::new(f64::NEG_INFINITY, f64::INFINITY), named: output }
        };
        slots.iter().enumerate().map(state).collect()
    }
}

/// Adds the nodes that sum some slots, each times its factor.
fn weighted_sum(graph: &mut Graph, terms: impl Iterator<Item = (f64, Slot)>) -> Slot {
    let mut sum = None;
    for (factor, value) in terms.filter(|(factor, _)| *factor != 0.0) {
        let factor = graph.number(factor);
        let product = graph.apply(Builtin::Multiply, factor, value);
        sum = Some(sum.map_or(product, |sum| graph.apply(Builtin::Add, sum, product)));
    }
    sum.unwrap_or_else(|| graph.number(0.0))
}
