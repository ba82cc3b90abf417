//! Searching the rules.

use fuzzyforge::internal::model::rule::Rule;

use crate::editor::authoring::query::*;
use crate::editor::tests::groups::nine_rules;

#[test]
fn a_phrase_finds_a_clause_and_other_words_find_text() {
    let system = nine_rules();
    let mut rules = [
        "IF Health IS Low THEN Flee IS High",
        "IF Health IS High AND Distance IS Low THEN Attack IS High",
        "IF Health IS NOT Low OR Flee IS High THEN Flee IS Low",
        "if (health is very low and Distance IS Low) then Patrol IS Low",
        "IF Health IS Lower THEN Flee IS Low",
    ]
    .map(Rule::new);
    (rules[1].about.note, rules[4].group) = ("Press the advantage".into(), Some("Panic".into()));
    for (text, expected) in [
        ("Health IS Low", &[0, 3][..]),
        ("health is lo", &[0, 3, 4]),
        ("Health IS NOT Low", &[2]),
        ("Health IS Low AND Distance IS Low", &[3]),
        ("Distance IS", &[1, 3]),
        ("Flee IS High", &[0, 2]),
        ("THEN Flee IS High", &[0]),
        ("IF Flee IS High", &[2]),
        ("Distance IS Low advantage", &[1]),
        ("health low panic", &[4]),
        ("is", &[0, 1, 2, 3, 4]),
        ("", &[0, 1, 2, 3, 4]),
    ] {
        let query = Query::new(text, &system);
        assert_eq!((0..5).filter(|&index| query.finds(&rules[index])).collect::<Vec<_>>(), expected, "{text}");
    }
}
