//! What is selected in a document.

use std::sync::Arc;

use fuzzyforge::internal::model::{Place, SetId, System, VariableId};

/// The variable, set and rule that the tabs show, and the sets and rules that are selected with them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The selected variable, unless the system has none.
    pub variable: Option<VariableId>,
    /// The selected set's index among the selected variable's sets.
    set: usize,
    /// The selected rule's index, unless there are no rules.
    pub rule: Option<usize>,
    /// Every selected set and rule, in rising order. `set` and `rule` are among them.
    sets: Arc<[usize]>,
    rules: Arc<[usize]>,
    /// The kind of thing that was selected last, which commands act on where all kinds are on show.
    pub latest: Part,
}

/// A kind of thing that can be selected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Part {
    #[default]
    Variable,
    Set,
    Rule,
}

impl Selection {
    /// The selected set's id, which names no set if the variable has none.
    pub fn set(&self) -> Option<SetId> {
        self.variable.map(|variable| variable.set(self.set))
    }

    /// The indices of all the variable's selected sets.
    pub fn sets(&self) -> &[usize] {
        &self.sets
    }

    /// The indices of all the selected rules.
    pub fn rules(&self) -> &[usize] {
        &self.rules
    }

    pub fn has_rule(&self, index: usize) -> bool {
        self.rules.binary_search(&index).is_ok()
    }

    /// Selects something, and with a set or a rule the `others` of its list.
    pub fn select(&mut self, place: &Place, others: &[usize]) {
        let with = |index: usize| {
            let mut all = [others, &[index]].concat();
            all.sort_unstable();
            all.dedup();
            all.into()
        };
        match *place {
            Place::Variable(id) if self.variable != Some(id) => self.select(&Place::Set(id.set(0)), &[]),
            Place::Set(id) => (self.variable, self.set, self.sets) = (Some(id.variable), id.index, with(id.index)),
            Place::Rule(index, _) => (self.rule, self.rules) = (Some(index), with(index)),
            _ => {}
        }
        self.latest = match place {
            Place::Variable(_) => Part::Variable,
            Place::Set(_) => Part::Set,
            Place::Rule(..) => Part::Rule,
            _ => self.latest,
        };
    }

    /// Keeps only one set and one rule where a list has another length in `now`, since the other
    /// indices then mean other things.
    pub fn narrow(&mut self, before: &System, now: &System) {
        let sets = |system: &System| self.variable.and_then(|id| system.variable(id)).map(|it| it.sets.len());
        if sets(before) != sets(now) {
            self.sets = Arc::default();
        }
        if before.rules.len() != now.rules.len() {
            self.rules = Arc::default();
        }
    }

    /// Moves whatever no longer exists to its nearest neighbour, or selects the first of each.
    pub fn settle(&mut self, system: &System) {
        let nearest = |index: usize, count: usize| Some(index.min(count.checked_sub(1)?));
        let neighbour = self.variable.and_then(|id| Some(id.side.at(nearest(id.index, system.side(id.side).len())?)));
        self.variable = neighbour.or(system.variables().next().map(|(id, _)| id));
        let sets = self.variable.and_then(|id| system.variable(id)).map_or(0, |variable| variable.sets.len());
        let set = nearest(self.set, sets);
        (self.set, self.rule) = (set.unwrap_or(0), nearest(self.rule.unwrap_or(0), system.rules.len()));
        for (all, main, count) in [(&mut self.sets, set, sets), (&mut self.rules, self.rule, system.rules.len())] {
            if all.last().is_none_or(|&last| last >= count) || main.is_none_or(|main| all.binary_search(&main).is_err())
            {
                *all = main.into_iter().collect();
            }
        }
    }
}
