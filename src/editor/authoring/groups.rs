//! Named groups of rules. A group is only a name that rules share, so it exists while one has it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fuzzyforge::internal::model::rule::Conclusion;
use fuzzyforge::internal::model::{Edit, Rule, Side, System, name};

/// The groups' names, in the order of their first rules.
pub fn names(system: &System) -> impl Iterator<Item = &Arc<str>> {
    let mut seen = HashSet::new();
    system.rules.iter().filter_map(|rule| rule.group.as_ref()).filter(move |group| seen.insert(*group))
}

/// The indices of a group's rules.
pub fn rules_in(system: &System, group: &str) -> Vec<usize> {
    (0..system.rules.len()).filter(|&index| system.rules[index].is_in(group)).collect()
}

/// `wanted`, numbered if a group has that name.
pub fn unused_name(system: &System, wanted: &str) -> String {
    let taken: HashSet<&str> = names(system).map(AsRef::as_ref).collect();
    name::unused(wanted, |name| taken.contains(name))
}

/// The groups that hold all the rules whose first conclusion is about an output, or one set of it.
pub struct ConclusionGroups(HashMap<(String, Option<String>), Option<Arc<str>>>);

impl ConclusionGroups {
    /// Looks at all of a system's rules `except` one.
    pub fn of(system: &System, except: Option<usize>) -> Self {
        let (mut groups, has_groups) = (HashMap::new(), names(system).next().is_some());
        for (_, rule) in system.rules.iter().enumerate().filter(|(index, _)| has_groups && Some(*index) != except) {
            for key in rule.syntax().conclusions.iter().take(1).flat_map(Self::keys) {
                let shared = groups.entry(key).or_insert_with(|| rule.group.clone());
                shared.take_if(|shared| !rule.is_in(shared));
            }
        }
        Self(groups)
    }

    /// The group that a rule belongs in by its first conclusion, if there is one.
    pub fn group_for(&self, rule: &Rule) -> Option<&Arc<str>> {
        Self::keys(rule.syntax().conclusions.first()?).iter().find_map(|key| self.0.get(key)?.as_ref())
    }

    fn keys(Conclusion { clause, .. }: &Conclusion) -> [(String, Option<String>); 2] {
        [None, Some(name::fold(&clause.set.text))].map(|set| (name::fold(&clause.variable.text), set))
    }
}

/// Whether moving a rule could change a result.
pub fn order_of_rules_matters(system: &System) -> bool {
    let outputs: HashSet<String> = system.names(Side::Output).map(name::fold).collect();
    let mut conditions = system.rules.iter().flat_map(|rule| rule.syntax().condition.clauses());
    system.chooses_rules() || conditions.any(|clause| outputs.contains(&name::fold(&clause.variable.text)))
}

/// Switches a whole group off, or on again. A rule that was off already stays off.
pub fn switching(system: &System, group: &str, on: bool) -> Edit {
    let members = rules_in(system, group);
    let was_switched_off = members.iter().any(|&index| system.rules[index].off_with_group);
    let switched = members.into_iter().filter_map(|index| {
        let mut rule = system.rules[index].clone();
        let changes = if on { !rule.enabled && (rule.off_with_group || !was_switched_off) } else { rule.enabled };
        (rule.enabled, rule.off_with_group) = (on, !on);
        changes.then_some(Edit::ReplaceRule(index, rule))
    });
    Edit::All(switched.collect())
}

/// Gives a group another name, or with `None` dissolves it.
pub fn renaming(system: &System, group: &str, new: Option<&str>) -> Edit {
    let new: Option<Arc<str>> = new.map(Arc::from);
    let renamed = rules_in(system, group).into_iter().map(|index| {
        let mut rule = system.rules[index].clone();
        (rule.off_with_group, rule.group) = (rule.off_with_group && new.is_some(), new.clone());
        Edit::ReplaceRule(index, rule)
    });
    Edit::All(renamed.collect())
}

/// Puts some rules, whose indices rise, in a group. They move to be next to its other rules,
/// unless that could change a result. Returns the edit, and their indices after it.
pub fn grouping(system: &System, indices: &[usize], group: Option<&str>) -> (Edit, Vec<usize>) {
    let group: Option<Arc<str>> = group.map(Arc::from);
    let filed = indices.iter().map(|&index| system.rules[index].filed_under(group.clone()));
    if order_of_rules_matters(system) {
        let edits = indices.iter().zip(filed).map(|(&index, rule)| Edit::ReplaceRule(index, rule));
        return (Edit::All(edits.collect()), indices.to_vec());
    }
    let others: Vec<&Rule> = (0..system.rules.len())
        .filter(|index| indices.binary_search(index).is_err())
        .map(|index| &system.rules[index])
        .collect();
    // A new group starts where its first rule was, but never in the middle of another.
    let is_boundary = |&at: &usize| at == 0 || others[at].group.is_none() || others[at].group != others[at - 1].group;
    let first = indices.first().copied().unwrap_or(0);
    let last_member = others.iter().rposition(|rule| rule.group == group);
    let at = last_member.map(|last| last + 1).or((first..others.len()).find(is_boundary)).unwrap_or(others.len());
    let edits = vec![Edit::RemoveRules(indices.to_vec()), Edit::InsertRules(at, filed.collect())];
    (Edit::All(edits), (at..at + indices.len()).collect())
}
