//! What is said of a tuning result, once it has been tried beside the original and the baseline.

use std::cmp::Ordering;

use super::pins::HeldPins;
use super::remarks::{self, Rival};
use super::requirements::HeldRequirements;
use super::showing::Showing;
use super::{Candidate, Objective, Standing};
use crate::runtime::model::name;
use crate::tools::progress::Progress;
use crate::tools::sim::Gain;

/// How the best candidate did on cases that it was not trained on.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The verdict in a sentence, with the held-out figures before and after.
    pub summary: String,
    /// What else there is to say of the result, such as how it compares with the baseline. Each is a sentence or two.
    pub remarks: Vec<String>,
    /// The design that the figures after are about, with the baseline's gains.
    pub result: Candidate,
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

/// What becomes of a design, or of a baseline's gains, that are nothing better.
#[derive(Clone, Copy, PartialEq)]
enum IfNoBetter {
    KeepOriginal,
    StillOffer,
}

/// Compares a search's best with the original. If it is nothing better, the user is to keep the original, and both
/// figures are the original's. The same goes for the baseline. `None` if the work is cancelled.
pub fn judge(
    original: &Candidate,
    found: &Standing,
    objective: &dyn Objective,
    progress: &Progress,
) -> Option<Judgement> {
    conclude(original, found, objective, IfNoBetter::KeepOriginal, progress)
}

/// Compares a design with what applying a result would make of it. The user may apply it whatever the verdict, so the
/// second figure is always the result's. `None` if the work is cancelled.
pub fn judge_offer(
    present: &Candidate,
    applied: &Standing,
    objective: &dyn Objective,
    progress: &Progress,
) -> Option<Judgement> {
    conclude(present, applied, objective, IfNoBetter::StillOffer, progress)
}

fn conclude(
    original: &Candidate,
    found: &Standing,
    objective: &dyn Objective,
    if_no_better: IfNoBetter,
    progress: &Progress,
) -> Option<Judgement> {
    let baseline_gains = objective.baseline(original).map(|it| it.objective.gains()).unwrap_or_default();
    // The candidate with the baseline's gains of another, which lists the same gains.
    let with_baseline_of = |own: &Candidate, other: &Candidate| {
        let pick = |(own, theirs): (&Gain, &Gain)| {
            if baseline_gains.iter().any(|it| it.key == own.key) { theirs.clone() } else { own.clone() }
        };
        Candidate { chain: own.chain.clone(), gains: own.gains.iter().zip(&other.gains).map(pick).collect() }
    };
    let is_dropped = |verdict| verdict == Verdict::NothingBetter && if_no_better == IfNoBetter::KeepOriginal;

    let mut design = with_baseline_of(&found.best, original);
    let [before, mut after] = Showing::of_both([original, &design], objective, progress)?;
    let requirements = HeldRequirements::of(&original.chain);
    let breach = match HeldPins::of(&original.chain).hold_in(&design.chain) {
        false => Some("It would break a pin"),
        true => (!requirements.hold_in(&design.chain)).then_some("It would not keep a requirement"),
    };
    let verdict = if breach.is_none() { Verdict::of(&before, &after, objective) } else { Verdict::NothingBetter };
    let words = breach.filter(|_| !is_dropped(verdict)).unwrap_or(verdict.words());
    if is_dropped(verdict) {
        (design, after) = (original.clone(), before.clone());
    }

    let (mut result, mut rival) = (with_baseline_of(&design, &found.best), None);
    if let Some(baseline) = objective.baseline(original) {
        let theirs = baseline.objective.as_ref();
        let [before, mut after] = Showing::of_both([original, &result], theirs, progress)?;
        // The baseline may read the design's gains, so its old gains must be tried again if those have moved.
        let untuned = match design.gains == original.gains {
            true => before.clone(),
            false => Showing::of(&design, theirs, progress)?,
        };
        if is_dropped(Verdict::of(&untuned, &after, theirs)) {
            (result, after) = (design, untuned);
        }
        rival = Some(Rival { baseline, before, after, is_tuned: found.is_baseline_tuned });
    }

    let mut remarks = remarks::all(original, &result, &after, rival.as_ref(), &found.held_back_by);
    let has_kept = requirements.count() > 0 && breach.is_none() && result.chain != original.chain;
    remarks.extend(
        has_kept.then(|| format!("It keeps {} that held before.", name::count(requirements.count(), "requirement"))),
    );
    remarks.extend(objective.advice().filter(|_| after.is_short()).map(String::from));
    Some(Judgement { verdict, summary: summary(words, &before, &after, objective), remarks, result })
}

fn summary(words: &str, before: &Showing, after: &Showing, objective: &dyn Objective) -> String {
    let cases = objective.held_out_cases(before.trials.len()).map(|cases| format!(" on {cases}"));
    let (before, after) = (before.describe_beside(after, objective), after.describe_beside(before, objective));
    format!("{words}. {}{}: {before} before, {after} after.", objective.caption(), cases.unwrap_or_default())
}

impl Verdict {
    /// One of the tuner's own limits counts only if one of the two keeps it, since some worlds allow nobody to.
    fn of(before: &Showing, after: &Showing, objective: &dyn Objective) -> Self {
        if after.lapse_beside(before).is_some() && !before.is_short() {
            return Self::NothingBetter;
        }
        let was_short = before.is_short() || before.lapse_beside(after).is_some();
        match (was_short, after.is_short(), after.on_goal_beside(before)) {
            (true, true, Ordering::Equal | Ordering::Greater) if after.fitness > before.fitness => Self::Closer,
            (_, true, _) => Self::NothingBetter,
            (true, false, Ordering::Less) => Self::Trade,
            (true, false, _) => Self::Better,
            (false, false, Ordering::Greater) if after.differs_clearly_from(before, objective) => Self::Better,
            (false, false, Ordering::Greater) => Self::Unclear,
            (false, false, _) => Self::NothingBetter,
        }
    }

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
