//! What Start would do for a document: the goal, what would move, and for how long.

use std::sync::Arc;

use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{self, Edit};
use fuzzyforge::internal::sim::{Contender, Extent, Moving, Setup, TuningGoals};
use fuzzyforge::internal::tune::{self, Budget, SearchMethod, Space};

use super::Goal;
use crate::editor::session::Workspace;
use crate::editor::session::document::{Change, Document, DocumentId, Revision, ScenarioEdit};
use crate::editor::session::preview::Previews;

/// The choices that no document keeps. Each stands for the default while it is `None`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Choices {
    pub goal: Option<Goal>,
    /// What may move, for a goal whose scenario does not keep that.
    pub moving: Option<Moving>,
    pub budget: Option<Budget>,
}

/// The search that Start would begin.
pub struct Plan {
    /// All that the document could be tuned for.
    pub goals: Vec<Goal>,
    /// The chosen goal, unless there are none.
    pub goal: Option<Goal>,
    /// For a goal that is a measure: the document that holds its scenario, and the goals that it keeps.
    pub kept: Option<(DocumentId, TuningGoals)>,
    /// The design's gains, locked or not.
    pub gains: Vec<ListedGain>,
    /// The gains of the baseline, which is tuned too.
    pub baseline_gains: Vec<ListedGain>,
    /// How the search would go, or why there can be none.
    pub search: Result<SearchPlan, String>,
}

/// How a search that can start would go.
#[derive(Clone, Copy)]
pub struct SearchPlan {
    pub moving: Moving,
    pub method: SearchMethod,
    pub budget: Budget,
    /// How many numbers are free, apart from those of a baseline that is tuned alongside.
    pub free: usize,
}

/// A parameter that the tuner moves unless it is locked.
pub struct ListedGain {
    pub name: String,
    pub parameter: Parameter,
    home: Home,
}

/// Where a gain is kept.
#[derive(Clone, Copy)]
enum Home {
    /// The gain is in the controller of a document, which is `None` for a project's system that is not open.
    Controller(Option<DocumentId>),
    Scenario(DocumentId),
}

impl Plan {
    pub(super) fn of(document: &Document, choices: Choices, workspace: &Workspace, previews: &Previews) -> Self {
        let goals = Goal::all_for(document, workspace, previews);
        // The share of wins is the scenario's, and may have changed since that goal was chosen.
        let is_chosen = |goal: &&Goal| match (**goal, choices.goal) {
            (Goal::Wins(kind, _), Some(Goal::Wins(chosen, _))) => kind == chosen,
            (goal, chosen) => Some(goal) == chosen,
        };
        let goal = goals.iter().find(is_chosen).or(goals.first()).copied();
        let (gains, baseline_gains, search) = (Vec::new(), Vec::new(), Err(String::new()));
        let mut plan = Self { goals, goal, kept: None, gains, baseline_gains, search };
        let Some(goal) = goal else { return plan };

        let chain = goal.chain(document);
        if goal.world().is_none_or(|kind| previews[kind].setup.constants.world().runs_controller_of(&chain)) {
            plan.gains.extend(tune::tunable_parameters(&chain).map(|(owner, Named { name, value })| {
                let home = match owner.filter(|_| !document.is_system()) {
                    Some(member) => document.sources().get(member).and_then(|it| workspace.find(it)).map(|it| it.id),
                    None => Some(document.id),
                };
                ListedGain { name: name.clone(), parameter: *value, home: Home::Controller(home) }
            }));
        }
        if let Goal::Measure(kind, _) = goal
            && let id = previews[kind].scenario
            && let Some(scenario) = workspace.get(id).and_then(|it| it.scenario(Revision::Present))
        {
            let controllers = previews[kind].setup.controllers.clone();
            let setup = Setup { constants: scenario.constants.clone(), controllers };
            let listed = |contender| {
                let own = setup.constants.world().gain_parameters(&setup, contender).into_iter();
                own.map(|it| ListedGain { name: it.name, parameter: it.value, home: Home::Scenario(id) })
            };
            plan.gains.extend(listed(Contender::Systems).filter(|_| goal.moves_systems()));
            plan.baseline_gains.extend(listed(Contender::Baseline));
            plan.kept = Some((id, scenario.goals.clone()));
        }
        plan.search = goal.objective(document, plan.tuning_goals(), previews, 1).map(|objective| {
            let (scope, budget) = objective.defaults(&chain);
            let chosen = plan.tuning_goals().map_or(choices.moving, |goals| goals.moving);
            let mut moving = match chosen {
                _ if !goal.moves_systems() => Moving::GAINS,
                Some(moving) => moving,
                // A loop's sets are its author's design, so they hold still until the author asks.
                None if plan.kept.is_some() && !plan.gains.is_empty() => Moving::GAINS,
                None => scope.into(),
            };
            let mut rules = chain.members().iter().flat_map(|member| member.system.rules.iter());
            if chosen.is_none() && !rules.any(|rule| matches!(rule.tuning, model::Tuning::Within(_))) {
                moving.weights = Extent::Nothing;
            }
            let free = Space::of(chain.clone(), moving, objective.as_ref()).dimensions().len();
            SearchPlan { moving, method: objective.method(), budget: choices.budget.unwrap_or(budget), free }
        });
        plan
    }

    /// The goals that the scenario keeps, for a goal that is a measure.
    pub fn tuning_goals(&self) -> Option<&TuningGoals> {
        self.kept.as_ref().map(|(_, goals)| goals)
    }
}

impl ListedGain {
    /// Whether the document that keeps the gain is open, so that the gain can be changed.
    pub fn is_open(&self) -> bool {
        !matches!(self.home, Home::Controller(None))
    }

    /// The change that replaces the gain, and the document that it is for.
    pub fn replaced(&self, parameter: Parameter, workspace: &Workspace) -> Option<(DocumentId, Change)> {
        match self.home {
            Home::Controller(id) => {
                let document = workspace.get(id?)?;
                let mut controller = Controller::clone(document.chain().interface().controller.as_ref()?);
                controller.parameters.iter_mut().find(|it| it.name == self.name)?.value = parameter;
                Some((document.id, Edit::SetController(Some(Arc::new(controller))).into()))
            }
            Home::Scenario(id) => {
                let constants = &workspace.get(id)?.scenario(Revision::Present)?.constants;
                let changed = constants.world().with_parameter(constants, &self.name, parameter)?;
                Some((id, ScenarioEdit::Constants(changed).into()))
            }
        }
    }
}
