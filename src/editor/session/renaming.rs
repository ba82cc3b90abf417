//! What an edit of a design means for the written worlds that run it, which meet it by its names and its step.

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::sim::Scenario;

use crate::editor::authoring::project_edit::Rename;

/// How a design's names and step have changed.
pub(super) struct Renaming {
    pub renames: Vec<Rename>,
    /// The step as it was and as it is, if it has changed.
    step: Option<(f64, f64)>,
}

impl Renaming {
    pub fn between(before: &Design, now: &Design) -> Self {
        let mut renames = Rename::between(before.interface(), now.interface());
        // A controller that comes or goes puts other quantities where the old ones stood, and renames none of them.
        if (before.has_controller() || now.has_controller()) && renames.len() > 1 {
            renames.clear();
        }
        Self { renames, step: before.step().zip(now.step()).filter(|(old, new)| old != new) }
    }

    pub fn is_empty(&self) -> bool {
        self.renames.is_empty() && self.step.is_none()
    }

    /// A scenario with the new names and step, if there are any and the user wrote its world.
    pub fn followed_by(&self, scenario: &Scenario) -> Option<Scenario> {
        let world = scenario.constants.world().written().filter(|_| !self.is_empty())?;
        let renamed = self
            .renames
            .iter()
            .fold(scenario.constants.clone(), |all, it| world.renamed(&all, it.side, &it.old, &it.new));
        let constants = self.step.iter().fold(renamed, |all, &(old, new)| world.retimed(&all, old, new));
        Some(Scenario { constants, ..scenario.clone() })
    }
}
