//! Finds a variable or a set again after the system has changed.
//!
//! An index that a view keeps between frames comes to mean something else when a list is reordered
//! or shortened. Such a view also keeps the system that the index was for, and looks it up here.

use fuzzyforge::internal::model::{SetId, Side, System, VariableId, name};

/// Two states of one document's system.
#[derive(Clone, Copy)]
pub struct Tracker<'a> {
    /// The system that the kept indices refer to.
    pub before: &'a System,
    /// The system on show.
    pub now: &'a System,
}

impl Tracker<'_> {
    /// The present index of a variable, unless it is gone.
    pub fn index(self, side: Side, index: usize) -> Option<usize> {
        find_again(index, self.before.names(side), self.now.names(side))
    }

    /// The present id of a variable, unless it is gone.
    pub fn variable(self, id: VariableId) -> Option<VariableId> {
        Some(id.side.at(self.index(id.side, id.index)?))
    }

    /// The present index of a set among its variable's, unless it is gone.
    pub fn set(self, id: SetId) -> Option<usize> {
        let [before, now] = [self.before.variable(id.variable)?, self.now.variable(self.variable(id.variable)?)?]
            .map(|variable| variable.sets.iter().map(|set| set.name.as_str()));
        find_again(id.index, before, now)
    }
}

/// Finds an item by its name or, if it was renamed, by its place.
fn find_again<'a>(
    index: usize,
    mut before: impl Iterator<Item = &'a str> + Clone,
    mut now: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let (wanted, in_place) = (before.clone().nth(index)?, now.clone().nth(index));
    if in_place == Some(wanted) {
        return Some(index);
    }
    let is_renamed = before.clone().count() == now.clone().count()
        && in_place.is_some_and(|new| !before.any(|old| name::same(old, new)));
    now.position(|each| name::same(each, wanted)).or(is_renamed.then_some(index))
}
