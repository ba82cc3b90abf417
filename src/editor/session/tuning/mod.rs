//! The tuner, run in the background.

mod goal;
pub mod merge;
pub mod movement;
mod plan;
mod retrial;

use std::sync::{Arc, Mutex};

use fuzzyforge::internal::model::Edit;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Gain, Moving, TuningGoals, WorldKind};
use fuzzyforge::internal::tune::{self, Budget, Candidate, Judgement, Objective, Standing, Task};

use super::document::{Change, Content, Document, DocumentId, Revision, ScenarioEdit, Version};
use super::preview::Previews;
use super::storage::open;
use super::{Crash, Events, Job, Jobs, Workspace};
pub use goal::Goal;
use merge::Merge;
use movement::Movement;
use plan::Choices;
pub use plan::{ListedGain, Plan, SearchPlan};
use retrial::{Basis, Retrial};

/// The same rows are held back in every search, or a second one would train on the first one's test.
const TABLE_SEED: u64 = 1;

/// Something to do about tuning.
pub enum TuningAction {
    Goal(Goal),
    /// Chooses what may move, for a goal whose scenario does not keep that.
    Moving(Moving),
    Budget(Budget),
    /// Starts a search for the active document.
    Start,
    /// Ends the search, or the judging that follows it, and keeps the best so far.
    Stop(DocumentId),
    /// Runs a document's best in the preview or, with `None`, the documents again.
    Preview(Option<DocumentId>),
    Apply(DocumentId, Conflicts),
    Discard(DocumentId),
}

/// What to do where the user has changed something that the tuner also moved.
#[derive(Clone, Copy, PartialEq)]
pub enum Conflicts {
    KeepMine,
    Overwrite,
}

/// The user's choices, and the searches that are running or have ended.
#[derive(Default)]
pub struct Tuning {
    choices: Choices,
    /// The searches, at most one for each document. Each is kept until it is applied or discarded.
    searches: Vec<Search>,
    started: u64,
    /// What Start would do for the active document, and what that was worked out from.
    plan: Option<(PlanKey, Plan)>,
}

type PlanKey = (Version, Choices, Option<usize>, u64);

/// One document's search.
pub struct Search {
    /// The system or project that is tuned.
    pub document: DocumentId,
    /// What the document is tuned for.
    pub goal: Goal,
    /// The name of the figure that the search improves.
    pub caption: String,
    /// What follows that figure, which may be empty.
    pub unit: &'static str,
    /// How long the search may go on.
    pub budget: Budget,
    /// The best candidate so far, and the history of the search.
    pub standing: Standing,
    /// How far the search has got.
    pub phase: Phase,
    /// While the preview runs the best so far: the version of the document that it stands in for.
    /// An edit ends that, or the preview would seem to ignore the edit.
    pub previewed_for: Option<Version>,
    original: Candidate,
    /// The scenario that the search's gains are in, and what it held when the preview began to run the best.
    scenario: Option<(DocumentId, Content)>,
    /// Where each of the tuned systems is, and its document if that was open.
    sources: Vec<Source>,
    members: Vec<Option<DocumentId>>,
    objective: Arc<dyn Objective>,
    /// What the objective was made from.
    goals: Option<TuningGoals>,
    seed: u64,
    basis: Basis,
    /// The result tried again, while the documents differ from `basis`.
    retrial: Option<Retrial>,
    jobs: Jobs,
    /// Where the search leaves each new standing.
    latest: Arc<Mutex<Option<Standing>>>,
}

/// What a tuning result would do to one of a world's constants.
pub struct GainChange {
    /// The constant's key.
    pub key: String,
    /// The constant's value in the result.
    pub to: f64,
    /// Whether the user has changed the constant since the search began.
    pub is_conflict: bool,
}

/// How far a search has got.
pub enum Phase {
    Searching(Job<Standing>),
    /// The best is being tried on cases that it was not trained on.
    Judging(Job<Option<Judgement>>),
    /// The search has ended. There is no judgement if the user stopped the judging.
    Done(Result<Option<Judgement>, Crash>),
}

impl Tuning {
    /// What Start would do for a document, once [`Self::prepare`] has worked it out.
    pub fn plan(&self, document: &Document) -> Option<&Plan> {
        self.plan.as_ref().filter(|(key, _)| key.0 == document.version()).map(|(_, plan)| plan)
    }

    pub fn search(&self, document: DocumentId) -> Option<&Search> {
        self.searches.iter().find(|search| search.document == document)
    }

    /// The search that is running. Only one runs at a time, since it takes every core.
    pub fn running(&self) -> Option<&Search> {
        self.searches.iter().find(|search| !matches!(search.phase, Phase::Done(_)))
    }

    /// The best so far for a system, by itself or in a project, to be drawn as ghosts over its sets.
    pub fn best_for(&self, system: DocumentId) -> Option<&Arc<fuzzyforge::internal::model::System>> {
        self.searches.iter().rev().find_map(|search| {
            let member = search.members.iter().position(|member| *member == Some(system))?;
            Some(&search.standing.best.chain.members()[member].system)
        })
    }

    /// The documents whose search has found something that they do not have yet.
    pub fn unapplied<'a>(&'a self, workspace: &'a Workspace) -> impl Iterator<Item = DocumentId> {
        let is_pending =
            |merge: &Merge| !merge.edits.is_empty() || merge.conflicts.iter().any(|(_, edit)| edit.is_some());
        let has_news =
            move |it: &&Search| it.merges(workspace).iter().any(is_pending) || !it.gain_changes(workspace).is_empty();
        self.searches.iter().filter(has_news).map(|it| it.document)
    }

    /// The result that a world's preview is to run, with the source of each of its members.
    pub(super) fn previewed(&self, kind: WorldKind, scenario: DocumentId) -> Option<(&[Source], &Candidate)> {
        let is_shown = |it: &&Search| {
            it.previewed_for.is_some()
                && it.goal.world() == Some(kind)
                && it.scenario.as_ref().is_none_or(|(own, _)| *own == scenario)
        };
        self.searches.iter().find(is_shown).map(|search| (&search.sources[..], &search.standing.best))
    }

    pub(super) fn end_preview(&mut self) {
        self.searches.iter_mut().for_each(|search| search.previewed_for = None);
    }

    fn preview(&mut self, id: Option<DocumentId>, workspace: &Workspace) {
        for search in &mut self.searches {
            search.previewed_for = workspace.get(search.document).filter(|it| Some(it.id) == id).map(Document::version);
            if let Some((scenario, content)) = &mut search.scenario {
                workspace
                    .get(*scenario)
                    .into_iter()
                    .for_each(|open| content.clone_from(open.content(Revision::Present)));
            }
        }
    }

    /// Works out the plan for the active document. A table's objective takes a pass over its rows
    /// to make, so the plan is kept until something that it depends on changes.
    pub(super) fn prepare(&mut self, workspace: &Workspace, previews: &Previews) {
        let Some(document) = workspace.active() else { return };
        if let Some(search) = self.searches.iter_mut().find(|search| search.document == document.id) {
            search.follow_edits(document, workspace, previews);
        }
        let data = document.data().map(|data| std::ptr::from_ref(data).addr());
        let key = (document.version(), self.choices, data, workspace.generation());
        if self.plan.as_ref().is_none_or(|(known, _)| *known != key) {
            self.plan = Some((key, Plan::of(document, self.choices, workspace, previews)));
        }
    }

    pub(super) fn act(
        &mut self,
        action: TuningAction,
        workspace: &mut Workspace,
        previews: &Previews,
        jobs: &Jobs,
        events: &mut Events,
    ) {
        match action {
            TuningAction::Goal(goal) => self.choices.goal = Some(goal),
            TuningAction::Moving(moving) => self.choices.moving = Some(moving),
            TuningAction::Budget(budget) => self.choices.budget = Some(budget),
            TuningAction::Start => _ = self.start(workspace, previews, jobs),
            TuningAction::Stop(id) => self.searches.iter_mut().filter(|it| it.document == id).for_each(Search::stop),
            TuningAction::Preview(id) => self.preview(id, workspace),
            TuningAction::Apply(id, conflicts) => {
                self.searches
                    .extract_if(.., |it| it.document == id)
                    .for_each(|it| it.apply(conflicts, workspace, events));
            }
            TuningAction::Discard(id) => self.searches.retain(|search| search.document != id),
        }
    }

    fn start(&mut self, workspace: &Workspace, previews: &Previews, jobs: &Jobs) -> Option<()> {
        self.prepare(workspace, previews);
        let document = workspace.active().filter(|_| self.running().is_none())?;
        let plan = self.plan(document)?;
        let goal = plan.goal?;
        let SearchPlan { moving, budget, .. } = plan.search.clone().ok().filter(|search| search.free > 0)?;
        // No earlier search has had this seed, so trying again may find more.
        let seed = 1 + 1000 * self.started;
        let objective = goal.objective(document, plan.tuning_goals(), previews, seed).ok()?;
        let task = Task::new(goal.chain(document), moving, objective.clone());
        let (original, latest) = (task.original(), Arc::new(Mutex::new(None)));
        let scenario = plan.kept.as_ref().and_then(|(id, _)| workspace.get(*id));
        let mailbox = latest.clone();
        let job = jobs.spawn(move |progress| {
            task.run(budget, seed, progress, |standing| {
                if let Ok(mut latest) = mailbox.lock() {
                    *latest = Some(standing.clone());
                }
            })
        });
        let sources = match document.is_system() {
            _ if !goal.moves_systems() => Vec::new(),
            true => vec![document.source().clone()],
            false => document.sources().to_vec(),
        };
        let goals = plan.tuning_goals().cloned();
        self.started += 1;
        self.searches.retain(|search| search.document != document.id);
        self.searches.push(Search {
            document: document.id,
            goal,
            caption: objective.caption(),
            unit: objective.unit(),
            budget,
            standing: Standing::at(original.clone()),
            phase: Phase::Searching(job),
            // A run that is computed whole is redrawn at no cost, so the user watches it improve.
            previewed_for: scenario.map(|_| document.version()),
            original,
            scenario: scenario.map(|scenario| (scenario.id, scenario.content(Revision::Present).clone())),
            members: sources.iter().map(|source| workspace.find(source).map(|member| member.id)).collect(),
            sources,
            objective,
            goals,
            seed,
            basis: Basis::of(goal, document, previews),
            retrial: None,
            jobs: jobs.clone(),
            latest,
        });
        Some(())
    }

    /// Takes in the searches' news.
    pub(super) fn update(&mut self, workspace: &Workspace, jobs: &Jobs) {
        self.searches
            .retain_mut(|search| workspace.get(search.document).map(|it| search.update(it, workspace, jobs)).is_some());
    }
}

impl Search {
    /// The numbers in which the best so far differs from the original: the gains, and then the rest from the largest
    /// share of its range down.
    pub fn movements(&self) -> Vec<Movement> {
        let mut all = Vec::new();
        for (before, after) in self.original.chain.members().iter().zip(self.standing.best.chain.members()) {
            let prefix = if self.original.chain.is_one_system() { String::new() } else { format!("{}.", before.name) };
            let own = Movement::between(&before.system, &after.system);
            all.extend(own.into_iter().map(|it| Movement { what: format!("{prefix}{}", it.what), ..it }));
        }
        if !self.original.chain.is_one_system() {
            all.extend(Movement::of_gains(self.original.chain.interface(), self.standing.best.chain.interface()));
        }
        for (before, after) in self.original.gains.iter().zip(&self.standing.best.gains).filter(|(a, b)| a != b) {
            all.push(Movement::of_gain(&before.key, before.value, after.value));
        }
        let share = |movement: &Movement| movement.share().map_or(f64::INFINITY, f64::abs);
        all.sort_by(|a, b| share(b).total_cmp(&share(a)));
        all
    }

    /// For each member, what applying the best so far would do to it. A project's own controller follows them.
    pub fn merges(&self, workspace: &Workspace) -> Vec<Merge> {
        let members = self.original.chain.members().iter().zip(self.standing.best.chain.members()).zip(&self.sources);
        let merge =
            members.map(|((original, best), source)| match workspace.chain_of(source, Revision::Present, &[]) {
                Ok(current) => Merge::of(&original.system, &best.system, current.interface()),
                Err(_) => Merge::default(),
            });
        let project = workspace.get(self.document).filter(|it| !it.is_system() && self.goal.moves_systems());
        let [original, best] = [&self.original, &self.standing.best].map(|it| it.chain.interface());
        merge.chain(project.map(|it| Merge::of_gains(original, best, it.chain().interface()))).collect()
    }

    /// The gains that applying the best so far would change.
    pub fn gain_changes(&self, workspace: &Workspace) -> Vec<GainChange> {
        let scenario = self.scenario.as_ref().and_then(|(id, _)| workspace.get(*id)?.scenario(Revision::Present));
        let change = |(original, best): (&Gain, &Gain)| {
            let now =
                scenario?.constants.get(&best.key).filter(|&now| now != best.value && original.value != best.value)?;
            Some(GainChange { key: best.key.clone(), to: best.value, is_conflict: now != original.value })
        };
        self.original.gains.iter().zip(&self.standing.best.gains).filter_map(change).collect()
    }

    fn update(&mut self, document: &Document, workspace: &Workspace, jobs: &Jobs) {
        let is_edited =
            |(id, then): &(_, Content)| workspace.get(*id).is_none_or(|it| !it.content(Revision::Present).is(then));
        self.previewed_for
            .take_if(|version| *version != document.version() || self.scenario.as_ref().is_some_and(is_edited));
        // A member has another source once it has been saved under a new name.
        for (source, member) in self.sources.iter_mut().zip(&self.members) {
            member.and_then(|id| workspace.get(id)).into_iter().for_each(|open| source.clone_from(open.source()));
        }
        if let Some(standing) = self.latest.lock().ok().and_then(|mut latest| latest.take()) {
            self.standing = standing;
        }
        let next = match &self.phase {
            Phase::Searching(job) => job.poll().map(|ended| match ended {
                Err(crash) => Phase::Done(Err(crash)),
                Ok(standing) => {
                    let (original, best, objective) = (self.original.clone(), standing.clone(), self.objective.clone());
                    self.standing = standing;
                    Phase::Judging(
                        jobs.spawn(move |progress| tune::judge_offer(&original, &best, objective.as_ref(), progress)),
                    )
                }
            }),
            Phase::Judging(job) => job.poll().map(Phase::Done),
            Phase::Done(_) => None,
        };
        next.into_iter().for_each(|next| self.phase = next);
    }

    fn stop(&mut self) {
        match &mut self.phase {
            Phase::Searching(job) => job.stop(),
            Phase::Judging(_) => self.phase = Phase::Done(Ok(None)),
            Phase::Done(_) => {}
        }
    }

    /// Makes the result one undo step, however many systems it changes.
    fn apply(self, conflicts: Conflicts, workspace: &mut Workspace, events: &mut Events) {
        let mut changes = Vec::new();
        let own = workspace.get(self.document).map(|document| document.source().clone());
        for (merge, source) in self.merges(workspace).into_iter().zip(self.sources.iter().chain(&own)) {
            let overwrites = merge.conflicts.into_iter().filter_map(|(_, edit)| edit);
            let edits: Vec<Edit> =
                merge.edits.into_iter().chain(overwrites.filter(|_| conflicts == Conflicts::Overwrite)).collect();
            if !edits.is_empty()
                && let Some(id) = open::or_report(workspace, source, events)
            {
                changes.push((id, Change::System(Edit::All(edits))));
            }
        }
        if let Some((id, _)) = self.scenario {
            let wanted = self
                .gain_changes(workspace)
                .into_iter()
                .filter(|it| !it.is_conflict || conflicts == Conflicts::Overwrite);
            let values: Vec<(String, f64)> = wanted.map(|change| (change.key, change.to)).collect();
            changes.extend((!values.is_empty()).then(|| (id, ScenarioEdit::Numbers(values).into())));
        }
        workspace.edit_together("Apply tuning".into(), changes, None, events);
        workspace.activate(self.document);
    }
}
