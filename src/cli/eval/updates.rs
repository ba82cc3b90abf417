//! The rows of a table as consecutive updates of one agent.

use fuzzyforge::internal::design::{Design, DesignScratch, State};
use fuzzyforge::internal::project::ChainTrace;

/// One agent that goes through a table, with what its rows of the present block have come to.
pub struct Updates<'a> {
    design: &'a Design,
    /// The time between rows.
    pub dt: f64,
    state: State,
    scratch: DesignScratch,
    /// For each row, the label of each decision's winner.
    winners: Vec<Option<&'a str>>,
    /// Each row's stages, if they are wanted.
    traces: Option<Vec<ChainTrace>>,
}

impl<'a> Updates<'a> {
    pub fn new(design: &'a Design, dt: f64, keeps_traces: bool) -> Self {
        let (state, scratch) = (design.state(), design.scratch());
        Self { design, dt, state, scratch, winners: Vec::new(), traces: keeps_traces.then(Vec::new) }
    }

    /// Forgets the rows of the last block. The agent goes on.
    pub fn start_block(&mut self) {
        self.winners.clear();
        self.traces.iter_mut().for_each(Vec::clear);
    }

    /// Takes the next row, or says why it is refused.
    pub fn update(&mut self, inputs: &[f64], outputs: &mut [f64]) -> Result<(), String> {
        let design = self.design;
        if let Some(traces) = &mut self.traces {
            traces.push(design.trace(&self.state, self.dt, inputs).map_err(|error| design.explain(error))?.fuzzy);
        }
        design.update(&mut self.state, self.dt, inputs, outputs, &mut self.scratch).map_err(|it| design.explain(it))?;
        let winners = (0..design.decisions().len()).map(|index| design.winner(index, &self.state));
        self.winners.extend(winners.map(|winner| winner.map(|winner| winner.label)));
        Ok(())
    }

    /// How many fuzzy outputs of the last row had no rule.
    pub fn fallbacks(&self) -> usize {
        self.scratch.fallbacks()
    }

    /// What a member's fuzzy input was given in the last row.
    pub fn given(&self, member: usize, input: usize) -> f64 {
        self.scratch.values()[self.design.program().systems[member].inputs[input]]
    }

    /// The winners of a row of the present block.
    pub fn winners(&self, row: usize) -> &[Option<&'a str>] {
        let count = self.design.decisions().len();
        &self.winners[row * count..][..count]
    }

    pub fn trace(&self, row: usize) -> Option<&ChainTrace> {
        self.traces.as_ref()?.get(row)
    }
}
