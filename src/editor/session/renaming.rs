//! What an edit of a design means for the written worlds that run it, which meet it by its names and its step.

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Variable, name};
use fuzzyforge::internal::sim::Scenario;

use crate::editor::authoring::project_edit::Rename;

/// How a design's names and step have changed.
pub(super) struct Renaming {
    pub renames: Vec<Rename>,
    /// The old and the new name of each renamed value of a category.
    values: Vec<(String, String)>,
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
        let inputs = before.interface().inputs.iter().zip(&now.interface().inputs);
        let values = inputs.filter(|(old, new)| name::same(&old.name, &new.name)).flat_map(renamed_values).collect();
        Self { renames, values, step: before.step().zip(now.step()).filter(|(old, new)| old != new) }
    }

    pub fn is_empty(&self) -> bool {
        self.renames.is_empty() && self.values.is_empty() && self.step.is_none()
    }

    /// A scenario with the new names and step, if there are any and the user wrote its world.
    pub fn followed_by(&self, scenario: &Scenario) -> Option<Scenario> {
        let world = scenario.constants.world().written().filter(|_| !self.is_empty())?;
        let renamed = self
            .renames
            .iter()
            .fold(scenario.constants.clone(), |all, it| world.renamed(&all, it.side, &it.old, &it.new));
        let renamed = self.values.iter().fold(renamed, |all, (old, new)| {
            all.world().written().map_or(all.clone(), |world| world.with_renamed_value(&all, old, new))
        });
        let constants = self.step.iter().fold(renamed, |all, &(old, new)| world.retimed(&all, old, new));
        Some(Scenario { constants, ..scenario.clone() })
    }
}

/// The values that have another name in one version of a category than in an earlier one.
pub(super) fn renamed_values((before, now): (&Variable, &Variable)) -> Vec<(String, String)> {
    let pairs = before.sets.iter().zip(&now.sets).filter(|_| now.is_discrete() && before.sets.len() == now.sets.len());
    let renamed = pairs.filter(|(old, new)| now.find_set(&old.name).is_none() && before.find_set(&new.name).is_none());
    renamed.map(|(old, new)| (old.name.clone(), new.name.clone())).collect()
}
