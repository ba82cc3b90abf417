//! The requirements that an edit has broken or mended.

use super::Change;
use crate::runtime::model::{Place, name};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::{Effort, Judgement, Owner, Statement, Verdict, every_requirement};

/// A sentence for each of the new version's requirements that is broken in only one of the two versions. One that is new
/// itself, or that the old version has no names for, is listed if it is broken. A project's systems count too.
pub fn between(old: &Chain, new: &Chain, effort: Effort, progress: &Progress) -> Vec<Change> {
    let effort = Effort((effort.0 / every_requirement(new).count().max(1)).max(Effort::BRIEF.0));
    let mut changes = Vec::new();
    for owner in Owner::of_requirements(new) {
        let member = owner.member().map(|index| &new.members()[index]);
        let before = member.map_or_else(
            || Some(old.clone()),
            |member| old.members().iter().find(|it| name::same(&it.name, &member.name)).map(|it| it.clone().into()),
        );
        let (before, after) = (before.unwrap_or_default(), owner.part_of(new));
        let whose = member.map_or(String::new(), |member| format!(" of {}", member.name));
        let each = after.interface().requirements.iter().enumerate().take_while(|_| !progress.is_cancelled());
        for (index, requirement) in each {
            let Some(outcome) = outcome(&before, &after, index, effort, progress) else { continue };
            let words =
                format!("requirement {}{whose}, \"{}\", {outcome}", index + 1, requirement.sentence(after.interface()));
            changes.push(Change::new(words, Some(owner.place(Place::Requirement(index)))));
        }
    }
    changes
}

/// What has become of the new version's requirement at `index`, if that is worth telling.
fn outcome(old: &Chain, new: &Chain, index: usize, effort: Effort, progress: &Progress) -> Option<String> {
    let requirement = &new.interface().requirements[index];
    let now = Judgement::of(new, requirement, effort, progress);
    let is_old = old
        .interface()
        .requirements
        .iter()
        .any(|it| (&it.region, &it.claim) == (&requirement.region, &requirement.claim));
    let before =
        Statement::of(old, requirement).ok().filter(|_| is_old).map(|it| it.screen(old, effort, progress).verdict);
    match (before, &now.verdict) {
        (Some(Verdict::Broken(_)), Some(Verdict::Proved)) => Some("was broken, and is now proved".into()),
        (Some(Verdict::Broken(_)), _) => None,
        (Some(_), Some(Verdict::Broken(_))) => Some(format!("is now broken: {}", now.explanation(new))),
        (None, Some(Verdict::Broken(_))) => Some(format!("is broken: {}", now.explanation(new))),
        (Some(_), None) => Some(format!("can no longer be checked: {}", now.reason)),
        _ => None,
    }
}
