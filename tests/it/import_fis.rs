//! The habits of `.fis` files.

use serde_json::json;

use crate::import::{FIS, assert_gives, assert_refused, changed, import, outputs};
use crate::support::saved;

/// A Sugeno system on one input, whose sets `up` and `down` have the degrees x / 10 and 1 − x / 10.
fn sugeno(method: &str, sets: &str, rules: &str) -> String {
    format!(
        "[System]\nType = 'sugeno'\nAndMethod=''\nAggMethod='max'\nDefuzzMethod='{method}'\n\
         [Input1]\nName='x'\nRange=[0 10]\nMF1='up':'linsmf',[0 10]\nMF2='down':'linzmf',[0 10]\n\
         [Output1]\nName='y'\nRange=[0 0]\n{sets}\n[Rules]\n{rules}"
    )
}

const ONE: &str = "MF1='one':'constant',[1]";

#[test]
fn any_name_becomes_a_legal_one_and_stays_as_a_label() {
    let text = changed(&changed(FIS, "'draught'", "'wall_heat' % a comment"), "'strong'", "'50%: it''s [1]'");
    let preset = saved(&import(&text));
    assert_eq!(preset["Rules"][0], "IF wall_heat_2 IS cool AND wall_heat IS NOT Set50_it_s_1 THEN burner IS high");
    assert_eq!(preset["Editor"]["Variables"], json!([{ "Name": "wall_heat_2", "Label": "wall heat" }]));
    assert_eq!(preset["Editor"]["Sets"][1]["Label"], "50%: it's [1]");
}

#[test]
fn rules_bind_by_number_and_add_up_whatever_the_aggregation() {
    let sets = "MF1='a':'constant',[10]\nMF2='a':'linear',[2 30]";
    let text = sugeno("wtaver", sets, "1, 1 (1) : 1\n\n# again\n1.000 , 1.000 (1.000) : 1\n2, 2 (0.5) : 1");
    assert_gives(&text, &[2.0], (0.2 * 10.0 * 2.0 + 0.4 * 34.0) / 0.8);
}

#[test]
fn an_empty_range_neither_clamps_nor_moves_the_fallback() {
    let text = sugeno("wtaver", "MF1='a':'constant',[40]", "1, 1 (1) : 1");
    assert_gives(&text, &[5.0], 40.0);
    assert_gives(&text, &[0.0], 0.0);
}

#[test]
fn padding_wrong_counts_and_expressions_are_taken_in_stride() {
    for (from, to) in [("[-10 0 10]", "[-10 0 10 0]"), ("NumRules=3", "NumRules = 54"), ("[0 4]", "[pi-pi 8/2 ]")] {
        assert_eq!(import(&changed(FIS, from, to)), import(FIS));
    }
}

#[test]
fn signs_and_fractions_are_hedges() {
    for (index, degree) in [("-1", 0.7), ("1.2", 0.09), ("-1.2", 0.91), ("1.3", 0.18), ("1.4", 0.0081), ("0.99", 1.0)] {
        assert_gives(&sugeno("wtsum", ONE, &format!("{index}, 1 (1) : 1")), &[3.0], degree);
    }
    assert_gives(&sugeno("wtsum", ONE, "1, 1.2 (1) : 1"), &[3.0], 0.09);
}

#[test]
fn a_negative_conclusion_complements_the_set() {
    let preset = saved(&import(&changed(FIS, "2 0, 1", "2 0, -1")));
    assert_eq!(preset["Rules"][2], "IF wall_heat IS très_chaud THEN burner IS NOT low");
}

#[test]
fn monotonic_sets_make_it_tsukamoto_and_formulas_follow_renames() {
    assert_gives(&sugeno("wtaver", "MF1='a':'rampmf',[100 200]", "1, 1 (1) : 1"), &[3.0], 130.0);
    let text = sugeno("wtaver", "MF1='f':'function',[fabs ( _x-9 ) % 4]", "1, 1 (1) : 1");
    assert_gives(&changed(&text, "'x'", "'_x'"), &[3.0], 2.0);
}

#[test]
fn a_row_that_cannot_be_used_is_kept_as_a_faulty_rule() {
    for row in
        ["9 1, 1 (1) : 1", "0 0, 1 (1) : 1", "1, 1 (1) : 1", "3.7 1, 1 (1) : 1", "1 1, 1 (1) : 3", "1 1, 1 (-1) : 1"]
    {
        let text = format!("{FIS}{row}");
        let engine = fuzzyforge::Engine::new(&fuzzyforge::System::from_bytes(text.as_bytes()).unwrap());
        assert_eq!(engine.trace(&[3.0, 1.0]).unwrap().outputs(), outputs(FIS, &[3.0, 1.0]));
        assert!(engine.is_partial() && engine.diagnostics().iter().all(|fault| fault.rule() == Some(3)), "{row}");
    }
}

#[test]
fn what_cannot_be_held_is_refused_by_name() {
    assert_refused(&changed(FIS, "[1.5 4]", "[1.5 4],[2],[0.2]"), &["line 26", "scale must be"]);
    assert_refused(&changed(FIS, "MF1='cool'", "MF1L='cool'"), &["right after MF1U"]);
    assert_refused(&changed(FIS, "'centroid'", "'mydefuzz'"), &["line 13", "DefuzzMethod \"mydefuzz\""]);
    assert_refused(&changed(FIS, "[0 4]", "[0 four]"), &["line 24", "\"four\" is not a number"]);
}

#[test]
fn any_other_fraction_is_octave_s_power() {
    for (index, degree) in
        [("1.1", 0.3), ("1.8", 0.3f64.powi(8)), ("1.15", 0.3f64.powf(1.5)), ("-2.25", 1.0 - 0.7f64.powf(2.5))]
    {
        assert_gives(&sugeno("wtsum", ONE, &format!("{index}, 1 (1) : 1")), &[3.0], degree);
    }
}

#[test]
fn a_decimal_comma_is_not_taken_for_a_separator() {
    assert_refused(&changed(FIS, "[0 4]", "[0 4,5]"), &["line 24", "\"4,5\" seems to have a decimal comma"]);
    assert!(fuzzyforge::Engine::new(&import(&changed(FIS, "[1.5 4]", "[1,5 0]"))).is_partial());
    for list in ["[-10,0,10]", "[-10, 0,10]", "[-10 ,0 , 10]"] {
        assert_eq!(import(&changed(FIS, "[-10 0 10]", list)), import(FIS));
    }
}
