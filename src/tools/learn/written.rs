//! A learned system as the user gets it: read back from its JSON, and run by the engine.

use rayon::prelude::*;

use super::examples::{Examples, Output};
use super::model::strongest;
use super::rows::Rows;
use crate::runtime::engine::Engine;
use crate::runtime::model::System;
use crate::runtime::project::{Chain, Member};
use crate::tools::data::Data;

/// A system that is ready to be measured. Every figure of a candidate comes from here.
pub struct Written<'a> {
    examples: &'a Examples,
    /// For each of the system's inputs, its index among the examples'.
    inputs: &'a [usize],
    chain: Chain,
}

impl<'a> Written<'a> {
    pub fn new(examples: &'a Examples, inputs: &'a [usize], system: &System) -> Self {
        let system = System::from_bytes(system.to_json().as_bytes()).expect("we can read the presets that we write");
        Self { examples, inputs, chain: Member::new("Learned", system).into() }
    }

    /// The result for each row, which has all of the examples' inputs. The system must give a number.
    pub fn results(&self, rows: &Rows) -> Vec<f64> {
        self.data(rows).results(&self.chain)
    }

    /// The RMS error on the rows, or the share of them that get the right class.
    pub fn figure(&self, rows: &Rows) -> f64 {
        let targets = rows.iter().map(|(_, target)| target);
        match self.examples.output {
            Output::Number { mean, deviation, .. } => {
                let miss = |(result, target): (f64, f64)| result - (mean + deviation * target);
                let misses = self.results(rows).into_iter().zip(targets.map(|it| it.value())).map(miss);
                (misses.map(|miss| miss * miss).sum::<f64>() / rows.len() as f64).sqrt()
            }
            Output::Classes(_) => {
                let winners = self.data(rows).winners_apart(&self.chain).swap_remove(0);
                targets.zip(winners).filter(|(target, winner)| target.class() == *winner).count() as f64
                    / rows.len() as f64
            }
        }
    }

    /// The system, with a note on each rule of how many of the examples it is the strongest for.
    pub fn with_support(&self) -> System {
        let (mut system, data) = (System::clone(self.chain.interface()), self.data(&self.examples.rows));
        let engine = Engine::new(&system);
        let strongest_rule = |row: usize| strongest(engine.trace(data.row(row)).ok()?.strengths());
        let winners: Vec<usize> = (0..data.rows()).into_par_iter().filter_map(strongest_rule).collect();
        let mut rules = system.rules.to_vec();
        for (index, rule) in rules.iter_mut().enumerate() {
            let count = winners.iter().filter(|&&winner| winner == index).count();
            rule.about.note = format!("Supported by {count} of {} rows", data.rows());
        }
        system.rules = rules.into_iter().collect();
        system
    }

    /// The rows' inputs in the table's own units.
    fn data(&self, rows: &Rows) -> Data {
        let unscaled = |row: &[f64], input: usize| self.examples.inputs[input].range.at(row[input]);
        let inputs = rows.iter().flat_map(|(row, _)| self.inputs.iter().map(move |&input| unscaled(row, input)));
        Data {
            lines: (0..rows.len()).collect(),
            inputs: inputs.collect(),
            expected: vec![None; self.chain.output_names().len()],
            classes: Vec::new(),
            step: None,
            times: Default::default(),
            notes: Vec::new(),
        }
    }
}
