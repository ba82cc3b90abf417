//! Named groups of rules. A group is only a name that rules share, so it exists while one has it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Edit, Rule, Side, System, name};

#[cfg_attr(not(feature = "gui"), allow(dead_code))]
impl System {
    /// The groups' names, in the order of their first rules.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Arc<str>> {
        let mut seen = HashSet::new();
        self.rules.iter().filter_map(|rule| rule.group.as_ref()).filter(move |group| seen.insert(*group))
    }

    /// The indices of a group's rules.
    pub(crate) fn rules_in(&self, group: &str) -> Vec<usize> {
        (0..self.rules.len()).filter(|&index| self.rules[index].is_in(group)).collect()
    }

    /// `wanted`, numbered if a group has that name.
    pub(crate) fn unused_group_name(&self, wanted: &str) -> String {
        let taken: HashSet<&str> = self.groups().map(AsRef::as_ref).collect();
        name::unused(wanted, |name| taken.contains(name))
    }

    /// Whether moving a rule could change a result.
    pub(crate) fn order_of_rules_matters(&self) -> bool {
        let outputs: HashSet<String> = self.names(Side::Output).map(name::fold).collect();
        let mut conditions = self.rules.iter().flat_map(|rule| rule.syntax().condition.clauses());
        self.chooses_rules() || conditions.any(|clause| outputs.contains(&name::fold(&clause.variable.text)))
    }

    /// Switches a whole group off, or on again. A rule that was off already stays off.
    pub(crate) fn switching_group(&self, group: &str, on: bool) -> Edit {
        let members = self.rules_in(group);
        let was_switched_off = members.iter().any(|&index| self.rules[index].off_with_group);
        let switched = members.into_iter().filter_map(|index| {
            let mut rule = self.rules[index].clone();
            let changes = if on { !rule.enabled && (rule.off_with_group || !was_switched_off) } else { rule.enabled };
            (rule.enabled, rule.off_with_group) = (on, !on);
            changes.then_some(Edit::ReplaceRule(index, rule))
        });
        Edit::All(switched.collect())
    }

    /// Gives a group another name, or with `None` dissolves it.
    pub(crate) fn renaming_group(&self, group: &str, new: Option<&str>) -> Edit {
        let new: Option<Arc<str>> = new.map(Arc::from);
        let renamed = self.rules_in(group).into_iter().map(|index| {
            let mut rule = self.rules[index].clone();
            (rule.off_with_group, rule.group) = (rule.off_with_group && new.is_some(), new.clone());
            Edit::ReplaceRule(index, rule)
        });
        Edit::All(renamed.collect())
    }

    /// Puts some rules, whose indices rise, in a group. They move to be next to its other rules,
    /// unless that could change a result. Returns the edit, and their indices after it.
    pub(crate) fn grouping(&self, indices: &[usize], group: Option<&str>) -> (Edit, Vec<usize>) {
        let group: Option<Arc<str>> = group.map(Arc::from);
        let filed = indices.iter().map(|&index| self.rules[index].filed_under(group.clone()));
        if self.order_of_rules_matters() {
            let edits = indices.iter().zip(filed).map(|(&index, rule)| Edit::ReplaceRule(index, rule));
            return (Edit::All(edits.collect()), indices.to_vec());
        }
        let others: Vec<&Rule> = (0..self.rules.len())
            .filter(|index| indices.binary_search(index).is_err())
            .map(|index| &self.rules[index])
            .collect();
        // A new group starts where its first rule was, but never in the middle of another.
        let is_boundary =
            |&at: &usize| at == 0 || others[at].group.is_none() || others[at].group != others[at - 1].group;
        let first = indices.first().copied().unwrap_or(0);
        let last_member = others.iter().rposition(|rule| rule.group == group);
        let at = last_member.map(|last| last + 1).or((first..others.len()).find(is_boundary)).unwrap_or(others.len());
        let edits = vec![Edit::RemoveRules(indices.to_vec()), Edit::InsertRules(at, filed.collect())];
        (Edit::All(edits), (at..at + indices.len()).collect())
    }
}

#[cfg(all(test, feature = "gui"))]
mod tests {
    use super::*;
    use crate::model::template::{Template, TemplateKind};

    fn groups(system: &System) -> String {
        system.rules.iter().map(|rule| rule.group.as_deref().map_or("-", |group| &group[..1])).collect()
    }

    #[test]
    fn a_rule_that_was_off_stays_off_when_its_group_comes_back() {
        let mut system = Template::new(TemplateKind::Decision).system();
        system.rules.make_mut()[4].enabled = false;
        let before = system.clone();
        system.switching_group("Flee", false).apply(&mut system);
        let saved: serde_json::Value = serde_json::from_str(&system.to_json()).unwrap();
        assert!(!saved["Rules"].to_string().contains("Flee"), "a reader that ignores groups must not run them");
        let mut system = System::from_bytes(system.to_json().as_bytes()).unwrap();
        system.switching_group("Flee", true).apply(&mut system);
        assert_eq!(system, before);
    }

    #[test]
    fn grouped_rules_come_together_unless_their_order_matters() {
        let mut system = Template::new(TemplateKind::Decision).system();
        let mut chained = system.clone();
        let (edit, moved) = system.grouping(&[1, 7], Some("New"));
        edit.apply(&mut system);
        assert_eq!((groups(&system).as_str(), moved), ("AANNFFFPP", vec![2, 3]));
        system.grouping(&[0], Some("Patrol")).0.apply(&mut system);
        assert_eq!(groups(&system), "ANNFFFPPP");

        chained.rules.make_mut().push(Rule::new("IF Flee IS High THEN Attack IS Low"));
        chained.grouping(&[1, 7], Some("New")).0.apply(&mut chained);
        assert_eq!(groups(&chained), "ANAFFFPNP-");
    }
}
