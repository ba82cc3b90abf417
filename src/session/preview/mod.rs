//! A world running on the open documents.

mod comparison;
mod list;
mod roles;
mod runs;

use std::sync::Arc;
use std::time::Duration;

pub use comparison::Comparison;
pub use list::Previews;
pub use roles::RoleState;
pub use runs::{Intervention, Run, Runs, TRAIL_STEPS};

use super::document::{Content, Document, DocumentId, Origin, Revision, ScenarioEdit};
use super::{Crash, Events, Job, Jobs, Workspace};
use crate::project::{Chain, Member, Source};
use crate::sim::{Effect, Scenario, Setup, WorldKind};
use roles::Roles;
use runs::{Batch, Order};

/// After a stall, the world goes on from where it was rather than leaping ahead.
const MAX_ELAPSED: f64 = 0.1;
/// Work on the runs that takes longer than this is worth a progress bar.
const NOTICEABLE: Duration = Duration::from_millis(300);

/// Something to do to a preview. Its seed, constants and systems are edits of its scenario instead.
pub enum PreviewAction {
    Run,
    RunOrPause,
    /// Pauses so many steps on or back. One step on from the latest is a new step.
    Step(isize),
    /// Pauses at an earlier step.
    Seek(usize),
    Restart,
    /// Runs so many times as fast as the world's own clock.
    Speed(f64),
    ProbeFollows(bool),
    /// Watches one agent, or none.
    Follow(Option<u32>),
    /// Changes the world by hand, on both sides of a comparison alike.
    Intervene(Intervention),
    ToggleComparison,
    /// Compares with the design as it is now or, with `false`, as it is saved.
    PinBaseline(bool),
    StopScorecard,
    RestartScorecard,
}

/// One world's run, with the scenario and systems that it follows.
pub struct Preview {
    /// Which world it is.
    pub kind: WorldKind,
    /// The document that holds its scenario.
    pub scenario: DocumentId,
    /// The scenario's seed.
    pub seed: u64,
    /// What the next step will run with.
    pub setup: Arc<Setup>,
    /// The runs as they are on show.
    pub runs: Arc<Runs>,
    /// What the run is compared with, while comparing is on.
    pub comparison: Option<Comparison>,
    /// Whether time is passing.
    pub running: bool,
    /// How many times as fast as the world's own clock it runs.
    pub speed: f64,
    /// Whether the probe shows the run rather than its own sliders.
    pub probe_follows: bool,
    /// The agent that the user is watching.
    pub followed: Option<u32>,
    /// Whether it runs a tuning result in place of the documents.
    pub is_tuned: bool,
    /// How far to draw things between their last two places, so that motion is smooth at any frame rate.
    pub between: f64,
    /// Why the run stopped, if a bug stopped it.
    pub crash: Option<Crash>,
    roles: Roles,
    /// The workspace's generation when a built-in scenario last looked for systems to adopt.
    adopted: Option<u64>,
    /// The generation and the tuning result that the roles were last assigned for.
    assigned: Option<(u64, Option<Arc<Chain>>)>,
    /// `Some` while the runs are due to be brought up to date, even with no orders.
    orders: Option<Vec<Order>>,
    job: Option<Job<Runs>>,
    /// Steps that are due but not yet ordered.
    owed: f64,
}

impl Preview {
    fn new(kind: WorldKind, scenario: DocumentId) -> Self {
        let stock = Scenario::stock(kind);
        let setup = Arc::new(Setup::stock(stock.constants));
        Self {
            kind,
            scenario,
            seed: stock.seed,
            runs: Arc::new(Runs::new(&setup, stock.seed)),
            setup,
            comparison: None,
            running: false,
            speed: 1.0,
            probe_follows: false,
            followed: None,
            is_tuned: false,
            between: 1.0,
            crash: None,
            roles: Roles::stock(kind.spec()),
            adopted: None,
            assigned: None,
            orders: None,
            job: None,
            owed: 0.0,
        }
    }

    /// Who has each of the world's roles.
    pub fn roles(&self) -> &[RoleState] {
        &self.roles.states
    }

    /// A message for each of the scenario's systems that cannot be read or gets no role.
    pub fn unused_systems(&self) -> &[String] {
        &self.roles.unused
    }

    /// The role that a document takes part in. Of several it is its own, or else the last.
    pub fn role_of(&self, document: &Document) -> Option<usize> {
        let own = self.roles().iter().position(|role| role.main == Some(document.id));
        own.or_else(|| self.roles().iter().rposition(|role| role.documents.contains(&document.id)))
    }

    /// The step on show, as people count it.
    pub fn moment(&self) -> String {
        self.setup.spec().clock.describe(self.runs.position())
    }

    /// Whether the runs on show have yet to take in something that was asked of them.
    pub fn is_pending(&self) -> bool {
        self.job.is_some() || self.orders.is_some()
    }

    /// How far a baseline has got in catching up with the run, if that is taking a while.
    pub fn catching_up(&self) -> Option<f64> {
        self.job.as_ref().filter(|job| job.elapsed() > NOTICEABLE).map(Job::fraction).filter(|&done| done > 0.0)
    }

    /// A document's inputs at the step on show, if the probe is to show them.
    pub fn probed_inputs(&self, document: &Document) -> Option<Vec<f64>> {
        let role = self.role_of(document).filter(|_| self.probe_follows)?;
        let (signals, controller) = (&self.runs.observation.as_ref()?.signals[role], &self.setup.controllers[role]);
        let chain = controller.chain();
        let mut values = document.probe.own_values(document.system());
        let mut given: Vec<Option<f64>> = {
            let signal = |input: &str| self.setup.spec().signal(input).map(|index| signals[index]);
            document.chain().input_names().map(signal).collect()
        };
        let member = chain.members().iter().position(|member| Arc::ptr_eq(&member.system, document.system()));
        if let Some(member) = member.filter(|_| !chain.is_one_system()) {
            let trace = chain.trace(&controller.inputs(signals).collect::<Vec<_>>()).ok()?;
            given = trace.given[member].iter().copied().map(Some).collect();
        }
        for (value, given) in values.iter_mut().zip(given) {
            *value = given.filter(|given| given.is_finite()).unwrap_or(*value);
        }
        Some(values)
    }

    pub(super) fn act(&mut self, action: PreviewAction) {
        match action {
            PreviewAction::RunOrPause if self.running => self.running = false,
            PreviewAction::Run | PreviewAction::RunOrPause => {
                if self.runs.is_over() && !self.is_pending() {
                    self.restart();
                }
                self.running = true;
            }
            PreviewAction::Step(by) => {
                let is_new = by == 1 && self.runs.position() == *self.runs.extent().end();
                self.pause_for(Order::Move(by), !is_new);
            }
            PreviewAction::Seek(step) => self.pause_for(Order::Seek(step), true),
            PreviewAction::Restart => self.restart(),
            PreviewAction::Speed(speed) => self.speed = speed,
            PreviewAction::ProbeFollows(follows) => self.probe_follows = follows,
            PreviewAction::Follow(agent) => {
                (self.followed, self.probe_follows) = (agent, agent.is_some());
                self.orders.get_or_insert_default();
            }
            PreviewAction::Intervene(change) => self.order(Order::Intervene(change)),
            PreviewAction::ToggleComparison => {
                self.job.take_if(|_| self.comparison.is_some() && self.runs.baseline.is_none());
                self.comparison = self.comparison.is_none().then(|| Comparison::new(&self.setup));
                self.order(Order::RestartBaseline);
            }
            PreviewAction::PinBaseline(pins) => {
                self.comparison.iter_mut().for_each(|it| it.pin(pins.then(|| self.setup.clone())));
                self.order(Order::RestartBaseline);
            }
            PreviewAction::StopScorecard => self.comparison.iter_mut().for_each(Comparison::stop_scorecard),
            PreviewAction::RestartScorecard => self.comparison.iter_mut().for_each(Comparison::restart_scorecard),
        }
    }

    /// Gives a system or a project the roles that it suits, as an edit of the scenario.
    pub(super) fn give_roles(&self, workspace: &mut Workspace, source: Source, events: &mut Events) {
        let Some(scenario) = workspace.get(self.scenario) else { return };
        let systems = roles::with_holder(self.setup.spec(), scenario.sources(), &source, workspace);
        workspace.edit(
            self.scenario,
            format!("Run {}", source.name()),
            ScenarioEdit::Systems(systems).into(),
            None,
            events,
        );
    }

    fn order(&mut self, order: Order) {
        let orders = self.orders.get_or_insert_default();
        // A scrubber sends a place on every frame, and only the last one matters.
        orders.pop_if(|last| matches!((&*last, &order), (Order::Seek(_), Order::Seek(_))));
        orders.push(order);
    }

    fn pause_for(&mut self, order: Order, looks_back: bool) {
        (self.running, self.probe_follows) = (false, self.probe_follows || looks_back);
        self.order(order);
    }

    fn restart(&mut self) {
        (self.job, self.orders) = (None, Some(vec![Order::Restart]));
        (self.followed, self.owed, self.crash) = (None, 0.0, None);
    }

    fn use_scenario(&mut self, id: DocumentId) {
        (self.scenario, self.adopted, self.assigned) = (id, None, None);
        self.comparison.iter_mut().for_each(|comparison| comparison.pin(comparison.pinned.clone()));
        self.restart();
    }

    /// Has a built-in scenario take up the user's own systems, unless they have chosen its systems.
    fn adopt(&mut self, workspace: &mut Workspace) {
        if self.adopted == Some(workspace.generation()) {
            return;
        }
        if let Some(document) = workspace.get(self.scenario)
            && let Origin::Preset(preset) = document.origin()
            && let present = document.sources().to_vec()
            && present == document.content(Revision::Saved).sources()
            && let adopted = roles::adopt(self.setup.spec(), &Scenario::built_in(preset).systems, &present, workspace)
            && adopted != present
        {
            let replace = |content: &mut Content| match content {
                Content::Scenario(own) if own.systems == present => Arc::make_mut(own).systems.clone_from(&adopted),
                _ => {}
            };
            workspace.change(self.scenario, |document| document.rewrite(replace));
        }
        self.adopted = Some(workspace.generation());
    }

    /// Takes in the scenario and its systems. `tuned` is a tuning result to run in their place,
    /// with the source of each of its members.
    fn follow(&mut self, workspace: &Workspace, tuned: Option<(&[Source], &Arc<Chain>)>) {
        let Some(document) = workspace.get(self.scenario) else { return };
        let Some((scenario, saved)) = document.scenario(Revision::Present).zip(document.scenario(Revision::Saved))
        else {
            return;
        };
        self.comparison.iter_mut().for_each(|comparison| comparison.follow(workspace, saved, scenario));
        let now = (workspace.generation(), tuned.map(|(_, best)| best.clone()));
        let stamp = |(generation, best): &(u64, Option<Arc<Chain>>)| (*generation, best.as_ref().map(Arc::as_ptr));
        if self.assigned.as_ref().map(stamp) == Some(stamp(&now)) {
            return;
        }
        (self.assigned, self.is_tuned) = (Some(now), tuned.is_some());

        let pairs = tuned.into_iter().flat_map(|(sources, best)| sources.iter().cloned().zip(best.members().to_vec()));
        let replaced: Vec<(Source, Member)> = pairs.collect();
        let chains: Vec<_> =
            scenario.systems.iter().map(|it| workspace.chain_of(it, Revision::Present, &replaced)).collect();
        let mut setup = Setup { constants: scenario.constants.clone(), controllers: self.setup.controllers.clone() };
        self.roles.assign(&mut setup, scenario, &chains, workspace);

        let old = std::mem::replace(&mut self.setup, Arc::new(setup));
        let starts_otherwise = old.constants.with_those_of(&scenario.constants, Effect::Initial) != old.constants;
        if std::mem::replace(&mut self.seed, scenario.seed) != scenario.seed || starts_otherwise {
            self.restart();
        } else if self.followed.is_some() {
            self.orders.get_or_insert_default();
        }
    }

    /// Takes in the steps that were taken, and orders those that are due. `elapsed` is the seconds
    /// that have passed, or `None` while the world is out of sight and waits.
    pub(super) fn update(&mut self, workspace: &Workspace, jobs: &Jobs, elapsed: Option<f64>) {
        match Job::take(&mut self.job) {
            Some(Ok(runs)) => self.runs = Arc::new(runs),
            Some(Err(crash)) => (self.crash, self.running) = (Some(crash), false),
            None => {}
        }
        self.running &= self.is_pending() || !self.runs.is_over();
        self.between = if self.running && self.job.is_none() { self.owed.min(1.0) } else { 1.0 };
        if let Some(comparison) = &mut self.comparison {
            comparison.score(workspace, &self.setup, self.seed, jobs);
        }
        if let Some(elapsed) = elapsed.filter(|_| self.running) {
            let rate = self.setup.spec().clock.steps_per_second() * self.speed;
            self.owed = (self.owed + elapsed.min(MAX_ELAPSED) * rate).min(1.0 + MAX_ELAPSED * rate);
            if self.owed >= 1.0 && self.job.is_none() {
                self.order(Order::Run(self.owed as usize));
                self.owed = self.owed.fract();
            }
            jobs.wake();
        }
        if let Some(orders) = self.orders.take_if(|_| self.job.is_none()) {
            let baseline = self.comparison.as_ref().map(|comparison| comparison.baseline.clone());
            let batch = Batch { orders, setup: self.setup.clone(), baseline, seed: self.seed, followed: self.followed };
            let runs = self.runs.clone();
            self.job = Some(jobs.spawn_brief(move |progress| runs.after(batch, progress)));
        }
    }
}
