//! What each of the dweebs, or each of the bullies, remembers.

use crate::runtime::design::{self, Design, DesignScratch};
use crate::tools::sim::Moment;

/// A state for each agent of one kind.
#[derive(Clone, Debug)]
pub struct Memories {
    design: Design,
    /// The time that a step counts for.
    dt: f64,
    /// Each agent's state, by a dweeb's id or a bully's index.
    states: Vec<design::State>,
    scratch: DesignScratch,
}

impl Memories {
    /// The memories for a design, carried over from those of the design that ran before.
    pub fn of(design: &Design, dt: f64, population: usize, before: Option<Self>) -> Self {
        let states = match before {
            Some(same) if same.design.is(design) => return same,
            Some(old) => old.states.iter().map(|state| design.adopt(&old.design, state)).collect(),
            None => vec![design.state(); population],
        };
        Self { design: design.clone(), dt, states, scratch: design.scratch() }
    }

    /// Works out one agent's outputs, or says why the design refuses.
    pub fn update(&mut self, id: u32, inputs: &[f64], outputs: &mut [f64]) -> Result<(), String> {
        let state = &mut self.states[id as usize];
        self.design.update(state, self.dt, inputs, outputs, &mut self.scratch).map_err(|it| self.design.explain(it))
    }

    /// The update that an agent is about to have under `design`, which may have been edited since the last step.
    pub fn moment(known: Option<&Self>, design: &Design, dt: f64, id: u32, inputs: Vec<f64>) -> Moment {
        let before = known.map_or_else(|| design.state(), |it| design.adopt(&it.design, &it.states[id as usize]));
        Moment { design: design.clone(), inputs, before, dt }
    }

    /// About how many bytes a copy takes.
    pub fn size(&self) -> usize {
        self.states.len() * self.states.first().map_or(0, design::State::size)
    }
}
