//! A learned system as the user gets it: read back from its JSON, and run by the engine.

use super::examples::{Examples, Values};
use super::rows::Rows;
use super::{LearningMethod, support};
use crate::runtime::model::{Range, System};
use crate::runtime::project::{Chain, Member};
use crate::tools::data::Data;
use crate::tools::numerics::statistics::{rms_interval, share_interval};

const MIN_ROWS_FOR_STRAY: usize = 30;
const MAX_ROWS_FOR_STRAY: usize = 20_000;

/// A system that is ready to be measured. Every figure of a candidate comes from here.
pub struct Written<'a> {
    pub examples: &'a Examples,
    /// For each of the system's inputs, its index among the examples'.
    inputs: Vec<usize>,
    chain: Chain,
}

impl<'a> Written<'a> {
    pub fn new(examples: &'a Examples, inputs: Vec<usize>, system: &System) -> Self {
        let system = System::from_bytes(system.to_json().as_bytes()).expect("we can read the presets that we write");
        Self { examples, inputs, chain: Member::new("Learned", system).into() }
    }

    /// The results for each row, one row after another. The rows have all of the examples' inputs.
    pub fn results(&self, rows: &Rows) -> Vec<f64> {
        self.data(rows).results(&self.chain)
    }

    /// For each of the examples' outputs, its RMS error on the rows or the share of them that get the right class, with
    /// the confidence interval of that figure.
    pub fn figures(&self, rows: &Rows) -> Vec<(f64, Range)> {
        let (data, width) = (self.data(rows), self.chain.output_names().len());
        let results = data.results(&self.chain);
        let has_classes = !self.chain.decisions().is_empty();
        let mut winners = if has_classes { data.winners_apart(&self.chain) } else { Vec::new() }.into_iter();
        let figure = |(index, output): (usize, &super::examples::Output)| {
            let targets = rows.targets(index).iter();
            match output.values {
                Values::Numbers { mean, deviation, .. } => {
                    let own = results[self.examples.variables_of(index).start..].iter().step_by(width);
                    let misses = own.zip(targets).map(|(result, target)| result - (mean + deviation * target.value()));
                    rms_interval(&Vec::from_iter(misses))
                }
                Values::Classes(_) => {
                    let right = targets.zip(winners.next().unwrap_or_default()).filter(|(it, won)| it.class() == *won);
                    share_interval(right.count(), rows.len())
                }
            }
        };
        self.examples.outputs.iter().enumerate().map(figure).collect()
    }

    /// For each of the examples' outputs, the line of a row that is missed by more than all others together, if one is.
    pub fn stray_lines(&self) -> Vec<Option<usize>> {
        let Examples { rows, lines, outputs, .. } = self.examples;
        // One slip weighs little among very many rows, and among a few it may be no slip.
        if !(MIN_ROWS_FOR_STRAY..=MAX_ROWS_FOR_STRAY).contains(&rows.len()) {
            return vec![None; outputs.len()];
        }
        let (results, width) = (self.results(rows), self.chain.output_names().len());
        let stray = |index: usize| {
            let Values::Numbers { mean, deviation, .. } = outputs[index].values else { return None };
            let own = results[self.examples.variables_of(index).start..].iter().step_by(width);
            let squares =
                own.zip(rows.targets(index)).map(|(result, it)| ((result - mean) / deviation - it.value()).powi(2));
            let (row, worst) = squares.clone().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
            (worst > 1.0 && 2.0 * worst > squares.sum()).then(|| lines[row])
        };
        (0..outputs.len()).map(stray).collect()
    }

    /// The system, with a note on each rule of what the examples say of it.
    pub fn with_notes(&self, method: LearningMethod) -> System {
        support::with_notes(self.chain.interface(), self.examples, &self.data(&self.examples.rows), method)
    }

    /// The rows' inputs in the table's own units.
    fn data(&self, rows: &Rows) -> Data {
        let unscaled = |row: &[f64], input: usize| self.examples.inputs[input].unscaled(row[input]);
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
