//! The habits of FCL's three dialects.

use serde_json::json;

use crate::import::{FCL, assert_gives, assert_refused, changed, import, outputs};
use crate::support::{assert_near, saved};

/// `up` and `down` have the degrees x / 10 and 1 − x / 10; `nil` and `ten` are singletons.
fn singletons(block: &str) -> String {
    format!(
        "FUNCTION_BLOCK\nVAR_INPUT x : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR\n\
         FUZZIFY x TERM up := (0,0) (10,1); TERM down := (0,1),(10,0); TERM two := 2; END_FUZZIFY\n\
         DEFUZZIFY y TERM nil := 0; TERM ten := 10; METHOD : COGS; DEFAULT := -1; END_DEFUZZIFY\n\
         RULEBLOCK\n{block}\nEND_RULEBLOCK END_FUNCTION_BLOCK"
    )
}

const TWICE: &str =
    "RULE 1 : IF x IS up THEN y IS ten;\nRULE 1 : IF x IS up THEN y IS ten;\nRULE B : IF x IS down THEN y IS nil;";

/// The block with `ten` at the strength of `condition` and `nil` at full strength.
fn against_nil(settings: &str, condition: &str) -> String {
    singletons(&format!("{settings}\nRULE 1 : IF {condition} THEN y IS ten;\nRULE 2 : IF x IS two THEN y IS nil;"))
}

fn assert_strength(text: &str, strength: f64) {
    assert_gives(text, &[2.0], 10.0 * strength / (1.0 + strength));
}

#[test]
fn singletons_merge_by_accu_and_add_up_without_one_or_in_fuzzylite() {
    let with_accu = singletons(&format!("ACCU : MAX;\n{TWICE}"));
    assert_gives(&with_accu, &[2.0], 2.0);
    assert_gives(&singletons(TWICE), &[2.0], 4.0 / 1.2);
    assert_gives(&with_accu.replace("ten;", "ten").replace("nil;", "nil").to_lowercase(), &[2.0], 4.0 / 1.2);
}

#[test]
fn jfuzzylogic_goes_left_to_right_and_the_standard_takes_and_first() {
    let text = against_nil("", "x IS down OR x IS two AND x IS up");
    assert_strength(&text, 0.2);
    assert_strength(&changed(&text, "END_FUZZIFY", "RANGE := (0..10); END_FUZZIFY"), 0.8);
    assert_strength(&against_nil("", "NOT (x IS up AND NOT x IS up)"), 0.8);
}

#[test]
fn a_missing_operator_is_the_partner_of_the_other() {
    assert_strength(&against_nil("AND : PROD;", "x IS up OR x IS up"), 0.36);
    assert_strength(&against_nil("OR : ASUM;", "x IS up AND x IS up"), 0.04);
    assert_strength(&against_nil("AND : PROD; OR : MAX;", "x IS up AND x IS up"), 0.2);
}

#[test]
fn each_conclusion_may_have_its_weight_or_its_brackets() {
    assert_gives(&singletons("RULE 1 : IF x IS up THEN (y IS ten) WITH 0.25, y IS nil WITH 0.75;"), &[2.0], 2.5);
}

#[test]
fn weights_above_one_keep_their_effect() {
    assert_gives(
        &singletons("RULE 1 : IF x IS up THEN y IS ten WITH 4; RULE 2 : IF x IS down THEN y IS nil;"),
        &[2.0],
        5.0,
    );
    // Under clipping, a weight of 2 at a heat of 7 is a weight of 1 at a degree of 0.6.
    let heavy = changed(FCL, "burner IS high;", "burner IS high WITH 2;");
    let light = changed(FCL, "(0, 1) (10, 0)", "(0, 0.6)");
    assert_near(outputs(&heavy, &[7.0, -20.0])[0], outputs(&light, &[7.0, -20.0])[0], 1e-9);
}

#[test]
fn a_missing_range_spans_the_sets() {
    let range = |text: &str| saved(&import(text))["Outputs"][0]["Range"].clone();
    assert_eq!(range(&changed(FCL, "TRAPE 0 0 15.5 60", "GAUSS 10 5")), json!({ "Min": -10, "Max": 100 }));
    let formula = changed(&changed(&singletons(TWICE), ":= 10", ":= FUNCTION (x * 3) + LOG(100)"), "COGS", "COGF");
    assert_eq!(range(&formula), json!({ "Min": 0, "Max": 32 }));
    assert_gives(&formula, &[20.0], 62.0);
}

#[test]
fn loose_punctuation_and_any_comment_are_fine() {
    for (from, to) in [
        ("MIN;", "MIN"),
        ("REAL;\n", "REAL\n"),
        ("20;", "20"),
        ("high;", "high"),
        (":=", "="),
        ("(0 .. 4)", "(0..4)"),
        ("// Level", "/* TERM a := 1;\n */ //"),
        ("END_FUNCTION_BLOCK", "END_FUNCTION_BLOCK\nFUNCTION_BLOCK other\nEND_FUNCTION_BLOCK"),
    ] {
        // Comments become the system's note, which quotes the lines that they are on.
        let without_note = |text: &str| crate::support::with(saved(&import(text)), "/Editor/Note", "");
        assert_eq!(without_note(&changed(FCL, from, to)), without_note(FCL), "{to}");
    }
}

#[test]
fn fuzzylite_s_shapes_and_defaults_are_understood() {
    let text = changed(&changed(FCL, "GAUSS 4 1.5", "Bell 4 1.5 2 0.5"), ":= 7", ":= nan | NC");
    let preset = saved(&import(&text));
    let bell = json!({ "Type": "Bell", "Center": 4, "Width": 1.5, "Slope": 2, "Height": 0.5 });
    assert_eq!(preset["Inputs"][1]["Sets"][0]["Function"], bell);
    assert_eq!(preset["Settings"]["SampleCount"], 100);
    assert_eq!(preset["Outputs"][0]["HoldLastValue"], true);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    assert_refused(&changed(FCL, "COG;", "CENTRE;"), &["line 23", "METHOD \"CENTRE\""]);
    assert_refused(&changed(FCL, "(0 .. 4)", "(0, 4)"), &["line 6", "(0 .. 10)"]);
    assert_refused(&changed(FCL, "\nFUZZIFY heat", "\nFUZIFY heat"), &["line 15", "\"FUZIFY\""]);
}

/// `ten` is this formula, and is the only set that is concluded.
fn formula(text: &str) -> String {
    changed(&singletons("RULE 1 : IF x IS up THEN y IS ten;"), ":= 10", &format!(":= {text}"))
}

#[test]
fn formulas_bind_as_in_jfuzzylogic() {
    for (text, value) in [
        ("FUNCTION 2 * x % 3", 4.0),
        ("FUNCTION x ^ 2 ^ 3", 15625.0),
        ("FUNCTION 7 % x ^ 2", 4.0),
        ("FUNCTION -2 ^ 2 - x ^ -1", 3.8),
        ("FUNCTION Log(1000) * LN(exp(2)) / 4 / 2", 0.75),
        ("x", 5.0),
    ] {
        assert_gives(&formula(text), &[5.0], value);
    }
}

#[test]
fn terms_of_equal_value_accumulate_as_one() {
    let rules = "ACCU : MAX; RULE 1 : IF x IS up THEN y IS ten; RULE 2 : IF x IS up THEN y IS same;\n\
                 RULE 3 : IF x IS down THEN y IS nil;";
    let with_term = |term: &str| changed(&singletons(rules), "TERM nil", &format!("TERM same := {term}; TERM nil"));
    assert_gives(&with_term("10"), &[5.0], 5.0);
    assert_gives(&with_term("FUNCTION 2 * x"), &[5.0], 5.0);
    assert_gives(&with_term("FUNCTION 2 * x"), &[4.0], (0.4 * 10.0 + 0.4 * 8.0) / 1.4);
    assert_eq!(
        saved(&import(&changed(&with_term("9"), "MAX", "BSUM")))["Settings"]["DefuzzificationMethod"],
        "SetAverage"
    );
}

#[test]
fn dsigm_is_never_below_zero() {
    let text = changed(&against_nil("", "x IS up"), "(0,0) (10,1)", "DSIGM 5 3 1 6");
    assert_strength(&text, 0.0);
    assert_strength(&changed(&text, "DSIGM 5 3 1 6", "DSIGM 1 2 20 9"), 0.5);
}

#[test]
fn only_a_range_in_defuzzify_bounds_jfuzzylogic_s_defuzzifier() {
    let declared = changed(FCL, "burner : REAL;", "burner : REAL; RANGE := (0 .. 50);");
    assert_eq!(import(&declared), import(FCL));
    let bounded = changed(&declared, "METHOD", "RANGE := (0 .. 70); METHOD");
    assert_eq!(saved(&import(&bounded))["Outputs"][0]["Range"], json!({ "Min": 0, "Max": 70 }));
}

#[test]
fn with_no_default_the_last_value_is_held() {
    let engine = fuzzyforge::Engine::new(&import(&changed(&formula("10"), "DEFAULT := -1;", "")));
    let (mut scratch, mut last) = (engine.scratch(), [f64::NAN]);
    for x in [5.0, 0.0] {
        engine.step(&[x], &mut last, &mut scratch).unwrap();
        assert_eq!(last, [10.0]);
    }
}

#[test]
fn the_report_names_what_jfuzzylogic_does_otherwise() {
    use crate::import::assert_reported;
    assert_reported(
        &changed(FCL, "(30, 0) (80, 1)", "(30, 0) (30, 1)"),
        &["line 22", "vertical step", "takes the first"],
    );
    assert_reported(&formula("FUNCTION y + 1"), &["line 4", "an output in a formula"]);
}
