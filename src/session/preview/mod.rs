//! A world running on the open documents.

mod comparison;
mod list;
mod path;
mod responses;
mod roles;
mod runs;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

pub use comparison::Comparison;
pub use list::Previews;
pub use path::RunPath;
pub use responses::{Bands, Responses};
pub use roles::RoleState;
pub use runs::{Intervention, Run, Runs, TRAIL_STEPS};

use super::document::{Content, Document, DocumentId, Origin, Revision, ScenarioEdit};
use super::{Crash, Events, Job, Jobs, Workspace};
use crate::model::Range;
use crate::project::{Chain, Member, Source};
use crate::sim::sweep::Sweep;
use crate::sim::{Aim, Effect, Fault, Mode, Scenario, Setup, WorldKind};
use crate::tune::Candidate;
use responses::Wanted;
use roles::Roles;
use runs::{Batch, Order};

/// After a stall, the world goes on from where it was rather than leaping ahead.
const MAX_ELAPSED: f64 = 0.1;
/// Work on the runs that takes longer than this is worth a progress bar.
const NOTICEABLE: Duration = Duration::from_millis(300);
/// How long it takes to play a recorded run at normal speed.
const PLAYING_SECONDS: Range = Range::new(2.0, 15.0);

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
    /// Shows a sample of a recorded run for as long as the pointer is on it.
    Point(Option<usize>),
    /// Shows how a recorded run varies, and which case is worst at an aim.
    Sweep(Option<(Sweep, Aim)>),
    /// Gives up the recorded runs that are under way.
    StopRecording,
}

/// The runs on show, by the way in which their world runs.
enum Playback {
    Live {
        runs: Arc<Runs>,
        /// `Some` while the runs are due to be brought up to date, even with no orders.
        orders: Option<Vec<Order>>,
        job: Option<Job<Runs>>,
    },
    Recorded(Box<Responses>),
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
    playback: Playback,
    /// Steps that are due but not yet ordered.
    owed: f64,
}

impl Preview {
    fn new(kind: WorldKind, scenario: DocumentId) -> Self {
        let stock = Scenario::stock(kind);
        let setup = Arc::new(Setup::stock(stock.constants));
        let (playback, comparison) = match kind.world().mode() {
            Mode::Live(_) => {
                (Playback::Live { runs: Arc::new(Runs::new(&setup, stock.seed)), orders: None, job: None }, None)
            }
            // The saved design takes no room of its own here, so it is shown from the start.
            Mode::Recorded(_) => (Playback::Recorded(Box::default()), Some(Comparison::new(&setup))),
        };
        Self {
            kind,
            scenario,
            seed: stock.seed,
            setup,
            comparison,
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
            playback,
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

    /// A live world's runs.
    pub fn runs(&self) -> Option<&Runs> {
        if let Playback::Live { runs, .. } = &self.playback { Some(runs) } else { None }
    }

    /// A recorded world's runs.
    pub fn responses(&self) -> Option<&Responses> {
        if let Playback::Recorded(responses) = &self.playback { Some(responses) } else { None }
    }

    /// The step on show.
    pub fn position(&self) -> usize {
        match &self.playback {
            Playback::Live { runs, .. } => runs.position(),
            Playback::Recorded(responses) => responses.position(),
        }
    }

    /// The steps that can be shown.
    pub fn extent(&self) -> RangeInclusive<usize> {
        match &self.playback {
            Playback::Live { runs, .. } => runs.extent(),
            Playback::Recorded(responses) => 0..=responses.last(),
        }
    }

    /// Whether the step on show is the last that there can be.
    pub fn is_over(&self) -> bool {
        self.runs().map_or_else(|| self.position() == *self.extent().end(), Runs::is_over)
    }

    /// The step on show, as people count it.
    pub fn moment(&self) -> String {
        let recording = self.responses().and_then(|responses| responses.edited.recording.as_ref());
        recording.map_or(&*self.setup, |recording| &recording.setup).spec().clock.describe(self.position())
    }

    /// Whether the runs on show have yet to take in something that was asked of them.
    pub fn is_pending(&self) -> bool {
        match &self.playback {
            Playback::Live { orders, job, .. } => job.is_some() || orders.is_some(),
            Playback::Recorded(responses) => responses.is_pending(),
        }
    }

    /// How far the runs have got in catching up with what was asked, if that is taking a while.
    pub fn catching_up(&self) -> Option<f64> {
        match &self.playback {
            Playback::Live { job, .. } => {
                job.as_ref().filter(|job| job.elapsed() > NOTICEABLE).map(Job::fraction).filter(|&done| done > 0.0)
            }
            Playback::Recorded(responses) => responses.progress(NOTICEABLE),
        }
    }

    /// The inputs that a recorded run gave a document.
    pub fn path(&self, document: &Document) -> Option<RunPath> {
        let (responses, role) = (self.responses()?, self.role_of(document)?);
        let (recording, member) = (responses.edited.recording.clone()?, document.is_system().then(|| document.name()));
        let columns =
            document.chain().input_names().map(|input| recording.input(role, member.as_deref(), input)).collect();
        Some(RunPath { recording, columns, position: responses.position() })
    }

    /// A document's inputs at the step on show, if the probe is to show them.
    pub fn probed_inputs(&self, document: &Document) -> Option<Vec<f64>> {
        if !self.probe_follows && self.responses().is_none_or(|responses| responses.pointed.is_none()) {
            return None;
        }
        let given = match &self.playback {
            Playback::Live { runs, .. } => self.live_inputs(runs, document)?,
            Playback::Recorded(_) => {
                let path = self.path(document)?;
                (0..path.columns.len()).map(|input| path.value(input, path.position)).collect()
            }
        };
        let own = document.probe.own_values(document.system()).into_iter();
        Some(own.zip(given).map(|(own, given)| given.filter(|given| given.is_finite()).unwrap_or(own)).collect())
    }

    fn live_inputs(&self, runs: &Runs, document: &Document) -> Option<Vec<Option<f64>>> {
        let role = self.role_of(document)?;
        let (signals, controller) = (&runs.observation.as_ref()?.signals[role], &self.setup.controllers[role]);
        let chain = controller.chain();
        let member = chain.members().iter().position(|member| Arc::ptr_eq(&member.system, document.system()));
        if let Some(member) = member.filter(|_| !chain.is_one_system()) {
            let trace = chain.trace(&controller.inputs(signals).collect::<Vec<_>>()).ok()?;
            return Some(trace.given[member].iter().copied().map(Some).collect());
        }
        let signal = |input: &str| self.setup.spec().signal(input).map(|index| signals[index]);
        Some(document.chain().input_names().map(signal).collect())
    }

    pub(super) fn act(&mut self, action: PreviewAction) {
        match action {
            PreviewAction::RunOrPause if self.running => self.running = false,
            PreviewAction::Run | PreviewAction::RunOrPause => {
                if self.is_over() && !self.is_pending() {
                    self.restart();
                }
                self.running = true;
            }
            PreviewAction::Step(by) => {
                let is_new = by == 1 && self.position() == *self.extent().end();
                self.pause_for(Order::Move(by), !is_new);
            }
            PreviewAction::Seek(step) => self.pause_for(Order::Seek(step), true),
            PreviewAction::Restart => self.restart(),
            PreviewAction::Speed(speed) => self.speed = speed,
            PreviewAction::ProbeFollows(follows) => self.probe_follows = follows,
            PreviewAction::Follow(agent) => {
                (self.followed, self.probe_follows) = (agent, agent.is_some());
                self.observe_again();
            }
            PreviewAction::Intervene(change) => self.order(Order::Intervene(change)),
            PreviewAction::ToggleComparison => {
                if let Playback::Live { runs, job, .. } = &mut self.playback {
                    job.take_if(|_| self.comparison.is_some() && runs.baseline.is_none());
                }
                self.comparison = self.comparison.is_none().then(|| Comparison::new(&self.setup));
                self.order(Order::RestartBaseline);
            }
            PreviewAction::PinBaseline(pins) => {
                self.comparison.iter_mut().for_each(|it| it.pin(pins.then(|| self.setup.clone())));
                self.order(Order::RestartBaseline);
            }
            PreviewAction::StopScorecard => self.comparison.iter_mut().for_each(Comparison::stop_scorecard),
            PreviewAction::RestartScorecard => self.comparison.iter_mut().for_each(Comparison::restart_scorecard),
            PreviewAction::Point(sample) => self.responses_mut().into_iter().for_each(|it| it.pointed = sample),
            PreviewAction::Sweep(sweep) => self.responses_mut().into_iter().for_each(|it| it.set_sweep(sweep.clone())),
            PreviewAction::StopRecording => self.responses_mut().into_iter().for_each(Responses::stop),
        }
    }

    fn responses_mut(&mut self) -> Option<&mut Responses> {
        if let Playback::Recorded(responses) = &mut self.playback { Some(responses) } else { None }
    }

    /// Has a live world tell afresh what its systems are given.
    fn observe_again(&mut self) {
        if let Playback::Live { orders, .. } = &mut self.playback {
            orders.get_or_insert_default();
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
        let orders = match &mut self.playback {
            Playback::Live { orders, .. } => orders.get_or_insert_default(),
            Playback::Recorded(responses) => return responses.carry_out(&order),
        };
        // A scrubber sends a place on every frame, and only the last one matters.
        orders.pop_if(|last| matches!((&*last, &order), (Order::Seek(_), Order::Seek(_))));
        orders.push(order);
    }

    fn pause_for(&mut self, order: Order, looks_back: bool) {
        (self.running, self.probe_follows) = (false, self.probe_follows || looks_back);
        self.order(order);
    }

    fn restart(&mut self) {
        if let Playback::Live { orders, job, .. } = &mut self.playback {
            (*orders, *job) = (None, None);
        }
        self.order(Order::Restart);
        (self.followed, self.owed, self.crash) = (None, 0.0, None);
    }

    fn use_scenario(&mut self, id: DocumentId) {
        (self.scenario, self.adopted, self.assigned) = (id, None, None);
        let is_live = self.runs().is_some();
        self.comparison.iter_mut().for_each(|comparison| match is_live {
            true => comparison.pin(comparison.pinned.clone()),
            // A design for one recorded world says nothing about another.
            false => *comparison = Comparison::new(&self.setup),
        });
        self.responses_mut().into_iter().for_each(|responses| *responses = Responses::default());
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
    fn follow(&mut self, workspace: &Workspace, tuned: Option<(&[Source], &Candidate)>) {
        let Some(document) = workspace.get(self.scenario) else { return };
        let Some((scenario, saved)) = document.scenario(Revision::Present).zip(document.scenario(Revision::Saved))
        else {
            return;
        };
        self.comparison.iter_mut().for_each(|comparison| comparison.follow(workspace, saved, scenario));
        let now = (workspace.generation(), tuned.map(|(_, best)| best.chain.clone()));
        let stamp = |(generation, best): &(u64, Option<Arc<Chain>>)| (*generation, best.as_ref().map(Arc::as_ptr));
        if self.assigned.as_ref().map(stamp) == Some(stamp(&now)) {
            return;
        }
        (self.assigned, self.is_tuned) = (Some(now), tuned.is_some());

        let pairs =
            tuned.into_iter().flat_map(|(sources, best)| sources.iter().cloned().zip(best.chain.members().to_vec()));
        let replaced: Vec<(Source, Member)> = pairs.collect();
        let chains: Vec<_> =
            scenario.systems.iter().map(|it| workspace.chain_of(it, Revision::Present, &replaced)).collect();
        let mut setup = Setup { constants: scenario.constants.clone(), controllers: self.setup.controllers.clone() };
        self.roles.assign(&mut setup, scenario, &chains, workspace);
        tuned.iter().for_each(|(_, best)| best.set_gains(&mut setup.constants));

        let old = std::mem::replace(&mut self.setup, Arc::new(setup));
        if let Some(comparison) = self.comparison.as_mut().filter(|_| scenario.constants.world().recorded().is_some()) {
            comparison.note_design(&self.setup, scenario);
            comparison.follow(workspace, saved, scenario);
        }
        let starts_otherwise = old.constants.with_those_of(&scenario.constants, Effect::Initial) != old.constants;
        let is_other_seed = std::mem::replace(&mut self.seed, scenario.seed) != scenario.seed;
        if self.runs().is_some() && (is_other_seed || starts_otherwise) {
            self.restart();
        } else if self.followed.is_some() {
            self.observe_again();
        }
    }

    /// Takes in the steps that were taken, and orders those that are due. `elapsed` is the seconds
    /// that have passed, or `None` while the world is out of sight and waits.
    pub(super) fn update(&mut self, workspace: &Workspace, jobs: &Jobs, elapsed: Option<f64>) {
        if let Err(crash) = self.take_in(workspace, jobs, elapsed.is_some()) {
            (self.crash, self.running) = (Some(crash), false);
        }
        let is_busy = matches!(self.playback, Playback::Live { job: Some(_), .. });
        self.running &= self.is_pending() || !self.is_over();
        self.between = if self.running && !is_busy { self.owed.min(1.0) } else { 1.0 };
        if let Some(elapsed) = elapsed.filter(|_| self.running) {
            let rate = self.steps_per_second() * self.speed;
            self.owed = (self.owed + elapsed.min(MAX_ELAPSED) * rate).min(1.0 + MAX_ELAPSED * rate);
            if self.owed >= 1.0 && !is_busy {
                self.order(Order::Run(self.owed as usize));
                self.owed = self.owed.fract();
            }
            jobs.wake();
        }
        if let Playback::Live { runs, orders, job: job @ None } = &mut self.playback
            && let Some(orders) = orders.take()
        {
            let baseline = self.comparison.as_ref().map(|comparison| comparison.baseline.clone());
            let batch = Batch { orders, setup: self.setup.clone(), baseline, seed: self.seed, followed: self.followed };
            let runs = runs.clone();
            *job = Some(jobs.spawn_brief(move |progress| runs.after(batch, progress)));
        }
    }

    /// A recorded run is played in its own time, unless that would be too long or too short to watch.
    fn steps_per_second(&self) -> f64 {
        let rate = self.setup.spec().clock.steps_per_second();
        let length = self.responses().map(|responses| responses.last().max(1) as f64);
        length.map_or(rate, |length| rate.clamp(length / PLAYING_SECONDS.max, length / PLAYING_SECONDS.min))
    }

    /// Takes in what jobs have done. A recorded world is only run while it is on show.
    fn take_in(&mut self, workspace: &Workspace, jobs: &Jobs, is_shown: bool) -> Result<(), Crash> {
        match &mut self.playback {
            Playback::Live { runs, job, .. } => {
                self.comparison.iter_mut().for_each(|it| it.score(workspace, &self.setup, self.seed, jobs));
                Job::take(job).transpose()?.into_iter().for_each(|new| *runs = Arc::new(new));
                Ok(())
            }
            Playback::Recorded(responses) if is_shown => {
                let faults = self.roles.states.iter().filter_map(|state| {
                    let message = format!("{}: {}", state.source.as_ref()?.name(), state.faults.first()?.message);
                    Some(Fault::new(Fault::SYSTEMS, message))
                });
                let saved = self.comparison.as_ref().and_then(Comparison::whole_baseline);
                responses.update(
                    Wanted { setup: &self.setup, system_faults: faults.collect(), saved, seed: self.seed },
                    jobs,
                )
            }
            Playback::Recorded(responses) => {
                responses.suspend();
                Ok(())
            }
        }
    }
}
