//! Keeps a preview's setup in step with its scenario and the systems that it names.

use std::sync::Arc;

use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::sim::{Effect, Pace, Setup};
use fuzzyforge::internal::tune::Candidate;

use super::roles::Roles;
use super::{Comparison, Driver, Preview, Robustness, casting};
use crate::editor::session::Workspace;
use crate::editor::session::document::{DocumentId, Revision};

impl Preview {
    pub(super) fn use_scenario(&mut self, id: DocumentId) {
        (self.scenario, self.adopted, self.assigned, self.seed_offset) = (id, None, None, 0);
        self.first_design = None;
        let is_written = self.kind.world().written().is_some();
        self.comparison.iter_mut().for_each(|comparison| match is_written {
            // A design for one written world says nothing about another.
            true => *comparison = Comparison::new(&self.setup),
            false => comparison.pin(comparison.pinned.clone()),
        });
        if self.pace() == Pace::Whole {
            (self.driver, self.runs) = Driver::new(&self.setup, self.seed);
        }
        self.robustness = Robustness::default();
        self.restart();
    }

    /// Takes in the scenario and its systems. `tuned` is a tuning result to run in their place,
    /// with the source of each of its members.
    pub(super) fn follow(&mut self, workspace: &Workspace, tuned: Option<(&[Source], &Candidate)>) {
        let Some(document) = workspace.get(self.scenario) else { return };
        let Some((scenario, saved)) = document.scenario(Revision::Present).zip(document.scenario(Revision::Saved))
        else {
            return;
        };
        self.comparison.iter_mut().for_each(|comparison| comparison.follow(workspace, saved, scenario));
        let now = (workspace.generation(), tuned.map(|(_, best)| best.chain.clone()));
        let stamp = |(generation, best): &(u64, Option<Arc<Chain>>)| (*generation, best.as_ref().map(Arc::as_ptr));
        if self.assigned.as_ref().map(stamp) == Some(stamp(&now)) {
            return;
        }
        (self.assigned, self.is_tuned) = (Some(now), tuned.is_some());
        self.summary = casting::stand_in(document, scenario, workspace).unwrap_or_else(|| scenario.summary.clone());
        if std::mem::replace(&mut self.asked_speed, scenario.speed) != scenario.speed {
            self.speed = scenario.speed.unwrap_or(1.0);
        }

        let pairs =
            tuned.into_iter().flat_map(|(sources, best)| sources.iter().cloned().zip(best.chain.members().to_vec()));
        let replaced: Vec<(Source, Member)> = pairs.collect();
        let chain_of = |source: &Source| {
            let chain = workspace.chain_of(source, Revision::Present, &replaced)?;
            // A project's own controller is in none of the members that stand in.
            let is_tuned =
                |(sources, _): &(&[Source], _)| workspace.find(source).is_some_and(|it| it.sources() == *sources);
            let best = tuned.filter(is_tuned).and_then(|(_, best)| {
                best.chain.interface().controller.clone().filter(|_| !best.chain.is_one_system())
            });
            Ok(best.map_or(chain.clone(), |controller| Arc::new(chain.with_controller(None, Some(controller)))))
        };
        let chains: Vec<Result<_, String>> = scenario.systems.iter().map(chain_of).collect();
        let is_same_world = self.setup.constants.is_of_same_world(&scenario.constants);
        let mut setup = Setup { constants: scenario.constants.clone(), controllers: self.setup.controllers.clone() };
        if !is_same_world {
            setup = Setup::stock(setup.constants);
            self.roles = Roles::stock(setup.spec());
        }
        let holders: Vec<Option<Source>> = (0..self.roles().len()).map(|role| self.holder(role)).collect();
        self.roles.assign(&mut setup, scenario, &chains, workspace);
        // What one system has done must not be shown as another's. A copy under a new name is the same system.
        let is_recast = (0..holders.len()).filter(|&role| self.switch_of(role).is_none()).any(|role| {
            self.holder(role) != holders[role] && setup.controllers.get(role) != self.setup.controllers.get(role)
        });
        tuned.iter().for_each(|(_, best)| best.set_gains(&mut setup.constants));

        (self.departures, self.outside_gains) = (setup.departures(), setup.outside_gains());
        self.departures.extend(scenario.unequal_parameters(document.chain()));

        let old = std::mem::replace(&mut self.setup, Arc::new(setup));
        let rival = self.rival(scenario, workspace);
        self.own_name = rival.as_ref().map(|rival| rival.replaces.clone());
        if self.setup.spec().has_open_role() && self.setup.vacancies().is_empty() {
            self.first_design.get_or_insert_with(|| self.setup.clone());
        }
        let has_stock = self.setup.spec().has_roles() && !self.setup.spec().has_open_role();
        if let Some(comparison) = self.comparison.as_mut().filter(|_| !has_stock) {
            comparison.set_rival(rival);
            comparison.note_design(self.first_design.as_ref().unwrap_or(&self.setup), scenario, workspace);
            comparison.follow(workspace, saved, scenario);
        }
        let starts_otherwise = old.constants.with_those_of(&scenario.constants, Effect::Initial) != old.constants;
        let is_other_seed = std::mem::replace(&mut self.seed, scenario.seed) != scenario.seed;
        if is_other_seed {
            self.seed_offset = 0;
        }
        let never_started = self.runs.edited.timeline.as_ref().is_some_and(|timeline| timeline.sample_count() == 0);
        if self.pace() != self.setup.spec().pace {
            (self.driver, self.runs) = Driver::new(&self.setup, self.seed);
        } else if self.pace() == Pace::Played
            && (is_other_seed || is_recast || starts_otherwise || !is_same_world || never_started)
        {
            self.restart();
        } else if self.followed.is_some() {
            self.observe_again();
        }
    }
}
