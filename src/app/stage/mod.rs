//! A world running on the open documents. The turret and the swarm each have one of these.

mod cast;
mod compare;
mod run;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use cast::Casting;
pub use compare::Comparison;
pub use run::Run;

use super::document::Document;
use super::workspace::Workspace;
use crate::model::{System, name};
use crate::sim::{Constants, Nature, Scenario, Setup, World, WorldKind, turret};

/// A frame takes no more steps than fit in this time, so a heavy world runs slow but the editor does not.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// After a stall, the world goes on from where it was rather than leaping ahead.
const MAX_FRAME: f64 = 0.1;

pub struct Stages {
    turret: Stage,
    swarm: Stage,
}

impl Default for Stages {
    fn default() -> Self {
        Self { turret: Stage::new(WorldKind::Turret), swarm: Stage::new(WorldKind::Swarm) }
    }
}

impl std::ops::Index<WorldKind> for Stages {
    type Output = Stage;

    fn index(&self, kind: WorldKind) -> &Stage {
        if kind == WorldKind::Turret { &self.turret } else { &self.swarm }
    }
}

impl std::ops::IndexMut<WorldKind> for Stages {
    fn index_mut(&mut self, kind: WorldKind) -> &mut Stage {
        if kind == WorldKind::Turret { &mut self.turret } else { &mut self.swarm }
    }
}

pub struct Stage {
    /// The scenario as it was loaded, and its name.
    pub scenario: (String, Scenario),
    pub seed: u64,
    /// One for each of the world's roles.
    pub cast: Vec<Casting>,
    /// What the next step will run with.
    pub setup: Arc<Setup>,
    pub run: Run,
    pub comparison: Option<Comparison>,
    pub running: bool,
    pub speed: f64,
    /// Whether the probe shows the run rather than its own sliders.
    pub probe_follows: bool,
    /// The id of the dweeb that the user is watching.
    pub followed: Option<u32>,
    /// The last experiment on a constant, which Undo takes back.
    pub tried: Option<Tried>,
    /// Steps that are due but not yet taken.
    owed: f64,
}

pub struct Tried {
    pub title: &'static str,
    /// The constant, and the value that it does not have now.
    pub other: (&'static str, String),
    pub undone: bool,
    /// The active system at the time. While that is still so, no later edit waits to be undone.
    pub system: Option<Arc<System>>,
}

impl Stage {
    fn new(kind: WorldKind) -> Self {
        let scenario = Scenario::stock(kind);
        let setup = Arc::new(Setup::stock(scenario.constants.clone()));
        Self {
            seed: scenario.seed,
            cast: kind.spec().roles.iter().map(Casting::new).collect(),
            run: Run::new(&setup, scenario.seed),
            scenario: (Scenario::names(kind).next().unwrap_or_default().to_owned(), scenario),
            setup,
            comparison: None,
            running: false,
            speed: 1.0,
            probe_follows: false,
            followed: None,
            tried: None,
            owed: 0.0,
        }
    }

    pub fn kind(&self) -> WorldKind {
        self.setup.kind()
    }

    /// Takes a scenario's constants and seed. Its systems are cast separately.
    pub fn load(&mut self, name: String, scenario: Scenario) {
        Arc::make_mut(&mut self.setup).constants = scenario.constants.clone();
        (self.seed, self.scenario, self.tried) = (scenario.seed, (name, scenario), None);
        self.reset();
    }

    pub fn set_constants(&mut self, constants: Constants) {
        let restarts = self.setup.constants.with_those_of(&constants, Nature::Initial) != self.setup.constants;
        Arc::make_mut(&mut self.setup).constants = constants;
        if restarts {
            self.reset();
        }
    }

    /// Sets one constant, unless the value is not allowed, and returns what it was.
    pub fn set_constant(&mut self, key: &str, text: &str) -> Option<String> {
        let mut constants = self.setup.constants.clone();
        let old = constants
            .iter()
            .find(|(constant, _)| constant.key == key)
            .map(|(constant, value)| constant.domain.write(value));
        constants.set(key, text).ok()?;
        self.set_constants(constants);
        old
    }

    /// Undoes the last experiment on a constant, or redoes it.
    pub fn toggle_tried(&mut self) {
        if let Some(mut tried) = self.tried.take() {
            tried.other.1 = self.set_constant(tried.other.0, &tried.other.1).unwrap_or_default();
            self.tried = Some(Tried { undone: !tried.undone, ..tried });
        }
    }

    /// The experiment that Undo, or with `undone` Redo, would act on.
    pub fn tried_last(&self, workspace: &Workspace, undone: bool) -> Option<&'static str> {
        let tried = self.tried.as_ref().filter(|tried| tried.undone == undone)?;
        let now = workspace.active().map(|document| Arc::as_ptr(document.system()));
        (tried.system.as_ref().map(Arc::as_ptr) == now).then_some(tried.title)
    }

    pub fn reset(&mut self) {
        self.run = Run::new(&self.setup, self.seed);
        self.comparison.iter_mut().for_each(|comparison| comparison.restart(&self.setup, self.seed));
        (self.followed, self.owed) = (None, 0.0);
    }

    pub fn toggle_running(&mut self) {
        if !self.running && self.is_over() {
            self.reset();
        }
        self.running ^= true;
    }

    pub fn toggle_comparison(&mut self) {
        self.comparison = self.comparison.is_none().then(|| Comparison::new(&self.setup, self.seed));
        if self.comparison.is_some() {
            self.reset();
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        std::iter::once(&self.run).chain(self.comparison.as_ref().map(|comparison| &comparison.run))
    }

    fn runs_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        std::iter::once(&mut self.run).chain(self.comparison.as_mut().map(|comparison| &mut comparison.run))
    }

    pub fn is_over(&self) -> bool {
        self.runs().all(|run| run.world().is_over())
    }

    /// The step on show.
    pub fn position(&self) -> usize {
        self.runs().map(|run| run.world().steps()).max().unwrap_or(0)
    }

    /// The steps that can be shown.
    pub fn reach(&self) -> std::ops::RangeInclusive<usize> {
        let reaches = || self.runs().map(|run| run.timeline.reach());
        reaches().map(|reach| *reach.start()).max().unwrap_or(0)
            ..=reaches().map(|reach| *reach.end()).max().unwrap_or(0)
    }

    /// Pauses at an earlier step, and has the probe show it.
    pub fn seek(&mut self, step: usize) {
        let step = step.max(*self.reach().start());
        (self.running, self.probe_follows) = (false, true);
        self.runs_mut().for_each(|run| run.seek(step));
    }

    /// Pauses one step on, which is a new step unless the run has been wound back.
    pub fn step_once(&mut self) {
        if self.position() < *self.reach().end() {
            self.seek(self.position() + 1)
        } else {
            self.step()
        }
        self.running = false;
    }

    /// Changes the world by hand, on both sides of a comparison alike.
    pub fn intervene(&mut self, change: impl Fn(&mut World)) {
        self.runs_mut().for_each(|run| run.timeline.intervene(&change));
    }

    /// How far to draw things between their last two places, so that motion is smooth at any frame rate.
    pub fn between(&self) -> f64 {
        if self.running { self.owed.min(1.0) } else { 1.0 }
    }

    /// Takes in the documents' edits, and then the steps that are due.
    pub fn update(&mut self, ctx: &egui::Context, workspace: &Workspace, visible: bool) {
        let kind = self.kind();
        for (role, casting) in self.cast.iter_mut().enumerate() {
            if let Some(brain) = casting.refresh(kind, workspace) {
                Arc::make_mut(&mut self.setup).brains[role] = brain;
            }
        }
        if let Some(comparison) = &mut self.comparison {
            comparison.update(ctx, workspace, &self.cast, &self.scenario.1.constants, &self.setup, self.seed);
        }
        if !(self.running && visible) {
            return;
        }
        let steps_a_second = if kind == WorldKind::Turret { 1.0 / turret::STEP } else { 30.0 };
        self.owed += f64::from(ctx.input(|input| input.stable_dt)).min(MAX_FRAME) * steps_a_second * self.speed;
        let started = Instant::now();
        while self.owed >= 1.0 && !self.is_over() {
            self.step();
            self.owed = if started.elapsed() < FRAME_BUDGET { self.owed - 1.0 } else { self.owed.fract() };
        }
        self.running = !self.is_over();
        ctx.request_repaint();
    }

    fn step(&mut self) {
        self.run.step(&self.setup);
        if let Some(comparison) = &mut self.comparison {
            comparison.run.step(&comparison.baseline);
        }
    }

    /// The index of the role that a document plays.
    pub fn role_of(&self, document: &Document) -> Option<usize> {
        self.cast.iter().position(|casting| casting.document == Some(document.id))
    }

    /// A document's inputs at the step on show, if the probe is to show them.
    pub fn probed_inputs(&self, document: &Document) -> Option<Vec<f64>> {
        let role = self.role_of(document).filter(|_| self.probe_follows)?;
        let (signals, then) = match self.run.world() {
            World::Turret(turret) if turret.readings[role].outputs.is_empty() => return None,
            World::Turret(turret) => (turret.signals.to_vec(), Some(&turret.readings[role])),
            World::Swarm(_) => (self.run.steering(self.followed?, &self.setup)?.signals.to_vec(), None),
        };
        // A signal can change within a step, so what the system was given comes before the signal.
        let recorded = self.run.timeline.setup().brains[role].system.names(crate::model::Side::Input);
        let given = |input: &str| {
            recorded
                .clone()
                .zip(then.iter().flat_map(|reading| &reading.inputs))
                .find(|(old, _)| name::same(old, input))
        };
        let own = document.probe.own_values(document.system());
        let values = document.system().inputs.iter().zip(own).map(|(input, own)| {
            given(&input.name)
                .map(|(_, value)| *value)
                .or(self.kind().signal(&input.name).map(|signal| signals[signal]))
                .unwrap_or(own)
        });
        Some(values.collect())
    }

    /// The step on show, as people count it.
    pub fn moment(&self) -> String {
        match self.kind() {
            WorldKind::Turret => format!("{:.2} s", self.position() as f64 * turret::STEP),
            WorldKind::Swarm => format!("step {}", self.position()),
        }
    }
}
