//! Lets time pass in a preview: orders the steps that are due, and takes in those that were taken.

use std::sync::Arc;

use fuzzyforge::internal::model::Range;
use fuzzyforge::internal::sim::{Fault, Pace, Setup};

use super::playing::Player;
use super::runs::{Order, Wanted};
use super::{Comparison, Driver, Preview};
use crate::editor::session::{Crash, Jobs, Workspace};

/// The most seconds that one frame counts for, so that after a stall the world does not leap ahead.
const MAX_ELAPSED: f64 = 0.1;
/// How long it takes to play a whole run at normal speed.
const PLAYING_SECONDS: Range = Range::new(2.0, 15.0);
/// Seconds for which the end of a run is shown, in a world that plays on.
const INTERMISSION: f64 = 2.0;

impl Preview {
    /// Takes in the steps that were taken, and orders those that are due. `elapsed` is the seconds
    /// that have passed, or `None` while the world is out of sight and waits.
    pub(in crate::editor::session) fn update(&mut self, workspace: &Workspace, jobs: &Jobs, elapsed: Option<f64>) {
        self.is_shown = elapsed.is_some();
        let wanted = self.wanted();
        if let Err(crash) = self.take_in(&wanted, workspace, jobs) {
            (self.crash, self.running) = (Some(crash), false);
        }
        let is_busy = matches!(self.driver, Driver::Played(Player { job: Some(_), .. }));
        let plays_on = self.play_on(elapsed);
        let wanted = Wanted { seed: self.shown_seed(), followed: self.followed, ..wanted };
        self.running &= self.is_pending()
            || plays_on
            || (!self.runs.is_over() && (wanted.system_faults.is_empty() || self.pace() == Pace::Whole));
        self.between = if self.running && !is_busy { self.owed.min(1.0) } else { 1.0 };
        if let Some(elapsed) = elapsed.filter(|_| self.running) {
            let rate = self.steps_per_second() * self.speed;
            self.owed = (self.owed + elapsed.min(MAX_ELAPSED) * rate).min(1.0 + MAX_ELAPSED * rate);
            if self.owed >= 1.0 && !is_busy && self.seconds_over == 0.0 {
                self.order(Order::Run(self.owed as usize));
                self.owed = self.owed.fract();
            }
            jobs.wake();
        }
        if let Driver::Played(player) = &mut self.driver {
            player.start(&self.runs, wanted, jobs);
        }
        self.find_sampled_moments();
    }

    /// Goes on to the next seed a little after a run has ended, in a world that does so, and says whether it is about
    /// to. A run in which the user follows an agent stays, so that it can be wound back.
    fn play_on(&mut self, elapsed: Option<f64>) -> bool {
        let is_sound = self.runs.edited.faults.is_empty() && self.followed.is_none();
        let is_resting = self.running && is_sound && self.runs.is_over() && self.setup.constants.world().plays_on();
        self.seconds_over = if is_resting {
            self.seconds_over + elapsed.unwrap_or(0.0).min(MAX_ELAPSED) * self.speed.max(1.0)
        } else {
            0.0
        };
        if self.seconds_over >= INTERMISSION {
            self.seed_offset += 1;
            self.restart();
        }
        is_resting
    }

    /// The designs and the seed that the runs should have now.
    fn wanted(&self) -> Wanted {
        let vacancies = self.setup.vacancies();
        // A role goes on with the last sound version of its system. A vacant one has none, and nor has a world that has
        // no roles.
        let stopping = self.roles().iter().filter(|_| !self.setup.spec().has_roles() || !vacancies.is_empty());
        let own = stopping.filter_map(|state| {
            let message = format!("{}: {}", state.source.as_ref()?.name(), state.faults.first()?.message);
            Some(Fault::new(Fault::SYSTEMS, message))
        });
        let system_faults = own.chain(vacancies.iter().cloned()).collect();
        // A whole run of the same design would only lie under the edited one.
        let is_worth_showing =
            |it: &Arc<Setup>| self.pace() == Pace::Played || self.own_name.is_some() || *it != self.setup;
        let compared = self.comparison.as_ref().and_then(Comparison::runnable).cloned().filter(is_worth_showing);
        Wanted { setup: self.setup.clone(), system_faults, compared, seed: self.shown_seed(), followed: self.followed }
    }

    /// Takes in what jobs have done. A world that is computed whole is only run while it is on show.
    fn take_in(&mut self, wanted: &Wanted, workspace: &Workspace, jobs: &Jobs) -> Result<(), Crash> {
        match &mut self.driver {
            Driver::Played(player) => {
                self.comparison.iter_mut().for_each(|it| it.score(workspace, &self.setup, self.seed, jobs));
                player.take_in(&mut self.runs)?;
                let own = self.runs.edited.state().map(|state| state.faults()).unwrap_or_default();
                self.runs.edited.faults =
                    if wanted.system_faults.is_empty() { own } else { &wanted.system_faults }.to_vec();
            }
            Driver::Whole(computer) if self.is_shown => {
                computer.update(&mut self.runs, wanted, jobs)?;
                let is_calm = workspace.documents().iter().all(|it| it.gesture().is_none());
                computer.find_margins(&mut self.runs, is_calm, jobs)?;
            }
            Driver::Whole(computer) => {
                computer.suspend();
                (self.runs.pointed, self.robustness.sweep) = (None, None);
            }
        }
        self.robustness.update(Some(&self.setup).filter(|_| self.runs.edited.faults.is_empty()), self.seed, jobs);
        Ok(())
    }

    /// How many steps are shown in a second. A whole run is shown in its own time, unless that would be too long or
    /// too short to watch.
    fn steps_per_second(&self) -> f64 {
        let rate = self.setup.spec().clock.steps_per_second();
        let length = (self.pace() == Pace::Whole).then(|| self.runs.last().max(1) as f64);
        length.map_or(rate, |length| rate.clamp(length / PLAYING_SECONDS.max, length / PLAYING_SECONDS.min))
    }
}
