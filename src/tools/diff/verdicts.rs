//! The requirements that an edit has broken or mended.

use super::Change;
use crate::runtime::model::Place;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::{Effort, Judgement, Statement, Verdict};

/// A sentence for each of the new version's requirements that is broken in only one of the two versions. One that is new
/// itself, or that the old version has no names for, is listed if it is broken.
pub fn between(old: &Chain, new: &Chain, effort: Effort, progress: &Progress) -> Vec<Change> {
    let (requirements, mut changes) = (&new.interface().requirements, Vec::new());
    let effort = Effort((effort.0 / requirements.len().max(1)).max(Effort::BRIEF.0));
    for (index, requirement) in requirements.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
        let now = Judgement::of(new, requirement, effort, progress);
        let is_old = old
            .interface()
            .requirements
            .iter()
            .any(|it| (&it.region, &it.claim) == (&requirement.region, &requirement.claim));
        let before =
            Statement::of(old, requirement).ok().filter(|_| is_old).map(|it| it.screen(old, effort, progress).verdict);
        let outcome = match (before, &now.verdict) {
            (Some(Verdict::Broken(_)), Some(Verdict::Proved)) => "was broken, and is now proved".into(),
            (Some(Verdict::Broken(_)), _) => continue,
            (Some(_), Some(Verdict::Broken(_))) => format!("is now broken: {}", now.explanation(new)),
            (None, Some(Verdict::Broken(_))) => format!("is broken: {}", now.explanation(new)),
            _ => continue,
        };
        let words = format!("requirement {}, \"{}\", {outcome}", index + 1, requirement.sentence(new.interface()));
        changes.push(Change::new(words, Some(Place::Requirement(index))));
    }
    changes
}
