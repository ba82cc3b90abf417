//! The tuner, run in the background.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::document::{Document, DocumentId, Version};
use super::stage::Stages;
use super::task::{Crash, Task};
use super::workspace::Workspace;
use crate::model::Choice;
use crate::sim::{Brain, WorldKind};
use crate::tune::{self, Budget, Candidate, DataObjective, Objective, Outcome, Scope, Space, Standing, WorldObjective};

/// The same rows are held back in every search, or a second one would train on the first one's test.
const TABLE_SEED: u64 = 1;

/// What to tune for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The world as the preview has it, and a measure to reward as well as its score.
    World(WorldKind, Option<&'static str>),
    /// The expected outputs in the document's table.
    Table,
}

/// The user's choices, and the searches that are running or have ended.
#[derive(Default)]
pub struct Tuning {
    /// Each of these stands for the default while it is `None`.
    pub goal: Option<Goal>,
    pub scope: Option<Scope>,
    pub budget: Option<Budget>,
    /// At most one for each document, kept until it is applied or discarded.
    searches: Vec<Search>,
    started: u64,
    defaults: Option<(Question, Defaults)>,
}

type Question = (Goal, Version, Option<usize>);
type Defaults = Result<(Scope, Budget), String>;

pub struct Search {
    pub document: DocumentId,
    pub original: Candidate,
    pub goal: Goal,
    /// What the figures are.
    pub caption: String,
    pub budget: Budget,
    pub standing: Standing,
    pub task: Option<Task<Outcome>>,
    pub outcome: Option<Result<Outcome, Crash>>,
    /// While the preview runs the best so far: the version of the document that it stands in for.
    /// An edit ends that, or the preview would seem to ignore the edit.
    pub previewed_for: Option<Version>,
    /// Where the search leaves each new standing.
    latest: Arc<Mutex<Option<Standing>>>,
}

impl Goal {
    /// The goals that a document could be tuned for.
    pub fn all_for(document: &Document) -> Vec<Self> {
        let mut goals: Vec<Self> =
            document.table().filter(|data| data.has_expected()).map(|_| Self::Table).into_iter().collect();
        for &kind in WorldKind::ALL.iter().filter(|kind| kind.role_of(document.system()).is_ok()) {
            let patterns = if kind == WorldKind::Swarm { &crate::sim::swarm::PATTERNS[..] } else { &[] };
            goals.extend(
                [None].into_iter().chain(patterns.iter().copied().map(Some)).map(|pattern| Self::World(kind, pattern)),
            );
        }
        goals
    }

    pub fn caption(self) -> String {
        match self {
            Self::Table => "The table's expected outputs".into(),
            Self::World(WorldKind::Turret, _) => "The turret's score".into(),
            Self::World(WorldKind::Swarm, None) => "The dweebs' median life".into(),
            Self::World(WorldKind::Swarm, Some(pattern)) => format!("Median life and {}", pattern.replace('_', " ")),
        }
    }

    /// # Errors
    /// With why the document cannot be tuned for this now.
    pub fn objective(self, document: &Document, stages: &Stages, seed: u64) -> Result<Box<dyn Objective>, String> {
        let Candidate { system, engine } = document.candidate();
        match self {
            Self::Table if engine.is_partial() => Err("fix the system's errors first".into()),
            Self::Table => {
                Ok(Box::new(DataObjective::new(document.table().ok_or("load a table first")?, &system, TABLE_SEED)?))
            }
            Self::World(kind, pattern) => {
                let role = kind.role_of(&system)?;
                Brain::bind(kind, &kind.spec().roles[role], system, engine)
                    .map_err(|faults| faults[0].message.clone())?;
                Ok(Box::new(WorldObjective::new(
                    stages[kind].setup.as_ref().clone(),
                    role,
                    pattern.into_iter().collect(),
                    seed,
                )))
            }
        }
    }
}

impl Tuning {
    /// The objective's own choices, or why there can be none. A table's objective takes a pass
    /// over its rows to make, so the answer is kept until the document or the goal changes.
    pub fn defaults(&mut self, goal: Goal, document: &Document, stages: &Stages) -> Defaults {
        let question = (goal, document.version(), document.table().map(|data| data.rows()));
        self.defaults.take_if(|(asked, _)| *asked != question);
        let answer = || goal.objective(document, stages, 1).map(|objective| objective.defaults(document.system()));
        self.defaults.get_or_insert_with(|| (question, answer())).1.clone()
    }

    /// A seed that no earlier search has had, so that trying again may find more.
    pub fn next_seed(&self) -> u64 {
        1 + 1000 * self.started
    }

    pub fn start(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        goal: Goal,
        objective: Box<dyn Objective>,
        space: Space,
        budget: Budget,
    ) {
        let (seed, original, caption) = (self.next_seed(), space.original(), objective.caption());
        let latest = Arc::new(Mutex::new(None));
        let mailbox = latest.clone();
        let task = Task::spawn(ctx, move |progress| {
            tune::tune(&space, objective.as_ref(), budget, seed, progress, |standing| {
                if let Ok(mut latest) = mailbox.lock() {
                    *latest = Some(standing.clone());
                }
            })
        });
        let standing = Standing { best: original.clone(), history: Vec::new() };
        self.started += 1;
        self.discard(document.id);
        self.searches.push(Search {
            document: document.id,
            original,
            goal,
            caption,
            budget,
            standing,
            task: Some(task),
            outcome: None,
            previewed_for: None,
            latest,
        });
    }

    pub fn search(&self, document: DocumentId) -> Option<&Search> {
        self.searches.iter().find(|search| search.document == document)
    }

    /// Only one search runs at a time, since it takes every core.
    pub fn running(&self) -> Option<&Search> {
        self.searches.iter().find(|search| search.task.is_some())
    }

    pub fn discard(&mut self, document: DocumentId) {
        self.searches.retain(|search| search.document != document);
    }

    /// Lends the best for this document to the preview, or with `None` takes it back.
    pub fn preview(&mut self, document: Option<&Document>) {
        for search in &mut self.searches {
            search.previewed_for = document.filter(|document| document.id == search.document).map(Document::version);
        }
    }

    /// Takes in the searches' news, and lends a best to the preview if that is wanted.
    pub fn update(&mut self, ctx: &egui::Context, workspace: &Workspace, stages: &mut Stages) {
        self.searches.retain_mut(|search| {
            let Some(document) = workspace.get(search.document) else { return false };
            search.previewed_for.take_if(|version| *version != document.version());
            search.outcome = Task::take(&mut search.task).or(search.outcome.take());
            if let Some(standing) = search.latest.lock().ok().and_then(|mut latest| latest.take()) {
                search.standing = standing;
            }
            true
        });
        if self.running().is_some() {
            ctx.request_repaint_after(Duration::from_millis(200));
        }
        let previewed = self.searches.iter().find(|search| search.previewed_for.is_some());
        for &kind in WorldKind::ALL {
            let search = previewed.filter(|search| matches!(search.goal, Goal::World(own, _) if own == kind));
            for casting in &mut stages[kind].cast {
                casting.audition = search
                    .filter(|search| casting.role.suits(&search.original.system))
                    .map(|search| search.standing.best.clone());
            }
        }
    }

    /// The best so far for a document, to be drawn as ghosts over its sets.
    pub fn best_for(&self, document: &Document) -> Option<&Candidate> {
        self.search(document.id).map(|search| &search.standing.best)
    }
}

impl Search {
    /// A guess at how long is left, once there is something to go by.
    pub fn time_left(&self) -> Option<Duration> {
        let task = self.task.as_ref()?;
        let done = Some(task.progress().fraction()).filter(|&done| done > 0.02)?;
        Some(task.elapsed().mul_f64((1.0 - done) / done))
    }
}
