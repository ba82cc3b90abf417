//! The habits of `.fll` files. The odd curves' degrees are those that fuzzylite 6.0 prints,
//! or for the shapes that it lacks, those of their definitions.

use crate::import::{FLL, assert_gives, assert_refused, changed, import, outputs};
use crate::support::{assert_near, saved};

/// A system whose outputs are the summed strengths of the rules that conclude them.
fn strengths(term: &str, rules: &str) -> String {
    let output = |name| format!("OutputVariable: {name}\ndefuzzifier: WeightedSum\ndefault: 0\nterm: one Constant 1\n");
    format!(
        "InputVariable: x\nrange: 0 10\nterm: a {term}\nterm: -1 Ramp 10 0 # falls\n{}{}RuleBlock:\nrule: {rules}",
        output("y"),
        output("z")
    )
}

fn rising(rules: &str) -> String {
    strengths("Ramp 0 10", rules)
}

const PLAIN: &str = "if x is a then y is one";

#[test]
fn odd_curves_become_legal_ones_with_the_same_degrees() {
    for (term, degrees) in [
        ("Triangle 8 5 2", [0.0, 0.0, 0.0]),
        ("Triangle 2 8 6", [0.167, 0.5, 0.0]),
        ("Triangle 4 2 8", [0.0, 0.5, 0.167]),
        ("Trapezoid 1 6 4 9", [0.4, 0.8, 0.4]),
        ("Trapezoid 3 1 5 9", [1.0, 1.0, 0.5]),
        ("Triangle -inf 3 7", [1.0, 0.5, 0.0]),
        ("Trapezoid 2 4 6 inf", [0.5, 1.0, 1.0]),
        ("Rectangle 7 3", [0.0, 0.0, 0.0]),
        ("PiShape 1 7 3 9", [0.222, 0.605, 0.222]),
        ("Gaussian 5 -2", [0.607, 1.0, 0.607]),
        ("Concave 4 4", [0.0, 1.0, 1.0]),
        ("Binary 5 -inf 0.7", [0.7, 0.7, 0.0]),
        ("Discrete 2 0 5 1 8 0 0.5", [0.167, 0.5, 0.167]),
        ("Arc 1 11", [0.6, 0.8, 0.917]),
        ("Arc 7 2", [0.980, 0.8, 0.0]),
        ("SemiEllipse 12 2 0.5", [0.3, 0.458, 0.5]),
        ("Function exp(0 - (x - 5) ^ 2 / 4) * gt(x, 4)", [0.0, 1.0, 0.368]),
        ("Constant 0.3", [0.3, 0.3, 0.3]),
    ] {
        for (x, degree) in [3.0, 5.0, 7.0].into_iter().zip(degrees) {
            assert_near(outputs(&strengths(term, PLAIN), &[x])[0], degree, 1e-3);
        }
    }
}

#[test]
fn and_binds_first_and_any_needs_no_set() {
    assert_gives(&rising("if x is -1 or x is a and x is very a then y is one"), &[3.0], 0.7);
    assert_gives(&rising("if (x is -1 or x is a) and x is very a then y is one"), &[3.0], 0.09);
    assert_gives(&format!("InputVariable: bare\n{}", rising("if bare is any then y is one")), &[0.0, 3.0], 1.0);
}

#[test]
fn a_hedge_on_a_conclusion_acts_on_the_strength_from_there_on() {
    assert_eq!(outputs(&rising("if x is a then y is very one and z is not one"), &[5.0]), [0.25, 0.75]);
}

#[test]
fn an_output_in_a_condition_has_its_strength_so_far() {
    let text = rising(&format!("{PLAIN}\nrule: if y is one then z is one\nrule: {PLAIN}"));
    assert_eq!(outputs(&text, &[2.5]), [0.5, 0.25]);
}

#[test]
fn each_block_keeps_its_operators_and_its_switch() {
    let rule = "if x is a and x is a then";
    let text = rising(&format!("{rule} y is one\nRuleBlock: b\nconjunction: AlgebraicProduct\nrule: {rule} z is one"));
    assert_eq!(outputs(&text, &[5.0]), [0.5, 0.25]);
    assert_eq!(outputs(&format!("{text}\nenabled: false"), &[5.0]), [0.5, 0.0]);
}

#[test]
fn variables_can_be_locked_and_disabled() {
    let text =
        changed(&rising("if x is not a then y is one and z is one"), "range: 0 10", "range: 5 10\nlock-range: true");
    assert_gives(&text, &[0.0], 0.5);
    assert_gives(&changed(&text, "lock-range: true", "enabled: false"), &[0.0], 0.0);
    let results = outputs(&changed(&text, "OutputVariable: z", "OutputVariable: z\nenabled: false"), &[0.0]);
    assert!(results[0] == 0.5 && results[1].is_nan());
}

#[test]
fn version_5_keywords_are_understood() {
    let new = changed(
        &changed(FLL, "implication: Minimum", "implication: AlgebraicProduct"),
        "nan",
        "1\nlock-previous: true",
    );
    let old = new.replace("activation: General", "").replace("implication", "activation");
    assert_eq!(
        import(&old.replace("aggregation", "accumulation").replace("lock-previous", "lock-valid")),
        import(&new)
    );
    assert_eq!(saved(&import(&new))["Outputs"][0]["HoldLastValue"], true);
}

#[test]
fn a_weighted_average_of_triangles_takes_their_peaks() {
    assert_gives(&changed(FLL, "Centroid 20", "WeightedAverage"), &[0.0, -100.0], 80.0);
}

#[test]
fn a_rule_that_fuzzylite_skips_is_kept_switched_off() {
    for rule in ["if x is b then y is one", "if X is a then y is one", "if x is a then x is a", "if x a then y"] {
        assert_gives(&rising(rule), &[5.0], 0.0);
        assert!(saved(&import(&rising(rule)))["Editor"]["SwitchedOffRules"][0]["Rule"].is_string());
    }
}

#[test]
fn what_cannot_be_held_is_refused_by_name() {
    assert_refused(&changed(FLL, "General", "Higest 2"), &["line 23", "did you mean \"Highest\""]);
    assert_refused(&changed(FLL, "General", "Threshold 0.5"), &["line 23", "as in \"Threshold > 0\""]);
    assert_refused(&changed(FLL, "conjunction: Minimum", "conjunction: Minimun"), &["line 20", "\"Minimum\""]);
    assert_refused(&changed(FLL, "range: 0 4", "range 0 4"), &["line 10", "key: value"]);
}

/// At 3 these have the strengths 0.3, 0.7, 0.09 and 0.
const FOUR: &str = "if x is a then y is one\nrule: if x is -1 then y is one\nrule: if x is very a then y is one\n\
                    rule: if x is not any then y is one";

#[test]
fn an_activation_method_chooses_the_rules_that_fire() {
    for (activation, total) in [
        ("Highest", 0.7),
        ("Highest 2", 1.0),
        ("Highest 0", 0.0),
        ("Lowest 2", 0.39),
        ("First 1 0.5", 0.7),
        ("First 2 0.000", 1.0),
        ("Last", 0.09),
        ("Last 2 0.2", 1.0),
        ("Threshold", 1.09),
        ("Threshold < 0.5", 0.39),
        ("Threshold != 0.3", 0.79),
        ("Proportional", 1.0),
    ] {
        assert_gives(&rising(&format!("{FOUR}\nactivation: {activation}")), &[3.0], total);
    }
}

#[test]
fn each_block_chooses_among_its_own_rules() {
    let other = FOUR.replace("y is", "z is");
    let text = rising(&format!("{FOUR}\nactivation: Highest 1\nRuleBlock:\nactivation: Highest 1\nrule: {other}"));
    assert_eq!(outputs(&text, &[2.5]), [0.75, 0.75]);
    assert_eq!(outputs(&text.replacen("Highest 1", "General", 1), &[2.5]), [1.0625, 0.75]);
}

fn formula(text: &str) -> String {
    changed(&rising("if x is any then y is one"), "Constant 1", &format!("Function {text}"))
}

#[test]
fn formulas_have_fuzzylite_s_comparisons_logic_and_signs() {
    for (text, value) in [
        ("gt(x, 3) + 2 * ge(x, 3) + 4 * lt(x, 4) + 8 * le(x, 2) + 16 * eq(x, 3) + 32 * neq(x, 3)", 22.0),
        ("gt(x, 1) and lt(x, 2) or eq(x, 3)", 1.0),
        ("!gt(x, 1) + 2 * !x + 4 * (x and 1)", 2.0),
        ("~x ^ 2 + 2 ^ ~1", 9.5),
        ("2 ^ x ^ 2 + (0 - x) % 2", 511.0),
        ("log1p(x) + asinh(x) + acosh(x) + atanh(1 / x)", 5.314_061_584_671),
        // The ** shows that pyfuzzylite wrote it.
        (".- x ** 2 + (0 - x) % 2 + 4 * (x and 1)", -4.0),
    ] {
        assert_gives(&formula(text), &[3.0], value);
    }
}

#[test]
fn a_file_from_pyfuzzylite_8_merges_a_weighted_output_s_rules_by_its_aggregation() {
    let rules = format!("{PLAIN}\nrule: {PLAIN}\nrule: if x is any then y is nil");
    let text = |term| {
        let weighted = "defuzzifier: WeightedAverage\naggregation: Maximum\nterm: nil Constant 0";
        changed(&strengths(term, &rules), "defuzzifier: WeightedSum", weighted)
    };
    assert_gives(&text("Ramp 0 1"), &[5.0], 2.0 / 3.0);
    assert_gives(&text("Arc 0 1"), &[5.0], 0.5);
}

#[test]
fn under_last_a_rule_sees_what_the_rules_below_it_conclude() {
    let text = rising(&format!("if y is one then z is one\nrule: {PLAIN}\nactivation: Last 2 0"));
    assert_eq!(outputs(&text, &[2.5]), [0.25, 0.25]);
    assert_eq!(fuzzyforge::Engine::new(&import(&text)).diagnostics(), []);
}
