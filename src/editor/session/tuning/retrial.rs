//! Trying a tuning result again, so that its verdict is always about what Apply would give.

use std::sync::Arc;

use fuzzyforge::internal::model::{Edit, System};
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::sim::{Gain, Setup};
use fuzzyforge::internal::tune::{self, Candidate, Judgement, Standing};

use super::{Goal, Phase, Search};
use crate::editor::session::document::{Document, DocumentId, Revision};
use crate::editor::session::preview::Previews;
use crate::editor::session::{Job, Workspace};

/// All that a verdict depends on, apart from the search's result.
pub(super) struct Basis {
    chain: Arc<Chain>,
    /// For a table, the address of its rows.
    data: Option<usize>,
    /// For a world, its scenario and what runs in it.
    world: Option<(DocumentId, Arc<Setup>)>,
}

/// A verdict for documents that have changed since the search began.
pub(super) struct Retrial {
    basis: Basis,
    job: Option<Job<Option<Judgement>>>,
    /// The new verdict. There is none if the result cannot be tried as the documents are.
    judgement: Option<Judgement>,
}

impl Basis {
    pub(super) fn of(goal: Goal, document: &Document, previews: &Previews) -> Self {
        let data = document.data().filter(|_| goal == Goal::Table).map(|data| std::ptr::from_ref(data).addr());
        let world = goal.world().map(|kind| (previews[kind].scenario, previews[kind].setup.clone()));
        Self { chain: document.chain().clone(), data, world }
    }

    /// Whether two bases have the same systems, with the same tests.
    fn has_design_of(&self, other: &Self) -> bool {
        self.chain.members().len() == other.chain.members().len()
            && self.chain == other.chain
            && self.chain.interface().pins == other.chain.interface().pins
            && self.chain.interface().requirements == other.chain.interface().requirements
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_design_of(other) && self.data == other.data && self.world == other.world
    }
}

impl Search {
    /// The verdict on what Apply would give now, if there is one.
    pub fn judgement(&self) -> Option<&Judgement> {
        match (&self.retrial, &self.phase) {
            (Some(retrial), _) => retrial.judgement.as_ref(),
            (None, Phase::Done(Ok(judgement))) => judgement.as_ref(),
            (None, _) => None,
        }
    }

    /// Whether a new verdict is on its way.
    pub fn is_retrying(&self) -> bool {
        self.retrial.as_ref().is_some_and(|retrial| retrial.job.is_some())
    }

    /// Has the result tried again if the documents have changed since its verdict.
    pub(super) fn follow_edits(&mut self, document: &Document, workspace: &Workspace, previews: &Previews) {
        if !matches!(self.phase, Phase::Done(Ok(Some(_)))) {
            return;
        }
        if let Some(retrial) = &mut self.retrial
            && let Some(ended) = Job::take(&mut retrial.job)
        {
            retrial.judgement = ended.ok().flatten();
        }
        let (now, judged) =
            (Basis::of(self.goal, document, previews), self.retrial.as_ref().map_or(&self.basis, |it| &it.basis));
        if self.goal.world().is_some_and(|kind| previews[kind].is_tuned) {
            // A trial needs the world as the documents have it, so the preview must first go back to them.
            if !now.has_design_of(judged) {
                self.previewed_for = None;
                self.retrial = Some(Retrial { basis: now, job: None, judgement: None });
                self.jobs.wake();
            }
        } else if !now.is_same(judged) {
            let job = || self.try_again(document, workspace, previews);
            self.retrial = (!now.is_same(&self.basis)).then(|| Retrial { basis: now, job: job(), judgement: None });
        }
    }

    fn try_again(
        &self,
        document: &Document,
        workspace: &Workspace,
        previews: &Previews,
    ) -> Option<Job<Option<Judgement>>> {
        let objective = self.goal.objective(document, self.goals.as_ref(), previews, self.seed).ok()?;
        let (chain, merges) = (self.goal.chain(document), self.merges(workspace));
        let sources = if document.is_system() { std::slice::from_ref(document.source()) } else { document.sources() };
        let merged = |(member, source): (&Member, _)| {
            let mut system = System::clone(&member.system);
            if let Some(index) = self.sources.iter().position(|own| own == source) {
                Edit::All(merges[index].edits.clone()).apply(&mut system);
            }
            member.with_system(system)
        };
        let mut applied = chain.with_members(chain.members().iter().zip(sources).map(merged).collect());
        if let Some(own) = merges.get(self.sources.len()) {
            let mut project = System::clone(chain.interface());
            Edit::All(own.edits.clone()).apply(&mut project);
            applied = applied.with_controller(None, project.controller);
        }
        let applied = Arc::new(applied);

        // The gains are those of the search's own scenario, and mean nothing in another.
        let mut gains = [Vec::new(), Vec::new()];
        if let Some(((id, _), kind)) = self.scenario.as_ref().zip(self.goal.world()) {
            let scenario =
                workspace.get(*id).filter(|_| previews[kind].scenario == *id)?.scenario(Revision::Present)?;
            for change in self.gain_changes(workspace).into_iter().filter(|change| !change.is_conflict) {
                let gain = self.original.gains.iter().find(|gain| gain.key == change.key)?;
                gains[0].push(Gain { value: scenario.constants.get(&change.key)?, ..gain.clone() });
                gains[1].push(Gain { value: change.to, ..gain.clone() });
            }
        }
        let [before, after] = gains;
        let is_same_loop = self
            .goal
            .world()
            .zip(self.basis.world.as_ref())
            .is_some_and(|(kind, (_, then))| previews[kind].setup.constants == then.constants);
        let (before, after) = (Candidate { chain, gains: before }, Candidate { chain: applied, gains: after });
        // The limits that held the search back may not be what holds the changed design back.
        let after =
            Standing { is_baseline_tuned: self.standing.is_baseline_tuned && is_same_loop, ..Standing::at(after) };
        Some(self.jobs.spawn(move |progress| tune::judge_offer(&before, &after, objective.as_ref(), progress)))
    }
}
