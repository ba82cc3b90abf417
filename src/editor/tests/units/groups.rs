//! Groups of rules.

use fuzzyforge::internal::model::{Rule, System};

use crate::editor::authoring::groups::*;
use crate::editor::tests::groups::nine_rules;

fn groups(system: &System) -> String {
    system.rules.iter().map(|rule| rule.group.as_deref().map_or("-", |group| &group[..1])).collect()
}

#[test]
fn a_rule_that_was_off_stays_off_when_its_group_comes_back() {
    let mut system = nine_rules();
    system.rules.make_mut()[4].enabled = false;
    let before = system.clone();
    switching(&system, "Flee", false).apply(&mut system);
    let saved: serde_json::Value = serde_json::from_str(&system.to_json()).unwrap();
    assert!(!saved["Rules"].to_string().contains("Flee"), "a reader that ignores groups must not run them");
    let mut system = System::from_bytes(system.to_json().as_bytes()).unwrap();
    switching(&system, "Flee", true).apply(&mut system);
    assert_eq!(system, before);
}

#[test]
fn grouped_rules_come_together_unless_their_order_matters() {
    let mut system = nine_rules();
    let mut chained = system.clone();
    let (edit, moved) = grouping(&system, &[1, 7], Some("New"));
    edit.apply(&mut system);
    assert_eq!((groups(&system).as_str(), moved), ("AANNFFFPP", vec![2, 3]));
    grouping(&system, &[0], Some("Patrol")).0.apply(&mut system);
    assert_eq!(groups(&system), "ANNFFFPPP");

    chained.rules.make_mut().push(Rule::new("IF Flee IS High THEN Attack IS Low"));
    grouping(&chained, &[1, 7], Some("New")).0.apply(&mut chained);
    assert_eq!(groups(&chained), "ANAFFFPNP-");
}
