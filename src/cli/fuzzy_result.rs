//! An output before it is defuzzified: how strongly the rules conclude each of its sets.

use crate::engine::{Engine, Trace};
use crate::model::{Set, Side, Variable};

/// The fuzzy result of one output.
pub struct FuzzyResult<'a> {
    output: &'a Variable,
    /// For each set, the aggregated strength of the rules that conclude it.
    pub activations: Vec<f64>,
}

impl<'a> FuzzyResult<'a> {
    /// One for each of `outputs`, which are the engine's.
    pub fn all(outputs: &'a [Variable], engine: &Engine, trace: &Trace) -> impl Iterator<Item = Self> {
        outputs.iter().enumerate().map(move |(index, output)| {
            let activation = |set| engine.degree(trace, Side::Output.at(index).set(set));
            Self { output, activations: (0..output.sets.len()).map(activation).collect() }
        })
    }

    /// The name of the set with the highest activation, or of the first of several. `None` if no rule fired.
    pub fn strongest(&self) -> Option<&'a str> {
        let fired = self.output.sets.iter().zip(&self.activations).filter(|(_, activation)| **activation > 0.0);
        fired.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(set, _)| set.name.as_str())
    }
}

/// What a set's degree is called in JSON and in a heading.
pub fn set_key(variable: &Variable, set: &Set) -> String {
    format!("{}.{}", variable.name, set.name)
}
