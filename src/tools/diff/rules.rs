//! Which rules were added, removed or changed.

use std::collections::HashMap;

use super::Change;
use crate::runtime::model::{Place, Rule, System, name};

/// A rule's words, whatever their spacing and letter case.
fn words(rule: &Rule) -> String {
    Vec::from_iter(name::fold(rule.text()).split_whitespace()).join(" ")
}

/// The words before THEN.
fn condition(rule: &Rule) -> String {
    words(rule).split(" then ").next().unwrap_or_default().to_owned()
}

pub fn between(old: &System, new: &System) -> Vec<Change> {
    // For each new rule, the old one that it is: one with the same words, or else with the same condition.
    let (mut matches, mut is_left) = (vec![None; new.rules.len()], vec![true; old.rules.len()]);
    for key in [words, condition] {
        let mut left = HashMap::<String, Vec<usize>>::new();
        (0..old.rules.len())
            .rev()
            .filter(|&it| is_left[it])
            .for_each(|it| left.entry(key(&old.rules[it])).or_default().push(it));
        for (found, rule) in matches.iter_mut().zip(new.rules.iter()).filter(|(found, _)| found.is_none()) {
            *found = left.get_mut(&key(rule)).and_then(Vec::pop).inspect(|&found| is_left[found] = false);
        }
    }
    // Failing those, it is one that stood in its place: just after the same rule, and with the same conclusion or just
    // before the same rule.
    for index in 0..matches.len() {
        let place = index.checked_sub(1).map_or(Some(0), |before| matches[before].map(|it: usize| it + 1));
        let conclusion = |rule: &Rule| words(rule).split_off(condition(rule).len());
        let next = matches.get(index + 1).copied().unwrap_or(Some(old.rules.len()));
        let is_it = |&it: &usize| {
            is_left.get(it) == Some(&true)
                && (next == Some(it + 1) || conclusion(&old.rules[it]) == conclusion(&new.rules[index]))
        };
        if let (None, Some(found)) = (matches[index], place.filter(is_it)) {
            (matches[index], is_left[found]) = (Some(found), false);
        }
    }

    let removed = old.rules.iter().enumerate().filter(|(index, _)| is_left[*index]);
    let removed =
        removed.map(|(index, rule)| Change::new(format!("old rule {} was removed: {}", index + 1, rule.text()), None));
    let mut changes = Vec::from_iter(removed);
    for ((index, rule), found) in new.rules.iter().enumerate().zip(&matches) {
        let outcomes =
            found.map_or_else(|| vec![format!("was added: {}", rule.text())], |it| outcomes(&old.rules[it], rule));
        let change = |outcome| Change::new(format!("rule {} {outcome}", index + 1), Some(Place::Rule(index, None)));
        changes.extend(outcomes.into_iter().map(change));
    }
    if !matches.iter().flatten().is_sorted() {
        changes.push(Change::new("the rules are in another order".into(), None));
    }
    changes
}

/// What happened to a rule that both versions have.
fn outcomes(old: &Rule, new: &Rule) -> Vec<String> {
    let aspects = [
        (old.operators != new.operators, "operators"),
        (old.activation_group != new.activation_group, "activation"),
        (old.group != new.group, "group"),
        (old.tuning != new.tuning, "tuning limits"),
        (old.about != new.about, "note"),
        (old.extras != new.extras, "unknown keys"),
    ];
    let aspects = name::list(aspects.into_iter().filter(|(differs, _)| *differs).map(|(_, aspect)| aspect), "and");
    let switch = if new.enabled { "on" } else { "off" };
    let outcomes = [
        (words(old) != words(new)).then(|| format!("changed from \"{}\" to \"{}\"", old.text(), new.text())),
        (old.enabled != new.enabled).then(|| format!("was switched {switch}: {}", new.text())),
        (!aspects.is_empty()).then(|| format!("changed in its {aspects}")),
    ];
    outcomes.into_iter().flatten().collect()
}
