//! The best model of each size that growing has come to.

use std::collections::BTreeMap;

use super::model::Model;

/// The cheapest model that is known for each number of rules. Every rule in them is true.
#[derive(Default)]
pub struct Stages(BTreeMap<usize, (f64, Model)>);

impl Stages {
    /// The models from few rules to many, less those that cost more than a smaller one.
    pub fn worthwhile(&self) -> impl Iterator<Item = (usize, &Model)> {
        let is_cheapest =
            |&(&rules, (cost, _)): &(&usize, &(f64, Model))| self.0.range(..rules).all(|(_, it)| it.0 > *cost);
        self.0.iter().filter(is_cheapest).map(|(&rules, (_, model))| (rules, model))
    }

    /// The best model with at most so many rules, or else the smallest.
    pub fn within(&self, rules: usize) -> Option<&Model> {
        let fitting = self.worthwhile().take_while(|&(own, _)| own <= rules).last();
        fitting.or_else(|| self.worthwhile().next()).map(|(_, model)| model)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Model) -> bool) {
        self.0.retain(|_, (_, model)| is_kept(model));
    }

    pub fn merged(mut self, other: Self) -> Self {
        other.0.into_values().for_each(|(cost, model)| self.offer(cost, model));
        self
    }

    /// Keeps a model, unless one with as many rules costs less.
    pub fn offer(&mut self, cost: f64, model: Model) {
        let rules = model.rules().count();
        if self.0.get(&rules).is_none_or(|&(known, _)| cost < known) {
            self.0.insert(rules, (cost, model));
        }
    }
}
