//! Runs a design on a table's rows: each on its own, or as consecutive updates.

use rayon::prelude::*;

use super::{Data, Problem};
use crate::runtime::design::{Design, State};
use crate::runtime::engine::EvalError;
use crate::runtime::model::name;
use crate::runtime::project::Chain;

/// What a design makes of a table's rows.
#[derive(Debug)]
pub struct Outcome {
    /// Each row's outputs, one row after another. Those of a refused row are NaN.
    pub values: Vec<f64>,
    /// For each decision, the index among its contenders of each row's winner.
    pub winners: Vec<Vec<Option<usize>>>,
    /// A note on the rows that were refused as updates, if there are any.
    pub refusal: Option<Problem>,
}

impl Data {
    /// The time between rows, if they are consecutive updates of `design`. A controller's always are.
    pub fn step_for(&self, design: &Design) -> Option<f64> {
        self.step.or(design.step()).filter(|_| design.has_memory())
    }

    /// Runs a design that has the table's variables.
    pub fn outcome(&self, design: &Design) -> Outcome {
        match self.step_for(design) {
            Some(step) => self.outcome_of_updates(design, step),
            None => {
                let chain = design.chain();
                Outcome { values: self.results_apart(chain), winners: self.winners_apart(chain), refusal: None }
            }
        }
    }

    /// Each row's outputs, one row after another, from the design whose fuzzy part is `chain`.
    pub fn results(&self, chain: &Chain) -> Vec<f64> {
        match self.step.is_some() || chain.has_controller() {
            true => self.outcome(&Design::of(chain)).values,
            false => self.results_apart(chain),
        }
    }

    /// The state that a row's update starts from. It is a fresh one if each row stands alone.
    pub fn state_before(&self, design: &Design, row: usize) -> State {
        let before = |step| self.update(design, step, row, |_, _| {});
        self.step_for(design).map_or_else(|| design.state(), before)
    }

    fn outcome_of_updates(&self, design: &Design, step: f64) -> Outcome {
        let width = design.output_names().len();
        let mut values = vec![f64::NAN; self.rows() * width];
        let mut winners = vec![vec![None; self.rows()]; design.decisions().len()];
        let (mut refused, mut first) = (0, None);
        self.update(design, step, self.rows(), |row, result| match result {
            Ok((outputs, state)) => {
                values[row * width..][..width].copy_from_slice(outputs);
                winners.iter_mut().zip(state.commitments()).for_each(|(own, commitment)| own[row] = commitment.winner);
            }
            Err(error) => (refused, first) = (refused + 1, first.or(Some((row, error)))),
        });
        let refusal = first.map(|(row, error)| {
            let others = if refused > 1 {
                format!(", like {} after it", name::count(refused - 1, "row"))
            } else {
                String::new()
            };
            Problem::at(self.lines[row], format!("the row has no result{others}: {}", design.explain(error)))
        });
        Outcome { values, winners, refusal }
    }

    /// Gives the first `rows` rows to a fresh state, and returns it. `each` is told what came of every update.
    fn update(
        &self,
        design: &Design,
        step: f64,
        rows: usize,
        mut each: impl FnMut(usize, Result<(&[f64], &State), EvalError>),
    ) -> State {
        let (mut state, mut scratch) = (design.state(), design.scratch());
        let mut outputs = vec![f64::NAN; design.output_names().len()];
        for row in 0..rows {
            let result = design.update(&mut state, step, self.row(row), &mut outputs, &mut scratch);
            each(row, result.map(|()| (&outputs[..], &state)));
        }
        state
    }

    fn results_apart(&self, chain: &Chain) -> Vec<f64> {
        const BLOCK: usize = 4096;
        let (width, results) = (self.row(0).len(), self.expected.len());
        let mut outputs = vec![f64::NAN; self.rows() * results];
        outputs.par_chunks_mut(BLOCK * results.max(1)).enumerate().for_each(|(block, outputs)| {
            let inputs = &self.inputs[block * BLOCK * width..][..outputs.len() / results * width];
            chain
                .evaluate_batch(inputs, outputs, &mut chain.scratch())
                .expect("a table's numbers are finite, and there is one for each input");
        });
        outputs
    }

    /// For each decision of a chain with no controller, the index among its contenders of each row's own winner.
    pub fn winners_apart(&self, chain: &Chain) -> Vec<Vec<Option<usize>>> {
        let (mut winners, mut scratch) = (vec![Vec::new(); chain.decisions().len()], chain.scratch());
        for row in 0..self.rows() {
            let won = chain.decide(Some(self.row(row)), &mut scratch).into_iter().zip(chain.decisions());
            for ((winner, decision), own) in won.zip(&mut winners) {
                own.push(winner.and_then(|won| decision.contenders.iter().position(|it| it.output == won.output)));
            }
        }
        winners
    }
}
