//! Taking a tuning's result into a system that the user has changed since.

use fuzzyforge::internal::model::{Edit, Range, SetId, Side, System, Tuning, VariableId};

use crate::editor::session::tuning::merge::Merge;
use crate::editor::tests::fixtures::fire_control;

const LOCKED: SetId = SetId { variable: VariableId { side: Side::Input, index: 0 }, index: 0 };

/// Fire control, and a copy with every set and weight moved.
fn original_and_tuned() -> (System, System) {
    let (original, mut tuned) = (fire_control(), fire_control());
    for set in tuned.inputs.iter_mut().chain(&mut tuned.outputs).flat_map(|variable| &mut variable.sets) {
        set.function = set.function.shifted(0.03);
    }
    tuned.rules = original.rules.iter().map(|rule| rule.with_weight(0.4)).collect();
    (original, tuned)
}

#[test]
fn merging_follows_names_and_text() {
    let (original, mut tuned) = original_and_tuned();
    let mut current = original.clone();
    let rearrange = |system: &mut System| {
        let moved = [Edit::RemoveRules(vec![0]), Edit::InsertRules(3, vec![system.rules[0].clone()])];
        Edit::All(moved.into_iter().chain([Edit::MoveSet(LOCKED, 2), Edit::SetNote("Mine".into())]).collect())
            .apply(system);
    };
    rearrange(&mut current);
    let merge = Merge::of(&original, &tuned, &current);
    assert_eq!(merge.conflicts, []);
    Edit::All(merge.edits).apply(&mut current);
    assert_eq!(Merge::of(&original, &tuned, &current), Merge::default());
    rearrange(&mut tuned);
    assert_eq!(current, tuned);
}

#[test]
fn merging_overwrites_nothing_that_the_user_changed() {
    let (original, tuned) = original_and_tuned();
    let mut current = original.clone();
    current.inputs[0].sets[0].function = original.inputs[0].sets[0].function.shifted(1.0);
    current.inputs[0].sets[1].tuning = Tuning::Locked;
    current.inputs[0].sets.pop();
    current.inputs[1].range = Range::new(0.0, 100.0);
    current.rules.make_mut()[0] = original.rules[0].with_weight(0.9);
    current.rules.make_mut()[1].tuning = Tuning::Locked;

    let (merge, mut merged) = (Merge::of(&original, &tuned, &current), current.clone());
    let names: Vec<&str> = merge.conflicts.iter().map(|(name, _)| name.as_str()).collect();
    let sets = ["AimError.Locked", "AimError.Marginal", "AimError.Unsafe", "ThreatPriority.Low", "ThreatPriority.High"];
    assert_eq!(names, [&sets[..], &["rule 1", "rule 2"]].concat());
    Edit::All(merge.edits).apply(&mut merged);
    assert!(merged.inputs[..2] == current.inputs[..2] && merged.rules[..2] == current.rules[..2]);
    assert!(merged.outputs == tuned.outputs && merged.rules[2..] == tuned.rules[2..]);
}
