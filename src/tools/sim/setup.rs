//! A world's constants and controllers together, and running them to the end.

use std::sync::Arc;

use rayon::prelude::*;

use super::state::Unstarted;
use super::{BoundChain, Constants, Fault, Outcome, Role, RunSummary, Spec, State, SystemSwitch, roles};
use crate::runtime::design::Design;
use crate::runtime::model::controller::Controller;
use crate::runtime::model::{Side, System, name, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;

/// Everything that a run depends on but its seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The constants, which also say which world it is.
    pub constants: Constants,
    /// A controller for each of the world's roles or, if it has none, for each system or project.
    pub controllers: Vec<Arc<BoundChain>>,
}

/// How far to run a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    Over,
    /// The run goes on until the score can no longer change.
    Scored,
}

impl Setup {
    /// The world's built-in systems, with these constants.
    pub fn stock(constants: Constants) -> Self {
        let spec = constants.world().spec();
        Self { controllers: spec.roles.iter().map(|role| Arc::new(BoundChain::stock(spec, role))).collect(), constants }
    }

    pub fn spec(&self) -> &Spec {
        self.constants.world().spec()
    }

    /// The setup that runs the world's baseline, if it has one.
    pub fn baseline(&self) -> Option<Self> {
        self.constants
            .world()
            .has_baseline()
            .then(|| Self { constants: self.constants.clone(), controllers: Vec::new() })
    }

    /// This setup with each system of `old` replaced by its counterpart in `new`, as the tuner needs.
    pub fn replacing(&self, old: &Chain, new: &Chain) -> Self {
        let controllers = self.controllers.iter().map(|it| Arc::new(it.replacing(old, new))).collect();
        Self { constants: self.constants.clone(), controllers }
    }

    /// Gives a number to one of the world's constants and to the controllers' parameters of that name.
    pub fn set_number(&mut self, key: &str, value: f64) {
        if self.constants.find(key).is_some() {
            self.constants.set_number(key, value);
        }
        for own in self.controllers.iter_mut().filter(|it| it.chain().parameter(key).is_some()) {
            *own = Arc::new(own.with_chain(&own.chain().with_parameter(key, value)));
        }
    }

    /// The names of the parameters of the controllers that run.
    pub fn parameters(&self) -> impl Iterator<Item = &str> + Clone {
        let chains =
            self.controllers.iter().map(|it| it.chain()).filter(|it| self.constants.world().runs_controller_of(it));
        let parameters = chains.flat_map(Chain::controllers).flat_map(|(_, controller)| &controller.parameters);
        parameters.map(|parameter| parameter.name.as_str()).collect::<Vec<_>>().into_iter()
    }

    /// The controller that `chain` needs to take the place of a system here: that system's, if `chain` has none, has
    /// the same fuzzy variables, and has an input that the world does not offer.
    pub fn controller_for(&self, chain: &Chain) -> Option<(&str, &Arc<Controller>)> {
        let is_fed = chain.input_names().all(|input| self.constants.world().offers(input));
        let has = |side: Side, own: &System| own.names(side).all(|it| chain.interface().find_on(side, it).is_some());
        let lenders = self.controllers.iter().map(|it| it.chain()).filter(|it| it.is_one_system());
        let lender =
            lenders.map(|it| &it.members()[0]).find(|it| Side::BOTH.iter().all(|&side| has(side, &it.system)))?;
        Some((lender.name.as_str(), lender.system.controller.as_ref()?)).filter(|_| !is_fed && !chain.has_controller())
    }

    /// A remark on each design that does not run here as it would ship.
    pub fn departures(&self) -> Vec<String> {
        let (world, spec) = (self.constants.world(), self.spec());
        let departure = |design: &Design| {
            let chain = design.chain();
            let own = if chain.is_one_system() { &chain.members()[0].name } else { "the project" };
            let (made_for, step) = (design.step()?, spec.clock.step_length(design));
            if !world.runs_controller_of(chain) {
                return Some(format!("the scenario has gains of its own, so {own} runs without its controller"));
            }
            let [made_for, step] = [made_for, step].map(number::short);
            (made_for != step && world.model().is_some()).then(|| {
                format!(
                    "the {} runs {own} every {step} s, but its controller's Step is {made_for} s; make them agree",
                    spec.key
                )
            })
        };
        let departures = self.controllers.iter().filter_map(|controller| departure(controller.design()));
        let misspelt = spec.roles.iter().zip(&self.controllers).flat_map(|(role, it)| it.misspelt_outputs(spec, role));
        departures.chain(misspelt).chain(world.loose_ends(self)).collect()
    }

    /// Why a run would not consult a system or a project that was given a role, and the fix on the command line.
    pub fn ignoring(&self, chain: &Chain) -> Option<String> {
        let own = roles::suited(self.spec(), chain).into_iter().map(|role| &self.spec().roles[role]);
        let SystemSwitch { key, on, otherwise } =
            own.into_iter().find_map(|it| it.switch_that_is_off(&self.constants))?;
        Some(format!("{otherwise}; add --set {key}={on} to use the system"))
    }

    /// A fault for each role that no system has.
    pub fn vacancies(&self) -> Vec<Fault> {
        let is_vacant = |index: usize| self.controllers.get(index).is_none_or(|controller| controller.is_vacant());
        let vacant = self.spec().roles.iter().enumerate().filter(|&(index, _)| is_vacant(index));
        let fault = |role: &Role| {
            let wanted = if role.is_open() {
                String::new()
            } else {
                format!(" that gives {}", name::list(&role.outputs, "and"))
            };
            Fault::new(Fault::SYSTEMS, format!("no system has the role {}; add one{wanted}", role.caption))
        };
        vacant.map(|(_, role)| fault(role)).collect()
    }

    /// A run before its first step. If it cannot start, it is over already and has faults.
    pub fn start(&self, seed: u64) -> Box<dyn State> {
        let vacancies = self.vacancies();
        let started = if vacancies.is_empty() { self.constants.world().start(self, seed) } else { Err(vacancies) };
        started.unwrap_or_else(|faults| Box::new(Unstarted(faults)))
    }

    /// Runs one seed, unless `progress` is cancelled.
    pub fn run(&self, seed: u64, until: Until, progress: &Progress) -> Option<RunSummary> {
        let mut state = self.start(seed);
        while !(state.is_over() || (until == Until::Scored && state.is_scored())) {
            if progress.is_cancelled() {
                return None;
            }
            state.step(self);
        }
        Some(self.summary(state.as_ref(), seed))
    }

    /// Runs `count` seeds from `first` on, on all cores, unless `progress` is cancelled.
    pub fn run_seeds(&self, first: u64, count: usize, until: Until, progress: &Progress) -> Option<Vec<RunSummary>> {
        let run = |offset: usize| self.run(first + offset as u64, until, progress).inspect(|_| progress.advance());
        (0..count).into_par_iter().map(run).collect()
    }

    /// What a run of this setup has come to at `state`.
    pub(super) fn summary(&self, state: &dyn State, seed: u64) -> RunSummary {
        match state.faults() {
            [] => state.summary(seed),
            faults => RunSummary {
                outcome: Outcome::Failed(faults.to_vec()),
                ..RunSummary::new(seed, vec![None; self.spec().measures.len()])
            },
        }
    }
}
