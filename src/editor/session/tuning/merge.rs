//! Carrying a tuned system's numbers into one that has been edited since tuning began.

use fuzzyforge::internal::model::{Edit, Set, SetId, System, name};

/// The edits that apply a tuning result. Rules are found by their text.
#[derive(Debug, Default, PartialEq)]
pub struct Merge {
    /// The edits of whatever the user has left as it was, its lock and bounds included.
    pub edits: Vec<Edit>,
    /// What the user and the tuner both changed, each with the edit that would overwrite it, if it still exists.
    pub conflicts: Vec<(String, Option<Edit>)>,
}

impl Merge {
    /// Merges `tuned`, which differs from `original` in its numbers alone, into `current`, which may differ in any way.
    pub fn of(original: &System, tuned: &System, current: &System) -> Self {
        let mut merge = Self::of_gains(original, tuned, current);
        for ((id, variable, before), (.., after)) in
            original.sets().zip(tuned.sets()).filter(|(a, b)| a.2.function != b.2.function)
        {
            let found = successor(original, id, current).and_then(|id| Some((id, current.set(id)?)));
            let same_range =
                found.and_then(|(id, _)| current.variable(id.variable)).is_some_and(|now| now.range == variable.range);
            match found.map(|(id, now)| (now, Edit::Reshape(id, after.function.clone()))) {
                Some((now, _)) if now.function == after.function => {}
                Some((now, edit)) if now.function == before.function && now.tuning == before.tuning && same_range => {
                    merge.edits.push(edit)
                }
                other => {
                    merge.conflicts.push((format!("{}.{}", variable.name, before.name), other.map(|(_, edit)| edit)))
                }
            }
        }
        let mut taken = vec![false; current.rules.len()];
        for (index, (before, after)) in
            original.rules.iter().zip(tuned.rules.iter()).enumerate().filter(|(_, (a, b))| a != b)
        {
            let with_text = |text: &str| {
                std::iter::once(index)
                    .chain(0..taken.len())
                    .find(|&at| taken.get(at) == Some(&false) && current.rules[at].text() == text)
            };
            match (with_text(before.text()), with_text(after.text())) {
                (Some(at), _) => {
                    let edit = Edit::ReplaceRule(at, current.rules[at].with_text(after.text()));
                    if current.rules[at].tuning == before.tuning {
                        merge.edits.push(edit);
                    } else {
                        merge.conflicts.push((format!("rule {}", at + 1), Some(edit)));
                    }
                    taken[at] = true;
                }
                (None, Some(_)) => {}
                (None, None) => merge.conflicts.push((format!("rule {}", index + 1), None)),
            }
        }
        merge
    }

    /// Merges only the parameters of the controller.
    pub fn of_gains(original: &System, tuned: &System, current: &System) -> Self {
        let mut merge = Self::default();
        for (before, after) in original.parameters().iter().zip(tuned.parameters()).filter(|(a, b)| a != b) {
            let found = current.parameters().iter().position(|now| name::same(&now.name, &before.name));
            match found.map(|at| (current.parameters()[at].value, Edit::SetParameter(at, after.value.value))) {
                Some((now, _)) if now.value == after.value.value => {}
                Some((now, edit)) if now == before.value => merge.edits.push(edit),
                other => merge.conflicts.push((before.name.clone(), other.map(|(_, edit)| edit))),
            }
        }
        merge
    }
}

/// What has become of a set: it has its name still, or else a new name and its old shape.
fn successor(original: &System, id: SetId, current: &System) -> Option<SetId> {
    let (variable, set) = (original.variable(id.variable)?, original.set(id)?);
    let renamed_in_place =
        || Some(id.variable).filter(|&id| current.variable(id).is_some_and(|now| original.find(&now.name).is_none()));
    let found = current.find(&variable.name).or_else(renamed_in_place)?;
    let now = current.variable(found)?;
    let is_renamed = |other: &Set| other.function == set.function && variable.find_set(&other.name).is_none();
    now.find_set(&set.name).or_else(|| now.sets.iter().position(is_renamed)).map(|index| found.set(index))
}
