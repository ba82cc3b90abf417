//! How one candidate does on the cases that it was not trained on.

use std::cmp::Ordering;

use super::{Candidate, Limit, Objective};
use crate::runtime::model::number;
use crate::tools::numerics::statistics::{self, Comparison};
use crate::tools::progress::Progress;

/// Figures are shown with so many digits, and a difference that they do not show counts for nothing.
const DIGITS: usize = 4;

/// How a candidate did on one case that it was not trained on.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The rank as in training, which puts the objective's conditions before its goal. Higher is better.
    pub fitness: f64,
    /// The goal alone, if it has a value. Higher is better.
    pub goal: Option<f64>,
    /// Which of the objective's conditions the candidate does not meet, in a few words.
    pub shortfall: Option<String>,
    /// The figure that people are shown, if the goal does not tell it.
    pub figure: Option<f64>,
}

/// How a candidate stands by the limits that the tuner keeps unasked, and that some worlds do not allow.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// Each limit that is not kept, with a clause on how it is broken.
    pub lapses: Vec<(Limit, String)>,
    /// The least gain margin of all the cases as people are shown it, if one was asked for and the loop has one.
    pub gain_margin: Option<String>,
}

/// One candidate's trials, summed up.
#[derive(Clone)]
pub(super) struct Showing {
    pub trials: Vec<Trial>,
    pub audit: Audit,
    pub fitness: f64,
    pub goal: Option<f64>,
    /// The goal as people are shown it.
    pub figure: String,
}

impl Trial {
    /// A trial for an objective that has a goal and no conditions.
    pub fn plain(goal: f64) -> Self {
        Self { fitness: goal, goal: Some(goal), shortfall: None, figure: None }
    }
}

impl Showing {
    /// Tries a candidate, unless `progress` is cancelled.
    pub fn of(candidate: &Candidate, objective: &dyn Objective, progress: &Progress) -> Option<Self> {
        let audit = objective.audit(candidate, progress)?;
        let trials = objective.held_out(candidate, progress)?;
        let fitness = statistics::mean(trials.iter().map(|trial| trial.fitness)).unwrap_or(f64::NEG_INFINITY);
        let goal = statistics::mean(trials.iter().filter_map(|trial| trial.goal));
        let figure = statistics::mean(trials.iter().filter_map(|trial| trial.figure));
        let figure = figure.or(goal.map(|goal| objective.figure(goal)));
        let shown = |figure: f64| number::exact(number::significant(figure, DIGITS) + 0.0) + objective.unit();
        Some(Self { figure: figure.map_or("none".into(), shown), trials, audit, fitness, goal })
    }

    /// Tries two candidates, which may be the same, unless `progress` is cancelled.
    pub fn of_both(pair: [&Candidate; 2], objective: &dyn Objective, progress: &Progress) -> Option<[Self; 2]> {
        progress.expect(objective.held_out_work() * if pair[0] == pair[1] { 1 } else { 2 });
        let first = Self::of(pair[0], objective, progress)?;
        let second = if pair[0] == pair[1] { first.clone() } else { Self::of(pair[1], objective, progress)? };
        Some([first, second])
    }

    pub fn shortfalls(&self) -> impl Iterator<Item = &String> {
        self.trials.iter().flat_map(|trial| &trial.shortfall)
    }

    /// Whether the candidate misses one of the objective's conditions on any case.
    pub fn is_short(&self) -> bool {
        self.shortfalls().next().is_some()
    }

    /// How the candidate breaks the first of the tuner's own limits that the other keeps, if there is one.
    pub fn lapse_beside(&self, other: &Self) -> Option<&str> {
        let covers = |theirs: &Limit, own: &Limit| {
            theirs == own || matches!((theirs, own), (Limit::GainMargin(_), Limit::Settling(_)))
        };
        let is_shared = |own: &Limit| other.audit.lapses.iter().any(|(theirs, _)| covers(theirs, own));
        self.audit.lapses.iter().find(|(limit, _)| !is_shared(limit)).map(|(_, how)| how.as_str())
    }

    /// How the candidate does on the goal beside another, as far as the figures show.
    pub fn on_goal_beside(&self, other: &Self) -> Ordering {
        self.goal.partial_cmp(&other.goal).filter(|_| self.figure != other.figure).unwrap_or(Ordering::Equal)
    }

    /// Whether the two candidates differ on the goal by more than chance could give.
    pub fn differs_clearly_from(&self, other: &Self, objective: &dyn Objective) -> bool {
        let pairs = other.trials.iter().zip(&self.trials).filter_map(|(theirs, own)| theirs.goal.zip(own.goal));
        objective.case().is_none() || Comparison::of(&Vec::from_iter(pairs)).is_some_and(|it| it.is_clear())
    }

    /// The figure, with what the candidate falls short of beside the other one.
    pub fn describe_beside(&self, other: &Self, objective: &dyn Objective) -> String {
        let how_often = objective.case().map(|_| format!("on {} of them ", self.shortfalls().count()));
        let shortfall = self.shortfalls().next().map(|first| format!("{}{first}", how_often.unwrap_or_default()));
        match shortfall.as_deref().or(self.lapse_beside(other)) {
            Some(fault) => format!("{} ({fault})", self.figure),
            None => self.figure.clone(),
        }
    }
}
