//! What the edited design is compared with, and a scorecard of both over many seeds.

use std::sync::Arc;

use fuzzyforge::internal::project::{Chain, Source};
use fuzzyforge::internal::sim::{Effect, Scenario, Setup};

use super::rival::Rival;
use super::roles::Roles;
use super::scorecard::Scorecard;
use crate::editor::session::document::Revision;
use crate::editor::session::{Crash, Job, Jobs, Workspace};

/// The other side of a comparison.
pub struct Comparison {
    /// A snapshot to compare with, in place of what is saved.
    pub pinned: Option<Arc<Setup>>,
    /// Another design to compare with, in place of what is saved.
    pub rival: Option<Rival>,
    /// The setup that the compared design runs with.
    pub setup: Arc<Setup>,
    /// The latest scorecard, which is out of date unless [`Self::is_scored`].
    pub scorecard: Option<Result<Scorecard, Crash>>,
    /// The scorecard that is being worked out.
    pub job: Option<Job<Option<Scorecard>>>,
    /// The roles whose saved system cannot run, so that the stock one stands in.
    pub stand_ins: Vec<String>,
    /// The compared setup, the edited setup and the first seed that the latest scorecard was asked for.
    asked: Option<(Arc<Setup>, Arc<Setup>, u64)>,
    /// In a world that has no stock systems, the design as it first ran, while one of its systems has never been saved.
    first: Option<Arc<Setup>>,
    /// Whether the saved design can run, with the stock systems in the roles that it cannot fill.
    can_run: bool,
    /// The stock systems, from which the saved ones are assigned each time.
    stock: Setup,
    /// The workspace's generation when `setup` was made.
    generation: Option<u64>,
}

impl Comparison {
    pub(super) fn new(edited: &Arc<Setup>) -> Self {
        Self {
            pinned: None,
            rival: None,
            setup: edited.clone(),
            scorecard: None,
            job: None,
            stand_ins: Vec::new(),
            asked: None,
            first: None,
            can_run: true,
            stock: Setup::stock(edited.constants.clone()),
            generation: None,
        }
    }

    pub(super) fn pin(&mut self, snapshot: Option<Arc<Setup>>) {
        (self.pinned, self.generation) = (snapshot, None);
    }

    pub(super) fn set_rival(&mut self, rival: Option<Rival>) {
        if self.rival.is_some() || rival.is_some() {
            (self.rival, self.generation) = (rival, None);
        }
    }

    /// What to call the compared design.
    pub fn title(&self) -> &str {
        match (&self.pinned, &self.first) {
            _ if let Some(rival) = &self.rival => &rival.name,
            (Some(_), _) => "Pinned",
            (None, Some(_)) => "First",
            (None, None) => "Saved",
        }
    }

    /// Notes the design in a world that has no stock systems. It stands in for the saved design until there is one.
    pub(super) fn note_design(&mut self, setup: &Arc<Setup>, scenario: &Scenario, workspace: &Workspace) {
        // A system that was saved before it had its controller, or its decision, could not run in this world.
        let is_fit = |chain: Arc<Chain>| {
            if setup.spec().has_open_role() { !chain.decisions().is_empty() } else { chain.has_controller() }
        };
        let can_run = |source, at| workspace.chain_of(source, at, &[]).is_ok_and(is_fit);
        let is_newly_fit = |source| can_run(source, Revision::Present) && !can_run(source, Revision::Saved);
        let is_unsaved =
            scenario.systems.iter().any(|source| matches!(source, Source::Unsaved(_)) || is_newly_fit(source));
        if is_unsaved != self.first.is_some() && setup.controllers.len() == scenario.systems.len() {
            (self.first, self.generation) = (is_unsaved.then(|| setup.clone()), None);
        }
    }

    /// Whether the scorecard is about the designs as they are now. During a drag it is not.
    pub fn is_scored(&self, edited: &Arc<Setup>, seed: u64) -> bool {
        let is_asked =
            |(a, b, first): &(Arc<Setup>, Arc<Setup>, u64)| *a == self.setup && b == edited && *first == seed;
        self.job.is_none() && self.asked.as_ref().is_some_and(is_asked)
    }

    /// Works the scorecard out afresh.
    pub(super) fn restart_scorecard(&mut self) {
        self.asked = None;
    }

    pub(super) fn stop_scorecard(&mut self) {
        (self.job, self.scorecard) = (None, None);
    }

    /// Keeps the compared setup up to date. `saved` is the scenario as it was saved, and `present` as it is.
    pub(super) fn follow(&mut self, workspace: &Workspace, saved: &Scenario, present: &Scenario) {
        if self.generation.replace(workspace.generation()) == Some(workspace.generation()) {
            return;
        }
        let rival = self.rival.as_ref().and_then(|rival| rival.setup.as_ref().ok());
        let design = rival
            .or(self.pinned.as_deref())
            .or(self.first.as_deref())
            .cloned()
            .unwrap_or_else(|| self.saved_design(workspace, saved));
        // Both sides live in one world, and differ only in their design.
        let constants = present.constants.with_those_of(&design.constants, Effect::Design);
        let setup = Setup { constants, controllers: design.controllers };
        if setup != *self.setup {
            self.setup = Arc::new(setup);
        }
    }

    fn saved_design(&mut self, workspace: &Workspace, saved: &Scenario) -> Setup {
        let spec = saved.constants.world().spec();
        let chains: Vec<_> =
            saved.systems.iter().map(|source| workspace.chain_of(source, Revision::Saved, &[])).collect();
        if !self.stock.constants.is_of_same_world(&saved.constants) {
            self.stock = Setup::stock(saved.constants.clone());
        }
        let (mut setup, mut roles) =
            (Setup { constants: saved.constants.clone(), ..self.stock.clone() }, Roles::stock(spec));
        roles.assign(&mut setup, saved, &chains, workspace);
        let is_missing = |source: &Option<_>| source.is_none() && !roles.unused.is_empty();
        let faulty =
            spec.roles.iter().zip(&roles.states).filter(|(_, it)| !it.faults.is_empty() || is_missing(&it.source));
        self.stand_ins =
            faulty.filter(|(role, _)| role.stock.is_some()).map(|(role, _)| role.caption.clone()).collect();
        self.can_run = match spec.has_roles() {
            true => setup.vacancies().is_empty(),
            false => roles.states.iter().all(|state| state.faults.is_empty()),
        };
        setup
    }

    /// The compared setup, unless it lacks one of its systems.
    pub(super) fn runnable(&self) -> Option<&Arc<Setup>> {
        let can_run = self.can_run || self.pinned.is_some() || self.first.is_some();
        self.rival.as_ref().map_or(can_run, |rival| rival.setup.is_ok()).then_some(&self.setup)
    }

    /// Takes in a finished scorecard, and starts another if it is for other designs. During a
    /// gesture that waits, since the next frame would cancel it.
    pub(super) fn score(&mut self, workspace: &Workspace, edited: &Arc<Setup>, seed: u64, jobs: &Jobs) {
        if let Some(outcome) = Job::take(&mut self.job) {
            self.scorecard = outcome.transpose();
        }
        let question = (self.setup.clone(), edited.clone(), seed);
        if self.asked.as_ref() != Some(&question) && workspace.documents().iter().all(|it| it.gesture().is_none()) {
            self.asked = Some(question.clone());
            let seeds = edited.spec().comparison_seeds;
            self.job =
                Some(jobs.spawn(move |progress| Scorecard::compute(&question.0, &question.1, seed, seeds, progress)));
        }
    }
}
