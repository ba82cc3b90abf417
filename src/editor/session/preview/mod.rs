//! A world running on the open documents.

mod adoption;
mod casting;
mod clock;
mod comparison;
mod computing;
mod following;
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

use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::scenario::MAX_SEED;
use fuzzyforge::internal::sim::sweep::Sweep;
use fuzzyforge::internal::sim::{Aim, OutsideGains, Pace, Scenario, Setup, WorldKind};

use super::document::DocumentId;
use super::{Crash, Job};
use computing::Computer;
use playing::Player;
use roles::Roles;
use runs::Order;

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
    /// How many seeds past the scenario's a world has played on.
    seed_offset: u64,
    /// For how long the run has been over, in a world that plays on.
    seconds_over: f64,
    /// In a world with an open role, the design as it first ran in this scenario.
    first_design: Option<Arc<Setup>>,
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
            seed_offset: 0,
            seconds_over: 0.0,
            first_design: None,
            asked_speed: None,
        }
    }

    /// Whether the scenario is the one that a design keeps in its own file.
    pub fn is_own(&self) -> bool {
        self.scenario != self.shared
    }

    /// The seed of the runs on show.
    pub fn shown_seed(&self) -> u64 {
        (self.seed + self.seed_offset).min(MAX_SEED)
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
            PreviewAction::FirstSeed if self.seed_offset > 0 => {
                self.seed_offset = 0;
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
        (self.followed, self.owed, self.seconds_over, self.crash) = (None, 0.0, 0.0, None);
    }
}
