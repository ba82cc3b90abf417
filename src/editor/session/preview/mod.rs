//! A world running on the open documents.

mod adoption;
mod comparison;
mod list;
mod path;
mod probed;
mod responses;
mod roles;
mod runs;

pub use comparison::Comparison;
pub use list::Previews;
pub use path::RunPath;
pub use probed::RunProbe;
pub use responses::{Bands, Responses};
pub use roles::RoleState;
pub use runs::{Intervention, Run, Runs, TRAIL_STEPS};

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::sim::sweep::Sweep;
use fuzzyforge::internal::sim::{Aim, Effect, Fault, Mode, Scenario, Setup, SystemSwitch, WorldKind};
use fuzzyforge::internal::tune::Candidate;

use super::document::{Change, Content, Document, DocumentId, Origin, Revision};
use super::{Crash, Events, Job, Jobs, Workspace};
use adoption::Latest;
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
    /// What to watch for: the scenario's summary, unless that is about a system that does not run.
    pub summary: String,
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
    /// Whether the probe is to show the run. Moving the run turns this on, and moving a slider off.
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
    /// Whether the world is in view.
    is_shown: bool,
    /// The workspace's generation and its selected document when the scenario last looked for systems to adopt.
    adopted: Option<(u64, Option<DocumentId>)>,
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
            summary: stock.summary,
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
            is_shown: false,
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

    /// As [`Self::role_of`], and also for a project each of whose members has a role by itself.
    pub fn part_of(&self, document: &Document) -> Option<usize> {
        let held_by = |member: &Source| self.roles().iter().position(|role| role.source.as_ref() == Some(member));
        let of_members = || document.sources().iter().map(held_by).collect::<Option<Vec<_>>>()?.into_iter().max();
        self.role_of(document).or_else(of_members)
    }

    /// The system or project that has the role at this index.
    pub fn holder(&self, role: usize) -> Option<Source> {
        let stock = || Some(Source::BuiltIn(self.setup.spec().roles.get(role)?.stock.name.into()));
        self.roles().get(role)?.source.clone().or_else(stock)
    }

    /// Whether a document has the variables to take the place of one of the systems that run.
    pub fn could_run(&self, document: &Document, workspace: &Workspace) -> bool {
        workspace
            .get(self.scenario)
            .and_then(|own| self.systems_with(own.sources(), document.source(), workspace))
            .is_some()
    }

    /// The constant that keeps the scenario from using any system, if one does.
    pub fn switch_that_is_off(&self) -> Option<SystemSwitch> {
        self.setup.constants.world().switch_that_is_off(&self.setup.constants)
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
        self.describe(self.position())
    }

    /// Any step of the run on show, as people count it.
    pub fn describe(&self, step: usize) -> String {
        let recording = self.responses().and_then(|responses| responses.edited.recording.as_ref());
        recording.map_or(&*self.setup, |recording| &recording.setup).spec().clock.describe(step)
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

    pub(super) fn act(&mut self, action: PreviewAction) {
        match action {
            PreviewAction::RunOrPause if self.running => (self.running, self.probe_follows) = (false, true),
            PreviewAction::Run | PreviewAction::RunOrPause => {
                if self.is_over() && !self.is_pending() {
                    self.restart();
                }
                (self.running, self.probe_follows) = (true, true);
            }
            PreviewAction::Step(by) => self.pause_for(Order::Move(by)),
            PreviewAction::Seek(step) => self.pause_for(Order::Seek(step)),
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

    /// `systems` with `new` in the place of those whose work it can do, if it can do any.
    fn systems_with(&self, systems: &[Source], new: &Source, workspace: &Workspace) -> Option<Vec<Source>> {
        let spec = self.setup.spec();
        if self.runs().is_some() {
            let is_suited = !roles::suited(spec, new, workspace).is_empty();
            return is_suited.then(|| roles::with_holder(spec, systems, new, workspace));
        }
        let (chain, mut systems) = (workspace.chain_of(new, Revision::Present, &[]).ok()?, systems.to_vec());
        let at = roles::counterpart(&systems, &chain, workspace)?;
        systems[at] = new.clone();
        Some(systems)
    }

    /// Has a system or a project run in the roles that it suits, as one edit of the scenario.
    pub(super) fn give_roles(&self, workspace: &mut Workspace, source: Source, events: &mut Events) {
        let Some(old) = workspace.get(self.scenario).and_then(|it| it.scenario(Revision::Present)) else { return };
        let Some(systems) = self.systems_with(&old.systems, &source, workspace) else { return };
        let mut new = Scenario { systems, ..Scenario::clone(old) };
        old.constants.world().use_systems(&mut new.constants);
        let change = Change::Replace(Content::Scenario(new.into()));
        workspace.edit(self.scenario, format!("Run {}", source.name()), change, None, events);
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

    fn pause_for(&mut self, order: Order) {
        (self.running, self.probe_follows) = (false, true);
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

    /// Has a built-in scenario take up the user's own systems.
    fn adopt(&mut self, workspace: &mut Workspace) {
        let selected = workspace.active().map(|document| document.id);
        if self.adopted == Some((workspace.generation(), selected)) {
            return;
        }
        let latest = if self.adopted.is_none() { Latest::ChoseScenario } else { Latest::Worked };
        self.change_built_in(workspace, |shipped, present, workspace| {
            Some(adoption::adopt(shipped, present, workspace, latest))
        });
        // After a scenario is chosen, whatever is selected by the next frame gets its turn.
        self.adopted = Some((workspace.generation(), selected.filter(|_| latest == Latest::Worked)));
    }

    /// Gives a built-in scenario other systems as no undo step, unless the user has chosen its systems.
    /// `choose` gets the scenario as it ships, and the systems that it has now.
    fn change_built_in(
        &self,
        workspace: &mut Workspace,
        choose: impl FnOnce(&Scenario, &[Source], &Workspace) -> Option<Vec<Source>>,
    ) {
        if let Some(document) = workspace.get(self.scenario)
            && let Origin::Preset(preset) = document.origin()
            && let present = document.sources().to_vec()
            && present == document.content(Revision::Saved).sources()
            && let Some(chosen) = choose(&Scenario::built_in(preset), &present, workspace)
            && chosen != present
        {
            let replace = |content: &mut Content| match content {
                Content::Scenario(own) if own.systems == present => Arc::make_mut(own).systems.clone_from(&chosen),
                _ => {}
            };
            workspace.change(self.scenario, |document| document.rewrite(replace));
        }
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
        self.summary = stand_in(document, scenario).unwrap_or_else(|| scenario.summary.clone());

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
        self.is_shown = elapsed.is_some();
        if let Err(crash) = self.take_in(workspace, jobs) {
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
    fn take_in(&mut self, workspace: &Workspace, jobs: &Jobs) -> Result<(), Crash> {
        match &mut self.playback {
            Playback::Live { runs, job, .. } => {
                self.comparison.iter_mut().for_each(|it| it.score(workspace, &self.setup, self.seed, jobs));
                Job::take(job).transpose()?.into_iter().for_each(|new| *runs = Arc::new(new));
                Ok(())
            }
            Playback::Recorded(responses) if self.is_shown => {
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

/// A sentence on the system that runs in a built-in scenario which was made for another, or for none.
fn stand_in(document: &Document, scenario: &Scenario) -> Option<String> {
    let Origin::Preset(preset) = document.origin() else { return None };
    let shipped = Scenario::built_in(preset).systems;
    let is_used = scenario.constants.world().switch_that_is_off(&scenario.constants).is_none();
    let own = scenario.systems.iter().find(|source| is_used && !shipped.contains(source))?.name();
    Some(match shipped.iter().find(|source| !scenario.systems.contains(source)) {
        Some(replaced) => format!("{own} runs in place of {}.", replaced.name()),
        None => format!("{own} runs here."),
    })
}
