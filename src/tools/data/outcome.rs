//! Runs a design on a table's rows: each on its own, or as consecutive updates.

use rayon::prelude::*;

use super::{Data, Problem};
use crate::runtime::design::{Design, State};
use crate::runtime::model::name;
use crate::runtime::project::Chain;

/// States are kept for at most so many rows, and at least so many rows apart. Any row's is then quickly found.
const MAX_CHECKPOINTS: usize = 2000;
const MIN_STRIDE: usize = 32;

/// What a design makes of a table's rows.
#[derive(Debug)]
pub struct Outcome {
    /// Each row's outputs, one row after another. Those of a refused row are NaN.
    pub values: Vec<f64>,
    /// For each decision, the index among its contenders of each row's winner.
    pub winners: Vec<Vec<Option<usize>>>,
    /// A note on the rows that were refused as updates, if there are any.
    pub refusal: Option<Problem>,
    /// Where the rows are updates, the state before every so many of them.
    pub checkpoints: Vec<State>,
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
                Outcome {
                    values: self.results_apart(chain),
                    winners: self.winners_apart(chain),
                    refusal: None,
                    checkpoints: Vec::new(),
                }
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

    /// The state that a row's update starts from, given the `checkpoints` of the design's outcome. It is a fresh one
    /// if each row stands alone.
    pub fn state_before(&self, design: &Design, checkpoints: &[State], row: usize) -> State {
        let stride = self.checkpoint_stride();
        let Some((step, kept)) = self.step_for(design).zip(checkpoints.get(row / stride)) else {
            return design.state();
        };
        let (mut state, mut scratch) = (kept.clone(), design.scratch());
        let mut outputs = vec![f64::NAN; self.expected.len()];
        for earlier in row - row % stride..row {
            // A refused row leaves the state as it was, and the outcome has its note.
            _ = design.update(&mut state, step, self.row(earlier), &mut outputs, &mut scratch);
        }
        state
    }

    /// How many rows lie between one checkpoint and the next.
    fn checkpoint_stride(&self) -> usize {
        self.rows().div_ceil(MAX_CHECKPOINTS).max(MIN_STRIDE)
    }

    fn outcome_of_updates(&self, design: &Design, step: f64) -> Outcome {
        let (width, stride) = (self.expected.len(), self.checkpoint_stride());
        let mut values = vec![f64::NAN; self.rows() * width];
        let mut winners = vec![vec![None; self.rows()]; design.decisions().len()];
        let (mut state, mut scratch, mut checkpoints) = (design.state(), design.scratch(), Vec::new());
        let (mut refused, mut first) = (0, None);
        for row in 0..self.rows() {
            checkpoints.extend(row.is_multiple_of(stride).then(|| state.clone()));
            match design.update(&mut state, step, self.row(row), &mut values[row * width..][..width], &mut scratch) {
                Ok(()) => winners.iter_mut().zip(state.commitments()).for_each(|(own, it)| own[row] = it.winner),
                Err(error) => (refused, first) = (refused + 1, first.or(Some((row, error)))),
            }
        }
        let refusal = first.map(|(row, error)| {
            let others = if refused > 1 {
                format!(", like {} after it", name::count(refused - 1, "row"))
            } else {
                String::new()
            };
            Problem::at(self.lines[row], format!("the row has no result{others}: {}", design.explain(error)))
        });
        Outcome { values, winners, refusal, checkpoints }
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
