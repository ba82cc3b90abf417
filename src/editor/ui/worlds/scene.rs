//! What a world's view draws from, and how it asks for changes.

use std::sync::Arc;

use fuzzyforge::internal::sim::{Scenario, State};

use crate::editor::session::Workspace;
use crate::editor::session::document::{Document, Gesture, Revision, ScenarioEdit};
use crate::editor::session::preview::{Preview, PreviewAction, Run};
use crate::editor::ui::action::{Action, Outbox};

/// A preview, and where to send what the user asks of it.
pub struct WorldScene<'a> {
    /// The runs, and all that they run with.
    pub preview: &'a Preview,
    /// The open documents.
    pub workspace: &'a Workspace,
    /// The document that holds the preview's scenario.
    pub document: &'a Document,
    /// The frame's actions.
    pub out: &'a mut Outbox,
}

/// Which run an arena shows.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum RunSide {
    Compared,
    Edited,
}

impl<'a> WorldScene<'a> {
    pub fn scenario(&self, revision: Revision) -> &'a Scenario {
        self.document.scenario(revision).expect("a preview's document has a scenario")
    }

    /// One side's run. The compared side has no timeline until it has caught up with the edited one.
    pub fn run(&self, side: RunSide) -> &'a Run {
        if side == RunSide::Edited { &self.preview.runs.edited } else { &self.preview.runs.compared }
    }

    /// A run's world at the step on show, as its own type.
    pub fn state<T: State>(&self, side: RunSide) -> Option<&'a T> {
        self.run(side).state()?.downcast()
    }

    /// What to call an arena, unless it is the only one and runs the documents.
    pub fn title(&self, side: RunSide) -> Option<&'a str> {
        match (side, &self.preview.comparison) {
            (RunSide::Compared, Some(comparison)) => Some(comparison.title()),
            _ if self.preview.is_tuned => Some("Tuned"),
            _ if let Some(name) = &self.preview.own_name => Some(name),
            (_, comparison) => comparison.as_ref().map(|_| "Edited"),
        }
    }

    pub fn act(&mut self, action: PreviewAction) {
        self.out.push(Action::Preview(self.preview.kind, action));
    }

    /// Changes the world by hand.
    pub fn intervene<T: State>(&mut self, change: impl Fn(&mut T) + Send + Sync + 'static) {
        self.act(PreviewAction::Intervene(Arc::new(move |state| state.downcast_mut().into_iter().for_each(&change))));
    }

    /// Changes the scenario, as an undo step called `name` or as part of one during a gesture.
    pub fn edit(&mut self, name: impl Into<String>, edit: ScenarioEdit, gesture: Option<Gesture>) {
        self.out.push(Action::Edit { document: self.document.id, name: name.into(), change: edit.into(), gesture });
    }
}
