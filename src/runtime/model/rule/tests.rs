use proptest::prelude::*;

use super::*;
use crate::runtime::model::Hedge;
use crate::runtime::testing::seeded;

/// Each error as "marked text: message".
fn errors(text: &str) -> Vec<String> {
    Rule::new(text).errors().iter().map(|error| format!("{}: {}", error.span.of(text), error.message)).collect()
}

#[test]
fn sound_rules_print_in_the_standard_form() {
    for (text, want) in [
        ("if a is x\n then  b is not y with .5", "IF a IS x THEN b IS NOT y WITH 0.5"),
        ("IF((a IS x))AND(b IS y OR c IS z)THEN(d IS w)", "IF a IS x AND (b IS y OR c IS z) THEN d IS w"),
        ("IF NOT a IS x THEN b IS y, very (c IS z)", "IF NOT (a IS x) THEN b IS y AND VERY (c IS z)"),
        ("IF Very IS Very THEN b IS not very Very", "IF Very IS Very THEN b IS NOT VERY Very"),
        ("IF жара IS сильная THEN b IS y WITH 1e-1", "IF жара IS сильная THEN b IS y WITH 0.1"),
    ] {
        assert_eq!(errors(text), [""; 0], "{text}");
        assert_eq!(Rule::new(text).syntax().to_string(), want);
    }
    assert_eq!(Rule::new("IF a IS very very x THEN b IS y").syntax().clauses()[0].hedges, [Hedge::Very; 2]);
}

#[test]
fn every_error_is_reported_with_its_span() {
    assert_eq!(
        errors("IF a = x AND (b IS 5 THEN c IS z WITH 2"),
        [
            "=: expected IS, but found \"=\"",
            "5: expected the name of a set, but found \"5\"",
            "(: this bracket is never closed",
            "2: a weight is a number from 0 to 1",
        ]
    );
    assert_eq!(errors("IF a IS x THNE b IS y"), ["THNE: \"THNE\" is not a keyword; did you mean THEN?"]);
    assert_eq!(errors("IF a IS x b IS y THEN c IS z"), ["b: expected AND or OR, but found \"b\""]);
    assert_eq!(errors("IF a IS x b IS y"), ["b: expected THEN and a conclusion, but found \"b\""]);
    assert_eq!(errors("IF a IS x THEN b IS y;"), [";: \";\" follows the end of the rule"]);
    assert_eq!(errors("IF a IS"), ["IS: expected the name of a set after \"IS\""]);
    assert_eq!(errors("IF a IS x THEN b IS y WITH 0,5"), ["0,5: write the weight with a decimal point"]);
    assert_eq!(errors("  ").len(), 1);
}

#[test]
fn mixed_connectives_offer_both_readings() {
    let rule = Rule::new("IF a IS x AND b IS y OR c IS z THEN d IS w");
    let [error] = rule.errors() else { panic!("{:?}", rule.errors()) };
    let readings: Vec<&str> = error.rewrites.iter().map(|rewrite| rewrite.1.as_str()).collect();
    assert_eq!(
        readings,
        ["IF (a IS x AND b IS y) OR c IS z THEN d IS w", "IF a IS x AND (b IS y OR c IS z) THEN d IS w"]
    );
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    for opener in ["(", "NOT "] {
        assert!(errors(&format!("IF {}", opener.repeat(10_000)))[0].contains("at most 64 deep"));
    }
}

#[test]
fn a_new_weight_leaves_the_rest_of_the_text() {
    let rule = Rule::new("if a is x  then b is y").with_weight(0.25);
    assert_eq!(rule.text(), "if a is x  then b is y WITH 0.25");
    assert_eq!(rule.with_weight(0.5).syntax().weight, 0.5);
    assert_eq!(rule.with_weight(1.0).text(), "if a is x  then b is y");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_run_of_tokens_parses_and_sound_ones_reprint(
        words in prop::collection::vec(
            prop::sample::select(&[
                "IF", "a IS x", "a IS x", "é", "IS", "NOT", "very", "AND", "AND", "OR", "THEN", "THEN b IS y", "WITH", "0.5",
                "(", ")", ",", "=", "THNE",
            ][..]),
            0..12,
        )
    ) {
        for text in [words.join(" "), format!("IF {} THEN b IS y", words.join(" "))] {
            let rule = Rule::new(&text);
            for error in rule.errors() {
                prop_assert!(text.get(error.span.start..error.span.end).is_some());
            }
            if rule.errors().is_empty() {
                let again = Rule::from(rule.syntax());
                prop_assert!(again.errors().is_empty(), "{}", again.text());
                prop_assert_eq!(again.syntax().to_string(), again.text());
            }
        }
    }
}
