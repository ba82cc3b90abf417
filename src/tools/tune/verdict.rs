//! What is said of a tuning result, once it has been tried beside the original.

use std::cmp::Ordering;

use super::pins::HeldPins;
use super::{Candidate, Objective};
use crate::runtime::model::{name, number};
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
}

/// How the best candidate did on cases that it was not trained on.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The verdict in a sentence, with the held-out figures before and after.
    pub summary: String,
}

/// What the held-out cases say of the best candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The candidate meets every condition, and is no worse on the goal.
    Better,
    /// The candidate meets conditions that the original does not, and is worse on the goal.
    Trade,
    /// The candidate is better on average, but by no more than chance could give.
    Unclear,
    /// The candidate is no worse on the goal and nearer to the conditions, but still short of one.
    Closer,
    NothingBetter,
}

/// One candidate's trials, summed up.
struct Showing {
    trials: Vec<Trial>,
    fitness: f64,
    goal: Option<f64>,
    /// The goal as people are shown it.
    figure: String,
}

impl Trial {
    /// A trial for an objective that has a goal and no conditions.
    pub fn plain(goal: f64) -> Self {
        Self { fitness: goal, goal: Some(goal), shortfall: None }
    }
}

/// Compares a search's best with the original. If it is nothing better, the user is to keep the original, and both
/// figures are the original's. `None` if the work is cancelled.
pub fn judge(
    original: &Candidate,
    best: &Candidate,
    objective: &dyn Objective,
    progress: &Progress,
) -> Option<Judgement> {
    let [before, after] = showings(original, best, objective, progress)?;
    let keeps_pins = HeldPins::of(&original.chain).hold_in(&best.chain);
    let verdict = if keeps_pins { verdict(&before, &after, objective) } else { Verdict::NothingBetter };
    let kept = if verdict == Verdict::NothingBetter { &before } else { &after };
    Some(Judgement { verdict, summary: summary(verdict.words(), &before, kept, objective) })
}

/// Compares a design with what applying a result would make of it. The user may apply it whatever the verdict, so the
/// second figure is always the result's. `None` if the work is cancelled.
pub fn judge_offer(
    present: &Candidate,
    applied: &Candidate,
    objective: &dyn Objective,
    progress: &Progress,
) -> Option<Judgement> {
    let [before, after] = showings(present, applied, objective, progress)?;
    let (verdict, words) = match verdict(&before, &after, objective) {
        _ if !HeldPins::of(&present.chain).hold_in(&applied.chain) => (Verdict::NothingBetter, "It would break a pin"),
        verdict => (verdict, verdict.words()),
    };
    Some(Judgement { verdict, summary: summary(words, &before, &after, objective) })
}

fn showings(
    first: &Candidate,
    second: &Candidate,
    objective: &dyn Objective,
    progress: &Progress,
) -> Option<[Showing; 2]> {
    progress.expect(objective.held_out_work() * if first == second { 1 } else { 2 });
    let before = objective.held_out(first, progress)?;
    let after = if first == second { before.clone() } else { objective.held_out(second, progress)? };
    Some([before, after].map(|trials| Showing::of(trials, objective)))
}

fn verdict(before: &Showing, after: &Showing, objective: &dyn Objective) -> Verdict {
    let on_goal = match after.goal.partial_cmp(&before.goal) {
        Some(order) if after.figure != before.figure => order,
        _ => Ordering::Equal,
    };
    let is_clear = || {
        let pairs = before.trials.iter().zip(&after.trials).filter_map(|(before, after)| before.goal.zip(after.goal));
        objective.case().is_none() || Comparison::of(&Vec::from_iter(pairs)).is_some_and(|it| it.is_clear())
    };
    let is_short = |showing: &Showing| showing.shortfalls().next().is_some();
    match (is_short(before), is_short(after), on_goal) {
        (true, true, Ordering::Equal | Ordering::Greater) if after.fitness > before.fitness => Verdict::Closer,
        (_, true, _) => Verdict::NothingBetter,
        (true, false, Ordering::Less) => Verdict::Trade,
        (true, false, _) => Verdict::Better,
        (false, false, Ordering::Greater) if is_clear() => Verdict::Better,
        (false, false, Ordering::Greater) => Verdict::Unclear,
        (false, false, _) => Verdict::NothingBetter,
    }
}

fn summary(words: &str, before: &Showing, after: &Showing, objective: &dyn Objective) -> String {
    let count = before.trials.len();
    let cases = objective.case().map(|case| format!(" on {}", name::count(count, &format!("unseen {case}"))));
    let [before, after] = [before, after].map(|showing| {
        let how_often = cases.as_ref().map(|_| format!("on {} of them ", showing.shortfalls().count()));
        let shortfall = showing.shortfalls().next().map(|first| format!(" ({}{first})", how_often.unwrap_or_default()));
        format!("{}{}", showing.figure, shortfall.unwrap_or_default())
    });
    format!("{words}. {}{}: {before} before, {after} after.", objective.caption(), cases.unwrap_or_default())
}

impl Verdict {
    fn words(self) -> &'static str {
        match self {
            Self::Better => "Better",
            Self::Trade => "A trade: within the limits now, but worse on the goal",
            Self::Unclear => "Not clearly better; the gain could be chance",
            Self::Closer => "Closer, but the aim is not met",
            Self::NothingBetter => "Found nothing better",
        }
    }
}

impl Showing {
    fn of(trials: Vec<Trial>, objective: &dyn Objective) -> Self {
        let fitness = statistics::mean(trials.iter().map(|trial| trial.fitness)).unwrap_or(f64::NEG_INFINITY);
        let goal = statistics::mean(trials.iter().filter_map(|trial| trial.goal));
        let shown = |goal: f64| number::exact(number::significant(objective.figure(goal), DIGITS) + 0.0);
        Self { figure: goal.map_or("none".into(), shown), trials, fitness, goal }
    }

    fn shortfalls(&self) -> impl Iterator<Item = &String> {
        self.trials.iter().flat_map(|trial| &trial.shortfall)
    }
}
