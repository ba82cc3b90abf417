//! What is said of a result beside its verdict: how it compares with the baseline, and what limited it.

use super::showing::Showing;
use super::{Baseline, Candidate, Limit, space};
use crate::runtime::model::{name, number};

/// Two tuned controllers tie if the better is ahead by less than this share. Another search could close such a gap.
const TIE: f64 = 0.05;
/// A gain has ended at a bound if it lies within this share of the way between its bounds.
const AT_BOUND: f64 = 0.02;

/// The baseline as it was, and as it is in the result.
pub(super) struct Rival {
    pub baseline: Baseline,
    pub before: Showing,
    pub after: Showing,
    /// Whether the search for the baseline's gains ran to its end.
    pub is_tuned: bool,
}

/// The remarks on `result`, whose design has the showing `own`.
pub(super) fn all(
    original: &Candidate,
    result: &Candidate,
    own: &Showing,
    rival: Option<&Rival>,
    held_back_by: &[Limit],
) -> Vec<String> {
    let margin = own.audit.gain_margin.as_ref().map(|margin| {
        let theirs = rival.and_then(|it| Some((&it.baseline.name, it.after.audit.gain_margin.as_ref()?)));
        let theirs = theirs.map(|(name, margin)| format!(", and the {name}'s is {margin}"));
        format!("The gain margin is {margin}{}.", theirs.unwrap_or_default())
    });
    let lapses: Vec<&str> = own.audit.lapses.iter().map(|(_, how)| how.as_str()).collect();
    let not_kept = (!lapses.is_empty()).then(|| format!("A limit is not met: {}.", lapses.join("; ")));
    let limits = held_back_by.iter().map(Limit::to_string);
    let held_back = (!held_back_by.is_empty()).then(|| format!("Held back by {}.", name::list(limits, "and")));
    let comparison = rival.map(|rival| rival.compared_with(own, result));
    [comparison, margin, not_kept, held_back, at_bounds(original, result)].into_iter().flatten().collect()
}

impl Rival {
    fn compared_with(&self, own: &Showing, result: &Candidate) -> String {
        let Baseline { name, objective } = &self.baseline;
        let figure = self.after.describe_beside(own, objective.as_ref());
        match self.is_tuned {
            true => {
                let (winner, before) = (self.winner(own, result), &self.before.figure);
                format!("{winner}. Tuned to the same goal, the {name} goes from {before} to {figure}.")
            }
            false if objective.gains().is_empty() => {
                format!("The {name} has {figure}. It has no gains that may move, so that is no fair comparison.")
            }
            false => format!(
                "The {name} has {figure}. Its tuning for this loop is unfinished, so that is no fair comparison."
            ),
        }
    }

    fn winner(&self, own: &Showing, result: &Candidate) -> String {
        let (theirs, Baseline { name, objective }) = (&self.after, &self.baseline);
        let falls_short = |one: &Showing, other| one.is_short() || one.lapse_beside(other).is_some();
        match (falls_short(own, theirs), falls_short(theirs, own), own.goal.zip(theirs.goal)) {
            (true, false, _) => format!("Only the {name} meets the aim"),
            (false, true, _) => "Only the fuzzy controller meets the aim".into(),
            (true, true, _) | (.., None) => "Neither controller meets the aim".into(),
            // What a loop that lacks its margin scores within one run says little about it.
            (false, false, _) if !own.audit.lapses.is_empty() => "No winner is named, since both break a limit".into(),
            (false, false, Some((mine, other))) => {
                let lead = (mine - other).abs() / mine.abs().max(other.abs()).max(f64::MIN_POSITIVE);
                let percent = number::fixed(100.0 * lead, 0);
                match lead >= TIE && own.differs_clearly_from(theirs, objective.as_ref()) {
                    false => format!("A tie with the {name}"),
                    true if mine > other => format!("The fuzzy controller wins by {percent}% on what was tuned for"),
                    true if has_shed_only_the_pids_integral(result) => format!(
                        "No winner is named, since the {name} leads by {percent}% with hardly any integral, and the \
                         design keeps one; add a load to compare them"
                    ),
                    true => format!("The {name} wins by {percent}%"),
                }
            }
        }
    }
}

/// Whether a new loop's PID has taken its `Ki` lower than the bounds of the design's integral gain would let that go.
fn has_shed_only_the_pids_integral(result: &Candidate) -> bool {
    // The design's gain may fall to a hundredth of its greatest size.
    let share = |keys: &[&str]| {
        let gain = result.all_gains().find(|gain| keys.contains(&gain.key.as_str()))?;
        Some(100.0 * gain.value.abs() / gain.bounds.min.abs().max(gain.bounds.max.abs()))
    };
    share(&["Ki"]).zip(share(&["IntegralGain", "BaseKi"])).is_some_and(|(theirs, own)| theirs < 0.5 && own > 0.9)
}

/// Names the gains that moved to one of their bounds, if any did.
fn at_bounds(original: &Candidate, result: &Candidate) -> Option<String> {
    let moved = original.all_gains().zip(result.all_gains()).filter(|(before, after)| before.value != after.value);
    let at_bound = |gain| match space::place_within_bounds(&gain) {
        place if place <= AT_BOUND => Some(format!("{} (at least {})", gain.key, number::brief(gain.bounds.min))),
        place if place >= 1.0 - AT_BOUND => Some(format!("{} (at most {})", gain.key, number::brief(gain.bounds.max))),
        _ => None,
    };
    let named: Vec<String> = moved.map(|(_, after)| after).filter_map(at_bound).collect();
    (!named.is_empty()).then(|| format!("Ended at a bound: {}. Wider bounds may do better.", name::list(named, "and")))
}
