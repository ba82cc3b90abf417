//! An output before it is defuzzified: how strongly the rules conclude each of its sets.

use crate::runtime::design::Design;
use crate::runtime::model::{Set, Side, Variable};
use crate::runtime::project::{Chain, ChainTrace};

/// The fuzzy result of one output.
pub struct FuzzyResult<'a> {
    /// The output, under the chain's name for it.
    pub output: &'a Variable,
    /// For each set, the aggregated strength of the rules that conclude it; NaN if its system was not run.
    pub activations: Vec<f64>,
}

impl<'a> FuzzyResult<'a> {
    /// The fuzzy result of each of the chain's outputs. A row that lacks an input has no `trace`.
    pub fn all(chain: &'a Chain, trace: Option<&ChainTrace>) -> impl Iterator<Item = Self> {
        chain.output_ports().zip(&chain.interface().outputs).map(move |(port, output)| {
            let own = trace.and_then(|trace| trace.members[port.member].as_ref());
            let engine = &chain.members()[port.member].engine;
            let activation = |set| own.map_or(f64::NAN, |own| engine.degree(own, Side::Output.at(port.index).set(set)));
            Self { output, activations: (0..output.sets.len()).map(activation).collect() }
        })
    }

    /// The index of the first set with the highest activation, if any rule fired.
    pub fn strongest_set(&self) -> Option<usize> {
        let fired = self.activations.iter().enumerate().filter(|(_, activation)| **activation > 0.0);
        fired.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(set, _)| set)
    }

    /// The name of [`Self::strongest_set`].
    pub fn strongest(&self) -> Option<&'a str> {
        self.strongest_set().map(|set| self.output.sets[set].name.as_str())
    }

    /// What a set's degree is called in JSON and in a heading.
    pub fn set_key(variable: &str, set: &Set) -> String {
        format!("{variable}.{}", set.name)
    }

    /// The heading over an output's strongest sets.
    pub fn strongest_heading(output: &str) -> String {
        format!("{output} (strongest)")
    }

    /// Whether a design's output at this index can be put in words: it is no controller's signal, and has several
    /// sets with names in words.
    pub fn has_words(design: &Design, output: usize) -> bool {
        let sets = || design.interface().outputs[output].sets.iter();
        !design.has_controller() && sets().filter(|set| !set.is_numbered_formula()).count() > 1
    }
}
