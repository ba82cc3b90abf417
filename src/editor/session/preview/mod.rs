//! A world running on the open documents.

mod adoption;
mod casting;
mod comparison;
mod computing;
mod list;
mod margins;
mod path;
mod playing;
mod probed;
mod rival;
mod robustness;
mod roles;
mod runs;
pub mod scorecard;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use comparison::Comparison;
pub use list::Previews;
pub use margins::RunMargins;
pub use path::RunPath;
pub use probed::RunProbe;
pub use robustness::{Bands, Robustness};
pub use roles::RoleState;
pub use runs::{Intervention, Run, Runs, TRAIL_STEPS};

use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::sim::scenario::MAX_SEED;
use fuzzyforge::internal::sim::sweep::Sweep;
use fuzzyforge::internal::sim::{Aim, Effect, Fault, OutsideGains, Pace, Scenario, Setup, WorldKind};
use fuzzyforge::internal::tune::Candidate;

use super::document::{DocumentId, Revision};
use super::{Crash, Job, Jobs, Workspace};
use computing::Computer;
use playing::Player;
use roles::Roles;
use runs::{Order, Wanted};

/// The most seconds that one frame counts for, so that after a stall the world does not leap ahead.
const MAX_ELAPSED: f64 = 0.1;
/// Work on the runs that takes longer than this is worth a progress bar.
const NOTICEABLE: Duration = Duration::from_millis(300);
/// How long it takes to play a whole run at normal speed.
const PLAYING_SECONDS: Range = Range::new(2.0, 15.0);
/// Seconds for which the end of a run is shown, in a world that plays on.
const INTERMISSION: f64 = 2.0;

/// Something to do to a preview. Its seed, constants and systems are edits of its scenario instead.
pub enum PreviewAction {
    Run,
    RunOrPause,
    /// Pauses so many steps on or back. One step on from the latest is a new step.
    Step(isize),
    /// Pauses at an earlier step.
    Seek(usize),
    Restart,
    /// Goes back to the scenario's own seed, in a world that has played on.
    FirstSeed,
    /// Runs so many times as fast as the world's own clock.
    Speed(f64),
    ProbeFollows(bool),
    /// Watches one agent, or none.
    Follow(Option<u32>),
    /// Changes the world by hand, on both sides of a comparison alike.
    Intervene(Intervention),
    ToggleComparison,
    /// Compares with the design as it is now or, with `false`, as it is saved.
    PinComparison(bool),
    /// Compares with another open design or, with none, with the saved one.
    CompareWith(Option<DocumentId>),
    StopScorecard,
    RestartScorecard,
    /// Shows a step of a whole run for as long as the pointer is on it.
    Point(Option<usize>),
    /// Shows how a run varies, and which case is worst at an aim.
    Sweep(Option<(Sweep, Aim)>),
    /// Gives up the whole runs that are under way.
    StopComputing,
}

/// The work that keeps the runs up, which depends on the world's pace.
enum Driver {
    Played(Player),
    Whole(Box<Computer>),
}

impl Driver {
    /// The driver for a setup's world, with the runs that it starts from.
    fn new(setup: &Arc<Setup>, seed: u64) -> (Self, Runs) {
        match setup.spec().pace {
            Pace::Played => {
                let (player, runs) = Player::new(setup, seed);
                (Self::Played(player), runs)
            }
            Pace::Whole => (Self::Whole(Box::default()), Runs::default()),
        }
    }
}

/// One world's run, with the scenario and systems that it follows.
pub struct Preview {
    /// The world that is previewed.
    pub kind: WorldKind,
    /// The document that holds the preview's scenario: a scenario by itself, or a design that keeps its own.
    pub scenario: DocumentId,
    /// The scenario by itself that ran last, which runs again when a design's own is left.
    pub shared: DocumentId,
    /// The name of the design that runs, while it is compared with another.
    pub own_name: Option<String>,
    /// What to watch for: the scenario's summary, unless that is about a system that does not run.
    pub summary: String,
    /// How the designs run otherwise than they would ship.
    pub departures: Vec<String>,
    /// The gains and formulas that the world has around a system with no controller.
    pub outside_gains: Option<OutsideGains>,
    /// The scenario's seed.
    pub seed: u64,
    /// What the next step will run with.
    pub setup: Arc<Setup>,
    /// The runs on show.
    pub runs: Runs,
    /// The sweep on show, if the user has asked for one.
    pub robustness: Robustness,
    /// What the run is compared with, while comparing is on.
    pub comparison: Option<Comparison>,
    /// Whether time is passing.
    pub running: bool,
    /// How many times as fast as the world's own clock the preview runs.
    pub speed: f64,
    /// Whether the probe is to show the run. Moving the run turns this on, and moving a slider off.
    pub probe_follows: bool,
    /// The agent that the user is watching.
    pub followed: Option<u32>,
    /// Whether the preview runs a tuning result in place of the documents.
    pub is_tuned: bool,
    /// How far to draw things between their last two places, so that motion is smooth at any frame rate.
    pub between: f64,
    /// Why the run stopped, if a bug stopped it.
    pub crash: Option<Crash>,
    roles: Roles,
    /// For each scenario's document, the other design that the user has chosen to compare with there.
    rivals: HashMap<DocumentId, DocumentId>,
    sampled_moments: probed::SampledMoments,
    /// Whether the world is in view.
    is_shown: bool,
    /// The workspace's generation and its selected document when the scenario last looked for systems to adopt.
    adopted: Option<(u64, Option<DocumentId>)>,
    /// The generation and the tuning result that the roles were last assigned for.
    assigned: Option<(u64, Option<Arc<Chain>>)>,
    driver: Driver,
    /// Steps that are due but not yet ordered.
    owed: f64,
    /// How many seeds past the scenario's a world has played on, and for how many seconds its run has been over.
    round: u64,
    rested: f64,
    /// In a world with an open role, the design as it first ran in this scenario.
    first: Option<Arc<Setup>>,
    /// The speed that the scenario asks for.
    asked_speed: Option<f64>,
}

impl Preview {
    fn new(kind: WorldKind, scenario: DocumentId) -> Self {
        let stock = Scenario::stock(kind);
        let setup = Arc::new(Setup::stock(stock.constants));
        let (driver, runs) = Driver::new(&setup, stock.seed);
        // Whole runs share one plot, so the saved design takes no room of its own, and is shown from the start.
        let comparison = (setup.spec().pace == Pace::Whole).then(|| Comparison::new(&setup));
        Self {
            kind,
            scenario,
            shared: scenario,
            own_name: None,
            rivals: HashMap::new(),
            summary: stock.summary,
            departures: Vec::new(),
            outside_gains: None,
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
            sampled_moments: Default::default(),
            adopted: None,
            assigned: None,
            runs,
            robustness: Robustness::default(),
            driver,
            owed: 0.0,
            round: 0,
            rested: 0.0,
            first: None,
            asked_speed: None,
        }
    }

    /// Whether the scenario is the one that a design keeps in its own file.
    pub fn is_own(&self) -> bool {
        self.scenario != self.shared
    }

    /// The seed of the runs on show.
    pub fn shown_seed(&self) -> u64 {
        (self.seed + self.round).min(MAX_SEED)
    }

    /// Whether the world is played or computed whole.
    pub fn pace(&self) -> Pace {
        if let Driver::Played(_) = self.driver { Pace::Played } else { Pace::Whole }
    }

    /// The step on show, as people count it.
    pub fn moment(&self) -> String {
        self.describe(self.runs.position())
    }

    /// Any step of the run on show, as people count it.
    pub fn describe(&self, step: usize) -> String {
        self.runs.edited.timeline.as_ref().map_or(&self.setup, |timeline| timeline.setup()).spec().clock.describe(step)
    }

    /// Whether the runs on show have yet to take in something that was asked of them.
    pub fn is_pending(&self) -> bool {
        match &self.driver {
            Driver::Played(player) => player.job.is_some() || player.orders.is_some(),
            Driver::Whole(computer) => computer.is_pending() || self.robustness.progress().is_some(),
        }
    }

    /// How far the runs have got in catching up with what was asked, if that is taking a while.
    pub fn catching_up(&self) -> Option<f64> {
        match &self.driver {
            Driver::Played(Player { job, .. }) => {
                job.as_ref().filter(|job| job.elapsed() > NOTICEABLE).map(Job::fraction).filter(|&done| done > 0.0)
            }
            Driver::Whole(computer) => computer.progress(NOTICEABLE),
        }
    }

    pub(super) fn act(&mut self, action: PreviewAction) {
        match action {
            PreviewAction::RunOrPause if self.running => (self.running, self.probe_follows) = (false, true),
            PreviewAction::Run | PreviewAction::RunOrPause => {
                if self.runs.is_over() && !self.is_pending() {
                    self.restart();
                }
                (self.running, self.probe_follows) = (true, true);
            }
            PreviewAction::Step(by) => self.pause_for(Order::Move(by)),
            PreviewAction::Seek(step) => self.pause_for(Order::Seek(step)),
            PreviewAction::Restart => self.restart(),
            PreviewAction::FirstSeed if self.round > 0 => {
                self.round = 0;
                self.restart();
            }
            PreviewAction::FirstSeed => {}
            PreviewAction::Speed(speed) => self.speed = speed,
            PreviewAction::ProbeFollows(follows) => self.probe_follows = follows,
            PreviewAction::Follow(agent) => {
                (self.followed, self.probe_follows) = (agent, agent.is_some());
                self.observe_again();
            }
            PreviewAction::Intervene(change) => self.order(Order::Intervene(change)),
            PreviewAction::ToggleComparison => {
                self.forget_rival();
                if let Driver::Played(player) = &mut self.driver {
                    player.job.take_if(|_| self.comparison.is_some() && self.runs.compared.timeline.is_none());
                }
                self.comparison = self.comparison.is_none().then(|| Comparison::new(&self.setup));
                // A short run's past is mostly from before the edit, and would make the two sides look alike.
                if self.comparison.is_some() && self.setup.constants.world().plays_on() {
                    self.restart();
                    self.running = true;
                }
                self.order(Order::RestartCompared);
            }
            PreviewAction::CompareWith(rival) => {
                self.comparison = Some(self.comparison.take().unwrap_or_else(|| Comparison::new(&self.setup)));
                self.act(PreviewAction::PinComparison(false));
                self.rivals.extend(rival.map(|rival| (self.scenario, rival)));
            }
            PreviewAction::PinComparison(pins) => {
                self.forget_rival();
                self.comparison.iter_mut().for_each(|it| it.pin(pins.then(|| self.setup.clone())));
                self.order(Order::RestartCompared);
            }
            PreviewAction::StopScorecard => self.comparison.iter_mut().for_each(Comparison::stop_scorecard),
            PreviewAction::RestartScorecard => self.comparison.iter_mut().for_each(Comparison::restart_scorecard),
            PreviewAction::Point(step) => self.runs.pointed = step.filter(|_| self.pace() == Pace::Whole),
            PreviewAction::Sweep(sweep) => self.robustness.set_sweep(sweep),
            PreviewAction::StopComputing => {
                if let Driver::Whole(computer) = &mut self.driver {
                    computer.stop(&mut self.runs);
                }
            }
        }
    }

    fn order(&mut self, order: Order) {
        match &mut self.driver {
            Driver::Played(player) => player.order(order),
            Driver::Whole(_) => Computer::order(&order, &mut self.runs),
        }
    }

    /// Has a played world tell afresh what its systems are given.
    fn observe_again(&mut self) {
        if let Driver::Played(player) = &mut self.driver {
            player.orders.get_or_insert_default();
        }
    }

    fn pause_for(&mut self, order: Order) {
        (self.running, self.probe_follows) = (false, true);
        self.order(order);
    }

    fn restart(&mut self) {
        self.order(Order::Restart);
        (self.followed, self.owed, self.rested, self.crash) = (None, 0.0, 0.0, None);
    }

    fn use_scenario(&mut self, id: DocumentId) {
        (self.scenario, self.adopted, self.assigned, self.round) = (id, None, None, 0);
        self.first = None;
        let is_written = self.kind.world().written().is_some();
        self.comparison.iter_mut().for_each(|comparison| match is_written {
            // A design for one written world says nothing about another.
            true => *comparison = Comparison::new(&self.setup),
            false => comparison.pin(comparison.pinned.clone()),
        });
        if self.pace() == Pace::Whole {
            (self.driver, self.runs) = Driver::new(&self.setup, self.seed);
        }
        self.robustness = Robustness::default();
        self.restart();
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
        self.summary = casting::stand_in(document, scenario, workspace).unwrap_or_else(|| scenario.summary.clone());
        if std::mem::replace(&mut self.asked_speed, scenario.speed) != scenario.speed {
            self.speed = scenario.speed.unwrap_or(1.0);
        }

        let pairs =
            tuned.into_iter().flat_map(|(sources, best)| sources.iter().cloned().zip(best.chain.members().to_vec()));
        let replaced: Vec<(Source, Member)> = pairs.collect();
        let chain_of = |source: &Source| {
            let chain = workspace.chain_of(source, Revision::Present, &replaced)?;
            // A project's own controller is in none of the members that stand in.
            let is_tuned =
                |(sources, _): &(&[Source], _)| workspace.find(source).is_some_and(|it| it.sources() == *sources);
            let best = tuned.filter(is_tuned).and_then(|(_, best)| {
                best.chain.interface().controller.clone().filter(|_| !best.chain.is_one_system())
            });
            Ok(best.map_or(chain.clone(), |controller| Arc::new(chain.with_controller(None, Some(controller)))))
        };
        let chains: Vec<Result<_, String>> = scenario.systems.iter().map(chain_of).collect();
        let is_same_world = self.setup.constants.is_of_same_world(&scenario.constants);
        let mut setup = Setup { constants: scenario.constants.clone(), controllers: self.setup.controllers.clone() };
        if !is_same_world {
            setup = Setup::stock(setup.constants);
            self.roles = Roles::stock(setup.spec());
        }
        let holders: Vec<Option<Source>> = (0..self.roles().len()).map(|role| self.holder(role)).collect();
        self.roles.assign(&mut setup, scenario, &chains, workspace);
        // What one system has done must not be shown as another's. A copy under a new name is the same system.
        let is_recast = (0..holders.len()).filter(|&role| self.switch_of(role).is_none()).any(|role| {
            self.holder(role) != holders[role] && setup.controllers.get(role) != self.setup.controllers.get(role)
        });
        tuned.iter().for_each(|(_, best)| best.set_gains(&mut setup.constants));

        (self.departures, self.outside_gains) = (setup.departures(), setup.outside_gains());
        self.departures.extend(scenario.unequal_parameters(document.chain()));

        let old = std::mem::replace(&mut self.setup, Arc::new(setup));
        let rival = self.rival(scenario, workspace);
        self.own_name = rival.as_ref().map(|rival| rival.replaces.clone());
        if self.setup.spec().has_open_role() && self.setup.vacancies().is_empty() {
            self.first.get_or_insert_with(|| self.setup.clone());
        }
        let has_stock = self.setup.spec().has_roles() && !self.setup.spec().has_open_role();
        if let Some(comparison) = self.comparison.as_mut().filter(|_| !has_stock) {
            comparison.set_rival(rival);
            comparison.note_design(self.first.as_ref().unwrap_or(&self.setup), scenario, workspace);
            comparison.follow(workspace, saved, scenario);
        }
        let starts_otherwise = old.constants.with_those_of(&scenario.constants, Effect::Initial) != old.constants;
        let is_other_seed = std::mem::replace(&mut self.seed, scenario.seed) != scenario.seed;
        self.round *= u64::from(!is_other_seed);
        let never_started = self.runs.edited.timeline.as_ref().is_some_and(|timeline| timeline.sample_count() == 0);
        if self.pace() != self.setup.spec().pace {
            (self.driver, self.runs) = Driver::new(&self.setup, self.seed);
        } else if self.pace() == Pace::Played
            && (is_other_seed || is_recast || starts_otherwise || !is_same_world || never_started)
        {
            self.restart();
        } else if self.followed.is_some() {
            self.observe_again();
        }
    }

    /// Takes in the steps that were taken, and orders those that are due. `elapsed` is the seconds
    /// that have passed, or `None` while the world is out of sight and waits.
    pub(super) fn update(&mut self, workspace: &Workspace, jobs: &Jobs, elapsed: Option<f64>) {
        self.is_shown = elapsed.is_some();
        let wanted = self.wanted();
        if let Err(crash) = self.take_in(&wanted, workspace, jobs) {
            (self.crash, self.running) = (Some(crash), false);
        }
        let is_busy = matches!(self.driver, Driver::Played(Player { job: Some(_), .. }));
        let plays_on = self.play_on(elapsed);
        let wanted = Wanted { seed: self.shown_seed(), followed: self.followed, ..wanted };
        self.running &= self.is_pending()
            || plays_on
            || (!self.runs.is_over() && (wanted.system_faults.is_empty() || self.pace() == Pace::Whole));
        self.between = if self.running && !is_busy { self.owed.min(1.0) } else { 1.0 };
        if let Some(elapsed) = elapsed.filter(|_| self.running) {
            let rate = self.steps_per_second() * self.speed;
            self.owed = (self.owed + elapsed.min(MAX_ELAPSED) * rate).min(1.0 + MAX_ELAPSED * rate);
            if self.owed >= 1.0 && !is_busy && self.rested == 0.0 {
                self.order(Order::Run(self.owed as usize));
                self.owed = self.owed.fract();
            }
            jobs.wake();
        }
        if let Driver::Played(player) = &mut self.driver {
            player.start(&self.runs, wanted, jobs);
        }
        self.find_sampled_moments();
    }

    /// Goes on to the next seed a little after a run has ended, in a world that does so, and says whether it is about
    /// to. A run in which the user follows an agent stays, so that it can be wound back.
    fn play_on(&mut self, elapsed: Option<f64>) -> bool {
        let is_sound = self.runs.edited.faults.is_empty() && self.followed.is_none();
        let is_resting = self.running && is_sound && self.runs.is_over() && self.setup.constants.world().plays_on();
        self.rested =
            if is_resting { self.rested + elapsed.unwrap_or(0.0).min(MAX_ELAPSED) * self.speed.max(1.0) } else { 0.0 };
        if self.rested >= INTERMISSION {
            self.round += 1;
            self.restart();
        }
        is_resting
    }

    /// The designs and the seed that the runs should have now.
    fn wanted(&self) -> Wanted {
        let vacancies = self.setup.vacancies();
        // A role goes on with the last sound version of its system. A vacant one has none, and nor has a world that has
        // no roles.
        let stopping = self.roles().iter().filter(|_| !self.setup.spec().has_roles() || !vacancies.is_empty());
        let own = stopping.filter_map(|state| {
            let message = format!("{}: {}", state.source.as_ref()?.name(), state.faults.first()?.message);
            Some(Fault::new(Fault::SYSTEMS, message))
        });
        let system_faults = own.chain(vacancies.iter().cloned()).collect();
        // A whole run of the same design would only lie under the edited one.
        let is_worth_showing =
            |it: &Arc<Setup>| self.pace() == Pace::Played || self.own_name.is_some() || *it != self.setup;
        let compared = self.comparison.as_ref().and_then(Comparison::runnable).cloned().filter(is_worth_showing);
        Wanted { setup: self.setup.clone(), system_faults, compared, seed: self.shown_seed(), followed: self.followed }
    }

    /// Takes in what jobs have done. A world that is computed whole is only run while it is on show.
    fn take_in(&mut self, wanted: &Wanted, workspace: &Workspace, jobs: &Jobs) -> Result<(), Crash> {
        match &mut self.driver {
            Driver::Played(player) => {
                self.comparison.iter_mut().for_each(|it| it.score(workspace, &self.setup, self.seed, jobs));
                player.take_in(&mut self.runs)?;
                let own = self.runs.edited.state().map(|state| state.faults()).unwrap_or_default();
                self.runs.edited.faults =
                    if wanted.system_faults.is_empty() { own } else { &wanted.system_faults }.to_vec();
            }
            Driver::Whole(computer) if self.is_shown => {
                computer.update(&mut self.runs, wanted, jobs)?;
                let is_calm = workspace.documents().iter().all(|it| it.gesture().is_none());
                computer.find_margins(&mut self.runs, is_calm, jobs)?;
            }
            Driver::Whole(computer) => {
                computer.suspend();
                (self.runs.pointed, self.robustness.sweep) = (None, None);
            }
        }
        self.robustness.update(Some(&self.setup).filter(|_| self.runs.edited.faults.is_empty()), self.seed, jobs);
        Ok(())
    }

    /// How many steps are shown in a second. A whole run is shown in its own time, unless that would be too long or
    /// too short to watch.
    fn steps_per_second(&self) -> f64 {
        let rate = self.setup.spec().clock.steps_per_second();
        let length = (self.pace() == Pace::Whole).then(|| self.runs.last().max(1) as f64);
        length.map_or(rate, |length| rate.clamp(length / PLAYING_SECONDS.max, length / PLAYING_SECONDS.min))
    }
}
