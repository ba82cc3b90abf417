//! What is selected in a document.

use crate::model::{Place, SetId, System, VariableId};

/// The variable, set and rule that the tabs show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    /// The variable, unless there is none.
    pub variable: Option<VariableId>,
    /// An index into that variable's sets.
    set: usize,
    /// The rule's index, unless there are no rules.
    pub rule: Option<usize>,
}

impl Selection {
    /// The selected set's id, which names no set if the variable has none.
    pub fn set(&self) -> Option<SetId> {
        self.variable.map(|variable| variable.set(self.set))
    }

    pub fn select(&mut self, place: &Place) {
        match *place {
            Place::Variable(id) if self.variable != Some(id) => (self.variable, self.set) = (Some(id), 0),
            Place::Set(id) => (self.variable, self.set) = (Some(id.variable), id.index),
            Place::Rule(index, _) => self.rule = Some(index),
            _ => {}
        }
    }

    /// Moves whatever no longer exists to its nearest neighbour, or selects the first of each.
    pub fn settle(&mut self, system: &System) {
        let nearest = |index: usize, count: usize| Some(index.min(count.checked_sub(1)?));
        let neighbour = self.variable.and_then(|id| Some(id.side.at(nearest(id.index, system.side(id.side).len())?)));
        self.variable = neighbour.or(system.variables().next().map(|(id, _)| id));
        let sets = self.variable.and_then(|id| system.variable(id)).map_or(0, |variable| variable.sets.len());
        self.set = nearest(self.set, sets).unwrap_or(0);
        self.rule = nearest(self.rule.unwrap_or(0), system.rules.len());
    }
}
