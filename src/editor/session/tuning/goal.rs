//! What a document can be tuned for.

use std::sync::Arc;

use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::sim::{Aim, Contender, TuningGoals, WorldKind, roles};
use fuzzyforge::internal::tune::{DataObjective, MeasureObjective, Objective, WinsObjective, WorldObjective};

use super::TABLE_SEED;
use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, Revision};
use crate::editor::session::preview::{Preview, Previews};

/// The share of wins that is aimed at until the user says.
const EVEN_ODDS: f64 = 0.5;

/// What to tune for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The score of a world as the preview has it, with the index of a measure to reward as well.
    World(WorldKind, Option<usize>),
    /// Winning this share of the runs of a world as the preview has it.
    Wins(WorldKind, f64),
    /// The aim in a world that has no score, as the preview has that world, for its systems or for its baseline.
    Measure(WorldKind, Contender),
    /// The expected outputs in the document's table.
    Table,
}

impl Goal {
    pub(super) fn all_for(document: &Document, workspace: &Workspace, previews: &Previews) -> Vec<Self> {
        let mut goals = Vec::from_iter(document.data().filter(|data| data.has_expected()).map(|_| Self::Table));
        let takes_part = |kind: WorldKind| {
            let is_upstream =
                previews[kind].role_of(document).is_some_and(|role| previews[kind].roles()[role].faults.is_empty());
            is_upstream || !roles::suited(kind.spec(), document.chain()).is_empty()
        };
        for kind in WorldKind::all().filter(|&kind| takes_part(kind)) {
            let world = previews[kind].setup.constants.world();
            if Aim::stock(world.spec()).is_some() {
                goals.push(Self::Measure(kind, Contender::Systems));
                goals.extend(world.has_baseline().then_some(Self::Measure(kind, Contender::Baseline)));
                continue;
            }
            let scenario = workspace.get(previews[kind].scenario).and_then(|it| it.scenario(Revision::Present));
            let share = scenario.and_then(|it| it.goals.wins).unwrap_or(EVEN_ODDS);
            goals.extend(world.spec().tuning.counts_wins.then_some(Self::Wins(kind, share)));
            let rewards = (0..kind.spec().tuning.rewards.len()).map(Some).filter(|_| !is_opponent(kind, document));
            goals.extend([None].into_iter().chain(rewards).map(|reward| Self::World(kind, reward)));
        }
        goals
    }

    /// A document's goal in the user's words. `preview` is that of its world.
    pub fn caption(self, document: &Document, preview: Option<&Preview>) -> String {
        match self {
            Self::Wins(..) => "A share of wins".into(),
            Self::World(kind, _) if is_opponent(kind, document) => {
                format!("The least {}", kind.world().fitness_caption(&[]).to_lowercase())
            }
            Self::Table => "The table's expected outputs".into(),
            Self::World(kind, None) | Self::Measure(kind, Contender::Systems) => kind.spec().tuning.goal.clone(),
            Self::Measure(_, Contender::Baseline) => {
                format!(
                    "Only the {}'s gains",
                    preview.map_or("baseline", |it| it.setup.constants.world().baseline_noun())
                )
            }
            Self::World(kind, Some(reward)) => {
                format!(
                    "{} and {}",
                    kind.world().fitness_caption(&[]),
                    kind.spec().tuning.rewards[reward].replace('_', " ")
                )
            }
        }
    }

    /// The world that the goal is about.
    pub fn world(self) -> Option<WorldKind> {
        match self {
            Self::World(kind, _) | Self::Wins(kind, _) | Self::Measure(kind, _) => Some(kind),
            Self::Table => None,
        }
    }

    /// Whether the search moves the document's numbers, and not only a world's constants.
    pub fn moves_systems(self) -> bool {
        !matches!(self, Self::Measure(_, Contender::Baseline))
    }

    /// The systems whose numbers the search moves.
    pub(super) fn chain(self, document: &Document) -> Arc<Chain> {
        if self.moves_systems() { document.chain().clone() } else { Arc::default() }
    }

    /// The objective that scores a document's candidates, or why the document cannot be tuned for this goal now.
    pub(super) fn objective(
        self,
        document: &Document,
        goals: Option<&TuningGoals>,
        previews: &Previews,
        seed: u64,
    ) -> Result<Arc<dyn Objective>, String> {
        let chain = &self.chain(document);
        if let (Self::Measure(kind, contender), Some(goals)) = (self, goals) {
            if let Some(fault) = previews[kind].roles().iter().find_map(|role| role.faults.first()) {
                return Err(fault.message.clone());
            }
            return Ok(Arc::new(MeasureObjective::new(&previews[kind].setup, contender, chain.clone(), goals, seed)?));
        }
        let Some(kind) = self.world() else {
            if chain.is_partial() {
                return Err(format!("fix the {}'s errors first", document.content(Revision::Present).noun()));
            }
            let data = document.data().ok_or("load a table first")?;
            return Ok(Arc::new(DataObjective::new(data, chain, TABLE_SEED)?));
        };
        let (preview, mut setup) = (&previews[kind], previews[kind].setup.as_ref().clone());
        match preview.role_of(document).map(|role| preview.roles()[role].faults.first()) {
            Some(Some(fault)) => return Err(fault.message.clone()),
            Some(None) => {}
            None => {
                let assignment = roles::Assignment::of(kind.spec(), [chain.as_ref()]);
                assignment
                    .apply(&mut setup)
                    .map_err(|(_, why)| assignment.explain(kind.spec(), why, |_| document.name()))?;
            }
        }
        let rewards = match self {
            Self::Wins(_, share) => return Ok(Arc::new(WinsObjective::new(setup, chain.clone(), share, seed))),
            Self::World(_, Some(reward)) => vec![kind.spec().tuning.rewards[reward].clone()],
            _ => Vec::new(),
        };
        Ok(Arc::new(WorldObjective::new(setup, chain.clone(), rewards, seed)))
    }
}

/// Whether a document plays against the score in a world.
fn is_opponent(kind: WorldKind, document: &Document) -> bool {
    roles::are_opponents(kind.spec(), &roles::suited(kind.spec(), document.chain()))
}
