//! Every change of action in a fight.

use super::{STEP, Wiring};
use crate::tools::sim::ratio;

/// What the time with no winner is called.
const NO_ACTION: &str = "No action";

/// One of the actions that the agents have had to choose from, or the lack of any.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub label: String,
    /// The action's place in its decision, which gives it its colour. The lack of an action has none, and nor has
    /// one that an edit has taken away.
    pub place: Option<usize>,
    /// The steps that all agents together have spent on the action.
    steps: usize,
}

/// An agent's taking up of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub step: usize,
    /// The action's index in the record.
    pub action: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The lack of an action, and then each action in the order in which it appeared. An edit can add to them.
    pub actions: Vec<Action>,
    /// Each agent's choices, in order.
    pub choices: Vec<Vec<Choice>>,
    /// For each of the present decision's actions, its index in `actions`.
    present: Vec<usize>,
}

impl Record {
    pub fn new(agents: usize) -> Self {
        let none = Action { label: NO_ACTION.into(), place: None, steps: 0 };
        Self { actions: vec![none], choices: vec![Vec::new(); agents], present: Vec::new() }
    }

    /// Takes in the actions of a design. Those that an earlier version had keep their past.
    pub(super) fn meet(&mut self, wiring: &Wiring) {
        self.present.clear();
        self.actions.iter_mut().for_each(|action| action.place = None);
        for (place, action) in wiring.decision().iter().flat_map(|it| it.contenders.iter().enumerate()) {
            let mut known = self.actions.iter().enumerate().skip(1);
            let index = known.find(|(at, it)| it.label == action.label && !self.present.contains(at)).map(|(at, _)| at);
            let index = index.unwrap_or_else(|| {
                self.actions.push(Action { label: action.label.clone(), place: None, steps: 0 });
                self.actions.len() - 1
            });
            self.actions[index].place = Some(place);
            self.present.push(index);
        }
    }

    /// Notes the winner of an agent's update, by its place in the decision.
    pub(super) fn choose(&mut self, agent: usize, step: usize, winner: Option<usize>) {
        let (action, own) = (winner.map_or(0, |place| self.present[place]), &mut self.choices[agent]);
        if own.last().is_none_or(|last| last.action != action) {
            own.push(Choice { step, action });
        }
    }

    /// Counts a step toward an agent's present action.
    pub(super) fn count_step(&mut self, agent: usize) {
        self.choices[agent].last().into_iter().for_each(|last| self.actions[last.action].steps += 1);
    }

    /// An agent's present action, once it has had an update.
    pub fn action_of(&self, agent: usize) -> Option<&Action> {
        Some(&self.actions[self.choices.get(agent)?.last()?.action])
    }

    /// How often an agent has changed its action.
    pub fn switches(&self, agent: usize) -> usize {
        self.choices[agent].len().saturating_sub(1)
    }

    fn agent_steps(&self) -> f64 {
        self.actions.iter().map(|action| action.steps).sum::<usize>() as f64
    }

    /// All changes of action, for each minute that an agent was alive.
    pub fn switches_per_minute(&self) -> Option<f64> {
        let switches: usize = (0..self.choices.len()).map(|agent| self.switches(agent)).sum();
        ratio(switches as f64, self.agent_steps() * STEP / 60.0)
    }

    /// The present actions and then any other that has had some time, each with its share of all the agents' time.
    pub fn shares(&self) -> impl Iterator<Item = (&Action, f64)> {
        let others = (0..self.actions.len()).filter(|at| !self.present.contains(at) && self.actions[*at].steps > 0);
        let (listed, whole) = (self.present.iter().copied().chain(others), self.agent_steps().max(1.0));
        listed.map(move |at| (&self.actions[at], self.actions[at].steps as f64 / whole))
    }
}
