//! Labels in typed rules.

use fuzzyforge::internal::model::{Set, System};

use crate::editor::authoring::completion::complete;
use crate::editor::authoring::labels::to_names;
use crate::editor::tests::fixtures::small_system;

/// A system whose first input is `LDL-Level`, with the set `very high` beside `High`, and whose second is `LDL`.
fn labelled() -> System {
    let mut system = small_system(2, &[]);
    system.inputs[1].name = "LDL".into();
    let input = &mut system.inputs[0];
    (input.name, input.about.label) = ("LDL_Level".into(), "LDL-Level".into());
    input.sets.push(Set::new("very_high", input.sets[2].function.clone()));
    input.sets[3].about.label = "very high".into();
    system
}

#[test]
fn the_longest_label_is_taken_and_a_hedge_stays_a_hedge() {
    for (typed, stored) in [
        ("IF ldl-level IS very  High THEN y is low", "IF LDL_Level IS very_high THEN y is low"),
        ("IF (LDL-Level IS NOT very high) OR LDL IS very high", "IF (LDL_Level IS NOT very_high) OR LDL IS very high"),
        ("IF LDL-Level IS VERY High", "IF LDL_Level IS VERY High"),
        ("IF LDL-Level IS VERY very high", "IF LDL_Level IS VERY very_high"),
        ("IF LDL-Levels IS é", "IF LDL-Levels IS é"),
    ] {
        assert_eq!(to_names(&labelled(), typed), stored);
    }
}

#[test]
fn a_label_is_known_without_its_brackets_and_with_a_space_for_a_hyphen() {
    let mut system = labelled();
    (system.inputs[0].sets[3].name, system.inputs[0].sets[3].about.label) =
        ("Very_high_VH".into(), "Very high (VH)".into());
    for typed in ["IF ldl level is very high", "IF LDL-Level is very-high", "IF LDL-Level is VH"] {
        assert_eq!(to_names(&system, typed), "IF LDL_Level is Very_high_VH");
    }
}

#[test]
fn one_of_several_sets_is_spelt_out_unless_it_is_negated() {
    for (typed, stored) in [
        ("IF LDL is low or high AND LDL-Level is low", "IF (LDL IS Low OR LDL IS High) AND LDL_Level is low"),
        ("IF LDL is low or LDL is high", "IF LDL is low or LDL is high"),
        ("IF LDL is not low or high", "IF LDL is not low or high"),
    ] {
        assert_eq!(to_names(&labelled(), typed), stored);
    }
}

#[test]
fn completion_offers_labels_and_finishes_one_of_several_words() {
    let endings = |text: &str| Vec::from_iter(complete(&labelled(), text, text.len()).into_iter().map(|it| it.ending));
    assert_eq!(endings("IF ldl-"), ["LDL-Level"]);
    assert_eq!(endings("IF LDL-Level IS v"), ["very high"]);
    assert_eq!(endings("IF LDL-Level IS very h"), ["high", "High"]);
    assert_eq!(endings("IF LDL-Level IS very high t"), ["THEN"]);
}
